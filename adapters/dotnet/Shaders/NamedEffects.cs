using static SpriteSpec.Shaders.Opcode;

namespace SpriteSpec.Shaders;

/// <summary>The effects in SPEC_FORMAT.md's table that XNA does not come with.</summary>
static class NamedEffects
{
    static readonly Register Value = new(Bank.Temporary, 0), Other = new(Bank.Temporary, 1);
    static readonly Register Color = new(Bank.Input, 0), Uv = new(Bank.Coordinate, 0);
    static readonly Register DiffuseColor = Uniform(0, "DiffuseColor", [1, 1, 1]), Alpha = Uniform(1, "Alpha", [1]);

    /// <summary>Every effect has these, whether or not it reads them.</summary>
    static readonly Parameter[] Usual = [DiffuseColor.Parameter!, Alpha.Parameter!];

    static readonly Instruction[] Tinting =
        [new(Multiply, Value, Value, DiffuseColor) { Channels = 3 }, new(Multiply, Value, Value, Alpha)];

    static readonly Shader Tint = Shade(Tinting);

    static readonly Shader Invert = Shade([new(Subtract, Value, Literal(0, [1, 1, 1, 1]), Value) { Channels = 3 }]);

    static readonly Shader Overlay = Shade(
    [
        new(Sample, Other, Uv, new(Bank.Sampler, 1)),
        new(Multiply, Value, Value, Other),
        new(Add, Value, Value, Value) { Channels = 3 },
    ]);

    public static EffectSource Source(string kind, int slot, Json spec) => kind switch
    {
        "Tint" => Plain([Tint]),
        "Invert" => Plain([Invert]),
        "InvertThenTint" => Plain([Invert], [Tint]),
        "InvertOrTint" => new(Usual, new Technique("Invert", [Invert]), new Technique("Tint", [Tint])),
        "Overlay" => Plain([Overlay]),
        "AllTargets" => Plain([Shade([], targets: 4)]),
        "SampleSlot" => Plain([Shade([], slot)]),
        "OwnStates" => Plain([Shade([], slot)]) with { HasTexture = true },
        "ShowValue" => ShowValue(spec["value"]["type"].Text, spec["value"].IntOrZero("length"), slot),
        "VertexTexture" => VertexTexture(slot),
        _ => throw new UnsupportedException($"`{kind}` effect"),
    };

    static EffectSource Plain(params Shader[][] passes) => new(Usual, new Technique("Technique", passes));

    /// <summary>Samples a slot, works on that value, and writes its product with the vertex colour.</summary>
    static Shader Shade(Instruction[] work, int slot = 0, int targets = 1) => new(
    [
        new(Sample, Value, Uv, new(Bank.Sampler, slot)),
        .. work,
        new(Multiply, Value, Value, Color),
        .. Enumerable.Range(0, targets).Select(target => new Instruction(Move, new(Bank.Target, target), Value)),
    ]);

    static EffectSource ShowValue(string type, int length, int part)
    {
        var parameter = type switch
        {
            "bool" => new Parameter("Value", 1, 1, length, EffectParameterType.Bool),
            "int" => new Parameter("Value", 1, 1, length, EffectParameterType.Int32),
            "float" => new Parameter("Value", 1, 1, length),
            [.., var rows, 'x', var columns] => new Parameter("Value", rows - '0', columns - '0', length),
            _ => new Parameter("Value", 1, type[^1] - '0', length),
        };
        var shown = new Register(Bank.Constant, Usual.Length) { Parameter = parameter, Part = part };
        var shader = Shade([.. Tinting, new(Multiply, Value, Value, shown) { Channels = parameter.Channels }]);
        return Plain([shader]) with { Parameters = [.. Usual, parameter] };
    }

    static EffectSource VertexTexture(int slot)
    {
        var matrix = Uniform(0, NamedEffect.Transform, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
        var position = new Register(Bank.Input, 0) { Usage = VertexElementUsage.Position };
        var uv = new Register(Bank.Input, 1) { Usage = VertexElementUsage.TextureCoordinate };
        var vertex = new Shader(
            new(Transform, new(Bank.Output, 0) { Usage = VertexElementUsage.Position }, position, matrix),
            // The coordinate's w is the level.
            new(Multiply, Value, uv, Literal(4, [1, 1, 0, 0])),
            new(SampleLevel, Value, Value, new(Bank.Sampler, slot)),
            new(Move, new(Bank.Output, 1) { Usage = VertexElementUsage.Color }, Value));
        return Plain([vertex, new([new(Move, new(Bank.Target, 0), Color)])]) with { Parameters = [.. Usual, matrix.Parameter!] };
    }

    /// <summary>A number, a vector or a 4x4 matrix.</summary>
    static Register Uniform(int number, string name, float[] initial) => new(Bank.Constant, number)
    {
        Parameter = new(name, (initial.Length + 3) / 4, Math.Min(initial.Length, 4)) { Initial = initial },
    };

    static Register Literal(int number, float[] value) => new(Bank.Constant, number) { Literal = value };
}
