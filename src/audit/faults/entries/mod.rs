//! The faults, by area.
//!
//! Where a report can be read in two ways, the fault takes the narrower, which is harder to catch.

mod begin;
mod blend;
mod buffer;
mod clear;
mod depth_stencil;
mod effect;
mod format;
mod misuse;
mod pool;
mod primitives;
mod sampler;
mod scissor;
mod sprite;
mod state;
mod text;
mod timing;
mod viewport;

use super::seeding::{Command, Drawing, drawings};
use super::{Fault, OutOfScope};
use crate::api::{ErrorKind, Reply};

pub const AREAS: &[&[Fault]] = &[
    begin::FAULTS,
    blend::FAULTS,
    buffer::FAULTS,
    clear::FAULTS,
    depth_stencil::FAULTS,
    effect::FAULTS,
    format::FAULTS,
    misuse::FAULTS,
    pool::FAULTS,
    primitives::FAULTS,
    sampler::FAULTS,
    scissor::FAULTS,
    sprite::FAULTS,
    state::FAULTS,
    text::FAULTS,
    timing::FAULTS,
    viewport::FAULTS,
];

/// The known defects that have no fault.
pub const OUT_OF_SCOPE: &[OutOfScope] = &[
    OutOfScope {
        summary: "AddressW is stored but never applied.",
        source: "CNA",
        reason: "It acts only on volume textures, which scenes do not have.",
    },
    OutOfScope {
        summary: "MaxAnisotropy is ignored, only turned on or off, or not clamped.",
        source: "CNA",
        reason: "Anisotropic pixels differ from one GPU to the next, and any number of taps is legal.",
    },
    OutOfScope {
        summary: "The quad batcher's default projection mixes the viewport's offset and size.",
        source: "Apos",
        reason: "The contract batcher.projection records this behaviour, so the reference has it.",
    },
];

fn threw(reply: &Reply, kind: ErrorKind) -> bool {
    matches!(reply, Reply::Error(error) if error.kind == kind)
}

/// Lets each `chosen` drawing of a frame `adopt` something from the last one on its target.
fn from_last(
    frame: &mut [Command],
    chosen: fn(&Drawing) -> bool,
    adopt: fn(&mut Drawing, &Drawing),
) {
    let mut lasts: Vec<&Drawing> = Vec::new();
    for drawing in drawings(frame).rev().filter(|drawing| chosen(drawing)) {
        match lasts.iter().find(|last| last.target() == drawing.target()) {
            Some(last) => adopt(drawing, last),
            None => lasts.push(drawing),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::seeding::{Seed, Seeded};
    use super::*;
    use crate::audit::passes;
    use crate::reference::Reference;
    use crate::render::software::SoftwareRenderer;
    use crate::scene::Suite;

    /// Each wrapper and shared helper, set to do no harm.
    const HARMLESS: &[(&str, Seed)] = &[
        ("calls", Seed::Calls(|_, _| {})),
        ("replies", Seed::Replies(|_, _, _| {})),
        ("drawings", Seed::Drawings(|_, _| {})),
        ("frames", Seed::Frames(|_| {})),
        (
            "remembers",
            Seed::Remembers(|| Box::new(|call, rig| rig.forward(call))),
        ),
        ("pixels only", Seed::PixelsOnly(&Seed::Calls(|_, _| {}))),
        (
            "held draws",
            Seed::PixelsOnly(&Seed::Remembers(|| timing::hold_draws(|_, _| true))),
        ),
        (
            "clears as fills",
            Seed::Around(|call, rig| clear::within(call, rig, Some(clear::EVERYWHERE))),
        ),
        (
            "scaled sprites",
            Seed::Calls(|call, rig| sprite::reshape(call, rig, |_| true)),
        ),
        (
            "respelt text",
            Seed::PixelsOnly(&Seed::Around(|call, rig| {
                text::respell(call, rig, |_, _| {})
            })),
        ),
        (
            "glyphs as sprites",
            Seed::PixelsOnly(&Seed::Around(|call, rig| {
                text::glyph_by_glyph(call, rig, true, |position| position)
            })),
        ),
    ];

    #[test]
    fn the_wrappers_alone_fail_no_case() {
        let mut failed = Vec::new();
        for case in &Suite::builtin().unwrap().cases {
            let plan = case.plan().unwrap();
            let is_sound = passes(&plan, &mut Reference::new(SoftwareRenderer::default()));
            for (name, seed) in HARMLESS {
                if passes(&plan, &mut Seeded::new(name, *seed)) != is_sound {
                    failed.push((name, case.id.clone()));
                }
            }
        }
        assert_eq!(failed, []);
    }
}
