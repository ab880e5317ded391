//! Pictures as plain data, with their mipmaps.

use glam::{Vec2, Vec4, vec2};
use image::{Rgba, RgbaImage};

/// Rows of RGBA bytes from the top.
#[derive(Clone, Debug)]
pub struct Texture {
    pub image: RgbaImage,
    /// Each half the size of the one before. They are made here because a software driver takes
    /// most of a second to compile its own way of making them.
    pub mipmaps: Vec<RgbaImage>,
    /// Whether the bytes are a colour, and not measurements.
    pub srgb: bool,
}

impl Texture {
    pub fn new(image: RgbaImage, srgb: bool) -> Texture {
        let mipmaps = std::iter::successors(halved(&image, srgb), |larger| halved(larger, srgb)).collect();
        Texture { image, mipmaps, srgb }
    }

    /// `texel` is given a texel's centre from 0 to 1, and returns linear values.
    pub fn bake(width: u32, height: u32, srgb: bool, texel: impl Fn(Vec2) -> Vec4) -> Texture {
        let image = RgbaImage::from_fn(width, height, |x, y| {
            let value = texel((vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32))
                .clamp(Vec4::ZERO, Vec4::ONE);
            let encoded = if srgb { value.truncate().powf(1.0 / 2.2).extend(value.w) } else { value };
            Rgba((encoded * 255.0 + 0.5).as_u8vec4().into())
        });
        Texture::new(image, srgb)
    }
}

/// Colours are averaged as squares, which is near enough to averaging their light.
fn halved(image: &RgbaImage, srgb: bool) -> Option<RgbaImage> {
    let mean = |x: u32, y: u32| {
        let (mut sum, mut squares) = (Vec4::ZERO, Vec4::ZERO);
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let texel = glam::U8Vec4::from(image[(2 * x + right, 2 * y + down)].0).as_vec4();
            (sum, squares) = (sum + texel, squares + texel * texel);
        }
        let mean = if srgb { (squares.sqrt() / 2.0).with_w(sum.w / 4.0) } else { sum / 4.0 };
        Rgba((mean + 0.5).as_u8vec4().into())
    };
    (image.width().min(image.height()) > 1).then(|| RgbaImage::from_fn(image.width() / 2, image.height() / 2, mean))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_stripes_shrink_to_half_their_light() {
        let stripes = |srgb| Texture::bake(10, 5, srgb, |point| Vec4::splat((10.0 * point.x).floor() % 2.0));
        assert_eq!(Vec::from_iter(stripes(true).mipmaps.iter().map(RgbaImage::dimensions)), [(5, 2), (2, 1)]);
        assert_eq!([true, false].map(|srgb| stripes(srgb).mipmaps[1][(0, 0)].0), [[180, 180, 180, 128], [128; 4]]);
    }
}
