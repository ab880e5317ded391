//! The pub: people who walk, drink, talk and watch, each with a pair of living eyes.
//!
//! Its frame has its origin on the floor under the visitor, who faces -Z and the bar.

mod behaviour;
mod chat;
mod eyes;
mod mind;
mod opening;
mod person;
pub mod plan;
mod talk;
#[cfg(test)]
mod tests;
mod view;
mod walking;

pub use mind::{Activity, Order};
pub use person::needs_long_arms;
pub use view::{CrowdView, Guest};

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{IVec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use crate::formats::avatar::Avatar;
use crate::maths::smoothstep;
use crate::rig::State;
use person::Person;
use plan::Plan;
use talk::Talk;

/// Includes the barman.
pub const MOST_PEOPLE: usize = 100;
/// With more people than this, the crowd moves to the larger room.
const SMALL_ROOM_PEOPLE: usize = 12;
/// So many pairs of eyes take every step of the rig. The rest are further off, and take coarser ones.
const NEAR_EYES: usize = 8;
/// The jukebox's clock goes round after a whole number of bars.
const MUSIC_ROUND_S: f64 = 120.0;
const LONGEST_STEP_S: f32 = 0.025;

pub type Id = u32;
pub const BARMAN: Id = 0;

#[derive(Clone)]
pub struct Crowd {
    plan: Plan,
    /// The barman is the first.
    people: Vec<Person>,
    /// Who stands in each cell, or is stepping into it.
    occupants: Vec<Option<Id>>,
    /// Waiting to come in.
    outside: VecDeque<Person>,
    /// Only one person at a time may use the doorway, so two never meet in it.
    door_user: Option<Id>,
    door_open: f32,
    time_s: f64,
    /// When the jukebox began.
    music_from_s: f64,
    pub selected: Id,
    /// Where the pub is seen from, which decides who has the most detail.
    pub viewpoint: Vec3,
    visitor_cell: IVec2,
    next_id: Id,
    rng: Rng,
}

#[derive(Debug, PartialEq)]
pub struct Full;

impl Crowd {
    /// With `count` people inside, counting the barman.
    pub fn new(count: usize, seed: u64) -> Crowd {
        Crowd::with_guests(count, Vec::new(), seed)
    }

    /// The same, and these `guests` too, who stand near the visitor.
    pub fn with_guests(count: usize, guests: Vec<Avatar>, seed: u64) -> Crowd {
        let plan = Plan::new(count + guests.len() > SMALL_ROOM_PEOPLE);
        let mut crowd = Crowd {
            occupants: vec![None; plan.cell_count()],
            plan,
            people: Vec::new(),
            outside: VecDeque::new(),
            door_user: None,
            door_open: 0.0,
            time_s: 0.0,
            music_from_s: 0.0,
            selected: 0,
            viewpoint: Vec3::ZERO,
            visitor_cell: IVec2::ZERO,
            next_id: 0,
            rng: Rng::with_seed(seed),
        };
        for index in 0..count.clamp(1, MOST_PEOPLE) {
            let (avatar, near) = crowd.regular(index);
            let person = crowd.new_person(avatar);
            crowd.place(person, near);
        }
        for avatar in guests {
            let person = crowd.new_person(avatar);
            crowd.place(person, IVec2::new(-1, -4));
        }
        crowd.selected = crowd.next_id.min(2) - 1;
        crowd.open();
        crowd
    }

    fn new_person(&mut self, avatar: Avatar) -> Person {
        let id = self.next_id;
        self.next_id += 1;
        let mind = mind::Mind::new(avatar.mood, id == BARMAN, &mut self.rng);
        Person::new(id, avatar, mind, self.rng.u64(..))
    }

    /// Puts someone in the room at once, without walking in.
    fn place(&mut self, mut person: Person, near: IVec2) {
        let cell = if person.id == BARMAN {
            self.plan.barman
        } else {
            self.free_place_near(near, None).expect("there is room for all")
        };
        person.walk = walking::Walk::at(cell);
        person.mind.seat = None;
        person.settle(person.body.posture.heading);
        self.occupants[self.plan.index(cell)] = Some(person.id);
        self.people.push(person);
    }

    pub fn count(&self) -> usize {
        self.people.len() + self.outside.len()
    }

    /// Queues a newcomer at the door. One who is made from `avatar` is selected once inside.
    pub fn invite(&mut self, avatar: Option<Avatar>) -> Result<(), Full> {
        if self.count() >= MOST_PEOPLE {
            return Err(Full);
        }
        if self.count() >= SMALL_ROOM_PEOPLE && !self.plan.large {
            self.move_to_large_room();
        }
        let is_made_by_visitor = avatar.is_some();
        let avatar = avatar.unwrap_or_else(|| Avatar::random(&mut self.rng));
        let mut person = self.new_person(avatar);
        person.mind.is_expected = is_made_by_visitor;
        if is_made_by_visitor {
            self.outside.push_front(person);
        } else {
            self.outside.push_back(person);
        }
        Ok(())
    }

    fn move_to_large_room(&mut self) {
        self.plan = Plan::new(true);
        self.door_user = None;
        self.occupants = vec![None; self.plan.cell_count()];
        for mut person in std::mem::take(&mut self.people) {
            let near = person.walk.cell;
            person.mind.rest(1.0);
            self.place(person, near);
        }
    }

    fn index_of(&self, id: Id) -> Option<usize> {
        self.people.iter().position(|person| person.id == id)
    }

    pub fn select_next(&mut self, way: i8) {
        let index = self.index_of(self.selected).unwrap_or(0) as isize + isize::from(way);
        self.selected = self.people[index.rem_euclid(self.people.len() as isize) as usize].id;
    }

    /// `on_eye_step` is given each step of the selected person's eyes.
    pub fn advance(&mut self, seconds: f32, visitor: Vec3, mut on_eye_step: impl FnMut(&State)) {
        let steps = (seconds / LONGEST_STEP_S).ceil();
        let step_s = seconds / steps;
        let near: SmallVec<[Id; NEAR_EYES]> =
            self.by_importance().take(NEAR_EYES).map(|index| self.people[index].id).collect();
        for _ in 0..steps as u32 {
            self.step_bodies(step_s, visitor);
            let music_s = self.music_s();
            for index in 0..self.people.len() {
                let interest = self.point_of_interest(index, visitor);
                let light_cd_m2 = self.luminance_cd_m2(index, interest);
                let turn = self.turn_of(index);
                let person = &mut self.people[index];
                let speaks = person.mind.activity() == Activity::Talk;
                let earlier = person.talk.take();
                person.talk = turn.map(|turn| Talk::at(turn, speaks, earlier));
                person.eyes.is_on_visitor = interest == visitor && person.mind.facing != Some(visitor);
                person.turn_head(interest, music_s, step_s, &mut self.rng);
                let is_selected = person.id == self.selected;
                person.move_eyes(light_cd_m2, near.contains(&person.id), step_s, |state| {
                    if is_selected {
                        on_eye_step(state);
                    }
                });
            }
        }
    }

    /// Its tune starts from the top for each visit, and the dancers keep to its beat.
    pub fn restart_music(&mut self) {
        self.music_from_s = self.time_s;
    }

    fn music_s(&self) -> f32 {
        ((self.time_s - self.music_from_s) % MUSIC_ROUND_S) as f32
    }

    /// Steps everything but the heads and eyes.
    fn step_bodies(&mut self, seconds: f32, visitor: Vec3) {
        self.time_s += f64::from(seconds);
        self.update_door(seconds);
        self.visitor_cell = plan::cell_at(visitor.xz());
        if self.plan.is_floor(self.visitor_cell) {
            self.ask_aside(self.visitor_cell, &[]);
        }
        let music_s = self.music_s();
        for index in 0..self.people.len() {
            self.walk(index, seconds);
            self.think(index, seconds, visitor);
            self.people[index].move_body(music_s, seconds);
        }
        if self.index_of(self.selected).is_none() {
            self.selected = self.people[self.people.len() - 1].id;
        }
    }

    /// Indices into `people`: the selected person, then anyone with a photograph, then the nearest.
    fn by_importance(&self) -> impl Iterator<Item = usize> + use<> {
        let rank = |person: &Person| {
            let distance_m = person.body.posture.position.distance(self.viewpoint.xz());
            (person.id != self.selected, person.avatar.photo.is_none(), (100.0 * distance_m) as u32)
        };
        let mut ranks: SmallVec<[_; MOST_PEOPLE]> = self.people.iter().map(rank).zip(0..).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, index)| index)
    }

    /// The programme's clock and brightness: day and night scenes in turn, with slow fades so that nothing flashes.
    fn television(&self) -> (f32, f32) {
        const SCENE_S: f32 = 6.0;
        let clock_s = (self.time_s % f64::from(4.0 * SCENE_S)) as f32;
        let brightness = smoothstep(-0.2, 0.2, (clock_s * std::f32::consts::PI / SCENE_S).sin());
        (clock_s, brightness)
    }
}
