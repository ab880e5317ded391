use super::*;
use crate::display::offscreen::Offscreen;
use crate::exhibit::people::PeopleAction;
use crate::exhibit::{Errand, Reply};
use crate::parcel::Picture;
use crate::render::{Content, Scene};

fn kiosk(idle_s: f32, countdown_s: f32) -> Exhibit {
    let site = Site { idle_s, countdown_s, ..Site::clone(&site()) };
    let mut exhibit = Exhibit::new(opening_settings(), Keymap::parse(keymap::DEFAULT).unwrap(), Arc::new(site), 1);
    exhibit.become_kiosk();
    exhibit
}

fn photo() -> Reply {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(64, 64).write_to(&mut png, image::ImageFormat::Png).unwrap();
    Reply::Photo(Picture::shrunk(png.get_ref(), 64).unwrap())
}

impl Exhibit {
    /// With a tracker's jitter, a stuck button, and now and then one wild pose.
    fn stand(&mut self, height_m: f32, present: Option<bool>, seconds: f32, rng: &mut Rng) {
        for frame in 0..(seconds / 0.05) as u32 {
            let mut jittery = |position: Vec3| {
                let noise = Vec3::from([0; 3].map(|_| rng.f32() - 0.5)) * if frame % 37 == 20 { 1.0 } else { 0.008 };
                Pose { position: position + noise, orientation: Quat::from_scaled_axis(noise) }
            };
            let (head, aim) = (jittery(Vec3::Y * height_m), jittery(vec3(0.3, 0.8, 0.5)));
            let hand = Hand {
                device: Device::Controller,
                grip: aim,
                aim: Pose::looking(aim.position, Vec3::Z),
                pressed: true,
                push: 0.0,
                joints: None,
            };
            self.update(&Input { head: Some(head), hands: [Some(hand), None], present, ..Input::default() }, 0.05);
        }
    }

    fn is_attracting(&self) -> bool {
        self.snapshot.banner == self.snapshot.words.say("attract")
    }

    fn visits(&mut self) -> Vec<u64> {
        self.take_errands()
            .filter_map(|errand| if let Errand::Count([1, seconds, 0]) = errand { Some(seconds) } else { None })
            .collect()
    }
}

#[test]
fn a_teachers_choice_outlasts_the_time_outs_and_start_again_forgets_a_photograph() {
    let (site, rng) =
        (Site { teacher_panel: true, idle_s: 2.0, countdown_s: 1.0, ..Site::clone(&site()) }, &mut Rng::with_seed(1));
    let mut exhibit = Exhibit::new(opening_settings(), Keymap::default(), Arc::new(site), 1);
    exhibit.become_kiosk();
    exhibit.teacher_clicks(Action::Station(Station::Avatar));
    exhibit.hear(photo());
    exhibit.stand(1.7, Some(false), 8.0, rng);
    exhibit.stand(1.4, Some(true), 1.0, rng);
    assert!(exhibit.snapshot.settings.viewing.station == Station::Avatar && exhibit.people.draft.photo.is_some());
    exhibit.act(Action::Reset);
    assert!(exhibit.people.draft.photo.is_none());
}

#[test]
fn stillness_counts_down_visibly_input_cancels_it_and_jitter_does_not() {
    let (mut exhibit, rng) = (kiosk(6.0, 4.0), &mut Rng::with_seed(1));
    exhibit.stand(1.7, None, 3.0, rng);
    exhibit.tap("F10");
    exhibit.act(Action::Station(Station::Avatar));
    exhibit.hear(photo());
    exhibit.act(Action::People(PeopleAction::Send));
    exhibit.stand(1.7, None, 7.5, rng);
    assert!(exhibit.snapshot.alert.ends_with('3') && exhibit.snapshot.words.tag == "es", "{}", exhibit.snapshot.alert);
    exhibit.stand(1.6, None, 0.2, rng);
    assert!(exhibit.snapshot.alert.is_empty() && exhibit.people.draft.photo.is_some());

    exhibit.stand(1.6, None, 10.5, rng);
    assert!(exhibit.is_attracting() && exhibit.snapshot.words.tag == "en" && exhibit.visits() == [11]);
    exhibit.hear(photo());
    assert!(exhibit.people.draft.photo.is_none() && exhibit.people.tavern.count() == super::super::people::REGULARS);
    let distances: Vec<f64> =
        (0..20).map(|_| (exhibit.stand(1.6, None, 1.0, rng), exhibit.snapshot.state.vergence_deg).1).collect();
    assert!(
        exhibit.is_attracting() && distances.iter().any(|&deg| deg > 30.0) && distances.iter().any(|&deg| deg < 14.0)
    );

    // A child takes over.
    exhibit.stand(1.1, None, 3.0, rng);
    assert!(!exhibit.is_attracting() && (exhibit.snapshot.eyes_in_room().y - 1.1).abs() < 0.02);
    assert_eq!(exhibit.snapshot.settings.viewing.station, Station::Welcome);
}

#[test]
fn presence_keeps_a_still_visitor_and_tells_of_the_next() {
    let (mut exhibit, rng) = (kiosk(3.0, 5.0), &mut Rng::with_seed(2));
    exhibit.stand(1.7, Some(true), 1.0, rng);
    exhibit.act(Action::Station(Station::Sight));
    exhibit.stand(1.7, Some(true), 20.0, rng);
    // Lifting it for a moment is no handover.
    exhibit.stand(1.7, Some(false), 1.0, rng);
    exhibit.stand(1.7, Some(true), 1.0, rng);
    assert_eq!(exhibit.snapshot.settings.viewing.station, Station::Sight);
    exhibit.stand(1.4, Some(false), 3.0, rng);
    assert!(!exhibit.snapshot.alert.is_empty());
    exhibit.stand(1.2, Some(true), 3.0, rng);
    assert!(
        exhibit.snapshot.settings.viewing.station == Station::Welcome
            && (exhibit.snapshot.eyes_in_room().y - 1.2).abs() < 0.02
    );
    assert_eq!(exhibit.visits(), [23]);
}

#[test]
fn visitors_cannot_reach_settings_or_the_teachers_panel() {
    let mut exhibit = kiosk(60.0, 10.0);
    exhibit.tap("Shift");
    let before = exhibit.snapshot.settings.asked;
    exhibit.tap("F1 q w 1 2 3 F4 q 9 Enter F9 m");
    assert!(
        exhibit.snapshot.settings.asked == before
            && exhibit.says("Clinic")
            && !exhibit.says("Keypad")
            && !exhibit.says("Freeze")
    );
    assert!(exhibit.for_audience().panels[0].actions().all(|action| !matches!(action, Action::Pace(_))));
}

/// Presses, drags and keys all over the exhibit.
fn fidget(exhibit: &mut Exhibit, rng: &mut Rng) {
    const KEYS: [&str; 12] = ["Tab", "Enter", "+", "-", "m", "F6", "F8", "F10", "F12", "PageUp", "ArrowLeft", "Escape"];
    let widgets = Vec::from_iter(exhibit.snapshot.panels.iter().flat_map(|panel| {
        panel.widgets.iter().filter(|widget| widget.action.is_some()).map(move |widget| (panel, widget))
    }));
    let (panel, widget) = widgets[rng.usize(..widgets.len())];
    let mut wild = || Vec3::from([0; 3].map(|_| rng.f32() - 0.5));
    let on_control = panel.room_from_panel.transform_point3(widget.rect.at(0.5 + wild().x, 0.5).extend(0.0));
    let points = [
        on_control,
        on_control,
        on_control,
        exhibit.snapshot.object_in_room(),
        exhibit.snapshot.eyes_in_room() + 3.0 * wild(),
    ];
    let (head, drift) =
        (Pose { position: Vec3::Y * 1.6 + 0.1 * wild(), orientation: Quat::from_scaled_axis(wild()) }, wild());
    let (point, index) = (points[rng.usize(..points.len())], rng.usize(..2));
    for (pressed, point) in [(true, point), (true, point + 0.3 * drift), (false, point)] {
        let (aim, mut input) = (pointing_at(point), Input { head: Some(head), ..Input::default() });
        input.hands[index] = Some(Hand { pressed, push: drift.x, ..Hand::pointing(Device::Controller, aim) });
        input.keys.extend(
            KEYS.get(rng.usize(..60))
                .into_iter()
                .flat_map(|name| [true, false].map(|down| Key { name: (*name).into(), down })),
        );
        exhibit.update(&input, 0.15 * rng.f64());
    }
    if exhibit.take_errands().any(|errand| matches!(errand, Errand::NextPhoto | Errand::Open(_))) {
        exhibit.hear(photo());
    }
}

/// `OCULARIUM_SOAK=1000 scripts/test --lib soak` is the long form.
#[test]
fn a_soak_of_random_visits_ends_with_the_memory_that_it_had() {
    let visits: u32 = std::env::var("OCULARIUM_SOAK").map_or(24, |visits| visits.parse().unwrap());
    if std::env::var_os("VK_INSTANCE_LAYERS").is_none() {
        std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: the soak's Vulkan validation, which scripts/test turns on\n",
        )
        .unwrap();
    }
    let (mut exhibit, rng) = (kiosk(1.0, 1.0), &mut Rng::with_seed(7));
    let (mut stage, mut offscreen, mut scene) =
        (crate::stage::tests::stage(), Offscreen::new((96, 54), 1, (32, 16)).unwrap(), Scene::default());
    let mut visit = |number: u32| {
        exhibit.tap("Shift");
        exhibit.act(Action::Station(Station::MENU[number as usize % Station::MENU.len()]));
        for fidgets in 1..=30 {
            fidget(&mut exhibit, rng);
            stage.compose(&exhibit.snapshot, &mut scene);
            assert!(scene.draws.iter().all(|draw| draw.room_from_mesh.is_finite()));
            if fidgets % 15 == 0 {
                offscreen.pictures(&scene, Content::Views(&[exhibit.snapshot.outlook().view(1.8)])).unwrap();
            }
        }
        (0..5).for_each(|_| _ = exhibit.update(&Input::default(), 0.5));
        assert!(exhibit.is_attracting() && exhibit.visits().len() == 1);
    };
    let resident_mb = || {
        let pages = std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<f64>().ok()?;
        Some(pages / 256.0)
    };
    (0..visits / 2).for_each(&mut visit);
    let halfway_mb = resident_mb();
    let kept_bytes = allocation_counter::measure(|| (visits / 2..visits).for_each(&mut visit)).bytes_current;
    println!("the second half kept {kept_bytes} bytes; resident {halfway_mb:?} MB and then {:?} MB", resident_mb());
    // Buffers may still grow once to fit a busier scene.
    assert!(kept_bytes < 2 << 20, "{kept_bytes}");
}

#[test]
fn a_head_that_eases_back_after_a_dropout_is_no_visitor() {
    for head_is_guessed in [true, false] {
        let mut exhibit = kiosk(2.0, 1.0);
        for frame in 0..20 {
            let head = Some(Pose { position: vec3(0.05 * frame as f32, 1.6, 0.0), ..Pose::default() });
            exhibit.update(&Input { head, head_is_guessed, ..Input::default() }, 0.05);
        }
        assert_eq!(exhibit.is_attracting(), head_is_guessed);
    }
}
