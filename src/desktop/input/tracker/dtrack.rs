//! ART DTrack's ASCII datagrams. Sensors, buttons and analogs are numbered as VRPN's driver for it
//! numbers them: bodies and then Flysticks, with eight buttons and two analogs each. Gloves come last.

use glam::{DMat3, DQuat, DVec3};

use super::{Fingertip, Reading, Report, Sensor};

pub const BUTTONS_EACH: usize = 8;
pub const ANALOGS_EACH: usize = 2;
const MOST_IDS: f64 = 256.0;

#[derive(Default)]
pub struct Decoder {
    /// The most bodies and Flysticks seen so far, since hidden ones are left out of a frame.
    bodies: u32,
    flysticks: u32,
}

/// A line's leading counts, and its bracketed groups of numbers.
struct Line<'a> {
    keyword: &'a str,
    count: u32,
    groups: Vec<Vec<f64>>,
}

impl Line<'_> {
    fn parse(text: &str) -> Option<Line<'_>> {
        let mut pieces = text.split('[');
        let mut words = pieces.next()?.split_whitespace();
        Some(Line {
            keyword: words.next()?,
            count: words.next()?.parse().ok().and_then(id)?,
            groups: pieces.map_while(parse_group).collect(),
        })
    }
}

/// The numbers before a closing bracket.
fn parse_group(piece: &str) -> Option<Vec<f64>> {
    let (numbers, _) = piece.split_once(']')?;
    numbers.split_whitespace().map(|word| word.parse().ok()).collect()
}

impl Decoder {
    /// Whatever cannot be read is skipped.
    pub fn frame(&mut self, datagram: &[u8]) -> Vec<Report> {
        let text = String::from_utf8_lossy(datagram);
        let lines: Vec<Line> = text.lines().filter_map(Line::parse).collect();
        for line in &lines {
            let ids = line.groups.iter().step_by(3).filter_map(|head| id(*head.first()?));
            match line.keyword {
                "6dcal" => self.bodies = self.bodies.max(line.count),
                "6d" => self.bodies = ids.map(|id| id + 1).fold(self.bodies, u32::max),
                "6df2" => self.flysticks = self.flysticks.max(line.count),
                _ => {}
            }
        }
        let mut reports = Vec::new();
        for line in &lines {
            match line.keyword {
                "6d" => {
                    let bodies = line.groups.chunks(3).filter_map(|body| self.pose(body, Sensor::Numbered));
                    reports.extend(bodies.map(Report::Pose));
                }
                "6df2" => self.read_flysticks(&line.groups, &mut reports),
                "gl" => self.read_gloves(&line.groups, &mut reports),
                _ => {}
            }
        }
        reports
    }

    /// Nothing for a hidden body, whose quality is negative, or for a matrix that is no rotation.
    fn pose(&self, groups: &[Vec<f64>], alias_of: fn(u32) -> Sensor) -> Option<Reading> {
        let [head, position, matrix, ..] = groups else { return None };
        let &[number, quality] = head.first_chunk()?;
        let matrix = DMat3::from_cols_array(matrix.first_chunk()?);
        let alias = alias_of(id(number)?);
        let sensor = match alias {
            Sensor::Numbered(id) => id,
            Sensor::Flystick(id) => self.bodies + id,
            Sensor::Glove(id) => self.bodies + self.flysticks + id,
        };
        let is_rotation =
            (matrix * matrix.transpose()).abs_diff_eq(DMat3::IDENTITY, 0.02) && matrix.determinant() > 0.0;
        let position_m = metres(position)?;
        if quality >= 0.0 && is_rotation {
            Some(Reading { sensor, alias: Some(alias), position_m, rotation: DQuat::from_mat3(&matrix).normalize() })
        } else {
            None
        }
    }

    /// A hidden Flystick's buttons and stick still count.
    fn read_flysticks(&self, groups: &[Vec<f64>], reports: &mut Vec<Report>) {
        let mut buttons = Vec::new();
        let mut analogs = Vec::new();
        for flystick in groups.chunks_exact(4) {
            let Some(&[number, _, button_count, _]) = flystick[0].first_chunk() else { continue };
            let Some(number) = id(number) else { continue };
            let Some(button_count) = id(button_count) else { continue };
            // The last group holds the buttons, 32 to a word, and then the axes.
            let Some((words, axes)) = flystick[3].split_at_checked(button_count.div_ceil(32) as usize) else {
                continue;
            };
            if let Some(reading) = self.pose(flystick, Sensor::Flystick) {
                reports.push(Report::Pose(reading));
            }
            let bits = words.first().map_or(0, |&word| word as i64);
            buttons.resize(number as usize * BUTTONS_EACH, false);
            buttons.extend((0..BUTTONS_EACH).map(|bit| bits >> bit & 1 == 1));
            analogs.resize(number as usize * ANALOGS_EACH, 0.0);
            analogs.extend((0..ANALOGS_EACH).map(|axis| axes.get(axis).copied().unwrap_or(0.0)));
        }
        if !buttons.is_empty() {
            reports.extend([Report::Analogs(analogs), Report::Buttons(buttons)]);
        }
    }

    /// Stops at the first glove that is malformed.
    fn read_gloves(&self, mut groups: &[Vec<f64>], reports: &mut Vec<Report>) {
        while let Some((number, glove)) = take_glove(&mut groups) {
            let Some(back) = self.pose(glove, Sensor::Glove) else { continue };
            let Some(number) = id(number) else { return };
            let Some(thumb) = fingertip(glove, &back, 0) else { return };
            let Some(index) = fingertip(glove, &back, 1) else { return };
            reports.push(Report::Pose(back));
            reports.push(Report::Fingertips { glove: number, thumb, index });
        }
    }
}

/// Removes the first glove, and gives its number and its groups: three for the hand, and three for each finger.
fn take_glove<'a>(groups: &mut &'a [Vec<f64>]) -> Option<(f64, &'a [Vec<f64>])> {
    let &[number, _, _, fingers] = groups.first()?.first_chunk()?;
    let glove = groups.split_off(..3 + 3 * id(fingers)? as usize)?;
    Some((number, glove))
}

/// DTrack gives a fingertip in the frame of the `back` of the hand; the result is in the tracker's frame.
fn fingertip(glove: &[Vec<f64>], back: &Reading, finger: usize) -> Option<Fingertip> {
    let radius_m = glove.get(5 + 3 * finger)?.first()? / 1000.0;
    let position_m = back.position_m + back.rotation * metres(&glove[3 + 3 * finger])?;
    Some(Fingertip { position_m, radius_m })
}

fn id(number: f64) -> Option<u32> {
    (0.0..MOST_IDS).contains(&number).then_some(number as u32)
}

fn metres(millimetres: &[f64]) -> Option<DVec3> {
    let point = DVec3::from(*millimetres.first_chunk()?) / 1000.0;
    point.is_finite().then_some(point)
}
