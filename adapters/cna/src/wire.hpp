// Values as the protocol writes them, to and from CNA's types.
#pragma once

#include "cna.hpp"

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

namespace adapter {

/// Keeps floats in 32 bits, so that 0.1 is written back as 0.1.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

/// CNA's API has no way to make the call.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The adapter's own work failed. This is never reported as a kind that a scene can expect.
struct AdapterError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Runs calls on CNA that the scene did not ask for, so that their errors are not taken for its.
template <class Work>
auto own_work(Work work) {
    try {
        return work();
    } catch (const std::exception& error) {
        throw AdapterError(error.what());
    }
}

/// Hex on the wire.
using Bytes = std::vector<std::uint8_t>;

/// One level of a texture, or a whole surface.
struct Image {
    int width;
    int height;
    std::vector<Color> pixels;

    Image(int width, int height)
        : width(width), height(height), pixels(std::size_t(width) * height, Color::Transparent) {}
    int count() const { return static_cast<int>(pixels.size()); }
};

/// The members of an enumeration by name, since frameworks number some of them differently.
template <class Enum>
const std::vector<std::pair<std::string, Enum>>& members();

template <class T>
T decode(const Json& json) {
    if constexpr (std::is_enum_v<T>) {
        if (json.is_number()) return static_cast<T>(json.get<int>());
        for (const auto& [name, member] : members<T>())
            if (name == json.get_ref<const std::string&>()) return member;
        throw AdapterError("unknown member " + json.dump());
    } else {
        return json.get<T>();
    }
}

template <class T>
Json encode(const T& value) {
    if constexpr (std::is_enum_v<T>) {
        for (const auto& [name, member] : members<T>())
            if (member == value) return name;
        return static_cast<int>(value);
    } else {
        return value;
    }
}

// clang-format off
template <> float decode(const Json&);
template <> Vector2 decode(const Json&);
template <> Vector3 decode(const Json&);
template <> Matrix decode(const Json&);
template <> Color decode(const Json&);
template <> Rectangle decode(const Json&);
template <> std::optional<Rectangle> decode(const Json&);
template <> Viewport decode(const Json&);
template <> char16_t decode(const Json&);
template <> std::optional<char16_t> decode(const Json&);
template <> Image decode(const Json&);
template <> Bytes decode(const Json&);

template <> Json encode(const float&);
template <> Json encode(const Vector2&);
template <> Json encode(const Color&);
template <> Json encode(const Rectangle&);
template <> Json encode(const Viewport&);
template <> Json encode(const std::optional<char16_t>&);
template <> Json encode(const Image&);
template <> Json encode(const Bytes&);

#define MEMBERS(Enum, ...)                                                                  \
    template <> inline const std::vector<std::pair<std::string, Enum>>& members<Enum>() {   \
        using E = Enum;                                                                     \
        static const std::vector<std::pair<std::string, E>> all{__VA_ARGS__};               \
        return all;                                                                         \
    }
#define M(member) {#member, E::member}
MEMBERS(SpriteSortMode, M(Deferred), M(Immediate), M(Texture), M(BackToFront), M(FrontToBack))
MEMBERS(Blend, M(One), M(Zero), M(SourceColor), M(InverseSourceColor), M(SourceAlpha),
        M(InverseSourceAlpha), M(DestinationColor), M(InverseDestinationColor), M(DestinationAlpha),
        M(InverseDestinationAlpha), M(BlendFactor), M(InverseBlendFactor), M(SourceAlphaSaturation))
MEMBERS(BlendFunction, M(Add), M(Subtract), M(ReverseSubtract), M(Min), M(Max))
MEMBERS(CompareFunction, M(Always), M(Never), M(Less), M(LessEqual), M(Equal), M(GreaterEqual),
        M(Greater), M(NotEqual))
MEMBERS(StencilOperation, M(Keep), M(Zero), M(Replace), M(Increment), M(Decrement),
        M(IncrementSaturation), M(DecrementSaturation), M(Invert))
MEMBERS(TextureFilter, M(Linear), M(Point), M(Anisotropic), M(LinearMipPoint), M(PointMipLinear),
        M(MinLinearMagPointMipLinear), M(MinLinearMagPointMipPoint), M(MinPointMagLinearMipLinear),
        M(MinPointMagLinearMipPoint))
MEMBERS(TextureAddressMode, M(Wrap), M(Clamp), M(Mirror))
MEMBERS(CullMode, M(None), M(CullClockwiseFace), M(CullCounterClockwiseFace))
MEMBERS(FillMode, M(Solid), M(WireFrame))
MEMBERS(GraphicsProfile, M(Reach), M(HiDef))
MEMBERS(DepthFormat, M(None), M(Depth16), M(Depth24), M(Depth24Stencil8))
MEMBERS(RenderTargetUsage, M(DiscardContents), M(PreserveContents))
MEMBERS(PrimitiveType, M(TriangleList), M(TriangleStrip), M(LineList), M(LineStrip))
MEMBERS(SurfaceFormat, M(Color), M(Bgr565), M(Bgra5551), M(Bgra4444), M(Dxt1), M(Dxt3), M(Dxt5),
        M(NormalizedByte2), M(NormalizedByte4), M(Rgba1010102), M(Rg32), M(Rgba64), M(Alpha8),
        M(Single), M(Vector2), M(Vector4), M(HalfSingle), M(HalfVector2), M(HalfVector4),
        M(HdrBlendable))
MEMBERS(SetDataOptions, M(None), M(Discard), M(NoOverwrite))
MEMBERS(VertexElementUsage, M(Position), M(Color), M(TextureCoordinate), M(Normal))
MEMBERS(VertexElementFormat, M(Single), M(Vector2), M(Vector3), M(Vector4), M(Color), M(Byte4),
        M(Short2), M(Short4), M(NormalizedShort2), M(NormalizedShort4), M(HalfVector2),
        M(HalfVector4))
// Flags travel as numbers.
MEMBERS(SpriteEffects)
MEMBERS(ColorWriteChannels)
#undef M
#undef MEMBERS
// clang-format on

/// The argument of a call under this key.
template <class T>
T arg(const Json& call, const char* key) {
    return decode<T>(call.at(key));
}

} // namespace adapter
