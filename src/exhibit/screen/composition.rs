//! Where each of a list of shots goes.

use crate::settings::Shot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Composition<'a> {
    /// The camera's parameters turn this one.
    pub main: Shot,
    pub below: Option<Shot>,
    /// One above the other.
    pub beside: &'a [Shot],
}

impl Composition<'_> {
    /// The first is the main one. The second goes under it if it is a wide one, and the rest go beside.
    pub fn of(shots: &[Shot]) -> Composition<'_> {
        let is_wide = |shot: &Shot| shot.has_ruler() || matches!(shot, Shot::Gaze | Shot::Iris);
        let below = shots.get(1).copied().filter(is_wide);
        Composition { main: shots[0], below, beside: &shots[1 + usize::from(below.is_some())..] }
    }
}

/// One of `shots` alone, with the means to move the object if they have any.
pub fn filled_by(shot: Shot, shots: &[Shot]) -> Vec<Shot> {
    if shots.contains(&Shot::Gaze) {
        vec![shot, Shot::Gaze]
    } else if shots.iter().any(|other| other.has_ruler()) && !shot.has_ruler() {
        vec![shot, Shot::Distance]
    } else {
        vec![shot]
    }
}
