//! The typeface as a distance field. Letters are added as they are first needed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use ab_glyph::{Font as _, FontArc, ScaleFont};
use glam::{UVec2, Vec2, uvec2, vec2};
use rustc_hash::FxHashMap;

use crate::texture::Texture;

const ATLAS: UVec2 = uvec2(1024, 1024);
const EM_PIXELS: f32 = 40.0;
const ROW_PIXELS: u32 = 60;
/// On either side of an edge. `lettering` in the shaders counts on twice this.
const SPREAD_PIXELS: usize = 6;
const SOLID_PIXELS: u32 = 56;
/// Where shapes sample the atlas.
pub const SOLID: Vec2 = vec2(28.0 / ATLAS.x as f32, 28.0 / ATLAS.y as f32);
/// Besides ASCII, what the built-in languages need.
const USUAL_LETTERS: &str = "°²×−–·’„“”«»¿¡áéíóúñÁÉÍÓÚäöüßÄÖÜ";

/// Sizes are in ems, from the pen's place on the baseline, with y down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glyph {
    pub advance: f32,
    pub corners: [Vec2; 2],
    pub uvs: [Vec2; 2],
}

#[derive(Clone)]
pub struct Font {
    pub atlas: Arc<Texture>,
    /// Ours, and then any that a site adds.
    faces: Vec<FontArc>,
    glyphs: FxHashMap<char, Glyph>,
    place: UVec2,
    wanted: RefCell<BTreeSet<char>>,
    /// Those that no face has, or that there is no room for.
    pub lacking: BTreeSet<char>,
    /// Texts that have had to be made smaller since this was last emptied.
    pub misfits: RefCell<Vec<String>>,
}

impl Font {
    pub fn new(sites_own: Option<&[u8]>) -> Font {
        let ours = FontArc::try_from_slice(include_bytes!("../../assets/fonts/AtkinsonHyperlegibleNext-Medium.ttf"));
        let mut image = image::RgbaImage::new(ATLAS.x, ATLAS.y);
        image::imageops::replace(
            &mut image,
            &image::RgbaImage::from_pixel(SOLID_PIXELS, SOLID_PIXELS, image::Rgba([255; 4])),
            0,
            0,
        );
        let mut font = Font {
            // `learn` makes the mipmaps.
            atlas: Arc::new(Texture { image, mipmaps: Vec::new(), srgb: false }),
            faces: [Some(ours), sites_own.map(|bytes| FontArc::try_from_vec(bytes.into()))]
                .into_iter()
                .flatten()
                .flatten()
                .collect(),
            glyphs: FxHashMap::default(),
            place: uvec2(SOLID_PIXELS + 4, 0),
            wanted: RefCell::new((' '..='~').chain(USUAL_LETTERS.chars()).collect()),
            lacking: BTreeSet::new(),
            misfits: RefCell::default(),
        };
        font.learn();
        font
    }

    /// Adds the letters that have been asked for in vain, and returns whether there were any.
    pub fn learn(&mut self) -> bool {
        let wanted = self.wanted.take();
        if !wanted.is_empty() {
            let mut image = self.atlas.image.clone();
            for &letter in &wanted {
                let glyph = self.draw(letter, &mut image).or_else(|| {
                    self.lacking.insert(letter);
                    self.glyphs.get(&'?').copied()
                });
                self.glyphs.insert(letter, glyph.unwrap_or_default());
            }
            self.atlas = Arc::new(Texture::new(image, false));
        }
        !wanted.is_empty()
    }

    fn draw(&mut self, letter: char, image: &mut image::RgbaImage) -> Option<Glyph> {
        let letter = if letter.is_whitespace() { ' ' } else { letter };
        let face = self.faces.iter().find(|face| face.glyph_id(letter).0 != 0)?;
        let face = face.as_scaled(EM_PIXELS * face.height_unscaled() / face.units_per_em()?);
        let advance = face.h_advance(face.glyph_id(letter)) / EM_PIXELS;
        let Some(outline) = face.outline_glyph(face.scaled_glyph(letter)) else {
            return Some(Glyph { advance, ..Glyph::default() });
        };
        let bounds = outline.px_bounds();
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        let size = uvec2(width as u32, height as u32) + 2 * SPREAD_PIXELS as u32;
        let place = if self.place.x + size.x > ATLAS.x { uvec2(0, self.place.y + ROW_PIXELS) } else { self.place };
        if size.y > ROW_PIXELS || (place + size).cmpgt(ATLAS).any() {
            return None;
        }
        let mut coverage = vec![0; width * height];
        outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
        let bitmap = sdf_glyph_renderer::BitmapGlyph::from_unbuffered(&coverage, width, height, SPREAD_PIXELS).ok()?;
        for (index, outside) in (0..).zip(bitmap.render_sdf(SPREAD_PIXELS)) {
            image.put_pixel(
                place.x + index % size.x,
                place.y + index / size.x,
                image::Rgba([(127.5 - 127.5 * outside).round() as u8; 4]),
            );
        }
        self.place = place + UVec2::X * (size.x + 2);
        let corner = vec2(bounds.min.x, bounds.min.y) - SPREAD_PIXELS as f32;
        Some(Glyph {
            advance,
            corners: [corner, corner + size.as_vec2()].map(|corner| corner / EM_PIXELS),
            uvs: [place, place + size].map(|texel| texel.as_vec2() / ATLAS.as_vec2()),
        })
    }

    /// A hyphen before a digit is set as a minus sign.
    pub fn glyphs<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Glyph> + 'a {
        let next_letters = text.chars().skip(1).chain([' ']);
        let letters = text
            .chars()
            .zip(next_letters)
            .map(|(letter, next)| if letter == '-' && next.is_ascii_digit() { '−' } else { letter });
        letters.map(|letter| {
            self.glyphs.get(&letter).copied().unwrap_or_else(|| {
                self.wanted.borrow_mut().insert(letter);
                Glyph::default()
            })
        })
    }

    /// Of the longest line, in ems.
    pub fn width(&self, text: &str) -> f32 {
        text.lines().map(|line| self.glyphs(line).map(|glyph| glyph.advance).sum()).fold(0.0, f32::max)
    }

    /// Breaks lines after spaces and hyphens, to be no more than `ems` wide where they can.
    pub fn wrapped(&self, text: &str, ems: f32) -> String {
        let mut wrapped = String::with_capacity(text.len());
        for line in text.lines() {
            let (mut used, start) = (0.0, wrapped.len());
            for word in line.split_inclusive([' ', '-']) {
                let follows_sign =
                    wrapped[start..].ends_with('-') && word.starts_with(|letter: char| letter.is_ascii_digit());
                if used > 0.0 && used + self.width(word.trim_end()) > ems && !follows_sign {
                    wrapped.truncate(wrapped.trim_end().len());
                    wrapped.push('\n');
                    used = 0.0;
                }
                wrapped += word;
                used += self.width(word);
            }
            wrapped.push('\n');
        }
        wrapped
    }
}
