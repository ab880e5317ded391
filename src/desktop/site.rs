//! Opens a site's file, and the languages, lessons, cases, introduction and recordings beside it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{files, voices};
use crate::formats::site::{Site, SiteFolder};
use crate::stations::catalogue;

/// For a run with no site's file.
pub fn built_in() -> Site {
    Site { data: dirs::data_local_dir().unwrap_or_default().join("ocularium"), ..Site::built_in(&catalogue()) }
}

pub fn load(path: &Path) -> Result<Site> {
    let folder = files::folder_of(path);
    let mut site = Site::read(&OnDisk(folder), path, &catalogue())?;
    voices::add_recordings(&folder.join("voice"), &mut site)?;
    site.data = files::resolve(folder, &site.data);
    let heads = site.heads.iter_mut().map(|head| &mut head.file);
    for file in heads.chain(site.people.iter_mut().map(|person| &mut person.file)) {
        *file = files::resolve(folder, file);
    }
    Ok(site)
}

struct OnDisk<'a>(&'a Path);

impl SiteFolder for OnDisk<'_> {
    fn listed(&self, subfolder: &str, ending: &str) -> Vec<(String, PathBuf)> {
        files::listed(&self.0.join(subfolder), &[ending])
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.join(name)).filter(|path| path.exists())
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        files::read_bytes(path, files::LARGEST_TEXT_MB, Ok)
    }

    fn read_named(&self, name: &Path, limit_mb: u64) -> Result<Vec<u8>> {
        files::read_bytes(&files::resolve(self.0, name), limit_mb, Ok)
    }
}
