// Vertex and index buffers that a scene names. CNA has an overload for each of XNA's vertex types
// and for each size of index, which takes a bare pointer.
#include "calls.hpp"

#include <Microsoft/Xna/Framework/Graphics/DynamicIndexBuffer.hpp>
#include <Microsoft/Xna/Framework/Graphics/DynamicVertexBuffer.hpp>
#include <cstring>

namespace adapter {

/// Visits an element's parts in the order of memory. CNA's vertices are larger than their values.
template <class Element>
static void for_each_part(Element& element, auto visit) {
    if constexpr (std::is_integral_v<Element>) {
        visit(element);
    } else {
        visit(element.Position);
        if constexpr (requires { element.Normal; }) visit(element.Normal);
        if constexpr (requires { element.Color; }) {
            auto packed = element.Color.getPackedValueProperty();
            visit(packed);
            element.Color.setPackedValueProperty(packed);
        }
        if constexpr (requires { element.TextureCoordinate; }) visit(element.TextureCoordinate);
    }
}

template <class Element>
static Element blank() {
    if constexpr (std::is_default_constructible_v<Element>)
        return Element();
    else
        return Element({}, Color::Transparent, {});
}

template <class Element>
static std::vector<Element> unpack_elements(const Bytes& bytes) {
    std::vector<Element> elements;
    // An empty array is not a null one.
    elements.reserve(1);
    for (std::size_t at = 0; at < bytes.size();)
        for_each_part(elements.emplace_back(blank<Element>()), [&](auto& part) {
            std::memcpy(&part, &bytes.at(at), sizeof part);
            at += sizeof part;
        });
    return elements;
}

template <class Element>
static Bytes pack_elements(std::vector<Element>& elements) {
    Bytes bytes;
    for (Element& element : elements)
        for_each_part(element, [&](auto& part) {
            const auto* first = reinterpret_cast<const std::uint8_t*>(&part);
            bytes.insert(bytes.end(), first, first + sizeof part);
        });
    return bytes;
}

/// Calls `use` with the type that CNA takes for this buffer's elements, whose size is `size`.
static Bytes with_element_type(VertexBuffer& buffer, int size, auto use) {
    if (size == buffer.getVertexDeclarationProperty().getVertexStrideProperty()) {
        if (size == 16) return use.template operator()<VertexPositionColor, DynamicVertexBuffer>();
        if (size == 20)
            return use.template operator()<VertexPositionTexture, DynamicVertexBuffer>();
        if (size == 24)
            return use.template operator()<VertexPositionColorTexture, DynamicVertexBuffer>();
        if (size == 32)
            return use.template operator()<VertexPositionNormalTexture, DynamicVertexBuffer>();
    }
    throw Unsupported("CNA takes data only as whole vertices of XNA's own types");
}

static Bytes with_element_type(IndexBuffer&, int size, auto use) {
    if (size == 2) return use.template operator()<std::uint16_t, DynamicIndexBuffer>();
    if (size == 4) return use.template operator()<std::uint32_t, DynamicIndexBuffer>();
    throw Unsupported("CNA takes indices only as 16 or 32 bits");
}

static Bytes transfer_on(auto& buffer, const Json& call, bool writes) {
    const std::string overload = call.at("overload");
    if (overload == "region") throw Unsupported("CNA's SetData and GetData take no offset");
    return with_element_type(buffer, call.at("element"), [&]<class Element, class Dynamic>() {
        const bool is_null = call.at("data").is_null();
        auto elements = unpack_elements<Element>(is_null ? Bytes() : arg<Bytes>(call, "data"));
        Element* data = is_null ? nullptr : elements.data();
        const int length = static_cast<int>(elements.size());
        const int start = call.value("start", 0), count = call.value("count", is_null ? 1 : length);
        if (data && std::int64_t(start) + count > length)
            throw Unsupported("CNA takes a pointer, so it cannot know that an array is too short");

        if (call.contains("options"))
            dynamic_cast<Dynamic&>(buffer).SetData(data, start, count,
                                                   arg<SetDataOptions>(call, "options"));
        else if (overload == "whole")
            writes ? buffer.SetData(data, count) : buffer.GetData(data, count);
        else
            writes ? buffer.SetData(data, start, count) : buffer.GetData(data, start, count);
        return pack_elements(elements);
    });
}

Bytes transfer_buffer(Objects& objects, const Json& call, bool writes) {
    auto& buffer = objects.get<GraphicsResource>(call.at("buffer"));
    if (auto* vertices = dynamic_cast<VertexBuffer*>(&buffer))
        return transfer_on(*vertices, call, writes);
    return transfer_on(dynamic_cast<IndexBuffer&>(buffer), call, writes);
}

template <class Buffer, class Dynamic>
static Buffer& new_buffer(Objects& objects, const Json& spec, const auto& layout) {
    GraphicsDevice& graphics = objects.device(spec.at("device")).graphics;
    const int count = spec.at("count");
    const auto usage = spec.at("write_only") ? BufferUsage::WriteOnly : BufferUsage::None;
    if (spec.at("dynamic")) return objects.make<Dynamic>(graphics, layout, count, usage);
    return objects.make<Buffer>(graphics, layout, count, usage);
}

static void fill(auto& buffer, const Json& spec, int element) {
    transfer_on(buffer, {{"overload", "whole"}, {"element", element}, {"data", spec.at("data")}},
                true);
}

GraphicsResource& new_vertex_buffer(Objects& objects, const Json& spec) {
    std::vector<VertexElement> elements;
    for (const Json& element : spec.at("elements"))
        elements.emplace_back(
            arg<int>(element, "offset"), arg<VertexElementFormat>(element, "format"),
            arg<VertexElementUsage>(element, "usage"), arg<int>(element, "index"));
    const int stride = spec.at("stride");
    auto& buffer = new_buffer<VertexBuffer, DynamicVertexBuffer>(
        objects, spec, VertexDeclaration(stride, elements));
    if (spec.contains("data") && spec.contains("type"))
        fill(buffer, spec, stride);
    else if (spec.contains("data"))
        buffer.SetDataRaw(arg<Bytes>(spec, "data").data(), spec.at("count"), stride);
    return buffer;
}

GraphicsResource& new_index_buffer(Objects& objects, const Json& spec) {
    const bool wide = spec.at("wide");
    auto& buffer = new_buffer<IndexBuffer, DynamicIndexBuffer>(
        objects, spec, wide ? IndexElementSize::ThirtyTwoBits : IndexElementSize::SixteenBits);
    if (spec.contains("data")) fill(buffer, spec, wide ? 4 : 2);
    return buffer;
}

void set_vertex_buffers(Objects& objects, GraphicsDevice& graphics, const Json& call) {
    const Json& names = call.at("vertex_buffers");
    const auto offsets = call.value("vertex_offsets", std::vector<int>(names.size()));
    const auto buffer = [&](std::size_t at) { return &objects.get<VertexBuffer>(names.at(at)); };
    if (names.empty()) return graphics.SetVertexBuffer(nullptr);
    if (names.size() == 1 && !call.contains("vertex_offsets"))
        return graphics.SetVertexBuffer(buffer(0));
    if (names.size() == 1) return graphics.SetVertexBuffer(buffer(0), offsets.at(0));
    std::vector<VertexBufferBinding> bindings;
    for (std::size_t at = 0; at < names.size(); ++at)
        bindings.emplace_back(buffer(at), offsets.at(at));
    graphics.SetVertexBuffers(bindings);
}

void draw_buffers(Objects& objects, const Json& call) {
    GraphicsDevice& graphics = objects.device(call.at("device")).graphics;
    const auto type = arg<PrimitiveType>(call, "primitive");
    const Json& range = call.at("range");
    const int first_vertex = range.at("first_vertex"), count = range.at("primitive_count");
    if (!call.at("indexed")) return graphics.DrawPrimitives(type, first_vertex, count);
    graphics.DrawIndexedPrimitives(type, first_vertex, 0, range.at("vertex_count"),
                                   range.at("first_index"), count);
}

} // namespace adapter
