//! The muscles, behind the faded skin and on the large eye.

use glam::{Affine3A, Vec3, Vec4, vec4};
use strum::VariantArray;

use super::labels::{Label, Labels};
use super::painter::Painter;
use crate::anatomy::eye::muscles::{self, Course, PerMuscle};
use crate::formats::language::Phrase;
use crate::maths::smoothstep;
use crate::rig::muscle::Muscle;
use crate::rig::{Condition, EyeState, Side};
use crate::scene::colour::rgb;
use crate::scene::material::Solid;
use crate::scene::{Draw, Scene};
use crate::ui::theme::{ACCENT, Tone};

/// The elevation of the top of the upper lid's plate.
const PLATE_OPEN_DEG: f32 = 42.0;
const PLATE_SHUT_DEG: f32 = 8.0;
/// These multiply the muscle's own red.
const PARALYSED: Vec4 = vec4(0.55, 1.6, 1.9, 1.0);
const PULLING: Vec4 = vec4(1.3, 3.4, 0.7, 1.0);

#[derive(Default)]
pub struct Drawn {
    courses: PerMuscle<Course>,
    /// Each one's name and glow.
    names: PerMuscle<(Phrase, f32)>,
}

/// It is 0 at rest, and 1 where the muscle glows in full. The obliques never have as much to do as the recti.
pub fn effort(eye: &EyeState, muscle: Muscle) -> f32 {
    (eye.exertion(muscle) as f32 - 1.0) / if muscle.is_oblique() { 0.3 } else { 0.55 }
}

pub fn draw(painter: &mut Painter, side: Side, room_from_socket: Affine3A) -> Drawn {
    let language = &painter.exhibit.language;
    let eye = &painter.exhibit.state.eyes[side];
    let trochlea = painter.assets.kept.get(side as u8, |mesh| *mesh = muscles::trochlea(side));
    painter.scene.add(Draw::new(Solid::dielectric(0.4, 0.4), trochlea, room_from_socket).coloured(rgb(0xcfdce6)));

    let mut drawn = Drawn::default();
    let mut add = |name: &str, course: Course, activation: f64, effort: f32| {
        add_course(&course, activation, effort, room_from_socket, painter.scene);
        drawn.courses.push(course);
        drawn.names.push((name.into(), effort));
    };
    for &muscle in Muscle::VARIANTS {
        add(
            language.name("muscle", muscle),
            Course::of(muscle, side, eye),
            eye.activations[muscle as usize],
            glow(eye, muscle),
        );
    }
    let open_deg = PLATE_OPEN_DEG + (eye.lid_follow_deg.x + eye.lid_lift_deg.x) as f32;
    let plate_deg = open_deg + (PLATE_SHUT_DEG.min(open_deg) - open_deg) * eye.lid_closure as f32;
    let lifting = smoothstep(0.05, 0.15, eye.levator_activation as f32);
    // It is not one of the six, and at rest would be counted among them.
    let conditions = &painter.exhibit.settings.subject.conditions[side];
    let is_weak = conditions.spared_by(Condition::ThirdNervePalsy, Condition::WeakLevator) < 1.0;
    let presence = if is_weak { 1.0 } else { smoothstep(0.05, 0.4, lifting) };
    if presence > 0.0 {
        let course = Course::levator(side, plate_deg).thinned(presence);
        add(language.text("muscle-levator"), course, eye.levator_activation, lifting);
    }
    drawn
}

pub fn draw_one(painter: &mut Painter, muscle: Muscle, side: Side, room_from_socket: Affine3A) {
    let eye = &painter.exhibit.state.eyes[side];
    let course = Course::of(muscle, side, eye);
    add_course(&course, eye.activations[muscle as usize], glow(eye, muscle), room_from_socket, painter.scene);
}

fn glow(eye: &EyeState, muscle: Muscle) -> f32 {
    smoothstep(0.35, 1.0, effort(eye, muscle))
}

fn add_course(course: &Course, activation: f64, glow: f32, room_from_socket: Affine3A, scene: &mut Scene) {
    // One that cannot pull at all is pale.
    let tone = smoothstep(0.0, 0.03, activation as f32);
    let geometry = scene.dynamic(|mesh| course.add_strap(PARALYSED.lerp(Vec4::ONE, tone).lerp(PULLING, glow), mesh));
    scene.add(Draw::new(Solid::dielectric(0.42, 0.5).glowing(0.08 + 0.6 * glow), geometry, room_from_socket));
}

impl Drawn {
    /// Those of the right eye's muscles that can be seen.
    pub fn labels(self, painter: &Painter, room_from_socket: Affine3A) -> Labels {
        let viewer = room_from_socket.inverse().transform_point3(painter.viewer);
        let nerve = Course::optic_nerve(&painter.exhibit.state.eyes.right);
        let points = muscles::label_points(&self.courses, &nerve, viewer);
        let label = |((text, glow), point): ((Phrase, f32), Option<Vec3>)| {
            let colour = Tone::Plain.colour().lerp(rgb(ACCENT), glow);
            Some(Label { part: None, text, anchor: room_from_socket.transform_point3(point?), colour })
        };
        self.names.into_iter().zip(points).filter_map(label).collect()
    }
}
