//! Every test has input of its own. Where `../shared/samples` exists, some also check recordings from there.

use std::f64::consts::FRAC_1_SQRT_2;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{DQuat, DVec3, Quat, Vec3, dvec3, vec3};

use super::follow::Room;
use super::*;
use crate::desktop::files::sample;
use crate::formats::damage::damaged;
use crate::input::{Device, Pose};

const TIMEOUT: Duration = Duration::from_secs(60);
const IDENTITY: &str = "1 0 0 0 1 0 0 0 1";

/// A report in a form that is easy to compare.
#[derive(Debug)]
struct Event {
    /// The kind of report and the device, such as `pose Head0`.
    label: String,
    /// For `pose` the sensor, position and quaternion; for `button` the index and state; for `states` and
    /// `analog` the count and the values.
    numbers: Vec<f64>,
}

impl Event {
    fn new(kind: &str, device: &str, numbers: &[f64]) -> Event {
        Event { label: format!("{kind} {device}"), numbers: numbers.to_vec() }
    }

    fn from_report(device: &str, report: &Report) -> Option<Event> {
        let mut numbers: Vec<f64> = Vec::new();
        let kind = match report {
            Report::Pose(pose) => {
                numbers.push(f64::from(pose.sensor));
                numbers.extend(pose.position_m.to_array());
                numbers.extend(pose.rotation.to_array());
                "pose"
            }
            Report::Button { index, down } => {
                numbers.extend([*index as f64, f64::from(*down)]);
                "button"
            }
            Report::Buttons(buttons) => {
                numbers.push(buttons.len() as f64);
                numbers.extend(buttons.iter().map(|&down| f64::from(down)));
                "states"
            }
            Report::Analogs(values) => {
                numbers.push(values.len() as f64);
                numbers.extend_from_slice(values);
                "analog"
            }
            _ => return None,
        };
        Some(Event::new(kind, device, &numbers))
    }
}

/// The events of the recorded VRPN stream.
fn recorded_events() -> Option<Vec<Event>> {
    let text = String::from_utf8(sample("cave/vrpn-server.expected.txt")?).unwrap();
    let parse = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        let numbers: Vec<f64> = words[2..].iter().map(|word| word.parse().unwrap()).collect();
        Event::new(words[0], words[1], &numbers)
    };
    Some(text.lines().filter(|line| !line.starts_with('#')).map(parse).collect())
}

fn agree(ours: &[f64], expected: &[f64], tolerance: f64) -> bool {
    ours.len() == expected.len() && ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance)
}

/// A VRPN server's side of a connection, written from the protocol's rules without any code of `vrpn.rs`.
struct VrpnStream {
    bytes: Vec<u8>,
    sequence: i32,
}

impl VrpnStream {
    /// A stream begins with the version and the log mode, padded to 24 bytes.
    fn new() -> VrpnStream {
        let mut bytes = b"vrpn: ver. 07.33  0".to_vec();
        bytes.resize(24, 0);
        VrpnStream { bytes, sequence: 0 }
    }

    /// The header is the length, seconds, microseconds, sender, type and sequence number, all big-endian.
    /// The length counts the header but not the padding, which fills the payload to a multiple of eight bytes.
    fn message(&mut self, sender: i32, kind: i32, payload: &[u8]) {
        let length = 24 + payload.len() as i32;
        for field in [length, 1_000_000, 250 * self.sequence, sender, kind, self.sequence] {
            self.bytes.extend(field.to_be_bytes());
        }
        self.bytes.extend_from_slice(payload);
        // The padding may hold anything.
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0xAA);
        self.sequence += 1;
    }

    /// Names a sender (`kind` -1) or a type (`kind` -2). The id goes in the header's sender field.
    fn describe(&mut self, kind: i32, id: i32, name: &str) {
        let mut payload = (name.len() as i32 + 1).to_be_bytes().to_vec();
        payload.extend_from_slice(name.as_bytes());
        payload.push(0);
        self.message(id, kind, &payload);
    }

    /// A message whose payload is 32-bit integers and then 64-bit floats.
    fn numbers(&mut self, sender: i32, kind: i32, integers: &[i32], floats: &[f64]) {
        let mut payload: Vec<u8> = integers.iter().flat_map(|integer| integer.to_be_bytes()).collect();
        payload.extend(floats.iter().flat_map(|float| float.to_be_bytes()));
        self.message(sender, kind, &payload);
    }
}

/// A stream from the devices `Head0`, `Wand0` and `Spare0`, and the events of the first two.
fn own_vrpn_stream() -> (Vec<u8>, Vec<Event>) {
    // A server chooses its own ids, and senders and types are numbered separately.
    const HEAD: i32 = 4;
    const WAND: i32 = 1;
    const SPARE: i32 = 2;
    const POSE: i32 = 9;
    const VELOCITY: i32 = 1;
    const CHANGE: i32 = 4;
    const STATES: i32 = 12;
    const ANALOG: i32 = 0;

    let mut stream = VrpnStream::new();
    for (id, name) in [(HEAD, "Head0"), (WAND, "Wand0"), (SPARE, "Spare0")] {
        stream.describe(-1, id, name);
    }
    stream.describe(-2, POSE, "vrpn_Tracker Pos_Quat");
    stream.describe(-2, VELOCITY, "vrpn_Tracker Velocity");
    stream.describe(-2, CHANGE, "vrpn_Button Change");
    stream.describe(-2, STATES, "vrpn_Button States");
    stream.describe(-2, ANALOG, "vrpn_Analog Channel");

    let mut events = Vec::new();
    for step in 0..12_i32 {
        // A pose is the sensor, four bytes of padding, the position, and the quaternion as x, y, z and w.
        let sensor = step % 2;
        let x = 0.125 * f64::from(step);
        stream.numbers(HEAD, POSE, &[sensor, -7], &[x, 1.75, -0.5, 0.1, -0.5, 0.7, 0.5]);
        events.push(Event::new("pose", "Head0", &[f64::from(sensor), x, 1.75, -0.5, 0.1, -0.5, 0.7, 0.5]));

        // A type that we do not read, and a device that was not asked for, give no event.
        stream.numbers(HEAD, VELOCITY, &[sensor, 0], &[1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0, 0.01]);
        stream.numbers(SPARE, POSE, &[0, 0], &[9.0, 9.0, 9.0, 0.0, 0.0, 0.0, 1.0]);

        let button = step / 2;
        let state = 1 - step % 2;
        stream.numbers(WAND, CHANGE, &[button, state], &[]);
        events.push(Event::new("button", "Wand0", &[f64::from(button), f64::from(state)]));

        // A count and four states make 20 bytes, so this message is padded.
        stream.numbers(WAND, STATES, &[4, state, 0, 1, 0], &[]);
        events.push(Event::new("states", "Wand0", &[4.0, f64::from(state), 0.0, 1.0, 0.0]));

        // The count of channels is a float too.
        stream.numbers(WAND, ANALOG, &[], &[3.0, x - 0.75, -1.0, 0.25]);
        events.push(Event::new("analog", "Wand0", &[3.0, x - 0.75, -1.0, 0.25]));
    }
    (stream.bytes, events)
}

/// A client of a server on loopback, and a queue of its events and warnings.
fn client(server: &TcpListener, devices: &[&str]) -> (Link, mpsc::Receiver<Result<Event, String>>) {
    let (sender, receiver) = mpsc::channel();
    let address = |device| format!("vrpn://{}/{device}", server.local_addr().unwrap()).parse().unwrap();
    // A send fails only once the test has dropped the receiver.
    let link = Link::start(devices.iter().map(address).collect(), move |event| match event {
        LinkEvent::Report(address, report) => {
            if let Some(event) = Event::from_report(address.device.as_ref().unwrap(), &report) {
                _ = sender.send(Ok(event));
            }
        }
        LinkEvent::Warning(warning) => {
            _ = sender.send(Err(warning));
        }
    });
    (link, receiver)
}

/// Serves the stream to one client on three connections in turn, each time in pieces of other sizes.
fn assert_stream_gives(stream: &[u8], devices: &[&str], expected_events: &[Event]) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut rng = Rng::with_seed(1);
    let (_link, received) = client(&server, devices);
    for longest_piece in [3, 100, 30_000] {
        let (mut connection, _) = server.accept().unwrap();
        connection.set_nodelay(true).unwrap();
        let mut cookie = [0; 24];
        connection.read_exact(&mut cookie).unwrap();
        assert!(cookie.starts_with(b"vrpn: ver. 07."));
        let mut rest = stream;
        while !rest.is_empty() {
            let length = rng.usize(1..=longest_piece).min(rest.len());
            connection.write_all(&rest[..length]).unwrap();
            rest = &rest[length..];
        }
        for expected in expected_events {
            // Warnings, such as that of the previous connection's end, are skipped.
            let ours = loop {
                if let Ok(event) = received.recv_timeout(TIMEOUT).unwrap() {
                    break event;
                }
            };
            assert!(
                ours.label == expected.label && agree(&ours.numbers, &expected.numbers, 1e-8),
                "{ours:?} is not {expected:?}"
            );
        }
    }
}

#[test]
fn a_vrpn_stream_gives_all_its_events_in_any_pieces_and_again_after_a_break() {
    let (stream, events) = own_vrpn_stream();
    assert_eq!(events.len(), 48);
    assert_stream_gives(&stream, &["Head0", "Wand0"], &events);

    if let Some((stream, events)) = sample("cave/vrpn-server.bin").zip(recorded_events()) {
        assert_eq!(events.len(), 209);
        assert_stream_gives(&stream, &["Tracker0", "Button0", "DTrack"], &events);
    }
}

fn assert_misspelling_is_reported(stream: &[u8], misspelt: &str, correct: &str) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let (_link, received) = client(&server, &[misspelt]);
    let (mut connection, _) = server.accept().unwrap();
    connection.write_all(stream).unwrap();
    let warning = received.recv_timeout(TIMEOUT).unwrap().unwrap_err();
    assert!(warning.contains(&format!("/{misspelt}: no device")) && warning.contains(correct), "{warning}");
}

#[test]
fn a_misspelt_device_is_reported_with_those_that_answer() {
    let (stream, _) = own_vrpn_stream();
    assert_misspelling_is_reported(&stream, "head0", "Head0");

    if let Some(stream) = sample("cave/vrpn-server.bin") {
        assert_misspelling_is_reported(&stream, "tracker0", "Tracker0");
    }
}

/// Decodes the frames of a text, each of which begins with `fr `, as one datagram each.
fn decode_dtrack(text: &str) -> Vec<Report> {
    let mut decoder = dtrack::Decoder::default();
    text.split("fr ").flat_map(|frame| decoder.frame(format!("fr {frame}").as_bytes())).collect()
}

/// Checks that there are `count` reports with the label, and that they match the expected events with that label.
fn assert_dtrack_gives(reports: &[Report], expected_events: &[Event], label: &str, count: usize) {
    let events = reports.iter().filter_map(|report| Event::from_report("DTrack", report));
    let events: Vec<Event> = events.filter(|event| event.label == label).collect();
    assert_eq!(events.len(), count);
    for (ours, expected) in events.iter().zip(expected_events.iter().filter(|event| event.label == label)) {
        // A quaternion, which follows the sensor and the position, is the same rotation when negated.
        let mut negated = ours.numbers.clone();
        for value in negated.iter_mut().skip(4) {
            *value = -*value;
        }
        assert!(
            agree(&ours.numbers, &expected.numbers, 2e-6) || agree(&negated, &expected.numbers, 2e-6),
            "{ours:?} is not {expected:?}"
        );
    }
}

#[test]
fn dtrack_frames_give_poses_buttons_and_axes_numbered_as_by_vrpns_driver() {
    // Positions are in millimetres, and matrices are given column by column.
    let lines = [
        // Of three bodies, body 1 is hidden. Body 0 is turned a quarter about Z, and the Flystick a quarter about X.
        "fr 1",
        "ts 10.5",
        "6dcal 3",
        "6d 2 [0 1.0][100 -200 1500 0 0 90][0 1 0 -1 0 0 0 0 1] [2 1.0][-50 25 750 0 0 0][1 0 0 0 1 0 0 0 1]",
        "6df2 1 1 [0 1.0 6 2][300 400 1000][1 0 0 0 0 1 0 -1 0][33 0.25 -0.5]",
        // Body 0 is turned a third about the diagonal. The Flystick is hidden, but its buttons and stick work.
        "fr 2",
        "6d 1 [0 1.0][110 -210 1510 90 90 0][0 1 0 0 0 1 1 0 0]",
        "6df2 1 1 [0 -1.0 6 2][0 0 0][0 0 0 0 0 0 0 0 0][2 -1 0.75]",
        // With every body hidden, the Flystick keeps its sensor number.
        "fr 3",
        "6d 0",
        "6df2 1 1 [0 1.0 6 2][310 410 1010][1 0 0 0 1 0 0 0 1][0 0 0]",
    ];
    let event = |kind: &str, numbers: &[f64]| Event::new(kind, "DTrack", numbers);
    let expected = [
        event("pose", &[0.0, 0.1, -0.2, 1.5, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]),
        event("pose", &[2.0, -0.05, 0.025, 0.75, 0.0, 0.0, 0.0, 1.0]),
        event("pose", &[3.0, 0.3, 0.4, 1.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]),
        event("analog", &[2.0, 0.25, -0.5]),
        event("states", &[8.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        event("pose", &[0.0, 0.11, -0.21, 1.51, 0.5, 0.5, 0.5, 0.5]),
        event("analog", &[2.0, -1.0, 0.75]),
        event("states", &[8.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
        event("pose", &[3.0, 0.31, 0.41, 1.01, 0.0, 0.0, 0.0, 1.0]),
        event("analog", &[2.0, 0.0, 0.0]),
        event("states", &[8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
    ];
    let reports = decode_dtrack(&lines.join("\r\n"));
    assert_dtrack_gives(&reports, &expected, "pose DTrack", 5);
    assert_dtrack_gives(&reports, &expected, "analog DTrack", 3);
    assert_dtrack_gives(&reports, &expected, "states DTrack", 3);

    // The recording holds what VRPN's own driver made of these frames.
    if let Some((text, expected)) = sample("cave/dtrack-synthetic.txt").zip(recorded_events()) {
        let reports = decode_dtrack(&String::from_utf8(text).unwrap());
        assert_dtrack_gives(&reports, &expected, "pose DTrack", 71);
        assert_dtrack_gives(&reports, &expected, "analog DTrack", 40);
        assert!(reports.iter().any(|report| matches!(report, Report::Buttons(buttons) if buttons[5])));
    }
}

/// `angles_deg` are the turns about X, Y and Z with which a `6d` line repeats its matrix.
fn assert_first_body_is_at(datagram: &[u8], position_m: DVec3, angles_deg: [f64; 3]) {
    let reports = dtrack::Decoder::default().frame(datagram);
    let Report::Pose(body) = &reports[0] else { panic!("the first line is a body") };
    let [x, y, z] = angles_deg.map(f64::to_radians);
    let rotation = DQuat::from_euler(glam::EulerRot::XYZ, x, y, z);
    assert!(body.rotation.angle_between(rotation) < 1e-4 && body.position_m.distance(position_m) < 1e-9);
}

#[test]
fn a_dtrack_bodys_matrix_is_the_rotation_that_its_angles_give() {
    // The columns of Rx(30°) Ry(-45°) Rz(60°).
    let matrix = "0.353553 0.573223 0.739199 -0.612372 0.739199 -0.280330 -0.707107 -0.353553 0.612372";
    let datagram = format!("fr 7\r\n6d 1 [0 1.000][120.5 -340.25 1650 30 -45 60][{matrix}]\r\n");
    assert_first_body_is_at(datagram.as_bytes(), dvec3(0.1205, -0.34025, 1.65), [30.0, -45.0, 60.0]);

    if let Some(real) = sample("cave/dtrack-real-frame.txt") {
        assert_first_body_is_at(&real, dvec3(-0.475292, -0.567632, -0.053704), [135.5743, 5.7618, -3.3069]);
    }
}

fn glove(gap_mm: f64) -> String {
    let finger = |x: f64| format!("[{x} 100 0][{IDENTITY}][8 20 0 25 0 40]");
    format!("fr 1\ngl 1 [0 1.0 1 3][100 400 1200][{IDENTITY}] {} {} {}\n", finger(0.0), finger(gap_mm), finger(80.0))
}

#[test]
fn no_bytes_make_a_parser_panic_or_grow() {
    let mut rng = Rng::with_seed(2);
    let flystick = format!(
        "6dcal 1\n6d 1 [0 1][1 2 3 0 0 0][{IDENTITY}]\n6df2 1 1 [0 1 6 2][1 2 3][{IDENTITY}][5 0.5 1]\n{}",
        glove(20.0)
    );
    let text = "head = { address = 'dtrack://x' }
                left = { address = 'dtrack://x', glove = 0 }
                right = { address = 'dtrack://x', flystick = 0 }";
    let setup: Setup = toml::from_str(text).unwrap();
    let mut room = Room::new(&setup);
    let address: Address = "dtrack://x".parse().unwrap();
    let mut check = |report: &Report| {
        room.receive(&address, report, Instant::now());
        let input = room.read(Pose::default(), Instant::now());
        let mut poses = input.hands.into_iter().flatten().map(|hand| hand.aim).chain(input.head);
        assert!(poses.all(|pose| pose.position.is_finite() && pose.orientation.is_normalized()), "after {report:?}");
    };
    for _ in 0..5000 {
        for report in dtrack::Decoder::default().frame(&damaged(flystick.as_bytes(), &mut rng)) {
            check(&report);
        }
    }

    let mut check_damaged_vrpn = |stream: &[u8], mut rng: Rng| {
        let mut report_count = 0;
        for _ in 0..500 {
            let mut decoder = vrpn::Decoder::default();
            let bytes = damaged(stream, &mut rng).repeat(4);
            for piece in bytes.chunks(rng.usize(1..5000)) {
                let outcome = decoder.feed(piece, |_, report| {
                    report_count += 1;
                    check(&report);
                });
                if outcome.is_err() {
                    break;
                }
                assert!(decoder.bytes_held() <= 64_000);
            }
        }
        assert!(report_count > 0, "no damaged stream gave a report to check");
    };
    let (stream, _) = own_vrpn_stream();
    check_damaged_vrpn(&stream, Rng::with_seed(3));
    if let Some(stream) = sample("cave/vrpn-server.bin") {
        check_damaged_vrpn(&stream, rng);
    }
}

fn pose_report(position_m: DVec3, rotation: DQuat) -> Report {
    Report::Pose(Reading { sensor: 0, alias: None, position_m, rotation })
}

#[test]
fn a_lost_head_is_held_and_then_eases_back_and_no_nan_gets_in() {
    let setup: Setup = toml::from_str("head = { address = 'Head@x' }").unwrap();
    let mut room = Room::new(&setup);
    let address: Address = "vrpn://x:3883/Head".parse().unwrap();
    let start = Instant::now();
    let resting = Pose { position: Vec3::Y, orientation: Quat::IDENTITY };
    let tracked = dvec3(1.0, 1.0, 0.0);
    let at_frame = |frame: u32| {
        let now = start + Duration::from_millis(10) * frame;
        let reports = match frame {
            100..800 => {
                vec![pose_report(DVec3::NAN, DQuat::IDENTITY), pose_report(DVec3::ZERO, DQuat::from_array([0.0; 4]))]
            }
            _ => vec![pose_report(tracked, DQuat::IDENTITY)],
        };
        for report in &reports {
            room.receive(&address, report, now);
        }
        room.read(resting, now).head.unwrap().position.x
    };
    let xs: Vec<f32> = (0..900).map(at_frame).collect();
    assert!(xs[..240].iter().all(|&x| x == 1.0) && xs[799] < 0.01 && xs[899] == 1.0);
    assert!(xs.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1), "it jumped");
}

#[test]
fn units_up_axis_and_offsets_put_a_pose_in_the_room() {
    let text = "metres_per_unit = 0.3048
                up = 'z'
                offset_m = [0, 0, 1]
                head = { address = 'Head@x', offset_m = [0, 0, -0.1] }";
    let setup: Setup = toml::from_str(text).unwrap();
    // Ten feet ahead and five up, turned a quarter to the left.
    let reading = Reading {
        sensor: 0,
        alias: None,
        position_m: dvec3(0.0, 10.0, 5.0),
        rotation: DQuat::from_rotation_z(90f64.to_radians()),
    };
    let pose = setup.pose(setup.head.as_ref().unwrap(), &reading);
    assert!(
        pose.position.distance(vec3(-0.1, 1.524, -2.048)) < 1e-5 && pose.forward().distance(Vec3::NEG_X) < 1e-5,
        "{pose:?}"
    );
}

#[test]
fn a_button_a_gloves_contact_and_a_pinch_are_all_the_same_grab() {
    let now = Instant::now();
    let text = "left = { address = 'dtrack://x', glove = 0 }
                right = { address = 'Hand@x', buttons = 'Glove@x', grab = [2, 3] }";
    let setup: Setup = toml::from_str(text).unwrap();
    let mut room = Room::new(&setup);
    let dtrack: Address = "dtrack://x".parse().unwrap();
    let hand: Address = "Hand@x".parse().unwrap();
    let contacts: Address = "Glove@x".parse().unwrap();
    for (gap_mm, pinched) in [(60.0, false), (17.0, true), (30.0, true), (60.0, false)] {
        for report in dtrack::Decoder::default().frame(glove(gap_mm).as_bytes()) {
            room.receive(&dtrack, &report, now);
        }
        let left = room.read(Pose::default(), now).hands[0].unwrap();
        assert_eq!((left.pressed, left.device), (pinched, Device::BareHand));
        assert!(left.grip.position.distance(vec3(0.1 + gap_mm as f32 / 2000.0, 0.5, 1.2)) < 1e-5);
    }
    room.receive(&hand, &pose_report(DVec3::ONE, DQuat::IDENTITY), now);
    // A click that comes and goes within one frame is not lost.
    for (index, down) in [(0, true), (3, true), (3, false)] {
        room.receive(&contacts, &Report::Button { index, down }, now);
    }
    for pressed in [true, false, false] {
        assert_eq!(room.read(Pose::default(), now).hands[1].unwrap().pressed, pressed);
    }
    assert!(room.read(Pose::default(), now + Duration::from_secs(1)).hands[1].is_none());
}
