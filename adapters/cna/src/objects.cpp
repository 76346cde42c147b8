#include "objects.hpp"

#include "calls.hpp"

#include <System/IO/MemoryStream.hpp>

namespace adapter {

/// XNA counts a surface without multisampling as 0 samples.
static int sample_count(const Json& spec) {
    const int samples = spec.at("samples");
    return samples == 1 ? 0 : samples;
}

static PresentationParameters presentation(const Json& spec) {
    // A back buffer that is not drawn to has an odd size and no depth, to expose anything that goes
    // by it.
    const bool used = spec.at("back_buffer");
    const Json size = used ? spec.at("size") : Json{37, 23};
    PresentationParameters parameters;
    parameters.setBackBufferWidthProperty(size.at(0));
    parameters.setBackBufferHeightProperty(size.at(1));
    parameters.setDepthStencilFormatProperty(used ? arg<DepthFormat>(spec, "depth_format")
                                                  : DepthFormat::None);
    parameters.setMultiSampleCountProperty(used ? sample_count(spec) : 0);
    return parameters;
}

static std::unique_ptr<RenderTarget2D> new_target(GraphicsDevice& graphics, const Json& spec,
                                                  RenderTargetUsage usage) {
    const Json& size = spec.at("size");
    return std::make_unique<RenderTarget2D>(
        graphics, size.at(0).get<int>(), size.at(1).get<int>(), spec.value("mipmap", false),
        decode<SurfaceFormat>(spec.value("format", Json("Color"))),
        arg<DepthFormat>(spec, "depth_format"), sample_count(spec), usage);
}

Device::Device(const Json& spec)
    : graphics(GraphicsAdapter::getDefaultAdapterProperty(), arg<GraphicsProfile>(spec, "profile"),
               presentation(spec)) {
    own_work([&] {
        if (!spec.at("back_buffer")) {
            surface = new_target(graphics, spec, RenderTargetUsage::PreserveContents);
            graphics.SetRenderTarget(surface.get());
        }
        graphics.Clear(arg<Color>(spec, "clear"));
    });
}

Objects::~Objects() {
    // A renderer keeps a plain pointer to its bound target, and a resource one to its device.
    for (auto& [name, entry] : entries_)
        if (entry.device) entry.device->graphics.SetRenderTargets({});
    while (!owned_.empty())
        owned_.pop_back();
}

Entry& Objects::entry(const Json& name) {
    if (name.is_null())
        throw Unsupported("CNA takes this argument by reference, so it cannot be null");
    if (find_preset(name))
        throw Unsupported("CNA's presets are const, so changing one does not compile");
    const auto found = entries_.find(name);
    if (found == entries_.end()) throw AdapterError(name.dump() + " was never made");
    return found->second;
}

Json Objects::name_of(const GraphicsResource* resource) const {
    if (!resource) return nullptr;
    for (const auto& [name, entry] : entries_)
        if (entry.resource == resource) return name;
    return "(not of this scene)";
}

void Objects::create(const Json& call) {
    const auto object = call.at("object").begin();
    Entry& entry = entries_[call.at("name")];
    if (object.key() == "device") {
        entry.device = &make<Device>(*object);
    } else if (object.key() == "font") {
        entry.font = &new_font(*object);
    } else {
        entry.resource = &new_resource(object.key(), *object, entry);
        entry.resource->Disposing += [&entry](auto*, const auto&) { ++entry.disposing_events; };
        if (const auto* texture = dynamic_cast<Texture2D*>(entry.resource))
            entry.storage = texture->GetRendererWeak();
    }
}

void Objects::release(const Json& name) {
    const void* texture = dynamic_cast<void*>(&get<Texture2D>(name));
    entry(name).resource = nullptr;
    std::erase_if(owned_, [&](const auto& object) { return object.get() == texture; });
}

GraphicsResource& Objects::new_resource(const std::string& kind, const Json& spec, Entry& entry) {
    if (kind == "texture") return new_texture(spec);
    if (kind == "raw_texture") return new_raw_texture(spec);
    if (kind == "stream") return new_streamed_texture(spec);
    if (kind == "vertex_buffer") return new_vertex_buffer(*this, spec);
    if (kind == "index_buffer") return new_index_buffer(*this, spec);
    if (kind == "effect") return new_effect(*this, spec, entry.applies);
    if (kind == "batch") {
        if (spec.at("deviceless")) return make<SpriteBatch>();
        return make<SpriteBatch>(device(spec.at("device")).graphics);
    }
    if (kind == "saved") return new_saved_texture(spec);
    if (kind == "target")
        return adopt(new_target(device(spec.at("device")).graphics, spec,
                                arg<RenderTargetUsage>(spec, "usage")));
    if (kind != "state") throw Unsupported("an object of the kind " + kind);
    if (spec.contains("blend")) return new_state<BlendState>(spec.at("blend"));
    if (spec.contains("rasterizer")) return new_state<RasterizerState>(spec.at("rasterizer"));
    if (spec.contains("sampler")) return new_state<SamplerState>(spec.at("sampler"));
    return new_state<DepthStencilState>(spec.at("depth_stencil"));
}

GraphicsResource& Objects::new_texture(const Json& spec) {
    const Json& levels = spec.at("levels");
    const int width = levels.at(0).at("size").at(0), height = levels.at(0).at("size").at(1);
    const bool deviceless = spec.at("device").is_null();
    auto& graphics = device(deviceless ? Json("device") : spec.at("device")).graphics;
    auto& texture =
        make<Texture2D>(graphics, width, height, arg<bool>(spec, "mipmap"), SurfaceFormat::Color);
    for (int level = 0; const Json& image : levels)
        write_level(texture, level++, image);
    if (!deviceless) return texture;
    // CNA's only drawable texture with no device wraps storage that a renderer has made.
    return make<Texture2D>(
        Texture2D::CreateWithRendererForTests(width, height, texture.GetRendererWeak().lock()));
}

GraphicsResource& Objects::new_raw_texture(const Json& spec) {
    const Json& size = spec.at("size");
    auto& texture = make<Texture2D>(device(spec.at("device")).graphics, size.at(0).get<int>(),
                                    size.at(1).get<int>(), arg<bool>(spec, "mipmap"),
                                    arg<SurfaceFormat>(spec, "format"));
    for (int level = 0; const Json& hex : spec.at("levels"))
        write_raw_level(texture, level++, decode<Bytes>(hex));
    return texture;
}

GraphicsResource& Objects::new_streamed_texture(const Json& spec) {
    auto file = arg<Bytes>(spec, "file");
    // The stream refuses a null pointer, even to no bytes.
    file.reserve(1);
    System::IO::MemoryStream stream(file.data(), static_cast<int>(file.size()));
    return make<Texture2D>(Texture2D::FromStream(device(spec.at("device")).graphics, stream));
}

GraphicsResource& Objects::new_saved_texture(const Json& spec) {
    const auto& original = get<Texture2D>(spec.at("texture"));
    const int width = spec.at("size").at(0), height = spec.at("size").at(1);
    System::IO::MemoryStream file;
    spec.at("jpeg") ? original.SaveAsJpeg(&file, width, height)
                    : original.SaveAsPng(&file, width, height);
    file.setPositionProperty(0);
    return make<Texture2D>(Texture2D::FromStream(*original.getGraphicsDeviceProperty(), file));
}

SpriteFont& Objects::new_font(const Json& spec) {
    std::vector<char16_t> characters;
    std::vector<Rectangle> bounds, cropping;
    std::vector<Vector3> kerning;
    for (const Json& glyph : spec.at("glyphs")) {
        characters.push_back(arg<char16_t>(glyph, "char"));
        bounds.push_back(arg<Rectangle>(glyph, "bounds"));
        cropping.push_back(arg<Rectangle>(glyph, "cropping"));
        kerning.push_back(arg<Vector3>(glyph, "kerning"));
    }
    return make<SpriteFont>(
        get<Texture2D>(spec.at("texture")), bounds, cropping, characters,
        arg<int>(spec, "line_spacing"), arg<float>(spec, "spacing"), kerning,
        decode<std::optional<char16_t>>(spec.value("default_character", Json())));
}

} // namespace adapter
