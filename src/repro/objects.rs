//! Making objects.

use super::Inexpressible;
use super::literal::{Literal, member};
use super::memory;
use super::method::{Code, Method, Role};
use super::syntax::{self, list};
use crate::api::{
    BatchSpec, Call, Create, DeviceSpec, EffectSpec, FontSpec, Glyph, Image, Name, Object,
    Property, RawTextureSpec, RenderTargetUsage, SavedSpec, StateSpec, StreamSpec, SurfaceFormat,
    TargetSpec, TextureSpec,
};

impl Method<'_> {
    pub fn create(&mut self, Create { name, object }: &Create) -> Code {
        let (type_name, value) = match object {
            Object::Device(device) => return self.device(name, device),
            Object::Texture(texture) => return self.texture(name, texture),
            Object::RawTexture(texture) => return self.raw_texture(name, texture),
            Object::VertexBuffer(buffer) => return self.vertex_buffer(name, buffer),
            Object::IndexBuffer(buffer) => return self.index_buffer(name, buffer),
            Object::Saved(saved) => return self.saved(name, saved),
            Object::Effect(effect) if effect.clone_of.is_some() => {
                return self.cloned(name, effect);
            }
            Object::Stream(StreamSpec { device, file }) => {
                let (device, bytes) = (
                    self.named_or_null(device.0.as_ref())?,
                    memory::array(file, 1)?,
                );
                (
                    "Texture2D".into(),
                    format!("Texture2D.FromStream({device}, new MemoryStream({bytes}))"),
                )
            }
            Object::Batch(BatchSpec { device, deviceless }) => {
                if *deviceless {
                    return Err(Inexpressible::NotXna);
                }
                let device = self.named_or_null(device.0.as_ref())?;
                ("SpriteBatch".into(), format!("new SpriteBatch({device})"))
            }
            Object::Target(target) => ("RenderTarget2D".into(), self.target(target)?),
            Object::Font(font) => ("SpriteFont".into(), self.font(font)?),
            Object::Effect(effect) => self.effect(name, effect)?,
            Object::State(state) => match state {
                StateSpec::Blend(patch) => self.typed_state("BlendState", patch)?,
                StateSpec::DepthStencil(patch) => self.typed_state("DepthStencilState", patch)?,
                StateSpec::Rasterizer(patch) => self.typed_state("RasterizerState", patch)?,
                StateSpec::Sampler(patch) => self.typed_state("SamplerState", patch)?,
            },
        };
        let mut lines = Vec::new();
        let made = self.assign(&mut lines, (name, Role::Itself), &type_name, &value);
        if self.reads(name, Property::DisposingEvents) {
            let count = self.assign(&mut lines, (name, Role::DisposingEvents), "int", "0");
            lines.push(format!("{made}.Disposing += delegate {{ {count}++; }};"));
        }
        Ok(lines)
    }

    fn typed_state(&self, name: &str, patch: &impl serde::Serialize) -> Code<(String, String)> {
        Ok((name.into(), self.new_state(name, patch)?))
    }

    fn makes(&self, is_wanted: impl Fn(&Call) -> bool) -> bool {
        self.plan.script.distinct().iter().any(is_wanted)
    }

    fn reads(&self, name: &Name, property: Property) -> bool {
        self.makes(
            |call| matches!(call, Call::Get(get) if get.of == *name && get.property == property),
        )
    }

    fn device(&mut self, name: &Name, spec: &DeviceSpec) -> Code {
        let DeviceSpec {
            size,
            clear,
            profile,
            depth_format,
            samples,
            back_buffer,
        } = *spec;
        let mut settings = vec![format!("GraphicsProfile = {}", member(profile))];
        if back_buffer {
            settings.extend([
                format!("PreferredBackBufferWidth = {}", size[0]),
                format!("PreferredBackBufferHeight = {}", size[1]),
                format!("PreferredDepthStencilFormat = {}", member(depth_format)),
            ]);
        }
        let (mut lines, game) = (Vec::new(), self.new_game);
        let manager = format!("new GraphicsDeviceManager({game}) {{ {} }}", list(settings));
        let manager = self.local(&mut lines, "manager", &manager);
        if back_buffer && samples > 1 {
            // MonoGame's later windows would be multisampled too.
            self.leaves_traces = true;
            let [sender, event] = ["sender", "e"].map(|name| self.identifiers.fresh(name));
            lines.push(format!(
                "{manager}.PreparingDeviceSettings += ({sender}, {event}) =>\n    \
                 {event}.GraphicsDeviceInformation.PresentationParameters.MultiSampleCount = {samples};"
            ));
        }
        lines.push(format!(
            "((IGraphicsDeviceManager){manager}).CreateDevice();"
        ));
        let device = format!("{manager}.GraphicsDevice");
        let device = self.assign(&mut lines, (name, Role::Itself), "GraphicsDevice", &device);
        if !back_buffer {
            if samples > 1 || self.makes(is_multisampled_target) {
                lines.push(format!("UseUpTextureNumbers({device});"));
            }
            let screen = self.target(&TargetSpec {
                device: name.clone(),
                size,
                depth_format,
                samples,
                usage: RenderTargetUsage::PreserveContents,
                format: SurfaceFormat::Color,
                mipmap: false,
            })?;
            let screen = self.assign(&mut lines, (name, Role::Screen), "RenderTarget2D", &screen);
            lines.push(format!("{device}.SetRenderTarget({screen});"));
        }
        lines.push(format!("{device}.Clear({});", clear.csharp()));
        if self.draws_with_implied_effect(name, |_| true) {
            let effect = format!("new BasicEffect({device}) {{ VertexColorEnabled = true }}");
            self.assign(
                &mut lines,
                (name, Role::ImpliedEffect),
                "BasicEffect",
                &effect,
            );
        }
        Ok(lines)
    }

    /// Whether the case draws primitives on this device with no effect, and with such a texture.
    pub fn draws_with_implied_effect(
        &self,
        device: &Name,
        fits: fn(&Option<Name>) -> bool,
    ) -> bool {
        self.makes(|call| {
            matches!(call, Call::DrawPrimitives(draw)
                if draw.device == *device && draw.effect.is_none() && fits(&draw.texture))
        })
    }

    fn texture(&mut self, name: &Name, spec: &TextureSpec) -> Code {
        let TextureSpec {
            device,
            mipmap,
            levels,
        } = spec;
        let device = self.named(device.0.as_ref().ok_or(Inexpressible::NotXna)?)?;
        let [width, height] = levels.first().map_or([0; 2], |level| level.size());
        let rest = if *mipmap {
            ", true, SurfaceFormat.Color"
        } else {
            ""
        };
        let value = format!("new Texture2D({device}, {width}, {height}{rest})");
        let mut lines = Vec::new();
        let texture = self.assign(&mut lines, (name, Role::Itself), "Texture2D", &value);
        for (level, image) in (0..).zip(levels) {
            lines.extend(self.set_data(&texture, level, image)?);
        }
        Ok(lines)
    }

    fn raw_texture(&mut self, name: &Name, spec: &RawTextureSpec) -> Code {
        let RawTextureSpec {
            device,
            size: [width, height],
            format,
            mipmap,
            levels,
        } = spec;
        let (device, format) = (self.named_or_null(device.0.as_ref())?, member(*format));
        let value = format!("new Texture2D({device}, {width}, {height}, {mipmap}, {format})");
        let mut lines = Vec::new();
        let texture = self.assign(&mut lines, (name, Role::Itself), "Texture2D", &value);
        for (level, bytes) in levels.iter().enumerate() {
            let (data, count) = (memory::array(bytes, 1)?, bytes.len());
            lines.push(format!(
                "{texture}.SetData({level}, null, {data}, 0, {count});"
            ));
        }
        Ok(lines)
    }

    pub fn set_data(&mut self, texture: &str, level: u32, image: &Image) -> Code {
        let (texels, count) = (self.texels(image)?, image.pixels().len());
        Ok(vec![match level {
            0 => format!("{texture}.SetData({texels});"),
            _ => format!("{texture}.SetData({level}, null, {texels}, 0, {count});"),
        }])
    }

    fn target(&self, spec: &TargetSpec) -> Code<String> {
        let TargetSpec {
            device,
            size: [width, height],
            depth_format,
            samples,
            usage,
            format,
            mipmap,
        } = spec;
        Ok(format!(
            "new RenderTarget2D({}, {width}, {height}, {mipmap}, {}, {}, {}, {})",
            self.named(device)?,
            member(*format),
            member(*depth_format),
            if *samples > 1 { *samples } else { 0 },
            member(*usage),
        ))
    }

    fn font(&self, spec: &FontSpec) -> Code<String> {
        let FontSpec {
            texture,
            line_spacing,
            spacing,
            default_character,
            glyphs,
        } = spec;
        let each = |type_name: &str, part: fn(&Glyph) -> String| {
            let parts = list(glyphs.iter().map(part));
            format!("new List<{type_name}> {{ {parts} }}")
        };
        let characters = String::from_iter(glyphs.iter().map(|glyph| glyph.char));
        let arguments = syntax::column([
            format!("bounds: {}", each("Rectangle", |it| it.bounds.csharp())),
            format!("cropping: {}", each("Rectangle", |it| it.cropping.csharp())),
            format!("kerning: {}", each("Vector3", |it| it.kerning.csharp())),
            format!(
                "lineSpacing: {line_spacing}, spacing: {}, defaultCharacter: {}",
                spacing.csharp(),
                character_or_null(default_character.as_ref())?
            ),
        ]);
        Ok(format!(
            "NewFont({}, characters: {},{arguments})",
            self.named(texture)?,
            syntax::string(&characters)
        ))
    }

    fn saved(&mut self, name: &Name, spec: &SavedSpec) -> Code {
        let SavedSpec {
            texture,
            jpeg,
            size: [width, height],
        } = spec;
        let (texture, mut lines) = (self.named(texture)?, Vec::new());
        let file = self.local(&mut lines, "file", "new MemoryStream()");
        let method = if *jpeg { "SaveAsJpeg" } else { "SaveAsPng" };
        lines.push(format!("{texture}.{method}({file}, {width}, {height});"));
        let value = format!(
            "Texture2D.FromStream({texture}.GraphicsDevice, new MemoryStream({file}.ToArray()))"
        );
        self.assign(&mut lines, (name, Role::Itself), "Texture2D", &value);
        Ok(lines)
    }

    fn cloned(&mut self, name: &Name, spec: &EffectSpec) -> Code {
        let (kind, mut lines) = (spec.kind, Vec::new());
        let value = format!(
            "({kind}){}.Clone()",
            self.named_or_null(spec.clone_of.as_ref())?
        );
        let clone = self.assign(&mut lines, (name, Role::Itself), &kind.to_string(), &value);
        let edits = self.parameters(kind, &spec.parameters)?;
        lines.extend(edits.iter().map(|edit| format!("{clone}.{edit};")));
        Ok(lines)
    }

    fn effect(&self, name: &Name, spec: &EffectSpec) -> Code<(String, String)> {
        let EffectSpec {
            device,
            kind,
            parameters,
            slot: _,
            clone_of: _,
            value: _,
            sampler: _,
            blend: _,
        } = spec;
        if !kind.is_stock() {
            return Err(Inexpressible::CustomEffect);
        }
        let type_name = match self.reads(name, Property::Applies) {
            true => format!("Counting{kind}"),
            false => kind.to_string(),
        };
        let mut value = format!("new {type_name}({})", self.named(device)?);
        match self.parameters(*kind, parameters)? {
            none if none.is_empty() => {}
            some => value += &format!(" {{ {} }}", list(some)),
        }
        Ok((type_name, value))
    }
}

fn is_multisampled_target(call: &Call) -> bool {
    matches!(call, Call::Create(create) if matches!(&create.object, Object::Target(target) if target.samples > 1))
}

pub fn character_or_null(letter: Option<&char>) -> Code<String> {
    letter.map_or(Ok("null".into()), |letter| {
        syntax::character(*letter).ok_or(Inexpressible::ImpossibleValue)
    })
}
