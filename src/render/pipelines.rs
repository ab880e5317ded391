//! A pipeline for each material.

use std::ffi::CStr;
use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::commands::view_mask;
use super::owned::Owned;
use super::{Gpu, Material};
use crate::mesh::Vertex;

/// Of the stencil.
const CUT_BIT: u32 = 1;
const HIDDEN_BIT: u32 = 2;

type Shader = (&'static CStr, &'static [u8]);

macro_rules! shader {
    ($name:literal) => {
        (
            CStr::from_bytes_with_nul(concat!($name, "\0").as_bytes()).expect("a shader's name has no NUL"),
            &include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv"))[..],
        )
    };
}

impl Material {
    pub(super) const IN_SCENES: [Material; 20] = {
        use Material::*;
        [
            Solid, Skin, Eye, Iris, Gallery, Baked, Crowd, Outline, Board, FadedSkin, Glass, Ribbon, Hair, Leader,
            Picture, Flat, Overlay, Vision, CapMask, Cap,
        ]
    };

    pub(super) const ON_TILES: [Material; 4] =
        [Material::Tile, Material::Stretched, Material::Letters, Material::Overlay];

    pub(super) fn is_opaque(self) -> bool {
        self as usize <= Material::Board as usize
    }

    pub(super) fn is_backdrop(self) -> bool {
        matches!(self, Material::Gallery | Material::Baked)
    }

    fn shaders(self) -> [Shader; 2] {
        let fragment = match self {
            Material::Solid => shader!("solid"),
            Material::Skin | Material::FadedSkin => return [shader!("place_skin"), shader!("skin")],
            Material::Baked => shader!("baked"),
            Material::Crowd => return [shader!("place_instance"), shader!("cloth")],
            Material::Outline => return [shader!("place_instance"), shader!("outline")],
            Material::Eye => shader!("eye"),
            Material::Iris => shader!("bare_iris"),
            Material::Gallery => shader!("gallery"),
            Material::Board | Material::CapMask => shader!("board"),
            Material::Glass => shader!("glass"),
            Material::Picture => shader!("picture"),
            Material::Ribbon | Material::Leader => return [shader!("place_ribbon"), shader!("ribbon")],
            Material::Hair => return [shader!("place_hair"), shader!("ribbon")],
            Material::Hidden => return [shader!("place_hidden"), shader!("one_colour")],
            Material::Flat | Material::Overlay => shader!("lettering"),
            Material::Vision => shader!("vision"),
            Material::Cap => shader!("cap"),
            Material::Stretched => return [shader!("place_tile"), shader!("stretched")],
            Material::Letters => return [shader!("place_letters"), shader!("letters")],
            Material::Tile => return [shader!("place_tile"), shader!("tile")],
        };
        [shader!("place"), fragment]
    }

    fn depth_and_stencil(self, masked: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        use vk::StencilOp as Op;
        // Where the bits that it `reads` equal `reference`, it changes the bit that it `writes`.
        let stencil = |reads, reference, op, writes| vk::StencilOpState {
            fail_op: Op::KEEP,
            pass_op: op,
            depth_fail_op: op,
            compare_op: vk::CompareOp::EQUAL,
            compare_mask: reads,
            write_mask: writes,
            reference,
        };
        let stencil = match self {
            Material::Hidden => Some(stencil(0, HIDDEN_BIT, Op::REPLACE, HIDDEN_BIT)),
            // A view ray that crosses a clipped solid's surface an odd number of times enters by the cut.
            Material::CapMask => Some(stencil(HIDDEN_BIT, 0, Op::INVERT, CUT_BIT)),
            Material::Cap => Some(stencil(CUT_BIT, CUT_BIT, Op::ZERO, CUT_BIT)),
            _ => masked.then(|| stencil(HIDDEN_BIT, 0, Op::KEEP, 0)),
        };
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(!matches!(
                self,
                Material::Hidden | Material::CapMask | Material::Overlay | Material::Leader | Material::Letters
            ))
            .depth_write_enable(self.is_opaque())
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .stencil_test_enable(stencil.is_some())
            .front(stencil.unwrap_or_default())
            .back(stencil.unwrap_or_default())
    }

    /// Blended shaders give premultiplied colour.
    fn blending(self) -> vk::PipelineColorBlendAttachmentState {
        vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(if matches!(self, Material::CapMask | Material::Hidden) {
                vk::ColorComponentFlags::empty()
            } else {
                vk::ColorComponentFlags::RGBA
            })
            .blend_enable(!self.is_opaque() && self != Material::Stretched)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            // Tiles screen one another, which both lifts a black level and adds two eyes' channels or rows.
            .dst_color_blend_factor(if self == Material::Tile {
                vk::BlendFactor::ONE_MINUS_SRC_COLOR
            } else {
                vk::BlendFactor::ONE_MINUS_SRC_ALPHA
            })
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
    }
}

/// What a pass draws to.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub format: vk::Format,
    pub depth_format: Option<vk::Format>,
    pub layers: u32,
    pub multisampled: bool,
    pub flat: bool,
    pub masked: bool,
}

pub struct Pipelines(Vec<(Material, Owned<vk::Pipeline>)>);

impl Pipelines {
    pub fn new(
        gpu: &Rc<Gpu>,
        layout: vk::PipelineLayout,
        surface: Surface,
        materials: &[Material],
    ) -> Result<Pipelines> {
        let mut modules = Vec::new();
        let mut stage = |(name, code): Shader| -> Result<_> {
            let words = ash::util::read_spv(&mut std::io::Cursor::new(code))?;
            let module = modules.push_mut(Owned::new(gpu, &vk::ShaderModuleCreateInfo::default().code(&words))?);
            Ok((name, module.raw))
        };
        let plan = |&material: &Material| {
            let [vertex, shaded] = material.shaders();
            let fragment = if surface.flat { shader!("one_colour") } else { shaded };
            Ok(Plan { layout, material, surface, stages: [stage(vertex)?, stage(fragment)?] })
        };
        let plans: Vec<Plan> = materials.iter().map(plan).collect::<Result<_>>()?;
        Ok(Pipelines(materials.iter().copied().zip(Owned::all(gpu, &plans)?).collect()))
    }

    pub fn of(&self, material: Material) -> vk::Pipeline {
        self.0.iter().find(|(made_for, _)| *made_for == material).expect("it was compiled for this pass").1.raw
    }
}

/// All that one pipeline is made from.
pub struct Plan {
    layout: vk::PipelineLayout,
    material: Material,
    surface: Surface,
    /// The vertex and the fragment shader.
    stages: [(&'static CStr, vk::ShaderModule); 2],
}

impl Plan {
    /// Vulkan's description borrows its many parts, so it can only be lent.
    pub fn describe<T>(&self, make: impl FnOnce(vk::GraphicsPipelineCreateInfo) -> T) -> T {
        let Plan { layout, material, surface, stages: [vertex, fragment] } = *self;
        let stage =
            |stage, (name, module)| vk::PipelineShaderStageCreateInfo::default().stage(stage).name(name).module(module);
        let stages = [stage(vk::ShaderStageFlags::VERTEX, vertex), stage(vk::ShaderStageFlags::FRAGMENT, fragment)];

        let attribute = |binding, location, format, offset: usize| vk::VertexInputAttributeDescription {
            location,
            binding,
            format,
            offset: offset as u32,
        };
        let mut attributes = vec![
            attribute(0, 0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
            attribute(0, 1, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal)),
            attribute(0, 2, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
            attribute(0, 3, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, colour)),
            attribute(0, 4, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, exposure)),
        ];
        let mut buffers = vec![vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
        if matches!(material, Material::Crowd | Material::Outline | Material::Hair) {
            attributes.extend(
                (0..4).map(|index| attribute(1, 5 + index, vk::Format::R32G32B32A32_SFLOAT, 16 * index as usize)),
            );
            buffers.push(vk::VertexInputBindingDescription {
                binding: 1,
                stride: size_of::<super::Placed>() as u32,
                input_rate: vk::VertexInputRate::INSTANCE,
            });
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(if surface.multisampled {
                vk::SampleCountFlags::TYPE_4
            } else {
                vk::SampleCountFlags::TYPE_1
            });
        let depth_format = surface.depth_format.unwrap_or_default();
        let (depth, blending, formats) =
            (material.depth_and_stencil(surface.masked), [material.blending()], [surface.format]);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blending);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::CULL_MODE,
        ]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .view_mask(view_mask(surface.layers))
            .color_attachment_formats(&formats)
            .depth_attachment_format(depth_format)
            .stencil_attachment_format(depth_format);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        make(info)
    }
}
