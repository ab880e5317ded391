//! What a station is.

use std::fmt::Debug;
use std::hash::Hasher;

use glam::{Affine3A, Vec2, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exhibit::draw::callouts::Callouts;
use crate::exhibit::draw::{Painter, head};
use crate::exhibit::panels::{Control, Slot};
use crate::exhibit::{Arrangement, Command, Context, Event, Exhibit, Target, readouts};
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::formats::site::Site;
use crate::input::Pose;
use crate::scene::Scene;
use crate::settings::{Shot, Viewing};

/// What is fixed about a station.
#[derive(Clone, Copy)]
pub struct Spec {
    /// Its name in stored files, and its folder's. Its title is the message `station-ID`.
    pub id: &'static str,
    /// Whether a site can leave it out.
    pub is_optional: bool,
    pub is_in_kiosk: bool,
    pub arrangement: Arrangement,
    /// On a flat screen. See `Composition::of`.
    pub shots: &'static [Shot],
    /// Whether it has anything more to show for [`Exhibit::shows_details`].
    pub has_details: bool,
    /// Whether a web page must fetch more before it can draw it. See `formats::fetched`.
    #[cfg_attr(not(any(test, feature = "web")), allow(dead_code))]
    pub has_late_assets: bool,
    /// Changes the viewing choices as it is entered.
    pub preset: fn(&mut Viewing),
}

impl Spec {
    pub const fn new(id: &'static str) -> Spec {
        Spec {
            id,
            is_optional: true,
            is_in_kiosk: true,
            arrangement: Arrangement::USUAL,
            shots: Shot::NEAR_RESPONSE,
            has_details: true,
            has_late_assets: false,
            preset: |_| {},
        }
    }
}

/// What a station's state is made from, at the start and for each new visitor.
pub struct Start<'a> {
    pub site: &'a Site,
    pub seed: u64,
    pub is_kiosk: bool,
}

/// What one of a station's controls does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action<Own> {
    Shared(Command),
    Own(Own),
}

impl<Own> From<Command> for Action<Own> {
    fn from(command: Command) -> Self {
        Action::Shared(command)
    }
}

/// For a station whose controls are all shared ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NoAction {}

pub trait Station: Clone {
    const SPEC: Spec;
    /// What only this station's controls do.
    type OwnAction: Copy + Debug + PartialEq + Serialize + DeserializeOwned;
    /// The plain data, beyond the [`Exhibit`], that it is drawn from. It travels in the snapshot.
    type View: Clone + Debug + PartialEq + Serialize + DeserializeOwned;

    fn new(start: &Start) -> Self;

    fn view(&self) -> Self::View;

    /// On a flat screen, where they depend on its state.
    fn shots(&self, _exhibit: &Exhibit) -> &'static [Shot] {
        Self::SPEC.shots
    }

    /// The console's rows, under the row that every station shares. There is room for four. Until the visitor asks for
    /// the details, they offer one plain task.
    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<Self::OwnAction>>>;

    /// The panels on the visitor's right. In a lesson they should have no controls.
    fn side_panels(&self, exhibit: &Exhibit, in_lesson: bool) -> Vec<(Slot, Control<Action<Self::OwnAction>>)> {
        readouts::side_panels(exhibit, in_lesson)
    }

    /// Hashes whatever its panels show that can change with nobody acting: what they read of the eyes' state and the
    /// object's place, and what `update` changes. The usual readings and sliders are seen to already.
    fn hash_readings(&self, _exhibit: &Exhibit, _state: &mut impl Hasher) {}

    /// One of its controls has been pressed.
    fn act(&mut self, _action: Self::OwnAction, _context: &mut Context) {}

    /// One of its own sliders (`ui::slider`) or handles has been moved, by a hand or by keys. `place` runs from 0 to 1,
    /// across and down.
    fn drag(&mut self, _action: Self::OwnAction, _place: Vec2, _exhibit: &mut Exhibit) {}

    fn handle(&mut self, _event: &Event, _context: &mut Context) {}

    /// Called once a frame while the visitor is here.
    fn update(&mut self, _seconds: f32, _exhibit: &mut Exhibit) {}

    /// What a ray meets of the station's own things, and where in the room.
    fn pick(&self, _aim: Pose, _exhibit: &Exhibit) -> Option<(Target, Vec3)> {
        None
    }

    /// Whether leaving would lose the visitor's work, so that a stray key must not lead away.
    fn has_task_under_way(&self) -> bool {
        false
    }

    /// Goes through every page that it can show, so that `site check` finds the texts that do not fit.
    fn tour(&mut self, _exhibit: &mut Exhibit, _show: &mut dyn FnMut(&Self, &Exhibit)) {}

    /// Draws the room, where its [`Arrangement`] names one that is not the hall.
    fn draw_own_room(_view: &Self::View, _painter: &mut Painter) {}

    /// Words on the parts of that room.
    fn callouts(_view: &Self::View, _exhibit: &Exhibit) -> Callouts {
        Callouts::new()
    }

    /// Draws whoever has the exhibit's eyes, as a bust on its plinth.
    fn draw_subject(_view: &Self::View, painter: &mut Painter) {
        head::draw(painter);
    }

    /// Draws what stands in the room. The large eye and the object follow its [`Arrangement`].
    fn draw(view: &Self::View, painter: &mut Painter) {
        Self::draw_subject(view, painter);
    }

    /// A small object that stands for it among the ways onward: about 1 across, facing +Z.
    fn draw_emblem(_painter: &mut Painter, _room_from_emblem: Affine3A) {}

    /// Marks in the air, which go over the panels and the large eye.
    fn draw_marks(_view: &Self::View, _painter: &mut Painter) {}

    /// Makes what it draws from, and asks for that to be uploaded before the visitor comes.
    fn preload(_scene: &mut Scene) {}

    /// The pictures that its view names, which a cluster's nodes must be sent.
    fn pictures(_view: &Self::View) -> Vec<&Hashed<Picture>> {
        Vec::new()
    }
}
