//! Any screen gets the exhibit, and `calibrate check` says what can be read there.

use std::path::Path;

use glam::{Vec2, Vec3};

use crate::desktop::cave::legibility::Legibility;
use crate::desktop::cave::{Calibration, Fit, Projector};
use crate::exhibit::placement::{OUTLINE_M, Placement};

const RAISED: [[f32; 3]; 3] = [[-2.4, 2.3, -3.0], [2.4, 2.3, -3.0], [-2.4, 5.0, -3.0]];
const TRACKER: &str = "[tracker.head]\naddress = 'dtrack://127.0.0.1:5000'";

fn room([lower_left, lower_right, upper_left]: [[f32; 3]; 3], window: &str, more: &str) -> Calibration {
    let wall =
        format!("name = 'it'\nlower_left = {lower_left:?}\nlower_right = {lower_right:?}\nupper_left = {upper_left:?}");
    Calibration::parse(&format!("[[wall]]\n{wall}\n[[window]]\n{window}\n{more}")).unwrap()
}

fn projector(room: &Calibration, folder: &Path) -> (Fit, Projector) {
    let fit = Fit::find(room).unwrap();
    (fit, Projector::load(room, &room.windows[0], fit, folder).unwrap())
}

#[test]
fn raised_sunken_tilted_floor_and_overhead_screens_get_it_whole_upright_and_from_the_front() {
    let screens = [
        RAISED,
        [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [-1.0, 0.9, -1.0]],
        [[-0.8, 0.8, -0.4], [0.8, 0.8, -0.4], [-0.8, 1.2, -1.2]],
        [[-1.6, 0.0, -0.3], [1.6, 0.0, -0.3], [-1.6, 0.0, -2.3]],
        [[-1.6, 0.0, 1.0], [1.6, 0.0, 1.0], [-1.6, 0.0, -1.0]],
        [[-2.0, 3.0, -1.2], [2.0, 3.0, -1.2], [-2.0, 3.0, 1.2]],
        [[0.8, 0.5, -2.0], [3.8, 0.5, -2.0], [0.8, 2.5, -2.0]],
    ];
    for (corners, more) in screens.into_iter().flat_map(|corners| [(corners, ""), (corners, TRACKER)]) {
        let room = room(corners, "size = [1920, 1080]\nviewport = [{ wall = 'it' }]", more);
        let (fit, projector) = projector(&room, Path::new(""));
        let case = format!("{corners:?} {more}");
        let viewer = fit.viewpoint().head.position;
        let pixel = |point_m: Vec3| {
            let way = fit.aim.in_room(fit.placement.room_from_visitor().transform_point3(point_m) - viewer);
            projector.locate([way]).unwrap_or_else(|| panic!("{case}: {point_m} is off the screen"))[0]
        };
        let pixels = OUTLINE_M.map(pixel);
        let size = pixels.into_iter().reduce(Vec2::max).unwrap() - pixels.into_iter().reduce(Vec2::min).unwrap();
        assert!(size.x > 1920.0 / 2.0 || size.y > 1080.0 * 0.7, "{case}: it is only {size} pixels");
        let up = pixel(Vec3::new(0.0, 0.2, -1.36)) - pixel(Vec3::new(0.0, -0.2, -1.36));
        assert!(up.angle_to(Vec2::NEG_Y).abs() < 0.15, "{case}: its up is {up}");

        let Placement { eyes, .. } = fit.placement;
        let face = Vec3::from(fit.placement.room_from_mount().translation);
        assert!((eyes - face).angle_between(viewer - face) < 30f32.to_radians(), "{case}: it is seen from {viewer}");
        assert!(viewer.y > fit.placement.floor_m() + 0.3, "{case}: it is seen from under its floor");
        assert_eq!(Legibility::of(&fit, &[projector]).warnings(), [""; 0], "{case}");
    }
}

#[test]
fn a_raised_stereo_screen_is_drawn_from_the_viewers_own_place() {
    let room = room(RAISED, "stereo = 'side-by-side'\nviewport = [{ wall = 'it' }]", "");
    assert_eq!(Fit::find(&room).unwrap().seat_m, room.viewer.position_m.as_vec3());
}

#[test]
fn too_few_pixels_a_distant_seat_and_a_masked_part_are_each_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let lower_half_black = image::GrayImage::from_fn(8, 8, |_, y| image::Luma([if y < 5 { 255 } else { 0 }]));
    lower_half_black.save(folder.path().join("blend.png")).unwrap();
    for (window, more, sign) in [
        ("size = [480, 270]\nviewport = [{ wall = 'it' }]", "", "pixels high, and cannot be read"),
        ("viewport = [{ wall = 'it' }]", "[viewer]\nposition_m = [0, 3, 25]", "cannot be read from the viewer's place"),
        ("viewport = [{ wall = 'it', blend = 'blend.png' }]", "", "the console falls where no projector draws"),
    ] {
        let (fit, projector) = projector(&room(RAISED, window, more), folder.path());
        let warnings = Legibility::of(&fit, &[projector]).warnings();
        assert!(warnings.iter().any(|warning| warning.contains(sign)), "{window}: {warnings:?}");
    }
}

#[test]
fn every_example_can_be_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("calibration");
    for name in ["cluster", "dome", "mirror-dome", "powerwall", "television", "theatre"] {
        let room =
            Calibration::parse(&std::fs::read_to_string(folder.join(name).with_extension("toml")).unwrap()).unwrap();
        let fit = Fit::find(&room).unwrap();
        let load = |window| Projector::load(&room, window, fit, &folder).unwrap();
        let projectors: Vec<Projector> = room.room_windows().map(load).collect();
        assert_eq!(Legibility::of(&fit, &projectors).warnings(), [""; 0], "{name}");
        assert_eq!(crate::desktop::cave::check::warnings(&room, Some(fit)), [""; 0], "{name}");
    }
}
