namespace SpriteSpec;

/// <summary>The conversation of docs/adapters.md: one reply line for each request.</summary>
static class Program
{
    const int Protocol = 1;

    static readonly string[] Capabilities =
    [
        "text", "primitives", "render_targets", "multiple_targets", "msaa", "mipmaps", "back_buffer", "reach",
        "multiple_devices", "stock_effects", "custom_effects", "formats", "compressed_formats", "float_formats",
        "target_mipmaps", "data_regions", "streams", "device_reset", "vertex_textures", "slot_effects", "lines",
        "draw_ranges", "effect_parameters", "buffers", "effect_details", "effect_clones", "saved_textures",
        "back_buffer_regions", "sample_counts",
#if !FNA
        "draw_calls",
#endif
    ];

    static int Main(string[] arguments)
    {
        bool halfPixelOffset = false;
#if !FNA
        halfPixelOffset = arguments is ["--half-pixel-offset"];
#endif
        if (arguments.Length > 0 && !halfPixelOffset)
        {
            Console.Error.WriteLine("The adapter's only option is --half-pixel-offset, which FNA does not have.");
            return 2;
        }
        Serve(new Host(halfPixelOffset));
        return 0;
    }

    static void Serve(Host host)
    {
        var requests = new Requests(Console.OpenStandardInput());
        var replies = new Replies(Console.OpenStandardOutput());
        var calls = new Calls(host);
        while (true)
        {
            using var document = requests.Next();
            if (document is null)
                return;
            var request = new Json(document.RootElement);
            long seq = request["seq"].Long;
            if (request.Has("hello"))
            {
                replies.Send(seq, "value", Hello(host));
            }
            else if (request.Has("reset"))
            {
                calls.Dispose();
                calls = new Calls(host);
                replies.Done(seq);
            }
            else if (request.Has("repeat"))
            {
                Repeat(seq, request["repeat"], calls, replies);
            }
            else
            {
                Answer(seq, request["call"], calls, replies);
            }
            replies.Flush();
        }
    }

    static void Repeat(long seq, Json repeat, Calls calls, Replies replies)
    {
        var round = repeat["calls"].Items;
        for (long times = repeat["times"].Long; times > 0; times--)
        {
            foreach (var call in round)
            {
                Answer(seq++, call, calls, replies);
                // If every round is the same step, a crash is located without each "done".
                if (round.Length > 1)
                    replies.Flush();
            }
        }
    }

    static Table Hello(Host host) => new()
    {
        ["protocol"] = Protocol,
        ["name"] = Framework.Name,
        ["version"] = Framework.Version,
        ["driver"] = host.Driver,
        ["capabilities"] = Capabilities,
        ["shorthands"] = new Table { ["repeat"] = true, ["copies"] = true },
    };

    /// <summary>A bug in the adapter is not caught here: it ends the process, and the case is a crash.</summary>
    static void Answer(long seq, Json call, Calls calls, Replies replies)
    {
        try
        {
            switch (calls.Make(call))
            {
                case null: replies.Done(seq); break;
                case Pixels pixels: replies.Send(seq, "pixels", pixels); break;
                case Returned returned: replies.Send(seq, "value", returned.Value); break;
            }
        }
        catch (FrameworkException thrown)
        {
            replies.Error(seq, thrown.Kind, thrown.Native, thrown.Message);
        }
        catch (MissingObjectException missing)
        {
            replies.Error(seq, "Other", "", missing.Message);
        }
        catch (UnsupportedException unsupported)
        {
            replies.Send(seq, "unsupported", unsupported.Message);
        }
    }
}
