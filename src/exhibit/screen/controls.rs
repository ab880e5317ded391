//! The controls that lie on a shot: the object's tracks, and the button that makes it fill the screen.

use glam::{Vec2, vec2};
use smallvec::{SmallVec, smallvec};

use super::{Frame, Shot, TEXT_SIZE, TOUCH_SIZE, room_from_overlay};
use crate::exhibit::command::Command;
use crate::exhibit::object::Track;
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::state::Exhibit;
use crate::scene::Rect;
use crate::ui::{Kind, Layout, Widget};

/// How far beyond its track the object can be taken.
const OBJECT_REACH: f32 = 11.0;
/// In a shot of gaze that is narrower than this, the field gives way to the ruler.
const NARROW_GAZE: f32 = 74.0;

/// `fill` is the button's action, and whether the shot fills the screen already.
pub fn panel<A: From<Command>>(frame: &Frame, fill: Option<(A, bool)>, exhibit: &Exhibit) -> Panel<A> {
    let widget = |figure, action, rect, track| Widget {
        kind: Kind::Figure { figure, aspect: None },
        text: String::new(),
        action: Some(action),
        rect,
        track,
    };
    let mut widgets = Vec::new();
    if let Some((action, is_filled)) = fill {
        let corner = frame.rect.at(1.0, 0.0) + vec2(-TOUCH_SIZE - 1.2, 1.2);
        widgets.push(widget(Figure::Fill { is_filled }, action, Rect { corner, size: Vec2::splat(TOUCH_SIZE) }, None));
    }
    for (track, rect, along) in tracks(frame, exhibit) {
        widgets.push(widget(Figure::Track(track), Command::DragObject(track).into(), rect, Some(along)));
    }
    let layout = Layout { size: frame.rect.at(1.0, 1.0), text_size: TEXT_SIZE, widgets };
    Panel { room_from_panel: room_from_overlay(), layout }
}

/// Each with the rectangle in which a press takes the object, and the one that it moves in.
pub fn tracks(frame: &Frame, exhibit: &Exhibit) -> SmallVec<[(Track, Rect, Rect); 2]> {
    let inside = frame.rect.grown(-1.2);
    if frame.shot == Shot::Gaze {
        let share = if inside.size.x < NARROW_GAZE { 0.38 } else { 0.52 };
        let field = inside.columns(0.0, share);
        let ruler = Rect::around(inside.at(share.midpoint(1.0), 0.5), vec2((1.0 - share) * inside.size.x / 2.0, 8.0));
        let along = Rect::around(ruler.centre(), vec2(ruler.size.x / 2.0 - 7.0, 0.5));
        return smallvec![(Track::Direction, field, field.grown(-5.5)), (Track::Distance, ruler, along)];
    }
    if !frame.shot.has_ruler() {
        return SmallVec::new();
    }
    let [near, far] = frame.object_path(exhibit);
    let corner = (near - OBJECT_REACH).max(inside.corner).with_y(inside.corner.y);
    let along = Rect::around(near.midpoint(far), vec2((far.x - near.x) / 2.0, 0.5));
    smallvec![(Track::Distance, Rect { corner, size: inside.at(1.0, 1.0) - corner }, along)]
}
