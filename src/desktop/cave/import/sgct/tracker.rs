//! SGCT's VRPN trackers.

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::fields::Fields;
use crate::desktop::cave::import::Imported;
use crate::desktop::input::tracker::{Address, Body, Setup};

/// The user's device is the head, and others with buttons are hands.
pub fn read(trackers: &[Fields], tracking: Option<Fields>, imported: &mut Imported) -> Result<Option<Setup>> {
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
