//! An effect's clones, techniques, values and own states.

use crate::api::{
    Call, EffectKind, ErrorKind, Exception, Object, Parameter, Real, Reply, ShaderType, ValueType,
};
use crate::audit::faults::Fault;
use crate::audit::faults::seeding::Seed::{Around, Calls, Remembers, Replies};
use crate::audit::faults::seeding::{Hook, Rig};
use crate::backend::Abort;

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "effect-technique-index-throws",
        summary: "An index outside Techniques throws.",
        source: "FNA 316bbf0c",
        link: "https://github.com/FNA-XNA/FNA/commit/316bbf0c727782581895bde236754f413e4e23f6",
        contract: "effect.technique-absent",
        seed: Replies(|call, reply, _| {
            if matches!(call, Call::Technique(find) if find.index.is_some() && find.pass_name.is_none())
                && *reply == Reply::value(())
            {
                *reply = Exception::new(ErrorKind::ArgumentOutOfRange, "index").into();
            }
        }),
    },
    Fault {
        id: "effect-own-bias-misread",
        summary: "A pass's own level-of-detail bias is read from another of its states.",
        source: "FNA 50bfe125",
        link: "https://github.com/FNA-XNA/FNA/commit/50bfe125b98aa9656a3ae6465ef1486bce857189",
        contract: "effect.own-states",
        seed: Calls(|call, _| {
            if let Call::Create(create) = call
                && let Object::Effect(effect) = &mut create.object
                && let Some(sampler) = &mut effect.sampler
            {
                // A small whole number's bits make a float that is all but 0.
                sampler.mip_map_level_of_detail_bias = None;
            }
        }),
    },
    Fault {
        id: "effect-clone-frees-shaders",
        summary: "Disposing of a clone frees the shaders that its original still uses.",
        source: "FNA3D 0b2ccd9",
        link: "https://github.com/FNA-XNA/FNA3D/commit/0b2ccd9fe9a1f527aeeb14ca125f3bc8621fb4f7",
        contract: "effect.clone",
        seed: Around(|call, rig| {
            let used = rig
                .notes
                .pair_of(call)
                .and_then(|begin| begin.effect.given());
            let lost_a_clone = used.is_some()
                && rig.notes.objects.iter().any(|(name, object)| {
                    matches!(object, Object::Effect(effect) if effect.clone_of.as_ref() == used)
                        && rig.is_disposed(name)
                });
            match lost_a_clone {
                true => Err(Abort::Crashed("a freed shader was used".into())),
                false => rig.forward(call),
            }
        }),
    },
    Fault {
        id: "effect-array-first-only",
        summary: "Of an array of values, only the first reaches the shader.",
        source: "MonoGame b941d3cf0",
        link: "https://github.com/MonoGame/MonoGame/commit/b941d3cf067837ed471b3d3e9b6a8ed16f55f8a2",
        contract: "effect.values",
        seed: Calls(|call, _| {
            if let Call::Parameter(set) = call
                && let (Some(count @ 2..), Some(value)) = (set.count, &mut set.value)
            {
                let first = value.len() / usize::from(count);
                value[first..].fill(Real::default());
            }
        }),
    },
    Fault {
        id: "effect-oblong-transpose-scrambled",
        summary: "SetValueTranspose lays out a 4x3 matrix with three numbers to a row instead of four.",
        source: "KNI PR 253",
        link: "https://github.com/kniEngine/kni/commit/0444dad0f099dc5b21cc158293aeca6202f15342",
        contract: "effect.values",
        seed: Calls(|call, rig| {
            if let Call::Parameter(set) = call
                && set.r#type == Some(ValueType::MatrixTranspose)
                && declared_type(set, rig) == Some(ShaderType::Float4x3)
                && let Some(value) = set.value.as_mut().filter(|value| value.len() == 16)
            {
                for at in 0..12 {
                    value[at] = value[at / 3 * 4 + at % 3];
                }
            }
        }),
    },
    Fault {
        id: "effect-own-texture-applied-once",
        summary: "A pass that is applied twice running does not put its texture in its slot again.",
        source: "CNA (FNA3D)",
        link: "https://github.com/openeggbert/cna/commit/43a9f7a14ee593ddae5af9bb9b8afba8d9214b54",
        contract: "effect.own-states",
        seed: Remembers(bind_once),
    },
];

fn declared_type(parameter: &Parameter, rig: &Rig) -> Option<ShaderType> {
    match rig.notes.objects.get(&parameter.effect)? {
        Object::Effect(effect) => Some(effect.value.as_ref()?.r#type),
        _ => None,
    }
}

/// A repeated pass goes on sampling what it sampled the first time.
fn bind_once() -> Hook {
    let mut last = None;
    Box::new(move |call, rig| {
        rig.forward_rewriting(call, |drawing, rig| {
            let own = drawing.begin().filter(|begin| {
                let effect = rig.notes.effect_of(begin);
                effect.is_some_and(|effect| effect.kind == EffectKind::OwnStates)
            });
            match (own.map(|begin| begin.effect.clone()), &last) {
                (Some(effect), Some((before, texels))) if effect == *before => {
                    drawing.shader.texels = *texels
                }
                (effect, _) => last = effect.map(|effect| (effect, drawing.shader.texels)),
            }
        })
    })
}
