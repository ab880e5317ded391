//! Shapes, orders and wraps text in any script, and keeps its glyphs in an atlas.

mod atlas;
mod fonts;
#[cfg(test)]
mod tests;

pub use atlas::Glyph;
pub use fonts::is_font;

use std::collections::BTreeSet;
use std::sync::Arc;

use cosmic_text::{Align, Buffer, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap};
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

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
/// Readings give new texts all day, so the cache is emptied when it has this many.
const MOST_CACHED_TEXTS: usize = 512;

/// Sizes are in ems.
#[derive(Debug, Default)]
pub struct TextLayout {
    /// That of the widest line.
    pub width: f32,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Line {
    pub width: f32,
    /// Placed from the left end of the baseline.
    pub glyphs: Vec<Glyph>,
}

/// A text's layouts, each with the width that it was wrapped to.
type Layouts = Vec<(Option<f32>, Arc<TextLayout>)>;

#[derive(Clone)]
pub struct Typesetter {
    fonts: Fonts,
    atlas: Atlas,
    /// It changes whenever text that has been painted must be painted again.
    generation: u32,
    cache: FxHashMap<String, Layouts>,
    /// Characters that have been asked for, and that no font has.
    pub missing: BTreeSet<char>,
    /// Texts that have had to be made smaller in this frame. Those of a kept canvas count only when it is built.
    pub overflowing: Vec<String>,
}

impl Typesetter {
    /// `site_fonts` are tried, in order, for what the built-in typeface lacks.
    pub fn new(site_fonts: &[Arc<Vec<u8>>]) -> Typesetter {
        Typesetter {
            fonts: Fonts::new(site_fonts),
            atlas: Atlas::new(),
            generation: 0,
            cache: FxHashMap::default(),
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
    pub fn layout(&mut self, text: &str, width_em: Option<f32>) -> Arc<TextLayout> {
        let mut cached = self.cache.get(text).into_iter().flatten();
        if let Some((_, layout)) = cached.find(|(width, _)| *width == width_em) {
            return layout.clone();
        }
        let layout = Arc::new(self.shape(&with_minus_signs(text), width_em));
        self.cache.entry(text.into()).or_default().push((width_em, layout.clone()));
        layout
    }

    fn shape(&mut self, text: &str, width_em: Option<f32>) -> TextLayout {
        let mut buffer = Buffer::new_empty(Metrics::relative(EM_TEXELS, LINE_EM));
        buffer.set_wrap(Wrap::Word);
        buffer.set_size(width_em.map(|width| width * EM_TEXELS), None);
        buffer.set_text(text.trim_end(), &fonts::attributes(), Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(&mut self.fonts.system, false);
        let lines: Vec<Line> = buffer.layout_runs().map(|run| self.line(&run)).collect();
        TextLayout { width: lines.iter().map(|line| line.width).fold(0.0, f32::max), lines }
    }

    fn line(&mut self, run: &LayoutRun) -> Line {
        let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
        let mut line = Line { width: run.line_w / EM_TEXELS, glyphs: Vec::with_capacity(run.glyphs.len()) };
        for shaped in run.glyphs {
            if shaped.glyph_id == MISSING_GLYPH {
                self.missing.extend(run.text[shaped.start..shaped.end].chars());
            }
            if let Some(glyph) = self.atlas.glyph(&mut self.fonts, shaped) {
                line.glyphs.push(glyph.moved(origin_em(shaped, left)));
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
