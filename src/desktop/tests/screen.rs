//! The sizes that a flat screen keeps to, measured from what it draws.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3Swizzles, vec2};
use image::RgbImage;

use super::{Studio, changed_pixels};
use crate::app::tests::{Driver, SCREENS, site};
use crate::app::{Action, Camera, Composer, Snapshot, tour};
use crate::exhibit::Command;
use crate::exhibit::screen::{Shot, size_for};
use crate::formats::site::Site;
use crate::scene::text::EM_TEXELS;
use crate::scene::{MaterialKind, Rect, Scene};
use crate::settings::IrisColour;
use crate::stations::StationId;

fn studio(pixels: Vec2) -> Studio {
    Studio::new(pixels.as_uvec2().into(), |options| {
        options.multisampled = false;
        options.tiled_layers = [true, false];
    })
}

impl Studio {
    pub(super) fn screen(&mut self, snapshot: &Snapshot) -> RgbImage {
        let view = self.compose(Camera::Exhibit, snapshot);
        self.picture(view)
    }
}

/// In the eyes' shot: the pixels that change with their colour, on the left and on the right.
fn irises(studio: &mut Studio, snapshot: &Snapshot) -> [Rect; 2] {
    let [blue, brown] = [IrisColour::Blue, IrisColour::Brown].map(|iris| {
        let mut snapshot = snapshot.clone();
        snapshot.exhibit.settings.viewing.iris = Some(iris);
        studio.screen(&snapshot)
    });
    let screen = snapshot.exhibit.screen.as_ref().unwrap();
    let shot = screen.frames.iter().find(|frame| frame.shot == Shot::Eyes).unwrap().rect;
    let lengths_per_pixel = screen.size.x / blue.width() as f32;
    let changed = blue.enumerate_pixels().filter(|&(x, y, pixel)| pixel[2].abs_diff(brown[(x, y)][2]) > 3);
    let changed: Vec<Vec2> = changed.map(|(x, y, _)| vec2(x as f32, y as f32)).collect();
    [shot.columns(0.0, 0.5), shot.columns(0.5, 1.0)].map(|half| {
        let own = || changed.iter().copied().filter(|&pixel| half.contains(pixel * lengths_per_pixel));
        let corner = own().fold(Vec2::MAX, Vec2::min);
        Rect { corner, size: own().fold(Vec2::MIN, Vec2::max) + 1.0 - corner }
    })
}

#[test]
fn each_iris_is_64_pixels_wide_at_every_shape_of_screen() {
    for pixels in SCREENS {
        let mut studio = studio(pixels);
        let pages = [
            (StationId::Near, Action::Nothing),
            (StationId::Near, Action::ToggleDetails),
            (StationId::Clinic, Action::Nothing),
            (StationId::Near, Action::StartLesson(1)),
        ];
        for (station, action) in pages {
            let mut driver = Driver::on_screen(pixels, station);
            driver.act(action);
            driver.act(Command::SendObject(6.0));
            driver.wait_in_steps(10.0, 0.1);
            for iris in irises(&mut studio, driver.snapshot()) {
                println!("{station:?}, {action:?} at {pixels}: {}", iris.size.x);
                assert!(iris.size.x >= 64.0, "{station:?}, {action:?} at {pixels}: {iris:?}");
            }
        }
    }
}

#[test]
fn nothing_covers_an_eye_between_8_cm_and_6_m() {
    let mut studio = studio(SCREENS[0]);
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    for distance_m in [0.08, 0.15, 0.5, 6.0] {
        driver.act(Command::SendObject(distance_m));
        driver.wait_in_steps(12.0, 0.1);
        let irises = irises(&mut studio, driver.snapshot());
        let whole = studio.screen(driver.snapshot());
        studio.scene.viewports.truncate(1);
        let object = driver.exhibit().object_in_room();
        for draw in &mut studio.scene.draws {
            if draw.room_from_mesh.translation.distance(object.into()) < 1e-3 {
                draw.instances = 0..0;
            }
        }
        let covered = changed_pixels(&whole, &studio.picture(None));
        for iris in irises {
            let eye = Rect::around(iris.centre(), iris.size * vec2(1.3, 0.7));
            assert!(covered.len() > 1000 && !covered.iter().any(|&pixel| eye.contains(pixel)), "{distance_m} m");
        }
    }
}

/// The em of each letter on the overlay, in the screen's lengths.
fn letter_sizes(scene: &Scene) -> impl Iterator<Item = f32> {
    let draws = &scene.draws[scene.viewports.last().unwrap().draws.clone()];
    let flat = draws.iter().filter(|draw| matches!(draw.material.kind(), MaterialKind::Flat | MaterialKind::Overlay));
    flat.flat_map(|draw| {
        let (vertices, triangles) = scene.mesh_of(&draw.geometry);
        triangles.iter().filter_map(|triangle| {
            let [one, other, _] = triangle.map(|index| vertices[index as usize]);
            let length = 100.0 * draw.room_from_mesh.transform_vector3(other.position - one.position).xy().length();
            (one.uv != other.uv).then(|| EM_TEXELS * length / one.uv.distance(other.uv))
        })
    })
}

#[test]
fn no_text_is_under_18_pixels_and_a_lessons_is_26_in_any_language() {
    let site = site();
    let mut composer = Composer::new(crate::desktop::faces::cast, Default::default(), None, &site);
    composer.detail = 0.0;
    let mut scene = Scene::default();
    let mut too_small = BTreeSet::new();
    for (language, pixels) in site.languages.iter().flat_map(|language| SCREENS.map(|pixels| (language, pixels))) {
        let size = size_for(pixels);
        tour(Site { languages: vec![language.clone()], ..site.clone() }, Some(size), &mut |_, snapshot| {
            composer.compose(snapshot, &mut scene);
            let at_least = |least: f32| letter_sizes(&scene).filter(|em| em * pixels.x / size.x >= least).count();
            let shrunk = composer.typesetter.overflowing.drain(..).collect::<Vec<_>>();
            let lessons_words = snapshot.lesson.map_or(0, |_| {
                let texts = snapshot.panels[0].layout.widgets.iter().map(|widget| &widget.text);
                texts.map(|text| text.chars().filter(|letter| letter.is_alphabetic()).count()).max().unwrap()
            });
            // A letter is two triangles, and a pair of letters may be one glyph.
            if at_least(18.0) < at_least(0.0) || at_least(26.0) < 19 * lessons_words / 10 {
                too_small.insert(format!("{pixels}: {shrunk:?}"));
            }
        });
    }
    assert!(too_small.is_empty(), "{too_small:#?}");
}

#[test]
fn at_half_resolution_the_console_stays_sharp() {
    let mut studio = studio(SCREENS[0]);
    let driver = Driver::on_screen(SCREENS[0], StationId::Face);
    let whole = studio.screen(driver.snapshot());
    studio.offscreen.renderer.resolution = 0.5;
    let changed = changed_pixels(&whole, &studio.picture(None));
    let console = driver.screen().boards[0].grown(-0.5);
    let is_on_console = |pixel: &Vec2| console.contains(pixel * driver.screen().size / SCREENS[0]);
    assert!(changed.len() > 1000 && !changed.iter().any(is_on_console));
}

#[test]
fn a_lens_held_flat_takes_the_detail_out_of_the_retinas_picture() {
    let mut studio = studio(SCREENS[0]);
    let mut driver = Driver::on_screen(SCREENS[0], StationId::Near);
    driver.act(Action::StartIntroduction);
    let [sharp, blurred] = [12, 13].map(|beat| {
        while driver.snapshot().introduction_step != Some(beat) {
            driver.act(Action::MoveStep(1));
        }
        driver.wait(4.0);
        let shot = driver.screen().frames.iter().find(|frame| frame.shot == Shot::Retina).unwrap().rect;
        let middle = Rect::around(shot.centre() * SCREENS[0] / driver.screen().size, vec2(130.0, 80.0));
        let picture = studio.screen(driver.snapshot());
        let is_edge = |x: u32, y: u32| picture[(x, y)][0].abs_diff(picture[(x + 2, y)][0]) > 60;
        picture
            .enumerate_pixels()
            .filter(|&(x, y, _)| middle.contains(vec2(x as f32, y as f32)) && is_edge(x, y))
            .count()
    });
    assert!(sharp > 2000 && blurred < sharp / 20, "{sharp} and {blurred}");
}
