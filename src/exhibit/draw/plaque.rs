//! The plaque under the large eye. Places are centimetres from the eye's centre, with y down.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::labels::TEXT_CM;
use super::painter::Painter;
use crate::exhibit::arrangement::LargeEye;
use crate::exhibit::{EXAGGERATION, Exhibit};
use crate::formats::language::Phrase;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::scene::material::Flat;
use crate::scene::{Material, Rect};
use crate::ui::theme::{ACCENT, RECESS, Tone};

const ON_BOARD: Material = Material::Flat(Flat::ON_BOARD);
const PLAQUE: Rect = Rect::new(-61.0, 80.0, 136.0, 26.0);
/// An audience has captions under the eye, so the plaque's corner is over it.
const SEATED_PLAQUE_CM: Vec2 = vec2(-155.0, -130.0);

pub fn draw(painter: &mut Painter, surface: Affine3A) {
    let exhibit = painter.exhibit;
    let language = &exhibit.language;
    // It grows from its upper outer corner.
    let corner = if exhibit.is_seated() { SEATED_PLAQUE_CM } else { PLAQUE.corner };
    let surface = surface
        * Affine3A::from_translation((corner - PLAQUE.corner * exhibit.text_scale()).extend(0.0))
        * Affine3A::from_scale(Vec3::splat(exhibit.text_scale()));
    let line =
        |top_cm, height_cm| Rect::new(PLAQUE.corner.x + 3.0, PLAQUE.corner.y + top_cm, PLAQUE.size.x - 6.0, height_cm);
    let top = line(2.5, 8.0);
    let bottom = line(12.0, 12.5);
    painter.add_board(surface, PLAQUE);
    let plain = Tone::Plain.colour();
    if let Some(part) = exhibit.pointers.iter().flatten().find_map(|pointer| pointer.part) {
        let (name, about) = language.name_and_about("part", part);
        add_line(painter, surface, name, top, 1.2 * TEXT_CM, rgb(ACCENT));
        add_line(painter, surface, about, bottom, TEXT_CM, plain);
    } else if exhibit.arrangement.large_eye == LargeEye::InMuscles {
        add_line(painter, surface, language.text("muscles-glow"), top, TEXT_CM, plain);
        add_line(painter, surface, language.text("muscles-hint"), bottom, TEXT_CM, Tone::Quiet.colour());
    } else {
        if exhibit.shows_details {
            painter.add_canvas(ON_BOARD, surface, |canvas| power_bar(canvas, top, exhibit));
        } else {
            add_line(painter, surface, language.text("cornea-bends"), top, TEXT_CM, plain);
        }
        let (note, colour) = lens_note(exhibit);
        add_line(painter, surface, &note, bottom, TEXT_CM, colour);
    }
}

fn add_line(painter: &mut Painter, surface: Affine3A, text: &str, rect: Rect, size_cm: f32, colour: Vec4) {
    let inputs = (text, rect, size_cm.to_bits(), bytemuck::bytes_of(&colour));
    let line = painter
        .kept_canvas(inputs, ON_BOARD, surface, |canvas| canvas.text_in(text, rect, size_cm, Align::Centre, colour));
    painter.scene.add(line);
}

/// The lens's and the cornea's shares of the eye's power.
fn power_bar(canvas: &mut Canvas, rect: Rect, exhibit: &Exhibit) {
    let (cornea_d, whole_d) = exhibit.interior().optics.powers_d();
    let share = (cornea_d / whole_d) as f32;
    let lens = exhibit.language.format("lens-power", &[("power", &(whole_d - cornea_d).round())]);
    let cornea = cornea_power(exhibit, (cornea_d, whole_d));
    // The two parts are to scale, as far as their words allow.
    let join = (1.0 - share).clamp(0.3, 0.36);
    let parts = [
        (rect.columns(0.0, join - 0.005), Tone::Lens.colour(), lens),
        (rect.columns(join + 0.005, 1.0), rgb(0xa5dcf2), cornea),
    ];
    for (part, colour, text) in parts {
        canvas.rounded(part, 1.5, colour);
        canvas.text_in(&text, part, TEXT_CM, Align::Centre, rgb(RECESS));
    }
}

pub fn cornea_power(exhibit: &Exhibit, (cornea_d, whole_d): (f64, f64)) -> Phrase {
    let percent = (100.0 * cornea_d / whole_d).round();
    exhibit.language.format("cornea-power", &[("power", &cornea_d.round()), ("share", &percent)])
}

fn lens_note(exhibit: &Exhibit) -> (Phrase, Vec4) {
    let language = &exhibit.language;
    if exhibit.settings.viewing.exaggerate {
        (language.format("exaggerated", &[("times", &EXAGGERATION)]), rgb(ACCENT))
    } else if !exhibit.arrangement.focus_range {
        (language.text("relaxed-lens").into(), Tone::Quiet.colour())
    } else if let Some(range_m) = exhibit.settings.subject.focus_range_m() {
        let [near, far] = range_m.map(|distance_m| language.distance(distance_m));
        (language.format("focus-range", &[("near", &near), ("far", &far)]), Tone::Plain.colour())
    } else {
        (language.text("no-focus").into(), Tone::Plain.colour())
    }
}
