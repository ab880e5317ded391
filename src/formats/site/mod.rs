//! What one installation has chosen: its title, languages, stations, lessons and time-outs.

mod file;
mod folder;

pub use folder::SiteFolder;

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use crate::formats::Catalogue;
use crate::formats::avatar::Avatar;
use crate::formats::case::{self, Case, Exam};
use crate::formats::error::whole_list;
use crate::formats::hashed::Hashed;
use crate::formats::language::{self, Language};
use crate::formats::lesson::{self, Lesson, Reading, Text};
use crate::formats::picture::Picture;
use crate::formats::voice::Voices;
use crate::settings::{FaceId, IrisColour, Person};

/// The data folder's name, beside a site file that names none.
pub const USUAL_DATA: &str = "data";
pub const EXAMPLE: &str = include_str!("../../../assets/site.toml");

/// A head that a site adds to the cast.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnHead {
    pub name: String,
    /// A site's file gives it from its own folder.
    pub file: PathBuf,
    /// The two eyeballs' names, where the usual ones do not serve.
    #[serde(default, deserialize_with = "whole_list")]
    pub eye_nodes: Option<(String, String)>,
}

/// A whole skinned figure, who is one of the pub's guests.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnPerson {
    pub name: String,
    /// These two are as a head's.
    pub file: PathBuf,
    #[serde(default, deserialize_with = "whole_list")]
    pub eye_nodes: Option<(String, String)>,
    pub age_years: f64,
    pub height_cm: f64,
    pub iris: Option<IrisColour>,
}

impl OwnPerson {
    /// The one of the cast whose skeleton they take.
    pub fn frame(&self) -> Person {
        if self.height_cm < 170.0 { Person::Woman } else { Person::Man }
    }

    /// What the pub knows of them. `index` is their place in the site's list.
    pub fn avatar(&self, index: usize) -> Avatar {
        Avatar {
            own: Some(index),
            face: self.frame(),
            age_years: self.age_years as u8,
            height_cm: self.height_cm.round() as u8,
            iris: self.iris.unwrap_or(IrisColour::Brown),
            ..Avatar::default()
        }
    }
}

#[derive(Clone)]
pub struct Site {
    pub title: String,
    pub logo: Option<Hashed<Picture>>,
    /// For characters that the built-in typeface lacks, in order of preference.
    pub fonts: Vec<Arc<Vec<u8>>>,
    /// It starts in the first.
    pub languages: Vec<Hashed<Language>>,
    /// The ids of the optional stations that it offers.
    pub stations: Vec<&'static str>,
    pub lessons: Vec<Arc<Lesson>>,
    /// The quiz's. There is always one.
    pub cases: Vec<Arc<Case>>,
    pub exam: Option<Exam>,
    /// What a new visitor gets.
    pub introduction: Option<Arc<Lesson>>,
    pub heads: Vec<OwnHead>,
    pub people: Vec<OwnPerson>,
    /// The face that is shown until a visitor chooses one. With none, it follows the subject's age.
    pub face: Option<FaceId>,
    pub reading: Reading,
    pub large_text: bool,
    pub reduced_motion: bool,
    /// From 0 to 1: the loudest that a visitor can choose.
    pub volume: f32,
    /// Part of its name.
    pub sound_device: Option<String>,
    pub voices: Arc<Voices>,
    /// A kiosk counts down after this much stillness.
    pub idle_s: f32,
    pub countdown_s: f32,
    /// Whether a kiosk's spectator window has the teacher's panel.
    pub teacher_panel: bool,
    /// Holds logs, counts, marks, recordings, avatars and photographs. A site's file gives it from its own folder.
    pub data: PathBuf,
}

impl Site {
    /// With every station, and the built-in languages and lessons.
    pub fn built_in(catalogue: &Catalogue) -> Site {
        let valid = "the built-in files are valid";
        let language = |(tag, source)| Language::from_sources(tag, &[source]).expect(valid);
        let lesson =
            |(name, text)| Arc::new(Lesson::parse("lesson", name, text, catalogue).expect(valid).with_shared_texts());
        let mut site = Site {
            title: "O C U L A R I U M".into(),
            logo: None,
            fonts: Vec::new(),
            languages: language::BUILT_IN.map(language).into(),
            stations: catalogue
                .stations
                .iter()
                .filter(|station| station.is_optional)
                .map(|station| station.id)
                .collect(),
            lessons: lesson::BUILT_IN.map(lesson).into(),
            cases: case::BUILT_IN
                .iter()
                .map(|(name, text)| Case::parse("complaint", name, text).expect(valid).into())
                .collect(),
            exam: None,
            introduction: Some(
                Lesson::parse_introduction("first", lesson::INTRODUCTION, catalogue).expect(valid).into(),
            ),
            heads: Vec::new(),
            people: Vec::new(),
            face: None,
            reading: Reading::Young,
            large_text: false,
            reduced_motion: false,
            volume: 1.0,
            sound_device: None,
            voices: Arc::default(),
            idle_s: 45.0,
            countdown_s: 10.0,
            teacher_panel: false,
            data: USUAL_DATA.into(),
        };
        site.voices = Voices::built_in(&site).into();
        site
    }

    pub fn offers(&self, station: &str) -> bool {
        self.stations.contains(&station)
    }

    /// Its title, its messages, its lessons' texts and the names of its heads and people, in no order.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let messages = self.languages.iter().flat_map(|language| language.texts());
        let in_lessons = self
            .lessons
            .iter()
            .chain(&self.introduction)
            .flat_map(|lesson| lesson.texts())
            .chain(self.cases.iter().map(|case| &case.complaint))
            .map(|text| text.written.as_str());
        let names = self.heads.iter().map(|head| &head.name).chain(self.people.iter().map(|person| &person.name));
        messages.chain(in_lessons).chain(names.chain([&self.title]).map(String::as_str))
    }

    /// Every message in English, the lessons' too, for a translator to start from.
    pub fn template(&self) -> String {
        let mut source = language::ENGLISH.to_owned();
        for lesson in self.introduction.iter().chain(&self.lessons) {
            source += &format!("\n## {}\n\n", lesson.name);
            let mut texts: Vec<_> = lesson.texts().collect();
            texts.dedup_by_key(|text| &text.id);
            for text in texts {
                source += &format!("{} = {}\n", text.id, escaped_for_fluent(&text.written));
            }
        }
        source += "\n## What patients say\n\n";
        for Text { id, written } in self.cases.iter().map(|case| &case.complaint) {
            source += &format!("{id} = {}\n", escaped_for_fluent(written));
        }
        source
    }
}

fn escaped_for_fluent(text: &str) -> String {
    let escaped = |character| match character {
        '\n' => " ".to_owned(),
        '{' | '}' => format!("{{\"{character}\"}}"),
        _ => character.into(),
    };
    text.chars().map(escaped).collect()
}
