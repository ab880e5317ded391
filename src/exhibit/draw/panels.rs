//! Panels in the room, with the figures on them.

use std::f32::consts::PI;
use std::hash::{Hash, Hasher};

use glam::{Affine3A, vec2};
use rustc_hash::FxHasher;

use super::assets::Assets;
use super::charts;
use super::painter::Painter;
use super::{kit_charts, vision};
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::pointer::Target;
use crate::exhibit::state::Exhibit;
use crate::exhibit::tool_poses;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::scene::material::Flat;
use crate::scene::{Draw, Material, Rect};
use crate::ui::paint::{self, CORNER_RADIUS, Highlight};
use crate::ui::theme::{ACCENT, RECESS, Tone};
use crate::ui::{Kind, Widget};

/// Under a button's picture.
const CAPTION_CM: f32 = 8.0;

/// `index` is the panel's own, as pointers name it, and `focused` is the action of the keyboard's control.
pub fn draw<A: PartialEq>(painter: &mut Painter, panel: &Panel<A>, index: usize, focused: Option<&A>) {
    painter.add_board(panel.room_from_panel, Rect::of_size(panel.layout.size));
    draw_controls(painter, panel, index, focused, Material::Flat(Flat::ON_BOARD));
}

/// The same, with no board.
pub fn draw_controls<A: PartialEq>(
    painter: &mut Painter,
    panel: &Panel<A>,
    index: usize,
    focused: Option<&A>,
    material: Material,
) {
    let exhibit = painter.exhibit;
    let layout = &panel.layout;
    for widget in &layout.widgets {
        picture(painter, widget, panel.room_from_panel);
    }
    let highlight = |number: usize| {
        let target = Target::Panel { panel: index, widget: Some(number) };
        Highlight {
            hovered: exhibit.pointers.iter().flatten().any(|pointer| pointer.target == Some(target)),
            focused: focused.is_some() && layout.widgets[number].action.as_ref() == focused,
        }
    };
    let highlighted = || layout.widgets.iter().enumerate().map(|(number, widget)| (widget, highlight(number)));
    // What is dragged may move in every frame, and the rest need not be painted again for that.
    let dragged = || highlighted().filter(|(widget, _)| widget.track.is_some());
    let still = || highlighted().filter(|(widget, _)| widget.track.is_none());

    let mut appearance = FxHasher::default();
    for (widget, highlight) in still() {
        widget.hash_appearance(&mut appearance);
        highlight.hash(&mut appearance);
    }
    let inputs = (appearance.finish(), layout.text_size.to_bits());
    let controls = painter.kept_canvas(inputs, material.clone(), panel.room_from_panel, |canvas| {
        still().for_each(|(widget, highlight)| paint::widget(canvas, widget, layout.text_size, highlight));
    });
    painter.scene.add(controls);

    let assets = &mut *painter.assets;
    let moving = Canvas::draw(painter.scene, painter.typesetter, material, panel.room_from_panel, |canvas| {
        dragged().for_each(|(widget, highlight)| paint::widget(canvas, widget, layout.text_size, highlight));
        for (widget, highlight) in highlighted() {
            diagram(canvas, widget, layout.text_size, highlight, exhibit, assets);
        }
    });
    painter.scene.add(moving);
}

/// A figure with no caption, since a web page has that.
#[cfg(any(test, feature = "web"))]
pub fn draw_alone(painter: &mut Painter, figure: &Figure, room_from_panel: Affine3A, size: glam::Vec2) {
    use crate::exhibit::screen::TEXT_SIZE;
    use crate::exhibit::tools::TRAY_CM;
    use crate::ui::Layout;
    use crate::ui::theme::{BOARD, CONTROL};

    let rect = Rect::of_size(size);
    let background = if let Figure::Tray(_) = figure { CONTROL } else { BOARD };
    let behind = room_from_panel * Affine3A::from_translation(glam::Vec3::Z * 20.0);
    painter.add_canvas(Material::Board, behind, |canvas| {
        canvas.rounded(rect.grown(size.max_element()), 0.0, rgb(background))
    });
    let figure = match figure {
        Figure::Tray(tool) => {
            let tray = Rect::around(rect.centre(), vec2(size.x.min(TRAY_CM * size.y / 9.0) / 2.0, 0.0));
            return super::tools::draw_at_rest(painter, *tool, room_from_panel * tool.panel_from_tool(tray));
        }
        Figure::Illustrated(picture) => Figure::Photo(picture.clone()),
        other => other.clone(),
    };
    let kind = Kind::Figure { figure, aspect: None };
    let widgets = vec![Widget::<(), _> { kind, text: String::new(), action: None, rect, track: None }];
    let panel = Panel { room_from_panel, layout: Layout { size, text_size: TEXT_SIZE, widgets } };
    draw_controls(painter, &panel, usize::MAX, None, Material::Flat(Flat::ON_BOARD));
}

/// The figures that are draws of their own.
fn picture<A>(painter: &mut Painter, widget: &Widget<A, Figure>, room_from_panel: Affine3A) {
    let Kind::Figure { figure, .. } = &widget.kind else { return };
    let room_from_picture =
        room_from_panel * Affine3A::from_translation(widget.rect.centre().extend(0.0)) * Affine3A::from_rotation_x(PI);
    match figure {
        Figure::Vision => {
            vision::draw(painter, room_from_picture, widget.rect.size, vision::field_deg(painter.exhibit))
        }
        Figure::Photo(photo) => {
            let rectangle = painter.scene.rectangle(widget.rect.size / 2.0);
            let material = Material::Picture { albedo: Some(photo.texture.clone()) };
            painter.scene.add(Draw::new(material, rectangle, room_from_picture));
        }
        Figure::Illustrated(picture) => {
            // It is cropped to its place.
            let place = illustration(widget.rect);
            let shown = (place.size / vec2(picture.aspect(), 1.0)).normalize();
            let geometry = painter.scene.dynamic(|mesh| {
                for vertex in mesh.add_rectangle(place.size / 2.0) {
                    vertex.position.y += widget.rect.centre().y - place.centre().y;
                    vertex.uv = 0.5 + (vertex.uv - 0.5) * shown / shown.max_element();
                }
            });
            painter.scene.add(Draw::new(
                Material::Picture { albedo: Some(picture.texture.clone()) },
                geometry,
                room_from_picture,
            ));
        }
        _ => {}
    }
}

/// The figures that are painted over the controls, in every frame.
fn diagram<A>(
    canvas: &mut Canvas,
    widget: &Widget<A, Figure>,
    text_size: f32,
    highlight: Highlight,
    exhibit: &Exhibit,
    assets: &mut Assets,
) {
    let Widget { kind: Kind::Figure { ref figure, .. }, rect, ref text, .. } = *widget else { return };
    match *figure {
        Figure::Plot { column, range, tone } => {
            charts::plot(canvas, rect, exhibit.plot.iter().map(|sample| sample[column]), range, tone.colour());
        }
        Figure::HessChart(side) => {
            assets.hess.draw(canvas, rect, side, &exhibit.settings.subject.conditions);
            paint::tag(canvas, text, rect.at(0.5, 0.09), text_size, Tone::Plain.colour());
        }
        Figure::EyePositions => kit_charts::positions(canvas, rect, text_size, exhibit),
        Figure::NineGazes => assets.nine_gazes.draw(canvas, rect, exhibit),
        Figure::Pupils => kit_charts::pupils(canvas, rect, text_size, exhibit),
        Figure::Reflex => kit_charts::reflex(canvas, rect, text_size, exhibit),
        Figure::Tray(tool) => {
            canvas.rounded(rect, CORNER_RADIUS, highlight.button_colour());
            // An empty tray says where its tool is.
            if !tool_poses::is_on_tray(exhibit, tool) {
                let place = rect.rows(0.04, 0.68).grown(-0.5);
                canvas.rounded(place, CORNER_RADIUS, rgb(ACCENT));
                canvas.text_in(exhibit.language.text("in-use"), place, text_size, Align::Centre, rgb(RECESS));
            }
            canvas.text_in(text, rect.rows(0.7, 0.98), text_size, Align::Centre, Tone::Plain.colour());
        }
        Figure::Illustrated(_) => {
            let place = illustration(rect);
            canvas.frame(place, CORNER_RADIUS / 2.0, rect, CORNER_RADIUS, highlight.button_colour());
            let caption = rect.rows(1.0 - (CAPTION_CM + 0.6) / rect.size.y, 1.0).grown(-0.3);
            canvas.text_in(text, caption, text_size, Align::Centre, Tone::Plain.colour());
        }
        Figure::Fill { is_filled } => fill_button(canvas, rect, is_filled, highlight),
        Figure::Vision | Figure::Photo(_) | Figure::Track(_) => {}
    }
}

/// The part of a button that its picture fills. A tall one has room left above it.
pub fn illustration(button: Rect) -> Rect {
    let size = vec2(button.size.x, (button.size.y - CAPTION_CM).min(0.75 * button.size.x));
    Rect { corner: button.at(0.0, 1.0) - vec2(0.0, CAPTION_CM + size.y), size }.grown(-0.6)
}

/// Four corners that point outwards, or inwards to go back.
fn fill_button(canvas: &mut Canvas, rect: Rect, is_filled: bool, highlight: Highlight) {
    let fill = if highlight.hovered { highlight.button_colour() } else { rgb(RECESS).with_w(0.55) };
    canvas.rounded(rect.grown(-0.7), CORNER_RADIUS, fill);
    let (tip, ends) = if is_filled { (0.8, 2.0) } else { (1.9, 0.7) };
    for way in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let points = [vec2(tip, ends), vec2(tip, tip), vec2(ends, tip)].map(|point| rect.centre() + way * point);
        canvas.line(points, 0.45, Tone::Plain.colour());
    }
}
