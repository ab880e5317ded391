//! The numbers that a trace holds and a lesson can wait for.

use crate::rig::{EyeState, Side, State};

type Reader<T> = (&'static str, fn(&T) -> f64);

const BOTH_EYES: [Reader<State>; 2] =
    [("target_distance_m", |state| state.target_distance_m), ("vergence_deg", |state| state.vergence_deg)];

const EACH_EYE: [Reader<EyeState>; 13] = [
    ("yaw_deg", |eye| eye.yaw_deg),
    ("pitch_deg", |eye| eye.pitch_deg),
    ("torsion_deg", |eye| eye.torsion_deg),
    ("pupil_mm", |eye| eye.pupil_mm),
    ("accommodation_d", |eye| eye.accommodation_d),
    ("lens_thickness_mm", |eye| eye.lens_thickness_mm),
    ("defocus_d", |eye| eye.defocus_d),
    ("lid_gap_mm", |eye| eye.lid_gap_mm),
    ("au1", |eye| eye.expression.au1),
    ("au2", |eye| eye.expression.au2),
    ("au4", |eye| eye.expression.au4),
    ("au7", |eye| eye.expression.au7),
    ("au44", |eye| eye.expression.au44),
];

#[derive(Clone, Copy, Debug)]
pub enum Column {
    Both(Reader<State>),
    Each(Side, Reader<EyeState>),
}

impl Column {
    /// In a trace's order, after its time.
    pub fn all() -> impl Iterator<Item = Column> {
        let each = Side::BOTH.into_iter().flat_map(|side| EACH_EYE.map(|reader| Column::Each(side, reader)));
        BOTH_EYES.map(Column::Both).into_iter().chain(each)
    }

    pub fn name(self) -> String {
        match self {
            Column::Both((name, _)) => name.into(),
            Column::Each(side, (name, _)) => format!("{}_{name}", side.id()),
        }
    }

    pub fn read(self, state: &State) -> f64 {
        match self {
            Column::Both((_, read)) => read(state),
            Column::Each(side, (_, read)) => read(&state.eyes[side]),
        }
    }
}
