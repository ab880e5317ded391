//! SGCT's configuration, which OpenSpace uses too.

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DQuat, DVec3};
use serde_json::Value;

use super::{Folders, Imported, frustum_corners, turn};
use crate::desktop::cave::{Stereo, Viewport, Window};
use crate::desktop::input::tracker::{Address, Body, Setup};

const USUAL_EYE_SEPARATION_M: f64 = 0.06;
const USUAL_DISTANCE_M: f64 = 10.0;

/// A JSON object whose keys match in any case, since SGCT's versions differ in their capitals.
/// It records the keys that are read, so that the others can be reported.
struct Fields<'a> {
    value: &'a Value,
    read_keys: RefCell<Vec<&'a str>>,
}

impl<'a> Fields<'a> {
    fn of(value: &'a Value) -> Fields<'a> {
        Fields { value, read_keys: RefCell::default() }
    }

    fn get(&self, key: &str) -> Option<&'a Value> {
        let (found, value) = self.value.as_object()?.iter().find(|(other, _)| other.eq_ignore_ascii_case(key))?;
        self.read_keys.borrow_mut().push(found);
        Some(value)
    }

    /// Keeps a key that is not needed out of the notes.
    fn ignore(&self, key: &str) {
        self.get(key);
    }

    fn was_read(&self, key: &str) -> bool {
        self.read_keys.borrow().contains(&key)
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
        let Some(value) = self.get(key) else { return Ok(None) };
        let number = value.as_f64().with_context(|| format!("`{key}` is {:.40}, not a number", value.to_string()))?;
        Ok(Some(number))
    }

    /// A missing key gives zero.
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
        if part.get("w").is_some() {
            return Ok(DQuat::from_array(part.numbers(["x", "y", "z", "w"])?).normalize());
        }
        let [yaw, heading, pitch, roll] = part.numbers(["yaw", "heading", "pitch", "roll"])?;
        for (key, value) in part.value.as_object().into_iter().flatten() {
            if !part.was_read(key) && value.as_f64() != Some(0.0) {
                bail!("an `orientation` has `{key}`; give `yaw`, `pitch` and `roll`, or a quaternion");
            }
        }
        Ok(turn([yaw + heading, pitch, roll]))
    }

    fn note_unread(&self, what: &str, imported: &mut Imported) {
        let keys = self.value.as_object().into_iter().flat_map(|object| object.keys());
        for key in keys.filter(|key| !self.was_read(key)) {
            imported.note(format!("{what}'s `{key}` is not carried over"));
        }
    }
}

pub fn read(json: &Value, folders: &Folders, imported: &mut Imported) -> Result<()> {
    let root = Fields::of(json);
    let nodes = root.list("nodes");
    let master = root.text("masteraddress");
    ensure!(!nodes.is_empty(), "it has no `nodes`, so it is not an SGCT configuration");
    root.ignore("version");
    let mut names: Vec<String> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let address = node.text("address").unwrap_or_default();
        let repeats = address.is_empty() || names.iter().take(1000).any(|name| *name == address);
        names.push(if repeats { format!("{address}-{}", index + 1) } else { address });
        for fields in node.list("windows") {
            let window =
                window(&fields, folders, imported).with_context(|| format!("on the node `{}`", names[index]))?;
            let node = (nodes.len() > 1).then(|| names[index].clone());
            if !window.viewports.is_empty() {
                imported.calibration.windows.push(Window { node, ..window });
            }
        }
        node.ignore("port");
        node.note_unread("a node", imported);
    }
    if nodes.len() > 1 {
        let leader = names.iter().position(|name| Some(name) == master.as_ref()).unwrap_or(0);
        let port = nodes[leader].number("port")?.map(|port| port as u16);
        imported.set_cluster(names.swap_remove(leader), port);
    }

    let users = root.list("users");
    let user = users.first().map_or(Fields::of(&Value::Null), |user| Fields::of(user.value));
    imported.calibration.viewer.position_m = user.vector("pos")?.unwrap_or_default();
    imported.calibration.viewer.eye_separation_m = user.number("eyeseparation")?.unwrap_or(USUAL_EYE_SEPARATION_M);
    if users.len() > 1 {
        imported.note("only the first user is carried over");
    }
    imported.calibration.tracker = tracker(&root.list("trackers"), user.part("tracking"), imported)?;
    user.note_unread("the user", imported);
    root.note_unread("the cluster", imported);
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
    let name = fields.text("name").unwrap_or_default();
    let mirror = ["mirrorx", "mirrory"].map(|key| fields.flag(key).unwrap_or(false));
    for viewport_fields in fields.list("viewports") {
        if let Some(viewport) = viewport(&viewport_fields, &name, folders, imported)? {
            window.viewports.push(Viewport { mirror, ..viewport });
        }
    }
    fields.note_unread("a window", imported);
    Ok(window)
}

fn viewport(fields: &Fields, name: &str, folders: &Folders, imported: &mut Imported) -> Result<Option<Viewport>> {
    let projection = fields.part("projection").unwrap_or(Fields::of(&Value::Null));
    let kind = projection.text("type").unwrap_or("missing projection".into());
    let corners = match kind.to_lowercase().as_str() {
        "projectionplane" => {
            let corner = |key| projection.vector(key)?.with_context(|| format!("a projection plane has no `{key}`"));
            let lower_left = corner("lowerleft")?;
            let upper_left = corner("upperleft")?;
            [lower_left, lower_left + corner("upperright")? - upper_left, upper_left]
        }
        "planarprojection" => planar(&projection)?,
        _ => {
            imported.note(format!("a viewport with a {kind} is not a flat wall, and is left out"));
            return Ok(None);
        }
    };
    let position = fields.vector("pos")?.unwrap_or_default();
    let size = fields.vector("size")?.unwrap_or(DVec3::ONE);
    let mut file = |key: &str, endings: &[&str]| named_file(fields, key, endings, folders, imported);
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
        wall: imported.add_wall(&fields.text("name").unwrap_or(name.into()), corners)?,
        ..Viewport::default()
    };
    if fields.flag("tracked") == Some(false) {
        imported.note("every viewport follows the head, though some are not `tracked`");
    }
    projection.note_unread("a projection", imported);
    fields.note_unread("a viewport", imported);
    Ok(Some(viewport))
}

/// The absolute path of the file that `key` names. A file that is missing or of another kind is noted.
fn named_file(
    fields: &Fields,
    key: &str,
    endings: &[&str],
    folders: &Folders,
    imported: &mut Imported,
) -> Option<PathBuf> {
    let path = folders.source.join(fields.text(key)?.replace('\\', "/"));
    let supported =
        path.extension().is_some_and(|ending| endings.iter().any(|other| ending.eq_ignore_ascii_case(other)));
    if !supported {
        imported.note(format!("the {key} {} is left out; only .{} can be read", path.display(), endings.join(", .")));
        return None;
    }
    if !path.is_file() {
        imported.note(format!("the {key} {} is missing, and is left out", path.display()));
        return None;
    }
    std::path::absolute(path).ok()
}

/// A planar projection's rectangle is made in front of the room's origin, not of the user, and then turned.
fn planar(projection: &Fields) -> Result<[DVec3; 3]> {
    let fov = projection.part("fov").context("a planar projection has no `fov`")?;
    let [across, upright] = fov.numbers(["hfov", "vfov"])?;
    let angle = |key, whole: f64| Ok::<_, anyhow::Error>(fov.number(key)?.unwrap_or(whole / 2.0));
    let angles = [angle("left", across)?, angle("right", across)?, angle("up", upright)?, angle("down", upright)?];
    let distance = projection.number("distance")?.or(fov.number("distance")?).unwrap_or(USUAL_DISTANCE_M);
    let turn = projection.orientation()?;
    let offset = projection.vector("offset")?.unwrap_or_default();
    Ok(frustum_corners(angles, distance)?.map(|corner| turn * corner + offset))
}

/// The user's device is the head, and others with buttons are hands.
fn tracker(trackers: &[Fields], tracking: Option<Fields>, imported: &mut Imported) -> Result<Option<Setup>> {
    let tracker_name = tracking.as_ref().and_then(|tracking| tracking.text("tracker"));
    let head_name = tracking.as_ref().and_then(|tracking| tracking.text("device"));
    let named = trackers.iter().find(|tracker| tracker.text("name") == tracker_name);
    let Some(tracker) = named.or(trackers.first()) else { return Ok(None) };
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
        let name = device.text("name");
        let buttons = address("buttons")?;
        let analogs = address("axes")?;
        let sensor_address = address("sensors")?;
        let slot = if name.is_some() && name == head_name {
            Some(&mut setup.head)
        } else if buttons.is_none() {
            None
        } else if setup.right.is_none() {
            Some(&mut setup.right)
        } else {
            Some(&mut setup.left)
        };
        let free_slot = slot.filter(|slot| slot.is_none());
        match free_slot.zip(sensor_address) {
            Some((slot, address)) => {
                let sensor = device.list("sensors")[0].number("id")?.unwrap_or(0.0) as u32;
                let offset_m = device.vector("offset")?.unwrap_or_default();
                let push_axis = analogs.is_some().then_some(1);
                *slot = Some(Body { buttons, analogs, offset_m, push_axis, ..Body::at(address, sensor) });
                device.note_unread("a device", imported);
            }
            None => imported.note(format!(
                "the device `{}` is neither the head nor a hand, and is left out",
                name.unwrap_or_default()
            )),
        }
    }
    tracker.note_unread("the tracker", imported);
    imported.note("tracker offsets are applied after its rotation; check with `ocularium calibrate align`");
    Ok(Some(setup))
}
