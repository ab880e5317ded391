//! The trace: the state of both eyes as CSV.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::controls::Column;
use crate::exhibit::layout::HEAD_SCALE;
use crate::exhibit::{Snapshot, Thing};
use crate::rig::State;

const LIVE: &str = ",held,scale,target_room_x_m,target_room_y_m,target_room_z_m,eyes_room_x_m,eyes_room_y_m,eyes_room_z_m\
    ,frame,lesson_step,step_done,people,selected";

pub struct Trace<W: Write = Box<dyn Write>> {
    out: BufWriter<W>,
    failure: String,
}

impl Trace {
    /// Goes to standard output if there is no path.
    pub fn create(path: Option<&Path>, live: bool) -> Result<Trace> {
        let failure = format!("cannot write {}", path.map_or("the trace".into(), |path| path.display().to_string()));
        let out: Box<dyn Write> = match path {
            Some(path) => Box::new(std::fs::File::create(path).context(failure.clone())?),
            None => Box::new(std::io::stdout().lock()),
        };
        Trace::to(out, failure, live)
    }
}

/// A whole table, each row at its state's own time.
pub fn table(states: &[State]) -> Result<Vec<u8>> {
    let mut trace = Trace::to(Vec::new(), "cannot make the table".into(), false)?;
    states.iter().try_for_each(|state| trace.write(state.time_s, state))?;
    Ok(trace.out.into_inner()?)
}

impl<W: Write> Trace<W> {
    fn to(out: W, failure: String, live: bool) -> Result<Self> {
        let (mut out, names) = (BufWriter::new(out), Vec::from_iter(Column::all().map(Column::name)));
        writeln!(out, "time_s,{}{}", names.join(","), if live { LIVE } else { "" }).context(failure.clone())?;
        Ok(Trace { out, failure })
    }

    pub fn write(&mut self, time_s: f64, state: &State) -> Result<()> {
        self.row(time_s, state, [])
    }

    /// A frame's row, which goes out at once.
    pub fn write_frame(&mut self, frame: u64, snapshot: &Snapshot) -> Result<()> {
        let (scale, figures) =
            (snapshot.placement.room_scale, snapshot.tableau.as_ref().map_or(&[][..], |tableau| &tableau.figures));
        let [target, eyes] =
            [snapshot.object_in_room(), snapshot.eyes_in_room()].map(|point| (point * scale).to_array());
        let room = [f32::from(snapshot.holder_of(Thing::Object).is_some()), HEAD_SCALE * scale]
            .into_iter()
            .chain(target)
            .chain(eyes);
        let (step, done) = snapshot.lesson.map_or((0, false), |(step, done)| (step + 1, done));
        let progress = [
            frame as f64,
            step as f64,
            done.into(),
            figures.len() as f64,
            figures.first().map_or(-1.0, |figure| figure.id.into()),
        ];
        self.row(snapshot.state.time_s, &snapshot.state, room.map(f64::from).chain(progress))?;
        self.flush()
    }

    fn row(&mut self, time_s: f64, state: &State, more: impl IntoIterator<Item = f64>) -> Result<()> {
        let mut values =
            [time_s].into_iter().chain(Column::all().map(|column| column.read(state))).chain(more).enumerate();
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
