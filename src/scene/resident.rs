//! What a renderer keeps between frames. A copy of a mesh or a texture is made when it is first drawn, and freed once
//! the original has been dropped and no frame in flight can be using it.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use anyhow::Result;
use rustc_hash::FxHashMap;

pub const FRAMES_IN_FLIGHT: usize = 2;

/// Keyed by address, which the `Weak` keeps from being used again.
pub struct ResourceCache<T, Uploaded>(FxHashMap<*const T, CacheEntry<T, Uploaded>>);

struct CacheEntry<T, Uploaded> {
    original: Weak<T>,
    copy: Uploaded,
    /// Frames since the original was dropped.
    orphaned_frames: usize,
}

impl<T, Uploaded> ResourceCache<T, Uploaded> {
    pub fn new() -> Self {
        ResourceCache(FxHashMap::default())
    }

    pub fn ensure(&mut self, original: &Arc<T>, make: impl FnOnce() -> Result<Uploaded>) -> Result<&mut Uploaded> {
        let entry = match self.0.entry(Arc::as_ptr(original)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(CacheEntry { original: Arc::downgrade(original), copy: make()?, orphaned_frames: 0 })
            }
        };
        Ok(&mut entry.copy)
    }

    #[cfg(feature = "exhibit")]
    pub fn contains(&self, original: &Arc<T>) -> bool {
        self.0.contains_key(&Arc::as_ptr(original))
    }

    pub fn get(&self, original: &Arc<T>) -> &Uploaded {
        &self.0[&Arc::as_ptr(original)].copy
    }

    /// To be called once a frame.
    pub fn evict_unused(&mut self) {
        for entry in self.0.values_mut() {
            if entry.original.strong_count() == 0 {
                entry.orphaned_frames += 1;
            }
        }
        self.0.retain(|_, entry| entry.orphaned_frames <= FRAMES_IN_FLIGHT);
    }
}

/// Working images, each kept for as long as frames go on asking for it.
pub struct ImagePool<Key, Made>(Vec<PoolEntry<Key, Made>>);

struct PoolEntry<Key, Made> {
    key: Key,
    made: Made,
    /// Frames since the entry was last asked for.
    idle_frames: usize,
}

impl<Key, Made> Default for ImagePool<Key, Made> {
    fn default() -> Self {
        ImagePool(Vec::new())
    }
}

impl<Key: PartialEq, Made> ImagePool<Key, Made> {
    pub fn ensure(&mut self, key: Key, make: impl FnOnce() -> Result<Made>) -> Result<()> {
        match self.0.iter_mut().find(|entry| entry.key == key) {
            Some(entry) => entry.idle_frames = 0,
            None => self.0.push(PoolEntry { key, made: make()?, idle_frames: 0 }),
        }
        Ok(())
    }

    pub fn get(&self, key: Key) -> &Made {
        let entry = self.0.iter().find(|entry| entry.key == key).expect("it was made this frame");
        &entry.made
    }

    /// To be called once a frame.
    pub fn evict_unused(&mut self) {
        for entry in &mut self.0 {
            entry.idle_frames += 1;
        }
        self.0.retain(|entry| entry.idle_frames <= FRAMES_IN_FLIGHT + 1);
    }
}
