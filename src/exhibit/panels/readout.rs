//! The two panels on the right: the three responses with their plots, and what these eyes see.

use glam::{Quat, vec2, vec3};

use super::{Look, Panel, Rect, Slider, Tone};
use crate::exhibit::Snapshot;
use crate::rig::Side;

const WIDTH_CM: f32 = 100.0;
const TEXT_CM: f32 = 4.4;
/// Less defocus than this goes unnoticed at a 3 mm pupil, as a pupil times a defocus in mm × D.
const SHARP_MM_D: f64 = 2.2;

fn panel(snapshot: &Snapshot, middle_m: f32, height_cm: f32) -> Panel {
    Panel::new(snapshot, vec3(1.16, middle_m, -1.36), Quat::from_rotation_y(-0.52), vec2(WIDTH_CM, height_cm), TEXT_CM)
}

pub fn readout(snapshot: &Snapshot) -> Panel {
    let (mut panel, state, asked) = (panel(snapshot, -0.275, 71.0), &snapshot.state, &snapshot.settings.asked);
    let (left, right) = (&state.eyes.left, &state.eyes.right);
    // Where the eyes differ, both are given as an examiner sees them: the right eye first.
    let both = |right: f64, left: f64, unit: &str| match (right - left).abs() < 0.15 {
        true => format!("{right:.1} {unit}"),
        false => format!("{right:.1} | {left:.1}"),
    };
    let rows = [
        (
            "Convergence",
            format!("{:.1}°", state.vergence_deg),
            Tone::Vergence,
            "auto_convergence",
            asked.auto_convergence,
            "vergence_deg",
            [0.0, 45.0],
        ),
        (
            "Pupil",
            both(right.pupil_mm, left.pupil_mm, "mm"),
            Tone::Pupil,
            "auto_pupil",
            asked.auto_pupil,
            "pupil_mm",
            [2.0, 8.0],
        ),
        (
            "Lens",
            both(right.accommodation_d, left.accommodation_d, "D"),
            Tone::Lens,
            "auto_accommodation",
            asked.auto_accommodation,
            "accommodation_d",
            [0.0, 12.0],
        ),
    ];
    for (column, (name, value, tone, switch, automatic, by_hand, range)) in rows.into_iter().enumerate() {
        let top = 3.5 + 18.3 * column as f32;
        panel.text(Rect::new(4.0, top, 29.0, 6.0), name, 0.0, tone);
        panel.add(
            Rect::new(4.0, top + 6.0, 29.0, 10.0),
            Look::Text { size: 1.65, align: 0.0, tone: Tone::Plain },
            value,
            None,
        );
        let plot = Rect::new(34.0, top, 41.0, 16.0);
        match automatic {
            true => panel.add(plot, Look::Plot { column, range: range.map(|value| value as f32), tone }, "", None),
            false => panel.slider(
                Rect::new(34.0, top + 2.5, 42.0, 11.0),
                Slider::number(by_hand, range[0], range[1]),
                snapshot,
            ),
        }
        panel.switch(Rect::new(76.5, top + 3.5, 21.5, 9.0), Some("Auto"), switch, snapshot);
    }
    panel.slider(Rect::new(2.0, 58.0, 96.0, 10.5), Slider::number("luminance_cd_m2", 0.01, 1000.0), snapshot);
    panel
}

pub fn view(snapshot: &Snapshot) -> Panel {
    let (mut panel, title) = (panel(snapshot, 0.395, 59.0), Rect::new(4.0, 2.0, 92.0, 7.0));
    if snapshot.settings.viewing.hess_chart {
        panel.text(title, "Hess chart", 0.0, Tone::Plain);
        panel.text(title, "squares of 15°", 1.0, Tone::Quiet);
        // As the patient sees the screen, which is how such charts are drawn.
        panel.add(Rect::new(4.0, 10.0, 45.0, 45.0), Look::HessChart(Side::Left), "Left eye", None);
        panel.add(Rect::new(51.0, 10.0, 45.0, 45.0), Look::HessChart(Side::Right), "Right eye", None);
        return panel;
    }
    let (state, subject) = (&snapshot.state, &snapshot.settings.subject);
    let blur = |side: Side| {
        let aperture_mm = if subject.pinhole { crate::rig::optics::PINHOLE_MM } else { state.eyes[side].pupil_mm };
        aperture_mm
            * (state.eyes[side].defocus_d.abs() + (subject.astigmatism_d - subject.glasses_cylinder_d).abs() / 2.0)
    };
    let open = || Side::BOTH.into_iter().filter(|&side| !snapshot.settings.asked.covered[side]);
    let verdict = if open().all(|side| blur(side) > SHARP_MM_D) { "blurred" } else { "in focus" };
    panel.text(title, "What these eyes see", 0.0, Tone::Plain);
    panel.text(title, if snapshot.settings.object_shown { verdict } else { "" }, 1.0, Tone::Quiet);
    panel.add(Rect::new(4.0, 9.5, 92.0, 46.0), Look::Vision, "", None);
    panel
}
