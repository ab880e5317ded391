//! The side panel's sheets, on which an examination is charted.

use super::{KitCommand, SHEET_LINES, Sheet};
use crate::exhibit::panels::{Control, Figure, Slot};
use crate::exhibit::tools::retinoscope::WORKING_M;
use crate::exhibit::{Command, Exhibit, readouts};
use crate::ui::{column, figure, note, row, tab};

/// Beyond this, focusing on the object changes a refraction by under 0.25 D.
const RELAXED_M: f64 = 4.0;

/// A side panel's tabs, over the chosen chart or else over what the station has for that sheet.
pub fn sheets<A: From<Command>>(exhibit: &Exhibit, last: Sheet, own: impl FnOnce(Sheet) -> Control<A>) -> Control<A> {
    let language = &exhibit.language;
    let shown = exhibit.kit_panel.sheet;
    let tab = |sheet: Sheet| {
        let is_reflex = sheet == Sheet::Plot && exhibit.settings.kit.retinoscope.is_some();
        let name = if is_reflex { language.text("sheet-reflex") } else { language.name("sheet", sheet) };
        // Five fit only if each has room by its length.
        let letters = name.chars().count() as f32;
        tab(name, sheet == shown, Command::Kit(KitCommand::Show(sheet))).weight(letters + 2.0)
    };
    let content = match shown {
        Sheet::Plot => plot(exhibit),
        Sheet::Gazes => chart(Figure::NineGazes, language.text("gazes-about")),
        Sheet::Pupils => chart(Figure::Pupils, language.text("pupils-about")),
        other => own(other),
    };
    column([
        row([Sheet::Case, Sheet::Plot, Sheet::Gazes, Sheet::Pupils, last].map(tab)).lines(1.4),
        content.lines(SHEET_LINES),
    ])
}

/// A lesson has the usual panels, unless it is using the retinoscope.
pub fn lesson_panels<A: From<Command>>(exhibit: &Exhibit) -> Vec<(Slot, Control<A>)> {
    match exhibit.settings.kit.retinoscope {
        Some(_) => vec![(Slot::WholeSide, plot(exhibit))],
        None => readouts::side_panels(exhibit, true),
    }
}

pub(super) fn is_too_near_to_refract(exhibit: &Exhibit) -> bool {
    exhibit.settings.kit.retinoscope.is_some() && exhibit.settings.object_m.length() < RELAXED_M
}

/// What a retinoscope shows while one is in use, or else each eye's position against time.
fn plot<A>(exhibit: &Exhibit) -> Control<A> {
    let language = &exhibit.language;
    if exhibit.settings.kit.retinoscope.is_none() {
        return chart(Figure::EyePositions, language.text("positions-about"));
    }
    if is_too_near_to_refract(exhibit) {
        return chart(Figure::Reflex, language.text("reflex-too-near"));
    }
    let allowance = language.measure(1.0 / WORKING_M, 1, "D");
    let distance = language.distance(WORKING_M);
    chart(Figure::Reflex, &language.format("reflex-about", &[("distance", &distance), ("power", &allowance)]))
}

fn chart<A>(chart: Figure, about: &str) -> Control<A> {
    column([figure(chart, None, "").lines(SHEET_LINES - 2.2), note(about).lines(2.2)])
}
