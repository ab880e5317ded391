mod domes;
mod fits;
mod imports;

use std::io::{Cursor, Write};
use std::path::Path;

use fastrand::Rng;
use glam::{Affine3A, DQuat, DVec3, Quat, Vec2, Vec3, Vec4, dvec3, vec2, vec3};
use image::RgbImage;

use super::import::{Folders, import};
use super::*;
use crate::app::tests::{Driver, site};
use crate::app::{self, Action};
use crate::desktop::display::offscreen::Offscreen;
use crate::desktop::files::sample;
use crate::exhibit::placement::{OUTLINE_M, Viewpoint};
use crate::formats::damage::damaged;
use crate::input::Pose;
use crate::scene::material::Ribbon;
use crate::scene::mesh::Mesh;
use crate::scene::{Content, Draw, Material, Scene};
use crate::stations::StationId;
use crate::vulkan::{FASTEST, Gpu, Options};

const EXAMPLES: [&str; 4] = [
    include_str!("../../../../calibration/theatre.toml"),
    include_str!("../../../../calibration/television.toml"),
    include_str!("../../../../calibration/powerwall.toml"),
    include_str!("../../../../calibration/cluster.toml"),
];

fn folders() -> Folders<'static> {
    Folders { source: Path::new("/absent"), unpacked: Path::new("unpacked") }
}

fn theatre() -> Calibration {
    Calibration::parse(EXAMPLES[0]).unwrap()
}

/// One window of the theatre, drawn with no screen.
struct Projection {
    offscreen: Offscreen,
    folder: tempfile::TempDir,
}

impl Projection {
    fn new(size: (u32, u32), layers: u32) -> Projection {
        let gpu = Gpu::new(&FASTEST, &[], &[]).unwrap();
        let options = Options { tiled_layers: [true; 2], sight_size: (8, 8), ..Options::live(&gpu, Offscreen::FORMAT) };
        Projection {
            offscreen: Offscreen::on(&gpu, size, layers, options).unwrap(),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn show(&mut self, window: &str, head: Pose, scene: &Scene) -> Vec<RgbImage> {
        self.show_in(&theatre(), window, head, scene)
    }

    /// With the exhibit's frame as the room's own, as it is in the theatre.
    fn projector(&self, room: &Calibration, window: &str) -> Projector {
        Projector::load(room, &toml::from_str(window).unwrap(), Fit::of(&theatre()), self.folder.path()).unwrap()
    }

    fn show_in(&mut self, room: &Calibration, window: &str, head: Pose, scene: &Scene) -> Vec<RgbImage> {
        let tiles = self.projector(room, window).tiles(&Viewpoint { head, has_horizon: false }, 0);
        self.offscreen.pictures(scene, Content::Tiles(&tiles)).unwrap()
    }
}

fn scene_of(material: Material, placed: Affine3A, colour: Vec4, build: impl FnOnce(&mut Mesh)) -> Scene {
    let mut scene = Scene::default();
    let geometry = scene.dynamic(build);
    scene.add(Draw::new(material, geometry, placed).coloured(colour));
    scene
}

fn spot(at: Vec3) -> Scene {
    scene_of(Material::Board, Affine3A::from_translation(at), Vec4::ONE, |mesh| {
        mesh.append(&Mesh::rectangle(Vec2::splat(0.08)))
    })
}

/// The middle of the light in one channel of the pixels that `within` picks.
fn centroid(picture: &RgbImage, channel: usize, within: impl Fn(u32, u32) -> bool) -> Vec2 {
    let mut sum = Vec3::ZERO;
    for (x, y, pixel) in picture.enumerate_pixels() {
        if within(x, y) {
            let light = fast_srgb8::srgb8_to_f32(pixel[channel]);
            sum += vec3(x as f32 + 0.5, y as f32 + 0.5, 1.0) * light;
        }
    }
    sum.truncate() / sum.z
}

fn head_at(position: Vec3) -> Pose {
    Pose { position, orientation: Quat::IDENTITY }
}

#[test]
fn off_axis_views_have_the_worked_examples_tangents() {
    let floor = Wall {
        name: "".into(),
        lower_left: dvec3(-1.5, 0.0, 1.5),
        lower_right: dvec3(1.5, 0.0, 1.5),
        upper_left: dvec3(-1.5, 0.0, -1.5),
    };
    for (wall, tangents) in [(theatre().wall("front"), [-1.0, 0.5, 0.4, -0.8]), (&floor, [-1.25, 0.625, 1.25, -0.625])]
    {
        let found = Vec4::from(wall.view(vec3(0.5, 1.6, 0.5)).angles.map(f32::tan));
        assert!(found.abs_diff_eq(tangents.into(), 1e-5));
        assert!(wall.view(vec3(0.0, -1.0, -9.0)).clip_from_room().is_finite(), "an eye behind it breaks it");
    }
}

#[test]
fn a_line_is_unbroken_across_seams_from_20_head_positions() {
    const SIZE: (u32, u32) = (600, 480);
    let mut projection = Projection::new(SIZE, 1);
    let mut rng = Rng::with_seed(4);
    let window = "viewport = [{ wall = 'left', area = [0, 0, 0.5, 0.5] }, { wall = 'front', area = [0.5, 0, 0.5, 0.5] }, { wall = 'floor', area = [0.5, 0.5, 0.5, 0.5] }]";
    for _ in 0..20 {
        let head = Pose {
            position: vec3(1.6 * rng.f32() - 0.8, 1.1 + 0.7 * rng.f32(), 1.4 * rng.f32() - 0.6),
            orientation: Quat::from_rotation_y(rng.f32()),
        };
        // One line passes behind the corner, and one behind the front wall's foot. Neither lies in a wall's plane.
        for (seam, direction) in
            [(vec3(-1.5, 1.3, -1.5), vec3(1.0, 0.15, -1.0)), (vec3(0.2, 0.0, -1.5), vec3(0.1, 1.0, -0.6))]
        {
            let middle = head.position.lerp(seam, 1.3);
            let scene = scene_of(Material::Ribbon(Ribbon::LINE), Affine3A::IDENTITY, Vec4::ONE, |mesh| {
                mesh.add_ribbon(&[middle - 0.5 * direction, middle + 0.5 * direction], |_| (0.02, Vec4::ONE))
            });
            let picture = &projection.show(window, head, &scene)[0];
            let is_corner = seam.y > 0.0;
            let [before, after] = if is_corner {
                [299, 300].map(|column| centroid(picture, 1, |x, y| x == column && y < 240).y)
            } else {
                [239, 240].map(|row| centroid(picture, 1, |x, y| y == row && x >= 300).x)
            };
            let expected = if is_corner { 110.0 } else { 470.0 };
            assert!((before - after).abs() < 1.0, "{before} and {after} from {}", head.position);
            assert!((before - expected).abs() < 1.5, "it crosses at {before}");
        }
    }
}

#[test]
fn every_stereo_mode_has_no_disparity_on_the_wall_and_the_true_one_behind_it() {
    let mut flat = Projection::new((600, 480), 1);
    let mut layered = Projection::new((600, 480), 2);
    let head = Pose { position: vec3(0.4, 1.5, 0.5), orientation: Quat::IDENTITY };
    for mode in ["side-by-side", "top-bottom", "anaglyph", "row-interlaced", "quad-buffer", "left"] {
        for (depth_m, swapped) in [(0.0, false), (2.0, false), (2.0, true)] {
            let scene = spot(head.position.lerp(vec3(0.1, 1.2, -1.5), 1.0 + depth_m / 2.0));
            let projection = if mode == "quad-buffer" { &mut layered } else { &mut flat };
            let mut show = |mode: &str| {
                let window = format!("stereo = '{mode}'\nswap_eyes = {swapped}\nviewport = [{{ wall = 'front' }}]");
                projection.show(&window, head, &scene)
            };
            let mut pictures = show(mode);
            if mode == "left" {
                pictures.extend(show("right"));
            }
            let [left, right] = [0, 1].map(|eye| match mode {
                "side-by-side" => 2.0 * centroid(&pictures[0], 1, |x, _| x / 300 == eye).x - 600.0 * eye as f32,
                "top-bottom" => centroid(&pictures[0], 1, |_, y| y / 240 == eye).x,
                "anaglyph" => centroid(&pictures[0], eye as usize, |_, _| true).x,
                "row-interlaced" => centroid(&pictures[0], 1, |_, y| y % 2 == eye).x,
                _ => centroid(&pictures[eye as usize], 1, |_, _| true).x,
            });
            // 200 pixels a metre, and similar triangles.
            let expected = 200.0 * 0.063 * depth_m / (2.0 + depth_m) * if swapped { -1.0 } else { 1.0 };
            assert!(
                (right - left - expected).abs() < 0.4,
                "{mode} at {depth_m} m: {} and not {expected}",
                right - left
            );
        }
    }
}

/// A warp of 4 by 4 nodes. `value` is given each node's place in the grid, from 0 to 1.
fn pfm(value: impl Fn(Vec2) -> Vec2) -> Vec<u8> {
    let mut bytes = b"PF\n4 4\n-1.0\n".to_vec();
    for row in 0..4 {
        for column in 0..4 {
            let node = value(vec2(column as f32, row as f32) / 3.0);
            for number in [node.x, node.y, f32::NAN] {
                bytes.extend(number.to_le_bytes());
            }
        }
    }
    bytes
}

/// A warp that names no format.
fn guessed(bytes: &[u8]) -> anyhow::Result<Mesh> {
    Ok(warp::Warp::parse(bytes, None)?.mesh(None, 1.0))
}

const BOURKE: &str = "2\r\n2 2\r\n-1.25 -1 0 0 1\r\n1.25\t-1 1 0 1\r\n-1.25 0 0 1 1\r\n1.25 0 1 1 1\r\n";

#[test]
fn warps_move_the_picture_as_their_formats_say() {
    let mut projection = Projection::new((300, 240), 1);
    // The spot is a quarter of the way across the wall, and a quarter of the way down.
    for (file, mirror, expected) in [
        (BOURKE.into(), false, (75.0, 150.0)),
        (BOURKE.into(), true, (225.0, 150.0)),
        (pfm(|share| vec2(0.5 * share.x, 1.0 - share.y)), false, (150.0, 60.0)),
        (pfm(|_| vec2(0.1, 0.1)), false, (105.0, 36.0)),
    ] {
        std::fs::write(projection.folder.path().join("warp"), file).unwrap();
        let window = format!("viewport = [{{ wall = 'front', warp = 'warp', mirror = [{mirror}, false] }}]");
        let pictures = projection.show(&window, head_at(Vec3::Y), &spot(vec3(-0.75, 1.8, -1.5)));
        let found = centroid(&pictures[0], 1, |_, _| true);
        assert!(found.distance(expected.into()) < 0.6, "{found} is not {expected:?}");
    }
}

#[test]
fn a_bourke_mesh_fills_its_viewport_and_leaves_out_cells_with_an_unused_node() {
    // 5 by 3 nodes, with x from -1.6 to 1.6. The lower left node has a negative intensity, and the upper right
    // one samples outside the picture. Each removes one of the 8 cells.
    let mesh = guessed(include_bytes!("../../../../tests/inputs/cave/bourke.data")).unwrap();
    assert_eq!(mesh.triangles.len(), 2 * 6);
    assert_eq!((mesh.bounds().low, mesh.bounds().high), (vec3(-1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0)));
    assert_eq!(mesh.uv_at(vec2(-0.75, 0.75)), None);
    assert_eq!(mesh.uv_at(vec2(0.75, -0.75)), None);
    // In the file's terms this point is x = 0.4, half way from u = 0.5 to 0.8, and y = 0.25, where v = 0.625.
    let uv = mesh.uv_at(vec2(0.25, -0.25)).unwrap();
    assert!(uv.abs_diff_eq(vec2(0.65, 1.0 - 0.625), 1e-5), "{uv}");

    if let Some(dome) = sample("cave/sgct/mesh/standard_16x9.data") {
        let mesh = guessed(&dome).unwrap();
        let whole = 2 * 99 * 59;
        assert!((whole / 2..=whole).contains(&mesh.triangles.len()));
        assert!(mesh.bounds().high.x <= 1.0);
    }
}

#[test]
fn blend_and_black_level_maps_act_in_linear_light() {
    let mut projection = Projection::new((64, 48), 1);
    for (name, value) in [("blend.png", 186), ("black.png", 64)] {
        image::GrayImage::from_pixel(4, 4, image::Luma([value])).save(projection.folder.path().join(name)).unwrap();
    }
    let window =
        "viewport = [{ wall = 'front', blend = 'blend.png', black_level = 'black.png', map_gammas = [2.2, 2.0] }]";
    for colour in [0.0, 0.6] {
        let wall = scene_of(Material::Board, Affine3A::from_translation(Vec3::NEG_Z), Vec4::splat(colour), |mesh| {
            mesh.append(&Mesh::rectangle(Vec2::splat(9.0)))
        });
        let alpha = (186f32 / 255.0).powf(2.2);
        let beta = (64f32 / 255.0).powi(2);
        let expected = 255.0 * (1.055 * (colour * alpha * (1.0 - beta) + beta).powf(1.0 / 2.4) - 0.055);
        let pictures = projection.show(window, head_at(Vec3::Y), &wall);
        let green = f32::from(pictures[0][(30, 20)][1]);
        assert!((green - expected).abs() < 2.0);
    }
}

#[test]
fn the_examples_raise_no_warning_and_the_exhibit_lands_on_their_walls() {
    for calibration in EXAMPLES.map(|text| Calibration::parse(text).unwrap()) {
        assert_eq!(check::warnings(&calibration, Fit::find(&calibration)), [""; 0]);
        let placement = Fit::find(&calibration).unwrap().placement;
        let eye = calibration.viewer.position_m.as_vec3();
        let mut driver = Driver::new(app::Options { placement: Some(placement), ..app::Options::new(site().into()) });
        driver.act(Action::GoTo(StationId::Near));
        let snapshot = driver.snapshot();
        let corners = snapshot.panels.iter().flat_map(|panel| {
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| panel.in_room(corner * panel.layout.size))
        });
        let others = [snapshot.exhibit.object_in_room(), placement.room_from_visitor().transform_point3(OUTLINE_M[0])];
        for point in corners.chain(others) {
            let lands = |wall: &Wall| {
                let clip = wall.view(eye).clip_from_room() * (point * placement.room_scale).extend(1.0);
                clip.x.abs().max(clip.y.abs()) < 1.03 * clip.w
            };
            assert!(calibration.walls.iter().any(lands), "{point} is off the walls of {}", calibration.walls[0].name);
        }
    }
}

#[test]
fn likely_mistakes_are_warned_of_and_impossible_ones_name_their_line() {
    for (old, new, sign) in [
        ("0.72", "720.0", "millimetres"),
        ("1.2, 1.5]", "1.2, -1.5]", "behind it"),
        ("upper_left = [-0.72", "upper_left = [0.72", "out of order"),
        ("0.063", "63.0", "eye separation"),
    ] {
        let room = Calibration::parse(&EXAMPLES[1].replace(old, new)).unwrap();
        let warnings = check::warnings(&room, Fit::find(&room));
        assert!(warnings.iter().any(|warning| warning.contains(sign)), "{warnings:?}");
    }
    for (old, new, signs) in [
        ("wall = \"television\"", "wall = \"televison\"", ["line 14", "`television`"]),
        ("1.605", "0.795", ["line 8", "no area"]),
        ("1.605", "nan", ["line 8", "not a place"]),
        ("\"side-by-side\" #", "\"sbs\" #", ["line 17", "row-interlaced"]),
        ("[viewer]", "[cluster]\naddress = '0.0.0.0:1'\n[viewer]", ["line 4", "secret_file"]),
    ] {
        let complaint = Calibration::parse(&EXAMPLES[1].replace(old, new)).unwrap_err().to_string();
        assert!(signs.iter().all(|sign| complaint.contains(sign)), "{complaint}");
    }
}

#[test]
fn alignment_recovers_a_motion_and_refuses_what_is_none() {
    let mut rng = Rng::with_seed(6);
    let marks = align::marks(&theatre());
    let rotation = DQuat::from_scaled_axis(dvec3(0.3, -2.0, 0.2));
    let offset_m = dvec3(0.4, -1.0, 2.0);
    let mut touched = |scale: f64| {
        let mut pairs = Vec::new();
        for &(_, mark) in &marks {
            let noise = dvec3(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5) * 0.004;
            pairs.push([scale * (rotation.inverse() * (mark - offset_m)) + noise, mark]);
        }
        pairs
    };
    let found = align::solve(&touched(1.0)).unwrap();
    assert!(found.rotation.angle_between(rotation) < 0.003);
    assert!(found.offset_m.distance(offset_m) < 0.006);
    assert!(found.rms_m < 0.003);
    let saved = found.written_into(EXAMPLES[2]).unwrap();
    assert!(saved.contains("# DTrack's"));
    let saved_tracker = Calibration::parse(&saved).unwrap().tracker.unwrap();
    assert!(saved_tracker.offset_m.distance(found.offset_m) < 1e-5);

    assert!(align::solve(&touched(1000.0)).unwrap_err().to_string().contains("metres_per_unit"));
    let mut muddled = touched(1.0);
    let first = muddled[0][0];
    muddled[0][0] = muddled[1][0];
    muddled[1][0] = first;
    assert!(align::solve(&muddled).unwrap_err().to_string().contains("disagree"));
    assert!(align::solve(&[0.0, 1.0, 2.0].map(|x| [DVec3::X * x; 2])).unwrap_err().to_string().contains("in a line"));
}

const OLDER_SGCT: &str = r#"{ "masterAddress": "a", "nodes": [{ "address": "a", "windows": [{ "stereo": "top_bottom_inverted", "viewports": [
    { "pos": { "x": 0, "y": 0 }, "size": { "x": 1, "y": 0.25 }, "eye": "left", "projection": { "type": "PlanarProjection",
      "fov": { "hFov": 90, "vFov": 90 }, "distance": 2, "orientation": { "yaw": 90, "pitch": 0, "roll": 0 } } }] }] }],
  "users": [{ "eyeSeparation": 0.07, "tracking": { "tracker": "t", "device": "head" } }],
  "trackers": [{ "name": "t", "scale": 0.001, "devices": [{ "name": "head", "sensors": [{ "vrpnAddress": "Iotracker@localhost", "id": 2 }] },
    { "name": "wand", "sensors": [{ "vrpnAddress": "Iotracker@localhost", "id": 3 }], "buttons": [{ "vrpnAddress": "Wii@tcp://localhost:4000", "count": 4 }] }] }] }"#;

#[test]
fn sgct_in_its_older_spelling_keeps_its_wall_stereo_and_trackers() {
    let calibration = import(format!("\u{feff}{OLDER_SGCT}").as_bytes(), &folders()).unwrap().calibration;
    let wall = &calibration.walls[0];
    let window = &calibration.windows[0];
    let tracker = calibration.tracker.as_ref().unwrap();
    assert_eq!(
        [wall.lower_left, wall.lower_right, wall.upper_left],
        [dvec3(2.0, -2.0, -2.0), dvec3(2.0, -2.0, 2.0), dvec3(2.0, 2.0, -2.0)]
    );
    assert!(window.swap_eyes);
    assert_eq!(window.stereo, Stereo::TopBottom);
    assert_eq!(window.viewports[0].area, [0.0, 0.75, 1.0, 0.25]);
    assert_eq!(calibration.viewer.eye_separation_m, 0.07);
    assert_eq!(tracker.metres_per_unit, 0.001);
    assert_eq!(tracker.head.as_ref().unwrap().sensor, Some(2));
    assert_eq!(tracker.right.as_ref().unwrap().addresses()[1].to_string(), "vrpn://localhost:4000/Wii");
    assert_eq!(Calibration::parse(&toml::to_string(&calibration).unwrap()).unwrap(), calibration);
}

fn mpcdi_archive() -> Vec<u8> {
    let options = zip::write::SimpleFileOptions::default();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("mpcdi.xml", options).unwrap();
    archive.write_all(include_bytes!("../../../../tests/inputs/cave/mpcdi-frustum.xml")).unwrap();
    archive.start_file("side.pfm", options).unwrap();
    archive.write_all(&pfm(|share| share)).unwrap();
    archive.finish().unwrap().into_inner()
}

/// Imports damaged copies, and checks the first few that are accepted. Nothing may panic.
fn import_damaged_copies(bytes: &[u8], rng: &mut Rng) {
    const COPIES: usize = 400;
    let accepted: Vec<_> = (0..COPIES).filter_map(|_| import(&damaged(bytes, rng), &folders()).ok()).collect();
    assert!(accepted.len() < COPIES, "no damage was noticed");
    for imported in accepted.iter().take(8) {
        let found = Fit::find(&imported.calibration);
        check::report(&imported.calibration, found, &Default::default());
        check::warnings(&imported.calibration, found);
    }
}

#[test]
fn no_bytes_make_an_importer_panic() {
    let archive = mpcdi_archive();
    let rooms: [&[u8]; 7] = [
        include_bytes!("../../../../tests/inputs/cave/dome-fisheye-with-menu.json"),
        include_bytes!("../../../../tests/inputs/cave/sgct-cluster.json"),
        include_bytes!("../../../../tests/inputs/cave/sgct-corner.xml"),
        include_bytes!("../../../../tests/inputs/cave/paraview-floor.pvx"),
        include_bytes!("../../../../tests/inputs/cave/mpcdi-flat.xml"),
        include_bytes!("../../../../tests/inputs/cave/mpcdi-frustum.xml"),
        &archive,
    ];
    for bytes in rooms {
        import(bytes, &folders()).expect("the undamaged room imports");
        import_damaged_copies(bytes, &mut Rng::with_seed(9));
    }

    let rng = &mut Rng::with_seed(8);
    let samples = [
        "sgct/VRArenaStereo.xml",
        "pvx/LeftRightDeprecated.pvx",
        "mpcdi/Cube-mapping.mpcdi.xml",
        "mpcdi/correction_mesh.mpcdi",
    ];
    for name in samples {
        if let Some(bytes) = sample(&format!("cave/{name}")) {
            import_damaged_copies(&bytes, rng);
        }
    }
    import_damaged_copies(OLDER_SGCT.as_bytes(), rng);
    // Any result will do here, short of a panic.
    for _ in 0..1500 {
        if guessed(&damaged(BOURKE.as_bytes(), rng)).is_err() {
            let _ = guessed(&damaged(&pfm(|share| share), rng));
        }
        let _ = Calibration::parse(&String::from_utf8_lossy(&damaged(EXAMPLES[2].as_bytes(), rng)));
    }
    for nested in [
        "<pvx>".repeat(100_000),
        "<pvx a='/>'>".repeat(100_000),
        format!("<Cluster>{}{}</Cluster>", "<a><!--</b>-->".repeat(100_000), "</a>".repeat(100_000)),
        "[".repeat(100_000),
        "2 16000 1000 1 2".into(),
    ] {
        assert!(import(nested.as_bytes(), &folders()).is_err());
        assert!(guessed(nested.as_bytes()).is_err());
    }
}
