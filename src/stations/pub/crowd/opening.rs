//! The scene that the pub opens on, which has each of the things to find already going on.

use std::f32::consts::TAU;

use glam::{IVec2, Vec3};

use super::Crowd;
use super::behaviour::SIP_S;
use super::mind::{Order, Task};
use super::walking::Walk;
use crate::formats::avatar::Clothes::{self, *};
use crate::formats::avatar::{Avatar, Hair, Region};
use crate::random::Choose;
use crate::settings::Person::{self, *};

struct Regular {
    face: Person,
    age_years: u8,
    hair: Hair,
    clothes: Clothes,
    /// Of their top, and of their trousers or skirt.
    colours: [u32; 2],
    /// Unless their order has a place of its own.
    cell: (i32, i32),
    order: Order,
}

const fn regular(
    (face, age_years, hair): (Person, u8, Hair),
    (clothes, colours): (Clothes, [u32; 2]),
    cell: (i32, i32),
    order: Order,
) -> Regular {
    Regular { face, age_years, hair, clothes, colours, cell, order }
}

/// After the barman. The reader is of the age at which an arm's length makes the most difference to print.
const REGULARS: [Regular; 8] = [
    regular((YoungWoman, 24, Hair::Long), (Trousers, [0xb4603a, 0x2a2e3c]), (0, -3), Order::Visit),
    regular((OldMan, 78, Hair::Receding), (Jacket, [0x5c5a3a, 0x4e4034]), (-4, -4), Order::Talk),
    regular((Woman, 44, Hair::Bun), (Dress, [0xc79a3e, 0x303a54]), (-2, -4), Order::Talk),
    regular((Man, 50, Hair::Short), (Shirt, [0x8aa2bc, 0x8a7a5e]), (3, -4), Order::Read),
    regular((Man, 29, Hair::Curly), (TShirt, [0x35807c, 0x3a5070]), (1, -4), Order::Drink),
    regular((OldWoman, 74, Hair::Waved), (Trousers, [0x7a4a72, 0x3a3a3e]), (5, -4), Order::Drink),
    regular((YoungWoman, 31, Hair::Bun), (Dress, [0x8e2f38, 0x8e2f38]), (2, -6), Order::Television),
    regular((YoungMan, 26, Hair::Curly), (TShirt, [0xd8d2c4, 0x283850]), (3, -7), Order::Music),
];
const OPENING_S: f32 = 35.0;

impl Crowd {
    /// Someone for this place in the first crowd, and where they are.
    pub(super) fn regular(&mut self, index: usize) -> (Avatar, IVec2) {
        match index.checked_sub(1).map(|guest| REGULARS.get(guest)) {
            None => (Avatar::barman(), self.plan.barman),
            Some(Some(&Regular { face, age_years, hair, clothes, colours: [top, lower], cell, .. })) => {
                let mut avatar = Avatar { age_years, hair, ..Avatar::guest(face, &mut self.rng) };
                avatar.paint(Region::Top, top);
                avatar.paint(Region::Lower, lower);
                avatar.wear(clothes);
                (avatar, cell.into())
            }
            Some(None) => (Avatar::random(&mut self.rng), self.random_place()),
        }
    }

    /// Gives everyone something to do, and puts them where that is done.
    pub(super) fn open(&mut self) {
        for (index, Regular { cell, .. }) in (1..self.people.len()).zip(&REGULARS) {
            let seat = self.plan.seats().find(|seat| seat.cell == IVec2::from(*cell));
            if let Some(seat) = seat {
                self.take_seat(index, seat, OPENING_S);
                self.arrive(index);
            }
        }
        for index in 2..self.people.len() {
            let usual = [Order::Drink, Order::Talk, Order::Talk, Order::Sit];
            let order = REGULARS.get(index - 1).map_or(self.rng.pick(&usual), |regular| regular.order);
            let mind = &mut self.people[index].mind;
            if mind.task == Task::Rest {
                mind.has_glass |= order == Order::Drink;
                let span_s = OPENING_S * (0.5 + 0.5 * self.rng.f32());
                self.start(index, order, span_s);
                self.arrive(index);
            }
            // Or a whole crowd would raise its glasses together.
            if index > REGULARS.len() && order == Order::Drink {
                self.people[index].mind.task_s = SIP_S * self.rng.f32();
            }
        }
        if let Some(greeter) = self.people.get_mut(1) {
            greeter.mind.begin(Task::Visit, OPENING_S);
        }
        let visitor = Vec3::Y * 1.6;
        for index in 0..self.people.len() {
            self.think(index, f32::EPSILON, visitor);
            self.people[index].settle(TAU * self.rng.f32());
        }
    }

    /// Skips the walk to wherever someone is bound.
    fn arrive(&mut self, index: usize) {
        let Walk { cell, goal, .. } = self.people[index].walk;
        let Some(goal) = goal.filter(|&goal| goal == cell || self.occupant(goal).is_none()) else { return };
        self.occupants[self.plan.index(cell)] = None;
        self.occupants[self.plan.index(goal)] = Some(self.people[index].id);
        self.people[index].walk = Walk::at(goal);
        self.people[index].settle(0.0);
    }
}
