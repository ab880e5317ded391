//! Step inside: the right eye is as large as a room, and the visitor stands in its vitreous.

mod front;
mod light;
mod names;
mod place;
mod wall;

pub use place::Place;

use std::f32::consts::TAU;

use glam::{Affine3A, DQuat, DVec3, FloatExt, Vec2, Vec3, Vec4, vec2, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{self, switch};
use crate::exhibit::draw::callouts::Callout;
use crate::exhibit::draw::{Painter, projection};
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::{Shot, is_on_overlay};
use crate::exhibit::{
    Arrangement, Command, Context, EXAGGERATION, Event, Exhibit, LargeEye, Room, RoomShot, Slider, Target, object,
    readouts,
};
use crate::input::Pose;
use crate::maths::smoothstep;
use crate::rig::Blink;
use crate::scene::Scene;
use crate::scene::colour::rgb;
use crate::ui::theme::BOARD_RIM;
use crate::ui::{Kind, button, note, row, slider, tab};
use place::Stance;

/// The card's nearest and furthest, from the retina and from the eye's centre.
const CARD_CLEARANCE_MM: f32 = 0.25;
const CARD_FRONT_MM: f32 = -2.5;
const CARD_START_MM: f32 = -7.0;
const CARD_EASE_S: f32 = 0.08;
/// At this distance the whole of the object's picture fits on the disc.
const BLIND_SPOT_M: f64 = 0.36;
/// How far the object slides to the right of the line of sight.
const SLIDE_DEG: f64 = 25.0;
/// Behind a shut lid, as a share of the usual light.
const DARKEST: f32 = 0.16;
/// The room darkens quickly and recovers slowly, so that a run of blinks is one darkening and not a flicker.
const DARKEN_S: f32 = 0.07;
const RECOVER_S: f32 = 0.45;
/// With reduced motion a blink is over before it shows.
const GENTLE_S: f32 = 3.0;
const HIGHEST_LOOK: f32 = 1.1;
const PLATFORM_RADIUS_M: f32 = 0.8;

#[derive(Clone)]
pub struct WalkIn {
    view: View,
    /// Nothing, where the next update is to cut to the place and not glide there.
    stance: Option<Stance>,
    /// How far a drag has turned the visitor, left and up, in radians.
    look: Vec2,
    /// The hand that drags, what it has taken, and its aim in the last frame.
    hold: Option<(usize, Target, Pose)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    place: Place,
    room_from_eye: Affine3A,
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
        hold: None,
    };

    fn go(&mut self, place: Place, exhibit: &mut Exhibit) {
        if place != self.view.place && (exhibit.screen.is_none() || exhibit.reduced_motion) {
            self.stance = None;
            exhibit.fade_in = 0.0;
        }
        if place != Place::Retina && std::mem::take(&mut exhibit.settings.holds_gaze) {
            exhibit.object_goal_m = Some(object::HOME_M);
        }
        self.view.place = place;
        self.look = Vec2::ZERO;
    }

    fn hint(&self, exhibit: &Exhibit) -> String {
        let language = &exhibit.language;
        let thousands = |per_mm2: f32| (per_mm2 / 1000.0).round();
        match self.view.place.receptors() {
            Some(cells) => language.format(
                if self.view.place == Place::Cones { "cones-hint" } else { "rods-hint" },
                &[("cones", &thousands(cells.cones_per_mm2)), ("rods", &thousands(cells.rods_per_mm2))],
            ),
            None if self.view.place == Place::Card => language.text("card-about").into(),
            None if exhibit.settings.holds_gaze => language.text("blind-spot-hint").into(),
            None if self.view.place == Place::Lens && exhibit.settings.viewing.exaggerate => {
                language.format("exaggerated", &[("times", &EXAGGERATION)])
            }
            None => language.text("walk-in-hint").into(),
        }
    }

    fn follow_hand(&mut self, seconds: f32, exhibit: &Exhibit) {
        let Some((index, target, last_aim)) = self.hold.take() else { return };
        let Some(hand) = exhibit.pointers[index].map(|pointer| pointer.hand).filter(|hand| hand.pressed) else {
            return;
        };
        // A cursor that has left the shot keeps its hold.
        let aim = if is_on_overlay(hand.aim.position) { last_aim } else { hand.aim };
        self.hold = Some((index, target, aim));
        if target == wall::CARD {
            let [back_mm, front_mm] = card_range_mm(exhibit);
            let goal_mm = self.along_axis(aim).clamp(back_mm, front_mm);
            self.view.card_mm = goal_mm.lerp(self.view.card_mm, (-seconds / CARD_EASE_S).exp());
        } else {
            let angles = |aim: Pose| {
                let way = exhibit.placement.room_from_visitor().inverse().transform_vector3(aim.forward()).normalize();
                vec2((-way.x).atan2(-way.z), way.y.asin())
            };
            self.look += angles(last_aim) - angles(aim);
            self.look.y = self.look.y.clamp(-HIGHEST_LOOK, HIGHEST_LOOK);
        }
    }

    fn ray_in_eye(&self, aim: Pose) -> (Vec3, Vec3) {
        let eye_from_room = self.view.room_from_eye.inverse();
        (eye_from_room.transform_point3(aim.position), eye_from_room.transform_vector3(aim.forward()).normalize())
    }

    /// The place on the axis that a ray passes nearest to. A ray that leads away from it goes on for ever.
    fn along_axis(&self, aim: Pose) -> f32 {
        let (origin, way) = self.ray_in_eye(aim);
        let approach = -origin.truncate().normalize_or_zero().dot(way.truncate());
        origin.z + way.z * origin.truncate().length() / approach.max(1e-3)
    }
}

fn card_range_mm(exhibit: &Exhibit) -> [f32; 2] {
    [CARD_CLEARANCE_MM - exhibit.interior().depth_mm(), CARD_FRONT_MM]
}

/// The point in a direction of the right eye's own, while that looks at a point as far straight ahead of the nose.
fn beside_gaze(direction: DVec3, exhibit: &Exhibit, distance_m: f64) -> DVec3 {
    let eye = DVec3::NEG_X * exhibit.settings.subject.half_spacing_m();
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

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<WalkInAction>>> {
        use WalkInAction::*;
        let language = &exhibit.language;
        let settings = &exhibit.settings;
        let place =
            |&place: &Place| tab(language.name("place", place), place == self.view.place, Action::Own(Go(place)));
        let blind_spot = Kind::Switch { on: settings.holds_gaze };
        let adjustment = if self.view.place == Place::Card {
            let z_mm = self.view.card_mm;
            let [back_mm, front_mm] = card_range_mm(exhibit);
            let depth = language.measure((z_mm - back_mm + CARD_CLEARANCE_MM).into(), 1, "mm");
            slider(language.text("from-retina"), depth, (z_mm - back_mm) / (front_mm - back_mm), Action::Own(MoveCard))
        } else if settings.holds_gaze {
            let object = projection::object_in_eye(exhibit).as_dvec3();
            let aside_deg = (-object.x).atan2(object.z).to_degrees();
            let share = (aside_deg / SLIDE_DEG).clamp(0.0, 1.0) as f32;
            slider(language.text("aside"), language.measure(aside_deg, 0, "°"), share, Action::Own(SlideObject))
        } else {
            switch("exaggerate", exhibit)
        };
        let mut rows = vec![
            note(self.hint(exhibit)),
            row(Place::VARIANTS.iter().map(place)),
            row([
                Control::new(blind_spot, language.text("blind-spot"), Some(Action::Own(ToggleBlindSpot))).weight(1.2),
                button(language.name("blink", Blink::Voluntary), Command::Blink(Blink::Voluntary)).weight(0.9),
                adjustment.weight(1.8),
            ]),
        ];
        rows.extend(exhibit.screen.is_none().then(|| controls::slider(Slider::Distance, exhibit)));
        rows
    }

    /// In a room they would hide the eye.
    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<Action<WalkInAction>>)> {
        match exhibit.screen {
            Some(_) => vec![(Slot::LowerSide, readouts::responses(exhibit, !in_lesson))],
            None => Vec::from_iter(exhibit.settings.holds_gaze.then(|| (Slot::LowerSide, readouts::vision(exhibit)))),
        }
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
                exhibit.flutter_goal_m = Some(beside_gaze(direction, exhibit, BLIND_SPOT_M));
                exhibit.object_goal_m = exhibit.flutter_goal_m;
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
            Event::Left => {
                exhibit.settings.viewing.exaggerate = false;
                *self = WalkIn::ENTERED;
            }
            _ => {}
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        self.follow_hand(seconds, exhibit);
        let goal = self.view.place.stance(&exhibit.interior(), exhibit.screen.is_some());
        let stance = self.stance.get_or_insert(goal);
        stance.glide_to(goal, seconds);
        self.view.room_from_eye = exhibit.placement.room_from_visitor() * stance.visitor_from_eye(self.look);

        let eye = &exhibit.state.eyes.right;
        let uncovered = smoothstep(0.5, 6.0, eye.lid_gap_mm as f32) * f32::from(!exhibit.settings.asked.covered.right);
        let light = DARKEST.lerp(1.0, uncovered);
        let usual_s = if light < self.view.light { DARKEN_S } else { RECOVER_S };
        let time_constant_s = if exhibit.reduced_motion { GENTLE_S } else { usual_s };
        self.view.light = light.lerp(self.view.light, (-seconds / time_constant_s).exp());
    }

    /// The card, or else the wall. Only a visitor who cannot look behind them drags that.
    fn pick(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        let (origin, way) = self.ray_in_eye(aim);
        let at = |along_mm: f32| self.view.room_from_eye.transform_point3(origin + way * along_mm);
        if self.view.place == Place::Card {
            let centre = Vec3::Z * self.view.card_mm;
            let along_mm = (centre - origin).dot(way);
            if along_mm > 0.0 && centre.distance(origin + way * along_mm) < wall::CARD_MM.length() {
                return Some((wall::CARD, at(along_mm)));
            }
        }
        let middle_mm = -origin.dot(way);
        let half_chord_mm =
            (exhibit.interior().depth_mm().powi(2) - (origin + way * middle_mm).length_squared()).max(0.0).sqrt();
        let can_turn = exhibit.screen.is_some() || exhibit.placement.walls_deg.is_some();
        can_turn.then(|| (Target::Floor, at(middle_mm + half_chord_mm)))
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
        if painter.exhibit.screen.is_none() {
            platform(painter);
        }
    }

    fn callouts(view: &View, exhibit: &Exhibit) -> Vec<Callout> {
        names::callouts(view, exhibit)
    }

    fn preload(scene: &mut Scene) {
        wall::preload(scene);
    }
}

/// A glass floor, which stays put when the eye turns.
fn platform(painter: &mut Painter) {
    let ahead = Affine3A::from_translation(Vec3::NEG_Z * 0.25) * Affine3A::from_rotation_x(TAU / 4.0);
    painter.add_flat(painter.exhibit.placement.room_from_floor() * ahead, |canvas| {
        canvas.disc(Vec2::ZERO, PLATFORM_RADIUS_M, rgb(BOARD_RIM).with_w(0.55));
        for (share, width_m) in [(1.0, 0.02), (0.66, 0.004), (0.33, 0.004)] {
            canvas.ring(Vec2::ZERO, share * PLATFORM_RADIUS_M, width_m, rgb(0xb8e0ff).with_w(0.8));
        }
    });
}
