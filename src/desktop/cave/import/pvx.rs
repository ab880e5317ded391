//! ParaView's `.pvx`: a `Machine` for each display.

use anyhow::{Context, Result};
use glam::DVec3;

use super::{Element, Imported, attribute, elements_named, interlaced_from_bottom};
use crate::desktop::cave::{Stereo, Viewport, Window};

const USUAL_EYE_SEPARATION: f64 = 0.065;
/// A machine's attributes that are imported. Any other is noted.
const CARRIED: [&str; 8] =
    ["Name", "LowerLeft", "LowerRight", "UpperRight", "Geometry", "StereoType", "FullScreen", "ShowBorders"];

pub fn read(root: Element, imported: &mut Imported) -> Result<()> {
    let server = elements_named(root, "Process").find(|process| attribute(*process, "Type") == Some("server"));
    let process = server.or(elements_named(root, "Process").last()).unwrap_or(root);
    for machine in elements_named(process, "Machine") {
        let name = attribute(machine, "Name").unwrap_or_default();
        let corner = |key: &str| -> Result<Option<DVec3>> {
            let Some(text) = attribute(machine, key) else { return Ok(None) };
            let corner =
                point(text).with_context(|| format!("`{key}` of the machine `{name}` is not three numbers"))?;
            Ok(Some(corner))
        };
        let corners = [corner("LowerLeft")?, corner("LowerRight")?, corner("UpperRight")?];
        let [Some(lower_left), Some(lower_right), Some(upper_right)] = corners else {
            imported.note(format!("the machine `{name}` lacks a corner, and is left out"));
            continue;
        };
        for other in machine.attributes().filter(|other| !CARRIED.contains(&other.name())) {
            imported.note(format!("`{}=\"{}\"` is not carried over", other.name(), other.value()));
        }
        let wall = imported.add_wall(name, [lower_left, lower_right, lower_left + upper_right - lower_right])?;
        let wall_width = lower_left.distance(lower_right);
        let wall_height = upper_right.distance(lower_right);
        // With no `Geometry`, the window has the wall's shape and 720 pixels on its longer side.
        let height = 720.0 * wall_height / wall_width.max(wall_height);
        let width = height * wall_width / wall_height;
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
        imported.calibration.windows.push(interlaced_from_bottom(window));
    }
    let separation = elements_named(process, "EyeSeparation")
        .chain(elements_named(root, "EyeSeparation"))
        .find_map(|element| attribute(element, "Value"));
    imported.calibration.viewer.eye_separation_m =
        separation.map_or(Ok(USUAL_EYE_SEPARATION), str::parse).context("`EyeSeparation` is not a number")?;
    for option in elements_named(root, "Option") {
        let [name, value] = ["Name", "Value"].map(|key| attribute(option, key).unwrap_or_default());
        imported.note(format!(
            "the `Option` `{name}`, of `{value}`, is not carried over; see a window's `fullscreen` and `border`"
        ));
    }
    if root
        .descendants()
        .any(|node| node.has_tag_name("UseOffAxisProjection") || node.has_attribute("UseOffAxisProjection"))
    {
        imported.note("`UseOffAxisProjection` is not carried over: every wall is drawn off axis");
    }
    if elements_named(root, "Viewer").next().is_some() {
        imported.note("independent viewers are not carried over: there is one viewer");
    }

    // The origin is on the floor in some rooms and at the head in others.
    let walls = &imported.calibration.walls;
    let stands_on_origin = walls.iter().flat_map(|wall| wall.corners()).all(|corner| corner.y > -0.05);
    let mut viewer = DVec3::Y * if stands_on_origin { 1.6 } else { 0.0 };
    // A viewer in the plane of a wall could not see it, so step back by that wall's width.
    if let Some(wall) = walls.iter().find(|wall| wall.distance_m(viewer.as_vec3()).abs() < 0.1) {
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

/// The size and position in X11's `WxH+X+Y`.
fn geometry(text: &str) -> Option<([u32; 2], Option<[i32; 2]>)> {
    let spaced = text.replace(['x', '+'], " ").replace('-', " -");
    let numbers: Vec<i32> = spaced.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    match numbers[..] {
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
