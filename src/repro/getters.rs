//! Reading values, and comparing them as `judge::values` does.

use serde_json::Value;

use super::Inexpressible;
use super::calls::{optional, text};
use super::literal::{Literal, floats, member};
use super::method::{Code, Method, Role};
use super::objects::character_or_null;
use super::setters::{late_bound, literal, parsed, state_value};
use super::syntax::{self, pascal_case};
use crate::api::{
    BlendState, Color, DepthStencilState, Get, Matrix, MeasureString, Name, Object, Parameter,
    Property, RasterizerState, Real, Rect, SamplerState, Size, State, StateSpec, SurfaceFormat,
    Vector2, Viewport, wire_value,
};
use crate::judge::values::MASKS;
use crate::scene::{Expectation, Expected};

/// The checks of one step. Each is labelled with the expression that it reads.
pub struct Checks {
    step: u32,
    pub lines: Vec<String>,
}

impl Checks {
    pub fn of(expected: &Expected) -> Self {
        Self {
            step: expected.step.number,
            lines: Vec::new(),
        }
    }

    fn add(&mut self, helper: &str, expected: &str, actual: &str) {
        let label = syntax::string(&format!("step {}, {actual}", self.step));
        self.lines
            .push(format!("{helper}({label}, {expected}, {actual});"));
    }

    pub fn equal(&mut self, expected: &str, actual: &str) {
        self.add("ExpectValue", expected, actual);
    }

    fn near(&mut self, expected: f32, actual: &str) {
        self.add("ExpectFloat", &Real(expected).csharp(), actual);
    }

    fn text(&mut self, expected: &Value, actual: &str) -> Code<()> {
        let text = parsed::<Option<String>>(expected)?;
        self.equal(
            &text.map_or("null".into(), |it| syntax::string(&it)),
            actual,
        );
        Ok(())
    }

    /// A property of a state, or the one that a device has under the same key.
    fn setting(&mut self, key: &str, expected: &Value, actual: &str) -> Code<()> {
        match expected.as_i64() {
            Some(mask) if MASKS.contains(&key) => {
                self.equal(&format!("{:#04x}", mask as u8), &format!("{actual} & 0xff"))
            }
            _ if key.ends_with("_bias") => {
                self.add("ExpectFloat", &state_value(key, expected)?, actual)
            }
            _ => self.equal(&state_value(key, expected)?, actual),
        }
        Ok(())
    }

    fn state<S: State>(&mut self, expected: &Value, actual: &str) -> Code<()> {
        let known = wire_value(S::default());
        match expected {
            Value::Null => self.equal("null", actual),
            Value::Object(table) => {
                for (key, value) in table {
                    let property = format!("{actual}.{}", pascal_case(key));
                    match known.get(key) {
                        Some(_) => self.setting(key, value, &property)?,
                        None if key == "name" => self.text(value, &property)?,
                        None => return Err(Inexpressible::ImpossibleValue),
                    }
                }
            }
            _ => return Err(Inexpressible::ImpossibleValue),
        }
        Ok(())
    }
}

/// Reads `actual`, and checks it if the step expects a value.
fn read(
    actual: &str,
    expected: &Expected,
    check: impl FnOnce(&mut Checks, &Value) -> Code<()>,
) -> Code {
    let Expectation::Value(value) = &expected.expectation else {
        return Ok(vec![format!("GC.KeepAlive({actual});")]);
    };
    let mut checks = Checks::of(expected);
    check(&mut checks, &value.value)?;
    Ok(checks.lines)
}

impl Method<'_> {
    pub fn measure_string(&mut self, measure: &MeasureString, expected: &Expected) -> Code {
        let MeasureString {
            font,
            text: words,
            builder,
        } = measure;
        let words = text(words.0.as_deref(), *builder);
        let call = format!("{}.MeasureString({words})", self.named(font)?);
        read(&call, expected, |checks, value| {
            let size = self.local(&mut checks.lines, "size", &call);
            let [width, height] = parsed::<Vector2>(value)?;
            checks.near(width.0, &format!("{size}.X"));
            checks.near(height.0, &format!("{size}.Y"));
            Ok(())
        })
    }

    pub fn parameter(&mut self, parameter: &Parameter, expected: &Expected) -> Code {
        let Parameter {
            effect,
            name,
            index,
            value,
            texture,
            // The loader allows these only with a custom effect, which has no C#.
            item: _,
            r#type: _,
            count: _,
            read: _,
        } = parameter;
        let key = name.as_deref().map(syntax::string).or(optional(index));
        let found = format!(
            "{}.Parameters[{}]",
            self.named(effect)?,
            key.ok_or(Inexpressible::ImpossibleValue)?
        );
        let mut checks = Checks::of(expected);
        let found = self.local(&mut checks.lines, "parameter", &found);
        let numbers = Vec::from_iter(value.iter().flatten().map(|number| number.0));
        // The casts keep C# from choosing the overload for an `int`, or finding several for null.
        let argument = match (numbers.len(), numbers[..].try_into()) {
            (0, _) => self
                .nullable(texture)?
                .map(|texture| format!("(Texture){texture}")),
            (1, _) => Some(format!("(float){}", floats(&numbers))),
            (_, Ok(matrix)) => Some(Matrix(matrix).csharp()),
            (count, _) => Some(format!("new Vector{count}({})", floats(&numbers))),
        };
        let setter = |argument| format!("if ({found} != null) {found}.SetValue({argument});");
        checks.lines.extend(argument.map(setter));
        if let Expectation::Value(name) = &expected.expectation {
            checks.text(
                &name.value,
                &format!("{found} == null ? null : {found}.Name"),
            )?;
        }
        Ok(checks.lines)
    }

    /// The expression for the rectangle of a texture, a target or a device's back buffer.
    pub fn bounds(&self, name: &Name) -> Code<String> {
        let object = self.named(name)?;
        Ok(match self.object(name) {
            Some(Object::Device(_)) => format!("{object}.PresentationParameters.Bounds"),
            _ => format!("{object}.Bounds"),
        })
    }

    pub fn get(&mut self, get: &Get, expected: &Expected) -> Code {
        let actual = self.getter(get)?;
        read(&actual, expected, |checks, value| {
            self.compare(get, value, &actual, checks)
        })
    }

    fn getter(&self, Get { of, property, slot }: &Get) -> Code<String> {
        let (object, name) = (self.named(of)?, pascal_case(&property.to_string()));
        Ok(match property {
            Property::Blend | Property::DepthStencil | Property::Rasterizer => {
                format!("{object}.{name}State")
            }
            Property::Sampler | Property::VertexSampler => format!("{object}.{name}States[{slot}]"),
            Property::Texture | Property::VertexTexture => format!("{object}.{name}s[{slot}]"),
            Property::Size => self.bounds(of)?,
            Property::RenderTargets => format!("{object}.GetRenderTargets()"),
            Property::MultiSampleMask | Property::ReferenceStencil => {
                format!("(int){}.{name}", late_bound(&object))
            }
            Property::VertexBuffers => {
                format!(
                    "((VertexBufferBinding[]){}.GetVertexBuffers())",
                    late_bound(&object)
                )
            }
            Property::IndexBuffer => format!("{object}.Indices"),
            Property::Properties => object,
            Property::DisposingEvents => self.variable(of, Role::DisposingEvents)?,
            Property::Viewport
            | Property::ScissorRectangle
            | Property::BlendFactor
            | Property::Name
            | Property::Tag
            | Property::IsDisposed
            | Property::DefaultCharacter
            | Property::Format
            | Property::LevelCount
            | Property::Applies => format!("{object}.{name}"),
            Property::DrawCalls | Property::SpriteCount | Property::IsFreed => {
                return Err(Inexpressible::Instrumented);
            }
        })
    }

    fn compare(&mut self, get: &Get, value: &Value, actual: &str, checks: &mut Checks) -> Code<()> {
        let state = self
            .state_type(&get.of)
            .filter(|_| get.property == Property::Properties);
        match state.unwrap_or(get.property) {
            Property::Blend => checks.state::<BlendState>(value, actual)?,
            Property::DepthStencil => checks.state::<DepthStencilState>(value, actual)?,
            Property::Rasterizer => checks.state::<RasterizerState>(value, actual)?,
            Property::Sampler | Property::VertexSampler => {
                checks.state::<SamplerState>(value, actual)?
            }
            Property::Format => checks.equal(&member(parsed::<SurfaceFormat>(value)?), actual),
            Property::Size => checks.equal(&Rect::of_size(parsed::<Size>(value)?).csharp(), actual),
            Property::Texture | Property::VertexTexture | Property::IndexBuffer => {
                let object = match parsed::<Option<Name>>(value)? {
                    Some(name) => self.returned_object(get.property, &name)?,
                    None => "null".into(),
                };
                checks.equal("true", &format!("{actual} == {object}"));
            }
            Property::RenderTargets | Property::VertexBuffers => {
                self.bindings(get, value, actual, checks)?
            }
            Property::Viewport => {
                let viewport = parsed::<Viewport>(value)?;
                checks.equal(&viewport.rect.csharp(), &format!("{actual}.Bounds"));
                checks.near(viewport.min_depth, &format!("{actual}.MinDepth"));
                checks.near(viewport.max_depth, &format!("{actual}.MaxDepth"));
            }
            Property::ScissorRectangle => checks.equal(&literal::<Rect>(value)?, actual),
            Property::BlendFactor => checks.equal(&literal::<Color>(value)?, actual),
            Property::MultiSampleMask | Property::ReferenceStencil => {
                checks.setting(&get.property.to_string(), value, actual)?
            }
            Property::Name | Property::Tag => checks.text(value, actual)?,
            Property::IsDisposed => checks.equal(&literal::<bool>(value)?, actual),
            Property::DisposingEvents | Property::Applies | Property::LevelCount => {
                checks.equal(&literal::<i32>(value)?, actual)
            }
            Property::DefaultCharacter => {
                let letter = parsed::<Option<char>>(value)?;
                checks.equal(&character_or_null(letter.as_ref())?, actual)
            }
            Property::Properties
            | Property::DrawCalls
            | Property::SpriteCount
            | Property::IsFreed => return Err(Inexpressible::ImpossibleValue),
        }
        Ok(())
    }

    /// The property of a device that holds a state like this one.
    fn state_type(&self, name: &Name) -> Option<Property> {
        match (self.object(name), name.split('.').next()) {
            (Some(Object::State(StateSpec::Blend(_))), _) | (None, Some(BlendState::TYPE)) => {
                Some(Property::Blend)
            }
            (Some(Object::State(StateSpec::DepthStencil(_))), _)
            | (None, Some(DepthStencilState::TYPE)) => Some(Property::DepthStencil),
            (Some(Object::State(StateSpec::Rasterizer(_))), _)
            | (None, Some(RasterizerState::TYPE)) => Some(Property::Rasterizer),
            (Some(Object::State(StateSpec::Sampler(_))), _) | (None, Some(SamplerState::TYPE)) => {
                Some(Property::Sampler)
            }
            _ => None,
        }
    }

    /// A name in `returns` is text that the loader has not checked.
    fn returned_object(&self, property: Property, name: &Name) -> Code<String> {
        let fits = match self.object(name) {
            Some(Object::VertexBuffer(_)) => property == Property::VertexBuffers,
            Some(Object::IndexBuffer(_)) => property == Property::IndexBuffer,
            Some(
                Object::Texture(_)
                | Object::RawTexture(_)
                | Object::Stream(_)
                | Object::Saved(_)
                | Object::Target(_),
            ) => !matches!(property, Property::VertexBuffers | Property::IndexBuffer),
            _ => false,
        };
        match fits {
            true => self.named(name),
            false => Err(Inexpressible::ImpossibleValue),
        }
    }

    /// Compares an array of `RenderTargetBinding` or `VertexBufferBinding`.
    fn bindings(
        &mut self,
        get: &Get,
        value: &Value,
        actual: &str,
        checks: &mut Checks,
    ) -> Code<()> {
        let mut bound = actual.to_owned();
        let part = match get.property {
            Property::RenderTargets => "RenderTarget",
            _ => "VertexBuffer",
        };
        if let (Property::RenderTargets, Ok(screen)) =
            (get.property, self.variable(&get.of, Role::Screen))
        {
            let it = self.identifiers.fresh("binding");
            bound += &format!(".Where({it} => {it}.RenderTarget != {screen}).ToArray()");
        }
        let bound = self.local(&mut checks.lines, "bindings", &bound);
        let names = parsed::<Vec<Name>>(value)?;
        checks.equal(&names.len().to_string(), &format!("{bound}.Length"));
        for (index, name) in names.iter().enumerate() {
            let object = self.returned_object(get.property, name)?;
            let same = format!("{bound}.ElementAtOrDefault({index}).{part} == {object}");
            checks.equal("true", &same);
        }
        Ok(())
    }
}
