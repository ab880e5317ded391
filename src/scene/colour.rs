//! Colours are linear everywhere but in pictures and in hex literals, where they are sRGB.

use glam::Vec4;

/// The opaque linear colour that a designer would write as `#rrggbb`.
pub fn rgb(hex: u32) -> Vec4 {
    let [_, red, green, blue] = hex.to_be_bytes();
    from_srgb([red, green, blue, u8::MAX])
}

pub fn from_srgb([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    let [red, green, blue] = [red, green, blue].map(fast_srgb8::srgb8_to_f32);
    Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
}

pub fn to_srgb(colour: Vec4) -> [u8; 4] {
    let [red, green, blue, _] = fast_srgb8::f32x4_to_srgb8(colour.into());
    [red, green, blue, (255.0 * colour.w + 0.5) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gamma 2.2 would give 0.0023 and 0.2195.
    #[test]
    fn colours_follow_the_srgb_curve_and_come_back_as_they_were_written() {
        assert!((rgb(0x101010).x - 0.005_182).abs() < 1e-6);
        assert!((rgb(0x808080).x - 0.215_861).abs() < 1e-6);
        for byte in 0..=u8::MAX {
            assert_eq!(to_srgb(from_srgb([byte; 4])), [byte; 4]);
        }
    }
}
