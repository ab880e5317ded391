//! Turns a [`Snapshot`] into the list of things to draw.

macro_rules! asset {
    ($name:literal) => {
        crate::model::built_in(include_bytes!(concat!("../../assets/", $name, ".glb")))
    };
}

mod camera;
mod charts;
mod cutaway;
mod finery;
mod font;
mod gallery;
mod guides;
mod hands;
mod head;
mod labels;
mod orbit;
mod panel;
mod patterns;
mod pen;
mod people;
mod props;
mod rays;
mod sight;
mod signs;
mod tavern;
#[cfg(test)]
pub mod tests;

pub use camera::Camera;
pub use head::IRIS_PLANE_MM;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Vec3};

use crate::anatomy::eye;
use crate::anatomy::face::{self, Face, Head, hair};
use crate::cave::Wall;
use crate::exhibit::Snapshot;
use crate::mesh::Mesh;
use crate::model::Part;
use crate::render::{Draw, Geometry, Lighting, Material, Scene};
use crate::site::Site;
use finery::Finery;
use props::Prop;

/// Everything that is made once. It holds nothing of the GPU's, so it outlives any display.
#[derive(Clone)]
pub struct Stage {
    /// From 0 to 1: how much fine detail there is time for.
    pub detail: f32,
    /// What test patterns are painted on.
    pub walls: Vec<Wall>,
    fine: Finery,
    coming: Option<finery::Coming>,
    is_built_in: bool,
    coarse_face: Face,
    font: font::Font,
    gallery: gallery::Gallery,
    wardrobe: people::Wardrobe,
    coats: cutaway::Coats,
    hess: charts::Hess,
    /// Fine and coarse.
    globes: [Arc<Mesh>; 2],
    /// A lash, and a hair with fewer points.
    strands: [Arc<Mesh>; 2],
    ball: Arc<Mesh>,
    object: Prop,
    /// Its pieces, for the retina.
    images: Vec<Arc<Mesh>>,
    controller: Prop,
    spectacles: Prop,
    torch: Prop,
    occluder: Prop,
    /// Open, and pinching.
    ghost: [Mesh; 2],
}

impl Stage {
    /// It is soon ready, and sharpens after its first frames. `own_face` and `object` are a site's own, in place
    /// of the built-in ones.
    pub fn new(own_face: Option<Face>, object: Option<Vec<Part>>, site: &Site) -> Result<Stage> {
        let coarse_face = Face::new(Head::coarse())?;
        let object = Prop::focus_object(object.unwrap_or_else(|| asset!("props/butterfly")));
        Ok(Stage {
            detail: 1.0,
            walls: Vec::new(),
            is_built_in: own_face.is_none(),
            fine: Finery::rough(own_face.unwrap_or_else(|| coarse_face.clone())),
            coming: Some(Default::default()),
            coarse_face,
            font: font::Font::new(site.font.as_deref()),
            gallery: gallery::Gallery::new(),
            wardrobe: people::Wardrobe::new(&asset!("people/body")),
            coats: Default::default(),
            hess: Default::default(),
            globes: [eye::globe(), eye::coarse_globe()].map(Arc::new),
            strands: [hair::LASH_POINTS, hair::BROW_POINTS].map(|points| Arc::new(hair::Hair::strand(points))),
            ball: Arc::new(Mesh::ball(Vec3::ONE, 16)),
            images: object.pieces.iter().map(|piece| Arc::new(rays::pressed(&piece.mesh))).collect(),
            object,
            controller: Prop::new(asset!("props/controller")),
            spectacles: Prop::new(asset!("props/spectacles")),
            torch: Prop::new(asset!("props/torch")),
            occluder: Prop::new(asset!("props/occluder")),
            ghost: [asset!("props/hand-open"), asset!("props/hand-closed")].map(|mut parts| parts.remove(0).mesh),
        })
    }

    /// At its finest from the first frame on.
    pub fn sharp(self) -> Stage {
        Stage { fine: Finery::bake((!self.is_built_in).then_some(self.fine.face)), coming: None, ..self }
    }

    /// Fills `scene` with the whole exhibit.
    pub fn compose(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        let own_face = (!self.is_built_in).then_some(&self.fine.face);
        let arrived = self.coming.as_mut().and_then(|coming| coming.poll(own_face));
        let sharpened = arrived.map(|fine| (self.fine, self.coming) = (fine, None)).is_some();
        self.compose_once(snapshot, scene);
        if self.font.learn() {
            self.compose_once(snapshot, scene);
        }
        if sharpened {
            self.forewarn(snapshot, scene);
        }
    }

    /// Clear things are blended in the order that they are added.
    fn compose_once(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        self.begin(snapshot, scene);
        if let Some(pattern) = snapshot.pattern {
            return self.pattern(pattern, snapshot.placement.room_scale, scene);
        }
        if let Some(tableau) = &snapshot.tableau {
            self.tavern(snapshot, tableau, scene);
            self.people(snapshot, tableau, scene);
            self.bust(snapshot, tableau, scene);
        } else {
            self.surround(snapshot, scene);
            self.title(snapshot, scene);
            self.furniture(snapshot, scene);
            match &snapshot.draft {
                Some(avatar) => self.draft(snapshot, avatar, scene),
                None => self.head(snapshot, scene),
            }
        }
        self.panels(snapshot, scene);
        if snapshot.settings.viewing.shows_large_eye() {
            let labels = self.large_eye(snapshot, scene);
            if snapshot.tableau.is_none() {
                self.labels(snapshot, &labels, scene);
            }
        }
        self.tools(snapshot, &snapshot.tools(), scene);
        snapshot.pointers.iter().flatten().for_each(|pointer| self.hand(pointer, scene));
        if let Some(shown_s) = snapshot.ghost_s.filter(|_| snapshot.shows_object()) {
            self.ghost_hand(snapshot, shown_s, scene);
        }
        self.object(snapshot, scene);
        self.notices(snapshot, scene);
    }

    /// Asks for everything that any station draws to be made ready, once it has all been baked.
    pub fn forewarn(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        if self.coming.is_some() {
            return;
        }
        let plain = |geometry: Geometry| Draw::new(Material::Solid, geometry, Affine3A::IDENTITY);
        let faces = [&self.fine.face, &self.coarse_face].into_iter().flat_map(Face::kept_meshes);
        let meshes = faces.chain(self.wardrobe.meshes()).chain(&self.globes).chain(&self.strands).chain(&self.images);
        let props = [&self.controller, &self.spectacles, &self.torch, &self.occluder]
            .into_iter()
            .flat_map(|prop| prop.draws(Affine3A::IDENTITY, 0.0));
        let interior = snapshot.interior();
        let geometries = meshes.map(Geometry::from).chain(self.coats.geometries(&interior));
        let textures = self.fine.irises.iter().chain([&self.fine.fundus]);
        scene.coming.extend(geometries.map(plain).chain(props).chain(tavern::ROOMS.draws()));
        scene.coming.extend(textures.map(|texture| plain((&self.ball).into()).textured(texture)));
    }

    /// What is wrong with the words of a site's first language: those that do not fit, and letters that no font has.
    pub fn proofread(&mut self, site: Site) -> (BTreeSet<String>, String) {
        let (mut misfits, mut scene) = (BTreeSet::new(), Scene::default());
        self.font.lacking.clear();
        crate::exhibit::tour(site, &mut |snapshot| {
            self.compose(snapshot, &mut scene);
            misfits.extend(self.font.misfits.take());
        });
        (misfits, self.font.lacking.iter().collect())
    }

    fn begin(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let towards = |direction| snapshot.placement.room_from_mount().transform_vector3(direction).normalize();
        // No screen spans the dial's five decades, so the picture only hints at them.
        let brightness = (snapshot.settings.asked.luminance_cd_m2.clamp(1e-3, 1e4) / 10.0).powf(0.085) as f32;
        scene.clear();
        self.font.misfits.borrow_mut().clear();
        scene.lighting = Lighting {
            key: towards(face::KEY),
            fill: towards(Vec3::new(0.7, -0.05, 0.7)),
            brightness: 1.08 * brightness,
            warmth: f32::from(snapshot.tableau.is_some()),
            ..Lighting::default()
        };
    }

    fn surround(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let room = self.room(snapshot, scene);
        scene.draws.extend(room);
    }

    fn large_eye(&mut self, snapshot: &Snapshot, scene: &mut Scene) -> Vec<labels::Label> {
        if snapshot.settings.viewing.shows_orbit() {
            self.large_orbit(snapshot, scene)
        } else {
            self.cutaway(snapshot, scene)
        }
    }
}
