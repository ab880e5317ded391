//! The real window under Xvfb, with a real mouse and keyboard.

use std::process::Command;

use glam::{DVec2, DVec3, dvec2, dvec3};

use crate::support::*;

const SIZE: DVec2 = dvec2(800.0, 450.0);

/// Where the window's camera, as it starts, shows a point of the room.
pub fn pixel_of(point: DVec3) -> DVec2 {
    let turn = glam::DQuat::from_rotation_x(-3f64.to_radians());
    let seen = turn.inverse() * (point - DVec3::new(-0.08, 1.41, -1.3)) - DVec3::Z * 2.6;
    SIZE / 2.0 + dvec2(seen.x, -seen.y) / -seen.z * SIZE.x / 2.0 / 0.725
}

/// The program in a window on its own X screen, driven by mouse and keyboard.
pub struct Desk {
    pub live: Live,
    pub screen: Screen,
}

impl Desk {
    pub fn start(mut command: Command) -> Desk {
        let screen = Screen::start("1000x600");
        command.args(["--size", "800x450"]).env("XR_RUNTIME_JSON", "/absent.json");
        let live = Live::start(command, &screen);
        // With no window manager, the window gets no keys until it is given the focus.
        screen.xdotool("search --name Ocularium windowfocus --sync");
        Desk { live, screen }
    }

    fn move_to(&self, pixel: DVec2) {
        self.screen.xdotool(&format!("mousemove {:.0} {:.0}", pixel.x, pixel.y));
    }

    pub fn click(&mut self, point: DVec3) {
        self.move_to(pixel_of(point));
        self.screen.xdotool("click 1");
        self.live.catch_up();
        self.live.catch_up();
    }

    pub fn keys(&mut self, keys: &str) {
        self.screen.xdotool(&format!("key {keys}"));
        self.live.catch_up();
    }
}

#[test]
fn the_mouse_and_the_keyboard_bring_the_object_near_and_far() {
    let mut desk = Desk::start(Command::new(BINARY));
    let before = desk.live.trace().in_room("target");
    desk.move_to(pixel_of(before));
    desk.screen.xdotool("mousedown 1");
    let held = desk.live.wait_for("the grab", |trace| trace.last("held") == 1.0);
    assert!(held.in_room("target").distance(before) < 1e-3, "it jumped");
    desk.move_to(pixel_of(before) - dvec2(20.0, 20.0));
    let Desk { mut live, screen } = desk;
    live.wait_for("the drag", |trace| {
        pixel_of(trace.in_room("target")).distance(pixel_of(before) - dvec2(20.0, 20.0)) < 2.0
    });

    screen.xdotool("click --repeat 4 4");
    live.wait_for("the near response", Trace::is_near);
    let near = screen.picture();
    screen.xdotool("click --repeat 11 5");
    screen.xdotool("mouseup 1");
    live.wait_for("the far response", |trace| trace.is_far() && trace.last("held") == 0.0);
    assert_ne!(near, screen.picture());

    screen.xdotool("search --name Ocularium windowsize %1 1000 600");
    screen.xdotool("key End");
    live.wait_for("the object at 6 m", |trace| trace.last("target_distance_m") > 5.9);
    screen.xdotool("key Home");
    live.wait_for("the object's return", |trace| trace.in_room("target").distance(before) < 0.01);
    assert_ne!(screen.picture()[(990, 590)].0, [0; 3], "the picture does not fill the larger window");
    assert!(live.stop().contains("using a window, because no OpenXR runtime answers"));
}

fn saved_in(folder: &Folder, name: &str, ending: &str) -> String {
    let find = || {
        let entries = std::fs::read_dir(folder.path(name)).ok()?;
        entries.flatten().find(|entry| entry.path().extension().is_some_and(|other| other == ending))
    };
    assert!(wait_until(|| find().is_some()), "no .{ending} was saved");
    std::fs::read_to_string(find().unwrap().path()).unwrap()
}

#[test]
fn an_avatar_is_made_from_a_picture_and_found_in_the_pub() {
    let folder = Folder::holding("site.toml", "");
    std::fs::create_dir_all(folder.path("data/photos")).unwrap();
    // No skin or furnishing is magenta. The patch covers only the nose, so magenta on the head can come
    // only from the picture used as a texture.
    let face = image::RgbImage::from_fn(300, 400, |x, y| {
        image::Rgb(if x.abs_diff(150) < 22 && y.abs_diff(210) < 26 { [255, 0, 255] } else { [200, 160, 130] })
    });
    face.save(folder.path("data/photos/face.jpg")).unwrap();
    let magenta_in = |desk: &Desk, columns: std::ops::Range<u32>| {
        desk.screen
            .picture()
            .enumerate_pixels()
            .filter(|(x, _, pixel)| columns.contains(x) && pixel[0].min(pixel[2]) > pixel[1].saturating_add(70))
            .count()
    };
    let mut desk = Desk::start(folder.command("--site site.toml"));
    desk.click(console(0, 0, 5));
    desk.click(console(3, 2, 3));
    assert_eq!(magenta_in(&desk, 0..800), 0);
    desk.click(console(2, 0, 2));
    assert!(wait_until(|| magenta_in(&desk, 330..500) > 300), "the head does not show the picture");

    // The mouth's mark is dragged down a little, and then nudged with a key.
    let mark = pixel_of(
        dvec3(1.594, 1.69, -1.112) + glam::DQuat::from_rotation_y(-0.52) * dvec3(-0.5, 0.5736 - 0.92 * 0.6136, 0.0),
    );
    desk.screen.xdotool(&format!(
        "mousemove {:.0} {:.0} mousedown 1 sleep 0.5 mousemove_relative 0 6 mouseup 1",
        mark.x, mark.y
    ));
    desk.live.catch_up();
    desk.keys("Down");
    desk.click(console(4, 0, 3));
    let saved: toml::Table = saved_in(&folder, "data/avatars", "toml").parse().unwrap();
    assert_within(saved["photo"]["marks"][2][1].as_float().unwrap(), 0.63, 0.68);

    desk.click(console(4, 2, 3));
    desk.click(console(0, 0, 5));
    desk.click(console(4, 0, 3));
    desk.live.wait_for("the newcomer", |trace| trace.last("people") == 8.0 && trace.last("selected") == 7.0);
    assert!(
        wait_until(|| magenta_in(&desk, 560..760) > 100 && magenta_in(&desk, 370..480) > 12),
        "they are not in the pub"
    );
    desk.live.stop();
}

#[test]
fn a_run_is_recorded_saved_as_a_table_and_a_plot_and_replayed() {
    let folder = Folder::holding("site.toml", "");
    let mut desk = Desk::start(folder.command("--site site.toml"));
    desk.keys("F9");
    desk.click(console(0, 3, 5));
    desk.click(console(2, 0, 2));
    desk.keys("Prior Prior Prior Prior");
    desk.live.wait_for("the near response", Trace::is_near);
    desk.click(console(2, 0, 2));
    let table = Trace::parse(&saved_in(&folder, "data/recordings", "csv"));
    let plot = saved_in(&folder, "data/recordings", "svg");
    assert!(table.is_near());
    assert!(table.at("vergence_deg", 0.0) < 19.0);
    assert_eq!(plot.matches("<polyline").count(), 5);
    assert!(plot.contains("Pupil (mm)"));
    assert!(simulate_text(&saved_in(&folder, "data/recordings", "toml")).last("vergence_deg") > 26.0);

    desk.keys("End");
    desk.live.wait_for("the far response", Trace::is_far);
    desk.click(console(2, 1, 2));
    desk.live.wait_for("the replay", Trace::is_near);
    desk.live.stop();
}
