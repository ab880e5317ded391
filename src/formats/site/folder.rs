//! Reads a site's whole folder, from a disk or from a page's download.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Site;
use crate::formats::lesson::Lesson;
use crate::formats::{Catalogue, text};

/// Its errors name the file.
pub trait SiteFolder {
    /// The name and the path of each file of a subfolder that has this ending.
    fn listed(&self, subfolder: &str, ending: &str) -> Vec<(String, PathBuf)>;

    /// The path of a file beside the site's own, if there is one of this name.
    fn find(&self, name: &str) -> Option<PathBuf>;

    /// A text file, by a path that has been listed or found.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// A file that the site's file names, if it is within a limit.
    fn read_named(&self, name: &Path, limit_mb: u64) -> Result<Vec<u8>>;
}

impl Site {
    /// `file` is the site's own.
    pub fn read(folder: &impl SiteFolder, file: &Path, catalogue: &Catalogue) -> Result<Site> {
        let mut site = Site::built_in(catalogue);
        for (tag, path) in folder.listed("languages", "ftl") {
            parse(folder, &path, |source| site.add_language(&tag, source))?;
        }
        for (name, path) in folder.listed("lessons", "toml") {
            parse(folder, &path, |text| Ok(site.add_lesson(&name, text, catalogue)?))?;
        }
        for (name, path) in folder.listed("cases", "toml") {
            parse(folder, &path, |text| Ok(site.add_case(&name, text)?))?;
        }
        if let Some(path) = folder.find("introduction.toml") {
            let lesson = parse(folder, &path, |text| Ok(Lesson::parse_introduction("own-first", text, catalogue)?))?;
            site.introduction = Some(lesson.into());
        }
        parse(folder, file, |text| site.configure(text, catalogue, &|name, mb| folder.read_named(name, mb)))?;
        Ok(site)
    }
}

fn parse<T>(folder: &impl SiteFolder, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    text(&folder.read(path)?).and_then(parse).with_context(|| path.display().to_string())
}
