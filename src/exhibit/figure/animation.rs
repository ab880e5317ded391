//! Moves a body as its person walks, sits, talks, drinks, reads and dances. Every part eases towards what is being
//! done, so that one action blends into the next.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::gait::{self, Gait, wrapped};
use super::{gestures, held};
use crate::anatomy::body::{Hand, Physique, Posture, Trunk};
use crate::maths::{easing, smoothstep};
use crate::rig::{Pair, Side};
use crate::settings::Mood;

pub const BEATS_PER_S: f32 = 1.6;
/// From where someone stands before a chair, back and up to their hip joints as they sit on it.
pub const SEATED_HIPS_M: Vec3 = vec3(0.0, 0.555, -0.42);
const SITTING_DOWN_S: f32 = 1.6;
const FASTEST_M_S: f32 = 1.1;
const FASTEST_TURN_PER_S: f32 = 3.2;
/// Radians between the body and a foot.
const MOST_TWIST: f32 = 1.35;
/// Of the hips, as a share of the leg.
const DEEPEST_DIP: f32 = 0.12;
/// How long someone stands in one way.
const STANCE_S: f32 = 13.0;
/// Radians below the eyes' level at which a menu is held.
const READING_DIP: f32 = 0.3;

/// What the upper body is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Rest,
    /// `shape` chooses the hands' and `beat`, from 0 to 1, stresses a word.
    Talk {
        shape: u64,
        beat: f32,
    },
    /// The first two are from 0 to 1.
    Drink {
        raised: f32,
        tipped: f32,
        beer_m: f32,
    },
    /// The menu goes as near to this distance from the eyes as the arm allows.
    Read {
        distance_m: f32,
    },
    Dance {
        beats: f32,
    },
    Wave,
    /// On a counter of this height.
    Lean {
        counter_m: f32,
    },
}

/// What a body is asked to do at one moment.
#[derive(Clone, Copy)]
pub struct Intent {
    pub position: Vec2,
    pub heading: Option<f32>,
    /// They sit down once they face their heading.
    pub sits: bool,
    pub action: Action,
    pub has_glass: bool,
    pub mood: Mood,
}

impl Intent {
    pub fn standing(position: Vec2, heading: f32, mood: Mood) -> Intent {
        Intent { position, heading: Some(heading), sits: false, action: Action::Rest, has_glass: false, mood }
    }
}

#[derive(Clone)]
pub struct Animation {
    /// Its head is left for whoever moves the eyes to turn.
    pub posture: Posture,
    /// From 0, standing, to 1.
    pub seated: f32,
    gait: Gait,
    /// The position and the hands are eased twice, so that they start gently too. These are the first stage.
    leading_position: Vec2,
    leading_hands: Pair<Hand>,
    /// Before any glass is lifted.
    hands: Pair<Hand>,
    /// How far that is raised and tipped.
    sip: Vec2,
    pouring_tilt: f32,
    velocity: Vec2,
    /// What the feet allow of the hips' height, and how far the hips are moved to the side.
    standing_hips_m: Vec2,
    /// Chooses their habits.
    pub seed: u64,
    time_s: f32,
}

impl Animation {
    /// Already doing it.
    pub fn new(physique: Physique, intent: &Intent, seed: u64) -> Animation {
        let hands = Pair::from_fn(|_| gestures::hanging(&physique, 0.0));
        let height_m = physique.hips_height_m();
        let mut animation = Animation {
            posture: Posture {
                physique,
                position: intent.position,
                heading: intent.heading.unwrap_or(0.0),
                hips_m: Vec3::Y * height_m,
                hips_turn: Vec3::ZERO,
                chest_turn: Vec3::ZERO,
                head_turn: Vec3::ZERO,
                feet: Pair::default(),
                hands,
            },
            seated: f32::from(intent.sits),
            gait: Gait::default(),
            leading_position: intent.position,
            leading_hands: hands,
            hands,
            sip: Vec2::ZERO,
            pouring_tilt: 0.0,
            velocity: Vec2::ZERO,
            standing_hips_m: Vec2::Y * height_m,
            seed,
            time_s: (seed % 97) as f32,
        };
        let stance = animation.stance(intent);
        animation.posture.feet = Pair::from_fn(|side| gait::standing_foot(&animation.posture, side, stance[side]));
        for _ in 0..3 {
            animation.move_trunk(intent, 1.0);
            animation.move_hands(intent, 1.0);
        }
        animation
    }

    pub fn step(&mut self, intent: &Intent, seconds: f32) {
        // It is wound back before a float would lose a frame's length in it.
        self.time_s = (self.time_s + seconds) % (300.0 * STANCE_S);
        self.travel(intent, seconds);
        let stance = self.stance(intent);
        self.gait.step(&mut self.posture, stance, self.velocity, seconds);
        self.move_trunk(intent, seconds);
        self.move_hands(intent, seconds);
    }

    fn travel(&mut self, intent: &Intent, seconds: f32) {
        let posture = &mut self.posture;
        self.leading_position = self.leading_position.lerp(intent.position, easing(seconds, 0.16));
        let behind = self.leading_position - posture.position;
        let mut moved = (behind * easing(seconds, 0.16)).clamp_length_max(FASTEST_M_S * seconds);
        // The body waits for a foot that would pull it down into a lunge.
        let [now_m, then_m] = [Vec2::ZERO, moved]
            .map(|by| gait::highest_hips_m(&Posture { position: posture.position + by, ..*posture }));
        if then_m < now_m {
            let dip = (posture.physique.hips_height_m() - now_m) / posture.physique.leg_m();
            moved *= smoothstep(DEEPEST_DIP, 0.6 * DEEPEST_DIP, dip);
        }
        posture.position += moved;
        self.velocity = moved / seconds;

        let to_turn = intent.heading.map_or(0.0, |heading| wrapped(heading - posture.heading));
        if self.seated == 0.0 {
            // A turn waits for the feet, or the legs would cross.
            let twists =
                Side::BOTH.map(|side| to_turn.signum() * wrapped(posture.heading - posture.feet[side].heading));
            let most =
                FASTEST_TURN_PER_S * seconds * smoothstep(MOST_TWIST, 0.5 * MOST_TWIST, twists[0].max(twists[1]));
            posture.heading = wrapped(posture.heading + (to_turn * easing(seconds, 0.2)).clamp(-most, most));
        }
        let is_ready = to_turn.abs() < 0.06 && self.velocity.length() < 0.05 && self.gait.swinging().is_none();
        let way = if intent.sits && (is_ready || self.seated > 0.0) { 1.0 } else { -1.0 };
        self.seated = (self.seated + way * seconds / SITTING_DOWN_S).clamp(0.0, 1.0);
    }

    /// From 0, at a stand, to 1.
    fn pace(&self) -> f32 {
        smoothstep(0.05, 0.6, self.velocity.length())
    }

    /// A number that changes each time that they shift how they stand.
    fn habit(&self) -> u64 {
        fastrand::Rng::with_seed(self.seed ^ (self.time_s / STANCE_S) as u64).u64(..)
    }

    /// 1 while their weight is on the left leg, and -1 on the right.
    fn bearing(&self) -> f32 {
        if self.habit() & 64 == 0 { 1.0 } else { -1.0 }
    }

    /// To the right, in radians. Nobody holds their head quite upright.
    pub fn head_tilt(&self) -> f32 {
        (1.0 - self.pace()) * (0.03 * (self.habit() / 128 % 5) as f32 - 0.06 + 0.02 * (0.7 * self.time_s).sin())
    }

    fn stance(&self, intent: &Intent) -> Pair<Vec2> {
        let half_width_m = (0.085 + 0.012 * (self.seed % 4) as f32).lerp(0.065, self.pace());
        Pair::from_fn(|side| {
            let sign = side.sign() as f32;
            let shift = match intent.action {
                _ if intent.sits || self.seated > 0.0 => Vec2::ZERO,
                // A step to one side and a step together, and then back.
                Action::Dance { beats } => vec2(0.045 * sign + if beats % 4.0 < 2.0 { 0.1 } else { -0.1 }, 0.0),
                _ if sign != self.bearing() => vec2(0.05 * sign, 0.11) * (1.0 - self.pace()),
                _ => Vec2::ZERO,
            };
            vec2(sign * half_width_m, -0.02) + shift
        })
    }

    /// How far the left foot is ahead of the right, and how far to the left their middle is.
    fn stride_m(&self) -> Vec2 {
        let Posture { feet, position, heading, .. } = self.posture;
        let [left, right] = [feet.left, feet.right].map(|foot| Vec2::from_angle(heading).rotate(foot.place - position));
        vec2(left.y - right.y, left.x.midpoint(right.x))
    }

    fn move_trunk(&mut self, intent: &Intent, seconds: f32) {
        let (pace, stride_m) = (self.pace(), self.stride_m());
        let sitting = smoothstep(0.0, 1.0, self.seated);
        let at_ease = (1.0 - pace) * (1.0 - sitting);
        let on_left = self.gait.swinging().map_or(at_ease * self.bearing(), |side| -side.sign() as f32);
        let breath = (TAU * self.time_s / 4.2).sin();
        // The body folds forwards to keep its weight over the feet on the way down.
        let folding = (PI * self.seated).sin().powi(2);
        let mut hips = vec3(
            -0.16 * stride_m.x * pace,
            0.04 * pace + 0.55 * folding - 0.2 * sitting,
            (0.035 + 0.045 * at_ease) * on_left,
        );
        let mut chest = vec3(
            0.1 * stride_m.x * pace + 0.3 * self.posture.head_turn.x,
            lean_of(intent.mood) + 0.05 * pace + 0.62 * folding + 0.07 * sitting + 0.008 * breath,
            -(0.014 + 0.022 * at_ease) * on_left + 0.012 * (0.6 * self.time_s).sin(),
        );
        // In a turn the hips keep between the feet and the chest.
        let Posture { feet, heading, .. } = self.posture;
        hips.x += 0.3 * (wrapped(feet.left.heading - heading) + wrapped(feet.right.heading - heading));
        let mut crouch_m = 0.012 * pace;
        match intent.action {
            Action::Dance { beats } => {
                let sway = (PI * beats).sin();
                crouch_m = 0.03 + 0.028 * (TAU * beats).cos();
                hips += vec3(0.32 * sway, 0.08, 0.17 * (0.5 * PI * beats).sin());
                chest += vec3(-0.45 * sway, 0.1 + 0.05 * (TAU * beats).cos(), -0.22 * (0.5 * PI * beats).sin());
            }
            Action::Talk { beat, .. } => chest.y += 0.03 * beat,
            Action::Read { distance_m } => chest.y += 0.05 - 0.13 * smoothstep(0.35, 0.55, distance_m),
            Action::Lean { .. } => chest.y += 0.1,
            _ => {}
        }
        let posture = &mut self.posture;
        posture.hips_turn =
            posture.hips_turn.lerp(hips, easing(seconds, 0.1 + 0.3 * at_ease * f32::from(crouch_m == 0.0)));
        posture.chest_turn = posture.chest_turn.lerp(chest, easing(seconds, 0.14));

        let physique = posture.physique;
        let upright_m = physique.hips_height_m() - crouch_m;
        let goal_m = vec2(
            stride_m.y * (1.0 - pace) + (0.028 + 0.012 * at_ease) * on_left,
            upright_m.min(gait::highest_hips_m(posture)),
        );
        self.standing_hips_m += (goal_m - self.standing_hips_m) * vec2(easing(seconds, 0.25), easing(seconds, 0.05));
        posture.hips_m = vec3(
            self.standing_hips_m.x * (1.0 - sitting),
            self.standing_hips_m.y.lerp(SEATED_HIPS_M.y, smoothstep(0.08, 0.95, self.seated)),
            SEATED_HIPS_M.z * smoothstep(0.0, 0.9, self.seated),
        );
        posture.hips_m.y = posture.hips_m.y.min(gait::highest_hips_m(posture));
    }

    fn move_hands(&mut self, intent: &Intent, seconds: f32) {
        let trunk = self.posture.trunk();
        let is_quick = self.pace() > 0.5 || matches!(intent.action, Action::Dance { .. } | Action::Wave);
        // A hand on a thigh would sink into it, if it lagged as they sat down.
        let on_thigh = smoothstep(0.1, 0.4, self.seated) * f32::from(self.seated < 1.0);
        let share = easing(seconds, if is_quick { 0.088 } else { 0.17.lerp(0.03, on_thigh) });
        for side in Side::BOTH {
            self.leading_hands[side] = self.leading_hands[side].lerp(self.hand(side, intent, &trunk), share);
            self.hands[side] = self.hands[side].lerp(self.leading_hands[side], share);
        }
        let mut sip = Vec2::ZERO;
        if let Action::Drink { raised, tipped, beer_m } = intent.action {
            sip = vec2(raised, tipped);
            self.pouring_tilt = held::pouring_tilt(beer_m);
        }
        self.sip += (sip - self.sip).clamp_length_max(1.8 * seconds);

        // The glass is put to the lips after the easing, so that it cannot trail behind them.
        let physique = self.posture.physique;
        let lips_m = trunk.figure_from_head().transform_point3(physique.lips_m()) - trunk.shoulders_m;
        let short_m = vec3(0.0, -0.012, 0.09) * smoothstep(0.6, 0.0, self.sip.y) - Vec3::Z * 0.004;
        let drinking =
            held::with_rim_at(lips_m * vec3(-1.0, 1.0, 1.0) + short_m, 0.06.lerp(self.pouring_tilt, self.sip.y));
        self.posture.hands = Pair { left: self.hands.left, right: self.hands.right.lerp(drinking, self.sip.x) };

        let [_, half_shoulders_m] = physique.half_widths_m();
        for side in Side::BOTH {
            let chest = glam::Quat::from_rotation_y(side.sign() as f32 * self.posture.chest_turn.x);
            let shoulder_m = chest * Vec3::X * half_shoulders_m;
            let wrist_m = &mut self.posture.hands[side].wrist_m;
            *wrist_m = shoulder_m + (*wrist_m - shoulder_m).clamp_length_max(1.01 * physique.arm_m());
        }
    }

    fn hand(&self, side: Side, intent: &Intent, trunk: &Trunk) -> Hand {
        let physique = &self.posture.physique;
        let is_left = side == Side::Left;
        match intent.action {
            _ if intent.has_glass && !is_left => gestures::holding_glass(physique),
            Action::Talk { shape, beat } if is_left || shape % 3 == 0 => gestures::talking(physique, shape, beat),
            Action::Read { distance_m } if is_left => {
                let eyes_m = Vec3::from(trunk.figure_from_head().translation) - trunk.shoulders_m;
                let dip = READING_DIP * (0.33 / distance_m).sqrt();
                held::with_menu_at(eyes_m + distance_m * vec3(0.08, -dip.sin(), dip.cos()), 0.5 * dip)
            }
            Action::Dance { beats } => gestures::dancing(physique, self.seed, beats + f32::from(is_left)),
            Action::Wave if is_left => gestures::waving(physique, self.time_s),
            Action::Lean { counter_m } => gestures::on_counter(physique, trunk.shoulders_m, counter_m),
            _ => self.idle_hand(side, intent, trunk),
        }
    }

    fn idle_hand(&self, side: Side, intent: &Intent, trunk: &Trunk) -> Hand {
        let physique = &self.posture.physique;
        let sign = side.sign() as f32;
        if self.seated > 0.0 {
            // The hand slides down the thigh as that comes up to meet it.
            let knee_m = vec3(0.11, 0.5 * physique.leg_m() + 0.07, 0.03);
            let hip_m = self.posture.hips_m.with_x(0.13);
            let wrist_m =
                hip_m.lerp(knee_m, 0.5) + Vec3::Z.lerp(Vec3::Y, self.seated).normalize() * (0.135 + physique.girth_m());
            return gestures::on_thigh(wrist_m - trunk.shoulders_m * vec3(sign, 1.0, 1.0), self.seated);
        }
        let is_free = intent.action == Action::Rest && !intent.has_glass;
        match self.habit() % 6 {
            _ if self.pace() > 0.1 || intent.sits => {
                gestures::hanging(physique, -0.5 * sign * self.stride_m().x * self.pace())
            }
            0 if is_free => gestures::clasped(physique, side == Side::Left),
            1 if is_free => gestures::folded(physique, side == Side::Left),
            2 if is_free => gestures::behind_back(physique),
            0 | 3 if side == Side::Left => gestures::on_hip(physique),
            _ => gestures::hanging(physique, 0.0),
        }
    }
}

/// Forwards, in radians.
fn lean_of(mood: Mood) -> f32 {
    match mood {
        Mood::Neutral => 0.02,
        Mood::Joy => 0.0,
        Mood::Laughter | Mood::Surprise | Mood::Fear => -0.06,
        Mood::Sadness => 0.14,
        Mood::Anger | Mood::Concentration => 0.07,
    }
}
