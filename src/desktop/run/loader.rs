//! Runs a composer's slow jobs on a thread, one at a time, so that no frame waits for them.

use std::thread::JoinHandle;

use crate::app::{Composer, Loaded};

#[derive(Default)]
pub struct Loader(Option<JoinHandle<Loaded>>);

impl Loader {
    /// To be called before each frame. Returns whether the composer has been given something new.
    pub fn update(&mut self, composer: &mut Composer) -> bool {
        let finished = self.0.take_if(|thread| thread.is_finished());
        let has_finished = finished.is_some();
        if let Some(thread) = finished {
            composer.receive(thread.join().expect("loading does not panic"));
        }
        if self.0.is_none() {
            self.0 = composer.next_job().map(std::thread::spawn);
        }
        has_finished
    }
}
