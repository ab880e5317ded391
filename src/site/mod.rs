//! What one installation has chosen: its title, languages, stations, lessons and time-outs.

mod file;
pub mod tally;

use std::path::PathBuf;

use crate::controls::Station;
use crate::language::{self, Language};
use crate::lesson::{self, Lesson, Reading};
use crate::parcel::{Parcel, Picture};

/// The data folder's name, beside a site file that names none.
pub const USUAL_DATA: &str = "data";
pub const EXAMPLE: &str = include_str!("../../assets/site.toml");

#[derive(Clone)]
pub struct Site {
    pub title: String,
    pub logo: Option<Parcel<Picture>>,
    /// A typeface for letters that ours lacks.
    pub font: Option<Vec<u8>>,
    /// It starts in the first.
    pub languages: Vec<Parcel<Language>>,
    pub stations: Vec<Station>,
    pub lessons: Vec<Lesson>,
    pub reading: Reading,
    pub large_text: bool,
    /// A kiosk counts down after this much stillness.
    pub idle_s: f32,
    pub countdown_s: f32,
    /// Whether a kiosk's spectator window has the teacher's panel.
    pub teacher_panel: bool,
    /// Holds logs, counts, recordings, avatars and photographs.
    pub data: PathBuf,
}

impl Default for Site {
    fn default() -> Self {
        let sound = "the built-in files are sound";
        Site {
            title: "O C U L A R I U M".into(),
            logo: None,
            font: None,
            languages: language::BUILT_IN.map(|(tag, source)| Language::pack(tag, &[source]).expect(sound)).into(),
            stations: Station::MENU.into(),
            lessons: lesson::BUILT_IN.map(|(name, text)| Lesson::parse("lesson", name, text).expect(sound)).into(),
            reading: Reading::Young,
            large_text: false,
            idle_s: 45.0,
            countdown_s: 10.0,
            teacher_panel: false,
            data: dirs::data_local_dir().unwrap_or_default().join("ocularium"),
        }
    }
}

impl Site {
    /// Every message in English, the lessons' too, for a translator to start from.
    pub fn template(&self) -> String {
        let mut source = language::ENGLISH.to_owned();
        for lesson in &self.lessons {
            source += &format!("\n## {}\n\n", lesson.name);
            for text in lesson.texts() {
                let escaped = text
                    .written
                    .replace('\n', " ")
                    .split_inclusive(['{', '}'])
                    .map(|piece| match piece.strip_suffix(['{', '}']) {
                        Some(before) => format!("{before}{{\"{}\"}}", &piece[before.len()..]),
                        None => piece.into(),
                    })
                    .collect::<String>();
                source += &format!("{} = {escaped}\n", text.id);
            }
        }
        source
    }
}
