//! What shaders are given: a pass's and a draw's uniforms in set 0, and a texture each in sets 1 and 2.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, DescriptorType as Kind};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use super::owned::{Buffer, Image, Owned};
use super::{Draw, Gpu, Lighting, View};

/// The size of either uniform block, and the largest alignment that Vulkan may ask for.
pub const BLOCK_BYTES: usize = 256;

/// `Pass` in `shaders/common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PassBlock {
    clip_from_room: [Mat4; 2],
    eyes: [Vec4; 2],
    key: Vec4,
    fill: Vec4,
    torch_position: Vec4,
    torch_direction: Vec4,
}

impl PassBlock {
    /// With a `life_scale`, opaque things write their nearness where others write their coverage.
    pub fn new(views: &[View], height: u32, lighting: &Lighting, life_scale: f32) -> Self {
        let views = [views[0], views[views.len() - 1]];
        PassBlock {
            clip_from_room: views.map(|view| view.clip_from_room()),
            eyes: views.map(|view| view.position.extend((view.angles[2].tan() - view.angles[3].tan()) / height as f32)),
            key: lighting.key.extend(lighting.brightness),
            fill: lighting.fill.extend(life_scale),
            torch_position: lighting.torch_position.extend(lighting.torch_radius_m),
            torch_direction: lighting.torch_direction.extend(lighting.warmth),
        }
    }

    pub fn leave_out_letters(&mut self) {
        self.fill.w = -1.0;
    }
}

/// `Draw` in `shaders/common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct DrawBlock {
    room_from_mesh: Mat4,
    colour: Vec4,
    clip: Vec4,
    values: [Vec4; 10],
}

impl From<&Draw> for DrawBlock {
    fn from(draw: &Draw) -> Self {
        DrawBlock {
            room_from_mesh: draw.room_from_mesh.into(),
            colour: draw.colour,
            clip: draw.clip,
            values: draw.values,
        }
    }
}

pub struct Bindings {
    pub layout: Owned<vk::PipelineLayout>,
    uniforms: Owned<vk::DescriptorSetLayout>,
    texture: Owned<vk::DescriptorSetLayout>,
    sampler: Owned<vk::Sampler>,
    gpu: Rc<Gpu>,
}

/// A descriptor set in a pool of its own.
pub struct Set {
    pub raw: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

const UNIFORMS: [Kind; 2] = [Kind::UNIFORM_BUFFER_DYNAMIC; 2];
const TEXTURE: [Kind; 2] = [Kind::SAMPLED_IMAGE, Kind::SAMPLER];

impl Bindings {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Bindings> {
        let set_layout = |kinds: [Kind; 2]| {
            let bindings = [0, 1].map(|index| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(index as u32)
                    .descriptor_type(kinds[index])
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)
            });
            Owned::new(gpu, &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings))
        };
        let (uniforms, texture) = (set_layout(UNIFORMS)?, set_layout(TEXTURE)?);
        let layout = Owned::new(
            gpu,
            &vk::PipelineLayoutCreateInfo::default().set_layouts(&[uniforms.raw, texture.raw, texture.raw]),
        )?;
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .anisotropy_enable(gpu.anisotropy)
            .max_anisotropy(8.0);
        Ok(Bindings { layout, uniforms, texture, sampler: Owned::new(gpu, &sampler)?, gpu: gpu.clone() })
    }

    pub fn uniform_set(&self, buffer: &Buffer) -> Result<Set> {
        let block = [vk::DescriptorBufferInfo::default().buffer(buffer.handle.raw).range(BLOCK_BYTES as u64)];
        self.set(self.uniforms.raw, UNIFORMS, vk::WriteDescriptorSet::default().buffer_info(&block))
    }

    pub fn texture_set(&self, image: &Image) -> Result<Set> {
        let both = [vk::DescriptorImageInfo {
            sampler: self.sampler.raw,
            image_view: image.view.raw,
            image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }];
        self.set(self.texture.raw, TEXTURE, vk::WriteDescriptorSet::default().image_info(&both))
    }

    fn set(&self, layout: vk::DescriptorSetLayout, kinds: [Kind; 2], write: vk::WriteDescriptorSet) -> Result<Set> {
        let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let pool = Owned::new(&self.gpu, &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes))?;
        // SAFETY: the pool is made for exactly this set, which nothing uses yet.
        unsafe {
            let raw = self.gpu.device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&[layout]),
            )?[0];
            let writes = [0, 1].map(|index| write.dst_set(raw).dst_binding(index as u32).descriptor_type(kinds[index]));
            self.gpu.device.update_descriptor_sets(&writes, &[]);
            Ok(Set { raw, _pool: pool })
        }
    }
}
