//! Each projection against its formula. Directions are degrees to the right of the front, and up.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use image::RgbImage;

use super::{Projection, centroid, head_at, scene_of};
use crate::desktop::cave::{Calibration, Fit, Projector};
use crate::exhibit::placement::Viewpoint;
use crate::input::Pose;
use crate::scene::mesh::Mesh;
use crate::scene::{Content, Material, Scene};

const SIZE: Vec2 = vec2(960.0, 720.0);
const WINDOW: &str = "size = [960, 720]\nviewport = [{ dome = 'it' }]";
/// The middles of a cube's faces, its edges and its corners are among them, for each way that it may be turned.
const AZIMUTHS_DEG: [f32; 8] = [0.0, 45.0, 54.74, 90.0, 135.0, 170.0, -35.26, -110.0];
const ELEVATIONS_DEG: [f32; 6] = [-45.0, -12.0, 4.0, 35.26, 45.0, 68.0];

fn room(keys: &str) -> Calibration {
    Calibration::parse(&format!("[[dome]]\nname = 'it'\n{keys}\n[[window]]\n{WINDOW}")).unwrap()
}

fn direction(degrees: Vec2) -> Vec3 {
    let [(sin_a, cos_a), (sin_e, cos_e)] = degrees.to_array().map(|angle| angle.to_radians().sin_cos());
    vec3(sin_a * cos_e, sin_e, -cos_a * cos_e)
}

fn mark(direction: Vec3) -> Scene {
    let place = Pose::looking(5.0 * direction, direction).affine();
    scene_of(Material::Board, place, Vec4::ONE, |mesh| mesh.append(&Mesh::rectangle(Vec2::splat(0.04))))
}

fn all_round(colour: Vec4) -> Scene {
    scene_of(Material::Board, Affine3A::IDENTITY, colour, |mesh| mesh.append(&Mesh::ball(Vec3::splat(5.0), 24)))
}

/// From a fisheye's centre, as a share of its radius, with y down.
fn in_circle(degrees: Vec2, tilt_deg: f32, radius: impl Fn(f32) -> f32) -> Vec2 {
    let (sine, cosine) = tilt_deg.to_radians().sin_cos();
    let [pole, front] = [vec3(0.0, cosine, -sine), vec3(0.0, -sine, -cosine)];
    let way = direction(degrees);
    vec2(way.x, way.dot(front)).normalize() * radius(way.dot(pole).acos().to_degrees())
}

/// `pixel` gives nothing for a direction that is not well inside the picture.
fn assert_marks_are_where_it_says(
    keys: &str,
    window: &str,
    projection: &mut Projection,
    pixel: impl Fn(Vec2) -> Option<Vec2>,
) {
    let room = room(keys);
    let projector = projection.projector(&room, window);
    let tiles = projector.tiles(&Viewpoint::default(), 0);
    let mut found = 0;
    for degrees in AZIMUTHS_DEG.into_iter().flat_map(|azimuth| ELEVATIONS_DEG.map(|up| vec2(azimuth, up))) {
        let Some(expected) =
            pixel(degrees).filter(|pixel| pixel.cmpgt(Vec2::splat(5.0)).all() && pixel.cmplt(SIZE - 5.0).all())
        else {
            continue;
        };
        let pictures = projection.offscreen.pictures(&mark(direction(degrees)), Content::Tiles(&tiles)).unwrap();
        let drawn = centroid(&pictures[0], 1, |_, _| true);
        assert!(drawn.distance(expected) < 0.5, "{keys}: {degrees} is at {drawn}, and not {expected}");
        let [located] = projector.locate([direction(degrees)]).unwrap();
        assert!(located.distance(expected) < 0.1, "{keys}: {degrees} is said to be at {located}, and not {expected}");
        let ray = projector.aim(expected / SIZE, Pose::default()).unwrap();
        assert!(ray.forward().distance(direction(degrees)) < 1e-3, "{keys}: the mouse misses {degrees}");
        found += 1;
    }
    assert!(found >= 8, "{keys}: only {found} marks");
}

fn projection() -> Projection {
    Projection::new(SIZE.as_uvec2().into(), 1)
}

#[test]
fn a_fisheye_has_its_angle_tilt_and_crop() {
    let projection = &mut projection();
    let lit = |point: Vec2| (point.length() < 0.98).then_some(point);
    for (fov_deg, tilt_deg) in [(180.0, 0.0), (165.0, 27.0), (240.0, 0.0), (180.0, 90.0)] {
        assert_marks_are_where_it_says(
            &format!("fov_deg = {fov_deg}\ntilt_deg = {tilt_deg}"),
            WINDOW,
            projection,
            |degrees| {
                lit(in_circle(degrees, tilt_deg, |from_pole| 2.0 * from_pole / fov_deg))
                    .map(|point| SIZE / 2.0 + 360.0 * point)
            },
        );
    }
    // A quarter off the top leaves 4:3, which fills the window.
    assert_marks_are_where_it_says("crop = [0, 0, 0.25, 0]", WINDOW, projection, |degrees| {
        lit(in_circle(degrees, 0.0, |from_pole| from_pole / 90.0)).map(|point| vec2(480.0, 240.0) + 480.0 * point)
    });
    assert_marks_are_where_it_says(
        "projection = 'equisolid'\nturn_deg = 30\nstretch = true",
        WINDOW,
        projection,
        |degrees| {
            let radius = |from_pole: f32| 2f32.sqrt() * (from_pole / 2.0).to_radians().sin();
            lit(in_circle(degrees - vec2(30.0, 0.0), 0.0, radius)).map(|point| SIZE / 2.0 * (1.0 + point))
        },
    );
}

#[test]
fn panoramas_have_the_front_in_the_middle() {
    let projection = &mut projection();
    assert_marks_are_where_it_says("projection = 'equirectangular'", WINDOW, projection, |degrees| {
        Some(SIZE * (0.5 + degrees / vec2(360.0, -180.0)))
    });
    let cylinder = "projection = 'cylindrical'\nfov_deg = 240\nelevations_deg = [-20, 50]";
    assert_marks_are_where_it_says(cylinder, WINDOW, projection, |degrees| {
        let [low, high, height] = [-20.0, 50.0, degrees.y].map(|angle: f32| angle.to_radians().tan());
        Some(SIZE * vec2(0.5 + degrees.x / 240.0, (high - height) / (high - low)))
    });
}

#[test]
fn a_mirror_domes_mesh_samples_the_fisheye() {
    let projection = &mut projection();
    // One cell, which shears the fisheye and turns it upside down.
    std::fs::write(
        projection.folder.path().join("warp"),
        "2\n2 2\n-1.2 -1 0 1 1\n0.8 -1 1 1 1\n-0.8 1 0 0 1\n1.2 1 1 0 1",
    )
    .unwrap();
    let window = "size = [960, 720]\nviewport = [{ dome = 'it', warp = 'warp', warp_format = 'bourke' }]";
    assert_marks_are_where_it_says("", window, projection, |degrees| {
        let point = in_circle(degrees, 0.0, |from_pole| from_pole / 90.0);
        (point.length() < 0.98).then(|| SIZE / 2.0 + 360.0 * vec2(point.x + 0.2 * point.y, -point.y))
    });
}

#[test]
fn only_the_faces_that_are_needed_are_drawn_and_no_seam_shows() {
    let projection = &mut projection();
    let grey = all_round(Vec4::splat(0.5));
    let everywhere = |_: Vec2| true;
    let in_circle = |pixel: Vec2| pixel.distance(SIZE / 2.0) < 359.0;
    type IsLit<'a> = &'a dyn Fn(Vec2) -> bool;
    let cases: [(&str, usize, IsLit); 6] = [
        ("fov_deg = 80", 1, &in_circle),
        ("", 4, &in_circle),
        ("fov_deg = 181\ntilt_deg = 25", 5, &in_circle),
        ("fov_deg = 360", 6, &in_circle),
        ("projection = 'cylindrical'", 4, &everywhere),
        ("projection = 'equirectangular'", 6, &everywhere),
    ];
    for (keys, faces, is_lit) in cases {
        let room = room(keys);
        assert_eq!(projection.projector(&room, WINDOW).tiles(&Viewpoint::default(), 0).len(), faces, "{keys}");
        let picture: RgbImage = projection.show_in(&room, WINDOW, head_at(Vec3::ZERO), &grey).remove(0);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let place = vec2(x as f32, y as f32) + 0.5;
            if is_lit(place) {
                assert!(pixel[1].abs_diff(188) <= 1, "{keys}: {pixel:?} at {place}");
            } else if place.distance(SIZE / 2.0) > 361.0 {
                assert_eq!(pixel[1], 0, "{keys}: at {place}");
            }
        }
    }
}

#[test]
fn the_halls_horizon_is_raised_level_all_round_and_small_shapes_keep_their_proportions() {
    let projection = &mut projection();
    for (tilt_deg, horizon_deg) in [(0.0, 35.0), (20.0, 15.0), (90.0, 0.0)] {
        let room = room(&format!("tilt_deg = {tilt_deg}"));
        let fit = Fit::of(&room);
        let projector = Projector::load(&room, &room.windows[0], fit, projection.folder.path()).unwrap();
        let tiles = projector.tiles(&Viewpoint { has_horizon: true, ..Viewpoint::default() }, 0);
        for azimuth_deg in [-60.0, 0.0, 75.0] {
            let scene = mark(direction(vec2(azimuth_deg, 0.0)));
            let drawn =
                centroid(&projection.offscreen.pictures(&scene, Content::Tiles(&tiles)).unwrap()[0], 1, |_, _| true);
            let expected = SIZE / 2.0
                + 360.0 * in_circle(vec2(azimuth_deg + 1e-3, horizon_deg), tilt_deg, |from_pole| from_pole / 90.0);
            assert!(drawn.distance(expected) < 0.6, "tilted by {tilt_deg}°: {drawn}, and not {expected}");

            let way = direction(vec2(azimuth_deg, 20.0));
            let steps =
                [Quat::from_rotation_y(0.01 / 20f32.to_radians().cos()) * way, direction(vec2(azimuth_deg, 20.573))];
            let [across, up] = steps.map(|step| fit.aim.in_room(step).distance(fit.aim.in_room(way)));
            assert!((across / up - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_dome_that_cannot_be_drawn_is_refused_with_its_line() {
    for (keys, window, sign) in [
        ("fov_deg = 0", WINDOW, "line 1: the dome `it` needs a `fov_deg`"),
        ("tilt_deg = nan", WINDOW, "`tilt_deg`"),
        ("crop = [0.5, 0.5, 0, 0]", WINDOW, "leaves no picture"),
        ("projection = 'cylindrical'\nelevations_deg = [0, 90]", WINDOW, "80 on a cylinder"),
        ("", "viewport = [{ dome = 'its' }]", "line 4: this window shows the dome `its`"),
        ("", "viewport = [{ wall = 'it' }]", "write `dome = \"it\"`"),
        ("", "stereo = 'anaglyph'\nviewport = [{ dome = 'it' }]", "anaglyph"),
        ("", "operator = true", "at least one for the room"),
    ] {
        let complaint = Calibration::parse(&format!("[[dome]]\nname = 'it'\n{keys}\n[[window]]\n{window}"))
            .unwrap_err()
            .to_string();
        assert!(complaint.contains(sign), "{complaint}");
    }
}
