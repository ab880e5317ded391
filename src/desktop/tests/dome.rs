//! A seated audience's show. `PICTURES=DIR cargo test --lib dome -- --ignored` takes pictures of it, to be looked at.

use std::path::Path;

use glam::{Vec3, vec2};
use image::RgbImage;

use super::save;
use crate::app::tests::{Driver, on_overlay, site};
use crate::app::{Action, Composer, FrameInput, Options};
use crate::desktop::cave::{Calibration, Fit};
use crate::desktop::display::preview::Preview;
use crate::desktop::faces;
use crate::exhibit::Command;
use crate::input::{Cursor, Input, Key};
use crate::rig::Blink;
use crate::scene::Scene;
use crate::scene::colour::from_srgb;
use crate::stations::walk_in::{Place, WalkInAction};
use crate::stations::{StationAction, StationId, StationView};

pub const LEVEL_DOME: &str = "[[dome]]\nname = 'dome'\n[[window]]\nviewport = [{ dome = 'dome' }]";
const LUMINANCE: glam::Vec4 = glam::vec4(0.2126, 0.7152, 0.0722, 0.0);

struct Theatre {
    driver: Driver,
    preview: Preview,
    composer: Composer,
}

fn presenter(introduces: bool) -> Driver {
    let placement = Some(Fit::of(&Calibration::parse(LEVEL_DOME).unwrap()).placement);
    Driver::new(Options { placement, introduces, seed: 1, ..Options::new(site().into()) })
}

impl Theatre {
    fn new(pixels: u32, introduces: bool) -> Theatre {
        let calibration = Calibration::parse(LEVEL_DOME).unwrap();
        Theatre {
            driver: presenter(introduces),
            preview: Preview::new(calibration, Path::new(""), Some((pixels, pixels))).unwrap(),
            composer: Composer::new(faces::cast, Default::default(), None, &site()).waiting(),
        }
    }

    fn picture(&mut self) -> RgbImage {
        self.preview.picture(&mut self.composer, self.driver.snapshot(), None).unwrap()
    }

    /// The mean relative luminance of the whole picture, ten times a second.
    fn film(&mut self, seconds: usize) -> Vec<f32> {
        let frame = |_| {
            self.driver.wait_in_steps(0.1, 0.02);
            let picture = self.picture();
            let light = |pixel: &image::Rgb<u8>| from_srgb([pixel[0], pixel[1], pixel[2], 0]).dot(LUMINANCE);
            picture.pixels().map(light).sum::<f32>() / picture.pixels().len() as f32
        };
        (0..10 * seconds).map(frame).collect()
    }
}

#[test]
fn a_presenter_clicks_in_their_own_window_and_the_audience_sees_no_controls() {
    let mut driver = presenter(false);
    driver.act(Action::GoTo(StationId::Near));
    let in_window = |driver: &mut Driver, cursor| {
        let teacher = Some(Input { screen: Some(vec2(1280.0, 720.0)), cursor, ..Input::default() });
        driver.frame(FrameInput { teacher, ..FrameInput::default() }, 0.02);
        driver.last_audience.take().unwrap()
    };
    let window = in_window(&mut driver, None);
    let console = &window.panels[0];
    let button = console.layout.widgets.iter().find(|widget| widget.action == Some(Action::ToggleDetails)).unwrap();
    let place = on_overlay(console, button.rect).centre() / window.exhibit.screen.as_ref().unwrap().size;
    for is_pressed in [true, false] {
        in_window(&mut driver, Some(Cursor { place, is_pressed }));
    }
    driver.tap("Tab");
    driver.wait_in_steps(4.0, 0.02);
    assert!(driver.exhibit().shows_details);
    assert!(driver.exhibit().screen.is_none());
    assert!(driver.snapshot().panels.iter().all(|panel| panel.layout.actions().next().is_none()));
}

#[test]
fn with_only_a_gamepad_the_console_shows_on_the_dome_while_it_is_used() {
    let mut driver = presenter(false);
    driver.act(Action::GoTo(StationId::Near));
    driver.wait_in_steps(6.0, 0.02);
    let has_controls =
        |driver: &Driver| driver.snapshot().panels.iter().any(|panel| panel.layout.actions().next().is_some());
    assert!(!has_controls(&driver));
    let is_reached = (0..30).any(|_| {
        driver.tap("PadDPadDown");
        driver.snapshot().focused == Some(Action::ToggleDetails)
    });
    assert!(is_reached && has_controls(&driver));
    driver.tap("PadSouth");
    driver.wait_in_steps(6.0, 0.02);
    assert!(driver.exhibit().shows_details && !has_controls(&driver));
}

#[test]
fn the_object_stays_before_the_audience_however_far_it_goes() {
    let mut theatre = Theatre::new(48, false);
    for distance_m in [0.2, 0.6, 6.0] {
        theatre.driver.act(Command::SendObject(distance_m));
        theatre.driver.wait_in_steps(4.0, 0.02);
        let mut scene = Scene::default();
        theatre.composer.compose(theatre.driver.snapshot(), &mut scene);
        let mut without = theatre.driver.snapshot().clone();
        without.exhibit.settings.object_shown = false;
        let places = |scene: &Scene| -> Vec<Vec3> {
            scene.draws.iter().map(|draw| draw.room_from_mesh.translation.into()).collect()
        };
        let mut own = places(&scene);
        theatre.composer.compose(&without, &mut scene);
        // Lines are given in the room's own frame.
        own.retain(|place| *place != Vec3::ZERO && !places(&scene).contains(place));
        let viewer = without.exhibit.viewer.position;
        let angles_deg: Vec<f32> =
            own.iter().map(|&place| (place - viewer).angle_between(Vec3::NEG_Z).to_degrees()).collect();
        assert!(!own.is_empty() && angles_deg.iter().all(|&degrees| degrees < 45.0), "{distance_m}: {angles_deg:?}");
    }
}

#[test]
fn a_change_of_scene_fades_and_a_blink_is_soft() {
    let mut theatre = Theatre::new(48, false);
    theatre.composer.detail = 0.0;
    theatre.driver.wait_in_steps(3.0, 0.02);
    let mut lights = theatre.film(1);
    theatre.driver.act(Action::GoTo(StationId::WalkIn));
    lights.extend(theatre.film(4));
    let brightest = lights.iter().copied().fold(0.0, f32::max);
    let steepest = lights.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert!(brightest > 2.0 * lights[0] && steepest < 0.2 * brightest, "{lights:?}");

    theatre.driver.act(Command::Blink(Blink::Voluntary));
    let kept = theatre.film(1).into_iter().fold(1.0, f32::min) / lights[lights.len() - 1];
    println!("a blink keeps {kept} of the light");
    assert!((0.88..0.98).contains(&kept), "{kept}");
}

#[test]
fn inside_the_eye_the_dome_is_the_retina_or_its_front_and_turns_slowly() {
    let mut driver = presenter(false);
    driver.act(Action::GoTo(StationId::WalkIn));
    // The eye's axis, towards its front, as the audience has it.
    let axis = |driver: &Driver| {
        let StationView::WalkIn(view) = &driver.snapshot().station else { panic!("it is elsewhere") };
        view.room_from_eye.transform_vector3(Vec3::Z).normalize()
    };
    driver.wait_in_steps(3.0, 0.02);
    assert!(axis(&driver).z > 0.99, "the retina is not ahead");
    driver.act(StationAction::WalkIn(WalkInAction::Go(Place::Lens)));
    driver.wait_in_steps(3.0, 0.02);
    let start = axis(&driver);
    assert!(start.z < -0.99, "the pupil is not ahead");

    driver.input(Input { keys: vec![Key { name: "PadRightStickX+".into(), down: true }], ..Input::default() }, 0.0);
    driver.wait_in_steps(3.0, 0.02);
    let turn_deg = axis(&driver).angle_between(start).to_degrees();
    assert!((10.0..=3.0 * 8.01).contains(&turn_deg), "{turn_deg}");
}

#[test]
#[ignore = "it makes pictures to look at"]
fn ninety_seconds() {
    let mut theatre = Theatre::new(1400, true);
    while let Some(step) = theatre.driver.snapshot().introduction_step {
        theatre.driver.wait_in_steps(2.0, 0.02);
        save(&format!("step-{step:02}"), &[theatre.picture()], 1);
        let mut waited = 0;
        while theatre.driver.snapshot().introduction_step == Some(step) {
            waited += 1;
            let wheel = if waited > 200 { 0.3 } else { 0.0 };
            theatre.driver.input(Input { wheel, ..Input::default() }, 0.02);
        }
    }
}

#[test]
#[ignore = "it makes pictures to look at"]
fn stations() {
    use StationId::*;
    let mut theatre = Theatre::new(1400, false);
    let mut take = |name: &str, action: Action, seconds: f64| {
        theatre.driver.act(action);
        theatre.driver.wait_in_steps(seconds, 0.02);
        save(name, &[theatre.picture()], 1);
    };
    for station in [Near, Inside, Sight, Muscles, Clinic, Pathways, Pub, WalkIn] {
        take(station.spec().id, Action::GoTo(station), 9.0);
    }
    for place in [Place::Lens, Place::Retina, Place::Cones, Place::Card] {
        take(&format!("{place:?}"), StationAction::WalkIn(WalkInAction::Go(place)).into(), 4.0);
    }
    take("lesson", Action::StartLesson(0), 4.0);
    take("console", Action::MoveFocus(1), 1.0);
}
