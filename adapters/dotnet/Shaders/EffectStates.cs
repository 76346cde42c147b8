#if FNA
namespace SpriteSpec.Shaders;

/// <summary>An assignment in a Direct3D 9 effect's sampler or pass.</summary>
sealed record EffectState(int Key, int Bits, bool IsFloat = false);

/// <summary>XNA's states as those assignments, with the keys that effect files give them.</summary>
static class EffectStates
{
    const int AddressU = 165, AddressV = 166, AddressW = 167, MagFilter = 169, MinFilter = 170, MipFilter = 171;
    const int LevelBias = 172, MaxMipLevel = 173;
    const int Source = 6, Destination = 7, BlendEnable = 13, Function = 75;
    const int SeparateAlpha = 99, AlphaSource = 100, AlphaDestination = 101, AlphaFunction = 102;

    public static EffectState[] Of(SamplerState? state)
    {
        if (state is null)
            return [];
        var (min, mag, mip) = Filters(state.Filter);
        return
        [
            new(AddressU, Number(state.AddressU)), new(AddressV, Number(state.AddressV)), new(AddressW, Number(state.AddressW)),
            new(MinFilter, min), new(MagFilter, mag), new(MipFilter, mip), new(MaxMipLevel, state.MaxMipLevel),
            new(LevelBias, BitConverter.SingleToInt32Bits(state.MipMapLevelOfDetailBias), IsFloat: true),
        ];
    }

    public static EffectState[] Of(BlendState? state) => state is null ? [] :
    [
        new(BlendEnable, 1), new(SeparateAlpha, 1),
        new(Source, Number(state.ColorSourceBlend)), new(AlphaSource, Number(state.AlphaSourceBlend)),
        new(Destination, Number(state.ColorDestinationBlend)), new(AlphaDestination, Number(state.AlphaDestinationBlend)),
        new(Function, Number(state.ColorBlendFunction)), new(AlphaFunction, Number(state.AlphaBlendFunction)),
    ];

    /// <summary>D3DTEXTUREFILTERTYPE.</summary>
    static (int Min, int Mag, int Mip) Filters(TextureFilter filter)
    {
        const int Point = 1, Linear = 2, Anisotropic = 3;
        return filter switch
        {
            TextureFilter.Point => (Point, Point, Point),
            TextureFilter.Anisotropic => (Anisotropic, Anisotropic, Linear),
            TextureFilter.LinearMipPoint => (Linear, Linear, Point),
            TextureFilter.PointMipLinear => (Point, Point, Linear),
            TextureFilter.MinLinearMagPointMipLinear => (Linear, Point, Linear),
            TextureFilter.MinLinearMagPointMipPoint => (Linear, Point, Point),
            TextureFilter.MinPointMagLinearMipLinear => (Point, Linear, Linear),
            TextureFilter.MinPointMagLinearMipPoint => (Point, Linear, Point),
            _ => (Linear, Linear, Linear),
        };
    }

    /// <summary>D3DTEXTUREADDRESS.</summary>
    static int Number(TextureAddressMode mode) =>
        1 + Array.IndexOf([TextureAddressMode.Wrap, TextureAddressMode.Mirror, TextureAddressMode.Clamp], mode);

    /// <summary>D3DBLENDOP.</summary>
    static int Number(BlendFunction function) => 1 + Array.IndexOf(
        [BlendFunction.Add, BlendFunction.Subtract, BlendFunction.ReverseSubtract, BlendFunction.Min, BlendFunction.Max], function);

    /// <summary>D3DBLEND.</summary>
    static int Number(Blend factor) => factor switch
    {
        Blend.BlendFactor => 14,
        Blend.InverseBlendFactor => 15,
        _ => 1 + Array.IndexOf(
        [
            Blend.Zero, Blend.One, Blend.SourceColor, Blend.InverseSourceColor, Blend.SourceAlpha, Blend.InverseSourceAlpha,
            Blend.DestinationAlpha, Blend.InverseDestinationAlpha, Blend.DestinationColor, Blend.InverseDestinationColor,
            Blend.SourceAlphaSaturation,
        ], factor),
    };
}
#endif
