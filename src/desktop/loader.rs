//! Runs a composer's slow jobs on a thread, one at a time, and spreads the upload of each result over some frames.
//! What the composer has finished with is freed on another thread too.

use std::thread::JoinHandle;
use std::time::Duration;

use crate::app::{Composer, Loaded, Snapshot};
use crate::scene::Scene;

/// Copying this much takes a tenth of any frame, or up to a third where the memory is new.
const BYTES_PER_S: f64 = 100e6;

#[derive(Default)]
pub struct Loader {
    thread: Option<JoinHandle<Loaded>>,
    /// The composer is not given it, and so does not draw it, until all of it is on the GPU.
    uploading: Option<Loaded>,
    uploaded_bytes: usize,
}

impl Loader {
    /// To be called once each `scene` has been composed. `frame` is the time since the last.
    pub fn update(&mut self, composer: &mut Composer, snapshot: &Snapshot, scene: &mut Scene, frame: Duration) {
        if !composer.unused.is_empty() {
            free_in_background(std::mem::take(&mut composer.unused));
        }
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_job();
        }
        if let Some(unwanted) = self.uploading.take_if(|loaded| !composer.wants(loaded)) {
            free_in_background(unwanted);
        }
        if let Some(loaded) = self.uploading.take() {
            match &loaded {
                Loaded::SharedModels => composer.preload(snapshot, scene),
                Loaded::Face(_, face) => face.preload(scene),
            }
            self.uploaded_bytes += (BYTES_PER_S * frame.as_secs_f64()) as usize;
            scene.preload_limit = Some(self.uploaded_bytes);
            if self.uploaded_bytes < scene.preloaded_bytes() {
                self.uploading = Some(loaded);
            } else {
                composer.receive(loaded);
            }
        }
        if self.thread.is_none() && self.uploading.is_none() {
            self.thread = composer.next_job().map(std::thread::spawn);
        }
    }

    /// Waits for any that is running.
    pub fn finish_job(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.uploading = Some(thread.join().expect("loading does not panic"));
            self.uploaded_bytes = 0;
        }
    }
}

fn free_in_background(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
