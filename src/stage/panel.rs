//! Draws the panels' widgets.

use glam::{Affine3A, Vec2, Vec3, vec2};

use super::pen::{ACCENT, BOARD, CONTROL, HOVERED, Pen, RECESS, ink};
use super::{Stage, charts};
use crate::exhibit::panels::{Look, Panel, Rect, SLIDER_INSET_CM, Tone, Widget};
use crate::exhibit::{Snapshot, Target};
use crate::mesh::{Mesh, rgb};
use crate::render::{Draw, Material, Scene};

impl Stage {
    pub(super) fn panels(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        let panels = &snapshot.panels;
        if snapshot.settings.viewing.hess_chart {
            self.hess.keep_up_with(&snapshot.settings.subject.conditions);
        }
        let focused = snapshot.keypad.focus.and_then(|index| panels.iter().flat_map(Panel::actions).nth(index));
        for (index, panel) in panels.iter().enumerate() {
            self.board(scene, panel.room_from_panel, Rect { corner: Vec2::ZERO, size: panel.size });
            let placed = |rect: Rect| {
                panel.room_from_panel
                    * Affine3A::from_translation(rect.at(0.5, 0.5).extend(0.0))
                    * Affine3A::from_rotation_x(std::f32::consts::PI)
            };
            for Widget { rect, look, .. } in
                panel.widgets.iter().filter(|widget| matches!(widget.look, Look::Vision | Look::Photo))
            {
                let picture = scene.pass(|mesh| mesh.append(&Mesh::rectangle(rect.size / 2.0)));
                match snapshot.draft.as_ref().and_then(|avatar| avatar.photo.as_ref()).filter(|_| *look == Look::Photo)
                {
                    Some(photo) => {
                        scene.add(Draw::new(Material::Picture, picture, placed(*rect)).textured(&photo.picture.0))
                    }
                    None => self.sight(snapshot, picture, placed(*rect), rect.size.x / rect.size.y, scene),
                }
            }
            let face = self.font.sketch(scene, Material::Flat, panel.room_from_panel, |pen| {
                for widget in &panel.widgets {
                    if widget.action.is_some() && widget.action == focused {
                        pen.rounded(widget.rect.grown(0.45), 1.9, ink(Tone::Plain));
                        pen.rounded(widget.rect, 1.5, rgb(BOARD));
                    }
                    let hovered = widget.action.is_some()
                        && snapshot
                            .pointers
                            .iter()
                            .flatten()
                            .any(|pointer| pointer.target == Some(Target::Panel(index, widget.action)));
                    draw_widget(pen, widget, panel.text_cm, hovered, &self.hess, snapshot);
                }
            });
            scene.add(face.on_board());
        }
    }

    /// An opaque plate with a fine rim, just behind a surface that is measured in centimetres.
    pub(super) fn board(&self, scene: &mut Scene, room_from_surface: Affine3A, rect: Rect) {
        for (behind_cm, rim_cm, colour) in [(0.4, 0.0, BOARD), (0.9, 0.35, 0x33445c)] {
            let placed = room_from_surface * Affine3A::from_translation(Vec3::Z * behind_cm);
            let mut plate = self.font.sketch(scene, Material::Board, placed, |pen| {
                pen.rounded(rect.grown(rim_cm), 3.0 + rim_cm, rgb(colour))
            });
            plate.one_sided = false;
            scene.add(plate);
        }
    }
}

fn draw_widget(pen: &mut Pen, widget: &Widget, size: f32, hovered: bool, hess: &charts::Hess, snapshot: &Snapshot) {
    let (rect, text, plain) = (widget.rect, &*widget.text, ink(Tone::Plain));
    let control = rgb(if hovered { HOVERED } else { CONTROL });
    if hovered && !matches!(widget.look, Look::Mark { .. }) {
        pen.rounded(rect, 1.5, rgb(CONTROL));
    }
    match &widget.look {
        Look::Text { size: times, align, tone } => pen.text_in(text, rect, size * times, *align, ink(*tone)),
        Look::Button { lit } => {
            pen.rounded(rect, 1.5, if *lit { rgb(ACCENT) } else { control });
            pen.text_in(text, rect.columns(0.02, 0.98), size, 0.5, if *lit { rgb(RECESS) } else { plain });
        }
        Look::Tab { lit } => {
            if *lit {
                pen.rounded(
                    Rect { corner: rect.at(0.08, 0.94), size: vec2(0.84 * rect.size.x, 0.6) },
                    0.3,
                    rgb(ACCENT),
                );
            }
            pen.text_in(text, rect, size, 0.5, if *lit { rgb(ACCENT) } else { ink(Tone::Quiet) });
        }
        Look::Switch { on } => {
            let track = Rect { corner: rect.at(0.0, 0.5) + vec2(1.0, -0.6 * size), size: vec2(2.1, 1.2) * size };
            pen.rounded(track, size, if *on { rgb(ACCENT) } else { rgb(HOVERED) });
            pen.disc(
                track.at(if *on { 0.715 } else { 0.285 }, 0.5),
                0.46 * size,
                if *on { rgb(RECESS) } else { plain },
            );
            pen.text_in(text, rect.columns((track.size.x + 2.0) / rect.size.x, 1.0), size, 0.0, plain);
        }
        Look::Slider { share, value } => {
            let inner = rect.grown(-SLIDER_INSET_CM);
            let (words, middle) = (
                Rect { corner: vec2(inner.corner.x, rect.corner.y), size: vec2(inner.size.x, 0.6 * rect.size.y) },
                rect.at(0.0, 0.78).y,
            );
            let room = 1.0 - (size * pen.font.width(value) + 1.0) / words.size.x;
            pen.text_in(text, words.columns(0.0, room), size, 0.0, ink(Tone::Quiet));
            pen.text_in(value, words, size, 1.0, plain);
            let track = Rect::new(inner.corner.x, middle - 0.13 * size, inner.size.x, 0.26 * size);
            pen.rounded(track, size, rgb(HOVERED));
            pen.rounded(track.columns(0.0, *share), size, rgb(ACCENT));
            pen.disc(track.at(*share, 0.5), 0.42 * size, plain);
        }
        Look::Plot { column, range, tone } => charts::plot(
            pen,
            rect,
            &Vec::from_iter(snapshot.plot.iter().map(|sample| sample[*column])),
            *range,
            ink(*tone),
        ),
        Look::HessChart(side) => hess.draw(pen, rect, *side, text, size),
        Look::Tray(_) => {
            pen.rounded(rect, 1.5, control);
            pen.text_in(text, Rect { corner: rect.at(0.0, 0.7), size: rect.size * vec2(1.0, 0.28) }, size, 0.5, plain);
        }
        Look::Arrow(way) => {
            let (middle, way) = (rect.at(0.5, 0.5), way.as_vec2() * 0.55 * size);
            pen.rounded(rect, 1.5, control);
            pen.polygon([middle + way, middle - 0.7 * way + way.perp(), middle - 0.7 * way - way.perp()], plain);
        }
        Look::Swatch { colour, lit } => {
            pen.rounded(rect, 1.5, if *lit { plain } else { control });
            pen.rounded(rect.grown(if *lit { -1.0 } else { -0.3 }), 1.2, rgb(*colour));
        }
        Look::Mark { lit } => {
            let radius = rect.size.x / 2.0;
            for (width, colour) in
                [(1.1, rgb(RECESS)), (if *lit { 0.7 } else { 0.35 }, if *lit || hovered { rgb(ACCENT) } else { plain })]
            {
                pen.line(
                    (0..=24)
                        .map(|step| rect.at(0.5, 0.5) + radius * Vec2::from_angle(step as f32 * 15f32.to_radians())),
                    width,
                    colour,
                );
                pen.disc(rect.at(0.5, 0.5), 0.6 * width, colour);
            }
        }
        Look::Vision | Look::Photo => {}
    }
}
