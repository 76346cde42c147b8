//! The order of one worker's clears, writes, draws and reads.

use std::mem::take;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffers;
use super::device::failed;
use super::recording::{Attachments, DrawState, Recording, image_in, row_pitch};
use super::shader::{self, DepthScale, Lookup, Parameters};
use super::shared::Shared;
use super::state::PipelineKey;
use super::surface::{Surface, Surfaces};
use super::textures::{color_format, extent, texel_bytes};
use super::uploads::Uploads;
use crate::api::{BackendInfo, Image, mip_size};
use crate::render::texels::Texel;
use crate::render::{
    ClearValues, DrawCall, Filter, RenderError, Renderer, Sampled, Storage, SurfaceId, SurfaceSpec,
};

/// A recording this large is submitted early, which bounds memory and lets the GPU get on with it.
const MOST_RECORDED_BYTES: usize = 2 << 20;

/// Draws with a [`Gpu`](super::Gpu). Each thread needs its own.
pub struct WgpuRenderer {
    surfaces: Surfaces,
    last_id: u32,
    recording: Recording,
    uploads: Uploads,
    /// The last early submission.
    in_flight: Option<wgpu::SubmissionIndex>,
    /// Set when recorded work was lost, which leaves every present surface in doubt.
    failure: Option<RenderError>,
    gpu: Arc<Shared>,
}

impl WgpuRenderer {
    pub(super) fn new(gpu: Arc<Shared>) -> Self {
        Self {
            surfaces: Surfaces::default(),
            last_id: 0,
            recording: Recording::default(),
            uploads: Uploads::new(&gpu.device),
            in_flight: None,
            failure: None,
            gpu,
        }
    }

    fn draw_state(
        &mut self,
        draw: &DrawCall,
        key: &PipelineKey,
        target: &SurfaceSpec,
    ) -> Result<DrawState, RenderError> {
        let gpu = &*self.gpu;
        let mut parameters = Parameters::of(draw, target.depth_format);
        let mut textures = Vec::new();
        for (sampled, lookup) in shader::textures(draw).zip(&mut parameters.lookups) {
            let surface = self.surfaces.get(sampled.surface)?;
            *lookup = Lookup::of(&sampled, surface.spec.size);
            let texture = surface.settled(&mut self.recording);
            let sampled = if key.shader.explicit_lookup {
                // The shader mixes levels itself.
                Sampled {
                    mip: Filter::Point,
                    anisotropy: 1,
                    ..sampled
                }
            } else if gpu.abilities.anisotropy {
                sampled
            } else {
                Sampled {
                    anisotropy: 1,
                    ..sampled
                }
            };
            textures.push((gpu.textures.bind(&gpu.device, &texture, &sampled)?, texture));
        }
        Ok(DrawState {
            pipeline: gpu.pipelines.get(&gpu.device, &gpu.textures, key)?,
            textures,
            parameters: key.shader.has_parameters().then_some(parameters),
            viewport: draw.viewport.rect,
            scissor: draw.scissor,
            blend_constant: draw.blend.constant,
            stencil_reference: draw.stencil.map_or(0, |test| test.reference),
        })
    }

    fn submit(
        &mut self,
        finish: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<wgpu::SubmissionIndex, RenderError> {
        let recording = take(&mut self.recording);
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let submission = recording.submit(&self.gpu, &mut self.uploads, finish);
        submission.inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn write_level(
        &mut self,
        id: SurfaceId,
        level: u32,
        storage: Storage,
        texels: &[u8],
    ) -> Result<(), RenderError> {
        let surface = self.surfaces.get(id)?.holding(storage)?;
        let size @ [width, height] = mip_size(surface.spec.size, level);
        if texels.len() != (width * height * texel_bytes(color_format(storage))) as usize {
            return Err(failed(format!(
                "these texels are not level {level} of {:?}",
                surface.spec
            )));
        }
        let texture = surface.settled(&mut self.recording);
        self.recording.write(texture, level, size, texels);
        self.submit_if_large()
    }

    /// Level 0, given the type of one of its texels.
    fn read_level<T: Pod>(
        &mut self,
        id: SurfaceId,
        storage: Storage,
    ) -> Result<Vec<T>, RenderError> {
        let surface = self.surfaces.get(id)?.holding(storage)?;
        let (size, texture) = (surface.spec.size, surface.settled(&mut self.recording));
        let ([width, height], format) = (size.map(|edge| edge as usize), color_format(storage));
        let pitch = row_pitch(format, size) as usize;
        let bytes = (pitch * height) as u64;
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = self.gpu.buffers.take(&self.gpu.device, usage, bytes)?;
        if !self.gpu.abilities.ordered_copies {
            let draws = self.submit(|_| {})?;
            self.gpu.device.wait(&draws)?;
        }
        let submission = self.submit(|encoder| {
            let source = texture.texture.as_image_copy();
            encoder.copy_texture_to_buffer(
                source,
                image_in(&buffer, 0, format, size),
                extent(size),
            );
        })?;
        buffers::read(&self.gpu.device, buffer, bytes, &submission, |rows| {
            let mut texels = Vec::with_capacity(width * height);
            for row in rows.chunks_exact(pitch) {
                texels.extend_from_slice(bytemuck::cast_slice(&row[..width * size_of::<T>()]));
            }
            texels
        })
    }

    fn submit_if_large(&mut self) -> Result<(), RenderError> {
        if self.recording.bytes() > MOST_RECORDED_BYTES {
            let submission = self.submit(|_| {})?;
            if let Some(earlier) = self.in_flight.replace(submission) {
                self.gpu.device.wait(&earlier)?;
            }
        }
        Ok(())
    }
}

impl Drop for WgpuRenderer {
    fn drop(&mut self) {
        // Freeing buffers uses the device. There is no case left to blame for an error.
        let device = &self.gpu.device;
        _ = device.checked(|| self.uploads = Uploads::new(device));
    }
}

impl Renderer for WgpuRenderer {
    fn info(&self) -> BackendInfo {
        self.gpu.info.clone()
    }

    fn create(&mut self, spec: &SurfaceSpec) -> Result<SurfaceId, RenderError> {
        let surface = Surface::new(&self.gpu, spec)?;
        self.last_id = self.last_id.wrapping_add(1);
        self.surfaces.0.insert(SurfaceId(self.last_id), surface);
        Ok(SurfaceId(self.last_id))
    }

    fn destroy(&mut self, surface: SurfaceId) {
        self.surfaces.0.remove(&surface);
        if self.surfaces.0.is_empty() {
            // Nothing can see what was recorded, and the next case must not answer for it.
            self.recording = Recording::default();
            self.failure = None;
        }
    }

    fn write(&mut self, surface: SurfaceId, level: u32, image: &Image) -> Result<(), RenderError> {
        self.write_level(surface, level, Storage::Bytes, image.rgba())
    }

    fn write_floats(
        &mut self,
        surface: SurfaceId,
        level: u32,
        texels: &[Texel],
    ) -> Result<(), RenderError> {
        self.write_level(
            surface,
            level,
            Storage::Floats,
            bytemuck::cast_slice(texels),
        )
    }

    fn clear(&mut self, target: SurfaceId, planes: ClearValues) -> Result<(), RenderError> {
        let surface = self.surfaces.get(target)?;
        let scale = DepthScale::of(surface.spec.depth_format);
        let earlier = surface.pending_clear;
        surface.pending_clear = ClearValues {
            color: planes.color.or(earlier.color),
            depth: planes.depth.map(|z| scale.round(z)).or(earlier.depth),
            stencil: planes.stencil.or(earlier.stencil),
        };
        Ok(())
    }

    fn draw(&mut self, draw: &DrawCall) -> Result<(), RenderError> {
        let is_visible = draw.scissor.width > 0 && draw.scissor.height > 0;
        let Some(first) = draw.targets.first().filter(|_| is_visible) else {
            return Ok(());
        };
        let specs = draw
            .targets
            .iter()
            .map(|target| Ok(self.surfaces.get(target.surface)?.spec));
        let specs = specs.collect::<Result<Vec<_>, RenderError>>()?;
        let mut texture_sizes = [[1; 2]; 2];
        for (size, sampled) in texture_sizes.iter_mut().zip(shader::textures(draw)) {
            *size = self.surfaces.get(sampled.surface)?.spec.size;
        }
        let Some(key) = PipelineKey::of(draw, &specs, texture_sizes, &self.gpu.abilities)? else {
            return Ok(());
        };
        let state = self.draw_state(draw, &key, &specs[0])?;

        let owner = self.surfaces.get(first.surface)?;
        let depth_stencil = key.depth_stencil.as_ref();
        let depth_stencil = depth_stencil.map(|_| owner.attach_depth_stencil(&self.gpu));
        let colors = draw.targets.iter().map(|target| {
            let surface = self.surfaces.get(target.surface);
            surface.map(Surface::attach_color)
        });
        self.recording.attach(Attachments {
            depth_stencil: depth_stencil.transpose()?,
            colors: colors.collect::<Result<_, _>>()?,
        });
        self.recording.draw(state, draw);
        self.submit_if_large()
    }

    fn read(&mut self, surface: SurfaceId) -> Result<Image, RenderError> {
        let size = self.surfaces.get(surface)?.spec.size;
        Image::new(size, self.read_level(surface, Storage::Bytes)?).map_err(failed)
    }

    fn read_floats(&mut self, surface: SurfaceId) -> Result<Vec<Texel>, RenderError> {
        self.read_level(surface, Storage::Floats)
    }
}
