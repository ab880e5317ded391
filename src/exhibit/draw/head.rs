//! A head and its eyes: the exhibit's own, or an avatar's.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4, vec3, vec4};

use super::assets::Assets;
use super::bust::Bust;
use super::faces::{CastFile, Quality};
use super::globe::eyeball;
use super::looks::Looks;
use super::painter::Painter;
use super::{gallery, muscles};
use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{PosedFace, Region, SPACING_MM, eye_band, tear_line};
use crate::formats::avatar;
use crate::maths::smoothstep;
use crate::rig::{Pair, Side};
use crate::scene::colour::rgb;
use crate::scene::material::{Glass, Ribbon, Solid};
use crate::scene::{Draw, Geometry, Instance, Material, Scene};
use crate::settings::FaceId;

const TEARS: Material = Material::Glass(Glass { rim_opacity: 0.0, reflection: 1.2, roughness: 0.12 });
/// The radii of what lines a socket.
const LINING_MM: Vec3 = vec3(17.0, 9.0, 5.0);
/// Hairs follow the brow's own curve, and would sink into one that has been pressed flat.
const BROW_LIFT_M: f32 = 0.002;

/// The exhibit's own head.
pub fn draw(painter: &mut Painter) {
    let mut looks = Looks::of_subject(painter);
    if let Some(avatar) = &painter.exhibit.avatar {
        looks = Looks { solidity: looks.solidity, ..looks.of_avatar(avatar) };
    }
    // The magnified pair has the detail.
    if painter.has_magnified_eyes {
        looks.eye_quality = Quality::Coarse;
    }
    on_plinth(painter, looks);
}

pub fn on_plinth(painter: &mut Painter, looks: Looks) {
    let looks = &Looks { cut: gallery::ABOVE_PLINTH, ..looks };
    // The face's mesh is scaled to the subject's spacing of the eyes.
    let scale = (painter.exhibit.settings.subject.pupil_distance_mm / SPACING_MM) as f32;
    let room_from_face = painter.exhibit.room_from_head() * Affine3A::from_scale(Vec3::splat(scale));
    face(painter, looks, room_from_face);
    if let FaceId::Cast(person) = looks.id {
        // The governor may ask for either at any moment.
        for quality in [Quality::Coarse, Quality::Fine] {
            painter.faces.want(CastFile { person, quality });
        }
    }
    let face = painter.faces.get(looks.id, looks.quality);
    let sockets = Pair::from_fn(|side| room_from_face * face.head_from_socket(side));
    let lowest_m = face.lowest_m;
    gallery::draw_plinth(painter, scale, lowest_m);
    if looks.solidity < 1.0 {
        for side in Side::BOTH {
            muscles::draw(painter, side, sockets[side]);
        }
    }
}

pub fn face(painter: &mut Painter, looks: &Looks, room_from_face: Affine3A) {
    let looks = &looks.resolved(room_from_face, painter);
    let Painter { assets, faces, scene, .. } = painter;
    let wig = looks.avatar.and_then(|avatar| {
        let quality = if looks.quality == Quality::Fine { looks.hair_quality } else { Quality::Coarse };
        let owner = CastFile { person: avatar.hair.owner()?, quality };
        let is_own = owner == CastFile { person: avatar.face, quality: looks.quality };
        if is_own { None } else { faces.wig(owner, avatar.face) }
    });
    let posed = faces.get(looks.id, looks.quality).pose(looks.state, looks.mouth, Region::Whole, looks.tolerance_m);
    let bust = Bust { posed, looks, textures: &assets.textures, room_from_face };
    let eyes = EyesAndBrows { posed, looks, assets, room_from_face };
    bust.draw_body(scene);
    if looks.photo().is_none() && !posed.face.brows.is_empty() {
        eyes.brows(scene);
    }
    for side in Side::BOTH {
        eyes.eye(side, scene);
    }
    bust.draw_hair(wig, scene);
}

/// The eyes and the skin round them.
pub fn eyes_alone(painter: &mut Painter, looks: &Looks, room_from_face: Affine3A) {
    let Painter { assets, faces, scene, .. } = painter;
    let posed = faces.get(looks.id, looks.quality).pose(looks.state, looks.mouth, Region::EyeBand, looks.tolerance_m);
    Bust { posed, looks, textures: &assets.textures, room_from_face }.draw_eye_band(scene);
    let thinning = 2 * hair::thinning(looks.quality == Quality::Fine);
    let brows = || {
        brow_hairs(posed, thinning).filter(|hair| eye_band::contains(hair.root.into())).map(|mut hair| {
            hair.root = (eye_band::pressed(hair.root.into()) + Vec3::Z * BROW_LIFT_M).into();
            hair
        })
    };
    let inputs = (Arc::as_ptr(&posed.face.resting_brows[0]), thinning);
    let resting = (!posed.is_expressive())
        .then(|| assets.kept.get(inputs, |mesh| *mesh = Hair::ribbons(brows(), hair::BROW_POINTS)));
    let eyes = EyesAndBrows { posed, looks, assets, room_from_face };
    match resting {
        Some(ribbons) => eyes.add_brow_ribbons(ribbons, scene),
        None => eyes.add_brow_hairs(brows(), scene),
    }
    for side in Side::BOTH {
        eyes.eye(side, scene);
    }
}

fn brow_hairs(posed: PosedFace, thinning: usize) -> impl Iterator<Item = Hair> {
    hair::brows(&posed.face.brows, move |index| posed.vertex(index), thinning)
}

struct EyesAndBrows<'a> {
    posed: PosedFace<'a>,
    looks: &'a Looks<'a>,
    assets: &'a Assets,
    room_from_face: Affine3A,
}

impl EyesAndBrows<'_> {
    /// An avatar's brows are a darker shade of its hair.
    fn brow_colour(&self) -> Vec4 {
        let of_avatar = self.looks.avatar_tint(avatar::Region::Hair, self.posed.face.mean_brow);
        of_avatar.map_or(Vec4::ONE, |tint| 0.4 * tint).with_w(self.looks.solidity)
    }

    fn brows(&self, scene: &mut Scene) {
        let is_fine = self.looks.quality == Quality::Fine;
        if self.posed.is_expressive() {
            self.add_brow_hairs(brow_hairs(self.posed, hair::thinning(is_fine)), scene);
        } else {
            self.add_brow_ribbons((&self.posed.face.resting_brows[usize::from(is_fine)]).into(), scene);
        }
    }

    fn add_brow_ribbons(&self, ribbons: Geometry, scene: &mut Scene) {
        scene.add(Draw::new(Material::Ribbon(Ribbon::HAIR), ribbons, self.room_from_face).coloured(self.brow_colour()));
    }

    fn add_brow_hairs(&self, hairs: impl Iterator<Item = Hair>, scene: &mut Scene) {
        let strand = Draw::new(Material::Hair(Ribbon::HAIR), &self.assets.short_hair, self.room_from_face);
        scene.add_instanced(strand.coloured(self.brow_colour()), hairs.map(hair_instance));
    }

    /// It shares some of the skin's pigment.
    fn caruncle_tint(&self) -> Vec4 {
        let skin = self.posed.face.mean_skin * self.looks.skin_tint(self.posed.face);
        vec4(0.45, 0.42, 0.38, 1.0).lerp(Vec4::ONE, smoothstep(0.02, 0.3, skin.y))
    }

    fn eye(&self, side: Side, scene: &mut Scene) {
        let EyesAndBrows { posed, looks, assets, room_from_face } = *self;
        let face = posed.face;
        let is_fine = looks.has_fine_eyes();
        let margins = posed.margins(side);
        let room_from_socket = room_from_face * face.head_from_socket(side);
        scene.add(eyeball(
            assets,
            looks,
            side,
            room_from_face * face.head_from_globe(side, looks.state),
            Some(margins),
        ));
        if looks.solidity > 0.5 {
            let caruncle = Draw::new(Solid::dielectric(0.3, 0.6), &face.caruncles[side], room_from_socket);
            scene.add(caruncle.coloured(self.caruncle_tint()).one_sided());
        }
        // A file's eyeballs may have been wider than ours, with nothing behind them.
        if looks.solidity > 0.5 && matches!(looks.id, FaceId::Own(_)) {
            let socket_from_lining = Affine3A::from_translation(-4.0 * Vec3::Z) * Affine3A::from_scale(LINING_MM);
            let lining = Draw::new(Solid::dielectric(0.5, 0.3), &assets.ball, room_from_socket * socket_from_lining);
            scene.add(lining.coloured(rgb(0x4e3836)).one_sided());
        }
        if looks.solidity > 0.5 && is_fine {
            let tears = scene.dynamic(|mesh| tear_line::add(mesh, margins));
            scene.add(Draw::new(TEARS, tears, room_from_socket).coloured(rgb(0x7a4038).with_w(0.2)));
        }
        let strand = if is_fine { &assets.lash } else { &assets.short_hair };
        let lash = Draw::new(Material::Hair(Ribbon::HAIR), strand, room_from_socket);
        let lashes = hair::lashes(side, margins, looks.id.traits().lash_length, is_fine);
        scene.add_instanced(
            lash.coloured(rgb(looks.id.traits().lash_colour).with_w(looks.solidity)),
            lashes.map(hair_instance),
        );
    }
}

fn hair_instance(hair: Hair) -> Instance {
    Instance::new(hair.bend(), hair.colour)
}
