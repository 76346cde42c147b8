//! Arrays of raw elements, and a texture's `SetData<T>` and `GetData<T>`.

use super::Inexpressible;
use super::calls::optional;
use super::getters::Checks;
use super::literal::Literal;
use super::method::{Code, Method};
use super::pixels::{require_small, rows};
use super::setters::parsed;
use super::syntax::{self, list};
use crate::api::{Bytes, Nullable, Transfer};
use crate::scene::{Expectation, Expected};

const HEX_LINE: usize = 96;

fn element_type(size: u32) -> Code<&'static str> {
    match size {
        1 => Ok("byte"),
        2 => Ok("ushort"),
        4 => Ok("uint"),
        8 => Ok("ulong"),
        12 => Ok("Vector3"),
        16 => Ok("Vector4"),
        20 => Ok("VertexPositionTexture"),
        24 => Ok("VertexPositionColorTexture"),
        32 => Ok("VertexPositionNormalTexture"),
        _ => Err(Inexpressible::ImpossibleValue),
    }
}

/// An array that holds these bytes, in elements of this size.
pub fn array(bytes: &[u8], element: u32) -> Code<String> {
    let type_name = element_type(element)?;
    let from_hex = |bytes: &[u8]| {
        let lines = rows(&Bytes::from(bytes).to_string(), HEX_LINE);
        format!("FromHex<{type_name}>({})", lines.trim_start_matches(' '))
    };
    let mut elements = bytes.chunks(element as usize);
    let count = elements.len();
    match elements.next() {
        Some(first) if 2 * bytes.len() > HEX_LINE && elements.all(|other| other == first) => {
            Ok(format!("Copies({count}, {})", from_hex(first)))
        }
        _ => require_small(bytes.len() / 4).map(|()| from_hex(bytes)),
    }
}

impl Method<'_> {
    /// `method` is `SetData` or `GetData`.
    pub fn transfer(&mut self, method: &str, transfer: &Transfer, expected: &Expected) -> Code {
        let Transfer {
            texture,
            overload: _,
            data,
            element,
            level,
            rect,
            start,
            count,
        } = transfer;
        let texture = self.named(texture)?;
        self.with_array(data, *element, expected, |array| {
            let arguments = [
                optional(level),
                (rect.present()).map(|rect| rect.map_or("null".into(), Literal::csharp)),
                Some(array),
                optional(start),
                optional(count),
            ];
            format!(
                "{texture}.{method}({});",
                list(arguments.into_iter().flatten())
            )
        })
    }

    /// A statement that is given the array, and the check of what the array then holds.
    pub fn with_array(
        &mut self,
        data: &Nullable<Bytes>,
        element: u32,
        expected: &Expected,
        statement: impl FnOnce(String) -> String,
    ) -> Code {
        let mut checks = Checks::of(expected);
        let mut data = match &data.0 {
            Some(bytes) => array(bytes, element)?,
            None => format!("({}[])null", element_type(element)?),
        };
        if let Expectation::Value(_) = expected.expectation {
            data = self.local(&mut checks.lines, "data", &data);
        }
        checks.lines.push(statement(data.clone()));
        if let Expectation::Value(value) = &expected.expectation {
            let bytes = parsed::<Bytes>(&value.value)?;
            require_small(bytes.len() / 4)?;
            let hex = syntax::string(&bytes.to_string());
            checks.equal(&hex, &format!("ToHex({data})"));
        }
        Ok(checks.lines)
    }
}
