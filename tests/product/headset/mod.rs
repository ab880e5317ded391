//! The real binary under Monado, with the Vulkan and OpenXR validation layers.

mod faults;
mod monado;
mod pictures;
mod sizes;

use glam::{DQuat, DVec3, dvec3};

use crate::support::*;
use crate::window::{self, WHOLE};
use monado::{Head, Visit, in_headset};

/// The spectator window would cover the compositor's.
const NO_SPECTATOR: &[&str] = &["--no-spectator", "--no-introduction"];

fn open_station(visit: &mut Visit, index: u8) {
    visit.click(console(0, 0, 5));
    visit.click(console(1 + index / 5, index % 5, 5));
}

fn changed_pixels(one: &image::RgbImage, other: &image::RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count()
}

/// With the object in the right hand: to 12 cm, and away again with the same arm.
fn near_and_far(visit: &mut Visit, start: &Trace) {
    let held = visit.act();
    assert_eq!(held.last("held"), 1.0);
    assert!(held.in_room("target").distance(start.in_room("target")) < 1e-3, "it jumped");
    let grabbed_at = visit.right.position;
    let outwards = (held.in_room("target") - held.in_room("eyes")).normalize();
    // Moving the hand by half a metre moves the object by 42 cm at life size.
    let mut carry_to = |distance_m: f64, responded: fn(&Trace) -> bool| {
        visit.right.position = grabbed_at + outwards * (distance_m - held.last("target_distance_m")) * 0.5 / 0.42;
        let trace = visit.act();
        assert_near(trace.last("target_distance_m"), distance_m, 0.01);
        assert_near(
            trace.in_room("target").distance(trace.in_room("eyes")),
            trace.last("scale") * trace.last("target_distance_m"),
            1e-3,
        );
        visit.live().wait_for("the three responses", responded);
        visit.act();
        visit.views()
    };
    let near = carry_to(0.12, Trace::is_near);
    let far = carry_to(0.5, Trace::is_far);
    assert!(changed_pixels(&near[0], &far[0]) > 300);
    assert!(changed_pixels(&near[1], &far[1]) > 300);
}

#[test]
fn a_controller_brings_the_object_near_and_far() {
    in_headset(
        |visit| {
            let start = visit.live().trace();
            visit.right.position = start.in_room("target");
            // Neither a hand that only rests on the grip takes it, nor the joints that a runtime makes up for that hand.
            [visit.left.is_resting, visit.right.is_resting] = [true; 2];
            visit.right.curl = Some(1.0);
            assert_eq!(visit.act().last("held"), 0.0);
            visit.right.curl = None;
            visit.right.squeeze = 1.0;
            near_and_far(visit, &start);

            // The other hand takes it over by its ray, and pushes it out with the stick.
            let object = visit.act().in_room("target");
            visit.left.position = object + dvec3(-0.1, 0.0, -0.5);
            visit.left.point_at(object);
            visit.act();
            visit.left.trigger = 1.0;
            visit.act();
            visit.right.squeeze = 0.0;
            visit.right.lost = true;
            let passed = visit.act();
            assert!(passed.last("held") == 1.0 && passed.in_room("target").distance(object) < 1e-3);
            visit.left.stick = 1.0;
            visit.act();
            visit.live().wait_for("the push", |trace| trace.last("target_distance_m") > 2.0);
            visit.left.lost = true;
            visit.act();
            visit.live().wait_for("a lost hand to let go", |trace| trace.last("held") == 0.0);

            let log = visit.end();
            assert!(
                log.contains("using the headset") && log.contains("with depth") && !log.contains("refused"),
                "{log}"
            );
        },
        NO_SPECTATOR,
    );
}

/// As the ghost hand shows.
fn bring_near(visit: &mut Visit) {
    let trace = visit.act();
    visit.right.position = trace.in_room("target");
    visit.act();
    visit.right.squeeze = 1.0;
    visit.act();
    visit.right.position += 0.22 * (trace.in_room("eyes") - trace.in_room("target")).normalize();
    visit.act();
    visit.right.squeeze = 0.0;
    visit.act();
}

#[test]
fn a_new_visitor_finishes_the_first_ninety_seconds_by_controller() {
    in_headset(
        |visit| {
            finish_introduction(visit, Visit::live, bring_near);
            visit.right.position = dvec3(0.25, 1.2, -0.1);
            visit.click(console(2, 4, 5));
            visit.live().wait_for("the pub", |trace| trace.last("people") > 0.0);
            visit.end();
        },
        &["--no-spectator"],
    );
}

#[test]
fn a_bare_hand_pinches_the_object_and_brings_it_near_and_far() {
    in_headset(
        |visit| {
            let start = visit.live().trace();
            visit.right.position = start.in_room("target");
            visit.right.lost = true;
            visit.right.curl = Some(0.5);
            assert_eq!(visit.act().last("held"), 0.0);
            visit.right.curl = Some(1.0);
            near_and_far(visit, &start);
            for (curl, held) in [(0.6, 1.0), (0.3, 0.0)] {
                visit.right.curl = Some(curl);
                assert_eq!(visit.act().last("held"), held);
            }
            visit.end();
        },
        &["run", "--display", "xr", "--no-spectator", "--no-introduction"],
    );
}

#[test]
fn a_controller_moves_the_cut_and_puts_on_glasses() {
    in_headset(
        |visit| {
            visit.head.orientation = DQuat::from_rotation_y(0.9);
            open_station(visit, 2);
            let before = visit.views();
            let knob = dvec3(-1.66, 1.68 - 0.666, -1.3);
            visit.trigger_at(knob, 1.0);
            // The cut comes 64 cm towards the visitor, which closes the eye over its orange retina.
            visit.right.position += dvec3(0.28, 0.0, 0.58);
            visit.act();
            visit.right.trigger = 0.0;
            visit.act();
            let orange = |view: &image::RgbImage| {
                view.pixels()
                    .filter(|pixel| pixel[0] > 150 && pixel[0] - pixel[2].min(pixel[0]) > 85 && pixel[1] < 150)
                    .count()
            };
            let orange_before = orange(&before[0]);
            let orange_after = orange(&visit.views()[0]);
            // The face's sweater is orange too, and stays.
            assert!(orange_before > orange_after + 2000, "{orange_before} to {orange_after}");

            visit.right.position = dvec3(0.25, 1.3, -0.1);
            open_station(visit, 3);
            visit.click(on_console(100.0, 14.7));
            visit.live().wait_for("short sight", |trace| {
                trace.last("target_distance_m") > 5.9 && (trace.last("right_defocus_d") - 3.0).abs() < 0.3
            });
            let eyes = visit.trigger_at(on_console(40.4, 34.4), 1.0).in_room("eyes");
            visit.trigger_at(eyes, 0.0);
            visit.right.orientation = DQuat::IDENTITY;
            visit.act();
            visit.live().wait_for("the glasses to cure it", |trace| trace.last("right_defocus_d").abs() < 0.25);
            visit.end();
        },
        NO_SPECTATOR,
    );
}

#[test]
fn swinging_the_torch_shows_an_afferent_defect() {
    in_headset(
        |visit| {
            visit.right.position = dvec3(0.1, 1.4, -0.1);
            open_station(visit, 0);
            visit.click(console(3, 2, 5));
            open_station(visit, 6);
            // From the sixth nerve, three steps on in the list.
            for _ in 0..3 {
                visit.click(on_console(73.0, 23.5));
            }
            let eyes = visit.trigger_at(on_console(91.6, 25.6), 1.0).in_room("eyes");
            // Until now the pupils were recovering from the conditions on the way.
            let is_equal = |trace: &Trace| (trace.last("left_pupil_mm") - trace.last("right_pupil_mm")).abs() < 0.001;
            let first_row = visit.live().wait_for("equal pupils", is_equal).rows();
            let leftwards = DQuat::from_rotation_y(16f64.to_radians()) * DVec3::X * 0.126;
            for (towards, narrow) in [(leftwards, true), (-leftwards, false), (leftwards, true)] {
                visit.trigger_at(eyes + towards, 1.0);
                visit.live().wait_for("the pupils", |trace| {
                    if narrow { trace.last("left_pupil_mm") < 3.0 } else { trace.last("left_pupil_mm") > 3.4 }
                });
            }
            let trace = visit.act();
            let pupils = trace.column("left_pupil_mm").iter().zip(trace.column("right_pupil_mm"));
            for (&left_mm, &right_mm) in pupils.skip(first_row) {
                assert_near(left_mm, right_mm, 0.02);
            }
            visit.end();
        },
        NO_SPECTATOR,
    );
}

#[test]
fn a_controller_uses_the_prism_and_the_drops_and_cuts_a_nerve_in_the_glass_head() {
    in_headset(
        |visit| {
            let carry_to_right_eye = |visit: &mut Visit, tray_cm: f64| {
                let eyes = visit.trigger_at(on_console(tray_cm, 17.0), 1.0).in_room("eyes");
                visit.trigger_at(eyes - DQuat::from_rotation_y(16f64.to_radians()) * DVec3::X * 0.126, 1.0);
            };
            visit.right.position = dvec3(0.0, 1.5, -0.1);
            open_station(visit, 6);
            visit.click(console(1, 4, 5));
            carry_to_right_eye(visit, 82.0);
            visit.right.trigger = 0.0;
            let bare_deg = visit.act().last("vergence_deg");
            // About 12 Δ base out.
            visit.click(on_console(55.4, 34.0));
            visit.live().wait_for("the eyes to turn in", |trace| trace.last("vergence_deg") > bare_deg + 4.0);

            (0..2).for_each(|_| visit.click(on_console(118.0, 19.0)));
            carry_to_right_eye(visit, 66.0);
            let given_s = visit.act().last("time_s") + 1.0;
            visit.live().wait_for("the drop", |trace| trace.last("time_s") > given_s);
            visit.right.trigger = 0.0;
            visit.act();
            visit.click(on_console(113.0, 32.0));
            visit
                .live()
                .wait_for("a wide pupil", |trace| trace.last("right_pupil_mm") > trace.last("left_pupil_mm") + 2.0);

            open_station(visit, 5);
            let glass_s = visit.act().last("time_s") + 4.0;
            visit.live().wait_for("the head to bow", |trace| trace.last("time_s") > glass_s);
            let third_nerve = dvec3(-0.102, 1.264, -1.592);
            visit.click(third_nerve);
            visit.live().wait_for("a third-nerve palsy", |trace| {
                trace.last("right_lid_gap_mm") < 3.0 && trace.last("left_lid_gap_mm") > 7.0
            });
            visit.end();
        },
        NO_SPECTATOR,
    );
}

#[test]
fn without_a_stage_it_still_stands_before_the_visitor_and_outlives_its_runtime() {
    in_headset(
        |visit| {
            let eyes = visit.live().trace().in_room("eyes");
            assert!(eyes.distance(dvec3(0.0, 1.38, -1.36)) < 0.02, "{eyes}");
            // A child takes the headset, facing another way, while the runtime restarts.
            visit.head =
                Head { position: dvec3(1.0, 1.1, 0.0), orientation: DQuat::from_rotation_y(90f64.to_radians()) };
            visit.restart_runtime();
            visit.live().wait_for("the refit", |trace| trace.in_room("eyes").distance(dvec3(-0.36, 0.88, 0.0)) < 0.02);
            let log = visit.end();
            assert!(log.contains("with no play area") && log.matches("the headset has gone").count() == 1, "{log}");
        },
        &["--no-stage", "--no-spectator", "--no-introduction"],
    );
}

#[test]
fn a_visitor_finishes_the_first_lesson_with_a_controller() {
    in_headset(
        |visit| {
            visit.right.position = dvec3(0.2, 1.3, -0.1);
            visit.click(console(0, 1, 5));
            visit.click(console(1, 0, 2));
            // Predictions and actions take turns, and the second action is to send the object away.
            for (step, slider_cm) in (1..).zip([None, Some(42.0), None, Some(100.0), None, Some(42.0), Some(42.0)]) {
                let trace = visit.live().wait_for("the step", |trace| trace.last("lesson_step") == f64::from(step));
                assert_eq!(trace.last("step_done"), 0.0);
                visit.live().wait_for("time to read", |now| now.last("time_s") > trace.last("time_s") + 0.4);
                let answer = match slider_cm {
                    Some(x_cm) => on_console(x_cm, 36.6),
                    None => console(3, 0, 3),
                };
                visit.click(answer);
                visit.live().wait_for("its explanation", |trace| trace.last("step_done") == 1.0);
                visit.click(on_console(66.0, 36.6));
            }
            assert_eq!(visit.act().last("lesson_step"), 8.0, "the result");
            visit.click(on_console(46.0, 36.6));
            assert_eq!(visit.act().last("lesson_step"), 0.0);
            visit.end();
        },
        NO_SPECTATOR,
    );
}

#[test]
fn a_kiosk_is_drawing_and_grabbing_after_each_of_20_crashes_of_its_runtime() {
    in_headset(
        |visit| {
            for _ in 0..20 {
                visit.right.squeeze = 0.0;
                visit.restart_runtime();
                assert!(visit.can_grab());
            }
            assert!(visit.views()[0].pixels().filter(|pixel| pixel[0] > 150).count() > 1000, "the face is not drawn");
            let log = visit.end();
            assert_eq!(log.matches("waiting for it to come back").count(), 20, "{log}");
        },
        &["--kiosk", "--display", "xr", "--no-spectator", "--no-introduction"],
    );
}

#[test]
fn the_teacher_drives_the_headset_from_the_spectator_window() {
    in_headset(
        |visit| {
            visit.screen.xdotool("search --sync --name ^Ocularium$ windowmove %1 1000 0");
            let shows_cutaway = || {
                let picture = visit.screen.picture();
                let bright =
                    picture.enumerate_pixels().filter(|(x, _, pixel)| (1000..1250).contains(x) && pixel[0] > 150);
                bright.count() > 3000
            };
            assert!(wait_until(shows_cutaway), "it shows no cutaway");
            for pixel in [window::on_screen(0, 0, 5, WHOLE), window::on_screen(1, 1, 5, WHOLE)] {
                visit.screen.xdotool(&format!("mousemove {:.0} {:.0} click 1", 1000.0 + pixel.x, pixel.y));
            }
            visit.live().wait_for("the pub", |trace| trace.last("people") > 0.0);
            visit.end();
        },
        &["--size", "800x450", "--no-introduction"],
    );
}

#[test]
fn a_controller_selects_the_barman_and_has_him_drink() {
    in_headset(
        |visit| {
            visit.right.position = dvec3(0.15, 1.45, -0.1);
            open_station(visit, 11);
            assert_eq!(visit.act().last("selected"), 1.0);
            // From over the guests' heads.
            visit.right.position = dvec3(-1.0, 2.6, -4.6);
            visit.click(dvec3(-1.2, 1.55, -5.3));
            assert_eq!(visit.act().last("selected"), 0.0);
            visit.right.position = dvec3(0.15, 1.45, -0.1);
            let [details, drink] = [console(0, 6, 10), console(2, 0, 5)];
            visit.click(details);
            visit.click(drink);
            visit.live().wait_for("his eyes to follow the glass", |trace| trace.last("vergence_deg") > 15.0);
            visit.end();
        },
        NO_SPECTATOR,
    );
}
