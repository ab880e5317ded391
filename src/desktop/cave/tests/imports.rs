//! What is imported is drawn as its own tool would draw it.

use std::path::Path;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use image::RgbImage;
use serde_json::{Value, json};

use super::{Projection, centroid, head_at, scene_of, spot};
use crate::desktop::cave::import::{Folders, Imported, import};
use crate::desktop::cave::{Calibration, Projection as Mapping, Stereo};
use crate::scene::mesh::Mesh;
use crate::scene::{Material, Scene};

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs/cave");

fn imported(bytes: impl AsRef<[u8]>, folder: &Path) -> anyhow::Result<Imported> {
    import(bytes.as_ref(), &Folders { source: folder, unpacked: Path::new("unpacked") })
}

fn input(name: &str) -> anyhow::Result<Imported> {
    imported(std::fs::read(Path::new(INPUTS).join(name)).unwrap(), Path::new(INPUTS))
}

fn sgct(windows: Value, folder: &Path) -> anyhow::Result<Imported> {
    imported(json!({ "nodes": [{ "address": "a", "windows": windows }] }).to_string(), folder)
}

fn with_projection(projection: Value) -> anyhow::Result<Imported> {
    sgct(json!([{ "viewports": [{ "projection": projection }] }]), Path::new(INPUTS))
}

fn planar(yaw_deg: f32) -> Value {
    json!({ "type": "PlanarProjection", "fov": { "hfov": 90, "vfov": 90 }, "orientation": { "yaw": yaw_deg } })
}

/// Its first window, after it has been saved and read again.
fn drawn(room: &Calibration, scene: &Scene, projection: &mut Projection) -> RgbImage {
    let room = Calibration::parse(&toml::to_string(room).unwrap()).unwrap();
    let window = toml::to_string(&room.windows[0]).unwrap();
    projection.show_in(&room, &window, head_at(room.viewer.position_m.as_vec3()), scene).remove(0)
}

fn white() -> Scene {
    scene_of(Material::Board, Affine3A::IDENTITY, Vec4::ONE, |mesh| mesh.append(&Mesh::ball(Vec3::splat(30.0), 16)))
}

fn middle(picture: &RgbImage) -> Vec2 {
    centroid(picture, 1, |_, _| true)
}

#[test]
fn sgcts_identity_meshes_change_nothing() {
    let projection = &mut Projection::new((480, 270), 1);
    let mut control = input("room-control.json").unwrap().calibration;
    for place in [vec3(-1.9, 2.1, -2.0), vec3(1.2, 0.4, -2.0)] {
        let rooms = [&control, &input("sgct-pfm-identity.json").unwrap().calibration];
        let [plain, warped] = rooms.map(|room| middle(&drawn(room, &spot(place), projection)));
        assert!(plain.distance(warped) < 0.2, "{warped}, and not {plain}");
    }

    let textured = input("texture-mapped-front.json").unwrap().calibration;
    let [left, right, up, down] = textured.walls[0].view(Vec3::ZERO).angles.map(f32::to_degrees);
    assert!(vec2(right - left, up - down).abs_diff_eq(vec2(70.0, 43.0), 0.01));
    control = textured.clone();
    (control.windows[0].viewports[0].warp, control.windows[0].viewports[0].warp_format) = (None, None);
    let [plain, warped] =
        [&control, &textured].map(|room| middle(&drawn(room, &spot(vec3(-1.0, 2.0, -3.0)), projection)));
    assert!(
        textured.windows[0].viewports[0].warp.is_some() && plain.distance(warped) < 0.2,
        "{warped}, and not {plain}"
    );
}

#[test]
fn a_bourke_mesh_keeps_its_width_and_dims_the_encoded_picture_unless_it_names_no_format() {
    let projection = &mut Projection::new((480, 270), 1);
    let mut room = input("bourke-part-width.json").unwrap().calibration;
    let half = projection.folder.path().join("half.data");
    std::fs::write(
        &half,
        std::fs::read_to_string(Path::new(INPUTS).join("part-width.data")).unwrap().replace(" 1\n", " 0.5\n"),
    )
    .unwrap();
    room.windows[0].viewports[0].warp = Some(half);
    let mut width_and_level = |room: &Calibration| {
        let picture = drawn(room, &white(), projection);
        ((0..480).filter(|&x| picture[(x, 100)][1] > 0).count(), picture[(240, 100)][1])
    };
    assert!(matches!(width_and_level(&room), (324, 127 | 128)));
    room.windows[0].viewports[0].warp_format = None;
    assert!(matches!(width_and_level(&room), (480, 187 | 188)));
}

#[test]
fn an_interlaced_windows_bottom_row_is_the_left_eyes() {
    for (top, height, swaps) in [(0, 1080, true), (0, 1081, false), (7, 1080, false)] {
        let window = json!([{ "stereo": "vertical_interlaced", "pos": { "x": 0, "y": top }, "size": { "x": 1920, "y": height },
            "viewports": [{ "projection": planar(0.0) }] }]);
        let pvx = format!(
            "<pvx><Machine Geometry='1920x{height}+0+{top}' StereoType='Interlaced' LowerLeft='-1 -1 -1' LowerRight='1 -1 -1' UpperRight='1 1 -1'/></pvx>"
        );
        for room in [sgct(window, Path::new("")), imported(pvx, Path::new(""))] {
            assert_eq!(room.unwrap().calibration.windows[0].swap_eyes, swaps, "{height} rows from {top}");
        }
    }
}

#[test]
fn a_mirrored_window_is_flipped_whole_before_its_warps_and_with_its_masks() {
    let projection = &mut Projection::new((400, 200), 1);
    let folder = projection.folder.path().to_owned();
    // The left viewport's warp squeezes its picture into its own left half, and its mask halves the light there.
    std::fs::write(folder.join("left.data"), "2\n2 2\n-1 -1 0 0 1\n0 -1 1 0 1\n-1 1 0 1 1\n0 1 1 1 1").unwrap();
    image::GrayImage::from_fn(8, 1, |x, _| image::Luma([if x < 4 { 128 } else { 255 }]))
        .save(folder.join("mask.png"))
        .unwrap();
    let half = json!({ "x": 0.5, "y": 1 });
    let viewports = json!([
        { "size": half, "projection": planar(0.0), "mesh": "left.data", "blendmask": "mask.png" },
        { "size": half, "pos": { "x": 0.5, "y": 0 }, "projection": planar(30.0) },
    ]);
    let window =
        |stereo| json!([{ "size": { "x": 400, "y": 200 }, "mirrorx": true, "stereo": stereo, "viewports": viewports }]);
    let room = sgct(window("none"), &folder).unwrap().calibration;
    // Three quarters of the way across the second wall, and off the first.
    let picture = drawn(&room, &spot(Quat::from_rotation_y(-30f32.to_radians()) * vec3(1.0, 0.0, -2.0)), projection);
    assert!(middle(&picture).distance(vec2(25.0, 100.0)) < 0.7, "{}", middle(&picture));
    assert_eq!(picture[(25, 100)][1], 255, "the mask's dim half is now on the right");
    let picture = drawn(&room, &spot(vec3(-1.0, 0.0, -2.0)), projection);
    assert!(middle(&picture).distance(vec2(350.0, 100.0)) < 0.7, "{}", middle(&picture));

    let anaglyph = sgct(window("anaglyph_red_cyan"), &folder).unwrap().calibration;
    assert!(anaglyph.windows[0].viewports.iter().all(|viewport| viewport.flip == [false; 2]));
}

#[test]
fn curved_projections_become_domes_and_a_menu_the_operators_window() {
    let room = input("dome-fisheye-with-menu.json").unwrap().calibration;
    assert!(room.walls.is_empty() && room.is_seated() && room.domes[0].field_deg() == 180.0);
    assert_eq!(room.windows.iter().map(|window| window.operator).collect::<Vec<_>>(), [false, true]);

    let dome = |projection| with_projection(projection).unwrap().calibration.domes.remove(0);
    let crop = json!({ "left": 0.1, "right": 0.2, "top": 0.3, "bottom": 0.0 });
    let fisheye = dome(json!({ "type": "FisheyeProjection", "fov": 165, "tilt": 27, "crop": crop, "quality": "2k" }));
    assert_eq!((fisheye.field_deg(), fisheye.tilt_deg, fisheye.crop), (165.0, 27.0, [0.1, 0.2, 0.3, 0.0]));
    let cylinder = dome(json!({ "type": "CylindricalProjection", "heightoffset": -1 }));
    assert_eq!((cylinder.projection, cylinder.elevations_deg), (Mapping::Cylindrical, Some([-45.0, 0.0])));
    assert_eq!(dome(json!({ "type": "EquirectangularProjection" })).projection, Mapping::Equirectangular);

    for window in ["<Viewport><FisheyeProjection fov='200' tilt='30'/></Viewport>", "<Fisheye fov='200' tilt='30'/>"] {
        let xml = format!(
            "<Cluster><Node address='a'><Window><Stereo type='side_by_side'/>{window}</Window></Node></Cluster>"
        );
        let room = imported(xml, Path::new("")).unwrap().calibration;
        assert_eq!(
            (room.domes[0].field_deg(), room.domes[0].tilt_deg, room.windows[0].stereo),
            (200.0, 30.0, Stereo::SideBySide)
        );
    }
}

#[test]
fn a_mirror_with_four_meshes_puts_each_face_where_its_mesh_says() {
    let projection = &mut Projection::new((400, 100), 1);
    let folder = projection.folder.path().to_owned();
    let sides = ["left", "bottom", "right", "top"];
    for (side, left) in sides.iter().zip([-4, -2, 0, 2]) {
        let corners = format!("v {left} -1 0\nv {0} -1 0\nv {0} 1 0\nv {left} 1 0\n", left + 2);
        std::fs::write(
            folder.join(format!("{side}.obj")),
            corners + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4\n",
        )
        .unwrap();
    }
    let geometry: Value = sides.iter().map(|&side| (side, format!("{side}.obj"))).collect();
    let mirror = json!({ "type": "SphericalMirrorProjection", "geometry": geometry });
    let room =
        sgct(json!([{ "size": { "x": 400, "y": 100 }, "viewports": [{ "projection": mirror }] }]), &folder).unwrap();
    assert!(room.calibration.is_seated());
    // Straight ahead is the foot of the front face, so 45° up is its middle.
    for (place, expected) in [
        (vec3(0.0, 2.0, -2.0), vec2(150.0, 50.0)),
        (vec3(0.0, 3.0, -1.0), vec2(150.0, 25.0)),
        (vec3(0.0, 2.0, 2.0), vec2(350.0, 50.0)),
    ] {
        let found = middle(&drawn(&room.calibration, &spot(place), projection));
        assert!(found.distance(expected) < 0.7, "{place} is at {found}");
    }
}

#[test]
fn an_import_that_would_lose_a_screen_fails_and_says_why() {
    let beside_a_wall =
        |window: Value| sgct(json!([{ "viewports": [{ "projection": planar(0.0) }] }, window]), Path::new(INPUTS));
    let fisheye = json!({ "type": "FisheyeProjection" });
    for (outcome, cause) in [
        (
            beside_a_wall(json!({ "viewports": [{ "projection": { "type": "CubemapProjection" } }] })),
            "a CubemapProjection is no picture",
        ),
        (
            beside_a_wall(json!({ "viewports": [{ "projection": fisheye, "mesh": "absent.data" }] })),
            "absent.data is missing",
        ),
        (beside_a_wall(json!({ "viewports": [] })), "no viewport"),
        (sgct(json!([{ "draw3d": false }]), Path::new("")), "each is an operator's"),
        (input("other-ndisplay.json"), "nDisplay, which cannot be imported; write its screens' corners by hand"),
        (imported("section Vrui\n section Desktop\n endsection\nendsection", Path::new("")), "a file of Vrui"),
        (imported("<NumWindows value='1'/>\n<ScreenConfig></ScreenConfig>", Path::new("")), "a file of CalVR"),
        (
            imported("<COCONFIG><GLOBAL><COVER><ScreenConfig/></COVER></GLOBAL></COCONFIG>", Path::new("")),
            "a file of COVISE",
        ),
    ] {
        let complaint = format!("{:#}", outcome.unwrap_err());
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn a_field_that_the_viewer_will_not_get_and_paraviews_options_are_noted() {
    let notes = input("viewer-copied-dome.json").unwrap().notes.join("\n");
    assert!(notes.contains("70° x 43°") && notes.contains("54° x 32°"), "{notes}");
    assert_eq!(input("tilted-channel.json").unwrap().notes, [""; 0]);

    let pvx = "<pvx><Option Name='FullScreen' Value='1'/><UseOffAxisProjection Value='0'/>
        <Machine LowerLeft='-1 -1 -1' LowerRight='1 -1 -1' UpperRight='1 1 -1'/></pvx>";
    let notes = imported(pvx, Path::new("")).unwrap().notes.join("\n");
    assert!(notes.contains("`FullScreen`") && notes.contains("`UseOffAxisProjection`"), "{notes}");
}
