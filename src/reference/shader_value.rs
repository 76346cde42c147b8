//! A numeric parameter of a custom shader, as `SetValue` and `GetValue` see it.

use std::ops::Range;

use glam::Vec4;

use super::error::{Result, unsupported};
use crate::api::{ShaderType, ValueSpec, ValueType};

#[derive(Clone)]
pub struct ShaderValue {
    spec: ValueSpec,
    /// Each item as a 4x4 matrix, row by row, with 0 outside its own rows and columns.
    items: Vec<[f32; 16]>,
}

/// Which items a call means, and how it passes each.
pub struct Access {
    pub r#type: ValueType,
    pub item: Option<u8>,
    pub count: Option<u8>,
}

impl ShaderValue {
    pub fn new(spec: ValueSpec) -> Self {
        let items = vec![[0.0; 16]; spec.length.unwrap_or(1).into()];
        Self { spec, items }
    }

    pub fn set(&mut self, access: &Access, numbers: &[f32]) -> Result {
        let (items, places) = (self.items(access)?, self.places(access.r#type));
        let given = numbers.chunks_exact(access.r#type.size());
        for (item, given) in self.items[items].iter_mut().zip(given) {
            for &(own, passed) in &places {
                item[own] = given[passed];
            }
        }
        Ok(())
    }

    pub fn get(&self, access: &Access) -> Result<Vec<f32>> {
        let places = self.places(access.r#type);
        let numbers = |item: &[f32; 16]| {
            let mut numbers = vec![0.0; access.r#type.size()];
            for &(own, passed) in &places {
                numbers[passed] = item[own];
            }
            numbers
        };
        Ok(self.items[self.items(access)?]
            .iter()
            .flat_map(numbers)
            .collect())
    }

    /// An item, or a column of one that is a matrix, counting through the array. Missing channels are 1.
    pub fn part(&self, part: usize) -> Vec4 {
        let (parts, [rows, columns]) = (self.spec.r#type.parts(), self.spec.r#type.shape());
        let item = self.items.get(part / parts).unwrap_or(&[0.0; 16]);
        let channel = |channel: usize| match rows {
            1 => (channel < columns).then(|| item[channel]),
            _ => (channel < rows).then(|| item[4 * channel + part % parts]),
        };
        Vec4::from_array([0, 1, 2, 3].map(|index| channel(index).unwrap_or(1.0)))
    }

    /// For each number of an item, where it is kept and where the caller has it.
    fn places(&self, r#type: ValueType) -> Vec<(usize, usize)> {
        let [rows, columns] = self.spec.r#type.shape();
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let place = |(row, column)| match r#type {
            ValueType::MatrixTranspose => (4 * row + column, 4 * column + row),
            _ => (4 * row + column, 4 * row + column),
        };
        cells.map(place).collect()
    }

    /// Frameworks convert between other types in different ways, and no source says how XNA does.
    fn items(&self, access: &Access) -> Result<Range<usize>> {
        let fits = match (self.spec.r#type, access.r#type) {
            (ShaderType::Bool, given) => given == ValueType::Boolean,
            (ShaderType::Int, given) => given == ValueType::Int32,
            (_, ValueType::Boolean) => false,
            (own, ValueType::Matrix | ValueType::MatrixTranspose) => own.parts() > 1,
            (own, given) => own.shape() == [1, given.size()],
        };
        let items = match (self.spec.length, access.item, access.count) {
            (None, None, None) => Some(0..1),
            (Some(length), Some(item), None) if item < length => {
                Some(item.into()..usize::from(item) + 1)
            }
            (Some(length), None, Some(count)) if count <= length => Some(0..count.into()),
            _ => None,
        };
        (items.filter(|_| fits))
            .ok_or_else(|| unsupported("rule for a value of another type or length"))
    }
}
