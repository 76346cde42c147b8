#if !FNA
namespace SpriteSpec.Shaders;

/// <summary>Writes a shader as GLSL that links with MonoGame's and KNI's own, and takes the uniforms that they set.</summary>
sealed class Glsl(Shader shader)
{
    /// <summary>The array that holds the constant registers.</summary>
    public string Constants => shader.IsVertex ? "vs_uniforms_vec4" : "ps_uniforms_vec4";

    public int ConstantCount =>
        shader.Uniforms.Select(uniform => uniform.Number + uniform.Parameter!.Registers).DefaultIfEmpty(1).Max();

    public string Source => string.Join('\n', (string[])
    [
        "varying vec4 vFrontColor;",
        shader.IsVertex ? "uniform vec4 posFixup;" : "varying vec4 vTexCoord0;",
        $"uniform vec4 {Constants}[{ConstantCount}];",
        .. Attributes.Select(input => $"attribute vec4 {Name(input)};"),
        .. shader.Uses(Bank.Sampler).Select(sampler => $"uniform sampler2D {Name(sampler)};"),
        "void main() {",
        .. shader.Uses(Bank.Temporary).Select(temporary => $"vec4 {Name(temporary)};"),
        .. shader.Code.Select(Statement),
        // From Direct3D's clip space to OpenGL's, with the flip and shift that the framework asks for.
        shader.IsVertex
            ? "gl_Position = gl_Position * vec4(1.0, posFixup.y, 2.0, 1.0) + gl_Position.w * vec4(posFixup.zw, -1.0, 0.0);"
            : "",
        "}\n",
    ]);

    public Register[] Attributes => shader.IsVertex ? shader.Uses(Bank.Input) : [];

    public string Name(Register register) => register switch
    {
        { Literal: { } value } => $"vec4({string.Join(", ", value)})",
        { Bank: Bank.Constant } => $"{Constants}[{register.Number + register.Part}]{(register.IsScalar ? ".xxxx" : "")}",
        { Bank: Bank.Temporary } => $"r{register.Number}",
        { Bank: Bank.Sampler } => $"{(shader.IsVertex ? "vs" : "ps")}_s{register.Number}",
        { Bank: Bank.Target } => $"gl_FragData[{register.Number}]",
        { Bank: Bank.Coordinate } => "vTexCoord0",
        { Bank: Bank.Input } when shader.IsVertex => $"vs_v{register.Number}",
        { Bank: Bank.Output, Usage: VertexElementUsage.Position } => "gl_Position",
        _ => "vFrontColor",
    };

    string Statement(Instruction instruction)
    {
        string value = (instruction.Opcode, Array.ConvertAll(instruction.Operands, Name)) switch
        {
            (Opcode.Move, [var a]) => a,
            (Opcode.Add, [var a, var b]) => $"{a} + {b}",
            (Opcode.Subtract, [var a, var b]) => $"{a} - {b}",
            (Opcode.Multiply, [var a, var b]) => $"{a} * {b}",
            (Opcode.Transform, [var a, _]) => $"{a} * mat4({Columns(instruction.Operands[1])})",
            (Opcode.Sample, [var at, var sampler]) => $"texture2D({sampler}, {at}.xy)",
            (Opcode.SampleLevel, [var at, var sampler]) => $"texture2DLod({sampler}, {at}.xy, {at}.w)",
            _ => throw new InvalidDataException($"no GLSL for {instruction}"),
        };
        string channels = $".{"rgba"[..instruction.Channels]}";
        return $"{Name(instruction.Result)}{channels} = ({value}){channels};";
    }

    string Columns(Register matrix) =>
        string.Join(", ", Enumerable.Range(matrix.Number, 4).Select(number => Name(matrix with { Number = number })));
}
#endif
