using System.Runtime.InteropServices;

namespace SpriteSpec;

// Clearing, and drawing without a sprite batch.
sealed partial class Calls
{
    void Clear(Json call)
    {
        var device = Find<Device>(call["device"]).Native;
        var color = call.Has("color") ? call["color"].Color : default;
        float depth = call.Has("depth") ? call["depth"].Float : 1;
        int stencil = call.IntOrZero("stencil");
        var planes = (call.Has("color") ? ClearOptions.Target : 0)
            | (call.Has("depth") ? ClearOptions.DepthBuffer : 0)
            | (call.Has("stencil") ? ClearOptions.Stencil : 0);
        Framework.Call(call["overload"].Text == "color"
            ? () => device.Clear(color)
            : () => device.Clear(planes, color, depth, stencil));
    }

    static void Apply(Effect effect, int pass) => Framework.Call(() => effect.CurrentTechnique.Passes[pass].Apply());

    void DrawPrimitives(Json call)
    {
        var device = Find<Device>(call["device"]);
        var mesh = new Mesh(call);
        bool buffered = call["buffered"].Bool;
        var effect = call.Has("effect")
            ? Find<Effect>(call["effect"])
            : device.ImpliedEffect(call.Has("texture") ? Find<Texture2D>(call["texture"]) : null);
        Framework.Call(() =>
        {
            foreach (var pass in effect.CurrentTechnique.Passes)
            {
                pass.Apply();
                if (buffered)
                    mesh.DrawFromBuffers(device);
                else
                    mesh.DrawFromArrays(device.Native);
            }
        });
    }
}

/// <summary>The triangles or lines of a `draw_primitives` call.</summary>
sealed class Mesh
{
    readonly PrimitiveType type;
    readonly Vertex[] vertices;
    readonly short[]? narrow;
    readonly int[]? wide;
    readonly int firstVertex, vertexCount, firstIndex, count;

    public Mesh(Json call)
    {
        type = call["primitive"].Member<PrimitiveType>();
        int copies = call.Has("copies") ? call["copies"].Int : 1;
        vertices = Array.ConvertAll(call["vertices"].Items, vertex => new Vertex(vertex));
        if (!call.Has("indices"))
            vertices = Repeated(vertices, copies);
        else if (call["wide_indices"].Bool)
            wide = Repeated(Array.ConvertAll(call["indices"].Items, index => (int)index.Long), copies);
        else
            narrow = Repeated(Array.ConvertAll(call["indices"].Items, index => (short)index.Long), copies);
        if (call.Has("range"))
        {
            var range = call["range"];
            (firstVertex, vertexCount) = (range["first_vertex"].Int, range["vertex_count"].Int);
            (firstIndex, count) = (range["first_index"].Int, range["primitive_count"].Int);
            return;
        }
        vertexCount = vertices.Length;
        int corners = wide?.Length ?? narrow?.Length ?? vertexCount;
        count = type switch
        {
            PrimitiveType.TriangleList => corners / 3,
            PrimitiveType.TriangleStrip => corners - 2,
            PrimitiveType.LineList => corners / 2,
            _ => corners - 1,
        };
    }

    static T[] Repeated<T>(T[] items, int copies)
    {
        var all = new T[items.Length * copies];
        for (int copy = 0; copy < copies; copy++)
            items.CopyTo(all, copy * items.Length);
        return all;
    }

    public void DrawFromArrays(GraphicsDevice device)
    {
        var layout = Vertex.Layout;
        if (wide is not null)
            device.DrawUserIndexedPrimitives(type, vertices, firstVertex, vertexCount, wide, firstIndex, count, layout);
        else if (narrow is not null)
            device.DrawUserIndexedPrimitives(type, vertices, firstVertex, vertexCount, narrow, firstIndex, count, layout);
        else
            device.DrawUserPrimitives(type, vertices, firstVertex, count, layout);
    }

    /// <summary>The buffers stay bound, and are disposed of with the device.</summary>
    public void DrawFromBuffers(Device device)
    {
        var buffer = device.Keep(new VertexBuffer(device.Native, Vertex.Layout, vertices.Length, BufferUsage.WriteOnly));
        buffer.SetData(vertices);
        device.Native.SetVertexBuffer(buffer);
        if (wide is not null)
            DrawIndexed(device, IndexElementSize.ThirtyTwoBits, wide);
        else if (narrow is not null)
            DrawIndexed(device, IndexElementSize.SixteenBits, narrow);
        else
            device.Native.DrawPrimitives(type, firstVertex, count);
    }

    void DrawIndexed<T>(Device device, IndexElementSize size, T[] indices) where T : struct
    {
        var buffer = device.Keep(new IndexBuffer(device.Native, size, indices.Length, BufferUsage.WriteOnly));
        buffer.SetData(indices);
        device.Native.Indices = buffer;
#pragma warning disable CS0618 // MonoGame deprecates XNA's only overload.
        device.Native.DrawIndexedPrimitives(type, firstVertex, 0, vertexCount, firstIndex, count);
#pragma warning restore CS0618
    }

    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    readonly struct Vertex(Json vertex)
    {
        public readonly Vector3 Position = vertex["position"].Vector3;
        public readonly Color Color = vertex["color"].Color;
        public readonly Vector2 Uv = vertex["uv"].Vector2;
        public readonly Vector2 Uv2 = vertex["uv2"].Vector2;

        /// <summary>New each time, since a device disposes of the declarations that it has drawn with.</summary>
        public static VertexDeclaration Layout => new(
            new VertexElement(0, VertexElementFormat.Vector3, VertexElementUsage.Position, 0),
            new VertexElement(12, VertexElementFormat.Color, VertexElementUsage.Color, 0),
            new VertexElement(16, VertexElementFormat.Vector2, VertexElementUsage.TextureCoordinate, 0),
            new VertexElement(24, VertexElementFormat.Vector2, VertexElementUsage.TextureCoordinate, 1));
    }
}
