//! Plays the sound device's part for a test.

use crate::app::tests::Driver;
use crate::desktop::voices;
use crate::effect::Reply;
use crate::formats::voice::Clip;
use crate::mixer::{Mixer, Renderer};

const RATE_HZ: u32 = 48_000;

pub struct Loudspeaker {
    mixer: Mixer,
    renderer: Renderer,
    /// Of the last line.
    pub clips: Vec<Clip>,
}

impl Loudspeaker {
    pub fn new() -> Loudspeaker {
        let (mixer, renderer) = Mixer::new(RATE_HZ, voices::pub_sounds());
        Loudspeaker { mixer, renderer, clips: Vec::new() }
    }

    /// Gives the app any line that it has asked for, from the real clips.
    pub fn answer(&mut self, driver: &mut Driver) {
        if let Some((number, parts)) = driver.line.take() {
            driver.reply(Reply::Line { number, speech: voices::open_line(&parts).ok() });
            self.clips = parts.into_iter().map(|(clip, _)| clip).collect();
        }
    }

    /// What follows the app's last frame: left and right in turn.
    pub fn mix(&mut self, driver: &mut Driver, seconds: f64) -> Vec<f32> {
        self.mixer.update(&driver.soundscape, 0.0);
        for cue in driver.cues.drain(..) {
            self.mixer.cue(cue, None);
        }
        let mut samples = vec![0.0; 2 * (f64::from(RATE_HZ) * seconds) as usize];
        self.renderer.on_start_processing();
        self.renderer.process(&mut samples, 2);
        samples
    }
}
