//! A frame's passes: the subject's own view, the scene from each view, and any tiles.

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use glam::{Affine3A, UVec2, Vec4, uvec2};

use super::Renderer;
use crate::render::bindings::{BLOCK_BYTES, DrawBlock, PassBlock};
use crate::render::commands::{Attachment, Call};
use crate::render::pipelines::Pipelines;
use crate::render::resident::Sampled;
use crate::render::{Draw, Geometry, Image, Lighting, Material, Scene, Shape, Sight, Target, Tile, View};
use crate::rig::Side;

/// Which of the renderer's pipelines a pass draws with, and so what it draws to.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Scene,
    /// A scene whose text, panels' faces and overlays come later.
    Unlettered,
    Sight,
}

struct Pass<'a> {
    kind: Kind,
    colour: &'a Image,
    depth: Option<&'a Image>,
    extent: UVec2,
    eye: Option<Side>,
    /// What goes before all else, and its block.
    mask: Option<(Draw, usize)>,
    draws: &'a [Draw],
    /// Of the pass itself, and of its first draw.
    blocks: [usize; 2],
}

impl Renderer {
    pub(super) fn draw_views(
        &mut self,
        scene: &Scene,
        first_draw: usize,
        views: &[View],
        target: &Target,
    ) -> Result<()> {
        let (&Target { colour, depth, .. }, extent) = (target, self.extent(target.colour.shape));
        let blocks = [self.frames[0].write(&PassBlock::new(views, extent.y, &scene.lighting, 0.0))?, first_draw];
        let mut mask = None;
        if let Some(hidden) = &self.hidden {
            let tangents = [views[0], views[views.len() - 1]].map(|view| Vec4::from(view.angles.map(f32::tan)));
            let draw = Draw::new(Material::Hidden, hidden, Affine3A::IDENTITY).with(&tangents);
            self.make_resident(&draw)?;
            mask = Some((draw.clone(), self.frames[0].write_draws(&[draw])?));
        }
        self.attach(colour.shape)?;
        self.pass(Pass { kind: Kind::Scene, colour, depth, extent, eye: None, mask, draws: &scene.draws, blocks });
        Ok(())
    }

    pub(super) fn draw_sight(&mut self, sight: &Sight, lighting: &Lighting) -> Result<()> {
        // An eye adapts, so its view does not follow the light dial.
        let lighting = Lighting { brightness: 1.6, ..*lighting };
        for (layer, draws, life_scale) in [(0, &sight.room, sight.scale), (1, &sight.object, 0.0)] {
            let (first_draw, extent) = (self.frames[0].write_draws(draws)?, self.options.sight_size.into());
            for (eye, view) in (0..).zip(sight.views) {
                let blocks = [
                    self.frames[0].write(&PassBlock::new(&[view], self.options.sight_size.1, &lighting, life_scale))?,
                    first_draw,
                ];
                self.pass(Pass {
                    kind: Kind::Sight,
                    colour: &self.sight_target,
                    depth: None,
                    extent,
                    eye: None,
                    mask: None,
                    draws,
                    blocks,
                });
                self.frames[0].commands.copy_to_layer(&self.sight_target, &self.sight_layers[layer].image, eye);
            }
            self.frames[0].commands.make_mipmaps(&self.sight_layers[layer].image);
        }
        Ok(())
    }

    pub(super) fn draw_tiles(
        &mut self,
        scene: &Scene,
        first_draw: usize,
        tiles: &[Tile],
        index: usize,
        colour: &Image,
    ) -> Result<()> {
        let (mut laid, mut lettered) = (Vec::new(), None);
        for (place, tile) in tiles.iter().enumerate() {
            let (draw, extent) = (tile.draw(), tile.pixels(self.extent(colour.shape).as_vec2()));
            self.make_resident(&draw)?;
            let mut picture = None;
            if let Some(view) = tile.view {
                let (key, shape) = ((index, place, extent), Shape::flat(extent.x, extent.y, 1, self.options.format));
                self.pictures.ensure(key, || Sampled::new(&self.gpu, &self.bindings, shape))?;
                self.attach(shape)?;
                let mut block = PassBlock::new(&[view], extent.y, &scene.lighting, 0.0);
                if tile.is_plain {
                    lettered = Some((self.frames[0].write(&block)?, self.pictures.get(key).set.raw));
                    block.leave_out_letters();
                }
                let blocks = [self.frames[0].write(&block)?, first_draw];
                let Sampled { image, set } = self.pictures.get(key);
                self.pass(Pass {
                    kind: if tile.is_plain { Kind::Unlettered } else { Kind::Scene },
                    colour: image,
                    depth: None,
                    extent,
                    eye: tile.eye,
                    mask: None,
                    draws: &scene.draws,
                    blocks,
                });
                self.frames[0].commands.transition(
                    image,
                    Layout::COLOR_ATTACHMENT_OPTIMAL,
                    Layout::SHADER_READ_ONLY_OPTIMAL,
                );
                picture = Some(set.raw);
            }
            laid.push((self.frames[0].write(&DrawBlock::from(&draw))?, draw, picture));
        }
        let pipelines = self.tile_pipelines[colour.shape.layers as usize - 1].as_ref().expect("it was made for tiles");
        let (commands, extent) = (&self.frames[0].commands, uvec2(colour.shape.width, colour.shape.height));
        commands.pass(Attachment { drawn: colour, resolved: None, kept: true }, None, extent, || {
            for (block, draw, picture) in laid {
                let mut call = self.call(pipelines, &draw, [block; 2]);
                call.sets[1] = picture.unwrap_or(call.sets[1]);
                commands.draw(call);
            }
            let Some((block, picture)) = lettered else { return };
            for (index, draw) in scene.draws.iter().enumerate() {
                let material = match draw.material {
                    Material::Flat => Material::Letters,
                    Material::Overlay => Material::Overlay,
                    _ => continue,
                };
                let mut call = self.call(pipelines, &Draw { material, ..draw.clone() }, [block, first_draw + index]);
                call.sets[2] = picture;
                commands.draw(call);
            }
        });
        Ok(())
    }

    pub(super) fn attach(&mut self, shape: Shape) -> Result<()> {
        use vk::{ImageUsageFlags as Usage, SampleCountFlags as Samples};
        let (gpu, options) = (&self.gpu, &self.options);
        let samples = if options.multisampled { Samples::TYPE_4 } else { Samples::TYPE_1 };
        let image = |shape, usage| Image::new(gpu, shape, samples, Usage::TRANSIENT_ATTACHMENT | usage);
        self.attachments.ensure(shape, || {
            let colour = options.multisampled.then(|| image(shape, Usage::COLOR_ATTACHMENT)).transpose()?;
            Ok((colour, image(Shape { format: options.depth_format, ..shape }, Usage::DEPTH_STENCIL_ATTACHMENT)?))
        })
    }

    fn pass(&self, pass: Pass) {
        let pipelines = self.sight_pipelines.as_ref().filter(|_| pass.kind == Kind::Sight).unwrap_or(&self.pipelines);
        let (colour, depth) = match self.attachments.get(pass.colour.shape) {
            (Some(colour), depth) => (
                Attachment { drawn: colour, resolved: Some(pass.colour), kept: false },
                Attachment { drawn: depth, resolved: pass.depth, kept: false },
            ),
            (None, depth) => (
                Attachment { drawn: pass.colour, resolved: None, kept: true },
                Attachment { drawn: pass.depth.unwrap_or(depth), resolved: None, kept: pass.depth.is_some() },
            ),
        };
        // The room is behind all else, so it goes last of the opaque things and little of it is shaded.
        let stage = |draw: &Draw| if draw.material.is_opaque() { usize::from(draw.material.is_backdrop()) } else { 2 };
        let seen = pass.draws.iter().enumerate().filter(|(_, draw)| draw.eye.is_none_or(|eye| pass.eye == Some(eye)));
        let comes_later = |draw: &Draw| draw.material == Material::Overlay || draw.is_on_board();
        let seen = seen.filter(|(_, draw)| pass.kind != Kind::Unlettered || !comes_later(draw));
        let commands = &self.frames[0].commands;
        commands.pass(colour, Some(depth), pass.extent, || {
            if let Some((draw, block)) = &pass.mask {
                commands.draw(self.call(pipelines, draw, [pass.blocks[0], *block]));
            }
            for (index, draw) in (0..3).flat_map(|now| seen.clone().filter(move |(_, draw)| stage(draw) == now)) {
                commands.draw(self.call(pipelines, draw, [pass.blocks[0], pass.blocks[1] + index]));
            }
        });
    }

    fn call(&self, pipelines: &Pipelines, draw: &Draw, blocks: [usize; 2]) -> Call {
        let frame = &self.frames[0];
        let (mesh, triangles) = match &draw.geometry {
            Geometry::Kept(mesh) => (self.meshes.get(mesh), 0..mesh.triangles.len() as u32),
            Geometry::Passing(triangles) => (&frame.passing, triangles.clone()),
        };
        let texture = |slot: usize| match draw.material {
            Material::Vision => self.sight_layers[slot].set.raw,
            _ => self.textures.get(draw.textures[slot].as_ref().unwrap_or(&self.white)).set.raw,
        };
        Call {
            pipeline: pipelines.of(draw.material),
            layout: self.bindings.layout.raw,
            one_sided: draw.one_sided,
            sets: [frame.uniform_set.raw, texture(0), texture(1)],
            uniform_offsets: blocks.map(|block| (block * BLOCK_BYTES) as u32),
            buffers: ([mesh.buffer.handle.raw, frame.instances.handle.raw], mesh.index_offset as u64),
            triangles,
            instances: draw.instances.clone(),
        }
    }
}
