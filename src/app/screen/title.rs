//! What a window shows until its first frame is ready.

use glam::Vec2;

use crate::exhibit::screen::{Screen, room_from_overlay, size_for};
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::scene::text::Typesetter;
use crate::scene::{Lighting, Material, Rect, Scene, Viewport};
use crate::ui::theme::{BOARD, Tone};

const TEXT_SIZE: f32 = 12.0;

/// It has only one material, so a driver has little to compile for it.
pub fn title_card(title: &str, pixels: Vec2, typesetter: &mut Typesetter) -> Scene {
    let screen = Screen::empty(size_for(pixels));
    let whole = Rect::of_size(screen.size);
    let mut scene = Scene::default();
    let card = Canvas::draw(&mut scene, typesetter, Material::Overlay, room_from_overlay(), |canvas| {
        canvas.rounded(whole.grown(0.1), 0.0, rgb(BOARD));
        canvas.text_in(title, whole.grown(-TEXT_SIZE), TEXT_SIZE, Align::Centre, Tone::Plain.colour());
    });
    scene.add(card);
    let area = Rect::of_size(Vec2::ONE);
    scene.viewports.push(Viewport { view: screen.overlay_view(), area, draws: 0..1, lighting: Lighting::default() });
    scene.glyphs = Some(typesetter.texture());
    scene
}
