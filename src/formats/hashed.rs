//! Large things that a snapshot names by their hash, so that each travels to a cluster's nodes once.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub type Hash = [u8; 32];

pub fn hash(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

pub trait Contents: Sized {
    fn open(bytes: &[u8]) -> Result<Self>;
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Hashed<T> {
    hash: Hash,
    /// Empty only between being deserialised and [`Blob::resolve`].
    #[serde(skip)]
    loaded: OnceLock<Arc<Loaded<T>>>,
}

struct Loaded<T> {
    bytes: Vec<u8>,
    contents: T,
}

/// A [`Hashed`] value of any type.
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
pub trait Blob: Any {
    fn hash(&self) -> Hash;

    fn bytes(&self) -> &[u8];

    /// Finds the contents of one that has been deserialised: among those that are `known`, or else in new bytes.
    fn resolve(&self, known: &[&dyn Blob], received: &HashMap<Hash, Vec<u8>>) -> Result<()>;
}

impl<T: Contents> Hashed<T> {
    pub fn new(bytes: Vec<u8>) -> Result<Hashed<T>> {
        let contents = T::open(&bytes)?;
        Ok(Hashed { hash: hash(&bytes), loaded: Arc::new(Loaded { bytes, contents }).into() })
    }
}

impl<T> Hashed<T> {
    fn loaded(&self) -> &Arc<Loaded<T>> {
        self.loaded.get().expect("it has been resolved")
    }
}

impl<T: Contents + 'static> Blob for Hashed<T> {
    fn hash(&self) -> Hash {
        self.hash
    }

    fn bytes(&self) -> &[u8] {
        &self.loaded().bytes
    }

    fn resolve(&self, known: &[&dyn Blob], received: &HashMap<Hash, Vec<u8>>) -> Result<()> {
        let mut of_this_type = known.iter().filter_map(|&blob| (blob as &dyn Any).downcast_ref::<Self>());
        let found = match of_this_type.find(|&other| other == self) {
            Some(other) => other.clone(),
            None => Hashed::new(received.get(&self.hash).context("a frame names data that was not sent")?.clone())?,
        };
        self.loaded.get_or_init(|| found.loaded().clone());
        Ok(())
    }
}

impl<T> std::ops::Deref for Hashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.loaded().contents
    }
}

impl<T> Clone for Hashed<T> {
    fn clone(&self) -> Self {
        Hashed { hash: self.hash, loaded: self.loaded.clone() }
    }
}

impl<T> PartialEq for Hashed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl<T> std::fmt::Debug for Hashed<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Hashed({:02x?})", &self.hash[..4])
    }
}
