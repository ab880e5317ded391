//! The focus object, and the marks in the air that explain it.

use glam::{Affine3A, DQuat, Vec2, Vec3, Vec4, vec2};

use super::Stage;
use super::pen::{ACCENT, Pen, facing, ink};
use super::props::room_from_object;
use crate::exhibit::object::FARTHEST_M;
use crate::exhibit::panels::Tone;
use crate::exhibit::{Snapshot, Thing};
use crate::input::Pose;
use crate::mesh::{Mesh, rgb};
use crate::render::{Draw, Material, Scene};
use crate::rig::{Side, Subject};

const TEXT_DEG: f32 = 1.45;
/// Beyond this angle from the middle of the view, a marker points the way to the object.
const OUT_OF_VIEW_DEG: f32 = 43.0;
const MARKER_DEG: f32 = 12.0;
const BEFORE_FACE_M: f64 = 0.19;

/// The right eye's near and far points, or nothing if it can focus on no real object.
pub fn focus_range_m(subject: &Subject) -> Option<[f64; 2]> {
    let in_focus_d = |accommodation_d: f64| {
        let (mut low, mut high) = (0.0f64, 60.0f64);
        for _ in 0..30 {
            let middle = low.midpoint(high);
            if subject.demand_d(Side::Right, middle) < accommodation_d { low = middle } else { high = middle }
        }
        low
    };
    let amplitude_d = subject.amplitude_d().min(12.0 * subject.ciliary_strength(Side::Right));
    (in_focus_d(amplitude_d) > 0.0).then(|| [amplitude_d, 0.0].map(|accommodation_d| 1.0 / in_focus_d(accommodation_d)))
}

pub fn add_dashes(mesh: &mut Mesh, from: Vec3, to: Vec3, colour: Vec4) {
    let (length, mut along) = (from.distance(to), 0.0);
    while along < length.min(30.0) {
        // Dashes lengthen with distance, so that a long line needs few.
        let dash = 0.018 + 0.012 * along;
        mesh.add_ribbon(&[along, (along + dash).min(length)].map(|at| from + (to - from) * at / length), |_| {
            (0.0009, colour)
        });
        along += 2.0 * dash;
    }
}

fn ring(pen: &mut Pen, radius: f32, width: f32, colour: Vec4) {
    pen.line((0..=48).map(|step| Vec2::from_angle(step as f32 * 7.5f32.to_radians()) * radius), width, colour);
}

impl Snapshot {
    /// The height of words that hang in the air.
    fn tag_deg(&self) -> f32 {
        TEXT_DEG * self.text_scale() * self.placement.walls_deg.map_or(1.0, |edge_deg| (edge_deg / 35.0).min(1.0))
    }
}

impl Stage {
    pub(super) fn object(&self, snapshot: &Snapshot, scene: &mut Scene) {
        if snapshot.settings.viewing.focus_range {
            self.focus_range(snapshot, scene);
        }
        if !snapshot.shows_object() {
            return;
        }
        let (object, viewer, lit) = (snapshot.object_in_room(), snapshot.viewer, snapshot.is_lit(Thing::Object));
        self.object.draws(room_from_object(snapshot), if lit { 0.75 } else { 0.35 }).for_each(|draw| scene.add(draw));
        if snapshot.settings.viewing.sight_lines {
            let lines = scene.pass(|mesh| {
                for side in Side::BOTH {
                    let centre = Vec3::X * (side.sign() * snapshot.settings.subject.half_spacing_m()) as f32;
                    let gaze = (DQuat::from_array(snapshot.state.eyes[side].rotation) * glam::DVec3::Z).as_vec3();
                    let [from, to] = [0.035, centre.distance(snapshot.settings.object_m.as_vec3()).clamp(0.035, 10.0)]
                        .map(|along| snapshot.room_from_head().transform_point3(centre + gaze * along));
                    add_dashes(mesh, from, to, ink(Tone::Vergence).with_w(0.5));
                }
            });
            scene.add(Draw::new(Material::Ribbon, lines, Affine3A::IDENTITY));
        }

        let distance = snapshot.words.distance(snapshot.settings.object_m.length());
        let text_deg = snapshot.tag_deg();
        let radius_deg = (0.066 / object.distance(viewer.position).max(0.25)).to_degrees().max(0.9);
        let label = self.font.sketch(scene, Material::Flat, facing(object, viewer.position), |pen| {
            if lit || radius_deg < 1.0 {
                ring(pen, radius_deg, 0.16, rgb(ACCENT));
            }
            pen.tag(&distance, vec2(0.0, radius_deg + 0.85 * text_deg), text_deg, ink(Tone::Plain));
        });
        scene.add(label);

        // Walls end wherever the visitor looks, so there it is judged from the face.
        let (viewer, edge_deg) = match snapshot.placement.walls_deg {
            Some(edge_deg) => (
                Pose::looking(viewer.position, snapshot.eyes_in_room() - viewer.position),
                edge_deg.min(OUT_OF_VIEW_DEG),
            ),
            None => (viewer, OUT_OF_VIEW_DEG),
        };
        let seen = viewer.affine().inverse().transform_point3(object);
        if seen.angle_between(Vec3::NEG_Z).to_degrees() > edge_deg {
            let depth_m = (0.6 * viewer.position.distance(snapshot.eyes_in_room())).max(1.0);
            let way = seen.truncate().normalize_or(Vec2::X);
            let place = viewer.affine().transform_point3(
                (way * (MARKER_DEG * edge_deg / OUT_OF_VIEW_DEG).to_radians().tan()).extend(-1.0) * depth_m,
            );
            let marker = self.font.sketch(scene, Material::Overlay, facing(place, viewer.position), |pen| {
                let way = way * vec2(1.0, -1.0);
                pen.polygon([way * 1.6, way.perp() * 1.0, way.perp() * -1.0], rgb(ACCENT));
                pen.tag(&distance, -way * vec2(2.2, 1.3) * text_deg, text_deg, rgb(ACCENT));
            });
            scene.add(marker);
        }
    }

    fn focus_range(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let points = focus_range_m(&snapshot.settings.subject)
            .into_iter()
            .flatten()
            .zip(["near-point", "far-point"].map(|id| snapshot.words.say(id)));
        for (distance_m, name) in points {
            let point =
                snapshot.placement.room_from_mount().transform_point3(Vec3::Z * distance_m.min(FARTHEST_M) as f32);
            // Its name must hide no control, nor the object or the eyes. So it hangs by the neck while the point is
            // before the face, and stands just over a point that is further out.
            let nearness =
                point.distance(snapshot.viewer.position) / snapshot.eyes_in_room().distance(snapshot.viewer.position);
            let rise_m: f32 = if distance_m < BEFORE_FACE_M { -0.48 } else { 0.12 };
            let ends = [point, point + Vec3::Y * rise_m * nearness];
            let post =
                scene.pass(|mesh| mesh.add_ribbon(&ends, |share| (0.002, ink(Tone::Lens).with_w(0.15 + 0.75 * share))));
            scene.add(Draw::new(Material::Ribbon, post, Affine3A::IDENTITY));
            let tag = self.font.sketch(scene, Material::Flat, facing(ends[1], snapshot.viewer.position), |pen| {
                pen.tag(name, Vec2::NEG_Y * rise_m.signum(), snapshot.tag_deg(), ink(Tone::Lens));
            });
            scene.add(tag);
        }
    }
}
