//! The typeface as a distance field.

use std::collections::HashMap;
use std::sync::Arc;

use ab_glyph::{Font as _, FontRef, ScaleFont};
use glam::{UVec2, Vec2, uvec2, vec2};

use crate::mesh::Texture;

const ATLAS: UVec2 = uvec2(1024, 512);
const EM_PIXELS: f32 = 44.0;
/// On either side of an edge. `lettering` in the shaders counts on twice this.
const SPREAD_PIXELS: usize = 6;
const SOLID_PIXELS: u32 = 56;
/// Where shapes sample the atlas.
pub const SOLID: Vec2 = vec2(28.0 / ATLAS.x as f32, 28.0 / ATLAS.y as f32);

/// Sizes are in ems, from the pen's place on the baseline, with y down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glyph {
    pub advance: f32,
    pub corners: [Vec2; 2],
    pub uvs: [Vec2; 2],
}

pub struct Font {
    pub atlas: Arc<Texture>,
    glyphs: HashMap<char, Glyph>,
}

impl Font {
    pub fn new() -> Font {
        let face = FontRef::try_from_slice(include_bytes!("../../assets/fonts/AtkinsonHyperlegibleNext-Medium.ttf"))
            .expect("the font is sound");
        let face =
            face.as_scaled(EM_PIXELS * face.height_unscaled() / face.units_per_em().expect("the font has an em"));
        let mut image = image::RgbaImage::from_fn(ATLAS.x, ATLAS.y, |x, y| {
            image::Rgba([if x.max(y) < SOLID_PIXELS { 255 } else { 0 }; 4])
        });
        let (mut glyphs, mut place) = (HashMap::new(), uvec2(SOLID_PIXELS + 4, 0));
        for letter in (' '..='~').chain("°²×−‹›·’".chars()) {
            let mut glyph = Glyph { advance: face.h_advance(face.glyph_id(letter)) / EM_PIXELS, ..Glyph::default() };
            if let Some(outline) = face.outline_glyph(face.scaled_glyph(letter)) {
                let bounds = outline.px_bounds();
                let (width, height) = (bounds.width() as usize, bounds.height() as usize);
                let mut coverage = vec![0; width * height];
                outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
                let bitmap = sdf_glyph_renderer::BitmapGlyph::from_unbuffered(&coverage, width, height, SPREAD_PIXELS)
                    .expect("the sizes agree");

                let size = uvec2(width as u32, height as u32) + 2 * SPREAD_PIXELS as u32;
                if place.x + size.x > ATLAS.x {
                    place = uvec2(0, place.y + 64);
                }
                for (index, outside) in (0..).zip(bitmap.render_sdf(SPREAD_PIXELS)) {
                    image.put_pixel(
                        place.x + index % size.x,
                        place.y + index / size.x,
                        image::Rgba([(127.5 - 127.5 * outside).round() as u8; 4]),
                    );
                }
                let corner = vec2(bounds.min.x, bounds.min.y) - SPREAD_PIXELS as f32;
                glyph.corners = [corner, corner + size.as_vec2()].map(|corner| corner / EM_PIXELS);
                glyph.uvs = [place, place + size].map(|texel| texel.as_vec2() / ATLAS.as_vec2());
                place.x += size.x + 2;
            }
            glyphs.insert(letter, glyph);
        }
        Font { atlas: Arc::new(Texture { image, srgb: false }), glyphs }
    }

    /// A hyphen before a digit is set as a minus sign.
    pub fn glyphs<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Glyph> + 'a {
        let next_letters = text.chars().skip(1).chain([' ']);
        let letters = text
            .chars()
            .zip(next_letters)
            .map(|(letter, next)| if letter == '-' && next.is_ascii_digit() { '−' } else { letter });
        letters.map(|letter| *self.glyphs.get(&letter).unwrap_or(&self.glyphs[&'?']))
    }

    /// Of the longest line, in ems.
    pub fn width(&self, text: &str) -> f32 {
        text.lines().map(|line| self.glyphs(line).map(|glyph| glyph.advance).sum()).fold(0.0, f32::max)
    }
}
