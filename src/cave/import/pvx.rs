//! ParaView's `.pvx`: a `Machine` for each display.

use anyhow::{Context, Result};
use glam::DVec3;

use super::{Element, Imported, attribute, within};
use crate::cave::{Stereo, Viewport, Window};

const USUAL_EYE_SEPARATION: f64 = 0.065;
const CARRIED: [&str; 8] =
    ["Name", "LowerLeft", "LowerRight", "UpperRight", "Geometry", "StereoType", "FullScreen", "ShowBorders"];

pub fn read(root: Element, imported: &mut Imported) -> Result<()> {
    let server = within(root, "Process").find(|process| attribute(*process, "Type") == Some("server"));
    let process = server.or(within(root, "Process").last()).unwrap_or(root);
    for machine in within(process, "Machine") {
        let name = attribute(machine, "Name").unwrap_or_default();
        let corner = |key| {
            attribute(machine, key)
                .map(|text| {
                    point(text).with_context(|| format!("`{key}` of the machine `{name}` is not three numbers"))
                })
                .transpose()
        };
        let (Some(lower_left), Some(lower_right), Some(upper_right)) =
            (corner("LowerLeft")?, corner("LowerRight")?, corner("UpperRight")?)
        else {
            imported.note(format!("the machine `{name}` lacks a corner, and is left out"));
            continue;
        };
        for other in machine.attributes().filter(|other| !CARRIED.contains(&other.name())) {
            imported.note(format!("`{}=\"{}\"` is not carried over", other.name(), other.value()));
        }
        let wall = imported.wall(name, [lower_left, lower_right, lower_left + upper_right - lower_right])?;
        let height = 720.0 * upper_right.distance(lower_right)
            / lower_left.distance(lower_right).max(upper_right.distance(lower_right));
        let width = height * lower_left.distance(lower_right) / upper_right.distance(lower_right);
        let (size, position) = match attribute(machine, "Geometry") {
            Some(text) => geometry(text).with_context(|| format!("the `Geometry` of `{name}` is not WxH+X+Y"))?,
            None => ([width, height].map(|side| (side as u32).max(1)), None),
        };
        let is_on = |key| attribute(machine, key).is_some_and(|value| value != "0" && value != "false");
        let window = Window {
            size,
            position,
            fullscreen: is_on("FullScreen"),
            border: is_on("ShowBorders") || position.is_none(),
            stereo: stereo(attribute(machine, "StereoType").unwrap_or_default(), imported),
            viewports: vec![Viewport { wall, ..Viewport::default() }],
            ..Window::default()
        };
        imported.calibration.windows.push(window);
    }
    let separation = within(process, "EyeSeparation")
        .chain(within(root, "EyeSeparation"))
        .find_map(|element| attribute(element, "Value"));
    imported.calibration.viewer.eye_separation_m =
        separation.map_or(Ok(USUAL_EYE_SEPARATION), str::parse).context("`EyeSeparation` is not a number")?;
    if within(root, "Viewer").next().is_some() {
        imported.note("independent viewers are not carried over: there is one viewer");
    }

    // The origin is on the floor in some rooms and at the head in others.
    let walls = &imported.calibration.walls;
    let stands_on_origin = walls.iter().flat_map(|wall| wall.corners()).all(|corner| corner.y > -0.05);
    let mut viewer = DVec3::Y * if stands_on_origin { 1.6 } else { 0.0 };
    for wall in walls.iter().filter(|wall| wall.distance_m(viewer.as_vec3()).abs() < 0.1).take(1).collect::<Vec<_>>() {
        viewer += (wall.axes().z_axis * wall.size_m().x).as_dvec3();
    }
    imported.calibration.viewer.position_m = viewer;
    imported.note(format!("the file gives no unit and no head: metres are assumed, with the viewer at {viewer:.2}"));
    imported.note("machines' names need not be hosts, so every window is on one PC; for several, give each window a `node` and add a `[cluster]`");
    Ok(())
}

fn point(text: &str) -> Option<DVec3> {
    let numbers: Vec<f64> = text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    <[f64; 3]>::try_from(numbers).ok().map(DVec3::from)
}

fn geometry(text: &str) -> Option<([u32; 2], Option<[i32; 2]>)> {
    let spaced = text.replace(['x', '+'], " ").replace('-', " -");
    match spaced.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>()?[..] {
        [width, height] => Some(([width as u32, height as u32], None)),
        [width, height, x, y] => Some(([width as u32, height as u32], Some([x, y]))),
        _ => None,
    }
}

fn stereo(name: &str, imported: &mut Imported) -> Stereo {
    match name {
        "" | "None" => Stereo::Mono,
        "Left" => Stereo::Left,
        "Right" => Stereo::Right,
        "Crystal Eyes" => Stereo::QuadBuffer,
        "SplitViewportHorizontal" => Stereo::SideBySide,
        "Anaglyph" | "Red-Blue" => Stereo::Anaglyph,
        "Interlaced" => Stereo::RowInterlaced,
        other => {
            imported.note(format!("`{other}` stereo is not supported, so that window is mono"));
            Stereo::Mono
        }
    }
}
