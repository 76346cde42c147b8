//! The scissor test and its rectangle.

use crate::api::{Call, Name, Property, Rect, Reply, StateRef};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Drawings, Remembers};
use crate::audit::faults::seeding::{Answer, Drawing, Hook, Rig};
use crate::render::Role;

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "scissor-always-on",
        summary: "The scissor rectangle clips even when the test is off.",
        source: "CNA (SDL)",
        link: "https://github.com/openeggbert/cna-bible/blob/3901bd6d5bea98a32362628a60e4513ede4d00c2/latex/book/chapters/part3-graphics-machine/ch16-state-objects.tex#L232-L237",
        contract: "scissor.needs-enable",
        seed: Drawings(|drawing, rig| {
            let rect = rig.get(&drawing.device, Property::ScissorRectangle);
            drawing.scissor = rect.unwrap_or(drawing.scissor);
        }),
    },
    Fault {
        id: "scissor-never-applied",
        summary: "The scissor rectangle never clips.",
        source: "CNA (Direct3D 12, Software, Canvas)",
        link: "https://github.com/openeggbert/cna-bible/blob/3901bd6d5bea98a32362628a60e4513ede4d00c2/latex/book/chapters/part3-graphics-machine/ch16-state-objects.tex#L232-L237",
        contract: "scissor.via-begin",
        seed: Drawings(|drawing, _| drawing.scissor = drawing.viewport.rect),
    },
    Fault {
        id: "scissor-offset-by-viewport",
        summary: "The scissor rectangle counts from the viewport's corner.",
        source: "MonoGame #5947",
        link: "https://github.com/MonoGame/MonoGame/issues/5947",
        contract: "scissor.target-space",
        seed: Drawings(|drawing, rig| {
            let Rect { x, y, .. } = drawing.viewport.rect;
            move_scissor(drawing, rig, [x, y]);
        }),
    },
    Fault {
        id: "scissor-flipped-by-viewport",
        summary: "On the back buffer the scissor is flipped by the viewport's height, so it moves down by the difference.",
        source: "MonoGame 5317403f9, FNA de2ecb33",
        link: "https://github.com/MonoGame/MonoGame/commit/5317403f945edfa18c7be8279d339d979cb5cc17",
        contract: "scissor.target-space",
        seed: Drawings(|drawing, rig| {
            if let Some(spec) = rig.spec(drawing.target())
                && spec.role == Role::BackBuffer
            {
                let difference = spec.size[1] as i32 - drawing.viewport.rect.height;
                move_scissor(drawing, rig, [0, difference]);
            }
        }),
    },
    Fault {
        id: "scissor-off-after-clear",
        summary: "Clear turns the scissor test off until another rasterizer state object is assigned.",
        source: "KNI #2549",
        link: "https://github.com/kniEngine/kni/issues/2549",
        contract: "clear.unclipped",
        seed: Remembers(stay_off_after_clear),
    },
    Fault {
        id: "scissor-kept-across-targets",
        summary: "Changing target keeps the old scissor rectangle.",
        source: "MonoGame PR 2093",
        link: "https://github.com/MonoGame/MonoGame/pull/2093",
        contract: "target.reset",
        seed: Around(keep_across_targets),
    },
    Fault {
        id: "scissor-on-with-rectangle",
        summary: "Setting the rectangle turns the scissor test on, until a rasterizer state is assigned.",
        source: "CNA (EasyGL)",
        link: "https://github.com/openeggbert/cna/commit/a95708fcb4c4b3f1b96af35101819156bac2b176",
        contract: "scissor.needs-enable",
        seed: Remembers(turn_on_with_rectangle),
    },
];

fn move_scissor(drawing: &mut Drawing, rig: &mut Rig, [right, down]: [i32; 2]) {
    if [right, down] != [0, 0]
        && let Some(rect) = rig.scissor(&drawing.device)
    {
        drawing.scissor = Rect {
            x: rect.x + right,
            y: rect.y + down,
            ..rect
        };
    }
}

fn stay_off_after_clear() -> Hook {
    // An object without a name was made for one call, and so is never assigned again.
    let (mut active, mut is_off): (Option<Name>, _) = (None, false);
    Box::new(move |call, rig| {
        let assigned = match call {
            Call::Set(set) => set.rasterizer.given().map(Some),
            _ => rig
                .notes
                .begin_applied_by(call)
                .map(|begin| begin.rasterizer.given()),
        };
        if let Some(state) = assigned {
            let name = match state {
                Some(StateRef::Named(name)) => Some(name.clone()),
                _ => None,
            };
            is_off &= name.is_some() && name == active;
            active = name;
        }
        is_off |= matches!(call, Call::Clear(_));
        rig.forward_rewriting(call, |drawing, _| {
            if is_off {
                drawing.scissor = drawing.viewport.rect;
            }
        })
    })
}

fn keep_across_targets(call: &Call, rig: &mut Rig) -> Answer {
    let device = match call {
        Call::Set(set) if set.render_targets.is_some() && set.scissor_rectangle.is_none() => {
            &set.device
        }
        _ => return rig.forward(call),
    };
    let old: Option<Rect> = rig.get(device, Property::ScissorRectangle);
    let reply = rig.forward(call)?;
    if let (Reply::Done, Some(old), Some(bounds)) =
        (&reply, old, rig.get(device, Property::ScissorRectangle))
    {
        rig.set(device, |set| {
            set.scissor_rectangle = Some(old.intersect(bounds))
        })?;
    }
    Ok(reply)
}

fn turn_on_with_rectangle() -> Hook {
    let mut forced = None;
    Box::new(move |call, rig| {
        match call {
            Call::Set(set) if !set.rasterizer.is_omitted() => forced = None,
            Call::Set(set) if set.scissor_rectangle.is_some() || set.render_targets.is_some() => {
                forced = set.scissor_rectangle;
            }
            _ if rig.notes.begin_applied_by(call).is_some() => forced = None,
            _ => {}
        }
        rig.forward_rewriting(call, |drawing, _| {
            drawing.scissor = forced.unwrap_or(drawing.scissor);
        })
    })
}
