//! Draws a [`Scene`] from a list of views: forward shading, MSAA, multiview, linear light into sRGB.

mod bindings;
mod commands;
mod gpu;
mod owned;
mod pipelines;
mod renderer;
mod resident;
mod scene;
mod tile;

pub use gpu::{DRIVER_ADVICE, Gpu, Host, Instance, Loader};
pub use owned::{Buffer, Image, Owned, Shape};
pub use renderer::{Content, FRAMES_IN_FLIGHT, Options, Renderer, Target, Then, Timings};
pub use scene::{Draw, FAR_M, Geometry, Lighting, Material, NEAR_M, Placed, Scene, Sight, View};
pub use tile::Tile;
