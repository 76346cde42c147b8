//! Each call as C# statements.

use super::Inexpressible;
use super::literal::Literal;
use super::method::{Code, Method};
use super::syntax::{self, list};
use crate::api::{
    Apply, Arg, Begin, Call, Clear, ClearOverload, Draw, DrawOverload, DrawString, End, Name,
    Object, Present, ReadLevel, ResetDevice, SetData,
};
use crate::scene::Expected;

/// An argument that the overload may not take.
pub fn optional(value: &Option<impl Literal>) -> Option<String> {
    value.as_ref().map(Literal::csharp)
}

/// The argument of `DrawString` and `MeasureString`.
pub fn text(text: Option<&str>, is_builder: bool) -> String {
    match (text.map(syntax::string), is_builder) {
        (Some(text), false) => text,
        (Some(text), true) => format!("new StringBuilder({text})"),
        (None, false) => "(string)null".into(),
        (None, true) => "(StringBuilder)null".into(),
    }
}

// Arguments are taken apart in full, here and in the other files, so that a new one is a compile error.
impl Method<'_> {
    pub fn call(&mut self, call: &Call, expected: &Expected) -> Code {
        match call {
            Call::Create(create) => self.create(create),
            Call::Begin(begin) => self.begin(begin),
            Call::Draw(draw) => self.draw(draw),
            Call::DrawString(draw) => self.draw_string(draw),
            Call::MeasureString(measure) => self.measure_string(measure, expected),
            Call::End(End { batch }) => self.invoke(batch, "End", []),
            Call::Set(set) => self.set(set),
            Call::Clear(clear) => self.clear(clear),
            Call::DrawPrimitives(draw) => self.draw_primitives(draw),
            Call::Apply(Apply { effect, pass }) => Ok(vec![apply(&self.named(effect)?, *pass)]),
            Call::Present(Present { device }) => self.invoke(device, "Present", []),
            Call::SetData(SetData {
                texture,
                level,
                image,
            }) => self.set_data(&self.named(texture)?, *level, image),
            Call::WriteData(transfer) => self.transfer("SetData", transfer, expected),
            Call::ReadData(transfer) => self.transfer("GetData", transfer, expected),
            Call::WriteBuffer(transfer) => self.buffer_transfer("SetData", transfer, expected),
            Call::ReadBuffer(transfer) => self.buffer_transfer("GetData", transfer, expected),
            Call::DrawBuffers(draw) => self.draw_buffers(draw),
            Call::ReadLevel(ReadLevel { texture, level }) => {
                self.read_pixels(texture, *level, expected)
            }
            Call::ResetDevice(reset) => self.reset(reset),
            Call::Parameter(parameter) => self.parameter(parameter, expected),
            Call::Technique(_) => Err(Inexpressible::CustomEffect),
            Call::ReadBackBuffer(transfer) => {
                self.transfer("GetBackBufferData", transfer, expected)
            }
            Call::Edit(edit) => self.edit(edit),
            Call::Get(get) => self.get(get, expected),
            Call::ReadPixels(name) => self.read_pixels(name, 0, expected),
            Call::Dispose(name) => {
                self.note_change(name);
                self.invoke(name, "Dispose", [])
            }
            Call::Release(_) | Call::Refuse(_) => Err(Inexpressible::Instrumented),
            Call::Batcher(_) | Call::Pool(_) => Err(Inexpressible::NotXna),
        }
    }

    /// Presets are static, and a device's getters may return them.
    pub fn note_change(&mut self, of: &Name) {
        self.leaves_traces |= matches!(self.object(of), None | Some(Object::Device(_)));
    }

    /// The loader has filled in exactly the arguments that the overload takes.
    fn invoke<const N: usize>(
        &self,
        object: &Name,
        method: &str,
        arguments: [Option<String>; N],
    ) -> Code {
        let arguments = list(arguments.into_iter().flatten());
        let object = self.named(object)?;
        Ok(vec![format!("{object}.{method}({arguments});")])
    }

    pub fn nullable(&self, name: &Arg<Name>) -> Code<Option<String>> {
        let name = name.present().map(|name| self.named_or_null(name));
        name.transpose()
    }

    fn begin(&self, begin: &Begin) -> Code {
        let Begin {
            batch,
            overload: _,
            sort,
            blend,
            sampler,
            depth_stencil,
            rasterizer,
            effect,
            transform,
        } = begin;
        let arguments = [
            optional(sort),
            self.state("BlendState", blend)?,
            self.state("SamplerState", sampler)?,
            self.state("DepthStencilState", depth_stencil)?,
            self.state("RasterizerState", rasterizer)?,
            self.nullable(effect)?,
            transform.as_ref().map(|matrix| matrix.csharp()),
        ];
        self.invoke(batch, "Begin", arguments)
    }

    fn draw(&self, draw: &Draw) -> Code {
        let Draw {
            batch,
            overload,
            texture,
            position,
            dest,
            source,
            color,
            rotation,
            origin,
            scale,
            effects,
            layer_depth,
        } = draw;
        if *overload >= Some(DrawOverload::CnaXy) {
            return Err(Inexpressible::NotXna);
        }
        let arguments = [
            Some(self.named_or_null(texture.0.as_ref())?),
            optional(position),
            optional(dest),
            (source.present()).map(|source| source.map_or("null".into(), Literal::csharp)),
            Some(color.csharp()),
            optional(rotation),
            optional(origin),
            optional(scale),
            optional(effects),
            optional(layer_depth),
        ];
        self.invoke(batch, "Draw", arguments)
    }

    fn draw_string(&self, draw: &DrawString) -> Code {
        let DrawString {
            batch,
            overload: _,
            font,
            text: words,
            builder,
            position,
            color,
            rotation,
            origin,
            scale,
            effects,
            layer_depth,
        } = draw;
        let arguments = [
            Some(self.named_or_null(font.0.as_ref())?),
            Some(text(words.0.as_deref(), *builder)),
            Some(position.csharp()),
            Some(color.csharp()),
            optional(rotation),
            optional(origin),
            optional(scale),
            optional(effects),
            optional(layer_depth),
        ];
        self.invoke(batch, "DrawString", arguments)
    }

    fn reset(&mut self, ResetDevice { device, size }: &ResetDevice) -> Code {
        let Some([width, height]) = size else {
            return self.invoke(device, "Reset", []);
        };
        let (device, mut lines) = (self.named(device)?, Vec::new());
        let copy = format!("{device}.PresentationParameters.Clone()");
        let parameters = self.local(&mut lines, "parameters", &copy);
        lines.push(format!("{parameters}.BackBufferWidth = {width};"));
        lines.push(format!("{parameters}.BackBufferHeight = {height};"));
        lines.push(format!("{device}.Reset({parameters});"));
        Ok(lines)
    }

    fn clear(&self, clear: &Clear) -> Code {
        let Clear {
            device,
            overload,
            color,
            depth,
            stencil,
        } = clear;
        if *overload == Some(ClearOverload::Color) {
            return self.invoke(device, "Clear", [optional(color)]);
        }
        let planes = [
            color.map(|_| "ClearOptions.Target"),
            depth.map(|_| "ClearOptions.DepthBuffer"),
            stencil.map(|_| "ClearOptions.Stencil"),
        ];
        let arguments = [
            Vec::from_iter(planes.into_iter().flatten()).join(" | "),
            color.unwrap_or_default().csharp(),
            optional(depth).unwrap_or("1".into()),
            stencil.unwrap_or(0).csharp(),
        ];
        self.invoke(device, "Clear", arguments.map(Some))
    }
}

pub fn apply(effect: &str, pass: u32) -> String {
    // C# has no `uint` indexer here, and any pass this high is out of range alike.
    let pass = i32::try_from(pass).unwrap_or(i32::MAX);
    format!("{effect}.CurrentTechnique.Passes[{pass}].Apply();")
}
