//! Shapes, orders and wraps text in any script, and keeps its glyphs in an atlas.
//!
//! All digits are of one width. So a changing reading stays still, and is shaped only once, with a zero for each digit.

mod atlas;
mod fonts;
#[cfg(test)]
mod tests;

pub use atlas::Glyph;
pub use fonts::is_font;

use std::collections::BTreeSet;
use std::sync::Arc;

use cosmic_text::{LayoutGlyph, LayoutRun};
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Rect;
use super::texture::Texture;
use atlas::Atlas;
pub use atlas::EM_TEXELS;
use fonts::Fonts;

/// From one line to the next.
pub const LINE_EM: f32 = 1.08;
const SOFT_HYPHEN: char = '\u{ad}';
/// A font's glyph for a character that it lacks.
const MISSING_GLYPH: u16 = 0;
/// Visitors bring new texts all day, so the cache is emptied when it has this many.
const MOST_CACHED_TEXTS: usize = 512;

/// Sizes are in ems.
#[derive(Debug)]
pub struct TextLayout {
    /// That of the widest line.
    pub width: f32,
    pub lines: Arc<[Line]>,
    /// The value of each of the text's digits.
    digits: SmallVec<[u8; 32]>,
}

/// Everything is placed from the left end of its baseline. See [`Typesetter::glyphs`].
#[derive(Debug)]
pub struct Line {
    pub width: f32,
    /// Where a plain zero was shaped: which of the text's digits goes there, and its origin.
    digit_places: Vec<(usize, Vec2)>,
    /// All but those.
    glyphs: Vec<Glyph>,
}

/// A text's lines, for each width that it has been wrapped to.
type Wrappings = Vec<(Option<f32>, Arc<[Line]>)>;

#[derive(Clone)]
pub struct Typesetter {
    fonts: Fonts,
    atlas: Atlas,
    digit_glyphs: [Glyph; 10],
    /// It changes whenever text that has been painted must be painted again.
    generation: u32,
    /// By their texts, mostly with a zero for each digit.
    cache: FxHashMap<String, Wrappings>,
    /// Such a text is made in this, so that a frame allocates nothing.
    spare_text: String,
    /// Characters that have been asked for, and that no font has.
    pub missing: BTreeSet<char>,
    /// Texts that have had to be made smaller in this frame. Those of a kept canvas count only when it is built.
    pub overflowing: Vec<String>,
}

impl Typesetter {
    /// `site_fonts` are tried, in order, for what the built-in typeface lacks.
    pub fn new(site_fonts: &[Arc<Vec<u8>>]) -> Typesetter {
        let mut fonts = Fonts::new(site_fonts);
        let mut atlas = Atlas::new();
        Typesetter {
            digit_glyphs: digit_glyphs(&mut fonts, &mut atlas),
            fonts,
            atlas,
            generation: 0,
            cache: FxHashMap::default(),
            spare_text: String::new(),
            missing: BTreeSet::new(),
            overflowing: Vec::new(),
        }
    }

    /// Puts these texts' characters in the atlas, so that no frame waits for it to be uploaded again.
    pub fn preload<'a>(&mut self, texts: impl Iterator<Item = &'a str>) {
        let mut characters: BTreeSet<char> = ('!'..='~').chain("°²×−".chars()).collect();
        characters.extend(texts.flat_map(str::chars).filter(|character| !character.is_ascii()));
        let spaced: String = characters.into_iter().flat_map(|character| [character, ' ']).collect();
        self.shape(&(spaced + "ff fi fl"), None);
    }

    /// Missing characters are noted only as a text is shaped, so this starts that count afresh.
    pub fn forget_layouts(&mut self) {
        self.cache.clear();
        self.missing.clear();
        self.generation += 1;
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn begin_frame(&mut self) {
        self.overflowing.clear();
        if self.atlas.is_full() {
            self.atlas = Atlas::new();
            self.digit_glyphs = digit_glyphs(&mut self.fonts, &mut self.atlas);
            self.generation += 1;
            self.cache.clear();
        }
        if self.cache.len() > MOST_CACHED_TEXTS {
            self.cache.clear();
        }
    }

    /// The atlas, with every glyph that has been laid out so far.
    pub fn texture(&mut self) -> Arc<Texture> {
        self.atlas.texture()
    }

    /// The width of the widest line, in ems.
    pub fn width(&mut self, text: &str) -> f32 {
        self.layout(text, None).width
    }

    /// Lines are broken to be no wider than `width_em` where they can be. A word is never broken without a soft hyphen.
    pub fn layout(&mut self, text: &str, width_em: Option<f32>) -> TextLayout {
        let mut with_zeros = std::mem::take(&mut self.spare_text);
        with_zeros.clear();
        with_zeros.extend(text.chars().map(|character| if character.is_ascii_digit() { '0' } else { character }));
        let mut lines = self.cached_lines(&with_zeros, width_em);
        self.spare_text = with_zeros;
        let digits: SmallVec<_> = text.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
        // Some digits take another form, as in a fraction.
        if lines.iter().map(|line| line.digit_places.len()).sum::<usize>() != digits.len() {
            lines = self.cached_lines(text, width_em);
        }
        TextLayout { width: lines.iter().map(|line| line.width).fold(0.0, f32::max), lines, digits }
    }

    /// Those of one of a layout's lines.
    pub fn glyphs(&self, layout: &TextLayout, line: &Line) -> impl Iterator<Item = Glyph> {
        let digit =
            |&(index, origin): &(usize, Vec2)| self.digit_glyphs[usize::from(layout.digits[index])].moved(origin);
        line.glyphs.iter().copied().chain(line.digit_places.iter().map(digit))
    }

    fn cached_lines(&mut self, text: &str, width_em: Option<f32>) -> Arc<[Line]> {
        let mut cached = self.cache.get(text).into_iter().flatten();
        if let Some((_, lines)) = cached.find(|(width, _)| *width == width_em) {
            return lines.clone();
        }
        let lines = self.shape(&with_minus_signs(text), width_em);
        self.cache.entry(text.into()).or_default().push((width_em, lines.clone()));
        lines
    }

    fn shape(&mut self, text: &str, width_em: Option<f32>) -> Arc<[Line]> {
        let buffer = self.fonts.shaped(text, width_em);
        let digits_before =
            |run: &LayoutRun| buffer.lines[..run.line_i].iter().map(|line| count_digits(line.text())).sum();
        buffer.layout_runs().map(|run| self.line(&run, digits_before(&run))).collect()
    }

    /// `digits_before` counts those of earlier paragraphs.
    fn line(&mut self, run: &LayoutRun, digits_before: usize) -> Line {
        let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
        let mut line = Line { width: run.line_w / EM_TEXELS, glyphs: Vec::new(), digit_places: Vec::new() };
        for shaped in run.glyphs {
            if shaped.glyph_id == MISSING_GLYPH {
                self.missing.extend(run.text[shaped.start..shaped.end].chars());
            }
            let Some(glyph) = self.atlas.glyph(&mut self.fonts, shaped) else { continue };
            let origin = origin_em(shaped, left);
            if glyph == self.digit_glyphs[0] && run.text[shaped.start..].starts_with('0') {
                line.digit_places.push((digits_before + count_digits(&run.text[..shaped.start]), origin));
            } else {
                line.glyphs.push(glyph.moved(origin));
            }
        }
        // The engine breaks a line at a soft hyphen, and leaves it to us to show one there.
        let end = run.glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
        if run.text[..end].ends_with(SOFT_HYPHEN) && end < run.text.len() && !run.rtl {
            let hyphen = self.layout("-", None);
            line.glyphs.extend(hyphen.lines[0].glyphs.iter().map(|glyph| glyph.moved(Vec2::X * line.width)));
            line.width += hyphen.width;
        }
        line
    }
}

impl Glyph {
    fn moved(self, by: Vec2) -> Glyph {
        Glyph { quad: Rect { corner: self.quad.corner + by, ..self.quad }, ..self }
    }
}

fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

fn digit_glyphs(fonts: &mut Fonts, atlas: &mut Atlas) -> [Glyph; 10] {
    let buffer = fonts.shaped("0123456789", None);
    let run = buffer.layout_runs().next().expect("it has a line");
    std::array::from_fn(|digit| atlas.glyph(fonts, &run.glyphs[digit]).expect("the built-in typeface has every digit"))
}

fn origin_em(glyph: &LayoutGlyph, line_left: f32) -> Vec2 {
    vec2(glyph.x - line_left, glyph.y) / EM_TEXELS + vec2(glyph.x_offset, -glyph.y_offset)
}

/// A hyphen that starts a number is set as a minus sign.
fn with_minus_signs(text: &str) -> String {
    let replace = |(index, character)| {
        let is_sign = character == '-'
            && text[index + 1..].starts_with(|next: char| next.is_ascii_digit())
            && !text[..index].ends_with(char::is_alphanumeric);
        if is_sign { '−' } else { character }
    };
    text.char_indices().map(replace).collect()
}
