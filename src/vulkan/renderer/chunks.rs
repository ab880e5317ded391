//! Data that is made afresh for every frame, of which much is as it was. Only the parts that differ are copied.

use twox_hash::XxHash3_64;

/// About the vertices of a short word.
const CHUNK_BYTES: usize = 1024;

/// What one buffer already holds, as a hash of each chunk. Reading a GPU's memory back to compare it would be slow.
#[derive(Default)]
pub struct CopiedChunks(Vec<Option<u64>>);

impl CopiedChunks {
    /// Gives `write` whatever the buffer lacks, as an offset and bytes. Returns how many bytes that was.
    pub fn update(&mut self, bytes: &[u8], mut write: impl FnMut(usize, &[u8])) -> usize {
        let chunks = bytes.chunks(CHUNK_BYTES);
        self.0.resize(chunks.len(), None);
        let mut written = 0;
        for (index, (chunk, held)) in chunks.zip(&mut self.0).enumerate() {
            let hash = Some(XxHash3_64::oneshot(chunk));
            if hash != *held {
                write(index * CHUNK_BYTES, chunk);
                *held = hash;
                written += chunk.len();
            }
        }
        written
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_holds_the_data_whatever_came_before_and_one_changed_bit_writes_one_chunk() {
        let rng = &mut fastrand::Rng::with_seed(6);
        let mut buffer = vec![0xff; 8 * CHUNK_BYTES];
        let mut data = Vec::new();
        let mut copied = CopiedChunks::default();
        for _ in 0..2000 {
            data.resize(rng.usize(1..=buffer.len()), rng.u8(..2));
            copied.update(&data, |offset, bytes| buffer[offset..][..bytes.len()].copy_from_slice(bytes));
            assert!(buffer.starts_with(&data));

            let changed = rng.usize(..data.len());
            data[changed] ^= 1 << rng.u8(..8);
            let mut offsets = Vec::new();
            let counted = copied.update(&data, |offset, bytes| {
                buffer[offset..][..bytes.len()].copy_from_slice(bytes);
                offsets.push(offset);
            });
            assert_eq!(offsets, [changed / CHUNK_BYTES * CHUNK_BYTES]);
            assert_eq!(counted, CHUNK_BYTES.min(data.len() - offsets[0]));
        }
    }
}
