//! What this machine offers, and what to do about what it lacks.

use std::io::Write;

use anyhow::{Result, ensure};
use ash::vk;

use crate::desktop::display::headset::Runtime;
use crate::vulkan::{DRIVER_ADVICE, Instance, Loader};

pub fn report() -> Result<()> {
    let mut out = std::io::stdout().lock();
    let devices = Instance::new(&Loader, &[]).and_then(|instance| instance.devices());
    match &devices {
        Err(error) => writeln!(out, "Vulkan: {error:#}")?,
        Ok(devices) => {
            for (_, device) in devices {
                writeln!(out, "Vulkan: {}", describe(device))?;
            }
        }
    }
    match Runtime::find() {
        Err(error) => writeln!(out, "OpenXR: {error:#}\n        The window and the other commands work without it.")?,
        Ok(runtime) => {
            writeln!(out, "OpenXR: {}", runtime.describe()?)?;
            let extensions = &runtime.extensions;
            for (offered, name, otherwise) in [
                (
                    extensions.khr_composition_layer_depth,
                    "depth for reprojection",
                    "late frames will judder a little more",
                ),
                (extensions.ext_hand_interaction || extensions.ext_hand_tracking, "bare hands", "use controllers"),
                (extensions.ext_user_presence, "presence", "recentre the headset for each new visitor"),
            ] {
                if offered {
                    writeln!(out, "        {name}: yes")?;
                } else {
                    writeln!(out, "        {name}: no; {otherwise}")?;
                }
            }
        }
    }
    if has_screen() {
        writeln!(out, "Screen: yes")?;
    } else {
        writeln!(out, "Screen: none; `simulate`, `render` and `export` work without one")?;
    }
    let can_draw =
        devices.is_ok_and(|devices| devices.iter().any(|(_, device)| device.api_version >= vk::API_VERSION_1_3));
    ensure!(can_draw, "nothing here can draw; {DRIVER_ADVICE}");
    Ok(())
}

/// Systems other than Linux are assumed to have a screen.
fn has_screen() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn describe(device: &vk::PhysicalDeviceProperties) -> String {
    let advice = if device.api_version < vk::API_VERSION_1_3 {
        "; too old, since 1.3 is needed: update its driver"
    } else if device.device_type == vk::PhysicalDeviceType::CPU {
        "; it draws in software, which suits pictures but is too slow for a headset"
    } else {
        ""
    };
    let name = device.device_name_as_c_str().unwrap_or_default().to_string_lossy();
    format!(
        "{name}, version {}.{}{advice}",
        vk::api_version_major(device.api_version),
        vk::api_version_minor(device.api_version)
    )
}
