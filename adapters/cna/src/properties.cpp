// Reading and editing the properties of any object.
#include "calls.hpp"

namespace adapter {

/// A resource's tag is an object, and a scene's is text.
struct TextTag final : System::Object {
    std::string text;

    explicit TextTag(std::string text) : text(std::move(text)) {}
    std::string ToString() const override { return text; }
    const std::string& GetTypeName() const override {
        static const std::string name = "TextTag";
        return name;
    }
};

/// A C++ string cannot be null, so CNA's "no name" is the empty one.
static Json resource_name(const GraphicsResource& resource) {
    const std::string name = resource.getNameProperty();
    return name.empty() ? Json() : Json(name);
}

template <class State>
static Json describe(const State& state) {
    Json table{{"name", resource_name(state)}};
    for (const auto& [key, property] : properties<State>())
        table[key] = property.get(state);
    return table;
}

static Json describe_any(const GraphicsResource& state) {
    if (const auto* blend = dynamic_cast<const BlendState*>(&state)) return describe(*blend);
    if (const auto* sampler = dynamic_cast<const SamplerState*>(&state)) return describe(*sampler);
    if (const auto* raster = dynamic_cast<const RasterizerState*>(&state)) return describe(*raster);
    return describe(dynamic_cast<const DepthStencilState&>(state));
}

static Json bound_targets(Objects& objects, Device& device) {
    Json names = Json::array();
    for (const auto& binding : device.graphics.GetRenderTargets())
        if (binding.getRenderTargetProperty() != device.surface.get())
            names.push_back(objects.name_of(binding.getRenderTargetProperty()));
    return names;
}

static Json bound_buffers(Objects& objects, GraphicsDevice& graphics) {
    Json names = Json::array();
    for (const auto& binding : graphics.GetVertexBuffers())
        names.push_back(objects.name_of(binding.getVertexBufferProperty()));
    return names;
}

static Json size(const Rectangle& bounds) { return {bounds.Width, bounds.Height}; }

static Json device_property(Objects& objects, Device& device, const std::string& key, int slot) {
    GraphicsDevice& graphics = device.graphics;
    if (key == "blend") return describe(graphics.getBlendStateProperty());
    if (key == "depth_stencil") return describe(graphics.getDepthStencilStateProperty());
    if (key == "rasterizer") return describe(graphics.getRasterizerStateProperty());
    if (key == "sampler") return describe(graphics.getSamplerStatesProperty()[slot]);
    if (key == "vertex_sampler") return describe(graphics.getVertexSamplerStatesProperty()[slot]);
    if (key == "texture") return objects.name_of(graphics.getTexturesProperty()[slot]);
    if (key == "vertex_texture") return objects.name_of(graphics.getVertexTexturesProperty()[slot]);
    if (key == "size")
        return size(graphics.getPresentationParametersProperty().getBoundsProperty());
    if (key == "render_targets") return bound_targets(objects, device);
    if (key == "vertex_buffers") return bound_buffers(objects, graphics);
    if (key == "index_buffer") return objects.name_of(graphics.getIndicesProperty());
    if (key == "viewport") return encode(graphics.getViewportProperty());
    if (key == "scissor_rectangle") return encode(graphics.getScissorRectangleProperty());
    if (key == "blend_factor") return encode(graphics.getBlendFactorProperty());
    if (key == "multi_sample_mask") return graphics.getMultiSampleMaskProperty();
    if (key == "reference_stencil") return graphics.getReferenceStencilProperty();
    throw Unsupported("the property " + key);
}

Json get(Objects& objects, const Json& call) {
    const Json& of = call.at("of");
    const std::string key = call.at("property");
    const auto resource = [&]() -> auto& { return objects.view<GraphicsResource>(of); };
    if (key == "properties") return describe_any(resource());
    if (key == "name") return resource_name(resource());
    if (key == "is_disposed") return resource().getIsDisposedProperty();
    if (key == "tag") {
        const auto* tag = resource().getTagProperty();
        return tag ? Json(tag->ToString()) : Json();
    }
    if (key == "disposing_events") return objects.entry(of).disposing_events;
    if (key == "is_freed") return objects.entry(of).storage.expired();
    if (key == "applies") return objects.entry(of).applies;
    if (key == "default_character") return encode(objects.font(of).getDefaultCharacterProperty());
    const auto texture = [&]() -> auto& { return objects.view<Texture2D>(of); };
    if (key == "format") return encode(texture().getFormatProperty());
    if (key == "level_count") return texture().getLevelCountProperty();
    if (key == "size" && !objects.entry(of).device) return size(texture().getBoundsProperty());
    return device_property(objects, objects.device(of), key, call.at("slot"));
}

/// Edits the state that the device's getter returns.
static void edit_device(GraphicsDevice& graphics, const std::string& key, const Json& value) {
    if (key == "blend") return patch(graphics.getBlendStateProperty(), value);
    if (key == "depth_stencil") return patch(graphics.getDepthStencilStateProperty(), value);
    if (key == "rasterizer") return patch(graphics.getRasterizerStateProperty(), value);
    if (key == "sampler") return patch(graphics.getSamplerStatesProperty()[0], value);
    throw Unsupported("editing a device's " + key);
}

static void edit_object(Objects& objects, const Json& of, const std::string& key,
                        const Json& value) {
    if (key == "blend") return patch(objects.get<BlendState>(of), value);
    if (key == "depth_stencil") return patch(objects.get<DepthStencilState>(of), value);
    if (key == "rasterizer") return patch(objects.get<RasterizerState>(of), value);
    if (key == "sampler") return patch(objects.get<SamplerState>(of), value);
    if (key == "parameters") return set_parameters(objects, objects.get<Effect>(of), value);
    if (key == "name") return objects.get<GraphicsResource>(of).setNameProperty(value);
    if (key == "tag")
        return objects.get<GraphicsResource>(of).setTagProperty(
            &objects.make<TextTag>(decode<std::string>(value)));
    if (key == "default_character")
        return objects.font(of).setDefaultCharacterProperty(decode<std::optional<char16_t>>(value));
    throw Unsupported("editing " + key);
}

void edit(Objects& objects, const Json& call) {
    const Json& of = call.at("of");
    Device* device = objects.entry(of).device;
    for (const auto& [key, value] : call.items()) {
        if (key == "of") continue;
        if (device)
            edit_device(device->graphics, key, value);
        else
            edit_object(objects, of, key, value);
    }
}

} // namespace adapter
