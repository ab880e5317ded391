//! The side panel's sheets: the patient, the answer and the debrief.

use super::question::Question;
use super::{Control, QuizAction};
use crate::exhibit::kit::{KitCommand, Sheet};
use crate::exhibit::{Command, Exhibit, readouts};
use crate::formats::case::{Diagnosis, Measure, Procedure, Scale};
use crate::formats::language::{Language, Phrase};
use crate::rig::Side;
use crate::stations::Action::Own;
use crate::ui::{button, column, grid, note, option, row, slider, space, stepper, text};

/// `exam` is a row about any exam.
pub fn patient(question: &Question, exam: Option<Control>, exhibit: &Exhibit) -> Control {
    let language = &exhibit.language;
    let complaint = question.case.complaint.in_language(language);
    let sight = readouts::verdict(exhibit).map(|verdict| language.format("quiz-sees", &[("verdict", &verdict)]));
    column([
        note(language.format("quiz-patient", &[("years", &question.patient.subject.age_years)])),
        text(language.format("quiz-says", &[("words", &complaint)])).lines(3.2),
        note(sight.as_deref().unwrap_or_default()),
        text(language.text("quiz-task")),
        option(language.text("sheet-answer"), true, Command::Kit(KitCommand::Show(Sheet::Answer))).lines(1.4),
        exam.unwrap_or(space()).lines(1.4),
    ])
}

pub fn answer(question: &Question, language: &Language) -> Control {
    let answer = question.answer;
    let diagnoses = question.choices.iter().map(|&(choice, _)| {
        let name = choice.name_and_signs(language).0;
        option(name, answer.diagnosis == Some(choice), Own(QuizAction::Name(choice))).lines(1.56)
    });
    let sides = [Some(Side::Right), None, Some(Side::Left)].map(|side| {
        let name = language.name("side", side.map_or("both", Side::id));
        option(name, answer.side == Some(side), Own(QuizAction::ChooseSide(side)))
    });
    let is_nystagmus = answer.diagnosis.is_some_and(Diagnosis::is_nystagmus);
    let otherwise = note(if is_nystagmus { language.text("quiz-beat") } else { "" });
    let measurement = question.measure().map_or(otherwise, |measure| {
        let Scale { low, high, .. } = measure.scale();
        let share = (answer.value.unwrap_or(0.0) - low) / (high - low);
        let value = answer.value.map_or("?".into(), |value| written(measure, value, language));
        let track = slider(language.name("measure", measure), &value, share.max(0.0) as f32, Own(QuizAction::Record));
        stepper(track, 1.5, |way| Own(QuizAction::Nudge(way)))
    });
    let last = match answer.diagnosis.and(answer.side) {
        Some(_) => option(language.text("quiz-submit"), true, Own(QuizAction::Submit)),
        None => note(language.text("quiz-choose")),
    };
    column([grid(2, diagnoses), row(sides).lines(1.4), measurement.lines(1.5), last.lines(1.4)])
}

pub fn debrief(question: &Question, language: &Language) -> Control {
    let (name, signs) = question.case.diagnosis.name_and_signs(language);
    let case = match question.side() {
        Some(Side::Left) => language.format("quiz-left", &[("case", &name)]),
        Some(Side::Right) => language.format("quiz-on-right", &[("case", &name)]),
        None => name.into(),
    };
    let verdict = match (question.is_named(), question.is_sided()) {
        (true, true) => "quiz-right",
        (true, false) => "quiz-wrong-side",
        (false, _) => "quiz-wrong",
    };
    let measurement = question.case.measure.zip(question.value).map(|(measure, value)| {
        let given = question.given_value().map_or("?".into(), |given| written(measure, given, language));
        let message = if question.is_measured() { "quiz-measured" } else { "quiz-mismeasured" };
        let result = language.format(message, &[("value", &written(measure, value, language)), ("given", &given)]);
        format!("{}. {result}", language.name("measure", measure))
    });
    let missed: Vec<&str> = question.missed_tests().map(|test| test_name(test, language)).collect();
    let missed = if missed.is_empty() {
        language.text("quiz-thorough").into()
    } else {
        language.format("quiz-missed", &[("tests", &missed.join(", "))])
    };
    let again = language.format("quiz-replay", &[("test", &test_name(question.case.tests[0], language))]);
    column([
        text(language.format(verdict, &[("case", &case)])).lines(1.7),
        note(signs).lines(2.1),
        text(measurement.unwrap_or_default()).lines(1.6),
        text(missed).lines(1.8),
        row([
            button(again, Own(QuizAction::Replay)),
            option(language.text("quiz-next"), true, Own(QuizAction::NewCase)),
        ])
        .lines(1.8),
    ])
}

fn test_name(test: Procedure, language: &Language) -> &str {
    language.name(if let Procedure::Drops(_) = test { "drug" } else { "test" }, test.id())
}

fn written(measure: Measure, value: f64, language: &Language) -> Phrase {
    match measure {
        Measure::Sphere => language.signed_power(value),
        Measure::Cylinder => language.measure(value, 2, "D"),
        Measure::DarkPupil | Measure::BrightPupil => language.measure(value, 1, "mm"),
        _ => language.measure(value, 0, measure.scale().unit),
    }
}
