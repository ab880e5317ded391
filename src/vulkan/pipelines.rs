//! Vulkan's pipelines, made from the table in `scene::pipeline`.

use std::ffi::CStr;
use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::commands::view_mask;
use super::owned::Owned;
use crate::scene::mesh::Vertex;
use crate::scene::pipeline::{Blend, Pipeline, Stencil};
use crate::scene::{Instance, MaterialKind};

/// Of the stencil.
const CUT_BIT: u32 = 1;
const HIDDEN_BIT: u32 = 2;

/// Each entry point of `shaders/` with its SPIR-V, from `build.rs`.
const SHADERS: &[(&CStr, &[u8])] = include!(concat!(env!("OUT_DIR"), "/spirv.rs"));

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

pub struct Pipelines(Vec<(MaterialKind, Owned<vk::Pipeline>)>);

impl Pipelines {
    pub fn new(
        gpu: &Rc<Gpu>,
        layout: vk::PipelineLayout,
        surface: Surface,
        materials: &[MaterialKind],
    ) -> Result<Pipelines> {
        let mut modules = Vec::new();
        let mut stage = |entry: &str| -> Result<_> {
            let &(name, code) =
                SHADERS.iter().find(|(name, _)| name.to_str() == Ok(entry)).expect("a pipeline names a shader");
            let words = ash::util::read_spv(&mut std::io::Cursor::new(code))?;
            let module = modules.push_mut(Owned::new(gpu, &vk::ShaderModuleCreateInfo::default().code(&words))?);
            Ok((name, module.raw))
        };
        let plan = |material: &MaterialKind| {
            let pipeline = material.pipeline();
            let fragment = if surface.flat { "shade_grey" } else { pipeline.fragment };
            Ok(Plan { layout, pipeline, surface, stages: [stage(pipeline.vertex)?, stage(fragment)?] })
        };
        let plans: Vec<Plan> = materials.iter().map(plan).collect::<Result<_>>()?;
        Ok(Pipelines(materials.iter().copied().zip(Owned::all(gpu, &plans)?).collect()))
    }

    pub fn of(&self, material: MaterialKind) -> vk::Pipeline {
        self.0.iter().find(|(made_for, _)| *made_for == material).expect("it was compiled for this pass").1.raw
    }
}

/// All that one pipeline is made from.
pub struct Plan {
    layout: vk::PipelineLayout,
    pipeline: Pipeline,
    surface: Surface,
    /// The vertex and the fragment shader.
    stages: [(&'static CStr, vk::ShaderModule); 2],
}

impl Plan {
    /// Vulkan's description borrows its many parts, so it can only be lent.
    pub fn describe<T>(&self, make: impl FnOnce(vk::GraphicsPipelineCreateInfo) -> T) -> T {
        let Plan { layout, pipeline, surface, stages: [vertex, fragment] } = *self;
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
        if pipeline.instanced {
            attributes.extend(
                (0..4).map(|index| attribute(1, 5 + index, vk::Format::R32G32B32A32_SFLOAT, 16 * index as usize)),
            );
            buffers.push(vk::VertexInputBindingDescription {
                binding: 1,
                stride: size_of::<Instance>() as u32,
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
        let depth = depth_and_stencil(pipeline, surface.masked);
        let blending = [blending(pipeline.blend)];
        let formats = [surface.format];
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

fn depth_and_stencil(pipeline: Pipeline, masked: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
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
    let stencil = match pipeline.stencil {
        Stencil::Plain => masked.then(|| stencil(HIDDEN_BIT, 0, Op::KEEP, 0)),
        Stencil::MarkHidden => Some(stencil(0, HIDDEN_BIT, Op::REPLACE, HIDDEN_BIT)),
        Stencil::InvertCut => Some(stencil(HIDDEN_BIT, 0, Op::INVERT, CUT_BIT)),
        Stencil::FillCut => Some(stencil(CUT_BIT, CUT_BIT, Op::ZERO, CUT_BIT)),
    };
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(pipeline.depth_test)
        .depth_write_enable(pipeline.writes_depth)
        .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL)
        .stencil_test_enable(stencil.is_some())
        .front(stencil.unwrap_or_default())
        .back(stencil.unwrap_or_default())
}

fn blending(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let replacing = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let adding = |kept: vk::BlendFactor| {
        replacing
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(kept)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
    };
    match blend {
        Blend::Replace => replacing,
        Blend::Over => adding(vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
        Blend::Covering => adding(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
        Blend::Screen => adding(vk::BlendFactor::ONE_MINUS_SRC_COLOR),
        Blend::NoColour => replacing.color_write_mask(vk::ColorComponentFlags::empty()),
    }
}
