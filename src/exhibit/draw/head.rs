//! A head and its eyes: the exhibit's own, or an avatar's.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, DQuat, Vec2, Vec3, Vec3Swizzles, Vec4, vec3, vec4};

use super::assets::Assets;
use super::bust::Bust;
use super::faces::{CastFile, Quality};
use super::painter::Painter;
use super::{gallery, muscles};
use crate::anatomy::eye::IRIS_PLANE_MM;
use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{BASE_M, EyeBand, Face, SPACING_MM, Unit, UnitWeights, tear_line};
use crate::exhibit::state::Exhibit;
use crate::exhibit::tools::retinoscope::{Reflex, STREAK_HALF_WIDTH_MM};
use crate::formats::avatar::{Avatar, Photo, Region};
use crate::lids::{MARGIN_POINTS, Margin};
use crate::maths::smoothstep;
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Condition, Conditions, Pair, Side, State};
use crate::scene::colour::rgb;
use crate::scene::material::{Eye, Glass, Ribbon, Solid};
use crate::scene::{Draw, Geometry, Instance, Material, Scene};
use crate::settings::{FaceId, IrisColour};

const TEARS: Material = Material::Glass(Glass { rim_opacity: 0.0, reflection: 1.2, roughness: 0.12 });
/// An examiner dims the room, so that its lamps are not taken for their own light.
const OTHER_REFLECTIONS: f32 = 0.03;
/// So that a face's two irises differ.
const OTHER_IRIS_TURN: f32 = 0.37;
/// The radii of what lines a socket.
const LINING_MM: Vec3 = vec3(17.0, 9.0, 5.0);
/// Hairs follow the brow's own curve, and would sink into one that has been pressed flat.
const BROW_LIFT_M: f32 = 0.002;
/// Keeps what is above the plinth.
pub const ABOVE_BASE: Vec4 = vec4(0.0, 1.0, 0.0, -BASE_M);
/// An adult at rest breathes 12 to 20 times a minute (recalled).
const BREATH_S: f64 = 4.2;
/// How far a breath swells the bust about its base, across, up and forwards (set by eye).
const BREATH: Vec3 = vec3(0.003, 0.009, 0.014);
/// With each note of a laugh: how far the jaw opens, and the shoulders' shake in breaths (set by eye).
const LAUGH_JAW: f32 = 0.1;
const LAUGH_SHAKE: f32 = 3.0;

/// All that decides how a face is drawn.
pub struct Looks<'a> {
    pub id: FaceId,
    pub quality: Quality,
    /// That of its globes and lashes, where it should be less.
    pub eye_quality: Quality,
    /// That of an avatar's hair, likewise.
    pub hair_quality: Quality,
    pub state: &'a State,
    pub mouth: UnitWeights,
    pub conditions: Pair<Conditions>,
    pub reflex: Option<Reflex>,
    /// In the head frame.
    pub fixation_light_m: Option<Vec3>,
    pub iris: IrisColour,
    pub skin_tone: Option<f64>,
    /// Its colours and its photograph go on the face.
    pub avatar: Option<&'a Avatar>,
    /// Under 1, the skin fades.
    pub solidity: f32,
    /// Whether faded skin is clear glass.
    pub is_glass: bool,
    /// See [`Draw::torso`].
    pub torso: Affine3A,
    /// The plane in the head frame at which it ends, which is at the neck if it has no shoulders.
    pub cut: Vec4,
    pub has_shoulders: bool,
}

impl<'a> Looks<'a> {
    pub fn of_subject(painter: &Painter<'a>) -> Looks<'a> {
        let exhibit = painter.exhibit;
        let settings = &exhibit.settings;
        let mut mouth = UnitWeights::of(&settings.viewing, exhibit.face());
        mouth.add(Unit::JawOpen, LAUGH_JAW * exhibit.laugh_note());
        Looks {
            id: exhibit.face(),
            quality: if painter.detail > 0.0 { Quality::Fine } else { Quality::Coarse },
            eye_quality: Quality::Fine,
            hair_quality: Quality::Fine,
            state: &exhibit.state,
            mouth: mouth.speaking(exhibit.mouth, exhibit.face()),
            conditions: settings.subject.conditions,
            reflex: Reflex::of(exhibit),
            fixation_light_m: settings.kit.fixation_light.then(|| settings.object_m.as_vec3()),
            iris: exhibit.iris(),
            skin_tone: settings.viewing.skin_tone,
            avatar: None,
            solidity: 1.0 - settings.viewing.skin_fade as f32,
            is_glass: false,
            torso: torso(exhibit),
            cut: ABOVE_BASE,
            has_shoulders: true,
        }
    }

    /// The same pose, with an avatar's face.
    pub fn of_avatar(self, avatar: &'a Avatar) -> Looks<'a> {
        Looks {
            id: FaceId::Cast(avatar.face),
            iris: avatar.iris,
            skin_tone: None,
            avatar: Some(avatar),
            solidity: 1.0,
            ..self
        }
    }

    pub fn photo(&self) -> Option<&'a Photo> {
        self.avatar?.photo.as_ref()
    }

    /// What takes a face's own `colour` to any avatar's.
    pub fn avatar_tint(&self, region: Region, colour: Vec4) -> Option<Vec4> {
        Some(rgb(self.avatar?.colour(region)) / colour.max(Vec4::splat(1e-3)))
    }

    pub fn skin_tint(&self, face: &Face) -> Vec4 {
        self.avatar_tint(Region::Skin, face.mean_skin).unwrap_or(face.skin_tint(self.id, self.skin_tone))
    }

    /// Darker skin goes with some pigment in the conjunctiva, and age yellows it (set by eye).
    fn sclera_tint(&self) -> Vec4 {
        let traits = self.id.traits();
        let by_tone = smoothstep(0.3, 0.9, self.skin_tone.unwrap_or(traits.skin_tone) as f32);
        Vec4::ONE.lerp(vec4(0.66, 0.6, 0.52, 1.0), by_tone.max(0.55 * traits.age))
    }

    fn has_fine_eyes(&self) -> bool {
        self.quality == Quality::Fine && self.eye_quality == Quality::Fine
    }
}

/// Only one hair in so many is drawn. Those are thicker, to the same weight.
fn hair_thinning(is_fine: bool) -> usize {
    if is_fine { 1 } else { 4 }
}

/// The shoulders stay on the plinth as the head turns, and rise with each breath or laugh.
fn torso(exhibit: &Exhibit) -> Affine3A {
    let is_alive = exhibit.settings.asked.spontaneous;
    let breath = if is_alive { (TAU * exhibit.state.time_s / BREATH_S).sin() as f32 } else { 0.0 };
    let base = vec3(0.0, BASE_M, -0.15);
    let swelling = Affine3A::from_translation(base)
        * Affine3A::from_scale(1.0 + (breath + LAUGH_SHAKE * exhibit.laugh_note()) * BREATH)
        * Affine3A::from_translation(-base);
    exhibit.room_from_head().inverse() * exhibit.placement.room_from_mount() * swelling
}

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
    on_plinth(painter, &looks);
}

pub fn on_plinth(painter: &mut Painter, looks: &Looks) {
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
    let Painter { assets, faces, scene, .. } = painter;
    let wig = looks.avatar.and_then(|avatar| {
        let quality = if looks.quality == Quality::Fine { looks.hair_quality } else { Quality::Coarse };
        let owner = CastFile { person: avatar.hair.owner()?, quality };
        let is_own = owner == CastFile { person: avatar.face, quality: looks.quality };
        if is_own { None } else { faces.wig(owner, avatar.face) }
    });
    let face = faces.get(looks.id, looks.quality);
    face.pose(looks.state, looks.mouth);
    let bust = Bust { face, looks, textures: &assets.textures, room_from_face };
    let posed = PosedFace { face, looks, assets, room_from_face };
    bust.draw_body(scene);
    if looks.photo().is_none() && !face.brows.is_empty() {
        posed.brows(scene);
    }
    for side in Side::BOTH {
        posed.eye(side, scene);
    }
    bust.draw_hair(wig, scene);
}

/// The eyes and the skin round them, of a face that has been posed in this frame.
pub fn eyes_alone(painter: &mut Painter, looks: &Looks, room_from_face: Affine3A) {
    let Painter { assets, faces, scene, .. } = painter;
    let face = faces.get(looks.id, looks.quality);
    Bust { face, looks, textures: &assets.textures, room_from_face }.draw_eye_band(scene);
    let thinning = 2 * hair_thinning(looks.quality == Quality::Fine);
    let brows = || {
        hair::brows(&face.brows, &face.mesh, thinning).filter(|hair| EyeBand::contains(hair.root)).map(|mut hair| {
            hair.root = EyeBand::pressed(hair.root) + Vec3::Z * BROW_LIFT_M;
            hair
        })
    };
    let inputs = (Arc::as_ptr(&face.resting_brows), thinning);
    let resting = (!face.is_expressive())
        .then(|| assets.kept.get(inputs, |mesh| *mesh = Hair::ribbons(brows(), hair::BROW_POINTS)));
    let posed = PosedFace { face, looks, assets, room_from_face };
    match resting {
        Some(ribbons) => posed.add_brow_ribbons(ribbons, scene),
        None => posed.add_brow_hairs(brows(), scene),
    }
    for side in Side::BOTH {
        posed.eye(side, scene);
    }
}

struct PosedFace<'a> {
    face: &'a Face,
    looks: &'a Looks<'a>,
    assets: &'a Assets,
    room_from_face: Affine3A,
}

impl PosedFace<'_> {
    /// An avatar's brows are a darker shade of its hair.
    fn brow_colour(&self) -> Vec4 {
        let of_avatar = self.looks.avatar_tint(Region::Hair, self.face.mean_brow);
        of_avatar.map_or(Vec4::ONE, |tint| 0.4 * tint).with_w(self.looks.solidity)
    }

    fn brows(&self, scene: &mut Scene) {
        if self.looks.quality == Quality::Fine && !self.face.is_expressive() {
            self.add_brow_ribbons((&self.face.resting_brows).into(), scene);
        } else {
            self.add_brow_hairs(self.brow_hairs(), scene);
        }
    }

    fn add_brow_ribbons(&self, ribbons: Geometry, scene: &mut Scene) {
        scene.add(Draw::new(Material::Ribbon(Ribbon::HAIR), ribbons, self.room_from_face).coloured(self.brow_colour()));
    }

    fn brow_hairs(&self) -> impl Iterator<Item = Hair> {
        hair::brows(&self.face.brows, &self.face.mesh, hair_thinning(self.looks.quality == Quality::Fine))
    }

    fn add_brow_hairs(&self, hairs: impl Iterator<Item = Hair>, scene: &mut Scene) {
        let strand = Draw::new(Material::Hair(Ribbon::HAIR), &self.assets.short_hair, self.room_from_face);
        scene.add_instanced(strand.coloured(self.brow_colour()), hairs.map(hair_instance));
    }

    /// It shares some of the skin's pigment.
    fn caruncle_tint(&self) -> Vec4 {
        let skin = self.face.mean_skin * self.looks.skin_tint(self.face);
        vec4(0.45, 0.42, 0.38, 1.0).lerp(Vec4::ONE, smoothstep(0.02, 0.3, skin.y))
    }

    fn eye(&self, side: Side, scene: &mut Scene) {
        let PosedFace { face, looks, assets, room_from_face } = *self;
        let is_fine = looks.has_fine_eyes();
        let margins = face.margins(side, looks.state);
        let room_from_socket = room_from_face * face.head_from_socket(side);
        scene.add(globe(assets, looks, side, room_from_face * face.head_from_globe(side, looks.state), Some(&margins)));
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
            let tears = scene.dynamic(|mesh| tear_line::add(mesh, &margins));
            scene.add(Draw::new(TEARS, tears, room_from_socket).coloured(rgb(0x7a4038).with_w(0.2)));
        }
        let strand = if is_fine { &assets.lash } else { &assets.short_hair };
        let lash = Draw::new(Material::Hair(Ribbon::HAIR), strand, room_from_socket);
        let lashes = hair::lashes(side, &margins, looks.id.traits().lash_length, hair_thinning(is_fine));
        scene.add_instanced(
            lash.coloured(rgb(looks.id.traits().lash_colour).with_w(looks.solidity)),
            lashes.map(hair_instance),
        );
    }
}

fn hair_instance(hair: Hair) -> Instance {
    Instance::new(hair.bend(), hair.colour)
}

/// A whole eyeball, with the margins of any lids that shade it.
pub fn globe(
    assets: &Assets,
    looks: &Looks,
    side: Side,
    room_from_globe: Affine3A,
    lids: Option<&[Margin; 2]>,
) -> Draw {
    let eye = &looks.state.eyes[side];
    let traits = looks.id.traits();
    let mut values = Eye {
        rotation: DQuat::from_array(eye.rotation).as_quat().into(),
        margins: [[0.0; 8]; 2],
        streak: [0.0; 4],
        fixation_light: Vec4::W.into(),
        reflex_mm: Vec2::ZERO,
        reflex_brightness: 0.0,
        corners: Vec2::X,
        lid_shade: 0.0,
        pupil_radius_mm: (eye.pupil_mm / PUPIL_MAGNIFICATION / 2.0) as f32,
        iris_plane_mm: IRIS_PLANE_MM,
        iris_turn: traits.iris_turn + OTHER_IRIS_TURN * f32::from(side == Side::Right),
        iris_shade: traits.iris_shade,
        pupillary_zone: traits.pupillary_zone,
        arcus: smoothstep(0.7, 1.0, traits.age),
        cataract: looks.conditions[side].degree(Condition::Cataract) as f32,
        pupil_irregularity: looks.conditions[side].degree(Condition::ArgyllRobertson) as f32,
    };
    if let Some(reflex) = looks.reflex.filter(|reflex| reflex.side == side) {
        values.streak = [reflex.way.x, reflex.way.y, reflex.streak_mm, STREAK_HALF_WIDTH_MM];
        values.reflex_mm = Vec2::new(reflex.middle_mm, reflex.half_width_mm);
        values.reflex_brightness = reflex.brightness;
        values.fixation_light[3] = OTHER_REFLECTIONS;
    }
    if let Some(light_m) = looks.fixation_light_m {
        let to_light = (light_m - Vec3::X * (side.sign() * SPACING_MM / 2000.0) as f32).normalize_or(Vec3::Z);
        values.fixation_light =
            (DQuat::from_array(eye.rotation).as_quat().inverse() * to_light).extend(OTHER_REFLECTIONS).into();
    }
    if let Some(margins) = lids {
        values.corners = [0, MARGIN_POINTS - 1].map(|index| margins[0][index][0].normalize().x).into();
        values.margins = margins.each_ref().map(|margin| elevation_sines(margin, values.corners));
        values.lid_shade = looks.solidity;
    }
    let mesh = if !looks.has_fine_eyes() && lids.is_some() { &assets.coarse_globe } else { &assets.globe };
    let material =
        Material::Eye { values, iris: assets.textures.iris(looks.iris), sclera: assets.textures.sclera.clone() };
    Draw::new(material, mesh, room_from_globe).coloured(looks.sclera_tint()).one_sided()
}

/// At even steps of x from one corner to the other.
fn elevation_sines(margin: &Margin, corners: Vec2) -> [f32; 8] {
    let points = margin.map(|[inner, _]| inner.normalize());
    std::array::from_fn(|sample| {
        let x = corners[0] + (corners[1] - corners[0]) * sample as f32 / 7.0;
        let nearest = points.iter().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
        nearest.map_or(0.0, |point| point.yz().normalize().x)
    })
}
