//! Viewports, and the projection onto a target.

use std::mem;

use super::{from_last, threw};
use crate::api::{Call, ErrorKind, Property, Rect, Viewport};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Drawings, Frames, Remembers};
use crate::audit::faults::seeding::{Answer, Drawing, Hook, Rig, ends_frame};
use crate::backend::Abort;
use crate::reference::geometry::size_of;

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "viewport-outside-accepted",
        summary: "A viewport that reaches outside the target is accepted, and replaces the old one.",
        source: "MonoGame #6946",
        link: "https://github.com/MonoGame/MonoGame/issues/6946",
        contract: "viewport.bounds",
        seed: Around(accept_outside),
    },
    Fault {
        id: "viewport-projection-spans-target",
        summary: "Sprites are projected for the whole target, and so are squeezed into the viewport.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/commit/e2e8dee99d46a22ca88107e2d70bdd2ef372c570",
        contract: "viewport.local",
        seed: Drawings(|drawing, rig| {
            if drawing.is_projected()
                && let Some(spec) = rig.spec(drawing.target())
            {
                drawing.project_for(size_of(Rect::of_size(spec.size)));
            }
        }),
    },
    Fault {
        id: "viewport-last-for-all",
        summary: "A frame's last viewport is used for all its batches.",
        source: "CNA (WebGPU, LLGL)",
        link: "https://github.com/openeggbert/cna/commit/0aa4c61530e74c184fc7d9a80b4320baf4200cfa",
        contract: "viewport.at-end",
        seed: Frames(|frame| {
            from_last(frame, Drawing::is_sprites, |drawing, last| {
                if drawing.scissor == drawing.viewport.rect {
                    drawing.scissor = last.viewport.rect;
                }
                drawing.viewport = last.viewport;
            })
        }),
    },
    Fault {
        id: "viewport-first-keeps-clipping",
        summary: "With the scissor test off, a pass's first viewport goes on clipping draws in later ones.",
        source: "FNA3D #251, MonoGame PR 9108",
        link: "https://github.com/FNA-XNA/FNA3D/issues/251",
        contract: "viewport.local",
        seed: Remembers(clip_to_first),
    },
    Fault {
        id: "viewport-shift-not-stretched",
        summary: "The half-pixel correction follows the viewport of each Immediate Draw, and not Begin's.",
        source: "FNA, MonoGame",
        link: "https://github.com/FNA-XNA/FNA/blob/78f1d6570b70e488e639b897f22030fc41849e8f/src/Graphics/SpriteBatch.cs#L1433-L1456",
        contract: "viewport.immediate-shift",
        seed: Remembers(correct_at_draw),
    },
    Fault {
        id: "target-back-buffer-size",
        summary: "Sprites on a render target are projected for the back buffer's size.",
        source: "CNA (WebGPU, LLGL)",
        link: "https://github.com/openeggbert/cna/commit/70d8dfe32bdd42a2e4d3dc6b05a3404e1ef49a87",
        contract: "target.pixel-space",
        seed: Drawings(|drawing, rig| {
            if drawing.is_projected()
                && rig.is_on_render_target(drawing)
                && let Some(size) = rig.notes.size(&drawing.device)
            {
                drawing.project_for(size_of(Rect::of_size(size)));
            }
        }),
    },
    Fault {
        id: "target-upside-down",
        summary: "Drawing into a render target is upside down.",
        source: "CNA f13571e57",
        link: "https://github.com/openeggbert/cna/commit/f13571e57bb506845196024c20c04297f176e6c2",
        contract: "target.pixel-space",
        seed: Drawings(|drawing, rig| {
            if rig.is_on_render_target(drawing)
                && let Some(spec) = rig.spec(drawing.target())
            {
                turn_over(drawing, spec.size[1] as i32);
            }
        }),
    },
    Fault {
        id: "reset-second-resize-crashes",
        summary: "A list that the first resize freed is freed again by the second.",
        source: "FNA3D eb67717",
        link: "https://github.com/FNA-XNA/FNA3D/commit/eb677179593af07e3d2f5140c08ce15d821722ef",
        contract: "reset.resize",
        seed: Remembers(crash_at_second_resize),
    },
];

/// The reference takes no such viewport, so it gets the part inside the target.
fn accept_outside(call: &Call, rig: &mut Rig) -> Answer {
    let reply = rig.forward(call)?;
    if let Call::Set(set) = call
        && let Some(viewport) = set.viewport.filter(|viewport| !viewport.rect.is_empty())
        && threw(&reply, ErrorKind::Argument)
        && let bound = rig.bound(&set.device)
        && let Some(size) = rig
            .notes
            .size(&bound)
            .filter(|size| !viewport.rect.fits(*size))
    {
        let rect = viewport.rect.intersect(Rect::of_size(size));
        let mut set = set.clone();
        set.viewport = match rect.is_empty() {
            true => rig.get(&set.device, Property::Viewport),
            false => Some(Viewport { rect, ..viewport }),
        };
        return rig.forward(&Call::Set(set));
    }
    Ok(reply)
}

fn correct_at_draw() -> Hook {
    let mut projected: Option<Viewport> = None;
    Box::new(move |call, rig| {
        if rig.notes.begin_applied_by(call).is_some() {
            projected = rig.get(&rig.notes.device_of(call), Property::Viewport);
        }
        rig.forward_rewriting(call, |drawing, _| {
            if let Some(projected) = projected.filter(|_| drawing.is_projected()) {
                drawing.shift(0.5 * drawing.viewport_size() / size_of(projected.rect) - 0.5);
            }
        })
    })
}

fn clip_to_first() -> Hook {
    let mut first = None;
    Box::new(move |call, rig| {
        first.take_if(|_| ends_frame(call));
        rig.forward_rewriting(call, |drawing, rig| {
            let first = *first.get_or_insert(drawing.viewport.rect);
            if first != drawing.viewport.rect && rig.scissor(&drawing.device).is_none() {
                drawing.scissor = first;
            }
        })
    })
}

/// Mirrors a drawing top to bottom, keeping its winding so that culling is unchanged.
fn turn_over(drawing: &mut Drawing, height: i32) {
    for rect in [&mut drawing.viewport.rect, &mut drawing.scissor] {
        rect.y = height - rect.y - rect.height;
    }
    drawing.place(|at| at.with_y(-at.y));
    drawing.indices.chunks_mut(3).for_each(<[u32]>::reverse);
}

fn crash_at_second_resize() -> Hook {
    let mut was_resized = false;
    Box::new(move |call, rig| {
        let resizes = matches!(call, Call::ResetDevice(reset) if reset.size.is_some());
        if resizes && mem::replace(&mut was_resized, true) {
            return Err(Abort::Crashed("a list was freed twice".into()));
        }
        rig.forward(call)
    })
}
