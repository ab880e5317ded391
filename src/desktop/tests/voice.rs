//! The guide's real clips, through the app and the mixer.

use std::sync::Arc;

use glam::{Quat, Vec3};
use strum::VariantArray;

use super::loudspeaker::Loudspeaker;
use crate::app::tests::{Driver, SCREENS, pointing_at, site};
use crate::app::{Action, Options};
use crate::desktop::{files, voices};
use crate::effect::{Cue, Reply};
use crate::formats::lesson::Task;
use crate::formats::site::Site;
use crate::formats::voice::{Clip, Guide};
use crate::input::{Input, Pose};
use crate::settings::{FaceId, Person};
use crate::stations::StationId;

const FRAME_S: f64 = 0.01;

/// A shell that answers for clips at once, and keeps what each frame mixes.
struct Listening {
    driver: Driver,
    loudspeaker: Loudspeaker,
    /// Left and right in turn.
    mixed: Vec<f32>,
    mouths: Vec<f32>,
    head: Option<Pose>,
}

impl Listening {
    fn to(driver: Driver) -> Listening {
        Listening { driver, loudspeaker: Loudspeaker::new(), mixed: Vec::new(), mouths: Vec::new(), head: None }
    }

    fn at(site: Site, action: Action) -> Listening {
        let mut listening = Listening::to(Driver::at_site(site));
        listening.driver.act(action);
        listening
    }

    /// Returns the root mean square in each ear.
    fn wait(&mut self, seconds: f64) -> [f32; 2] {
        let start = self.mixed.len();
        for _ in 0..(seconds / FRAME_S).round() as usize {
            self.loudspeaker.answer(&mut self.driver);
            self.driver.input(Input { head: self.head, ..Input::default() }, FRAME_S);
            self.mixed.extend(self.loudspeaker.mix(&mut self.driver, FRAME_S));
            self.mouths.push(self.driver.exhibit().mouth.map_or(0.0, |mouth| mouth.open));
        }
        [0, 1].map(|ear| rms(self.mixed[start + ear..].iter().step_by(2)))
    }

    fn face_speaks(&self) -> bool {
        self.driver.exhibit().mouth.is_some()
    }

    /// How much later the sound is than the lips, from the frame `first` on.
    fn lag_s(&self, first: usize) -> f64 {
        let levels: Vec<f32> =
            self.mixed.chunks(self.mixed.len() / self.mouths.len()).map(|block| rms(block.iter())).collect();
        let likeness = |lag: &isize| -> f32 {
            (first + 30..levels.len() - 30)
                .map(|frame| self.mouths[frame] * levels[frame.strict_add_signed(*lag)])
                .sum()
        };
        FRAME_S * (-30..=30).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap() as f64
    }
}

fn rms<'a>(samples: impl ExactSizeIterator<Item = &'a f32>) -> f32 {
    let count = samples.len() as f32;
    (samples.map(|sample| sample * sample).sum::<f32>() / count).sqrt()
}

fn with_face(person: Person) -> Site {
    Site { face: Some(FaceId::Cast(person)), ..site() }
}

#[test]
fn the_mixed_sound_is_within_50_ms_of_the_lips_and_stays_so_through_a_stall_and_a_new_device() {
    for guide in [Person::YoungWoman, Person::Man] {
        let mut listening = Listening::at(with_face(guide), Action::GoTo(StationId::Near));
        assert!(listening.wait(5.0)[0] > 0.03 && listening.face_speaks());
        println!("{guide:?}: {} s", listening.lag_s(0));
        assert!(listening.lag_s(0).abs() < 0.05);
    }
    let upsets: [fn(&mut Listening); 2] =
        [|listening| listening.driver.wait(0.3), |listening| listening.loudspeaker = Loudspeaker::new()];
    for upset in upsets {
        let mut listening = Listening::at(site(), Action::StartLesson(0));
        listening.wait(1.0);
        upset(&mut listening);
        assert!(listening.wait(10.0)[0] > 0.03);
        assert!(listening.lag_s(100).abs() < 0.05);
    }
}

/// The synthesiser's own timings are late, and `scripts/voice/make.py` takes that off.
#[test]
fn each_guides_lips_are_shut_while_a_p_or_a_b_stops_the_sound() {
    for guide in Guide::BOTH {
        let mut levels = [0.0; 3];
        for (text, id) in site().voices.built_in.iter().filter(|(_, id)| id.starts_with("first")) {
            let sound = voices::open_line(&[(guide.clip(id), text.clone())]).unwrap().sound.clone();
            for stop in sound.phonemes.iter().filter(|phoneme| "pb".contains(phoneme.symbol)) {
                for (level, offset_s) in levels.iter_mut().zip([-0.12, -0.04, 0.04]) {
                    *level += (0..200)
                        .map(|step| sound.at(stop.end_s + offset_s + 1e-4 * f64::from(step)).abs())
                        .sum::<f32>();
                }
            }
        }
        assert!(levels[1] < 0.5 * levels[0].min(levels[2]), "{guide:?}: {levels:?}");
    }
}

#[test]
fn a_guide_speaks_for_themselves_and_unseen_of_any_other_face() {
    let id = "first-introduction-1-ask-young";
    for (person, clip, words) in [
        (Person::YoungWoman, Guide::Woman.clip(id), "my eyes"),
        (Person::Man, Guide::Man.clip(id), "my eyes"),
        (Person::Boy, Guide::Woman.clip(&format!("{id}-unseen")), "my friend's eyes"),
    ] {
        let mut listening = Listening::at(with_face(person), Action::StartIntroduction);
        assert!(listening.wait(1.5)[0] > 0.03);
        let caption = &listening.driver.snapshot().caption;
        assert!(caption.contains(words) && listening.face_speaks() == (person != Person::Boy), "{caption}");
        assert_eq!(listening.loudspeaker.clips, [clip]);
    }
}

#[test]
fn a_question_is_read_with_its_choices_and_an_answer_cuts_it_off_with_no_click() {
    let mut listening = Listening::at(site(), Action::StartLesson(0));
    listening.wait(1.3);
    assert_eq!(listening.loudspeaker.clips.len(), 4);
    let cut = listening.mixed.len();
    listening.driver.act(Action::Predict(1));
    listening.driver.input(Input::default(), FRAME_S);
    let waiting = listening.driver.line.take();
    listening.wait(0.05);
    assert!(listening.wait(0.1) == [0.0; 2] && !listening.face_speaks());
    let steepest = |samples: &[f32]| samples.windows(3).map(|three| (three[2] - three[0]).abs()).fold(0.0, f32::max);
    assert!(steepest(&listening.mixed[cut - 4..]) <= steepest(&listening.mixed[..cut]));
    assert!(rms(listening.mixed[cut..cut + 960].iter()) > 0.005);

    // A clip that comes after its line has gone is not played.
    let (number, parts) = waiting.unwrap();
    assert_eq!(parts[0].0, Guide::Woman.clip("lesson-wrong"));
    listening.driver.act(Action::NextStep);
    listening.driver.reply(Reply::Line { number, speech: voices::open_line(&parts).ok() });
    assert!(listening.driver.soundscape.voice.is_none());
}

#[test]
fn speech_changes_no_gaze_or_pupil_in_the_introduction_a_lesson_or_a_case() {
    for action in
        [Action::StartIntroduction, Action::StartLesson(1), Action::StartLesson(5), Action::GoTo(StationId::Clinic)]
    {
        let (mut spoken, mut silent) = (Listening::at(site(), action), Driver::at_site(site()));
        silent.act(action);
        // The introduction's first step has no object, and is said to the visitor.
        [&mut spoken.driver, &mut silent].into_iter().for_each(|driver| driver.act(Action::MoveStep(1)));
        for _ in 0..25 {
            spoken.wait(0.1);
            silent.wait(0.1);
            let [one, other] = [&spoken.driver, &silent].map(|driver| driver.exhibit().state.eyes.left);
            let differences =
                [one.yaw_deg - other.yaw_deg, one.pitch_deg - other.pitch_deg, one.pupil_mm - other.pupil_mm];
            assert!(differences.iter().all(|difference| difference.abs() < 1e-6), "{action:?}: {differences:?}");
        }
        assert!(spoken.mouths.iter().any(|&open| open > 0.5));
    }
}

#[test]
fn the_lesson_turns_eye_sync_off_and_on_and_is_silent_in_a_language_with_no_clips() {
    for languages in 0..2 {
        let mut listening = Listening::at(with_face(Person::Girl), Action::StartLesson(6));
        listening.driver.input(Input { screen: Some(SCREENS[0]), ..Input::default() }, 0.0);
        (0..languages).for_each(|_| listening.driver.act(Action::NextLanguage));
        listening.driver.cues.clear();
        let mut watch = |steps| {
            (0..steps).for_each(|_| listening.driver.act(Action::MoveStep(1)));
            let sample = |_| {
                assert!(listening.wait(0.1) == [0.0; 2] || languages == 0);
                let eye = listening.driver.exhibit().state.eyes.left;
                assert!(listening.face_speaks());
                (eye.yaw_deg.abs() > 8.0, eye.expression.au2 > 0.3)
            };
            let (away, raised): (Vec<bool>, Vec<bool>) = (0..60).map(sample).unzip();
            (away.into_iter().filter(|&is_away| is_away).count() > 10, raised.contains(&true))
        };
        assert_eq!(watch(0), (false, false));
        assert_eq!(watch(2), (true, true));
    }
}

#[test]
fn a_step_that_only_takes_time_lets_the_guide_finish_and_none_keeps_a_visitor_long() {
    let site = site();
    let steps = &site.introduction.as_ref().unwrap().steps;
    for (step, guide) in steps.iter().flat_map(|step| Guide::BOTH.map(|guide| (step, guide))) {
        let Task::Watch { seconds } = step.task else { continue };
        let speech = voices::open_line(&[(guide.clip(&step.ask[0].id), String::new())]).unwrap();
        assert!(speech.sound.duration_s() < f64::from(seconds) + 2.0, "{guide:?} {}", step.ask[0].id);
    }
    let mut driver = Driver::at_site(site);
    driver.act(Action::StartIntroduction);
    let long = crate::speech::Speech::new(crate::speech::tests::voice(&[0.0..2.0, 3.0..4.5], 8000).into(), "");
    let (number, _) = driver.line.take().unwrap();
    driver.reply(Reply::Line { number, speech: Some(Arc::new(long)) });
    let steps = [4.5, 1.0].map(|seconds| {
        driver.wait(seconds);
        driver.snapshot().introduction_step
    });
    assert_eq!(steps, [Some(0), Some(1)]);
}

#[test]
fn each_station_has_a_greeting_and_a_language_with_no_clips_has_its_caption_alone() {
    let mut listening = Listening::to(Driver::on_screen(SCREENS[0], StationId::Welcome));
    for &station in StationId::VARIANTS {
        listening.driver.act(Action::GoTo(station));
        assert!(listening.wait(1.0)[0] > 0.02 && !listening.driver.snapshot().subtitle.is_empty(), "{station:?}");
    }
    listening.driver.act(Action::NextLanguage);
    listening.driver.act(Action::GoTo(StationId::Near));
    listening.wait(1.0);
    assert!(listening.wait(1.0) == [0.0; 2] && listening.driver.snapshot().subtitle.contains("mariposa"));
    listening.wait(10.0);
    assert!(listening.driver.snapshot().subtitle.is_empty());
}

#[test]
fn a_sites_recordings_come_first_and_a_reworded_text_loses_its_clip() {
    let folder = tempfile::tempdir().unwrap();
    let clip = include_bytes!("../../../assets/voice/man/greeting-pub.opus");
    for (name, bytes) in [
        ("site.toml", &b""[..]),
        ("languages/en.ftl", b"greeting-face = Other words"),
        ("voice/ES/Greeting-Near.OGG", clip),
        ("voice/en/greeting-near.ogg", clip),
        ("voice/en/greeting-clinic.wav", b"not a sound"),
    ] {
        files::save(&folder.path().join(name), bytes).unwrap();
    }
    let site = crate::desktop::site::load(&folder.path().join("site.toml")).unwrap();
    for (station, languages, is_heard) in [
        (StationId::Near, 0, true),
        (StationId::Near, 1, true),
        (StationId::Face, 0, false),
        (StationId::Clinic, 0, false),
    ] {
        let mut listening = Listening::at(site.clone(), Action::GoTo(station));
        (0..languages).for_each(|_| listening.driver.act(Action::NextLanguage));
        assert!((listening.wait(1.0)[0] > 0.0) == is_heard && listening.face_speaks() == is_heard, "{station:?}");
        assert!(listening.loudspeaker.clips.iter().all(|clip| matches!(clip, Clip::Own(_))));
        assert!(!listening.driver.snapshot().subtitle.is_empty());
    }
}

#[test]
fn in_a_headset_the_voice_comes_from_the_face_and_the_pub_murmurs() {
    let mut listening = Listening::at(site(), Action::StartLesson(0));
    let mut turned = |turn_deg: f32| {
        let orientation = Quat::from_rotation_y(turn_deg.to_radians());
        listening.head = Some(Pose { position: Vec3::Y * 1.6, orientation });
        let [left, right] = listening.wait(1.0);
        left / right
    };
    let [ahead, to_the_left, to_the_right] = [0.0, 80.0, -80.0].map(&mut turned);
    assert!((0.8..1.25).contains(&ahead) && to_the_left < 0.5 && to_the_right > 2.0);

    for (station, levels) in [(StationId::Pub, 0.01..0.05), (StationId::Near, 0.0..1e-9)] {
        listening.driver.act(Action::GoTo(station));
        listening.wait(9.0);
        assert!(levels.contains(&listening.wait(1.0)[0]), "{station:?}");
    }
}

#[test]
fn the_site_the_button_and_mute_set_the_volume_and_a_kiosk_puts_it_back() {
    let level = |volume, is_muted, presses| {
        let mut driver = Driver::new(Options { is_muted, ..Options::new(Site { volume, ..site() }.into()) });
        (0..presses).for_each(|_| driver.click(Action::NextVolume));
        driver.cues.clear();
        driver.act(Action::GoTo(StationId::Near));
        let mut listening = Listening::to(driver);
        let level = listening.wait(1.0)[0];
        assert!(listening.face_speaks());
        level
    };
    let full = level(1.0, false, 0);
    let levels =
        [level(0.5, false, 0), level(1.0, false, 1), level(1.0, false, 2), level(1.0, true, 0), level(1.0, true, 1)];
    assert_eq!(levels.map(|level| (100.0 * level / full).round()), [50.0, 30.0, 0.0, 0.0, 100.0]);

    let mut kiosk = Driver::kiosk(site());
    kiosk.tap("Space");
    kiosk.tap("0 0");
    assert_eq!(kiosk.soundscape.gain, 0.0);
    kiosk.wait_in_steps(60.0, 0.5);
    assert!(kiosk.is_attracting() && kiosk.soundscape.gain == 1.0 && kiosk.soundscape.voice.is_none());
}

#[test]
fn taking_hold_pressing_and_succeeding_have_cues_that_are_quieter_than_the_voice() {
    let mut driver = Driver::quiet();
    driver.click_along(pointing_at(driver.exhibit().object_in_room()));
    driver.act(Action::StartLesson(0));
    driver.wait(1.0);
    driver.click(Action::Predict(0));
    assert_eq!(driver.cues, [Cue::Take, Cue::Press, Cue::Success]);

    let mut listening = Listening::to(Driver::at_site(site()));
    for cue in driver.cues {
        listening.driver.cues.push(cue);
        assert!((0.005..0.05).contains(&listening.wait(0.15)[0]), "{cue:?}");
    }
}
