//! What needs both the exhibit and its pictures.

use glam::{Quat, Vec2, Vec3, vec2};
use image::RgbImage;

use super::{Camera, Stage, labels};
use crate::anatomy::eye::muscles::Course;
use crate::controls::parameter::KEYPAD;
use crate::display::offscreen::Offscreen;
use crate::exhibit::Exhibit;
use crate::exhibit::tests::{quiet_exhibit, site};
use crate::mesh::Mesh;
use crate::render::{Content, Draw, Gpu, Loader, Material, Options, Scene, Tile, View};
use crate::rig::muscle::Muscle;
use crate::rig::{Condition, Rig, Side, State, Stimulus, Subject, hess};

pub fn stage() -> Stage {
    Stage::new(None, None, &site()).unwrap().sharp()
}

fn changed_pixels(one: &RgbImage, other: &RgbImage) -> Vec<Vec2> {
    one.enumerate_pixels()
        .filter(|(x, y, pixel)| (0..3).any(|channel| pixel[channel].abs_diff(other[(*x, *y)][channel]) > 24))
        .map(|(x, y, _)| vec2(x as f32, y as f32))
        .collect()
}

#[test]
fn the_two_views_have_the_disparity_of_the_objects_distance() {
    const PIXELS: u32 = 600;
    let (mut stage, mut offscreen, mut scene) =
        (stage(), Offscreen::new((PIXELS, PIXELS), 2, (64, 32)).unwrap(), Scene::default());
    for distance_m in [0.12, 0.22] {
        let mut snapshot = quiet_exhibit().snapshot().clone();
        (snapshot.settings.object_m, snapshot.settings.viewing.sight_lines) =
            (glam::dvec3(0.0, -0.04, distance_m), false);
        let eyes = [-0.032, 0.032].map(|x| snapshot.placement.eyes + Vec3::X * x);
        // Lopsided fields, as a headset's are.
        let views = [0, 1].map(|eye| View {
            position: eyes[eye],
            orientation: Quat::IDENTITY,
            angles: [[-0.5, 0.75, 0.5, -0.7], [-0.4, 0.85, 0.5, -0.7]][eye],
        });
        stage.compose(&snapshot, &mut scene);
        let with = offscreen.pictures(&scene, Content::Views(&views)).unwrap();
        let object = snapshot.object_in_room();
        scene.draws.retain(|draw| {
            draw.material != Material::Solid || Vec3::from(draw.room_from_mesh.translation).distance(object) > 1e-3
        });
        let without = offscreen.pictures(&scene, Content::Views(&views)).unwrap();

        let tangents = [0, 1].map(|eye| {
            let columns = changed_pixels(&with[eye], &without[eye]).into_iter().map(|pixel| pixel.x);
            let (left, right) = columns.fold((f32::MAX, 0f32), |(left, right), x| (left.min(x), right.max(x + 1.0)));
            let ray = views[eye].ray(Vec2::X * left.midpoint(right) / PIXELS as f32);
            ray.x / -ray.z
        });
        let seen_depth_m = 0.064 / (tangents[0] - tangents[1]);
        assert!((seen_depth_m / -object.z - 1.0).abs() < 0.05, "seen at {seen_depth_m} m, and is at {}", -object.z);
    }
}

/// The states of two seconds after some keys.
fn after(setting: &str, trigger: &str) -> Vec<State> {
    let mut exhibit = quiet_exhibit();
    exhibit.tap(setting);
    exhibit.wait(1.5);
    exhibit.tap(trigger);
    let step = |_| {
        exhibit.update(&Default::default(), 0.001);
        exhibit.snapshot().state
    };
    (0..2000).map(step).collect()
}

type Reading = fn(&State) -> f64;
type Measure = fn(&[State], Reading) -> f64;

/// A parameter, the keys that set it, the keys that then show it, and how much a measure changes.
type Effect = (&'static str, &'static str, &'static str, Measure, Reading, std::ops::Range<f64>);

fn level(states: &[State], reading: Reading) -> f64 {
    reading(&states[states.len() - 1])
}

fn onset_s(states: &[State], reading: Reading) -> f64 {
    states.iter().position(|state| (reading(state) - reading(&states[0])).abs() > 0.02).unwrap() as f64 / 1000.0
}

fn peak_speed(states: &[State], reading: Reading) -> f64 {
    states.windows(2).map(|pair| 1000.0 * (reading(&pair[1]) - reading(&pair[0])).abs()).fold(0.0, f64::max)
}

#[test]
fn each_of_the_30_parameters_has_its_effect_through_the_key_map() {
    let (pitch, gap): (Reading, Reading) = (|s| s.eyes.left.pitch_deg, |s| s.eyes.left.lid_gap_mm);
    let (pupil, lens, vergence): (Reading, Reading, Reading) =
        (|s| s.eyes.left.pupil_mm, |s| s.eyes.left.accommodation_d, |s| s.vergence_deg);
    let units: [Reading; 5] = [
        |s| s.eyes.left.expression.au1,
        |s| s.eyes.left.expression.au2,
        |s| s.eyes.left.expression.au4,
        |s| s.eyes.left.expression.au7,
        |s| s.eyes.left.expression.au44,
    ];
    let in_trace: [Effect; 20] = [
        ("pupil_mm", "q q q q", "", level, pupil, 0.99..1.01),
        ("accommodation_d", "s s s s", "", level, lens, -2.01..-1.99),
        ("pursuit_direction_deg", "ArrowUp", "", level, pitch, 2.1..2.4),
        ("vergence_deg", "d d d", "", level, vergence, -3.01..-2.99),
        ("lid_elevation", "r r r r r", "", level, gap, 1.5..1.9),
        ("lid_closure", "t t t t t", "", level, gap, -4.9..-4.2),
        ("blink_latency_s", "y y", "Space", onset_s, gap, 0.099..0.101),
        ("auto_accommodation", "3", "End", level, lens, 4.0..5.0),
        ("luminance_cd_m2", "u u u u u u", "", level, pupil, -1.1..-0.7),
        ("saccade_latency_s", "F2 o o", "F2 ArrowUp", onset_s, pitch, 0.099..0.101),
        ("saccade_amplitude_deg", "F2 e e e e e", "F2 ArrowUp", level, pitch, 4.8..5.1),
        ("saccade_direction_deg", "F2 ArrowDown", "", level, pitch, -10.1..-9.7),
        ("saccade_speed", "F4 q 0 . 5 Enter", "F2 ArrowUp", peak_speed, pitch, -190.0..-170.0),
        ("pursuit_speed_deg_s", "F4 w 3 0 Enter", "ArrowUp", level, pitch, 2.1..2.4),
        ("vergence_speed", "F4 e 0 , 5 Enter", "End", peak_speed, vergence, -20.0..-5.0),
        ("au1_per_s", "F4 a 1 Enter", "F3 q", peak_speed, units[0], -3.01..-2.99),
        ("au2_per_s", "F4 s 1 Enter", "F3 w", peak_speed, units[1], -3.01..-2.99),
        ("au4_per_s", "F4 d 1 Enter", "F3 e", peak_speed, units[2], -3.01..-2.99),
        ("au7_per_s", "F4 f 1 Enter", "F3 r", peak_speed, units[3], -3.01..-2.99),
        ("au44_per_s", "F4 g 9 Backspace 1 Enter", "F3 t", peak_speed, units[4], -3.01..-2.99),
    ];
    let miss = |(key, setting, trigger, measure, reading, expected): &Effect| {
        let change = measure(&after(setting, trigger), *reading) - measure(&after("", trigger), *reading);
        (!expected.contains(&change)).then(|| format!("{key} changes it by {change}"))
    };
    assert_eq!(in_trace.iter().filter_map(miss).collect::<Vec<_>>(), [""; 0]);

    // The mode, the key that is struck ten times, and the camera that shows it.
    let in_picture = [
        ("camera_rx_deg", "F1", "v", Camera::Exhibit),
        ("camera_ry_deg", "F1", "x", Camera::Exhibit),
        ("camera_tz_m", "F1", "n", Camera::Exhibit),
        ("section_mm", "F1", "i", Camera::Section),
        ("au1", "F3", "q", Camera::Face),
        ("au2", "F3", "w", Camera::Face),
        ("au4", "F3", "e", Camera::Face),
        ("au7", "F3", "r", Camera::Face),
        ("au44", "F3", "t", Camera::Face),
        ("camera_speed_deg_s", "x x x x x x F4 r", "5 Enter r", Camera::Face),
    ];
    let (mut stage, mut offscreen, mut scene) =
        (stage(), Offscreen::new((320, 240), 1, (64, 32)).unwrap(), Scene::default());
    for (key, mode, stroke, camera) in in_picture {
        let [plain, changed] = [0, 10].map(|strokes| {
            let mut exhibit: Exhibit = quiet_exhibit();
            exhibit.tap(&format!("{mode} {}", format!("{stroke} ").repeat(strokes)));
            exhibit.wait(0.5);
            let view = stage.compose_for(camera, exhibit.snapshot(), 4.0 / 3.0, &mut scene);
            offscreen.pictures(&scene, Content::Views(&[view])).unwrap().remove(0)
        });
        assert!(changed_pixels(&plain, &changed).len() > 150, "{key}");
    }
    assert!(KEYPAD.iter().all(|parameter| in_trace.iter().any(|row| row.0 == parameter.key)
        || in_picture.iter().any(|row| row.0 == parameter.key)));
}

#[test]
fn labels_never_overlap() {
    let (font, rng) = (super::font::Font::new(None), &mut fastrand::Rng::with_seed(2));
    let names =
        ["Retina", "Sclera", "Ciliary muscle", "Iris", "Optic nerve", "Ligaments: slack", "Lens", "Superior oblique"];
    for _ in 0..200 {
        let spread_cm = rng.choice([0.0, 5.0, 60.0]).unwrap();
        let middles = labels::arrange(
            &font,
            &names.map(|name| (name, spread_cm * vec2(rng.f32() - 0.5, rng.f32() - 0.5))),
            labels::TEXT_CM,
        );
        for (one, other) in (0..names.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let apart = (middles[one] - middles[other]).abs() / labels::TEXT_CM;
            assert!(apart.y > 1.0 || apart.x > (font.width(names[one]) + font.width(names[other])) / 2.0);
        }
    }
}

#[test]
fn no_text_is_missing_or_overflows_in_any_language() {
    let (mut stage, site) = (stage(), site());
    let template = site.template();
    for language in &site.languages {
        let (misfits, lacking) =
            stage.proofread(crate::site::Site { languages: vec![language.clone()], ..crate::site::Site::clone(&site) });
        assert!(misfits.is_empty() && lacking.is_empty(), "{}: {misfits:?} {lacking}", language.tag);
        for id in crate::language::message_ids(&template).filter(|_| language.tag != "en") {
            // A value that was not given shows as its name in braces.
            let values = |text: Option<&str>| {
                std::collections::BTreeSet::from_iter(
                    text.unwrap_or_default().split('{').skip(1).map(|rest| rest.split('}').next().unwrap().to_owned()),
                )
            };
            assert!(
                language.translates(id) && values(language.find(id)) == values(site.languages[0].find(id)),
                "{}: {id}",
                language.tag
            );
        }
    }
}

#[test]
fn the_panels_text_is_at_least_1_4_degrees_high_and_can_be_enlarged() {
    let smallest_deg = |large_text| {
        let mut smallest_deg = f32::MAX;
        crate::exhibit::tour(crate::site::Site { large_text, ..crate::site::Site::clone(&site()) }, &mut |snapshot| {
            for (panel, widget) in snapshot
                .panels
                .iter()
                .flat_map(|panel| panel.widgets.iter().map(move |widget| (panel, widget)))
                .filter(|(_, widget)| !widget.text.is_empty())
            {
                let distance_m = panel
                    .room_from_panel
                    .transform_point3(widget.rect.at(0.5, 0.5).extend(0.0))
                    .distance(snapshot.placement.eyes);
                smallest_deg =
                    smallest_deg.min((panel.text_cm * panel.room_from_panel.x_axis.length() / distance_m).to_degrees());
            }
        });
        smallest_deg
    };
    assert!(
        smallest_deg(false) >= 1.4 && smallest_deg(true) > 1.6,
        "{} and {}",
        smallest_deg(false),
        smallest_deg(true)
    );
}

#[test]
fn lashes_and_brows_darken_the_picture() {
    let (mut stage, mut offscreen, mut scene) =
        (stage(), Offscreen::new((320, 320), 1, (8, 8)).unwrap(), Scene::default());
    let view = [stage.compose_for(Camera::Face, quiet_exhibit().snapshot(), 1.0, &mut scene)];
    let with = offscreen.pictures(&scene, Content::Views(&view)).unwrap().remove(0);
    scene.draws.retain(|draw| !matches!(draw.material, Material::Ribbon | Material::Hair));
    let without = offscreen.pictures(&scene, Content::Views(&view)).unwrap().remove(0);
    assert!(
        with.pixels().zip(without.pixels()).filter(|(hairy, bald)| hairy[0].saturating_add(30) < bald[0]).count()
            > 1000
    );
}

#[test]
fn the_lenses_mask_blanks_its_own_pixels_of_its_own_view_and_changes_no_others() {
    let (gpu, mut scene, mut snapshot) =
        (Gpu::new(&Loader, &[], &[]).unwrap(), Scene::default(), quiet_exhibit().snapshot().clone());
    let options = Options { views: 2, masked: true, ..Options::live(&gpu, Offscreen::FORMAT) };
    let mut offscreen = Offscreen::on(&gpu, (120, 120), 2, options).unwrap();
    snapshot.settings.viewing.station = crate::controls::Station::Inside;
    let views = [stage().compose_for(Camera::Section, &snapshot, 1.0, &mut scene); 2];
    let whole = offscreen.pictures(&scene, Content::Views(&views)).unwrap();
    // The top right quarter of the second view, across the cut faces.
    let quarter = Mesh::rectangle(Vec2::ONE).transformed(glam::Affine3A::from_translation(Vec3::ONE));
    offscreen.renderer.hidden = Some(quarter.into());
    let masked = offscreen.pictures(&scene, Content::Views(&views)).unwrap();
    assert!(masked[0] == whole[0] && whole[1][(70, 50)].0 != [0; 3]);
    for (x, y, pixel) in masked[1].enumerate_pixels() {
        assert_eq!(pixel.0, if x >= 60 && y < 60 { [0; 3] } else { whole[1][(x, y)].0 }, "{x}, {y}");
    }
}

#[test]
fn at_half_resolution_a_windows_panels_stay_sharp_and_things_in_front_still_hide_them() {
    let (gpu, mut scene, mut exhibit) = (Gpu::new(&Loader, &[], &[]).unwrap(), Scene::default(), quiet_exhibit());
    let options =
        Options { tiled_layers: [true, false], multisampled: false, ..Options::live(&gpu, Offscreen::FORMAT) };
    let (mut offscreen, mut stage) = (Offscreen::on(&gpu, (400, 200), 1, options).unwrap(), stage());
    exhibit.act(crate::exhibit::panels::Action::Station(crate::controls::Station::Near));
    exhibit.update(&Default::default(), 0.01);
    stage.compose(exhibit.snapshot(), &mut scene);
    // The lectern fills the view, and a ball covers its middle.
    let lectern = &exhibit.snapshot().panels[0];
    let [middle, eye] =
        [-8.0, -100.0].map(|z| lectern.room_from_panel.transform_point3((lectern.size / 2.0).extend(z)));
    let placed = glam::Affine3A::from_scale_rotation_translation(Vec3::splat(0.07), Quat::IDENTITY, middle);
    scene.add(Draw::new(Material::Baked, &stage.ball, placed).coloured(glam::Vec4::W));
    let view = View::fitting(eye, crate::input::Pose::looking(eye, middle - eye).orientation, Vec2::splat(0.2), 2.0);

    let whole = offscreen.pictures(&scene, Content::Views(&[view])).unwrap().remove(0);
    offscreen.renderer.resolution = 0.5;
    let tile = Tile { is_plain: true, ..Tile::whole(Some(view)) };
    let halved = offscreen.pictures(&scene, Content::Tiles(&[tile])).unwrap().remove(0);
    let from_middle = Vec::from_iter(changed_pixels(&whole, &halved).iter().map(|at| at.distance(vec2(200.0, 100.0))));
    // Only the ball's own rim is softer.
    assert!(from_middle.iter().all(|pixels| (32.0..44.0).contains(pixels)), "{from_middle:?}");
    assert!(whole.pixels().filter(|pixel| pixel[0] > 200).count() > 1000);
}

#[test]
fn a_face_that_relaxes_comes_back_to_the_very_same_shape() {
    let (mut face, calm) = (stage().coarse_face, State::default());
    let mut surprised = calm;
    surprised.eyes.left.expression.au1 = 1.0;
    let shapes = [calm, surprised, calm, calm].map(|state| {
        face.pose(&state);
        (bytemuck::cast_slice::<_, u8>(&face.skin.vertices).to_vec(), face.is_expressive())
    });
    assert!(shapes[1].0 != shapes[0].0 && shapes[2].0 == shapes[0].0 && shapes[3] == shapes[0]);
    assert!(shapes[1].1 && !shapes[3].1);
}

#[test]
fn the_rig_and_the_deformer_allocate_nothing_once_running() {
    let (mut face, mut rig) = (stage().fine.face, Rig::new(&Subject::default(), &Stimulus::default(), 0));
    let counted = allocation_counter::measure(|| {
        for step in 0..3000 {
            rig.step(&Stimulus { target_m: (step < 2000).then_some([0.1, 0.0, 0.2]), ..Stimulus::default() });
            (step % 100 == 0).then(|| face.pose(rig.state()));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn muscles_stay_on_the_globe_and_thicken_as_they_shorten() {
    let looking = |x: f64, y: f64| {
        Rig::new(&Subject::default(), &Stimulus { target_m: Some([x, y, 5.0]), ..Stimulus::default() }, 0).state().eyes
    };
    for (eyes, side, muscle) in [(9.0, 9.0), (9.0, -9.0), (-9.0, 9.0), (-9.0, -9.0)]
        .map(|(x, y)| looking(x, y))
        .into_iter()
        .flat_map(|eyes| Side::BOTH.into_iter().flat_map(move |side| Muscle::ALL.map(|muscle| (eyes, side, muscle))))
    {
        let points = Course::of(muscle, side, &eyes[side]).points;
        let insertion = glam::DQuat::from_array(eyes[side].rotation)
            * crate::rig::muscle::in_head_axes(muscle.anatomy().insertion, side);
        assert!(
            points[0].distance(insertion.normalize().as_vec3() * 12.0) < 0.15
                && points.iter().all(|point| point.length() >= 12.0)
        );
    }
    let thickness = |x| {
        let mesh = Course::of(Muscle::LateralRectus, Side::Left, &looking(x, 0.0).left).mesh(glam::Vec4::ONE);
        mesh.vertices.chunks(21).map(|ring| ring[0].position.distance(ring[10].position)).fold(0.0, f32::max)
    };
    assert!(thickness(4.0) > 1.3 * thickness(-4.0));
}

#[test]
fn a_hess_chart_shrinks_the_weak_eyes_field_and_swells_the_others() {
    let mut conditions = Subject::default().conditions;
    let width = |side, conditions: &_| hess::field(side, conditions)[1][0][0] - hess::field(side, conditions)[1][2][0];
    assert!((width(Side::Left, &conditions) - 30.0).abs() < 1e-3);
    conditions.right.set(Condition::SixthNervePalsy, 0.5);
    assert!(width(Side::Right, &conditions) < 25.0 && width(Side::Left, &conditions) > 35.0);
    // Both are shifted towards the nose.
    assert!(
        hess::field(Side::Right, &conditions)[1][1][0] > 5.0 && hess::field(Side::Left, &conditions)[1][1][0] < -5.0
    );
}

#[test]
fn the_marked_near_and_far_points_follow_age_and_refraction() {
    let range_m = |age_years, refraction_d| {
        super::guides::focus_range_m(&Subject { age_years, refraction_d, ..Subject::default() })
    };
    let [near, far] = range_m(20.0, -3.0).unwrap();
    assert!((near - 1.0 / 14.0).abs() < 1e-3 && (far - 1.0 / 3.0).abs() < 1e-3);
    assert!((range_m(60.0, 0.0).unwrap()[0] - 1.0 / 1.1).abs() < 1e-3 && range_m(60.0, 3.0).is_none());
}
