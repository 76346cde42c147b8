// Assigning a device's properties, clearing it, and moving pixels in and out.
#include "calls.hpp"

namespace adapter {

static void bind_targets(Objects& objects, Device& device, const Json& names) {
    if (names.empty()) return device.graphics.SetRenderTarget(device.surface.get());
    std::vector<RenderTargetBinding> bindings;
    for (const Json& name : names)
        bindings.emplace_back(&objects.get<RenderTarget2D>(name));
    device.graphics.SetRenderTargets(bindings);
}

void set(Objects& objects, const Json& call) {
    Device& device = objects.device(call.at("device"));
    GraphicsDevice& graphics = device.graphics;
    const int slot = call.at("slot");
    const auto given = [&](const char* key) {
        return call.contains(key) ? &call.at(key) : nullptr;
    };
    if (auto* names = given("render_targets")) bind_targets(objects, device, *names);
    if (auto* value = given("viewport")) graphics.setViewportProperty(decode<Viewport>(*value));
    if (auto* value = given("scissor_rectangle"))
        graphics.setScissorRectangleProperty(decode<Rectangle>(*value));
    if (auto* state = given("blend"))
        graphics.setBlendStateProperty(objects.state<BlendState>(*state));
    if (auto* state = given("depth_stencil"))
        graphics.setDepthStencilStateProperty(objects.state<DepthStencilState>(*state));
    if (auto* state = given("rasterizer"))
        graphics.setRasterizerStateProperty(objects.state<RasterizerState>(*state));
    if (auto* state = given("sampler"))
        graphics.getSamplerStatesProperty()[slot] = objects.state<SamplerState>(*state);
    if (auto* state = given("vertex_sampler"))
        graphics.getVertexSamplerStatesProperty()[slot] = objects.state<SamplerState>(*state);
    if (auto* name = given("texture"))
        graphics.getTexturesProperty()(slot, objects.pointer<Texture>(*name));
    if (auto* name = given("vertex_texture"))
        graphics.getVertexTexturesProperty()(slot, objects.pointer<Texture>(*name));
    if (auto* value = given("blend_factor")) graphics.setBlendFactorProperty(decode<Color>(*value));
    if (auto* value = given("multi_sample_mask")) graphics.setMultiSampleMaskProperty(*value);
    if (auto* value = given("reference_stencil")) graphics.setReferenceStencilProperty(*value);
    if (given("vertex_buffers")) set_vertex_buffers(objects, graphics, call);
    if (auto* name = given("index_buffer"))
        graphics.setIndicesProperty(objects.pointer<IndexBuffer>(*name));
}

void clear(Objects& objects, const Json& call) {
    GraphicsDevice& graphics = objects.device(call.at("device")).graphics;
    if (call.at("overload") == "color") return graphics.Clear(arg<Color>(call, "color"));
    ClearOptions planes{};
    if (call.contains("color")) planes |= ClearOptions::Target;
    if (call.contains("depth")) planes |= ClearOptions::DepthBuffer;
    if (call.contains("stencil")) planes |= ClearOptions::Stencil;
    graphics.Clear(planes, decode<Color>(call.value("color", Json{0, 0, 0, 0})),
                   decode<float>(call.value("depth", Json(1))), call.value("stencil", 0));
}

void reset_device(Objects& objects, const Json& call) {
    GraphicsDevice& graphics = objects.device(call.at("device")).graphics;
    if (!call.contains("size")) return graphics.Reset();
    PresentationParameters parameters = graphics.getPresentationParametersProperty();
    parameters.setBackBufferWidthProperty(call.at("size").at(0));
    parameters.setBackBufferHeightProperty(call.at("size").at(1));
    graphics.Reset(parameters);
}

void write_level(Texture2D& texture, int level, const Json& image) {
    const auto decoded = decode<Image>(image);
    texture.SetData(level, nullptr, decoded.pixels.data(), 0, decoded.count());
}

static Image read_texture(const Texture2D& texture) {
    Image image(texture.getWidthProperty(), texture.getHeightProperty());
    texture.GetData(image.pixels.data(), image.count());
    return image;
}

static Image read_back_buffer(GraphicsDevice& graphics) {
    const auto bounds = graphics.getPresentationParametersProperty().getBoundsProperty();
    Image image(bounds.Width, bounds.Height);
    graphics.GetBackBufferData(image.pixels.data(), image.count());
    return image;
}

static Image read_surface(GraphicsDevice& graphics, RenderTarget2D& surface) {
    const auto bound = graphics.GetRenderTargets();
    if (bound.empty() || bound.front().getRenderTargetProperty() != &surface)
        return read_texture(surface);
    const Viewport viewport = graphics.getViewportProperty();
    const Rectangle scissor = graphics.getScissorRectangleProperty();
    graphics.SetRenderTargets({});
    Image image = read_texture(surface);
    graphics.SetRenderTarget(&surface);
    graphics.setViewportProperty(viewport);
    graphics.setScissorRectangleProperty(scissor);
    return image;
}

Image read_pixels(Objects& objects, const Json& name) {
    Device* device = objects.entry(name).device;
    if (!device) return read_texture(objects.get<Texture2D>(name));
    if (!device->surface) return read_back_buffer(device->graphics);
    return own_work([&] { return read_surface(device->graphics, *device->surface); });
}

} // namespace adapter
