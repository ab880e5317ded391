//! The real window under Xvfb, with a real mouse and keyboard.

use std::process::Command;

use glam::{DVec2, dvec2};

use crate::support::*;

/// In a window of 800x450, the middle of one of the columns in a row of the console, counted from the bottom. The
/// console is as wide as the window, except at a station that has shots beside it.
pub fn on_screen(rows_from_bottom: u8, column: u8, columns: u8, width: f64) -> DVec2 {
    dvec2(width * (f64::from(column) + 0.5) / f64::from(columns), 432.0 - 30.7 * f64::from(rows_from_bottom))
}

/// The buttons that open the two menus, in a row counted from the bottom.
pub fn menu_button(rows_from_bottom: u8, index: u8) -> DVec2 {
    on_screen(rows_from_bottom, index, 2, 170.0)
}

pub const WHOLE: f64 = 800.0;
pub const BESIDE_PANEL: f64 = 534.0;
const BESIDE_FACE: f64 = 560.0;
/// Where the opening scene's ruler starts and ends, at the height of the object.
const RULER: [DVec2; 2] = [dvec2(254.0, 292.0), dvec2(759.0, 292.0)];

/// The program in a window on its own X screen, driven by mouse and keyboard.
pub struct Desk {
    pub live: Live,
    pub screen: Screen,
}

impl Desk {
    pub fn start(mut command: Command) -> Desk {
        command.arg("--no-introduction");
        Desk::start_as_new_visitor(command)
    }

    pub fn start_as_new_visitor(mut command: Command) -> Desk {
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

    pub fn click(&mut self, pixel: DVec2) {
        self.move_to(pixel);
        self.screen.xdotool("click 1");
        self.live.catch_up();
        self.live.catch_up();
    }

    /// From the opening scene. The menu's columns depend on the site's list of stations.
    pub fn open_creator(&mut self, columns: u8) {
        self.click(menu_button(0, 0));
        self.click(on_screen(1, 0, columns, WHOLE));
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
    desk.move_to(RULER[0].lerp(RULER[1], 0.32));
    desk.screen.xdotool("mousedown 1");
    let held = desk.live.wait_for("the grab", |trace| trace.last("held") == 1.0);
    assert_near(held.last("target_distance_m"), 0.2, 0.02);
    desk.move_to(RULER[0].lerp(RULER[1], 0.2));
    desk.live.wait_for("the near response", Trace::is_near);
    let near = desk.screen.picture();
    desk.move_to(RULER[1]);
    let Desk { mut live, screen } = desk;
    live.wait_for("the far response", Trace::is_far);
    screen.xdotool("mouseup 1");
    live.wait_for("the object at 6 m", |trace| trace.last("target_distance_m") > 5.9 && trace.last("held") == 0.0);
    assert_ne!(near, screen.picture());
    screen.xdotool("click --repeat 29 4");
    live.wait_for("the wheel", Trace::is_near);

    screen.xdotool("search --name Ocularium windowsize %1 1000 600");
    screen.xdotool("key End");
    live.wait_for("the object at 6 m", |trace| trace.last("target_distance_m") > 5.9);
    screen.xdotool("key Home");
    live.wait_for("the object's return", |trace| trace.in_room("target").distance(before) < 0.01);
    assert_ne!(screen.picture()[(990, 590)].0, [0; 3], "the picture does not fill the larger window");
    assert!(live.stop().contains("using a window, because no OpenXR runtime answers"));
}

/// It drags the object to the near end of its ruler whenever the face waits for that.
#[test]
fn a_new_visitor_finishes_the_first_ninety_seconds_by_mouse() {
    let mut desk = Desk::start_as_new_visitor(Command::new(BINARY));
    // Each ruler is along the bottom of the shots, and a drag carries on beyond its end.
    let mut drags = 0;
    finish_introduction(
        &mut desk,
        |desk| &mut desk.live,
        |desk| {
            desk.screen.xdotool("mousemove 600 365 mousedown 1");
            desk.live.catch_up();
            desk.screen.xdotool("mousemove 5 365");
            desk.live.catch_up();
            desk.screen.xdotool("mouseup 1");
            drags += 1;
        },
    );
    assert!(drags >= 4, "{drags}");
    desk.click(on_screen(1, 4, 5, WHOLE));
    desk.live.wait_for("the pub", |trace| trace.last("people") > 0.0);
    desk.live.stop();
}

#[test]
fn the_title_shows_while_a_software_driver_compiles_the_first_frames_shaders() {
    let screen = Screen::start("800x450");
    let folder = Folder::with("");
    let mut command = folder.command("--display window --size 800x450");
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    let mut live = Live::launch(command, &screen);
    let mut lit_rows = Vec::new();
    assert!(wait_until(|| {
        lit_rows =
            screen.picture().enumerate_pixels().filter(|(.., pixel)| pixel[1] > 200).map(|(_, y, _)| y).collect();
        !lit_rows.is_empty()
    }));
    assert!(lit_rows.len() > 1000 && lit_rows.iter().all(|row| (190..260).contains(row)));
    live.catch_up();
    live.stop();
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
    desk.open_creator(5);
    assert_eq!(magenta_in(&desk, 0..800), 0);
    desk.click(on_screen(3, 3, 4, BESIDE_FACE));
    desk.click(on_screen(2, 0, 3, BESIDE_FACE));
    assert!(wait_until(|| magenta_in(&desk, 200..500) > 300), "the head does not show the picture");

    // The mouth's mark is dragged down a little, and then nudged with a key.
    desk.screen.xdotool("mousemove 667 229 mousedown 1 sleep 0.5 mousemove_relative 0 6 mouseup 1");
    desk.live.catch_up();
    desk.keys("Down");
    desk.click(on_screen(0, 0, 3, BESIDE_PANEL));
    let saved: toml::Table = saved_in(&folder, "data/avatars", "toml").parse().unwrap();
    assert_within(saved["photo"]["marks"][2][1].as_float().unwrap(), 0.63, 0.68);

    desk.click(on_screen(0, 2, 3, BESIDE_PANEL));
    desk.click(menu_button(4, 0));
    desk.click(on_screen(1, 1, 5, BESIDE_PANEL));
    desk.live.wait_for("the newcomer", |trace| trace.last("people") == 10.0 && trace.last("selected") == 9.0);
    assert!(
        wait_until(|| magenta_in(&desk, 560..760) > 100 && magenta_in(&desk, 0..480) > 5),
        "they are not in the pub"
    );
    desk.live.stop();
}

#[test]
fn a_run_is_recorded_saved_as_a_table_and_a_plot_and_replayed() {
    let folder = Folder::holding("site.toml", "");
    let mut desk = Desk::start(folder.command("--site site.toml"));
    desk.keys("F9");
    desk.click(on_screen(4, 3, 5, WHOLE));
    desk.click(on_screen(2, 0, 2, WHOLE));
    desk.keys("Prior Prior Prior Prior");
    desk.live.wait_for("the near response", Trace::is_near);
    desk.click(on_screen(2, 0, 2, WHOLE));
    let table = Trace::parse(&saved_in(&folder, "data/recordings", "csv"));
    let plot = saved_in(&folder, "data/recordings", "svg");
    assert!(table.is_near());
    assert!(table.at("vergence_deg", 0.0) < 19.0);
    assert_eq!(plot.matches("<polyline").count(), 5);
    assert!(plot.contains("Pupil (mm)"));
    assert!(simulate_text(&saved_in(&folder, "data/recordings", "toml")).last("vergence_deg") > 26.0);

    desk.keys("End");
    desk.live.wait_for("the far response", Trace::is_far);
    desk.click(on_screen(2, 1, 2, WHOLE));
    desk.live.wait_for("the replay", Trace::is_near);
    desk.live.stop();
}

#[test]
fn a_recording_is_saved_when_the_window_is_destroyed_or_the_desktop_ends() {
    let endings: [fn(&mut Screen); 2] =
        [|screen| _ = screen.xdotool("search --name Ocularium windowclose"), Screen::end];
    for (end, code) in endings.into_iter().zip([0, 1]) {
        let folder = Folder::holding("site.toml", "");
        let mut desk = Desk::start(folder.command("--site site.toml"));
        desk.keys("F9");
        desk.click(on_screen(4, 3, 5, WHOLE));
        desk.click(on_screen(2, 0, 2, WHOLE));
        end(&mut desk.screen);
        assert!(wait_until(|| desk.live.status().is_some()));
        let log = desk.live.log();
        assert!(desk.live.status().unwrap().code() == Some(code) && !log.contains("panicked"), "{log}");
        assert_eq!(std::fs::read_dir(folder.path("data/recordings")).expect(&log).count(), 3);
    }
}

#[test]
fn a_wall_keeps_its_size_in_pixels_when_the_monitors_scale_changes() {
    let window = "[[window]]\nsize = [96, 48]\nviewport = [{ wall = 'front' }]";
    let folder = Folder::holding("room.toml", format!("{}{window}", crate::cave::ONE_WALL));
    // An ordinary window grows, which shows that the change is heard.
    for (arguments, size) in [("--calibration room.toml", "96x48"), ("--display window --size 96x48", "192x96")] {
        let screen = Screen::start("1000x600");
        let set_dpi = |dpi: u32| std::fs::write(folder.path("settings"), format!("Xft/DPI {}\n", 1024 * dpi)).unwrap();
        set_dpi(96);
        let mut settings = Command::new("xsettingsd");
        settings.arg("--config").arg(folder.path("settings")).env("DISPLAY", &screen.display);
        let settings = Child(settings.stderr(std::process::Stdio::null()).spawn().unwrap());
        let mut live = Live::start(folder.command(arguments), &screen);
        set_dpi(192);
        settings.signal_with("HUP");
        live.catch_up();
        live.catch_up();
        assert!(wait_until(|| screen.xdotool("search --name Ocularium getwindowgeometry").contains(size)), "{size}");
        live.stop();
    }
}

#[test]
fn under_wayland_it_runs_on_while_nothing_is_shown_and_says_that_it_cannot_place_a_wall() {
    let folder = Folder::holding("weston.ini", "[core]\nidle-time=1\n[shell]\nlocking=false\n");
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--socket=private"]);
    weston.env("XDG_RUNTIME_DIR", folder.path("")).env("XDG_CONFIG_HOME", folder.path(""));
    let _weston = Child(weston.stderr(std::process::Stdio::null()).spawn().unwrap());
    assert!(wait_until(|| folder.path("private").exists()));
    let launch = |arguments: &str| {
        let mut command = folder.command(arguments);
        command.env("XDG_RUNTIME_DIR", folder.path("")).env("WAYLAND_DISPLAY", "private").env_remove("DISPLAY");
        Live::on_any_desktop(command)
    };
    let mut live = launch("--display window --size 320x180 --no-introduction");
    // By then the idle compositor has put its screen to sleep, and asks for no more frames.
    live.wait_for("eight seconds", |trace| trace.last("time_s") > 8.0);
    live.catch_up();
    assert!(live.has_loaded("libwayland-client"));
    live.stop();

    let window = "[[window]]\nposition = [10, 10]\nsize = [96, 48]\nviewport = [{ wall = 'front' }]";
    std::fs::write(folder.path("room.toml"), format!("{}{window}", crate::cave::ONE_WALL)).unwrap();
    let mut wall = launch("--calibration room.toml");
    wall.catch_up();
    assert!(wall.stop().contains("Wayland ignores a window's `position`"));
}
