use std::sync::Arc;

use super::examiner::Examiner;
use super::{Driver, SCREENS, place_of, site};
use crate::app::{Action, Options};
use crate::effect::StorageRequest;
use crate::exhibit::Command;
use crate::exhibit::kit::{KitCommand, Sheet};
use crate::exhibit::panels::Figure;
use crate::exhibit::tools::Tool;
use crate::formats::case::{Case, Diagnosis};
use crate::formats::marks::{self, Mark};
use crate::formats::site::Site;
use crate::input::Input;
use crate::rig::{Condition, Side, Subject};
use crate::settings::{EyeTool, Parameter, Shot};
use crate::stations::quiz::QuizAction;
use crate::stations::{StationAction, StationId, catalogue};
use crate::ui::Kind;

const SIXTH: Diagnosis = Diagnosis::Condition(Condition::SixthNervePalsy);

fn at_quiz(site: Site, seed: u64) -> Driver {
    let mut options = Options { seed, ..Options::new(Arc::new(site)) };
    options.settings.asked.spontaneous = false;
    let mut driver = Driver::new(options);
    driver.act(Action::GoTo(StationId::Quiz));
    driver
}

fn configured(text: &str, mut site: Site) -> anyhow::Result<Site> {
    site.configure(text, &catalogue(), &|_, _| unreachable!())?;
    Ok(site)
}

fn with_case(name: &str, seed: u64) -> Driver {
    at_quiz(configured(&format!("cases = ['{name}']"), site()).unwrap(), seed)
}

/// It must be on a panel. A ray to the side panel could meet the butterfly first.
fn press(driver: &mut Driver, action: QuizAction) {
    place_of(driver.snapshot(), StationAction::Quiz(action).into());
    driver.act(StationAction::Quiz(action));
}

fn show(driver: &mut Driver, sheet: Sheet) {
    driver.click(Command::Kit(KitCommand::Show(sheet)));
}

fn answer(driver: &mut Driver, diagnosis: Diagnosis, side: Option<Side>, notches: i32) {
    show(driver, Sheet::Answer);
    press(driver, QuizAction::Name(diagnosis));
    press(driver, QuizAction::ChooseSide(side));
    for way in std::iter::repeat_n(notches.signum() as i8, notches.unsigned_abs() as usize).chain([1, -1]) {
        driver.act(StationAction::Quiz(QuizAction::Nudge(way)));
    }
    press(driver, QuizAction::Submit);
}

fn words(driver: &Driver) -> String {
    let widgets = driver.snapshot().panels.iter().flat_map(|panel| &panel.layout.widgets);
    widgets.map(|widget| format!("{}\n", widget.text)).collect()
}

fn weak_side(driver: &Driver) -> Side {
    let conditions = driver.exhibit().settings.subject.conditions;
    Side::BOTH.into_iter().find(|&side| conditions[side] != Default::default()).unwrap()
}

#[test]
fn a_student_with_only_the_kit_names_and_measures_every_case_on_each_side() {
    let mut failures = Vec::new();
    for case in site().cases {
        let mut sides = Vec::new();
        for seed in 0..20 {
            let site = configured(&format!("cases = ['{}']", case.name), site()).unwrap();
            let mut driver = Driver::new(Options { seed, ..Options::new(Arc::new(site)) });
            driver.act(Action::GoTo(StationId::Quiz));
            assert!(driver.exhibit().settings.asked.spontaneous);
            let side = case.diagnosis.has_side().then(|| weak_side(&driver));
            if sides.len() == 2 || side.is_some() && sides.contains(&side) {
                continue;
            }
            sides.push(side);
            let mut examiner = Examiner::new(&mut driver);
            let (diagnosis, side) = examiner.diagnose();
            if diagnosis != case.diagnosis {
                failures.push(format!("{} was taken for {diagnosis:?}", case.name));
                continue;
            }
            let notches = |measure| examiner.measure(measure, side.unwrap_or(Side::Right)) / measure.scale().step;
            let notches = case.measure.map_or(0.0, notches);
            answer(&mut driver, diagnosis, side, notches.round() as i32);
            let debrief = words(&driver);
            let result = debrief.lines().find(|line| line.contains("t was")).unwrap_or_default();
            println!("{} {side:?} {result}", case.name);
            if !debrief.contains("Correct") || debrief.contains("you wrote") {
                failures.push(format!("{} {side:?}: {result}", case.name));
            }
        }
        assert_eq!(sides.len(), 2);
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn a_patient_is_of_a_fitting_age_and_nothing_on_show_gives_the_answer_away() {
    for case in site().cases {
        let mut driver = with_case(&case.name, 1);
        driver.act(Action::ToggleDetails);
        driver.act(Command::Set(Parameter::named("skin_fade"), 1.0));
        let exhibit = driver.exhibit();
        let (name, signs) = case.diagnosis.name_and_signs(&exhibit.language);
        let shown = words(&driver);
        assert!(shown.contains(&case.complaint.written) && !shown.contains(name) && !shown.contains(signs));
        assert!(!exhibit.arrangement.has_large_eye() && exhibit.settings.viewing.skin_fade == 0.0);
        assert!((exhibit.face().traits().age - exhibit.settings.subject.age_years as f32 / 80.0).abs() < 0.35);
        let is_telling = |kind: &Kind<Figure>| {
            matches!(kind, Kind::Figure { figure: Figure::Vision | Figure::Plot { .. } | Figure::HessChart(_), .. })
        };
        let mut widgets = driver.snapshot().panels.iter().flat_map(|panel| &panel.layout.widgets);
        assert!(!widgets.any(|widget| is_telling(&widget.kind)));

        let is_presbyopic = exhibit.settings.subject.age_years > 45.0;
        show(&mut driver, Sheet::Answer);
        assert!(!is_presbyopic || words(&driver).contains("Presbyopia") == (case.name == "presbyopia"));

        driver.input(Input { screen: Some(SCREENS[0]), ..Input::default() }, 0.0);
        assert!(driver.screen().frames.iter().map(|frame| frame.shot).eq([Shot::Eyes, Shot::Gaze]));
        driver.act(Action::GoTo(StationId::Clinic));
        assert_eq!(driver.exhibit().settings.subject, Subject::default());
    }
}

#[test]
fn a_case_offers_its_own_tools_until_all_are_asked_for() {
    let mut driver = with_case("sixth-nerve-palsy", 1);
    let tools = |driver: &Driver| driver.exhibit().trays.iter().map(|&(tool, _)| tool).collect::<Vec<_>>();
    assert_eq!(tools(&driver), [Tool::Torch, Tool::Occluder, Tool::PrismBar]);
    let counts = [0; 3].map(|_| {
        driver.click(Command::Kit(KitCommand::MoreTools));
        tools(&driver).len()
    });
    assert_eq!(counts, [5, 4, 5]);
}

#[test]
fn the_debrief_wants_the_side_names_the_missed_test_and_replays_the_telling_sign() {
    let mut driver = with_case("sixth-nerve-palsy", 1);
    let side = weak_side(&driver);
    for eye in Side::BOTH {
        driver.act(Command::Kit(KitCommand::Place(EyeTool::Cover, Some(eye))));
    }
    answer(&mut driver, SIXTH, Some(side.other()), 55);
    let debrief = words(&driver);
    for words in ["Nearly", "You missed: gaze to each side.", "you wrote 55 Δ"] {
        assert!(debrief.contains(words), "{debrief}");
    }
    let [away_deg, towards_deg] = [2.9, 3.0].map(|seconds| {
        driver.wait_in_steps(seconds, 0.1);
        driver.exhibit().state.vergence_deg
    });
    assert!(towards_deg > away_deg + 4.0 && driver.exhibit().settings.cover().is_none());
}

#[test]
fn an_exam_gives_each_candidate_the_same_patients_and_a_row_of_marks_for_each() {
    let mut site = site();
    let own = "diagnosis = 'sixth-nerve-palsy'\ncomplaint = 'Zwölf, \"doppelt\"'\ntests = ['gaze']\ndegree = [0.5, 1]";
    site.add_case("=1+1, \"é\"", own).unwrap();
    let site =
        configured("exam = { seed = 7, patients = 3, cases = ['=1+1, \"é\"', 'sixth-nerve-palsy'] }", site).unwrap();
    let sit = |seed, candidate| {
        let mut driver = at_quiz(site.clone(), seed);
        press(&mut driver, QuizAction::OpenExam);
        (1..candidate).for_each(|_| press(&mut driver, QuizAction::ChooseCandidate(1)));
        press(&mut driver, QuizAction::BeginExam);
        let patients = [0; 3].map(|_| {
            let (subject, side) = (driver.exhibit().settings.subject, weak_side(&driver));
            answer(&mut driver, SIXTH, Some(if candidate == 1 { side } else { side.other() }), 0);
            subject
        });
        let mark = |request| if let StorageRequest::SaveMark(mark) = request { Some(mark) } else { None };
        (patients, words(&driver), driver.requests.drain(..).filter_map(mark).collect::<Vec<Mark>>())
    };
    let [(first, result, marks), (second, _, others)] = [sit(1, 1), sit(2, 2)];
    assert!(first == second && first[0] != first[2] && result.contains("Candidate 1 has 6 marks"), "{result}");
    assert!(others.iter().map(|mark| (mark.candidate, mark.question, mark.marks)).eq([
        (2, 1, 1),
        (2, 2, 1),
        (2, 3, 1)
    ]));

    let rows = marks.into_iter().flat_map(|mark| mark.row("now").unwrap());
    let table: Vec<u8> = marks::HEADER.bytes().chain(rows).collect();
    let rows: Vec<csv::StringRecord> = csv::Reader::from_reader(&table[..]).records().map(Result::unwrap).collect();
    assert!(rows.len() == 3 && rows.iter().any(|row| &row[4] == "'=1+1, \"é\"" && &row[12] == "gaze"), "{rows:?}");
}

#[test]
fn choosing_the_quiz_again_in_an_exam_does_not_show_the_cases_own_tools() {
    let mut driver = at_quiz(configured("exam = { seed = 7, patients = 3 }", site()).unwrap(), 1);
    press(&mut driver, QuizAction::OpenExam);
    press(&mut driver, QuizAction::BeginExam);
    let tools = driver.console_actions();
    driver.act(Action::GoTo(StationId::Quiz));
    assert_eq!(driver.console_actions(), tools);
}

#[test]
fn a_mistake_in_a_case_or_an_exam_is_named_with_its_line() {
    let start = "complaint = 'Help'\n";
    for (rest, cause) in [
        (
            "diagnosis = 'horners'\ntests = ['cover']",
            "line 2: `horners` is not known here; the nearest name is `horner`",
        ),
        ("diagnosis = 'horner'\ntests = ['dark']", "line 3: `dark` is not known here; the nearest name is `darkness`"),
        ("diagnosis = 'horner'\ntests = []", "line 3: give the telling test"),
        ("diagnosis = 'horner'\ntests = ['cover']\ndegree = [0, 50]", "line 4: give numbers from 0.1 to 1"),
        ("diagnosis = 'horner'\ntests = ['cover']\ndegree = nan", "line 4: give numbers from 0.1 to 1"),
        ("diagnosis = 'horner'\ntests = ['cover']\ndegree = [0,5, 1]", "line 4: give a number, or the two ends"),
    ] {
        let error = Case::parse("own", "name", &format!("{start}{rest}")).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
    for (text, cause) in
        [("cases = []", "name a case"), ("exam.patients = 0", "from 1 to"), ("exam.cases = ['adi']", "`adie`")]
    {
        assert!(configured(text, site()).is_err_and(|error| error.to_string().contains(cause)), "{text}");
    }
}
