//! The `parameter` and `technique` calls: the parts of an effect, by name or index.

use glam::{Vec3, Vec4};

use super::objects::Objects;
use crate::api::{EffectKind, Matrix, Parameter, Real, Reply, Technique, ValueType};
use crate::reference::error::{Result, unsupported};
use crate::reference::shader_value::Access;

/// The names in an effect's `Parameters`, in the order that its shader declares them.
fn names(kind: EffectKind) -> impl Iterator<Item = &'static str> {
    let own = match kind {
        EffectKind::BasicEffect => {
            "Texture DiffuseColor EmissiveColor SpecularColor SpecularPower \
             DirLight0Direction DirLight0DiffuseColor DirLight0SpecularColor \
             DirLight1Direction DirLight1DiffuseColor DirLight1SpecularColor \
             DirLight2Direction DirLight2DiffuseColor DirLight2SpecularColor \
             EyePosition FogColor FogVector World WorldInverseTranspose"
        }
        EffectKind::AlphaTestEffect => "Texture DiffuseColor AlphaTest FogColor FogVector",
        EffectKind::DualTextureEffect => "Texture Texture2 DiffuseColor FogColor FogVector",
        EffectKind::ShowValue => "DiffuseColor Alpha Value",
        EffectKind::OwnStates => "DiffuseColor Alpha Texture",
        _ => "DiffuseColor Alpha",
    };
    let last = kind.is_stock().then_some(["WorldViewProj", "ShaderIndex"]);
    own.split(' ').chain(last.into_iter().flatten())
}

/// The position and name of the one that has this name or position.
fn find<'a>(
    names: impl IntoIterator<Item = &'a str>,
    name: &Option<String>,
    index: Option<i32>,
) -> Option<(usize, &'a str)> {
    let mut names = names.into_iter().enumerate();
    names.find(|(at, own)| index == Some(*at as i32) || name.as_deref() == Some(own))
}

impl Objects {
    pub fn technique(&self, call: &Technique) -> Result<Reply> {
        let effect = self.effect(&call.effect)?;
        let names: &[_] = match effect.source.kind {
            kind if kind.is_stock() => return Err(unsupported("techniques of stock effects")),
            EffectKind::InvertOrTint => &["Invert", "Tint"],
            _ => &["Technique"],
        };
        let Some((index, name)) = find(names.iter().copied(), &call.name, call.index) else {
            return Ok(Reply::value(()));
        };
        effect.technique.set(index);
        let mut passes = (0..effect.pass_count()).map(|pass| format!("Pass{pass}"));
        Ok(match &call.pass_name {
            Some(wanted) => Reply::value(passes.find(|pass| pass == wanted)),
            None => Reply::value(name),
        })
    }

    pub fn parameter(&self, call: &Parameter) -> Result<Reply> {
        let effect = self.effect(&call.effect)?;
        let Some((_, name)) = find(names(effect.source.kind), &call.name, call.index) else {
            return Ok(Reply::value(()));
        };
        let parameters = &mut *effect.parameters.borrow_mut();
        let numbers: Option<Vec<_>> =
            (call.value.as_ref()).map(|value| value.iter().map(|number| number.0).collect());
        if let ("Value", Some(value), Some(r#type)) = (name, &mut parameters.value, call.r#type) {
            let (item, count) = (call.item, call.count);
            let access = Access {
                r#type,
                item,
                count,
            };
            return match numbers {
                Some(numbers) => value.set(&access, &numbers).map(|()| Reply::value(name)),
                None => Ok(Reply::value(Vec::from_iter(
                    value.get(&access)?.into_iter().map(Real),
                ))),
            };
        }
        let is_plain = !call.read
            && call.item.or(call.count).is_none()
            && !matches!(
                call.r#type,
                Some(ValueType::Boolean | ValueType::MatrixTranspose)
            );
        let is_stock = effect.source.kind.is_stock();
        match (name, numbers.as_deref(), call.texture.present()) {
            _ if !is_plain => return Err(unsupported(&format!("such call on {name}"))),
            (_, None, None) => {}
            ("DiffuseColor", Some(color @ [_, _, _]), None) if !is_stock => {
                (parameters.diffuse_color, parameters.shader_color) =
                    (Vec3::from_slice(color), None);
            }
            ("Alpha", Some([alpha]), None) => {
                (parameters.alpha, parameters.shader_color) = (*alpha, None);
            }
            ("Texture" | "Texture2", None, Some(texture)) => {
                parameters.textures[usize::from(name == "Texture2")] =
                    self.texture_parameter(texture)?;
            }
            // Where an edit has emptied these, applying the effect will overwrite them.
            ("DiffuseColor", Some(color @ [_, _, _, _]), None) if is_stock => {
                parameters.shader_color =
                    parameters.shader_color.and(Some(Vec4::from_slice(color)));
            }
            ("WorldViewProj", Some(numbers), None) if numbers.len() == 16 => {
                let matrix = Matrix(std::array::from_fn(|index| numbers[index]));
                parameters.shader_transform = parameters.shader_transform.and(Some(matrix));
            }
            // These feed only lighting and fog, which are off.
            (
                "FogColor" | "EmissiveColor" | "SpecularColor" | "EyePosition",
                Some([_, _, _]),
                None,
            ) => {}
            _ => return Err(unsupported(&format!("such value for {name}"))),
        }
        Ok(Reply::value(name))
    }
}
