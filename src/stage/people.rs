//! Avatars: in the pub, in the creator, and enlarged beside the readings.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4, vec3, vec4};

use super::Stage;
use super::head::{Looks, Quality};
use super::pen::ACCENT;
use super::tavern::ROOMS;
use crate::anatomy::body::{self, PARTS, Piece};
use crate::exhibit::Snapshot;
use crate::mesh::{Mesh, rgb};
use crate::model::Part;
use crate::render::{Draw, Material, Placed, Scene};
use crate::rig::State;
use crate::tavern::Tableau;
use crate::tavern::avatar::{Avatar, Region};
use crate::tavern::posture::{self, EYES_M, Posture};

/// How many people have their own face and their finer body, with the least detail and with the most.
const NEAR_PEOPLE: [f32; 2] = [2.0, 8.0];
/// The body's own neck takes over below this, in the head frame.
const COLLAR: Vec4 = vec4(0.0, 1.0, 0.0, 0.135);
const OUTLINE_M: f32 = 0.012;
/// From the visitor's eyes: where the selected person's head is shown again, and how large.
const BUST_M: Vec3 = vec3(1.1, 0.5, -1.4);
const BUST_SCALE: f32 = 2.5;
const DRAFT_M: Vec3 = vec3(-1.3, 0.0, -1.75);

/// Each part near and far, and as it is and mirrored.
#[derive(Clone)]
pub struct Wardrobe(Vec<[[Arc<Mesh>; 2]; 2]>);

impl Wardrobe {
    pub fn new(parts: &[Part]) -> Wardrobe {
        let both = |names: [&str; 2]| {
            let part = names
                .iter()
                .find_map(|name| parts.iter().find(|part| part.names[1] == *name))
                .expect("the body has every part");
            [part.mesh.clone(), part.mesh.clone().transformed(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)))].map(Arc::new)
        };
        Wardrobe(
            PARTS
                .map(|name| {
                    [both([name, &format!("{name}-far")]), both([&format!("{name}-far"); 2].map(String::as_str))]
                })
                .into(),
        )
    }

    pub fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        self.0.as_flattened().as_flattened().iter()
    }

    /// One draw for each mesh, however many people wear it. Each piece comes with whether it is far.
    fn instanced(&self, mut pieces: Vec<(bool, Piece)>, model: &Draw, scene: &mut Scene) {
        let key = |(far, piece): &(bool, Piece)| (piece.part, *far, piece.mirrored);
        pieces.sort_unstable_by_key(key);
        for alike in pieces.chunk_by(|a, b| key(a) == key(b)) {
            let (part, far, mirrored) = key(&alike[0]);
            let geometry = (&self.0[part][usize::from(far)][usize::from(mirrored)]).into();
            let copies = alike.iter().map(|(_, piece)| Placed::new(piece.pub_from_part, rgb(piece.colour)));
            scene.add_copies(Draw { geometry, ..model.clone() }, copies);
        }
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

impl Stage {
    pub(super) fn people(&mut self, snapshot: &Snapshot, tableau: &Tableau, scene: &mut Scene) {
        let (room_from_pub, mut pieces, mut outlined) = (snapshot.placement.room_from_floor(), Vec::new(), Vec::new());
        let near_people = (NEAR_PEOPLE[0] + (NEAR_PEOPLE[1] - NEAR_PEOPLE[0]) * self.detail) as usize;
        for (rank, figure) in tableau.figures.iter().enumerate() {
            let (eyes, posture) = (figure.eyes.as_ref().filter(|_| rank < near_people), &figure.posture);
            body::assemble(&figure.avatar, posture, figure.id == 0, |piece| {
                if rank == 0 {
                    outlined.push((false, piece));
                }
                if eyes.is_none() || PARTS[piece.part] != "head" {
                    pieces.push((eyes.is_none(), piece));
                }
            });
            if let Some(state) = eyes {
                let looks = Looks { clip: COLLAR, ..looks(&figure.avatar, posture.mouth, state, Quality::Coarse) };
                self.face(&looks, room_from_pub * posture.pub_from_head(), scene);
            }
            if let Some(can) = posture.can {
                scene.add(ROOMS.can(room_from_pub * posture.pub_from_torso() * body::torso_from_can(can)));
            }
        }
        let crowd = Draw::new(Material::Crowd, &self.ball, room_from_pub);
        self.wardrobe.instanced(pieces, &crowd.clone().one_sided(), scene);
        let outline = Draw { material: Material::Outline, ..crowd }.coloured(rgb(ACCENT)).with(&[Vec4::X * OUTLINE_M]);
        self.wardrobe.instanced(outlined, &outline, scene);
    }

    /// At life size the eyes are too small to watch, so the selected person's are shown again.
    pub(super) fn bust(&mut self, snapshot: &Snapshot, tableau: &Tableau, scene: &mut Scene) {
        let (figure, turn) = (&tableau.figures[0], Quat::from_rotation_y(-0.5));
        // Plain boards stand behind the two enlargements, which would be lost against the room.
        let eye_m =
            snapshot.placement.room_from_eyes().inverse().transform_point3(snapshot.room_from_eye().translation.into());
        for (middle_m, turn, size_cm) in [
            (eye_m + vec3(-0.14, 0.0, -0.3), 0.6, glam::vec2(118.0, 68.0)),
            (BUST_M + vec3(0.22, 0.0, -0.42), -0.52, glam::vec2(88.0, 88.0)),
        ] {
            let surface = Affine3A::from_scale_rotation_translation(
                vec3(0.01, -0.01, -0.01),
                Quat::from_rotation_y(turn),
                middle_m,
            );
            self.board(
                scene,
                snapshot.placement.room_from_eyes() * surface,
                crate::exhibit::panels::Rect { corner: -size_cm / 2.0, size: size_cm },
            );
        }
        let room_from_head = snapshot.placement.room_from_eyes()
            * Affine3A::from_scale_rotation_translation(Vec3::splat(BUST_SCALE), turn, BUST_M)
            * Affine3A::from_rotation_x(-0.5 * figure.posture.head.y)
            * Affine3A::from_rotation_y(0.3 * figure.posture.head.x);
        self.portrait(&figure.avatar, figure.posture.mouth, &snapshot.state, room_from_head, scene);
        let in_head =
            figure.posture.can.map(|can| figure.posture.torso_from_head().inverse() * body::torso_from_can(can));
        if let Some(head_from_can) = in_head.filter(|can| can.translation.length() < 0.2) {
            // It ends where the neck does, above the readings.
            scene
                .add(ROOMS.can(room_from_head * head_from_can).clipped(Mat4::from(head_from_can).transpose() * COLLAR));
        }
    }

    /// The creator's preview: the head on the exhibit's own stand, and the whole figure beside it.
    pub(super) fn draft(&mut self, snapshot: &Snapshot, avatar: &Avatar, scene: &mut Scene) {
        let (mouth, forwards, wrist) = posture::bearing(avatar.mood);
        self.portrait(avatar, mouth, &snapshot.state, snapshot.room_from_head(), scene);
        let posture = Posture {
            position: glam::vec2(DRAFT_M.x, DRAFT_M.z),
            heading: 0.45,
            lean: glam::Vec2::X * forwards,
            wrists_m: [wrist, wrist.with_x(-wrist.x)],
            ..Posture::default()
        };
        // On a low dais, so that a screen shows the shoes too.
        let room_from_pub = snapshot.placement.room_from_eyes() * Affine3A::from_translation(Vec3::NEG_Y * 1.08);
        let mut pieces = Vec::new();
        body::assemble(avatar, &posture, false, |piece| {
            pieces.extend((PARTS[piece.part] != "head").then_some((false, piece)))
        });
        self.wardrobe.instanced(pieces, &Draw::new(Material::Crowd, &self.ball, room_from_pub).one_sided(), scene);
        let looks = Looks { clip: COLLAR, ..looks(avatar, mouth, &snapshot.state, Quality::Coarse) };
        self.face(&looks, room_from_pub * posture.pub_from_head(), scene);
        let dais = room_from_pub.transform_point3(DRAFT_M);
        self.post(snapshot, dais, 0.36, dais.y, scene);
    }

    fn portrait(&mut self, avatar: &Avatar, mouth: Vec3, state: &State, room_from_head: Affine3A, scene: &mut Scene) {
        let quality = if self.detail > 0.0 && self.is_built_in { Quality::Fine } else { Quality::Coarse };
        self.face(&looks(avatar, mouth, state, quality), room_from_head, scene);
        let hair = body::hair_part(avatar.hair).map(|part| {
            (
                false,
                Piece {
                    part,
                    mirrored: false,
                    colour: avatar.colour(Region::Hair),
                    pub_from_part: Affine3A::from_translation(-EYES_M),
                },
            )
        });
        self.wardrobe.instanced(
            Vec::from_iter(hair),
            &Draw::new(Material::Crowd, &self.ball, room_from_head).one_sided(),
            scene,
        );
    }
}
