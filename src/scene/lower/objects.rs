//! The objects that a scene declares.

use std::collections::{BTreeMap, BTreeSet};

use super::buffers::{read_index_buffer, read_vertex_buffer};
use super::effects::{check_clone, read_effect};
use super::pictures::Painter;
use super::textures::{Surface, read_texture};
use crate::api::{BatchSpec, Call, Create, DeviceSpec, FontSpec, Glyph, Name, Object, TargetSpec};
use crate::scene::diagnostic::Flaw;
use crate::scene::syntax::{Context, Kind, Kinds, Node};

#[derive(Debug)]
pub struct Declared {
    pub name: Name,
    pub kind: Kind,
    pub object: Object,
    pub surface: Option<Surface>,
    /// The objects that it is made from.
    pub needs: BTreeSet<Name>,
    /// Its line, unless it is a default or comes from the suite.
    pub line: Option<u32>,
}

impl Declared {
    /// The call that makes it.
    pub fn create(&self, context: &Context) -> Result<Call, Flaw> {
        let glyphs = match &self.object {
            Object::Font(font) => font.glyphs.len(),
            _ => 0,
        };
        context
            .bytes_copied
            .spend((glyphs * size_of::<Glyph>()) as u64)?;
        Ok(Call::Create(Box::new(Create {
            name: self.name.clone(),
            object: self.object.clone(),
        })))
    }
}

/// Every object that a case can name.
#[derive(Debug, Default)]
pub struct Objects<'f> {
    own: Vec<Declared>,
    positions: BTreeMap<Name, usize>,
    /// The suite's, of which a case pays only for those that it names.
    shared: Option<&'f Objects<'f>>,
}

impl<'f> Objects<'f> {
    fn new(own: Vec<Declared>, shared: Option<&'f Self>) -> Self {
        let names = own.iter().map(|declared| declared.name.clone());
        Self {
            positions: names.zip(0..).collect(),
            own,
            shared,
        }
    }

    pub fn read(
        context: &Context,
        shared: Option<&'f Self>,
        painter: &mut Painter,
    ) -> Result<Self, Flaw> {
        // Names come first, because objects refer to each other in any order.
        let written = declarations(context.root())?;
        for (name, kind, node) in &written {
            if !context.names.declare(name, *kind) {
                let message =
                    format!("the name `{name}` is taken; all objects share one set of names");
                return Err(Flaw::new(message).or_at(node.key_span()));
            }
        }
        let mut all = Vec::new();
        let defaults = [
            (
                Name::device(),
                Kind::Device,
                Object::Device(DeviceSpec::default()),
            ),
            (
                Name::batch(),
                Kind::Batch,
                Object::Batch(BatchSpec::default()),
            ),
        ];
        for (name, kind, object) in defaults {
            if context.names.declare(&name, kind) {
                all.push(Declared {
                    name,
                    kind,
                    object,
                    surface: (kind == Kind::Device)
                        .then(|| Surface::plain(DeviceSpec::default().size)),
                    needs: BTreeSet::new(),
                    line: None,
                });
            } else if let Some((.., node)) = written
                .iter()
                .find(|entry| entry.0 == name && entry.1 != kind)
            {
                return Err(
                    Flaw::new(format!("the name `{name}` is taken by the default {name}"))
                        .or_at(node.key_span()),
                );
            }
        }
        for (name, kind, node) in written {
            let (object, surface) = read_object(kind, node, context, painter)?;
            check_clone(&object, &all).map_err(|flaw| flaw.or_at(node.at("clone_of").span()))?;
            if let (Object::Device(device), "device") = (&object, &*name) {
                painter.background = device.clear;
            }
            all.push(Declared {
                name,
                kind,
                object,
                surface,
                needs: context.names.take_used(),
                line: Some(node.line()),
            });
        }
        Ok(Self::new(all, shared))
    }

    /// Those that the file declares, for a suite to share.
    pub fn into_fixtures(mut self) -> (Objects<'static>, Kinds) {
        self.own
            .retain_mut(|declared| declared.line.take().is_some());
        let kinds = self
            .own
            .iter()
            .map(|declared| (declared.name.clone(), declared.kind));
        let kinds = kinds.collect();
        (Objects::new(self.own, None), kinds)
    }

    pub fn get(&self, name: &str) -> Option<&Declared> {
        match self.positions.get(name) {
            Some(position) => self.own.get(*position),
            None => self.shared?.get(name),
        }
    }

    /// Adds to `used` everything that those objects are made from.
    pub fn add_needs(&self, used: &mut BTreeSet<Name>) {
        let mut pending = Vec::from_iter(used.iter().filter_map(|name| self.get(name)));
        while let Some(declared) = pending.pop() {
            let new = declared
                .needs
                .iter()
                .filter(|name| used.insert((*name).clone()));
            pending.extend(new.filter_map(|name| self.get(name)));
        }
    }

    /// The file's own objects and the suite's that are `used`, in the order that they are made.
    pub fn in_order(&self, used: &BTreeSet<Name>) -> Vec<&Declared> {
        let mut all = Vec::new();
        if let Some(shared) = self.shared {
            let names = used
                .iter()
                .filter(|name| !self.positions.contains_key(*name));
            let positions: BTreeSet<_> = names
                .filter_map(|name| shared.positions.get(name))
                .collect();
            all.extend(positions.into_iter().map(|position| &shared.own[*position]));
        }
        all.extend(&self.own);
        all.sort_by_key(|declared| (declared.kind, &*declared.name != "device"));
        all
    }

    pub fn object(&self, name: &str) -> Option<&Object> {
        self.get(name).map(|declared| &declared.object)
    }
}

fn declarations<'c, 'a>(root: Node<'c, 'a>) -> Result<Vec<(Name, Kind, Node<'c, 'a>)>, Flaw> {
    let mut found = Vec::new();
    for (table, node) in root.entries()? {
        let kind = match table {
            "device" => {
                found.push((Name::device(), Kind::Device, node));
                continue;
            }
            "devices" => Some(Kind::Device),
            "batches" => Some(Kind::Batch),
            "textures" => Some(Kind::Texture),
            "targets" => Some(Kind::Target),
            "vertex_buffers" => Some(Kind::VertexBuffer),
            "index_buffers" => Some(Kind::IndexBuffer),
            "fonts" => Some(Kind::Font),
            "effects" => Some(Kind::Effect),
            "states" => None,
            _ => continue,
        };
        for (name, entry) in node.entries()? {
            found.push((
                name.into(),
                kind.map_or_else(|| state_kind(entry), Ok)?,
                entry,
            ));
        }
    }
    // Devices come first so that art knows the clear colour.
    found.sort_by_key(|entry| entry.1);
    Ok(found)
}

fn state_kind(entry: Node) -> Result<Kind, Flaw> {
    let keys = entry.entries()?;
    let kind = keys.first().and_then(|(key, _)| Kind::under(key).1.first());
    // Reading the state reports a wrong key properly.
    Ok(kind
        .copied()
        .filter(|kind| Kind::STATES.contains(kind))
        .unwrap_or(Kind::Blend))
}

fn read_object(
    kind: Kind,
    node: Node,
    context: &Context,
    painter: &Painter,
) -> Result<(Object, Option<Surface>), Flaw> {
    let samples = |samples| match (kind, samples) {
        (_, 1 | 4) | (Kind::Target, 2..=64) => Ok(samples),
        _ => Err(node
            .at("samples")
            .flaw("`samples` is 1 or 4, and a target may prefer up to 64")),
    };
    let at_size = |flaw: Flaw| flaw.or_at(node.at("size").span());
    Ok(match kind {
        Kind::Device => {
            let device: DeviceSpec = node.parse()?;
            let surface = Surface::plain(device.size);
            painter
                .reserve(device.size, samples(device.samples)?)
                .map_err(at_size)?;
            (Object::Device(device), Some(surface))
        }
        Kind::Target => {
            let target: TargetSpec = node.parse()?;
            let surface = Surface::new(target.size, target.format, target.mipmap);
            painter
                .reserve_surface(surface, samples(target.samples)?)
                .map_err(at_size)?;
            (Object::Target(target), Some(surface))
        }
        Kind::Texture => read_texture(node, painter)?,
        Kind::Batch => (Object::Batch(node.parse()?), None),
        Kind::VertexBuffer => (
            Object::VertexBuffer(read_vertex_buffer(node, context)?),
            None,
        ),
        Kind::IndexBuffer => (Object::IndexBuffer(read_index_buffer(node, context)?), None),
        Kind::Font => (Object::Font(read_font(node)?), None),
        Kind::Effect => (Object::Effect(read_effect(node)?), None),
        Kind::Blend | Kind::DepthStencil | Kind::Rasterizer | Kind::Sampler => {
            (Object::State(node.parse()?), None)
        }
    })
}

fn read_font(node: Node) -> Result<FontSpec, Flaw> {
    let mut font: FontSpec = node.parse()?;
    font.glyphs.sort_by_key(|glyph| glyph.char);
    if let Some(pair) = font
        .glyphs
        .windows(2)
        .find(|pair| pair[0].char == pair[1].char)
    {
        return Err(node
            .at("glyphs")
            .flaw(format!("{:?} has two glyphs", pair[0].char)));
    }
    if let Some(glyph) = font.glyphs.iter().find(|glyph| glyph.char.len_utf16() > 1) {
        return Err(node.at("glyphs").flaw(format!(
            "{:?} is above U+FFFF, which XNA's fonts cannot hold",
            glyph.char
        )));
    }
    Ok(font)
}
