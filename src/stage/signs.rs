//! Words that belong to no panel: the title, the banner over the head, and the alert.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::Stage;
use super::pen::{ACCENT, facing, ink};
use crate::exhibit::Snapshot;
use crate::exhibit::panels::{Rect, Tone};
use crate::mesh::{Mesh, rgb};
use crate::render::{Draw, Material, Scene};

/// On the far screen, in metres.
const TITLE: Rect = Rect::new(-1.5, -0.16, 3.0, 0.32);
const LOGO_M: Vec2 = vec2(1.1, 0.42);
/// Over the head, in centimetres.
const BANNER_WIDTH_CM: f32 = 128.0;
const BANNER_TEXT_CM: f32 = 5.2;
const ALERT_DEG: f32 = 2.2;

impl Stage {
    pub(super) fn title(&self, snapshot: &Snapshot, scene: &mut Scene) {
        // The banner hangs in front of it.
        if !snapshot.banner.is_empty() {
            return;
        }
        let sign = snapshot.placement.room_from_eyes() * Affine3A::from_translation(vec3(0.0, 1.42, -4.0));
        let mut place = TITLE;
        if let Some(logo) = &snapshot.logo {
            let half = vec2(logo.aspect(), 1.0) * (LOGO_M.y / 2.0).min(LOGO_M.x / 2.0 / logo.aspect());
            let whole_m =
                2.0 * half.x + 0.12 + (0.22 * self.font.width(&snapshot.title)).min(TITLE.size.x - 2.0 * half.x);
            place = Rect::new(
                2.0 * half.x + 0.11 - whole_m / 2.0,
                TITLE.corner.y,
                whole_m - 2.0 * half.x - 0.1,
                TITLE.size.y,
            );
            let picture = scene.pass(|mesh| mesh.append(&Mesh::rectangle(half)));
            scene.add(
                Draw::new(
                    Material::Picture,
                    picture,
                    sign * Affine3A::from_translation(Vec3::X * (half.x - whole_m / 2.0)),
                )
                .textured(&logo.0),
            );
        }
        let title =
            self.font.sketch(scene, Material::Flat, sign * Affine3A::from_scale(vec3(1.0, -1.0, -1.0)), |pen| {
                let size = 0.22f32.min(place.size.x / pen.font.width(&snapshot.title));
                pen.text(&snapshot.title, place.at(0.5, 0.5), size, 0.5, ink(Tone::Quiet).with_w(0.5))
            });
        scene.add(title);
    }

    pub(super) fn notices(&self, snapshot: &Snapshot, scene: &mut Scene) {
        if !snapshot.banner.is_empty() {
            let surface = snapshot.placement.room_from_eyes()
                * Affine3A::from_translation(vec3(-0.02, 0.66, -1.4))
                * Affine3A::from_scale(vec3(0.01, -0.01, -0.01));
            let banner = self.font.sketch(scene, Material::Flat, surface, |pen| {
                pen.tag(
                    &pen.font.wrapped(&snapshot.banner, BANNER_WIDTH_CM / BANNER_TEXT_CM),
                    Vec2::ZERO,
                    BANNER_TEXT_CM,
                    ink(Tone::Plain),
                )
            });
            scene.add(banner);
        }
        if !snapshot.alert.is_empty() {
            let place = snapshot.viewer.affine().transform_point3(vec3(0.0, 0.0, -1.0));
            let alert = self.font.sketch(scene, Material::Overlay, facing(place, snapshot.viewer.position), |pen| {
                pen.tag(&snapshot.alert, Vec2::ZERO, ALERT_DEG, rgb(ACCENT))
            });
            scene.add(alert);
        }
    }
}
