//! Draws a [`Scene`] from a list of views: forward shading, MSAA, multiview, linear light into sRGB.

mod bindings;
mod commands;
mod gpu;
mod owned;
mod pipelines;
mod renderer;
mod resident;
mod scene;
mod target;
mod tile;

pub use gpu::{DRIVER_ADVICE, Gpu, Host, Instance, Loader};
pub use owned::{Buffer, Image, Owned, Shape};
pub use renderer::{FRAMES_IN_FLIGHT, Renderer};
pub use scene::{Draw, FAR_M, Geometry, Lighting, Material, NEAR_M, Placed, Scene, Sight, View};
pub use target::{Content, Options, Target, Then, Timings};
pub use tile::Tile;
