//! A head with our lids bound to it, and everything that rides on them.

mod built_in;
mod exposure;
pub mod hair;
mod imported;
mod moving_region;
mod socket;
mod survey;
#[cfg(test)]
mod tests;
pub mod wet;

pub use exposure::KEY;
use moving_region::{MovingRegion, Patch};

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, DQuat, Vec2, Vec3, Vec3A, Vec4, vec2, vec3};

use super::noise;
use crate::lids::{Globe, Lids, Margin, SCLERA_RADIUS_MM, Skin};
use crate::maths::smoothstep;
use crate::rig::{Pair, Side, State};
use crate::scene::colour::rgb;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;

/// The spacing of every head's eyes. For another, the whole head is scaled.
pub const SPACING_MM: f64 = 63.0;

/// A head at rest, in the head frame.
pub struct Head {
    mesh: Mesh,
    /// Any shapes and weights that came with it.
    artist: Skin,
    /// The triangles that each covers.
    textures: Vec<(Range<usize>, Arc<Texture>)>,
    globes: Pair<Globe>,
}

impl Head {
    fn skin(&self) -> Skin {
        let positions = self.mesh.vertices.iter().map(|vertex| vertex.position.into()).collect();
        Skin { positions, triangles: self.mesh.triangles.clone(), ..self.artist.clone() }
    }
}

/// The built-in head as the deformer takes it.
pub fn built_in_skin() -> (Skin, Pair<Globe>) {
    let head = Head::built_in();
    (head.skin(), head.globes)
}

#[derive(Clone)]
pub struct Face {
    /// As last posed.
    pub skin: Mesh,
    pub lids: Lids,
    pub globes: Pair<Globe>,
    pub caruncles: Pair<Arc<Mesh>>,
    pub brows: Vec<hair::BrowHair>,
    /// The brows' hairs with no expression, cached because that is their usual pose.
    pub resting_brows: Arc<Mesh>,
    /// Whether the file gave the skin its colour.
    pub painted: bool,
    /// The lowest point of the neck.
    pub base_m: Vec3,
    positions: Vec<[f32; 3]>,
    /// Where normals are summed.
    areas: Vec<Vec3A>,
    /// The region that the lids alone move, and the larger one with the brows and cheeks, which mostly rest.
    regions: [MovingRegion; 2],
    is_expressive: bool,
    /// Whether the brows are away from their rest.
    is_pulled: bool,
}

impl Face {
    pub fn new(head: Head) -> Result<Face> {
        let skin = head.skin();
        let lids = Lids::bind(&skin, head.globes)?;
        let mut first_at = HashMap::new();
        let mut weld_map: Vec<u32> = Vec::with_capacity(skin.positions.len());
        for (index, position) in skin.positions.iter().enumerate() {
            let first = *first_at.entry(position.map(f32::to_bits)).or_insert(index as u32);
            weld_map.push(first);
        }
        let welded: Vec<[u32; 3]> =
            skin.triangles.iter().map(|triangle| triangle.map(|index| weld_map[index as usize])).collect();

        let (low, _) = head.mesh.bounds();
        let base = head.mesh.vertices.iter().map(|vertex| vertex.position).filter(|point| point.y < low.y + 0.004);
        let mut back = f32::MAX;
        let mut front = f32::MIN;
        for point in base {
            back = back.min(point.z);
            front = front.max(point.z);
        }
        let painted = !head.textures.is_empty();
        let mut face = Face {
            caruncles: Pair::from_fn(|side| Arc::new(wet::caruncle(side, inner_corner_mm(&head, &lids, side)))),
            brows: Vec::new(),
            resting_brows: Arc::default(),
            regions: [
                MovingRegion::new(lids.moved_by_lids(), &weld_map, &welded),
                MovingRegion::new(lids.moved(), &weld_map, &welded),
            ],
            is_expressive: true,
            is_pulled: true,
            areas: vec![Vec3A::ZERO; weld_map.len()],
            positions: skin.positions,
            skin: head.mesh,
            globes: head.globes,
            base_m: vec3(0.0, low.y, back.midpoint(front)),
            painted,
            lids,
        };
        if !painted {
            face.tint_round_eyes();
        }
        face.bake_exposures(welded, &weld_map);
        if !painted {
            face.brows = Side::BOTH.map(|side| hair::plant_brow(&face.skin, side, face.globes[side])).concat();
            face.resting_brows = hair::Hair::ribbons(hair::brows(&face.brows, &face.skin, 1), hair::BROW_POINTS).into();
        }
        for region in &mut face.regions {
            region.build_patches(&face.skin, &head.textures);
        }
        Ok(face)
    }

    /// Pink margins, a dark line of lash roots, and the shade under the brows.
    fn tint_round_eyes(&mut self) {
        for side in Side::BOTH {
            let to_local = self.head_from_socket(side).inverse();
            for (index, distance_mm) in self.lids.distances_mm(side) {
                let vertex = &mut self.skin.vertices[index as usize];
                let point = to_local.transform_point3(vertex.position);
                let roots = smoothstep(0.7, 1.5, point.length() - SCLERA_RADIUS_MM)
                    * smoothstep(2.0, 0.4, distance_mm)
                    * smoothstep(-11.0, -6.0, point.x * side.sign() as f32);
                let pink = Vec4::ONE.lerp(Vec4::new(0.95, 0.74, 0.76, 1.0), smoothstep(1.8, 0.0, distance_mm));
                let dark = Vec4::ONE
                    .lerp(Vec4::new(0.12, 0.12, 0.12, 1.0), roots * (0.25 + 0.72 * smoothstep(-1.5, 1.5, point.y)));
                vertex.colour = (Vec4::from(vertex.colour) * pink * dark).into();
            }
            for vertex in self.skin.vertices.iter_mut().filter(|vertex| vertex.position.z > -0.02) {
                let point = to_local.transform_point3(vertex.position);
                let under = hair::under_brow(point.truncate() * vec2(side.sign() as f32, 1.0));
                vertex.colour =
                    (Vec4::from(vertex.colour) * Vec4::ONE.lerp(Vec4::new(0.6, 0.6, 0.62, 1.0), under)).into();
            }
        }
    }

    /// A shut lid is lit quite unlike an open one, so both are baked. Leaves the eyes open.
    fn bake_exposures(&mut self, welded: Vec<[u32; 3]>, weld_map: &[u32]) {
        let [shut, open] = [1.0, 0.0].map(|closure| {
            let mut state = State::default();
            state.eyes.left.lid_closure = closure;
            state.eyes.right.lid_closure = closure;
            self.pose(&state);
            Mesh { vertices: self.skin.vertices.clone(), triangles: welded.clone() }
        });
        let (shut, open) = rayon::join(|| exposure::bake(&shut), || exposure::bake(&open));
        for (vertex, &welded_index) in self.skin.vertices.iter_mut().zip(weld_map) {
            vertex.exposure = open[welded_index as usize];
        }
        for region in &mut self.regions {
            region.set_exposures(&open, &shut);
        }
    }

    pub fn pose(&mut self, state: &State) {
        // Brows that have just come to rest need one more pose to get there.
        let was_pulled = self.is_pulled;
        self.is_pulled = Lids::pulls_brows(state);
        self.is_expressive = self.is_pulled || was_pulled;
        if self.is_expressive {
            self.lids.pose(state, &mut self.positions);
        } else {
            self.lids.pose_lids(state, &mut self.positions);
        }
        let lowered = Pair::from_fn(|side| {
            let eye = &state.eyes[side];
            (1.0 - (1.0 - eye.lid_closure) * (1.0 + eye.lid_follow_deg.x.min(0.0) / 45.0)) as f32
        });
        let region = &self.regions[usize::from(self.is_expressive)];
        region.update_skin(&self.positions, lowered, &mut self.areas, &mut self.skin);
    }

    /// Whether the last pose moved more than the lids.
    pub fn is_expressive(&self) -> bool {
        self.is_expressive
    }

    /// For the last pose.
    pub fn patches(&self) -> &[Patch] {
        &self.regions[usize::from(self.is_expressive)].patches
    }

    pub fn static_meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        let still = self.regions.iter().flat_map(|region| &region.patches).map(|patch| &patch.still);
        still.chain([&self.caruncles.left, &self.caruncles.right, &self.resting_brows])
    }

    pub fn margins(&self, side: Side, state: &State) -> [Margin; 2] {
        self.lids.margins(side, state)
    }

    /// From millimetres of a 12 mm globe, fixed in the head.
    pub fn head_from_socket(&self, side: Side) -> Affine3A {
        Affine3A::from_translation(self.globes[side].centre_m.into())
            * Affine3A::from_scale(Vec3::splat(self.globes[side].radius_m / SCLERA_RADIUS_MM))
    }

    /// The same, turning with the eye.
    pub fn head_from_globe(&self, side: Side, state: &State) -> Affine3A {
        self.head_from_socket(side) * Affine3A::from_quat(DQuat::from_array(state.eyes[side].rotation).as_quat())
    }
}

/// The point of the margins that is nearest to the nose, from the globe's centre.
fn inner_corner_mm(head: &Head, lids: &Lids, side: Side) -> Vec3 {
    let on_margins = lids.distances_mm(side).filter(|(_, distance_mm)| *distance_mm == 0.0);
    let points =
        on_margins.map(|(vertex, _)| head.globes[side].local(head.mesh.vertices[vertex as usize].position.into()));
    points.min_by(|a, b| (a.x * side.sign() as f32).total_cmp(&(b.x * side.sign() as f32))).unwrap_or(Vec3::Z)
}

/// From 0, the palest, to 1.
pub fn skin_colour(tone: f64) -> Vec4 {
    const TONES: [u32; 5] = [0xe4c2b0, 0xd9b09a, 0xb88a6c, 0x8a5e46, 0x553829];
    let place = (tone as f32).clamp(0.0, 0.999) * (TONES.len() - 1) as f32;
    rgb(TONES[place as usize]).lerp(rgb(TONES[place as usize + 1]), place.fract())
}

/// The slopes of pores and fine lines, and two kinds of mottling. It tiles.
pub fn pores() -> Texture {
    const SIZE: u32 = 256;
    let height = |point: Vec2| {
        smoothstep(0.0, 0.42, noise::cellular(point, [44, 44], 3).0) + 0.7 * noise::smooth(point, [96, 64], 9)
    };
    Texture::bake(SIZE, SIZE, false, |point| {
        let here = height(point);
        let slope = vec2(here - height(point + Vec2::X / SIZE as f32), here - height(point + Vec2::Y / SIZE as f32));
        (0.5 + 0.45 * slope).extend(noise::cloudy(point, [9, 9], 20)).extend(noise::cloudy(point, [36, 36], 30))
    })
}
