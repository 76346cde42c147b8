using System.Runtime.InteropServices;

namespace SpriteSpec;

// SetData and GetData.
sealed partial class Calls
{
    static void SetData(Texture2D texture, int level, byte[] bytes) =>
        Framework.Call(() => texture.SetData(level, null, bytes, 0, bytes.Length));

    Pixels ReadLevel(Json call)
    {
        var texture = Find<Texture2D>(call["texture"]);
        int level = call["level"].Int;
        int width = Math.Max(texture.Width >> level, 1), height = Math.Max(texture.Height >> level, 1);
        var colors = new Color[width * height];
        Framework.Call(() => texture.GetData(level, null, colors, 0, colors.Length));
        return new Pixels(width, height, MemoryMarshal.AsBytes(colors.AsSpan()).ToArray());
    }

    /// <summary>Makes a call on a texture, buffer or device, and returns the caller's array as it is afterwards.</summary>
    byte[] Transfer(Json call, bool writes) => call["element"].Int switch
    {
        1 => Transfer<byte>(call, writes),
        2 => Transfer<ushort>(call, writes),
        4 => Transfer<uint>(call, writes),
        8 => Transfer<ulong>(call, writes),
        12 => Transfer<Vector3>(call, writes),
        16 => Transfer<Vector4>(call, writes),
        20 => Transfer<VertexPositionTexture>(call, writes),
        24 => Transfer<VertexPositionColorTexture>(call, writes),
        32 => Transfer<VertexPositionNormalTexture>(call, writes),
        var size => throw new UnsupportedException($"element of {size} bytes"),
    };

    byte[] Transfer<T>(Json call, bool writes) where T : struct
    {
        var data = call["data"].IsNull ? null : MemoryMarshal.Cast<byte, T>(call["data"].Hex).ToArray();
        Framework.Call(Find<object>(call[call.Has("buffer") ? "buffer" : "texture"]) switch
        {
            VertexBuffer buffer => Transfer(buffer, data, new BufferTransfer(call), writes),
            IndexBuffer buffer => Transfer(buffer, data, new BufferTransfer(call), writes),
            Device device => ReadBackBuffer(device.Native, data, call),
            var texture => Transfer((Texture2D)texture, data, call, writes),
        });
        return MemoryMarshal.AsBytes(data.AsSpan()).ToArray();
    }

    static Rectangle? Region(Json call) => call.Has("rect") && !call["rect"].IsNull ? call["rect"].Rectangle : null;

    static Action ReadBackBuffer<T>(GraphicsDevice device, T[]? data, Json call) where T : struct
    {
        var (rect, start, count) = (Region(call), call.IntOrZero("start"), call.IntOrZero("count"));
        return call["overload"].Text switch
        {
            "whole" => () => device.GetBackBufferData(data),
            "range" => () => device.GetBackBufferData(data, start, count),
            _ => () => device.GetBackBufferData(rect, data, start, count),
        };
    }

    static Action Transfer<T>(Texture2D texture, T[]? data, Json call, bool writes) where T : struct
    {
        int level = call.IntOrZero("level"), start = call.IntOrZero("start"), count = call.IntOrZero("count");
        var rect = Region(call);
        return (call["overload"].Text, writes) switch
        {
            ("whole", true) => () => texture.SetData(data),
            ("whole", false) => () => texture.GetData(data),
            ("range", true) => () => texture.SetData(data, start, count),
            ("range", false) => () => texture.GetData(data, start, count),
            ("region", true) => () => texture.SetData(level, rect, data, start, count),
            ("region", false) => () => texture.GetData(level, rect, data, start, count),
            var (other, _) => throw new UnsupportedException($"`{other}` overload of SetData or GetData"),
        };
    }
}
