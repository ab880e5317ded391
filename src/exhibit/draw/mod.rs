//! Draws the exhibit's pieces into a scene. Each file draws one piece with a [`Painter`].

mod assets;
pub mod charts;
mod coats;
mod cutaway;
pub mod gallery;
pub mod hands;
pub mod head;
pub mod labels;
pub mod large_eye;
mod muscles;
pub mod object;
mod painter;
pub mod panels;
mod rays;
pub mod tools;
pub mod vision;

pub use assets::{Assets, DetailedAssets};
pub use painter::{Painter, billboard};
