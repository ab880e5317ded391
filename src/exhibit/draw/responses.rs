//! In a room, words beside the parts that respond, while they do.

use glam::{Vec2, Vec3, vec3};

use super::painter::{Painter, billboard};
use crate::exhibit::arrangement::LargeEye;
use crate::exhibit::readouts::Response;
use crate::scene::colour::rgb;
use crate::ui::paint::{laid_out_pill, tag_size};
use crate::ui::theme::RECESS;

/// At life size: beside the left temple, and in front of the hair.
const BESIDE_EYES_M: Vec3 = vec3(0.075, 0.0, 0.02);
/// In the large eye's frame.
const BEFORE_LENS_MM: Vec3 = vec3(0.0, 8.5, 12.0);

pub fn draw(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let by_face = exhibit.placement.room_from_mount().transform_point3(BESIDE_EYES_M);
    // Each tag starts at its place, and is lowered by some of its own heights.
    let mut tags = vec![(Response::Vergence, by_face, -1.2), (Response::Pupil, by_face, -0.05)];
    if exhibit.arrangement.large_eye == LargeEye::Cutaway && exhibit.large_eye_growth >= 1.0 {
        tags.push((Response::Lens, exhibit.room_from_unturned_eye().transform_point3(BEFORE_LENS_MM), 0.0));
    }
    let size_deg = 1.25 * painter.tag_deg();
    for (response, place, down) in tags {
        let Some(change) = response.change(exhibit) else { continue };
        let layout = painter.typesetter.layout(exhibit.language.text(response.verb(change.is_rising)), None);
        let middle = tag_size(&layout, size_deg) * Vec2::new(0.5, down);
        let [ink, fill] = [rgb(RECESS), response.tone().colour()].map(|colour| colour.with_w(change.strength));
        painter.add_flat(billboard(place, exhibit.viewer.position), |canvas| {
            laid_out_pill(canvas, &layout, middle, size_deg, ink, fill);
        });
    }
}
