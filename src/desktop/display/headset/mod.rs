//! A headset, through OpenXR.

mod layers;
mod runtime;
mod search;
mod session_state;

pub use runtime::Runtime;
pub use search::Search;

use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use ash::vk::Handle;
use openxr::{self as xr, sys::Result as Code};

use super::{Display, Governor, Haptics, Next, Viewpoint};
use crate::desktop::input::xr::{Hands, finite_pose, pose};
use crate::exhibit::draw::Resolution;
use crate::input::{Input, Pose};
use crate::scene::Scene;
use crate::vulkan::Gpu;
use session_state::{SessionLifecycle, Transition};

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
/// Where the floor is taken to be when the runtime does not know.
const ASSUMED_EYE_HEIGHT_M: f32 = 1.6;
/// A runtime that refuses its own times or poses for this many frames running is opened afresh.
const MOST_SKIPPED_FRAMES: u32 = 90;

/// Fields drop in order: what the session made, the session, the Vulkan device under it, the runtime.
pub struct Headset {
    layers: layers::Layers,
    hands: Hands,
    room: xr::Space,
    stream: xr::FrameStream<xr::Vulkan>,
    waiter: xr::FrameWaiter,
    session: xr::Session<xr::Vulkan>,
    _gpu: Rc<Gpu>,
    runtime: Runtime,
    lifecycle: SessionLifecycle,
    /// When each recentring that has been announced takes effect.
    recentre_at: Vec<xr::Time>,
    skipped_frames: u32,
    frame: Option<(xr::FrameState, [xr::View; 2])>,
    /// Whether the headset is on a head, where the runtime can tell.
    worn: Option<bool>,
}

impl Headset {
    /// `use_stage` is false for a play area that has been set up wrongly.
    pub fn open(runtime: Runtime, use_stage: bool) -> Result<Headset> {
        let gpu = Gpu::new(&runtime, &[], &[])?;
        let handles = xr::vulkan::SessionCreateInfo {
            instance: gpu.instance.raw.handle().as_raw() as _,
            physical_device: gpu.physical.as_raw() as _,
            device: gpu.device.handle().as_raw() as _,
            queue_family_index: gpu.queue_family,
            queue_index: 0,
        };
        // SAFETY: the runtime made these handles, and the order of the fields keeps them until the session has gone.
        let (session, waiter, stream) =
            unsafe { runtime.instance.create_session::<xr::Vulkan>(runtime.system, &handles) }?;
        Ok(Headset {
            layers: layers::Layers::new(&runtime, &session, &gpu)?,
            hands: Hands::new(&session, runtime.extensions.ext_hand_interaction, runtime.tracks_hands())?,
            room: create_room_space(&session, use_stage)?,
            stream,
            waiter,
            session,
            _gpu: gpu,
            runtime,
            lifecycle: SessionLifecycle::default(),
            recentre_at: Vec::new(),
            skipped_frames: 0,
            frame: None,
            worn: None,
        })
    }

    pub fn describe(&self) -> Result<String> {
        self.runtime.describe()
    }

    /// Whether it takes depth, tracks bare hands, and can tell when it is worn.
    pub fn abilities(&self) -> [bool; 3] {
        let extensions = &self.runtime.extensions;
        // Without the extension that can be asked, there is only the runtime's word.
        let has_hands =
            if extensions.ext_hand_tracking { self.runtime.tracks_hands() } else { extensions.ext_hand_interaction };
        [self.layers.has_depth(), has_hands, self.runtime.senses_presence()]
    }

    /// SteamVR now and then gives a time that it then refuses, and carries on. So that costs only the frame.
    fn skip_if_passing(&mut self, error: anyhow::Error) -> Result<()> {
        self.skipped_frames += 1;
        if is_bad_frame(&error) && self.skipped_frames <= MOST_SKIPPED_FRAMES { Ok(()) } else { Err(error) }
    }

    /// For a frame that has been begun.
    fn read_input(&mut self, frame: xr::FrameState) -> Result<Next> {
        // Head and hands are read after the wait for the GPU, to be as fresh as possible.
        self.layers.renderer.prepare()?;
        let time = frame.predicted_display_time;
        let (flags, eyes) = self.session.locate_views(STEREO, time, &self.room)?;
        let located = flags.contains(xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID);
        let located = located && eyes.iter().all(|eye| finite_pose(eye.pose).is_some());
        // With tracking lost, a picture from a guessed pose would make the visitor ill.
        let Some(&eyes) = eyes.first_chunk().filter(|_| frame.should_render && located) else {
            self.stream.end(time, self.layers.blend, &[])?;
            return Ok(Next::Wait);
        };
        self.frame = Some((frame, eyes));

        let [left, right] = eyes.map(|eye| pose(eye.pose));
        let head = Pose {
            position: left.position.midpoint(right.position),
            orientation: left.orientation.slerp(right.orientation, 0.5),
        };
        let space_changed = self.recentre_at.extract_if(.., |at| at.as_nanos() <= time.as_nanos()).count() > 0;
        let recentre_requested = std::mem::take(&mut self.lifecycle.recentre);
        let mut input = Input { head: Some(head), recentre: recentre_requested || space_changed, ..Input::default() };
        if self.lifecycle.focused {
            self.hands.read(&self.session, &self.room, time, &mut input)?;
        }
        Ok(Next::Frame(Box::new(input)))
    }

    /// Returns the reason to stop, if there is one.
    fn poll_events(&mut self) -> xr::Result<Option<Next>> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.runtime.instance.poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => {
                    tracing::info!("the headset is {:?}", change.state());
                    match self.lifecycle.enter(change.state()) {
                        Some(Transition::Begin) => {
                            self.session.begin(STEREO)?;
                        }
                        Some(Transition::End) => {
                            self.session.end()?;
                            // No word of presence comes after this.
                            self.worn = self.worn.and(Some(false));
                        }
                        Some(Transition::Reopen) => return Ok(Some(Next::Lost)),
                        Some(Transition::Quit) => return Ok(Some(Next::Quit)),
                        None => {}
                    }
                }
                xr::Event::InstanceLossPending(_) => return Ok(Some(Next::Lost)),
                xr::Event::ReferenceSpaceChangePending(change) => self.recentre_at.push(change.change_time()),
                xr::Event::VisibilityMaskChangedKHR(_) => self.layers.update_mask(&self.session),
                xr::Event::UserPresenceChangedEXT(change) => {
                    self.worn = Some(change.is_user_present());
                    self.lifecycle.recentre |= change.is_user_present();
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

/// The first of STAGE, LOCAL_FLOOR and LOCAL that is offered.
fn create_room_space(session: &xr::Session<xr::Vulkan>, use_stage: bool) -> Result<xr::Space> {
    use xr::ReferenceSpaceType as Kind;
    let offered = session.enumerate_reference_spaces()?;
    let with_floor = [Kind::STAGE, Kind::LOCAL_FLOOR].into_iter().find(|kind| use_stage && offered.contains(kind));
    let mut origin = xr::Posef::IDENTITY;
    if with_floor.is_none() {
        tracing::info!("with no play area, the floor is taken to be {ASSUMED_EYE_HEIGHT_M} m under the head");
        origin.position.y = -ASSUMED_EYE_HEIGHT_M;
    }
    Ok(session.create_reference_space(with_floor.unwrap_or(Kind::LOCAL), origin)?)
}

impl Display for Headset {
    fn next(&mut self, _: &Viewpoint) -> Result<Next> {
        if let Some(stop) = self.poll_events()? {
            return Ok(stop);
        }
        if !self.lifecycle.running {
            return Ok(Next::Wait);
        }
        let frame = self.waiter.wait()?;
        self.stream.begin()?;
        self.read_input(frame).or_else(|error| self.skip_if_passing(error).map(|()| Next::Wait))
    }

    fn predicted_time(&self) -> Option<Duration> {
        let (frame, _) = self.frame.as_ref()?;
        frame.predicted_display_time.as_nanos().try_into().ok().map(Duration::from_nanos)
    }

    fn show(&mut self, scene: &Scene, _: &Viewpoint, haptics: Haptics) -> Result<()> {
        for (hand, strength) in haptics.into_iter().enumerate() {
            if let Some(strength) = strength {
                // Nothing depends on it, and a session that has gone will say so at the next call.
                _ = self.hands.pulse(&self.session, hand, strength);
            }
        }
        let (frame, eyes) = self.frame.take().expect("a frame was begun");
        let extent = self.layers.draw(frame, eyes, scene)?;
        if let Err(error) = self.layers.submit(&mut self.stream, &self.room, frame.predicted_display_time, eyes, extent)
        {
            return self.skip_if_passing(error);
        }
        self.skipped_frames = 0;
        Ok(())
    }

    fn worn(&self) -> Option<bool> {
        self.worn
    }

    fn resolution(&self) -> Resolution {
        self.frame.map_or(Resolution::UNLIMITED, |(_, eyes)| self.layers.resolution(eyes[0]))
    }

    fn governor(&mut self) -> Option<&mut Governor> {
        Some(&mut self.layers.governor)
    }
}

fn is_among(error: &anyhow::Error, codes: &[Code]) -> bool {
    error.downcast_ref().is_some_and(|code| codes.contains(code))
}

fn is_bad_frame(error: &anyhow::Error) -> bool {
    is_among(error, &[Code::ERROR_TIME_INVALID, Code::ERROR_POSE_INVALID])
}

/// Whether an error means that the runtime or its session has gone, or is no longer of use.
pub fn is_lost(error: &anyhow::Error) -> bool {
    is_bad_frame(error)
        || is_among(error, &[Code::ERROR_INSTANCE_LOST, Code::ERROR_SESSION_LOST, Code::ERROR_RUNTIME_FAILURE])
}
