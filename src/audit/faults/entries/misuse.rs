//! Calls that should be refused, and textures that cannot be drawn.

use std::collections::BTreeSet;

use super::threw;
use crate::api::{
    Call, DepthFormat, Draw, ErrorKind, Exception, GraphicsProfile, Name, Nullable, Object,
    Property, Reply, SamplerState, TextureAddressMode,
};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Remembers, Replies};
use crate::audit::faults::seeding::{Answer, Command, Hook, Rig, drawings};
use crate::backend::Abort;

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "misuse-draw-without-begin",
        summary: "Draw without Begin is accepted.",
        source: "FNA 80fed01b, MonoGame PR 713",
        link: "https://github.com/FNA-XNA/FNA/commit/80fed01bcb0027f7e307be66570b2a752c647af6",
        contract: "misuse.draw-unopened",
        seed: Replies(|call, reply, rig| {
            if matches!(call, Call::Draw(_)) && is_out_of_order(call, reply, rig) {
                *reply = Reply::Done;
            }
        }),
    },
    Fault {
        id: "misuse-generic-error",
        summary: "Calls out of order throw a generic error.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/blob/1bb2145d99ed572dd4eb15009c34e2e5f410fcf0/modules/graphics/src/Xna/SpriteBatch.cpp#L150-L151",
        contract: "misuse.begin-twice",
        seed: Replies(|call, reply, rig| {
            if is_out_of_order(call, reply, rig)
                && let Reply::Error(error) = reply
            {
                error.kind = ErrorKind::Other;
            }
        }),
    },
    Fault {
        id: "misuse-refused-begin-opens",
        summary: "A Begin that the renderer refuses leaves the batch open.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/blob/1bb2145d99ed572dd4eb15009c34e2e5f410fcf0/modules/graphics/src/Xna/SpriteBatch.cpp#L199-L210",
        contract: "fail.backend-begin",
        seed: Around(|call, rig| {
            let reply = rig.forward(call)?;
            if matches!(call, Call::Begin(_)) && threw(&reply, ErrorKind::Refused) {
                // A refusal is spent once given, so the same call now opens the pair.
                rig.forward(call)?;
            }
            Ok(reply)
        }),
    },
    Fault {
        id: "texture-foreign-draws-another",
        summary: "Another device's texture is accepted, and one of this device's is drawn.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/blob/1bb2145d99ed572dd4eb15009c34e2e5f410fcf0/modules/graphics/src/Xna/SpriteBatch.cpp#L256-L260",
        contract: "texture.foreign",
        seed: Around(|call, rig| match foreign_draw(call, rig) {
            Some(draw) => draw_another(draw, rig),
            None => rig.forward(call),
        }),
    },
    Fault {
        id: "texture-foreign-jams-end",
        summary: "Another device's texture is queued, and every End then throws.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/commit/6294972dc8728395744dfac8a08e65b7af43b517",
        contract: "texture.foreign",
        seed: Remembers(jam_end),
    },
    Fault {
        id: "texture-disposed-crashes",
        summary: "Drawing a disposed texture crashes.",
        source: "CNA",
        link: "https://github.com/openeggbert/cna/commit/0662ed1b3310bbd0085e97a01c316755a6fa7283",
        contract: "texture.disposed-at-draw",
        seed: Around(|call, rig| match disposed_draw(call, rig) {
            Some(_) => Err(Abort::Crashed("a disposed texture was drawn".into())),
            None => rig.forward(call),
        }),
    },
    Fault {
        id: "texture-disposed-draws-another",
        summary: "A disposed texture is accepted, and another one is drawn.",
        source: "FNA",
        link: "https://github.com/FNA-XNA/FNA/issues/18",
        contract: "texture.disposed-at-flush",
        seed: Around(|call, rig| match disposed_draw(call, rig) {
            Some(draw) => draw_another(draw, rig),
            None => rig.forward(call),
        }),
    },
    Fault {
        id: "texture-freed-before-end",
        summary: "The queue lets go of its textures before the renderer's End, so those that it alone held do not draw.",
        source: "no release: CNA guards against it",
        link: "https://github.com/openeggbert/cna/blob/1bb2145d99ed572dd4eb15009c34e2e5f410fcf0/modules/graphics/src/Xna/SpriteBatch.cpp#L228-L230",
        contract: "texture.retained",
        seed: Around(free_before_drawing),
    },
    Fault {
        id: "reach-checks-unused-slots",
        summary: "Reach refuses to wrap an odd-sized texture even in a slot that the draw does not read.",
        source: "KNI PR 1701",
        link: "https://github.com/kniEngine/kni/commit/1b200edcde0452f55cfdb76e57d95977de51ee05",
        contract: "reach.npot-unused",
        seed: Replies(|call, reply, rig| {
            let device = rig.notes.device_of(call);
            if let Some(Object::Device(spec)) = rig.notes.objects.get(&device)
                && spec.profile == GraphicsProfile::Reach
                && drawings(&mut rig.pending).next().is_some()
                && (0..16).any(|slot| wraps_odd_texture(rig, &device, slot) == Some(true))
            {
                *reply =
                    Exception::new(ErrorKind::NotSupported, "the texture must be clamped").into();
            }
        }),
    },
    Fault {
        id: "target-planes-freed-twice",
        summary: "Disposing of a target with a depth plane or several samples frees them twice, at the next Present.",
        source: "FNA3D 2c4da6f",
        link: "https://github.com/FNA-XNA/FNA3D/commit/2c4da6f19d560909e905d6d0bd8686c0c9c13a57",
        contract: "target.pixel-space",
        seed: Around(|call, rig| {
            let is_freed_twice = |(name, object): (&Name, &Object)| {
                matches!(object, Object::Target(target) if target.samples > 1 || target.depth_format != DepthFormat::None)
                    && rig.is_disposed(name)
            };
            match matches!(call, Call::Present(_)) && rig.notes.objects.iter().any(is_freed_twice) {
                true => Err(Abort::Crashed("a plane was freed twice".into())),
                false => rig.forward(call),
            }
        }),
    },
];

fn is_out_of_order(call: &Call, reply: &Reply, rig: &Rig) -> bool {
    threw(reply, ErrorKind::InvalidOperation)
        && match call {
            Call::Begin(_) => rig.notes.pair_of(call).is_some(),
            Call::Draw(_) | Call::DrawString(_) | Call::End(_) => rig.notes.pair_of(call).is_none(),
            _ => false,
        }
}

/// The call and its texture, if it is a Draw inside a pair.
fn open_draw<'a>(call: &'a Call, rig: &Rig) -> Option<(&'a Draw, &'a Name)> {
    let Call::Draw(draw) = call else { return None };
    rig.notes.pair_of(call)?;
    Some((draw, draw.texture.0.as_ref()?))
}

fn foreign_draw<'a>(call: &'a Call, rig: &Rig) -> Option<&'a Draw> {
    let (draw, texture) = open_draw(call, rig)?;
    let is_foreign = rig.notes.owner(texture)? != rig.notes.owner(&draw.batch)?;
    (is_foreign && !rig.is_disposed(texture)).then_some(draw)
}

fn disposed_draw<'a>(call: &'a Call, rig: &Rig) -> Option<&'a Draw> {
    let (draw, texture) = open_draw(call, rig)?;
    rig.is_disposed(texture).then_some(draw)
}

/// Draws the first texture that the batch accepts, if there is one.
fn draw_another(draw: &Draw, rig: &mut Rig) -> Answer {
    for name in textures(rig) {
        let texture = Nullable(Some(name));
        if rig.forward(&Call::Draw(Draw {
            texture,
            ..draw.clone()
        }))? == Reply::Done
        {
            break;
        }
    }
    Ok(Reply::Done)
}

fn textures(rig: &Rig) -> Vec<Name> {
    let objects = rig.notes.objects.iter();
    let textures = objects.filter(|(_, object)| matches!(object, Object::Texture(_)));
    textures.map(|(name, _)| name.clone()).collect()
}

fn jam_end() -> Hook {
    let mut jammed = BTreeSet::new();
    Box::new(move |call, rig| match (call, foreign_draw(call, rig)) {
        (_, Some(draw)) if !rig.notes.is_immediate(call) => {
            jammed.insert(draw.batch.clone());
            Ok(Reply::Done)
        }
        (Call::End(end), _) if jammed.contains(&end.batch) => {
            let message = "a queued texture belongs to another device";
            Ok(Exception::new(ErrorKind::InvalidOperation, message).into())
        }
        _ => rig.forward(call),
    })
}

fn free_before_drawing(call: &Call, rig: &mut Rig) -> Answer {
    if !matches!(call, Call::End(_)) {
        return rig.forward(call);
    }
    let mut held = textures(rig);
    held.retain(|name| rig.get(name, Property::IsFreed) == Some(false));
    let held: Vec<_> = held
        .iter()
        .filter_map(|name| rig.notes.surface(name))
        .collect();
    let reply = rig.forward(call)?;
    let freed = rig.pending.iter().filter_map(|command| match command {
        Command::Destroy(surface) if held.contains(surface) => Some(*surface),
        _ => None,
    });
    let freed: Vec<_> = freed.collect();
    for drawing in drawings(&mut rig.pending) {
        if drawing
            .sampled()
            .any(|sampled| freed.contains(&sampled.surface))
        {
            drawing.lose();
        }
    }
    Ok(reply)
}

fn wraps_odd_texture(rig: &mut Rig, device: &Name, slot: i32) -> Option<bool> {
    let texture: Name = rig.get_slot(device, Property::Texture, slot)?;
    let sampler: SamplerState = rig.get_slot(device, Property::Sampler, slot)?;
    let [width, height] = rig.notes.size(&texture)?;
    let wraps =
        |edge: u32, mode| !edge.is_power_of_two() && mode != TextureAddressMode::Clamp.into();
    Some(wraps(width, sampler.address_u) || wraps(height, sampler.address_v))
}
