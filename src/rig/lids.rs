//! Where the lid margins stand, as elevations about the eye's centre of rotation.

use glam::{DVec2, FloatExt, dvec2};

use super::drops::Drug;
use super::signal::lag;
use super::{Condition, Expression, EyeState, STEP_S, Side, Stimulus, Subject};

/// From the centre of rotation to the margins, in millimetres.
const RADIUS_MM: f64 = 13.0;
/// An opening of 9.7 mm (Read 2006).
pub const REST_OPENING_DEG: f64 = 43.8;
/// Shares of the eye's pitch that the upper and lower lids follow. Downwards they give Read's 6.4 mm
/// at 40°; the upper lid's gain is near 1 (Becker & Fuchs 1988, recalled).
const FOLLOW_DOWN: DVec2 = dvec2(0.9, 0.52);
const FOLLOW_UP: DVec2 = dvec2(0.8, 0.35);
/// Degrees that each cause adds to the upper and lower margins. Horner's droop is 1 to 2 mm; the
/// others are set by eye.
const HORNER_DEG: DVec2 = dvec2(-6.0, 1.5);
const ELEVATION_DEG: DVec2 = dvec2(14.0, -2.0);
const AU4_DEG: DVec2 = dvec2(-2.5, 0.0);
const AU7_DEG: DVec2 = dvec2(-3.5, 9.0);
const AU44_DEG: DVec2 = dvec2(-11.0, 12.0);
/// The levator's activation with the lid at rest, and for each degree that the lid rises (set by eye).
const LEVATOR_TONE: f64 = 0.06;
const LEVATOR_PER_DEG: f64 = 0.003;
/// Not physiology: it smooths a closure or a lift that is set by hand.
const LAG_S: f64 = 0.04;
/// A finger's lift, and the time that it takes (set by eye).
const FINGER_DEG: f64 = 6.0;
const FINGER_S: f64 = 0.12;
/// Phenylephrine lifts a lid by 1 mm (recalled). Apraclonidine lifts a sound one by 0.6 mm, and one with Horner's droop
/// by 1.75 mm, of which this is the part beyond its cure (Koc 2005).
const PHENYLEPHRINE_DEG: f64 = 4.8;
const APRACLONIDINE_DEG: [f64; 2] = [2.9, 0.9];

#[derive(Clone, Debug, Default)]
pub struct Lid {
    closure: f64,
    elevation: f64,
    held: f64,
}

impl Lid {
    /// The part of a step that has a memory.
    pub fn ease(&mut self, side: Side, stimulus: &Stimulus, eye: &mut EyeState) {
        lag(&mut self.closure, stimulus.lid_closure, LAG_S);
        lag(&mut self.elevation, stimulus.lid_elevation, LAG_S);
        lag(&mut self.held, stimulus.lifted_lid[side].into(), FINGER_S);
        eye.expression = approach(eye.expression, stimulus.expression[side], stimulus.expression_per_s);
    }

    /// Moves the lids and action units of `eye`, which already says how far they follow the gaze.
    pub fn step(&mut self, side: Side, blink: f64, subject: &Subject, stimulus: &Stimulus, eye: &mut EyeState) {
        self.ease(side, stimulus, eye);
        let (conditions, drops) = (&subject.conditions[side], &subject.drops[side]);
        let horner = conditions.degree(Condition::Horner);
        let by_drops_deg = PHENYLEPHRINE_DEG * drops.effect(Drug::Phenylephrine)
            + APRACLONIDINE_DEG[0].lerp(APRACLONIDINE_DEG[1], horner) * drops.effect(Drug::Apraclonidine);
        eye.lid_lift_deg = horner * (1.0 - drops.sympathetic_effect()) * HORNER_DEG
            + DVec2::X * (by_drops_deg + self.held * FINGER_DEG)
            + self.elevation * ELEVATION_DEG
            + eye.expression.au4 * AU4_DEG
            + eye.expression.au7 * AU7_DEG
            + eye.expression.au44 * AU44_DEG;
        let unaided = (1.0 - blink) * (1.0 - self.closure) * conditions.levator_strength();
        let open = unaided.max(self.held);
        let DVec2 { x: upper_deg, y: lower_deg } = eye.lid_follow_deg + eye.lid_lift_deg;
        let opening_deg = open * (REST_OPENING_DEG + upper_deg - lower_deg).max(0.0);
        eye.lid_closure = 1.0 - open;
        eye.lid_gap_mm = 2.0 * RADIUS_MM * (opening_deg.to_radians() / 2.0).sin();
        eye.levator_activation = (unaided * (LEVATOR_TONE + LEVATOR_PER_DEG * upper_deg)).max(0.0);
    }
}

/// How far the upper and lower lid follow the gaze.
pub fn follow_deg(pitch_deg: f64) -> DVec2 {
    pitch_deg * if pitch_deg < 0.0 { FOLLOW_DOWN } else { FOLLOW_UP }
}

fn approach(now: Expression, goal: Expression, per_s: Expression) -> Expression {
    let now = now.to_array();
    let goal = goal.to_array();
    let per_s = per_s.to_array();
    Expression::from_array(std::array::from_fn(|unit| {
        now[unit] + (goal[unit] - now[unit]).clamp(-per_s[unit] * STEP_S, per_s[unit] * STEP_S)
    }))
}
