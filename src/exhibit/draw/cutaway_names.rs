//! Where the cut eye's labels point: to places on their own parts that the viewer can see.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2};
use smallvec::SmallVec;

use super::cutaway::{is_peeled, shows_nerve};
use super::labels::{Label, Labels};
use super::suspension::ligaments_text;
use crate::anatomy::eye::interior::{Interior, LENS_EQUATOR};
use crate::anatomy::eye::part::Part;
use crate::exhibit::state::Exhibit;
use crate::lids::SCLERA_RADIUS_MM;
use crate::ui::theme::Tone;

/// The nerve may hide what is this near to its root.
const NERVE_SHADOW_MM: f32 = 8.0;

type Anchors = SmallVec<[(Part, Vec3); 8]>;

pub fn labels(exhibit: &Exhibit, interior: &Interior, viewer: Vec3) -> Labels {
    let room_from_eye = exhibit.room_from_eye();
    let label = |(part, anchor): (Part, Vec3)| {
        let text = match part {
            Part::Ligaments => ligaments_text(interior, exhibit),
            _ => exhibit.language.name("part", part),
        };
        Label {
            part: Some(part),
            text: text.into(),
            anchor: room_from_eye.transform_point3(anchor),
            colour: if part == Part::Lens { Tone::Lens } else { Tone::Plain }.colour(),
        }
    };
    let mut anchors = anchors(exhibit, interior, room_from_eye.inverse().transform_point3(viewer));
    // A step that is about the lens alone names only what bends the light, and where that lands.
    if exhibit.named_responses == [false, false, true] {
        anchors.retain(|(part, _)| matches!(part, Part::Lens | Part::Cornea | Part::Retina));
    }
    anchors.into_iter().map(label).collect()
}

/// In the eye's frame.
fn anchors(exhibit: &Exhibit, interior: &Interior, viewer: Vec3) -> Anchors {
    let plane = exhibit.cut_plane();
    let is_kept = |point: Vec3| plane.dot(point.extend(1.0)) > 0.0;
    let mut anchors = on_cut(interior, plane);
    if is_kept(viewer) || anchors.is_empty() {
        anchors = from_outside(exhibit, interior, viewer);
        let is_behind_nerve = |anchor: Vec3| anchor.distance(interior.along_nerve(1.5)) < NERVE_SHADOW_MM;
        anchors.retain(|&mut (_, anchor)| is_kept(anchor) && !is_behind_nerve(anchor));
    }
    let nerve = interior.along_nerve(7.5) - Vec3::Y;
    let line = (viewer - nerve).normalize();
    let is_behind_globe = nerve.dot(line) < 0.0 && nerve.reject_from_normalized(line).length() < SCLERA_RADIUS_MM + 0.5;
    anchors.extend((shows_nerve(exhibit) && is_kept(nerve) && !is_behind_globe).then_some((Part::OpticNerve, nerve)));
    anchors.retain(|&mut (part, _)| !is_peeled(part, exhibit));
    anchors
}

/// Each part is a ring about the axis, which the cut crosses above and below if at all.
fn on_cut(interior: &Interior, plane: Vec4) -> Anchors {
    let lens = &interior.lens;
    let in_coat = |coat: usize, polar| interior.on_coat(coat, polar).midpoint(interior.on_coat(coat + 1, polar));
    let rings = [
        (Part::Retina, in_coat(2, 2.3), 1.0),
        (Part::Sclera, in_coat(0, 1.65), 1.0),
        (Part::CiliaryMuscle, vec2(7.2, 8.0), 1.0),
        (Part::Iris, interior.in_iris(0.55, 0.7), 1.0),
        (Part::Ligaments, lens[LENS_EQUATOR] + Vec2::X * 0.45, -1.0),
        (Part::Lens, lens[26].lerp(lens[8], 0.25), -1.0),
        (Part::Cornea, vec2(3.6, 11.8), -1.0),
    ];
    let crossing = |(part, ring, upwards): (Part, Vec2, f32)| {
        let normal = plane.truncate().xy();
        let foot = -normal * (plane.z * ring.y + plane.w) / normal.length_squared();
        let along = normal.perp().normalize() * (ring.x * ring.x - foot.length_squared()).sqrt();
        let point = (foot + along * (upwards * along.y).signum()).extend(ring.y);
        point.is_finite().then_some((part, point))
    };
    rings.into_iter().filter_map(crossing).collect()
}

/// The outermost coat's top, and the cornea if that faces the viewer.
fn from_outside(exhibit: &Exhibit, interior: &Interior, viewer: Vec3) -> Anchors {
    let coat = exhibit.settings.viewing.peel as usize;
    let Some(&part) = [Part::Sclera, Part::Choroid, Part::Retina].get(coat) else { return Anchors::new() };
    let towards = viewer.normalize();
    let way = (towards + 0.9 * Vec3::Y.reject_from_normalized(towards).normalize_or(Vec3::X)).normalize();
    let polar = way.z.acos().max(if coat == 0 { 0.75 } else { 1.25 });
    let ring = interior.on_coat(coat, polar);
    let on_coat = (way.xy().normalize_or(Vec2::Y) * ring.x).extend(ring.y);
    let anchors = [(part, on_coat), (Part::Cornea, Vec3::new(0.0, -1.5, 12.7))];
    anchors.into_iter().filter(|(_, anchor)| anchor.normalize().dot((viewer - anchor).normalize()) > 0.25).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exhibit::opening_settings;
    use crate::formats::site::Site;

    #[test]
    fn each_leader_ends_on_its_own_part_from_every_side() {
        let site = Site::built_in(&crate::stations::catalogue());
        let mut exhibit = Exhibit::new(opening_settings(), Default::default(), &site);
        exhibit.state.eyes.right.pupil_mm = 4.0;
        exhibit.arrangement.cut_handle = true;
        let interior = exhibit.interior();
        let rng = &mut fastrand::Rng::with_seed(5);
        let mut count = 0;
        for _ in 0..300 {
            let viewing = &mut exhibit.settings.viewing;
            viewing.section = rng.u8(..4) > 0;
            viewing.section_mm = rng.choice([0.0, 0.0, 2.0, -3.0]).unwrap();
            viewing.section_yaw_deg = rng.choice([0.0, 0.0, 20.0, -60.0]).unwrap();
            let viewer = 60.0 * (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize();
            for (part, anchor) in anchors(&exhibit, &interior, viewer) {
                // A hair's breadth inside, so that a cut face is met square on.
                let plane = exhibit.cut_plane();
                let is_on_cut = plane.dot(anchor.extend(1.0)).abs() < 1e-3;
                let origin = if is_on_cut { anchor - 30.0 * plane.truncate() } else { viewer };
                let (met, _) = interior.pick(origin, (anchor - origin).normalize(), plane, 0).unwrap();
                assert!(!is_on_cut || plane.dot(viewer.extend(1.0)) < 0.0, "{part:?} faces away");
                assert!(
                    met == part || met == Part::Vitreous && part == Part::OpticNerve,
                    "{part:?} is {met:?} from {viewer}"
                );
                count += 1;
            }
        }
        assert!(count > 800, "{count}");
    }
}
