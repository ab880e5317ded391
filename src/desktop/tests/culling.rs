//! What cannot be seen is not drawn: draws that lie outside a view, and the half of the large eye that is cut away.

use glam::{EulerRot, Quat, Vec2, Vec3};
use strum::VariantArray;

use super::{Studio, changed_pixels};
use crate::app::tests::Driver;
use crate::app::{Action, Camera};
use crate::scene::{Bounds, View};
use crate::stations::StationId;

#[test]
fn passing_over_draws_changes_no_pixel_at_any_station() {
    let everywhere = Bounds::round([Vec3::ZERO]).grown(1e6);
    let mut studio = Studio::new((64, 64), |options| options.multisampled = false);
    let mut rng = fastrand::Rng::with_seed(4);
    for &station in StationId::VARIANTS {
        let mut driver = Driver::quiet();
        driver.act(Action::GoTo(station));
        driver.wait_in_steps(3.0, 0.5);
        let mut snapshot = driver.snapshot().clone();
        snapshot.exhibit.settings.asked.head_yaw_deg = 40.0;
        for _ in 0..6 {
            let turn = Quat::from_euler(EulerRot::YXZ, 2.4 * rng.f32() - 1.2, rng.f32() - 0.6, 0.0);
            let view = Some(View::fitting(Vec3::Y * 1.6, turn, Vec2::splat(0.3), 1.0));
            studio.compose(Camera::Exhibit, &snapshot);
            let culled = studio.picture(view);
            studio.scene.draws.iter_mut().for_each(|draw| draw.bounds = Some(everywhere));
            assert!(culled == studio.picture(view), "{station:?}, turned by {turn}");
        }
    }
}

#[test]
fn the_half_that_the_usual_cut_leaves_looks_like_the_whole_eye_cut() {
    let mut studio = Studio::new((320, 180), |options| options.multisampled = false);
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Inside));
    driver.wait_in_steps(3.0, 0.5);
    for camera in [Camera::Section, Camera::Room] {
        // The least move of the cut brings the other half back.
        let [(half, fewer), (whole, all)] = [0.0, 1e-4].map(|section_mm| {
            let mut snapshot = driver.snapshot().clone();
            snapshot.exhibit.settings.viewing.section_mm = section_mm;
            let view = studio.compose(camera, &snapshot);
            (studio.picture(view), studio.scene.triangles())
        });
        assert!(changed_pixels(&half, &whole).len() < 4, "{:?}", changed_pixels(&half, &whole));
        assert!(all > fewer + 20_000, "{all} and {fewer}");
    }
}
