//! Step inside: the right eye is as large as a room, and the visitor stands in its vitreous.

mod bearings;
mod controls;
mod dragging;
mod front;
mod light;
mod names;
mod place;
mod specimens;
mod wall;

pub use place::Place;

use std::hash::{Hash, Hasher};

use glam::{Affine3A, DQuat, DVec3, FloatExt, Vec2, Vec3, Vec4, vec2, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::draw::callouts::Callouts;
use crate::exhibit::draw::{Painter, large_eye, projection};
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Context, Event, Exhibit, LargeEye, Room, RoomShot, Target, object, readouts};
use crate::input::Pose;
use crate::maths::{easing, smoothstep};
use crate::rig::Side;
use crate::scene::Scene;
use place::Stance;

/// The card's nearest and furthest, from the retina and from the eye's centre.
const CARD_CLEARANCE_MM: f32 = 0.25;
const CARD_FRONT_MM: f32 = -2.5;
const CARD_START_MM: f32 = -8.5;
/// At this distance the whole of the object's picture fits on the disc.
const BLIND_SPOT_M: f64 = 0.36;
/// How far the object slides to the right of the line of sight.
const SLIDE_DEG: f64 = 25.0;
/// Behind a shut lid, as a share of the usual light.
const DARKEST: f32 = 0.16;
/// The room darkens quickly and recovers slowly, so that a run of blinks is one darkening and not a flicker.
const DARKEN_S: f32 = 0.07;
const RECOVER_S: f32 = 0.45;
/// Both, for an audience, whose whole view it is. A blink then takes under a tenth of the light.
const SEATED_BLINK_S: f32 = 1.1;
/// How slowly the eye turns round them: a time constant, and its greatest speed.
const SEATED_TURN_S: f32 = 0.8;
const SEATED_DEG_S: f32 = 8.0;
/// With reduced motion a blink is over before it shows.
const GENTLE_S: f32 = 3.0;

#[derive(Clone)]
pub struct WalkIn {
    view: View,
    /// Nothing, where the next update is to cut to the place and not glide there.
    stance: Option<Stance>,
    /// How far a drag has turned the visitor, left and up, in radians.
    look: Vec2,
    /// How far they have turned so far.
    turn: Vec2,
    /// The hand that drags, what it has taken, and its aim in the last frame.
    hold: Option<(usize, Target, Pose)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    place: Place,
    pub room_from_eye: Affine3A,
    /// From 1, with the lids open, down to [`DARKEST`].
    light: f32,
    /// Where the card is on the axis.
    card_mm: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WalkInAction {
    Go(Place),
    MoveCard,
    ToggleBlindSpot,
    SlideObject,
}

impl View {
    fn tint(&self) -> Vec4 {
        // Light that comes through a lid is red.
        vec3(self.light.powf(0.8), self.light.powf(1.4), self.light.powf(1.4)).extend(1.0)
    }
}

impl WalkIn {
    const ENTERED: WalkIn = WalkIn {
        view: View { place: Place::Whole, room_from_eye: Affine3A::IDENTITY, light: 1.0, card_mm: CARD_START_MM },
        stance: None,
        look: Vec2::ZERO,
        turn: Vec2::ZERO,
        hold: None,
    };

    fn go(&mut self, place: Place, exhibit: &mut Exhibit) {
        if place != self.view.place && (exhibit.is_staged_in_room() || exhibit.reduced_motion) {
            self.stance = None;
            exhibit.fade_in = 0.0;
        }
        if place != Place::Retina && std::mem::take(&mut exhibit.settings.holds_gaze) {
            exhibit.object_goal_m = Some(object::HOME_M);
        }
        self.view.place = place;
        self.look = Vec2::ZERO;
    }
}

fn card_range_mm(exhibit: &Exhibit) -> [f32; 2] {
    [CARD_CLEARANCE_MM - exhibit.interior().depth_mm(), CARD_FRONT_MM]
}

/// The point in a direction of the right eye's own, while that looks at a point as far straight ahead of the nose.
fn beside_gaze(direction: DVec3, exhibit: &Exhibit, distance_m: f64) -> DVec3 {
    let eye = exhibit.settings.eye_centre_m(Side::Right).as_dvec3();
    let gaze = DQuat::from_rotation_arc(DVec3::Z, (DVec3::Z * distance_m - eye).normalize());
    (eye + gaze * direction * distance_m).normalize() * distance_m
}

impl Station for WalkIn {
    const SPEC: Spec = Spec {
        arrangement: Arrangement {
            room: Room::InsideEye,
            large_eye: LargeEye::Hidden,
            // So near a pivot, the camera's angles turn the visitor on the spot.
            room_shot: RoomShot { camera_m: Vec3::ZERO, middle_m: vec3(0.0, 0.0, -0.1), size_m: vec2(0.28, 0.15) },
            ..Arrangement::USUAL
        },
        shots: &[Shot::Room, Shot::Vision, Shot::Distance],
        preset: |viewing| viewing.exaggerate = true,
        has_late_assets: true,
        ..Spec::new("walk-in")
    };
    type OwnAction = WalkInAction;
    type View = View;

    fn new(_: &Start) -> Self {
        WalkIn::ENTERED
    }

    fn view(&self) -> View {
        self.view
    }

    /// From behind, a lens that grows round only seems to shrink, so it is shown from the side too.
    fn shots(&self, _: &Exhibit) -> &'static [Shot] {
        if self.view.place == Place::Lens { &[Shot::Room, Shot::Lens, Shot::Distance] } else { Self::SPEC.shots }
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<WalkInAction>>> {
        controls::console(&self.view, exhibit)
    }

    /// In a room they would hide the eye.
    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<Action<WalkInAction>>)> {
        Vec::from_iter(match exhibit.screen {
            Some(_) => readouts::responses(exhibit, !in_lesson),
            None => exhibit.settings.holds_gaze.then(|| (Slot::LowerSide, readouts::vision(exhibit))),
        })
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        exhibit.settings.holds_gaze.then(|| controls::aside_deg(exhibit).to_bits()).hash(state);
        self.view.card_mm.to_bits().hash(state);
    }

    fn act(&mut self, action: WalkInAction, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        match action {
            WalkInAction::Go(place) => self.go(place, exhibit),
            WalkInAction::ToggleBlindSpot if exhibit.settings.holds_gaze => {
                exhibit.settings.holds_gaze = false;
                exhibit.object_goal_m = Some(object::HOME_M);
            }
            WalkInAction::ToggleBlindSpot => {
                let direction = projection::blind_spot(&exhibit.interior()).truncate().as_dvec3();
                object::flutter_to(exhibit, beside_gaze(direction, exhibit, BLIND_SPOT_M));
                exhibit.settings.holds_gaze = true;
                self.go(Place::Retina, exhibit);
            }
            WalkInAction::MoveCard | WalkInAction::SlideObject => {}
        }
    }

    fn drag(&mut self, action: WalkInAction, place: Vec2, exhibit: &mut Exhibit) {
        let share = place.x.clamp(0.0, 1.0);
        if action == WalkInAction::MoveCard {
            let [back_mm, front_mm] = card_range_mm(exhibit);
            self.view.card_mm = back_mm.lerp(front_mm, share);
        } else {
            let blind = projection::blind_spot(&exhibit.interior()).as_dvec4();
            let tangent = (f64::from(share) * SLIDE_DEG).to_radians().tan();
            let direction = DVec3::new(-tangent, -tangent * blind.y / blind.x, 1.0).normalize();
            exhibit.object_goal_m = Some(beside_gaze(direction, exhibit, exhibit.settings.object_m.length()));
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        match *event {
            Event::Pressed(target, _) => {
                let pressing = |index: usize| {
                    let pointer = exhibit.pointers[index].filter(|pointer| pointer.target == Some(target))?;
                    pointer.hand.pressed.then_some((index, target, pointer.hand.aim))
                };
                self.hold = (0..2).find_map(pressing);
            }
            Event::Chosen => exhibit.object_goal_m = Some(object::HOME_M),
            Event::Left => {
                exhibit.settings.viewing.exaggerate = false;
                *self = WalkIn::ENTERED;
            }
            _ => {}
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        self.follow_hand(seconds, exhibit);
        self.turn = match exhibit.is_seated() && self.stance.is_some() {
            true => {
                let orbit = exhibit.settings.viewing.camera.as_vec3();
                let goal = self.look + vec2(orbit.y, -orbit.x) * 1f32.to_radians();
                let step = (goal - self.turn) * easing(seconds, SEATED_TURN_S);
                self.turn + step.clamp_length_max(SEATED_DEG_S.to_radians() * seconds)
            }
            false => self.look,
        };
        let goal = self.view.place.stance(exhibit);
        let stance = self.stance.get_or_insert(goal);
        stance.glide_to(goal, seconds);
        self.view.room_from_eye = exhibit.placement.room_from_seats() * stance.visitor_from_eye(self.turn);

        let eye = &exhibit.state.eyes.right;
        let uncovered = smoothstep(0.5, 6.0, eye.lid_gap_mm as f32) * f32::from(!exhibit.settings.asked.covered.right);
        let light = DARKEST.lerp(1.0, uncovered);
        let usual_s = match light < self.view.light {
            _ if exhibit.is_seated() => SEATED_BLINK_S,
            true => DARKEN_S,
            false => RECOVER_S,
        };
        let time_constant_s = if exhibit.reduced_motion { GENTLE_S } else { usual_s };
        self.view.light = self.view.light.lerp(light, easing(seconds, time_constant_s));
    }

    fn pick(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        self.met_by(aim, exhibit)
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for (place, holds_gaze) in Place::VARIANTS.iter().map(|&place| (place, false)).chain([(Place::Retina, true)]) {
            self.view.place = place;
            self.stance = None;
            exhibit.settings.holds_gaze = holds_gaze;
            self.update(0.0, exhibit);
            show(self, exhibit);
        }
    }

    fn draw_own_room(view: &View, painter: &mut Painter) {
        let interior = painter.exhibit.interior();
        wall::draw(view, &interior, painter);
        front::draw(view, &interior, painter);
        if view.place == Place::Card {
            wall::draw_card(view, &interior, painter);
        }
        light::draw(view, &interior, painter);
        if let Some(cells) = view.place.receptors() {
            bearings::draw(cells, view, painter);
            specimens::draw(cells, painter);
        }
        if painter.exhibit.screen.is_none() && !painter.exhibit.is_seated() {
            wall::draw_platform(painter);
        }
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        large_eye::draw_emblem(painter, room_from_emblem);
    }

    fn callouts(view: &View, exhibit: &Exhibit) -> Callouts {
        names::callouts(view, exhibit)
    }

    fn preload(scene: &mut Scene) {
        wall::preload(scene);
    }
}
