//! The real window under Xvfb, with a real mouse and keyboard.

use std::process::Command;

use glam::{DVec2, DVec3, dvec2};

use crate::support::*;

const SIZE: DVec2 = dvec2(800.0, 450.0);

/// Where the window's camera, as it starts, shows a point of the room.
fn pixel_of(point: DVec3) -> DVec2 {
    let turn = glam::DQuat::from_rotation_x(-3f64.to_radians());
    let seen = turn.inverse() * (point - DVec3::new(-0.08, 1.41, -1.3)) - DVec3::Z * 2.6;
    SIZE / 2.0 + dvec2(seen.x, -seen.y) / -seen.z * SIZE.x / 2.0 / 0.725
}

#[test]
fn the_mouse_and_the_keyboard_bring_the_object_near_and_far() {
    let screen = Screen::start("1000x600");
    let mut command = Command::new(BINARY);
    command.args(["--size", "800x450"]).env("XR_RUNTIME_JSON", "/absent.json");
    let mut live = Live::start(command, &screen);
    let xdotool = |words: &str| {
        assert!(
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &screen.display).status().unwrap().success()
        )
    };
    let move_to = |pixel: DVec2| xdotool(&format!("mousemove {:.0} {:.0}", pixel.x, pixel.y));

    let before = live.trace().in_room("target");
    move_to(pixel_of(before));
    xdotool("mousedown 1");
    let held = live.wait_for("the grab", |trace| trace.last("held") == 1.0);
    assert!(held.in_room("target").distance(before) < 1e-3, "it jumped");
    move_to(pixel_of(before) - dvec2(20.0, 20.0));
    live.wait_for("the drag", |trace| {
        pixel_of(trace.in_room("target")).distance(pixel_of(before) - dvec2(20.0, 20.0)) < 2.0
    });

    xdotool("click --repeat 4 4");
    live.wait_for("the near response", Trace::is_near);
    let near = screen.picture();
    xdotool("click --repeat 11 5");
    xdotool("mouseup 1");
    live.wait_for("the far response", |trace| trace.is_far() && trace.last("held") == 0.0);
    assert_ne!(near, screen.picture());

    // With no window manager, the keys go where they are told to.
    xdotool("search --name Ocularium windowfocus --sync windowsize %1 1000 600");
    xdotool("key End");
    live.wait_for("the object at 6 m", |trace| trace.last("target_distance_m") > 5.9);
    xdotool("key Home");
    live.wait_for("the object's return", |trace| trace.in_room("target").distance(before) < 0.01);
    assert_ne!(screen.picture()[(990, 590)].0, [0; 3], "the picture does not fill the larger window");
    assert!(live.stop().contains("using a window, because no OpenXR runtime answers"));
}
