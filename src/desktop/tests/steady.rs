//! What a frame costs when nothing is happening but life: a hand wavers, and the eyes drift and blink.

use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3, vec2};
use strum::VariantArray;

use super::Studio;
use crate::app::tests::site;
use crate::app::{Action, App, Camera, FrameInput, Options};
use crate::desktop::cave::{Calibration, Fit};
use crate::input::{Cursor, Device, Hand, Input, Pose};
use crate::scene::Content;
use crate::scene::posed::CopiedRuns;
use crate::stations::StationId;
use crate::vulkan::FRAMES_IN_FLIGHT;

const FRAME: Duration = Duration::from_millis(11);
const FRAMES: u32 = 100;
/// The others show a new reading, or in the pub have someone find a path.
const LEAST_STEADY_FRAMES: u32 = 95;

const SCREEN: Vec2 = vec2(1280.0, 720.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Venue {
    Headset,
    Screen,
    /// These two have a second window, for a teacher or a presenter.
    Classroom,
    Dome,
}

struct Stay {
    app: App,
    venue: Venue,
    time: Duration,
}

impl Stay {
    fn new(actions: Vec<Action>, venue: Venue) -> Stay {
        let dome = || Fit::of(&Calibration::parse(super::dome::LEVEL_DOME).unwrap()).placement;
        let options = Options { placement: (venue == Venue::Dome).then(dome), ..Options::new(Arc::new(site())) };
        let mut stay = Stay { app: App::new(options), venue, time: Duration::ZERO };
        stay.app.frame(FrameInput { actions, ..stay.input() });
        stay
    }

    /// Once the greeting has ended, and everything has come to rest.
    fn after(actions: Vec<Action>, venue: Venue, studio: &mut Studio) -> Stay {
        let mut stay = Stay::new(actions, venue);
        for step in [Duration::from_millis(500); 30].into_iter().chain([FRAME; 30]) {
            stay.time += step;
            stay.app.frame(stay.input());
        }
        (0..3).for_each(|_| _ = stay.allocations_in_frame(studio));
        stay
    }

    fn input(&self) -> FrameInput {
        let waver = 0.002 * self.time.as_secs_f32().sin();
        let cursor = Some(Cursor { place: Vec2::splat(0.3 + waver), is_pressed: false });
        let on_screen = Input { screen: Some(SCREEN), cursor, ..Input::default() };
        let head = Some(Pose { position: Vec3::new(waver, 1.6, 0.0), ..Pose::default() });
        let aim = Pose::looking(Vec3::new(0.2, 1.3, -0.2), Vec3::new(-0.9 + waver, 0.1, -1.0));
        let in_headset =
            Input { head, hands: [None, Some(Hand::pointing(Device::Controller, aim))], ..Input::default() };
        let (visitor, teacher) = match self.venue {
            Venue::Headset => (in_headset, None),
            Venue::Screen => (on_screen, None),
            Venue::Classroom => (in_headset, Some(on_screen)),
            Venue::Dome => (Input::default(), Some(on_screen)),
        };
        FrameInput { time: self.time, visitor, teacher, ..FrameInput::default() }
    }

    /// From the input to the finished scene.
    fn allocations_in_frame(&mut self, studio: &mut Studio) -> u64 {
        self.time += FRAME;
        let input = self.input();
        allocations(|| _ = studio.compose(Camera::Exhibit, self.app.frame(input).snapshot))
    }
}

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn a_steady_frame_allocates_nothing_at_any_station_or_in_a_lesson() {
    let mut studio = Studio::new((32, 18), |_| {});
    let stations = StationId::VARIANTS.iter().map(|&station| Action::GoTo(station));
    let mut wasteful = Vec::new();
    for action in stations.chain([Action::StartLesson(0)]) {
        for venue in [Venue::Headset, Venue::Screen, Venue::Classroom, Venue::Dome] {
            let mut stay = Stay::after(vec![action], venue, &mut studio);
            let steady = (0..FRAMES).filter(|_| stay.allocations_in_frame(&mut studio) == 0).count() as u32;
            wasteful.extend((steady < LEAST_STEADY_FRAMES).then_some((action, venue, steady)));
        }
    }
    assert_eq!(wasteful, []);
}

#[test]
fn while_a_station_opens_its_panels_are_seldom_described_again_for_nothing() {
    let mut wasteful = Vec::new();
    for &station in StationId::VARIANTS {
        for venue in [Venue::Headset, Venue::Screen] {
            let mut stay = Stay::new(vec![Action::GoTo(station)], venue);
            let is_wasted = |_: &u32| {
                let before = stay.app.snapshot().clone();
                stay.time += FRAME;
                let after = stay.app.frame(stay.input()).snapshot;
                let is_same = before.panels == after.panels && before.exhibit.screen == after.exhibit.screen;
                // Describing them makes the signs anew as well.
                is_same && !Arc::ptr_eq(&before.title, &after.title)
            };
            let wasted = (0..3 * FRAMES).filter(is_wasted).count();
            wasteful.extend((wasted > 5).then_some((station, venue, wasted)));
        }
    }
    assert_eq!(wasteful, []);
}

#[test]
fn drawing_a_scene_again_allocates_and_uploads_nothing() {
    let mut studio = Studio::new((32, 18), |options| options.tiled_layers = [true, false]);
    for (venue, resolution) in [(Venue::Headset, 1.0), (Venue::Screen, 1.0), (Venue::Screen, 0.5)] {
        let stay = Stay::after(vec![Action::GoTo(StationId::Near)], venue, &mut studio);
        let view = studio.compose(Camera::Exhibit, stay.app.snapshot());
        studio.offscreen.renderer.resolution = resolution;
        let mut draw = || studio.offscreen.draw(&studio.scene, Content::of(&view)).unwrap();
        (0..2 * FRAMES_IN_FLIGHT + 1).for_each(|_| draw());
        assert_eq!(allocations(draw), 0, "{venue:?} at {resolution}");
        assert_eq!(studio.offscreen.renderer.uploaded_bytes(), 0, "{venue:?} at {resolution}");
    }
}

#[test]
fn what_earlier_frames_left_in_the_buffers_never_shows() {
    let mut studio = Studio::new((96, 54), |_| {});
    for (station, venue) in [(StationId::Near, Venue::Screen), (StationId::Muscles, Venue::Headset)] {
        let mut stay = Stay::after(vec![Action::GoTo(station)], venue, &mut studio);
        let mut view = None;
        for _ in 0..2 * FRAMES_IN_FLIGHT {
            stay.time += FRAME;
            let mut input = stay.input();
            input.visitor.wheel = 3.0;
            view = studio.compose(Camera::Exhibit, stay.app.frame(input).snapshot);
            studio.offscreen.draw(&studio.scene, Content::of(&view)).unwrap();
        }
        let mut fresh = Studio::new((96, 54), |_| {});
        fresh.scene = studio.scene.clone();
        assert!(studio.picture(view) == fresh.picture(view), "{station:?}");
    }
}

#[test]
fn in_a_room_most_steady_frames_upload_none_of_the_face() {
    let mut studio = Studio::new((32, 18), |_| {});
    let mut stay = Stay::after(vec![Action::GoTo(StationId::Near)], Venue::Headset, &mut studio);
    let mut copied = CopiedRuns::default();
    let mut copies = 0;
    for _ in 0..10 * FRAMES {
        stay.allocations_in_frame(&mut studio);
        copied.update(&studio.scene.posed, |_, _| copies += 1);
    }
    assert!((10..5 * FRAMES).contains(&copies), "{copies}");
}
