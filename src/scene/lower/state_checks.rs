//! `expect_state`: one read of the device for each key.

use serde_json::{Map, Value};

use super::steps::Steps;
use crate::api::{
    Arg, BlendState, Call, DepthStencilState, Edit, Get, Named, Object, Property, RasterizerState,
    SamplerState, Set, State, StateRef, StateSpec, wire_value,
};
use crate::scene::diagnostic::Flaw;
use crate::scene::plan::{Expectation, ExpectedValue, StepRef};
use crate::scene::syntax::Node;

/// About what one property of a state takes as JSON data.
const PROPERTY_BYTES: u64 = 128;

impl Steps<'_, '_> {
    pub fn expect_state(&mut self, keys: Set, body: Node, at: StepRef) -> Result<(), Flaw> {
        let Set {
            device,
            render_targets,
            viewport,
            scissor_rectangle,
            blend,
            depth_stencil,
            rasterizer,
            sampler,
            vertex_sampler,
            texture,
            vertex_texture,
            slot,
            blend_factor,
            multi_sample_mask,
            reference_stencil,
            vertex_buffers,
            vertex_offsets,
            index_buffer,
        } = keys;
        if vertex_offsets.is_some() {
            return Err(body
                .at("vertex_offsets")
                .flaw("offsets cannot be read back"));
        }
        let expected = [
            (Property::RenderTargets, render_targets.map(wire_value)),
            (Property::Viewport, viewport.map(wire_value)),
            (
                Property::ScissorRectangle,
                scissor_rectangle.map(wire_value),
            ),
            (Property::Blend, self.properties::<BlendState>(&blend)),
            (
                Property::DepthStencil,
                self.properties::<DepthStencilState>(&depth_stencil),
            ),
            (
                Property::Rasterizer,
                self.properties::<RasterizerState>(&rasterizer),
            ),
            (Property::Sampler, self.properties::<SamplerState>(&sampler)),
            (
                Property::VertexSampler,
                self.properties::<SamplerState>(&vertex_sampler),
            ),
            (Property::Texture, texture.present().map(wire_value)),
            (
                Property::VertexTexture,
                vertex_texture.present().map(wire_value),
            ),
            (Property::BlendFactor, blend_factor.map(wire_value)),
            (Property::MultiSampleMask, multi_sample_mask.map(wire_value)),
            (
                Property::ReferenceStencil,
                reference_stencil.map(wire_value),
            ),
            (Property::VertexBuffers, vertex_buffers.map(wire_value)),
            (
                Property::IndexBuffer,
                index_buffer.present().map(wire_value),
            ),
        ];
        if expected.iter().all(|(_, value)| value.is_none()) {
            return Err(body.flaw("`expect_state` names no property, so it could not fail"));
        }
        for (property, value) in expected {
            let Some(value) = value else { continue };
            let properties = value.as_object().map_or(0, Map::len);
            self.context
                .bytes_copied
                .spend(PROPERTY_BYTES * properties as u64)?;
            let get = Get {
                of: device.clone(),
                property,
                slot,
            };
            let expectation = Expectation::Value(Box::new(ExpectedValue {
                label: property.name(),
                value,
            }));
            self.push(Call::Get(get), at, expectation)?;
        }
        Ok(())
    }

    pub fn note_edit(&mut self, edit: &Edit) {
        let patches = [
            wire_value(&edit.blend),
            wire_value(&edit.depth_stencil),
            wire_value(&edit.rasterizer),
            wire_value(&edit.sampler),
        ];
        self.state_edits.entry(edit.of.clone()).or_default().extend(
            patches
                .iter()
                .filter_map(Value::as_object)
                .flat_map(Map::clone),
        );
    }

    /// Every property that a state has at this point of the scene.
    fn properties<S: State>(&self, state: &Arg<StateRef<S::Patch>>) -> Option<Value> {
        let name = match state.present()? {
            None => return Some(Value::Null),
            Some(StateRef::New(patch)) => return Some(wire_value(S::default().patched(patch))),
            Some(StateRef::Named(name)) => name,
        };
        let declared = match self.objects.object(name) {
            Some(Object::State(StateSpec::Blend(patch))) => wire_value(patch),
            Some(Object::State(StateSpec::DepthStencil(patch))) => wire_value(patch),
            Some(Object::State(StateSpec::Rasterizer(patch))) => wire_value(patch),
            Some(Object::State(StateSpec::Sampler(patch))) => wire_value(patch),
            _ => {
                return S::PRESETS
                    .iter()
                    .find(|preset| preset.0 == &**name)
                    .map(|preset| wire_value(preset.1));
            }
        };
        let mut properties = wire_value(S::default());
        let patches = [declared.as_object(), self.state_edits.get(name)];
        for (key, value) in patches.into_iter().flatten().flatten() {
            properties[key] = value.clone();
        }
        Some(properties)
    }
}
