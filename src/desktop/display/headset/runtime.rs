//! The OpenXR runtime and its headset, before any session.

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::{self, Handle};
use openxr as xr;

use crate::vulkan::{Host, Instance};

pub struct Runtime {
    pub instance: xr::Instance,
    pub system: xr::SystemId,
    pub extensions: xr::ExtensionSet,
}

/// A runtime that answers, whether or not it has a headset.
pub(super) struct Connection {
    pub instance: xr::Instance,
    extensions: xr::ExtensionSet,
}

/// On Windows nothing installs the loader, so it is built in.
#[cfg(windows)]
fn loader() -> Result<xr::Entry> {
    Ok(xr::Entry::linked(&())?)
}

#[cfg(not(windows))]
fn loader() -> Result<xr::Entry> {
    // SAFETY: the library is the system's OpenXR loader.
    unsafe { xr::Entry::load(&()) }
        .map_err(|_| anyhow!("the OpenXR loader is missing; install libopenxr-loader1 (Debian, Ubuntu)"))
}

/// The errors say what is missing and what to do.
impl Connection {
    pub fn open() -> Result<Connection> {
        let entry = loader()?;
        let no_runtime = |error| {
            anyhow!(
                "no OpenXR runtime answers ({error}); start the headset's software (SteamVR, Meta Quest Link, Monado) and make it the active runtime"
            )
        };
        let offered = entry.enumerate_extensions().map_err(no_runtime)?;
        ensure!(
            offered.khr_vulkan_enable2,
            "the OpenXR runtime cannot draw with Vulkan; use one that can, such as SteamVR"
        );

        let mut extensions = xr::ExtensionSet::default();
        extensions.khr_vulkan_enable2 = true;
        extensions.khr_composition_layer_depth = offered.khr_composition_layer_depth;
        extensions.khr_visibility_mask = offered.khr_visibility_mask;
        extensions.ext_hand_interaction = offered.ext_hand_interaction;
        extensions.ext_hand_tracking = offered.ext_hand_tracking;
        extensions.ext_local_floor = offered.ext_local_floor;
        extensions.ext_user_presence = offered.ext_user_presence;
        let application = xr::ApplicationInfo {
            application_name: "Ocularium",
            api_version: xr::Version::new(1, 0, 0),
            ..Default::default()
        };
        let instance = entry.create_instance(&application, &extensions, &[], &()).map_err(no_runtime)?;
        Ok(Connection { instance, extensions })
    }

    pub fn headset(&self) -> Result<Runtime> {
        let system = self.instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY);
        let system = system.context("the OpenXR runtime finds no headset; plug it in and wake it")?;
        Ok(Runtime { instance: self.instance.clone(), system, extensions: self.extensions.clone() })
    }
}

impl Runtime {
    /// A runtime lists an extension whether or not this headset can use it.
    pub fn tracks_hands(&self) -> bool {
        self.instance.supports_hand_tracking(self.system).unwrap_or(false)
    }

    pub fn senses_presence(&self) -> bool {
        if !self.extensions.ext_user_presence {
            return false;
        }
        let mut presence = xr::sys::SystemUserPresencePropertiesEXT {
            ty: xr::sys::SystemUserPresencePropertiesEXT::TYPE,
            next: std::ptr::null_mut(),
            supports_user_presence: false.into(),
        };
        let mut properties = xr::sys::SystemProperties::out(std::ptr::from_mut(&mut presence).cast());
        // SAFETY: both structures have their types set, and outlive the call. If it fails, the answer stays no.
        _ = unsafe {
            (self.instance.fp().get_system_properties)(self.instance.as_raw(), self.system, properties.as_mut_ptr())
        };
        presence.supports_user_presence.into()
    }

    pub fn describe(&self) -> Result<String> {
        let runtime = self.instance.properties()?;
        let system = self.instance.system_properties(self.system)?;
        Ok(format!("{} on {} {}", system.system_name, runtime.runtime_name, runtime.runtime_version))
    }
}

/// The runtime's and ash's Vulkan types have the same layouts under different names, so the `unsafe`
/// calls here only pass them across.
impl Host for Runtime {
    fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<ash::Instance> {
        // OpenXR requires this call first, though the answer is not used.
        self.instance.graphics_requirements::<xr::Vulkan>(self.system)?;
        // SAFETY: see above.
        unsafe {
            let raw = self
                .instance
                .create_vulkan_instance(self.system, proc_address(entry), std::ptr::from_ref(info).cast())?
                .map_err(vk::Result::from_raw)?;
            Ok(ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(raw as u64)))
        }
    }

    fn choose_device(&self, instance: &Instance) -> Result<vk::PhysicalDevice> {
        // SAFETY: see above.
        let raw = unsafe { self.instance.vulkan_graphics_device(self.system, instance.raw.handle().as_raw() as _) };
        let raw = raw.context("the headset's graphics card has no Vulkan driver")?;
        Ok(vk::PhysicalDevice::from_raw(raw as u64))
    }

    fn create_device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<ash::Device> {
        // SAFETY: see above.
        unsafe {
            let made = self.instance.create_vulkan_device(
                self.system,
                proc_address(&instance.entry),
                physical.as_raw() as _,
                std::ptr::from_ref(info).cast(),
            )?;
            let raw = made.map_err(vk::Result::from_raw)?;
            Ok(ash::Device::load(instance.raw.fp_v1_0(), vk::Device::from_raw(raw as u64)))
        }
    }
}

fn proc_address(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    // SAFETY: both name `vkGetInstanceProcAddr`.
    unsafe {
        std::mem::transmute::<vk::PFN_vkGetInstanceProcAddr, xr::sys::platform::VkGetInstanceProcAddr>(
            entry.static_fn().get_instance_proc_addr,
        )
    }
}
