//! Nothing large may flash more than three times a second.

use super::Studio;
use crate::app::tests::{Driver, SCREENS};
use crate::app::{Action, Camera};
use crate::exhibit::Command;
use crate::rig::Blink;
use crate::scene::colour::from_srgb;
use crate::stations::StationId;

const FRAMES_PER_S: usize = 20;
/// The picture is judged in this many parts across and down.
const PARTS: u32 = 3;
/// A flash is a rise and a fall of relative luminance, each of at least this (WCAG 2.2, 2.3.1).
const LEAST_CHANGE: f32 = 0.1;

/// The relative luminance of each part, in each frame. `play` is called before every frame.
fn film(driver: &mut Driver, seconds: usize, mut play: impl FnMut(&mut Driver, usize)) -> Vec<Vec<f32>> {
    let mut studio = Studio::new((32 * PARTS, 18 * PARTS), |options| options.multisampled = false);
    studio.composer.detail = 0.0;
    let mut parts = vec![Vec::new(); (PARTS * PARTS) as usize];
    for frame in 0..seconds * FRAMES_PER_S {
        play(driver, frame);
        driver.wait(1.0 / FRAMES_PER_S as f64);
        let view = studio.compose(Camera::Exhibit, driver.snapshot());
        parts.iter_mut().for_each(|part| part.push(0.0));
        for (x, y, pixel) in studio.picture(view).enumerate_pixels() {
            let light = from_srgb([pixel[0], pixel[1], pixel[2], 0]).dot(glam::vec4(0.2126, 0.7152, 0.0722, 0.0));
            parts[(y / 18 * PARTS + x / 32) as usize][frame] += light / (32.0 * 18.0);
        }
    }
    parts
}

/// The most changes of direction in any one second, two of which make a flash.
fn most_swings(luminances: &[f32]) -> usize {
    let swings = |second: &[f32]| {
        let mut range = [second[0]; 2];
        let mut is_rising = None;
        let mut count = 0;
        for &luminance in second {
            range = [range[0].min(luminance), range[1].max(luminance)];
            let rises = is_rising != Some(true) && luminance - range[0] >= LEAST_CHANGE;
            if rises || is_rising != Some(false) && range[1] - luminance >= LEAST_CHANGE {
                (range, is_rising) = ([luminance; 2], Some(rises));
                count += 1;
            }
        }
        count
    };
    luminances.windows(FRAMES_PER_S).map(swings).max().unwrap()
}

#[test]
fn a_flicker_is_counted() {
    let five_hertz: Vec<f32> = (0..40).map(|frame| f32::from(frame % 4 < 2)).collect();
    assert!(most_swings(&five_hertz) >= 9);
}

#[test]
fn a_blink_darkens_the_eye_and_a_run_of_them_does_not_flicker() {
    let darkest = |(period, is_reduced): (usize, bool)| {
        let mut driver = Driver::on_screen(SCREENS[0], StationId::WalkIn);
        driver.act(if is_reduced { Action::ToggleReducedMotion } else { Action::Nothing });
        driver.wait_in_steps(5.0, 0.1);
        let parts = film(&mut driver, 2, |driver, frame| {
            if frame % period == 1 {
                driver.act(Command::Blink(Blink::Voluntary));
            }
        });
        assert!(parts.iter().all(|part| most_swings(part) <= 6), "{period}");
        parts[0].iter().copied().fold(f32::MAX, f32::min) / parts[0][0]
    };
    let [fast, slower, single, reduced] = [(3, false), (5, false), (40, false), (40, true)].map(darkest);
    println!("the light falls to {fast}, {slower}, {single} and {reduced}");
    assert!(fast < 0.4 && slower < 0.4 && single < 0.5 && reduced > 0.8);
}

#[test]
#[ignore = "it draws three minutes of frames"]
fn neither_the_attract_loop_nor_the_introduction_flashes() {
    let mut kiosk = Driver::kiosk(crate::app::tests::site());
    kiosk.input(crate::input::Input { screen: Some(SCREENS[0]), ..Default::default() }, 0.0);
    let mut parts = film(&mut kiosk, 60, |_, _| {});
    assert!(kiosk.is_attracting());

    let mut visitor = Driver::on_screen(SCREENS[0], StationId::Welcome);
    visitor.act(Action::StartIntroduction);
    parts.extend(film(&mut visitor, 120, |driver, frame| {
        if frame % 80 == 0 {
            driver.tap("PageUp");
            driver.act(Command::SendObject(if frame % 160 == 0 { 0.06 } else { 6.0 }));
        }
    }));
    let most = parts.iter().map(|part| most_swings(part)).max().unwrap();
    println!("at most {most} swings in a second");
    assert!(most <= 6);
}
