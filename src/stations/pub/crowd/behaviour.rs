//! What people decide to do, and how it makes them feel.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};

use super::mind::{Order, Task};
use super::plan::{self, Seat};
use super::{Crowd, Id};
use crate::random::Choose;
use crate::settings::Mood;

/// Something that a visitor has asked for goes on for this long.
const ORDERED_S: f32 = 45.0;
const SERVING_S: f32 = 1.6;
/// One raising and lowering of the glass.
pub const SIP_S: f32 = 7.0;
const EYE_HEIGHT_M: f32 = 1.6;
/// Within this distance, someone who drinks or dances does it facing the visitor.
const ON_SHOW_M: f32 = 4.5;
/// More would only be a wall of backs.
const MOST_AT_ONE_PLACE: usize = 6;

impl Crowd {
    /// Gives the selected person an order.
    pub fn order(&mut self, order: Order) {
        if let Some(index) = self.index_of(self.selected) {
            self.people[index].mind.comes_back = false;
            self.prompt(self.selected, order);
        }
    }

    /// Has someone do it, as if the visitor had asked.
    pub fn prompt(&mut self, id: Id, order: Order) {
        if let Some(index) = self.index_of(id) {
            match order {
                Order::Talk => self.talk(index, true, ORDERED_S),
                Order::Sit => self.sit(index, ORDERED_S),
                _ => self.start(index, order, ORDERED_S),
            }
        }
    }

    pub fn talk_to(&mut self, partner: Id) {
        if let Some(index) = self.index_of(self.selected)
            && let Some(other) = self.index_of(partner)
            && index != other
        {
            self.start_chat(index, other, ORDERED_S);
        }
    }

    /// Sends the selected person to the free place nearest to a point of the floor.
    pub fn send_to(&mut self, point: Vec2) {
        if let Some(index) = self.index_of(self.selected) {
            self.people[index].mind.facing = None;
            let cell = plan::cell_at(point.clamp(Vec2::splat(-50.0), Vec2::splat(50.0)));
            self.go(index, cell, Task::Rest, ORDERED_S);
        }
    }

    /// Sends the selected person one cell on from where they are bound.
    pub fn nudge(&mut self, way: IVec2) {
        if let Some(index) = self.index_of(self.selected) {
            let walk = &self.people[index].walk;
            let cell = walk.goal.unwrap_or(walk.cell) + way;
            self.send_to(plan::centre(cell));
        }
    }

    /// Turns the selected person an eighth of the way round.
    pub fn turn(&mut self) {
        let Some(index) = self.index_of(self.selected) else { return };
        let person = &mut self.people[index];
        let ahead = person.body.posture.forward();
        let position = person.walk.position();
        let from = match person.mind.facing {
            Some(point) if person.mind.task == Task::Rest => (point.xz() - position).normalize_or(ahead),
            _ => ahead,
        };
        let to = position + 3.0 * Vec2::from_angle(-std::f32::consts::FRAC_PI_4).rotate(from);
        person.walk.head_for(None);
        person.mind.seat = None;
        person.mind.rest(ORDERED_S);
        person.mind.facing = Some(Vec3::new(to.x, EYE_HEIGHT_M, to.y));
    }

    /// Sends someone to do a task at the free place nearest to `near`. The barman stays behind his bar.
    fn go(&mut self, index: usize, near: IVec2, task: Task, span_s: f32) {
        let goal = self.free_place_near(near, Some(self.people[index].id));
        let person = &mut self.people[index];
        person.walk.head_for(if person.mind.is_barman { None } else { goal });
        person.mind.seat = None;
        person.mind.begin(task, span_s);
    }

    /// Someone who has a seat does it there, and anyone else where they stand.
    fn stay(&mut self, index: usize, task: Task, span_s: f32) {
        match self.people[index].mind.seat {
            Some(_) => self.people[index].mind.begin(task, span_s),
            None => self.go(index, self.people[index].walk.cell, task, span_s),
        }
    }

    /// The nearest that nobody else has, and best of all one opposite someone.
    fn free_seat(&self, index: usize) -> Option<Seat> {
        let person = &self.people[index];
        let others = self.people.iter().filter(|other| other.id != person.id);
        let taken: Vec<Seat> = others.filter_map(|other| other.mind.seat).collect();
        let cost = |seat: &Seat| {
            let has_company = taken.iter().any(|other| other.table == seat.table);
            seat.cell.distance_squared(person.walk.cell).isqrt() - 3 * i32::from(has_company)
        };
        person.mind.seat.or(self.plan.seats().filter(|seat| !taken.contains(seat)).min_by_key(cost))
    }

    pub(super) fn take_seat(&mut self, index: usize, seat: Seat, span_s: f32) {
        let person = &mut self.people[index];
        person.walk.head_for((person.seat() != Some(seat)).then_some(seat.cell));
        person.mind.seat = Some(seat);
        person.mind.facing = None;
        person.mind.rest(span_s);
    }

    pub(super) fn start(&mut self, index: usize, order: Order, span_s: f32) {
        let scatter = ivec2(self.rng.i32(-1..=1), self.rng.i32(0..=1));
        let mind = &mut self.people[index].mind;
        if mind.is_barman && order == Order::Drink {
            mind.take_glass();
        }
        match order {
            Order::Drink if mind.has_glass => self.stay(index, Task::Drink, (span_s / SIP_S).ceil() * SIP_S),
            Order::Drink => self.go(index, self.plan.barman + ivec2(scatter.x, 2), Task::Fetch, span_s),
            Order::Television => {
                let screen = plan::cell_at(self.plan.television_m().xz());
                // To one side, where whoever greets the visitor does not hide them.
                self.go(index, screen + ivec2(-2 - scatter.x.abs(), 4 + scatter.y), Task::Television, span_s);
            }
            Order::Music => self.go(index, self.plan.jukebox() + ivec2(-1, 2) + scatter, Task::Music, span_s),
            Order::Read => self.stay(index, Task::Read, span_s),
            // They soon find something to do there.
            Order::Sit => self.sit(index, 4.0),
            Order::Visit => self.go(index, self.plan.before_visitor(), Task::Visit, span_s),
            Order::Leave if mind.is_barman => {}
            Order::Leave => {
                mind.seat = None;
                mind.begin(Task::Leave, f32::INFINITY);
                self.people[index].walk.head_for(None);
            }
            Order::Talk => self.talk(index, false, span_s),
        }
    }

    fn sit(&mut self, index: usize, span_s: f32) {
        match self.free_seat(index) {
            _ if self.people[index].mind.is_barman => {}
            Some(seat) => self.take_seat(index, seat, span_s),
            None => self.people[index].mind.rest(3.0),
        }
    }

    fn talk(&mut self, index: usize, is_ordered: bool, span_s: f32) {
        match self.find_partner(index, is_ordered) {
            Some(other) => self.start_chat(index, other, span_s),
            None => self.people[index].mind.rest(3.0),
        }
    }

    /// In a crowd, they carry their glass off to drink it.
    fn leave_bar(&mut self, index: usize) {
        if self.plan.large && self.people[index].id != self.selected {
            let near = self.random_place();
            self.go(index, near, Task::Drink, self.people[index].mind.span_s);
        }
    }

    pub(super) fn come_in(&mut self, index: usize) {
        if std::mem::take(&mut self.people[index].mind.is_expected) {
            self.selected = self.people[index].id;
            self.start(index, Order::Visit, ORDERED_S);
        } else {
            let near = self.random_place();
            self.go(index, near, Task::Rest, 2.0);
        }
    }

    pub(super) fn eyes_of(&self, id: Id) -> Option<Vec3> {
        self.index_of(id).map(|index| self.people[index].eyes_m())
    }

    pub(super) fn think(&mut self, index: usize, seconds: f32, visitor: Vec3) {
        let person = &mut self.people[index];
        let id = person.id;
        let mind = &mut person.mind;
        mind.feeling_s -= seconds;
        if mind.feeling_s <= 0.0 {
            mind.mood = mind.usual_mood;
        }
        if person.walk.is_under_way() {
            return;
        }
        // A path that was given up must not leave anyone blocking the door or a chair.
        let cell = person.walk.cell;
        mind.seat.take_if(|seat| seat.cell != cell);
        if !mind.is_barman && mind.seat.is_none() && !self.plan.is_place(cell) && cell != self.plan.doorway()[0] {
            let (task, span_s) = if mind.is_leaving() { (Task::Leave, f32::INFINITY) } else { (Task::Rest, 1.0) };
            self.go(index, cell, task, span_s);
            return;
        }
        // Further off, each faces a little to one side of the visitor.
        let is_on_show = id == self.selected || visitor.xz().distance(plan::centre(cell)) < ON_SHOW_M;
        let outwards = if is_on_show { visitor } else { Vec3::new(2.0 * (id % 7) as f32 - 6.0, EYE_HEIGHT_M, 0.0) };
        let task = mind.task;
        let was_s = mind.task_s;
        mind.task_s += seconds;
        let task_s = mind.task_s;
        let span_s = mind.span_s;
        let facing = mind.facing;
        let every = |period_s: f32| (task_s / period_s) as u32 != (was_s / period_s) as u32;
        let (facing, feeling) = match task {
            // The barman faces the visitor, unless he has been told to turn.
            Task::Rest if index == 0 && (facing.is_none() || span_s != ORDERED_S) => (Some(visitor), None),
            Task::Rest => (facing.or((!is_on_show).then_some(outwards)), None),
            Task::Leave => {
                self.head_for_door(index);
                return;
            }
            Task::Visit => (Some(visitor), (was_s == 0.0).then_some(Mood::Joy)),
            Task::Read => (Some(outwards), every(3.0).then_some(Mood::Concentration)),
            Task::Drink => (Some(outwards), every(SIP_S).then_some(Mood::Joy)),
            Task::Music => (Some(outwards), every(3.0).then_some(Mood::Joy)),
            Task::Television => {
                let moods = [Mood::Concentration, Mood::Concentration, Mood::Neutral, Mood::Surprise, Mood::Sadness];
                (Some(self.plan.television_m()), every(13.0).then(|| self.rng.pick(&moods)))
            }
            Task::Serve(guest) => (self.eyes_of(guest), None),
            Task::Fetch => {
                if matches!(self.people[0].mind.task, Task::Rest) {
                    self.people[0].mind.begin(Task::Serve(id), SERVING_S);
                    self.people[0].mind.feel(Mood::Joy);
                }
                if task_s > SERVING_S {
                    self.people[index].mind.take_glass();
                    self.start(index, Order::Drink, span_s);
                    self.leave_bar(index);
                    return;
                }
                (self.eyes_of(0), None)
            }
            Task::Chat { partner, turn_s } => (self.eyes_of(partner), self.converse(index, partner, turn_s, seconds)),
        };
        let mind = &mut self.people[index].mind;
        mind.facing = facing;
        if let Some(mood) = feeling {
            mind.feel(mood);
        }
        if mind.task_s > mind.span_s {
            self.choose_next_task(index);
        }
    }

    fn choose_next_task(&mut self, index: usize) {
        let span_s = 12.0 + 18.0 * self.rng.f32();
        let is_selected = self.people[index].id == self.selected;
        let door_is_free = self.outside.is_empty() && !self.people.iter().any(|other| other.mind.is_leaving());
        let [viewers, dancers] = [Task::Television, Task::Music]
            .map(|task| self.people.iter().filter(|other| other.mind.task == task).count());
        let mind = &mut self.people[index].mind;
        if mind.task == Task::Drink {
            let keeps_glass = self.rng.bool() && !mind.is_barman;
            mind.has_glass &= keeps_glass;
        }
        if mind.seat.is_some() && self.rng.u8(..4) > 0 {
            let drink_or_talk = if mind.has_glass { Order::Drink } else { Order::Talk };
            let order = self.rng.pick(&[drink_or_talk, drink_or_talk, Order::Read, Order::Talk, Order::Talk]);
            return self.start(index, order, span_s);
        }
        match self.rng.u8(..25) {
            _ if mind.is_barman => mind.rest(span_s),
            20..25 => self.start(index, Order::Sit, span_s),
            0..5 => self.start(index, Order::Drink, span_s),
            5..10 => self.start(index, Order::Talk, span_s),
            10..12 if viewers < MOST_AT_ONE_PLACE => self.start(index, Order::Television, span_s),
            12..14 if dancers < MOST_AT_ONE_PLACE => self.start(index, Order::Music, span_s),
            14 if !is_selected && door_is_free => {
                mind.comes_back = true;
                self.start(index, Order::Leave, span_s);
            }
            _ => {
                mind.facing = None;
                let near = self.random_place();
                self.go(index, near, Task::Rest, span_s / 3.0);
            }
        }
    }
}
