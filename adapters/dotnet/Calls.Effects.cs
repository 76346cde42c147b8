using System.Reflection;
using System.Runtime.InteropServices;
using SpriteSpec.Shaders;

namespace SpriteSpec;

// Making effects, and their parameters and techniques.
sealed partial class Calls
{
    Effect NewEffect(Json spec)
    {
        var device = Find<Device>(spec["device"]).Native;
        var effect = Framework.Call<Effect>(spec["kind"].Text switch
        {
            _ when spec.Has("clone_of") => Find<Effect>(spec["clone_of"]).Clone,
            "BasicEffect" => () => new CountedBasicEffect(device),
            "AlphaTestEffect" => () => new CountedAlphaTestEffect(device),
            "DualTextureEffect" => () => new CountedDualTextureEffect(device),
            var kind => Named(EffectFile.Write(NamedEffects.Source(kind, spec.IntOrZero("slot"), spec) with
            {
                Sampler = spec.Has("sampler") ? State<SamplerState>(spec, "sampler") : null,
                Blend = spec.Has("blend") ? State<BlendState>(spec, "blend") : null,
            })),
        });
        Assign(effect, spec["parameters"]);
        return effect;

        Func<Effect> Named(byte[] file) => () => new NamedEffect(device, file);
    }

    string? ChooseTechnique(Json call)
    {
        var effect = Find<Effect>(call["effect"]);
        if (LookUp(call, name => effect.Techniques[name], index => effect.Techniques[index]) is not { } technique)
            return null;
        Framework.Call(() => { effect.CurrentTechnique = technique; });
        string? pass = call.Has("pass_name") ? call["pass_name"].Text : null;
        return Framework.Call(() => pass is null ? technique.Name : technique.Passes[pass]?.Name);
    }

    /// <summary>Returns the parameter's name, or the numbers read from it.</summary>
    object? UseParameter(Json call)
    {
        var parameters = Find<Effect>(call["effect"]).Parameters;
        if (LookUp(call, name => parameters[name], index => parameters[index]) is not { } parameter)
            return null;
        int? item = call.Has("item") ? call["item"].Int : null;
        var used = item is null ? parameter : Framework.Call(() => parameter.Elements[item.Value]);
        if (call.Has("read"))
            return GetValue(used, call);
        if (call.Has("value"))
            SetValue(used, call);
        if (call.Has("texture") && FindOrNull<Texture>(call["texture"]) is var texture)
            Framework.Call(() => used.SetValue(texture));
        return parameter.Name;
    }

    static T? LookUp<T>(Json call, Func<string, T> byName, Func<int, T> byIndex)
    {
        string? name = call.Has("name") ? call["name"].Text : null;
        int index = call.IntOrZero("index");
        return Framework.Call(() => name is null ? byIndex(index) : byName(name));
    }

    static void SetValue(EffectParameter parameter, Json call)
    {
        string type = call["type"].Text;
        float[] numbers = Array.ConvertAll(call["value"].Items, number => number.Float);
        Array items = type switch
        {
            "Boolean" => Array.ConvertAll(numbers, number => number != 0),
            "Int32" => Array.ConvertAll(numbers, number => (int)number),
            "Single" => numbers,
            "Vector2" => MemoryMarshal.Cast<float, Vector2>(numbers).ToArray(),
            "Vector3" => MemoryMarshal.Cast<float, Vector3>(numbers).ToArray(),
            "Vector4" => MemoryMarshal.Cast<float, Vector4>(numbers).ToArray(),
            _ => MemoryMarshal.Cast<float, Matrix>(numbers).ToArray(),
        };
        string method = type == "MatrixTranspose" ? "SetValueTranspose" : "SetValue";
        Invoke(parameter, method, call.Has("count") ? items : items.GetValue(0)!);
    }

    static float[] GetValue(EffectParameter parameter, Json call)
    {
        string method = $"GetValue{call["type"].Text}";
        if (!call.Has("count"))
            return Numbers(Invoke(parameter, method));
        // MonoGame's methods take no count, and give every item.
        int count = call["count"].Int;
        bool takesCount = Method($"{method}Array", [count]) is not null;
        var items = (Array?)Invoke(parameter, $"{method}Array", takesCount ? [count] : []);
        return [.. (items ?? Array.Empty<object>()).Cast<object>().Take(takesCount ? int.MaxValue : count).SelectMany(Numbers)];
    }

    static float[] Numbers(object? value) => value switch
    {
        Vector2 vector => [vector.X, vector.Y],
        Vector3 vector => [vector.X, vector.Y, vector.Z],
        Vector4 vector => [vector.X, vector.Y, vector.Z, vector.W],
        Matrix matrix => MemoryMarshal.Cast<Matrix, float>([matrix]).ToArray(),
        _ => [Convert.ToSingle(value)],
    };

    static MethodInfo? Method(string name, object[] arguments) => typeof(EffectParameter).GetMethod(
        name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.ExactBinding, Type.GetTypeArray(arguments));

    static object? Invoke(EffectParameter parameter, string name, params object[] arguments)
    {
        var method = Method(name, arguments)
            ?? throw new UnsupportedException($"{name}({string.Join(", ", arguments.Select(argument => argument.GetType().Name))})");
        return Reflected(() => method.Invoke(parameter, arguments));
    }
}
