//! Random choices that are the same on every machine. fastrand's own differ where `usize` has 32 bits, as in a browser,
//! and a seed would then set another exam.

use std::ops::Range;

use fastrand::Rng;

pub trait Choose {
    fn index(&mut self, range: Range<usize>) -> usize;

    fn one_of<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        let count = items.len();
        (count > 0).then(|| items.nth(self.index(0..count)))?
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(0..choices.len())]
    }

    fn mix<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.index(0..index + 1));
        }
    }
}

impl Choose for Rng {
    fn index(&mut self, range: Range<usize>) -> usize {
        self.u64(range.start as u64..range.end as u64) as usize
    }
}
