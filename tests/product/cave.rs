//! Projection rooms: the commands, a tracked grab, and a cluster of separate processes.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::{DQuat, DVec3, dvec3};
use serde_json::Value;

use crate::support::*;

const ONE_WALL: &str = "[viewer]\nposition_m = [0, 1.6, 0]\n[[wall]]\nname = 'front'\nlower_left = [-3, 0, -1.5]\nlower_right = [3, 0, -1.5]\nupper_left = [-3, 3, -1.5]\n";

/// Sends a head and a Flystick over loopback until it is dropped.
struct Dtrack {
    port: u16,
    wand: Arc<Mutex<(DVec3, bool)>>,
}

impl Dtrack {
    /// It reports the wand's place through `tracker_from_room`.
    fn start(tracker_from_room: glam::DAffine3) -> Dtrack {
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let wand = Arc::new(Mutex::new((dvec3(0.5, 0.8, 0.3), false)));
        let (watched, socket) = (Arc::downgrade(&wand), UdpSocket::bind("127.0.0.1:0").unwrap());
        std::thread::spawn(move || {
            while let Some((position, pressed)) = watched.upgrade().map(|wand| *wand.lock().unwrap()) {
                let (DVec3 { x, y, z }, turn) =
                    (1000.0 * tracker_from_room.transform_point3(position), "1 0 0 0 1 0 0 0 1");
                let frame = format!(
                    "fr 1\r\n6d 1 [0 1][0 1600 0 0 0 0][{turn}]\r\n6df2 1 1 [0 1 6 2][{x} {y} {z}][{turn}][{} 0 0]\r\n",
                    u8::from(pressed)
                );
                socket.send_to(frame.as_bytes(), ("127.0.0.1", port)).unwrap();
                std::thread::sleep(Duration::from_millis(15));
            }
        });
        Dtrack { port, wand }
    }

    fn set(&self, position: DVec3, pressed: bool) {
        *self.wand.lock().unwrap() = (position, pressed);
    }

    fn calibration(&self) -> String {
        let address = format!("address = 'dtrack://127.0.0.1:{}'", self.port);
        format!(
            "{ONE_WALL}[[window]]\nsize = [640, 160]\nstereo = 'side-by-side'\nviewport = [{{ wall = 'front' }}]\n[tracker.head]\n{address}\n[tracker.right] # The wand.\n{address}\nflystick = 0\n"
        )
    }
}

fn in_cave(folder: &Folder, arguments: &str) -> Command {
    folder.command(&format!("run --display cave --calibration room.toml {arguments}"))
}

#[test]
fn a_replayed_tracker_grabs_the_object_and_the_eyes_respond() {
    let (screen, tracker) = (Screen::start("640x160"), Dtrack::start(Default::default()));
    let folder = Folder::holding("room.toml", tracker.calibration());
    let mut live = Live::start(in_cave(&folder, ""), &screen);
    let start = live.trace();
    let (object, outwards) = (start.in_room("target"), (start.in_room("target") - start.in_room("eyes")).normalize());
    tracker.set(object, true);
    live.wait_for("the grab", |trace| trace.last("held") == 1.0);
    tracker.set(object - outwards * 0.1, true);
    live.wait_for("the near response", Trace::is_near);
    let near = screen.picture();
    assert!(near.pixels().filter(|pixel| pixel[0] > 150).count() > 200, "the face is not on the wall");
    tracker.set(object + outwards * 0.4, true);
    live.wait_for("the far response", Trace::is_far);
    drop(tracker);
    live.wait_for("a silent wand to let go", |trace| trace.last("held") == 0.0);
    live.stop();
}

#[test]
fn what_a_screen_cannot_do_is_said_with_the_alternative() {
    let screen = Screen::start("320x240");
    for (window, sign) in [("stereo = 'quad-buffer'", "side-by-side"), ("monitor = 7", "no monitor 7")] {
        let folder =
            Folder::holding("room.toml", format!("{ONE_WALL}[[window]]\n{window}\nviewport = [{{ wall = 'front' }}]"));
        let output = in_cave(&folder, "--seconds 0")
            .env("DISPLAY", &screen.display)
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(sign), "{output:?}");
    }
}

#[test]
fn each_eye_gets_its_own_mark_in_the_test_pattern() {
    let screen = Screen::start("640x160");
    let folder = Folder::holding(
        "room.toml",
        format!("{ONE_WALL}[[window]]\nsize = [640, 160]\nstereo = 'side-by-side'\nviewport = [{{ wall = 'front' }}]"),
    );
    let mut live = Live::start(in_cave(&folder, "--pattern eyes"), &screen);
    live.catch_up();
    let picture = screen.picture();
    let marked = [96, 224, 416, 544]
        .map(|middle: u32| picture.enumerate_pixels().any(|(x, _, pixel)| x.abs_diff(middle) < 30 && pixel[0] > 200));
    assert_eq!(marked, [true, false, false, true]);
    live.stop();
}

#[test]
fn track_prints_poses_and_says_when_there_are_none() {
    let (tracker, folder) = (Dtrack::start(Default::default()), Folder::with(""));
    let mut track = Child(
        folder
            .command(&format!("track dtrack://127.0.0.1:{} --json", tracker.port))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let lines = BufReader::new(track.0.stdout.take().unwrap()).lines().take(2);
    let poses: Vec<Value> = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(
        poses[1],
        serde_json::json!({ "sensor": 1, "position_m": [0.5, 0.8, 0.3], "rotation": [0.0, 0.0, 0.0, 1.0] })
    );
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    assert!(
        folder
            .fail(&format!("track vrpn://{}/Trackr0 --seconds 0.2", silent.local_addr().unwrap()))
            .contains("Trackr0")
    );
    assert!(folder.fail("track http://localhost").contains("vrpn://HOST:PORT/DEVICE"));
}

#[test]
fn the_guided_alignment_saves_what_it_finds() {
    let room_from_tracker =
        glam::DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.7), dvec3(0.2, -0.4, 1.0));
    let tracker = Dtrack::start(room_from_tracker.inverse());
    let folder = Folder::holding("room.toml", tracker.calibration());
    let mut align = Child(folder.command("calibrate align room.toml").stdout(Stdio::piped()).spawn().unwrap());
    let mut said = String::new();
    for line in BufReader::new(align.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if let Some(point) = line.split(['[', ']']).nth(1) {
            let point = DVec3::from_slice(&Vec::from_iter(point.split(", ").map(|number| number.parse().unwrap())));
            tracker.set(point, false);
            std::thread::sleep(Duration::from_millis(500));
            tracker.set(point, true);
        }
        said = line;
    }
    assert!(said.contains("0.0 mm rms"), "{said}");
    let saved = std::fs::read_to_string(folder.path("room.toml")).unwrap();
    assert!(saved.contains("offset_m = [0.2, -0.4, 1.0]") && saved.contains("# The wand."), "{saved}");
}

#[test]
fn each_sample_imports_or_is_refused_with_its_cause() {
    let folder = Folder::with("");
    // The number of walls and the last one's lower right corner, or the cause.
    let expected = [
        ("sgct/3DTV.json", Ok((1, [1.7156, -0.965, 0.0]))),
        ("sgct/single_sbs_stereo.json", Ok((1, [8.391, -4.720, -10.0]))),
        ("sgct/two_nodes.json", Ok((2, [11.305, -4.720, -6.527]))),
        ("sgct/VRArenaStereo.xml", Ok((4, [3.34533, 0.4, 0.0]))),
        ("pvx/LeftRight.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("pvx/LeftRightDeprecated.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("pvx/CAVEFeatures.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("sgct/spherical_mirror.json", Err("FisheyeProjection is not a flat wall")),
        ("mpcdi/Cube-mapping.mpcdi.xml", Err("projectors' poses")),
    ];
    for (path, expected) in
        expected.into_iter().filter_map(|(name, expected)| Some((sample(&format!("cave/{name}"))?, expected)))
    {
        let import = format!("calibrate import {} --out room.toml", path.display());
        match expected {
            Err(cause) => assert!(folder.fail(&import).contains(cause)),
            Ok((count, corner)) => {
                folder.succeed(&import);
                let checked: Value = serde_json::from_str(&folder.succeed("calibrate check room.toml --json")).unwrap();
                let found: [f64; 3] =
                    serde_json::from_value(checked["walls"][count - 1]["lower_right"].clone()).unwrap();
                assert!(
                    checked["walls"][count].is_null() && DVec3::from(found).distance(corner.into()) < 2e-3,
                    "{checked}"
                );
            }
        }
    }
    let Some(archive) = sample("cave/mpcdi/correction_mesh.mpcdi") else { return };
    let earlier = std::fs::read(folder.path("room.toml")).unwrap();
    folder.succeed(&format!("calibrate import {} --out room.toml", archive.display()));
    assert!(
        (1..9)
            .any(|number| std::fs::read(folder.path(&format!("room.toml.old{number}")))
                .is_ok_and(|kept| kept == earlier))
    );
    assert!(
        folder.succeed("calibrate check room.toml").contains("66.5° x 69.3°")
            && folder.path("room-files/1-warp.pfm").exists()
    );
}

#[cfg(feature = "cluster")]
#[test]
fn a_leader_and_three_nodes_present_the_same_frames_through_deaths_and_restarts() {
    const NAMES: [&str; 3] = ["a", "b", "c"];
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let windows = ["leader", "a", "b", "c"]
        .map(|name| format!("[[window]]\nnode = '{name}'\nsize = [96, 48]\nviewport = [{{ wall = 'front' }}]\n"));
    let room = format!(
        "{ONE_WALL}{}[cluster]\naddress = '127.0.0.1:{port}'\nsecret_file = 'secret'\ntimeout_ms = 20000\n",
        windows.concat()
    );
    let folder_with = |room: &str, secret: &str| {
        let folder = Folder::holding("room.toml", room);
        std::fs::write(folder.path("secret"), secret).unwrap();
        folder
    };
    let (screen, folder) = (Screen::start("320x240"), folder_with(&room, "sesame\n"));
    // The nodes' copies have been through Windows.
    let copy = folder_with(&format!("\u{feff}{}", room.replace('\n', "\r\n")), "sesame\r\n");
    let start_node = |name: &str| Live::start(in_cave(&copy, &format!("--node {name}")), &screen);
    let mut leader = Live::start(in_cave(&folder, ""), &screen);
    let mut nodes = NAMES.map(start_node);

    let in_step = |leader: &mut Live, nodes: &mut [Live]| {
        let first = nodes.iter_mut().map(|node| node.catch_up().last("frame")).fold(0.0, f64::max);
        let rows = |live: &mut Live| {
            let trace = live.wait_for("twelve frames", |trace| trace.last("frame") >= first + 12.0);
            let rows = trace.column("frame").iter().zip(trace.column("left_pupil_mm"));
            Vec::from_iter(
                rows.filter(|(frame, _)| (first..=first + 12.0).contains(*frame))
                    .map(|(frame, pupil_mm)| (*frame, *pupil_mm)),
            )
        };
        let expected = rows(leader);
        assert_eq!(expected.len(), 13);
        nodes.iter_mut().for_each(|node| assert_eq!(rows(node), expected));
    };
    in_step(&mut leader, &mut nodes);

    nodes[1].kill();
    assert!(wait_until(|| leader.log().contains("`b` has gone")));
    in_step(&mut leader, &mut nodes[2..]);
    let restart = Instant::now();
    nodes[1] = start_node("b");
    println!("the node presented again {:?} after it was started", restart.elapsed());
    in_step(&mut leader, &mut nodes);

    for (stranger, cause) in
        [(folder_with(&room, "guess"), "secret"), (folder_with(&room.replace("1.6", "1.7"), "sesame"), "calibration")]
    {
        let output = in_cave(&stranger, "--node c").env("DISPLAY", &screen.display).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert!(wait_until(|| leader
            .log()
            .lines()
            .any(|line| line.contains("`c` is refused") && line.contains(cause))));
    }

    leader.kill();
    leader = Live::start(in_cave(&folder, ""), &screen);
    assert!(wait_until(|| NAMES.iter().all(|name| leader.log().contains(&format!("`{name}` has joined")))));
    let now = leader.catch_up().last("frame");
    for node in &mut nodes {
        node.wait_for("the new leader", |trace| {
            trace.column("frame").windows(2).any(|pair| pair[1] < pair[0]) && trace.last("frame") >= now
        });
    }
    leader.stop();
    assert!(nodes.into_iter().all(|node| node.stop().contains("the leader has gone")));
}
