//! A pipeline for each material, and the multisampled images that they draw to.

use std::ffi::CStr;
use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::owned::{Image, Owned, Shape};
use super::{Gpu, Material};
use crate::mesh::Vertex;

const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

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
    pub(super) const ALL: [Material; 16] = {
        use Material::*;
        [
            Solid, Skin, Eye, Iris, Gallery, Board, FadedSkin, Glass, Ribbon, Leader, Picture, Flat, Overlay, Vision,
            CapMask, Cap,
        ]
    };

    pub(super) fn is_opaque(self) -> bool {
        self as usize <= Material::Board as usize
    }

    fn shaders(self) -> [Shader; 2] {
        let fragment = match self {
            Material::Solid => shader!("solid"),
            Material::Skin | Material::FadedSkin => shader!("skin"),
            Material::Eye => shader!("eye"),
            Material::Iris => shader!("bare_iris"),
            Material::Gallery => shader!("gallery"),
            Material::Board | Material::CapMask => shader!("board"),
            Material::Glass => shader!("glass"),
            Material::Picture => shader!("picture"),
            Material::Ribbon | Material::Leader => return [shader!("place_ribbon"), shader!("ribbon")],
            Material::Flat | Material::Overlay => shader!("lettering"),
            Material::Vision => shader!("vision"),
            Material::Cap => shader!("cap"),
        };
        [shader!("place"), fragment]
    }

    fn depth_and_stencil(self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let stencil = |compare_op, op| vk::StencilOpState {
            fail_op: op,
            pass_op: op,
            depth_fail_op: op,
            compare_op,
            compare_mask: 1,
            write_mask: 1,
            reference: 0,
        };
        // A view ray that crosses a clipped solid's surface an odd number of times enters by the cut.
        let stencil = match self {
            Material::CapMask => Some(stencil(vk::CompareOp::ALWAYS, vk::StencilOp::INVERT)),
            Material::Cap => Some(stencil(vk::CompareOp::NOT_EQUAL, vk::StencilOp::ZERO)),
            _ => None,
        };
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(!matches!(self, Material::CapMask | Material::Overlay | Material::Leader))
            .depth_write_enable(self.is_opaque())
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .stencil_test_enable(stencil.is_some())
            .front(stencil.unwrap_or_default())
            .back(stencil.unwrap_or_default())
    }

    /// Blended shaders give premultiplied colour.
    fn blending(self) -> vk::PipelineColorBlendAttachmentState {
        vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(if self == Material::CapMask {
                vk::ColorComponentFlags::empty()
            } else {
                vk::ColorComponentFlags::RGBA
            })
            .blend_enable(!self.is_opaque())
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
    }
}

/// What it takes to draw into images of one shape.
pub struct Canvas {
    pipelines: Vec<(Material, Owned<vk::Pipeline>)>,
    pub colour: Image,
    pub depth: Image,
}

impl Canvas {
    pub fn new(
        gpu: &Rc<Gpu>,
        layout: vk::PipelineLayout,
        shape: Shape,
        depth_format: vk::Format,
        materials: &[Material],
    ) -> Result<Canvas> {
        let pipelines =
            materials.iter().map(|&material| Ok((material, pipeline(gpu, layout, material, shape, depth_format)?)));
        let [colour, depth] = attachments(gpu, shape, depth_format)?;
        Ok(Canvas { pipelines: pipelines.collect::<Result<_>>()?, colour, depth })
    }

    /// The GPU must be idle.
    pub fn resize(&mut self, gpu: &Rc<Gpu>, shape: Shape) -> Result<()> {
        [self.colour, self.depth] = attachments(gpu, shape, self.depth.shape.format)?;
        Ok(())
    }

    pub fn pipeline(&self, material: Material) -> vk::Pipeline {
        self.pipelines
            .iter()
            .find(|(made_for, _)| *made_for == material)
            .expect("the canvas was made for this material")
            .1
            .raw
    }
}

fn attachments(gpu: &Rc<Gpu>, shape: Shape, depth_format: vk::Format) -> Result<[Image; 2]> {
    use vk::ImageUsageFlags as Usage;
    Ok([
        Image::new(gpu, shape, SAMPLES, Usage::TRANSIENT_ATTACHMENT | Usage::COLOR_ATTACHMENT)?,
        Image::new(
            gpu,
            Shape { format: depth_format, ..shape },
            SAMPLES,
            Usage::TRANSIENT_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT,
        )?,
    ])
}

fn pipeline(
    gpu: &Rc<Gpu>,
    layout: vk::PipelineLayout,
    material: Material,
    shape: Shape,
    depth_format: vk::Format,
) -> Result<Owned<vk::Pipeline>> {
    let module = |code: &[u8]| {
        Owned::new(
            gpu,
            &vk::ShaderModuleCreateInfo::default().code(&ash::util::read_spv(&mut std::io::Cursor::new(code))?),
        )
    };
    let [(vertex_name, vertex), (fragment_name, fragment)] = material.shaders();
    let (vertex, fragment) = (module(vertex)?, module(fragment)?);
    let stage =
        |stage, name, module| vk::PipelineShaderStageCreateInfo::default().stage(stage).name(name).module(module);
    let stages = [
        stage(vk::ShaderStageFlags::VERTEX, vertex_name, vertex.raw),
        stage(vk::ShaderStageFlags::FRAGMENT, fragment_name, fragment.raw),
    ];

    let attribute = |location, format, offset: usize| vk::VertexInputAttributeDescription {
        location,
        binding: 0,
        format,
        offset: offset as u32,
    };
    let attributes = [
        attribute(0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
        attribute(1, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal)),
        attribute(2, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        attribute(3, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, colour)),
        attribute(4, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, exposure)),
    ];
    let buffers = [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES);
    let (depth, blending, formats) = (material.depth_and_stencil(), [material.blending()], [shape.format]);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blending);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
        vk::DynamicState::VIEWPORT,
        vk::DynamicState::SCISSOR,
        vk::DynamicState::CULL_MODE,
    ]);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .view_mask((1 << shape.layers) - 1)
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
    Owned::new(gpu, &info)
}
