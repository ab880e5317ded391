//! The two panels on the right: the three responses with their plots, and what these eyes see.

use glam::{Quat, vec2, vec3};

use super::{Look, Panel, Rect, Slider, Tone};
use crate::exhibit::Snapshot;
use crate::rig::Side;

const WIDTH_CM: f32 = 100.0;
const TEXT_CM: f32 = 5.0;
/// Less defocus than this goes unnoticed at a 3 mm pupil, as a pupil times a defocus in mm × D.
const SHARP_MM_D: f64 = 2.2;

/// They grow inwards from their shared outer corner: one up from it (1), and one down (0).
pub fn side_panel(snapshot: &Snapshot, upper: f32, height_cm: f32) -> Panel {
    let corner_m = vec3(1.594, 0.08 + 0.02 * upper, -1.112);
    Panel::new(snapshot, corner_m, vec2(1.0, upper), Quat::from_rotation_y(-0.52), vec2(WIDTH_CM, height_cm), TEXT_CM)
}

/// Unless it is `adjustable` it only shows.
pub fn readout(snapshot: &Snapshot, adjustable: bool) -> Panel {
    let mut panel = side_panel(snapshot, 0.0, if adjustable { 71.0 } else { 59.0 });
    let (words, state, asked) = (&snapshot.words, &snapshot.state, &snapshot.settings.asked);
    let (left, right) = (&state.eyes.left, &state.eyes.right);
    // Where the eyes differ, both are given as an examiner sees them: the right eye first.
    let both = |right: f64, left: f64, unit: &str| match (right - left).abs() < 0.15 {
        true => words.measure(right, 1, unit),
        false => format!("{} | {}", words.measure(right, 1, ""), words.measure(left, 1, "")),
    };
    let rows = [
        (
            "convergence",
            words.measure(state.vergence_deg, 1, "°"),
            Tone::Vergence,
            "auto_convergence",
            asked.auto_convergence,
            "vergence_deg",
        ),
        ("pupil", both(right.pupil_mm, left.pupil_mm, "mm"), Tone::Pupil, "auto_pupil", asked.auto_pupil, "pupil_mm"),
        (
            "lens",
            both(right.accommodation_d, left.accommodation_d, "D"),
            Tone::Lens,
            "auto_accommodation",
            asked.auto_accommodation,
            "accommodation_d",
        ),
    ];
    for (column, (id, value, tone, switch, automatic, by_hand)) in rows.into_iter().enumerate() {
        let (top, slider) = (3.5 + 18.3 * column as f32, Slider::number(by_hand));
        panel.text(Rect::new(3.5, top, 32.0, 6.0), words.say(id), 0.0, tone);
        panel.add(
            Rect::new(3.5, top + 6.0, 32.0, 10.0),
            Look::Text { size: 1.35, align: 0.0, tone: Tone::Plain },
            value,
            None,
        );
        let (low, high) = slider.span();
        let plot = Rect::new(36.0, top, if adjustable { 36.5 } else { 60.5 }, 16.0);
        match automatic || !adjustable {
            true => panel.add(plot, Look::Plot { column, range: [low as f32, high as f32], tone }, "", None),
            false => panel.add(
                plot.grown(-1.0),
                Look::Slider { share: slider.share(snapshot) as f32, value: String::new() },
                "",
                super::Action::Slide(slider),
            ),
        }
        if adjustable {
            panel.switch(Rect::new(73.0, top + 3.5, 25.5, 9.0), Some(words.say("automatic")), switch, snapshot);
        }
    }
    if adjustable {
        panel.slider(Rect::new(2.0, 58.0, 96.0, 10.5), Slider::number("luminance_cd_m2"), snapshot);
    }
    panel
}

pub fn view(snapshot: &Snapshot) -> Panel {
    let (mut panel, title, words) = (side_panel(snapshot, 1.0, 59.0), Rect::new(4.0, 2.0, 92.0, 7.0), &snapshot.words);
    if snapshot.settings.viewing.hess_chart {
        panel.text(title.columns(0.0, 0.5), words.say("setting-hess-chart"), 0.0, Tone::Plain);
        panel.text(title.columns(0.5, 1.0), words.say("hess-scale"), 1.0, Tone::Quiet);
        // As the patient sees the screen, which is how such charts are drawn.
        for (left_cm, side) in [(4.0, Side::Left), (51.0, Side::Right)] {
            panel.add(Rect::new(left_cm, 10.0, 45.0, 45.0), Look::HessChart(side), words.name("eye", side), None);
        }
        return panel;
    }
    let (state, subject) = (&snapshot.state, &snapshot.settings.subject);
    let blur = |side: Side| {
        let aperture_mm = if subject.pinhole { crate::rig::optics::PINHOLE_MM } else { state.eyes[side].pupil_mm };
        aperture_mm
            * (state.eyes[side].defocus_d.abs() + (subject.astigmatism_d - subject.glasses_cylinder_d).abs() / 2.0)
    };
    let mut open = Side::BOTH.into_iter().filter(|&side| !snapshot.settings.asked.covered[side]);
    let verdict = words.say(if open.all(|side| blur(side) > SHARP_MM_D) { "blurred" } else { "in-focus" });
    panel.text(title.columns(0.0, 0.7), words.say("view"), 0.0, Tone::Plain);
    panel.text(title.columns(0.7, 1.0), if snapshot.settings.object_shown { verdict } else { "" }, 1.0, Tone::Quiet);
    panel.add(Rect::new(4.0, 9.5, 92.0, 46.0), Look::Vision, "", None);
    panel
}
