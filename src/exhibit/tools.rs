//! Spectacles, torch and occluder. A tool acts where the hand that holds it points, and stays there
//! if it is let go.

use glam::{Affine3A, Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::controls::Settings;
use crate::input::{Device, Hand, Pose};
use crate::language::Language;
use crate::rig::{Pair, Side, Subject};

/// On the tray and in the hand they are a little over life size.
pub const HAND_SCALE: f32 = 1.25;
/// At life size, in the head frame.
pub const TORCH_SPOT_M: f32 = 0.021;
const FACE_PLANE_M: f32 = 0.013;
const FACE_HALF_SIZE_M: f32 = 0.085;
const OCCLUDER_M: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Glasses(Lenses),
    Torch,
    Occluder,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lenses {
    pub sphere_d: f64,
    pub cylinder_d: f64,
    pub pinhole: bool,
}

impl Lenses {
    pub const TRAY: [Lenses; 5] = [
        Lenses { sphere_d: -6.0, cylinder_d: 0.0, pinhole: false },
        Lenses { sphere_d: -3.0, cylinder_d: 0.0, pinhole: false },
        Lenses { sphere_d: 3.0, cylinder_d: 0.0, pinhole: false },
        Lenses { sphere_d: 0.0, cylinder_d: 2.0, pinhole: false },
        Lenses { sphere_d: 0.0, cylinder_d: 0.0, pinhole: true },
    ];

    pub fn worn_by(subject: &Subject) -> Option<Lenses> {
        let lenses =
            Lenses { sphere_d: subject.glasses_d, cylinder_d: subject.glasses_cylinder_d, pinhole: subject.pinhole };
        (lenses != Lenses::default()).then_some(lenses)
    }

    fn put_on(self, subject: &mut Subject) {
        (subject.glasses_d, subject.glasses_cylinder_d, subject.pinhole) =
            (self.sphere_d, self.cylinder_d, self.pinhole);
    }
}

impl Tool {
    pub fn name(self, words: &Language) -> String {
        match self {
            Tool::Glasses(lenses) if lenses.pinhole => words.say("tool-pinholes").into(),
            Tool::Glasses(lenses) if lenses.cylinder_d > 0.0 => {
                words.fill("tool-cylinder", &[("power", &words.measure(lenses.cylinder_d, 0, "D"))])
            }
            Tool::Glasses(lenses) => format!("{:+} D", lenses.sphere_d),
            Tool::Torch => words.say("tool-torch").into(),
            Tool::Occluder => words.say("tool-cover").into(),
        }
    }

    /// What a key does with it: puts it on, moves it to the other eye, or takes it away.
    pub fn use_next(self, settings: &mut Settings) {
        let next_side = |side| match side {
            None => Some(Side::Right),
            Some(Side::Right) => Some(Side::Left),
            Some(Side::Left) => None,
        };
        match self {
            Tool::Glasses(lenses) => {
                self.apply((Lenses::worn_by(&settings.subject) != Some(lenses)).then_some(Vec3::ZERO), settings)
            }
            Tool::Torch => settings.torch = next_side(settings.torch),
            Tool::Occluder => settings.asked.covered = Pair::from_fn(|side| next_side(settings.cover()) == Some(side)),
        }
    }

    /// The point of it that a hand takes, in its own frame.
    pub fn handle_m(self) -> Vec3 {
        match self {
            Tool::Glasses(_) => Vec3::Z * 0.025,
            Tool::Torch => Vec3::Z * 0.06,
            Tool::Occluder => Vec3::NEG_Y * 0.01,
        }
    }

    /// Makes it act at a point of the face, or nowhere.
    pub fn apply(self, on_face_m: Option<Vec3>, settings: &mut Settings) {
        let half_spacing_m = settings.subject.half_spacing_m() as f32;
        let covers = |side: Side| {
            on_face_m.is_some_and(|point| {
                point.truncate().distance(glam::Vec2::X * side.sign() as f32 * half_spacing_m) < TORCH_SPOT_M
            })
        };
        match self {
            Tool::Glasses(lenses) if on_face_m.is_some() => lenses.put_on(&mut settings.subject),
            Tool::Glasses(lenses) if Lenses::worn_by(&settings.subject) == Some(lenses) => {
                Lenses::default().put_on(&mut settings.subject)
            }
            Tool::Glasses(_) => {}
            Tool::Torch => settings.torch = Side::BOTH.into_iter().find(|&side| covers(side)),
            Tool::Occluder => settings.asked.covered = Pair::from_fn(covers),
        }
    }

    /// Its pose in the head frame when it acts at a point of the face.
    fn head_from_tool(self, on_face_m: Vec3, subject: &Subject) -> Affine3A {
        match self {
            Tool::Glasses(_) => {
                Affine3A::from_scale(Vec3::splat((subject.pupil_distance_mm / crate::anatomy::face::SPACING_MM) as f32))
            }
            Tool::Torch => {
                // From below and outside, as an examiner holds it, so that it does not hide the eye.
                let back = vec3(0.55 * on_face_m.x / subject.half_spacing_m() as f32, -0.5, 0.75).normalize();
                Pose::looking(on_face_m + back * 0.075, -back).affine() * Affine3A::from_scale(Vec3::splat(0.6))
            }
            Tool::Occluder => Affine3A::from_rotation_translation(
                Quat::from_rotation_z(14.0 * on_face_m.x),
                on_face_m.with_z(OCCLUDER_M),
            ),
        }
    }
}

impl Snapshot {
    /// The point of the face that a hand points at, or is close in front of.
    pub fn on_face_m(&self, hand: &Hand) -> Option<Vec3> {
        let head_from_room = self.room_from_head().inverse();
        let (from, along) =
            (head_from_room.transform_point3(hand.aim.position), head_from_room.transform_vector3(hand.aim.forward()));
        let travel = (FACE_PLANE_M - from.z) / along.z;
        let within = |point: &Vec3| point.truncate().abs().max_element() < FACE_HALF_SIZE_M;
        let pointed = (travel > 0.0).then(|| from + along * travel).filter(within);
        pointed.or((0.0..0.09).contains(&from.z).then(|| from.with_z(FACE_PLANE_M)).filter(within))
    }

    /// Where a held tool should be.
    pub fn carried_pose(&self, tool: Tool, hand: &Hand) -> Affine3A {
        // A torch works from afar, so it stays in the hand, if there is one.
        if let Some(point) = self.on_face_m(hand).filter(|_| tool != Tool::Torch || hand.device == Device::Mouse) {
            return self.room_from_head() * tool.head_from_tool(point, &self.settings.subject);
        }
        let ahead = match (hand.device, tool) {
            (Device::Mouse, _) => Vec3::NEG_Z * 1.0,
            (_, Tool::Occluder) => vec3(0.0, 0.13, -0.05),
            _ => Vec3::NEG_Z * 0.16,
        };
        hand.aim.affine()
            * Affine3A::from_scale_rotation_translation(
                Vec3::splat(HAND_SCALE),
                Quat::IDENTITY,
                ahead - tool.handle_m(),
            )
    }

    /// Tools that have been left at the face.
    pub fn tools_in_use(&self) -> impl Iterator<Item = (Tool, Affine3A)> {
        let Settings { subject, torch, .. } = &self.settings;
        let eye = |side: Side| vec3((side.sign() * subject.half_spacing_m()) as f32, 0.0, FACE_PLANE_M);
        let covered = self.settings.cover();
        [
            Lenses::worn_by(subject).map(|lenses| (Tool::Glasses(lenses), Vec3::ZERO)),
            torch.map(|side| (Tool::Torch, eye(side))),
            covered.map(|side| (Tool::Occluder, eye(side))),
        ]
        .into_iter()
        .flatten()
        .filter(|_| self.settings.viewing.shows_head())
        .map(|(tool, point)| (tool, self.room_from_head() * tool.head_from_tool(point, subject)))
    }

    /// Every tool that can be seen: in a hand, or else at the face, or else on its tray.
    pub fn tools(&self) -> Vec<(Tool, Affine3A)> {
        let held = self.pointers.iter().flatten().filter_map(|pointer| match pointer.target {
            Some(super::Target::Thing(super::Thing::Tool(tool))) if pointer.holding => {
                Some((tool, pointer.room_from_tool))
            }
            _ => None,
        });
        let mut tools: Vec<(Tool, Affine3A)> = Vec::new();
        for (tool, pose) in held.chain(self.tools_in_use()).chain(self.panels.iter().flat_map(|panel| panel.tools())) {
            if tools.iter().all(|(other, _)| *other != tool) {
                tools.push((tool, pose));
            }
        }
        tools
    }
}
