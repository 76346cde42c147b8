//! Clear, and what else replaces a surface's contents: binding and resolving a target.

use std::mem;

use super::blend::OPAQUE;
use crate::api::{
    Call, Color, CompareFunction, CullMode, DepthFormat, FillMode, Name, Property, Rect,
    StencilOperation, Viewport,
};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Frames, Remembers};
use crate::audit::faults::seeding::{Answer, Command, Drawing, Hook, Origin, Rig, Shared};
use crate::render::{
    Attachment, Blending, ClearValues, ClipVertex, DepthTest, QUAD_INDICES, Raster, Role, Shader,
    StencilFace, StencilTest, SurfaceId, Texels,
};

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "clear-clipped-to-viewport",
        summary: "Clear fills only the viewport.",
        source: "MonoGame #9500",
        link: "https://github.com/MonoGame/MonoGame/issues/9500",
        contract: "clear.unclipped",
        seed: Around(|call, rig| {
            let viewport = cleared_viewport(call, rig);
            within(call, rig, viewport)
        }),
    },
    Fault {
        id: "clear-clipped-when-scissored",
        summary: "While the scissor test is on, Clear fills only the viewport.",
        source: "KNI PR 2354, MonoGame PR 9501",
        link: "https://github.com/kniEngine/kni/pull/2354",
        contract: "clear.unclipped",
        seed: Around(|call, rig| {
            let viewport = cleared_viewport(call, rig)
                .filter(|_| rig.scissor(&rig.notes.device_of(call)).is_some());
            within(call, rig, viewport)
        }),
    },
    Fault {
        id: "clear-before-earlier-draws",
        summary: "Clear is recorded as the start of the pass, so it runs before draws that preceded it.",
        source: "CNA a8dc8770d",
        link: "https://github.com/openeggbert/cna/commit/a8dc8770d649d1ae40be5f7f6a1d5e52eebb0ef8",
        contract: "clear.selective",
        seed: Frames(|frame| frame.sort_by_key(|command| !matches!(command, Command::Clear(..)))),
    },
    Fault {
        id: "clear-stencil-ignored",
        summary: "Clear leaves the stencil plane alone.",
        source: "CNA (Vulkan)",
        link: "https://github.com/openeggbert/cna/commit/1664c17c0ea9dd5f3a25fc14a60fd94459950bcf",
        contract: "clear.selective",
        seed: Around(|call, rig| {
            let reply = rig.forward(call)?;
            for command in &mut rig.pending {
                if let (Call::Clear(_), Command::Clear(_, planes)) = (call, command) {
                    planes.stencil = None;
                }
            }
            Ok(reply)
        }),
    },
    Fault {
        id: "target-stencil-discarded",
        summary: "Stencil is lost from one pass to the next, even on a target that preserves its contents.",
        source: "CNA (Vulkan)",
        link: "https://github.com/openeggbert/cna/commit/4c5cde1bc1cfe9db3e8260b5d67c04eb80dbd16c",
        contract: "target.preserve",
        seed: Around(|call, rig| on_unbinding(call, rig, discard_stencil)),
    },
    Fault {
        id: "target-resolve-scissored",
        summary: "The multisample resolve obeys the scissor test, so only that rectangle reaches the texture.",
        source: "MonoGame 615a4c036",
        link: "https://github.com/MonoGame/MonoGame/commit/615a4c036ce10266e071f0d57ec99db84cd3b103",
        contract: "scissor.via-begin",
        seed: Around(|call, rig| on_unbinding(call, rig, resolve_within_scissor)),
    },
    Fault {
        id: "clear-swaps-mask-channels",
        summary: "Clear puts the write mask back with green and blue swapped, until the mask changes.",
        source: "FNA e40f4d17",
        link: "https://github.com/FNA-XNA/FNA/commit/e40f4d17b08ccf122160e32d4a646cb71f6e5a02",
        contract: "clear.unclipped",
        seed: Remembers(swap_after_clear),
    },
    Fault {
        id: "clear-depth-discards-stencil",
        summary: "A frame that starts by clearing depth alone loses the stencil plane.",
        source: "FNA3D f95de53",
        link: "https://github.com/FNA-XNA/FNA3D/commit/f95de536a93e5cafe79e8ef69eb89c16b141c841",
        contract: "clear.selective",
        seed: Remembers(discard_with_depth),
    },
    Fault {
        id: "target-read-loses-frame",
        summary: "Reading the back buffer presents it, so the rest of the frame starts on another picture.",
        source: "CNA (Metal)",
        link: "https://github.com/openeggbert/cna/commit/efae0737a6b73af22bad007e38ccd3c813fc1585",
        contract: "end.issue-order",
        seed: Around(|call, rig| {
            let reply = rig.forward(call)?;
            if let Call::ReadPixels(name) = call
                && let Some(surface) = rig.notes.surface(name)
                && rig
                    .spec(surface)
                    .is_some_and(|spec| spec.role == Role::BackBuffer)
            {
                let planes = ClearValues {
                    color: Some(Color::default()),
                    ..ClearValues::default()
                };
                rig.pending.push(Command::Clear(surface, planes));
            }
            Ok(reply)
        }),
    },
];

#[cfg(test)]
pub const EVERYWHERE: Rect = Rect {
    x: 0,
    y: 0,
    width: i32::MAX,
    height: i32::MAX,
};

fn cleared_viewport(call: &Call, rig: &mut Rig) -> Option<Rect> {
    let Call::Clear(clear) = call else {
        return None;
    };
    let viewport: Viewport = rig.get(&clear.device, Property::Viewport)?;
    Some(viewport.rect)
}

/// Makes a call, confining what it clears to `rect` if there is one.
pub fn within(call: &Call, rig: &mut Rig, rect: Option<Rect>) -> Answer {
    let reply = rig.forward(call)?;
    let Some(rect) = rect else { return Ok(reply) };
    for command in mem::take(&mut rig.pending) {
        match command {
            Command::Clear(target, planes) => fill(rig, target, planes, rect),
            other => rig.pending.push(other),
        }
    }
    Ok(reply)
}

/// Makes a call. If it moves a device to another target, `leave` first has the old one.
fn on_unbinding(
    call: &Call,
    rig: &mut Rig,
    leave: fn(&mut Rig, &Name, &Name) -> Option<()>,
) -> Answer {
    if let Call::Set(set) = call
        && let Some(targets) = &set.render_targets
        && let bound = rig.bound(&set.device)
        && *targets.first().unwrap_or(&set.device) != bound
    {
        leave(rig, &set.device, &bound);
    }
    rig.forward(call)
}

fn discard_stencil(rig: &mut Rig, _: &Name, target: &Name) -> Option<()> {
    let surface = rig.notes.surface(target)?;
    let planes = ClearValues {
        stencil: Some(0),
        ..ClearValues::default()
    };
    (rig.spec(surface)?.depth_format == DepthFormat::Depth24Stencil8)
        .then(|| rig.pending.push(Command::Clear(surface, planes)))
}

/// Outside the scissor rectangle the texture is left as it was made: transparent.
fn resolve_within_scissor(rig: &mut Rig, device: &Name, target: &Name) -> Option<()> {
    let surface = rig.notes.surface(target).filter(|_| target != device)?;
    let spec = rig.spec(surface).filter(|spec| spec.samples > 1)?;
    let (kept, all) = (rig.scissor(device)?, Rect::of_size(spec.size));
    let planes = ClearValues {
        color: Some(Color::default()),
        ..ClearValues::default()
    };
    for outside in [
        Rect {
            width: kept.x,
            ..all
        },
        Rect {
            height: kept.y,
            ..all
        },
        Rect {
            x: kept.x + kept.width,
            ..all
        },
        Rect {
            y: kept.y + kept.height,
            ..all
        },
    ] {
        fill(rig, surface, planes, outside);
    }
    Some(())
}

/// Clears part of a target by drawing over it, since a renderer clears only the whole.
fn fill(rig: &mut Rig, surface: SurfaceId, planes: ClearValues, rect: Rect) {
    let Some(spec) = rig.spec(surface) else {
        return;
    };
    let corners = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
    let vertices = corners.map(|[x, y]| ClipVertex {
        position: [x, y, planes.depth.unwrap_or_default(), 1.0],
        color: planes.color.unwrap_or_default(),
        ..ClipVertex::default()
    });
    let replace = StencilFace {
        function: CompareFunction::Always,
        fail: StencilOperation::Replace,
        depth_fail: StencilOperation::Replace,
        pass: StencilOperation::Replace,
    };
    rig.pending.push(Command::Draw(Box::new(Drawing {
        device: Name::device(),
        origin: Origin::Other,
        targets: vec![Attachment {
            surface,
            write_mask: planes.color.map_or(0, |_| 0b1111),
        }],
        vertices: Shared::new(vertices),
        indices: Shared::new(QUAD_INDICES),
        viewport: Rect::of_size(spec.size).into(),
        scissor: rect,
        raster: Raster {
            cull: CullMode::None,
            fill: FillMode::Solid,
            depth_bias: 0.0,
            slope_bias: 0.0,
            sample_mask: u32::MAX,
        },
        shader: Shader {
            texels: Texels::None,
            alpha_test: None,
        },
        depth: planes.depth.map(|_| DepthTest {
            function: CompareFunction::Always,
            write: true,
        }),
        stencil: planes.stencil.map(|reference| StencilTest {
            clockwise: replace,
            counter_clockwise: replace,
            reference,
            read_mask: u8::MAX,
            write_mask: u8::MAX,
        }),
        blend: Blending {
            color: OPAQUE,
            alpha: OPAQUE,
            constant: Color::WHITE,
        },
    })));
}

fn swap_after_clear() -> Hook {
    let (mut active, mut is_swapped) = (None, false);
    Box::new(move |call, rig| {
        is_swapped |= matches!(call, Call::Clear(clear) if clear.color.is_some());
        rig.forward_rewriting(call, |drawing, _| {
            let mask = &mut drawing.targets[0].write_mask;
            is_swapped &= active.replace(*mask) == Some(*mask);
            if is_swapped {
                *mask = *mask & 0b1001 | (*mask & 0b0010) << 1 | (*mask & 0b0100) >> 1;
            }
        })
    })
}

fn discard_with_depth() -> Hook {
    let mut is_new_frame = false;
    Box::new(move |call, rig| {
        let reply = rig.forward(call)?;
        for command in &mut rig.pending {
            match command {
                Command::Clear(_, planes) if is_new_frame && planes.depth.is_some() => {
                    planes.stencil.get_or_insert(0);
                }
                _ => is_new_frame = false,
            }
        }
        is_new_frame |= matches!(call, Call::Present(_));
        Ok(reply)
    })
}
