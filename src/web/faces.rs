//! The cast's faces are bound in a worker, since a fine one takes a second, and come back as bytes.
//!
//! Those are the length of a [`Header`], that, the face without its textures, and then every texture's levels in turn.

use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;

use super::for_script;
use crate::anatomy::face::{Face, Head};
use crate::app::{Loaded, Upload};
use crate::exhibit::draw::faces::{CastFile, LoadedFace, Quality};
use crate::formats::{fetched, gltf, id_of};
use crate::scene::texture::Texture;

const LENGTH_BYTES: u32 = u32::BITS / 8;

#[derive(Serialize, Deserialize)]
struct Header {
    face_bytes: usize,
    /// The number of any texture that goes in each of the [`texture_places`].
    uses: Vec<Option<usize>>,
    textures: Vec<TextureShape>,
}

#[derive(Serialize, Deserialize)]
struct TextureShape {
    sizes: Vec<(u32, u32)>,
    srgb: bool,
}

fn texture_places(face: &mut Face) -> impl Iterator<Item = &mut Option<Arc<Texture>>> {
    face.surfaces.iter_mut().flat_map(|surface| [&mut surface.material.albedo, &mut surface.material.surface])
}

/// From one of the cast's files, for [`Unpacking`].
#[wasm_bindgen(js_name = bindFace)]
pub fn bind(file: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut face = Head::new(gltf::built_in(file), None).and_then(Face::new).map_err(for_script)?;
    let mut textures: Vec<Arc<Texture>> = Vec::new();
    let mut number = |texture: Arc<Texture>| {
        textures.iter().position(|other| Arc::ptr_eq(other, &texture)).unwrap_or_else(|| {
            textures.push(texture);
            textures.len() - 1
        })
    };
    let uses = texture_places(&mut face).map(|place| place.take().map(&mut number)).collect();
    let shape = |texture: &Arc<Texture>| TextureShape {
        sizes: texture.levels().map(RgbaImage::dimensions).collect(),
        srgb: texture.srgb,
    };
    let face = postcard::to_stdvec(&face)?;
    let header = Header { face_bytes: face.len(), uses, textures: textures.iter().map(shape).collect() };
    let header = postcard::to_stdvec(&header)?;
    let length = (header.len() as u32).to_le_bytes();
    let levels = textures.iter().flat_map(|texture| texture.levels()).map(|level| &level.as_raw()[..]);
    Ok([&length[..], &header, &face].into_iter().chain(levels).collect::<Vec<_>>().concat())
}

/// A bound face on its way into the core's memory. All at once, a fine one would hold the page up for a tenth of a second.
pub struct Unpacking {
    file: CastFile,
    header: Header,
    /// The face and each level, as far as they have been read.
    pieces: Vec<Vec<u8>>,
    /// The first use of new memory is most of the cost. This is used bit by bit, and then given up for the face to take.
    spare: Vec<u8>,
    unread: Uint8Array,
}

impl Unpacking {
    pub fn new(file: CastFile, bound: &Uint8Array) -> Result<Unpacking, JsError> {
        let mut length = [0; LENGTH_BYTES as usize];
        bound.subarray(0, LENGTH_BYTES).copy_to(&mut length);
        let end = LENGTH_BYTES + u32::from_le_bytes(length);
        let header: Header = postcard::from_bytes(&bound.subarray(LENGTH_BYTES, end).to_vec())?;
        let pieces = header.piece_bytes().map(Vec::with_capacity).collect();
        let spare = Vec::with_capacity(header.face_bytes);
        Ok(Unpacking { file, header, pieces, spare, unread: bound.subarray(end, bound.length()) })
    }

    /// Reads a frame's share, and returns whether that was the last.
    pub fn advance(&mut self, frame: Duration) -> bool {
        let mut allowed = Upload::bytes_in(frame);
        for (piece, bytes) in self.pieces.iter_mut().zip(self.header.piece_bytes()) {
            let start = piece.len();
            let count = allowed.min(bytes - start);
            if count > 0 {
                piece.resize(start + count, 0);
                self.unread.subarray(0, count as u32).copy_to(&mut piece[start..]);
                self.unread = self.unread.subarray(count as u32, self.unread.length());
                allowed -= count;
            }
        }
        self.spare.resize(self.pieces[0].len(), 0);
        self.unread.length() == 0
    }

    pub fn finish(self) -> Loaded {
        let Header { uses, textures, .. } = self.header;
        drop(self.spare);
        let mut face: Face = postcard::from_bytes(&self.pieces[0]).expect("this same program packed it");
        let mut levels = self.pieces.into_iter().skip(1);
        let texture = |TextureShape { sizes, srgb }| {
            let filled =
                |((width, height), bytes)| RgbaImage::from_raw(width, height, bytes).expect("all has been read");
            let mut mipmaps: Vec<RgbaImage> = sizes.into_iter().zip(&mut levels).map(filled).collect();
            Arc::new(Texture { image: mipmaps.remove(0), mipmaps, srgb })
        };
        let textures: Vec<_> = textures.into_iter().map(texture).collect();
        for (place, number) in texture_places(&mut face).zip(uses) {
            *place = number.map(|number| textures[number].clone());
        }
        Loaded::Face(LoadedFace::new(self.file, face).into())
    }
}

impl Header {
    fn piece_bytes(&self) -> impl Iterator<Item = usize> {
        let sizes = self.textures.iter().flat_map(|shape| &shape.sizes);
        std::iter::once(self.face_bytes).chain(sizes.map(|(width, height)| 4 * (width * height) as usize))
    }
}

/// From `assets`.
pub fn path(file: CastFile) -> String {
    format!("cast/{}{}.glb", id_of(file.person), if file.quality == Quality::Coarse { "-coarse" } else { "" })
}

/// For the first face, and for stills, which do not wait for a worker.
pub fn provided(file: CastFile) -> &'static [u8] {
    fetched::find(&path(file)).expect("a face is loaded only once it has been provided")
}
