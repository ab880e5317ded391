//! Meshes and textures that are made once. None is the GPU's, so they outlive any display.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec3;
use strum::VariantArray;

use super::charts::HessFields;
use super::coats::Coats;
use super::nine_gazes::NineGazes;
use super::retinal_image::RetinalImage;
use crate::anatomy::body::OwnBody;
use crate::anatomy::body::meshes::Wardrobe;
use crate::anatomy::face::hair::{BROW_POINTS, Hair, LASH_POINTS};
use crate::anatomy::{eye, textures};
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::gltf::Part;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::scene::{KeptMeshes, Scene};
use crate::settings::IrisColour;

#[derive(Clone)]
pub struct Assets {
    pub textures: Textures,
    pub globe: Arc<Mesh>,
    pub coarse_globe: Arc<Mesh>,
    pub lash: Arc<Mesh>,
    /// A hair with fewer points.
    pub short_hair: Arc<Mesh>,
    /// Of radius 1.
    pub ball: Arc<Mesh>,
    pub object: Prop,
    /// If that is the butterfly, its halves towards +X and -X: coarse, and fine.
    pub wings: Option<[[Prop; 2]; 2]>,
    /// Where its body is, along Z.
    pub hinge_m: f32,
    pub retinal_image: RetinalImage,
    pub wardrobe: Wardrobe,
    pub kept: KeptMeshes,
    /// Those of the site's own people.
    pub own_bodies: Vec<Arc<OwnBody>>,
    /// These two are made again when the subject changes.
    pub coats: Coats,
    pub hess: HessFields,
    pub nine_gazes: NineGazes,
}

#[derive(Clone)]
pub struct Textures {
    irises: Vec<Arc<Texture>>,
    pub sclera: Arc<Texture>,
    pub fundus: Arc<Texture>,
    pub pores: Arc<Texture>,
    pub hall: Arc<Texture>,
}

impl Assets {
    /// `own_object` is a site's.
    pub fn new(own_object: Option<Vec<Part>>, own_bodies: Vec<Arc<OwnBody>>) -> Assets {
        // The eyes see the front of a site's object, and the visitor sees the back of the butterfly's wings.
        let has_wings = own_object.is_none();
        let object = match own_object {
            Some(parts) => Prop::focus_object(parts, PI),
            None => Prop::focus_object(built_in_model!("props/butterfly"), 0.0),
        };
        let vertices = object.pieces.iter().flat_map(|piece| &piece.mesh.vertices);
        let middle = vertices.min_by(|a, b| a.position.truncate().length().total_cmp(&b.position.truncate().length()));
        // A site's own object may have any number of triangles, and thinning them would hold up the start.
        let coarse = if has_wings { object.coarse() } else { object.clone() };
        let levels = [&coarse, &object];
        Assets {
            textures: Textures::new(),
            globe: Arc::new(eye::globe()),
            coarse_globe: Arc::new(eye::coarse_globe()),
            lash: Arc::new(Hair::strand(LASH_POINTS)),
            short_hair: Arc::new(Hair::strand(BROW_POINTS)),
            ball: Arc::new(Mesh::ball(Vec3::ONE, 16)),
            retinal_image: RetinalImage::new(levels),
            hinge_m: middle.map_or(0.0, |vertex| vertex.position.z),
            wings: has_wings.then(|| levels.map(|level| [1.0, -1.0].map(|sign| level.half(sign)))),
            object,
            wardrobe: Wardrobe::default(),
            kept: KeptMeshes::default(),
            own_bodies,
            coats: Coats::default(),
            hess: HessFields::default(),
            nine_gazes: NineGazes::default(),
        }
    }

    pub fn preload(&self, scene: &mut Scene) {
        let Textures { irises, fundus, hall, .. } = &self.textures;
        let others = [&self.globe, &self.coarse_globe, &self.lash, &self.short_hair, &self.ball];
        scene.preloaded_meshes.extend(others.into_iter().chain(self.coats.meshes()).cloned());
        self.retinal_image.preload(scene);
        self.own_bodies.iter().for_each(|body| body.preload(scene));
        for prop in self.wings.iter().flatten().flatten().chain([&self.object]) {
            prop.preload(scene);
        }
        scene.preloaded_textures.extend(irises.iter().chain([fundus, hall]).cloned());
    }
}

impl Textures {
    fn new() -> Textures {
        let tissue = textures::iris_tissue();
        Textures {
            irises: IrisColour::VARIANTS.iter().map(|&colour| textures::iris(&tissue, colour).into()).collect(),
            sclera: textures::sclera().into(),
            fundus: textures::fundus().into(),
            pores: textures::pores().into(),
            hall: textures::hall().into(),
        }
    }

    pub fn iris(&self, colour: IrisColour) -> Arc<Texture> {
        self.irises[colour as usize].clone()
    }
}
