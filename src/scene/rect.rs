use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// A rectangle on a surface whose y runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left one.
    pub corner: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect { corner: vec2(x, y), size: vec2(width, height) }
    }

    pub const fn of_size(size: Vec2) -> Rect {
        Rect { corner: Vec2::ZERO, size }
    }

    pub fn around(centre: Vec2, half_size: Vec2) -> Rect {
        Rect { corner: centre - half_size, size: 2.0 * half_size }
    }

    /// The point at these shares of the width and height.
    pub fn at(&self, across: f32, down: f32) -> Vec2 {
        self.corner + self.size * vec2(across, down)
    }

    pub fn centre(&self) -> Vec2 {
        self.at(0.5, 0.5)
    }

    pub fn grown(&self, by: f32) -> Rect {
        Rect { corner: self.corner - by, size: self.size + 2.0 * by }
    }

    /// The part between two shares of the width.
    pub fn columns(&self, from: f32, to: f32) -> Rect {
        Rect { corner: self.at(from, 0.0), size: self.size * vec2(to - from, 1.0) }
    }

    /// The part between two shares of the height.
    pub fn rows(&self, from: f32, to: f32) -> Rect {
        Rect { corner: self.at(0.0, from), size: self.size * vec2(1.0, to - from) }
    }

    pub fn overlaps(&self, other: Rect) -> bool {
        (self.centre() - other.centre()).abs().cmplt((self.size + other.size) / 2.0).all()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmple(self.corner + self.size).all()
    }
}

impl std::hash::Hash for Rect {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        bytemuck::bytes_of(&[self.corner, self.size]).hash(state);
    }
}
