//! The app and the renderer together.

mod culling;
mod detail;
mod dome;
mod flashes;
mod keypad;
mod loading;
mod loudspeaker;
mod people;
mod pictures;
mod screen;
mod soak;
mod steady;
mod voice;
mod walk_in;

use glam::{Vec2, vec2};
use image::RgbImage;

use crate::app::tests::site;
use crate::app::{Camera, Composer, Snapshot};
use crate::desktop::display::offscreen::Offscreen;
use crate::desktop::faces;
use crate::scene::{Content, Scene, View};
use crate::vulkan::{FASTEST, Gpu, Options};

/// Takes pictures of snapshots. A test may change the scene between composing and drawing.
struct Studio {
    gpu: std::rc::Rc<Gpu>,
    composer: Composer,
    scene: Scene,
    offscreen: Offscreen,
    aspect: f32,
}

impl Studio {
    fn new(size: (u32, u32), adjust: fn(&mut Options)) -> Studio {
        let gpu = Gpu::new(&FASTEST, &[], &[]).unwrap();
        let mut options = Options { sight_size: (64, 32), ..Options::live(&gpu, Offscreen::FORMAT) };
        adjust(&mut options);
        Studio {
            composer: Composer::new(faces::cast, Default::default(), None, &site()).waiting(),
            scene: Scene::default(),
            offscreen: Offscreen::on(&gpu, size, options.views, options).unwrap(),
            aspect: size.0 as f32 / size.1 as f32,
            gpu,
        }
    }

    fn compose(&mut self, camera: Camera, snapshot: &Snapshot) -> Option<View> {
        camera.compose(&mut self.composer, snapshot, self.aspect, &mut self.scene)
    }

    /// One for each layer.
    fn pictures(&mut self, content: Content) -> Vec<RgbImage> {
        self.offscreen.pictures(&self.scene, content).unwrap()
    }

    fn picture(&mut self, view: Option<View>) -> RgbImage {
        self.pictures(Content::of(&view)).remove(0)
    }
}

/// As a sheet, in the folder that `PICTURES` names.
fn save(name: &str, pictures: &[RgbImage], columns: u32) {
    let (width, height) = pictures[0].dimensions();
    let mut sheet = RgbImage::new(columns * width, (pictures.len() as u32).div_ceil(columns) * height);
    for (index, picture) in (0..).zip(pictures) {
        image::imageops::replace(
            &mut sheet,
            picture,
            (index % columns * width).into(),
            (index / columns * height).into(),
        );
    }
    sheet.save(format!("{}/{name}.png", std::env::var("PICTURES").expect("PICTURES names a folder"))).unwrap();
}

fn changed_pixels(one: &RgbImage, other: &RgbImage) -> Vec<Vec2> {
    one.enumerate_pixels()
        .filter(|(x, y, pixel)| (0..3).any(|channel| pixel[channel].abs_diff(other[(*x, *y)][channel]) > 24))
        .map(|(x, y, _)| vec2(x as f32, y as f32))
        .collect()
}
