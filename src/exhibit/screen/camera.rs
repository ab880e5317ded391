//! Where each shot's camera stands.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::{Frame, Shot};
use crate::anatomy::face::SPACING_MM;
use crate::exhibit::arrangement::{LargeEye, Room};
use crate::exhibit::state::Exhibit;
use crate::lids::CORNEA_APEX_MM;
use crate::scene::{Rect, View};
use crate::settings::{Orbit, orbit_turn};

/// In the rays' shot, the least that is in view across and up, and how much of that is behind the eye's centre.
const RAYS_MM: Vec2 = vec2(84.0, 28.0);
const BEHIND_EYE_MM: f32 = 17.0;
/// The object's drawn distance from the cornea when it is nearest, which leaves room for glasses.
const NEAREST_OBJECT_MM: f32 = 16.5;
/// From the ruler's ends to the frame.
const RULER_MARGIN: f32 = 12.0;
/// For the two rows of names.
const NAMES_HEIGHT: f32 = 21.0;

/// How a shot maps a plane of the scene onto its frame. The plane's x is to the right, and its y up.
#[derive(Clone, Copy)]
pub struct Framing {
    room_from_plane: Affine3A,
    /// The point of the plane that is in the middle of the frame.
    middle: Vec2,
    /// The screen's lengths for each of the plane's.
    scale: f32,
    /// In the plane's frame. It looks square at the plane, and the lens is shifted to the middle.
    camera: Vec3,
    orbit: Orbit,
    rect: Rect,
}

impl Frame {
    pub fn framing(&self, exhibit: &Exhibit) -> Framing {
        let size = self.rect.size.max(Vec2::ONE);
        let fit = |wanted: Vec2| (size / wanted).min_element();
        let mount = exhibit.placement.room_from_mount();
        // In millimetres of a head with the usual spacing of the eyes.
        let head_mm = (exhibit.settings.subject.pupil_distance_mm / SPACING_MM) as f32 / 1000.0;
        let face = mount * Affine3A::from_scale(Vec3::splat(head_mm));
        let on_head = |point_mm: Vec3| {
            let point = exhibit.room_from_head().transform_point3(point_mm * head_mm);
            Affine3A { translation: point.into(), ..face }
        };
        // Only the large eye's own shot shows how the visitor has turned it.
        let eye = if self.shot == Shot::LargeEye { exhibit.room_from_unturned_eye() } else { exhibit.room_from_eye() };
        let cut = eye * Affine3A::from_rotation_y(-FRAC_PI_2);

        let (room_from_plane, middle, scale, camera) = match self.shot {
            Shot::Eyes => {
                let tilt_mm = 85.0 * exhibit.settings.asked.head_tilt_deg.to_radians().sin().abs() as f32;
                // The temples and the brows are given up before the irises get too small.
                let scale = fit(vec2(114.0, 40.0 + tilt_mm)).max(fit(vec2(94.0, 26.0 + tilt_mm)).min(1.04));
                let rise_mm = (0.12 * (size.y / scale - 40.0)).clamp(-1.0, 3.0);
                (on_head(Vec3::Z * 10.0), Vec2::Y * rise_mm, scale, Vec3::Z * 600.0)
            }
            Shot::Iris => (on_head(vec3(-31.5, 0.0, 10.0)), Vec2::ZERO, fit(vec2(34.0, 15.5)), Vec3::Z * 300.0),
            Shot::Face => (face, vec2(0.0, -9.0), fit(vec2(175.0, 268.0)), Vec3::Z * 800.0),
            Shot::Profile => {
                let turned = face * Affine3A::from_rotation_y(-1.05);
                let scale = fit(vec2(560.0, 265.0));
                // A raised finger has no ruler to leave room for, and needs its hand in view.
                let with_finger = (vec2(-5.0, -30.0), fit(vec2(380.0, 290.0)));
                let with_ruler = (vec2(size.x / scale / 2.0 - 205.0, -2.0), scale);
                let (middle, scale) = if exhibit.object_is_finger { with_finger } else { with_ruler };
                (turned, middle, scale, Vec3::Z * 1100.0)
            }
            Shot::Rays => {
                let scale = fit(RAYS_MM);
                // From a little ahead of the eye, the picture on its retina shows.
                (cut, Vec2::X * (size.x / scale / 2.0 - BEHIND_EYE_MM), scale, vec3(75.0, 0.0, 230.0))
            }
            Shot::Lens => {
                let middle_mm = 7.0 - self.end_view_mm().map_or(0.0, |aside_mm| 0.42 * aside_mm);
                (cut, Vec2::X * middle_mm, fit(vec2(13.5, 17.5)), vec3(-16.0, 0.0, 110.0))
            }
            Shot::Focus => (cut, Vec2::X * -10.6, fit(vec2(9.5, 6.4)), vec3(-2.0, 0.0, 120.0)),
            Shot::Retina => {
                let back = eye * Affine3A::from_translation(Vec3::NEG_Z * 9.5);
                (back, Vec2::X * 1.0, fit(vec2(12.0, 8.5)).max(size.x / 19.0), Vec3::Z * 13.0)
            }
            Shot::LargeEye => {
                let within_names =
                    |wanted: Vec2| ((size - Vec2::Y * NAMES_HEIGHT).max(0.5 * size) / wanted).min_element();
                if exhibit.arrangement.large_eye == LargeEye::InMuscles {
                    let stand = exhibit.placement.room_from_eye_stand();
                    (stand, vec2(0.04, 0.0), within_names(vec2(1.3, 1.16)), Vec3::Z * 3.2)
                } else if exhibit.arrangement.large_eye == LargeEye::Inset {
                    (cut, Vec2::X * 2.0, fit(vec2(34.0, 29.0)), vec3(25.0, 0.0, 130.0))
                } else {
                    (cut, Vec2::X * 1.0, within_names(vec2(40.0, 26.5)), vec3(35.0, 0.0, 130.0))
                }
            }
            Shot::Room | Shot::Vision | Shot::Distance | Shot::Gaze => {
                let room = exhibit.arrangement.room_shot;
                let plane = exhibit.placement.room_from_floor()
                    * Affine3A::from_translation(room.middle_m + Vec3::Y * exhibit.placement.eye_height_m);
                (plane, Vec2::ZERO, fit(room.size_m), room.camera_m - room.middle_m)
            }
        };
        // There the camera's angles turn the eye itself, for the audience too.
        let turns_eye = exhibit.is_seated() && exhibit.arrangement.room == Room::InsideEye;
        let orbit = if self.is_main && !turns_eye { exhibit.settings.viewing.camera } else { Orbit::ZERO };
        let rect = Rect { size, ..self.rect };
        Framing { room_from_plane, middle, scale, camera, orbit, rect }
    }

    /// In the lens's shot, how far to one side it is shown again from behind, if there is room.
    pub fn end_view_mm(&self) -> Option<f32> {
        (self.goal.size.x > 2.2 * self.goal.size.y).then_some(21.0)
    }

    /// The line that the object is dragged along, from its nearest to its furthest, in a shot that has a ruler.
    pub fn object_path(&self, exhibit: &Exhibit) -> [Vec2; 2] {
        let framing = self.framing(exhibit);
        let start = match self.shot {
            Shot::Rays => framing.on_screen(Vec2::X * (CORNEA_APEX_MM + NEAREST_OBJECT_MM)),
            Shot::Profile => framing.on_screen(Vec2::X * 95.0),
            _ => self.rect.corner + vec2(RULER_MARGIN, 7.0),
        };
        let margin = if self.shot == Shot::Rays { RULER_MARGIN.max(6.5 * framing.scale) } else { RULER_MARGIN };
        [start, start.with_x(self.rect.at(1.0, 0.0).x - margin)]
    }
}

impl Framing {
    pub fn view(&self) -> View {
        // Stepping back widens the shot in proportion.
        let widening = 1.0 + 0.4 * self.orbit.z as f32;
        let half_size = self.rect.size / 2.0 / self.scale;
        let low = (self.middle - half_size - self.camera.truncate()) / self.camera.z;
        let high = (self.middle + half_size - self.camera.truncate()) / self.camera.z;
        let turn = orbit_turn(self.orbit, 0.0);
        let plane_turn: Quat = self.room_from_plane.to_scale_rotation_translation().1;
        View {
            position: self.room_from_plane.transform_point3(turn * self.camera * widening),
            orientation: plane_turn * turn,
            angles: [low.x, high.x, high.y, low.y].map(f32::atan),
        }
    }

    /// Where a point of the room is seen.
    pub fn project(&self, point: Vec3) -> Vec2 {
        self.rect.corner + self.rect.size * self.view().project(point)
    }

    /// The same for a point of the plane, while the camera is not turned.
    fn on_screen(&self, point: Vec2) -> Vec2 {
        self.rect.centre() + (point - self.middle) * vec2(self.scale, -self.scale)
    }

    /// How far across the plane a place on the screen is, while the camera is not turned.
    pub fn across_plane(&self, place: Vec2) -> f32 {
        self.middle.x + (place.x - self.rect.centre().x) / self.scale
    }
}
