//! A seated audience's show. `PICTURES=DIR cargo test --lib dome -- --ignored` takes pictures of it, to be looked at.

use std::path::Path;

use glam::vec2;
use image::RgbImage;

use super::save;
use crate::app::tests::{Driver, site};
use crate::app::{Action, Composer, FrameInput, Options};
use crate::desktop::cave::{Calibration, Fit};
use crate::desktop::display::preview::Preview;
use crate::desktop::faces;
use crate::input::Input;
use crate::stations::walk_in::{Place, WalkInAction};
use crate::stations::{StationAction, StationId};

const LEVEL_DOME: &str = "[[dome]]\nname = 'dome'\n[[window]]\nviewport = [{ dome = 'dome' }]";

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
    let window = |driver: &mut Driver| {
        let teacher = Some(Input { screen: Some(vec2(1280.0, 720.0)), ..Input::default() });
        driver.frame(FrameInput { teacher, ..FrameInput::default() }, 0.02);
    };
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
    window(&mut theatre.driver);
}
