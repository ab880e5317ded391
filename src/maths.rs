//! Smooth curves that shapes and motions are built from.

/// Eases from 0 at `from` to 1 at `to`, whichever is the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// `value.max(0.0)`, with the corner rounded over `softness` on either side.
pub fn soft_positive(value: f32, softness: f32) -> f32 {
    if value >= softness { value } else { (value + softness).max(0.0).powi(2) / (4.0 * softness) }
}

/// The share of the way that a first-order lag goes.
#[cfg(feature = "app")]
pub fn easing(seconds: f32, time_constant_s: f32) -> f32 {
    1.0 - (-seconds / time_constant_s).exp()
}
