//! The avatar creator and the pub, as stations.

use std::path::Path;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::actions::beside;
use super::panels::Action;
use super::{Errand, Exhibit};
use crate::controls::{IrisColour, Mood, Settings, Station};
use crate::rig::Rig;
use crate::tavern::avatar::{AGES, Avatar, Clothes, Hair, Region};
use crate::tavern::{Id, MOST_PEOPLE, Order, Tavern};

/// Counting the barman.
pub const REGULARS: usize = 7;
/// Of a photograph's side.
const NUDGE: f32 = 0.004;
const AGE_STEP: i8 = 4;
/// After "talk", pointing at someone names the partner for this long.
const NAMING_S: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CreatorPage {
    #[default]
    Photo,
    Colours,
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PeopleAction {
    Page(CreatorPage),
    NextPhoto,
    NoPhoto,
    NextMark,
    /// Moves the chosen mark or, in the pub, the selected person; y is down, or towards the visitor.
    Nudge(IVec2),
    Region(i8),
    Paint(u32),
    Clothes,
    Hair,
    Iris,
    Age(i8),
    Mood(i8),
    Send,
    Save,
    Open,

    Select(i8),
    Order(Order),
    Turn,
    Invite,
}

#[derive(Clone)]
pub struct People {
    pub draft: Avatar,
    pub page: CreatorPage,
    pub mark: usize,
    pub region: Region,
    pub tavern: Tavern,
    pub naming_s: f32,
    settled: Rig,
    /// The exhibit's own subject, while the large eye is someone else's.
    aside: Option<Settings>,
}

impl People {
    pub fn new(settled: &Rig, count: usize, seed: u64) -> People {
        People {
            draft: Avatar::default(),
            page: CreatorPage::Photo,
            mark: 0,
            region: Region::Top,
            tavern: Tavern::new(settled, count, seed),
            naming_s: 0.0,
            settled: settled.clone(),
            aside: None,
        }
    }
}

impl Exhibit {
    /// Empties the pub of all but `count` new regulars, and forgets every photograph.
    pub fn repeople(&mut self, count: usize) {
        self.people = People { aside: self.people.aside, ..People::new(&self.people.settled, count, self.rng.u64(..)) };
    }

    pub(super) fn set_aside_for(&mut self, station: Station) {
        let settings = &mut self.snapshot.settings;
        if let Some(before) = self.people.aside.take() {
            *settings = Settings {
                viewing: crate::controls::Viewing { iris: before.viewing.iris, ..settings.viewing },
                ..before
            };
        }
        if matches!(station, Station::Avatar | Station::Pub) {
            self.people.aside = Some(*settings);
            *settings = Settings { viewing: settings.viewing, object_shown: false, ..super::opening_settings() };
            self.flight = None;
        }
    }

    /// Here the keys that would move the object move a mark or a person.
    pub(super) fn key_in_station(&self, action: Action) -> Action {
        match action {
            _ if self.snapshot.settings.viewing.shows_head() => action,
            Action::Set(parameter, degrees) if parameter.key == "pursuit_direction_deg" => {
                Action::People(PeopleAction::Nudge(Vec2::from_angle(-degrees.to_radians() as f32).round().as_ivec2()))
            }
            Action::Nearer(_) | Action::Recall | Action::Send(_) | Action::Use(_) | Action::ChangeGlasses => {
                Action::Nothing
            }
            _ => action,
        }
    }

    pub(super) fn act_on_people(&mut self, action: PeopleAction) {
        let People { draft, page, mark, region, tavern, naming_s, .. } = &mut self.people;
        let words = &self.snapshot.words;
        self.menus.message.clear();
        match action {
            PeopleAction::Page(chosen) => *page = chosen,
            PeopleAction::NextPhoto => self.errands.push(Errand::NextPhoto),
            PeopleAction::NoPhoto => draft.photo = None,
            PeopleAction::NextMark => *mark = (*mark + 1) % 3,
            PeopleAction::Nudge(way) if self.snapshot.settings.viewing.station == Station::Pub => tavern.nudge(way),
            PeopleAction::Nudge(way) => {
                if let Some((mark, at)) = draft.photo.as_ref().map(|photo| (*mark, photo.marks[*mark])) {
                    self.move_mark(mark, at + way.as_vec2() * NUDGE);
                }
            }
            PeopleAction::Region(way) => *region = beside(&Region::ALL, region, way),
            PeopleAction::Paint(colour) => draft.paint(*region, colour),
            PeopleAction::Clothes => draft.wear(beside(&[Clothes::Trousers, Clothes::Dress], &draft.clothes, 1)),
            PeopleAction::Hair => draft.hair = beside(&Hair::ALL, &draft.hair, 1),
            PeopleAction::Iris => draft.iris = beside(&IrisColour::ALL, &draft.iris, 1),
            PeopleAction::Age(way) => {
                draft.age_years =
                    draft.age_years.saturating_add_signed(way * AGE_STEP).clamp(*AGES.start(), *AGES.end())
            }
            PeopleAction::Mood(way) => draft.mood = beside(&Mood::ALL, &draft.mood, way),
            PeopleAction::Save => self.errands.push(Errand::SaveAvatar(draft.clone())),
            PeopleAction::Open => self.errands.push(Errand::OpenAvatar),
            PeopleAction::Send | PeopleAction::Invite => {
                self.menus.message = match tavern.invite((action == PeopleAction::Send).then(|| draft.clone())) {
                    Ok(()) if action == PeopleAction::Send => words.say("sent-to-pub").into(),
                    Ok(()) => String::new(),
                    Err(_) => words.fill("pub-full", &[("most", &MOST_PEOPLE)]),
                }
            }
            PeopleAction::Select(way) => tavern.select_beside(way),
            PeopleAction::Order(order) => {
                *naming_s = if order == Order::Talk { NAMING_S } else { 0.0 };
                tavern.order(order);
            }
            PeopleAction::Turn => tavern.turn(),
        }
    }

    pub(super) fn move_mark(&mut self, mark: usize, to: Vec2) {
        self.people.mark = mark;
        self.people.draft.photo.iter_mut().for_each(|photo| photo.marks[mark] = to.clamp(Vec2::ZERO, Vec2::ONE));
        self.people.draft.match_skin_to_photo();
    }

    pub(super) fn take_photo(&mut self, path: &Path) {
        if self.site.stations.contains(&Station::Avatar) {
            self.act(Action::Station(Station::Avatar));
            self.errands.push(Errand::Open(path.into()));
        }
    }

    pub(super) fn point_at_person(&mut self, id: Id) {
        match std::mem::take(&mut self.people.naming_s) > 0.0 {
            true => self.people.tavern.talk_to(id),
            false => self.people.tavern.selected = id,
        }
    }

    pub(super) fn point_at_floor(&mut self, point: Vec3) {
        self.people.tavern.send_to(self.snapshot.placement.room_from_floor().inverse().transform_point3(point).xz());
    }

    /// Runs the pub, or dresses the head as the draft. Returns whether the eyes have been run too.
    pub(super) fn tend_people(&mut self, seconds: f32) -> bool {
        let snapshot = &mut self.snapshot;
        let (station, People { draft, tavern, naming_s, .. }) = (snapshot.settings.viewing.station, &mut self.people);
        snapshot.placement.closeness = if station == Station::Pub { 0.5 } else { 1.0 };
        (snapshot.draft, snapshot.tableau) = ((station == Station::Avatar).then(|| draft.clone()), None);
        if station == Station::Pub {
            let visitor = snapshot.placement.room_from_floor().inverse().transform_point3(snapshot.viewer.position);
            *naming_s -= seconds;
            tavern.advance(seconds, visitor, |state| snapshot.record(state));
            snapshot.tableau = Some(tavern.tableau(visitor));
        }
        if let Some(avatar) =
            snapshot.draft.as_ref().or(snapshot.tableau.as_ref().map(|tableau| &tableau.figures[0].avatar))
        {
            let settings = &mut snapshot.settings;
            (settings.subject, settings.viewing.iris, settings.object_shown) = (avatar.subject(), avatar.iris, false);
            avatar.mood.apply(&mut settings.asked);
        }
        station == Station::Pub
    }
}
