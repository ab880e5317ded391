//! The inside of a right eye, as profiles of (radius, z) that are turned about the axis.
//!
//! Cornea, lens and retina are read from the ray tracer's own surfaces. The other sizes are textbook
//! ones (recalled).

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use smallvec::{SmallVec, smallvec};

use super::part::Part;
use super::{along_surface, limbus_angle, on_surface};
use crate::anatomy::textures::chart;
use crate::lids::{LIMBUS_RADIUS_MM, SCLERA_RADIUS_MM};
use crate::maths::smoothstep;
use crate::rig::optics::{self, Optics};
use crate::scene::mesh::{Mesh, Vertex};

/// 15.5° nasal to the fovea and 1.5° above it (Rohrschneider 2004), on a retina of normal length.
pub const DISC_MM: Vec3 = vec3(4.5, 0.44, -10.0);
/// The radii at which sclera, choroid and retina begin, and at which the retina ends.
const COATS_MM: [f32; 4] = [SCLERA_RADIUS_MM, 11.38, 11.06, optics::RETINA_RADIUS_MM as f32];
/// From the front pole to the retina's edge, in radians.
pub const ORA_SERRATA: f32 = 1.1;
const LENS_RADIUS_MM: f32 = 4.6;
/// For each dioptre the lens narrows by 0.07 mm and the ciliary ring by 0.08 mm (Richdale 2016).
const LENS_MM_PER_D: f32 = 0.035;
const RING_MM_PER_D: f32 = 0.04;
pub const PROCESSES: u32 = 64;
/// Segments round the axis, in full detail.
pub const SEGMENTS: u32 = 48;
const LENS_POINTS: usize = 35;
/// The point of the lens's profile that is on its equator.
pub const LENS_EQUATOR: usize = 17;

/// An outline, with room for a coat's.
type Profile = SmallVec<[Vec2; 72]>;

static PROCESS: LazyLock<Mesh> = LazyLock::new(|| Mesh::ball(vec3(0.9, 0.22, 0.42), 8));

#[derive(Clone, Copy, Debug)]
pub struct Interior {
    pub optics: Optics,
    /// The accommodation that the lens is drawn with, and the ciliary muscle's; both may be exaggerated.
    pub shape_d: f32,
    pub effort_d: f32,
    /// From 0, taut, to 1.
    pub slack: f32,
    /// As [`lens_profile`] gives it.
    pub lens: [Vec2; LENS_POINTS],
    /// Round the axis. The coats have about as many along it.
    pub segments: u32,
}

impl Interior {
    /// From the centre to the fovea.
    pub fn depth_mm(&self) -> f32 {
        (self.optics.retina.vertex_mm - optics::CENTRE_MM) as f32
    }

    /// A point on a coat, `polar` radians from the front. Short and long sight stretch the back half.
    pub fn on_coat(&self, coat: usize, polar: f32) -> Vec2 {
        let (aside, ahead) = polar.sin_cos();
        let stretch = if ahead < 0.0 { self.depth_mm() - COATS_MM[3] } else { 0.0 };
        vec2(if polar >= PI { 0.0 } else { COATS_MM[coat] * aside }, (COATS_MM[coat] + stretch) * ahead)
    }

    fn coat(&self, coat: usize, from: f32, to: f32) -> impl DoubleEndedIterator<Item = Vec2> {
        let steps = ((to - from) * self.segments as f32 / 4.1).ceil() as usize;
        (0..=steps).map(move |step| {
            self.on_coat(coat, if step == steps { to } else { from.lerp(to, step as f32 / steps as f32) })
        })
    }

    pub fn disc_mm(&self) -> Vec3 {
        DISC_MM.with_z(-self.depth_mm() * (1.0 - DISC_MM.truncate().length_squared() / COATS_MM[3].powi(2)).sqrt())
    }

    /// Takes a retina of normal length to this one's, and leaves its edge where it is.
    pub fn retina_stretch(&self) -> Affine3A {
        let edge_mm = COATS_MM[3] * ORA_SERRATA.cos();
        let factor = (self.depth_mm() + edge_mm) / (COATS_MM[3] + edge_mm);
        Affine3A::from_translation(Vec3::Z * edge_mm * (1.0 - factor)) * Affine3A::from_scale(vec3(1.0, 1.0, factor))
    }

    pub fn ring_shift_mm(&self) -> Vec2 {
        vec2(-1.0, 0.4) * RING_MM_PER_D * self.effort_d
    }

    /// A point of the iris, by its share of the width from the pupil and of the thickness from the back.
    pub fn in_iris(&self, share: f32, forward: f32) -> Vec2 {
        const ROOT: Vec2 = vec2(6.3, 8.85);
        let pupil_mm = self.optics.pupil_radius_mm as f32;
        let lens = &self.optics.surfaces[2];
        let radius = pupil_mm.lerp(ROOT.x, share);
        let back = on_surface(lens, pupil_mm).y.lerp(ROOT.y, share).max(on_surface(lens, radius).y) + 0.03;
        // The iris is thickest at the collarette, and bunches up as the pupil widens.
        let thickness = (0.3 + 0.3 * smoothstep(0.0, 0.28, share) * smoothstep(1.2, 0.3, share))
            * (0.85 + 0.08 * pupil_mm)
            * (0.3 + 0.7 * smoothstep(-0.02, 0.08, share));
        vec2(radius, back + forward * thickness)
    }

    fn iris_band(&self, shares: [f32; 2], depths: [f32; 2]) -> Profile {
        let edge = |depth| {
            (0..=12).map(move |step| self.in_iris(shares[0].lerp(shares[1], (step as f32 / 12.0).powf(1.4)), depth))
        };
        edge(depths[0]).chain(edge(depths[1]).rev()).collect()
    }

    /// A part's outline, anticlockwise; empty for those that are not turned about the axis.
    pub fn profile(&self, part: Part) -> Profile {
        const CORNEA_BACK_MM: f32 = 5.45;
        const SPUR: Vec2 = vec2(6.35, 9.25);
        const SPUR_POLAR: f32 = 0.66;
        let front = &self.optics.surfaces[0];
        let back = &self.optics.surfaces[1];
        let shift = self.ring_shift_mm();
        let lens = &self.lens;
        let ring = [
            (vec2(6.3, 8.6), 0.5),
            (vec2(6.22, 8.15), 0.95),
            (vec2(6.5, 7.7), 1.0),
            (vec2(7.3, 7.15), 0.7),
            (vec2(8.4, 6.5), 0.25),
        ]
        .map(|(at, share)| at + shift * share);
        let between = |outer, inner, from| self.coat(outer, from, PI).rev().chain(self.coat(inner, from, PI));
        match part {
            Part::Cornea => along_surface(back, 0.0, CORNEA_BACK_MM, 14)
                .chain(along_surface(front, LIMBUS_RADIUS_MM, 0.0, 14))
                .collect(),
            Part::Sclera => self
                .coat(0, limbus_angle(), PI)
                .rev()
                .chain([on_surface(back, CORNEA_BACK_MM), SPUR])
                .chain(self.coat(1, SPUR_POLAR, PI))
                .collect(),
            Part::Choroid => between(1, 2, ORA_SERRATA - 0.05).collect(),
            Part::Retina => between(2, 3, ORA_SERRATA).collect(),
            Part::CiliaryMuscle => self
                .coat(1, SPUR_POLAR, ORA_SERRATA)
                .rev()
                .chain([SPUR])
                .chain(ring)
                .chain([self.on_coat(3, ORA_SERRATA)])
                .collect(),
            Part::Lens => lens[..].into(),
            Part::Iris => self.iris_band([0.0, 1.0], [0.0, 1.0]),
            Part::Sphincter => self.iris_band([0.03, 0.27], [0.2, 0.8]),
            Part::Dilator => self.iris_band([0.3, 0.98], [0.06, 0.4]),
            Part::FrontChamber => [lens[lens.len() - 1], self.in_iris(0.0, 0.5), self.in_iris(1.0, 0.5), SPUR]
                .into_iter()
                .chain(along_surface(back, CORNEA_BACK_MM, 0.0, 14))
                .collect(),
            Part::BackChamber => smallvec![lens[12], ring[2], self.in_iris(1.0, 0.5), self.in_iris(0.0, 0.0), lens[22]],
            Part::Vitreous => self
                .coat(3, ORA_SERRATA, PI)
                .rev()
                .chain([ring[3], ring[2]])
                .chain(lens[..=12].iter().rev().copied())
                .collect(),
            Part::Ligaments => {
                smallvec![lens[12], ring[2] - Vec2::X * 0.7, ring[1] - Vec2::X * 0.5, lens[22], lens[17]]
            }
            Part::CiliaryProcesses => smallvec![
                ring[2] + vec2(-0.8, -0.2),
                ring[2] + vec2(0.3, -0.7),
                ring[3],
                ring[2],
                ring[1],
                ring[1] - Vec2::X * 0.5,
            ],
            Part::Pupil => [(0.0, -0.1), (1.0, -0.1), (1.0, 0.6), (0.0, 0.6)]
                .into_iter()
                .map(|(out, forward)| self.in_iris(0.0, 0.0) * vec2(out, 1.0) + Vec2::Y * forward)
                .collect(),
            Part::OpticNerve | Part::Macula | Part::Fovea | Part::OpticDisc => Profile::new(),
        }
    }

    /// The profile of a closed surface, so that any cut through it can be capped.
    fn closed_profile(&self, part: Part) -> Profile {
        let mut profile = self.profile(part);
        if profile[0].x > 0.0 {
            profile.push(profile[0]);
        }
        profile
    }

    /// The whole of a part that changes only with the eye's length.
    pub fn solid(&self, part: Part) -> Mesh {
        if part == Part::OpticNerve {
            return self.nerve();
        }
        Mesh::lathe(&self.closed_profile(part), self.segments as usize, |_, vertex| match part {
            Part::Retina | Part::Choroid => {
                let unstretched = if vertex.position.z < 0.0 { COATS_MM[3] / self.depth_mm() } else { 1.0 };
                Vertex { uv: chart(vertex.position * vec3(1.0, 1.0, -unstretched)), ..vertex }
            }
            _ => Vertex { uv: chart(vertex.position), ..vertex },
        })
    }

    /// Adds a piece of a part that moves, and returns the number of them round the axis that make the whole.
    pub fn add_piece(&self, part: Part, mesh: &mut Mesh) -> u32 {
        match part {
            Part::CiliaryProcesses => self.add_process(mesh),
            Part::Ligaments => self.add_ligament(mesh),
            _ => self.add_wedge(part, mesh),
        }
        match part {
            Part::CiliaryProcesses | Part::Ligaments => PROCESSES,
            // These show only where they are cut.
            Part::Sphincter | Part::Dilator => self.segments / 2,
            _ if part.is_fluid() => self.segments / 2,
            _ => self.segments,
        }
    }

    fn add_wedge(&self, part: Part, mesh: &mut Mesh) {
        let profile = self.closed_profile(part);
        let pupil_mm = self.optics.pupil_radius_mm as f32;
        mesh.add_wedge(&profile, |row, vertex| match part {
            // The iris's back is lined with dark pigment.
            Part::Iris => Vertex::new(
                vertex.position,
                vertex.uv.with_y((profile[row].x - pupil_mm) / (6.3 - pupil_mm)),
                if row <= 12 { Vec4::new(0.12, 0.04, 0.03, 1.0) } else { Vec4::ONE },
            ),
            _ => vertex,
        });
    }

    /// The nerve's middle, `length_mm` behind the disc. It bends towards the orbit's apex.
    pub fn along_nerve(&self, length_mm: f32) -> Vec3 {
        self.disc_mm() + vec3(0.36 * length_mm - 0.012 * length_mm * length_mm, 0.0, -0.93 * length_mm)
    }

    fn nerve(&self) -> Mesh {
        const LENGTH_MM: f32 = 8.5;
        let outline = [(0.0, 1.0), (1.7, 1.0), (1.8, 0.98), (1.8, 0.75), (1.8, 0.5), (1.9, 0.28), (2.25, 0.0)]
            .map(|(radius, share)| vec2(radius, -1.1f32.lerp(LENGTH_MM, share)));
        let profile: Vec<Vec2> =
            outline.into_iter().chain([vec2(0.9, -0.7), vec2(0.85, -0.1), vec2(0.0, -0.12)]).collect();
        let across = Quat::from_rotation_y(-0.38);
        let mut mesh = Mesh::lathe(&profile, 20, |_, vertex| {
            Vertex::at(self.along_nerve(-vertex.position.z) + across * vertex.position.with_z(0.0))
        });
        for vertex in &mut mesh.vertices {
            vertex.uv = Vec2::splat(0.5);
        }
        mesh
    }

    fn add_process(&self, mesh: &mut Mesh) {
        let centre = vec2(6.8, 7.35) + self.ring_shift_mm() * 0.95;
        let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.42), vec3(centre.x, 0.0, centre.y));
        for vertex in mesh.append_at(&PROCESS, placement) {
            vertex.uv = Vec2::ZERO;
        }
    }

    /// Ribbons from between two processes to the lens's front, equator and back.
    fn add_ligament(&self, mesh: &mut Mesh) {
        let lens = &self.lens;
        let anchor = vec2(6.25, 7.6) + self.ring_shift_mm();
        let round = Vec2::from_angle(PI / PROCESSES as f32);
        for (fibre, end) in [lens[12], lens[17], lens[22]].into_iter().enumerate() {
            let points: [Vec3; 9] = std::array::from_fn(|step| {
                let t = step as f32 / 8.0;
                let wave = self.slack * 0.24 * (PI * t).sin() * (2.6 * PI * t + 1.9 * fibre as f32).sin();
                let point = anchor.lerp(end, t) + (end - anchor).perp().normalize_or_zero() * wave;
                (round * point.x + round.perp() * 0.6 * wave).extend(point.y)
            });
            mesh.add_ribbon(&points, |_| (0.022, Part::Ligaments.colour()));
        }
    }

    /// The first part that a ray meets, and where. `clip` keeps the side on which it is positive.
    pub fn pick(&self, origin: Vec3, direction: Vec3, clip: Vec4, peel: u8) -> Option<(Part, Vec3)> {
        use Part::*;
        const STEP_MM: f32 = 0.12;
        const REACH_MM: f32 = 23.0;
        let nearest = -origin.dot(direction);
        let half_chord = (REACH_MM.powi(2) - (origin + direction * nearest).length_squared()).sqrt();
        let innermost_first = [
            Pupil,
            Sphincter,
            Dilator,
            Iris,
            Lens,
            Cornea,
            CiliaryMuscle,
            CiliaryProcesses,
            Ligaments,
            Retina,
            Choroid,
            Sclera,
            BackChamber,
            FrontChamber,
            Vitreous,
        ];
        let profiles: SmallVec<[_; 15]> = innermost_first
            .into_iter()
            .filter(|part| half_chord > 0.0 && peel < part.peeled_at())
            .map(|part| (part, self.profile(part)))
            .collect();

        let mut at_cut = false;
        let mut vitreous_hit = None;
        for step in 0..(2.0 * half_chord / STEP_MM) as usize {
            let point = origin + direction * ((nearest - half_chord).max(0.0) + step as f32 * STEP_MM);
            if clip.dot(point.extend(1.0)) < 0.0 {
                at_cut = true;
                continue;
            }
            let behind_disc = (self.disc_mm().z - point.z) / 0.93;
            if peel < OpticNerve.peeled_at()
                && (1.0..8.5).contains(&behind_disc)
                && point.distance(self.along_nerve(behind_disc)) < 1.9
            {
                return Some((OpticNerve, point));
            }
            let flat = vec2(point.truncate().length(), point.z);
            let within = profiles
                .iter()
                .find(|(part, profile)| (at_cut || !part.is_fluid() || *part == Pupil) && contains(profile, flat));
            match within.map(|(part, _)| *part) {
                // The vitreous is named only near the middle, so that the retina can be pointed at through it.
                Some(Vitreous) if point.length() < 4.0 => vitreous_hit = Some((Vitreous, point)),
                Some(Retina) => return vitreous_hit.or(Some((self.on_retina(point), point))),
                None | Some(Vitreous) => {}
                Some(part) => return vitreous_hit.or(Some((part, point))),
            }
            at_cut = false;
        }
        vitreous_hit
    }

    fn on_retina(&self, point: Vec3) -> Part {
        match point.distance(Vec3::NEG_Z * self.depth_mm()) {
            ..0.9 => Part::Fovea,
            ..2.75 => Part::Macula,
            _ if point.distance(self.disc_mm()) < 1.1 => Part::OpticDisc,
            _ => Part::Retina,
        }
    }
}

/// From the back pole round to the front. The conics do not meet, so a rounded rim joins them.
pub fn lens_profile(optics: &Optics, shape_d: f32) -> [Vec2; LENS_POINTS] {
    let equator_mm = LENS_RADIUS_MM - LENS_MM_PER_D * shape_d;
    let optical_mm = 0.72 * equator_mm;
    let on_face = |surface: usize, step: usize| on_surface(&optics.surfaces[surface], optical_mm * step as f32 / 10.0);
    let [(start, leave), (end, arrive)] = [3, 2].map(|surface| {
        let edge = on_face(surface, 10);
        let inside = on_face(surface, 9);
        (edge, edge + (edge - inside) / (edge.x - inside.x) * (equator_mm - optical_mm) / 0.75)
    });
    std::array::from_fn(|index| match index {
        ..=10 => on_face(3, index),
        24.. => on_face(2, LENS_POINTS - 1 - index),
        _ => {
            let t = (index - 10) as f32 / 14.0;
            let middle = leave.lerp(arrive, t);
            start.lerp(leave, t).lerp(middle, t).lerp(middle.lerp(arrive.lerp(end, t), t), t)
        }
    })
}

/// Whether a point is inside a polygon, by the even-odd rule.
fn contains(outline: &[Vec2], point: Vec2) -> bool {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossed = sides
        .filter(|(a, b)| (a.y > point.y) != (b.y > point.y) && point.x < a.x.lerp(b.x, (point.y - a.y) / (b.y - a.y)));
    crossed.count() % 2 == 1
}
