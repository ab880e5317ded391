//! The conjugate command that both eyes share: saccades, pursuit, the vestibulo-ocular reflex and
//! the small movements of fixation.

use fastrand::Rng;
use glam::{DVec2, dvec2};

use super::angles::Aim;
use super::saccade::Saccade;
use super::signal::{History, SmoothNoise, random_signed};
use super::{STEP_S, Stimulus, limits};

/// A saccade's aim is fixed this long before it starts (Becker & Jürgens 1979).
const DEAD_TIME_S: f64 = 0.08;
/// About 10% short of a jumping target (Collewijn 1988).
const PRIMARY_GAIN: f64 = 0.9;
/// Corrective and catch-up saccades come sooner (recalled).
const FOLLOW_UP_LATENCY_S: f64 = 0.13;
/// Tuned: smaller errors are left to the slow control of fixation.
const DEAD_ZONE_DEG: f64 = 0.35;
/// That control's time constant (tuned).
const FIXATION_S: f64 = 0.8;
/// Latency about 150 ms, of which the window is part (Bahill & McDonald 1983), and gain under 0.95 (Collewijn &
/// Tamminga 1984).
const PURSUIT_DELAY_S: f64 = 0.08;
const PURSUIT_WINDOW_S: f64 = 0.03;
const PURSUIT_LAG_S: f64 = 0.04;
const PURSUIT_GAIN: f64 = 0.93;
/// No saccade if the eye would meet the target within this time (de Brouwer 2002, recalled).
const SMOOTH_ZONE_S: std::ops::Range<f64> = 0.04..0.18;
/// Latency 6 to 15 ms (Brain Res 1989, 499:153), and gain 0.97 ± 0.09 (J Otolaryngol Head Neck Surg 44:29). The
/// greatest speed is recalled.
const VOR_DELAY_S: f64 = 0.01;
const VOR_GAIN: f64 = 0.96;
const VOR_FASTEST_DEG_S: f64 = 350.0;
/// 1 to 2 a second, under 1°, with drift under 0.5°/s between (Martinez-Conde 2004, recalled).
const MICROSACCADES_PER_S: f64 = 1.4;
const MICROSACCADE_SCATTER_DEG: f64 = 0.2;
const DRIFT_DEG_S: f64 = 0.2;
/// Past the eye's range, because a weak eye is driven harder than a sound one could follow.
const GREATEST_COMMAND_DEG: f64 = 62.0;

#[derive(Clone, Copy, Debug)]
struct Plan {
    due_in_s: f64,
    gain: f64,
}

#[derive(Clone, Debug)]
pub struct Gaze {
    pub command: Aim,
    /// The target's direction in the room, so that a turn of the head is not pursued.
    targets: History<Aim>,
    heads: History<Aim>,
    felt_head: Aim,
    pursuit_deg_s: DVec2,
    plan: Option<Plan>,
    saccade: Option<Saccade>,
    /// Counts down from a planned saccade's landing. While positive, an error counts as that saccade's undershoot.
    correcting_s: f64,
    drift: [SmoothNoise; 2],
}

impl Gaze {
    pub fn new(target: Aim, head: Aim) -> Self {
        Gaze {
            command: target,
            targets: History::new(target + head),
            heads: History::new(head),
            felt_head: head,
            pursuit_deg_s: DVec2::ZERO,
            plan: None,
            saccade: None,
            correcting_s: 0.0,
            drift: Default::default(),
        }
    }

    /// `shortfall` is how far the fixing eye lags its command; only a weak one does.
    pub fn step(&mut self, target: Aim, head: Aim, shortfall: Aim, stimulus: &Stimulus, rng: &mut Rng) {
        self.targets.push(target + head);
        self.heads.push(head);
        let turn = (self.heads.ago(VOR_DELAY_S) - self.felt_head).clamp_length_max(VOR_FASTEST_DEG_S * STEP_S);
        self.felt_head += turn;

        let target_deg_s = self.target_velocity();
        let smooth_deg_s = (PURSUIT_GAIN * target_deg_s).clamp_length_max(limits::PURSUIT_DEG_S.high);
        self.pursuit_deg_s += (smooth_deg_s - self.pursuit_deg_s) * STEP_S / PURSUIT_LAG_S;
        let drift = self.drift.each_mut().map(|wave| wave.step(1.5, stimulus.spontaneous, rng));
        self.command += (self.pursuit_deg_s + DVec2::from(drift) * DRIFT_DEG_S) * STEP_S - VOR_GAIN * turn;

        let error = self.targets.ago(0.0) - self.felt_head + shortfall - self.command;
        match self.saccade.as_mut().and_then(Saccade::step) {
            Some(movement) => self.command += movement,
            None => {
                self.saccade = None;
                self.correcting_s -= STEP_S;
                self.between_saccades(error, target_deg_s, stimulus, rng);
            }
        }
        self.command = reachable(self.command);
    }

    /// The target's velocity over two consecutive windows, whichever is slower. A jump falls in only one
    /// window, and so is not pursued.
    fn target_velocity(&self) -> DVec2 {
        let [new, middle, old] =
            [0.0, 1.0, 2.0].map(|windows| self.targets.ago(PURSUIT_DELAY_S + windows * PURSUIT_WINDOW_S));
        let late = new - middle;
        let early = middle - old;
        let smaller = if late.length_squared() < early.length_squared() { late } else { early };
        smaller / PURSUIT_WINDOW_S
    }

    fn between_saccades(&mut self, error: Aim, target_deg_s: DVec2, stimulus: &Stimulus, rng: &mut Rng) {
        let speed = target_deg_s.length();
        let moving = speed > 1.0;
        let dead_zone_deg = DEAD_ZONE_DEG + 0.02 * speed;
        if let Some(plan) = &mut self.plan {
            plan.due_in_s -= STEP_S;
            if plan.due_in_s < STEP_S / 2.0 {
                let planned_gain = plan.gain;
                self.plan = None;
                let dead_time_s = DEAD_TIME_S.min(stimulus.saccade_latency_s - STEP_S);
                let unseen = self.targets.ago(0.0) - self.targets.ago(dead_time_s) - target_deg_s * dead_time_s;
                let jump = reachable(self.command + error - unseen) - self.command;
                let meets_in_s = jump.length_squared() / jump.dot(self.pursuit_deg_s - target_deg_s);
                if jump.length() > dead_zone_deg && !SMOOTH_ZONE_S.contains(&meets_in_s) {
                    let gain = if moving { 1.0 } else { planned_gain };
                    self.saccade = Some(Saccade::new(jump * gain, stimulus.saccade_speed));
                    self.correcting_s = 0.02;
                }
            }
        } else if error.length() > dead_zone_deg {
            let plan = if moving || self.correcting_s > 0.0 {
                Plan { due_in_s: FOLLOW_UP_LATENCY_S.min(stimulus.saccade_latency_s), gain: 1.0 }
            } else {
                Plan { due_in_s: stimulus.saccade_latency_s, gain: PRIMARY_GAIN }
            };
            self.plan = Some(plan);
        } else if !moving {
            self.command += error * STEP_S / FIXATION_S;
            if stimulus.spontaneous && rng.f64() < MICROSACCADES_PER_S * STEP_S {
                let miss = dvec2(random_signed(rng), 0.6 * random_signed(rng)) * MICROSACCADE_SCATTER_DEG;
                self.saccade = Some(Saccade::new(error + miss, stimulus.saccade_speed));
            }
        }
    }
}

pub fn reachable(command: Aim) -> Aim {
    command.clamp(Aim::splat(-GREATEST_COMMAND_DEG), Aim::splat(GREATEST_COMMAND_DEG))
}
