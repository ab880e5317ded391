//! An OpenXR API layer that makes a runtime misbehave, for tests only.
//!
//! It takes its orders from the file that `XR_FAULTS` names, and lists the calls that it sees in a file beside that.
//! Every `unsafe` block uses a pointer that the loader or the program has passed, as the OpenXR specification types it.

mod order;

use std::collections::VecDeque;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use ash::vk::Format;
use openxr::sys::{self, Handle, Result as Code, pfn};

use order::{Order, Quirk};

/// Each of these takes at most six integers or pointers, so on a 64-bit system one signature can pass any of them on.
type Arguments = [usize; 6];
type Function = unsafe extern "system" fn(usize, usize, usize, usize, usize, usize) -> Code;

macro_rules! hooks {
    ($($index:literal $name:literal)*) => { [$(($name, hook::<$index> as Function)),*] };
}

static HOOKS: [(&str, Function); 27] = hooks![
    0 "xrDestroyInstance" 1 "xrGetSystem" 2 "xrGetSystemProperties" 3 "xrPollEvent" 4 "xrCreateSession"
    5 "xrBeginSession" 6 "xrEndSession" 7 "xrEnumerateReferenceSpaces" 8 "xrCreateReferenceSpace"
    9 "xrEnumerateSwapchainFormats" 10 "xrCreateSwapchain" 11 "xrAcquireSwapchainImage" 12 "xrWaitSwapchainImage"
    13 "xrReleaseSwapchainImage" 14 "xrWaitFrame" 15 "xrBeginFrame" 16 "xrEndFrame" 17 "xrLocateViews"
    18 "xrLocateSpace" 19 "xrSuggestInteractionProfileBindings" 20 "xrSyncActions" 21 "xrGetActionStateFloat"
    22 "xrGetActionStateBoolean" 23 "xrGetCurrentInteractionProfile" 24 "xrApplyHapticFeedback"
    25 "xrLocateHandJointsEXT" 26 "xrStringToPath"
];
const RANDOM_ERRORS: [Code; 7] = [
    Code::ERROR_RUNTIME_FAILURE,
    Code::ERROR_OUT_OF_MEMORY,
    Code::ERROR_INSTANCE_LOST,
    Code::ERROR_SESSION_LOST,
    Code::ERROR_TIME_INVALID,
    Code::ERROR_POSE_INVALID,
    Code::ERROR_LIMIT_REACHED,
];

struct Layer {
    next_proc_address: Option<pfn::GetInstanceProcAddr>,
    next: [Option<Function>; HOOKS.len()],
    orders_read: usize,
    /// Those that last.
    standing: Vec<Order>,
    events: VecDeque<Order>,
    random: Option<(fastrand::Rng, u32)>,
    session: u64,
    index_profile: u64,
    latest_time_ns: i64,
    /// The runtime knows nothing of a stop that was made up, so it must not hear the answer to one.
    feigns_stop: bool,
}

static LAYER: Mutex<Layer> = Mutex::new(Layer {
    next_proc_address: None,
    next: [None; HOOKS.len()],
    orders_read: 0,
    standing: Vec::new(),
    events: VecDeque::new(),
    random: None,
    session: 0,
    index_profile: 0,
    latest_time_ns: 0,
    feigns_stop: false,
});

fn layer() -> std::sync::MutexGuard<'static, Layer> {
    LAYER.lock().unwrap()
}

/// # Safety
/// Only the loader calls it.
#[unsafe(export_name = "xrNegotiateLoaderApiLayerInterface")]
pub unsafe extern "system" fn negotiate(
    _: *const sys::NegotiateLoaderInfo,
    _: *const c_char,
    request: &mut sys::NegotiateApiLayerRequest,
) -> Code {
    // The loader would unload it with each instance, and it would then carry out its old orders again.
    let own_path = std::ffi::CString::new(std::env::var("XR_FAULTS_LIBRARY").unwrap()).unwrap();
    unsafe { libc::dlopen(own_path.as_ptr(), libc::RTLD_LAZY) };
    request.layer_interface_version = 1;
    request.layer_api_version = sys::CURRENT_API_VERSION;
    request.get_instance_proc_addr = Some(proc_address);
    request.create_api_layer_instance = Some(create_instance);
    Code::SUCCESS
}

unsafe extern "system" fn create_instance(
    info: *const sys::InstanceCreateInfo,
    layers: *const sys::ApiLayerCreateInfo,
    instance: *mut sys::Instance,
) -> Code {
    if let Some(failure) = interfere("xrCreateInstance") {
        return failure;
    }
    unsafe {
        let next = &*(*layers).next_info;
        layer().next_proc_address = next.next_get_instance_proc_addr;
        next.next_create_api_layer_instance.unwrap()(
            info,
            &sys::ApiLayerCreateInfo { next_info: next.next, ..*layers },
            instance,
        )
    }
}

unsafe extern "system" fn proc_address(
    instance: sys::Instance,
    name: *const c_char,
    found: *mut Option<pfn::VoidFunction>,
) -> Code {
    let next = layer().next_proc_address.unwrap();
    unsafe {
        let result = next(instance, name, found);
        let index = HOOKS.iter().position(|(hooked, _)| hooked.as_bytes() == CStr::from_ptr(name).to_bytes());
        if let Some(index) = index.filter(|_| result == Code::SUCCESS) {
            layer().next[index] = found.cast::<Option<Function>>().replace(Some(HOOKS[index].1));
        }
        result
    }
}

unsafe extern "system" fn hook<const INDEX: usize>(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> Code {
    let (name, arguments) = (HOOKS[INDEX].0, [a, b, c, d, e, f]);
    if let Some(result) = interfere(name).or_else(|| unsafe { layer().answer(name, arguments) }) {
        return result;
    }
    let next = layer().next[INDEX].unwrap();
    let result = unsafe { next(a, b, c, d, e, f) };
    if result == Code::SUCCESS {
        unsafe { layer().alter(name, arguments) };
    }
    result
}

/// Notes a call, and returns any error that it is to fail with, or else delays it.
fn interfere(name: &str) -> Option<Code> {
    let orders = std::env::var("XR_FAULTS").unwrap();
    let mut calls = std::fs::File::options().create(true).append(true).open(format!("{orders}.calls")).unwrap();
    calls.write_all(format!("{name}\n").as_bytes()).unwrap();
    layer().read_orders(&std::fs::read_to_string(orders).unwrap_or_default());
    if let Some(failure) = layer().failure(name) {
        return Some(failure);
    }
    let delay_s = layer().standing.iter().find_map(|order| match order {
        Order::Delay { function, seconds } if function == name => Some(*seconds),
        _ => None,
    });
    std::thread::sleep(Duration::from_secs_f32(delay_s.unwrap_or(0.0)));
    None
}

impl Layer {
    fn read_orders(&mut self, text: &str) {
        for line in text.split_inclusive('\n').skip(self.orders_read).filter(|line| line.ends_with('\n')) {
            self.orders_read += 1;
            match serde_json::from_str(line).unwrap() {
                Order::Behave => (self.standing, self.random) = (Vec::new(), None),
                Order::FailAtRandom { seed, one_in } => self.random = Some((fastrand::Rng::with_seed(seed), one_in)),
                event @ (Order::State(_) | Order::Presence(_) | Order::Recentre { .. }) => self.events.push_back(event),
                order => self.standing.push(order),
            }
        }
    }

    fn has(&self, quirk: Quirk) -> bool {
        self.standing.contains(&Order::Quirk(quirk))
    }

    fn failure(&mut self, name: &str) -> Option<Code> {
        for order in &mut self.standing {
            if let Order::Fail { function, result, times: times @ 1.. } = order
                && function == name
            {
                *times -= 1;
                return Some(Code::from_raw(*result));
            }
        }
        // No runtime keeps an instance that it is told to destroy.
        let (rng, one_in) = self.random.as_mut().filter(|_| name != "xrDestroyInstance")?;
        (rng.u32(..*one_in) == 0).then(|| rng.choice(RANDOM_ERRORS))?
    }

    /// Returns the result of a call that is answered in the runtime's place.
    unsafe fn answer(&mut self, name: &str, [_, second, ..]: Arguments) -> Option<Code> {
        match name {
            "xrPollEvent" if self.session != 0 => {
                let event = self.events.pop_front()?;
                unsafe { self.write_event(&event, second) };
                Some(Code::SUCCESS)
            }
            "xrEndSession" => self.feigns_stop.then_some(Code::SUCCESS),
            "xrBeginSession" => std::mem::take(&mut self.feigns_stop).then_some(Code::SUCCESS),
            "xrCreateSwapchain" if self.has(Quirk::NoDepthImages) => {
                let usage = unsafe { (*(second as *const sys::SwapchainCreateInfo)).usage_flags };
                let is_depth = usage.contains(sys::SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT);
                is_depth.then_some(Code::ERROR_FEATURE_UNSUPPORTED)
            }
            "xrSuggestInteractionProfileBindings" if self.has(Quirk::NoIndexProfile) => {
                let bindings = unsafe { &*(second as *const sys::InteractionProfileSuggestedBinding) };
                (bindings.interaction_profile.into_raw() == self.index_profile).then_some(Code::ERROR_PATH_UNSUPPORTED)
            }
            _ => None,
        }
    }

    unsafe fn write_event(&mut self, event: &Order, buffer: usize) {
        let (next, session) = (std::ptr::null(), sys::Session::from_raw(self.session));
        let time = |after_s: f64| sys::Time::from_nanos(self.latest_time_ns + (after_s * 1e9) as i64);
        match *event {
            Order::State(state) => {
                let (ty, state) = (sys::EventDataSessionStateChanged::TYPE, sys::SessionState::from_raw(state));
                unsafe {
                    write(buffer, sys::EventDataSessionStateChanged { ty, next, session, state, time: time(0.0) })
                };
                self.feigns_stop |= state == sys::SessionState::STOPPING;
            }
            Order::Presence(is_present) => {
                let (ty, is_user_present) = (sys::EventDataUserPresenceChangedEXT::TYPE, is_present.into());
                unsafe { write(buffer, sys::EventDataUserPresenceChangedEXT { ty, next, session, is_user_present }) };
            }
            Order::Recentre { after_s } => {
                let change = sys::EventDataReferenceSpaceChangePending {
                    ty: sys::EventDataReferenceSpaceChangePending::TYPE,
                    next,
                    session,
                    reference_space_type: sys::ReferenceSpaceType::STAGE,
                    change_time: time(after_s),
                    pose_valid: false.into(),
                    pose_in_previous_space: sys::Posef::IDENTITY,
                };
                unsafe { write(buffer, change) };
            }
            _ => unreachable!("only events are queued"),
        }
    }

    /// Reads or changes what the runtime has answered.
    unsafe fn alter(&mut self, name: &str, arguments @ [_, second, third, ..]: Arguments) {
        unsafe {
            match name {
                "xrCreateSession" => (self.session, self.feigns_stop) = (*(third as *const u64), false),
                "xrDestroyInstance" => self.session = 0,
                "xrStringToPath" if CStr::from_ptr(second as _) == c"/interaction_profiles/valve/index_controller" => {
                    self.index_profile = *(third as *const u64);
                }
                "xrWaitFrame" => self.alter_time(&mut (*(third as *mut sys::FrameState)).predicted_display_time),
                "xrGetSystemProperties" => self.deny_abilities((*(third as *mut sys::SystemProperties)).next.cast()),
                "xrEnumerateReferenceSpaces" if self.has(Quirk::NoStage) => {
                    listed::<sys::ReferenceSpaceType>(arguments).fill(sys::ReferenceSpaceType::LOCAL);
                }
                "xrEnumerateSwapchainFormats" if self.has(Quirk::NoSrgb) => {
                    listed::<i64>(arguments).fill(Format::R8G8B8A8_UNORM.as_raw().into());
                }
                _ => {}
            }
        }
    }

    fn alter_time(&mut self, time: &mut sys::Time) {
        self.latest_time_ns = time.as_nanos();
        if self.has(Quirk::OneBadTime) || self.has(Quirk::BadTimes) {
            *time = sys::Time::from_nanos(-time.as_nanos());
            self.standing.retain(|order| *order != Order::Quirk(Quirk::OneBadTime));
        }
    }

    /// Both structures have one flag after their header.
    unsafe fn deny_abilities(&self, asked: *mut sys::SystemHandTrackingPropertiesEXT) {
        let Some(asked) = (unsafe { asked.as_mut() }) else { return };
        let is_hands = asked.ty == sys::SystemHandTrackingPropertiesEXT::TYPE;
        if self.has(if is_hands { Quirk::NoHandTracking } else { Quirk::NoPresence }) {
            asked.supports_hand_tracking = false.into();
        }
    }
}

unsafe fn write<T>(buffer: usize, value: T) {
    unsafe { (buffer as *mut T).write(value) }
}

/// What a call that lists things has written, which is nothing if it was only asked how many there are.
unsafe fn listed<'a, T>([_, capacity, count, items, ..]: Arguments) -> &'a mut [T] {
    if capacity as u32 == 0 {
        return &mut [];
    }
    unsafe { std::slice::from_raw_parts_mut(items as *mut T, *(count as *const u32) as usize) }
}
