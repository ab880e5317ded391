//! Pictures as plain data, with their mipmaps.

use glam::{U8Vec4, UVec2, Vec2, Vec4, vec2};
use image::{Rgba, RgbaImage};

use super::colour::{from_srgb, to_srgb};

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
        let size = vec2(width as f32, height as f32);
        let image = RgbaImage::from_fn(width, height, |x, y| {
            let centre = (vec2(x as f32, y as f32) + 0.5) / size;
            encode(texel(centre).clamp(Vec4::ZERO, Vec4::ONE), srgb)
        });
        Texture::new(image, srgb)
    }

    /// The largest first.
    pub fn levels(&self) -> impl Iterator<Item = &RgbaImage> {
        std::iter::once(&self.image).chain(&self.mipmaps)
    }

    pub fn bytes(&self) -> usize {
        self.levels().map(|level| level.len()).sum()
    }

    /// The linear value of the nearest texel. The picture repeats.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        let size = UVec2::from(self.image.dimensions());
        let texel = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        decode(self.image[texel.into()], self.srgb)
    }
}

fn encode(value: Vec4, srgb: bool) -> Rgba<u8> {
    Rgba(if srgb { to_srgb(value) } else { (value * 255.0 + 0.5).as_u8vec4().into() })
}

fn decode(texel: Rgba<u8>, srgb: bool) -> Vec4 {
    if srgb { from_srgb(texel.0) } else { U8Vec4::from(texel.0).as_vec4() / 255.0 }
}

/// Each texel is the mean light of the four that it replaces.
fn halved(image: &RgbaImage, srgb: bool) -> Option<RgbaImage> {
    let mean = |x: u32, y: u32| {
        let mut sum = Vec4::ZERO;
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            sum += decode(image[(2 * x + right, 2 * y + down)], srgb);
        }
        encode(sum / 4.0, srgb)
    };
    (image.width().min(image.height()) > 1).then(|| RgbaImage::from_fn(image.width() / 2, image.height() / 2, mean))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_stripes_shrink_to_half_their_light() {
        let stripes = |srgb| Texture::bake(10, 5, srgb, |point| Vec4::splat((10.0 * point.x).floor() % 2.0));
        let sizes: Vec<_> = stripes(true).mipmaps.iter().map(RgbaImage::dimensions).collect();
        assert_eq!(sizes, [(5, 2), (2, 1)]);
        assert_eq!(stripes(true).mipmaps[1][(0, 0)].0, [188, 188, 188, 128]);
        assert_eq!(stripes(false).mipmaps[1][(0, 0)].0, [128; 4]);
    }
}
