use std::collections::HashMap;

pub struct Trace(HashMap<String, Vec<f64>>);

impl Trace {
    /// A last row that is still being written is left out.
    pub fn parse(text: &str) -> Trace {
        let mut reader = csv::Reader::from_reader(&text.as_bytes()[..text.rfind('\n').map_or(0, |end| end + 1)]);
        let names = reader.headers().unwrap().clone();
        let rows: Vec<Vec<f64>> = reader.deserialize().map(Result::unwrap).collect();
        Trace(
            names
                .iter()
                .enumerate()
                .map(|(index, name)| (name.into(), rows.iter().map(|row| row[index]).collect()))
                .collect(),
        )
    }

    pub fn rows(&self) -> usize {
        self.0.get("time_s").map_or(0, Vec::len)
    }

    pub fn column(&self, name: &str) -> &[f64] {
        &self.0[name]
    }

    pub fn is_finite(&self) -> bool {
        self.0.values().flatten().all(|value| value.is_finite())
    }

    fn row(&self, time_s: f64) -> usize {
        self.column("time_s").partition_point(|&other| other < time_s - 1e-7)
    }

    pub fn at(&self, name: &str, time_s: f64) -> f64 {
        self.column(name)[self.row(time_s)]
    }

    pub fn last(&self, name: &str) -> f64 {
        self.column(name)[self.rows() - 1]
    }

    pub fn from(&self, name: &str, time_s: f64) -> &[f64] {
        &self.column(name)[self.row(time_s)..]
    }

    /// The least and greatest value from a time on.
    pub fn span(&self, name: &str, time_s: f64) -> (f64, f64) {
        self.from(name, time_s)
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)))
    }

    /// How long after `time_s` it first differs by more than `change`.
    pub fn latency_s(&self, name: &str, time_s: f64, change: f64) -> f64 {
        let values = self.from(name, time_s);
        self.from("time_s", time_s)
            [values.iter().position(|value| (value - values[0]).abs() > change).expect("it never changes")]
            - time_s
    }

    /// Per second, for a trace of 1000 rows a second.
    pub fn velocities(&self, name: &str, time_s: f64) -> Vec<f64> {
        self.from(name, time_s).windows(2).map(|pair| 1000.0 * (pair[1] - pair[0])).collect()
    }

    pub fn peak_speed(&self, name: &str, time_s: f64) -> f64 {
        self.velocities(name, time_s).into_iter().map(f64::abs).fold(0.0, f64::max)
    }

    /// The velocities of each run of movement that is faster than `threshold`.
    pub fn bursts(&self, name: &str, time_s: f64, threshold: f64) -> Vec<Vec<f64>> {
        self.velocities(name, time_s)
            .split(|velocity| velocity.abs() < threshold)
            .filter(|run| !run.is_empty())
            .map(Vec::from)
            .collect()
    }
}
