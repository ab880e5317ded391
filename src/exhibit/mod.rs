//! What visitors do. Input goes in and a [`Snapshot`] comes out; nothing here knows Vulkan or OpenXR.

mod actions;
pub mod cases;
mod hands;
mod hold;
pub mod keymap;
pub mod layout;
pub mod object;
pub mod panels;
pub mod pointing;
mod quiz;
mod snapshot;
#[cfg(test)]
pub mod tests;
pub mod tools;

pub use snapshot::{EXAGGERATION, Pointer, Snapshot, Target, Thing};

use fastrand::Rng;
use glam::{DVec3, FloatExt};

use crate::controls::{Parameter, Settings};
use crate::input::Input;
use crate::rig::{Rig, STEP_S, Stimulus};
use keymap::Keymap;
use layout::Placement;

/// Dim enough to leave the pupil room to narrow.
const GALLERY_CD_M2: f64 = 3.0;
/// The ghost hand comes back when nobody has held the object or touched a control for this long.
const FORGOTTEN_S: f32 = 90.0;

pub struct Exhibit {
    snapshot: Snapshot,
    rig: Rig,
    keymap: Keymap,
    rng: Rng,
    hands: [hands::HandState; 2],
    /// Where the object is flying to, in the head frame.
    flight: Option<DVec3>,
    placed: bool,
    /// Nothing until the object has first been taken.
    unheld_s: Option<f32>,
    /// Time that is still to be simulated: less than one step.
    owed_s: f64,
    last_stimulus: Stimulus,
}

pub fn opening_settings() -> Settings {
    let mut settings = Settings { object_m: object::HOME_M, ..Settings::default() };
    settings.asked.luminance_cd_m2 = GALLERY_CD_M2;
    settings
}

impl Exhibit {
    pub fn new(settings: Settings, keymap: Keymap, seed: u64) -> Exhibit {
        let rig = Rig::new(&settings.subject, &settings.stimulus(), seed);
        Exhibit {
            snapshot: Snapshot::new(settings, *rig.state()),
            rig,
            keymap,
            rng: Rng::with_seed(seed),
            hands: Default::default(),
            flight: None,
            placed: false,
            unheld_s: None,
            owed_s: 0.0,
            last_stimulus: settings.stimulus(),
        }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Advances by one frame. Returns the strength of any haptic tick for each hand.
    pub fn update(&mut self, input: &Input, seconds: f64) -> [Option<f32>; 2] {
        self.placed &= !input.recentre;
        if let Some(head) = input.head.filter(|_| !self.placed) {
            (self.snapshot.placement, self.placed, self.hands) = (Placement::before(head), true, Default::default());
        }
        self.snapshot.viewer =
            input.head.unwrap_or(self.snapshot.placement.camera(self.snapshot.settings.viewing.camera).0);

        for key in self.keymap.strokes(&input.keys, self.snapshot.keypad.mode, seconds) {
            self.strike(&key);
        }
        if input.wheel != 0.0 {
            self.bring_nearer(input.wheel.into());
        }
        if input.recall {
            self.flight = Some(object::HOME_M);
        }
        self.orbit(input.orbit.as_dvec3());
        let moving = self.flight.is_some() || self.snapshot.settings.glide_s > 0.0;
        self.move_object(seconds);
        let panels = panels::panels(&self.snapshot);
        let ticks = [0, 1].map(|index| self.use_hand(index, input.hands[index].as_ref(), &panels, seconds as f32));

        let busy =
            input.wheel != 0.0 || !input.keys.is_empty() || input.hands.iter().flatten().any(|hand| hand.pressed);
        self.unheld_s = self
            .unheld_s
            .or((input.wheel != 0.0).then_some(0.0))
            .map(|waited| if busy { 0.0 } else { waited + seconds as f32 });
        let invites = self.unheld_s.is_none_or(|waited| waited > FORGOTTEN_S)
            && self.snapshot.settings.viewing.station == crate::controls::Station::Near;
        self.snapshot.ghost_s =
            invites.then(|| self.snapshot.ghost_s.map_or(0.0, |shown| (shown + seconds as f32) % 3600.0));
        self.simulate(seconds, moving);
        ticks
    }

    /// The mouse moves the camera at once, not at the keypad's speed.
    fn orbit(&mut self, by: DVec3) {
        if by != DVec3::ZERO {
            let settings = &mut self.snapshot.settings;
            for (key, value) in ["camera_rx_deg", "camera_ry_deg", "camera_tz_m"]
                .into_iter()
                .zip((settings.viewing.camera + by).to_array())
            {
                Parameter::named(key).set(settings, value);
            }
            settings.viewing.camera = settings.viewing.camera_goal;
        }
    }

    fn move_object(&mut self, seconds: f64) {
        let before_m = self.snapshot.settings.object_m;
        self.snapshot.settings.advance(seconds);
        if let Some(goal_m) = self.flight {
            self.snapshot.place_object(object::fly(before_m, goal_m, seconds));
            // It has arrived, or come up against a limit.
            self.flight.take_if(|_| {
                seconds > 0.0 && self.snapshot.settings.object_m.distance(before_m) < 2e-3 * seconds * before_m.length()
            });
        }
        if self.snapshot.settings.object_m != before_m {
            self.snapshot.place_object(self.snapshot.settings.object_m);
            self.regrip_object();
        }
    }

    /// Runs the rig's fixed steps, with the object and the head moving evenly through the frame.
    fn simulate(&mut self, seconds: f64, moving: bool) {
        let visitor_m = self.snapshot.room_from_head().inverse().transform_point3(self.snapshot.viewer.position);
        let goal = Stimulus { visitor_m: Some(visitor_m.as_dvec3().into()), ..self.snapshot.settings.stimulus() };
        self.owed_s += seconds;
        let steps = (self.owed_s / STEP_S + 1e-6) as u32;
        self.owed_s -= f64::from(steps) * STEP_S;
        self.rig.set_subject(&self.snapshot.settings.subject);
        let from = self.last_stimulus;
        // A key's jump stays a jump, however long the frame.
        let glides = moving || self.snapshot.pointers.iter().flatten().any(|pointer| pointer.holding);
        for step in 1..=steps {
            let share = if glides { f64::from(step) / f64::from(steps) } else { 1.0 };
            self.last_stimulus = Stimulus {
                target_m: goal
                    .target_m
                    .map(|to| DVec3::from(from.target_m.unwrap_or(to)).lerp(to.into(), share).into()),
                head_yaw_deg: from.head_yaw_deg.lerp(goal.head_yaw_deg, share),
                head_pitch_deg: from.head_pitch_deg.lerp(goal.head_pitch_deg, share),
                ..goal
            };
            self.rig.step(&self.last_stimulus);
            self.snapshot.record(self.rig.state());
        }
    }
}
