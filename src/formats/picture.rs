//! A logo or a photograph.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::hashed::{Contents, Hashed};
use crate::scene::texture::Texture;

pub const LARGEST_PICTURE_MB: u64 = 32;
const MOST_MEGAPIXELS: u64 = 64;
const JPEG_QUALITY: u8 = 92;

pub struct Picture {
    pub texture: Arc<Texture>,
}

impl Contents for Picture {
    fn open(bytes: &[u8]) -> Result<Picture> {
        Ok(Picture { texture: Arc::new(Texture::new(decode(bytes)?.into_rgba8(), true)) })
    }
}

impl Picture {
    /// From a PNG or a JPEG: upright, no larger than `side` pixels, and without its metadata.
    pub fn from_user_file(bytes: &[u8], side: u32) -> Result<Hashed<Picture>> {
        let mut image = decode(bytes)?;
        if image.width().max(image.height()) > side {
            image = image.thumbnail(side, side);
        }
        encode(image)
    }

    /// A small black portrait.
    pub fn blank() -> Hashed<Picture> {
        encode(DynamicImage::new_rgb8(3, 4)).expect("a blank picture can be encoded")
    }

    /// Its width over its height.
    pub fn aspect(&self) -> f32 {
        self.texture.image.width() as f32 / self.texture.image.height() as f32
    }
}

fn encode(image: DynamicImage) -> Result<Hashed<Picture>> {
    let mut bytes = Cursor::new(Vec::new());
    if image.has_alpha() {
        image.into_rgba8().write_to(&mut bytes, ImageFormat::Png)?;
    } else {
        image.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    }
    Hashed::new(bytes.into_inner())
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder().context("it is not a PNG or JPEG picture; save it as one")?;
    let (width, height) = decoder.dimensions();
    ensure!(
        u64::from(width) * u64::from(height) <= MOST_MEGAPIXELS * 1_000_000,
        "it is {width} by {height} pixels, over the limit of {MOST_MEGAPIXELS} megapixels; make it smaller"
    );
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder).context("the picture is damaged")?;
    image.apply_orientation(orientation);
    Ok(image)
}
