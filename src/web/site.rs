//! A site's files, as `scripts/web` gathers them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use crate::exhibit::draw::own_models::OwnModels;
use crate::formats::gltf;
use crate::formats::site::{Site, SiteFolder};
use crate::stations::catalogue;

#[derive(Deserialize)]
struct Gathered {
    /// The name of the site's own file, if there is one.
    site: Option<String>,
    /// In base 64, by their paths from its folder.
    files: BTreeMap<String, String>,
}

impl Gathered {
    fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(BASE64_STANDARD.decode(self.files.get(path).with_context(|| format!("there is no {path}"))?)?)
    }

    /// A glTF file's own resources lie under its path.
    fn model(&self, file: &Path) -> Result<Vec<gltf::Part>> {
        let path = format!("named/{}", file.display());
        gltf::parse(&self.bytes(&path)?, &|name| self.bytes(&format!("{path}/{name}")))
    }
}

impl SiteFolder for Gathered {
    /// Only files with the right ending have been gathered.
    fn listed(&self, subfolder: &str, _: &str) -> Vec<(String, PathBuf)> {
        let name = |path: &str| Some(path.strip_prefix(subfolder)?.strip_prefix('/')?.rsplit_once('.')?.0.to_owned());
        self.files.keys().filter_map(|path| Some((name(path)?, path.into()))).collect()
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        self.files.contains_key(name).then(|| name.into())
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.bytes(&path.to_string_lossy())
    }

    fn read_named(&self, name: &Path, _: u64) -> Result<Vec<u8>> {
        self.bytes(&format!("named/{}", name.display()))
    }
}

/// With its own heads and people.
pub fn load(json: &str) -> Result<(Site, OwnModels)> {
    let gathered: Gathered = serde_json::from_str(json)?;
    let Some(file) = &gathered.site else { return Ok((Site::built_in(&catalogue()), OwnModels::default())) };
    let mut site = Site::read(&gathered, Path::new(file), &catalogue())?;
    for (_, path) in gathered.listed("fonts", "ttf") {
        site.fonts.push(gathered.read(&path)?.into());
    }
    let own = OwnModels::load(&site, &|file| gathered.model(file))?;
    Ok((site, own))
}
