//! The real binary under Monado, with the Vulkan and OpenXR validation layers.

mod monado;

use glam::{DQuat, DVec3, dvec3};

use crate::support::*;
use monado::{Visit, in_headset};

/// A point of the console, in centimetres from its top left, for a visitor at the origin.
fn on_console(x_cm: f64, y_cm: f64) -> DVec3 {
    dvec3(0.0, 0.88, -1.02) + DQuat::from_rotation_x(-0.62) * dvec3(x_cm - 62.0, 23.0 - y_cm, 0.0) / 100.0
}

fn station(visit: &mut Visit, index: u8) {
    visit.click(on_console(9.5 + 15.0 * f64::from(index), 5.7));
}

fn changed_pixels(one: &image::RgbImage, other: &image::RgbImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count()
}

/// With the object in the right hand: to 12 cm, and away again with the same arm.
fn near_and_far(visit: &mut Visit, start: &Trace) {
    let held = visit.act();
    assert_eq!(held.last("held"), 1.0);
    assert!(held.in_room("target").distance(start.in_room("target")) < 1e-3, "it jumped");
    let (grabbed_at, outwards) = (visit.right.position, (held.in_room("target") - held.in_room("eyes")).normalize());
    // Half a metre of arm is 42 cm of life.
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
    let (near, far) = (carry_to(0.12, Trace::is_near), carry_to(0.5, Trace::is_far));
    assert!(changed_pixels(&near[0], &far[0]) > 300 && changed_pixels(&near[1], &far[1]) > 300);
}

#[test]
fn a_controller_brings_the_object_near_and_far() {
    in_headset(
        |visit| {
            let start = visit.live().trace();
            visit.right.position = start.in_room("target");
            assert_eq!(visit.act().last("held"), 0.0);
            visit.right.squeeze = 1.0;
            near_and_far(visit, &start);

            // The other hand takes it over by its ray, and pushes it out with the stick.
            let object = visit.act().in_room("target");
            visit.left.position = object + dvec3(-0.1, 0.0, -0.5);
            visit.left.point_at(object);
            visit.act();
            visit.left.trigger = 1.0;
            visit.act();
            (visit.right.squeeze, visit.right.lost) = (0.0, true);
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
        &[],
    );
}

#[test]
fn a_bare_hand_pinches_the_object_and_brings_it_near_and_far() {
    in_headset(
        |visit| {
            let start = visit.live().trace();
            (visit.right.position, visit.right.curl) = (start.in_room("target"), Some(0.5));
            assert_eq!(visit.act().last("held"), 0.0);
            visit.right.curl = Some(1.0);
            near_and_far(visit, &start);
            for (curl, held) in [(0.6, 1.0), (0.3, 0.0)] {
                visit.right.curl = Some(curl);
                assert_eq!(visit.act().last("held"), held);
            }
            visit.end();
        },
        &["run", "--display", "xr"],
    );
}

#[test]
fn a_controller_moves_the_cut_and_puts_on_glasses() {
    in_headset(
        |visit| {
            visit.head.1 = DQuat::from_rotation_y(0.72);
            station(visit, 1);
            let (before, knob) = (visit.views(), dvec3(-1.33, 1.7 - 0.408, -1.52));
            visit.trigger_at(knob, 1.0);
            // The cut comes 39 cm towards the visitor, which closes the eye over its orange retina.
            visit.right.position += dvec3(0.1, 0.0, 0.38);
            visit.act();
            visit.right.trigger = 0.0;
            visit.act();
            let orange = |view: &image::RgbImage| {
                view.pixels()
                    .filter(|pixel| pixel[0] > 150 && pixel[0] - pixel[2].min(pixel[0]) > 85 && pixel[1] < 150)
                    .count()
            };
            assert!(
                orange(&before[0]) > 2000 && orange(&visit.views()[0]) < orange(&before[0]) / 4,
                "{} to {}",
                orange(&before[0]),
                orange(&visit.views()[0])
            );

            visit.right.position = dvec3(0.25, 1.3, -0.1);
            station(visit, 2);
            visit.click(on_console(53.25, 16.5));
            visit.click(on_console(52.0, 23.4));
            visit.live().wait_for("short sight", |trace| {
                trace.last("target_distance_m") > 5.9 && (trace.last("right_defocus_d") - 3.0).abs() < 0.3
            });
            let eyes = visit.trigger_at(on_console(38.0, 34.0), 1.0).in_room("eyes");
            visit.trigger_at(eyes, 0.0);
            visit.right.orientation = DQuat::IDENTITY;
            visit.act();
            visit.live().wait_for("the glasses to cure it", |trace| trace.last("right_defocus_d").abs() < 0.25);
            visit.end();
        },
        &[],
    );
}

#[test]
fn swinging_the_torch_shows_an_afferent_defect() {
    in_headset(
        |visit| {
            visit.right.position = dvec3(0.1, 1.4, -0.1);
            visit.click(on_console(62.0, 31.8));
            station(visit, 4);
            // From the sixth nerve, three steps on in the list; then its right eye's slider to the end.
            (0..3).for_each(|_| visit.click(on_console(57.0, 15.0)));
            visit.click(on_console(90.5, 15.0));
            let eyes = visit.trigger_at(on_console(86.0, 34.0), 1.0).in_room("eyes");
            let leftwards = DQuat::from_rotation_y(16f64.to_radians()) * DVec3::X * 0.126;
            for (towards, narrow) in [(leftwards, true), (-leftwards, false), (leftwards, true)] {
                visit.trigger_at(eyes + towards, 1.0);
                visit.live().wait_for("the pupils", |trace| {
                    if narrow { trace.last("left_pupil_mm") < 3.0 } else { trace.last("left_pupil_mm") > 3.4 }
                });
            }
            let trace = visit.act();
            assert_eq!(trace.column("left_pupil_mm"), trace.column("right_pupil_mm"));
            visit.end();
        },
        &[],
    );
}

#[test]
fn without_a_stage_it_still_stands_before_the_visitor_and_outlives_its_runtime() {
    in_headset(
        |visit| {
            let eyes = visit.live().trace().in_room("eyes");
            assert!(eyes.distance(dvec3(0.0, 1.6, -1.36)) < 0.02, "{eyes}");
            // A child takes the headset, facing another way, while the runtime restarts.
            visit.head = (dvec3(1.0, 1.1, 0.0), DQuat::from_rotation_y(90f64.to_radians()));
            visit.restart_runtime();
            visit.live().wait_for("the refit", |trace| trace.in_room("eyes").distance(dvec3(-0.36, 1.1, 0.0)) < 0.02);
            let log = visit.end();
            assert!(log.contains("with no play area") && log.matches("the headset has gone").count() == 1, "{log}");
        },
        &["--no-stage"],
    );
}

/// `scripts/pictures` runs this, with larger views, to make the picture in the README.
#[test]
#[ignore = "takes pictures, and is not a test"]
fn pictures() {
    in_headset(
        |visit| {
            let folder = std::path::PathBuf::from(std::env::var("PICTURES").unwrap());
            let xdotool = |words: &str| {
                std::process::Command::new("xdotool")
                    .args(words.split(' '))
                    .env("DISPLAY", &visit.screen.display)
                    .output()
                    .unwrap()
                    .stdout
            };
            let under_mouse = String::from_utf8(xdotool("mousemove 20 20 getmouselocation")).unwrap();
            xdotool(&format!("windowsize {} 1920 1080", under_mouse.trim().rsplit(':').next().unwrap()));
            let take = |visit: &mut Visit, name: &str| {
                let open = |gaps: &[f64]| gaps.iter().rev().take(4).all(|&gap_mm| gap_mm > 8.5);
                visit.act();
                visit.live().wait_for("open eyes", |trace| open(trace.column("left_lid_gap_mm")));
                visit.screen.picture().save(folder.join(name)).unwrap();
            };
            // A step back takes in the whole exhibit, and the idle hand hangs down.
            (visit.head.0, visit.left.lost) = (dvec3(-0.04, 1.6, 0.8), true);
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
            visit.end();
        },
        &[],
    );
}
