//! How a face is to be drawn: whose it is, how finely, and in what pose.

use std::f64::consts::TAU;

use glam::{Affine3A, Vec3, Vec4, vec3, vec4};

use super::faces::Quality;
use super::painter::Painter;
use crate::anatomy::face::{BASE_M, Face, Unit, UnitWeights};
use crate::exhibit::state::Exhibit;
use crate::exhibit::tools::retinoscope::Reflex;
use crate::formats::avatar::{Avatar, Photo, Region};
use crate::maths::smoothstep;
use crate::rig::{Conditions, Pair, State};
use crate::scene::colour::rgb;
use crate::settings::{FaceId, IrisColour};

/// Keeps what is above the bust's base.
const ABOVE_BASE: Vec4 = vec4(0.0, 1.0, 0.0, -BASE_M);
/// An adult at rest breathes 12 to 20 times a minute (recalled).
const BREATH_S: f64 = 4.2;
/// How far a breath swells the bust about its base, across, up and forwards (set by eye).
const BREATH: Vec3 = vec3(0.003, 0.009, 0.014);
/// With each note of a laugh: how far the jaw opens, and the shoulders' shake in breaths (set by eye).
const LAUGH_JAW: f32 = 0.1;
const LAUGH_SHAKE: f32 = 3.0;
/// On the magnified eyes this is an eighth of a headset's pixel. A screen can close in much further.
const ROOM_TOLERANCE_M: f32 = 1e-5;
/// Where a pixel is larger than this, coarse globes and lashes look like fine ones.
const FINE_EYES_M: f32 = 0.001;

/// All that decides how a face is drawn.
#[derive(Clone, Copy)]
pub struct Looks<'a> {
    pub id: FaceId,
    pub quality: Quality,
    /// That of its globes and lashes, where it should be less.
    pub eye_quality: Quality,
    /// That of an avatar's hair, likewise.
    pub hair_quality: Quality,
    pub state: &'a State,
    pub mouth: UnitWeights,
    /// How far its skin may lag behind that pose, to save posing it in every frame.
    pub tolerance_m: f32,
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
            quality: if painter.is_fine() { Quality::Fine } else { Quality::Coarse },
            eye_quality: Quality::Fine,
            hair_quality: Quality::Fine,
            state: &exhibit.state,
            mouth: mouth.speaking(exhibit.mouth, exhibit.face()),
            tolerance_m: if exhibit.screen.is_none() { ROOM_TOLERANCE_M } else { 0.0 },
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

    /// With coarse eyes, if they are small on screen. The bust stays as it is, since a coarse one has plainer clothes,
    /// and that shows at any size.
    pub fn resolved(self, room_from_face: Affine3A, painter: &Painter) -> Looks<'a> {
        if painter.resolves(room_from_face, FINE_EYES_M) {
            self
        } else {
            Looks { eye_quality: Quality::Coarse, ..self }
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
    pub fn sclera_tint(&self) -> Vec4 {
        let traits = self.id.traits();
        let by_tone = smoothstep(0.3, 0.9, self.skin_tone.unwrap_or(traits.skin_tone) as f32);
        Vec4::ONE.lerp(vec4(0.66, 0.6, 0.52, 1.0), by_tone.max(0.55 * traits.age))
    }

    pub fn has_fine_eyes(&self) -> bool {
        self.quality == Quality::Fine && self.eye_quality == Quality::Fine
    }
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
