//! Where a visit has got to, for a browser to keep, and the links that open a part of the exhibit.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::lesson::Outcome;
use super::{App, perform};
use crate::exhibit::opening_settings;
use crate::formats::error::ParseError;
use crate::formats::scenario::{Changes, differences};
use crate::formats::site::Site;
use crate::stations::{StationId, catalogue};

/// Of any one part of a link.
const LONGEST_NAME: usize = 100;
const LONGEST_SET: usize = 8000;

/// A page's query. None of it is trusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub lang: Option<String>,
    pub station: Option<String>,
    pub lesson: Option<String>,
    pub case: Option<String>,
    /// The keys of an `[[at]]` table.
    pub set: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Of this format, so that a later release can migrate it.
    version: u32,
    language: String,
    station: String,
    lesson: Option<LessonBookmark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LessonBookmark {
    name: String,
    step_index: usize,
    outcomes: Vec<Option<Outcome>>,
}

/// The place among `known` of a link's `key`.
fn find<'a>(key: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    ensure!(name.chars().count() <= LONGEST_NAME, "`{key}` has more than {LONGEST_NAME} letters");
    let place = known.clone().position(|other| other.eq_ignore_ascii_case(name));
    place.with_context(|| format!("the {key} `{name}` {}", ParseError::unknown(name, known)))
}

/// Staff may link a kiosk to a station that its menu leaves out.
fn offered_station(id: &str, site: &Site) -> Result<StationId> {
    let is_offered = |station: &StationId| station.is_offered(site, false);
    let offered: Vec<StationId> = StationId::VARIANTS.iter().copied().filter(is_offered).collect();
    Ok(offered[find("station", id, offered.iter().map(|station| station.spec().id))?])
}

impl Link {
    pub fn leads_somewhere(&self) -> bool {
        *self != Link { lang: self.lang.clone(), ..Link::default() }
    }

    /// Leaves the site's quiz only the case that it names, and makes its language the one that each visitor starts in.
    pub fn apply_to(&self, site: &mut Site) -> Result<()> {
        site.languages
            .sort_by_key(|language| self.lang.as_ref().is_none_or(|tag| !tag.eq_ignore_ascii_case(&language.tag)));
        if let Some(name) = &self.case {
            let index = find("case", name, site.cases.iter().map(|case| case.name.as_str()))?;
            site.cases = vec![site.cases[index].clone()];
        }
        Ok(())
    }
}

impl App {
    /// A wrong language does not keep the visitor from the place, nor a wrong place from the language.
    pub fn follow(&mut self, link: &Link) -> Result<()> {
        let spoken = link.lang.as_deref().map_or(Ok(()), |tag| self.choose_language(tag));
        self.go_where(link).and(spoken)
    }

    fn choose_language(&mut self, tag: &str) -> Result<()> {
        let languages = &self.visit.site.languages;
        let index = find("language", tag, languages.iter().map(|language| language.tag.as_str()))?;
        self.visit.exhibit.language = languages[index].clone();
        Ok(())
    }

    /// A lesson that is already under way carries on.
    fn go_where(&mut self, link: &Link) -> Result<()> {
        let visit = &mut self.visit;
        let site = visit.site.clone();
        if let Some(id) = link.station.as_deref().or(link.case.as_ref().map(|_| StationId::Quiz.spec().id)) {
            visit.go_to(offered_station(id, &site)?);
        }
        if let Some(name) = &link.lesson {
            let lesson = &site.lessons[find("lesson", name, site.lessons.iter().map(|lesson| lesson.name.as_str()))?];
            if visit.taught_lesson().is_none_or(|progress| progress.lesson.name != lesson.name) {
                visit.start_lesson(lesson.clone());
            }
        }
        if let Some(keys) = &link.set {
            let changes = self.changes(keys)?;
            self.visit.restart_at(self.visit.station);
            perform::set(&mut self.visit, &changes);
        }
        Ok(())
    }

    /// From the keys of an `[[at]]` table.
    pub fn changes(&self, keys: &str) -> Result<Changes> {
        ensure!(keys.len() <= LONGEST_SET, "`set` has more than {LONGEST_SET} letters");
        let changes = Changes::parse_keys(keys, &catalogue())?;
        changes.station().map(|id| offered_station(id, &self.visit.site)).transpose()?;
        Ok(changes)
    }

    /// To the lesson that is under way, or else to the present settings. A quiz's link has none, since they are its answer.
    pub fn link(&self) -> Link {
        let exhibit = &self.visit.exhibit;
        let spec = self.visit.station.spec();
        let link = Link { lang: Some(exhibit.language.tag.clone()), ..Link::default() };
        if let Some(progress) = self.visit.taught_lesson() {
            return Link { lesson: Some(progress.lesson.name.clone()), ..link };
        }
        if exhibit.hides_findings || !exhibit.arrangement.head_and_object {
            return Link { station: Some(spec.id.into()), ..link };
        }
        let mut usual = opening_settings();
        usual.viewing.enter(spec.preset);
        Link { set: Some(differences(&exhibit.settings, &usual, spec.id, &exhibit.state)), ..link }
    }

    /// Nothing until the introduction is over.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let visit = &self.visit;
        let lesson = visit.taught_lesson().map(|progress| LessonBookmark {
            name: progress.lesson.name.clone(),
            step_index: progress.step_index,
            outcomes: progress.first_outcomes.clone(),
        });
        let (language, station) = (visit.exhibit.language.tag.clone(), visit.station.spec().id.into());
        (lesson.is_some() || visit.lesson.is_none()).then_some(Bookmark { version: 1, language, station, lesson })
    }

    /// Whatever of it the site no longer has is left out.
    pub fn resume(&mut self, bookmark: &Bookmark) {
        let (lang, station) = (Some(bookmark.language.clone()), Some(bookmark.station.clone()));
        _ = self.follow(&Link { lang, station, ..Link::default() });
        let visit = &mut self.visit;
        let Some(LessonBookmark { name, step_index, outcomes }) = &bookmark.lesson else { return };
        let found =
            visit.site.lessons.iter().find(|lesson| lesson.name == *name && lesson.steps.len() == outcomes.len());
        let Some(lesson) = found.cloned() else { return };
        visit.start_lesson(lesson);
        (0..outcomes.len().min(*step_index)).for_each(|_| visit.move_step(1));
        if let Some(progress) = &mut visit.lesson {
            progress.first_outcomes.clone_from(outcomes);
        }
    }

    /// At the end of a lesson with no step skipped: the predictions that were right first time, and all of them.
    pub fn score(&self) -> Option<[usize; 2]> {
        let progress = self
            .visit
            .taught_lesson()
            .filter(|progress| progress.step().is_none() && progress.has_skipped_nothing())?;
        let count = |wanted| progress.first_outcomes.iter().filter(|&&outcome| outcome == Some(wanted)).count();
        let right = count(Outcome::RightPrediction);
        Some([right, right + count(Outcome::WrongPrediction)])
    }
}
