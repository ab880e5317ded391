//! The fine head and the eye's textures, which take most of a start-up to make.

use std::sync::{Arc, OnceLock};

use glam::Vec4;

use crate::anatomy::eye::textures;
use crate::anatomy::face::{self, Face, Head};
use crate::mesh::{Texture, rgb};

/// Baking waits until the driver has drawn its first frames, so as not to hold them up.
const FRAMES_FIRST: u32 = 4;

#[derive(Clone)]
pub struct Finery {
    pub face: Face,
    pub iris: Arc<Texture>,
    pub sclera: Arc<Texture>,
    pub fundus: Arc<Texture>,
    pub pores: Arc<Texture>,
}

impl Finery {
    /// `own_face` is a site's, in place of the built-in one.
    pub fn bake(own_face: Option<Face>) -> Finery {
        std::thread::scope(|scope| {
            let bakes = [|| textures::iris(1), textures::sclera, textures::fundus, face::pores];
            let baking = bakes.map(|bake| scope.spawn(bake));
            let face = own_face.unwrap_or_else(|| Face::new(Head::built_in()).expect("the built-in head binds"));
            let [iris, sclera, fundus, pores] =
                baking.map(|bake| Arc::new(bake.join().expect("baking does not panic")));
            Finery { face, iris, sclera, fundus, pores }
        })
    }

    /// Good enough for the first second.
    pub fn rough(face: Face) -> Finery {
        let plain = |colour: Vec4, srgb| Arc::new(Texture::bake(4, 4, srgb, |_| colour));
        Finery {
            face,
            iris: Arc::new(textures::iris(4)),
            sclera: plain(rgb(0xe9dad2), true),
            fundus: plain(rgb(0xdc794c), true),
            pores: plain(Vec4::splat(0.5), false),
        }
    }
}

/// Finery that is made behind a live display. Copies of a stage share the work.
#[derive(Clone, Default)]
pub struct Coming {
    frames: u32,
    baked: Arc<OnceLock<Finery>>,
}

impl Coming {
    /// To be called for each frame.
    pub fn poll(&mut self, own_face: Option<&Face>) -> Option<Finery> {
        self.frames += 1;
        if self.frames == FRAMES_FIRST {
            let (baked, own_face) = (self.baked.clone(), own_face.cloned());
            std::thread::spawn(move || _ = baked.get_or_init(|| Finery::bake(own_face)));
        }
        self.baked.get().cloned()
    }
}
