#if !FNA
using System.Text;

namespace SpriteSpec.Shaders;

/// <summary>Writes version 10 of MonoGame's effect format, for OpenGL, which KNI reads too.</summary>
static class EffectFile
{
    const byte Version = 10, OpenGL = 0;
    const int None = -1;

    public static byte[] Write(EffectSource effect)
    {
        using var stream = new MemoryStream();
        using var file = new BinaryWriter(stream);
        var shaders = effect.Shaders;
        // For a sampler whose source names no texture, MonoGame's compiler makes up a parameter, and KNI's does not.
#if KNI
        var textures = effect.HasTexture ? effect.Samplers : [];
#else
        var textures = effect.Samplers;
#endif
        file.Write([.. "MGFX"u8, Version, OpenGL]);
        int keyAt = (int)stream.Position;
        file.Write(0);

        file.Write(shaders.Length);
        foreach (var shader in shaders)
            WriteConstantBuffer(file, shader, effect.Parameters);
        file.Write(shaders.Length);
        foreach (var (index, shader) in shaders.Index())
        {
            WriteShader(file, shader, constantBuffer: index, effect.Sampler, sampler =>
                textures.Contains(sampler) ? effect.Parameters.Length + Array.IndexOf(textures, sampler) : None);
        }

        file.Write(effect.Parameters.Length + textures.Length);
        foreach (var held in effect.Parameters)
            WriteParameter(file, held, held.Class);
        foreach (var sampler in textures)
        {
            string name = effect.HasTexture ? EffectSource.TextureName : $"s{sampler.Number}";
            WriteParameter(file, new(name, 0, 0, Type: EffectParameterType.Texture2D), EffectParameterClass.Object);
        }

        WriteTechniques(file, effect);
        file.Write("MGFX"u8);
        // A device caches effects by this key.
        int key = stream.ToArray().Aggregate(0, (hash, part) => 31 * hash + part);
        stream.Position = keyAt;
        file.Write(key);
        return stream.ToArray();
    }

    static void WriteConstantBuffer(BinaryWriter file, Shader shader, Parameter[] parameters)
    {
        const int RegisterBytes = 16;
        var glsl = new Glsl(shader);
        file.Write(glsl.Constants);
        file.Write((short)(RegisterBytes * glsl.ConstantCount));
        file.Write(shader.Uniforms.Length);
        foreach (var uniform in shader.Uniforms)
        {
            file.Write(Array.IndexOf(parameters, uniform.Parameter));
            file.Write((short)(RegisterBytes * uniform.Number));
        }
    }

    static void WriteShader(BinaryWriter file, Shader shader, int constantBuffer, SamplerState? state, Func<Register, int> textureParameter)
    {
        const byte TwoDimensional = 0;
        var glsl = new Glsl(shader);
        byte[] source = Encoding.ASCII.GetBytes(glsl.Source);
        file.Write(shader.IsVertex);
        file.Write(source.Length);
        file.Write(source);
        file.Write((byte)shader.Uses(Bank.Sampler).Length);
        foreach (var sampler in shader.Uses(Bank.Sampler))
        {
            file.Write([TwoDimensional, (byte)sampler.Number, (byte)sampler.Number]);
            WriteState(file, state);
            file.Write(glsl.Name(sampler));
            file.Write((byte)textureParameter(sampler));
        }
        file.Write(shader.Uniforms.Length > 0 ? (byte[])[1, (byte)constantBuffer] : [0]);
        file.Write((byte)glsl.Attributes.Length);
        foreach (var input in glsl.Attributes)
        {
            // Its usage index is 0, and the linker chooses its location.
            file.Write(glsl.Name(input));
            file.Write([(byte)input.Usage, 0]);
            file.Write((short)None);
        }
    }

    static void WriteParameter(BinaryWriter file, Parameter parameter, EffectParameterClass @class)
    {
        file.Write([(byte)@class, (byte)parameter.Type]);
        file.Write(parameter.Name);
        // No semantic or annotations; its shape; its items; no members.
        file.Write("");
        file.Write(0);
        file.Write([(byte)parameter.Rows, (byte)parameter.Columns]);
        file.Write(parameter.Length);
        for (int item = 0; item < parameter.Length; item++)
            WriteParameter(file, parameter with { Name = "", Length = 0 }, @class);
        file.Write(0);
        if (parameter.Length == 0)
            Array.ForEach(parameter.Initial, file.Write);
    }

    static void WriteTechniques(BinaryWriter file, EffectSource effect)
    {
        file.Write(effect.Techniques.Length);
        int shaders = 0;
        foreach (var technique in effect.Techniques)
        {
            file.Write(technique.Name);
            file.Write(0);
            file.Write(technique.Passes.Length);
            foreach (var (pass, stages) in technique.Passes.Index())
            {
                // No annotations; its shaders; its blend state; no depth or rasterizer state.
                file.Write($"Pass{pass}");
                file.Write(0);
                file.Write(stages[0].IsVertex ? shaders++ : None);
                file.Write(shaders++);
                WriteState(file, effect.Blend);
                file.Write(new byte[2]);
            }
        }
    }

    static void WriteState(BinaryWriter file, SamplerState? state)
    {
        file.Write(state is not null);
        if (state is null)
            return;
        file.Write([(byte)state.AddressU, (byte)state.AddressV, (byte)state.AddressW]);
        file.Write(state.BorderColor.PackedValue);
        file.Write((byte)state.Filter);
        file.Write(state.MaxAnisotropy);
        file.Write(state.MaxMipLevel);
        file.Write(state.MipMapLevelOfDetailBias);
    }

    static void WriteState(BinaryWriter file, BlendState? state)
    {
        const byte AllChannels = 15;
        file.Write(state is not null);
        if (state is null)
            return;
        file.Write([(byte)state.AlphaBlendFunction, (byte)state.AlphaDestinationBlend, (byte)state.AlphaSourceBlend]);
        file.Write(state.BlendFactor.PackedValue);
        file.Write([(byte)state.ColorBlendFunction, (byte)state.ColorDestinationBlend, (byte)state.ColorSourceBlend]);
        file.Write([AllChannels, AllChannels, AllChannels, AllChannels]);
        file.Write(-1);
    }
}
#endif
