//! Many random visits to a kiosk, drawn under Vulkan's validation, and with their sound mixed.

use std::io::Write;

use fastrand::Rng;
use glam::{Quat, Vec3, vec2};
use strum::VariantArray;

use super::Studio;
use super::loudspeaker::Loudspeaker;
use crate::app::tests::{Driver, photo, pointing_at, site};
use crate::app::{Action, Camera};
use crate::effect::StorageRequest;
use crate::exhibit::screen::{is_on_overlay, room_from_overlay};
use crate::formats::site::Site;
use crate::input::{Cursor, Device, Hand, Input, Key, Pose};
use crate::stations::StationId;
use crate::vulkan::FRAMES_IN_FLIGHT;

const KEYS: [&str; 12] = ["Tab", "Enter", "+", "-", "m", "F6", "F8", "F10", "F12", "PageUp", "ArrowLeft", "Escape"];

fn random_offset(rng: &mut Rng) -> Vec3 {
    Vec3::from([0; 3].map(|_| rng.f32() - 0.5))
}

/// A press and a drag, mostly on a control, and sometimes with keys.
fn fidget(driver: &mut Driver, rng: &mut Rng) {
    let mut controls = Vec::new();
    for panel in driver.snapshot().panels.iter() {
        let widgets = panel.layout.widgets.iter().filter(|widget| widget.action.is_some());
        controls.extend(widgets.map(|widget| panel.in_room(widget.rect.at(rng.f32(), 0.5))));
    }
    let point = match rng.u8(..5) {
        0 => driver.exhibit().object_in_room(),
        1 => driver.exhibit().eyes_in_room() + 3.0 * random_offset(rng),
        _ => rng.choice(controls).unwrap(),
    };
    let head = Pose {
        position: Vec3::Y * 1.6 + 0.1 * random_offset(rng),
        orientation: Quat::from_scaled_axis(random_offset(rng)),
    };
    let drift = random_offset(rng);
    let hand = rng.usize(..2);
    for (pressed, point) in [(true, point), (true, point + 0.3 * drift), (false, point)] {
        let mut input = Input::default();
        if let Some(screen) = &driver.exhibit().screen {
            let on_overlay = room_from_overlay().inverse().transform_point3(point).truncate();
            let place = if is_on_overlay(point) { on_overlay / screen.size } else { point.truncate().fract_gl() };
            input.screen = Some(screen.size);
            input.cursor = Some(Cursor { place, is_pressed: pressed });
        } else {
            input.head = Some(head);
            input.hands[hand] =
                Some(Hand { pressed, push: drift.x, ..Hand::pointing(Device::Controller, pointing_at(point)) });
        }
        if let Some(&name) = KEYS.get(rng.usize(..5 * KEYS.len())) {
            input.keys.extend([true, false].map(|down| Key { name: name.into(), down }));
        }
        driver.input(input, 0.15 * rng.f64());
    }
    if std::mem::take(&mut driver.requests).iter().any(|request| matches!(request, StorageRequest::OpenNextPhoto)) {
        driver.reply(photo());
    }
}

/// It ends on the attract loop, with the visit's pictures and meshes freed. Returns whether anything was heard.
fn visit(
    station: StationId,
    driver: &mut Driver,
    studio: &mut Studio,
    speaker: &mut Loudspeaker,
    rng: &mut Rng,
) -> bool {
    let screen = Some(2000.0 * vec2(rng.f32(), rng.f32()));
    let head = rng.bool().then_some(Pose { position: Vec3::Y * 1.6, ..Pose::default() });
    driver.input(Input { screen, head, ..Input::default() }, 0.0);
    driver.tap("Shift");
    driver.act(Action::GoTo(station));
    driver.reply(photo());
    let mut is_heard = false;
    for fidgets in 0..=30 {
        speaker.answer(driver);
        let samples = speaker.mix(driver, 0.2);
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        is_heard |= samples.iter().any(|sample| sample.abs() > 0.01);
        let view = studio.compose(Camera::Exhibit, driver.snapshot());
        assert!(studio.scene.draws.iter().all(|draw| draw.room_from_mesh.is_finite()));
        if fidgets % 15 == 0 {
            studio.picture(view);
        }
        fidget(driver, rng);
    }
    driver.wait_in_steps(2.5, 0.5);
    assert!(driver.is_attracting() && driver.take_visits().len() == 1);
    // The last line fades out, and is freed.
    (0..3).for_each(|_| _ = speaker.mix(driver, 0.2));
    is_heard
}

/// The GPU's objects and bytes, once the opening scene has been drawn for long enough to free the rest.
fn gpu_usage_at_rest(driver: &mut Driver, studio: &mut Studio) -> (usize, u64) {
    driver.input(Input { screen: Some(vec2(16.0, 9.0)), ..Input::default() }, 0.0);
    for _ in 0..FRAMES_IN_FLIGHT + 3 {
        let view = studio.compose(Camera::Exhibit, driver.snapshot());
        studio.composer.preload(driver.snapshot(), &mut studio.scene);
        studio.picture(view);
    }
    let usage = studio.gpu.usage();
    (usage.objects, usage.bytes)
}

/// `OCULARIUM_SOAK=1000 scripts/test --lib soak` is the long form.
#[test]
fn a_soak_of_random_visits_ends_with_the_memory_and_the_gpu_objects_that_it_had() {
    let visits: usize =
        std::env::var("OCULARIUM_SOAK").map_or(2 * StationId::VARIANTS.len(), |visits| visits.parse().unwrap());
    if std::env::var_os("VK_INSTANCE_LAYERS").is_none() {
        // Written past the test harness, which would hide it.
        writeln!(std::io::stderr(), "skipped: the soak's Vulkan validation, which scripts/test turns on").unwrap();
    }
    let mut driver = Driver::kiosk(Site { idle_s: 1.0, countdown_s: 1.0, ..site() });
    let mut studio = Studio::new((96, 54), |_| {});
    let mut rng = Rng::with_seed(7);
    let mut speaker = Loudspeaker::new();
    let mut heard = 0;
    let mut half = || {
        for &station in StationId::VARIANTS.iter().cycle().take(visits / 2) {
            heard += usize::from(visit(station, &mut driver, &mut studio, &mut speaker, &mut rng));
        }
        gpu_usage_at_rest(&mut driver, &mut studio)
    };

    let halfway = half();
    let mut at_end = (0, 0);
    let kept_bytes = allocation_counter::measure(|| at_end = half()).bytes_current;
    println!(
        "the second half kept {kept_bytes} bytes; the GPU's objects and bytes went from {halfway:?} to {at_end:?}"
    );
    assert!(heard > visits * 3 / 4, "only {heard} visits were heard");
    assert_eq!(at_end, halfway);
    // Buffers may still grow once to fit a busier scene.
    assert!(kept_bytes < 3 << 20, "{kept_bytes}");
}
