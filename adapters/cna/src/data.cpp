// SetData and GetData. CNA has an overload for each format's own type, which takes a bare pointer.
#include "calls.hpp"

#include <Microsoft/Xna/Framework/Graphics/PackedVector/Alpha8.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Bgr565.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Bgra4444.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Bgra5551.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/HalfSingle.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/HalfVector2.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/HalfVector4.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/NormalizedByte2.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/NormalizedByte4.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Rg32.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Rgba1010102.hpp>
#include <Microsoft/Xna/Framework/Graphics/PackedVector/Rgba64.hpp>
#include <cstring>

namespace adapter {

template <class Texel>
concept Packed = requires(Texel texel) {
    texel.getPackedValueProperty();
};

/// A texel as it lies in memory. CNA's packed types are larger than their values.
template <class Texel>
static auto raw(const Texel& texel) {
    if constexpr (Packed<Texel>)
        return texel.getPackedValueProperty();
    else
        return texel;
}

template <class Texel>
using Raw = decltype(raw(std::declval<Texel>()));

template <class Texel>
static Texel from_raw(Raw<Texel> value) {
    if constexpr (Packed<Texel>) {
        Texel texel = [] {
            if constexpr (std::is_same_v<Texel, Color>)
                return Color::Transparent;
            else
                return Texel();
        }();
        texel.setPackedValueProperty(value);
        return texel;
    } else {
        return value;
    }
}

template <class Texel>
static std::vector<Texel> unpack(const Bytes& bytes) {
    std::vector<Texel> texels;
    Raw<Texel> value{};
    for (std::size_t at = 0; at + sizeof value <= bytes.size(); at += sizeof value) {
        std::memcpy(&value, &bytes[at], sizeof value);
        texels.push_back(from_raw<Texel>(value));
    }
    return texels;
}

template <class Texel>
static Bytes pack(const std::vector<Texel>& texels) {
    Bytes bytes(texels.size() * sizeof(Raw<Texel>));
    for (auto* at = bytes.data(); const Texel& texel : texels) {
        const auto value = raw(texel);
        std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
    return bytes;
}

/// Calls `use` with the type that CNA takes for a format.
static auto with_texel_type(SurfaceFormat format, auto use) {
    switch (format) {
        // clang-format off
#define USE(name, type) case SurfaceFormat::name: return use.template operator()<type>();
#define PACKED(name) USE(name, PackedVector::name)
    USE(Color, Color) USE(Single, float) USE(Vector2, Vector2) USE(Vector4, Vector4)
    PACKED(Alpha8) PACKED(Bgr565) PACKED(Bgra4444) PACKED(Bgra5551) PACKED(Rgba1010102)
    PACKED(Rg32) PACKED(Rgba64) PACKED(NormalizedByte2) PACKED(NormalizedByte4)
    PACKED(HalfSingle) PACKED(HalfVector2) PACKED(HalfVector4)
    USE(HdrBlendable, PackedVector::HalfVector4)
#undef PACKED
#undef USE
    default: return use.template operator()<std::uint8_t>();
        // clang-format on
    }
}

void write_raw_level(Texture2D& texture, int level, const Bytes& bytes) {
    with_texel_type(texture.getFormatProperty(), [&]<class Texel>() {
        const auto texels = unpack<Texel>(bytes);
        texture.SetData(level, nullptr, texels.data(), 0, static_cast<int>(texels.size()));
    });
}

template <class Texel>
static Bytes transfer_as(Texture2D& texture, const Json& call, bool writes) {
    if (call.at("element") != sizeof(Raw<Texel>))
        throw Unsupported("CNA takes data only as the type of the texture's format");
    const bool is_null = call.at("data").is_null();
    auto texels = unpack<Texel>(is_null ? Bytes() : arg<Bytes>(call, "data"));
    const int length = static_cast<int>(texels.size());
    // An empty array is not a null one.
    texels.reserve(1);
    Texel* data = is_null ? nullptr : texels.data();
    const int start = call.value("start", 0), count = call.value("count", length);
    if (data && std::int64_t(start) + count > length)
        throw Unsupported("CNA takes a pointer, so it cannot know that an array is too short");

    const std::string overload = call.at("overload");
    const auto rect = decode<std::optional<Rectangle>>(call.value("rect", Json()));
    const Rectangle* region = rect ? &*rect : nullptr;
    const int level = call.value("level", 0);
    if (overload == "whole")
        writes ? texture.SetData(data, count) : texture.GetData(data, count);
    else if (overload == "region" && writes)
        texture.SetData(level, region, data, start, count);
    else if (overload == "region")
        texture.GetData(level, region, data, start, count);
    else if (writes)
        throw Unsupported("CNA has no SetData with a start but no level");
    else
        texture.GetData(data, start, count);
    return pack(texels);
}

Bytes transfer(Objects& objects, const Json& call, bool writes) {
    auto& texture = objects.get<Texture2D>(call.at("texture"));
    return with_texel_type(texture.getFormatProperty(), [&]<class Texel>() {
        return transfer_as<Texel>(texture, call, writes);
    });
}

Bytes read_back_buffer(Objects& objects, const Json& call) {
    GraphicsDevice& graphics = objects.device(call.at("texture")).graphics;
    if (call.at("element") != 4 || call.at("data").is_null())
        throw Unsupported("CNA reads the back buffer only into colours");
    auto pixels = unpack<Color>(arg<Bytes>(call, "data"));
    const int length = static_cast<int>(pixels.size());
    const int start = call.value("start", 0), count = call.value("count", length);
    if (std::int64_t(start) + count > length)
        throw Unsupported("CNA takes a pointer, so it cannot know that an array is too short");
    const auto rect = decode<std::optional<Rectangle>>(call.value("rect", Json()));
    if (call.at("overload") == "whole")
        graphics.GetBackBufferData(pixels.data(), count);
    else if (call.at("overload") == "range")
        graphics.GetBackBufferData(pixels.data(), start, count);
    else
        graphics.GetBackBufferData(rect ? &*rect : nullptr, pixels.data(), start, count);
    return pack(pixels);
}

Image read_level(Objects& objects, const Json& call) {
    const auto& texture = objects.get<Texture2D>(call.at("texture"));
    const int level = call.at("level");
    Image image(std::max(texture.getWidthProperty() >> level, 1),
                std::max(texture.getHeightProperty() >> level, 1));
    texture.GetData(level, nullptr, image.pixels.data(), 0, image.count());
    return image;
}

} // namespace adapter
