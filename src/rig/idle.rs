//! Where eyes go with nothing to watch: a listener's gaze, after Lee, Badler & Badler 2002 (recalled).

use std::f64::consts::FRAC_PI_4;

use fastrand::Rng;
use glam::{DVec2, DVec3};

use super::STEP_S;
use super::angles::{Aim, aim_of, direction_of};
use super::signal::random_signed;

/// How long the gaze stays in one place.
struct Dwell {
    mean_s: f64,
    spread_s: f64,
}

const ON_PARTNER: Dwell = Dwell { mean_s: 7.9, spread_s: 1.6 };
const AWAY: Dwell = Dwell { mean_s: 0.43, spread_s: 0.24 };
/// Tuned: with nobody there, one glance follows another.
const ALONE: Dwell = Dwell { mean_s: 1.6, spread_s: 0.9 };
const ALONE_M: DVec3 = DVec3::new(0.0, 0.0, 3.0);
const LARGEST_GLANCE_DEG: f64 = 22.7;
/// Per cent of glances in each of eight directions, from the subject's left round by way of up.
const DIRECTION_PERCENT: [f64; 8] = [16.8, 7.4, 17.7, 6.5, 15.5, 7.8, 20.4, 7.9];

#[derive(Clone, Debug, Default)]
pub struct Idle {
    glance: Option<Aim>,
    remaining_s: f64,
}

impl Idle {
    /// The point to look at.
    pub fn step(&mut self, visitor_m: Option<DVec3>, rng: &mut Rng) -> DVec3 {
        self.remaining_s -= STEP_S;
        if self.remaining_s <= 0.0 {
            let just_started = self.remaining_s == -STEP_S;
            let to_visitor = visitor_m.is_some() && (self.glance.is_some() || just_started);
            self.glance = if to_visitor { None } else { Some(random_glance(rng)) };
            let dwell = match (visitor_m, self.glance) {
                (None, _) => ALONE,
                (_, None) => ON_PARTNER,
                _ => AWAY,
            };
            self.remaining_s = dwell.mean_s + dwell.spread_s * random_signed(rng);
        }
        let home = visitor_m.unwrap_or(ALONE_M);
        direction_of(aim_of(home) + self.glance.unwrap_or_default()) * home.length()
    }
}

fn random_glance(rng: &mut Rng) -> Aim {
    let amplitude_deg = (-6.9 * (15.0 * (1.0 - rng.f64()) / 15.7).ln()).min(LARGEST_GLANCE_DEG);
    let mut draw = 100.0 * rng.f64();
    let mut eighths: u8 = 0;
    for percent in DIRECTION_PERCENT {
        draw -= percent;
        if draw <= 0.0 {
            break;
        }
        eighths += 1;
    }
    DVec2::from_angle(f64::from(eighths) * FRAC_PI_4) * amplitude_deg
}
