//! Panels in the room, with the figures on them.

use std::f32::consts::PI;

use glam::Affine3A;

use super::charts::{self, HessFields};
use super::painter::Painter;
use super::vision;
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::pointer::Target;
use crate::exhibit::state::Exhibit;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::material::Flat;
use crate::scene::mesh::Mesh;
use crate::scene::{Draw, Material, Rect};
use crate::ui::paint::{self, CORNER_RADIUS, Highlight};
use crate::ui::theme::Tone;
use crate::ui::{Kind, Widget};

/// `index` is the panel's own, as pointers name it, and `focused` is the action of the keyboard's control.
pub fn draw<A: PartialEq>(painter: &mut Painter, panel: &Panel<A>, index: usize, focused: Option<&A>) {
    let exhibit = painter.exhibit;
    let layout = &panel.layout;
    painter.add_board(panel.room_from_panel, Rect::of_size(layout.size));
    for widget in &layout.widgets {
        picture(painter, widget, panel.room_from_panel);
    }
    let hess = &mut painter.assets.hess;
    let face = Canvas::draw(
        painter.scene,
        painter.typesetter,
        Material::Flat(Flat::ON_BOARD),
        panel.room_from_panel,
        |canvas| {
            for (number, widget) in layout.widgets.iter().enumerate() {
                let target = Target::Panel { panel: index, widget: Some(number) };
                let highlight = Highlight {
                    hovered: exhibit.pointers.iter().flatten().any(|pointer| pointer.target == Some(target)),
                    focused: focused.is_some() && widget.action.as_ref() == focused,
                };
                paint::widget(canvas, widget, layout.text_size, highlight);
                diagram(canvas, widget, layout.text_size, highlight, exhibit, hess);
            }
        },
    );
    painter.scene.add(face);
}

/// The figures that are draws of their own.
fn picture<A>(painter: &mut Painter, widget: &Widget<A, Figure>, room_from_panel: Affine3A) {
    let Kind::Figure { figure, .. } = &widget.kind else { return };
    let room_from_picture =
        room_from_panel * Affine3A::from_translation(widget.rect.centre().extend(0.0)) * Affine3A::from_rotation_x(PI);
    match figure {
        Figure::Vision => vision::draw(painter, room_from_picture, widget.rect.size),
        Figure::Photo(photo) => {
            let rectangle = painter.scene.dynamic_copy(&Mesh::rectangle(widget.rect.size / 2.0));
            let material = Material::Picture { albedo: Some(photo.texture.clone()) };
            painter.scene.add(Draw::new(material, rectangle, room_from_picture));
        }
        Figure::Plot { .. } | Figure::HessChart(_) | Figure::Tray(_) => {}
    }
}

/// The figures that are painted with the controls.
fn diagram<A>(
    canvas: &mut Canvas,
    widget: &Widget<A, Figure>,
    text_size: f32,
    highlight: Highlight,
    exhibit: &Exhibit,
    hess: &mut HessFields,
) {
    let Widget { kind: Kind::Figure { ref figure, .. }, rect, ref text, .. } = *widget else { return };
    match *figure {
        Figure::Plot { column, range, tone } => {
            charts::plot(canvas, rect, exhibit.plot.iter().map(|sample| sample[column]), range, tone.colour());
        }
        Figure::HessChart(side) => {
            hess.draw(canvas, rect, side, &exhibit.settings.subject.conditions);
            paint::tag(canvas, text, rect.at(0.5, 0.09), text_size, Tone::Plain.colour());
        }
        Figure::Tray(_) => {
            canvas.rounded(rect, CORNER_RADIUS, highlight.button_colour());
            canvas.text_in(text, rect.rows(0.7, 0.98), text_size, Align::Centre, Tone::Plain.colour());
        }
        Figure::Vision | Figure::Photo(_) => {}
    }
}
