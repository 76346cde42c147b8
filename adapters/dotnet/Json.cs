using System.Text.Json;

namespace SpriteSpec;

/// <summary>A value in a request, read as the framework's types.</summary>
readonly struct Json(JsonElement element)
{
    public Json this[string key] => new(element.GetProperty(key));

    public Json this[int index] => new(element[index]);

    public bool Has(string key) => element.TryGetProperty(key, out _);

    public bool IsNull => element.ValueKind == JsonValueKind.Null;

    public bool IsText => element.ValueKind == JsonValueKind.String;

    public Json[] Items
    {
        get
        {
            var items = new Json[element.GetArrayLength()];
            int count = 0;
            foreach (var item in element.EnumerateArray())
                items[count++] = new Json(item);
            return items;
        }
    }

    /// <summary>A table's entries, in the order sent.</summary>
    public IEnumerable<Entry> Entries
    {
        get
        {
            foreach (var entry in element.EnumerateObject())
                yield return new Entry(entry.Name, new Json(entry.Value));
        }
    }

    /// <summary>The one entry of a table whose key says what it holds.</summary>
    public Entry Variant => Entries.Single();

    public bool Bool => element.GetBoolean();

    public int Int => element.GetInt32();

    public int IntOrZero(string key) => Has(key) ? this[key].Int : 0;

    public long Long => element.GetInt64();

    /// <summary>NaN and the infinities come as text.</summary>
    public float Float => IsText ? float.Parse(Text) : element.GetSingle();

    public string Text => element.GetString()!;

    public string? TextOrNull => element.GetString();

    public char Char => Text.Length == 1 ? Text[0] : throw new UnsupportedException("glyphs beyond U+FFFF");

    public (int Width, int Height) Size => (this[0].Int, this[1].Int);

    public Vector2 Vector2 => new(this[0].Float, this[1].Float);

    public Vector3 Vector3 => new(this[0].Float, this[1].Float, this[2].Float);

    public Color Color => new(this[0].Int, this[1].Int, this[2].Int, this[3].Int);

    public Rectangle Rectangle => new(this[0].Int, this[1].Int, this[2].Int, this[3].Int);

    public Viewport Viewport => new(Rectangle) { MinDepth = this[4].Float, MaxDepth = this[5].Float };

    public Matrix Matrix => new(
        this[0].Float, this[1].Float, this[2].Float, this[3].Float,
        this[4].Float, this[5].Float, this[6].Float, this[7].Float,
        this[8].Float, this[9].Float, this[10].Float, this[11].Float,
        this[12].Float, this[13].Float, this[14].Float, this[15].Float);

    public Pixels Pixels => new(this["size"][0].Int, this["size"][1].Int, this["rgba"].Bytes);

    /// <summary>XNA counts a surface that is not multisampled as having 0 samples.</summary>
    public int MultiSampleCount => Int > 1 ? Int : 0;

    public byte[] Hex => Convert.FromHexString(Text);

    byte[] Bytes => element.GetBytesFromBase64();

    /// <summary>A member's name, or a number to cast.</summary>
    public T Member<T>() where T : Enum => (T)Member(typeof(T));

    /// <summary>The value, for a property of this type.</summary>
    public object As(Type type) => type.Name switch
    {
        _ when type.IsEnum => Member(type),
        nameof(Boolean) => Bool,
        nameof(Int32) => Int,
        nameof(Single) => Float,
        nameof(String) or nameof(Object) => Text,
        nameof(Color) => Color,
        nameof(Vector3) => Vector3,
        nameof(Matrix) => Matrix,
        nameof(Rectangle) => Rectangle,
        nameof(Viewport) => Viewport,
        _ => throw new InvalidDataException($"the protocol has no {type}"),
    };

    object Member(Type type) => IsText ? Enum.Parse(type, Text) : Enum.ToObject(type, Int);
}

/// <summary>A key of a table in a request, and its value.</summary>
sealed record Entry(string Key, Json Value);
