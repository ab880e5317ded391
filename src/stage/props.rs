//! Things that are loaded from glTF: the focus object and the tools.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec4};

use super::Stage;
use crate::exhibit::layout::HEAD_SCALE;
use crate::exhibit::tools::{TORCH_SPOT_M, Tool};
use crate::exhibit::{Snapshot, Thing};
use crate::mesh::{Mesh, rgb};
use crate::model::Part;
use crate::render::{Draw, Material, Scene};
use crate::rig::Side;
use crate::texture::Texture;

/// At life size.
const OBJECT_M: f32 = 0.026;
const RIM_M: f32 = 0.021;
const RIM_CENTRE_M: Vec3 = Vec3::new(0.0315, 0.0, 0.0253);

#[derive(Clone)]
pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub texture: Option<Arc<Texture>>,
    finish: Vec2,
}

#[derive(Clone)]
pub struct Prop {
    pub pieces: Vec<Piece>,
    pub height: f32,
}

impl Prop {
    pub fn new(parts: Vec<Part>) -> Prop {
        let (low, high) = bounds(&parts);
        let (mut pieces, mut places) = (Vec::new(), HashMap::new());
        for part in parts {
            let place = *places.entry(part.material()).or_insert(pieces.len());
            if place == pieces.len() {
                let finish = Vec2::new(part.roughness, part.metalness);
                pieces.push(Piece { mesh: Arc::default(), texture: part.texture, finish });
            }
            Arc::make_mut(&mut pieces[place].mesh).append(&part.mesh);
        }
        Prop { pieces, height: (high.y - low.y).max(0.5 * (high - low).max_element()) }
    }

    /// Centred, and brought to the focus object's size.
    pub fn focus_object(mut parts: Vec<Part>) -> Prop {
        let (low, high) = bounds(&parts);
        let fit = Affine3A::from_scale(Vec3::splat(OBJECT_M / (high - low).max_element().max(1e-9)))
            * Affine3A::from_translation(-low.midpoint(high));
        parts.iter_mut().for_each(|part| part.mesh = std::mem::take(&mut part.mesh).transformed(fit));
        Prop::new(parts)
    }

    pub fn draws(&self, placed: Affine3A, glow: f32) -> impl Iterator<Item = Draw> {
        self.pieces.iter().map(move |piece| {
            Draw::new(Material::Solid, &piece.mesh, placed)
                .textured(piece.texture.as_ref())
                .with(&[piece.finish.extend(0.6).extend(glow)])
        })
    }
}

fn bounds(parts: &[Part]) -> (Vec3, Vec3) {
    parts
        .iter()
        .map(|part| part.mesh.bounds())
        .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), (from, to)| (low.min(from), high.max(to)))
}

/// The object stands upright and faces along the eyes' line to it.
pub fn room_from_object(snapshot: &Snapshot) -> Affine3A {
    let object = snapshot.object_in_room();
    crate::input::Pose::looking(object, snapshot.eyes_in_room() - object).affine()
        * Affine3A::from_scale(Vec3::splat(HEAD_SCALE))
}

impl Stage {
    pub(super) fn tools(&self, snapshot: &Snapshot, tools: &[(Tool, Affine3A)], scene: &mut Scene) {
        let in_use: Vec<Tool> = snapshot.tools_in_use().map(|(tool, _)| tool).collect();
        for &(tool, placed) in tools {
            let glow = if snapshot.is_lit(Thing::Tool(tool)) { 0.7 } else { 0.12 };
            match tool {
                Tool::Occluder => self.occluder.draws(placed, glow).for_each(|draw| scene.add(draw)),
                Tool::Torch => {
                    self.torch.draws(placed, glow).for_each(|draw| scene.add(draw));
                    if in_use.contains(&tool) || snapshot.holder_of(Thing::Tool(tool)).is_some() {
                        shine(snapshot, placed, scene);
                    }
                }
                Tool::Glasses(lenses) => {
                    let colours = [
                        (lenses.pinhole, 0x8890a0),
                        (lenses.cylinder_d > 0.0, 0x58b878),
                        (lenses.sphere_d < 0.0, 0xd04848),
                        (true, 0x4880d8),
                    ];
                    let colour =
                        colours.into_iter().find(|(applies, _)| *applies).map_or(Vec4::ONE, |(_, colour)| rgb(colour));
                    self.spectacles.draws(placed, glow).for_each(|draw| scene.add(draw.coloured(colour)));
                    let panes = scene
                        .pass(|mesh| Side::BOTH.into_iter().for_each(|side| mesh.append(&pane(side, lenses.pinhole))));
                    scene.add(match lenses.pinhole {
                        true => Draw::new(Material::Solid, panes, placed)
                            .coloured(rgb(0x14161a))
                            .with(&[vec4(0.6, 0.0, 0.0, 0.0)]),
                        false => Draw::new(Material::Glass, panes, placed)
                            .coloured(rgb(0xc0e4f4).with_w(0.025))
                            .with(&[vec4(0.3, 0.12, 0.12, 0.0)]),
                    });
                }
            }
        }
    }
}

fn pane(side: Side, pinhole: bool) -> Mesh {
    let hole_m = if pinhole { 0.0011 } else { 0.0 };
    let profile = [RIM_M, 0.66 * RIM_M, 0.33 * RIM_M, hole_m]
        .map(|radius| Vec2::new(radius, 0.002 * (1.0 - (radius / RIM_M).powi(2))));
    Mesh::lathe(&profile, 28, |_, vertex| vertex)
        .transformed(Affine3A::from_translation(RIM_CENTRE_M * Vec3::new(side.sign() as f32, 1.0, 1.0)))
}

/// Lights the scene from a torch, and draws its beam through the air.
fn shine(snapshot: &Snapshot, placed: Affine3A, scene: &mut Scene) {
    let (position, direction) = (Vec3::from(placed.translation), -Vec3::from(placed.z_axis).normalize());
    let lighting = &mut scene.lighting;
    (lighting.torch_position, lighting.torch_direction, lighting.torch_radius_m) =
        (position, direction, TORCH_SPOT_M * HEAD_SCALE);
    let end = position + direction * (position.distance(snapshot.eyes_in_room()) - 0.1).clamp(0.1, 2.0);
    let beam = scene.pass(|mesh| {
        mesh.add_ribbon(&[position, position.midpoint(end), end], |share| {
            (0.008 + 0.055 * share, rgb(0xfff0c8).with_w(0.2 * (1.0 - share)))
        })
    });
    scene.add(Draw::new(Material::Ribbon, beam, Affine3A::IDENTITY));
}
