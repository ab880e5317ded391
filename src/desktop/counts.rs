//! Anonymous daily counts, as a CSV table with a row for each day.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::desktop::files;

const HEADER: &str = "date,visits,seconds,lessons_finished";

/// Visits, seconds spent and lessons finished.
pub type Counts = [u64; 3];

pub struct DailyCounts {
    path: PathBuf,
    /// What could not be written yet, by day.
    unsaved: Vec<(String, Counts)>,
}

impl DailyCounts {
    pub fn new(data: &Path) -> DailyCounts {
        DailyCounts { path: data.join("counts.csv"), unsaved: Vec::new() }
    }

    /// After an error the counts are kept, and are saved by the next call.
    pub fn add(&mut self, date: &str, counts: Counts) -> Result<()> {
        match self.unsaved.last_mut().filter(|(day, _)| day == date) {
            Some((_, sum)) => *sum = added(*sum, counts),
            None => self.unsaved.push((date.into(), counts)),
        }
        let saved = self.read_saved()?;
        // Rows that a spreadsheet has reworded are left as they are.
        let mut rows: Vec<String> = saved.as_deref().unwrap_or(HEADER).lines().map(Into::into).collect();
        for (date, counts) in &self.unsaved {
            let before = rows.last().and_then(|row| counts_of(row, date));
            if before.is_some() {
                rows.pop();
            }
            let [visits, seconds, lessons] = added(before.unwrap_or_default(), *counts);
            rows.push(format!("{date},{visits},{seconds},{lessons}"));
        }
        files::save(&self.path, rows.join("\n") + "\n")?;
        self.unsaved.clear();
        Ok(())
    }

    /// The table's text, or nothing if the file is absent, is empty or had to be set aside.
    fn read_saved(&self) -> Result<Option<String>> {
        if !self.path.exists() {
            return Ok(None);
        }
        match files::read(&self.path, |text| anyhow::Ok(text.to_owned())) {
            Ok(text) if text.trim().is_empty() => Ok(None),
            Ok(text) => Ok(Some(text)),
            // A spreadsheet may only have the file locked for now, but wrong contents will stay wrong.
            Err(error) if error.is::<std::io::Error>() => Err(error),
            Err(error) => {
                let kept = files::set_aside(&self.path)?;
                tracing::warn!("{error:#}; it is now {}", kept.display());
                Ok(None)
            }
        }
    }
}

fn added(one: Counts, other: Counts) -> Counts {
    std::array::from_fn(|index| one[index].saturating_add(other[index]))
}

/// A row's counts, if the row is for `date` and is well formed.
fn counts_of(row: &str, date: &str) -> Option<Counts> {
    let cells = row.strip_prefix(date)?.strip_prefix(',')?.split(',');
    let numbers: Option<Vec<u64>> = cells.map(|cell| cell.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_outlast_a_file_that_cannot_be_read_and_one_that_is_not_text_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let mut tally = DailyCounts::new(folder.path());
        let path = folder.path().join("counts.csv");
        std::fs::create_dir(&path).unwrap();
        assert!(tally.add("2026-01-01", [1, 30, 0]).is_err() && path.is_dir());

        std::fs::remove_dir(&path).unwrap();
        std::fs::write(&path, b"\xff\xfed\0").unwrap();
        tally.add("2026-01-01", [1, 12, 1]).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{HEADER}\n2026-01-01,2,42,1\n"));
        assert_eq!(std::fs::read(path.with_added_extension("old1")).unwrap(), b"\xff\xfed\0");
    }
}
