//! The fixed cameras that pictures are taken with.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::Stage;
use crate::exhibit::Snapshot;
use crate::input::Pose;
use crate::mesh::Mesh;
use crate::render::{Scene, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Camera {
    /// The whole exhibit, as the window shows it
    Exhibit,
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

impl Snapshot {
    /// Looks at `frame`'s origin from its +Z, turned by the camera's angles, and takes in `half_size` there.
    fn close_up(&self, frame: Affine3A, distance: f32, half_size: Vec2, aspect: f32) -> View {
        let orbit = self.settings.viewing.camera.as_vec3() * 1f32.to_radians();
        let from = frame
            .transform_point3(Quat::from_rotation_y(orbit.y) * Quat::from_rotation_x(-orbit.x) * Vec3::Z * distance);
        View::fitting(
            from,
            Pose::looking(from, Vec3::from(frame.translation) - from).orientation,
            half_size / distance,
            aspect,
        )
    }
}

impl Stage {
    /// Fills `scene` with what a camera is for, and returns its view.
    pub fn compose_for(&mut self, camera: Camera, snapshot: &Snapshot, aspect: f32, scene: &mut Scene) -> View {
        self.begin(snapshot, scene);
        // Close-ups stay where they are when the head turns, so that the turn shows.
        let at = |point| snapshot.placement.room_from_mount() * Affine3A::from_translation(point);
        let view = match camera {
            Camera::Exhibit => {
                self.compose(snapshot, scene);
                return snapshot.outlook().view(aspect);
            }
            Camera::Pub => {
                if let Some(tableau) = &snapshot.tableau {
                    self.tavern(snapshot, tableau, scene);
                    self.people(snapshot, tableau, scene);
                }
                let orbit = snapshot.settings.viewing.camera.as_vec3();
                let turn =
                    Quat::from_rotation_y(orbit.y.to_radians()) * Quat::from_rotation_x(-(orbit.x + 6.0).to_radians());
                return View::fitting(snapshot.placement.eyes + turn * Vec3::Z * orbit.z, turn, vec2(0.7, 0.4), aspect);
            }
            Camera::Retina => {
                let picture = scene.pass(|mesh| mesh.append(&Mesh::rectangle(vec2(aspect, 1.0))));
                self.sight(snapshot, picture, Affine3A::IDENTITY, aspect, scene);
                return View::fitting(Vec3::Z, Quat::IDENTITY, vec2(aspect, 1.0), aspect);
            }
            Camera::Face => snapshot.close_up(at(vec3(0.0, -0.012, 0.0)), 0.6, Vec2::splat(0.088), aspect),
            Camera::RightEye => snapshot.close_up(
                at(vec3(-snapshot.settings.subject.half_spacing_m() as f32, 0.0, 0.01)),
                0.3,
                vec2(0.016, 0.012),
                aspect,
            ),
            Camera::Section if snapshot.settings.viewing.shows_orbit() => {
                snapshot.close_up(snapshot.placement.room_from_eye_stand(), 2.0, Vec2::splat(0.6), aspect)
            }
            Camera::Section => {
                snapshot.close_up(snapshot.room_from_eye() * snapshot.eye_from_cut(), 70.0, vec2(24.0, 18.0), aspect)
            }
        };
        self.surround(snapshot, scene);
        if camera == Camera::Section {
            self.large_eye(snapshot, scene);
        } else {
            self.head(snapshot, scene);
            self.tools(snapshot, &Vec::from_iter(snapshot.tools_in_use()), scene);
        }
        view
    }
}
