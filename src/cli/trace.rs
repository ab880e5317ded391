//! The trace: the state of both eyes as CSV.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::exhibit::layout::HEAD_SCALE;
use crate::exhibit::{Snapshot, Thing};
use crate::rig::{EyeState, Side, State};

type Column<T> = (&'static str, fn(&T) -> f64);

const EACH_EYE: [Column<EyeState>; 13] = [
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

const LIVE: &str =
    ",held,scale,target_room_x_m,target_room_y_m,target_room_z_m,eyes_room_x_m,eyes_room_y_m,eyes_room_z_m";

pub struct Trace {
    out: BufWriter<Box<dyn Write>>,
    failure: String,
}

impl Trace {
    /// Goes to standard output if there is no path.
    pub fn create(path: Option<&Path>, live: bool) -> Result<Trace> {
        let failure = format!("cannot write {}", path.map_or("the trace".into(), |path| path.display().to_string()));
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match path {
            Some(path) => Box::new(std::fs::File::create(path).context(failure.clone())?),
            None => Box::new(std::io::stdout().lock()),
        });
        let eyes: String = ["left", "right"]
            .iter()
            .flat_map(|side| EACH_EYE.iter().map(move |(name, _)| format!(",{side}_{name}")))
            .collect();
        writeln!(out, "time_s,target_distance_m,vergence_deg{eyes}{}", if live { LIVE } else { "" })
            .context(failure.clone())?;
        Ok(Trace { out, failure })
    }

    pub fn write(&mut self, time_s: f64, state: &State, live: Option<&Snapshot>) -> Result<()> {
        let eyes =
            Side::BOTH.into_iter().flat_map(|side| EACH_EYE.iter().map(move |(_, value)| value(&state.eyes[side])));
        let room = live.into_iter().flat_map(|snapshot| {
            let held = f32::from(snapshot.holder_of(Thing::Object).is_some());
            [held, HEAD_SCALE]
                .into_iter()
                .chain(snapshot.object_in_room().to_array())
                .chain(snapshot.eyes_in_room().to_array())
                .map(f64::from)
        });
        let mut values =
            [time_s, state.target_distance_m, state.vergence_deg].into_iter().chain(eyes).chain(room).enumerate();
        // Adding zero turns a negative zero into a plain one.
        let row = values.try_for_each(|(column, value)| {
            write!(self.out, "{}{}", if column == 0 { "" } else { "," }, (value * 1e6).round() / 1e6 + 0.0)
        });
        row.and_then(|()| writeln!(self.out)).with_context(|| self.failure.clone())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush().with_context(|| self.failure.clone())
    }
}
