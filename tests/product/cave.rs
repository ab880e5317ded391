//! Projection rooms: the commands, a tracked grab, and a cluster of separate processes.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, UdpSocket};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::{DQuat, DVec3, dvec3};
use serde_json::Value;

use crate::support::*;

pub const ONE_WALL: &str = "[viewer]\nposition_m = [0, 1.6, 0]\n[[wall]]\nname = 'front'\nlower_left = [-3, 0, -1.5]\nlower_right = [3, 0, -1.5]\nupper_left = [-3, 3, -1.5]\n";

#[derive(Clone, Copy)]
struct Wand {
    position: DVec3,
    pressed: bool,
}

/// Sends a head and a Flystick over loopback until it is dropped.
struct Dtrack {
    port: u16,
    wand: Arc<Mutex<Wand>>,
}

impl Dtrack {
    /// The wand's position is reported through `tracker_from_room`.
    fn start(tracker_from_room: glam::DAffine3) -> Dtrack {
        let port = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let wand = Arc::new(Mutex::new(Wand { position: dvec3(0.5, 0.8, 0.3), pressed: false }));
        let watched = Arc::downgrade(&wand);
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        std::thread::spawn(move || {
            while let Some(Wand { position, pressed }) = watched.upgrade().map(|wand| *wand.lock().unwrap()) {
                let DVec3 { x, y, z } = 1000.0 * tracker_from_room.transform_point3(position);
                let turn = "1 0 0 0 1 0 0 0 1";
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
        *self.wand.lock().unwrap() = Wand { position, pressed };
    }

    fn calibration(&self) -> String {
        let address = format!("address = 'dtrack://127.0.0.1:{}'", self.port);
        format!(
            "{ONE_WALL}[[window]]\nsize = [640, 160]\nstereo = 'side-by-side'\nviewport = [{{ wall = 'front' }}]\n[tracker.head]\n{address}\n[tracker.right] # The wand.\n{address}\nflystick = 0\n"
        )
    }
}

fn in_cave(folder: &Folder, arguments: &str) -> Command {
    folder.command(&format!("run --display cave --calibration room.toml --no-introduction {arguments}"))
}

#[test]
fn a_replayed_tracker_grabs_the_object_and_the_eyes_respond() {
    let screen = Screen::start("640x160");
    let tracker = Dtrack::start(Default::default());
    let folder = Folder::holding("room.toml", tracker.calibration());
    let mut live = Live::start(in_cave(&folder, ""), &screen);
    let start = live.trace();
    let object = start.in_room("target");
    let outwards = (object - start.in_room("eyes")).normalize();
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
    let tracker = Dtrack::start(Default::default());
    let folder = Folder::with("");
    let mut command = folder.command(&format!("track dtrack://127.0.0.1:{} --json", tracker.port));
    let mut track = Child(command.stdout(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(track.0.stdout.take().unwrap()).lines().take(2);
    let poses: Vec<Value> = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(
        poses[1],
        serde_json::json!({ "sensor": 1, "position_m": [0.5, 0.8, 0.3], "rotation": [0.0, 0.0, 0.0, 1.0] })
    );
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let complaint = folder.fail(&format!("track vrpn://{}/Trackr0 --seconds 0.2", silent.local_addr().unwrap()));
    assert!(complaint.contains("Trackr0"));
    assert!(folder.fail("track http://localhost").contains("vrpn://HOST:PORT/DEVICE"));
}

#[test]
fn track_says_when_a_port_is_taken_and_when_frames_have_no_pose() {
    let holder = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = holder.local_addr().unwrap();
    let folder = Folder::with("");
    let first_words = |sends: bool| {
        let mut command = folder.command(&format!("track dtrack://{address}"));
        let _track = Child(command.stderr(std::fs::File::create(folder.path("log")).unwrap()).spawn().unwrap());
        let sender = UdpSocket::bind("127.0.0.1:0").unwrap();
        let log = || std::fs::read_to_string(folder.path("log")).unwrap();
        assert!(wait_until(|| {
            if sends {
                sender.send_to(b"fr 1\r\n6d 0\r\n6di 1 [0 2 0][0 0 0][1 0 0 0 1 0 0 0 1]\r\n", address).unwrap();
            }
            log().ends_with('\n')
        }));
        log()
    };
    assert!(first_words(false).contains("another program has that port"));
    drop(holder);
    assert!(first_words(true).contains("frames arrive, but with no pose; turn on `6d`"));
    assert!(first_words(false).contains("firewall"));
}

/// In a network of its own, which has only loopback.
#[test]
fn two_programs_can_listen_to_one_multicast_group() {
    let track = format!("{BINARY} track dtrack://239.1.2.3:5000 --seconds 4");
    let script = format!(
        "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up multicast on; ip route add 239.0.0.0/8 dev lo; {track} & {track}; wait"
    );
    let output = Command::new("unshare").args(["--map-root-user", "--net", "sh", "-c", &script]).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        log.matches("ERROR").count() == 2 && !log.contains("another program") && !log.contains("cannot listen"),
        "{log}"
    );
}

#[test]
fn the_guided_alignment_saves_what_it_finds() {
    let room_from_tracker =
        glam::DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.7), dvec3(0.2, -0.4, 1.0));
    let tracker = Dtrack::start(room_from_tracker.inverse());
    let folder = Folder::holding("room.toml", tracker.calibration());
    let mut align = Child(folder.command("calibrate align room.toml").stdout(Stdio::piped()).spawn().unwrap());
    let mut last_line = String::new();
    for line in BufReader::new(align.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if let Some(point) = line.split(['[', ']']).nth(1) {
            let numbers: Vec<f64> = point.split(", ").map(|number| number.parse().unwrap()).collect();
            let point = DVec3::from_slice(&numbers);
            tracker.set(point, false);
            std::thread::sleep(Duration::from_millis(500));
            tracker.set(point, true);
        }
        last_line = line;
    }
    assert!(last_line.contains("0.0 mm rms"), "{last_line}");
    let saved = std::fs::read_to_string(folder.path("room.toml")).unwrap();
    assert!(saved.contains("offset_m = [0.2, -0.4, 1.0]") && saved.contains("# The wand."), "{saved}");
}

/// Copies a file of `tests/inputs/cave` into the folder.
fn copy_input(name: &str, folder: &Folder) {
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/cave");
    std::fs::copy(inputs.join(name), folder.path(name)).unwrap();
}

/// Imports a room as `room.toml`, and returns what `calibrate check --json` says of it.
fn import_and_check(folder: &Folder, source: &Path) -> Value {
    folder.succeed(&format!("calibrate import {} --out room.toml", source.display()));
    serde_json::from_str(&folder.succeed("calibrate check room.toml --json")).unwrap()
}

fn is_near(point: &Value, expected: [f64; 3]) -> bool {
    let found: [f64; 3] = serde_json::from_value(point.clone()).unwrap();
    DVec3::from(found).distance(expected.into()) < 2e-3
}

struct ExpectedRoom {
    input: &'static str,
    viewer: [f64; 3],
    /// Each wall's lower left, lower right and upper left corner.
    walls: &'static [[[f64; 3]; 3]],
}

/// Worked out from each format's rules, with tan 20° = 0.36397 and tan 30° = 0.57735.
const ROOMS: [ExpectedRoom; 7] = [
    // SGCT gives a plane's upper right corner, and not its lower right one.
    ExpectedRoom {
        input: "sgct-plane.json",
        viewer: [0.1, 1.3, 0.5],
        walls: &[[[-0.6, 0.9, -1.0], [0.6, 0.9, -1.0], [-0.6, 1.6, -1.1]]],
    },
    // The first wall is at SGCT's default of 10 m. The second is 4 m wide, and its left edge is 4 m along
    // (sin 60°, 0, -cos 60°), from where it runs along (cos 60°, 0, sin 60°).
    ExpectedRoom {
        input: "sgct-cluster.json",
        viewer: [0.0, 0.0, 0.0],
        walls: &[
            [[-10.0, -5.7735, -10.0], [10.0, -5.7735, -10.0], [-10.0, 5.7735, -10.0]],
            [[3.4641, -2.3094, -2.0], [5.4641, -2.3094, 1.4641], [3.4641, 4.0, -2.0]],
        ],
    },
    // The two eyes' viewports share the front wall.
    ExpectedRoom {
        input: "sgct-corner.xml",
        viewer: [0.0, 1.7, 0.0],
        walls: &[
            [[-1.5, 0.0, -2.0], [1.5, 0.0, -2.0], [-1.5, 2.5, -2.0]],
            [[1.5, 0.0, -2.0], [1.5, 0.0, 1.0], [1.5, 2.5, -2.0]],
        ],
    },
    // No corner is below the origin, so the viewer stands on it.
    ExpectedRoom {
        input: "paraview-floor.pvx",
        viewer: [0.0, 1.6, 0.0],
        walls: &[
            [[-1.4, 0.0, -1.2], [1.4, 0.0, -1.2], [-1.4, 2.2, -1.2]],
            [[-1.4, 0.0, 0.8], [1.4, 0.0, 0.8], [-1.4, 0.0, -1.2]],
        ],
    },
    // The origin is in the screen, so the viewer is one screen's width in front of it.
    ExpectedRoom {
        input: "paraview-desk.pvx",
        viewer: [0.0, 0.0, 0.8],
        walls: &[[[-0.4, -0.25, 0.0], [0.4, -0.25, 0.0], [-0.4, 0.25, 0.0]]],
    },
    // The wall is 2 m along +X, where the viewer's right is +Z.
    ExpectedRoom {
        input: "mpcdi-frustum.xml",
        viewer: [0.0, 0.0, 0.0],
        walls: &[[[2.0, -0.7279, -1.1547], [2.0, -0.7279, 2.0], [2.0, 1.1547, -1.1547]]],
    },
    // A flat picture is made 3 m wide and 2 m away, so 2000 by 800 pixels are 1.2 m high.
    ExpectedRoom {
        input: "mpcdi-flat.xml",
        viewer: [0.0, 0.0, 0.0],
        walls: &[
            [[-1.5, -0.6, -2.0], [0.3, -0.6, -2.0], [-1.5, 0.6, -2.0]],
            [[-0.3, -0.6, -2.0], [1.5, -0.6, -2.0], [-0.3, 0.6, -2.0]],
        ],
    },
];

#[test]
fn each_room_imports_or_is_refused_with_its_cause() {
    let folder = Folder::with("");
    for ExpectedRoom { input, viewer, walls } in ROOMS {
        copy_input(input, &folder);
        let checked = import_and_check(&folder, Path::new(input));
        assert!(is_near(&checked["viewer"]["position_m"], viewer), "{input}: {checked}");
        let found_walls = checked["walls"].as_array().unwrap();
        assert_eq!(found_walls.len(), walls.len(), "{input}: {checked}");
        for (found, corners) in found_walls.iter().zip(walls) {
            for (key, corner) in ["lower_left", "lower_right", "upper_left"].into_iter().zip(corners) {
                assert!(is_near(&found[key], *corner), "{input}: `{key}` of {found} is not {corner:?}");
            }
        }
    }
    copy_input("mpcdi-poses.xml", &folder);
    assert!(folder.fail("calibrate import mpcdi-poses.xml --out room.toml").contains("projectors' poses"));
    check_sample_rooms(&folder);
}

/// Other tools' own files. Each that is absent is reported as skipped.
fn check_sample_rooms(folder: &Folder) {
    // The number of walls and the last one's lower right corner, or the cause.
    let expected = [
        ("sgct/3DTV.json", Ok((1, [1.7156, -0.965, 0.0]))),
        ("sgct/single_sbs_stereo.json", Ok((1, [8.391, -4.720, -10.0]))),
        ("sgct/two_nodes.json", Ok((2, [11.305, -4.720, -6.527]))),
        ("sgct/VRArenaStereo.xml", Ok((4, [3.34533, 0.4, 0.0]))),
        ("pvx/LeftRight.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("pvx/LeftRightDeprecated.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("pvx/CAVEFeatures.pvx", Ok((2, [2.0, -1.0, -2.0]))),
        ("mpcdi/Cube-mapping.mpcdi.xml", Err("projectors' poses")),
    ];
    for (name, outcome) in expected {
        let Some(path) = sample(&format!("cave/{name}")) else { continue };
        match outcome {
            Err(cause) => {
                let complaint = folder.fail(&format!("calibrate import {} --out room.toml", path.display()));
                assert!(complaint.contains(cause));
            }
            Ok((count, corner)) => {
                let checked = import_and_check(folder, &path);
                assert!(checked["walls"][count].is_null(), "{checked}");
                assert!(is_near(&checked["walls"][count - 1]["lower_right"], corner), "{checked}");
            }
        }
    }
}

/// Imports an archive over an earlier calibration, and returns the warp that was unpacked.
fn import_archive(folder: &Folder, archive: &Path, field_of_view: &str) -> Vec<u8> {
    std::fs::write(folder.path("room.toml"), ONE_WALL).unwrap();
    folder.succeed(&format!("calibrate import {} --out room.toml", archive.display()));
    assert_eq!(std::fs::read_to_string(folder.path("room.toml.old1")).unwrap(), ONE_WALL);
    let report = folder.succeed("calibrate check room.toml");
    assert!(report.contains(field_of_view), "{report}");
    assert!(std::fs::read_to_string(folder.path("room.toml")).unwrap().contains("1-warp.pfm"));
    std::fs::read(folder.path("room-files/1-warp.pfm")).unwrap()
}

#[test]
fn an_mpcdi_archive_unpacks_its_warp_and_keeps_the_earlier_calibration() {
    // 2 by 2 nodes that sample the middle of the picture, from the bottom row up.
    let mut warp = b"PF\n2 2\n-1.0\n".to_vec();
    for [u, v] in [[0.1, 0.9], [0.9, 0.9], [0.1, 0.1], [0.9, 0.1]] {
        for number in [u, v, f32::NAN] {
            warp.extend(f32::to_le_bytes(number));
        }
    }
    let folder = Folder::with("");
    let options = zip::write::SimpleFileOptions::default();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("side.mpcdi")).unwrap());
    archive.start_file("mpcdi.xml", options).unwrap();
    archive.write_all(include_bytes!("../inputs/cave/mpcdi-frustum.xml")).unwrap();
    archive.start_file("side.pfm", options).unwrap();
    archive.write_all(&warp).unwrap();
    archive.finish().unwrap();
    // The frustum spans 30° + 45° across, and 30° + 20° up and down.
    assert_eq!(import_archive(&folder, Path::new("side.mpcdi"), "75.0° x 50.0°"), warp);

    if let Some(path) = sample("cave/mpcdi/correction_mesh.mpcdi") {
        import_archive(&Folder::with(""), &path, "66.5° x 69.3°");
    }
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
    let screen = Screen::start("320x240");
    let folder = folder_with(&room, "sesame\n");
    // The nodes' copies have a byte-order mark and CRLF line ends, as Windows editors leave them.
    let copy = folder_with(&format!("\u{feff}{}", room.replace('\n', "\r\n")), "sesame\r\n");
    let start_node = |name: &str| Live::start(in_cave(&copy, &format!("--node {name}")), &screen);
    let mut leader = Live::start(in_cave(&folder, ""), &screen);
    leader.wait_for_log(&format!("start it with --node a, and let TCP port {port} through this PC's firewall"));
    let mut nodes = NAMES.map(start_node);

    let assert_in_step = |leader: &mut Live, nodes: &mut [Live]| {
        let first = nodes.iter_mut().map(|node| node.catch_up().last("frame")).fold(0.0, f64::max);
        let rows = |live: &mut Live| {
            let trace = live.wait_for("twelve frames", |trace| trace.last("frame") >= first + 12.0);
            let mut rows = Vec::new();
            for (&frame, &pupil_mm) in trace.column("frame").iter().zip(trace.column("left_pupil_mm")) {
                if (first..=first + 12.0).contains(&frame) {
                    rows.push((frame, pupil_mm));
                }
            }
            rows
        };
        let expected = rows(leader);
        assert_eq!(expected.len(), 13);
        for node in nodes {
            assert_eq!(rows(node), expected);
        }
    };
    assert_in_step(&mut leader, &mut nodes);

    nodes[1].kill();
    assert!(wait_until(|| leader.log().contains("`b` has gone")));
    assert_in_step(&mut leader, &mut nodes[2..]);
    let restart = Instant::now();
    nodes[1] = start_node("b");
    println!("the node presented again {:?} after it was started", restart.elapsed());
    assert_in_step(&mut leader, &mut nodes);

    for (stranger, cause) in [
        (folder_with(&room, "guess"), "secret"),
        (folder_with(&room.replace("1.6", "1.7"), "sesame"), "calibration"),
        (folder_with(&room, "sesame"), "another node of that name"),
    ] {
        let output = in_cave(&stranger, "--node c").env("DISPLAY", &screen.display).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        let is_refusal = |line: &str| line.contains("`c` is refused") && line.contains(cause);
        assert!(wait_until(|| leader.log().lines().any(is_refusal)));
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
    let log = leader.stop();
    let times = log.lines().rfind(|line| line.contains("mean frame time")).expect("the frame times are logged");
    assert!(["leader", "a", "b", "c"].iter().all(|name| times.contains(&format!("`{name}` "))), "{times}");
    for node in nodes {
        assert!(node.stop().contains("the leader has gone"));
    }
}
