//! Words that belong to no panel: the title, the banner over the head, the caption and the alert.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::action::Action;
use super::snapshot::Snapshot;
use crate::exhibit::draw::{Painter, billboard};
use crate::exhibit::panels::Panel;
use crate::exhibit::placement::{Seating, VIEWING_M};
use crate::exhibit::screen::{Screen, room_from_overlay};
use crate::input::Pose;
use crate::scene::canvas::Align;
use crate::scene::colour::rgb;
use crate::scene::text::TextLayout;
use crate::scene::{Draw, Geometry, Material};
use crate::ui::paint::{laid_out_tag, tag, tag_size};
use crate::ui::theme::{ACCENT, RECESS, Tone};

/// On the far screen.
const TITLE_WIDTH_M: f32 = 3.0;
const TITLE_TEXT_M: f32 = 0.22;
const LARGEST_LOGO_M: Vec2 = vec2(1.1, 0.42);
const LOGO_GAP_M: f32 = 0.12;
/// A screen's lengths for each of those metres.
const SCREEN_SIGN_SCALE: f32 = 21.0;
const BANNER_M: Vec3 = vec3(0.0, 1.1, -1.4);
const CAPTION_M: Vec3 = vec3(-0.1, -0.64, -1.0);
/// It rises no higher than this to clear the console, or it would hide the eyes.
const HIGHEST_CAPTION_M: f32 = -0.45;
const CAPTION_GAP_M: f32 = 0.04;
const BANNER_WIDTH_CM: f32 = 120.0;
const BANNER_TEXT_CM: f32 = 5.2;
const CAPTION_SCALE: f32 = 0.72;
const ALERT_DEG: f32 = 2.2;
/// An audience's captions: the height of their words, their width, and how far under the face they end.
const SEATED_TEXT_DEG: f32 = 3.6;
const SEATED_WIDTH_EM: f32 = 30.0;
const SEATED_FOOT_DEG: f32 = -29.0;

pub fn title(snapshot: &Snapshot, painter: &mut Painter) {
    // The banner would hang in front of it.
    if snapshot.banner.is_empty() {
        let sign = painter.exhibit.placement.room_from_visitor() * Affine3A::from_translation(vec3(0.0, 3.45, -4.0));
        logo_and_title(snapshot, sign, Align::Centre, painter);
    }
}

/// It ends at `right`.
pub fn title_on_screen(snapshot: &Snapshot, right: Vec2, painter: &mut Painter) {
    let sign = room_from_overlay()
        * Affine3A::from_translation(right.extend(0.0))
        * Affine3A::from_scale(vec3(1.0, -1.0, -1.0) * SCREEN_SIGN_SCALE);
    logo_and_title(snapshot, sign, Align::Right, painter);
}

/// Side by side, and aligned together.
fn logo_and_title(snapshot: &Snapshot, sign: Affine3A, align: Align, painter: &mut Painter) {
    let logo_m = snapshot
        .logo
        .as_ref()
        .map_or(Vec2::ZERO, |logo| vec2(logo.aspect(), 1.0) * LARGEST_LOGO_M.y.min(LARGEST_LOGO_M.x / logo.aspect()));
    let width_em = painter.typesetter.width(&snapshot.title);
    let size_m = TITLE_TEXT_M.min((TITLE_WIDTH_M - logo_m.x) / width_em);
    let half_width_m = (logo_m.x + size_m * width_em) / 2.0;
    let sign = if align == Align::Right { sign * Affine3A::from_translation(Vec3::NEG_X * half_width_m) } else { sign };
    let mut text_x = 0.0;
    if let Some(logo) = &snapshot.logo {
        text_x = (logo_m.x + LOGO_GAP_M) / 2.0;
        let logo_x = -(size_m * width_em + LOGO_GAP_M) / 2.0;
        let rectangle = painter.scene.rectangle(logo_m / 2.0);
        let material = Material::Picture { albedo: Some(logo.texture.clone()) };
        painter.scene.add(Draw::new(material, rectangle, sign * Affine3A::from_translation(Vec3::X * logo_x)));
    }
    painter.add_flat(sign * Affine3A::from_scale(vec3(1.0, -1.0, -1.0)), |canvas| {
        canvas.text(&snapshot.title, Vec2::X * text_x, size_m, Align::Centre, Tone::Plain.colour().with_w(0.7));
    });
}

/// A headset's console lies low, so a lesson's words are repeated under the face. Walls have room only over it.
pub fn banner_and_caption(snapshot: &Snapshot, painter: &mut Painter) {
    let Snapshot { banner, caption, subtitle, .. } = snapshot;
    if let Some(seating) = painter.exhibit.placement.seating {
        let text = [subtitle, caption, banner].into_iter().find(|text| !text.is_empty());
        if let Some(text) = text {
            caption_for_seats(text, seating, painter);
        }
    } else if !painter.exhibit.placement.is_on_walls() {
        if let Some(sign) = Sign::new(banner, 1.0, painter) {
            sign.draw(BANNER_M, painter);
        }
        if let Some(sign) = Sign::new(if subtitle.is_empty() { caption } else { subtitle }, CAPTION_SCALE, painter) {
            sign.draw(caption_m(sign.height_m(), &snapshot.panels[0], painter), painter);
        }
    } else if let Some(sign) = Sign::new(if subtitle.is_empty() { banner } else { subtitle }, 1.0, painter) {
        sign.draw(BANNER_M, painter);
    }
}

/// From the visitor's place. For someone who has stepped back, it rises to stay above the console's far edge.
fn caption_m(height_m: f32, console: &Panel<Action>, painter: &Painter) -> Vec3 {
    let visitor_from_room = painter.exhibit.placement.room_from_visitor().inverse();
    let edge = console.in_room(console.layout.size * vec2(0.5, 0.0));
    let [viewer, edge] = [painter.viewer, edge].map(|point| visitor_from_room.transform_point3(point));
    if viewer.z <= edge.z {
        return CAPTION_M;
    }
    let behind_edge = viewer.lerp(edge, (viewer.z - CAPTION_M.z) / (viewer.z - edge.z));
    let clear_m = behind_edge.y + height_m / 2.0 + CAPTION_GAP_M;
    CAPTION_M.with_y(clear_m.clamp(CAPTION_M.y, HIGHEST_CAPTION_M))
}

/// It is bent round the audience, so that each line is level from end to end.
fn caption_for_seats(text: &str, seating: Seating, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let narrowing = exhibit.placement.walls_deg.map_or(1.0, |edge_deg| (edge_deg / 46.0).min(1.0));
    let layout = painter.typesetter.layout(text, Some(SEATED_WIDTH_EM));
    // A lesson's question would otherwise hide the face.
    let size_deg = narrowing * SEATED_TEXT_DEG * if layout.lines.len() > 2 { 0.75 } else { 1.0 };
    let half_size = tag_size(&layout, size_deg) / 2.0;
    let draw = painter.canvas(Material::Overlay, Affine3A::IDENTITY, |canvas| {
        let edge = |step: i8| {
            let along = (f32::from(step) / 32.0 * FRAC_PI_2).sin() * half_size.x;
            // Its corners are rounded.
            let into_corner = (along.abs() + size_deg / 2.0 - half_size.x).max(0.0);
            let cut = size_deg / 2.0 - (size_deg.powi(2) / 4.0 - into_corner.powi(2)).max(0.0).sqrt();
            [cut - half_size.y, half_size.y - cut].map(|y| vec2(along, y))
        };
        canvas.band((-32..=32).map(edge), rgb(RECESS).with_w(0.92));
        canvas.glyphs(&layout, Vec2::ZERO, size_deg, Align::Centre, Tone::Plain.colour());
    });
    let is_tilted = !seating.raises_horizon || !exhibit.viewpoint().has_horizon;
    let tilt = if is_tilted { seating.pitch } else { 0.0 };
    let middle = tilt + (narrowing * SEATED_FOOT_DEG + half_size.y).to_radians();
    let Geometry::Dynamic(triangles) = &draw.geometry else { unreachable!("a canvas is drawn afresh") };
    let mesh = &mut painter.scene.dynamic_mesh;
    let first = mesh.triangles[triangles.start as usize].into_iter().min().unwrap_or(0);
    for vertex in &mut mesh.vertices[first as usize..] {
        let Vec3 { x: across, y: down, .. } = vertex.position * 1f32.to_radians();
        vertex.position = Quat::from_rotation_y(-across / middle.cos())
            * Quat::from_rotation_x(middle - down)
            * Vec3::NEG_Z
            * VIEWING_M;
    }
    let room_from_mesh = exhibit.placement.room_from_seats() * Affine3A::from_rotation_x(-tilt);
    painter.scene.add(Draw { room_from_mesh, ..draw });
}

struct Sign {
    layout: TextLayout,
    metres_per_cm: f32,
}

impl Sign {
    /// Nothing without words.
    fn new(text: &str, scale: f32, painter: &mut Painter) -> Option<Sign> {
        (!text.is_empty()).then(|| Sign {
            layout: painter.typesetter.layout(text, Some(BANNER_WIDTH_CM / BANNER_TEXT_CM)),
            metres_per_cm: 0.01 * scale * painter.exhibit.text_scale(),
        })
    }

    fn height_m(&self) -> f32 {
        tag_size(&self.layout, BANNER_TEXT_CM).y * self.metres_per_cm
    }

    /// `place_m` is from the visitor's eyes, which it faces.
    fn draw(&self, place_m: Vec3, painter: &mut Painter) {
        let surface = painter.exhibit.placement.room_from_visitor()
            * Pose::looking(place_m, place_m).affine()
            * Affine3A::from_scale(vec3(1.0, -1.0, -1.0) * self.metres_per_cm);
        painter.add_canvas(Material::Overlay, surface, |canvas| {
            laid_out_tag(canvas, &self.layout, Vec2::ZERO, BANNER_TEXT_CM, Tone::Plain.colour())
        });
    }
}

pub fn alert(snapshot: &Snapshot, painter: &mut Painter) {
    if snapshot.alert.is_empty() {
        return;
    }
    let viewer = painter.exhibit.viewer;
    painter.add_canvas(Material::Overlay, billboard(viewer.position + viewer.forward(), viewer.position), |canvas| {
        tag(canvas, &snapshot.alert, Vec2::ZERO, ALERT_DEG, rgb(ACCENT));
    });
}

/// The banner is at the top of the main shot, and the alert in the middle of the screen.
pub fn notices_on_screen(snapshot: &Snapshot, screen: &Screen, painter: &mut Painter) {
    let size = 1.15 * painter.words_size();
    let notices = [
        (&*snapshot.banner, screen.frames[0].rect.at(0.5, 0.0) + Vec2::Y * 4.8, size, Tone::Plain.colour()),
        (&*snapshot.alert, screen.size / 2.0, 1.4 * size, rgb(ACCENT)),
    ];
    painter.add_overlay(|canvas| {
        for (text, place, size, colour) in notices.into_iter().filter(|(text, ..)| !text.is_empty()) {
            let layout = canvas.typesetter.layout(text, Some(1.9 * place.x.min(screen.size.x - place.x) / size));
            laid_out_tag(canvas, &layout, place, size, colour);
        }
    });
}
