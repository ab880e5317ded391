//! Pictures through the headset, which go to the folder that `PICTURES` names.

use std::path::{Path, PathBuf};

use glam::{DVec3, dvec3};

use super::monado::{Visit, in_headset};
use super::{NO_SPECTATOR, bring_near, open_station};
use crate::support::*;

const AHEAD: DVec3 = dvec3(0.0, -0.12, -1.0);
const IDLE_HAND_M: DVec3 = dvec3(0.25, 1.25, -0.05);

/// Enlarges the compositor's window, and returns the folder for the pictures.
fn prepare_for_pictures(visit: &Visit) -> PathBuf {
    let under_mouse = visit.screen.xdotool("mousemove 20 20 getmouselocation");
    let window_id = under_mouse.trim().rsplit(':').next().unwrap();
    visit.screen.xdotool(&format!("windowsize {window_id} 1920 1080"));
    std::env::var("PICTURES").unwrap().into()
}

/// The hand's ray would cross the picture.
fn take_without_ray(visit: &mut Visit, folder: &Path, name: &str) {
    visit.right.point_at(DVec3::X);
    visit.act();
    visit.screen.picture().save(folder.join(format!("{name}.png"))).unwrap();
}

/// `scripts/pictures` runs this, with larger views, to make the picture in the README.
#[test]
#[ignore = "takes pictures, and is not a test"]
fn near_response() {
    in_headset(
        |visit| {
            let folder = prepare_for_pictures(visit);
            open_station(visit, 0);
            let take = |visit: &mut Visit, name: &str| {
                let open = |gaps: &[f64]| gaps.iter().rev().take(4).all(|&gap_mm| gap_mm > 8.5);
                visit.act();
                visit.live().wait_for("open eyes", |trace| open(trace.column("left_lid_gap_mm")));
                visit.screen.picture().save(folder.join(name)).unwrap();
            };
            // Two steps back take in the whole exhibit, and the idle hand hangs down.
            visit.head.position = dvec3(-0.3, 1.7, 1.35);
            visit.left.lost = true;
            let start = visit.act();
            visit.right.position = start.in_room("target") + dvec3(0.06, -0.06, 0.04);
            visit.right.point_at(start.in_room("eyes"));
            visit.act();
            visit.right.squeeze = 1.0;
            visit.act();
            let outwards = (start.in_room("target") - start.in_room("eyes")).normalize();
            visit.right.position -= outwards * 0.099;
            visit.act();
            visit.live().wait_for("the near response", Trace::is_near);
            take(visit, "near.png");
            visit.right.position += outwards * 0.6;
            visit.act();
            visit.live().wait_for("the far response", Trace::is_far);
            take(visit, "far.png");
            visit.head.position = DVec3::Y * 1.6;
            visit.right.squeeze = 0.0;
            visit.right.position = dvec3(0.2, 1.25, -0.2);
            visit.end();
        },
        &[NO_SPECTATOR, &["--full-quality"]].concat(),
    );
}

#[test]
#[ignore = "takes pictures, and is not a test"]
fn beats() {
    in_headset(
        |visit| {
            let folder = prepare_for_pictures(visit);
            visit.left.lost = true;
            let mut beat = 0.0;
            loop {
                let moves_on = |trace: &Trace| trace.last("introduction_step") != beat;
                let trace =
                    visit.live().wait_for("the next beat", |trace| moves_on(trace) || trace.last("grab_hint") == 1.0);
                if !moves_on(&trace) {
                    bring_near(visit);
                    continue;
                }
                beat = trace.last("introduction_step");
                // The visitor turns to the cut eye while it is spoken of, and at the end looks down at the ways onward.
                let way = match beat as u8 {
                    0 => AHEAD.with_y(-0.55),
                    10..=14 => dvec3(-0.5, -0.15, -1.0),
                    _ => AHEAD,
                };
                visit.right.position = IDLE_HAND_M;
                visit.head.face(way, 0.0);
                visit.right.point_at(DVec3::X);
                visit.send();
                let shown_s = trace.last("time_s") + 2.5;
                visit.live().wait_for("the beat to show", |trace| trace.last("time_s") > shown_s);
                visit.screen.picture().save(folder.join(format!("beat-{beat:02}.png"))).unwrap();
                if beat == 0.0 {
                    break;
                }
            }
            visit.end();
        },
        &["--no-spectator", "--full-quality"],
    );
}

#[test]
#[ignore = "takes pictures, and is not a test"]
fn stations() {
    in_headset(
        |visit| {
            let folder = prepare_for_pictures(visit);
            visit.left.lost = true;
            visit.right.position = IDLE_HAND_M;
            visit.head.face(AHEAD.with_y(-0.25), 0.0);
            open_station(visit, 1);
            for (column, place) in (0..).zip(["whole", "lens", "retina", "cones", "rods", "card"]) {
                visit.click(console(2, column, 6));
                take_without_ray(visit, &folder, &format!("walk-in-{place}"));
            }
            visit.head.face(dvec3(-0.2, -0.33, -1.0), 0.0);
            for index in (0..12).filter(|&index| index != 1) {
                open_station(visit, index);
                take_without_ray(visit, &folder, &format!("station-{index:02}"));
            }
            visit.end();
        },
        &[NO_SPECTATOR, &["--full-quality"]].concat(),
    );
}

#[test]
#[ignore = "takes pictures, and is not a test"]
fn brain_and_kit() {
    in_headset(
        |visit| {
            let folder = prepare_for_pictures(visit);
            visit.left.lost = true;
            visit.right.position = IDLE_HAND_M;
            visit.head.face(AHEAD.with_y(-0.2), 0.0);
            open_station(visit, 5);
            for (column, pathway) in (0..).zip(["light", "near", "sympathetic", "gaze", "sight"]) {
                visit.click(console(1, column, 5));
                let turned_s = visit.act().last("time_s") + 4.0;
                visit.live().wait_for("the head to turn", |trace| trace.last("time_s") > turned_s);
                take_without_ray(visit, &folder, pathway);
            }
            open_station(visit, 7);
            visit.click(on_console(66.0, 25.5));
            take_without_ray(visit, &folder, "quiz");
            visit.end();
        },
        &[NO_SPECTATOR, &["--full-quality"]].concat(),
    );
}

#[test]
#[ignore = "takes pictures, and is not a test"]
fn in_the_pub() {
    in_headset(
        |visit| {
            let folder = prepare_for_pictures(visit);
            let button = |column: f64| on_console(2.0 + 128.0 * (column + 0.5) / 3.0, 29.0);
            visit.left.lost = true;
            visit.right.position = IDLE_HAND_M;
            visit.head.face(AHEAD.with_y(-0.2), 0.0);
            open_station(visit, 11);
            take_without_ray(visit, &folder, "pub");
            visit.click(button(0.0));
            visit.live().wait_for("a sip", |trace| trace.last("vergence_deg") > 15.0);
            take_without_ray(visit, &folder, "pub-sip");
            visit.click(button(0.0));
            visit.click(button(0.0));
            visit.click(button(1.0));
            let faded_s = visit.act().last("time_s") + 2.0;
            visit.live().wait_for("the fade", |trace| trace.last("time_s") > faded_s);
            take_without_ray(visit, &folder, "pub-through");
            open_station(visit, 10);
            take_without_ray(visit, &folder, "pub-creator");
            visit.end();
        },
        &[NO_SPECTATOR, &["--full-quality"]].concat(),
    );
}
