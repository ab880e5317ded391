//! Mixes what a frame says is to be heard, with kira. The shell gives its [`Renderer`] to a sound device.

mod cues;
mod playback;

pub use kira::backend::Renderer;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use kira::backend::Backend;
use kira::listener::ListenerHandle;
use kira::track::{MainTrackBuilder, SpatialTrackBuilder, SpatialTrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use crate::effect::{Cue, Soundscape, Voice};
use crate::speech::Sound;
use playback::{Handle, Playback};

/// From when a frame is made to when it is seen (set by guess: about one refresh).
const PICTURE_DELAY_S: f64 = 0.011;
/// A voice that is further than this from its lips starts again where they are. Nearer, it is eased towards them, at a
/// speed that is too slight to hear.
const FURTHEST_S: f64 = 0.12;
const CATCHING_UP_PER_S: f64 = 0.4;
const MOST_CATCHING_UP: f64 = 0.01;
/// How much quieter the far ear is, from 0 to 1.
const DIRECTNESS: f32 = 0.75;
/// In `assets/voice`.
pub const PUB_SOUNDS: [&str; 2] = ["murmur.opus", "jukebox.opus"];
const PUB_FADE_S: f64 = 0.8;
/// The pub gives way to a voice.
const PUB_DB: [f32; 2] = [-4.0, -12.0];
const PUB_CHANGE: Duration = Duration::from_millis(400);

pub struct Mixer {
    manager: AudioManager<Unattached>,
    listener: ListenerHandle,
    voice_track: SpatialTrackHandle,
    cue_track: SpatialTrackHandle,
    pub_tracks: [SpatialTrackHandle; 3],
    voice: Option<Handle>,
    pub_loops: Vec<Handle>,
    pub_sounds: [Arc<Sound>; 2],
    cues: [Arc<Sound>; 3],
}

/// A backend that only hands its renderer over.
struct Unattached(Option<Renderer>);

impl Backend for Unattached {
    type Settings = u32;
    type Error = std::convert::Infallible;

    fn setup(rate_hz: u32, _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Unattached(None), rate_hz))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}

impl Mixer {
    pub fn new(rate_hz: u32, pub_sounds: [Arc<Sound>; 2]) -> (Mixer, Renderer) {
        let settings = AudioManagerSettings {
            backend_settings: rate_hz,
            main_track_builder: MainTrackBuilder::new().volume(Decibels::SILENCE),
            ..AudioManagerSettings::default()
        };
        let Ok(mut manager) = AudioManager::<Unattached>::new(settings);
        let renderer = manager.backend_mut().0.take().expect("the manager has started its backend");
        let has_room = "a new mixer has room";
        let listener = manager.add_listener([0.0; 3], [0.0, 0.0, 0.0, 1.0]).expect(has_room);
        let mut track = || {
            let builder = SpatialTrackBuilder::new().attenuation_function(None).spatialization_strength(DIRECTNESS);
            manager.add_spatial_sub_track(&listener, [0.0; 3], builder).expect(has_room)
        };
        let mixer = Mixer {
            voice_track: track(),
            cue_track: track(),
            pub_tracks: [track(), track(), track()],
            voice: None,
            pub_loops: Vec::new(),
            cues: [Cue::Take, Cue::Press, Cue::Success].map(|cue| cues::sound_of(cue).into()),
            pub_sounds,
            listener,
            manager,
        };
        (mixer, renderer)
    }

    /// To be called once a frame. `latency_s` is how long the device takes to play what it is given.
    pub fn update(&mut self, soundscape: &Soundscape, latency_s: f64) {
        let gain_db = Decibels((20.0 * soundscape.gain.log10()).max(Decibels::SILENCE.0));
        self.manager.main_track().set_volume(gain_db, Tween::default());
        self.listener.set_position(soundscape.listener.position.to_array(), Tween::default());
        self.listener.set_orientation(soundscape.listener.orientation.to_array(), Tween::default());
        match &soundscape.voice {
            Some(voice) => self.follow(voice, latency_s),
            None => self.voice = None,
        }
        let Some(positions) = soundscape.pub_sources else { return self.pub_loops.clear() };
        let [murmur, jukebox] = &self.pub_sounds;
        // Half a loop apart, the two sides are different talk.
        let loops = [(murmur, 0.0), (murmur, murmur.duration_s() / 2.0), (jukebox, 0.0)];
        for (index, (track, position)) in self.pub_tracks.iter_mut().zip(positions).enumerate() {
            place(track, Some(position));
            let level_db = Decibels(PUB_DB[usize::from(soundscape.voice.is_some())]);
            track.set_volume(level_db, Tween { duration: PUB_CHANGE, ..Tween::default() });
            if self.pub_loops.len() == index {
                let (sound, start_s) = loops[index];
                self.pub_loops.extend(track.play(Playback::looping(sound, start_s, PUB_FADE_S)).ok());
            }
        }
    }

    fn follow(&mut self, voice: &Voice, latency_s: f64) {
        place(&mut self.voice_track, voice.position);
        let due_s = voice.time_s + latency_s - PICTURE_DELAY_S;
        let playing = self.voice.as_ref().filter(|handle| handle.plays(&voice.sound));
        match playing.map(|handle| (handle, due_s - handle.time_s())) {
            Some((handle, behind_s)) if behind_s.abs() < FURTHEST_S => {
                handle.set_speed(1.0 + (CATCHING_UP_PER_S * behind_s).clamp(-MOST_CATCHING_UP, MOST_CATCHING_UP));
            }
            _ => self.voice = self.voice_track.play(Playback::once(&voice.sound, due_s)).ok(),
        }
    }

    /// With no position it comes from straight ahead, wherever the listener turns.
    pub fn cue(&mut self, cue: Cue, position: Option<Vec3>) {
        place(&mut self.cue_track, position);
        if let Ok(handle) = self.cue_track.play(Playback::once(&self.cues[cue as usize], -0.01)) {
            handle.let_finish();
        }
    }
}

fn place(track: &mut SpatialTrackHandle, position: Option<Vec3>) {
    track.set_spatialization_strength(if position.is_some() { DIRECTNESS } else { 0.0 }, Tween::default());
    if let Some(position) = position {
        track.set_position(position.to_array(), Tween::default());
    }
}
