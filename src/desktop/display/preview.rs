//! A room's first window, drawn with no screen.

use std::path::Path;

use anyhow::Result;
use image::RgbImage;

use super::offscreen::Offscreen;
use crate::app::{Composer, Snapshot};
use crate::desktop::cave::{Calibration, Fit, Projector, Window};
use crate::desktop::pattern::Pattern;
use crate::scene::{Content, Scene};

pub struct Preview {
    pub fit: Fit,
    calibration: Calibration,
    projector: Projector,
    top_row: i32,
    scene: Scene,
    offscreen: Offscreen,
}

impl Preview {
    /// `folder` holds the calibration's warps, and any `size` overrules the window's own.
    pub fn new(calibration: Calibration, folder: &Path, size: Option<(u32, u32)>) -> Result<Preview> {
        let first = calibration.room_windows().next().expect("a valid calibration has a window in the room");
        let window = Window { size: size.map_or(first.size, Into::into), ..first.clone() };
        let fit = Fit::of(&calibration);
        let layers = window.layers();
        Ok(Preview {
            projector: Projector::load(&calibration, &window, fit, folder)?,
            top_row: window.position.map_or(0, |[_, y]| y),
            scene: Scene::default(),
            offscreen: Offscreen::for_tiles(window.size.into(), layers)?,
            fit,
            calibration,
        })
    }

    /// A quad buffer's two pictures are put side by side.
    pub fn picture(
        &mut self,
        composer: &mut Composer,
        snapshot: &Snapshot,
        pattern: Option<Pattern>,
    ) -> Result<RgbImage> {
        let viewpoint = match pattern {
            Some(pattern) => {
                pattern.compose(&self.calibration, &self.fit, composer, &snapshot.exhibit, &mut self.scene)
            }
            None => {
                composer.compose(snapshot, &mut self.scene);
                snapshot.exhibit.viewpoint()
            }
        };
        let tiles = self.projector.tiles(&viewpoint, self.top_row);
        let mut layers = self.offscreen.pictures(&self.scene, Content::Tiles(&tiles))?;
        let [left, right] = &layers[..] else { return Ok(layers.remove(0)) };
        let mut both = RgbImage::new(2 * left.width(), left.height());
        image::imageops::replace(&mut both, left, 0, 0);
        image::imageops::replace(&mut both, right, left.width().into(), 0);
        Ok(both)
    }
}
