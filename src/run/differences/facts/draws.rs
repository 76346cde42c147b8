//! Facts about what is drawn and the state in force, however the calls brought it about.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec4};

use super::{Notes, Origin};
use crate::api::{
    BackendInfo, Blend, BlendFunction, Color, CullMode, DepthFormat, Feature, FillMode, Image,
    Named, Rect, Size, StencilOperation, Viewport,
};
use crate::render::{
    Attachment, Blending, ClearValues, DepthTest, DrawCall, Filter, Raster, RenderError, Renderer,
    Role, Sampled, Shader, StencilTest, SurfaceId, SurfaceSpec,
};

/// Only the start of a long draw or a large texture is looked at.
const MOST_TRIANGLES: usize = 16;
const MOST_TEXELS: usize = 256;
/// Distances in pixels below this are rounding.
const NEAR: f32 = 0.01;

/// Notes each fact whose condition holds.
macro_rules! note {
    ($notes:expr; $($is_so:expr => $text:literal,)*) => {{
        $(if $is_so {
            $notes.note(Origin::Draw, format_args!($text));
        })*
    }};
}

/// A renderer that draws nothing.
pub(super) struct Onlooker {
    notes: Rc<RefCell<Notes>>,
    surfaces: Vec<Surface>,
    last: Option<Settings>,
}

struct Surface {
    spec: SurfaceSpec,
    is_translucent: bool,
    is_patterned: bool,
}

/// Everything about a draw but its triangles.
#[derive(PartialEq)]
struct Settings {
    targets: Vec<Attachment>,
    viewport: Viewport,
    scissor: Rect,
    raster: Raster,
    shader: Shader,
    depth: Option<DepthTest>,
    stencil: Option<StencilTest>,
    blend: Blending,
}

impl Onlooker {
    pub fn new(notes: Rc<RefCell<Notes>>) -> Self {
        Self {
            notes,
            surfaces: Vec::new(),
            last: None,
        }
    }

    fn surface(&self, id: SurfaceId) -> Option<&Surface> {
        self.surfaces.get(id.0 as usize)
    }

    fn size(&self, id: SurfaceId) -> Size {
        self.surface(id).map_or([1, 1], |surface| surface.spec.size)
    }

    fn note_targets(&self, draw: &DrawCall, notes: &mut Notes) {
        let (viewport, count) = (draw.viewport, draw.targets.len());
        for target in draw.targets {
            let Some(Surface { spec, .. }) = self.surface(target.surface) else {
                continue;
            };
            let (tests_depth, format) = (draw.depth.is_some(), spec.depth_format);
            note! { notes;
                target.write_mask != 0b1111 => "some channels are not written",
                count > 1 => "several targets are bound",
                spec.role == Role::BackBuffer => "drawing to the back buffer",
                spec.role != Role::BackBuffer && target.surface.0 > 0 => "drawing to a render target",
                spec.samples > 1 => "the surface is multisampled",
                format != DepthFormat::Depth24Stencil8 => "the surface lacks a depth or stencil plane",
                tests_depth => "the depth format is {format}",
                viewport.rect != Rect::of_size(spec.size) => "the viewport is not the whole surface",
            }
        }
        note! { notes;
            (viewport.rect.x, viewport.rect.y) != (0, 0) => "the viewport is not at the corner",
            (viewport.min_depth, viewport.max_depth) != (0.0, 1.0) => "the viewport's depths are not 0 to 1",
            draw.scissor != viewport.rect => "the scissor test clips",
        }
    }

    fn note_sampling(&self, sampled: Sampled, notes: &mut Notes) {
        let Some(texture) = self.surface(sampled.surface) else {
            return;
        };
        let (is_patterned, [u, v]) = (texture.is_patterned, sampled.address);
        let has_mips = texture.spec.levels > 1;
        let is_odd = !texture.spec.size.iter().all(|side| side.is_power_of_two());
        note! { notes;
            texture.is_translucent => "a texture is not opaque",
            is_patterned => "a texture has several colours",
            is_odd => "a texture's size is not a power of two",
            texture.spec.role != Role::Texture => "a render target is sampled",
            is_patterned && sampled.mag == Filter::Linear => "a texture is filtered linearly",
            is_patterned && sampled.mag == Filter::Point => "a texture is point sampled",
            sampled.min != sampled.mag => "the two filters differ",
            has_mips => "a texture has mipmaps",
            has_mips && sampled.mip == Filter::Linear => "mip levels are mixed",
            sampled.anisotropy > 1 => "the filter is anisotropic",
            sampled.first_level > 0 => "MaxMipLevel is set",
            sampled.lod_bias != 0.0 => "the level bias is set",
            sampled.first_level > 0 || sampled.lod_bias != 0.0 => "the level bias or MaxMipLevel is set",
            is_patterned => "the address mode is {u}",
            is_patterned => "the address mode is {v}",
            u != v => "the two address modes differ",
        }
    }

    fn note_triangles(&self, draw: &DrawCall, notes: &mut Notes) {
        let texture = samplers(draw.shader).next();
        let texture = texture.and_then(|sampled| self.surface(sampled.surface));
        let texels = texture.filter(|texture| texture.is_patterned);
        let texels = texels.map(|texture| Vec2::from(texture.spec.size.map(|side| side as f32)));
        let Rect { width, height, .. } = draw.viewport.rect;
        let half = Vec2::new(width as f32, height as f32) / 2.0;
        let is_primitives = notes.is_primitives;
        let is_3d = is_primitives || notes.is_placed_by_effect;
        // The reference has moved 3D geometry by half a pixel.
        let shift = if is_3d { 0.5 } else { 0.0 };
        let mut seen = Geometry::default();
        for triangle in draw.indices.as_chunks::<3>().0.iter().take(MOST_TRIANGLES) {
            let corners = triangle.map(|index| draw.vertices.get(index as usize));
            let [Some(a), Some(b), Some(c)] = corners else {
                continue;
            };
            let clip = [a, b, c].map(|vertex| Vec4::from(vertex.position));
            let at = clip.map(|at| (Vec2::new(at.x, -at.y) / at.w + 1.0) * half - shift);
            let uv = [a, b, c].map(|vertex| Vec2::from(vertex.uv[0]));
            let edges = |[a, b, c]: [Vec2; 3]| [b - a, c - b, a - c];
            let sides = edges(at);
            let is_whole = |at: Vec2| at.abs_diff_eq(at.round(), NEAR);
            let upright = sides.iter().filter(|side| side.abs().min_element() < NEAR);
            let depths = clip.map(|at| at.z / at.w);

            // Scenes put 3D corners a quarter of a pixel up and left so that the grid cannot matter.
            let is_on_grid = |at| is_whole(at) || (is_3d && is_whole(at + 0.25));
            seen.off_grid |= !at.into_iter().all(is_on_grid);
            seen.on_centre |= at.iter().any(|at| is_whole(*at + 0.5));
            seen.turned |= upright.count() < 2;
            seen.backward |= sides[0].perp_dot(sides[1]) < 0.0;
            seen.outside |= at
                .iter()
                .any(|at| (*at - half).abs().cmpgt(half + NEAR).any());
            let reach = at
                .iter()
                .fold(Vec2::INFINITY, |least, at| least.min((*at - half).abs()));
            seen.filling |= reach.cmpge(half - NEAR).all();
            seen.deep |= depths.iter().any(|z| *z != 0.0);
            seen.too_deep |= depths.iter().any(|z| !(0.0..=1.0).contains(z));
            seen.sloped |= depths.iter().any(|z| *z != depths[0]);
            seen.perspective |= clip.iter().any(|at| at.w != 1.0);
            seen.tinted |= a.color != Color::WHITE;
            seen.translucent |= a.color.0[3] != 255;
            if let Some(texels) = texels {
                let steps = edges(uv.map(|uv| uv * texels));
                let stretch = |side: usize| sides[side].length() - steps[side].length();
                seen.magnified |= (0..3).any(|side| stretch(side) > NEAR);
                seen.minified |= (0..3).any(|side| stretch(side) < -NEAR);
                seen.past_texture |= uv.iter().any(|uv| (*uv - 0.5).abs().max_element() > 0.501);
            }
        }
        note! { notes;
            seen.off_grid && !is_3d => "a sprite's corner is between pixels",
            seen.off_grid && is_3d => "a 3D triangle's corner is between pixels",
            seen.on_centre => "a corner is on a pixel's centre",
            seen.turned => "an edge is slanted",
            seen.backward => "a triangle is counter-clockwise",
            seen.outside => "a corner is outside the viewport",
            seen.filling && !is_primitives => "a sprite fills the viewport",
            seen.deep => "z is not 0",
            seen.too_deep => "z is outside 0 to 1",
            seen.sloped => "z varies across a triangle",
            seen.perspective => "w is not 1",
            seen.tinted => "a draw is tinted",
            seen.translucent => "a tint is not opaque",
            seen.magnified => "a texture is magnified",
            seen.minified => "a texture is minified",
            seen.magnified || seen.minified || (seen.off_grid && texels.is_some()) => "texels do not line up with pixels",
            seen.past_texture => "sampling outside a texture",
        }
    }
}

/// What some triangle of a draw is like.
#[derive(Default)]
struct Geometry {
    off_grid: bool,
    on_centre: bool,
    turned: bool,
    backward: bool,
    outside: bool,
    filling: bool,
    deep: bool,
    too_deep: bool,
    sloped: bool,
    perspective: bool,
    tinted: bool,
    translucent: bool,
    magnified: bool,
    minified: bool,
    past_texture: bool,
}

fn samplers(shader: Shader) -> impl Iterator<Item = Sampled> {
    shader.texels.textures().into_iter().flatten()
}

fn note_tests(draw: &DrawCall, notes: &mut Notes) {
    let Raster { cull, .. } = draw.raster;
    let (has_bias, has_slope) = (draw.raster.depth_bias != 0.0, draw.raster.slope_bias != 0.0);
    note! { notes;
        cull != CullMode::CullCounterClockwiseFace => "the cull mode is {cull}",
        draw.raster.fill != FillMode::Solid => "drawing in wireframe",
        has_bias => "DepthBias is set",
        has_slope => "SlopeScaleDepthBias is set",
        draw.raster.sample_mask != u32::MAX => "some samples are masked",
        draw.shader.alpha_test.is_some() => "the alpha test is on",
        samplers(draw.shader).count() > 1 => "two textures are sampled",
        draw.depth.is_some() || draw.stencil.is_some() => "the depth or stencil test is on",
    }
    if let Some(DepthTest { function, write }) = draw.depth {
        note! { notes;
            true => "the depth test is on",
            true => "the depth function is {function}",
            !write => "depth is tested but not written",
        }
    }
    let Some(stencil) = draw.stencil else {
        return;
    };
    note! { notes;
        true => "the stencil test is on",
        stencil.clockwise != stencil.counter_clockwise => "the two stencil sides differ",
        stencil.reference != 0 => "the stencil reference is not 0",
        stencil.read_mask != 255 => "StencilMask is set",
        stencil.write_mask != 255 => "StencilWriteMask is set",
    }
    for face in [stencil.clockwise, stencil.counter_clockwise] {
        let function = face.function;
        note!(notes; true => "the stencil function is {function}",);
        for operation in [face.pass, face.fail, face.depth_fail] {
            note!(notes; operation != StencilOperation::Keep => "a stencil operation is {operation}",);
        }
    }
}

fn note_blending(blend: Blending, notes: &mut Notes) {
    for equation in [blend.color, blend.alpha] {
        let (source, destination) = (equation.source, equation.destination);
        let function = equation.function;
        let is_usual = (source, destination, function)
            == (Blend::One, Blend::InverseSourceAlpha, BlendFunction::Add);
        note! { notes;
            !is_usual => "the blend is not AlphaBlend",
            !is_usual => "a blend factor is {source}",
            !is_usual => "a blend factor is {destination}",
            function != BlendFunction::Add => "the blend function is {function}",
            function != BlendFunction::Add => "the blend function is not Add",
        }
    }
    note! { notes;
        blend.color != blend.alpha => "alpha is blended separately",
        blend.constant != Color::WHITE => "BlendFactor is set",
    }
}

fn note_changes(last: &Settings, now: &Settings, notes: &mut Notes) {
    let textures = |settings: &Settings| samplers(settings.shader).map(|sampled| sampled.surface);
    let targets = last.targets.iter().zip(&now.targets);
    let sampler_states = |settings: &Settings| {
        let surface = SurfaceId(0);
        samplers(settings.shader).map(move |sampled| Sampled { surface, ..sampled })
    };
    note! { notes;
        targets.clone().any(|(a, b)| a.surface != b.surface) => "the target changes between draws",
        targets.clone().any(|(a, b)| a.write_mask != b.write_mask) => "the write mask changes between draws",
        last.viewport != now.viewport => "the viewport changes between draws",
        last.scissor != now.scissor => "the clipping changes between draws",
        last.raster != now.raster => "the rasterizer state changes between draws",
        !textures(last).eq(textures(now)) => "the texture changes between draws",
        !sampler_states(last).eq(sampler_states(now)) => "the sampler changes between draws",
        last.depth != now.depth => "the depth test changes between draws",
        last.stencil != now.stencil => "the stencil test changes between draws",
        last.blend != now.blend => "the blend changes between draws",
    }
}

impl Renderer for Onlooker {
    fn info(&self) -> BackendInfo {
        BackendInfo {
            name: String::new(),
            version: String::new(),
            driver: String::new(),
            capabilities: Feature::ALL.iter().copied().collect(),
        }
    }

    fn create(&mut self, spec: &SurfaceSpec) -> Result<SurfaceId, RenderError> {
        self.surfaces.push(Surface {
            spec: *spec,
            is_translucent: false,
            is_patterned: spec.role != Role::Texture || spec.levels > 1,
        });
        Ok(SurfaceId(self.surfaces.len() as u32 - 1))
    }

    fn destroy(&mut self, _: SurfaceId) {}

    fn write(&mut self, texture: SurfaceId, _: u32, image: &Image) -> Result<(), RenderError> {
        if let Some(surface) = self.surfaces.get_mut(texture.0 as usize) {
            let texels = &image.pixels()[..image.pixels().len().min(MOST_TEXELS)];
            surface.is_translucent |= texels.iter().any(|texel| texel.0[3] != 255);
            surface.is_patterned |= texels.iter().any(|texel| *texel != texels[0]);
        }
        Ok(())
    }

    fn write_floats(&mut self, _: SurfaceId, _: u32, _: &[[f32; 4]]) -> Result<(), RenderError> {
        Ok(())
    }

    fn clear(&mut self, _: SurfaceId, _: ClearValues) -> Result<(), RenderError> {
        Ok(())
    }

    fn draw(&mut self, draw: &DrawCall) -> Result<(), RenderError> {
        let now = Settings {
            targets: draw.targets.to_vec(),
            viewport: draw.viewport,
            scissor: draw.scissor,
            raster: draw.raster,
            shader: draw.shader,
            depth: draw.depth,
            stencil: draw.stencil,
            blend: draw.blend,
        };
        let notes = &mut *self.notes.borrow_mut();
        note!(notes; !notes.is_primitives => "sprites are drawn",);
        self.note_triangles(draw, notes);
        if let Some(last) = &self.last {
            note!(notes; true => "there are several draws",);
            note_changes(last, &now, notes);
        }
        if self.last.as_ref() != Some(&now) {
            note!(notes; true => "anything is drawn",);
            self.note_targets(draw, notes);
            samplers(draw.shader).for_each(|sampled| self.note_sampling(sampled, notes));
            note_tests(draw, notes);
            note_blending(draw.blend, notes);
        }
        self.last = Some(now);
        Ok(())
    }

    fn read(&mut self, surface: SurfaceId) -> Result<Image, RenderError> {
        Ok(Image::filled(self.size(surface), Color::BLACK))
    }

    fn read_floats(&mut self, surface: SurfaceId) -> Result<Vec<[f32; 4]>, RenderError> {
        let [width, height] = self.size(surface);
        Ok(vec![[0.0; 4]; width as usize * height as usize])
    }
}
