use std::hash::Hash;

use glam::{Affine3A, Vec3, vec3};

use super::assets::Assets;
use super::faces::Faces;
use crate::exhibit::state::Exhibit;
use crate::input::Pose;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::scene::material::{Flat, Ribbon};
use crate::scene::mesh::Mesh;
use crate::scene::text::Typesetter;
use crate::scene::{Draw, Material, Rect, Scene};
use crate::ui::theme::{BOARD, BOARD_RIM};

/// How finely a display draws, which limits the detail that is worth giving it.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// A pixel's size at one metre from the viewer.
    pub pixel_m: f32,
    /// The height in pixels of any flat screen, whose shots each have a `pixel_m` of their own.
    pub screen_rows: f32,
}

impl Resolution {
    /// Nothing is too small to show.
    pub const UNLIMITED: Resolution = Resolution { pixel_m: 0.0, screen_rows: f32::INFINITY };

    pub fn of_room(pixel_m: f32) -> Resolution {
        Resolution { pixel_m, ..Resolution::UNLIMITED }
    }

    pub fn of_screen(screen_rows: f32) -> Resolution {
        Resolution { screen_rows, ..Resolution::UNLIMITED }
    }
}

/// What drawing works with. Blended things are laid over each other in the order that they are added.
pub struct Painter<'a> {
    pub exhibit: &'a Exhibit,
    pub scene: &'a mut Scene,
    pub assets: &'a mut Assets,
    pub faces: &'a mut Faces,
    pub typesetter: &'a mut Typesetter,
    /// From 0 to 1: how much fine detail there is time for.
    pub detail: f32,
    pub resolution: Resolution,
    /// Where it is seen from: the visitor's head, or on a screen the shot's camera.
    pub viewer: Vec3,
    /// Whether the subject's eyes are drawn a second time, much larger.
    pub has_magnified_eyes: bool,
}

impl Painter<'_> {
    /// Only the least detail has coarse models.
    pub fn is_fine(&self) -> bool {
        self.detail > 0.0
    }

    /// Whether a feature of a mesh, this long in the mesh's own units, fills a pixel.
    pub fn resolves(&self, room_from_mesh: Affine3A, length: f32) -> bool {
        let distance_m = self.viewer.distance(room_from_mesh.translation.into());
        length * room_from_mesh.x_axis.length() >= distance_m * self.resolution.pixel_m
    }

    /// A draw of text and shapes, which is not yet in the scene.
    pub fn canvas(&mut self, material: Material, room_from_surface: Affine3A, paint: impl FnOnce(&mut Canvas)) -> Draw {
        Canvas::draw(self.scene, self.typesetter, material, room_from_surface, paint)
    }

    /// The same, painted only when its `inputs` change. See [`KeptMeshes`](crate::scene::KeptMeshes).
    #[track_caller]
    pub fn kept_canvas(
        &mut self,
        inputs: impl Hash,
        material: Material,
        room_from_surface: Affine3A,
        paint: impl FnOnce(&mut Canvas),
    ) -> Draw {
        let inputs = (inputs, self.typesetter.generation());
        let geometry = self.assets.kept.get(inputs, |mesh| paint(&mut Canvas::on(mesh, self.typesetter)));
        Draw::new(material, geometry, room_from_surface).one_sided()
    }

    pub fn add_canvas(&mut self, material: Material, room_from_surface: Affine3A, paint: impl FnOnce(&mut Canvas)) {
        let draw = self.canvas(material, room_from_surface, paint);
        self.scene.add(draw);
    }

    /// Text and shapes that hang in the air.
    pub fn add_flat(&mut self, room_from_surface: Affine3A, paint: impl FnOnce(&mut Canvas)) {
        self.add_canvas(Material::Flat(Flat::FREE), room_from_surface, paint);
    }

    /// A diagram's lines, from the ribbons that `build` adds.
    pub fn add_lines(&mut self, room_from_mesh: Affine3A, build: impl FnOnce(&mut Mesh)) {
        let geometry = self.scene.dynamic(build);
        self.scene.add(Draw::new(Material::Ribbon(Ribbon::LINE), geometry, room_from_mesh));
    }

    /// An opaque plate with a fine rim, just behind a surface that is measured in centimetres.
    pub fn add_board(&mut self, room_from_surface: Affine3A, rect: Rect) {
        let plates = self.kept_canvas(rect, Material::Board, room_from_surface, |canvas| {
            for (behind_cm, rim_cm, colour) in [(0.4, 0.0, BOARD), (0.9, 0.35, BOARD_RIM)] {
                canvas.behind(behind_cm, |canvas| canvas.rounded(rect.grown(rim_cm), 3.0 + rim_cm, rgb(colour)));
            }
        });
        self.scene.add(Draw { one_sided: false, ..plates });
    }

    /// The height in degrees of words that hang in the air.
    pub fn tag_deg(&self) -> f32 {
        let narrowing = self.exhibit.placement.walls_deg.map_or(1.0, |edge_deg| (edge_deg / 35.0).min(1.0));
        1.45 * self.exhibit.text_scale() * narrowing
    }
}

/// A surface at `position` that faces `viewer`, whose unit is one degree as seen from there.
pub fn billboard(position: Vec3, viewer: Vec3) -> Affine3A {
    let scale = position.distance(viewer).max(0.25) * 1f32.to_radians();
    Pose::looking(position, position - viewer).affine() * Affine3A::from_scale(vec3(scale, -scale, -scale))
}
