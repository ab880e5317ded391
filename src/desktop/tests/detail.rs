//! What is small on screen is drawn with fewer triangles, and looks the same.

use glam::{Vec2, Vec3, vec2};
use strum::VariantArray;

use super::{Studio, changed_pixels};
use crate::app::tests::Driver;
use crate::app::{Camera, Snapshot};
use crate::exhibit::draw::Resolution;
use crate::input::Pose;
use crate::scene::View;
use crate::settings::{FaceId, Person};
use crate::stations::StationId;

const SCREEN: (u32, u32) = (640, 360);

#[derive(Debug)]
struct Saving {
    triangles: u64,
    changed_pixels: usize,
}

/// Against every model at its finest.
fn saving(studio: &mut Studio, camera: Camera, snapshot: &Snapshot, view: Option<View>, suited: Resolution) -> Saving {
    let [(finest, all), (picture, fewer)] = [Resolution::UNLIMITED, suited].map(|resolution| {
        studio.composer.resolution = resolution;
        studio.compose(camera, snapshot);
        (studio.picture(view), studio.scene.triangles())
    });
    Saving { triangles: all - fewer, changed_pixels: changed_pixels(&finest, &picture).len() }
}

#[test]
fn every_station_looks_the_same_on_a_small_screen_with_the_models_that_suit_it() {
    let mut studio = Studio::new(SCREEN, |_| {});
    let pixels = vec2(SCREEN.0 as f32, SCREEN.1 as f32);
    for &station in StationId::VARIANTS {
        let mut driver = Driver::on_screen(pixels, station);
        driver.wait_in_steps(3.0, 0.5);
        let saved = saving(&mut studio, Camera::Exhibit, driver.snapshot(), None, Resolution::of_screen(pixels.y));
        assert!((saved.changed_pixels as f32) < 0.001 * pixels.element_product(), "{station:?}: {saved:?}");
        let least = match station {
            StationId::Pub => 30_000,
            StationId::Welcome => 10_000,
            StationId::Near => 1000,
            _ => 0,
        };
        assert!(saved.triangles >= least, "{station:?}: {saved:?}");
    }
}

#[test]
fn a_rooms_eyes_turn_coarse_unseen_once_a_pixel_is_over_a_millimetre() {
    const ROWS: u32 = 96;
    let mut studio = Studio::new((ROWS, ROWS), |_| {});
    let mut snapshot = Driver::quiet().snapshot().clone();
    let eyes = snapshot.exhibit.viewer.position;
    let head = snapshot.exhibit.room_from_head();
    let to_head = Vec3::from(head.translation) - eyes;
    for person in [Person::Girl, Person::OldMan] {
        snapshot.exhibit.settings.viewing.face = Some(FaceId::Cast(person));
        for pixel_mm in [0.9, 1.1] {
            let half_field = ROWS as f32 / 2000.0 * pixel_mm * head.x_axis.length() / to_head.length();
            let view = View::fitting(eyes, Pose::looking(eyes, to_head).orientation, Vec2::splat(half_field), 1.0);
            let resolution = Resolution::of_room(view.pixel_m(ROWS as f32));
            let saved = saving(&mut studio, Camera::Face, &snapshot, Some(view), resolution);
            assert_eq!(saved.triangles > 0, pixel_mm > 1.0, "{person:?} at {pixel_mm} mm: {saved:?}");
            assert!(saved.changed_pixels < 12, "{person:?} at {pixel_mm} mm: {saved:?}");
        }
    }
}
