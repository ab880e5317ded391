//! What buttons, keys, hands and the shell's replies do to a visit.

use std::path::Path;

use glam::{Vec2, vec2};
use strum::VariantArray;

use super::action::{Action, Use};
use super::hands::Gesture;
use super::menus::{Page, TeacherPage, Volume};
use super::picking;
use super::screen::aim_into_shot;
use super::visit::{USUAL_STATION, Visit};
use crate::effect::{Cue, Effect, Reply, StorageRequest};
use crate::exhibit::object::Track;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Command, Event, Exhibit, Slider};
use crate::formats::case::Diagnosis;
use crate::formats::scenario::Changes;
use crate::input::Hand;
use crate::rig::{Blink, Side};
use crate::stations::quiz::QuizAction;
use crate::stations::{StationAction, StationId};
use crate::ui::{Kind, next_in};

/// The presses that take a station's own slider from end to end.
const KEY_STEPS: f32 = 20.0;

pub fn perform(visit: &mut Visit, action: Action) {
    let menus = &mut visit.menus;
    match action {
        Action::Exhibit(command) => visit.with_context(|_, context| command.apply(context)),
        Action::Station(action) => visit.with_context(|stations, context| stations.act(action, context)),
        Action::Nudge(way) => visit.notify(visit.station, &Event::Nudged(way)),
        Action::Nothing => {}

        Action::GoTo(station) => {
            visit.go_to(station);
            visit.greeting = Some(station.spec().id);
        }
        Action::Reset => visit.reset(),
        Action::TogglePage(page) => menus.page = if menus.page == page { Page::Station } else { page },
        Action::NextLanguage => visit.exhibit.language = next_in(&visit.site.languages, &visit.exhibit.language, 1),
        Action::NextVolume => menus.volume = next_in(Volume::VARIANTS, &menus.volume, 1),
        Action::ToggleLargeText => visit.exhibit.large_text ^= true,
        Action::ToggleReducedMotion => visit.exhibit.reduced_motion ^= true,
        Action::FillScreen(shot) => menus.filled_shot = (menus.filled_shot != Some(shot)).then_some(shot),
        Action::ToggleDetails => visit.exhibit.shows_details ^= true,

        Action::KeypadMode(mode) => set_keypad_mode(visit, mode),
        Action::NextKeypadMode => set_keypad_mode(visit, visit.exhibit.keypad.mode + 1),
        Action::MoveFocus(way) => {
            // An earlier key of this frame may have changed the page.
            visit.lay_out();
            visit.panels.move_focus(way);
        }
        Action::PressFocused => {
            visit.lay_out();
            if let Some(action) = visit.panels.focused() {
                visit.sound_cue(Cue::Press, None);
                perform(visit, action);
            }
        }
        Action::AdjustFocused(way) => {
            visit.lay_out();
            adjust_focused(visit, way);
        }

        Action::SetReading(reading) => menus.reading = reading,
        Action::MoreLessons => menus.lesson_page += 1,
        Action::StartLesson(index) => visit.start_lesson(visit.site.lessons[index].clone()),
        Action::Predict(choice) => {
            if let Some(lesson) = &mut visit.lesson {
                lesson.predict(choice);
            }
        }
        Action::NextStep if visit.lesson.as_ref().is_some_and(|progress| progress.outcome.is_some()) => {
            visit.move_step(1)
        }
        Action::NextStep => {}
        Action::MoveStep(way) => visit.move_step(way),
        Action::StartIntroduction => visit.start_introduction(),
        Action::EndIntroduction => visit.end_introduction(),
        Action::RepeatLesson => {
            if let Some(progress) = visit.lesson.take() {
                visit.start_lesson(progress.lesson);
            }
        }
        Action::FinishLesson => {
            visit.restart_at(StationId::Welcome);
            visit.exhibit.shows_details = false;
            visit.menus.page = Page::Lessons;
        }

        Action::ToggleTeacherPanel => {
            menus.shows_teacher_panel ^= true;
            menus.teacher_page = menus.shows_teacher_panel.then_some(TeacherPage::Stations);
        }
        Action::TeacherPage(page) => menus.teacher_page = (menus.teacher_page != Some(page)).then_some(page),
        Action::ChooseCase(way) => {
            menus.case = (menus.case as isize + isize::from(way)).rem_euclid(Diagnosis::all().len() as isize) as usize
        }
        Action::ShowCase(case) => show_case(visit, case),
        Action::HiddenCase => {
            if visit.lesson.is_some() || visit.simulation.replay.is_some() {
                visit.restart_at(StationId::Quiz);
            }
            visit.change_station(StationId::Quiz);
            perform(visit, StationAction::Quiz(QuizAction::NewCase).into());
        }
        Action::SetPace(pace) => visit.simulation.pace = pace,
        Action::ToggleRecording if visit.simulation.recorder.is_some() => visit.stop_recording(),
        Action::ToggleRecording => visit.start_recording(),
        Action::ToggleReplay if visit.simulation.replay.is_some() => visit.simulation.replay = None,
        Action::ToggleReplay => {
            visit.stop_recording();
            visit.effects.push(Effect::Storage(StorageRequest::OpenLatestRecording));
        }
    }
}

/// The Keypad station shows the mode, so it opens, unless that would interrupt something.
fn set_keypad_mode(visit: &mut Visit, mode: usize) {
    visit.exhibit.keypad.set_mode(mode);
    let is_busy = visit.lesson.is_some() || visit.stations.has_task_under_way(visit.station);
    if visit.exhibit.arrangement.head_and_object && !is_busy {
        visit.leave_for(StationId::Keypad);
        visit.exhibit.settings.viewing.enter(StationId::Keypad.spec().preset);
        visit.set_station_keeping_settings(StationId::Keypad);
        visit.menus.page = Page::Station;
    }
}

fn adjust_focused(visit: &mut Visit, way: i8) {
    let Some(widget) = visit.panels.focused_widget() else { return };
    let share = if let Kind::Slider { share, .. } = widget.kind { Some(share) } else { None };
    adjust(visit, widget.action, share, way);
}

/// `share` is a slider's.
fn adjust(visit: &mut Visit, action: Option<Action>, share: Option<f32>, way: i8) {
    match (action, share) {
        (Some(Action::Exhibit(Command::Slide(slider))), _) => slider.nudge(way, &mut visit.exhibit),
        (Some(Action::Exhibit(Command::DragObject(Track::Distance))), _) => {
            Slider::Distance.nudge(way, &mut visit.exhibit)
        }
        (Some(Action::Exhibit(Command::Step(parameter, _) | Command::Type(parameter))), _) => {
            perform(visit, Command::Step(parameter, way).into());
        }
        (Some(Action::Station(action)), Some(share)) => {
            let across = (share + f32::from(way) / KEY_STEPS).clamp(0.0, 1.0);
            drag(visit, Action::Station(action), vec2(across, 0.5));
        }
        _ => {}
    }
}

fn show_case(visit: &mut Visit, case: Diagnosis) {
    match case {
        Diagnosis::Condition(condition) => {
            visit.restart_at(StationId::Clinic);
            visit.exhibit.condition = condition;
        }
        Diagnosis::Focus(_) => visit.restart_at(StationId::Sight),
    }
    visit.exhibit.settings.subject = case.example(Side::Right);
}

/// `hand` is missing while it is not tracked.
pub fn use_hand(visit: &mut Visit, index: usize, hand: Option<&Hand>, seconds: f32) {
    let Visit { exhibit, panels, stations, .. } = visit;
    let in_shot = hand.and_then(|hand| aim_into_shot(hand, exhibit.pointers[index].as_ref(), exhibit, &panels.shown));
    let real_hand = hand;
    let touching = hand.and_then(|hand| visit.hands.touching(index, hand, &panels.shown));
    let hand = in_shot.as_ref().map(|(hand, _)| hand).or(touching.as_ref()).or(hand);
    let shot = in_shot.map(|(_, shot)| shot);
    let hit = hand.and_then(|hand| {
        let is_in_room = exhibit.screen.is_none() || shot == Some(Shot::Room);
        let on_station = stations.pick(visit.station, hand.aim, exhibit).filter(|_| is_in_room);
        picking::pick(exhibit, &panels.shown, hand, on_station, shot)
    });
    let held = |exhibit: &Exhibit| exhibit.pointers[index].and_then(|pointer| pointer.held_thing());
    let held_before = held(exhibit);
    let gestures = visit.hands.update(index, hand, hit, seconds, exhibit, &panels.shown);
    // A hand that touches is still drawn where it is.
    if let (Some(pointer), Some(&hand), Some(_)) = (&mut exhibit.pointers[index], real_hand, touching) {
        pointer.hand = hand;
    }
    let position = real_hand.map(|hand| hand.grip.position);
    if held_before.is_none() && held(exhibit).is_some() {
        visit.sound_cue(Cue::Take, position);
    }
    for gesture in gestures {
        match gesture {
            Gesture::Press(action) => {
                visit.sound_cue(Cue::Press, position);
                perform(visit, action);
            }
            Gesture::Drag(action, place) => drag(visit, action, place),
            Gesture::PressInStation(target, point) => visit.notify(visit.station, &Event::Pressed(target, point)),
            Gesture::Threat => visit.simulation.blink(Blink::Reflex, &visit.exhibit),
            Gesture::Touch { strength } => visit.effects.push(Effect::Haptic { hand: index, strength }),
        }
    }
}

fn drag(visit: &mut Visit, action: Action, place: Vec2) {
    match action {
        Action::Exhibit(command) => command.drag(place, &mut visit.exhibit),
        Action::Station(action) => {
            visit.with_context(|stations, context| stations.drag(action, place, context.exhibit))
        }
        _ => {}
    }
}

pub fn use_page(visit: &mut Visit, used: Use) {
    match used {
        Use::Press(action) => {
            visit.sound_cue(Cue::Press, None);
            perform(visit, action);
        }
        Use::Take(Action::Exhibit(Command::UseTool(tool))) => visit.hands.hand_over(tool),
        Use::Take(_) => {}
        Use::Drag(action, place) => drag(visit, action, place),
        Use::Nudge(action, share, way) => adjust(visit, Some(action), Some(share), way),
    }
}

/// From a web page's link or its script. The introduction or a replay would undo them, and so ends.
pub fn set(visit: &mut Visit, changes: &Changes) {
    if visit.simulation.replay.is_some() || visit.lesson.as_ref().is_some_and(|progress| progress.is_introduction) {
        visit.restart_at(USUAL_STATION);
    }
    if let Some(station) = changes.station().and_then(StationId::find).filter(|&station| station != visit.station) {
        visit.go_to(station);
    }
    if changes.moves_object() {
        visit.hands.let_go(&mut visit.exhibit);
        visit.exhibit.object_goal_m = None;
    }
    let exhibit = &mut visit.exhibit;
    if exhibit.arrangement.drives_eyes {
        changes.apply(&mut exhibit.settings);
    } else {
        visit.simulation.ramps.start(changes, &mut exhibit.settings, &exhibit.state);
    }
    if let Some(blink) = changes.blink() {
        visit.simulation.blink(blink, &visit.exhibit);
    }
}

/// A file that has been dropped on the window goes to the avatar creator.
pub fn open_dropped(visit: &mut Visit, path: &Path) {
    if StationId::Avatar.is_offered(&visit.site, visit.is_kiosk) {
        visit.go_to(StationId::Avatar);
        visit.effects.push(Effect::Storage(StorageRequest::OpenDropped(path.into())));
    }
}

pub fn receive(visit: &mut Visit, reply: Reply) {
    let exhibit = &mut visit.exhibit;
    match reply {
        Reply::Saved(name) => exhibit.status = exhibit.language.format("saved", &[("name", &name)]),
        Reply::NotSaved => exhibit.status = exhibit.language.text("not-saved").into(),
        Reply::NotLoaded => exhibit.status = exhibit.language.text("not-loaded").into(),
        Reply::NoAvatarSaved => exhibit.status = exhibit.language.text("none-saved").into(),
        Reply::Recording(player) => visit.start_replay(player),
        Reply::Line { number, speech } => visit.narrator.receive(number, speech),
        // These go only to the present station, so that a photograph never meets the next visitor.
        Reply::Photo(picture) => visit.notify(visit.station, &Event::PhotoOpened(picture)),
        Reply::Avatar(avatar) => visit.notify(visit.station, &Event::AvatarOpened(avatar)),
    }
}
