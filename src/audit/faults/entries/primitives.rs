//! Draws without a batch: their indices and their stock effects.

use crate::api::{Call, Color, EffectKind, Object};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Calls, Remembers};
use crate::audit::faults::seeding::{Hook, ends_frame};

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "primitive-wide-indices-unaligned",
        summary: "A frame's indices share one buffer, so 32-bit ones after an odd number of 16-bit ones are not drawn.",
        source: "CNA (Vulkan)",
        link: "https://github.com/openeggbert/cna/commit/d544e7df7627b720bd00c9fe38f0a9748d73dd6f",
        contract: "primitive.range",
        seed: Remembers(lose_unaligned),
    },
    Fault {
        id: "effect-dual-ignores-vertex-color",
        summary: "DualTextureEffect ignores VertexColorEnabled.",
        source: "CNA (Vulkan, BGFX, EasyGL)",
        link: "https://github.com/openeggbert/cna/commit/ceacce7a917ec35e32742c6705820d36bc263f6e",
        contract: "effect.stock-shading",
        seed: Calls(|call, rig| {
            if let Call::DrawPrimitives(draw) = call
                && let Some(name) = &draw.effect
                && let Some(Object::Effect(effect)) = rig.notes.objects.get(name)
                && effect.kind == EffectKind::DualTextureEffect
            {
                for vertex in &mut draw.vertices {
                    vertex.color = Color::WHITE;
                }
            }
        }),
    },
];

fn lose_unaligned() -> Hook {
    let mut is_odd = false;
    Box::new(move |call, rig| {
        is_odd &= !ends_frame(call);
        let mut is_lost = false;
        if let Call::DrawPrimitives(draw) = call
            && draw.indices.is_some()
        {
            is_lost = draw.wide_indices && is_odd;
            is_odd ^= !draw.wide_indices && draw.corner_count() % 2 == 1;
        }
        rig.forward_rewriting(call, |drawing, _| {
            if is_lost {
                drawing.lose();
            }
        })
    })
}
