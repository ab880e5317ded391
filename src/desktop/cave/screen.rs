//! What a viewport shows: a flat wall or a curved screen.

use glam::{Vec2, Vec3};

use super::{Dome, Wall};

#[derive(Clone)]
pub enum Screen {
    Wall(Wall),
    Dome(Dome),
}

impl Screen {
    /// Where in its picture a direction from `eye` is, from 0 to 1 from the top left, if it is there at all.
    pub fn place(&self, eye: Vec3, direction: Vec3) -> Option<Vec2> {
        match self {
            Screen::Wall(wall) => wall.place(eye, direction),
            Screen::Dome(dome) => dome.place(direction),
        }
    }
}
