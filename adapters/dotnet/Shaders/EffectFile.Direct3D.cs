#if FNA
using System.Runtime.InteropServices;
using System.Text;

namespace SpriteSpec.Shaders;

/// <summary>Writes a Direct3D 9 effect (fx_2_0) of ps_2_0 and vs_3_0 shaders, which FNA reads with MojoShader.</summary>
static class EffectFile
{
    // D3DXPARAMETER_CLASS and D3DXPARAMETER_TYPE.
    const int ScalarClass = 0, VectorClass = 1, MatrixClass = 2, ObjectClass = 4;
    const int BoolType = 1, IntType = 2, FloatType = 3, TextureType = 5, SamplerType = 12, PixelShaderType = 15, VertexShaderType = 16;

    const int EffectVersion = unchecked((int)0xFEFF0901);
    const int TextureState = 164, VertexShaderState = 146, PixelShaderState = 147;
    const int Declare = 31, Define = 81, Comment = 0xFFFE, End = 0xFFFF;

    /// <summary>Set in every token that follows an opcode.</summary>
    const int Operand = 1 << 31;

    public static byte[] Write(EffectSource effect)
    {
        // Names, types and values go in a heap, and the outline gives their offsets. Offset 0 is the empty name.
        List<int> heap = [0], outline = [], objects = [];
        int parameters = 0, indices = 0, objectCount = 0;
        foreach (var held in effect.Parameters)
        {
            int[] type = [Type(held), Class(held), heap.PutName(held.Name), 0, held.Length, held.Channels, held.RegistersOfItem];
            AddParameter(type, [.. Enumerable.Repeat(held.Initial, held.Items).SelectMany(Bits)]);
        }
        if (effect.HasTexture)
            AddParameter([TextureType, ObjectClass, heap.PutName(EffectSource.TextureName), 0, 0], [indices++]);
        // A sampler with no states leaves its slot as the device has it.
        foreach (var sampler in effect.Samplers)
        {
            List<int[]> states = [.. EffectStates.Of(effect.Sampler).Select(Number)];
            if (effect.HasTexture)
            {
                AddObject([-1, parameters], states.Count, 1, Text(EffectSource.TextureName));
                states.Add(Object(TextureState, TextureType));
            }
            AddParameter([SamplerType, ObjectClass, heap.PutName(Name(sampler)), 0, 0], [states.Count, .. states.SelectMany(it => it)]);
        }

        foreach (var (number, technique) in effect.Techniques.Index())
        {
            outline.AddRange([heap.PutName(technique.Name), 0, technique.Passes.Length]);
            foreach (var (pass, stages) in technique.Passes.Index())
            {
                List<int[]> states = [.. EffectStates.Of(effect.Blend).Select(Number)];
                foreach (var shader in stages)
                {
                    AddObject([number, pass], states.Count, 0, [.. Assemble(shader)]);
                    states.Add(shader.IsVertex ? Object(VertexShaderState, VertexShaderType) : Object(PixelShaderState, PixelShaderType));
                }
                outline.AddRange([heap.PutName($"Pass{pass}"), 0, states.Count, .. states.SelectMany(it => it)]);
            }
        }
        int[] counts = [parameters, effect.Techniques.Length, 0, indices];
        int[] file = [EffectVersion, 4 * heap.Count, .. heap, .. counts, .. outline, 0, objectCount, .. objects];
        return MemoryMarshal.AsBytes(file.AsSpan()).ToArray();

        void AddParameter(int[] type, int[] value)
        {
            outline.AddRange([heap.Put(type), heap.Put(value), 0, 0]);
            parameters++;
        }

        // The contents of a state's object. Its owner is a technique and a pass, or -1 and a sampler.
        void AddObject(int[] owner, int state, int usage, int[] words)
        {
            objects.AddRange([.. owner, -1, state, usage, 4 * words.Length, .. words]);
            objectCount++;
        }

        int[] Object(int state, int type) => [state, 0, heap.Put([type, ObjectClass, 0, 0, 0]), heap.Put([indices++])];

        int[] Number(EffectState state) =>
            [state.Key, 0, heap.Put([state.IsFloat ? FloatType : IntType, ScalarClass, 0, 0, 0, 1, 1]), heap.Put([state.Bits])];
    }

    static List<int> Assemble(Shader shader)
    {
        const int TwoDimensional = 2 << 27;
        int version = unchecked((int)(shader.IsVertex ? 0xFFFE0300 : 0xFFFF0200));
        var table = ConstantTable(shader, version);
        List<int> tokens = [version, Comment | (table.Count + 1) << 16, BitConverter.ToInt32("CTAB"u8), .. table];
        foreach (var constant in shader.Uses(Bank.Constant))
        {
            if (constant.Literal is { } value)
                Add(Define, [Result(constant), .. Bits(value)]);
        }
        foreach (var register in shader.Uses(Bank.Input).Concat(shader.Uses(Bank.Output)))
            Add(Declare, Operand | Usage(register), Result(register));
        foreach (var coordinate in shader.Uses(Bank.Coordinate))
            Add(Declare, Operand, Result(coordinate, channels: 0b0011));
        foreach (var sampler in shader.Uses(Bank.Sampler))
            Add(Declare, Operand | TwoDimensional, Result(sampler));
        foreach (var instruction in shader.Code)
        {
            int result = Result(instruction.Result, (1 << instruction.Channels) - 1);
            Add((int)instruction.Opcode, [result, .. instruction.Operands.Select(Source)]);
        }
        tokens.Add(End);
        return tokens;

        void Add(int opcode, params int[] operands) => tokens.AddRange([opcode | operands.Length << 24, .. operands]);
    }

    /// <summary>Says which register each parameter goes in.</summary>
    static List<int> ConstantTable(Shader shader, int version)
    {
        const int FloatRegisters = 2, SamplerRegisters = 3, HeaderWords = 7, EntryWords = 5;
        List<int> table = [.. new int[HeaderWords]], entries = [];
        foreach (var uniform in shader.Uniforms)
        {
            var held = uniform.Parameter!;
            Add(held.Name, FloatRegisters, uniform.Number, Class(held), Type(held), held);
        }
        foreach (var sampler in shader.Uses(Bank.Sampler))
            Add(Name(sampler), SamplerRegisters, sampler.Number, ObjectClass, SamplerType, new Parameter("", 1, 1));
        int start = table.Put([.. entries]), target = table.Put(Text(shader.IsVertex ? "vs_3_0" : "ps_2_0"));
        return [4 * HeaderWords, target, version, entries.Count / EntryWords, start, 0, target, .. table[HeaderWords..]];

        void Add(string name, int registers, int number, int @class, int type, Parameter shape)
        {
            int description = table.Put([@class | type << 16, shape.Rows | shape.Columns << 16, shape.Items, 0]);
            entries.AddRange([table.Put(Text(name)), registers | number << 16, shape.Registers, description, 0]);
        }
    }

    static string Name(Register sampler) => $"s{sampler.Number}";

    static int[] Bits(float[] numbers) => Array.ConvertAll(numbers, BitConverter.SingleToInt32Bits);

    static int Class(Parameter parameter) => parameter.Class switch
    {
        EffectParameterClass.Scalar => ScalarClass,
        EffectParameterClass.Vector => VectorClass,
        _ => MatrixClass,
    };

    static int Type(Parameter parameter) => parameter.Type switch
    {
        EffectParameterType.Bool => BoolType,
        EffectParameterType.Int32 => IntType,
        _ => FloatType,
    };

    /// <summary>D3DDECLUSAGE.</summary>
    static int Usage(Register register) => register.Usage switch
    {
        VertexElementUsage.TextureCoordinate => 5,
        VertexElementUsage.Color => 10,
        _ => 0,
    };

    static int Result(Register register, int channels = 0b1111) => Token(register) | channels << 16;

    static int Source(Register register) => Token(register) + register.Part | (register.IsScalar ? 0 : 0b11_10_01_00) << 16;

    static int Token(Register register) =>
        Operand | ((int)register.Bank & 0b111) << 28 | ((int)register.Bank & 0b11000) << 8 | register.Number;

    /// <summary>Appends words, and returns their offset in bytes.</summary>
    static int Put(this List<int> heap, int[] words)
    {
        heap.AddRange(words);
        return 4 * (heap.Count - words.Length);
    }

    static int PutName(this List<int> heap, string name) => heap.Put([name.Length + 1, .. Text(name)]);

    /// <summary>ASCII, ended and padded with zeros.</summary>
    static int[] Text(string text)
    {
        var words = new int[text.Length / 4 + 1];
        Encoding.ASCII.GetBytes(text, MemoryMarshal.AsBytes(words.AsSpan()));
        return words;
    }
}
#endif
