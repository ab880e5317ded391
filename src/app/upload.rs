//! Spreads the upload of what has been loaded over some frames.

use std::time::Duration;

use super::composer::{Composer, Loaded};
use super::snapshot::Snapshot;
use crate::scene::Scene;

/// Copying this much takes a tenth of any frame, or up to a third where the memory is new.
const BYTES_PER_S: f64 = 100e6;

/// The composer is not given it, and so does not draw it, until all of it is on the GPU.
pub struct Upload {
    loaded: Loaded,
    bytes_due: usize,
}

impl Upload {
    pub fn new(loaded: Loaded) -> Upload {
        Upload { loaded, bytes_due: 0 }
    }

    /// How much a frame of this length may copy.
    pub fn bytes_in(frame: Duration) -> usize {
        (BYTES_PER_S * frame.as_secs_f64().min(1.0)) as usize
    }

    /// Whether the last frame would still have had a use for it.
    pub fn is_wanted(&self, composer: &Composer) -> bool {
        composer.wants(&self.loaded)
    }

    /// To be called once each `scene` has been composed. `frame` is the time since the last. Returns what is left to do.
    pub fn advance(
        self,
        composer: &mut Composer,
        snapshot: &Snapshot,
        scene: &mut Scene,
        frame: Duration,
    ) -> Option<Upload> {
        match &self.loaded {
            Loaded::SharedModels => composer.preload(snapshot, scene),
            Loaded::Face(face) => face.preload(scene),
        }
        let bytes_due = self.bytes_due + Upload::bytes_in(frame);
        scene.preload_limit = Some(bytes_due);
        if bytes_due < scene.preloaded_bytes() {
            return Some(Upload { bytes_due, ..self });
        }
        composer.receive(self.loaded);
        None
    }
}
