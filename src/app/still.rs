//! One moment of a scenario, with no visitor.

use std::sync::Arc;

use glam::Vec2;

use super::camera::Camera;
use super::seats::Seats;
use super::snapshot::Snapshot;
use super::visit::{USUAL_STATION, Visit};
use crate::exhibit::placement::Placement;
use crate::exhibit::screen::{Screen, size_for};
use crate::exhibit::{Exhibit, opening_settings};
use crate::formats::scenario::{Player, Scenario};
use crate::formats::site::Site;
use crate::input::Pose;
use crate::rig::STEP_S;
use crate::stations::StationId;

/// The station has been running for as long as the scenario. `pixels` is the picture's size.
pub fn still(scenario: &Scenario, time_s: f64, camera: Camera, pixels: Vec2, site: Arc<Site>) -> Snapshot {
    let (mut visit, named) = played(scenario, time_s, site);
    visit.set_station_keeping_settings(if camera == Camera::Pub { StationId::Pub } else { named });
    visit.exhibit.screen = (camera == Camera::Exhibit).then(|| Screen::empty(size_for(pixels)));
    visit.exhibit.viewer = visit.unseen_viewer();
    run_station(&mut visit, time_s)
}

/// The same, on a room's screens.
pub fn still_in_room(
    scenario: &Scenario,
    time_s: f64,
    placement: Placement,
    viewer: Pose,
    site: Arc<Site>,
) -> Snapshot {
    let (mut visit, named) = played(scenario, time_s, site);
    visit.exhibit.placement = placement;
    visit.exhibit.viewer = viewer;
    visit.set_station_keeping_settings(named);
    let snapshot = run_station(&mut visit, time_s);
    if visit.exhibit.is_seated() { Seats::default().snapshot(&snapshot, &visit) } else { snapshot }
}

/// Also returns the station that the scenario is then at.
fn played(scenario: &Scenario, time_s: f64, site: Arc<Site>) -> (Visit, StationId) {
    let mut player = Player::new(scenario);
    let mut visit = Visit::new(site, opening_settings(), scenario.seed, false);
    visit.exhibit = Exhibit::new(player.settings, *player.state(), &visit.site);
    for _ in 0..(time_s / STEP_S).round() as u64 {
        player.step();
        visit.exhibit.record(player.state());
    }
    visit.exhibit.settings = player.posed_settings();
    visit.exhibit.mouth = player.mouth();
    (visit, player.station.and_then(StationId::find).unwrap_or(USUAL_STATION))
}

fn run_station(visit: &mut Visit, time_s: f64) -> Snapshot {
    visit.stations.update(visit.station, time_s as f32, &mut visit.exhibit);
    visit.lay_out();
    visit.snapshot()
}
