//! Turns a [`Snapshot`] into a scene.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4, vec2};

use super::snapshot::Snapshot;
use super::{pages, screen, signs};
use crate::anatomy::body;
use crate::anatomy::face::{self, Face};
use crate::exhibit::draw::faces::{CastSource, Faces, LoadedFace};
use crate::exhibit::draw::looks::Looks;
use crate::exhibit::draw::own_models::OwnModels;
use crate::exhibit::draw::rays::Source;
use crate::exhibit::draw::{self, Assets, Painter, Resolution};
use crate::exhibit::{Exhibit, LargeEye, Room, tool_poses};
use crate::formats::gltf::Part;
use crate::formats::site::Site;
use crate::maths::smoothstep;
use crate::rig::Subject;
use crate::scene::mesh::Mesh;
use crate::scene::text::Typesetter;
use crate::scene::{Draw, Lighting, Material, Scene};
use crate::settings::{FaceId, Person};
use crate::stations;

/// A shell starts no [`Job`] before this many, because the first frames compile shaders and upload.
pub const FRAMES_BEFORE_LOADING: u64 = 4;
/// The `fade_in` at which nothing shows.
pub const FADED_OUT: f32 = 0.3;

/// It holds nothing of the GPU's, so it outlives any display.
#[derive(Clone)]
pub struct Composer {
    /// From 0 to 1: how much fine detail there is time for.
    pub detail: f32,
    pub resolution: Resolution,
    pub typesetter: Typesetter,
    assets: Assets,
    faces: Faces,
    pub has_shared_models: bool,
    /// What the last frame let go of. Freeing it takes milliseconds, so a shell may take it, to do that behind its frames.
    pub unused: Unused,
}

#[derive(Clone, Default)]
pub struct Unused {
    faces: Vec<Face>,
    meshes: Vec<Arc<Mesh>>,
}

impl Unused {
    #[cfg(feature = "exhibit")]
    pub fn is_empty(&self) -> bool {
        self.faces.is_empty() && self.meshes.is_empty()
    }
}

/// Slow work, which a shell runs behind its frames. Its result goes to [`Composer::receive`].
pub type Job = Box<dyn FnOnce() -> Loaded + Send>;

pub enum Loaded {
    /// They are kept in statics.
    SharedModels,
    Face(Box<LoadedFace>),
}

impl Composer {
    /// It is soon ready, since it starts with a coarse face. `own_object` replaces the butterfly.
    pub fn new(cast: CastSource, own: OwnModels, own_object: Option<Vec<Part>>, site: &Site) -> Composer {
        let mut typesetter = Typesetter::new(&site.fonts);
        typesetter.preload(site.texts());
        let faces = Faces::new(cast, own.faces, Composer::first_person(site));
        Composer {
            detail: 1.0,
            resolution: Resolution::UNLIMITED,
            assets: Assets::new(own_object, own.bodies),
            faces,
            typesetter,
            has_shared_models: false,
            unused: Unused::default(),
        }
    }

    /// The one whose coarse face it starts with.
    pub fn first_person(site: &Site) -> Person {
        match site.face {
            Some(FaceId::Cast(person)) => person,
            _ => Person::of_age(Subject::default().age_years),
        }
    }

    /// At once, unless that has been done.
    #[cfg(feature = "web")]
    pub fn read_shared_models(&mut self) {
        if !self.has_shared_models {
            self.run_next_job();
        }
    }

    /// The first face to fetch, of those that the last frame wanted and did not have.
    #[cfg(feature = "web")]
    pub fn missing_face(&self) -> Option<draw::faces::CastFile> {
        self.faces.missing()
    }

    /// The shared models come first, and then any face that the last frame wanted and did not have.
    pub fn next_job(&self) -> Option<Job> {
        if !self.has_shared_models {
            return Some(Box::new(|| {
                // Asking for the shared models reads them.
                preload_shared(&mut Scene::default());
                Loaded::SharedModels
            }));
        }
        let file = self.faces.missing()?;
        let source = self.faces.source;
        Some(Box::new(move || Loaded::Face(LoadedFace::new(file, file.face(source)).with_wigs().into())))
    }

    /// Whether the last frame would still have had a use for it.
    pub fn wants(&self, loaded: &Loaded) -> bool {
        match loaded {
            Loaded::SharedModels => true,
            Loaded::Face(face) => self.faces.is_wanted(face.file),
        }
    }

    pub fn receive(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::SharedModels => self.has_shared_models = true,
            Loaded::Face(face) => self.faces.add(*face),
        }
    }

    /// With all that the opening scene needs, at its finest.
    pub fn ready(mut self) -> Composer {
        self.faces.want_first();
        while self.run_next_job() {}
        self
    }

    /// Does it at once, and returns whether there was one.
    fn run_next_job(&mut self) -> bool {
        let Some(job) = self.next_job() else { return false };
        self.receive(job());
        true
    }

    /// For stills, which wait for each face that they draw.
    pub fn waiting(mut self) -> Composer {
        self.faces.waits = true;
        self
    }

    /// Fills `scene` with the whole exhibit, as a room or as a screen.
    pub fn compose(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        self.paint(&snapshot.exhibit, scene, |painter| screen_or_room(snapshot, painter));
    }

    /// The same for a room and its operator's screen together. They share what the eyes see, which is the room's.
    pub fn compose_both(&mut self, in_room: &Snapshot, on_screen: &Snapshot, scene: &mut Scene) {
        self.in_frame(|composer| {
            composer.paint_in_frame(&on_screen.exhibit, scene, |painter| screen_or_room(on_screen, painter));
            composer.add(&in_room.exhibit, scene, |painter| whole_exhibit(in_room, painter));
        });
    }

    /// Lights `scene` for an exhibit, and fills it with what `draw` draws.
    pub fn paint<T>(&mut self, exhibit: &Exhibit, scene: &mut Scene, draw: impl FnOnce(&mut Painter) -> T) -> T {
        self.in_frame(|composer| composer.paint_in_frame(exhibit, scene, draw))
    }

    /// Afterwards it lets go of whatever `work` has not used.
    fn in_frame<T>(&mut self, work: impl FnOnce(&mut Composer) -> T) -> T {
        self.typesetter.begin_frame();
        self.faces.begin_frame();
        let result = work(self);
        self.unused =
            Unused { faces: self.faces.end_frame().collect(), meshes: self.assets.wardrobe.end_frame().collect() };
        self.assets.kept.end_frame();
        result
    }

    /// Paints a second scene of one frame, which lets go of nothing that the first has used.
    pub fn paint_in_frame<T>(
        &mut self,
        exhibit: &Exhibit,
        scene: &mut Scene,
        draw: impl FnOnce(&mut Painter) -> T,
    ) -> T {
        scene.clear();
        self.add(exhibit, scene, draw)
    }

    fn add<T>(&mut self, exhibit: &Exhibit, scene: &mut Scene, draw: impl FnOnce(&mut Painter) -> T) -> T {
        let Composer { detail, resolution, assets, faces, typesetter, .. } = self;
        scene.lighting = lighting(exhibit);
        let result = draw(&mut Painter {
            exhibit,
            scene,
            assets,
            faces,
            typesetter,
            detail: *detail,
            resolution: *resolution,
            viewer: exhibit.viewer.position,
            has_magnified_eyes: false,
        });
        scene.glyphs = Some(typesetter.texture());
        result
    }

    /// Adds to a scene all that any station draws, to be uploaded before it is needed. All of it is copied in this frame,
    /// unless the caller then sets a limit.
    pub fn preload(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        scene.preload_limit = None;
        self.assets.coats.update(&snapshot.exhibit.interior());
        self.assets.preload(scene);
        for face in self.faces.loaded() {
            face.preload(scene);
        }
        preload_shared(scene);
    }
}

fn preload_shared(scene: &mut Scene) {
    draw::hands::preload(scene);
    draw::tools::preload(scene);
    body::meshes::preload(scene);
    stations::preload(scene);
    pages::preload(scene);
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

fn screen_or_room(snapshot: &Snapshot, painter: &mut Painter) {
    match &snapshot.exhibit.screen {
        Some(flat) => screen::compose(snapshot, flat, painter),
        None => whole_exhibit(snapshot, painter),
    }
}

/// The order matters for blended things.
fn whole_exhibit(snapshot: &Snapshot, painter: &mut Painter) {
    let exhibit = &snapshot.exhibit;
    snapshot.station.draw_own_room(painter);
    if exhibit.arrangement.room == Room::Hall {
        draw::gallery::draw_room(painter);
        signs::title(snapshot, painter);
        // Any third panel stands on the second.
        let behind_panels = snapshot
            .panels
            .iter()
            .take(if exhibit.is_seated() { 0 } else { 2 })
            .map(|panel| panel.room_from_panel.transform_point3((panel.layout.size * vec2(0.5, 0.7)).extend(4.0)));
        draw::gallery::draw_stands(painter, behind_panels);
    }
    painter.has_magnified_eyes = draw::magnified::is_shown(exhibit);
    snapshot.station.draw(painter);
    draw::callouts::draw(painter, &snapshot.station.callouts(exhibit));
    if painter.has_magnified_eyes {
        draw::magnified::draw(painter, &Looks::of_subject(painter));
    }
    for (index, panel) in snapshot.panels.iter().enumerate() {
        draw::panels::draw(painter, panel, index, snapshot.focused.as_ref());
    }
    if !exhibit.is_seated() {
        pages::draw_emblems(&snapshot.panels[0], painter);
    }
    if exhibit.shows_large_eye() {
        let labels = draw::large_eye::draw(painter, Source::Unseen);
        draw::cutaway::draw_handle(painter);
        if exhibit.arrangement.large_eye != LargeEye::Inset && exhibit.large_eye_growth >= 1.0 {
            draw::labels::draw(painter, &labels);
        }
        if exhibit.arrangement.large_eye == LargeEye::Cutaway && exhibit.large_eye_growth >= 1.0 {
            draw::eye_tags::draw(painter);
            draw::eye_link::draw(painter);
        }
    }
    draw::tools::draw(painter, &tool_poses::all(exhibit));
    for pointer in exhibit.pointers.iter().flatten() {
        draw::hands::draw(painter, pointer);
    }
    snapshot.station.draw_marks(painter);
    if exhibit.object_can_be_taken() {
        if let Some(shown_s) = snapshot.grab_hint_s {
            draw::hands::draw_grab_hint(painter, shown_s);
        }
        draw::object::draw(painter);
    }
    signs::banner_and_caption(snapshot, painter);
    fade(painter);
    signs::alert(snapshot, painter);
}

/// A dark ball round the visitor's head.
fn fade(painter: &mut Painter) {
    let opacity = smoothstep(1.0, FADED_OUT, painter.exhibit.fade_in);
    if opacity > 0.0 {
        let round_head = Affine3A::from_translation(painter.viewer) * Affine3A::from_scale(Vec3::splat(0.2));
        let ball = Draw::new(Material::Picture { albedo: None }, &painter.assets.ball, round_head);
        painter.scene.add(ball.coloured(Vec4::W * opacity));
    }
}
