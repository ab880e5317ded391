//! What a hand is touching or pointing at.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::layout::HEAD_SCALE;
use super::{Snapshot, Target, Thing};
use crate::anatomy::eye::part::Part;
use crate::input::{Device, Hand};

/// How far beyond a thing a hand can still take it.
const GRASP_M: f32 = 0.06;
/// A ray takes a small thing within this tangent of it.
const RAY_TOLERANCE: f32 = 0.035;
/// In the cut's frame.
pub const CUT_HANDLE_MM: Vec3 = Vec3::new(0.0, -13.6, 0.0);
/// In the head frame.
pub const SKULL_M: Vec3 = Vec3::new(0.0, -0.005, -0.065);

/// Radius and height.
const PERSON_M: Vec2 = Vec2::new(0.26, 1.75);

pub struct Found {
    pub target: Target,
    pub point: Vec3,
    pub part: Option<(Part, Vec3)>,
}

impl Snapshot {
    pub fn cut_handle_in_room(&self) -> Option<Vec3> {
        let viewing = &self.settings.viewing;
        let shown = viewing.section && viewing.station == crate::controls::Station::Inside;
        shown.then(|| (self.room_from_eye() * self.eye_from_cut()).transform_point3(CUT_HANDLE_MM))
    }

    pub fn find(&self, hand: &Hand) -> Option<Found> {
        let (origin, forward) = (hand.aim.position, hand.aim.forward());
        let found = |target, point| Found { target, point, part: None };

        // Small things come first, so that they can be taken from in front of large ones.
        let object = self.shows_object().then(|| (Thing::Object, self.object_in_room(), 0.05));
        let tools = self.tools().into_iter().map(|(tool, pose)| {
            (Thing::Tool(tool), pose.transform_point3(tool.handle_m()), 0.05 * pose.x_axis.length())
        });
        let small: Vec<_> = object
            .into_iter()
            .chain(tools)
            .chain(self.cut_handle_in_room().map(|at| (Thing::CutHandle, at, 0.05)))
            .collect();
        let best = |miss: &dyn Fn(Vec3, f32) -> f32| {
            let misses = small.iter().map(|&(thing, at, radius)| (miss(at, radius), thing, at));
            misses
                .filter(|(miss, ..)| *miss < 1.0)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, thing, at)| found(Target::Thing(thing), at))
        };
        let in_reach = best(&|at, radius| {
            if hand.device == Device::Mouse { 1.0 } else { at.distance(hand.grip.position) / (radius + GRASP_M) }
        });
        let on_ray = || {
            best(&|at, radius| {
                let along = (at - origin).dot(forward).max(0.0);
                at.distance(origin + forward * along) / radius.max(RAY_TOLERANCE * along)
            })
        };
        in_reach.or_else(on_ray).or_else(|| {
            let on_panels = self.panels.iter().enumerate().filter_map(|(index, panel)| {
                let (point, place) = panel.meet(hand.aim).filter(|(_, place)| panel.covers(*place))?;
                Some(found(Target::Panel(index, panel.action_at(place)), point))
            });
            let head = meet_ball(hand, self.room_from_head().transform_point3(SKULL_M), 0.105 * HEAD_SCALE)
                .filter(|_| self.settings.viewing.shows_head());
            let large = on_panels
                .chain(head.map(|point| found(Target::Thing(Thing::Head), point)))
                .chain(self.settings.viewing.shows_large_eye().then(|| self.on_large_eye(hand)).flatten())
                .chain(self.in_pub(hand));
            large.min_by(|a, b| a.point.distance(origin).total_cmp(&b.point.distance(origin)))
        })
    }

    /// The first person on the hand's ray, or else the floor.
    fn in_pub(&self, hand: &Hand) -> Option<Found> {
        let (tableau, pub_from_room) = (self.tableau.as_ref()?, self.placement.room_from_floor().inverse());
        let (origin, forward) =
            (pub_from_room.transform_point3(hand.aim.position), pub_from_room.transform_vector3(hand.aim.forward()));
        let people = tableau.figures.iter().filter_map(|figure| {
            let along = (figure.posture.position - origin.xz()).dot(forward.xz()) / forward.xz().length_squared();
            let point = origin + forward * along;
            let meets =
                point.xz().distance(figure.posture.position) < PERSON_M.x && (0.0..PERSON_M.y).contains(&point.y);
            meets.then_some((Target::Person(figure.id), along))
        });
        let hits =
            people.chain([(Target::Floor, -origin.y / forward.y)]).filter(|(_, along)| (0.0..20.0).contains(along));
        let (target, along) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Found { target, point: hand.aim.position + hand.aim.forward() * along, part: None })
    }

    fn on_large_eye(&self, hand: &Hand) -> Option<Found> {
        let (room_from_eye, target) = (self.room_from_eye(), Target::Thing(Thing::LargeEye));
        if self.settings.viewing.shows_orbit() {
            return meet_ball(hand, room_from_eye.translation.into(), 15.0 * room_from_eye.x_axis.length())
                .map(|point| Found { target, point, part: None });
        }
        // Picking walks the ray through the eye, so it is spared those that pass wide.
        meet_ball(hand, room_from_eye.translation.into(), 23.0 * room_from_eye.x_axis.length())?;
        let eye_from_room = room_from_eye.inverse();
        let (origin, direction) = (
            eye_from_room.transform_point3(hand.aim.position),
            eye_from_room.transform_vector3(hand.aim.forward()).normalize(),
        );
        let (part, point) = self.interior().pick(origin, direction, self.clip(), self.settings.viewing.peel as u8)?;
        Some(Found { target, point: room_from_eye.transform_point3(point), part: Some((part, point)) })
    }
}

/// Where a hand's ray enters a ball, or the hand itself if it is inside.
fn meet_ball(hand: &Hand, centre: Vec3, radius: f32) -> Option<Vec3> {
    let (origin, forward) = (hand.aim.position, hand.aim.forward());
    let along = (centre - origin).dot(forward);
    let half_chord = (radius * radius - centre.distance_squared(origin + forward * along)).sqrt();
    (along + half_chord > 0.0).then(|| origin + forward * (along - half_chord).max(0.0))
}
