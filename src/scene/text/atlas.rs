//! Glyphs as distance fields, which stay sharp at any size, in one texture that grows as they are added.

use std::sync::Arc;

use cosmic_text::{CacheKey, CacheKeyFlags, LayoutGlyph, SwashImage, fontdb};
use etagere::{BucketedAtlasAllocator, size2};
use glam::{UVec2, uvec2, vec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use sdf_glyph_renderer::BitmapGlyph;

use super::fonts::Fonts;
use crate::scene::Rect;
use crate::scene::texture::Texture;

pub const EM_TEXELS: f32 = 48.0;
/// On either side of an edge. `FIELD_TEXELS` in `shaders/flat.wgsl` is twice this.
const SPREAD_TEXELS: u32 = 7;
const FIRST_SIDE: u32 = 1024;
/// This holds about 4,000 Chinese characters. When it is full, the atlas starts again.
const LARGEST_SIDE: u32 = 4096;
/// Only a damaged font has larger glyphs.
const LARGEST_GLYPH: u32 = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// In ems, with y down.
    pub quad: Rect,
    /// In texels, so that it stays true when the atlas grows.
    pub texels: Rect,
}

#[derive(Clone)]
pub struct Atlas {
    image: RgbaImage,
    allocator: BucketedAtlasAllocator,
    /// By font and glyph id. A space has nothing to draw.
    glyphs: FxHashMap<(fontdb::ID, u16), Option<Glyph>>,
    /// Nothing while it lacks some of the image's glyphs.
    texture: Option<Arc<Texture>>,
    is_full: bool,
}

impl Atlas {
    pub fn new() -> Atlas {
        Atlas {
            image: RgbaImage::new(FIRST_SIDE, FIRST_SIDE),
            allocator: BucketedAtlasAllocator::new(size2(FIRST_SIDE as i32, FIRST_SIDE as i32)),
            glyphs: FxHashMap::default(),
            texture: None,
            is_full: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn texture(&mut self) -> Arc<Texture> {
        self.texture.get_or_insert_with(|| Arc::new(Texture::new(self.image.clone(), false))).clone()
    }

    /// The glyph about its own origin. It is added if it is new.
    pub fn glyph(&mut self, fonts: &mut Fonts, shaped: &LayoutGlyph) -> Option<Glyph> {
        if let Some(&glyph) = self.glyphs.get(&(shaped.font_id, shaped.glyph_id)) {
            return glyph;
        }
        let unhinted = CacheKeyFlags::DISABLE_HINTING;
        let (key, ..) =
            CacheKey::new(shaped.font_id, shaped.glyph_id, EM_TEXELS, (0.0, 0.0), shaped.font_weight, unhinted);
        let bitmap = fonts.rasteriser.get_image_uncached(&mut fonts.system, key);
        let glyph = bitmap.and_then(|bitmap| self.add(&bitmap));
        self.glyphs.insert((shaped.font_id, shaped.glyph_id), glyph);
        glyph
    }

    fn add(&mut self, bitmap: &SwashImage) -> Option<Glyph> {
        let inked = uvec2(bitmap.placement.width, bitmap.placement.height);
        if inked.min_element() == 0 || inked.max_element() > LARGEST_GLYPH {
            return None;
        }
        // A coloured glyph has its coverage in the last of each texel's bytes.
        let texel_bytes = bitmap.data.len() / inked.element_product() as usize;
        let coverage: Vec<u8> = bitmap.data.chunks(texel_bytes.max(1)).map(|texel| texel[texel.len() - 1]).collect();
        let spread = SPREAD_TEXELS as usize;
        let padded = BitmapGlyph::from_unbuffered(&coverage, inked.x as usize, inked.y as usize, spread).ok()?;

        let size = inked + 2 * SPREAD_TEXELS;
        let place = self.allocate(size)?;
        for (index, outside) in (0..).zip(padded.render_sdf(spread)) {
            let inside = (127.5 - 127.5 * outside).round() as u8;
            self.image.put_pixel(place.x + index % size.x, place.y + index / size.x, Rgba([inside; 4]));
        }
        self.texture = None;
        let corner = vec2(bitmap.placement.left as f32, -bitmap.placement.top as f32) - SPREAD_TEXELS as f32;
        Some(Glyph {
            quad: Rect { corner: corner / EM_TEXELS, size: size.as_vec2() / EM_TEXELS },
            texels: Rect { corner: place.as_vec2(), size: size.as_vec2() },
        })
    }

    fn allocate(&mut self, size: UVec2) -> Option<UVec2> {
        loop {
            if let Some(allocation) = self.allocator.allocate(size2(size.x as i32, size.y as i32)) {
                return Some(uvec2(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32));
            }
            let side = 2 * self.image.width();
            if side > LARGEST_SIDE {
                self.is_full = true;
                return None;
            }
            let mut larger = RgbaImage::new(side, side);
            image::imageops::replace(&mut larger, &self.image, 0, 0);
            self.image = larger;
            self.allocator.grow(size2(side as i32, side as i32));
        }
    }
}
