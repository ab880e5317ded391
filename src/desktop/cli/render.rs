//! The `render` command.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::UVec2;
use image::RgbImage;

use super::arguments::Render;
use super::offline::{read_lasting, write};
use super::{composer, film};
use crate::app::{Camera, Snapshot, still, still_in_room};
use crate::desktop::cave::Calibration;
use crate::desktop::display::offscreen::Offscreen;
use crate::desktop::display::preview::Preview;
use crate::desktop::{faces, files, site};
use crate::formats::avatar::Avatar;
use crate::formats::scenario::Scenario;
use crate::scene::{Content, Scene};
use crate::stations::catalogue;

const USUAL_SIZE: (u32, u32) = (1280, 720);
const DOME_MASTER: &str =
    "[[dome]]\nname = 'master'\n[[window]]\nsize = [2048, 2048]\nviewport = [{ dome = 'master' }]";

pub fn run(arguments: &Render) -> Result<()> {
    let site = Arc::new(faces::with_head(site::built_in(), &arguments.models.head));
    let time_s = arguments.time_s.unwrap_or(0.0);
    let scenario = match &arguments.scenario {
        Some(path) => read_lasting(path, time_s)?,
        None => Scenario::parse("duration_s = 0\n[[at]]\nstation = 'near'\ntarget_m = [0, 0, 0.2]", &catalogue())?,
    };
    let avatar = arguments.avatar.as_deref().map(|path| files::read(path, Avatar::parse)).transpose()?;
    let with_own_face = |mut snapshot: Snapshot| {
        snapshot.exhibit.avatar.clone_from(&avatar);
        if arguments.models.head.head.is_some() {
            snapshot.exhibit.settings.viewing.face = None;
        }
        snapshot
    };
    let mut composer = composer(arguments.models.object.as_deref(), &site)?.waiting();
    let mut preview = match &arguments.calibration {
        Some(path) => {
            let calibration = files::read(path, Calibration::parse)?;
            Some(
                Preview::new(calibration, files::folder_of(path), arguments.size)
                    .with_context(|| path.display().to_string())?,
            )
        }
        None if arguments.frames.is_some() => {
            Some(Preview::new(Calibration::parse(DOME_MASTER)?, Path::new(""), arguments.size)?)
        }
        None => None,
    };

    let picture = match (&mut preview, &arguments.frames) {
        (Some(preview), Some(folder)) => {
            let placement = preview.fit.placement;
            let head = preview.fit.viewpoint().head;
            let draw = |snapshot| preview.picture(&mut composer, &with_own_face(snapshot), None);
            return film::write(scenario, site, (placement, head), arguments.fps, folder, draw);
        }
        (Some(preview), None) => {
            let snapshot = still_in_room(&scenario, time_s, preview.fit.placement, preview.fit.viewpoint().head, site);
            preview.picture(&mut composer, &with_own_face(snapshot), arguments.pattern)?
        }
        (None, _) => {
            let (camera, size) = (arguments.camera, arguments.size.unwrap_or(USUAL_SIZE));
            let pixels = UVec2::from(size).as_vec2();
            let snapshot = with_own_face(still(&scenario, time_s, camera, pixels, site));
            let mut scene = Scene::default();
            let view = camera.compose(&mut composer, &snapshot, pixels.x / pixels.y, &mut scene);
            let sight_size = if camera == Camera::Retina { size } else { (1024, 512) };
            Offscreen::new(size, 1, sight_size)?.pictures(&scene, Content::of(&view))?.remove(0)
        }
    };
    write(arguments.out.as_deref().expect("it is required without --frames"), png(&picture)?)
}

pub fn png(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    picture.write_to(&mut std::io::Cursor::new(&mut bytes), image::ImageFormat::Png)?;
    Ok(bytes)
}
