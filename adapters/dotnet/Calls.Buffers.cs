namespace SpriteSpec;

// Vertex and index buffers that a scene names.
sealed partial class Calls
{
    VertexBuffer NewVertexBuffer(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        var (count, usage) = (spec["count"].Int, Usage(spec));
        var type = spec.Has("type") ? GraphicsType(spec["type"].Text) : null;
        var elements = Array.ConvertAll(spec["elements"].Items, element => new VertexElement(
            element["offset"].Int, element["format"].Member<VertexElementFormat>(),
            element["usage"].Member<VertexElementUsage>(), element["index"].Int));
        int stride = spec["stride"].Int;
        var buffer = Framework.Call<VertexBuffer>((spec["dynamic"].Bool, type) switch
        {
            (true, null) => () => new DynamicVertexBuffer(device, new VertexDeclaration(stride, elements), count, usage),
            (false, null) => () => new VertexBuffer(device, new VertexDeclaration(stride, elements), count, usage),
            (true, _) => () => new DynamicVertexBuffer(device, type, count, usage),
            (false, _) => () => new VertexBuffer(device, type, count, usage),
        });
        Fill(spec, buffer.SetData);
        return buffer;
    }

    IndexBuffer NewIndexBuffer(Json spec)
    {
        var device = FindOrNull<Device>(spec["device"])?.Native;
        var (count, usage) = (spec["count"].Int, Usage(spec));
        var size = spec["wide"].Bool ? IndexElementSize.ThirtyTwoBits : IndexElementSize.SixteenBits;
        var buffer = Framework.Call<IndexBuffer>(spec["dynamic"].Bool
            ? () => new DynamicIndexBuffer(device, size, count, usage)
            : () => new IndexBuffer(device, size, count, usage));
        Fill(spec, buffer.SetData);
        return buffer;
    }

    static BufferUsage Usage(Json spec) => spec["write_only"].Bool ? BufferUsage.WriteOnly : BufferUsage.None;

    static void Fill(Json spec, Action<byte[]> setData)
    {
        if (spec.Has("data") && spec["data"].Hex is var bytes)
            Framework.Call(() => setData(bytes));
    }

    static Action Transfer<T>(VertexBuffer buffer, T[]? data, BufferTransfer call, bool writes) where T : struct =>
        (call.Overload, writes, call.Options, buffer) switch
        {
            ("range", _, { } options, DynamicVertexBuffer dynamic) => () => dynamic.SetData(data, call.Start, call.Count, options),
            ("region", _, { } options, DynamicVertexBuffer dynamic) =>
                () => dynamic.SetData(call.Offset, data, call.Start, call.Count, call.Stride, options),
            ("whole", true, _, _) => () => buffer.SetData(data),
            ("whole", false, _, _) => () => buffer.GetData(data),
            ("range", true, _, _) => () => buffer.SetData(data, call.Start, call.Count),
            ("range", false, _, _) => () => buffer.GetData(data, call.Start, call.Count),
            (_, true, _, _) => () => buffer.SetData(call.Offset, data, call.Start, call.Count, call.Stride),
            (_, false, _, _) => () => buffer.GetData(call.Offset, data, call.Start, call.Count, call.Stride),
        };

    static Action Transfer<T>(IndexBuffer buffer, T[]? data, BufferTransfer call, bool writes) where T : struct =>
        (call.Overload, writes, call.Options, buffer) switch
        {
            ("range", _, { } options, DynamicIndexBuffer dynamic) => () => dynamic.SetData(data, call.Start, call.Count, options),
            ("region", _, { } options, DynamicIndexBuffer dynamic) =>
                () => dynamic.SetData(call.Offset, data, call.Start, call.Count, options),
            ("whole", true, _, _) => () => buffer.SetData(data),
            ("whole", false, _, _) => () => buffer.GetData(data),
            ("range", true, _, _) => () => buffer.SetData(data, call.Start, call.Count),
            ("range", false, _, _) => () => buffer.GetData(data, call.Start, call.Count),
            (_, true, _, _) => () => buffer.SetData(call.Offset, data, call.Start, call.Count),
            (_, false, _, _) => () => buffer.GetData(call.Offset, data, call.Start, call.Count),
        };

    void SetVertexBuffers(GraphicsDevice device, Json call)
    {
        var buffers = Array.ConvertAll(call["vertex_buffers"].Items, Find<VertexBuffer>);
        int[]? offsets = call.Has("vertex_offsets") ? Array.ConvertAll(call["vertex_offsets"].Items, offset => offset.Int) : null;
        Framework.Call((buffers, offsets) switch
        {
            ([], _) => () => device.SetVertexBuffer(null),
            ([var only], null) => () => device.SetVertexBuffer(only),
            ([var only], [var offset]) => () => device.SetVertexBuffer(only, offset),
            _ => () => device.SetVertexBuffers([.. buffers.Select((buffer, index) =>
                offsets is null ? new VertexBufferBinding(buffer) : new VertexBufferBinding(buffer, offsets[index]))]),
        });
    }

    static IEnumerable<VertexBuffer> VertexBuffers(GraphicsDevice device)
    {
        var getter = device.GetType().GetMethod("GetVertexBuffers") ?? throw new UnsupportedException("GetVertexBuffers");
        return ((VertexBufferBinding[])Reflected(() => getter.Invoke(device, []))!).Select(binding => binding.VertexBuffer);
    }

    void DrawBuffers(Json call)
    {
        var device = Find<Device>(call["device"]).Native;
        var type = call["primitive"].Member<PrimitiveType>();
        var range = call["range"];
        var (firstVertex, vertexCount) = (range["first_vertex"].Int, range.IntOrZero("vertex_count"));
        var (firstIndex, count) = (range["first_index"].Int, range["primitive_count"].Int);
#pragma warning disable CS0618 // MonoGame deprecates XNA's only overload.
        Framework.Call(call["indexed"].Bool
            ? () => device.DrawIndexedPrimitives(type, firstVertex, 0, vertexCount, firstIndex, count)
            : () => device.DrawPrimitives(type, firstVertex, count));
#pragma warning restore CS0618
    }
}

/// <summary>The arguments of `write_buffer` or `read_buffer`. Those that the overload lacks are 0.</summary>
sealed class BufferTransfer(Json call)
{
    public readonly string Overload = call["overload"].Text;
    public readonly int Offset = call.IntOrZero("offset"), Stride = call.IntOrZero("stride");
    public readonly int Start = call.IntOrZero("start"), Count = call.IntOrZero("count");
    public readonly SetDataOptions? Options = call.Has("options") ? call["options"].Member<SetDataOptions>() : null;
}
