//! Draws a [`Scene`](crate::scene::Scene) from a list of views: forward shading, MSAA, multiview, linear light into
//! sRGB.

mod bindings;
mod commands;
mod geometry;
mod gpu;
mod owned;
mod pipelines;
mod renderer;
mod resident;
mod target;

pub use crate::scene::resident::FRAMES_IN_FLIGHT;
pub use gpu::{DRIVER_ADVICE, FASTEST, Gpu, Host, Instance, OLDEST_CARDS, Ranked, name_of};
pub use owned::{Buffer, Image, Owned, Shape};
pub use renderer::Renderer;
pub use target::{AfterDraw, Options, Target, Timings};
