//! The avatar creator: the visitor makes a person, perhaps from a photograph.

mod controls;
mod draw;

use glam::{IVec2, Vec2, vec2, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::effect::StorageRequest;
use crate::exhibit::draw::Painter;
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Context, Event, Exhibit, LargeEye, Request, RoomShot, figure};
use crate::formats::avatar::{ADULTS, AGES, Avatar, Build, Clothes, HEIGHTS_CM, Hair, Region};
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::settings::{IrisColour, Mood};
use crate::ui::next_in;

/// How far an arrow moves a mark, as a share of the photograph's side.
const NUDGE: f32 = 0.004;
const AGE_STEP_YEARS: i8 = 4;
const HEIGHT_STEP_CM: i8 = 3;
/// The messages that name a photograph's marks.
const MARKS: [&str; 3] = ["mark-left", "mark-right", "mark-mouth"];

#[derive(Clone)]
pub struct Creator {
    draft: Avatar,
    page: Page,
    /// The mark that the arrows move.
    mark: usize,
    /// The region that the swatches paint.
    region: Region,
    /// A kiosk keeps nobody's face.
    can_save: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Page {
    #[serde(rename = "person")]
    Person,
    #[serde(rename = "body")]
    Body,
    #[serde(rename = "colours")]
    Colours,
    #[serde(rename = "photo")]
    Photo,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CreatorAction {
    Page(Page),
    NextPhoto,
    RemovePhoto,
    NextMark,
    /// Y is down.
    NudgeMark(IVec2),
    DragMark(usize),
    ChooseRegion(i8),
    Paint(u32),
    ChooseFace(i8),
    ChooseHair(i8),
    ChooseClothes(i8),
    ChooseBuild(i8),
    ChooseHeight(i8),
    NextIris,
    ChooseAge(i8),
    ChooseMood(i8),
    Send,
    Save,
    Open,
}

impl Creator {
    fn move_mark(&mut self, mark: usize, to: Vec2) {
        self.mark = mark;
        if let Some(photo) = &mut self.draft.photo {
            photo.marks[mark] = to.clamp(Vec2::ZERO, Vec2::ONE);
        }
        self.draft.match_skin_to_photo();
    }

    fn nudge_mark(&mut self, way: IVec2) {
        if let Some(photo) = &self.draft.photo {
            self.move_mark(self.mark, photo.marks[self.mark] + way.as_vec2() * NUDGE);
        }
    }
}

impl Station for Creator {
    const SPEC: Spec = Spec {
        arrangement: Arrangement {
            head_and_object: false,
            large_eye: LargeEye::Hidden,
            room_shot: RoomShot {
                camera_m: vec3(-0.35, 0.0, 1.6),
                middle_m: vec3(-0.5, -0.22, -1.5),
                size_m: vec2(2.9, 2.05),
            },
            ..Arrangement::USUAL
        },
        shots: &[Shot::Room],
        has_details: false,
        has_late_assets: true,
        ..Spec::new("avatar")
    };
    type OwnAction = CreatorAction;
    type View = Avatar;

    fn new(start: &Start) -> Self {
        Creator {
            draft: Avatar { clothes: Clothes::Shirt, age_years: 41, ..Avatar::default() },
            page: Page::Person,
            mark: 0,
            region: Region::Top,
            can_save: !start.is_kiosk,
        }
    }

    fn view(&self) -> Avatar {
        self.draft.clone()
    }

    fn shots(&self, _: &Exhibit) -> &'static [Shot] {
        if self.draft.photo.is_some() { Self::SPEC.shots } else { &[Shot::Room, Shot::Face] }
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<CreatorAction>>> {
        controls::console(self, exhibit)
    }

    fn side_panels(&self, exhibit: &Exhibit, _: bool) -> Vec<(Slot, Control<Action<CreatorAction>>)> {
        Vec::from_iter(controls::photograph(self, exhibit).map(|panel| (Slot::WholeSide, panel)))
    }

    fn act(&mut self, action: CreatorAction, context: &mut Context) {
        let draft = &mut self.draft;
        context.exhibit.status.clear();
        match action {
            CreatorAction::Page(page) => self.page = page,
            CreatorAction::NextPhoto => context.requests.push(Request::Storage(StorageRequest::OpenNextPhoto)),
            CreatorAction::RemovePhoto => draft.photo = None,
            CreatorAction::NextMark => self.mark = (self.mark + 1) % MARKS.len(),
            CreatorAction::NudgeMark(way) => self.nudge_mark(way),
            CreatorAction::DragMark(_) => {}
            CreatorAction::ChooseRegion(way) => self.region = next_in(Region::VARIANTS, &self.region, way),
            CreatorAction::Paint(colour) => draft.paint(self.region, colour),
            CreatorAction::ChooseFace(way) => {
                draft.take_after(next_in(&ADULTS.map(|adult| adult.face), &draft.face, way))
            }
            CreatorAction::ChooseHair(way) => draft.hair = next_in(Hair::VARIANTS, &draft.hair, way),
            CreatorAction::ChooseClothes(way) => draft.wear(next_in(Clothes::VARIANTS, &draft.clothes, way)),
            CreatorAction::ChooseBuild(way) => draft.build = next_in(Build::VARIANTS, &draft.build, way),
            CreatorAction::ChooseHeight(way) => {
                let height_cm = draft.height_cm.saturating_add_signed(way * HEIGHT_STEP_CM);
                draft.height_cm = height_cm.clamp(*HEIGHTS_CM.start(), *HEIGHTS_CM.end());
            }
            CreatorAction::NextIris => draft.iris = next_in(IrisColour::VARIANTS, &draft.iris, 1),
            CreatorAction::ChooseAge(way) => {
                let age_years = draft.age_years.saturating_add_signed(way * AGE_STEP_YEARS);
                draft.age_years = age_years.clamp(*AGES.start(), *AGES.end());
            }
            CreatorAction::ChooseMood(way) => draft.mood = next_in(Mood::VARIANTS, &draft.mood, way),
            CreatorAction::Send => context.requests.push(Request::Broadcast(Event::AvatarFinished(draft.clone()))),
            CreatorAction::Save => context.requests.push(Request::Storage(StorageRequest::SaveAvatar(draft.clone()))),
            CreatorAction::Open => context.requests.push(Request::Storage(StorageRequest::OpenNextAvatar)),
        }
    }

    fn drag(&mut self, action: CreatorAction, place: Vec2, _: &mut Exhibit) {
        if let CreatorAction::DragMark(mark) = action {
            self.move_mark(mark, place);
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        match event {
            Event::Nudged(way) => self.act(CreatorAction::NudgeMark(*way), context),
            Event::PhotoOpened(picture) => {
                self.draft.use_photo(picture.clone());
                self.page = Page::Photo;
            }
            Event::AvatarOpened(avatar) => self.draft = avatar.clone(),
            _ => {}
        }
    }

    fn update(&mut self, _: f32, exhibit: &mut Exhibit) {
        figure::take_as_subject(&self.draft, exhibit);
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        self.page = Page::Photo;
        show(self, exhibit);
        self.draft.use_photo(Picture::blank());
        for &page in Page::VARIANTS {
            self.page = page;
            // There are more regions than values of any other kind.
            for &region in Region::VARIANTS {
                self.region = region;
                self.mark = (self.mark + 1) % MARKS.len();
                self.draft.face = next_in(&ADULTS.map(|adult| adult.face), &self.draft.face, 1);
                self.draft.build = next_in(Build::VARIANTS, &self.draft.build, 1);
                self.draft.clothes = next_in(Clothes::VARIANTS, &self.draft.clothes, 1);
                self.draft.hair = next_in(Hair::VARIANTS, &self.draft.hair, 1);
                self.draft.iris = next_in(IrisColour::VARIANTS, &self.draft.iris, 1);
                self.draft.mood = next_in(Mood::VARIANTS, &self.draft.mood, 1);
                show(self, exhibit);
            }
        }
        for message in ["sent-to-pub", "not-saved", "not-loaded", "none-saved"] {
            exhibit.status = exhibit.language.text(message).into();
            show(self, exhibit);
        }
    }

    fn draw_subject(draft: &Avatar, painter: &mut Painter) {
        draw::close_up(draft, painter);
    }

    fn draw(draft: &Avatar, painter: &mut Painter) {
        draw::preview(draft, painter);
    }

    fn pictures(draft: &Avatar) -> Vec<&Hashed<Picture>> {
        draft.photo.iter().map(|photo| &photo.picture).collect()
    }
}
