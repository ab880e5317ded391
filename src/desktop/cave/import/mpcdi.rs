//! MPCDI 2.0: a region for each projector, with its frustum, warp and blend maps.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DMat3, DVec3};

use super::{Element, Folders, Imported, LARGEST_MB, attribute, elements_named, frustum_corners, turn, xml};
use crate::desktop::cave::{Viewport, Window, warp};
use crate::desktop::files;

/// A frustum has no size, and a flat picture no place, so walls are put this far from the viewer.
const WALL_M: f64 = 2.0;
const FLAT_WIDTH_M: f64 = 3.0;

/// Reads a file by the path that the description gives.
type Fetch<'a> = dyn FnMut(&str) -> Result<Vec<u8>> + 'a;

pub fn read_archive(bytes: &[u8], folders: &Folders, imported: &mut Imported) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context("it is not a whole zip archive")?;
    let names: Vec<String> = archive
        .file_names()
        .filter_map(|name| Some(name.ok()?.into()))
        .filter(|name: &String| !name.starts_with("__MACOSX"))
        .collect();
    let mut left_mb = LARGEST_MB;
    let mut unpack = |wanted: &dyn Fn(&str) -> bool| {
        let name = names.iter().find(|name| wanted(&name.to_lowercase())).context("it is not in the archive")?;
        let bytes = files::read_within(archive.by_name(name)?, left_mb.min(warp::LARGEST_MB))?;
        left_mb = left_mb.saturating_sub(1 + (bytes.len() as u64 >> 20));
        Ok::<_, anyhow::Error>(bytes)
    };
    let description = unpack(&|name| name.ends_with(".xml")).context("its XML description")?;
    let document = xml(crate::formats::text(&description)?)?;
    let mut fetch =
        |path: &str| unpack(&|name| Path::new(name).ends_with(path.to_lowercase().trim_start_matches("./")));
    read(document.root_element(), folders, &mut fetch, imported)
}

/// An archive that has been unpacked, or its XML alone.
pub fn read_loose(root: Element, folders: &Folders, imported: &mut Imported) -> Result<()> {
    let mut fetch = |path: &str| files::read_bytes(&folders.source.join(path), warp::LARGEST_MB, Ok);
    read(root, folders, &mut fetch, imported)
}

fn read(root: Element, folders: &Folders, fetch: &mut Fetch<'_>, imported: &mut Imported) -> Result<()> {
    let profile = attribute(root, "profile").unwrap_or("3d").to_lowercase();
    ensure!(
        ["2d", "3d"].contains(&profile.as_str()),
        "its profile is `{profile}`, which describes a curved surface; export the `2d` or `3d` profile"
    );
    imported.calibration.viewer.position_m = DVec3::ZERO;
    let mut left_px = 0i32;
    let mut eyes = Vec::new();
    for (index, region) in elements_named(root, "region").enumerate() {
        let name = attribute(region, "id").unwrap_or_default();
        let size = resolution(region).unwrap_or(Window::default().size);
        let corners = match elements_named(region, "frustum").find(|frustum| frustum.has_children() && profile == "3d")
        {
            Some(frustum) => from_frustum(region, frustum, &mut eyes),
            None => from_area(region, size),
        };
        let wall = imported.add_wall(name, corners.with_context(|| format!("in the region `{name}`"))?)?;
        let mut viewport = Viewport { wall, ..Viewport::default() };
        for fileset in elements_named(root, "fileset").filter(|fileset| attribute(*fileset, "region") == Some(name)) {
            read_fileset(fileset, index + 1, &mut viewport, folders, fetch, imported);
        }
        imported.calibration.windows.push(Window {
            size,
            position: Some([left_px, 0]),
            viewports: vec![viewport],
            ..Window::default()
        });
        left_px = left_px.saturating_add_unsigned(size[0]);
    }
    ensure!(
        eyes.iter().all(|eye| eye.distance(eyes[0]) < 0.2),
        "its regions are projectors' poses at different places, not views from one eye point, and it does not say where their screens are; give the walls' corners by hand"
    );
    imported.calibration.viewer.position_m = eyes.first().copied().unwrap_or_default();
    imported.note(format!("the file gives no screen distance, so walls are {WALL_M} m from the viewer; measure their corners before using stereo or a tracker"));
    imported.note("the file gives no PCs, monitors or stereo, so the windows are mono and side by side on one desktop");
    Ok(())
}

/// The region's size in pixels, or else its buffer's.
fn resolution(region: Element) -> Option<[u32; 2]> {
    let side = |key: &str| {
        let read = |element: Element| attribute(element, key)?.parse::<u32>().ok();
        read(region).or_else(|| read(region.parent_element()?))
    };
    Some([side("xResolution")?, side("yResolution")?])
}

/// Gives a region's viewport its warp and maps. A file that cannot be used is noted and left out.
fn read_fileset(
    fileset: Element,
    region_number: usize,
    viewport: &mut Viewport,
    folders: &Folders,
    fetch: &mut Fetch<'_>,
    imported: &mut Imported,
) {
    for file in fileset.children() {
        let Some(path) = text(file, "path") else { continue };
        let path = path.replace('\\', "/");
        let kind = file.tag_name().name().to_lowercase();
        let gamma =
            text(file, "gammaEmbedded").and_then(|gamma| gamma.parse::<f64>().ok()).filter(|gamma| *gamma > 0.0);
        let (slot, file_name) = match kind.as_str() {
            "geometrywarpfile" => (&mut viewport.warp, "warp.pfm"),
            "alphamap" => {
                viewport.map_gammas[0] = gamma.unwrap_or(viewport.map_gammas[0]);
                (&mut viewport.blend, "blend.png")
            }
            "betamap" => {
                viewport.map_gammas[1] = gamma.unwrap_or(viewport.map_gammas[1]);
                (&mut viewport.black_level, "black-level.png")
            }
            other => {
                imported.note(format!("`{other}` is not carried over"));
                continue;
            }
        };
        let check = |bytes: Vec<u8>| -> Result<Vec<u8>> {
            if file_name.ends_with("pfm") {
                warp::Warp::parse(&bytes, None)?;
            }
            Ok(bytes)
        };
        match fetch(&path).and_then(check) {
            Ok(bytes) => {
                // Our own names, so that an archive cannot choose where its files go.
                let unpacked = folders.unpacked.join(format!("{region_number}-{file_name}"));
                *slot = Some(unpacked.clone());
                imported.files.push((unpacked, bytes));
            }
            Err(error) => imported.note(format!("`{path}` is not carried over: {error:#}")),
        }
    }
}

fn text<'a>(element: Element<'a>, name: &'a str) -> Option<&'a str> {
    elements_named(element, name).next()?.text().map(str::trim).filter(|text| !text.is_empty())
}

fn numbers<const N: usize>(element: Element, names: [&str; N]) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for (value, name) in values.iter_mut().zip(names) {
        *value =
            text(element, name).unwrap_or("0").parse().ok().with_context(|| format!("`{name}` is not a number"))?;
    }
    Ok(values)
}

/// The corners of the wall that a frustum sees. The frustum's eye point is added to `eyes`.
fn from_frustum(region: Element, frustum: Element, eyes: &mut Vec<DVec3>) -> Result<[DVec3; 3]> {
    let [left, right, up, down] = numbers(frustum, ["leftAngle", "rightAngle", "upAngle", "downAngle"])?;
    let vector = |name: &str| {
        let names = ["x", "y", "z"].map(|axis| format!("{name}{axis}"));
        numbers(region, names.each_ref().map(String::as_str)).map(DVec3::from)
    };
    // The frame's pitch axis points right, its yaw axis down and its roll axis forward.
    let frame = DMat3::from_cols(vector("pitch")?, -vector("yaw")?, -vector("roll")?);
    let position = vector("pos")?;
    let eye = if frame.determinant().abs() > 0.5 { frame.inverse() * position } else { position };
    eyes.push(eye);
    let turn = turn(numbers(frustum, ["yaw", "pitch", "roll"])?);
    Ok(frustum_corners([-left, right, up, -down], WALL_M)?.map(|corner| eye + turn * corner))
}

/// The corners of a region that is a part of one flat picture.
fn from_area(region: Element, size: [u32; 2]) -> Result<[DVec3; 3]> {
    let share = |key, usual| {
        attribute(region, key).map_or(Ok(usual), str::parse::<f64>).with_context(|| format!("`{key}` is not a number"))
    };
    let x = share("x", 0.0)?;
    let y = share("y", 0.0)?;
    let width = share("xSize", 1.0)?;
    let height = share("ySize", 1.0)?;
    let height_m = FLAT_WIDTH_M * (f64::from(size[1]) / height) / (f64::from(size[0]) / width);
    let corner = |x: f64, y: f64| DVec3::new((x - 0.5) * FLAT_WIDTH_M, (0.5 - y) * height_m, -WALL_M);
    Ok([corner(x, y + height), corner(x + width, y + height), corner(x, y)])
}
