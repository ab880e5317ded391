//! SGCT's configuration, which OpenSpace uses too.

mod fields;
mod tracker;
mod viewport;
pub mod xml;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec4, Vec3};
use serde_json::Value;

use super::{Folders, Imported, interlaced_from_bottom, rounded};
use crate::desktop::cave::{Calibration, Stereo, Viewport, WarpFormat, Window};
use fields::Fields;

const USUAL_EYE_SEPARATION_M: f64 = 0.06;

pub fn read(json: &Value, folders: &Folders, imported: &mut Imported) -> Result<()> {
    let root = Fields::of(json);
    let nodes = root.list("nodes");
    let master = root.text("masteraddress").or(root.text("serveraddress"));
    ensure!(!nodes.is_empty(), "it has no `nodes`, so it is not an SGCT configuration");
    root.ignore("version");

    let users = root.list("users");
    let user = users.first().map_or(Fields::of(&Value::Null), |user| Fields::of(user.value));
    imported.calibration.viewer.position_m = user.vector("pos")?.unwrap_or_default();
    imported.calibration.viewer.eye_separation_m = user.number("eyeseparation")?.unwrap_or(USUAL_EYE_SEPARATION_M);
    if users.len() > 1 {
        imported.note("only the first user is carried over");
    }

    let leader = nodes.iter().position(|node| master.is_some() && node.text("address") == master).unwrap_or(0);
    let mut names: Vec<String> = Vec::new();
    let mut operator = None;
    for (index, node) in nodes.iter().enumerate() {
        let address = node.text("address").unwrap_or_default();
        let repeats = address.is_empty() || names.iter().take(1000).any(|name| *name == address);
        names.push(if repeats { format!("{address}-{}", index + 1) } else { address });
        for fields in node.list("windows") {
            let window =
                window(&fields, folders, imported).with_context(|| format!("on the node `{}`", names[index]))?;
            let window = Window { node: (nodes.len() > 1).then(|| names[index].clone()), ..window };
            match window.operator {
                false => imported.calibration.windows.push(window),
                true if index == leader && operator.is_none() => operator = Some(window),
                true => imported.note("only the leader's first operator window is carried over"),
            }
        }
        node.ignore("port");
        node.note_unread("a node", imported);
    }
    ensure!(
        !imported.calibration.windows.is_empty(),
        "it has no window for the room: each is an operator's, with `draw3d` off"
    );
    imported.calibration.windows.extend(operator);
    if nodes.len() > 1 {
        let port = nodes[leader].number("port")?.map(|port| port as u16);
        imported.set_cluster(names.swap_remove(leader), port);
    }

    imported.calibration.tracker = tracker::read(&root.list("trackers"), user.part("tracking"), imported)?;
    if is_dome_of_walls(&imported.calibration) {
        imported.calibration.viewer.seated = Some(true);
        imported
            .note("its projectors light the zenith and no floor, so it is taken for a dome with a `seated` audience");
    }
    user.note_unread("the user", imported);
    root.note_unread("the cluster", imported);
    Ok(())
}

/// Most large domes have several projectors, each with a flat channel and a warp.
fn is_dome_of_walls(calibration: &Calibration) -> bool {
    let eye = calibration.viewer.position_m.as_vec3();
    let shows = |direction| calibration.walls.iter().any(|wall| wall.place(eye, direction).is_some());
    calibration.tracker.is_none() && calibration.walls.len() > 1 && shows(Vec3::Y) && !shows(Vec3::NEG_Y)
}

fn window(fields: &Fields, folders: &Folders, imported: &mut Imported) -> Result<Window> {
    let mode = fields.text("stereo").unwrap_or_default().to_lowercase();
    let stereo = match mode.trim_end_matches("_inverted") {
        "" | "none" | "no_stereo" => Stereo::Mono,
        "active" | "quadbuffer" => Stereo::QuadBuffer,
        "side_by_side" => Stereo::SideBySide,
        "top_bottom" => Stereo::TopBottom,
        "anaglyph_red_cyan" | "anaglyph_wimmer" => Stereo::Anaglyph,
        // SGCT's name for alternating rows.
        "vertical_interlaced" => Stereo::RowInterlaced,
        other => {
            imported.note(format!("`{other}` stereo is not supported, so that window is mono"));
            Stereo::Mono
        }
    };
    let mut window = Window {
        monitor: fields.number("monitor")?.map(|monitor| monitor as usize),
        fullscreen: fields.flag("fullscreen").unwrap_or(false),
        border: fields.flag("border").or(fields.flag("decorated")).unwrap_or(true),
        position: fields.vector("pos")?.map(|position| position.truncate().as_ivec2().into()),
        size: fields.vector("size")?.map_or(Window::default().size, |size| size.truncate().as_uvec2().into()),
        swap_eyes: mode.ends_with("_inverted"),
        stereo,
        ..Window::default()
    };
    if fields.flag("draw3d") == Some(false) {
        return Ok(Window { operator: true, stereo: Stereo::Mono, swap_eyes: false, ..window });
    }
    let name = fields.text("name").unwrap_or_default();
    for viewport_fields in fields.list("viewports") {
        window.viewports.extend(viewport::read(&viewport_fields, &name, folders, imported)?);
    }
    ensure!(!window.viewports.is_empty(), "a window has no viewport");
    if stereo == Stereo::Anaglyph && window.viewports.iter().any(|viewport| viewport.dome.is_some()) {
        imported.note("a dome cannot be an anaglyph, so that window is mono");
        window.stereo = Stereo::Mono;
    }
    let mirror = ["mirrorx", "mirrory"].map(|key| fields.flag(key).unwrap_or(false));
    // SGCT does not mirror a picture that it mixes from two eyes.
    if mirror.contains(&true) && ![Stereo::Anaglyph, Stereo::RowInterlaced].contains(&stereo) {
        window.viewports = mirrored(&window.viewports, mirror)?;
        window.swap_eyes ^= stereo == Stereo::SideBySide && mirror[0] || stereo == Stereo::TopBottom && mirror[1];
    }
    fields.ignore("draw2d");
    fields.note_unread("a window", imported);
    Ok(interlaced_from_bottom(window))
}

/// SGCT flips a window's whole picture before it warps it. So each viewport's picture goes to the opposite place, and
/// takes the warp and the masks that it finds there.
fn mirrored(viewports: &[Viewport], flip: [bool; 2]) -> Result<Vec<Viewport>> {
    let moved = |viewport: &Viewport| {
        // These meshes come before the flip.
        if viewport.warp_format == Some(WarpFormat::MirrorObj) {
            return Ok(Viewport { mirror: flip, ..viewport.clone() });
        }
        let mut area = viewport.area;
        for axis in (0..2).filter(|&axis| flip[axis]) {
            area[axis] = rounded(1.0 - area[axis] - area[axis + 2]);
        }
        let is_there = |other: &&Viewport| DVec4::from(other.area).abs_diff_eq(area.into(), 1e-3);
        let files = match std::iter::once(viewport).chain(viewports).find(is_there) {
            Some(other) => other.clone(),
            None if [&viewport.warp, &viewport.blend, &viewport.black_level] == [&None; 3] => Viewport::default(),
            None => bail!("a mirrored window has warps or masks, on viewports that are not each other's mirror images"),
        };
        Ok(Viewport {
            wall: viewport.wall.clone(),
            dome: viewport.dome.clone(),
            stereo: viewport.stereo,
            area,
            flip,
            ..files
        })
    };
    viewports.iter().map(moved).collect()
}
