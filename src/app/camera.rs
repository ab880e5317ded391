//! The fixed cameras that pictures are taken with.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::composer::Composer;
use super::snapshot::Snapshot;
use crate::exhibit::draw::rays::Source;
use crate::exhibit::draw::{self, Painter};
use crate::exhibit::{Exhibit, LargeEye, Room, tool_poses};
use crate::input::Pose;
use crate::rig::Side;
use crate::scene::{Scene, View};
use crate::settings::orbit_turn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "exhibit", derive(clap::ValueEnum))]
pub enum Camera {
    /// The station's shots and controls, as the window shows them
    Exhibit,
    /// The room that a headset's wearer stands in, from behind them
    Room,
    /// The face alone
    Face,
    /// A close-up of the right eye, 24 mm high
    RightEye,
    /// The large eye from square on to its cut, 36 mm high
    Section,
    /// What these eyes see, 18 degrees high
    Retina,
    /// The pub, from the visitor's eye height
    Pub,
}

impl Camera {
    /// Fills `scene` with what the camera is for, and returns its view. A screen has its own.
    pub fn compose(self, composer: &mut Composer, snapshot: &Snapshot, aspect: f32, scene: &mut Scene) -> Option<View> {
        let exhibit = &snapshot.exhibit;
        match self {
            Camera::Exhibit | Camera::Room => composer.compose(snapshot, scene),
            Camera::Face | Camera::RightEye => composer.paint(exhibit, scene, head_alone),
            Camera::Section => composer.paint(exhibit, scene, large_eye_alone),
            Camera::Retina => composer.paint(exhibit, scene, |painter| {
                draw::vision::draw(painter, Affine3A::IDENTITY, 2.0 * vec2(aspect, 1.0), draw::vision::FIELD_DEG);
            }),
            Camera::Pub => composer.paint(exhibit, scene, |painter| {
                snapshot.station.draw_own_room(painter);
            }),
        }
        scene.viewports.is_empty().then(|| self.view(exhibit, aspect))
    }

    fn view(self, exhibit: &Exhibit, aspect: f32) -> View {
        let orbit = exhibit.settings.viewing.camera;
        // Looks at a frame's origin from its +Z, turned by the camera's angles, and takes in `half_size` there.
        let close_up = |frame: Affine3A, distance: f32, half_size: Vec2| {
            let turn = orbit_turn(orbit, 0.0);
            let position = frame.transform_point3(turn * Vec3::Z * distance);
            let orientation = Pose::looking(position, Vec3::from(frame.translation) - position).orientation;
            View::fitting(position, orientation, half_size / distance, aspect)
        };
        // Close-ups stay where they are when the head turns, so that the turn shows.
        let on_head = |point| exhibit.placement.room_from_mount() * Affine3A::from_translation(point);
        match self {
            Camera::Exhibit | Camera::Room => {
                let Pose { position, orientation } = exhibit.placement.camera(orbit);
                // The hall's exhibit is the widest. So wide a view would look out past the wall of the walk-in eye.
                let half_field =
                    if exhibit.arrangement.room == Room::Hall { vec2(1.08, 0.61) } else { vec2(0.85, 0.5) };
                View::fitting(position, orientation, half_field, aspect)
            }
            Camera::Face => {
                // Stepping back takes in the hair and the shoulders.
                let widening = 1.0 + 0.4 * orbit.z as f32;
                close_up(
                    on_head(vec3(0.0, -0.012 * widening * widening, 0.0)),
                    0.6 * widening,
                    Vec2::splat(0.088 * widening),
                )
            }
            Camera::RightEye => {
                let cornea = exhibit.settings.eye_centre_m(Side::Right).with_z(0.01);
                close_up(on_head(cornea), 0.3, vec2(0.016, 0.012))
            }
            Camera::Section if exhibit.arrangement.large_eye == LargeEye::InMuscles => {
                close_up(exhibit.placement.room_from_eye_stand(), 2.67, Vec2::splat(0.66))
            }
            Camera::Section => close_up(exhibit.room_from_cut(), 70.0, vec2(24.0, 18.0)),
            Camera::Retina => View::fitting(Vec3::Z, Quat::IDENTITY, vec2(aspect, 1.0), aspect),
            Camera::Pub => {
                let turn = orbit_turn(orbit, 6.0);
                View::fitting(exhibit.placement.eyes + turn * Vec3::Z * orbit.z as f32, turn, vec2(0.7, 0.4), aspect)
            }
        }
    }
}

fn head_alone(painter: &mut Painter) {
    draw::gallery::draw_room(painter);
    draw::head::draw(painter);
    draw::tools::draw(painter, &tool_poses::at_face(painter.exhibit));
}

fn large_eye_alone(painter: &mut Painter) {
    draw::gallery::draw_room(painter);
    draw::large_eye::draw(painter, Source::Unseen);
    draw::cutaway::draw_handle(painter);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tests::Driver;
    use crate::exhibit::placement::OUTLINE_M;

    #[test]
    fn the_room_camera_takes_in_the_whole_exhibit_at_any_shape_of_picture() {
        let exhibit = &Driver::quiet().app.visit.exhibit;
        for aspect in [0.5, 1.0, 16.0 / 9.0, 3.0] {
            let view = Camera::Room.view(exhibit, aspect);
            for corner in OUTLINE_M {
                let seen = view.project(exhibit.placement.room_from_visitor().transform_point3(corner));
                assert!(seen.min_element() > 0.0 && seen.max_element() < 1.0, "{corner} is at {seen}");
            }
        }
    }
}
