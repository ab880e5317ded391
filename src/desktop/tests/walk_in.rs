//! The inside of the eye, measured from its pictures.

use glam::{Vec2, Vec3, vec2};
use image::{Rgb, RgbImage};

use super::{Studio, changed_pixels};
use crate::app::tests::{Driver, SCREENS, pointing_at};
use crate::app::{Camera, Snapshot};
use crate::exhibit::draw::projection::Plane;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Command, readouts};
use crate::input::{Input, Pose};
use crate::scene::{MaterialKind, Rect, View, Viewport};
use crate::settings::Parameter;
use crate::stations::walk_in::{Place, WalkInAction};
use crate::stations::{StationAction, StationId};

/// A degree of the field is 0.29 mm of the retina (Drasdo and Fowler 1974).
const MM_PER_RADIAN: f32 = 16.7;

fn at(place: Place) -> Driver {
    let mut driver = Driver::on_screen(SCREENS[0], StationId::WalkIn);
    driver.click(StationAction::WalkIn(WalkInAction::Go(place)));
    driver.wait_in_steps(8.0, 0.05);
    driver
}

fn studio() -> Studio {
    Studio::new(SCREENS[0].as_uvec2().into(), |options| {
        options.multisampled = false;
        options.sight_size = (256, 128);
    })
}

fn shot_rect(driver: &Driver, shot: Shot) -> Rect {
    driver.screen().frames.iter().find(|frame| frame.shot == shot).unwrap().rect
}

impl Studio {
    /// The main shot, with no words over it.
    fn main_shot(&mut self, snapshot: &Snapshot) -> RgbImage {
        self.compose(Camera::Exhibit, snapshot);
        self.scene.viewports.truncate(1);
        self.picture(None)
    }

    /// The pixels of the last picture that the object's own picture changes.
    fn object_pixels(&mut self, with_object: &RgbImage) -> Vec<Vec2> {
        self.scene.sight.as_mut().unwrap().object.clear();
        changed_pixels(with_object, &self.picture(None))
    }

    /// Where a pixel of the main shot is on the retina, in the eye's millimetres.
    fn on_retina(&self, pixel: Vec2) -> Vec3 {
        let is_wall = |kind| matches!(kind, MaterialKind::Retina | MaterialKind::Mosaic);
        let wall = self.scene.draws.iter().find(|draw| is_wall(draw.material.kind())).unwrap();
        let Viewport { view, area, .. } = &self.scene.viewports[0];
        let eye_from_room = wall.room_from_mesh.inverse();
        let origin = eye_from_room.transform_point3(view.position).as_dvec3();
        let ray = view.ray((pixel / SCREENS[0] - area.corner) / area.size);
        let way = eye_from_room.transform_vector3(ray).as_dvec3().normalize();
        let middle = origin - way * origin.dot(way);
        (middle + way * (10.8 * 10.8 - middle.length_squared()).sqrt()).as_vec3()
    }
}

#[test]
fn the_picture_on_the_retina_is_upside_down_and_of_its_true_size() {
    let mut studio = studio();
    let mut driver = at(Place::Retina);
    for distance_m in [0.4, 0.15] {
        driver.act(Command::SendObject(distance_m));
        driver.wait_in_steps(4.0, 0.05);
        let picture = studio.main_shot(driver.snapshot());
        let across: Vec<f32> = studio.object_pixels(&picture).iter().map(|&pixel| studio.on_retina(pixel).x).collect();
        let [left_mm, right_mm] = [f32::min, f32::max].map(|end| across.iter().copied().reduce(end).unwrap());
        let expected_mm = MM_PER_RADIAN * 0.026 / distance_m as f32;
        assert!(((right_mm - left_mm) / expected_mm - 1.0).abs() < 0.12, "{left_mm} to {right_mm}, not {expected_mm}");
        assert!(left_mm.midpoint(right_mm).abs() < 0.1, "it is not on the fovea");

        let sky = picture.enumerate_pixels().filter(|(.., Rgb([red, _, blue]))| *blue > red.saturating_add(10));
        let heights: Vec<f32> = sky.map(|(x, y, _)| studio.on_retina(vec2(x as f32, y as f32)).y).collect();
        let below = heights.iter().filter(|&&height_mm| height_mm < 0.0).count();
        assert!(below > 1000 && below > heights.len() * 9 / 10, "{below} of {}", heights.len());
    }
}

#[test]
fn the_traced_blur_is_the_pupil_times_the_defocus() {
    for (key, value) in [("accommodation_d", 0.0), ("accommodation_d", 9.0), ("refraction_d", -9.0)] {
        let mut driver = at(Place::Whole);
        driver.act(Command::Set(Parameter::named(key), value));
        driver.wait_in_steps(4.0, 0.05);
        let eye = driver.exhibit().state.eyes.right;
        let traced = 2.0 * Plane::at_retina(&driver.exhibit().interior()).blur(200.0).y_axis.length();
        let expected = (eye.pupil_mm * eye.defocus_d.abs() / 1000.0) as f32;
        assert!(expected > 0.008 && (traced / expected - 1.0).abs() < 0.15, "{key}: {traced}, not {expected}");
    }
}

#[test]
fn on_the_disc_the_object_is_pictured_and_not_seen() {
    let mut studio = studio();
    let mut driver = at(Place::Whole);
    let pixels_in = |shot: Shot, studio: &mut Studio, driver: &Driver| {
        let picture = studio.screen(driver.snapshot());
        let rect = shot_rect(driver, shot);
        let mut pixels = studio.object_pixels(&picture);
        pixels.retain(|&pixel| rect.contains(pixel * driver.screen().size / SCREENS[0]));
        pixels
    };
    driver.click(StationAction::WalkIn(WalkInAction::ToggleBlindSpot));
    driver.wait_in_steps(8.0, 0.05);
    assert_eq!(pixels_in(Shot::Vision, &mut studio, &driver).len(), 0);
    assert_eq!(readouts::verdict(driver.exhibit()), driver.exhibit().language.find("vanished"));
    let on_wall = pixels_in(Shot::Room, &mut studio, &driver);
    let middle = studio.on_retina(on_wall.iter().sum::<Vec2>() / on_wall.len() as f32);
    assert!(middle.distance(driver.exhibit().interior().disc_mm()) < 0.3, "{middle}");

    let slider = driver.rect_of(StationAction::WalkIn(WalkInAction::SlideObject).into());
    driver.drag(slider.at(0.6, 0.8), slider.at(0.25, 0.8));
    assert!(pixels_in(Shot::Vision, &mut studio, &driver).len() > 100);
}

/// How many separate patches of pixels are `wanted`, with their first pixel inside `area`.
fn count_patches(picture: &RgbImage, area: Rect, wanted: impl Fn([u8; 3]) -> bool) -> usize {
    let mut picture = picture.clone();
    let mut count = 0;
    for start in (0..picture.height()).flat_map(|y| (0..SCREENS[0].x as u32).map(move |x| (x, y))) {
        let mut size = 0;
        let mut waiting = vec![start];
        while let Some((x, y)) = waiting.pop() {
            if let Some(pixel) = picture.get_pixel_mut_checked(x, y).filter(|pixel| wanted(pixel.0)) {
                *pixel = Rgb([0; 3]);
                size += 1;
                waiting.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
            }
        }
        count += usize::from(size > 3 && area.contains(vec2(start.0 as f32, start.1 as f32)));
    }
    count
}

#[test]
fn rods_and_cones_have_their_true_densities() {
    let mut studio = studio();
    // Thousands in a square millimetre, at the fovea's centre and 5 mm from it, and the half size of what is counted.
    for (place, expected, half_size) in [(Place::Cones, [196.0, 0.0], 45.0), (Place::Rods, [5.7, 140.0], 220.0)] {
        let mut driver = at(place);
        driver.act(Command::Toggle(Parameter::named("object")));
        let picture = studio.main_shot(driver.snapshot());
        let area = Rect::around(studio.scene.viewports[0].area.centre() * SCREENS[0], Vec2::splat(half_size));
        let width_mm = studio.on_retina(area.at(0.0, 0.5)).distance(studio.on_retina(area.at(1.0, 0.5)));
        let range = |colour: [u8; 3]| (colour.into_iter().min().unwrap(), colour.into_iter().max().unwrap());
        let cones = count_patches(
            &picture,
            area,
            |colour| matches!(range(colour), (low, high) if high > 135 && high - low > 45),
        );
        let rods = count_patches(
            &picture,
            area,
            |colour| matches!(range(colour), (low, high) if low > 125 && high - low < 30),
        );
        for (count, expected) in [cones, rods].into_iter().zip(expected) {
            let thousands = count as f32 / width_mm.powi(2) / 1000.0;
            println!("{place:?}: {thousands}");
            assert!((thousands - expected).abs() <= 0.15 * expected, "{place:?}: {thousands}, not {expected}");
        }
    }
}

#[test]
fn cells_fade_in_as_a_head_nears_the_wall_and_leave_no_seam() {
    let mut studio = studio();
    let mut driver = Driver::quiet();
    driver.go_to(StationId::WalkIn);
    driver.wait_in_steps(2.0, 0.05);
    let mut snapshot = driver.snapshot().clone();
    studio.compose(Camera::Room, &snapshot);
    let room_from_wall = studio.scene.draws[0].room_from_mesh;
    let outwards = Vec3::new(-0.8, 0.0, -0.6);
    let mut look_from = |from_wall_mm: f32, half_field: f32| {
        let eyes = room_from_wall.transform_point3(outwards * (10.8 - from_wall_mm));
        snapshot.exhibit.viewer.position = eyes;
        studio.compose(Camera::Room, &snapshot);
        studio.scene.draws.retain(|draw| matches!(draw.material.kind(), MaterialKind::Retina | MaterialKind::Mosaic));
        let way = Pose::looking(eyes, room_from_wall.transform_vector3(outwards)).orientation;
        studio.picture(Some(View::fitting(eyes, way, Vec2::Y * half_field, studio.aspect)))
    };
    // The mean step between neighbouring pixels, in a view as sharp as the best headset's.
    let [near, between, far] = [0.8, 1.45, 1.95].map(|from_wall_mm| {
        let picture = look_from(from_wall_mm, 0.15);
        let steps = picture.as_raw().windows(4).map(|bytes| f32::from(bytes[0].abs_diff(bytes[3])));
        steps.sum::<f32>() / picture.len() as f32
    });
    assert!(near > 4.0 && between > 1.0 && between < 0.7 * near && far < 0.2, "{near}, {between}, {far}");
    assert!(look_from(1.7, 1.0).pixels().all(|pixel| pixel[0] > 40), "there is a crack");
}

#[test]
fn a_cursor_slides_the_card_and_turns_the_view_but_a_headsets_hand_turns_nothing() {
    let reads =
        |driver: &Driver, depth: &str| format!("{:?}", driver.snapshot().panels[0].layout.widgets).contains(depth);
    let mut driver = at(Place::Card);
    let shot = shot_rect(&driver, Shot::Room);
    assert!(reads(&driver, "2.5 mm"));
    driver.drag(shot.centre(), shot.at(0.02, 0.5));
    assert!(["0.2 mm", "0.3 mm"].iter().any(|nearest| reads(&driver, nearest)));

    let mut studio = studio();
    let mut driver = at(Place::Retina);
    let mut under = |place: Vec2, driver: &Driver| {
        studio.compose(Camera::Exhibit, driver.snapshot());
        studio.on_retina(place / driver.screen().size * SCREENS[0])
    };
    let taken = under(shot.at(0.3, 0.5), &driver);
    driver.drag(shot.at(0.3, 0.5), shot.at(0.8, 0.5));
    assert!(under(shot.at(0.8, 0.5), &driver).distance(taken) < 0.1);

    let mut driver = Driver::quiet();
    driver.input(Input { head: Some(Pose { position: Vec3::Y * 1.6, ..Pose::default() }), ..Input::default() }, 0.0);
    driver.go_to(StationId::WalkIn);
    driver.wait(2.0);
    let mut retina_turn = |driver: &Driver| {
        studio.compose(Camera::Room, driver.snapshot());
        studio.scene.draws[0].room_from_mesh.matrix3
    };
    let before = retina_turn(&driver);
    for across_m in [0.5, 1.0, 2.0] {
        driver.point(pointing_at(Vec3::new(across_m, 2.0, -3.0)), true);
    }
    assert!(retina_turn(&driver).abs_diff_eq(before, 1e-4));
}
