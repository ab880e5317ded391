//! Turns a [`Snapshot`] into the list of things to draw.

mod camera;
mod charts;
mod cutaway;
mod font;
mod gallery;
mod guides;
mod hands;
mod head;
mod labels;
mod orbit;
mod panel;
mod pen;
mod props;
mod rays;
mod sight;
#[cfg(test)]
mod tests;

pub use camera::Camera;
pub use head::IRIS_PLANE_MM;

use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

use crate::anatomy::eye::{self, textures};
use crate::anatomy::face::{self, Face};
use crate::exhibit::{Snapshot, panels};
use crate::mesh::{Mesh, Texture};
use crate::model::{self, Part};
use crate::render::{Lighting, Scene};
use props::Prop;

macro_rules! prop {
    ($name:literal) => {
        model::built_in(include_bytes!(concat!("../../assets/props/", $name, ".glb")))
    };
}

/// Everything that is made once. It holds nothing of the GPU's, so it outlives any display.
pub struct Stage {
    face: Face,
    font: font::Font,
    gallery: gallery::Gallery,
    coats: cutaway::Coats,
    globe: Arc<Mesh>,
    ball: Arc<Mesh>,
    iris: Arc<Texture>,
    sclera: Arc<Texture>,
    fundus: Arc<Texture>,
    pores: Arc<Texture>,
    object: Prop,
    controller: Prop,
    spectacles: Prop,
    torch: Prop,
    occluder: Prop,
    /// Open, and pinching.
    ghost: [Mesh; 2],
}

impl Stage {
    /// `object` is a site's own focus object.
    pub fn new(face: impl FnOnce() -> Result<Face>, object: Option<Vec<Part>>) -> Result<Stage> {
        let (face, [iris, sclera, fundus, pores]) = std::thread::scope(|scope| {
            let baking = scope.spawn(|| {
                [textures::iris, textures::sclera, textures::fundus, face::pores].map(|bake| Arc::new(bake()))
            });
            (face(), baking.join().expect("baking does not panic"))
        });
        Ok(Stage {
            face: face?,
            font: font::Font::new(),
            gallery: gallery::Gallery::new(),
            coats: Default::default(),
            globe: Arc::new(eye::globe()),
            ball: Arc::new(Mesh::ball(Vec3::ONE, 16)),
            iris,
            sclera,
            fundus,
            pores,
            object: Prop::focus_object(object.unwrap_or_else(|| prop!("butterfly"))),
            controller: Prop::new(prop!("controller")),
            spectacles: Prop::new(prop!("spectacles")),
            torch: Prop::new(prop!("torch")),
            occluder: Prop::new(prop!("occluder")),
            ghost: [prop!("hand-open"), prop!("hand-closed")].map(|mut parts| parts.remove(0).mesh),
        })
    }

    /// Fills `scene` with the whole exhibit. Clear things are blended in the order that they are added.
    pub fn compose(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        let panels = panels::panels(snapshot);
        self.begin(snapshot, scene);
        self.surround(snapshot, scene);
        self.head(snapshot, scene);
        self.furniture(snapshot, &panels, scene);
        self.panels(snapshot, &panels, scene);
        let labels = self.large_eye(snapshot, scene);
        self.labels(snapshot, &labels, scene);
        self.tools(snapshot, &panels, scene);
        snapshot.pointers.iter().flatten().for_each(|pointer| self.hand(pointer, scene));
        if let Some(shown_s) = snapshot.ghost_s.filter(|_| snapshot.settings.object_shown) {
            self.ghost_hand(snapshot, shown_s, scene);
        }
        self.object(snapshot, scene);
    }

    fn begin(&self, snapshot: &Snapshot, scene: &mut Scene) {
        let towards = |direction| snapshot.placement.room_from_mount().transform_vector3(direction).normalize();
        // No screen spans the dial's five decades, so the picture only hints at them.
        let brightness = (snapshot.settings.asked.luminance_cd_m2.clamp(1e-3, 1e4) / 10.0).powf(0.085) as f32;
        scene.clear();
        scene.lighting = Lighting {
            key: towards(face::KEY),
            fill: towards(Vec3::new(0.7, -0.05, 0.7)),
            brightness: 1.08 * brightness,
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
