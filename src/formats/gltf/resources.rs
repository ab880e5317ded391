//! Fetches a glTF file's buffers and images: from its binary chunk, from `data:` URIs, or through the caller.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use image::DynamicImage;

use super::compression::MESHOPT;

/// Returns the bytes of an external file, given its percent-decoded path.
pub type Load<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// Every buffer of the file, in order. `blob` is a GLB file's binary chunk.
pub fn read_buffers(root: &gltf::json::Root, mut blob: Option<Vec<u8>>, load: Load) -> Result<Vec<Vec<u8>>> {
    let mut buffers = Vec::new();
    for (index, buffer) in root.buffers.iter().enumerate() {
        // A buffer with meshopt's extension only stands for the data that is to be decoded.
        if buffer.extensions.as_ref().is_some_and(|all| MESHOPT.iter().any(|&name| all.others.contains_key(name))) {
            buffers.push(Vec::new());
            continue;
        }
        let mut bytes = match &buffer.uri {
            None => blob.take().context("missing binary portion of binary glTF")?,
            Some(uri) => read_uri(uri, load)?,
        };
        // The declared length may count padding that the data leaves out.
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        let expected = buffer.byte_length.0;
        ensure!(bytes.len() as u64 >= expected, "buffer {index} has {} bytes, and should have {expected}", bytes.len());
        buffers.push(bytes);
    }
    Ok(buffers)
}

/// Decodes a PNG, a JPEG or a WebP, which are told apart by their contents.
pub fn read_image(source: &gltf::Image, buffers: &[Vec<u8>], load: Load) -> Result<DynamicImage> {
    let encoded: Cow<[u8]> = match source.source() {
        gltf::image::Source::View { view, .. } => {
            let buffer = &buffers[view.buffer().index()];
            let end = view.offset().saturating_add(view.length());
            Cow::Borrowed(buffer.get(view.offset()..end).context("the image runs past the end of its buffer")?)
        }
        gltf::image::Source::Uri { uri, .. } => Cow::Owned(read_uri(uri, load)?),
    };
    Ok(image::load_from_memory(&encoded)?)
}

fn read_uri(uri: &str, load: Load) -> Result<Vec<u8>> {
    if let Some(rest) = uri.strip_prefix("data:") {
        let digits = rest.split_once(";base64,").map_or(rest, |(_media_type, digits)| digits);
        return Ok(STANDARD_PAD_INDIFFERENT.decode(digits)?);
    }
    let path = match uri.strip_prefix("file://").or(uri.strip_prefix("file:")) {
        Some(path) => path,
        None if uri.contains(':') => bail!("unsupported URI scheme"),
        None => uri,
    };
    let path = urlencoding::decode(path).with_context(|| format!("the path `{path}` is not UTF-8"))?;
    load(&path)
}
