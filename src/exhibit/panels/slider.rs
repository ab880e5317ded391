use glam::FloatExt;
use serde::{Deserialize, Serialize};

use crate::controls::Parameter;
use crate::controls::parameter::Steps;
use crate::exhibit::Snapshot;
use crate::exhibit::object::{FARTHEST_M, NEAREST_M};
use crate::rig::Side;

/// The part of a setting's range that suits a visitor, where that is not all of it.
const SPANS: [(&str, f64, f64); 10] = [
    ("age_years", 8.0, 80.0),
    ("refraction_d", -6.0, 6.0),
    ("glasses_d", -6.0, 6.0),
    ("astigmatism_d", 0.0, 3.0),
    ("head_tilt_deg", -30.0, 30.0),
    ("luminance_cd_m2", 0.01, 1000.0),
    ("torch_cd_m2", 1.0, 10_000.0),
    ("vergence_deg", 0.0, 45.0),
    ("pupil_mm", 2.0, 8.0),
    ("accommodation_d", 0.0, 12.0),
];

/// What a slider sets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slider {
    Number(&'static Parameter),
    /// The degree of the chosen condition.
    Degree(Side),
    /// The object's.
    Distance,
}

impl Slider {
    pub fn number(key: &str) -> Slider {
        Slider::Number(Parameter::named(key))
    }

    pub fn span(self) -> (f64, f64) {
        match self {
            Slider::Number(Parameter { key, limits, .. }) => SPANS
                .iter()
                .find(|span| span.0 == *key)
                .map_or((limits.low, limits.high), |&(_, low, high)| (low, high)),
            Slider::Degree(_) => (0.0, 1.0),
            Slider::Distance => (NEAREST_M, FARTHEST_M),
        }
    }

    fn value(self, snapshot: &Snapshot) -> f64 {
        match self {
            Slider::Number(parameter) => parameter.get(&snapshot.settings, &snapshot.state),
            Slider::Degree(side) => snapshot.settings.subject.conditions[side].degree(snapshot.condition),
            Slider::Distance => snapshot.settings.object_m.length(),
        }
    }

    /// Nothing for one that goes by ratios.
    fn step(self) -> Option<f64> {
        match self {
            Slider::Number(&Parameter { steps: Steps::By(step), .. }) => Some(step),
            Slider::Number(Parameter { steps: Steps::Times(_), .. }) | Slider::Distance => None,
            Slider::Number(_) => Some(1.0),
            Slider::Degree(_) => Some(0.05),
        }
    }

    /// From 0 to 1.
    pub fn share(self, snapshot: &Snapshot) -> f64 {
        let ((low, high), value) = (self.span(), self.value(snapshot));
        self.step().map_or((value / low).log(high / low), |_| (value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Values snap to their steps, so that round ones can be hit with an unsteady hand.
    pub fn slide_to(self, share: f64, snapshot: &mut Snapshot) {
        let ((low, high), share) = (self.span(), share.clamp(0.0, 1.0));
        let value =
            self.step().map_or(low * (high / low).powf(share), |step| (low.lerp(high, share) / step).round() * step);
        match self {
            Slider::Number(parameter) => parameter.set_by_hand(&mut snapshot.settings, value),
            Slider::Degree(side) => snapshot.settings.subject.conditions[side].set(snapshot.condition, value),
            Slider::Distance => snapshot.place_object(snapshot.settings.object_m.normalize() * value),
        }
    }

    /// Its share one notch up or down.
    pub fn nudged(self, way: f64, snapshot: &Snapshot) -> f64 {
        let (low, high) = self.span();
        self.share(snapshot) + way * self.step().map_or(0.05, |step| step / (high - low))
    }

    /// Its label and its value.
    pub fn words(self, snapshot: &Snapshot) -> (&str, String) {
        let (words, value) = (&snapshot.words, self.value(snapshot));
        match self {
            Slider::Number(parameter) => (parameter.label(words), parameter.describe(value, words)),
            Slider::Degree(side) => (words.name("degree", side), words.measure(100.0 * value, 0, "%")),
            Slider::Distance => (words.say("distance"), words.distance(value)),
        }
    }
}
