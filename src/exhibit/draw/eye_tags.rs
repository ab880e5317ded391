//! In a room, the words before the large eye that say what its lens is doing.

use glam::{Vec2, Vec3, vec3};

use super::painter::{Painter, billboard};
use crate::exhibit::readouts::Response;
use crate::scene::colour::rgb;
use crate::ui::paint::{laid_out_pill, tag_size};
use crate::ui::theme::RECESS;

/// In the large eye's frame.
const BY_LENS_MM: Vec3 = vec3(-1.0, 3.8, 7.5);

pub fn draw(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let Some(words) = Response::Lens.words(exhibit) else { return };
    let is_changing = |_: &_| !Response::Lens.is_held_flat(exhibit);
    let strength = Response::Lens.change(exhibit).filter(is_changing).map_or(1.0, |change| change.strength);
    let place = exhibit.room_from_unturned_eye().transform_point3(BY_LENS_MM);
    let size_deg = 1.3 * painter.tag_deg();
    let layout = painter.typesetter.layout(words, None);
    let middle = Vec2::NEG_X * (tag_size(&layout, size_deg).x / 2.0 + 2.0);
    let [ink, fill] = [rgb(RECESS), Response::Lens.tone().colour()].map(|colour| colour.with_w(strength));
    painter.add_flat(billboard(place, exhibit.viewer.position), |canvas| {
        laid_out_pill(canvas, &layout, middle, size_deg, ink, fill);
    });
}
