// spritespec's adapter for CNA: one reply for each request on standard input, as docs/adapters.md
// says.
#include "calls.hpp"

#include <CNA/Version.hpp>
#include <System/ArgumentNullException.hpp>
#include <System/ArgumentOutOfRangeException.hpp>
#include <System/NotSupportedException.hpp>
#include <System/ObjectDisposedException.hpp>
#include <iostream>
#include <typeindex>
#ifndef _MSC_VER
#include <cxxabi.h>
#endif

namespace adapter {

static Json hello() {
    const GraphicsDevice graphics;
    // clang-format off
    Json capabilities{
        "text", "render_targets", "mipmaps", "back_buffer", "reach", "multiple_devices",
        "stock_effects", "deviceless", "cna_overloads", "release", "formats", "compressed_formats",
        "float_formats", "target_mipmaps", "data_regions", "streams", "device_reset",
        "vertex_textures", "lines", "draw_ranges", "effect_parameters", "buffers", "effect_clones",
        "saved_textures", "back_buffer_regions", "sample_counts"};
    // clang-format on
    const auto offer = [&](const char* name, CNA::GraphicsCapability capability) {
        if (graphics.SupportsCapability(capability)) capabilities.push_back(name);
    };
    offer("primitives", CNA::GraphicsCapability::ThreeD);
    offer("multiple_targets", CNA::GraphicsCapability::MultipleRenderTargets);
    offer("msaa", CNA::GraphicsCapability::MultiSampleAntiAliasing);
    return {{"protocol", 1},
            {"name", "CNA"},
            {"version", CNA_VERSION_STRING},
            {"driver", graphics.GetGraphicsRendererName()},
            {"capabilities", capabilities},
            {"shorthands", {{"repeat", true}, {"copies", true}}}};
}

static Json make_call(Objects& objects, const std::string& name, const Json& call) {
    if (name == "get") return {{"value", get(objects, call)}};
    if (name == "measure_string") return {{"value", measure_string(objects, call)}};
    if (name == "read_pixels") return {{"pixels", encode(read_pixels(objects, call))}};
    if (name == "read_level") return {{"pixels", encode(read_level(objects, call))}};
    if (name == "read_data") return {{"value", encode(transfer(objects, call, false))}};
    if (name == "read_buffer") return {{"value", encode(transfer_buffer(objects, call, false))}};
    if (name == "read_back_buffer") return {{"value", encode(read_back_buffer(objects, call))}};
    if (name == "parameter") return {{"value", set_named_parameter(objects, call)}};

    if (name == "create")
        objects.create(call);
    else if (name == "begin")
        begin(objects, call);
    else if (name == "draw")
        draw(objects, call);
    else if (name == "draw_string")
        draw_string(objects, call);
    else if (name == "end")
        objects.get<SpriteBatch>(call.at("batch")).End();
    else if (name == "set")
        set(objects, call);
    else if (name == "clear")
        clear(objects, call);
    else if (name == "draw_primitives")
        draw_primitives(objects, call);
    else if (name == "apply")
        passes(objects.get<Effect>(call.at("effect")))[arg<int>(call, "pass")].Apply();
    else if (name == "present")
        objects.device(call.at("device")).graphics.Present();
    else if (name == "set_data")
        write_level(objects.get<Texture2D>(call.at("texture")), call.at("level"), call.at("image"));
    else if (name == "write_data")
        transfer(objects, call, true);
    else if (name == "write_buffer")
        transfer_buffer(objects, call, true);
    else if (name == "draw_buffers")
        draw_buffers(objects, call);
    else if (name == "reset_device")
        reset_device(objects, call);
    else if (name == "edit")
        edit(objects, call);
    else if (name == "dispose")
        objects.get<GraphicsResource>(call).Dispose();
    else if (name == "release")
        objects.release(call);
    else
        throw Unsupported("the call " + name);
    return "done";
}

/// The type as source code spells it, so that a baseline holds under every compiler.
static std::string type_name(const std::type_info& type) {
#ifdef _MSC_VER
    const std::string name = type.name(); // "class System::Exception"
    return name.substr(name.find(' ') + 1);
#else
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : type.name();
#endif
}

/// Only the exact .NET types have a kind. The adapter throws none of them, and neither do the
/// standard library and the JSON parser.
static Json describe_error(const std::exception& error) {
    static const std::map<std::type_index, const char*> kinds{
        {typeid(System::InvalidOperationException), "InvalidOperation"},
        {typeid(System::ObjectDisposedException), "ObjectDisposed"},
        {typeid(System::ArgumentException), "Argument"},
        {typeid(System::ArgumentNullException), "ArgumentNull"},
        {typeid(System::ArgumentOutOfRangeException), "ArgumentOutOfRange"},
        {typeid(System::NotSupportedException), "NotSupported"},
    };
    const auto kind = kinds.find(typeid(error));
    return {{"kind", kind == kinds.end() ? "Other" : kind->second},
            {"native", type_name(typeid(error))},
            {"message", error.what()}};
}

static Json answer(Objects& objects, const Json& call) {
    try {
        return make_call(objects, call.begin().key(), call.front());
    } catch (const Unsupported& reason) {
        return {{"unsupported", reason.what()}};
    } catch (const std::exception& error) {
        return {{"error", describe_error(error)}};
    }
}

static void send(std::uint64_t seq, const Json& reply) {
    std::cout << R"({"seq":)" << seq << R"(,"reply":)"
              << reply.dump(-1, ' ', false, Json::error_handler_t::replace) << "}\n";
}

static void repeat(Objects& objects, std::uint64_t seq, const Json& rounds) {
    const Json& calls = rounds.at("calls");
    for (std::uint64_t times = rounds.at("times"); times > 0; --times) {
        for (const Json& call : calls) {
            const Json reply = answer(objects, call);
            send(seq++, reply);
            // If every round is the same step, a crash is located without each "done".
            if (calls.size() > 1 || !reply.is_string()) std::cout.flush();
        }
    }
}

static void serve() {
    std::optional<Objects> objects;
    for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
        const Json request = Json::parse(line);
        const std::uint64_t seq = request.at("seq");
        if (request.contains("hello")) {
            send(seq, {{"value", hello()}});
        } else if (request.contains("reset")) {
            objects.emplace();
            send(seq, "done");
        } else if (request.contains("repeat")) {
            repeat(objects.value(), seq, request.at("repeat"));
        } else {
            send(seq, answer(objects.value(), request.at("call")));
        }
    }
}

} // namespace adapter

int main() {
    std::ios::sync_with_stdio(false);
    adapter::serve();
}
