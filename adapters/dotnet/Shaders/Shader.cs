namespace SpriteSpec.Shaders;

/// <summary>The kinds of register, numbered as Direct3D 9 numbers them.</summary>
enum Bank { Temporary = 0, Input = 1, Constant = 2, Coordinate = 3, Output = 6, Target = 8, Sampler = 10 }

/// <summary>Direct3D 9's opcodes.</summary>
enum Opcode { Move = 1, Add = 2, Subtract = 3, Multiply = 5, Transform = 20, Sample = 66, SampleLevel = 95 }

sealed record Register(Bank Bank, int Number)
{
    /// <summary>What an input or output of a vertex shader carries.</summary>
    public VertexElementUsage Usage { get; init; }

    /// <summary>The value of a constant that the shader itself defines.</summary>
    public float[]? Literal { get; init; }

    /// <summary>The effect parameter that a constant holds.</summary>
    public Parameter? Parameter { get; init; }

    /// <summary>Whether its x stands for all four channels.</summary>
    public bool IsScalar => Parameter is { Channels: 1 };

    /// <summary>Which of its parameter's registers it is.</summary>
    public int Part { get; init; }
}

/// <summary>A numeric parameter, which HLSL lays out with each column of a matrix in a register.</summary>
/// <param name="Length">How many items it has, or 0 if it is no array.</param>
sealed record Parameter(string Name, int Rows, int Columns, int Length = 0, EffectParameterType Type = EffectParameterType.Single)
{
    /// <summary>The numbers of each item at first.</summary>
    public float[] Initial { get; init; } = new float[Rows * Columns];

    public int Channels => Rows > 1 ? Rows : Columns;

    public int RegistersOfItem => Rows > 1 ? Columns : 1;

    public int Items => Math.Max(Length, 1);

    public int Registers => RegistersOfItem * Items;

    public EffectParameterClass Class =>
        Rows > 1 ? EffectParameterClass.Matrix : Columns > 1 ? EffectParameterClass.Vector : EffectParameterClass.Scalar;
}

sealed record Instruction(Opcode Opcode, Register Result, params Register[] Operands)
{
    /// <summary>How many channels of the result it writes, from red on.</summary>
    public int Channels { get; init; } = 4;
}

/// <summary>A shader, in a form that is easy to write as bytecode or as GLSL.</summary>
sealed record Shader(params Instruction[] Code)
{
    public bool IsVertex => Uses(Bank.Output).Length > 0;

    /// <summary>The constants that hold parameters.</summary>
    public Register[] Uniforms => [.. Uses(Bank.Constant).Where(constant => constant.Parameter is not null)];

    public Register[] Uses(Bank bank) =>
    [
        .. Code.SelectMany(instruction => instruction.Operands.Append(instruction.Result))
            .Where(register => register.Bank == bank).Distinct().OrderBy(register => register.Number),
    ];
}

/// <summary>A pass is a pixel shader, after a vertex shader if it has one.</summary>
sealed record Technique(string Name, params Shader[][] Passes);

sealed record EffectSource(Parameter[] Parameters, params Technique[] Techniques)
{
    public const string TextureName = "Texture";

    /// <summary>Whether its one sampler names a texture parameter.</summary>
    public bool HasTexture { get; init; }

    /// <summary>The states that its one sampler is declared with.</summary>
    public SamplerState? Sampler { get; init; }

    /// <summary>The states that its passes set.</summary>
    public BlendState? Blend { get; init; }

    public Shader[] Shaders => [.. Techniques.SelectMany(technique => technique.Passes).SelectMany(pass => pass)];

    public Register[] Samplers => [.. Shaders.SelectMany(shader => shader.Uses(Bank.Sampler)).Distinct()];
}
