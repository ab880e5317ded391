//! The pub: people who walk, drink, talk and watch, each with a pair of living eyes.
//!
//! Its frame has its origin on the floor under the visitor, who faces -Z and the bar.

pub mod avatar;
mod avatar_file;
mod eyes;
mod life;
pub mod plan;
pub mod posture;
#[cfg(test)]
mod tests;
mod walking;

pub use life::{Doing, Order};

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{IVec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::controls::Mood;
use crate::rig::{Rig, State};
use avatar::Avatar;
use plan::Plan;
use posture::Posture;

/// Counting the barman.
pub const MOST_PEOPLE: usize = 100;
/// With more, they move to the larger room.
const SNUG_PEOPLE: usize = 12;
/// Only so many pairs of eyes are near enough to be seen, and the rest are not stepped.
const LIVE_EYES: usize = 10;
const LONGEST_STEP_S: f32 = 0.025;

pub type Id = u32;

#[derive(Clone)]
pub struct Tavern {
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
    pub selected: Id,
    next_id: Id,
    rng: Rng,
    /// Eyes that have settled in this light, for newcomers to start from.
    settled: Rig,
}

#[derive(Clone)]
struct Person {
    id: Id,
    avatar: Avatar,
    walk: walking::Walk,
    mind: life::Mind,
    posture: Posture,
    eyes: eyes::Eyes,
}

/// All that it takes to draw the pub.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tableau {
    pub large: bool,
    pub door_open: f32,
    /// The programme's clock, and its brightness from 0 to 1.
    pub television: (f32, f32),
    /// Those whose eyes matter most come first, and the selected one first of all.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub id: Id,
    pub avatar: Avatar,
    pub posture: Posture,
    /// Nothing for someone too far off.
    pub eyes: Option<Box<State>>,
    pub doing: Doing,
    pub mood: Mood,
}

#[derive(Debug, PartialEq)]
pub struct Full;

impl Tavern {
    /// With `count` people inside, counting the barman.
    pub fn new(settled: &Rig, count: usize, seed: u64) -> Tavern {
        let plan = Plan::new(count > SNUG_PEOPLE);
        let mut tavern = Tavern {
            occupants: vec![None; plan.cell_count()],
            plan,
            people: Vec::new(),
            outside: VecDeque::new(),
            door_user: None,
            door_open: 0.0,
            time_s: 0.0,
            selected: 0,
            next_id: 0,
            rng: Rng::with_seed(seed),
            settled: settled.clone(),
        };
        for index in 0..count.clamp(1, MOST_PEOPLE) {
            let avatar = if index == 0 { Avatar::barman() } else { Avatar::random(&mut tavern.rng) };
            let (person, near) =
                (tavern.person(avatar), if index == 1 { IVec2::new(0, -3) } else { tavern.anywhere() });
            tavern.seat(person, near);
        }
        tavern.selected = tavern.next_id.min(2) - 1;
        tavern
    }

    fn person(&mut self, avatar: Avatar) -> Person {
        self.next_id += 1;
        Person {
            id: self.next_id - 1,
            walk: Default::default(),
            mind: life::Mind::new(avatar.mood, self.next_id == 1, &mut self.rng),
            posture: Posture::default(),
            eyes: eyes::Eyes::new(&self.settled, &avatar, self.rng.u64(..)),
            avatar,
        }
    }

    /// Puts someone straight down on the floor.
    fn seat(&mut self, mut person: Person, near: IVec2) {
        let cell = if person.id == 0 {
            self.plan.barman
        } else {
            self.free_place_near(near, None).expect("there is room for all")
        };
        person.walk = walking::Walk::at(cell);
        person.posture.position = plan::centre(cell);
        self.occupants[self.plan.index(cell)] = Some(person.id);
        self.people.push(person);
    }

    pub fn count(&self) -> usize {
        self.people.len() + self.outside.len()
    }

    /// They come in by the door. One made from an avatar is selected once inside.
    pub fn invite(&mut self, avatar: Option<Avatar>) -> Result<(), Full> {
        if self.count() >= MOST_PEOPLE {
            return Err(Full);
        }
        if self.count() >= SNUG_PEOPLE && !self.plan.large {
            (self.plan, self.door_user) = (Plan::new(true), None);
            self.occupants = vec![None; self.plan.cell_count()];
            for mut person in std::mem::take(&mut self.people) {
                let near = person.walk.cell;
                person.mind.rest(1.0);
                self.seat(person, near);
            }
        }
        let (made, avatar) = (avatar.is_some(), avatar.unwrap_or_else(|| Avatar::random(&mut self.rng)));
        let mut person = self.person(avatar);
        person.mind.expected = made;
        if made {
            self.outside.push_front(person)
        } else {
            self.outside.push_back(person)
        }
        Ok(())
    }

    fn index_of(&self, id: Id) -> Option<usize> {
        self.people.iter().position(|person| person.id == id)
    }

    pub fn select_beside(&mut self, way: i8) {
        let index = self.index_of(self.selected).unwrap_or(0) as isize + isize::from(way);
        self.selected = self.people[index.rem_euclid(self.people.len() as isize) as usize].id;
    }

    /// Runs on. `hear` is given each step of the selected person's eyes.
    pub fn advance(&mut self, seconds: f32, visitor: Vec3, mut hear: impl FnMut(&State)) {
        let (steps, live) = ((seconds / LONGEST_STEP_S).ceil(), self.by_importance(visitor));
        let live: Vec<Id> = live.into_iter().take(LIVE_EYES).map(|index| self.people[index].id).collect();
        for _ in 0..steps as u32 {
            self.live(seconds / steps, visitor);
            for index in 0..self.people.len() {
                let (interest, light_cd_m2) = self.interest(index, visitor);
                let Person { id, mind, posture, eyes, .. } = &mut self.people[index];
                eyes.turn_head(interest, mind, posture, seconds / steps, &mut self.rng);
                if live.contains(id) {
                    eyes.step(mind, posture, light_cd_m2, seconds / steps, |state| {
                        if *id == self.selected {
                            hear(state)
                        }
                    });
                }
            }
        }
    }

    /// Everything but the eyes.
    fn live(&mut self, seconds: f32, visitor: Vec3) {
        self.time_s += f64::from(seconds);
        self.mind_the_door(seconds);
        for index in 0..self.people.len() {
            self.walk(index, seconds);
            self.think(index, seconds, visitor);
            let Person { walk, mind, posture, .. } = &mut self.people[index];
            posture.ease(
                walk.position(),
                walk.heading().or(mind.facing.map(|point| point.xz() - walk.position())),
                mind,
                seconds,
            );
        }
        if self.index_of(self.selected).is_none() {
            self.selected = self.people[self.people.len() - 1].id;
        }
    }

    fn by_importance(&self, visitor: Vec3) -> Vec<usize> {
        let rank = |person: &Person| {
            let distance_m = person.posture.position.distance(visitor.xz());
            (person.id != self.selected, person.avatar.photo.is_none(), (100.0 * distance_m) as u32)
        };
        let mut order: Vec<usize> = (0..self.people.len()).collect();
        order.sort_by_cached_key(|&index| rank(&self.people[index]));
        order
    }

    /// Day and night scenes in turn, with slow fades so that nothing flashes.
    fn television(&self) -> (f32, f32) {
        const SCENE_S: f32 = 6.0;
        let clock_s = (self.time_s % f64::from(4.0 * SCENE_S)) as f32;
        (clock_s, crate::lids::ramp(-0.2, 0.2, (clock_s * std::f32::consts::PI / SCENE_S).sin()))
    }

    pub fn tableau(&self, visitor: Vec3) -> Tableau {
        let figure = |(rank, index): (usize, usize)| {
            let Person { id, avatar, posture, eyes, mind, walk } = &self.people[index];
            let doing = if walk.is_under_way() { Doing::Walk } else { mind.doing() };
            Figure {
                id: *id,
                avatar: avatar.clone(),
                posture: *posture,
                eyes: (rank < LIVE_EYES).then(|| Box::new(*eyes.state())),
                doing,
                mood: mind.mood,
            }
        };
        Tableau {
            large: self.plan.large,
            door_open: self.door_open,
            television: self.television(),
            figures: self.by_importance(visitor).into_iter().enumerate().map(figure).collect(),
        }
    }
}
