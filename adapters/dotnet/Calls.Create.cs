using System.Reflection;

namespace SpriteSpec;

// The `create` call.
sealed partial class Calls
{
    readonly Dictionary<object, int> disposingEvents = [];

    void Create(string name, Entry what)
    {
        var (kind, spec) = what;
        object made = kind switch
        {
            "device" => new Device(host, spec),
            "batch" => NewBatch(spec),
            "texture" => NewTexture(spec),
            "raw_texture" => NewRawTexture(spec),
            "stream" => NewStreamedTexture(spec),
            "saved" => NewSavedTexture(spec),
            "target" => NewTarget(spec),
            "vertex_buffer" => NewVertexBuffer(spec),
            "index_buffer" => NewIndexBuffer(spec),
            "font" => NewFont(spec),
            "effect" => NewEffect(spec),
            "state" => NewState(spec.Variant.Key, spec.Variant.Value),
            _ => throw new UnsupportedException($"`{kind}`"),
        };
        if (made is GraphicsResource resource)
            resource.Disposing += (_, _) => disposingEvents[made] = disposingEvents.GetValueOrDefault(made) + 1;
        objects[name] = made;
    }

    SpriteBatch NewBatch(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        return Framework.Call(() => new SpriteBatch(device));
    }

    Texture2D NewTexture(Json spec)
    {
        var device = Find<Device>(spec["device"]).Native;
        var levels = Array.ConvertAll(spec["levels"].Items, level => level.Pixels);
        var (width, height, _) = levels[0];
        bool mipmap = spec["mipmap"].Bool;
        var texture = Framework.Call(() => new Texture2D(device, width, height, mipmap, SurfaceFormat.Color));
        for (int level = 0; level < levels.Length; level++)
            SetData(texture, level, levels[level].Rgba);
        return texture;
    }

    Texture2D NewRawTexture(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        var (width, height) = spec["size"].Size;
        bool mipmap = spec["mipmap"].Bool;
        var format = spec["format"].Member<SurfaceFormat>();
        var texture = Framework.Call(() => new Texture2D(device, width, height, mipmap, format));
        foreach (var (level, bytes) in spec["levels"].Items.Index())
            SetData(texture, level, bytes.Hex);
        return texture;
    }

    Texture2D NewStreamedTexture(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        var stream = spec["file"].IsNull ? null : new MemoryStream(spec["file"].Hex);
        return Framework.Call(() => Texture2D.FromStream(device, stream));
    }

    Texture2D NewSavedTexture(Json spec)
    {
        var original = Find<Texture2D>(spec["texture"]);
        var (width, height) = spec["size"].Size;
        Action<Stream, int, int> save = spec["jpeg"].Bool ? original.SaveAsJpeg : original.SaveAsPng;
        var file = new MemoryStream();
        Framework.Call(() => save(file, width, height));
        return Framework.Call(() => Texture2D.FromStream(original.GraphicsDevice, new MemoryStream(file.ToArray())));
    }

    RenderTarget2D NewTarget(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        var (width, height) = spec["size"].Size;
        int samples = spec["samples"].MultiSampleCount;
        bool mipmap = spec.Has("mipmap") && spec["mipmap"].Bool;
        var format = spec.Has("format") ? spec["format"].Member<SurfaceFormat>() : SurfaceFormat.Color;
        var depth = spec["depth_format"].Member<DepthFormat>();
        var usage = spec["usage"].Member<RenderTargetUsage>();
        return Framework.Call(() => new RenderTarget2D(device, width, height, mipmap, format, depth, samples, usage));
    }

    SpriteFont NewFont(Json spec)
    {
        List<Rectangle> bounds = [], cropping = [];
        List<char> characters = [];
        List<Vector3> kerning = [];
        foreach (var glyph in spec["glyphs"].Items)
        {
            bounds.Add(glyph["bounds"].Rectangle);
            cropping.Add(glyph["cropping"].Rectangle);
            characters.Add(glyph["char"].Char);
            kerning.Add(glyph["kerning"].Vector3);
        }
        object?[] arguments =
        [
            Find<Texture2D>(spec["texture"]), bounds, cropping, characters, spec["line_spacing"].Int,
            spec["spacing"].Float, kerning, spec.Has("default_character") ? spec["default_character"].Char : null,
        ];
        // The constructor that the content reader calls. FNA's is internal, as XNA's is.
        var constructor = typeof(SpriteFont)
            .GetConstructors(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
            .Single(candidate => candidate.GetParameters().Length == arguments.Length);
        return (SpriteFont)Reflected(() => constructor.Invoke(arguments))!;
    }

    GraphicsResource NewState(string type, Json properties)
    {
        GraphicsResource state = type switch
        {
            "blend" => new BlendState(),
            "depth_stencil" => new DepthStencilState(),
            "rasterizer" => new RasterizerState(),
            "sampler" or "vertex_sampler" => new SamplerState(),
            _ => throw new UnsupportedException($"`{type}` state"),
        };
        Assign(state, properties);
        return state;
    }

    /// <summary>The state that a call gives under this key: null, a name, or a new object's properties.</summary>
    T? State<T>(Json call, string key) where T : GraphicsResource =>
        call[key].IsNull || call[key].IsText ? FindOrNull<T>(call[key]) : (T)NewState(key, call[key]);
}
