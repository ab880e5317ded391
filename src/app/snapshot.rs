//! Small plain data that determines the picture.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::action::Action;
use super::lesson::LessonProgress;
use super::visit::Visit;
use crate::exhibit::panels::{Figure, Panel};
use crate::exhibit::{Exhibit, Thing, object};
use crate::formats::hashed::{Blob, Hash, Hashed};
use crate::formats::language::Phrase;
use crate::formats::picture::Picture;
use crate::stations::StationView;
use crate::ui::Kind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub exhibit: Exhibit,
    pub station: StationView,
    /// The console is the first.
    pub panels: Arc<[Panel<Action>]>,
    /// The action of the control that the keyboard is on.
    pub focused: Option<Action>,
    /// How long the ghost hand has been showing the grab.
    pub grab_hint_s: Option<f32>,
    pub title: Arc<str>,
    pub logo: Option<Hashed<Picture>>,
    /// Hangs over the head.
    pub banner: Arc<str>,
    /// The index of the introduction's step.
    pub introduction_step: Option<usize>,
    /// A lesson's words, or the introduction's.
    pub caption: Arc<str>,
    /// What is being said, outside a lesson. A screen has it in its console.
    pub subtitle: Arc<str>,
    /// Stays in view wherever the visitor looks.
    pub alert: Phrase,
    pub lesson: Option<LessonStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonStatus {
    pub step_index: usize,
    pub is_done: bool,
}

/// A snapshot's texts. They are made along with the panels, and shared by every snapshot until then.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signs {
    title: Arc<str>,
    banner: Arc<str>,
    caption: Arc<str>,
    subtitle: Arc<str>,
}

impl Signs {
    pub fn of(visit: &Visit) -> Signs {
        let language = &visit.exhibit.language;
        let caption = visit.lesson.as_ref().map(|progress| progress.text(visit.menus.reading, language));
        Signs {
            title: visit.site.title.as_str().into(),
            banner: visit.simulation.notice(language).as_str().into(),
            caption: caption.unwrap_or_default().into(),
            subtitle: visit.subtitle().unwrap_or_default().into(),
        }
    }
}

impl Visit {
    pub fn snapshot(&self) -> Snapshot {
        let status =
            |lesson: &LessonProgress| LessonStatus { step_index: lesson.step_index, is_done: lesson.outcome.is_some() };
        let overdue_s = self
            .lesson
            .as_ref()
            .and_then(|progress| progress.overdue_s(&self.exhibit))
            .filter(|_| !self.exhibit.is_held(Thing::Object) && !object::is_in_flight(&self.exhibit));
        let Signs { title, banner, caption, subtitle } = self.panels.signs.clone();
        Snapshot {
            exhibit: self.exhibit.clone(),
            station: self.stations.view(self.station),
            panels: self.panels.shown.clone(),
            focused: self.panels.focused(),
            grab_hint_s: self.hands.hint.shown_s.or(overdue_s),
            title,
            logo: self.site.logo.clone(),
            banner,
            introduction_step: self
                .lesson
                .as_ref()
                .filter(|progress| progress.is_introduction)
                .map(|progress| progress.step_index),
            caption,
            subtitle,
            alert: Phrase::new(),
            lesson: self.taught_lesson().map(status),
        }
    }
}

impl Snapshot {
    /// The large things that it names by their hashes. One may come more than once.
    pub fn blobs(&self) -> Vec<&dyn Blob> {
        let mut pictures = self.station.pictures();
        pictures.extend(&self.logo);
        for widget in self.panels.iter().flat_map(|panel| &panel.layout.widgets) {
            if let Kind::Figure { figure: Figure::Photo(photo) | Figure::Illustrated(photo), .. } = &widget.kind {
                pictures.push(photo);
            }
        }
        let mut blobs: Vec<&dyn Blob> = vec![&self.exhibit.language];
        blobs.extend(pictures.into_iter().map(|picture| picture as &dyn Blob));
        blobs
    }

    /// After it has been deserialised, finds its blobs in the last snapshot or among new bytes.
    #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
    pub fn resolve(&self, last: Option<&Snapshot>, received: &HashMap<Hash, Vec<u8>>) -> Result<()> {
        let mut known = last.map_or(Vec::new(), Snapshot::blobs);
        for blob in self.blobs() {
            blob.resolve(&known, received)?;
            known.push(blob);
        }
        Ok(())
    }

    /// How many people the station shows, and the id of the one who is selected.
    pub fn people(&self) -> (usize, Option<u32>) {
        match &self.station {
            StationView::Pub(view) => (view.crowd.guests.len(), Some(view.selected().id)),
            _ => (0, None),
        }
    }
}
