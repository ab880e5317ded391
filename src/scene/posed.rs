//! Vertices that change in some frames and not in others, such as a face's. A renderer copies them only when they have.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::mesh::Vertex;

#[derive(Debug)]
pub struct PosedVertices {
    vertices: Vec<Vertex>,
    /// No other vertices, and no earlier state of these, has had it.
    version: u64,
}

impl PosedVertices {
    pub fn new(vertices: Vec<Vertex>) -> PosedVertices {
        PosedVertices { vertices, version: new_version() }
    }

    pub fn edit(&mut self) -> &mut [Vertex] {
        self.version = new_version();
        &mut self.vertices
    }
}

impl Deref for PosedVertices {
    type Target = [Vertex];

    fn deref(&self) -> &[Vertex] {
        &self.vertices
    }
}

fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Those that one scene draws, as they lie end to end in a renderer's buffer.
#[derive(Clone, Debug, Default)]
pub struct PosedRuns(Vec<(Arc<PosedVertices>, Run)>);

#[derive(Clone, Copy, Debug)]
struct Run {
    version: u64,
    first: usize,
    /// How many of them are drawn, from the first on.
    used: usize,
}

impl PosedRuns {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The first `used` are to be drawn. Returns the place in the buffer at which they start.
    pub fn add(&mut self, vertices: &Arc<PosedVertices>, used: usize) -> u32 {
        if let Some((_, run)) = self.0.iter_mut().find(|(_, run)| run.version == vertices.version) {
            run.used = run.used.max(used);
            return run.first as u32;
        }
        let first = self.end();
        self.0.push((vertices.clone(), Run { version: vertices.version, first, used }));
        first as u32
    }

    /// The room that they need in a buffer.
    pub fn bytes(&self) -> usize {
        self.end() * size_of::<Vertex>()
    }

    #[cfg(any(test, feature = "web"))]
    pub fn starting_at(&self, first: u32) -> &[Vertex] {
        &self.0.iter().find(|(_, run)| run.first == first as usize).expect("it was added").0
    }

    fn end(&self) -> usize {
        self.0.last().map_or(0, |(vertices, run)| run.first + vertices.len())
    }
}

/// What one buffer already holds.
#[derive(Default)]
pub struct CopiedRuns(Vec<Run>);

impl CopiedRuns {
    /// Gives `write` whatever the buffer lacks, as an offset and bytes. Returns how many bytes that was.
    pub fn update(&mut self, runs: &PosedRuns, mut write: impl FnMut(usize, &[u8])) -> usize {
        let mut written = 0;
        for (index, (vertices, run)) in runs.0.iter().enumerate() {
            let serves = |old: &Run| old.version == run.version && old.first == run.first && old.used >= run.used;
            if !self.0.get(index).is_some_and(serves) {
                write(run.first * size_of::<Vertex>(), bytemuck::cast_slice(&vertices[..run.used]));
                written += run.used * size_of::<Vertex>();
            }
        }
        self.0.clear();
        self.0.extend(runs.0.iter().map(|(_, run)| run));
        written
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_buffer_holds_what_is_drawn_whatever_came_before_and_is_written_only_after_a_change() {
        let rng = &mut fastrand::Rng::with_seed(5);
        let mut all = [3, 5, 8].map(|count| Arc::new(PosedVertices::new(vec![Vertex::at(Vec3::ZERO); count])));
        let mut buffer = vec![0; 16 * size_of::<Vertex>()];
        let mut copied = CopiedRuns::default();
        for _ in 0..500 {
            if rng.bool() {
                Arc::get_mut(&mut all[rng.usize(..3)]).unwrap().edit().fill(Vertex::at(Vec3::splat(rng.f32())));
            }
            let mut runs = PosedRuns::default();
            let drawn = [(); 3].map(|_| (&all[rng.usize(..3)], rng.usize(1..=3)));
            let firsts = drawn.map(|(vertices, used)| runs.add(vertices, used));
            let mut given = 0;
            let counted = copied.update(&runs, |offset, bytes| {
                buffer[offset..][..bytes.len()].copy_from_slice(bytes);
                given += bytes.len();
            });
            assert_eq!(counted, given);
            for ((vertices, used), first) in drawn.into_iter().zip(firsts) {
                let held = &buffer[first as usize * size_of::<Vertex>()..];
                assert!(held.starts_with(bytemuck::cast_slice(&vertices[..used])));
            }
            copied.update(&runs, |_, _| panic!("nothing has changed"));
        }
    }
}
