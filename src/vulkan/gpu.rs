//! The Vulkan instance and device.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ash::{ext::debug_utils, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

pub const DRIVER_ADVICE: &str = "install the graphics card's driver or, with no card, Mesa's software one (Debian and Ubuntu: libvulkan1 and mesa-vulkan-drivers)";
pub const OLDEST_CARDS: &str = "which needs NVIDIA's Maxwell (GTX 750, Quadro M) with driver 510, a Radeon RX 400, or Intel's Skylake, or later; on Linux, Mesa 22";
/// Part of a device's name, which chooses it for windows and pictures. A headset's runtime makes its own choice.
const GPU_VARIABLE: &str = "OCULARIUM_GPU";

/// Makes the instance and the device. With a headset, the OpenXR runtime must make both.
pub trait Host {
    fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<ash::Instance> {
        // SAFETY: `info` is complete and outlives the call.
        Ok(unsafe { entry.create_instance(info, None) }?)
    }

    fn choose_device(&self, instance: &Instance) -> Result<vk::PhysicalDevice>;

    fn create_device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<ash::Device> {
        // SAFETY: `physical` is this instance's, and `info` outlives the call.
        Ok(unsafe { instance.raw.create_device(physical, info, None) }?)
    }
}

/// Plain Vulkan, on the device at this place among those that will do, counted from the fastest.
pub struct Ranked(pub usize);

pub const FASTEST: Ranked = Ranked(0);

impl Host for Ranked {
    fn choose_device(&self, instance: &Instance) -> Result<vk::PhysicalDevice> {
        let wanted = std::env::var(GPU_VARIABLE).unwrap_or_default();
        let ranked = ranked(instance.devices()?, &wanted)?;
        ranked.get(self.0).copied().context("there is no other device")
    }
}

/// Those that are new enough and have `wanted` in their name, the fastest first.
fn ranked<T>(mut devices: Vec<(T, vk::PhysicalDeviceProperties)>, wanted: &str) -> Result<Vec<T>> {
    use vk::PhysicalDeviceType as Kind;
    let names: Vec<String> = devices.iter().map(|(_, device)| name_of(device)).collect();
    devices.retain(|(_, device)| device.api_version >= vk::API_VERSION_1_3);
    ensure!(!devices.is_empty(), "no device offers Vulkan 1.3, {OLDEST_CARDS}");
    devices.retain(|(_, device)| name_of(device).to_lowercase().contains(&wanted.to_lowercase()));
    ensure!(!devices.is_empty(), "{GPU_VARIABLE} is `{wanted}`, and the devices are {}", names.join(" and "));
    let kinds = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::CPU];
    devices.sort_by_key(|(_, device)| kinds.iter().position(|&kind| kind == device.device_type).unwrap_or(kinds.len()));
    Ok(devices.into_iter().map(|(handle, _)| handle).collect())
}

pub fn name_of(device: &vk::PhysicalDeviceProperties) -> String {
    device.device_name_as_c_str().unwrap_or_default().to_string_lossy().into()
}

pub struct Instance {
    pub raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(host: &dyn Host, extensions: &[*const c_char]) -> Result<Instance> {
        // SAFETY: the library is the system's Vulkan loader, and `entry` outlives all that it makes.
        let entry = unsafe { ash::Entry::load() }.context("the Vulkan loader is missing")?;
        // SAFETY: takes no handles.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let can_report = offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(debug_utils::NAME));
        let mut extensions = extensions.to_vec();
        if can_report {
            extensions.push(debug_utils::NAME.as_ptr());
        }
        let application =
            vk::ApplicationInfo::default().application_name(c"Ocularium").api_version(vk::API_VERSION_1_3);
        let info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        let mut instance = Instance {
            raw: host.create_instance(&entry, &info).context("Vulkan has no working driver")?,
            messenger: None,
            entry,
        };
        if can_report {
            use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Severity::WARNING | Severity::ERROR)
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(log_validation));
            let utils = debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before the instance.
            let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
            instance.messenger = Some((utils, messenger));
        }
        Ok(instance)
    }

    pub fn devices(&self) -> Result<Vec<(vk::PhysicalDevice, vk::PhysicalDeviceProperties)>> {
        // SAFETY: queries of a live instance, with handles that it has just given.
        unsafe {
            let devices = self.raw.enumerate_physical_devices()?;
            Ok(devices.into_iter().map(|device| (device, self.raw.get_physical_device_properties(device))).collect())
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every child holds the `Gpu` that holds this, so none is left.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn log_validation(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    tracing::error!("Vulkan validation: {}", message.to_string_lossy());
    // The library's tests have no log to read, so there a validation message ends the run.
    if cfg!(test) {
        panic!("Vulkan validation: {}", message.to_string_lossy());
    }
    vk::FALSE
}

/// What has been made on a [`Gpu`] and not yet dropped. A count that keeps growing shows a leak.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LiveResources {
    /// Vulkan objects that an [`Owned`](super::Owned) holds, and spans of shared buffers.
    pub objects: usize,
    /// Memory allocated to buffers and images.
    pub bytes: u64,
}

/// A device with one graphics queue. Every object made on the device holds an `Rc` of it, so it is dropped last.
pub struct Gpu {
    pub device: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub(super) anisotropy: bool,
    pub(super) allocator: ManuallyDrop<RefCell<Allocator>>,
    live: Cell<LiveResources>,
    pub instance: Instance,
}

impl Gpu {
    pub fn new(host: &dyn Host, instance_extensions: &[*const c_char], device_extensions: &[&CStr]) -> Result<Rc<Gpu>> {
        let gpu = Instance::new(host, instance_extensions)
            .and_then(|instance| Gpu::with_instance(instance, host, device_extensions));
        let gpu = gpu.map_err(|error| anyhow::anyhow!("cannot start Vulkan: {error:#}; {DRIVER_ADVICE}"))?;
        tracing::info!("drawing with {}", gpu.name());
        Ok(Rc::new(gpu))
    }

    fn with_instance(instance: Instance, host: &dyn Host, extensions: &[&CStr]) -> Result<Gpu> {
        let physical = host.choose_device(&instance)?;
        // SAFETY: a query of one of the instance's own devices.
        let properties = unsafe { instance.raw.get_physical_device_properties(physical) };
        // SAFETY: as above.
        let offered = unsafe { instance.raw.get_physical_device_features(physical) };
        // SAFETY: as above.
        let families = unsafe { instance.raw.get_physical_device_queue_family_properties(physical) };
        ensure!(
            properties.api_version >= vk::API_VERSION_1_3,
            "{} lacks Vulkan 1.3, {OLDEST_CARDS}",
            name_of(&properties)
        );
        let graphics = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
        let queue_family = graphics.context("the device cannot draw")? as u32;

        // Anisotropic filtering is slow on a software driver.
        let anisotropy =
            offered.sampler_anisotropy == vk::TRUE && properties.device_type != vk::PhysicalDeviceType::CPU;
        let features = vk::PhysicalDeviceFeatures::default().shader_clip_distance(true).sampler_anisotropy(anisotropy);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut vulkan_1_3 =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut multiview)
            .push_next(&mut vulkan_1_3);
        let device = host.create_device(&instance, physical, &info)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(32 << 20, 16 << 20),
        })?;
        // SAFETY: this queue was asked for above.
        let queue = unsafe { device.get_device_queue(queue_family, 0) };
        Ok(Gpu {
            device,
            physical,
            properties,
            queue,
            queue_family,
            anisotropy,
            allocator: ManuallyDrop::new(RefCell::new(allocator)),
            live: Cell::default(),
            instance,
        })
    }

    pub fn name(&self) -> String {
        name_of(&self.properties)
    }

    pub fn is_software(&self) -> bool {
        self.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// The depth formats with a stencil that the device can draw to, best first. Vulkan guarantees at least one.
    pub fn depth_formats(&self) -> Vec<vk::Format> {
        let usable = |&format: &vk::Format| {
            // SAFETY: a query of the instance's own device.
            let properties = unsafe { self.instance.raw.get_physical_device_format_properties(self.physical, format) };
            properties.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
        };
        [vk::Format::D24_UNORM_S8_UINT, vk::Format::D32_SFLOAT_S8_UINT].into_iter().filter(usable).collect()
    }

    #[cfg(test)]
    pub fn usage(&self) -> LiveResources {
        self.live.get()
    }

    pub(super) fn update_usage(&self, change: impl FnOnce(&mut LiveResources)) {
        let mut live = self.live.get();
        change(&mut live);
        self.live.set(live);
    }

    /// Waits for all work to end. A lost device has none left, so that is no error here.
    pub fn finish(&self) {
        // SAFETY: `Gpu` is not `Sync`, so nothing else is using the queue.
        let _ = unsafe { self.device.device_wait_idle() };
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.finish();
        // SAFETY: every child holds this `Gpu`, so none is left; the allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_device_that_is_new_enough_comes_first_unless_one_is_named() {
        use vk::PhysicalDeviceType as Kind;
        let devices = [
            (c"llvmpipe", Kind::CPU, vk::API_VERSION_1_3),
            (c"Quadro K4000", Kind::DISCRETE_GPU, vk::API_VERSION_1_2),
            (c"Intel UHD", Kind::INTEGRATED_GPU, vk::API_VERSION_1_3),
            (c"GeForce RTX", Kind::DISCRETE_GPU, vk::API_VERSION_1_3),
        ];
        let described = |(name, kind, version)| {
            (
                name,
                vk::PhysicalDeviceProperties::default()
                    .device_name(name)
                    .unwrap()
                    .device_type(kind)
                    .api_version(version),
            )
        };
        let choose = |wanted| ranked(devices.map(described).into(), wanted);
        assert_eq!(choose("").unwrap(), [c"GeForce RTX", c"Intel UHD", c"llvmpipe"]);
        assert_eq!(choose("intel").unwrap(), [c"Intel UHD"]);
        assert!(choose("radeon").unwrap_err().to_string().contains("llvmpipe and Quadro K4000"));
        assert!(ranked(vec![described(devices[1])], "").unwrap_err().to_string().contains("Maxwell"));
    }
}
