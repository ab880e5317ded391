//! The muscles, behind the faded skin and on the large eye.

use glam::{Affine3A, DQuat, Vec3, vec4};

use super::Stage;
use super::labels::Label;
use crate::anatomy::eye::muscles::{self, Course};
use crate::anatomy::eye::part::Part;
use crate::exhibit::Snapshot;
use crate::lids::ramp;
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};
use crate::rig::Side;
use crate::rig::muscle::Muscle;

/// The top of the upper lid's plate, as an elevation with the eye open and shut.
const PLATE_DEG: [f32; 2] = [42.0, 8.0];

impl Stage {
    /// Returns each muscle's label, the levator's last.
    pub(super) fn muscles(
        &self,
        snapshot: &Snapshot,
        side: Side,
        room_from_socket: Affine3A,
        scene: &mut Scene,
    ) -> Vec<Label> {
        let eye = &snapshot.state.eyes[side];
        let open_deg = PLATE_DEG[0] + (eye.lid_follow_deg.x + eye.lid_lift_deg.x) as f32;
        let levator =
            Course::levator(side, open_deg + (PLATE_DEG[1].min(open_deg) - open_deg) * eye.lid_closure as f32);
        let six = Muscle::ALL.map(|muscle| {
            (snapshot.words.name("muscle", muscle), Course::of(muscle, side, eye), eye.activations[muscle as usize])
        });

        let trochlea = scene.pass(|mesh| mesh.append(&muscles::trochlea(side)));
        scene.add(
            Draw::new(Material::Solid, trochlea, room_from_socket)
                .coloured(rgb(0xcfdce6))
                .with(&[vec4(0.4, 0.0, 0.4, 0.0)]),
        );
        let draw = |(name, course, activation): (&str, Course, f64)| {
            // A resting muscle pulls with a twentieth of its strength. One that cannot pull at all is pale.
            let (effort, alive) = (ramp(0.05, 0.15, activation as f32), ramp(0.0, 0.03, activation as f32));
            let colour =
                vec4(0.55, 1.6, 1.9, 1.0).lerp(vec4(1.0, 1.0, 1.0, 1.0), alive).lerp(vec4(1.3, 3.4, 0.7, 1.0), effort);
            let geometry = scene.pass(|mesh| mesh.append(&course.mesh(colour)));
            scene.add(Draw::new(Material::Solid, geometry, room_from_socket).with(&[vec4(
                0.42,
                0.0,
                0.5,
                0.08 + 0.6 * effort,
            )]));
            Label { text: name.into(), anchor: room_from_socket.transform_point3(course.label_point()) }
        };
        six.into_iter()
            .chain([(snapshot.words.say("muscle-levator"), levator, eye.levator_activation)])
            .map(draw)
            .collect()
    }

    /// The right eye in its muscles, in the cutaway's place.
    pub(super) fn large_orbit(&mut self, snapshot: &Snapshot, scene: &mut Scene) -> Vec<Label> {
        let room_from_socket = snapshot.room_from_eye();
        let turn = Affine3A::from_quat(DQuat::from_array(snapshot.state.eyes.right.rotation).as_quat());
        scene.add(self.globe(&self.subjects_looks(snapshot), Side::Right, room_from_socket * turn, None));
        // The nerve's root turns with the globe, and its far end stays at the orbit's apex.
        let mut nerve = snapshot.interior().nerve(22.0);
        for vertex in &mut nerve.vertices {
            let at_apex = vertex.position + Vec3::X * 8.5 * ramp(-10.0, -36.0, vertex.position.z);
            vertex.position =
                turn.transform_point3(vertex.position).lerp(at_apex, ramp(-11.0, -28.0, vertex.position.z));
        }
        let nerve = scene.pass(|mesh| mesh.append(&nerve));
        scene.add(
            Draw::new(Material::Solid, nerve, room_from_socket)
                .coloured(Part::OpticNerve.colour())
                .with(&[vec4(0.5, 0.0, 0.5, 0.0)]),
        );
        self.muscles(snapshot, Side::Right, room_from_socket, scene)
    }
}
