//! Reads a site file, and the `languages` and `lessons` folders beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use super::{Site, USUAL_DATA};
use crate::controls::Station;
use crate::files;
use crate::language::{self, Language};
use crate::lesson::{Lesson, Reading};
use crate::mistake::Mistake;
use crate::parcel::{LARGEST_PICTURE_MB, Picture};

const LOGO_PIXELS: u32 = 1024;
const LARGEST_FONT_MB: u64 = 64;
const LONGEST_TITLE: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<Spanned<String>>,
    logo: Option<PathBuf>,
    font: Option<PathBuf>,
    language: Option<Spanned<String>>,
    languages: Option<Vec<Spanned<String>>>,
    stations: Option<Vec<Station>>,
    lessons: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    reading: Reading,
    #[serde(default)]
    large_text: bool,
    idle_s: Option<Spanned<f32>>,
    countdown_s: Option<Spanned<f32>>,
    #[serde(default)]
    teacher_panel: bool,
    data: Option<PathBuf>,
}

impl Site {
    pub fn load(path: &Path) -> Result<Site> {
        let (folder, mut site) = (files::folder_of(path), Site::default());
        for (tag, path) in files::listed(&folder.join("languages"), &["ftl"]) {
            // A site may reword a few messages of a built-in language.
            let built_in = language::BUILT_IN.iter().find(|(other, _)| *other == tag).map_or("", |(_, source)| source);
            let language =
                files::read(&path, |source| Language::pack(&tag, &[built_in, &source.replace("\r\n", "\n")]))?;
            replace_or_add(&mut site.languages, language, |language| &language.tag);
        }
        let mut namesakes = HashMap::new();
        for (name, path) in files::listed(&folder.join("lessons"), &["toml"]) {
            // Its own prefix keeps the built-in translations from speaking over an edited copy. Names in other
            // alphabets may be alike once they are plain, so those are numbered.
            let count: u32 = *namesakes.entry(Lesson::plain_name(&name)).and_modify(|count| *count += 1).or_insert(1);
            let prefix = if count == 1 { "own".into() } else { format!("own-{count}") };
            replace_or_add(
                &mut site.lessons,
                files::read(&path, |text| Lesson::parse(&prefix, &name, text))?,
                |lesson| &lesson.name,
            );
        }
        files::read(path, |text| site.with(text, folder))
    }

    fn with(self, text: &str, folder: &Path) -> Result<Site> {
        let file: File = Mistake::parse_toml(text)?;
        let seconds = |given: Option<Spanned<f32>>, usual| match given {
            Some(given) if !(1.0..=86_400.0).contains(given.get_ref()) => {
                Err(Mistake::at(text, given.span(), "give a number of seconds from 1 to 86400".into()))
            }
            given => Ok(given.map_or(usual, Spanned::into_inner)),
        };
        if let Some(title) = file.title.as_ref().filter(|title| title.get_ref().chars().count() > LONGEST_TITLE) {
            return Err(
                Mistake::at(text, title.span(), format!("give a title of at most {LONGEST_TITLE} letters")).into()
            );
        }
        let mut languages = chosen(text, file.language.as_slice(), &self.languages, |language| &language.tag)?;
        let others = file.languages.map_or(Ok(self.languages.clone()), |tags| {
            chosen(text, &tags, &self.languages, |language| &language.tag)
        })?;
        others.into_iter().for_each(|language| replace_or_add(&mut languages, language, |language| &language.tag));
        let font = |bytes: Vec<u8>| {
            ab_glyph::FontRef::try_from_slice(&bytes).ok().context("it is not a TrueType or OpenType font")?;
            Ok(bytes)
        };
        Ok(Site {
            title: file.title.map_or(self.title, Spanned::into_inner),
            logo: file
                .logo
                .map(|path| {
                    files::read_bytes(&folder.join(path), LARGEST_PICTURE_MB, |bytes| {
                        Picture::shrunk(&bytes, LOGO_PIXELS)
                    })
                })
                .transpose()?,
            font: file.font.map(|path| files::read_bytes(&folder.join(path), LARGEST_FONT_MB, font)).transpose()?,
            languages: if languages.is_empty() { self.languages } else { languages },
            stations: file.stations.map_or(self.stations, |listed| {
                Station::MENU.into_iter().filter(|station| listed.contains(station)).collect()
            }),
            lessons: file
                .lessons
                .map_or(Ok(self.lessons.clone()), |names| chosen(text, &names, &self.lessons, |lesson| &lesson.name))?,
            reading: file.reading,
            large_text: file.large_text,
            idle_s: seconds(file.idle_s, self.idle_s)?,
            countdown_s: seconds(file.countdown_s, self.countdown_s)?,
            teacher_panel: file.teacher_panel,
            data: folder.join(file.data.unwrap_or(USUAL_DATA.into())),
        })
    }
}

fn replace_or_add<T>(all: &mut Vec<T>, new: T, name: fn(&T) -> &String) {
    match all.iter_mut().find(|old| name(old) == name(&new)) {
        Some(old) => *old = new,
        None => all.push(new),
    }
}

/// Those that are named, in that order.
fn chosen<T: Clone>(
    text: &str,
    names: &[Spanned<String>],
    all: &[T],
    name: fn(&T) -> &String,
) -> Result<Vec<T>, Mistake> {
    let (known, mut chosen): (Vec<&str>, _) = (all.iter().map(|one| name(one).as_str()).collect(), Vec::new());
    for wanted in names {
        let unknown =
            || Mistake::at(text, wanted.span(), format!("`{wanted}` {}", Mistake::unknown(wanted.get_ref(), &known)));
        replace_or_add(
            &mut chosen,
            all.iter().find(|one| name(one) == wanted.get_ref()).ok_or_else(unknown)?.clone(),
            name,
        );
    }
    Ok(chosen)
}
