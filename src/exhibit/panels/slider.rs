use glam::FloatExt;

use crate::controls::Parameter;
use crate::controls::parameter::Steps;
use crate::exhibit::Snapshot;
use crate::rig::Side;

/// What a slider sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slider {
    /// Over the part of its range that suits a visitor.
    Number(&'static Parameter, f64, f64),
    /// The degree of the chosen condition.
    Degree(Side),
}

impl Slider {
    pub fn number(key: &str, low: f64, high: f64) -> Slider {
        Slider::Number(Parameter::named(key), low, high)
    }

    /// From 0 to 1.
    pub fn share(self, snapshot: &Snapshot) -> f64 {
        let share = match self {
            Slider::Number(parameter, low, high) => {
                match (parameter.steps, parameter.get(&snapshot.settings, &snapshot.state)) {
                    (Steps::Times(_), value) => (value / low).log(high / low),
                    (_, value) => (value - low) / (high - low),
                }
            }
            Slider::Degree(side) => snapshot.settings.subject.conditions[side].degree(snapshot.condition),
        };
        share.clamp(0.0, 1.0)
    }

    /// Values snap to their steps, so that round ones can be hit with an unsteady hand.
    pub fn slide_to(self, share: f64, snapshot: &mut Snapshot) {
        let share = share.clamp(0.0, 1.0);
        match self {
            Slider::Number(parameter, low, high) => {
                let value = match parameter.steps {
                    Steps::By(step) => (low.lerp(high, share) / step).round() * step,
                    _ => low * (high / low).powf(share),
                };
                parameter.set_by_hand(&mut snapshot.settings, value);
            }
            Slider::Degree(side) => {
                snapshot.settings.subject.conditions[side].set(snapshot.condition, (share * 20.0).round() / 20.0)
            }
        }
    }

    /// The slider one notch up or down.
    pub fn nudge(self, way: f64, snapshot: &mut Snapshot) {
        let notch = match self {
            Slider::Number(&Parameter { steps: Steps::By(step), .. }, low, high) => step / (high - low),
            _ => 0.05,
        };
        self.slide_to(self.share(snapshot) + way * notch, snapshot);
    }

    /// Its label and its value.
    pub fn words(self, snapshot: &Snapshot) -> (&'static str, String) {
        match self {
            Slider::Number(parameter, ..) => {
                (parameter.label, parameter.describe(parameter.get(&snapshot.settings, &snapshot.state)))
            }
            Slider::Degree(side) => (
                if side == Side::Left { "Its left eye" } else { "Its right eye" },
                format!("{:.0}%", 100.0 * self.share(snapshot)),
            ),
        }
    }
}
