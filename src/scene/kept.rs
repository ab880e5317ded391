//! Meshes that seldom change, such as a panel's. Each is built and uploaded once, and kept while frames draw it.

use std::hash::{BuildHasher, Hash};
use std::panic::Location;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Geometry;
use super::mesh::Mesh;

#[derive(Clone, Default)]
pub struct KeptMeshes(FxHashMap<u64, KeptMesh>);

#[derive(Clone)]
struct KeptMesh {
    mesh: Arc<Mesh>,
    is_in_use: bool,
}

impl KeptMeshes {
    /// `inputs` must hold all that `build` depends on. Each caller has meshes of its own.
    #[track_caller]
    pub fn get(&mut self, inputs: impl Hash, build: impl FnOnce(&mut Mesh)) -> Geometry {
        let key = FxBuildHasher.hash_one((Location::caller(), inputs));
        let kept = self.0.entry(key).or_insert_with(|| KeptMesh { mesh: Mesh::built(build).into(), is_in_use: true });
        kept.is_in_use = true;
        Geometry::Static(kept.mesh.clone())
    }

    /// Drops what the frame has not asked for.
    pub fn end_frame(&mut self) {
        self.0.retain(|_, kept| kept.is_in_use);
        for kept in self.0.values_mut() {
            kept.is_in_use = false;
        }
    }
}
