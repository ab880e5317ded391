//! What a hand is touching or pointing at.

use glam::Vec3;
use smallvec::SmallVec;

use super::action::Action;
use crate::anatomy::eye::part::Part;
use crate::exhibit::panels::Panel;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Exhibit, LargeEye, Target, Thing, tool_poses};
use crate::input::{Device, Hand, Pose};
use crate::scene::Rect;

/// The size that the object, a handle and a knob are taken to have.
const SMALL_RADIUS_M: f32 = 0.05;
/// How far beyond that a hand can still take one.
const GRASP_M: f32 = 0.06;
/// A ray takes one within this tangent of it.
const RAY_TOLERANCE: f32 = 0.035;
/// A ball in the head frame.
pub const SKULL_M: Vec3 = Vec3::new(0.0, -0.005, -0.065);
const SKULL_RADIUS_M: f32 = 0.105;
/// Balls round the large eye.
const IN_MUSCLES_RADIUS_MM: f32 = 15.0;
const CUTAWAY_RADIUS_MM: f32 = 23.0;

pub struct Hit {
    pub target: Target,
    pub point: Vec3,
    pub part: Option<Part>,
}

impl Hit {
    fn new(target: Target, point: Vec3) -> Hit {
        Hit { target, point, part: None }
    }
}

struct SmallThing {
    thing: Thing,
    position: Vec3,
    radius_m: f32,
}

/// Small things come first, so that they can be taken from in front of large ones. On a screen, `shot` is the one that
/// the hand points into.
pub fn pick(
    exhibit: &Exhibit,
    panels: &[Panel<Action>],
    hand: &Hand,
    on_station: Option<(Target, Vec3)>,
    shot: Option<Shot>,
) -> Option<Hit> {
    let is_offered = |thing: Thing| shot.is_none_or(|shot| thing.is_offered_in(shot));
    let mut things = small_things(exhibit);
    things.retain(|small| is_offered(small.thing));
    if let Some(hit) = pick_small(&things, hand) {
        return Some(hit);
    }
    let mut hits: SmallVec<[Hit; 8]> =
        panels.iter().enumerate().filter_map(|(index, panel)| pick_panel(panel, index, hand.aim)).collect();
    // A screen's panels lie in one plane, where a control comes before a bare part of another panel.
    if let Some(index) = hits.iter().position(|hit| matches!(hit.target, Target::Panel { widget: Some(_), .. }))
        && exhibit.screen.is_some()
    {
        return Some(hits.swap_remove(index));
    }
    // A head that a station has posed cannot be turned.
    if exhibit.arrangement.head_and_object && exhibit.head_from_face.is_none() && is_offered(Thing::Head) {
        let skull = exhibit.room_from_head().transform_point3(SKULL_M);
        let point = enter_ball(hand.aim, skull, SKULL_RADIUS_M * exhibit.placement.head_scale());
        hits.extend(point.map(|point| Hit::new(Target::Thing(Thing::Head), point)));
    }
    if is_offered(Thing::LargeEye) {
        hits.extend(pick_large_eye(exhibit, hand.aim));
    }
    hits.extend(on_station.map(|(target, point)| Hit::new(target, point)));
    let distance = |hit: &Hit| hit.point.distance(hand.aim.position);
    hits.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn small_things(exhibit: &Exhibit) -> SmallVec<[SmallThing; 12]> {
    let mut things = SmallVec::new();
    if exhibit.object_can_be_taken() {
        things.push(SmallThing { thing: Thing::Object, position: exhibit.object_in_room(), radius_m: SMALL_RADIUS_M });
    }
    for (tool, pose) in tool_poses::all(exhibit) {
        let position = pose.transform_point3(tool.spec().handle_m);
        things.push(SmallThing { thing: Thing::Tool(tool), position, radius_m: SMALL_RADIUS_M * pose.x_axis.length() });
    }
    if let Some(position) = exhibit.cut_handle_in_room() {
        things.push(SmallThing { thing: Thing::CutHandle, position, radius_m: SMALL_RADIUS_M });
    }
    things
}

/// One within the hand's grasp, or else one on its ray.
fn pick_small(things: &[SmallThing], hand: &Hand) -> Option<Hit> {
    // A miss is a distance over its tolerance.
    let best = |miss: &dyn Fn(&SmallThing) -> f32| {
        let small = things.iter().filter(|small| miss(small) < 1.0).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        Some(Hit::new(Target::Thing(small.thing), small.position))
    };
    let grasp_miss = |small: &SmallThing| small.position.distance(hand.grip.position) / (small.radius_m + GRASP_M);
    let ray_miss = |small: &SmallThing| {
        let along = (small.position - hand.aim.position).dot(hand.aim.forward()).max(0.0);
        small.position.distance(hand.aim.position + hand.aim.forward() * along)
            / small.radius_m.max(RAY_TOLERANCE * along)
    };
    let in_grasp = if hand.device == Device::Mouse { None } else { best(&grasp_miss) };
    in_grasp.or_else(|| best(&ray_miss))
}

pub fn pick_panel(panel: &Panel<Action>, index: usize, aim: Pose) -> Option<Hit> {
    let place = panel.intersect(aim).filter(|&place| Rect::of_size(panel.layout.size).contains(place))?;
    Some(Hit::new(Target::Panel { panel: index, widget: panel.layout.control_at(place) }, panel.in_room(place)))
}

fn pick_large_eye(exhibit: &Exhibit, aim: Pose) -> Option<Hit> {
    let target = Target::Thing(Thing::LargeEye);
    let room_from_eye = exhibit.room_from_eye();
    let enter =
        |radius_mm: f32| enter_ball(aim, room_from_eye.translation.into(), radius_mm * room_from_eye.x_axis.length());
    match exhibit.arrangement.large_eye {
        LargeEye::Hidden => None,
        LargeEye::Inset if !exhibit.shows_large_eye() => None,
        LargeEye::InMuscles => Some(Hit::new(target, enter(IN_MUSCLES_RADIUS_MM)?)),
        LargeEye::Cutaway | LargeEye::Inset => {
            // Finding the part walks the ray through the eye, so rays that pass wide are left out first.
            enter(CUTAWAY_RADIUS_MM)?;
            let eye_from_room = room_from_eye.inverse();
            let origin = eye_from_room.transform_point3(aim.position);
            let direction = eye_from_room.transform_vector3(aim.forward()).normalize();
            let peel = exhibit.settings.viewing.peel as u8;
            let (part, point) = exhibit.interior().pick(origin, direction, exhibit.cut_plane(), peel)?;
            Some(Hit { target, point: room_from_eye.transform_point3(point), part: Some(part) })
        }
    }
}

/// Where a ray enters a ball, or its origin if that is inside.
fn enter_ball(aim: Pose, centre: Vec3, radius: f32) -> Option<Vec3> {
    let along = (centre - aim.position).dot(aim.forward());
    let squared_half_chord = radius * radius - centre.distance_squared(aim.position + aim.forward() * along);
    let half_chord = (squared_half_chord >= 0.0).then(|| squared_half_chord.sqrt())?;
    (along + half_chord > 0.0).then(|| aim.position + aim.forward() * (along - half_chord).max(0.0))
}
