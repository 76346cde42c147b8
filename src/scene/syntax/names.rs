//! The names that a scene declares, and checking each use of one.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::api::{BlendState, DepthStencilState, Name, RasterizerState, SamplerState, State, form};
use crate::scene::diagnostic::Flaw;

/// What a name stands for, in the order that objects are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Device,
    Batch,
    Texture,
    Target,
    VertexBuffer,
    IndexBuffer,
    Font,
    Effect,
    Blend,
    DepthStencil,
    Rasterizer,
    Sampler,
}

impl Kind {
    pub const STATES: &[Self] = &[
        Self::Blend,
        Self::DepthStencil,
        Self::Rasterizer,
        Self::Sampler,
    ];

    /// What a name under this key is called, and what it may stand for; nothing means anything.
    pub fn under(key: &str) -> (&'static str, &'static [Self]) {
        match key {
            "device" => ("device", &[Self::Device]),
            "batch" => ("batch", &[Self::Batch]),
            "texture" | "texture2" | "vertex_texture" | "saved" => {
                ("texture", &[Self::Texture, Self::Target])
            }
            "render_targets" => ("render target", &[Self::Target]),
            "release" => ("texture", &[Self::Texture]),
            "buffer" => ("buffer", &[Self::VertexBuffer, Self::IndexBuffer]),
            "vertex_buffers" => ("vertex buffer", &[Self::VertexBuffer]),
            "index_buffer" => ("buffer of indices", &[Self::IndexBuffer]),
            "font" => ("font", &[Self::Font]),
            "effect" | "clone_of" => ("effect", &[Self::Effect]),
            "blend" => ("blend state", &[Self::Blend]),
            "depth_stencil" => ("depth-stencil state", &[Self::DepthStencil]),
            "rasterizer" => ("rasterizer state", &[Self::Rasterizer]),
            "sampler" | "vertex_sampler" => ("sampler state", &[Self::Sampler]),
            _ => ("object", &[]),
        }
    }
}

/// Each preset's kind, full name and type.
fn presets() -> impl Iterator<Item = (Kind, &'static str, &'static str)> {
    fn of<S: State>(kind: Kind) -> impl Iterator<Item = (Kind, &'static str, &'static str)> {
        S::PRESETS
            .iter()
            .map(move |preset| (kind, preset.0, S::TYPE))
    }
    (of::<BlendState>(Kind::Blend))
        .chain(of::<DepthStencilState>(Kind::DepthStencil))
        .chain(of::<RasterizerState>(Kind::Rasterizer))
        .chain(of::<SamplerState>(Kind::Sampler))
}

fn preset_kind(name: &str) -> Option<Kind> {
    presets()
        .find(|preset| preset.1 == name)
        .map(|preset| preset.0)
}

pub type Kinds = BTreeMap<Name, Kind>;

#[derive(Default)]
pub struct Names<'a> {
    /// The suite's objects, which the scene's own hide.
    pub shared: Option<&'a Kinds>,
    declared: RefCell<Kinds>,
    used: RefCell<BTreeSet<Name>>,
}

impl Names<'_> {
    /// Declares a name, unless it is taken by a preset or by another object of this file.
    pub fn declare(&self, name: &Name, kind: Kind) -> bool {
        let mut declared = self.declared.borrow_mut();
        let is_free = !declared.contains_key(name) && preset_kind(name).is_none();
        if is_free {
            declared.insert(name.clone(), kind);
        }
        is_free
    }

    fn object(&self, name: &str) -> Option<(Name, Kind)> {
        let declared = self.declared.borrow();
        let found = (declared.get_key_value(name)).or_else(|| self.shared?.get_key_value(name));
        found.map(|(name, kind)| (name.clone(), *kind))
    }

    /// The kind of a declared object, or of a preset by its full name.
    pub fn kind_of(&self, name: &str) -> Option<Kind> {
        (self.object(name).map(|object| object.1)).or_else(|| preset_kind(name))
    }

    /// The declared objects named since this was last asked.
    pub fn take_used(&self) -> BTreeSet<Name> {
        self.used.take()
    }

    /// Checks a name written under `key`, and gives a preset its full name.
    pub fn resolve<'t>(&self, key: &str, text: &'t str) -> Result<&'t str, Flaw> {
        let (what, kinds) = Kind::under(key);
        let fits = |kind: &Kind| kinds.is_empty() || kinds.contains(kind);
        let object = self.object(text);
        if let Some((name, _)) = object.as_ref().filter(|(_, kind)| fits(kind)) {
            self.used.borrow_mut().insert(name.clone());
            return Ok(text);
        }
        let fitting = || presets().filter(|preset| fits(&preset.0));
        for (_, name, type_name) in fitting() {
            if form::unqualified(name, type_name)
                .eq_ignore_ascii_case(form::unqualified(text, type_name))
            {
                return Ok(name);
            }
        }
        if object.is_some() {
            return Err(Flaw::new(format!("`{text}` is not a {what}")));
        }
        let declared = self.declared.borrow();
        let shared = self.shared.into_iter().flatten();
        let objects = (declared.iter())
            .chain(shared.filter(|(name, _)| !declared.contains_key(*name)))
            .filter(|(_, kind)| fits(kind))
            .map(|(name, _)| &**name);
        let presets = fitting().map(|(_, name, type_name)| form::unqualified(name, type_name));
        Err(Flaw::new(form::unknown(what, text, objects.chain(presets))))
    }
}
