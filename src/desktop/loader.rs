//! Runs a composer's slow jobs on a thread, one at a time, and frees what it has finished with on another.

use std::thread::JoinHandle;
use std::time::Duration;

use crate::app::{Composer, Loaded, Snapshot, Upload};
use crate::scene::Scene;

#[derive(Default)]
pub struct Loader {
    thread: Option<JoinHandle<Loaded>>,
    upload: Option<Upload>,
    /// One that this frame has given up.
    unwanted: Option<Upload>,
}

impl Loader {
    /// To be called once each `scene` has been composed. `frame` is the time since the last.
    pub fn update(&mut self, composer: &mut Composer, snapshot: &Snapshot, scene: &mut Scene, frame: Duration) {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_job();
        }
        self.unwanted = self.upload.take_if(|upload| !upload.is_wanted(composer));
        self.upload = self.upload.take().and_then(|upload| upload.advance(composer, snapshot, scene, frame));
    }

    /// Starts any freeing and loading. To be called after a frame's submit, which a woken thread might otherwise hold up.
    pub fn start_jobs(&mut self, composer: &mut Composer) {
        if !composer.unused.is_empty() {
            free_in_background(std::mem::take(&mut composer.unused));
        }
        if let Some(unwanted) = self.unwanted.take() {
            free_in_background(unwanted);
        }
        if self.thread.is_none() && self.upload.is_none() {
            self.thread = composer.next_job().map(std::thread::spawn);
        }
    }

    /// Waits for any that is running.
    pub fn finish_job(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.upload = Some(Upload::new(thread.join().expect("loading does not panic")));
        }
    }
}

fn free_in_background(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
