//! `say`, on speech that espeak-ng makes, and a real sound server that comes and goes.

use std::process::{Command, Stdio};

use crate::support::*;

const RATE_HZ: usize = 22_050;
const PAUSE_S: f64 = 0.6;
const SENTENCES: [&str; 8] = [
    "The eye is a ball of jelly with a window in front.",
    "Light comes in and lands at the back.",
    "A lens behind the window bends it on the way.",
    "Six muscles turn the ball about.",
    "They never rest for long, even when you are asleep.",
    "The lids wipe the window every few seconds.",
    "All of this goes on by itself.",
    "You have two of them, and they work as a team.",
];

fn run(folder: &Folder, line: &str) {
    let output = Command::new("sh").args(["-c", line]).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}

fn convert(folder: &Folder, arguments: &str) {
    run(folder, &format!("ffmpeg -v error -y {arguments}"));
}

fn samples_of(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

/// A folder with `talk.wav`, and when each sentence starts and ends in it.
pub fn talk(count: usize) -> (Folder, Vec<[f64; 2]>) {
    let folder = Folder::with("");
    let pause = vec![0; (PAUSE_S * RATE_HZ as f64) as usize];
    let (mut samples, mut spans) = (pause.clone(), Vec::new());
    for sentence in &SENTENCES[..count] {
        let wav = Command::new("espeak-ng").args(["--stdout", "-s150", sentence]).output().unwrap().stdout;
        let spoken = samples_of(&wav[44..]);
        let is_loud = |sample: &i16| sample.unsigned_abs() > 400;
        let start = samples.len();
        samples.extend(&spoken[spoken.iter().position(is_loud).unwrap()..spoken.iter().rposition(is_loud).unwrap()]);
        spans.push([start, samples.len()].map(|sample| sample as f64 / RATE_HZ as f64));
        samples.extend(&pause);
    }
    std::fs::write(folder.path("talk.raw"), bytemuck::cast_slice(&samples)).unwrap();
    convert(&folder, &format!("-f s16le -ar {RATE_HZ} -i talk.raw talk.wav"));
    (folder, spans)
}

/// From 1 s on.
fn say(folder: &Folder, duration_s: f64, keys: &str, later: &[(f64, &str)]) -> Trace {
    let text = scenario(duration_s, "", &[&[(1.0, keys)], later].concat()).replace("spontaneous = false", "");
    std::fs::write(folder.path("scenario.toml"), text).unwrap();
    Trace::parse(&folder.succeed("simulate scenario.toml"))
}

fn between<'a>(trace: &'a Trace, name: &str, [start_s, end_s]: [f64; 2]) -> &'a [f64] {
    &trace.from(name, 1.0 + start_s)[..(1000.0 * (end_s - start_s)) as usize]
}

fn most(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_recording_moves_the_mouth_the_blinks_and_the_gaze() {
    let (folder, spans) = talk(8);
    let (start_s, end_s) = (spans[0][0], spans[7][1]);
    let trace = say(&folder, end_s + 3.0, "say = 'talk.wav'", &[]);
    let speaking = [0.99, 1.0, end_s + 1.59, end_s + 1.61].map(|time_s| trace.at("speaking", time_s));
    assert_eq!(speaking, [0.0, 1.0, 1.0, 0.0]);
    for &[start_s, end_s] in &spans {
        let open = between(&trace, "mouth_open", [start_s, end_s]);
        let openings = open.windows(2).filter(|pair| pair[0] < 0.3 && pair[1] >= 0.3).count();
        // It has about three syllables a second, and some are weak.
        assert_within(openings as f64 / (end_s - start_s), 1.5, 5.0);
        assert_eq!(most(between(&trace, "mouth_open", [end_s + 0.08, end_s + PAUSE_S - 0.08])), 0.0);
    }

    let blinks =
        |span| between(&trace, "left_lid_gap_mm", span).windows(2).filter(|gap| gap[0] > 3.0 && gap[1] <= 3.0).count();
    let all = blinks([start_s, end_s + 0.3]);
    assert_within(60.0 * all as f64 / (end_s - start_s), 10.5, 32.5);
    let at_pauses: usize = spans.iter().map(|&[_, end_s]| blinks([end_s - 0.1, end_s + 0.3])).sum();
    assert!(2 * at_pauses >= all, "{at_pauses} of {all}");

    let on_listener = |span| {
        let yaws = between(&trace, "left_yaw_deg", span);
        yaws.iter().filter(|yaw| yaw.abs() < 5.0).count() as f64 / yaws.len() as f64
    };
    assert_eq!([on_listener([start_s + 0.2, start_s + 1.2]), on_listener([end_s - 1.0, end_s])], [0.0, 1.0]);
    assert_within(on_listener([start_s, end_s]), 0.45, 0.85);
    // Saccades of that size, and nothing faster.
    assert_within(trace.peak_speed("left_yaw_deg", 0.0), 200.0, 500.0);
    assert!(most(trace.column("left_au2")) > 0.4);
}

#[test]
fn with_no_phonemes_the_lips_still_shut_on_p_b_and_m() {
    let folder = Folder::with("");
    for word in ["apa", "aba", "ama"] {
        let vowels = word.replace('a', "A:");
        run(&folder, &format!("espeak-ng -s130 -w word.wav \"[['{vowels}]]\""));
        let trace = say(&folder, 2.5, "say = 'word.wav'", &[]);
        let open = trace.column("mouth_open");
        let is_wide = |open: &f64| *open > 0.5;
        let inside = &open[open.iter().position(is_wide).unwrap()..open.iter().rposition(is_wide).unwrap()];
        assert!(inside.iter().any(|&open| open < 0.1), "{word}");
    }
}

#[test]
fn a_demonstration_keeps_its_gaze_and_pupils() {
    let (folder, _) = talk(2);
    for (keys, later) in [
        ("target_m = [0, 0, 0.2]", &[][..]),
        ("torch = 'left'", &[]),
        ("luminance_cd_m2 = 300", &[]),
        ("glasses_d = -2", &[]),
        ("right = ['sixth-nerve-palsy']", &[]),
        ("eye_sync = false", &[]),
        ("", &[(5.0, "target_m = [0, 0, 0.1]; over_s = 1")]),
    ] {
        let spoken =
            say(&folder, 8.0, &format!("{keys}; say = 'talk.wav'; say_text = 'Wow! Is it not lovely?'"), later);
        let silent = say(&folder, 8.0, keys, later);
        for name in ["left_yaw_deg", "right_pitch_deg", "left_pupil_mm", "right_accommodation_d"] {
            assert!(spoken.column(name) == silent.column(name), "{keys}: {name}");
        }
        assert!(most(spoken.column("mouth_open")) > 0.5);
        assert_eq!(most(spoken.column("left_au1")) > 0.3, !keys.contains("eye_sync"));
    }
}

#[test]
fn a_recording_gives_the_same_lips_however_it_was_saved() {
    let (folder, _) = talk(2);
    let clean = say(&folder, 8.0, "say = 'talk.wav'", &[]);
    for (options, name) in [
        ("-ar 8000", "phone.wav"),
        ("-ar 96000 -ac 2 -c:a pcm_s24le", "studio.WAV"),
        ("-ar 44100 -af 'pan=stereo|c1=0.1*c0' -c:a pcm_f32le", "quiet and on one side é.wav"),
        ("-c:a pcm_u8", "old.wav"),
        ("-f wav - >", "piped.wav"),
        ("-ar 44100 -ac 2 -metadata title=Talk", "tagged.mp3"),
        ("-c:a libvorbis", "vorbis.ogg"),
        ("-ac 2 -c:a libopus", "message.ogg"),
        ("-f mp3", "misnamed.wav"),
        ("", "lossless.flac"),
    ] {
        convert(&folder, &format!("-i talk.wav {options} '{name}'"));
        let trace = say(&folder, 8.0, &format!("say = '{name}'"), &[]);
        let pairs = trace.column("mouth_open").iter().zip(clean.column("mouth_open"));
        let difference = pairs.map(|(one, other)| (one - other).abs()).sum::<f64>() / clean.rows() as f64;
        assert!(difference < 0.02, "{name}: {difference}");
    }
}

#[test]
fn half_an_hour_takes_memory_in_proportion_and_a_longer_or_unreadable_file_is_refused() {
    let (folder, _) = talk(8);
    let write = |keys: &str| std::fs::write(folder.path("scenario.toml"), scenario(1.0, "", &[(0.0, keys)])).unwrap();
    let peak_bytes = |seconds: u32| {
        convert(&folder, &format!("-stream_loop -1 -i talk.wav -t {seconds} long.wav"));
        write(&format!("say = 'long.wav'; say_text = '{}'", SENTENCES.join(" ").repeat(seconds as usize / 30)));
        folder.peak_bytes("simulate scenario.toml")
    };
    assert_within((peak_bytes(1800) - peak_bytes(30)) / (1770 * RATE_HZ) as f64, 2.0, 6.0);

    convert(&folder, "-f lavfi -i anullsrc=r=8000:cl=mono -t 1801 longer.wav");
    convert(&folder, "-i talk.wav -t 1 memo.m4a -t 1 -ac 6 surround.opus");
    std::fs::write(folder.path("empty.mp3"), "").unwrap();
    for (keys, phrases) in [
        ("say = 'longer.wav'", ["longer.wav", "30 minutes"]),
        ("say = 'memo.m4a'", ["memo.m4a", "not a WAV, MP3"]),
        ("say = 'surround.opus'", ["surround.opus", "6 channels"]),
        ("say = 'empty.mp3'", ["empty.mp3", "not a WAV, MP3"]),
        ("say = 'scenario.toml'", ["scenario.toml", "not a WAV, MP3"]),
        ("say = 'absent.wav'", ["absent.wav", "No such file"]),
        ("say = 3", ["line 7", "sound file's name"]),
        ("say_text = 'Hello'", ["line 7", "needs a sound file"]),
    ] {
        write(keys);
        let complaint = folder.fail("simulate scenario.toml");
        assert!(phrases.iter().all(|phrase| complaint.contains(phrase)), "{complaint}");
    }
    write("say = 'talk.wav'");
    assert!(folder.fail("simulate scenario.toml --trace talk.wav").contains("written over"));
}

#[test]
fn mp3_files_that_have_been_joined_are_both_spoken() {
    let (folder, spans) = talk(1);
    run(&folder, "ffmpeg -v error -i talk.wav one.mp3; cat one.mp3 one.mp3 > two.mp3");
    let trace = say(&folder, 12.0, "say = 'two.mp3'", &[]);
    assert!(most(trace.from("mouth_open", spans[0][1] + 3.0)) > 0.5);
}

#[test]
fn a_new_saying_cuts_off_the_last_and_a_silent_one_leaves_the_mouth_shut() {
    let (folder, _) = talk(2);
    convert(&folder, "-f lavfi -i anullsrc -t 2 silent.wav");
    let trace = say(&folder, 6.0, "say = 'talk.wav'", &[(2.5, "say = 'silent.wav'")]);
    assert!(most(trace.column("mouth_open")) > 0.5 && most(trace.from("mouth_open", 2.5)) == 0.0);
    assert_eq!([4.4, 4.6].map(|time_s| trace.at("speaking", time_s)), [1.0, 0.0]);
}

#[test]
fn site_check_names_recordings_that_are_misnamed_or_will_not_open() {
    let (folder, _) = talk(1);
    run(&folder, "touch site.toml; mkdir -p voice/es voice/spanish; cd voice/es; touch greeting-pub.mp3 a.m4a");
    run(&folder, "cp talk.wav voice/es/greeting-near.wav; cp talk.wav voice/es/greeting-fase.wav");
    let output = folder.command("site check site.toml").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    for words in ["spanish", "a.m4a", "`greeting-face`", "greeting-pub.mp3: it is not"] {
        assert!(report.contains(words), "{report}");
    }
    assert!(!output.status.success() && !report.contains("greeting-near"));
}

#[test]
fn site_check_names_the_choice_whose_missing_recording_silences_the_others() {
    let (folder, _) = talk(1);
    run(&folder, "touch site.toml; mkdir -p voice/en lessons");
    let lesson = "title = 'T'\n[[step]]\nask = 'Which?'\nchoices = ['This', 'That']\nanswer = 1\nexplain = 'So'";
    std::fs::write(folder.path("lessons/t.toml"), lesson).unwrap();
    let report_with = |name: &str| {
        run(&folder, &format!("cp talk.wav voice/en/own-t-1-{name}.wav"));
        folder.succeed("site check site.toml")
    };
    assert!(!report_with("ask-young").contains("not read"));
    assert!(report_with("choice-1").contains("not read, since own-t-1-choice-2 has no recording"));
    assert!(!report_with("choice-2").contains("not read"));
}

/// PulseAudio with one output that plays nowhere, and a recording of that.
struct SoundServer {
    _recorder: Child,
    _server: Child,
}

impl SoundServer {
    fn start(folder: &Folder) -> SoundServer {
        let socket = folder.path("sound");
        _ = std::fs::remove_file(&socket);
        let command = |program: &str| {
            let mut command = Command::new(program);
            command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path("")))).stderr(Stdio::null());
            command.env("PULSE_SERVER", &socket).env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/absent");
            command
        };
        let mut server = command("pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "-L", "module-null-sink norewinds=1", "-L"]);
        server.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let server = Child(server.spawn().unwrap());
        assert!(wait_until(|| socket.exists()));
        let mut recorder = command("parec");
        recorder.args(["--device=null.monitor", "--format=s16le", "--latency-msec=20"]);
        recorder.stdout(std::fs::File::create(folder.path("heard.raw")).unwrap());
        SoundServer { _recorder: Child(recorder.spawn().unwrap()), _server: server }
    }
}

#[test]
fn with_no_sound_device_it_goes_on_in_silence_and_sound_returns_with_the_device() {
    let (folder, _) = talk(8);
    convert(&folder, "-stream_loop -1 -i talk.wav -t 400 long.wav");
    std::fs::write(folder.path("scenario.toml"), scenario(400.0, "", &[(0.0, "say = 'long.wav'")])).unwrap();
    std::fs::write(folder.path("site.toml"), "sound_device = 'gallery'").unwrap();
    let device =
        format!("type pulse\nserver \"{}\"\nhint.description \"Gallery speakers\"", folder.path("sound").display());
    std::fs::write(folder.path("alsa.conf"), format!("pcm.speakers {{\n{device}\n}}")).unwrap();
    let screen = Screen::start("200x200");
    let mut command = folder.command("--display window --size 96x54 --site site.toml --replay scenario.toml");
    command.env("ALSA_CONFIG_PATH", folder.path("alsa.conf"));
    let mut live = Live::start(command, &screen);
    live.wait_for_log("going on in silence, because no sound device called `gallery`");
    live.wait_for("speech", |trace| most(trace.column("mouth_open")) > 0.3);

    for round in 1..=2 {
        let server = SoundServer::start(&folder);
        let is_heard =
            || samples_of(&std::fs::read(folder.path("heard.raw")).unwrap()).iter().any(|&sample| sample > 3000);
        assert!(wait_until(is_heard), "{}", live.log());
        drop(server);
        assert!(wait_until(|| live.log().matches("the sound device has gone").count() == round), "{}", live.log());
        live.catch_up();
    }
    let log = live.stop();
    assert!(log.matches("going on in silence, because").count() == 1 && !log.contains("ALSA lib"), "{log}");
}
