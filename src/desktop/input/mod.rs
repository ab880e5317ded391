//! Reads controllers, hands, trackers, the mouse, keys and gamepads into an [`Input`](crate::input::Input).

mod controller_bindings;
#[cfg(feature = "gamepad")]
pub mod gamepad;
mod pinch;
pub mod tracker;
pub mod window;
pub mod xr;

/// A stick's deflection, from -1 to 1, rescaled so that a stick near its centre gives zero.
fn without_dead_zone(value: f32) -> f32 {
    const DEAD_ZONE: f32 = 0.2;
    value.signum() * (value.abs().min(1.0) - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE)
}
