//! A visit on a flat screen: which shots it has, where its panels go, and what the cursor points at.

mod compose;
mod cursor;
#[cfg(feature = "exhibit")]
mod title;

pub use compose::compose;
#[cfg(any(test, feature = "web"))]
pub use compose::compose_figure;
pub use cursor::{aim_into_shot, cursor_as_hand};
#[cfg(feature = "exhibit")]
pub use title::title_card;

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec2};
use smallvec::SmallVec;

use super::action::Action;
use super::menus::Page;
use super::pages::{self, Context};
use crate::exhibit::panels::{Control, Figure, Panel, Slot};
use crate::exhibit::screen::layout::Contents;
use crate::exhibit::screen::{self, Composition, Frame, Screen, Shot, TEXT_SIZE, TOUCH_SIZE};
use crate::scene::Rect;
use crate::ui::{Layout, Layouter, Metrics};

/// The width that the stations' controls are written for.
const CONSOLE_WIDTH: f32 = 132.0;
const CONSOLE: Metrics =
    Metrics { width: CONSOLE_WIDTH, text_size: TEXT_SIZE, line_height: TOUCH_SIZE, gap: 0.9, padding: vec2(1.5, 1.2) };
/// A wider console has larger text, up to this.
const LARGEST_TEXT: f32 = 3.9;
const TALL_PANEL: f32 = 70.0;
const SIDE: Metrics =
    Metrics { width: 78.0, text_size: TEXT_SIZE, line_height: 5.6, gap: 1.3, padding: vec2(2.0, 2.0) };

/// Lays out afresh what was on an `earlier` screen. The console is the first panel, then any side panel, and then one
/// for each shot.
pub fn lay_out(earlier: &Screen, context: &Context, layouter: &mut Layouter) -> (Screen, Arc<[Panel<Action>]>) {
    let exhibit = context.exhibit;
    let size = earlier.size;
    let mut shown = shown_shots(context);
    let side = side_panel(context).map(|content| layouter.lay_out(content, SIDE));
    // A side panel takes the last shot's place, and the object must still be within reach.
    if side.is_some() && shown.len() > 2 && Composition::of(&shown).below.is_none() && shown[2].has_ruler() {
        shown.swap(1, 2);
    }
    // Under a tall side panel there is no room for larger controls, and only their text grows.
    let enlargement =
        if side.as_ref().is_some_and(|layout| layout.size.y > TALL_PANEL) { 1.0 } else { exhibit.text_scale() };
    let contents = Contents {
        size,
        composition: Composition::of(&shown),
        panel: side.as_ref().map(|layout| layout.size),
        narrowest_console: if context.lesson.is_some() || context.menus.page == Page::Onward {
            size.x
        } else {
            CONSOLE_WIDTH * enlargement
        },
    };

    // Large text widens no control beyond the screen.
    let scale = enlargement.min(contents.console_width() / CONSOLE_WIDTH).max(1.0);
    let width = contents.console_width() / scale;
    let text_size = (TEXT_SIZE * exhibit.text_scale() / scale * width / CONSOLE_WIDTH).min(LARGEST_TEXT);
    let content = pages::console(&Context { screen_width: Some(width), ..*context });
    let console = layouter.lay_out(content, Metrics { width, text_size, ..CONSOLE });
    let places = contents.arrange(scale * console.size.y);

    let screen = framed(earlier, &places.shots, std::iter::once(places.console).chain(places.panel).collect(), context);
    let mut panels = vec![centred_in(places.console, console, scale)];
    panels.extend(side.zip(places.panel).map(|(layout, place)| centred_in(place, layout, 1.0)));
    panels.extend(shot_panels(&screen, context));
    (screen, panels.into())
}

/// For a web page, which has the console and any side panel itself.
pub fn lay_out_shots(earlier: &Screen, context: &Context) -> (Screen, Arc<[Panel<Action>]>) {
    let size = earlier.size;
    let shown = shown_shots(context);
    let places =
        Contents { size, composition: Composition::of(&shown), panel: None, narrowest_console: size.x }.arrange(0.0);
    let screen = framed(earlier, &places.shots, SmallVec::new(), context);
    let panels = shot_panels(&screen, context).collect();
    (screen, panels)
}

fn framed(earlier: &Screen, shots: &[(Shot, Rect)], boards: SmallVec<[Rect; 2]>, context: &Context) -> Screen {
    let frame = |(index, &(shot, rect))| Frame { shot, is_main: index == 0, rect, goal: rect, opacity: 1.0 };
    let mut screen = Screen { size: earlier.size, frames: shots.iter().enumerate().map(frame).collect(), boards };
    if !context.exhibit.reduced_motion {
        screen.continue_from(earlier);
    }
    screen
}

fn shot_panels(screen: &Screen, context: &Context) -> impl Iterator<Item = Panel<Action>> {
    let has_choice = shots(context).iter().filter(|shot| !shot.is_control()).count() > 1 && !context.is_introducing();
    screen.frames.iter().map(move |frame| {
        let fill = (Action::FillScreen(frame.shot), filled_shot(context) == Some(frame.shot));
        screen::controls::panel(frame, (has_choice && !frame.shot.is_control()).then_some(fill), context.exhibit)
    })
}

fn filled_shot(context: &Context) -> Option<Shot> {
    context.menus.filled_shot.filter(|filled| shots(context).contains(filled))
}

fn shown_shots(context: &Context) -> Vec<Shot> {
    let whole = shots(context);
    filled_shot(context).map_or(whole.to_vec(), |shot| screen::filled_by(shot, whole))
}

fn shots<'a>(context: &Context<'a>) -> &'a [Shot] {
    let own = context.stations.shots(context.station, context.exhibit);
    context.lesson.filter(|_| context.exhibit.arrangement.head_and_object).map_or(own, |lesson| lesson.shots(own))
}

/// What the eyes see is a shot of its own.
pub fn side_panel(context: &Context) -> Option<Control<Action>> {
    let panels = context.stations.side_panels(context.station, context.exhibit, context.lesson.is_some());
    panels.into_iter().find_map(|(slot, content)| (slot != Slot::UpperSide).then_some(content))
}

fn centred_in(place: Rect, layout: Layout<Action, Figure>, scale: f32) -> Panel<Action> {
    let corner = place.centre() - scale * layout.size / 2.0;
    let overlay_from_panel = Affine3A::from_translation(corner.extend(0.0)) * Affine3A::from_scale(Vec3::splat(scale));
    Panel { room_from_panel: screen::room_from_overlay() * overlay_from_panel, layout }
}
