//! A seated audience. The visit runs on their presenter's screen, and they are shown its room, with captions.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};

use super::action::Action;
use super::composer::FADED_OUT;
use super::pages::{self, Context, Inputs};
use super::snapshot::Snapshot;
use super::visit::Visit;
use crate::exhibit::panels::Panel;
use crate::exhibit::placement::Placement;
use crate::input::{Input, Pose};
use crate::speech::without_marks;
use crate::stations::StationId;
use crate::ui::Layouter;

/// The screen that the controls are laid out on, if the presenter has no window.
const UNSEEN_SCREEN: Vec2 = vec2(960.0, 720.0);
/// The console is then shown to all, for this long after a key that works it.
const CONSOLE_S: f32 = 5.0;
/// It is nearer than the object, whose tag would show through it.
const CONSOLE_M: f32 = 0.5;
/// Metres for each of its own lengths.
const CONSOLE_SCALE: f32 = 0.0036;
/// The elevation of its lower edge.
const CONSOLE_DEG: f32 = -32.0;
/// A change of scene is a fade out and a fade in, since a cut would be a flash.
const FADE_OUT_S: f32 = 0.8;
const FADE_IN_S: f32 = 1.6;

#[derive(Default)]
pub struct Seats {
    has_window: bool,
    /// How much longer the console is shown.
    console_s: f32,
    /// The last frame's station, focus and `fade_in`.
    last: Option<(StationId, Option<Action>, f32)>,
    /// From 0 to 1.
    darkness: f32,
    pub is_fading_out: bool,
    side_panels: Arc<[Panel<Action>]>,
    caption: Arc<str>,
    /// What those two were made from.
    inputs: Option<Inputs>,
    layouter: Layouter,
}

impl Seats {
    /// Makes the visitor's input the presenter's. `window` is their own, if they have one.
    pub fn take_input(&mut self, visitor: &mut Input, window: Option<Input>) {
        self.has_window |= window.is_some();
        let window = window.unwrap_or_default();
        visitor.screen = if self.has_window { window.screen } else { Some(UNSEEN_SCREEN) };
        visitor.cursor = window.cursor;
        visitor.head = None;
        visitor.hands = [None; 2];
    }

    /// Brings what they are `shown` up to date with the `presenters` snapshot.
    pub fn update(&mut self, shown: &mut Snapshot, presenters: &Snapshot, visit: &Visit, seconds: f32) {
        let now = (visit.station, presenters.focused, visit.exhibit.fade_in);
        let (station, focused, fade_in) = self.last.replace(now).unwrap_or(now);
        self.is_fading_out |= station != visit.station || visit.exhibit.fade_in < fade_in;
        self.console_s = if focused == presenters.focused { self.console_s - seconds } else { CONSOLE_S };
        if self.is_fading_out {
            self.darkness = (self.darkness + seconds / FADE_OUT_S).min(1.0);
            self.is_fading_out = self.darkness < 1.0;
        } else {
            self.darkness = (self.darkness - seconds / FADE_IN_S).max(0.0);
            *shown = self.snapshot(presenters, visit);
        }
        shown.exhibit.fade_in = 1.0 - (1.0 - FADED_OUT) * self.darkness;
    }

    pub fn snapshot(&mut self, presenters: &Snapshot, visit: &Visit) -> Snapshot {
        let mut snapshot = Snapshot { grab_hint_s: None, ..presenters.clone() };
        let exhibit = &mut snapshot.exhibit;
        exhibit.screen = None;
        exhibit.viewer = Pose { position: exhibit.placement.room_from_seats().translation.into(), ..Pose::default() };
        exhibit.pointers = [None; 2];
        exhibit.trays.clear();
        exhibit.fade_in = 1.0;

        let context = Context { exhibit, ..visit.page_context() };
        if self.inputs != Some(Inputs::of(visit, &context, &self.side_panels)) {
            let sides = pages::side_panels(&context, true).into_iter();
            self.side_panels = sides.map(|(slot, content)| slot.panel(content, exhibit, &mut self.layouter)).collect();
            self.caption = with_choices(&presenters.caption, visit).into();
            self.inputs = Some(Inputs::of(visit, &context, &self.side_panels));
        }
        if self.has_window || self.console_s <= 0.0 {
            return Snapshot { panels: self.side_panels.clone(), caption: self.caption.clone(), ..snapshot };
        }
        let console = before_seats(&presenters.panels[0], &exhibit.placement);
        let panels = self.side_panels.iter().cloned().chain([console]).collect();
        Snapshot { panels, caption: Arc::default(), subtitle: Arc::default(), ..snapshot }
    }
}

/// An audience has no buttons, so it reads an open question's choices under its words.
fn with_choices(caption: &str, visit: &Visit) -> String {
    let step = visit.lesson.as_ref().filter(|lesson| lesson.outcome.is_none()).and_then(|lesson| lesson.step());
    let choices = step.into_iter().flat_map(|step| step.choices());
    let choices: Vec<_> = choices.map(|choice| without_marks(choice.in_language(&visit.exhibit.language))).collect();
    if choices.is_empty() { caption.into() } else { format!("{caption}\n{}", choices.join("   •   ")) }
}

fn before_seats(console: &Panel<Action>, placement: &Placement) -> Panel<Action> {
    let room_from_panel = placement.room_from_seats()
        * Affine3A::from_rotation_x(CONSOLE_DEG.to_radians())
        * Affine3A::from_scale_rotation_translation(
            Vec3::splat(CONSOLE_SCALE),
            Quat::from_rotation_x(PI + 0.25),
            Vec3::NEG_Z * CONSOLE_M,
        )
        * Affine3A::from_translation((-console.layout.size * vec2(0.5, 1.0)).extend(0.0));
    Panel { room_from_panel, layout: console.layout.clone() }
}
