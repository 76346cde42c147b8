//! Vertex and index buffers: what moves in and out of them, and which are set.

use crate::api::{
    BufferTransfer, Call, ErrorKind, Exception, Name, Object, Property, Reply, SetDataOptions,
};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Calls, Remembers, Replies};
use crate::audit::faults::seeding::{Hook, Rig};

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "buffer-counts-elements-as-vertices",
        summary: "SetData refuses more elements than the buffer has vertices, even if they are bytes.",
        source: "FNA 453b6f3f",
        link: "https://github.com/FNA-XNA/FNA/commit/453b6f3f25a3bf507b98ca6e3c2458797984955e",
        contract: "buffer.data",
        seed: Replies(|call, reply, rig| {
            if let (Call::WriteBuffer(write), Reply::Done) = (call, &reply)
                && let Some(Object::VertexBuffer(buffer)) = rig.notes.objects.get(&write.buffer)
                && write.count.unwrap_or(length(write)) > buffer.count.max(1)
            {
                *reply = Exception::new(ErrorKind::InvalidOperation, "too many elements").into();
            }
        }),
    },
    Fault {
        id: "buffer-stride-ignores-count",
        summary: "With a stride, SetData writes the rest of the array, whatever the count.",
        source: "MonoGame 39e561682",
        link: "https://github.com/MonoGame/MonoGame/commit/39e5616825ad4a247e2954e87ede98943d870818",
        contract: "buffer.stride",
        seed: Around(|call, rig| {
            let reply = rig.forward(call)?;
            match call {
                Call::WriteBuffer(write) if reply == Reply::Done && has_gaps(write) => {
                    let mut write = write.clone();
                    write.count = Some(length(&write) - write.start.unwrap_or(0));
                    rig.forward(&Call::WriteBuffer(write))
                }
                _ => Ok(reply),
            }
        }),
    },
    Fault {
        id: "buffer-stride-reads-too-little",
        summary: "With a stride, GetData fetches only as many bytes as the elements have, and misses the later ones.",
        source: "FNA3D c07e14c",
        link: "https://github.com/FNA-XNA/FNA3D/commit/c07e14cb94cf86d9cb0a39e3366758ab26e5b8e0",
        contract: "buffer.stride",
        seed: Calls(|call, _| {
            if let Call::ReadBuffer(read) = call
                && has_gaps(read)
                && let (Some(count @ 2..), Some(stride)) = (read.count, read.stride)
            {
                read.count = Some((count - 1).saturating_mul(read.element as i32) / stride + 1);
            }
        }),
    },
    Fault {
        id: "buffer-index-structs-refused",
        summary: "An index buffer's GetData throws for an array of structures.",
        source: "KNI PR 1974",
        link: "https://github.com/kniEngine/kni/commit/14e381255a0e382a779130b652ee0f1680ea9d80",
        contract: "buffer.data",
        seed: Replies(|call, reply, rig| {
            if let (Call::ReadBuffer(read), Reply::Value(_)) = (call, &reply)
                && let Some(Object::IndexBuffer(_)) = rig.notes.objects.get(&read.buffer)
                && read.element > 8
            {
                *reply = Exception::new(ErrorKind::Argument, "not an array of primitives").into();
            }
        }),
    },
    Fault {
        id: "buffer-no-options-no-write",
        summary: "A dynamic buffer's SetData with SetDataOptions.None writes nothing.",
        source: "KNI PR 2516",
        link: "https://github.com/kniEngine/kni/commit/0ccac26d7f66070740bd459c978490bf51902941",
        contract: "buffer.data",
        seed: Around(|call, rig| match call {
            Call::WriteBuffer(write) if write.options == Some(SetDataOptions::None) => {
                Ok(Reply::Done)
            }
            _ => rig.forward(call),
        }),
    },
    Fault {
        id: "buffer-indices-stolen",
        summary: "Writing another index buffer binds it, so indexed draws are lost until one is set.",
        source: "KNI PR 488",
        link: "https://github.com/kniEngine/kni/commit/c4a539aef5e42fb79840d8d158528fbe40d4b12c",
        contract: "buffer.draw",
        seed: Remembers(steal_indices),
    },
    Fault {
        id: "buffer-second-stale",
        summary: "A second vertex buffer is not bound again after a draw without it, if it is the one from before.",
        source: "MonoGame f93519e53",
        link: "https://github.com/MonoGame/MonoGame/commit/f93519e5383ac54c16daeb8da2aee26546fc6fc7",
        contract: "buffer.declaration",
        seed: Remembers(skip_second),
    },
];

/// The elements in the caller's array.
fn length(transfer: &BufferTransfer) -> i32 {
    let bytes = transfer.data.0.as_ref().map_or(0, |data| data.len());
    (bytes / transfer.element.max(1) as usize) as i32
}

fn has_gaps(transfer: &BufferTransfer) -> bool {
    transfer.stride > Some(transfer.element as i32)
}

fn steal_indices() -> Hook {
    let mut is_stolen = false;
    Box::new(move |call, rig| {
        match call {
            Call::Set(set) if !set.index_buffer.is_omitted() => is_stolen = false,
            Call::WriteBuffer(write) if is_other_index_buffer(&write.buffer, rig) => {
                is_stolen = true
            }
            _ => {}
        }
        rig.forward_rewriting(call, |drawing, _| {
            if is_stolen && matches!(call, Call::DrawBuffers(draw) if draw.indexed) {
                drawing.lose();
            }
        })
    })
}

fn is_other_index_buffer(name: &Name, rig: &mut Rig) -> bool {
    matches!(rig.notes.objects.get(name), Some(Object::IndexBuffer(_)))
        && rig
            .get::<Name>(&Name::device(), Property::IndexBuffer)
            .as_ref()
            != Some(name)
}

fn skip_second() -> Hook {
    let (mut cached, mut is_unbound): (Option<Name>, _) = (None, false);
    Box::new(move |call, rig| {
        let Call::DrawBuffers(draw) = call else {
            return rig.forward(call);
        };
        let set: Option<Vec<Name>> = rig.get(&draw.device, Property::VertexBuffers);
        let Some(second) = set.and_then(|set| set.into_iter().nth(1)) else {
            is_unbound = true;
            return rig.forward(call);
        };
        is_unbound &= cached.replace(second.clone()) == Some(second);
        rig.forward_rewriting(call, |drawing, _| {
            if is_unbound {
                drawing.lose();
            }
        })
    })
}
