//! The typeface, and those that stand in for what it lacks. The PC's own fonts are never used, so that every
//! display and every node of a cluster sets text alike.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{
    Align, Attrs, Buffer, FeatureTag, FontFeatures, FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap,
};

use super::{EM_TEXELS, LINE_EM};

const TYPEFACE: &[u8] = include_bytes!("../../../assets/fonts/AtkinsonHyperlegibleNext-Medium.ttf");
const FALLBACKS: &[&[u8]] = &[
    include_bytes!("../../../assets/fonts/NotoSans-Regular.ttf"),
    // A web page has these two only for a site of its own.
    #[cfg(not(target_arch = "wasm32"))]
    include_bytes!("../../../assets/fonts/NotoSansArabic-Regular.ttf"),
    #[cfg(not(target_arch = "wasm32"))]
    include_bytes!("../../../assets/fonts/NotoSansDevanagari-Regular.ttf"),
];

pub struct Fonts {
    pub system: FontSystem,
    pub rasteriser: SwashCache,
}

impl Fonts {
    /// The engine falls back through fonts of the same weight in the order that they were loaded.
    pub fn new(site_fonts: &[Arc<Vec<u8>>]) -> Fonts {
        let mut database = Database::new();
        let typeface = database.load_font_source(Source::Binary(Arc::new(TYPEFACE)))[0];
        let family = database.face(typeface).expect("the built-in typeface is sound").families[0].0.clone();
        database.set_sans_serif_family(family);
        for font in site_fonts {
            database.load_font_source(Source::Binary(font.clone()));
        }
        for &font in FALLBACKS {
            database.load_font_source(Source::Binary(Arc::new(font)));
        }
        Fonts::from_database(database)
    }

    /// Its sizes are in the atlas's texels.
    pub fn shaped(&mut self, text: &str, width_em: Option<f32>) -> Buffer {
        let mut buffer = Buffer::new_empty(Metrics::relative(EM_TEXELS, LINE_EM));
        buffer.set_wrap(Wrap::Word);
        buffer.set_size(width_em.map(|width| width * EM_TEXELS), None);
        buffer.set_text(text.trim_end(), &attributes(), Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(&mut self.system, false);
        buffer
    }

    fn from_database(database: Database) -> Fonts {
        Fonts { system: FontSystem::new_with_locale_and_db("en".into(), database), rasteriser: SwashCache::new() }
    }
}

impl Clone for Fonts {
    fn clone(&self) -> Fonts {
        Fonts::from_database(self.system.db().clone())
    }
}

fn attributes() -> Attrs<'static> {
    let mut tabular_digits = FontFeatures::new();
    tabular_digits.enable(FeatureTag::new(b"tnum"));
    Attrs::new().weight(Weight::MEDIUM).font_features(tabular_digits)
}

/// Whether the bytes are a TrueType or OpenType font, or a collection of them.
pub fn is_font(bytes: &Arc<Vec<u8>>) -> bool {
    !Database::new().load_font_source(Source::Binary(bytes.clone())).is_empty()
}
