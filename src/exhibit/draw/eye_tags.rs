//! In a room, the words before the large eye: what its lens is doing, and what the object's copy is.

use glam::{DVec3, Vec2, Vec3, vec3};

use super::painter::{Painter, billboard};
use super::rays::Source;
use crate::anatomy::eye::from_optics;
use crate::exhibit::readouts::Response;
use crate::scene::colour::rgb;
use crate::ui::paint::{laid_out_pill, laid_out_tag, tag_size};
use crate::ui::theme::{RECESS, Tone};

/// In the large eye's frame.
const BY_LENS_MM: Vec3 = vec3(-1.0, 3.8, 7.5);

pub fn draw(painter: &mut Painter) {
    lens_change(painter);
    copy_caption(painter);
}

fn lens_change(painter: &mut Painter) {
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

/// It has the same distance under it as the object itself.
fn copy_caption(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    if !exhibit.shows_object() || !exhibit.settings.viewing.rays || exhibit.object_is_finger {
        return;
    }
    let distance = exhibit.language.distance(exhibit.settings.object_m.length());
    let text = exhibit.language.format("object-copy", &[("distance", &distance)]);
    let place = exhibit.room_from_eye().transform_point3(from_optics(DVec3::new(
        0.0,
        -4.2,
        1.5 - Source::Copy.place_mm(exhibit).0,
    )));
    let size_deg = painter.tag_deg();
    let layout = painter.typesetter.layout(&text, Some(7.0));
    painter.add_flat(billboard(place, exhibit.viewer.position), |canvas| {
        laid_out_tag(canvas, &layout, Vec2::ZERO, size_deg, Tone::Plain.colour());
    });
}
