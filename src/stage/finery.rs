//! The fine head, the eye's textures and the pub, which take most of a start-up to make.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::Vec4;

use crate::anatomy::eye::textures;
use crate::anatomy::face::{self, Face, Head};
use crate::controls::IrisColour;
use crate::mesh::rgb;
use crate::texture::Texture;

/// Baking waits until the driver has drawn its first frames, so as not to hold them up.
const FRAMES_FIRST: u32 = 4;

#[derive(Clone)]
pub struct Finery {
    pub face: Face,
    /// In the order of [`IrisColour::ALL`].
    pub irises: [Arc<Texture>; IrisColour::ALL.len()],
    pub sclera: Arc<Texture>,
    pub fundus: Arc<Texture>,
    pub pores: Arc<Texture>,
}

impl Finery {
    /// `own_face` is a site's, in place of the built-in one.
    pub fn bake(own_face: Option<Face>) -> Finery {
        std::thread::scope(|scope| {
            let baking = [textures::sclera, textures::fundus, face::pores].map(|bake| scope.spawn(bake));
            let irises = scope.spawn(|| irises(1));
            scope.spawn(|| LazyLock::force(&super::tavern::ROOMS));
            let face = own_face.unwrap_or_else(|| Face::new(Head::built_in()).expect("the built-in head binds"));
            let [sclera, fundus, pores] = baking.map(|bake| Arc::new(bake.join().expect("baking does not panic")));
            Finery { face, irises: irises.join().expect("baking does not panic"), sclera, fundus, pores }
        })
    }

    /// Good enough for the first second.
    pub fn rough(face: Face) -> Finery {
        let plain = |colour: Vec4, srgb| Arc::new(Texture::bake(4, 4, srgb, |_| colour));
        Finery {
            face,
            irises: irises(6),
            sclera: plain(rgb(0xe9dad2), true),
            fundus: plain(rgb(0xdc794c), true),
            pores: plain(Vec4::splat(0.5), false),
        }
    }
}

fn irises(coarseness: u32) -> [Arc<Texture>; IrisColour::ALL.len()] {
    let tissue = textures::iris_tissue(coarseness);
    IrisColour::ALL.map(|colour| Arc::new(textures::iris(&tissue, colour)))
}

/// Finery that is made behind a live display.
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
