//! One room on several PCs, over TCP. The leader sends each frame's whole snapshot; every node
//! draws it, says that it is ready, and presents when the leader says so.

mod connection;
mod frame_times;
mod leader;
mod node;
mod wire;

pub use leader::Leader;
pub use node::{Node, Order};
pub use wire::Identity;
