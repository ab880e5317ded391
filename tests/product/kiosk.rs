//! Site files, and the kiosk in a real window.

use crate::support::*;
use crate::window::{Desk, WHOLE, menu_button, on_screen};

const LESSON: &str = "title = 'Old & <new>'\n[[step]]\nset = { age_years = 60.0, target_m = [0.0, 0.0, 6.0] }\nask = 'Near!'\nexplain = 'Yes'\nuntil.target_distance_m.below = 1.0\n";

fn site_folder(site: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with("");
    folder.succeed("site init .");
    for (name, text) in files {
        std::fs::write(folder.path(name), text).unwrap();
    }
    std::fs::write(folder.path("site.toml"), site).unwrap();
    folder
}

fn logs(folder: &Folder) -> String {
    let files = std::fs::read_dir(folder.path("data/logs")).unwrap();
    files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn a_sites_files_load_the_same_from_windows_and_a_mistake_names_its_line() {
    let site = "language = 'en'\nlanguages = ['en']\nidle_s = 20.0\nlessons = ['mine']\nstations = ['near']\n";
    let from_windows = |text: &str| format!("\u{feff}{}", text.replace(".0", "").replace('\n', "\r\n"));
    let clean = site_folder(site, &[("lessons/mine.toml", LESSON)]).succeed("site check site.toml");
    let rest: Vec<&str> = clean.lines().filter(|line| !line.starts_with("not in `stations`")).collect();
    assert_eq!(rest, ["1 station and 1 lesson", "en: complete, and everything fits"]);
    let windows_folder = site_folder(&from_windows(site), &[("lessons/mine.toml", &from_windows(LESSON))]);
    assert_eq!(windows_folder.succeed("site check site.toml"), clean);

    for (site, file, phrases) in [
        ("\n\nidle_s = -1", ("lessons/mine.toml", LESSON), ["site.toml", "line 3"]),
        ("\nlanguage = 'fr'", ("lessons/mine.toml", LESSON), ["line 2", "`fr`"]),
        ("stations = ['pubb']", ("lessons/mine.toml", LESSON), ["line 1", "`pub`"]),
        ("logo = 'absent.png'", ("lessons/mine.toml", LESSON), ["site.toml", "absent.png"]),
        ("", ("lessons/mine.toml", &LESSON.replace("60.0", "600")), ["mine.toml", "line 3"]),
        ("", ("languages/fr.ftl", "menu = Explorer\n\nlessons = { $oops\n"), ["fr.ftl", "line"]),
    ] {
        let folder = site_folder(site, &[file]);
        for complaint in [folder.fail("--kiosk --site site.toml"), logs(&folder)] {
            assert!(phrases.iter().all(|phrase| complaint.contains(phrase)), "{complaint}");
        }
    }
}

#[test]
fn a_site_adds_a_language_and_is_told_what_it_lacks() {
    let french =
        "\u{feff}language-name = Français\r\nmenu = Où êtes-vous maintenant, chère visiteuse, cher visiteur ? 眼\r\n";
    let folder = site_folder("languages = ['fr']\nlessons = []", &[("languages/fr.ftl", french)]);
    let output = folder.command("site check site.toml").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let phrases = ["not translated: welcome", "shown smaller: Où êtes", "no font has 眼;"];
    assert!(phrases.iter().all(|phrase| report.contains(phrase)) && !report.contains("translated: menu\n"), "{report}");
}

#[test]
fn a_sites_own_texts_are_listed_for_its_other_languages_until_they_are_translated() {
    let files = [("lessons/mine.toml", LESSON), ("languages/es.ftl", "own-mine-1-ask-young = ¡Cerca!")];
    let folder = site_folder("languages = ['en', 'es']\nstations = []\nlessons = ['mine']", &files);
    let report = folder.succeed("site check site.toml");
    let (english, spanish) = report.split_once("\nes:").unwrap();
    assert!(spanish.contains("as it was written: own-mine\n") && !english.contains("own-mine"), "{report}");
    assert!(!spanish.contains("own-mine-1-ask-young"), "{report}");
}

#[test]
fn lessons_named_in_another_alphabet_are_translated_apart_and_a_word_too_long_to_draw_is_reported() {
    let files = [
        ("lessons/глаз.toml", LESSON),
        ("lessons/свет.toml", &LESSON.replace("Near!", &"w".repeat(900))),
        ("languages/en.ftl", "own------1-ask-young = Nearer!\nown------1-ask-older = Nearer!"),
    ];
    let folder = site_folder("languages = ['en']\nstations = []\nlessons = ['глаз', 'свет']", &files);
    let output = folder.command("site check site.toml").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("smaller: wwww"));
}

#[test]
fn a_site_can_have_its_own_introduction_or_none() {
    let own = "title = 'Ours'\n[[step]]\nask = 'Hi'\nshots = ['lens']\nwait_s = 60\nfly_to_m = [0, 0, 0.1]";
    for (site, step) in [("", 1.0), ("introduction = false", 0.0)] {
        let folder = site_folder(site, &[("introduction.toml", own)]);
        folder.succeed("site check site.toml");
        let mut desk = Desk::start_as_new_visitor(folder.command("--site site.toml"));
        let distance_m = if step == 1.0 { 0.1 } else { 0.2 };
        let trace =
            desk.live.wait_for("the object", |trace| (trace.last("target_distance_m") - distance_m).abs() < 0.02);
        assert_eq!(trace.last("introduction_step"), step);
        if step == 0.0 {
            desk.live.wait_for("a greeting", |trace| trace.column("speaking").contains(&1.0));
        }
        desk.live.stop();
    }
    let broken = site_folder("", &[("introduction.toml", &own.replace("lens", "lense"))]);
    assert!(broken.fail("site check site.toml").contains("introduction.toml: line 4"));
}

#[test]
fn with_no_headset_a_kiosk_serves_by_its_window_and_counts_visits() {
    let folder = site_folder("idle_s = 600\nlessons = ['mine']", &[("lessons/mine.toml", LESSON)]);
    let mut desk = Desk::start(folder.command("--kiosk --site site.toml"));
    desk.keys("Escape");
    desk.click(menu_button(0, 1));
    desk.click(on_screen(3, 0, 2, WHOLE));
    desk.live.wait_for("the lesson", |trace| trace.last("lesson_step") == 1.0);
    desk.keys("Home");
    desk.live.wait_for("the step", |trace| trace.last("step_done") == 1.0);
    desk.click(on_screen(0, 1, 3, WHOLE));
    let log = desk.live.stop();
    assert_eq!(log.matches("waiting for a headset").count(), 1, "{log}");

    let counts = std::fs::read_to_string(folder.path("data/counts.csv")).unwrap();
    let today: Vec<&str> = counts.lines().last().unwrap().split(',').collect();
    assert!(
        counts.starts_with("date,visits,seconds,lessons_finished\n") && today[1] == "1" && today[3] == "1",
        "{counts}"
    );
    assert!(logs(&folder).contains("waiting for a headset"));
}

#[test]
fn a_folder_that_cannot_be_written_and_a_full_disk_do_not_stop_a_kiosk() {
    let screen = Screen::start("320x240");
    let folder = site_folder("data = 'site.toml/data'", &[]);
    let mut command =
        folder.command("--kiosk --display window --size 160x90 --site site.toml --seconds 1 --trace /dev/full");
    let output = command.env("DISPLAY", &screen.display).env_remove("WAYLAND_DISPLAY").output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && log.contains("cannot keep logs") && log.matches("without a trace").count() == 1,
        "{log}"
    );
}

#[test]
fn site_check_names_wrong_variables_stray_ids_and_files_that_it_passed_over() {
    let spanish = "slowed = { $veces } veces\nlesons = Clases\n# quiz-right = { $oops }\nquiz-wrong = No.\n";
    let strays = ["lessons/7-torch.toml.txt", "languages/fr.ftl.txt", "data/photos/me.heic", "introduction.toml.txt"];
    let files = [&[("languages/ES.ftl", spanish)], &strays.map(|name| (name, ""))[..]].concat();
    let folder = site_folder("stations = []\nlessons = []", &files);
    let output = folder.command("site check site.toml").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let phrases =
        ["slowed has no variable $veces", "slowed leaves out $times", "quiz-wrong leaves out $case", "`lessons`"];
    assert!(phrases.iter().chain(&strays).all(|phrase| report.contains(phrase)), "{report}");
    assert!(!output.status.success() && !report.contains("oops") && !report.contains("\nES:"), "{report}");
}

#[test]
fn a_kiosk_opens_a_destroyed_window_again_and_keeps_its_data_in_the_home_folder() {
    let folder = site_folder("data = '~/exhibit'", &[]);
    let mut command = folder.command("--kiosk --display window --site site.toml");
    command.env("HOME", folder.path("home"));
    let mut desk = Desk::start(command);
    desk.screen.xdotool("search --name Ocularium windowclose");
    desk.live.wait_for_log("opening it again");
    desk.live.catch_up();
    desk.screen.xdotool("search --sync --name Ocularium");
    desk.live.stop();
    assert!(folder.path("home/exhibit/logs").is_dir() && !folder.path("~").exists());
}
