//! Reading users' files within limits, and saving without harm to what was there.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::gltf::{self, Part};
use crate::formats::scenario::Scenario;
use crate::formats::text;
use crate::stations::catalogue;

pub const LARGEST_TEXT_MB: u64 = 16;

/// Reads no more than the limit, since a device or a zipped entry may have no end.
pub fn read_within(source: impl Read, limit_mb: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((limit_mb << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit_mb << 20, "it is larger than the limit of {limit_mb} MB");
    Ok(bytes)
}

/// Any error names the file.
pub fn read_bytes<T>(path: &Path, limit_mb: u64, parse: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
    let attempt = || parse(read_within(std::fs::File::open(path)?, limit_mb)?);
    attempt().with_context(|| path.display().to_string())
}

pub fn read<T, E: Into<anyhow::Error>>(path: &Path, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
    read_bytes(path, LARGEST_TEXT_MB, |bytes| parse(text(&bytes)?).map_err(Into::into))
}

pub fn read_scenario(path: &Path) -> Result<Scenario> {
    read(path, |text| Scenario::parse(text, &catalogue()))
}

/// A glTF file, with any buffers and images beside it.
pub fn read_model(path: &Path) -> Result<Vec<Part>> {
    let load = |name: &str| read_bytes(&folder_of(path).join(name), gltf::LARGEST_MB, Ok);
    read_bytes(path, gltf::LARGEST_MB, |bytes| gltf::parse(&bytes, &load)).context("cannot use a model")
}

/// Renames a file to the first free `NAME.old1`, `NAME.old2` and so on.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("old{number}")));
    let free = names.find(|name| !name.exists()).expect("the names have no end");
    std::fs::rename(path, &free).with_context(|| format!("cannot rename {}", path.display()))?;
    Ok(free)
}

/// What paths inside a file are relative to.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files with these endings in a folder that may not exist, in order, each with its name less the ending.
pub fn listed(folder: &Path, endings: &[&str]) -> Vec<(String, PathBuf)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let wanted = paths.filter(|path| {
        path.extension().is_some_and(|ending| endings.iter().any(|other| ending.eq_ignore_ascii_case(other)))
    });
    let named = wanted.map(|path| (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), path));
    // Editors and Macs leave hidden files beside the real ones.
    let mut files: Vec<_> = named.filter(|(name, _)| !name.starts_with(['.', '~'])).collect();
    files.sort();
    files
}

/// The file has either its old contents or its new ones, whatever happens.
pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let attempt = || -> Result<()> {
        std::fs::create_dir_all(folder_of(path))?;
        // Made like any other file, so that it has the usual permissions.
        let mut draft = tempfile::Builder::new().make_in(folder_of(path), |draft| std::fs::File::create_new(draft))?;
        draft.write_all(bytes.as_ref())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// A file of `../shared/samples`, or nothing, having said so.
#[cfg(test)]
pub fn sample(name: &str) -> Option<Vec<u8>> {
    let bytes = std::fs::read(format!("{}/../shared/samples/{name}", env!("CARGO_MANIFEST_DIR"))).ok();
    if bytes.is_none() {
        // Written past the test harness, which would hide it.
        writeln!(std::io::stderr(), "skipped: there is no sample {name}").unwrap();
    }
    bytes
}
