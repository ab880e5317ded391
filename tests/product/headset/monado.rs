//! Monado, and a visitor who moves its head and hands.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use glam::{DQuat, DVec3, EulerRot, dvec3};

use crate::support::*;

const PACKET_BYTES: usize = 376;

/// Runs `test` in a copy of this process, inside `scripts/with-headset`, one at a time.
pub fn in_headset(test: fn(&mut Visit), arguments: &[&str]) {
    beside_runtime(|visit| {
        visit.start(arguments);
        test(visit);
    });
}

/// The same, for a test that starts the program itself.
pub fn beside_runtime(test: impl FnOnce(&mut Visit)) {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    if std::env::var_os("XR_SERVICE").is_some() {
        return test(&mut Visit::begin());
    }
    let _guard = ONE_AT_A_TIME.lock();
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-headset"));
    command.arg(std::env::current_exe().unwrap()).args([
        "--exact",
        std::thread::current().name().unwrap(),
        "--include-ignored",
        "--nocapture",
    ]);
    command.env("XR_FAULTS_LIBRARY", std::path::Path::new(BINARY).with_file_name("examples/libxr_faults.so"));
    let output = command.output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    let log = String::from_utf8_lossy(&printed);
    assert!(output.status.success() && log.contains("1 passed"), "{log}");
}

fn in_monados_root(program: impl AsRef<std::ffi::OsStr>, niceness: u8) -> Command {
    let mut command = Command::new("nice");
    command.arg(format!("-n{niceness}")).arg(std::env::var("XR_LOADER").unwrap());
    command.arg("--library-path").arg(std::env::var("XR_LIBRARIES").unwrap()).arg(program);
    command
}

#[derive(Clone, Copy, Default)]
pub struct Hand {
    pub position: DVec3,
    pub orientation: DQuat,
    pub trigger: f32,
    pub squeeze: f32,
    /// On the grip, which senses touch as well as force.
    pub is_resting: bool,
    pub stick: f32,
    /// With joints, 1 is a pinch.
    pub curl: Option<f32>,
    pub lost: bool,
}

impl Hand {
    pub fn point_at(&mut self, point: DVec3) {
        let along = (point - self.position).normalize();
        self.orientation = DQuat::from_rotation_y((-along.x).atan2(-along.z)) * DQuat::from_rotation_x(along.y.asin());
    }
}

pub struct Head {
    pub position: DVec3,
    pub orientation: DQuat,
}

impl Head {
    /// Along a direction, turned further left by `aside_deg`.
    pub fn face(&mut self, way: DVec3, aside_deg: f64) {
        let yaw = (-way.x).atan2(-way.z) + aside_deg.to_radians();
        self.orientation = DQuat::from_euler(EulerRot::YXZ, yaw, way.normalize().y.asin(), 0.0);
    }
}

struct Runtime {
    /// The connection to Monado's remote driver.
    socket: TcpStream,
    service: Child,
}

pub struct Visit {
    live: Option<Live>,
    runtime: Runtime,
    pub screen: Screen,
    pub head: Head,
    pub left: Hand,
    pub right: Hand,
}

fn start_runtime(screen: &Screen) -> Runtime {
    // The compositor would otherwise take half of a small machine, to show the same frame again.
    let mut command = in_monados_root(std::env::var("XR_SERVICE").unwrap(), 12);
    command.env("DISPLAY", &screen.display).stdout(Stdio::null()).stderr(Stdio::null());
    let service = Child(command.spawn().unwrap());
    // The remote driver listens some time before the runtime is ready for programs.
    let ipc_path = format!("{}/monado_comp_ipc", std::env::var("XDG_RUNTIME_DIR").unwrap());
    assert!(wait_until(|| UnixStream::connect(&ipc_path).is_ok()));
    let mut socket = None;
    assert!(wait_until(|| {
        socket = TcpStream::connect("127.0.0.1:4242").ok();
        socket.is_some()
    }));
    let mut socket = socket.unwrap();
    socket.read_exact(&mut [0; 2 * PACKET_BYTES]).unwrap();
    Runtime { socket, service }
}

impl Visit {
    fn begin() -> Visit {
        let screen = Screen::start("1920x1080");
        let [left, right] = [-0.25, 0.25].map(|x| Hand { position: dvec3(x, 1.3, -0.05), ..Hand::default() });
        let mut visit = Visit {
            live: None,
            runtime: start_runtime(&screen),
            screen,
            head: Head { position: DVec3::Y * 1.6, orientation: DQuat::IDENTITY },
            left,
            right,
        };
        visit.send();
        visit
    }

    /// The program, under the validation layers, and under the faults' once any has been ordered.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let has_faults = std::fs::exists(std::env::var("XR_FAULTS").unwrap()).unwrap();
        let faults = if has_faults { "XR_APILAYER_OCULARIUM_faults:" } else { "" };
        let mut command = in_monados_root(BINARY, 0);
        command
            .args(arguments)
            .env("DISPLAY", &self.screen.display)
            .env("XDG_DATA_HOME", std::env::var("XDG_RUNTIME_DIR").unwrap())
            .env("XR_ENABLE_API_LAYERS", format!("{faults}XR_APILAYER_LUNARG_core_validation"));
        command
    }

    /// Does not wait for a frame.
    pub fn launch(&mut self, arguments: &[&str]) {
        self.live = Some(Live::launch(self.command(arguments), &self.screen));
    }

    pub fn start(&mut self, arguments: &[&str]) {
        self.launch(arguments);
        self.act();
        let live = self.live();
        for layer in ["libVkLayer_khronos_validation", "libXrApiLayer_core_validation"] {
            assert!(live.has_loaded(layer), "{}", live.log());
        }
    }

    pub fn live(&mut self) -> &mut Live {
        self.live.as_mut().unwrap()
    }

    /// Sends the head and hands in the remote driver's packet, as of Monado 25.
    pub fn send(&mut self) {
        let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
        let pose = |position: DVec3, orientation: DQuat| {
            [floats(&orientation.as_quat().to_array()), floats(&position.as_vec3().to_array())].concat()
        };
        let hand = |hand: &Hand| {
            let mut flags = vec![0; 16];
            flags[0] = u8::from(hand.curl.is_some());
            flags[1] = u8::from(!hand.lost);
            flags[8] = u8::from(hand.trigger > 0.9);
            let analog =
                [hand.trigger, hand.squeeze.max(hand.is_resting.into()), hand.squeeze, 0.0, hand.stick, 0.0, 0.0, 0.0];
            [
                pose(hand.position, hand.orientation),
                vec![0; 24],
                floats(&[hand.curl.unwrap_or(0.0); 5]),
                floats(&analog),
                flags,
            ]
            .concat()
        };
        let packet = [
            b"mndrmt3\0".to_vec(),
            vec![0; 96],
            pose(self.head.position, self.head.orientation),
            vec![0; 4],
            hand(&self.left),
            hand(&self.right),
        ]
        .concat();
        assert_eq!(packet.len(), PACKET_BYTES);
        self.runtime.socket.write_all(&packet).unwrap();
    }

    /// Sends the visitor's pose, and waits until the exhibit has acted on it.
    pub fn act(&mut self) -> Trace {
        self.send();
        self.live().catch_up()
    }

    /// Points the right hand at something, and pulls or releases the trigger.
    pub fn trigger_at(&mut self, point: DVec3, trigger: f32) -> Trace {
        self.right.point_at(point);
        self.act();
        self.right.trigger = trigger;
        self.act()
    }

    pub fn click(&mut self, point: DVec3) {
        self.trigger_at(point, 1.0);
        self.right.trigger = 0.0;
        self.act();
    }

    /// What the compositor shows to the left and the right eye.
    pub fn views(&self) -> [image::RgbImage; 2] {
        let screen = self.screen.picture();
        [0, 480].map(|left| image::imageops::crop_imm(&screen, left, 0, 480, 540).to_image())
    }

    pub fn restart_runtime(&mut self) {
        self.runtime.service.0.kill().unwrap();
        self.runtime.service.0.wait().unwrap();
        self.runtime = start_runtime(&self.screen);
        self.act();
    }

    /// Whether the object can be taken. A kiosk may be attracting or refitting, and either moves it.
    pub fn can_grab(&mut self) -> bool {
        wait_until(|| {
            self.right.position = self.act().in_room("target");
            self.right.squeeze = 1.0;
            let is_held = self.act().last("held") == 1.0;
            self.right.squeeze = 0.0;
            is_held
        })
    }

    /// Returns the log, in which there is no validation message.
    pub fn end(&mut self) -> String {
        self.live.take().unwrap().stop()
    }
}
