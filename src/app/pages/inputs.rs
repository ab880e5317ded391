//! All that the panels are described from. While it stays the same they are left as they are, which spares a frame
//! that work and its allocations.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHasher;

use super::Context;
use crate::app::action::Action;
use crate::app::menus::Menus;
use crate::app::visit::Visit;
use crate::exhibit::panels::Panel;
use crate::exhibit::readouts::{self, Response};
use crate::exhibit::{Arrangement, Command, Exhibit, Slider, controls};
use crate::stations::StationId;

#[derive(PartialEq)]
pub struct Inputs {
    exhibit: Exhibit,
    menus: Menus,
    station: StationId,
    station_changes: u64,
    /// What changes in every frame is left out of `exhibit`. This hashes it as rounded for show, and a lesson's progress.
    readings_hash: u64,
}

impl Inputs {
    /// `shown` were last described from such a `context`.
    pub fn of(visit: &Visit, context: &Context, shown: &[Panel<Action>]) -> Inputs {
        let &Context { exhibit, station, .. } = context;
        let mut state = FxHasher::default();
        hash_readings(exhibit, shown, &mut state);
        visit.stations.hash_readings(station, exhibit, &mut state);
        if let Some(progress) = &visit.lesson {
            (Arc::as_ptr(&progress.lesson), progress.step_index, &progress.caption).hash(&mut state);
            (progress.outcome, &progress.first_outcomes).hash(&mut state);
        }
        let simulation = &visit.simulation;
        (simulation.pace.to_bits(), simulation.recorder.is_some(), simulation.replay.is_some()).hash(&mut state);
        visit.subtitle().hash(&mut state);
        Inputs {
            exhibit: without_motion(exhibit, visit.is_head_free()),
            menus: visit.menus.clone(),
            station,
            station_changes: visit.panels.station_changes,
            readings_hash: state.finish(),
        }
    }
}

/// The exhibit, less what changes in every frame.
fn without_motion(exhibit: &Exhibit, is_head_free: bool) -> Exhibit {
    let mut exhibit = Exhibit {
        state: Default::default(),
        mouth: None,
        plot: Default::default(),
        positions: Default::default(),
        viewer: Default::default(),
        pointers: [None; 2],
        head_from_face: None,
        object_goal_m: None,
        fade_in: 1.0,
        ..exhibit.clone()
    };
    // A screen's camera pans in the pub.
    exhibit.arrangement.room_shot = Arrangement::USUAL.room_shot;
    let settings = &mut exhibit.settings;
    settings.object_m = DVec3::ZERO;
    if is_head_free {
        settings.asked.head_yaw_deg = 0.0;
        settings.asked.head_pitch_deg = 0.0;
        settings.asked.head_tilt_deg = 0.0;
    }
    exhibit
}

/// Those that any station may have. The distance is left to [`move_distance_sliders`](super::move_distance_sliders).
fn hash_readings(exhibit: &Exhibit, shown: &[Panel<Action>], state: &mut impl Hasher) {
    readouts::verdict(exhibit).hash(state);
    if exhibit.shows_details {
        Response::ALL.map(|response| response.reading(exhibit, true)).hash(state);
    }
    for action in shown.iter().flat_map(|panel| panel.layout.actions()) {
        if let Action::Exhibit(Command::Slide(slider)) = action
            && slider != Slider::Distance
        {
            (controls::reading(slider, exhibit), slider.knob(exhibit).to_bits()).hash(state);
        }
    }
}
