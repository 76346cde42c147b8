// XNA's stock effects.
#include "calls.hpp"

namespace adapter {

/// A stock effect that counts how often CNA applies it.
template <class Stock>
class Counted final : public Stock {
public:
    Counted(GraphicsDevice& graphics, int& applies) : Stock(graphics), applies_(applies) {}

protected:
    void OnApply() override {
        ++applies_;
        Stock::OnApply();
    }

private:
    int& applies_;
};

/// Returns whether the effect has a parameter with this key.
template <class Stock>
static bool set_parameter(Objects& objects, Stock& effect, const std::string& key,
                          const Json& value) {
    if (key == "world")
        effect.setWorldProperty(decode<Matrix>(value));
    else if (key == "view")
        effect.setViewProperty(decode<Matrix>(value));
    else if (key == "projection")
        effect.setProjectionProperty(decode<Matrix>(value));
    else if (key == "texture")
        effect.setTextureProperty(objects.pointer<Texture2D>(value));
    else if (key == "diffuse_color")
        effect.setDiffuseColorProperty(decode<Vector3>(value));
    else if (key == "alpha")
        effect.setAlphaProperty(decode<float>(value));
    else
        return false;
    return true;
}

static bool set_own_parameter(Objects&, BasicEffect& effect, const std::string& key,
                              const Json& value) {
    if (key == "vertex_color_enabled")
        effect.VertexColorEnabled = value;
    else if (key == "texture_enabled")
        effect.setTextureEnabledProperty(value);
    else
        return false;
    return true;
}

static bool set_own_parameter(Objects&, AlphaTestEffect& effect, const std::string& key,
                              const Json& value) {
    if (key == "vertex_color_enabled")
        effect.setVertexColorEnabledProperty(value);
    else if (key == "alpha_function")
        effect.setAlphaFunctionProperty(decode<CompareFunction>(value));
    else if (key == "reference_alpha")
        effect.setReferenceAlphaProperty(value);
    else
        return false;
    return true;
}

static bool set_own_parameter(Objects& objects, DualTextureEffect& effect, const std::string& key,
                              const Json& value) {
    if (key == "vertex_color_enabled")
        effect.setVertexColorEnabledProperty(value);
    else if (key == "texture2")
        effect.setTexture2Property(objects.pointer<Texture2D>(value));
    else
        return false;
    return true;
}

void set_parameters(Objects& objects, Effect& effect, const Json& parameters) {
    const auto set_all = [&](auto& stock) {
        for (const auto& [key, value] : parameters.items())
            if (!set_parameter(objects, stock, key, value) &&
                !set_own_parameter(objects, stock, key, value))
                throw Unsupported("this effect has no parameter " + key);
    };
    if (auto* basic = dynamic_cast<BasicEffect*>(&effect)) return set_all(*basic);
    if (auto* alpha_test = dynamic_cast<AlphaTestEffect*>(&effect)) return set_all(*alpha_test);
    set_all(dynamic_cast<DualTextureEffect&>(effect));
}

Effect& new_effect(Objects& objects, const Json& spec, int& applies) {
    GraphicsDevice& graphics = objects.device(spec.at("device")).graphics;
    const std::string kind = spec.at("kind");
    Effect& effect = [&]() -> Effect& {
        if (spec.contains("clone_of"))
            return objects.adopt(
                std::unique_ptr<Effect>(objects.get<Effect>(spec.at("clone_of")).Clone()));
        if (kind == "BasicEffect") return objects.make<Counted<BasicEffect>>(graphics, applies);
        if (kind == "AlphaTestEffect")
            return objects.make<Counted<AlphaTestEffect>>(graphics, applies);
        if (kind == "DualTextureEffect")
            return objects.make<Counted<DualTextureEffect>>(graphics, applies);
        throw Unsupported(kind + " needs a custom shader");
    }();
    set_parameters(objects, effect, spec.at("parameters"));
    return effect;
}

static void set_numbers(EffectParameter& parameter, const Json& numbers) {
    switch (numbers.size()) {
    case 1:
        return parameter.SetValue(decode<float>(numbers.at(0)));
    case 2:
        return parameter.SetValue(decode<Vector2>(numbers));
    case 3:
        return parameter.SetValue(decode<Vector3>(numbers));
    case 4:
        return parameter.SetValue(Vector4(decode<Vector3>(numbers), decode<float>(numbers.at(3))));
    default:
        return parameter.SetValue(decode<Matrix>(numbers));
    }
}

Json set_named_parameter(Objects& objects, const Json& call) {
    auto& parameters = objects.get<Effect>(call.at("effect")).getParametersProperty();
    EffectParameter* parameter = call.contains("index")
                                     ? &parameters[arg<int>(call, "index")]
                                     : parameters[arg<std::string>(call, "name")];
    if (!parameter) return nullptr;
    if (call.contains("texture"))
        parameter->SetValue(objects.pointer<Texture2D>(call.at("texture")));
    if (call.contains("value")) set_numbers(*parameter, call.at("value"));
    return parameter->getNameProperty();
}

EffectPassCollection& passes(Effect& effect) {
    return effect.getCurrentTechniqueProperty()->getPassesProperty();
}

} // namespace adapter
