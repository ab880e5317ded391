//! Reads a site's file, its languages and its lessons.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use strum::VariantArray;
use toml::Spanned;

use super::{OwnHead, OwnPerson, Site};
use crate::formats::Catalogue;
use crate::formats::avatar::{AGES, HEIGHTS_CM};
use crate::formats::case::{Case, Exam};
use crate::formats::error::ParseError;
use crate::formats::id_of;
use crate::formats::language::{self, Language};
use crate::formats::lesson::{Lesson, Reading};
use crate::formats::picture::{LARGEST_PICTURE_MB, Picture};
use crate::random::Choose;
use crate::scene::text::is_font;
use crate::settings::{FaceId, Person};

const LOGO_PIXELS: u32 = 1024;
const LARGEST_FONT_MB: u64 = 64;
const LONGEST_TITLE: usize = 200;
const USUAL_PATIENTS: usize = 5;
const MOST_OWN_PEOPLE: usize = 20;
const MOST_PATIENTS: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<Spanned<String>>,
    logo: Option<PathBuf>,
    font: Option<Fonts>,
    language: Option<Spanned<String>>,
    languages: Option<Vec<Spanned<String>>>,
    stations: Option<Vec<Spanned<String>>>,
    lessons: Option<Vec<Spanned<String>>>,
    cases: Option<Spanned<Vec<Spanned<String>>>>,
    exam: Option<Spanned<ExamTable>>,
    #[serde(default)]
    reading: Reading,
    #[serde(default)]
    large_text: bool,
    #[serde(default)]
    reduced_motion: bool,
    volume: Option<Spanned<f32>>,
    sound_device: Option<String>,
    introduction: Option<bool>,
    idle_s: Option<Spanned<f32>>,
    countdown_s: Option<Spanned<f32>>,
    #[serde(default)]
    teacher_panel: bool,
    data: Option<PathBuf>,
    face: Option<Spanned<String>>,
    #[serde(default)]
    head: Vec<OwnHead>,
    #[serde(default)]
    person: Vec<Spanned<OwnPerson>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExamTable {
    #[serde(default)]
    seed: u64,
    patients: Option<usize>,
    cases: Option<Vec<Spanned<String>>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`font` must be a file's name, or a list of them")]
enum Fonts {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

/// Returns the bytes of a file that the site's file names, if it is within a limit in megabytes.
type Load<'a> = &'a dyn Fn(&Path, u64) -> Result<Vec<u8>>;

impl Site {
    /// With a built-in language's tag, `source` need only have the messages that it rewords.
    pub(super) fn add_language(&mut self, tag: &str, source: &str) -> Result<()> {
        let namesake = self.languages.iter().find(|language| language.tag.eq_ignore_ascii_case(tag));
        let tag = &namesake.map_or(tag, |language| &language.tag).to_owned();
        let built_in = language::BUILT_IN.iter().find(|(other, _)| *other == tag).map_or("", |(_, source)| source);
        let language = Language::from_sources(tag, &[built_in, &source.replace("\r\n", "\n")])?;
        replace_or_add(&mut self.languages, language, |language| &language.tag);
        Ok(())
    }

    /// It takes the place of any lesson of the same name.
    pub(super) fn add_lesson(&mut self, name: &str, text: &str, catalogue: &Catalogue) -> Result<(), ParseError> {
        // A prefix of its own keeps the built-in translations off an edited copy. Names in other alphabets may be
        // alike once they are plain, so those are numbered.
        let is_namesake = |lesson: &&Arc<Lesson>| {
            lesson.title.id.starts_with("own-") && Lesson::plain_name(&lesson.name) == Lesson::plain_name(name)
        };
        let prefix = match self.lessons.iter().filter(is_namesake).count() {
            0 => "own".into(),
            earlier => format!("own-{}", earlier + 1),
        };
        let lesson = Lesson::parse(&prefix, name, text, catalogue)?;
        replace_or_add(&mut self.lessons, Arc::new(lesson), |lesson| &lesson.name);
        Ok(())
    }

    /// It takes the place of any case of the same name.
    pub fn add_case(&mut self, name: &str, text: &str) -> Result<(), ParseError> {
        let mut case = Case::parse("own-complaint", name, text)?;
        // Names in other alphabets may be alike once they are plain.
        while self.cases.iter().any(|other| other.complaint.id == case.complaint.id) {
            case.complaint.id += "-2";
        }
        replace_or_add(&mut self.cases, Arc::new(case), |case| &case.name);
        Ok(())
    }

    /// With more patients than cases, each case comes round again.
    fn exam(&self, text: &str, table: Spanned<ExamTable>) -> Result<Exam, ParseError> {
        let ExamTable { seed, patients, cases: names } = table.get_ref();
        let mut cases = match names {
            Some(names) => chosen(text, names, &self.cases, |case| &case.name)?,
            None => self.cases.clone(),
        };
        let patients = patients.unwrap_or(names.as_ref().map_or(USUAL_PATIENTS, Vec::len));
        if cases.is_empty() || !(1..=MOST_PATIENTS).contains(&patients) {
            let advice = format!("an exam needs a case, and from 1 to {MOST_PATIENTS} `patients`");
            return Err(ParseError::at(text, table.span(), advice));
        }
        fastrand::Rng::with_seed(*seed).mix(&mut cases);
        Ok(Exam { seed: *seed, cases: cases.into_iter().cycle().take(patients).collect() })
    }

    /// Applies a site's file, which chooses among the languages and the lessons that have been added.
    pub fn configure(&mut self, text: &str, catalogue: &Catalogue, load: Load) -> Result<()> {
        let file: File = ParseError::parse_toml(text)?;
        if let Some(title) = file.title {
            if title.get_ref().chars().count() > LONGEST_TITLE {
                return Err(ParseError::at(
                    text,
                    title.span(),
                    format!("give a title of at most {LONGEST_TITLE} letters"),
                )
                .into());
            }
            self.title = title.into_inner();
        }
        if let Some(path) = file.logo {
            let logo = Picture::from_user_file(&load(&path, LARGEST_PICTURE_MB)?, LOGO_PIXELS);
            self.logo = Some(logo.with_context(|| path.display().to_string())?);
        }
        if let Some(fonts) = file.font {
            self.fonts = fonts.load(load)?;
        }
        self.choose_languages(text, file.language, file.languages)?;
        if let Some(ids) = file.stations {
            let listed = chosen(text, &ids, &catalogue.stations, |station| station.id)?;
            self.stations.retain(|&id| listed.iter().any(|station| station.id == id));
        }
        if let Some(names) = file.lessons {
            self.lessons = chosen(text, &names, &self.lessons, |lesson| &lesson.name)?;
        }
        self.exam = file.exam.map(|table| self.exam(text, table)).transpose()?;
        if let Some(names) = file.cases {
            self.cases = chosen(text, names.get_ref(), &self.cases, |case| &case.name)?;
            if self.cases.is_empty() {
                let advice =
                    "name a case in `cases`; for no quiz, delete this line and leave \"quiz\" out of `stations`";
                return Err(ParseError::at(text, names.span(), advice.into()).into());
            }
        }
        if let Some(idle_s) = file.idle_s {
            self.idle_s = seconds(text, idle_s)?;
        }
        if let Some(countdown_s) = file.countdown_s {
            self.countdown_s = seconds(text, countdown_s)?;
        }
        if let Some(volume) = file.volume {
            if !(0.0..=1.0).contains(volume.get_ref()) {
                return Err(
                    ParseError::at(text, volume.span(), "give a `volume` from 0 to 1, such as 0.5".into()).into()
                );
            }
            self.volume = volume.into_inner();
        }
        self.sound_device = file.sound_device;
        if let Some(data) = file.data {
            self.data = data;
        }
        self.people = people(text, file.person)?;
        self.heads = file.head;
        let own = self.heads.iter().enumerate().map(|(index, head)| (head.name.clone(), FaceId::Own(index)));
        let cast = Person::VARIANTS.iter().map(|&person| (id_of(person), FaceId::Cast(person)));
        let faces: Vec<(String, FaceId)> = own.chain(cast).collect();
        self.face = chosen(text, file.face.as_slice(), &faces, |(name, _)| name)?.pop().map(|(_, face)| face);
        if file.introduction == Some(false) {
            self.introduction = None;
        }
        self.reading = file.reading;
        self.large_text = file.large_text;
        self.reduced_motion = file.reduced_motion;
        self.teacher_panel = file.teacher_panel;
        Ok(())
    }

    fn choose_languages(
        &mut self,
        text: &str,
        first: Option<Spanned<String>>,
        offered: Option<Vec<Spanned<String>>>,
    ) -> Result<(), ParseError> {
        let mut languages = chosen(text, first.as_slice(), &self.languages, |language| &language.tag)?;
        let others = match offered {
            Some(tags) => chosen(text, &tags, &self.languages, |language| &language.tag)?,
            None => self.languages.clone(),
        };
        for language in others {
            replace_or_add(&mut languages, language, |language| &language.tag);
        }
        if !languages.is_empty() {
            self.languages = languages;
        }
        Ok(())
    }
}

impl Fonts {
    fn load(self, load: Load) -> Result<Vec<Arc<Vec<u8>>>> {
        let paths = match self {
            Fonts::One(path) => vec![path],
            Fonts::Several(paths) => paths,
        };
        let mut fonts = Vec::new();
        for path in paths {
            let font = Arc::new(load(&path, LARGEST_FONT_MB)?);
            ensure!(is_font(&font), "{}: it is not a TrueType or OpenType font", path.display());
            fonts.push(font);
        }
        Ok(fonts)
    }
}

fn people(text: &str, tables: Vec<Spanned<OwnPerson>>) -> Result<Vec<OwnPerson>, ParseError> {
    for (index, table) in tables.iter().enumerate() {
        let refuse = |advice: String| Err(ParseError::at(text, table.span(), advice));
        let OwnPerson { age_years, height_cm, .. } = *table.get_ref();
        for (key, value, range) in [("age_years", age_years, AGES), ("height_cm", height_cm, HEIGHTS_CM)] {
            let (least, most) = range.into_inner();
            if !(f64::from(least)..=f64::from(most)).contains(&value) {
                return refuse(format!("give this person's `{key}` from {least} to {most}"));
            }
        }
        if index == MOST_OWN_PEOPLE {
            return refuse(format!("a site can have {MOST_OWN_PEOPLE} people of its own"));
        }
    }
    Ok(tables.into_iter().map(Spanned::into_inner).collect())
}

fn seconds(text: &str, given: Spanned<f32>) -> Result<f32, ParseError> {
    if (1.0..=86_400.0).contains(given.get_ref()) {
        Ok(given.into_inner())
    } else {
        Err(ParseError::at(text, given.span(), "give a number of seconds from 1 to 86400".into()))
    }
}

fn replace_or_add<T>(all: &mut Vec<T>, new: T, name_of: fn(&T) -> &str) {
    match all.iter_mut().find(|old| name_of(old) == name_of(&new)) {
        Some(old) => *old = new,
        None => all.push(new),
    }
}

/// Those that are named, in that order.
fn chosen<T: Clone>(
    text: &str,
    names: &[Spanned<String>],
    all: &[T],
    name_of: fn(&T) -> &str,
) -> Result<Vec<T>, ParseError> {
    let mut chosen = Vec::new();
    for name in names {
        let exact = all.iter().find(|each| name_of(each) == name.get_ref());
        let Some(found) = exact.or(all.iter().find(|each| name_of(each).eq_ignore_ascii_case(name.get_ref()))) else {
            let advice = ParseError::unknown(name.get_ref(), all.iter().map(name_of));
            return Err(ParseError::at(text, name.span(), format!("`{name}` {advice}")));
        };
        replace_or_add(&mut chosen, found.clone(), name_of);
    }
    Ok(chosen)
}
