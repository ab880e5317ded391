//! One of SGCT's viewports, and the screen that its projection stands for.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec3};

use super::fields::Fields;
use crate::desktop::cave::import::{Folders, Imported, frustum_corners, rounded};
use crate::desktop::cave::{Dome, Projection, Stereo, Viewport, Wall, WarpFormat};

const USUAL_DISTANCE_M: f64 = 10.0;
/// Half of SGCT's usual dome.
const MIRROR_RADIUS_M: f64 = 7.4;
const PICTURES: [&str; 3] = ["png", "jpg", "jpeg"];
/// A viewer who gets a field that is this far from the file's is warned.
const NOTICED_DEG: f32 = 2.0;

/// A mirror with four meshes is four viewports. `name` is the window's.
pub fn read(fields: &Fields, name: &str, folders: &Folders, imported: &mut Imported) -> Result<Vec<Viewport>> {
    let projection = fields.part("projection").context("a viewport has no `projection`")?;
    let kind = projection.text("type").context("a projection has no `type`")?;
    let name = fields.text("name").unwrap_or(name.into());
    let position = fields.vector("pos")?.unwrap_or_default();
    let size = fields.vector("size")?.unwrap_or(DVec3::ONE);
    let mut picture = |key: &str| match named_file(fields, key, &PICTURES, folders) {
        Ok(path) => path,
        Err(error) => {
            imported.note(format!("{error}, and is left out"));
            None
        }
    };
    let mut viewport = Viewport {
        // SGCT measures from the lower left.
        area: [position.x, rounded(1.0 - position.y - size.y), size.x, size.y],
        stereo: match fields.text("eye").as_deref() {
            Some("left") => Some(Stereo::Left),
            Some("right") => Some(Stereo::Right),
            _ => None,
        },
        blend: picture("blendmask").or_else(|| picture("mask")),
        black_level: picture("blacklevelmask"),
        ..Viewport::default()
    };
    let lower_kind = kind.to_lowercase();
    let is_textured = lower_kind == "texturemappedprojection";
    match lower_kind.as_str() {
        "projectionplane" => viewport.wall = imported.add_wall(&name, plane(&projection)?)?,
        "planarprojection" | "texturemappedprojection" => viewport.wall = planar(&projection, &name, imported)?,
        "fisheyeprojection" => viewport.dome = Some(imported.add_dome(fisheye(&projection, &name)?)?),
        "cylindricalprojection" => {
            viewport.dome = Some(imported.add_dome(cylinder(&projection, &name)?)?);
            imported.note("the room's front is put in the middle of the cylinder's picture; if `--pattern grid` shows it elsewhere, set `turn_deg`");
        }
        "equirectangularprojection" => {
            let dome = Dome { name, projection: Projection::Equirectangular, ..Dome::default() };
            viewport.dome = Some(imported.add_dome(dome)?);
        }
        "sphericalmirrorprojection" => return mirror(&projection, viewport, folders, imported),
        _ => bail!(
            "a {kind} is no picture for a projector; choose a flat, fisheye, mirror, cylindrical or equirectangular one"
        ),
    }
    match mesh(fields, is_textured, &viewport, folders) {
        Ok(mesh) => (viewport.warp, viewport.warp_format) = mesh.unzip(),
        // Without its mesh, such a picture is of no use at all.
        Err(error) if is_textured || viewport.dome.is_some() => return Err(error),
        Err(error) => imported.note(format!("{error}, and is left out")),
    }
    if fields.flag("tracked") == Some(false) && viewport.dome.is_none() {
        imported.note("every viewport follows the head, though some are not `tracked`");
    }
    // The faces' size follows from the window's, and what is outside a fisheye is black.
    for key in ["quality", "background", "interpolation", "method", "diameter", "radius"] {
        projection.ignore(key);
    }
    fields.ignore("type");
    projection.note_unread("a projection", imported);
    fields.note_unread("a viewport", imported);
    Ok(vec![viewport])
}

/// The absolute path of any file that `key` names.
fn named_file(fields: &Fields, key: &str, endings: &[&str], folders: &Folders) -> Result<Option<PathBuf>> {
    let Some(name) = fields.text(key).filter(|name| !name.is_empty()) else { return Ok(None) };
    let path = folders.source.join(name.replace('\\', "/"));
    let supported =
        path.extension().is_some_and(|ending| endings.iter().any(|other| ending.eq_ignore_ascii_case(other)));
    ensure!(supported, "the {key} {} is not a .{} file", path.display(), endings.join(" or ."));
    ensure!(path.is_file(), "the {key} {} is missing", path.display());
    Ok(Some(std::path::absolute(path)?))
}

fn mesh(
    fields: &Fields,
    is_textured: bool,
    viewport: &Viewport,
    folders: &Folders,
) -> Result<Option<(PathBuf, WarpFormat)>> {
    let Some(path) = named_file(fields, "mesh", &["data", "pfm", "obj"], folders)? else { return Ok(None) };
    let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("data") => WarpFormat::Bourke,
        Some("pfm") if is_textured => WarpFormat::SgctTexturePfm,
        Some("pfm") => WarpFormat::SgctPfm,
        _ => WarpFormat::Obj,
    };
    ensure!(
        format != WarpFormat::Obj || viewport.area == Viewport::default().area,
        "the mesh {} spans its window, and not only its viewport",
        path.display()
    );
    Ok(Some((path, format)))
}

fn plane(projection: &Fields) -> Result<[DVec3; 3]> {
    let corner = |key| projection.vector(key)?.with_context(|| format!("a projection plane has no `{key}`"));
    let lower_left = corner("lowerleft")?;
    let upper_left = corner("upperleft")?;
    Ok([lower_left, lower_left + corner("upperright")? - upper_left, upper_left])
}

/// Its rectangle is made in front of the room's origin, not of the user, and then turned. Returns the wall's name.
fn planar(projection: &Fields, name: &str, imported: &mut Imported) -> Result<String> {
    let fov = projection.part("fov").context("a planar projection has no `fov`")?;
    let [across, upright] = fov.numbers(["hfov", "vfov"])?;
    let angle = |key, whole: f64| Ok::<_, anyhow::Error>(fov.number(key)?.unwrap_or(whole / 2.0));
    let angles = [angle("left", across)?, angle("right", across)?, angle("up", upright)?, angle("down", upright)?];
    let distance = projection.number("distance")?.or(fov.number("distance")?).unwrap_or(USUAL_DISTANCE_M);
    let turn = projection.orientation()?;
    let offset = projection.vector("offset")?.unwrap_or_default();
    let name = imported.add_wall(name, frustum_corners(angles, distance)?.map(|corner| turn * corner + offset))?;

    let field_deg = |wall: &Wall, eye: DVec3| {
        let [left, right, up, down] = wall.view(eye.as_vec3()).angles.map(f32::to_degrees);
        glam::vec2(right - left, up - down)
    };
    let viewer = imported.calibration.viewer.position_m;
    let [asked, got] = [offset, viewer].map(|eye| field_deg(imported.calibration.wall(&name), eye));
    if !asked.abs_diff_eq(got, NOTICED_DEG) {
        imported.note(format!(
            "the file gives `{name}` a field of {:.0}° x {:.0}°, but the viewer at {viewer} will get {:.0}° x {:.0}°; for the file's, move `position_m` to {offset}",
            asked.x, asked.y, got.x, got.y
        ));
    }
    Ok(name)
}

fn fisheye(projection: &Fields, name: &str) -> Result<Dome> {
    let crop = projection.part("crop").map(|crop| crop.numbers(["left", "right", "top", "bottom"])).transpose()?;
    // An offset of zero is no loss.
    let offset = projection.vector("offset")?.unwrap_or_default();
    ensure!(
        offset == DVec3::ZERO,
        "the fisheye has an `offset` of {offset}, and only a lens at the dome's centre is supported; give it a mesh instead"
    );
    Ok(Dome {
        name: name.into(),
        projection: match projection.text("mapping").unwrap_or_default().to_lowercase().as_str() {
            "" | "equidistant" => Projection::Fisheye,
            "equisolid" => Projection::Equisolid,
            other => bail!("the fisheye's `mapping` is `{other}`, and not `equidistant` or `equisolid`"),
        },
        fov_deg: projection.number("fov")?.or(Some(180.0)),
        tilt_deg: projection.number("tilt")?.unwrap_or(0.0),
        crop: crop.unwrap_or_default(),
        stretch: projection.flag("keepaspectratio") == Some(false),
        ..Dome::default()
    })
}

/// It is one radius high, and starts `heightoffset` radii above the eyes.
fn cylinder(projection: &Fields, name: &str) -> Result<Dome> {
    let [turn_deg, foot] = projection.numbers(["rotation", "heightoffset"])?;
    let elevations_deg = Some([foot, foot + 1.0].map(|height| rounded(height.atan().to_degrees())));
    Ok(Dome { name: name.into(), projection: Projection::Cylindrical, turn_deg, elevations_deg, ..Dome::default() })
}

/// Four faces of a cube, whose front one looks half way up the dome. Each has a mesh over the whole viewport.
fn mirror(projection: &Fields, whole: Viewport, folders: &Folders, imported: &mut Imported) -> Result<Vec<Viewport>> {
    let geometry = projection.part("geometry").context("a spherical mirror has no `geometry`")?;
    let tilt = DQuat::from_rotation_x((45.0 - projection.number("tilt")?.unwrap_or(0.0)).to_radians());
    let quarter = std::f64::consts::FRAC_PI_2;
    let sides = [
        ("bottom", DQuat::IDENTITY),
        ("left", DQuat::from_rotation_y(quarter)),
        ("right", DQuat::from_rotation_y(-quarter)),
        ("top", DQuat::from_rotation_x(quarter)),
    ];
    let viewer = imported.calibration.viewer.position_m;
    imported.calibration.viewer.seated = Some(true);
    let face = |(side, turn): (&str, DQuat)| {
        let mesh = named_file(&geometry, side, &["obj"], folders)?;
        let corners = frustum_corners([45.0; 4], MIRROR_RADIUS_M)?.map(|corner| viewer + tilt * turn * corner);
        Ok(Viewport {
            wall: imported.add_wall(side, corners)?,
            warp: Some(mesh.with_context(|| format!("a spherical mirror has no `{side}` mesh"))?),
            warp_format: Some(WarpFormat::MirrorObj),
            // It covers the whole viewport, and would add up.
            black_level: whole.black_level.clone().filter(|_| side == "bottom"),
            ..whole.clone()
        })
    };
    sides.into_iter().map(face).collect()
}
