//! The examination kit: which tool is before which eye, and how each is set.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Settings;
use crate::rig::drops::Drug;
use crate::rig::{Pair, Side};

/// The drops' seconds for each of the eyes', while their clock is hurried.
const HURRIED: f64 = 600.0;
/// The bottle must be over an eye for this long before a drop falls, so that it can be carried past one. Then it goes.
const DROP_FALLS_S: f64 = 0.6;
const BOTTLE_GOES_S: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    prism_bar: Option<Side>,
    /// The bar's, base out and base up, wherever it is.
    pub prism_pd: DVec2,
    /// Whether it is worn even with no lens in it.
    pub trial_frame: bool,
    pub retinoscope: Option<Side>,
    /// The way that its streak is swept: 0 is across, and 90 up and down.
    pub sweep_deg: f64,
    /// Where a hand has put the streak, from the pupil's middle. Otherwise it sweeps by itself.
    pub streak_mm: Option<f64>,
    pub rule: bool,
    /// Whether the torch shines at both eyes from the object.
    pub fixation_light: bool,
    /// What is in the bottle.
    pub drug: Drug,
    /// The eye that it is over, and for how many seconds.
    pub bottle: Option<(Side, f64)>,
    /// How much further the drops' clock is to be hurried.
    pub hurry_min: f64,
}

/// A tool that is before one eye or neither. Its id is its key in scenarios and lessons.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum EyeTool {
    Torch,
    Cover,
    PrismBar,
    Retinoscope,
    Finger,
}

impl EyeTool {
    pub fn key(self) -> &'static str {
        ["torch", "cover", "prism_bar", "retinoscope", "lift_lid"][self as usize]
    }

    pub fn find(key: &str) -> Option<EyeTool> {
        EyeTool::VARIANTS.iter().copied().find(|tool| tool.key() == key)
    }

    pub fn side(self, settings: &Settings) -> Option<Side> {
        let first = |flags: Pair<bool>| Side::BOTH.into_iter().find(|&side| flags[side]);
        match self {
            EyeTool::Torch => settings.torch,
            EyeTool::Cover => first(settings.asked.covered),
            EyeTool::PrismBar => settings.kit.prism_bar,
            EyeTool::Retinoscope => settings.kit.retinoscope,
            EyeTool::Finger => first(settings.asked.lifted_lid),
        }
    }

    pub fn place(self, side: Option<Side>, settings: &mut Settings) {
        let only_there = Pair::from_fn(|eye| side == Some(eye));
        match self {
            EyeTool::Torch => settings.torch = side,
            EyeTool::Cover => settings.asked.covered = only_there,
            EyeTool::PrismBar => {
                settings.kit.prism_bar = side;
                let prism_pd = settings.kit.prism_pd;
                settings.subject.prism_pd = Pair::from_fn(|eye| if only_there[eye] { prism_pd } else { DVec2::ZERO });
            }
            EyeTool::Retinoscope => settings.kit.retinoscope = side,
            EyeTool::Finger => settings.asked.lifted_lid = only_there,
        }
    }
}

impl Settings {
    pub(super) fn set_prism_bar(&mut self, prism_pd: DVec2) {
        self.kit.prism_pd = prism_pd;
        if let Some(side) = self.kit.prism_bar {
            self.subject.prism_pd[side] = prism_pd;
        }
    }

    /// At once, with the bottle shown there.
    pub fn give_drop(&mut self, side: Side) {
        self.subject.drops[side].give(self.kit.drug);
        self.kit.bottle = Some((side, DROP_FALLS_S));
    }

    /// Since the last drop in either eye.
    pub fn drops_clock_min(&self) -> Option<f64> {
        let given = self.subject.drops.left.given().chain(self.subject.drops.right.given());
        given.map(|(_, minutes)| minutes).min_by(f64::total_cmp)
    }

    pub(super) fn advance_drops(&mut self, seconds: f64) {
        let hurried_min = self.kit.hurry_min.min((HURRIED - 1.0) * seconds / 60.0);
        self.kit.hurry_min -= hurried_min;
        for side in Side::BOTH {
            self.subject.drops[side].advance(seconds / 60.0 + hurried_min);
        }
        if let Some((side, before_s)) = self.kit.bottle {
            if (before_s..before_s + seconds).contains(&DROP_FALLS_S) {
                self.subject.drops[side].give(self.kit.drug);
            }
            self.kit.bottle = (before_s + seconds < BOTTLE_GOES_S).then_some((side, before_s + seconds));
        }
    }

    pub fn is_kit_in_use(&self) -> bool {
        let has_lens = self.subject.lens_d != Pair::default() || self.subject.prism_pd != Pair::default();
        let acts =
            self.kit.fixation_light || self.asked.stripes_deg_s != DVec2::ZERO || self.drops_clock_min().is_some();
        let is_on_face = self.kit.rule || self.kit.trial_frame;
        has_lens || acts || is_on_face || EyeTool::VARIANTS.iter().any(|tool| tool.side(self).is_some())
    }

    /// Takes every tool from the face. Drops stay in.
    pub fn put_kit_away(&mut self) {
        for tool in EyeTool::VARIANTS {
            tool.place(None, self);
        }
        self.kit = Kit { drug: self.kit.drug, ..Kit::default() };
        self.subject.lens_d = Pair::default();
        self.asked.stripes_deg_s = DVec2::ZERO;
    }
}
