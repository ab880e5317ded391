//! Draws a screen: each shot with only what it shows, and then the overlay.

use glam::{Affine3A, Vec2, vec2, vec3};
use smallvec::SmallVec;

use crate::app::signs;
use crate::app::snapshot::Snapshot;
use crate::exhibit::draw::labels::Labels;
use crate::exhibit::draw::rays::Source;
use crate::exhibit::draw::{self, Painter};
use crate::exhibit::object::room_from_object;
use crate::exhibit::screen::{Frame, Screen, Shot, is_on_overlay, room_from_overlay};
use crate::exhibit::{Room, tool_poses};
use crate::lids::CORNEA_APEX_MM;
use crate::scene::colour::rgb;
use crate::scene::material::Flat;
use crate::scene::{Lighting, Material, Rect, View, Viewport};
use crate::ui::theme::BOARD;

pub fn compose(snapshot: &Snapshot, screen: &Screen, painter: &mut Painter) {
    let room_lighting = painter.scene.lighting;
    let whole = Rect::of_size(Vec2::ONE);
    if screen.frames.iter().any(|frame| frame.rect != frame.goal) {
        add_viewport(painter, screen.overlay_view(), whole, |painter| add_board(Rect::of_size(screen.size), painter));
    }
    let mut labels = SmallVec::<[Labels; 6]>::new();
    for frame in &screen.frames {
        let view = frame.framing(painter.exhibit).view();
        let area = Rect { corner: frame.rect.corner / screen.size, size: frame.rect.size / screen.size };
        painter.scene.lighting = room_lighting;
        labels.push(add_viewport(painter, view, area, |painter| shot(snapshot, frame, view, painter)));
    }
    painter.scene.lighting = overlay_lighting();
    add_viewport(painter, screen.overlay_view(), whole, |painter| overlay(snapshot, screen, &labels, painter));
}

/// One of a web page's figures, alone on a screen of its own size.
#[cfg(any(test, feature = "web"))]
pub fn compose_figure(figure: &crate::exhibit::panels::Figure, size: Vec2, painter: &mut Painter) {
    painter.scene.lighting = overlay_lighting();
    add_viewport(painter, Screen::empty(size).overlay_view(), Rect::of_size(Vec2::ONE), |painter| {
        draw::panels::draw_alone(painter, figure, room_from_overlay(), size);
    });
}

fn overlay_lighting() -> Lighting {
    let [key, fill] = [vec3(-0.3, 0.5, 0.8), vec3(0.7, 0.0, 0.7)].map(|way| way.normalize());
    Lighting { key, fill, brightness: 1.0, ..Lighting::default() }
}

fn add_viewport<T>(painter: &mut Painter, view: View, area: Rect, draw: impl FnOnce(&mut Painter) -> T) -> T {
    let first = painter.scene.draws.len();
    painter.viewer = view.position;
    painter.resolution.pixel_m = view.pixel_m(area.size.y * painter.resolution.screen_rows);
    let result = draw(painter);
    let draws = first..painter.scene.draws.len();
    painter.scene.viewports.push(Viewport { view, area, draws, lighting: painter.scene.lighting });
    result
}

/// Returns the labels of any large eye in it.
fn shot(snapshot: &Snapshot, frame: &Frame, view: View, painter: &mut Painter) -> Labels {
    let exhibit = painter.exhibit;
    match frame.shot {
        Shot::Vision | Shot::Distance | Shot::Gaze => {}
        Shot::Retina => draw::cutaway::draw_retina(painter),
        Shot::Room if exhibit.arrangement.room != Room::Hall => snapshot.station.draw_own_room(painter),
        Shot::Room => {
            draw::gallery::draw_room(painter);
            snapshot.station.draw(painter);
        }
        Shot::Eyes | Shot::Face | Shot::Profile | Shot::Iris => {
            draw::gallery::draw_backdrop(painter, view);
            snapshot.station.draw_subject(painter);
            draw_tools(painter, false);
            // A screen has one object.
            let is_elsewhere = |frame: &Frame| frame.shot.has_ruler() || frame.shot.is_control();
            let has_track = exhibit.screen.iter().flat_map(|screen| &screen.frames).any(is_elsewhere);
            if exhibit.shows_object() && exhibit.object_is_finger {
                draw::hands::draw_finger(painter);
            } else if frame.shot == Shot::Face && exhibit.shows_object() && !has_track {
                draw::object::add(painter, room_from_object(exhibit), 0.35);
            }
        }
        Shot::Rays => {
            draw::gallery::draw_backdrop(painter, view);
            let from_centre_mm = frame.framing(exhibit).across_plane(draw::screen::object_place(frame, exhibit));
            return draw::large_eye::draw(painter, Source::Drawn { distance_mm: from_centre_mm - CORNEA_APEX_MM });
        }
        Shot::Lens => {
            draw::gallery::draw_backdrop(painter, view);
            if let Some(aside_mm) = frame.end_view_mm() {
                draw::suspension::draw_end_view(painter, aside_mm);
            }
            return draw::suspension::draw_alone(painter);
        }
        Shot::Focus => {
            draw::gallery::draw_backdrop(painter, view);
            // The object is out of the shot, at a place that keeps its picture small.
            return draw::large_eye::draw(painter, Source::Drawn { distance_mm: 55.0 });
        }
        Shot::LargeEye => {
            draw::gallery::draw_backdrop(painter, view);
            let labels = draw::large_eye::draw(painter, Source::Unseen);
            draw::cutaway::draw_handle(painter);
            return labels;
        }
    }
    Labels::new()
}

fn add_board(rect: Rect, painter: &mut Painter) {
    let behind = room_from_overlay() * Affine3A::from_translation(vec3(0.0, 0.0, 0.05));
    painter.add_canvas(Material::Board, behind, |canvas| canvas.rounded(rect.grown(0.1), 0.0, rgb(BOARD)));
}

fn draw_tools(painter: &mut Painter, on_overlay: bool) {
    let mut tools = tool_poses::all(painter.exhibit);
    tools.retain(|(_, pose)| is_on_overlay(pose.translation.into()) == on_overlay);
    draw::tools::draw(painter, &tools);
}

fn overlay(snapshot: &Snapshot, screen: &Screen, labels: &[Labels], painter: &mut Painter) {
    let focused = snapshot.focused.as_ref();
    let panels = || snapshot.panels.iter().enumerate();
    for ((frame, labels), (index, panel)) in screen.frames.iter().zip(labels).zip(panels().skip(screen.boards.len())) {
        draw::screen::draw(painter, frame, labels);
        if frame.shot == Shot::Room {
            draw::screen::callouts(painter, frame, &snapshot.station.callouts(painter.exhibit));
        }
        draw::panels::draw_controls(painter, panel, index, focused, Material::Overlay);
        // A page has the title in its own header.
        if frame.shot == Shot::Profile && (snapshot.logo.is_some() || !painter.exhibit.is_on_page) {
            signs::title_on_screen(snapshot, frame.rect.at(1.0, 0.0) + vec2(-12.0, 5.3), painter);
        }
        if let Some(shown_s) = snapshot.grab_hint_s.filter(|_| frame.shot.has_ruler() && painter.exhibit.shows_object())
        {
            draw::screen::hint::draw(painter, frame, shown_s);
        }
        draw::screen::draw_border(painter, frame);
    }
    for (&board, (index, panel)) in screen.boards.iter().zip(panels()) {
        add_board(board, painter);
        draw::panels::draw_controls(painter, panel, index, focused, Material::Flat(Flat::ON_BOARD));
    }
    draw_tools(painter, true);
    signs::notices_on_screen(snapshot, screen, painter);
}
