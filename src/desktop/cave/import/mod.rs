//! Other tools' descriptions of a room.

mod foreign;
mod mpcdi;
mod pvx;
mod sgct;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DQuat, DVec3, EulerRot, dvec3};

use super::validation::MOST_WALLS;
use super::{Calibration, Cluster, Dome, Stereo, Wall, Window};
use crate::desktop::files;

pub const LARGEST_MB: u64 = 1024;
/// SGCT's XML is converted to JSON by recursion, so its depth must be bounded.
const DEEPEST_XML: usize = 200;
/// The XML reader compares each of an element's attributes with all the others, which takes quadratic time.
const MOST_ATTRIBUTES: usize = 500;

#[derive(Debug, Default)]
pub struct Imported {
    pub calibration: Calibration,
    /// What could not be carried over, and what had to be assumed.
    pub notes: Vec<String>,
    /// Warps and maps out of an archive, named as the calibration names them.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// Where the source's own files are, and the folder for files unpacked from an archive.
pub struct Folders<'a> {
    pub source: &'a Path,
    pub unpacked: &'a Path,
}

/// The format is told from the contents, since sites name their files freely.
pub fn import(bytes: &[u8], folders: &Folders) -> Result<Imported> {
    let mut imported = Imported::default();
    if bytes.starts_with(b"PK") {
        mpcdi::read_archive(bytes, folders, &mut imported)?;
    } else {
        ensure!(
            bytes.len() as u64 <= files::LARGEST_TEXT_MB << 20,
            "it is larger than the limit of {} MB",
            files::LARGEST_TEXT_MB
        );
        let text = crate::formats::text(bytes)?.trim_start();
        read_text(text, folders, &mut imported).map_err(|error| match foreign::tool_of(text) {
            Some(tool) => anyhow!(
                "it seems to be a file of {tool}, which cannot be imported; write its screens' corners by hand, as in the examples in calibration/"
            ),
            None => error,
        })?;
    }
    ensure!(
        !imported.calibration.windows.is_empty(),
        "it has no screen to import: {:.1000}",
        imported.notes.join("; ")
    );
    imported.calibration.validate().map_err(|fault| anyhow!(fault.into_message()))?;
    Ok(imported)
}

fn read_text(text: &str, folders: &Folders, imported: &mut Imported) -> Result<()> {
    if !text.starts_with('<') {
        let json = serde_json::from_str(text).context("it is not SGCT's JSON, nor XML, nor an MPCDI archive")?;
        return sgct::read(&json, folders, imported);
    }
    let document = xml(text)?;
    let root = document.root_element();
    match root.tag_name().name().to_lowercase().as_str() {
        "cluster" => sgct::read(&sgct::xml::as_json(root), folders, imported),
        "pvx" => pvx::read(root, imported),
        "mpcdi" => mpcdi::read_loose(root, folders, imported),
        other => bail!("its root is <{other}>; SGCT's is <Cluster>, ParaView's <pvx> and MPCDI's <MPCDI>"),
    }
}

impl Imported {
    /// Adds a note, unless it repeats a recent one.
    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.iter().rev().take(100).any(|other| *other == note) {
            self.notes.push(note);
        }
    }

    /// Returns the wall's name. A wall that is already there, as for a second eye, is used again.
    fn add_wall(&mut self, name: &str, corners: [DVec3; 3]) -> Result<String> {
        let walls = &mut self.calibration.walls;
        ensure!(walls.len() <= MOST_WALLS, "it has more than the limit of {MOST_WALLS} walls");
        let corners = corners.map(|corner| corner.map(rounded));
        if let Some(same) = walls.iter().find(|wall| [wall.lower_left, wall.lower_right, wall.upper_left] == corners) {
            return Ok(same.name.clone());
        }
        let name = unique(name, "wall", &walls.iter().map(|wall| wall.name.as_str()).collect::<Vec<_>>());
        let [lower_left, lower_right, upper_left] = corners;
        walls.push(Wall { name: name.clone(), lower_left, lower_right, upper_left });
        Ok(name)
    }

    /// The same for a dome.
    fn add_dome(&mut self, dome: Dome) -> Result<String> {
        let domes = &mut self.calibration.domes;
        ensure!(domes.len() <= MOST_WALLS, "it has more than the limit of {MOST_WALLS} domes");
        if let Some(same) = domes.iter().find(|other| **other == Dome { name: other.name.clone(), ..dome }) {
            return Ok(same.name.clone());
        }
        let name = unique(&dome.name, "dome", &domes.iter().map(|dome| dome.name.as_str()).collect::<Vec<_>>());
        domes.push(Dome { name: name.clone(), ..dome });
        Ok(name)
    }

    fn set_cluster(&mut self, leader: String, port: Option<u16>) {
        let mut cluster = Cluster { leader, ..Cluster::default() };
        if let Some(port) = port {
            cluster.address.set_port(port);
        }
        self.note(format!(
            "the cluster listens on loopback only; for several PCs, set its `address` to that of `{}` and give it a `secret_file`",
            cluster.leader
        ));
        self.calibration.cluster = Some(cluster);
    }
}

/// A name that is not among those `taken`. One that is empty is named for its `kind`.
fn unique(name: &str, kind: &str, taken: &[&str]) -> String {
    match name {
        "" => format!("{kind}-{}", taken.len() + 1),
        _ if taken.contains(&name) => format!("{name}-{}", taken.len() + 1),
        _ => name.into(),
    }
}

/// Adding zero turns -0.0 into 0.0.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// SGCT and ParaView give the left eye a window's bottom row, and we give it the desktop's even ones.
fn interlaced_from_bottom(mut window: Window) -> Window {
    let top = window.position.filter(|_| !window.fullscreen).map_or(0, |[_, y]| y);
    let is_bottom_odd = (i64::from(top) + i64::from(window.size[1])) % 2 == 0;
    window.swap_eyes ^= window.stereo == Stereo::RowInterlaced && is_bottom_odd;
    window
}

/// The rectangle that a frustum cuts `distance` along -Z. The angles are left, right, up and down, each
/// positive outwards.
fn frustum_corners(angles_deg: [f64; 4], distance: f64) -> Result<[DVec3; 3]> {
    ensure!(angles_deg.iter().all(|angle| angle.abs() < 90.0), "a flat wall cannot span 90° or more to one side");
    let [left, right, up, down] = angles_deg.map(|angle| angle.to_radians().tan());
    Ok([dvec3(-left, -down, -1.0), dvec3(right, -down, -1.0), dvec3(-left, up, -1.0)].map(|corner| corner * distance))
}

/// Yaw to the right, pitch up, and roll with the right side down.
fn turn([yaw, pitch, roll]: [f64; 3]) -> DQuat {
    DQuat::from_euler(EulerRot::YXZ, -yaw.to_radians(), pitch.to_radians(), -roll.to_radians())
}

type Element<'a> = roxmltree::Node<'a, 'a>;

fn xml(text: &str) -> Result<roxmltree::Document<'_>> {
    ensure!(
        text.split('<').all(|tag| tag.starts_with('!') || tag.matches(['"', '\'']).count() <= 2 * MOST_ATTRIBUTES),
        "one of its elements has more than {MOST_ATTRIBUTES} attributes"
    );
    let document = roxmltree::Document::parse(text).context("it is not well-formed XML")?;
    let is_shallow = document.descendants().all(|node| node.ancestors().nth(DEEPEST_XML).is_none());
    ensure!(is_shallow, "its elements are nested more than {DEEPEST_XML} deep");
    Ok(document)
}

/// The element and its descendants that have this name. Writers differ in their use of capitals, so case is ignored.
fn elements_named<'a>(element: Element<'a>, name: &'a str) -> impl Iterator<Item = Element<'a>> {
    element.descendants().filter(move |other| other.tag_name().name().eq_ignore_ascii_case(name))
}

fn attribute<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.attributes().find(|other| other.name().eq_ignore_ascii_case(name)).map(|found| found.value().trim())
}
