//! SGCT's configuration, which OpenSpace uses too.

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DQuat, DVec3};
use serde_json::Value;

use super::{Folders, Imported, frustum_corners, turn};
use crate::cave::{Stereo, Viewport, Window};
use crate::input::tracker::{Address, Body, Setup};

const USUAL_EYE_SEPARATION_M: f64 = 0.06;
const USUAL_DISTANCE_M: f64 = 10.0;

/// An object whose keys are found in either spelling. Those that nobody asks for are reported.
struct Fields<'a> {
    value: &'a Value,
    asked: RefCell<Vec<&'a str>>,
}

impl<'a> Fields<'a> {
    fn of(value: &'a Value) -> Fields<'a> {
        Fields { value, asked: RefCell::default() }
    }

    fn get(&self, key: &str) -> Option<&'a Value> {
        let (found, value) = self.value.as_object()?.iter().find(|(other, _)| other.eq_ignore_ascii_case(key))?;
        self.asked.borrow_mut().push(found);
        Some(value)
    }

    fn part(&self, key: &str) -> Option<Fields<'a>> {
        self.get(key).map(Fields::of)
    }

    fn list(&self, key: &str) -> Vec<Fields<'a>> {
        self.get(key).and_then(Value::as_array).into_iter().flatten().map(Fields::of).collect()
    }

    fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.as_str().map_or(value.to_string(), Into::into))
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| *value == true || value.as_f64() == Some(1.0))
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        self.get(key)
            .map(|value| value.as_f64().with_context(|| format!("`{key}` is {:.40}, not a number", value.to_string())))
            .transpose()
    }

    /// Missing ones are zero.
    fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = self.number(key)?.unwrap_or(0.0);
        }
        Ok(values)
    }

    fn vector(&self, key: &str) -> Result<Option<DVec3>> {
        let read = |part: Fields| {
            ensure!(part.value.is_object(), "it needs `x` and `y`");
            part.numbers(["x", "y", "z"]).map(DVec3::from)
        };
        self.part(key).map(read).transpose().with_context(|| format!("in `{key}`"))
    }

    fn orientation(&self) -> Result<DQuat> {
        let Some(part) = self.part("orientation") else { return Ok(DQuat::IDENTITY) };
        Ok(match part.get("w") {
            Some(_) => DQuat::from_array(part.numbers(["x", "y", "z", "w"])?).normalize(),
            None => {
                let [yaw, heading, pitch, roll] = part.numbers(["yaw", "heading", "pitch", "roll"])?;
                let mut others = part.value.as_object().into_iter().flatten();
                if let Some((key, _)) = others
                    .find(|(key, value)| !part.asked.borrow().contains(&key.as_str()) && value.as_f64() != Some(0.0))
                {
                    bail!("an `orientation` has `{key}`; give `yaw`, `pitch` and `roll`, or a quaternion");
                }
                turn([yaw + heading, pitch, roll])
            }
        })
    }

    fn note_the_rest(&self, what: &str, imported: &mut Imported) {
        let keys = self.value.as_object().into_iter().flat_map(|object| object.keys());
        for key in keys.filter(|key| !self.asked.borrow().contains(&key.as_str())) {
            imported.note(format!("{what}'s `{key}` is not carried over"));
        }
    }
}

pub fn read(json: &Value, folders: &Folders, imported: &mut Imported) -> Result<()> {
    let root = Fields::of(json);
    let (nodes, master) = (root.list("nodes"), root.text("masteraddress"));
    ensure!(!nodes.is_empty(), "it has no `nodes`, so it is not an SGCT configuration");
    root.get("version");
    let mut names: Vec<String> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let address = node.text("address").unwrap_or_default();
        let repeats = address.is_empty() || names.iter().take(1000).any(|name| *name == address);
        names.push(if repeats { format!("{address}-{}", index + 1) } else { address });
        for fields in node.list("windows") {
            let window =
                window(&fields, folders, imported).with_context(|| format!("on the node `{}`", names[index]))?;
            let node = (nodes.len() > 1).then(|| names[index].clone());
            imported.calibration.windows.extend((!window.viewports.is_empty()).then_some(Window { node, ..window }));
        }
        node.get("port");
        node.note_the_rest("a node", imported);
    }
    if nodes.len() > 1 {
        let leader = names.iter().position(|name| Some(name) == master.as_ref()).unwrap_or(0);
        imported.cluster(names.swap_remove(leader), nodes[leader].number("port")?.map(|port| port as u16));
    }

    let users = root.list("users");
    let user = users.first().map_or(Fields::of(&Value::Null), |user| Fields::of(user.value));
    imported.calibration.viewer.position_m = user.vector("pos")?.unwrap_or_default();
    imported.calibration.viewer.eye_separation_m = user.number("eyeseparation")?.unwrap_or(USUAL_EYE_SEPARATION_M);
    if users.len() > 1 {
        imported.note("only the first user is carried over");
    }
    imported.calibration.tracker = tracker(&root.list("trackers"), user.part("tracking"), imported)?;
    user.note_the_rest("the user", imported);
    root.note_the_rest("the cluster", imported);
    Ok(())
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
    let (name, mirror) =
        (fields.text("name").unwrap_or_default(), ["mirrorx", "mirrory"].map(|key| fields.flag(key).unwrap_or(false)));
    for fields in fields.list("viewports") {
        window
            .viewports
            .extend(viewport(&fields, &name, folders, imported)?.map(|viewport| Viewport { mirror, ..viewport }));
    }
    fields.note_the_rest("a window", imported);
    Ok(window)
}

fn viewport(fields: &Fields, name: &str, folders: &Folders, imported: &mut Imported) -> Result<Option<Viewport>> {
    let projection = fields.part("projection").unwrap_or(Fields::of(&Value::Null));
    let kind = projection.text("type").unwrap_or("missing projection".into());
    let corners = match kind.to_lowercase().as_str() {
        "projectionplane" => {
            let corner = |key| projection.vector(key)?.with_context(|| format!("a projection plane has no `{key}`"));
            let (lower_left, upper_left) = (corner("lowerleft")?, corner("upperleft")?);
            [lower_left, lower_left + corner("upperright")? - upper_left, upper_left]
        }
        "planarprojection" => planar(&projection)?,
        _ => {
            imported.note(format!("a viewport with a {kind} is not a flat wall, and is left out"));
            return Ok(None);
        }
    };
    let (position, size) = (fields.vector("pos")?.unwrap_or_default(), fields.vector("size")?.unwrap_or(DVec3::ONE));
    let mut file = |key: &str, endings: &[&str]| {
        let path: PathBuf = folders.source.join(fields.text(key)?.replace('\\', "/"));
        let supported =
            path.extension().is_some_and(|ending| endings.iter().any(|other| ending.eq_ignore_ascii_case(other)));
        match (supported, path.is_file()) {
            (true, true) => return std::path::absolute(path).ok(),
            (true, false) => imported.note(format!("the {key} {} is missing, and is left out", path.display())),
            _ => imported.note(format!(
                "the {key} {} is left out; only .{} can be read",
                path.display(),
                endings.join(", .")
            )),
        }
        None
    };
    let pictures = ["png", "jpg", "jpeg"];
    let viewport = Viewport {
        // SGCT measures from the lower left.
        area: [position.x, ((1.0 - position.y - size.y) * 1e6).round() / 1e6 + 0.0, size.x, size.y],
        stereo: match fields.text("eye").as_deref() {
            Some("left") => Some(Stereo::Left),
            Some("right") => Some(Stereo::Right),
            _ => None,
        },
        warp: file("mesh", &["data", "pfm"]),
        blend: file("blendmask", &pictures).or_else(|| file("mask", &pictures)),
        black_level: file("blacklevelmask", &pictures),
        wall: imported.wall(&fields.text("name").unwrap_or(name.into()), corners)?,
        ..Viewport::default()
    };
    if fields.flag("tracked") == Some(false) {
        imported.note("every viewport follows the head, though some are not `tracked`");
    }
    projection.note_the_rest("a projection", imported);
    fields.note_the_rest("a viewport", imported);
    Ok(Some(viewport))
}

/// Its rectangle is made before the room's origin, not the user, and then turned.
fn planar(projection: &Fields) -> Result<[DVec3; 3]> {
    let fov = projection.part("fov").context("a planar projection has no `fov`")?;
    let [across, upright] = fov.numbers(["hfov", "vfov"])?;
    let angle = |key, whole: f64| Ok::<_, anyhow::Error>(fov.number(key)?.unwrap_or(whole / 2.0));
    let angles = [angle("left", across)?, angle("right", across)?, angle("up", upright)?, angle("down", upright)?];
    let distance = projection.number("distance")?.or(fov.number("distance")?).unwrap_or(USUAL_DISTANCE_M);
    let (turn, offset) = (projection.orientation()?, projection.vector("offset")?.unwrap_or_default());
    Ok(frustum_corners(angles, distance)?.map(|corner| turn * corner + offset))
}

/// The user's device is the head, and others with buttons are hands.
fn tracker(trackers: &[Fields], tracking: Option<Fields>, imported: &mut Imported) -> Result<Option<Setup>> {
    let [tracker_name, head_name] =
        ["tracker", "device"].map(|key| tracking.as_ref().and_then(|tracking| tracking.text(key)));
    let Some(tracker) = trackers.iter().find(|tracker| tracker.text("name") == tracker_name).or(trackers.first())
    else {
        return Ok(None);
    };
    if trackers.len() > 1 {
        imported.note("only the user's own tracker is carried over");
    }
    let scale = match tracker.get("scale") {
        Some(scale @ Value::Object(_)) => Fields::of(scale).number("value")?,
        _ => tracker.number("scale")?,
    };
    let mut setup = Setup {
        metres_per_unit: scale.unwrap_or(1.0),
        rotation: tracker.orientation()?,
        offset_m: tracker.vector("offset")?.unwrap_or_default(),
        ..Setup::default()
    };
    for device in tracker.list("devices") {
        let address = |key| {
            let text = device.list(key).first().and_then(|entry| entry.text("vrpnaddress"));
            text.map(|text| text.parse::<Address>().map_err(|error| anyhow!(error))).transpose()
        };
        let (name, buttons, analogs) = (device.text("name"), address("buttons")?, address("axes")?);
        let slot = match (name == head_name && name.is_some(), &buttons, &setup.right) {
            (true, ..) => Some(&mut setup.head),
            (_, Some(_), None) => Some(&mut setup.right),
            (_, Some(_), _) => Some(&mut setup.left),
            _ => None,
        };
        match slot.filter(|slot| slot.is_none()).zip(address("sensors")?) {
            Some((slot, address)) => {
                let sensor = device.list("sensors")[0].number("id")?.unwrap_or(0.0) as u32;
                let (offset_m, push_axis) = (device.vector("offset")?.unwrap_or_default(), analogs.as_ref().map(|_| 1));
                *slot = Some(Body { buttons, analogs, offset_m, push_axis, ..Body::at(address, sensor) });
                device.note_the_rest("a device", imported);
            }
            None => imported.note(format!(
                "the device `{}` is neither the head nor a hand, and is left out",
                name.unwrap_or_default()
            )),
        }
    }
    tracker.note_the_rest("the tracker", imported);
    imported.note("tracker offsets are applied after its rotation; check with `ocularium calibrate align`");
    Ok(Some(setup))
}
