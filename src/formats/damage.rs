//! Damaged files, for tests.

/// The bytes with a few random cuts, repeats and changes.
pub fn damaged(bytes: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    const WORDS: [&str; 12] =
        ["nan", "1e308", "-1", "0", "4294967295", "[", "]", "\"", "\n", "<a>", "{", "\u{0}\u{0}\u{0}\u{7f}"];
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..5) {
        let start = rng.usize(..=bytes.len());
        let span = start..(start + rng.usize(..12)).min(bytes.len());
        let with: Vec<u8> = match rng.u8(..4) {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(3),
            2 => span.clone().map(|_| rng.u8(..)).collect(),
            _ => WORDS[rng.usize(..WORDS.len())].into(),
        };
        bytes.splice(span, with);
    }
    bytes
}
