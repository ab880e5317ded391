//! Who talks to whom, where they stand for it, and how the turn passes between them.

use glam::IVec2;

use super::mind::{Activity, Mind, Task};
use super::talk::Turn;
use super::{Crowd, Id};
use crate::random::Choose;
use crate::settings::Mood;

/// The length of a turn to speak.
pub const SHORTEST_TURN_S: f32 = 6.0;
const LONGEST_TURN_S: f32 = 11.0;

impl Crowd {
    /// The nearest person to talk to, preferring one at the same table, and then anyone at rest. Only the visitor's
    /// order may interrupt a chat or the barman.
    pub(super) fn find_partner(&self, index: usize, is_ordered: bool) -> Option<usize> {
        let cell = self.people[index].walk.cell;
        let is_available = |&other: &usize| {
            let person = &self.people[other];
            let is_busy = matches!(person.mind.task, Task::Chat { .. }) || other == 0;
            // Nobody takes the selected person from what they were asked to do.
            other != index && person.id != self.selected && self.can_be_asked(other) && (is_ordered || !is_busy)
        };
        let rank = |&other: &usize| {
            let person = &self.people[other];
            (!self.share_table(index, other), person.mind.task != Task::Rest, person.walk.cell.distance_squared(cell))
        };
        (0..self.people.len()).filter(is_available).min_by_key(rank)
    }

    fn share_table(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|index| self.people[index].seat().map(|seat| seat.table));
        one.is_some() && one == other
    }

    fn can_be_asked(&self, index: usize) -> bool {
        let person = &self.people[index];
        !person.mind.is_leaving() && (person.is_settled() || self.plan.is_place(person.walk.stopping_cell()))
    }

    /// The listener stops and waits for the speaker, unless the speaker is the barman or is sitting, and calls them over.
    pub(super) fn start_chat(&mut self, speaker: usize, listener: usize, span_s: f32) {
        let calls = self.people[speaker].is_settled() && !self.people[listener].mind.is_barman;
        let (goes, stays) = if calls { (listener, speaker) } else { (speaker, listener) };
        if !self.can_be_asked(stays) {
            return;
        }
        if !self.share_table(goes, stays) {
            self.approach(goes, stays);
        }
        for (one, other, turn_s) in [(speaker, listener, Some(SHORTEST_TURN_S)), (listener, speaker, None)] {
            let partner = self.people[other].id;
            self.people[one].mind.begin(Task::Chat { partner, turn_s }, span_s);
        }
    }

    fn approach(&mut self, goes: usize, stays: usize) {
        let is_seated = self.people[stays].seat().is_some();
        let there = self.people[stays].walk.stopping_cell();
        let here = self.people[goes].walk.cell;
        let id = self.people[goes].id;
        self.people[stays].walk.head_for(None);
        // Two cells apart is a comfortable distance, and side by side lets the visitor see both faces.
        let cost = |cell: IVec2| {
            60 * (cell.distance_squared(there) - 3).abs()
                + 25 * (cell.y - there.y).abs()
                // Someone on a chair cannot turn round.
                + 500 * i32::from(is_seated && cell.y <= there.y)
                + cell.distance_squared(here).isqrt()
        };
        let goal = self.best_free_place(Some(id), cost);
        self.people[goes].walk.head_for(goal);
        self.people[goes].mind.seat = None;
    }

    /// The turn that someone is speaking or listening to.
    pub(super) fn turn_of(&self, index: usize) -> Option<Turn> {
        let mind = &self.people[index].mind;
        let speaker = match (mind.activity(), mind.task) {
            (Activity::Talk, _) => index,
            (Activity::Listen, Task::Chat { partner, .. }) => self.index_of(partner)?,
            _ => return None,
        };
        let Mind { task: Task::Chat { turn_s: Some(left_s), .. }, turn_length_s, span_s, .. } =
            self.people[speaker].mind
        else {
            return None;
        };
        let seed = u64::from(self.people[speaker].id) << 32 | u64::from((turn_length_s + span_s).to_bits());
        Some(Turn { length_s: turn_length_s.into(), time_s: (turn_length_s - left_s).into(), seed })
    }

    /// Passes the turn to speak. Returns how this person feels about being left.
    pub(super) fn converse(&mut self, index: usize, partner: Id, turn_s: Option<f32>, seconds: f32) -> Option<Mood> {
        let id = self.people[index].id;
        let is_chatting_back =
            |&other: &usize| matches!(self.people[other].mind.task, Task::Chat { partner, .. } if partner == id);
        let Some(other) = self.index_of(partner).filter(is_chatting_back) else {
            let mind = &mut self.people[index].mind;
            let cut_short = mind.task_s < mind.span_s - 2.0;
            mind.rest(2.0);
            return cut_short.then_some(Mood::Sadness);
        };
        if self.people[other].walk.is_under_way() {
            self.people[index].mind.task_s = 0.0;
        } else if let Some(turn_s) = turn_s {
            let left_s = turn_s - seconds;
            self.people[index].mind.task = Task::Chat { partner, turn_s: (left_s > 0.0).then_some(left_s) };
            if turn_s <= seconds {
                // The listener takes on the speaker's mood, or reacts to good or bad news.
                let moods = [
                    self.people[index].mind.mood,
                    Mood::Joy,
                    Mood::Joy,
                    Mood::Neutral,
                    Mood::Surprise,
                    Mood::Sadness,
                    Mood::Anger,
                ];
                let listener = &mut self.people[other].mind;
                listener.feel(self.rng.pick(&moods));
                let next_turn_s = SHORTEST_TURN_S + (LONGEST_TURN_S - SHORTEST_TURN_S) * self.rng.f32();
                listener.task = Task::Chat { partner: id, turn_s: Some(next_turn_s) };
                listener.turn_length_s = next_turn_s;
            }
        }
        None
    }
}
