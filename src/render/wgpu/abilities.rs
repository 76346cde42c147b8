//! What an adapter can do.

use wgpu::{Backend, DownlevelFlags, Features, TextureFormat};

use super::textures::color_format;
use crate::render::{RenderError, Storage};

/// What differs between adapters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Abilities {
    /// Holds the depth and stencil planes of every target.
    pub depth_format: TextureFormat,
    pub multisampling: bool,
    pub separate_write_masks: bool,
    pub floats: bool,
    pub blended_floats: bool,
    pub wireframe: bool,
    pub anisotropy: bool,
    /// Whether one draw can see a texture from two different first levels.
    pub separate_views: bool,
    /// Whether one draw can sample two textures.
    pub two_slots: bool,
    /// Whether a copy from a texture always waits for the draws before it.
    pub ordered_copies: bool,
}

impl Abilities {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let (info, features) = (adapter.get_info(), adapter.features());
        let flags = adapter.get_downlevel_capabilities().flags;
        let depth_format = if features.contains(Features::DEPTH32FLOAT_STENCIL8) {
            TextureFormat::Depth32FloatStencil8
        } else {
            TextureFormat::Depth24PlusStencil8
        };
        let has_four_samples = |format| {
            let flags = adapter.get_texture_format_features(format).flags;
            flags.sample_count_supported(4)
        };
        let of_floats = adapter.get_texture_format_features(color_format(Storage::Floats));
        Self {
            depth_format,
            multisampling: flags.contains(DownlevelFlags::MULTISAMPLED_SHADING)
                && has_four_samples(color_format(Storage::Bytes))
                && has_four_samples(depth_format),
            separate_write_masks: flags.contains(DownlevelFlags::INDEPENDENT_BLEND),
            floats: features.contains(Features::FLOAT32_FILTERABLE)
                && of_floats
                    .allowed_usages
                    .contains(wgpu::TextureUsages::RENDER_ATTACHMENT),
            blended_floats: features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
                && of_floats
                    .flags
                    .contains(wgpu::TextureFormatFeatureFlags::BLENDABLE),
            wireframe: features.contains(Features::POLYGON_MODE_LINE),
            // Mesa's emulation of it blurs even a texture that is drawn one to one.
            anisotropy: info.device_type != wgpu::DeviceType::Cpu,
            separate_views: info.backend != Backend::Gl,
            // Before OpenGL 4.2 a shader cannot name its slots. wgpu assumes that it can wherever there
            // are compute shaders, and both then read the first.
            two_slots: !(info.backend == Backend::Gl
                && flags.contains(DownlevelFlags::COMPUTE_SHADERS)
                && is_before_4_2(&info.driver_info)),
            // On Mesa 22.3's llvmpipe it does not, while an earlier pass still samples the texture.
            ordered_copies: info.backend != Backend::Gl
                || info.device_type != wgpu::DeviceType::Cpu,
        }
    }
}

/// Whether this is desktop OpenGL before 4.2, given a version such as "3.3 (Core Profile) Mesa 22.3.6".
fn is_before_4_2(version: &str) -> bool {
    let mut numbers = version.split(['.', ' ']).map(str::parse::<u32>);
    matches!((numbers.next(), numbers.next()), (Some(Ok(major)), Some(Ok(minor))) if (major, minor) < (4, 2))
}

pub(super) fn unsupported(what: &str) -> RenderError {
    RenderError::Unsupported(format!("wgpu cannot {what} on this adapter"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("3.3 (Core Profile) Mesa 22.3.6", true)]
    #[case("4.1.0 NVIDIA 340.108", true)]
    #[case("4.2 (Core Profile) Mesa 22.3.6", false)]
    #[case("OpenGL ES 3.1 Mesa 22.3.6", false)]
    #[case("", false)]
    fn opengl_versions_are_read(#[case] version: &str, #[case] expected: bool) {
        assert_eq!(super::is_before_4_2(version), expected);
    }
}
