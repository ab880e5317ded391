//! Draws avatars' bodies and faces.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec3, Vec4, vec3, vec4};

use super::body::{self, PARTS, Piece};
use super::posture::{EYES_M, Posture};
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::head::{self, Looks, Quality};
use crate::exhibit::prop::built_in_model;
use crate::formats::avatar::{Avatar, Region};
use crate::rig::State;
use crate::scene::colour::rgb;
use crate::scene::material::Outline;
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Instance, Material, Scene};

/// The body's own neck takes over below this plane of the head frame.
pub const COLLAR: Vec4 = vec4(0.0, 1.0, 0.0, 0.135);
const OUTLINE_M: f32 = 0.012;

/// For each of [`PARTS`]: near and far, and of each as it is and mirrored.
static MESHES: LazyLock<Vec<[[Arc<Mesh>; 2]; 2]>> = LazyLock::new(|| {
    let parts = built_in_model!("people/body");
    let both_sides = |name: &str| {
        let mesh = &parts.iter().find(|part| part.names[1] == name)?.mesh;
        Some([mesh.clone(), mesh.clone().transformed(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)))].map(Arc::new))
    };
    let near_and_far = |name: &str| {
        let far = both_sides(&format!("{name}-far")).expect("the body has a far form of every part");
        [both_sides(name).unwrap_or(far.clone()), far]
    };
    PARTS.map(near_and_far).into()
});

pub fn preload(scene: &mut Scene) {
    scene.preloaded_meshes.extend(MESHES.as_flattened().as_flattened().iter().cloned());
}

/// Pieces of any number of bodies, gathered so that each mesh is one draw.
#[derive(Default)]
pub struct Bodies(Vec<(Piece, Distance)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Near,
    /// With fewer triangles.
    Far,
}

impl Bodies {
    pub fn add(&mut self, piece: Piece, distance: Distance) {
        self.0.push((piece, distance));
    }

    pub fn draw(self, room_from_floor: Affine3A, scene: &mut Scene) {
        self.add_draws(scene, |mesh| Draw::new(Material::Cloth, mesh, room_from_floor).one_sided());
    }

    pub fn draw_outline(self, colour: Vec4, room_from_floor: Affine3A, scene: &mut Scene) {
        let material = || Material::Outline(Outline { width_m: OUTLINE_M });
        self.add_draws(scene, |mesh| Draw::new(material(), mesh, room_from_floor).coloured(colour));
    }

    fn add_draws(mut self, scene: &mut Scene, draw: impl Fn(&Arc<Mesh>) -> Draw) {
        let key = |(piece, distance): &(Piece, Distance)| (piece.part, *distance, piece.mirrored);
        self.0.sort_unstable_by_key(key);
        for alike in self.0.chunk_by(|a, b| key(a) == key(b)) {
            let (part, distance, mirrored) = key(&alike[0]);
            let instances = alike.iter().map(|(piece, _)| Instance::new(piece.floor_from_part, rgb(piece.colour)));
            scene.add_instanced(draw(&MESHES[part][distance as usize][usize::from(mirrored)]), instances);
        }
    }
}

/// Whether a living face takes this piece's place, on someone who has one.
pub fn is_head(piece: &Piece) -> bool {
    PARTS[piece.part] == "head"
}

/// A living face on a whole body.
pub fn face_on_body(
    painter: &mut Painter,
    avatar: &Avatar,
    posture: &Posture,
    state: &State,
    room_from_floor: Affine3A,
) {
    let looks = Looks { clip: COLLAR, ..looks(avatar, posture.mouth, state, Quality::Coarse) };
    head::face(painter, &looks, room_from_floor * posture.floor_from_head());
}

/// A head and its hair alone, with the exhibit's eyes.
pub fn portrait(painter: &mut Painter, avatar: &Avatar, mouth: Vec3, room_from_head: Affine3A) {
    let quality = if painter.detail > 0.0 && !painter.assets.has_own_face { Quality::Fine } else { Quality::Coarse };
    head::face(painter, &looks(avatar, mouth, &painter.exhibit.state, quality), room_from_head);
    if let Some(part) = body::hair_part(avatar.hair) {
        let floor_from_part = Affine3A::from_translation(-EYES_M);
        let hair = Piece { part, mirrored: false, colour: avatar.colour(Region::Hair), floor_from_part };
        Bodies(vec![(hair, Distance::Near)]).draw(room_from_head, painter.scene);
    }
}

fn looks<'a>(avatar: &'a Avatar, mouth: Vec3, state: &'a State, quality: Quality) -> Looks<'a> {
    Looks {
        state,
        conditions: Default::default(),
        iris: avatar.iris,
        skin: rgb(avatar.colour(Region::Skin)),
        brows: rgb(avatar.colour(Region::Hair)) * vec4(0.35, 0.35, 0.35, 1.0),
        photo: avatar.photo.as_ref(),
        mouth,
        solidity: 1.0,
        clip: Vec4::W,
        quality,
    }
}
