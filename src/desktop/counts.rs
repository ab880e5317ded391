//! Anonymous daily counts, as a CSV table with a row for each day.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::civil::Date;

use crate::desktop::files;

const HEADER: &str = "date,visits,seconds,lessons_finished";
/// How spreadsheets save a date, besides our own way.
const DATE_FORMS: [&str; 8] =
    ["%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%d/%m/%y", "%m/%d/%Y", "%m/%d/%y", "%d-%m-%Y", "%Y/%m/%d"];

/// Visits, seconds spent and lessons finished.
pub type Counts = [u64; 3];
type Days = BTreeMap<Date, Counts>;

pub struct DailyCounts {
    path: PathBuf,
    /// What could not be written yet.
    unsaved: Days,
}

impl DailyCounts {
    pub fn new(data: &Path) -> DailyCounts {
        DailyCounts { path: data.join("counts.csv"), unsaved: Days::new() }
    }

    /// After an error the counts are kept, and are saved by the next call.
    pub fn add(&mut self, today: Date, counts: Counts) -> Result<()> {
        add_to(&mut self.unsaved, today, counts);
        let saved = self.read_saved()?.unwrap_or_default();
        let (mut days, is_whole) = parse(&saved, today);
        if !is_whole {
            let kept = files::keep_copy(&self.path)?;
            tracing::warn!(
                "{} has more in it than counts, or unclear dates, and is kept as {}",
                self.path.display(),
                kept.display()
            );
        }
        for (&date, &counts) in &self.unsaved {
            add_to(&mut days, date, counts);
        }
        let rows =
            days.iter().map(|(date, [visits, seconds, lessons])| format!("{date},{visits},{seconds},{lessons}\n"));
        files::save(&self.path, format!("{HEADER}\n{}", rows.collect::<String>()))?;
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

fn add_to(days: &mut Days, date: Date, counts: Counts) {
    let sum = days.entry(date).or_default();
    *sum = std::array::from_fn(|index| sum[index].saturating_add(counts[index]));
}

/// The days in a table, as we or a spreadsheet saved it, and whether that is surely all that it has.
fn parse(text: &str, today: Date) -> (Days, bool) {
    let rows = text.lines().map(cells).filter(|cells| !cells.is_empty() && cells.join(",") != HEADER);
    let rows: Vec<Vec<&str>> = rows.collect();
    let read = |form: &str| -> Vec<(Date, Counts)> { rows.iter().filter_map(|cells| day(cells, form)).collect() };
    // 03/04 is a day in two months. The right reading fits every row, and has none in the future.
    let fit = |days: &[(Date, Counts)]| (days.len(), days.iter().filter(|&&(date, _)| date <= today).count());
    let mut readings = Vec::from(DATE_FORMS.map(read));
    let best = readings.iter().map(|days| fit(days)).max();
    readings.retain(|days| Some(fit(days)) == best);
    readings.dedup();
    let is_whole = readings.len() == 1 && readings[0].len() == rows.len() && rows.iter().all(|cells| cells.len() == 4);
    // Of several, the likeliest has its days closest together, and nearest today.
    let closeness = |days: &Vec<(Date, Counts)>| {
        let dates = || days.iter().map(|&(date, _)| date);
        dates().min().zip(dates().max()).map(|(first, last)| (first.duration_since(last), last))
    };
    let found = readings.into_iter().max_by_key(closeness).unwrap_or_default();
    let mut days = Days::new();
    for (date, counts) in found {
        add_to(&mut days, date, counts);
    }
    (days, is_whole)
}

/// Those that are not empty.
fn cells(row: &str) -> Vec<&str> {
    let separator = [';', '\t'].into_iter().find(|&mark| row.contains(mark)).unwrap_or(',');
    let mut is_quoted = false;
    let cells = row.split(|letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    });
    cells.map(|cell| cell.trim_matches([' ', '"'])).filter(|cell| !cell.is_empty()).collect()
}

fn day(cells: &[&str], date_form: &str) -> Option<(Date, Counts)> {
    let [date, visits, seconds, lessons] = *cells.first_chunk()?;
    let date = date.parse().or_else(|_| Date::strptime(date_form, date)).ok().filter(|date| date.year() >= 1970)?;
    Some((date, [count(visits)?, count(seconds)?, count(lessons)?]))
}

/// With any mark between its thousands.
fn count(cell: &str) -> Option<u64> {
    let groups: Vec<&str> = cell.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn counts_outlast_a_file_that_cannot_be_read_and_one_that_is_not_text_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let mut tally = DailyCounts::new(folder.path());
        let path = folder.path().join("counts.csv");
        std::fs::create_dir(&path).unwrap();
        assert!(tally.add(date(2026, 1, 1), [1, 30, 0]).is_err() && path.is_dir());

        std::fs::remove_dir(&path).unwrap();
        std::fs::write(&path, b"\xff\xfed\0").unwrap();
        tally.add(date(2026, 1, 1), [1, 12, 1]).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{HEADER}\n2026-01-01,2,42,1\n"));
        assert_eq!(std::fs::read(path.with_added_extension("old1")).unwrap(), b"\xff\xfed\0");
    }

    #[test]
    fn a_table_that_a_spreadsheet_has_saved_keeps_one_row_a_day_in_one_form() {
        for (rows, is_whole) in [
            ("date;visits;seconds;lessons_finished\r\n04.03.2026;2;20;0\r\n01.03.2026;5;50;1\r\n", true),
            ("date,visits,seconds,lessons_finished\n3/1/26,5,50,1\n3/4/26,2,20,0\n,,,\n", true),
            ("\"date\",\"visits\",\"seconds\",\"lessons_finished\"\n01/03/2026,5,50,1\n04/03/2026,2,20,0\n", true),
            ("date;visits;seconds;lessons_finished\n01.03.26;5;50;1\n04.03.26;1;5;0\n2026-03-04,1,15,0\n", true),
            (
                "date,visits,seconds,lessons_finished,notes\n2026-03-01,5,50,1,rain\n2026-03-04,2,20,0\nTotal,7,70,1",
                false,
            ),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("counts.csv");
            std::fs::write(&path, rows).unwrap();
            DailyCounts::new(folder.path()).add(date(2026, 3, 4), [1, 10, 1]).unwrap();
            let expected = format!("{HEADER}\n2026-03-01,5,50,1\n2026-03-04,3,30,1\n");
            assert_eq!(std::fs::read_to_string(&path).unwrap(), expected, "{rows}");
            let kept = std::fs::read_to_string(path.with_added_extension("old1")).ok();
            assert_eq!(kept.as_deref(), (!is_whole).then_some(rows));
        }
    }

    #[test]
    fn dates_that_read_two_ways_are_taken_to_be_close_together_and_thousands_may_be_marked() {
        let (days, is_whole) = parse("01/02/2026,1,\"1,234\",0\n03/02/2026;1;1.000;0", date(2026, 3, 10));
        assert_eq!(days, Days::from([(date(2026, 2, 1), [1, 1234, 0]), (date(2026, 2, 3), [1, 1000, 0])]));
        assert!(!is_whole);
    }
}
