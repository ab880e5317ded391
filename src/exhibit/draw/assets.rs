//! Meshes and textures that are made once. None is the GPU's, so they outlive any display.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, Vec4};
use strum::VariantArray;

use super::charts::HessFields;
use super::coats::Coats;
use crate::anatomy::eye::{self, textures};
use crate::anatomy::face::hair::{BROW_POINTS, Hair, LASH_POINTS};
use crate::anatomy::face::{self, Face, Head};
use crate::exhibit::prop::{Prop, built_in_model};
use crate::formats::gltf::Part;
use crate::scene::Scene;
use crate::scene::colour::rgb;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::settings::IrisColour;

#[derive(Clone)]
pub struct Assets {
    pub detailed: DetailedAssets,
    /// Whether the face is a site's own, which has no coarse form.
    pub has_own_face: bool,
    pub coarse_face: Face,
    pub globe: Arc<Mesh>,
    pub coarse_globe: Arc<Mesh>,
    pub lash: Arc<Mesh>,
    /// A hair with fewer points.
    pub short_hair: Arc<Mesh>,
    /// Of radius 1.
    pub ball: Arc<Mesh>,
    pub object: Prop,
    /// The object's pieces, pressed into a bowl for the retina.
    pub retinal_images: Vec<Arc<Mesh>>,
    /// These two are made again when the subject changes.
    pub coats: Coats,
    pub hess: HessFields,
}

/// The fine head and the eye's textures, which take most of a start-up to make.
#[derive(Clone)]
pub struct DetailedAssets {
    pub face: Face,
    irises: Vec<Arc<Texture>>,
    pub sclera: Arc<Texture>,
    pub fundus: Arc<Texture>,
    pub pores: Arc<Texture>,
}

impl Assets {
    /// It is quick, and has stand-ins for the detailed assets. `own_face` and `own_object` are a site's.
    pub fn new(own_face: Option<Face>, own_object: Option<Vec<Part>>) -> Result<Assets> {
        let coarse_face = Face::new(Head::coarse())?;
        let object = Prop::focus_object(own_object.unwrap_or_else(|| built_in_model!("props/butterfly")));
        Ok(Assets {
            has_own_face: own_face.is_some(),
            detailed: DetailedAssets::stand_ins(own_face.unwrap_or_else(|| coarse_face.clone())),
            coarse_face,
            globe: Arc::new(eye::globe()),
            coarse_globe: Arc::new(eye::coarse_globe()),
            lash: Arc::new(Hair::strand(LASH_POINTS)),
            short_hair: Arc::new(Hair::strand(BROW_POINTS)),
            ball: Arc::new(Mesh::ball(Vec3::ONE, 16)),
            retinal_images: object.pieces.iter().map(|piece| Arc::new(pressed_into_bowl(&piece.mesh))).collect(),
            object,
            coats: Coats::default(),
            hess: HessFields::default(),
        })
    }

    pub fn preload(&self, scene: &mut Scene) {
        let DetailedAssets { face, irises, fundus, .. } = &self.detailed;
        let faces = [face, &self.coarse_face].into_iter().flat_map(Face::static_meshes);
        let others = [&self.globe, &self.coarse_globe, &self.lash, &self.short_hair, &self.ball];
        scene
            .preloaded_meshes
            .extend(faces.chain(others).chain(&self.retinal_images).chain(self.coats.meshes()).cloned());
        scene.preloaded_textures.extend(irises.iter().chain([fundus]).cloned());
    }
}

impl DetailedAssets {
    /// `own_face` is a site's, in place of the built-in one.
    pub fn bake(own_face: Option<Face>) -> DetailedAssets {
        let bake_face = || own_face.unwrap_or_else(|| Face::new(Head::built_in()).expect("the built-in head binds"));
        let bake_others =
            || rayon::join(|| rayon::join(textures::sclera, textures::fundus), || (irises(1), face::pores()));
        let (face, ((sclera, fundus), (irises, pores))) = rayon::join(bake_face, bake_others);
        DetailedAssets { face, irises, sclera: sclera.into(), fundus: fundus.into(), pores: pores.into() }
    }

    /// Good enough for the first second.
    fn stand_ins(face: Face) -> DetailedAssets {
        let plain = |colour: Vec4, srgb| Arc::new(Texture::bake(4, 4, srgb, |_| colour));
        DetailedAssets {
            face,
            irises: irises(6),
            sclera: plain(rgb(0xe9dad2), true),
            fundus: plain(rgb(0xdc794c), true),
            pores: plain(Vec4::splat(0.5), false),
        }
    }

    pub fn iris(&self, colour: IrisColour) -> Arc<Texture> {
        self.irises[colour as usize].clone()
    }
}

fn irises(coarseness: u32) -> Vec<Arc<Texture>> {
    let tissue = textures::iris_tissue(coarseness);
    IrisColour::VARIANTS.iter().map(|&colour| Arc::new(textures::iris(&tissue, colour))).collect()
}

/// Scaling alone then lays the mesh on any retina.
fn pressed_into_bowl(mesh: &Mesh) -> Mesh {
    let mut mesh = mesh.clone();
    for vertex in &mut mesh.vertices {
        vertex.position.z = vertex.position.truncate().length_squared();
    }
    mesh
}
