//! The two panels on the right: the three responses with their plots, and what these eyes see.

use super::command::Command;
use super::controls::{setting_slider, switch};
use super::panels::{Control, Figure};
use super::slider::Slider;
use super::state::Exhibit;
use crate::rig::Side;
use crate::rig::optics::PINHOLE_MM;
use crate::scene::canvas::Align;
use crate::ui::theme::Tone;
use crate::ui::{Kind, aligned_text, column, figure, row, slider, stacked};

/// Less blur than this goes unnoticed at a 3 mm pupil, as a pupil times a defocus in mm × D.
const SHARP_MM_D: f64 = 2.2;
/// The two eyes' readings are shown apart when they differ by more.
const SAME_READING: f64 = 0.15;

/// One of the three responses.
struct Response {
    message: &'static str,
    value: String,
    tone: Tone,
    /// The keys of the switch that makes it automatic, and of the value that it has otherwise.
    switch: &'static str,
    manual: &'static str,
}

/// With `adjustable`, each response can be taken off automatic, and the light can be set.
pub fn responses<A: From<Command>>(exhibit: &Exhibit, adjustable: bool) -> Control<A> {
    let language = &exhibit.language;
    let eyes = &exhibit.state.eyes;
    // Where the eyes differ, both are given as an examiner sees them: the right eye first.
    let both = |right: f64, left: f64, unit: &str| {
        if (right - left).abs() < SAME_READING {
            language.measure(right, 1, unit)
        } else {
            format!("{} | {}", language.measure(right, 1, ""), language.measure(left, 1, ""))
        }
    };
    let responses = [
        Response {
            message: "convergence",
            value: language.measure(exhibit.state.vergence_deg, 1, "°"),
            tone: Tone::Vergence,
            switch: "auto_convergence",
            manual: "vergence_deg",
        },
        Response {
            message: "pupil",
            value: both(eyes.right.pupil_mm, eyes.left.pupil_mm, "mm"),
            tone: Tone::Pupil,
            switch: "auto_pupil",
            manual: "pupil_mm",
        },
        Response {
            message: "lens",
            value: both(eyes.right.accommodation_d, eyes.left.accommodation_d, "D"),
            tone: Tone::Lens,
            switch: "auto_accommodation",
            manual: "accommodation_d",
        },
    ];
    let mut rows = Vec::new();
    for (plot_column, response) in responses.into_iter().enumerate() {
        rows.push(response_row(response, plot_column, exhibit, adjustable));
    }
    if adjustable {
        rows.push(setting_slider("luminance_cd_m2", exhibit).lines(1.4));
    }
    column(rows)
}

fn response_row<A: From<Command>>(
    response: Response,
    plot_column: usize,
    exhibit: &Exhibit,
    adjustable: bool,
) -> Control<A> {
    let Response { message, value, tone, .. } = response;
    let name = aligned_text(exhibit.language.text(message), Align::Left, tone).lines(0.9);
    let value = Control::new(Kind::Text { scale: 1.35, align: Align::Left, tone: Tone::Plain }, value, None).lines(1.1);
    let reading = stacked([name, value]).lines(2.0);

    let manual = Slider::setting(response.manual);
    let (low, high) = manual.range();
    let plot = figure(Figure::Plot { column: plot_column, range: [low as f32, high as f32], tone }, None, "");
    if !adjustable {
        return row([reading.weight(31.0), plot.weight(60.0)]);
    }
    let automatic = Control { text: exhibit.language.text("automatic").into(), ..switch(response.switch, exhibit) };
    let middle = if automatic.kind == (Kind::Switch { on: true }) {
        plot
    } else {
        slider("", String::new(), manual.share(exhibit) as f32, Command::Slide(manual))
    };
    row([reading.weight(31.0), middle.weight(33.0), automatic.weight(24.4)])
}

/// What these eyes see, or their Hess chart.
pub fn vision<A>(exhibit: &Exhibit) -> Control<A> {
    const PICTURE_LINES: f32 = 5.1;
    let language = &exhibit.language;
    let heading = |title: &str, title_share: f32, remark: &str| {
        row([
            aligned_text(title, Align::Left, Tone::Plain).weight(title_share),
            aligned_text(remark, Align::Right, Tone::Quiet).weight(1.0 - title_share),
        ])
    };
    if exhibit.settings.viewing.hess_chart {
        // As the patient sees the screen, which is how such charts are drawn.
        let charts = Side::BOTH.map(|side| figure(Figure::HessChart(side), Some(1.0), language.name("eye", side.id())));
        let heading = heading(language.text("setting-hess-chart"), 0.5, language.text("hess-scale"));
        return column([heading, row(charts).lines(PICTURE_LINES)]);
    }
    let verdict = match (exhibit.settings.object_shown, is_blurred(exhibit)) {
        (false, _) => "",
        (true, true) => language.text("blurred"),
        (true, false) => language.text("in-focus"),
    };
    column([heading(language.text("view"), 0.7, verdict), figure(Figure::Vision, None, "").lines(PICTURE_LINES)])
}

/// Whether no open eye has the object in focus.
fn is_blurred(exhibit: &Exhibit) -> bool {
    let subject = &exhibit.settings.subject;
    let astigmatism_d = (subject.astigmatism_d - subject.glasses_cylinder_d).abs();
    let mut open = Side::BOTH.into_iter().filter(|&side| !exhibit.settings.asked.covered[side]);
    open.all(|side| {
        let eye = &exhibit.state.eyes[side];
        let aperture_mm = if subject.pinhole { PINHOLE_MM } else { eye.pupil_mm };
        aperture_mm * (eye.defocus_d.abs() + astigmatism_d / 2.0) > SHARP_MM_D
    })
}
