//! Large things that a snapshot names by their hash, so that each travels to a cluster's nodes once.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::texture::Texture;

pub const LARGEST_PICTURE_MB: u64 = 32;
const MOST_MEGAPIXELS: u64 = 64;

pub type Hash = [u8; 32];

pub fn hash(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes).into()
}

pub trait Contents: Sized {
    fn open(bytes: &[u8]) -> Result<Self>;
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Parcel<T> {
    hash: Hash,
    /// Missing only between arriving and being unpacked.
    #[serde(skip)]
    inside: Option<Arc<(Vec<u8>, T)>>,
}

impl<T: Contents> Parcel<T> {
    pub fn new(bytes: Vec<u8>) -> Result<Parcel<T>> {
        let contents = T::open(&bytes)?;
        Ok(Parcel { hash: hash(&bytes), inside: Some(Arc::new((bytes, contents))) })
    }

    pub fn packed(&self) -> (Hash, &[u8]) {
        (self.hash, &self.inside.as_ref().expect("it has been unpacked").0)
    }

    #[cfg(feature = "cluster")]
    pub fn unpack<'a>(
        &mut self,
        known: impl IntoIterator<Item = &'a Parcel<T>>,
        new: &std::collections::HashMap<Hash, Vec<u8>>,
    ) -> Result<()>
    where
        T: 'a,
    {
        *self = match known.into_iter().find(|known| known.hash == self.hash) {
            Some(known) => known.clone(),
            None => Parcel::new(new.get(&self.hash).context("a frame came without its parcel")?.clone())?,
        };
        Ok(())
    }
}

impl<T> std::ops::Deref for Parcel<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inside.as_ref().expect("it has been unpacked").1
    }
}

impl<T> Clone for Parcel<T> {
    fn clone(&self) -> Self {
        Parcel { hash: self.hash, inside: self.inside.clone() }
    }
}

impl<T> PartialEq for Parcel<T> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl<T> std::fmt::Debug for Parcel<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Parcel({:02x?})", &self.hash[..4])
    }
}

/// A logo or a photograph.
pub struct Picture(pub Arc<Texture>);

impl Contents for Picture {
    fn open(bytes: &[u8]) -> Result<Picture> {
        Ok(Picture(Arc::new(Texture::new(decode(bytes)?.into_rgba8(), true))))
    }
}

impl Picture {
    /// From a user's PNG or JPEG: upright, no larger than `side` pixels, and without its camera's notes.
    pub fn shrunk(bytes: &[u8], side: u32) -> Result<Parcel<Picture>> {
        let (mut picture, mut packed) = (decode(bytes)?, std::io::Cursor::new(Vec::new()));
        if picture.width().max(picture.height()) > side {
            picture = picture.thumbnail(side, side);
        }
        match picture.has_alpha() {
            true => picture.into_rgba8().write_to(&mut packed, image::ImageFormat::Png)?,
            false => picture
                .into_rgb8()
                .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut packed, 92))?,
        }
        Parcel::new(packed.into_inner())
    }

    /// Its width over its height.
    pub fn aspect(&self) -> f32 {
        self.0.image.width() as f32 / self.0.image.height() as f32
    }
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder().context("it is not a PNG or JPEG picture; save it as one")?;
    let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
    ensure!(
        u64::from(width) * u64::from(height) <= MOST_MEGAPIXELS * 1_000_000,
        "it is {width} by {height} pixels, over the limit of {MOST_MEGAPIXELS} megapixels; make it smaller"
    );
    let mut picture = DynamicImage::from_decoder(decoder).context("the picture is damaged")?;
    picture.apply_orientation(orientation);
    Ok(picture)
}
