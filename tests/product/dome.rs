//! Domes: a presenter's window, other tools' files, and pictures and films made offscreen.

use image::RgbImage;
use serde_json::Value;

use crate::support::*;

const FISHEYE: &str =
    "[[dome]]\nname = 'dome'\n[[window]]\nsize = [200, 200]\nposition = [0, 0]\nviewport = [{ dome = 'dome' }]\n";

fn open(folder: &Folder, name: &str) -> RgbImage {
    image::open(folder.path(name)).unwrap().into_rgb8()
}

/// The share of a picture that is not black.
fn lit(picture: &RgbImage) -> f64 {
    picture.pixels().filter(|pixel| pixel.0 != [0; 3]).count() as f64 / picture.pixels().len() as f64
}

#[test]
fn a_presenter_drives_the_dome_from_a_flat_window() {
    let screen = Screen::start("720x270");
    let operator = "[[window]]\noperator = true\nsize = [480, 270]\nposition = [240, 0]\n";
    let folder = Folder::holding("room.toml", format!("{FISHEYE}{operator}"));
    let mut live = Live::start(folder.command("run --calibration room.toml --no-introduction"), &screen);
    live.catch_up();
    screen.xdotool("mousemove 480 100 click --repeat 12 --delay 30 4");
    live.wait_for("the object to come near", |trace| trace.last("target_distance_m") < 0.15);
    let picture = screen.picture();
    let part = |left, width, height| image::imageops::crop_imm(&picture, left, 0, width, height).to_image();
    assert_near(lit(&part(0, 200, 200)), std::f64::consts::FRAC_PI_4, 0.03);
    assert!(lit(&part(240, 480, 270)) > 0.95);
    live.stop();
}

#[test]
fn sgcts_own_domes_import_and_can_be_drawn() {
    for name in ["single_fisheye.json", "spherical_mirror.json"] {
        let Some(path) = sample(&format!("cave/sgct/{name}")) else { continue };
        let folder = Folder::with("");
        folder.succeed(&format!("calibrate import {} --out room.toml", path.display()));
        let checked: Value = serde_json::from_str(&folder.succeed("calibrate check room.toml --json")).unwrap();
        assert_eq!(checked["domes"].as_array().unwrap().len(), 1, "{checked}");
        folder.succeed("render --calibration room.toml --size 160x90 --out room.png");
        assert!(open(&folder, "room.png").pixels().any(|pixel| pixel[0] > 170 && pixel[2] < 150), "no face is there");
    }
}

#[test]
fn a_rooms_window_is_drawn_offscreen_with_its_blend() {
    let folder = Folder::holding("room.toml", FISHEYE.replace("dome = 'dome'", "dome = 'dome', blend = 'blend.png'"));
    let left_half = image::GrayImage::from_fn(64, 64, |x, _| image::Luma([if x < 32 { 255 } else { 0 }]));
    left_half.save(folder.path("blend.png")).unwrap();
    folder.succeed("render --calibration room.toml --pattern ramp --out ramp.png");
    let picture = open(&folder, "ramp.png");
    assert_eq!(picture.dimensions(), (200, 200));
    assert_eq!([picture[(80, 100)].0, picture[(120, 100)].0], [[0x80; 3], [0; 3]]);
}

#[test]
fn a_scenario_becomes_numbered_dome_masters_and_sound_of_the_same_length() {
    let folder = Folder::with(
        "duration_s = 3\n[[at]]\ntarget_m = [0, 0, 2]\n[[at]]\ntime_s = 1\ntarget_m = [0, 0, 0.1]\nsay = 'tone.wav'",
    );
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 16_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut tone = hound::WavWriter::create(folder.path("tone.wav"), format).unwrap();
    (0..16_000).for_each(|index| tone.write_sample((8000.0 * (0.1 * f64::from(index)).sin()) as i16).unwrap());
    tone.finalize().unwrap();
    let arguments = "render scenario.toml --frames film --fps 10 --size 64x64";
    folder.succeed(arguments);
    assert_eq!(folder.path("film").read_dir().unwrap().count(), 30 + 1);
    let [first, last] = ["film/frame-000000.png", "film/frame-000029.png"].map(|name| open(&folder, name));
    assert!(first != last);
    assert_near(lit(&last), std::f64::consts::FRAC_PI_4, 0.04);

    let mut sound = hound::WavReader::open(folder.path("film/sound.wav")).unwrap();
    assert_eq!((sound.spec().channels, sound.spec().sample_rate, sound.duration()), (2, 48_000, 3 * 48_000));
    let samples: Vec<i16> = sound.samples().map(Result::unwrap).collect();
    let is_loud = |sample: &i16| sample.unsigned_abs() > 1000;
    let ends = [samples.iter().position(is_loud), samples.iter().rposition(is_loud)];
    for (end, due_s) in ends.into_iter().zip([1.0, 2.0]) {
        assert_near(end.expect("it is silent") as f64 / 96_000.0, due_s, 0.04);
    }

    assert!(folder.fail(arguments).contains("not empty"));
    assert_eq!(open(&folder, "film/frame-000000.png"), first);
}
