//! The three responses in words and plots, and what these eyes see.

use super::arrangement::Room;
use super::command::Command;
use super::controls::{setting_slider, switch};
use super::draw::projection::is_in_blind_spot;
use super::draw::vision::is_double;
use super::panels::{Control, Figure, Slot};
use super::slider::Slider;
use super::state::{Exhibit, PLOT_STEP_S};
use crate::formats::language::Phrase;
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::rig::optics::PINHOLE_MM;
use crate::scene::canvas::Align;
pub use crate::settings::Response;
use crate::ui::theme::Tone;
use crate::ui::{Kind, aligned_text, column, figure, row, slider, stacked};

/// A pupil times a defocus, under which a picture is called sharp: 1 D at 3 mm (set by eye).
const SHARP_MM_D: f64 = 3.0;
/// The two eyes' readings are shown apart when they differ by more.
const SAME_READING: f64 = 0.15;

/// A change is named for this long after it has ended, and its mark fades in the last part of that.
const NAMED_S: [f32; 2] = [3.2, 3.8];
const STILL_NEAR_M: f64 = 0.16;
const LEAST_TURN_DEG: f32 = 2.5;
/// As a share of the change.
const OVERSHOOT: f32 = 0.3;

/// What a response has lately done.
#[derive(Clone, Copy)]
pub struct Change {
    pub is_rising: bool,
    /// Its value before that.
    pub from: f32,
    /// From 1 while it is new, to 0.
    pub strength: f32,
}

impl Response {
    pub const ALL: [Response; 3] = [Response::Vergence, Response::Pupil, Response::Lens];

    /// The message that names it.
    pub fn name(self) -> &'static str {
        ["convergence", "pupil", "lens"][self as usize]
    }

    /// The message that says what it does.
    pub fn verb(self, is_rising: bool) -> &'static str {
        let verbs =
            [["eyes-straighten", "eyes-turn-in"], ["pupils-close", "pupils-open"], ["lens-flattens", "lens-rounds"]];
        verbs[self as usize][usize::from(is_rising)]
    }

    /// Whether it is a lens that has been set to add nothing.
    pub fn is_held_flat(self, exhibit: &Exhibit) -> bool {
        let asked = &exhibit.settings.asked;
        self == Response::Lens && !asked.auto_accommodation && asked.accommodation_d == Some(0.0)
    }

    /// What it is doing, if anything.
    pub fn words(self, exhibit: &Exhibit) -> Option<&str> {
        let message = if self.is_held_flat(exhibit) { "lens-held" } else { self.verb(self.change(exhibit)?.is_rising) };
        Some(exhibit.language.text(message))
    }

    pub fn tone(self) -> Tone {
        [Tone::Vergence, Tone::Pupil, Tone::Lens][self as usize]
    }

    /// The keys of the switch that makes it automatic, and of the value that it has otherwise.
    fn settings(self) -> [&'static str; 2] {
        [["auto_convergence", "vergence_deg"], ["auto_pupil", "pupil_mm"], ["auto_accommodation", "accommodation_d"]]
            [self as usize]
    }

    /// Where the eyes differ, both are given as an examiner sees them: the right eye first. Unless it `is_exact`,
    /// an angle is in whole degrees.
    pub fn reading(self, exhibit: &Exhibit, is_exact: bool) -> Phrase {
        let language = &exhibit.language;
        let eyes = &exhibit.state.eyes;
        let (right, left, unit) = match self {
            Response::Vergence => return language.measure(exhibit.state.vergence_deg, usize::from(is_exact), "°"),
            Response::Pupil => (eyes.right.pupil_mm, eyes.left.pupil_mm, "mm"),
            Response::Lens => (eyes.right.accommodation_d, eyes.left.accommodation_d, "D"),
        };
        if (right - left).abs() < SAME_READING {
            language.measure(right, 1, unit)
        } else {
            let [right, left] = [right, left].map(|value| language.measure(value, 1, ""));
            language.format("each-eye", &[("right", &right), ("left", &left)])
        }
    }

    /// Nothing while a lesson leaves it unnamed, or its mark would hide or give away what is being looked for.
    pub fn change(self, exhibit: &Exhibit) -> Option<Change> {
        let kit = &exhibit.settings.kit;
        let is_in_the_way = kit.retinoscope.is_some() || kit.fixation_light || exhibit.hides_findings;
        if !exhibit.named_responses[self as usize] || is_in_the_way {
            return None;
        }
        let now = exhibit.plot.last()?[self as usize];
        // Easing off from nearer still is not named: eyes that are plainly crossed would be said to straighten.
        let is_near = exhibit.settings.object_shown && exhibit.settings.object_m.length() < STILL_NEAR_M;
        let vergences = exhibit.plot.iter().map(|sample| f64::from(sample[Response::Vergence as usize]));
        let was_nearer = vergences.fold(0.0, f64::max) > exhibit.state.vergence_deg + f64::from(LEAST_TURN_DEG);
        let eased = move |value: f32| match (is_near && was_nearer, self) {
            (false, _) => value,
            (true, Response::Pupil) => value.max(now),
            (true, _) => value.min(now),
        };
        let history = exhibit.plot.iter().rev().map(move |sample| eased(sample[self as usize]));
        // More than a resting eye wanders by, or than a look to one side takes off the convergence.
        let wander = [(0.4 * now).clamp(LEAST_TURN_DEG, 7.0), 0.5, 0.7][self as usize];
        // Nor does it count when it settles back from an overshoot.
        let least = history.clone().map(|value| OVERSHOOT * (value - now).abs()).fold(wander, f32::max);
        let (age, earlier) = history.clone().enumerate().find(|(_, value)| (value - now).abs() > least)?;
        let is_rising = now > earlier;
        let further = |one: f32, other: f32| if is_rising { one.min(other) } else { one.max(other) };
        let run = history.skip(age).take_while(|&value| (now > value) == is_rising);
        let strength = smoothstep(NAMED_S[1], NAMED_S[0], age as f32 * PLOT_STEP_S as f32);
        (strength > 0.0).then(|| Change { is_rising, from: run.fold(earlier, further), strength })
    }
}

/// Those that most stations have.
pub fn side_panels<A: From<Command>>(exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<A>)> {
    responses(exhibit, !in_lesson).into_iter().chain([(Slot::UpperSide, vision(exhibit))]).collect()
}

/// A panel among the details. With `adjustable`, each response can be taken off automatic, and the light can be set.
pub fn responses<A: From<Command>>(exhibit: &Exhibit, adjustable: bool) -> Option<(Slot, Control<A>)> {
    if !exhibit.shows_details {
        return None;
    }
    let rows = Response::ALL.map(|each| response_row(each, exhibit, adjustable));
    let light = adjustable.then(|| setting_slider("luminance_cd_m2", exhibit).lines(1.4));
    Some((Slot::LowerSide, column(rows.into_iter().chain(light))))
}

fn response_row<A: From<Command>>(response: Response, exhibit: &Exhibit, adjustable: bool) -> Control<A> {
    let tone = response.tone();
    let value = response.reading(exhibit, true);
    let [automatic, manual] = response.settings();
    let name = aligned_text(exhibit.language.text(response.name()), Align::Left, tone).lines(0.9);
    let value = Control::new(Kind::Text { scale: 1.35, align: Align::Left, tone: Tone::Plain }, value, None).lines(1.1);
    let reading = stacked([name, value]).lines(2.0);

    let manual = Slider::setting(manual);
    let (low, high) = manual.range();
    let plot = figure(Figure::Plot { column: response as usize, range: [low as f32, high as f32], tone }, None, "");
    if !adjustable {
        return row([reading.weight(31.0), plot.weight(60.0)]);
    }
    let automatic = Control { text: exhibit.language.text("automatic").into(), ..switch(automatic, exhibit) };
    let middle = if automatic.kind == (Kind::Switch { on: true }) {
        plot
    } else {
        slider("", "", manual.knob(exhibit), Command::Slide(manual))
    };
    row([reading.weight(31.0), middle.weight(33.0), automatic.weight(24.4)])
}

/// The height of [`vision`]'s picture.
pub const PICTURE_LINES: f32 = 5.1;

/// What these eyes see, or their Hess chart.
pub fn vision<A>(exhibit: &Exhibit) -> Control<A> {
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
    let verdict = verdict(exhibit).unwrap_or_default();
    column([heading(view_title(exhibit), 0.6, verdict), figure(Figure::Vision, None, "").lines(PICTURE_LINES)])
}

pub fn view_title(exhibit: &Exhibit) -> &str {
    exhibit.language.text(if exhibit.arrangement.room == Room::InsideEye { "view-of-one" } else { "view" })
}

/// How the object looks, in words.
pub fn verdict(exhibit: &Exhibit) -> Option<&str> {
    let message = match exhibit.arrangement.room {
        Room::InsideEye if is_in_blind_spot(exhibit) => "vanished",
        Room::Hall if is_double(exhibit) => "double",
        _ if is_blurred(exhibit) => "blurred",
        _ => "in-focus",
    };
    exhibit.settings.object_shown.then(|| exhibit.language.text(message))
}

/// Whether no open eye has the object in focus.
fn is_blurred(exhibit: &Exhibit) -> bool {
    Side::BOTH.into_iter().all(|side| exhibit.settings.asked.covered[side] || !is_sharp(exhibit, side))
}

pub fn is_sharp(exhibit: &Exhibit, side: Side) -> bool {
    let subject = &exhibit.settings.subject;
    let astigmatism_d = (subject.astigmatism_d - subject.glasses_cylinder_d).abs();
    let eye = &exhibit.state.eyes[side];
    let aperture_mm = if subject.pinhole { PINHOLE_MM } else { eye.pupil_mm };
    aperture_mm * (eye.defocus_d.abs() + astigmatism_d / 2.0) <= SHARP_MM_D
}
