//! Turns a [`Snapshot`] into a scene.

use anyhow::Result;
use glam::{Vec3, vec2};

use super::signs;
use super::snapshot::Snapshot;
use crate::anatomy::face::{self, Face};
use crate::exhibit::draw::{self, Assets, DetailedAssets, Painter};
use crate::exhibit::{Exhibit, LargeEye, figure, tool_poses};
use crate::formats::gltf::Part;
use crate::formats::site::Site;
use crate::scene::text::Typesetter;
use crate::scene::{Lighting, Scene};
use crate::stations;

/// It holds nothing of the GPU's, so it outlives any display.
#[derive(Clone)]
pub struct Composer {
    /// From 0 to 1: how much fine detail there is time for.
    pub detail: f32,
    pub typesetter: Typesetter,
    assets: Assets,
    is_baked: bool,
}

impl Composer {
    /// It is soon ready, with stand-ins for the detailed assets. `own_face` and `own_object` are a site's, in place
    /// of the built-in ones.
    pub fn new(own_face: Option<Face>, own_object: Option<Vec<Part>>, site: &Site) -> Result<Composer> {
        let mut typesetter = Typesetter::new(&site.fonts);
        typesetter.preload(site.texts());
        Ok(Composer { detail: 1.0, assets: Assets::new(own_face, own_object)?, typesetter, is_baked: false })
    }

    /// The slow part of a start-up, which a shell may run behind its first frames. Its result goes to
    /// [`Composer::use_baked`].
    pub fn baking_job(&self) -> impl FnOnce() -> DetailedAssets + Send + use<> {
        let own_face = self.assets.has_own_face.then(|| self.assets.detailed.face.clone());
        || {
            let detailed = DetailedAssets::bake(own_face);
            // Asking for the shared models makes them.
            preload_shared(&mut Scene::default());
            detailed
        }
    }

    pub fn use_baked(&mut self, detailed: DetailedAssets) {
        self.assets.detailed = detailed;
        self.is_baked = true;
    }

    pub fn is_baked(&self) -> bool {
        self.is_baked
    }

    /// At its finest from the first frame on.
    pub fn baked(mut self) -> Composer {
        self.use_baked(self.baking_job()());
        self
    }

    /// Fills `scene` with the whole exhibit.
    pub fn compose(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        self.paint(&snapshot.exhibit, scene, |painter| whole_exhibit(snapshot, painter));
    }

    /// Lights `scene` for an exhibit, and fills it with what `draw` draws.
    pub fn paint<T>(&mut self, exhibit: &Exhibit, scene: &mut Scene, draw: impl FnOnce(&mut Painter) -> T) -> T {
        let Composer { detail, assets, typesetter, .. } = self;
        scene.clear();
        scene.lighting = lighting(exhibit);
        typesetter.begin_frame();
        let result = draw(&mut Painter { exhibit, scene, assets, typesetter, detail: *detail });
        scene.glyphs = Some(typesetter.texture());
        result
    }

    /// Adds to a scene all that any station draws, to be uploaded before it is needed.
    pub fn preload(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        self.assets.coats.update(&snapshot.exhibit.interior());
        self.assets.preload(scene);
        preload_shared(scene);
    }
}

fn preload_shared(scene: &mut Scene) {
    draw::hands::preload(scene);
    draw::tools::preload(scene);
    figure::draw::preload(scene);
    stations::preload(scene);
}

fn lighting(exhibit: &Exhibit) -> Lighting {
    let towards = |direction| exhibit.placement.room_from_mount().transform_vector3(direction).normalize();
    // No screen spans the dial's five decades, so the picture only hints at them.
    let brightness = (exhibit.settings.asked.luminance_cd_m2.clamp(1e-3, 1e4) / 10.0).powf(0.085) as f32;
    Lighting {
        key: towards(face::KEY),
        fill: towards(Vec3::new(0.7, -0.05, 0.7)),
        brightness: 1.08 * brightness,
        ..Lighting::default()
    }
}

/// The order matters for blended things.
fn whole_exhibit(snapshot: &Snapshot, painter: &mut Painter) {
    let exhibit = &snapshot.exhibit;
    if !snapshot.station.draw_own_room(painter) {
        draw::gallery::draw_room(painter);
        signs::title(snapshot, painter);
        // Any third panel stands on the second.
        let behind_panels = snapshot
            .panels
            .iter()
            .take(2)
            .map(|panel| panel.room_from_panel.transform_point3((panel.layout.size * vec2(0.5, 0.7)).extend(4.0)));
        draw::gallery::draw_stands(painter, behind_panels);
    }
    snapshot.station.draw(painter);
    for (index, panel) in snapshot.panels.iter().enumerate() {
        draw::panels::draw(painter, panel, index, snapshot.focused.as_ref());
    }
    if exhibit.arrangement.has_large_eye() {
        let labels = draw::large_eye::draw(painter);
        if exhibit.arrangement.large_eye != LargeEye::Inset {
            draw::labels::draw(painter, &labels);
        }
    }
    draw::tools::draw(painter, &tool_poses::all(exhibit));
    for pointer in exhibit.pointers.iter().flatten() {
        draw::hands::draw(painter, pointer);
    }
    snapshot.station.draw_marks(painter);
    if exhibit.shows_object() {
        if let Some(shown_s) = snapshot.grab_hint_s {
            draw::hands::draw_grab_hint(painter, shown_s);
        }
        draw::object::draw(painter);
    }
    signs::banner(snapshot, painter);
    signs::alert(snapshot, painter);
}
