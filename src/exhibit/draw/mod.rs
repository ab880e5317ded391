//! Draws the exhibit's pieces into a scene. Each file draws one piece with a [`Painter`].

mod assets;
mod bust;
pub mod callouts;
pub mod charts;
mod coats;
pub mod cutaway;
mod cutaway_names;
pub mod eye_link;
pub mod eye_tags;
pub mod faces;
pub mod gallery;
pub mod hands;
pub mod head;
mod kit_charts;
pub mod labels;
pub mod large_eye;
pub mod magnified;
pub mod model;
pub mod muscles;
mod nine_gazes;
pub mod object;
pub mod own_models;
mod painter;
pub mod panels;
mod plaque;
mod pointing_hand;
pub mod projection;
pub mod rays;
mod retinal_image;
pub mod screen;
pub mod suspension;
pub mod tools;
pub mod vision;

pub use assets::Assets;
pub use painter::{Painter, billboard};
