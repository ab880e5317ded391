use glam::FloatExt;
use serde::{Deserialize, Serialize};

use super::object::{self, FARTHEST_M, NEAREST_M};
use super::state::Exhibit;
use crate::rig::Side;
use crate::settings::Parameter;
use crate::settings::parameter::Steps;

/// The part of a setting's range that suits a visitor, where that is not all of it.
const VISITOR_RANGES: [(&str, f64, f64); 16] = [
    ("age_years", 8.0, 80.0),
    ("refraction_d", -6.0, 6.0),
    ("glasses_d", -6.0, 6.0),
    ("left_lens_d", -10.0, 10.0),
    ("right_lens_d", -10.0, 10.0),
    ("prism_pd", -60.0, 60.0),
    ("prism_up_pd", -25.0, 25.0),
    ("drum_deg_s", -60.0, 60.0),
    ("hurry_min", 0.0, 60.0),
    ("astigmatism_d", 0.0, 3.0),
    ("head_tilt_deg", -30.0, 30.0),
    ("luminance_cd_m2", 0.01, 1000.0),
    ("torch_cd_m2", 1.0, 10_000.0),
    ("vergence_deg", 0.0, 45.0),
    ("pupil_mm", 2.0, 8.0),
    ("accommodation_d", 0.0, 12.0),
];

const RULE_M: f64 = 0.25;

/// What a slider sets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slider {
    Setting(&'static Parameter),
    /// The degree of the chosen condition.
    Degree(Side),
    /// The object's.
    Distance,
    /// The same, along the near-point rule.
    Rule,
}

impl Slider {
    pub fn setting(key: &str) -> Slider {
        Slider::Setting(Parameter::named(key))
    }

    /// The values at its two ends.
    pub fn range(self) -> (f64, f64) {
        match self {
            Slider::Setting(parameter) => match VISITOR_RANGES.iter().find(|(key, ..)| *key == parameter.key) {
                Some(&(_, low, high)) => (low, high),
                None => (parameter.limits.low, parameter.limits.high),
            },
            Slider::Degree(_) => (0.0, 1.0),
            Slider::Distance => (NEAREST_M, FARTHEST_M),
            Slider::Rule => (NEAREST_M, RULE_M),
        }
    }

    pub fn value(self, exhibit: &Exhibit) -> f64 {
        match self {
            Slider::Setting(parameter) => {
                // The skin's tone starts as the face's own, which may be the site's choice.
                let mut settings = exhibit.settings;
                settings.viewing.face = Some(exhibit.face());
                parameter.get(&settings, &exhibit.state)
            }
            Slider::Degree(side) => exhibit.settings.subject.conditions[side].degree(exhibit.condition),
            Slider::Distance | Slider::Rule => exhibit.settings.object_m.length(),
        }
    }

    /// Nothing for a logarithmic slider.
    fn step(self) -> Option<f64> {
        match self {
            Slider::Setting(&Parameter { steps: Steps::By(step), .. }) => Some(step),
            Slider::Setting(Parameter { steps: Steps::Times(_), .. }) | Slider::Distance => None,
            Slider::Setting(_) => Some(1.0),
            Slider::Degree(_) => Some(0.05),
            Slider::Rule => Some(0.01),
        }
    }

    /// How far along it is, from 0 to 1.
    pub fn share(self, exhibit: &Exhibit) -> f64 {
        let (low, high) = self.range();
        let value = self.value(exhibit);
        let share = match self.step() {
            Some(_) => (value - low) / (high - low),
            None => (value / low).log(high / low),
        };
        share.clamp(0.0, 1.0)
    }

    /// The same as it is drawn: to about a pixel, so that a head's slow sway does not move it in every frame.
    pub fn knob(self, exhibit: &Exhibit) -> f32 {
        const PLACES: f32 = 512.0;
        (self.share(exhibit) as f32 * PLACES).round() / PLACES
    }

    /// Values snap to their steps, so that round ones can be hit with an unsteady hand.
    pub fn slide_to(self, share: f64, exhibit: &mut Exhibit) {
        let (low, high) = self.range();
        let share = share.clamp(0.0, 1.0);
        let value = match self.step() {
            Some(step) => (low.lerp(high, share) / step).round() * step,
            None => low * (high / low).powf(share),
        };
        match self {
            Slider::Setting(parameter) => parameter.set_by_hand(&mut exhibit.settings, value),
            Slider::Degree(side) => exhibit.settings.subject.conditions[side].set(exhibit.condition, value),
            Slider::Distance => {
                exhibit.object_goal_m = None;
                object::place(exhibit, exhibit.settings.object_m.normalize_or(glam::DVec3::Z) * value);
            }
            Slider::Rule => {
                exhibit.object_goal_m = None;
                object::place(exhibit, glam::DVec3::Z * value);
            }
        }
    }

    /// Moves it one notch down (-1) or up (1).
    pub fn nudge(self, way: i8, exhibit: &mut Exhibit) {
        let (low, high) = self.range();
        let notch = self.step().map_or(0.05, |step| step / (high - low));
        self.slide_to(self.share(exhibit) + f64::from(way) * notch, exhibit);
    }
}
