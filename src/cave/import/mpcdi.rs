//! MPCDI 2.0: a region for each projector, with its frustum, warp and blend maps.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{DMat3, DVec3};

use super::{Element, Folders, Imported, LARGEST_MB, attribute, frustum_corners, turn, within, xml};
use crate::cave::{Viewport, Window, warp};
use crate::files;

/// A frustum has no size, and a flat picture no place, so walls are put this far from the viewer.
const WALL_M: f64 = 2.0;
const FLAT_WIDTH_M: f64 = 3.0;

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
    let document = xml(files::text(&description)?)?;
    let mut fetch =
        |path: &str| unpack(&|name| Path::new(name).ends_with(path.to_lowercase().trim_start_matches("./")));
    read(document.root_element(), folders, &mut fetch, imported)
}

/// An archive that has been unpacked, or its XML alone.
pub fn read_loose(root: Element, folders: &Folders, imported: &mut Imported) -> Result<()> {
    read(root, folders, &mut |path| files::read_bytes(&folders.source.join(path), warp::LARGEST_MB, Ok), imported)
}

fn read(
    root: Element,
    folders: &Folders,
    fetch: &mut dyn FnMut(&str) -> Result<Vec<u8>>,
    imported: &mut Imported,
) -> Result<()> {
    let profile = attribute(root, "profile").unwrap_or("3d").to_lowercase();
    ensure!(
        ["2d", "3d"].contains(&profile.as_str()),
        "its profile is `{profile}`, which describes a curved surface; export the `2d` or `3d` profile"
    );
    imported.calibration.viewer.position_m = DVec3::ZERO;
    let (mut left_px, mut eyes) = (0i32, Vec::new());
    for (index, region) in within(root, "region").enumerate() {
        let name = attribute(region, "id").unwrap_or_default();
        let resolution = |key| {
            [Some(region), region.parent_element()]
                .into_iter()
                .flatten()
                .find_map(|element| attribute(element, key)?.parse::<u32>().ok())
        };
        let size = resolution("xResolution").zip(resolution("yResolution")).map_or(Window::default().size, Into::into);
        let corners = match within(region, "frustum").find(|frustum| frustum.has_children() && profile == "3d") {
            Some(frustum) => from_frustum(region, frustum, &mut eyes),
            None => from_area(region, size),
        };
        let wall = imported.wall(name, corners.with_context(|| format!("in the region `{name}`"))?)?;
        let mut viewport = Viewport { wall, ..Viewport::default() };
        for fileset in within(root, "fileset").filter(|fileset| attribute(*fileset, "region") == Some(name)) {
            for file in fileset.children().filter(|file| text(*file, "path").is_some()) {
                let (path, kind) =
                    (text(file, "path").unwrap_or_default().replace('\\', "/"), file.tag_name().name().to_lowercase());
                let gamma =
                    text(file, "gammaEmbedded").and_then(|gamma| gamma.parse().ok()).filter(|gamma| *gamma > 0.0);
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
                let check = |bytes: Vec<u8>| {
                    if file_name.ends_with("pfm") { warp::parse(&bytes).map(|_| bytes) } else { Ok(bytes) }
                };
                match fetch(&path).and_then(check) {
                    Ok(bytes) => {
                        // Our own names, so that an archive cannot choose where its files go.
                        let kept: PathBuf = folders.unpacked.join(format!("{}-{file_name}", index + 1));
                        imported.files.push((slot.insert(kept).clone(), bytes));
                    }
                    Err(error) => imported.note(format!("`{path}` is not carried over: {error:#}")),
                }
            }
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

fn text<'a>(element: Element<'a>, name: &'a str) -> Option<&'a str> {
    within(element, name).next()?.text().map(str::trim).filter(|text| !text.is_empty())
}

fn numbers<const N: usize>(element: Element, names: [&str; N]) -> Result<[f64; N]> {
    let mut values = [0.0; N];
    for (value, name) in values.iter_mut().zip(names) {
        *value =
            text(element, name).unwrap_or("0").parse().ok().with_context(|| format!("`{name}` is not a number"))?;
    }
    Ok(values)
}

fn from_frustum(region: Element, frustum: Element, eyes: &mut Vec<DVec3>) -> Result<[DVec3; 3]> {
    let [left, right, up, down] = numbers(frustum, ["leftAngle", "rightAngle", "upAngle", "downAngle"])?;
    let vector = |name: &str| {
        numbers(region, ["x", "y", "z"].map(|axis| format!("{name}{axis}")).each_ref().map(String::as_str))
            .map(DVec3::from)
    };
    // The frame's pitch axis points right, its yaw axis down and its roll axis forward.
    let frame = DMat3::from_cols(vector("pitch")?, -vector("yaw")?, -vector("roll")?);
    let eye = if frame.determinant().abs() > 0.5 { frame.inverse() * vector("pos")? } else { vector("pos")? };
    eyes.push(eye);
    let turn = turn(numbers(frustum, ["yaw", "pitch", "roll"])?);
    Ok(frustum_corners([-left, right, up, -down], WALL_M)?.map(|corner| eye + turn * corner))
}

/// A part of one flat picture.
fn from_area(region: Element, size: [u32; 2]) -> Result<[DVec3; 3]> {
    let share = |key, usual| {
        attribute(region, key).map_or(Ok(usual), str::parse::<f64>).with_context(|| format!("`{key}` is not a number"))
    };
    let (x, y, width, height) = (share("x", 0.0)?, share("y", 0.0)?, share("xSize", 1.0)?, share("ySize", 1.0)?);
    let height_m = FLAT_WIDTH_M * (f64::from(size[1]) / height) / (f64::from(size[0]) / width);
    Ok([(x, y + height), (x + width, y + height), (x, y)]
        .map(|(x, y)| DVec3::new((x - 0.5) * FLAT_WIDTH_M, (0.5 - y) * height_m, -WALL_M)))
}
