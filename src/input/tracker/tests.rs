use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{DQuat, DVec3, Quat, Vec3, dvec3, vec3};

use super::follow::Room;
use super::*;
use crate::files::{damaged, sample};
use crate::input::{Device, Pose};

const PATIENCE: Duration = Duration::from_secs(60);
const IDENTITY: &str = "1 0 0 0 1 0 0 0 1";

/// As the answer key has it.
fn event(device: &str, report: &Report) -> Option<(String, Vec<f64>)> {
    let counted = |values: Vec<f64>| [vec![values.len() as f64], values].concat();
    let (kind, numbers) = match report {
        Report::Pose(pose) => {
            ("pose", [&[pose.sensor.into()], &pose.position_m.to_array()[..], &pose.rotation.to_array()].concat())
        }
        Report::Button { index, down } => ("button", vec![*index as f64, f64::from(*down)]),
        Report::Buttons(buttons) => ("states", counted(buttons.iter().map(|&down| down.into()).collect())),
        Report::Analogs(values) => ("analog", counted(values.clone())),
        _ => return None,
    };
    Some((format!("{kind} {device}"), numbers))
}

fn answer_key() -> Option<Vec<(String, Vec<f64>)>> {
    let text = String::from_utf8(sample("cave/vrpn-server.expected.txt")?).unwrap();
    let parse = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        (words[..2].join(" "), words[2..].iter().map(|word| word.parse().unwrap()).collect())
    };
    Some(text.lines().filter(|line| !line.starts_with('#')).map(parse).collect())
}

fn agree(ours: &[f64], expected: &[f64], tolerance: f64) -> bool {
    ours.len() == expected.len() && ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance)
}

/// A device and its numbers, or a complaint.
type Hearing = Result<(String, Vec<f64>), String>;

/// A client of a server on loopback, and what it hears.
fn client(server: &TcpListener, devices: &[&str]) -> (Link, mpsc::Receiver<Hearing>) {
    let (sender, receiver) = mpsc::channel();
    let address = |device| format!("vrpn://{}/{device}", server.local_addr().unwrap()).parse().unwrap();
    let link = Link::start(devices.iter().map(address).collect(), move |heard| match heard {
        Heard::Report(address, report) => {
            event(address.device.as_ref().unwrap(), &report).into_iter().for_each(|event| _ = sender.send(Ok(event)))
        }
        Heard::Trouble(trouble) => _ = sender.send(Err(trouble)),
    });
    (link, receiver)
}

#[test]
fn the_recorded_vrpn_stream_gives_all_its_events_in_any_pieces_and_again_after_a_break() {
    let Some((stream, key)) = sample("cave/vrpn-server.bin").zip(answer_key()) else { return };
    assert_eq!(key.len(), 209);
    let (server, rng) = (TcpListener::bind("127.0.0.1:0").unwrap(), &mut Rng::with_seed(1));
    let (_link, heard) = client(&server, &["Tracker0", "Button0", "DTrack"]);
    for longest_piece in [3, 100, 30_000] {
        let (mut connection, mut rest, mut cookie) = (server.accept().unwrap().0, &stream[..], [0; 24]);
        connection.set_nodelay(true).unwrap();
        connection.read_exact(&mut cookie).unwrap();
        assert!(cookie.starts_with(b"vrpn: ver. 07."));
        while !rest.is_empty() {
            connection.write_all(rest.split_off(..rng.usize(1..=longest_piece).min(rest.len())).unwrap()).unwrap();
        }
        let events = std::iter::repeat_with(|| heard.recv_timeout(PATIENCE).unwrap()).flatten();
        for (expected, ours) in key.iter().zip(events) {
            assert!(ours.0 == expected.0 && agree(&ours.1, &expected.1, 1e-8), "{ours:?} is not {expected:?}");
        }
    }
}

#[test]
fn a_misspelt_device_is_reported_with_those_that_answer() {
    let Some(stream) = sample("cave/vrpn-server.bin") else { return };
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let (_link, heard) = client(&server, &["tracker0"]);
    let mut connection = server.accept().unwrap().0;
    connection.write_all(&stream).unwrap();
    let trouble = heard.recv_timeout(PATIENCE).unwrap().unwrap_err();
    assert!(trouble.contains("/tracker0: no device") && trouble.contains("Tracker0"), "{trouble}");
}

#[test]
fn dtrack_matches_what_vrpns_own_driver_made_of_it() {
    let Some((text, key)) = sample("cave/dtrack-synthetic.txt").zip(answer_key()) else { return };
    let (text, mut decoder) = (String::from_utf8(text).unwrap(), dtrack::Decoder::default());
    let reports: Vec<Report> =
        text.split("fr ").flat_map(|frame| decoder.frame(format!("fr {frame}").as_bytes())).collect();
    for (kind, count) in [("pose DTrack", 71), ("analog DTrack", 40)] {
        let ours: Vec<_> =
            reports.iter().filter_map(|report| event("DTrack", report)).filter(|event| event.0 == kind).collect();
        assert_eq!(ours.len(), count);
        for ((_, ours), (_, expected)) in ours.iter().zip(key.iter().filter(|event| event.0 == kind)) {
            let negated: Vec<f64> =
                ours.iter().enumerate().map(|(index, value)| if index < 4 { *value } else { -value }).collect();
            assert!(agree(ours, expected, 2e-6) || agree(&negated, expected, 2e-6), "{ours:?} is not {expected:?}");
        }
    }
    assert!(reports.iter().any(|report| matches!(report, Report::Buttons(buttons) if buttons[5])));

    let Some(real) = sample("cave/dtrack-real-frame.txt") else { return };
    let Report::Pose(head) = &dtrack::Decoder::default().frame(&real)[0] else { panic!("the first line is a body") };
    // The line repeats its matrix as angles.
    let angles = DQuat::from_euler(
        glam::EulerRot::XYZ,
        135.5743f64.to_radians(),
        5.7618f64.to_radians(),
        -3.3069f64.to_radians(),
    );
    assert!(
        head.rotation.angle_between(angles) < 1e-4
            && head.position_m.distance(dvec3(-0.475292, -0.567632, -0.053704)) < 1e-9
    );
}

fn glove(gap_mm: f64) -> String {
    let finger = |x: f64| format!("[{x} 100 0][{IDENTITY}][8 20 0 25 0 40]");
    format!("fr 1\ngl 1 [0 1.0 1 3][100 400 1200][{IDENTITY}] {} {} {}\n", finger(0.0), finger(gap_mm), finger(80.0))
}

#[test]
fn no_bytes_make_a_parser_panic_or_grow() {
    let rng = &mut Rng::with_seed(2);
    let flystick = format!(
        "6dcal 1\n6d 1 [0 1][1 2 3 0 0 0][{IDENTITY}]\n6df2 1 1 [0 1 6 2][1 2 3][{IDENTITY}][5 0.5 1]\n{}",
        glove(20.0)
    );
    let setup: Setup = toml::from_str("head = { address = 'dtrack://x' }\nleft = { address = 'dtrack://x', glove = 0 }\nright = { address = 'dtrack://x', flystick = 0 }").unwrap();
    let (mut room, address) = (Room::new(&setup), "dtrack://x".parse().unwrap());
    let mut hear = |report: &Report| {
        room.hear(&address, report, Instant::now());
        let input = room.read(Pose::default(), Instant::now());
        let mut poses = input.hands.into_iter().flatten().map(|hand| hand.aim).chain(input.head);
        assert!(poses.all(|pose| pose.position.is_finite() && pose.orientation.is_normalized()), "after {report:?}");
    };
    for _ in 0..5000 {
        dtrack::Decoder::default().frame(&damaged(flystick.as_bytes(), rng)).iter().for_each(&mut hear);
    }
    let stream = sample("cave/vrpn-server.bin").unwrap_or_else(|| vrpn::greeting(&["Tracker0".into()]));
    for _ in 0..500 {
        let mut decoder = vrpn::Decoder::default();
        for piece in damaged(&stream, rng).repeat(4).chunks(rng.usize(1..5000)) {
            if decoder.feed(piece, |_, report| hear(&report)).is_err() {
                break;
            }
            assert!(decoder.bytes_held() <= 64_000);
        }
    }
}

fn pose_report(position_m: DVec3, rotation: DQuat) -> Report {
    Report::Pose(Reading { sensor: 0, alias: None, position_m, rotation })
}

#[test]
fn a_lost_head_is_held_and_then_eases_back_and_no_nan_gets_in() {
    let setup: Setup = toml::from_str("head = { address = 'Head@x' }").unwrap();
    let (mut room, address, start) = (Room::new(&setup), "vrpn://x:3883/Head".parse().unwrap(), Instant::now());
    let (resting, tracked) = (Pose { position: Vec3::Y, orientation: Quat::IDENTITY }, dvec3(1.0, 1.0, 0.0));
    let at_frame = |frame: u32| {
        let now = start + Duration::from_millis(10) * frame;
        let reports = match frame {
            100..800 => {
                vec![pose_report(DVec3::NAN, DQuat::IDENTITY), pose_report(DVec3::ZERO, DQuat::from_array([0.0; 4]))]
            }
            _ => vec![pose_report(tracked, DQuat::IDENTITY)],
        };
        reports.iter().for_each(|report| room.hear(&address, report, now));
        room.read(resting, now).head.unwrap().position.x
    };
    let xs: Vec<f32> = (0..900).map(at_frame).collect();
    assert!(xs[..240].iter().all(|&x| x == 1.0) && xs[799] < 0.01 && xs[899] == 1.0);
    assert!(xs.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1), "it jumped");
}

#[test]
fn units_up_axis_and_offsets_put_a_pose_in_the_room() {
    let text = "metres_per_unit = 0.3048\nup = 'z'\noffset_m = [0, 0, 1]\nhead = { address = 'Head@x', offset_m = [0, 0, -0.1] }";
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
    let setup: Setup = toml::from_str("left = { address = 'dtrack://x', glove = 0 }\nright = { address = 'Hand@x', buttons = 'Glove@x', grab = [2, 3] }").unwrap();
    let (mut room, [dtrack, hand, contacts]) =
        (Room::new(&setup), ["dtrack://x", "Hand@x", "Glove@x"].map(|text| text.parse().unwrap()));
    for (gap_mm, pinched) in [(60.0, false), (17.0, true), (30.0, true), (60.0, false)] {
        dtrack::Decoder::default()
            .frame(glove(gap_mm).as_bytes())
            .iter()
            .for_each(|report| room.hear(&dtrack, report, now));
        let left = room.read(Pose::default(), now).hands[0].unwrap();
        assert_eq!((left.pressed, left.device), (pinched, Device::BareHand));
        assert!(left.grip.position.distance(vec3(0.1 + gap_mm as f32 / 2000.0, 0.5, 1.2)) < 1e-5);
    }
    room.hear(&hand, &pose_report(DVec3::ONE, DQuat::IDENTITY), now);
    // A click that comes and goes within one frame is not lost.
    for (index, down) in [(0, true), (3, true), (3, false)] {
        room.hear(&contacts, &Report::Button { index, down }, now);
    }
    assert_eq!([0; 3].map(|_| room.read(Pose::default(), now).hands[1].unwrap().pressed), [true, false, false]);
    assert!(room.read(Pose::default(), now + Duration::from_secs(1)).hands[1].is_none());
}
