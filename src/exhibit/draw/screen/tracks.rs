//! The object on a screen, with the ruler and the field that it is dragged over.

use glam::{Affine3A, DVec2, Quat, Vec2, Vec3, vec2};
use smallvec::SmallVec;

use crate::exhibit::draw::{self, Painter};
use crate::exhibit::object::{FARTHEST_M, FIELD_DEG, NEAREST_M, Track, ruler_share};
use crate::exhibit::pointer::Thing;
use crate::exhibit::screen::controls::tracks;
use crate::exhibit::screen::{Frame, Shot, room_from_overlay};
use crate::exhibit::state::Exhibit;
use crate::formats::language::phrase;
use crate::rig::Side;
use crate::rig::angles::fick_of;
use crate::scene::Rect;
use crate::scene::canvas::{Align, Canvas};
use crate::scene::colour::rgb;
use crate::ui::paint::{laid_out_pill, tag, tag_size};
use crate::ui::theme::{ACCENT, BOARD, CONTROL, HOVERED, RECESS, Tone};

/// The ruler's marks, of which those that have room are named, in this order.
const MARKS_M: [f64; 6] = [NEAREST_M, FARTHEST_M, 1.0, 0.25, 0.1, 2.5];
/// From the ruler to the frame's bottom.
const RULER_RISE: f32 = 7.6;
/// The screen's lengths for each metre of the object at life size.
const OBJECT_SCALE: f32 = 520.0;
const IN_PROFILE_SCALE: f32 = 900.0;

/// In a shot that has a ruler.
pub fn object_place(frame: &Frame, exhibit: &Exhibit) -> Vec2 {
    let [near, far] = frame.object_path(exhibit);
    let object_m = exhibit.settings.object_m;
    let rise =
        if frame.shot == Shot::Profile { object_m.normalize_or_zero().y as f32 * frame.rect.size.y } else { 0.0 };
    near.lerp(far, ruler_share(object_m.length()))
        - Vec2::Y * rise.clamp(-0.25 * frame.rect.size.y, 0.35 * frame.rect.size.y)
}

pub fn draw(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    // A finger is in the shot itself, at its true distance.
    if frame.shot == Shot::Profile && exhibit.object_is_finger {
        return;
    }
    if frame.shot.is_control() {
        painter.add_flat(room_from_overlay(), |canvas| {
            canvas.rounded(frame.rect, 0.0, rgb(BOARD).lerp(rgb(CONTROL), 0.4))
        });
    }
    for (track, _, along) in tracks(frame, exhibit) {
        match (track, frame.shot) {
            (Track::Direction, _) => field(painter, along),
            (Track::Distance, Shot::Gaze) => ruler(painter, along),
            (Track::Distance, _) => {
                ruler(painter, Rect { corner: along.corner.with_y(frame.rect.at(0.0, 1.0).y - RULER_RISE), ..along });
                object_on_ruler(painter, frame);
            }
        }
    }
}

fn object_on_ruler(painter: &mut Painter, frame: &Frame) {
    let exhibit = painter.exhibit;
    if !exhibit.shows_butterfly() {
        return;
    }
    let place = object_place(frame, exhibit);
    let ruler_y = frame.rect.at(0.0, 1.0).y - RULER_RISE;
    let framing = frame.framing(exhibit);
    let size = painter.words_size();
    painter.add_flat(room_from_overlay(), |canvas| {
        if frame.shot != Shot::Distance && !exhibit.arrangement.focus_range {
            let corner = vec2(frame.rect.at(1.0, 0.0).x - 2.5, ruler_y - 3.6);
            canvas.text(
                exhibit.language.text("not-to-scale"),
                corner,
                size,
                Align::Right,
                Tone::Quiet.colour().with_w(0.6),
            );
        }
        if ruler_y > place.y + 10.0 {
            canvas.dashes(place.with_y(ruler_y), place + Vec2::Y * 8.0, 0.25, rgb(ACCENT).with_w(0.45));
        }
        if frame.shot == Shot::Profile && exhibit.settings.viewing.sight_lines {
            for side in Side::BOTH {
                let eye = exhibit.settings.eye_centre_m(side);
                let from = framing.project(exhibit.room_from_head().transform_point3(eye + Vec3::Z * 0.03));
                canvas.dashes(from, place, 0.3, Tone::Vergence.colour().with_w(0.6));
            }
        }
    });
    // In the rays' shot it is part of the scene.
    match frame.shot {
        Shot::Rays => {}
        Shot::Profile => object(painter, place, IN_PROFILE_SCALE),
        _ => object(painter, place, OBJECT_SCALE),
    }
}

fn room_from_object(place: Vec2, scale: f32) -> Affine3A {
    let position = room_from_overlay().transform_point3(place.extend(-6.0));
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(0.01 * scale),
        Quat::from_rotation_y(std::f32::consts::PI),
        position,
    )
}

fn object(painter: &mut Painter, place: Vec2, scale: f32) {
    let glow = if painter.exhibit.is_pointed_at(Thing::Object) { 0.75 } else { 0.45 };
    draw::object::add(painter, room_from_object(place, scale), glow);
}

/// Equal steps along it multiply the distance. At a station about focus, it also shows where the eyes can.
fn ruler(painter: &mut Painter, along: Rect) {
    let exhibit = painter.exhibit;
    let language = &exhibit.language;
    let size = painter.words_size();
    let at = |distance_m: f64| along.at(ruler_share(distance_m), 0.5);
    let distance_m = exhibit.settings.object_m.length();
    let focus_range_m = exhibit.settings.subject.focus_range_m().filter(|_| exhibit.arrangement.focus_range);
    painter.add_overlay(|canvas| {
        canvas.rounded(along, 0.5, rgb(HOVERED));
        if let Some([near_m, far_m]) = focus_range_m {
            focus_range(canvas, [near_m, far_m], along, exhibit, size);
        }
        let reading = canvas.typesetter.layout(&language.distance(distance_m), None);
        let mut taken: SmallVec<[_; 1 + MARKS_M.len()]> =
            smallvec::smallvec![(at(distance_m).x, tag_size(&reading, size).x)];
        for mark_m in MARKS_M {
            canvas.line([-1.0, 1.0].map(|end| at(mark_m) + Vec2::Y * end), 0.35, Tone::Quiet.colour());
            let text = language.round_distance(mark_m);
            let width = size * canvas.typesetter.width(&text) + 2.0;
            if taken.iter().all(|(x, other)| (x - at(mark_m).x).abs() > width.midpoint(*other)) {
                canvas.text(&text, at(mark_m) + Vec2::Y * 3.8, size, Align::Centre, Tone::Quiet.colour());
                taken.push((at(mark_m).x, width));
            }
        }
        if exhibit.settings.object_shown {
            canvas.disc(at(distance_m), 1.6, rgb(ACCENT));
            laid_out_pill(canvas, &reading, at(distance_m) + Vec2::Y * 3.6, size, rgb(RECESS), rgb(ACCENT));
        }
    });
}

fn focus_range(canvas: &mut Canvas, range_m: [f64; 2], along: Rect, exhibit: &Exhibit, size: f32) {
    let [near, far] = range_m.map(|distance_m| along.at(ruler_share(distance_m), 0.5));
    let colour = Tone::Lens.colour();
    canvas.line([near, far], 1.3, colour);
    let [near_name, far_name] = ["near-point", "far-point"].map(|message| exhibit.language.text(message));
    let beyond = phrase(format_args!("{far_name}: {}", exhibit.language.distance(range_m[1])));
    let far_name = if range_m[1] > FARTHEST_M { &*beyond } else { far_name };
    let [near_width, far_width] = [near_name, far_name].map(|name| size * (canvas.typesetter.width(name) + 1.0));
    // Names that would overlap are pushed apart.
    let far_x = far.x.max((near.x + far.x + near_width.midpoint(far_width)) / 2.0);
    let far_x = far_x.min(along.at(1.0, 0.0).x + 11.0 - far_width / 2.0);
    let near_x = near.x.min(far_x - near_width.midpoint(far_width));
    for (point, x, name) in [(near, near_x, near_name), (far, far_x, far_name)] {
        canvas.line([point + Vec2::Y, point - Vec2::Y * 2.5], 0.5, colour);
        tag(canvas, name, vec2(x, point.y - 5.2), size, colour);
    }
}

/// The subject's field of gaze as an examiner faces it, with the H that they trace.
fn field(painter: &mut Painter, along: Rect) {
    const H_DEG: f64 = 25.0;
    /// A pixel, at a phone's lowest resolution.
    const LINE_WIDTH: f32 = 0.55;
    let exhibit = painter.exhibit;
    let at = |degrees: DVec2| {
        let shares = (degrees / FIELD_DEG).as_vec2().clamp(Vec2::NEG_ONE, Vec2::ONE);
        along.at(0.5 + shares.x / 2.0, 0.5 - shares.y / 2.0)
    };
    painter.add_flat(room_from_overlay(), |canvas| {
        canvas.rounded(along.grown(5.0), 2.0, rgb(RECESS));
        let node = |left: f64, up: f64| at(H_DEG * DVec2::new(left, up));
        canvas.dashes(node(-1.0, 0.0), node(1.0, 0.0), LINE_WIDTH, rgb(HOVERED));
        for left in [-1.0, 0.0, 1.0] {
            canvas.dashes(node(left, -1.0), node(left, 1.0), LINE_WIDTH, rgb(HOVERED));
            for up in [-1.0, 0.0, 1.0] {
                canvas.disc(node(left, up), 0.8, Tone::Quiet.colour());
            }
        }
    });
    if exhibit.shows_butterfly() {
        object(painter, at(fick_of(exhibit.settings.object_m)), OBJECT_SCALE);
    }
}
