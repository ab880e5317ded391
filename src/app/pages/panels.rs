//! The panels as they are laid out, and the keyboard's place on them.

use std::sync::Arc;

use super::inputs::Inputs;
use crate::app::action::Action;
use crate::app::snapshot::Signs;
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::{Command, Exhibit, Slider, controls};
use crate::ui::{Kind, Layouter, Widget};

#[derive(Default)]
pub struct Panels {
    pub shown: Arc<[Panel<Action>]>,
    /// The control that the keyboard is on, counted through all panels.
    pub focus: Option<usize>,
    pub layouter: Layouter,
    pub signs: Signs,
    /// Counts the calls that may have changed a station's own state.
    pub station_changes: u64,
    /// What they were described from.
    pub(super) inputs: Option<Inputs>,
}

fn actions(panels: &[Panel<Action>]) -> impl Iterator<Item = Action> {
    panels.iter().flat_map(|panel| panel.layout.actions())
}

/// The object moves in most frames of a visit, and nothing else on a panel need be described again for that.
pub fn move_distance_sliders(panels: &mut Arc<[Panel<Action>]>, exhibit: &Exhibit) {
    let action = Some(Command::Slide(Slider::Distance).into());
    let mut widgets = panels.iter().flat_map(|panel| &panel.layout.widgets);
    let Some(shown) = widgets.find(|widget| widget.action == action) else { return };
    let is_right = |share: f32, value: &str| {
        share == Slider::Distance.knob(exhibit) && value == &*controls::reading(Slider::Distance, exhibit)
    };
    if matches!(&shown.kind, Kind::Slider { share, value } if is_right(*share, value)) {
        return;
    }
    let widgets = Arc::make_mut(panels).iter_mut().flat_map(|panel| &mut panel.layout.widgets);
    for widget in widgets.filter(|widget| widget.action == action) {
        widget.kind = controls::slider::<Action>(Slider::Distance, exhibit).kind;
    }
}

impl Panels {
    /// The keyboard stays on its control if that is still there. On a new page it starts from the top.
    pub fn update(&mut self, panels: Arc<[Panel<Action>]>) {
        if let Some(index) = self.focus {
            let focused = self.focused();
            let same_control = actions(&panels).position(|action| Some(action) == focused);
            let is_same_page = actions(&panels[..1]).count() == actions(&self.shown[..1]).count();
            self.focus = Some(same_control.unwrap_or(if is_same_page { index } else { 0 }));
        }
        self.shown = panels;
    }

    pub fn focused_widget(&self) -> Option<&Widget<Action, Figure>> {
        let widgets = self.shown.iter().flat_map(|panel| &panel.layout.widgets);
        widgets.filter(|widget| widget.action.is_some()).nth(self.focus?)
    }

    pub fn focused(&self) -> Option<Action> {
        self.focused_widget()?.action
    }

    pub fn move_focus(&mut self, way: i8) {
        let from = match self.focus {
            Some(index) => index as isize,
            None if way > 0 => -1,
            None => 0,
        };
        let count = actions(&self.shown).count() as isize;
        self.focus = Some((from + isize::from(way)).rem_euclid(count) as usize);
    }
}
