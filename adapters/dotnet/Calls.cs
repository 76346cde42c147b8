using System.Reflection;

namespace SpriteSpec;

/// <summary>One case: its named objects, and the switch over its calls.</summary>
sealed partial class Calls(Host host) : IDisposable
{
    readonly Dictionary<string, object> objects = [];

    /// <summary>Makes a call. Returns null if the call returns nothing.</summary>
    public Result? Make(Json request)
    {
        var (verb, call) = request.Variant;
        switch (verb)
        {
            case "create": Create(call["name"].Text, call["object"].Variant); break;
            case "begin": Begin(call); break;
            case "draw": Draw(call); break;
            case "draw_string": DrawString(call); break;
            case "measure_string": return new Returned(MeasureString(call));
            case "end": Framework.Call(Find<SpriteBatch>(call["batch"]).End); break;
            case "set": Set(call); break;
            case "edit": Edit(call); break;
            case "get": return new Returned(Get(call));
            case "clear": Clear(call); break;
            case "draw_primitives": DrawPrimitives(call); break;
            case "apply": Apply(Find<Effect>(call["effect"]), call["pass"].Int); break;
            case "present": Find<Device>(call["device"]).Present(); break;
            case "reset_device": Find<Device>(call["device"]).Reset(call.Has("size") ? call["size"].Size : null); break;
            case "parameter": return new Returned(UseParameter(call));
            case "technique": return new Returned(ChooseTechnique(call));
            case "set_data": SetData(Find<Texture2D>(call["texture"]), call["level"].Int, call["image"].Pixels.Rgba); break;
            case "write_data" or "write_buffer": Transfer(call, writes: true); break;
            case "read_data" or "read_buffer" or "read_back_buffer":
                return new Returned(Convert.ToHexStringLower(Transfer(call, writes: false)));
            case "draw_buffers": DrawBuffers(call); break;
            case "read_level": return ReadLevel(call);
            case "read_pixels" when Find<object>(call) is Device device: return device.Read();
            case "read_pixels": return Device.Read(Find<Texture2D>(call));
            case "dispose": Framework.Call(Find<GraphicsResource>(call).Dispose); break;
            default: throw new UnsupportedException($"`{verb}`");
        }
        return null;
    }

    public void Dispose()
    {
        RestorePresets();
        host.EndCase(objects);
    }

    T Find<T>(Json name) => (T)(objects.GetValueOrDefault(name.Text) ?? Preset(name.Text));

    T? FindOrNull<T>(Json name) where T : class => name.IsNull ? null : Find<T>(name);

    /// <summary>A device may hold what the case did not make, such as a sprite batch's buffers.</summary>
    string? NameOf(object? wanted) =>
        wanted is null ? null : objects.Keys.FirstOrDefault(name => objects[name] == wanted, "(not of this scene)");

    static Type? GraphicsType(string name) => typeof(BlendState).Assembly.GetType($"{typeof(BlendState).Namespace}.{name}");

    /// <summary>The static field that a name such as `BlendState.Opaque` stands for.</summary>
    static object Preset(string name) =>
        name.Split('.') is [var type, var field]
        && GraphicsType(type)?.GetField(field, BindingFlags.Public | BindingFlags.Static)?.GetValue(null) is { } preset
            ? preset
            : throw new MissingObjectException(name);
}
