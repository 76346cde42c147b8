//! The arguments of constructors, `SetData` and `GetData`, to and from their fields.

use serde_json::{Map, Value, json};

use super::field::Group;
use super::trace::table;
use crate::api::{Bytes, Call, Name, Object, Rect, Size, SurfaceFormat, mip_size, wire_value};

/// The call's group, and its arguments as the longest overload takes them.
pub fn arguments(
    call: &Call,
    size_of: impl FnOnce(&Name) -> Option<Size>,
) -> Option<(Group, Value)> {
    let (group, texture, level, rect, (data, element), start, count) = match call {
        Call::Create(create) => return constructor(&create.object),
        Call::SetData(set) => {
            let array = (Bytes::from(set.image.rgba().to_vec()), 4);
            (
                Group::SetData,
                &set.texture,
                set.level,
                None,
                array,
                0,
                None,
            )
        }
        Call::WriteData(given) | Call::ReadData(given) => (
            match call {
                Call::WriteData(_) => Group::SetData,
                _ => Group::GetData,
            },
            &given.texture,
            given.level.unwrap_or(0) as u32,
            given.rect.given().copied(),
            (given.data.0.clone()?, given.element.max(1)),
            given.start.unwrap_or(0),
            given.count,
        ),
        _ => return None,
    };
    let rect = rect.or_else(|| Some(Rect::of_size(mip_size(size_of(texture)?, level))))?;
    let count = count.unwrap_or(data.len() as i32 / element as i32);
    let arguments = json!({
        "texture": texture, "overload": "region", "level": level,
        "origin": [rect.x, rect.y], "size": [rect.width, rect.height],
        "data": data, "element": element, "start": start, "count": count,
    });
    Some((group, arguments))
}

fn constructor(object: &Object) -> Option<(Group, Value)> {
    let (format, mipmap) = match object {
        Object::Target(target) => return Some((Group::NewTarget, wire_value(target))),
        Object::Texture(texture) => (SurfaceFormat::Color, texture.mipmap),
        Object::RawTexture(texture) => (texture.format, texture.mipmap),
        _ => return None,
    };
    let arguments = json!({ "format": format, "mipmap": mipmap });
    Some((Group::NewTexture, arguments))
}

/// The call in its wire form, but with these arguments.
pub fn with_arguments(call: &Call, mut arguments: Map<String, Value>) -> Value {
    let Call::Create(create) = call else {
        let halves = ["origin", "size"].map(|key| arguments.swap_remove(key).unwrap_or_default());
        let rect = halves.iter().filter_map(Value::as_array).flatten();
        arguments.insert("rect".into(), rect.cloned().collect());
        return match call {
            Call::ReadData(_) => json!({ "read_data": arguments }),
            _ => json!({ "write_data": arguments }),
        };
    };
    let (kind, mut all) = match &create.object {
        Object::Texture(texture) => {
            let levels = texture.levels.iter();
            let bytes: Vec<_> = levels
                .map(|level| Bytes::from(level.rgba().to_vec()))
                .collect();
            let size = texture.levels.first().map(|level| level.size());
            let rest = json!({ "device": texture.device, "size": size, "levels": bytes });
            ("raw_texture", table(rest))
        }
        Object::RawTexture(texture) => ("raw_texture", table(wire_value(texture))),
        _ => ("target", Map::new()),
    };
    all.extend(arguments);
    json!({ "create": { "name": create.name, "object": { kind: all } } })
}
