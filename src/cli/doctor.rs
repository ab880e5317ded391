//! What this machine offers, and what to do about what it lacks.

use std::io::Write;

use anyhow::{Result, ensure};
use ash::vk;

use crate::display::headset::Runtime;
use crate::render::{DRIVER_ADVICE, Instance, Loader};

pub fn report() -> Result<()> {
    let out = &mut std::io::stdout().lock();
    let devices = Instance::new(&Loader, &[]).and_then(|instance| instance.devices());
    match &devices {
        Err(error) => writeln!(out, "Vulkan: {error:#}")?,
        Ok(devices) => devices.iter().try_for_each(|(_, device)| writeln!(out, "Vulkan: {}", describe(device)))?,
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
                writeln!(out, "        {name}: {}", if offered { "yes".into() } else { format!("no; {otherwise}") })?;
            }
        }
    }
    let has_screen = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    writeln!(
        out,
        "Screen: {}",
        if has_screen { "yes" } else { "none; `simulate`, `render` and `export` work without one" }
    )?;
    ensure!(
        devices.is_ok_and(|devices| devices.iter().any(|(_, device)| device.api_version >= vk::API_VERSION_1_3)),
        "nothing here can draw; {DRIVER_ADVICE}"
    );
    Ok(())
}

fn describe(device: &vk::PhysicalDeviceProperties) -> String {
    let advice = match device.device_type {
        _ if device.api_version < vk::API_VERSION_1_3 => "; too old, since 1.3 is needed: update its driver",
        vk::PhysicalDeviceType::CPU => "; it draws in software, which suits pictures but is too slow for a headset",
        _ => "",
    };
    let name = device.device_name_as_c_str().unwrap_or_default().to_string_lossy();
    format!(
        "{name}, version {}.{}{advice}",
        vk::api_version_major(device.api_version),
        vk::api_version_minor(device.api_version)
    )
}
