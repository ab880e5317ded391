//! People's shadows on the floor.

use glam::{Vec3, Vec3Swizzles, Vec4};
use smallvec::SmallVec;

use super::crowd::CrowdView;
use super::light::Lamp;
use super::room::Room;
use crate::anatomy::body::{Capsule, Posture, bone_transforms, capsules};
use crate::rig::Side;
use crate::scene::canvas::Canvas;

/// Only so many people's shadows have their shape, and the others' are discs.
const SHAPED_SHADOWS: usize = 16;
/// A shadow is made no longer than this, for each metre of height.
const LONGEST: f32 = 1.1;
/// How much wider its edge grows, for each metre of height.
const SOFTENING: f32 = 0.075;

/// The canvas has the pub's x and z as its own x and y.
pub fn draw(canvas: &mut Canvas, crowd: &CrowdView) {
    for (rank, guest) in crowd.guests.iter().enumerate() {
        let hips_m = guest.posture.floor_from_figure().transform_point3(guest.posture.hips_m);
        let is_shaped = rank < SHAPED_SHADOWS;
        canvas.soft_disc(hips_m.xz(), 0.5, Vec4::W * if is_shaped { 0.5 } else { 0.85 });
        if is_shaped {
            under_feet(canvas, &guest.posture);
            from_lamps(canvas, &guest.posture, hips_m, &Room::of(crowd).lamps);
        }
    }
}

fn under_feet(canvas: &mut Canvas, posture: &Posture) {
    for side in Side::BOTH {
        let foot = posture.feet[side];
        let ahead = glam::Vec2::from_angle(-foot.heading).perp();
        let darkness = Vec4::W / (1.0 + 30.0 * foot.lift_m);
        canvas.soft_line([-0.03, 0.14].map(|ahead_m| (foot.place + ahead * ahead_m, 0.12, darkness)));
    }
}

/// The two brightest lamps each cast one. It fades as the third takes over, so that none appears at once.
fn from_lamps(canvas: &mut Canvas, posture: &Posture, hips_m: Vec3, lamps: &[Lamp]) {
    let overhead = lamps.iter().filter(|lamp| lamp.position.y > 1.9);
    let mut lights: SmallVec<[_; 32]> =
        overhead.map(|lamp| (lamp.light_at(hips_m.with_y(0.5)).y, lamp.position)).collect();
    lights.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
    let total: f32 = lights[..3].iter().map(|(light, _)| light).sum();
    let capsules = capsules(&posture.physique, &bone_transforms(posture));
    for &(light, position) in &lights[..2] {
        let darkness = (1.6 * (light - lights[2].0) / total).min(0.7);
        let slope = ((hips_m - position).xz() / (position.y - 0.6)).clamp_length_max(LONGEST);
        for Capsule { ends_m, radius_m } in capsules {
            canvas.soft_line(ends_m.map(|end_m| {
                let point = posture.floor_from_figure().transform_point3(end_m);
                let reach_m = 1.5 * radius_m + SOFTENING * point.y;
                (point.xz() + slope * point.y, reach_m, Vec4::W * darkness * (2.0 * radius_m / reach_m).min(1.0))
            }));
        }
    }
}
