using System.Reflection;
using System.Text.Json;

namespace SpriteSpec;

// `set`, `edit` and `get`. Most keys are XNA's property names in snake case, so reflection finds them,
// and a property that the framework lacks is unsupported.
sealed partial class Calls
{
    readonly Stack<Action> presetRestorers = [];

    void Set(Json call)
    {
        var device = Find<Device>(call["device"]);
        var native = device.Native;
        int slot = call["slot"].Int;
        foreach (var (key, value) in call.Entries)
        {
            switch (key)
            {
                case "device" or "slot" or "vertex_offsets":
                    break;
                case "render_targets":
                    device.Bind(Array.ConvertAll(value.Items, Find<RenderTarget2D>));
                    break;
                case "blend" or "depth_stencil" or "rasterizer":
                    Write(native, Property(native, $"{key}_state"), State<GraphicsResource>(call, key));
                    break;
                case "sampler" or "vertex_sampler":
                    var samplers = Samplers(native, key);
                    var sampler = State<SamplerState>(call, key);
                    Framework.Call(() => { samplers[slot] = sampler; });
                    break;
                case "texture" or "vertex_texture":
                    var texture = FindOrNull<Texture>(value);
                    Framework.Call(() => { Textures(native, key)[slot] = texture; });
                    break;
                case "vertex_buffers":
                    SetVertexBuffers(native, call);
                    break;
                case "index_buffer":
                    var indices = FindOrNull<IndexBuffer>(value);
                    Framework.Call(() => { native.Indices = indices; });
                    break;
                default:
                    Assign(native, key, value);
                    break;
            }
        }
    }

    void Edit(Json call)
    {
        var of = Find<object>(call["of"]);
        foreach (var (key, value) in call.Entries)
        {
            switch (key)
            {
                case "of":
                    break;
                case "blend" or "depth_stencil" or "rasterizer" or "sampler" or "parameters":
                    Assign(of is Device device ? StateOf(device.Native, key, 0)! : of, value);
                    break;
                case "default_character":
                    Write(of, Property(of, key), value.IsNull ? null : value.Char);
                    break;
                default:
                    Assign(of, key, value);
                    break;
            }
        }
    }

    object? Get(Json call)
    {
        var of = Find<object>(call["of"]);
        string key = call["property"].Text;
        int slot = call["slot"].Int;
        return (of, key) switch
        {
            (Device device, "blend" or "depth_stencil" or "rasterizer" or "sampler" or "vertex_sampler") =>
                Describe(StateOf(device.Native, key, slot)),
            (Device device, "texture" or "vertex_texture") => NameOf(Framework.Call(() => Textures(device.Native, key)[slot])),
            (Device device, "size") => Size(device.Native.PresentationParameters.Bounds),
            (Texture2D texture, "size") => Size(texture.Bounds),
            (Device device, "render_targets") => device.Targets.Select(NameOf).ToArray(),
            (Device device, "vertex_buffers") => VertexBuffers(device.Native).Select(NameOf).ToArray(),
            (Device device, "index_buffer") => NameOf(Framework.Call(() => device.Native.Indices)),
            (Device device, "draw_calls") => device.DrawCalls,
            (Device device, _) => Read(device.Native, Property(device.Native, key)),
            (GraphicsResource state, "properties") => Describe(state),
            (ICounted effect, "applies") => effect.Counter.Applies,
            (_, "disposing_events") when objects.ContainsValue(of) => disposingEvents.GetValueOrDefault(of),
            _ => Read(of, Property(of, key)),
        };
    }

    static int[] Size(Rectangle bounds) => [bounds.Width, bounds.Height];

    static TextureCollection Textures(GraphicsDevice device, string key) =>
        key == "texture" ? device.Textures : device.VertexTextures;

    static SamplerStateCollection Samplers(GraphicsDevice device, string key) =>
        key == "sampler" ? device.SamplerStates : device.VertexSamplerStates;

    static GraphicsResource? StateOf(GraphicsDevice device, string key, int slot) =>
        key is "sampler" or "vertex_sampler"
            ? Framework.Call(() => Samplers(device, key)[slot])
            : (GraphicsResource?)Read(device, Property(device, $"{key}_state"));

    /// <summary>A state's name and settable properties. The runner ignores those that XNA lacks.</summary>
    static Table? Describe(GraphicsResource? state)
    {
        if (state is null)
            return null;
        var table = new Table { ["name"] = state.Name };
        foreach (var property in state.GetType().GetProperties())
        {
            if (property.DeclaringType == state.GetType() && property.CanWrite)
                table[JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name)] = Read(state, property);
        }
        return table;
    }

    void Assign(object target, Json properties)
    {
        foreach (var (key, value) in properties.Entries)
            Assign(target, key, value);
    }

    void Assign(object target, string key, Json value)
    {
        var property = Property(target, key);
        var type = property.PropertyType;
        bool isPreset = IsPreset(target);
        object? before = isPreset ? Read(target, property) : null;
        Write(target, property, type == typeof(Texture2D) ? Find<Texture2D>(value) : value.As(type));
        if (isPreset)
            presetRestorers.Push(() => Write(target, property, before));
    }

    /// <summary>A state that the scene did not declare has a name only if it is a preset.</summary>
    bool IsPreset(object target) => target is GraphicsResource { Name: not null } && !objects.ContainsValue(target);

    /// <summary>Presets are static, so an edit that the framework let through would outlive the case.</summary>
    void RestorePresets()
    {
        while (presetRestorers.TryPop(out var restore))
            restore();
    }

    static PropertyInfo Property(object target, string key) =>
        target.GetType().GetProperty(key.Replace("_", ""), BindingFlags.Instance | BindingFlags.Public | BindingFlags.IgnoreCase)
        ?? throw new UnsupportedException($"`{key}` on {target.GetType().Name}");

    static object? Read(object target, PropertyInfo property) => Reflected(() => property.GetValue(target));

    static void Write(object target, PropertyInfo property, object? value) =>
        Reflected(() => property.SetMethod!.Invoke(target, [value]));

    /// <summary>Reflection wraps what the framework throws, which tells it from reflection's own complaints.</summary>
    static object? Reflected(Func<object?> call)
    {
        try
        {
            return call();
        }
        catch (TargetInvocationException wrapper)
        {
            throw new FrameworkException(wrapper.InnerException!);
        }
    }
}
