//! The pub: a room full of people, one of whom lends their eyes to the large eye and the readings.

mod controls;
mod crowd;
mod finds;
mod light;
mod marks;
mod people;
mod props;
mod room;
mod shadows;
#[cfg(test)]
mod tests;
mod vantage;

pub use crowd::{Guest, MOST_PEOPLE, Order};

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Affine3A, FloatExt, Vec3, Vec3Swizzles, vec2, vec3};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::head;
use crate::exhibit::draw::looks::Looks;
use crate::exhibit::draw::{Painter, magnified};
use crate::exhibit::figure::held;
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Context, Event, Exhibit, LargeEye, Room, RoomShot, Target, figure, readouts};
use crate::formats::avatar::Avatar;
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::input::Pose;
use crate::maths::easing;
use crate::scene::Scene;
use crate::settings::Mood;
use crate::speech::Mouth;
use crowd::{Activity, Crowd, CrowdView};
use finds::{Find, Search};
use vantage::Vantage;

/// Counting the barman.
pub const REGULARS: usize = 9;
/// If nobody has done what is sought for this long, someone is prompted to.
const PROMPTING_S: f32 = 12.0;
/// After "talk", pointing at someone names the partner for this long.
const CHOOSING_PARTNER_S: f32 = 5.0;
/// A ray meets a person within this distance of an upright line, which ends this far below their eyes.
const PERSON_RADIUS_M: f32 = 0.26;
const BELOW_EYES_M: f32 = 0.1;
const LONGEST_RAY_M: f32 = 20.0;
const PANNING_S: f32 = 0.6;

#[derive(Clone)]
pub struct Pub {
    crowd: Crowd,
    /// Of the site's own people.
    own_names: Arc<[String]>,
    /// As of the last update.
    view: Arc<PubView>,
    /// The one before, which no snapshot still has. The next is made in its memory.
    spare_view: Arc<PubView>,
    search: Search,
    /// How long it is since anyone did what is sought.
    unshown_s: f32,
    /// Whose eyes the exhibit has.
    lender: Option<crowd::Id>,
    /// Whether the visitor has picked anyone yet.
    has_chosen: bool,
    /// While the visitor sees through the selected person's eyes.
    vantage: Option<Vantage>,
    /// How much longer pointing at someone names a partner to talk to.
    choosing_partner_s: f32,
    /// How far a screen's camera has gone to the side.
    pan_m: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PubView {
    pub crowd: CrowdView,
    /// From the pub to the visitor's floor, while they see through the selected person's eyes.
    vantage: Option<Affine3A>,
    shows_gazes: bool,
}

impl PubView {
    pub fn selected(&self) -> &Guest {
        &self.crowd.guests[0]
    }

    pub fn room_from_pub(&self, exhibit: &Exhibit) -> Affine3A {
        exhibit.placement.room_from_floor() * self.vantage.unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PubAction {
    NextFind,
    /// Selects someone who shows what is sought.
    Show,
    SeeThrough,
    ShowGazes,
    Select(i8),
    Order(Order),
    Turn,
    Invite,
    /// Starts again with this many people, for `bench`.
    Fill(usize),
}

impl Pub {
    /// Returns whether there was room.
    fn invite(&mut self, avatar: Option<Avatar>, exhibit: &mut Exhibit) -> bool {
        let has_room = self.crowd.invite(avatar).is_ok();
        if !has_room {
            exhibit.status = exhibit.language.format("pub-full", &[("most", &MOST_PEOPLE)]);
        }
        has_room
    }

    /// Someone who is doing what is sought, or else the nearest who could, who is then prompted to.
    fn example(&mut self, may_be_selected: bool) -> Option<crowd::Id> {
        let sought = self.search.sought;
        let guests = &self.view.crowd.guests[usize::from(!may_be_selected)..];
        if let Some(guest) = guests.iter().find(|guest| sought.is_under_way(guest)) {
            return Some(guest.id);
        }
        let id = guests.iter().find(|guest| sought.suits(guest) && !guest.is_leaving)?.id;
        self.crowd.prompt(id, sought.order());
        Some(id)
    }

    /// Keeps what is sought going on somewhere.
    fn update_search(&mut self, seconds: f32) {
        let crowd = &self.view.crowd;
        self.search.watch(crowd);
        let is_shown = crowd.guests.iter().any(|guest| self.search.sought.is_under_way(guest));
        self.unshown_s = if is_shown || self.search.measured().is_some() { 0.0 } else { self.unshown_s + seconds };
        if self.unshown_s > PROMPTING_S {
            self.unshown_s = 0.0;
            self.example(false);
        }
    }
}

/// How far to the side a screen's camera must go, to have someone well within its shot.
fn pan_m(guest: &Guest, shot: &RoomShot) -> f32 {
    let place = guest.posture.position;
    let within_m = 0.27 * shot.size_m.x * (shot.camera_m.z - place.y) / (shot.camera_m.z - shot.middle_m.z);
    place.x - place.x.clamp(-within_m, within_m)
}

/// How far along a ray it meets someone, if it does.
fn distance_to(guest: &Guest, origin: Vec3, direction: Vec3) -> Option<f32> {
    let eyes_m = guest.posture.eyes_m();
    let along_in_plan = (eyes_m - origin).xz().dot(direction.xz()) / direction.xz().length_squared().max(1e-6);
    let passing_m = origin.y + direction.y * along_in_plan;
    let nearest = eyes_m.with_y(passing_m.clamp(0.0, eyes_m.y - BELOW_EYES_M));
    let along = (nearest - origin).dot(direction);
    (nearest.distance(origin + direction * along) < PERSON_RADIUS_M).then_some(along)
}

impl Station for Pub {
    const SPEC: Spec = Spec {
        arrangement: Arrangement {
            room: Room::Pub,
            head_and_object: false,
            large_eye: LargeEye::Inset,
            drives_eyes: true,
            closeness: 0.5,
            room_shot: RoomShot {
                camera_m: vec3(0.0, 0.0, 1.2),
                middle_m: vec3(0.0, -0.72, -3.0),
                size_m: vec2(5.5, 3.3),
            },
            ..Arrangement::USUAL
        },
        shots: &[Shot::Room, Shot::Eyes, Shot::LargeEye],
        has_late_assets: true,
        ..Spec::new("pub")
    };
    type OwnAction = PubAction;
    type View = Arc<PubView>;

    fn new(start: &Start) -> Self {
        let own = start.site.people.iter().enumerate().map(|(index, person)| person.avatar(index)).collect();
        let crowd = Crowd::with_guests(REGULARS, own, start.seed);
        let own_names = start.site.people.iter().map(|person| person.name.clone()).collect();
        let view = PubView { crowd: crowd.view(Vec3::ZERO), vantage: None, shows_gazes: false };
        Pub {
            crowd,
            own_names,
            spare_view: view.clone().into(),
            view: view.into(),
            search: Search::default(),
            unshown_s: 0.0,
            lender: None,
            has_chosen: false,
            vantage: None,
            choosing_partner_s: 0.0,
            pan_m: 0.0,
        }
    }

    fn view(&self) -> Arc<PubView> {
        self.view.clone()
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<PubAction>>> {
        controls::console(self, exhibit)
    }

    fn side_panels(&self, exhibit: &Exhibit, _: bool) -> Vec<(Slot, Control<Action<PubAction>>)> {
        Vec::from_iter(readouts::responses(exhibit, false))
    }

    fn hash_readings(&self, _: &Exhibit, state: &mut impl Hasher) {
        let selected = self.view.selected();
        (selected.id, selected.activity as u8, selected.mood as u8).hash(state);
        (self.search.sought as u8, self.search.measured().map(f64::to_bits)).hash(state);
        (self.choosing_partner_s > 0.0, self.has_chosen, self.view.vantage.is_some()).hash(state);
    }

    fn act(&mut self, action: PubAction, context: &mut Context) {
        context.exhibit.status.clear();
        match action {
            PubAction::NextFind => self.search.go_on(),
            PubAction::Show => self.crowd.selected = self.example(true).unwrap_or(self.crowd.selected),
            PubAction::SeeThrough => {
                self.vantage = self.vantage.is_none().then(|| Vantage::new(self.view.selected()));
                context.exhibit.fade_in = 0.0;
            }
            PubAction::ShowGazes => Arc::make_mut(&mut self.view).shows_gazes ^= true,
            PubAction::Select(way) => self.crowd.select_next(way),
            PubAction::Order(order) => {
                self.choosing_partner_s = if order == Order::Talk { CHOOSING_PARTNER_S } else { 0.0 };
                self.crowd.order(order);
            }
            PubAction::Turn => self.crowd.turn(),
            PubAction::Invite => _ = self.invite(None, context.exhibit),
            PubAction::Fill(count) => self.crowd = Crowd::new(count, context.rng.u64(..)),
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        match *event {
            Event::Nudged(way) => {
                exhibit.status.clear();
                self.crowd.nudge(way);
            }
            Event::Pressed(Target::Item(person), _) => {
                if self.choosing_partner_s > 0.0 {
                    self.crowd.talk_to(person);
                } else {
                    self.crowd.selected = person;
                }
                self.choosing_partner_s = 0.0;
            }
            Event::Pressed(Target::Floor, point) => {
                self.crowd.send_to(self.view.room_from_pub(exhibit).inverse().transform_point3(point).xz());
            }
            Event::Left => {
                self.vantage = None;
                self.lender = None;
                self.crowd.restart_music();
            }
            Event::AvatarFinished(ref avatar) => {
                let has_come = self.invite(Some(avatar.clone()), exhibit);
                if has_come {
                    exhibit.status = exhibit.language.text("sent-to-pub").into();
                }
            }
            _ => {}
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        let visitor = vantage::visitor_m(exhibit);
        self.choosing_partner_s -= seconds;
        self.crowd.viewpoint = self.vantage.as_ref().map_or(visitor, |vantage| vantage.eyes_m);
        let mut is_new = self.lender != Some(self.crowd.selected);
        self.has_chosen |= is_new && self.lender.is_some();
        let selected = self.crowd.selected;
        self.crowd.advance(seconds, visitor, |state| {
            exhibit.record(state);
            if std::mem::take(&mut is_new) {
                exhibit.restart_plots();
                self.lender = Some(selected);
            }
        });
        let view = Arc::make_mut(&mut self.spare_view);
        self.crowd.update_view(&mut view.crowd, visitor);
        let crowd = &view.crowd;
        if crowd.large != self.view.crowd.large {
            exhibit.fade_in = 0.0;
        }
        let mut shot = Self::SPEC.arrangement.room_shot;
        self.pan_m = self.pan_m.lerp(pan_m(&crowd.guests[0], &shot), easing(seconds, PANNING_S));
        shot.camera_m.x = self.pan_m;
        shot.middle_m.x = self.pan_m;
        exhibit.arrangement.room_shot = shot;
        view.vantage = self.vantage.as_mut().map(|vantage| vantage.follow(&crowd.guests[0], seconds, exhibit));
        exhibit.arrangement.room_shot.size_m *= self.vantage.as_ref().map_or(1.0, |vantage| vantage.field);
        view.shows_gazes = self.view.shows_gazes;
        std::mem::swap(&mut self.view, &mut self.spare_view);
        let was_found = self.search.found.is_some();
        self.update_search(seconds);
        exhibit.has_succeeded |= self.search.found.is_some() && !was_found;
        figure::take_as_subject(&self.view.selected().avatar, exhibit);
    }

    /// The first person on the ray, or else the floor.
    fn pick(&self, aim: Pose, exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        let pub_from_room = self.view.room_from_pub(exhibit).inverse();
        let origin = pub_from_room.transform_point3(aim.position);
        let direction = pub_from_room.transform_vector3(aim.forward());
        let on_person = |guest: &Guest| Some((Target::Item(guest.id), distance_to(guest, origin, direction)?));
        let people = self.view.crowd.guests[usize::from(self.view.vantage.is_some())..].iter().filter_map(on_person);
        let hits = people.chain([(Target::Floor, -origin.y / direction.y)]);
        let within_reach = hits.filter(|(_, along)| (0.0..LONGEST_RAY_M).contains(along));
        let (target, along) = within_reach.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((target, aim.position + aim.forward() * along))
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        self.choosing_partner_s = CHOOSING_PARTNER_S;
        self.crowd.select_next(-1);
        self.update(0.0, exhibit);
        for (&activity, &find) in Activity::VARIANTS.iter().zip(Find::VARIANTS.iter().cycle()) {
            let view = Arc::make_mut(&mut self.view);
            view.crowd.guests[0].activity = activity;
            view.crowd.guests[0].mood = Mood::Concentration;
            self.search.sought = find;
            for found in [None, Some((0, 48.0))] {
                self.search.found = found;
                show(self, exhibit);
            }
            self.choosing_partner_s = 0.0;
        }
        let through = Some(Affine3A::IDENTITY);
        for (activity, vantage) in [(Activity::Rest, None), (Activity::Rest, through), (Activity::Read, through)] {
            let view = Arc::make_mut(&mut self.view);
            view.crowd.guests[0].activity = activity;
            view.shows_gazes = true;
            view.vantage = vantage;
            show(self, exhibit);
        }
    }

    fn draw_own_room(view: &Arc<PubView>, painter: &mut Painter) {
        let room_from_pub = view.room_from_pub(painter.exhibit);
        room::draw(&view.crowd, room_from_pub, painter);
        marks::draw_floor(view, room_from_pub, painter);
        people::draw(view, room_from_pub, painter);
        room::draw_haloes(&view.crowd, room_from_pub, painter);
        marks::draw_gazes(view, room_from_pub, painter);
    }

    fn draw_subject(view: &Arc<PubView>, painter: &mut Painter) {
        let selected = view.selected();
        let looks = figure::draw::looks_of(painter, &selected.avatar, selected.features.mouth);
        let looks = Looks { hair_quality: Quality::Coarse, has_shoulders: false, ..looks };
        head::face(painter, &looks, painter.exhibit.room_from_head());
    }

    /// At life size the eyes are too small to watch, so the selected person's are shown again.
    fn draw(view: &Arc<PubView>, painter: &mut Painter) {
        let selected = view.selected();
        // Speech moves nothing that is shown here, and would have it posed in every frame.
        let mouth = Mouth { feeling: selected.features.mouth.feeling, ..Mouth::default() };
        let looks = figure::draw::looks_of(painter, &selected.avatar, mouth);
        if view.vantage.is_none() {
            let crown_m = selected.posture.eyes_m() + Vec3::Y * marks::PIN_ABOVE_EYES_M;
            magnified::draw_leader(painter, view.room_from_pub(painter.exhibit).transform_point3(crown_m));
        }
        magnified::draw(painter, &looks);
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        props::draw_glass(room_from_emblem * Affine3A::from_scale(Vec3::splat(6.5)), held::FULL_M, true, painter.scene);
    }

    fn preload(scene: &mut Scene) {
        room::preload(scene);
        props::preload(scene);
    }

    fn pictures(view: &Arc<PubView>) -> Vec<&Hashed<Picture>> {
        view.crowd.guests.iter().filter_map(|guest| Some(&guest.avatar.photo.as_ref()?.picture)).collect()
    }
}
