//! One of the crowd, and what their task asks of their body and their mouth.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::Id;
use super::behaviour::SIP_S;
use super::eyes::Eyes;
use super::mind::{Activity, Mind};
use super::plan::{COUNTER_M, Seat};
use super::talk::Talk;
use super::walking::Walk;
use crate::anatomy::body::Physique;
use crate::exhibit::figure::animation::{Action, Animation, BEATS_PER_S, Intent};
use crate::formats::avatar::Avatar;
use crate::maths::smoothstep;
use crate::settings::Mood;
use crate::speech::Mouth;

/// Where print is held by someone who can focus there (recalled), and further than any arm reaches.
const READING_M: f32 = 0.3;
const BEYOND_REACH_M: f32 = 0.62;
/// Someone who cannot focus there tries it again this often.
const READING_ROUND_S: f32 = 14.0;
/// How fast the beer goes down in a sip, and how far. Any less would tip the glass over the eyes.
const DRINKING_M_S: f32 = 0.009;
const LEAST_BEER_M: f32 = 0.0;
const WAVING_S: f32 = 2.5;
/// How long a mood takes to show in the mouth, and how far it does.
const EXPRESSION_S: f32 = 0.35;
const EXPRESSION_SHARE: f32 = 0.75;

#[derive(Clone)]
pub struct Person {
    pub id: Id,
    pub avatar: Avatar,
    pub walk: Walk,
    pub mind: Mind,
    pub body: Animation,
    /// As of the body's last step.
    pub floor_from_head: Affine3A,
    pub eyes: Eyes,
    pub talk: Option<Talk>,
    /// The mood that the mouth shows, and how far.
    expression: (Mood, f32),
}

/// How far a glass is raised and how far it is tipped, each from 0 to 1.
pub fn sip(drinking_s: f32) -> [f32; 2] {
    let time_s = drinking_s % SIP_S;
    [
        smoothstep(1.0, 3.0, time_s) * smoothstep(6.6, 5.6, time_s),
        smoothstep(3.6, 4.3, time_s) * smoothstep(5.9, 5.3, time_s),
    ]
}

/// Whether someone's lenses are too stiff for print at the usual distance.
pub fn needs_long_arms(avatar: &Avatar) -> bool {
    avatar.subject().amplitude_d() < 1.0 / f64::from(READING_M)
}

impl Person {
    pub fn new(id: Id, avatar: Avatar, mind: Mind, seed: u64) -> Person {
        let body = Animation::new(Physique::of(&avatar), &Intent::standing(Default::default(), 0.0, mind.mood), seed);
        Person {
            id,
            walk: Walk::default(),
            floor_from_head: body.posture.floor_from_head(),
            eyes: Eyes::new(&avatar, seed),
            talk: None,
            expression: (mind.mood, 1.0),
            avatar,
            mind,
            body,
        }
    }

    pub fn eyes_m(&self) -> Vec3 {
        self.floor_from_head.translation.into()
    }

    /// Once they have reached it.
    pub fn seat(&self) -> Option<Seat> {
        self.mind.seat.filter(|seat| seat.cell == self.walk.cell && !self.walk.is_under_way())
    }

    /// Whether others come to them.
    pub fn is_settled(&self) -> bool {
        self.mind.is_barman || self.seat().is_some()
    }

    pub fn activity(&self) -> Activity {
        if self.walk.is_under_way() { Activity::Walk } else { self.mind.activity() }
    }

    /// Puts the body where it is wanted, at once. `heading` is for someone who faces nothing.
    pub fn settle(&mut self, heading: f32) {
        let intent = self.intent(0.0);
        let intent = Intent { heading: intent.heading.or(Some(heading)), ..intent };
        self.body = Animation::new(self.body.posture.physique, &intent, self.body.seed);
        self.floor_from_head = self.body.posture.floor_from_head();
    }

    /// `music_s` is the jukebox's clock, so that dancers keep time together.
    pub fn move_body(&mut self, music_s: f32, seconds: f32) {
        self.body.step(&self.intent(music_s), seconds);
        self.floor_from_head = self.body.posture.floor_from_head();

        if self.activity() == Activity::Drink && sip(self.mind.task_s)[1] == 1.0 {
            self.mind.beer_m = (self.mind.beer_m - DRINKING_M_S * seconds).max(LEAST_BEER_M);
        }

        // Someone who catches the visitor's eye smiles.
        let is_greeting = self.eyes.is_on_visitor && self.mind.mood == Mood::Neutral;
        let mood = if is_greeting { Mood::Joy } else { self.mind.mood };
        let (shown, share) = &mut self.expression;
        *share = (*share + if *shown == mood { seconds } else { -seconds } / EXPRESSION_S).min(1.0);
        if *share <= 0.0 {
            self.expression = (mood, 0.0);
        }
    }

    fn intent(&self, music_s: f32) -> Intent {
        let position = self.walk.position();
        let way = self.walk.heading().or(self.mind.facing.map(|point| point.xz() - position));
        let seat = self.seat();
        Intent {
            position,
            heading: seat.map(|seat| seat.heading).or(way.map(|way| way.x.atan2(way.y))),
            sits: seat.is_some(),
            action: self.action(music_s),
            has_glass: self.mind.has_glass,
            mood: self.mind.mood,
        }
    }

    fn action(&self, music_s: f32) -> Action {
        let task_s = self.mind.task_s;
        match self.activity() {
            Activity::Talk => self.talk.as_ref().map_or(Action::Rest, Talk::action),
            Activity::Drink => {
                let [raised, tipped] = sip(task_s);
                Action::Drink { raised, tipped, beer_m: self.mind.beer_m }
            }
            Activity::Read if needs_long_arms(&self.avatar) && task_s % READING_ROUND_S > 4.0 => {
                Action::Read { distance_m: BEYOND_REACH_M }
            }
            Activity::Read => Action::Read { distance_m: READING_M },
            Activity::Music => Action::Dance { beats: BEATS_PER_S * music_s },
            Activity::Visit if task_s < WAVING_S => Action::Wave,
            Activity::Rest | Activity::Serve if self.mind.is_barman => Action::Lean { counter_m: COUNTER_M },
            _ => Action::Rest,
        }
    }

    pub fn mouth(&self) -> Mouth {
        let (mood, share) = self.expression;
        let mouth = match (self.activity(), &self.talk) {
            (Activity::Drink, _) => {
                let [_, tipped] = sip(self.mind.task_s);
                Mouth { open: 0.3 * tipped, rounded: 0.5 * tipped, in_use: tipped, ..Mouth::default() }
            }
            (_, talk) => talk.as_ref().map(Talk::mouth).unwrap_or_default(),
        };
        Mouth { feeling: Some((mood, EXPRESSION_SHARE * smoothstep(0.0, 1.0, share))), ..mouth }
    }
}
