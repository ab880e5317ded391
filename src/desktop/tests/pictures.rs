use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, dvec3, vec3};
use strum::VariantArray;

use super::{Studio, changed_pixels};
use crate::anatomy::face::Unit;
use crate::app::tests::Driver;
use crate::app::{Action, Camera, Snapshot};
use crate::exhibit::Command;
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::head;
use crate::exhibit::draw::looks::Looks;
use crate::exhibit::kit::KitCommand;
use crate::exhibit::{Pointer, Target, Thing};
use crate::input::{Device, Hand, Pose};
use crate::rig::Side;
use crate::scene::canvas::Align;
use crate::scene::mesh::Mesh;
use crate::scene::{Content, Draw, Material, MaterialKind, Rect, View};
use crate::settings::{EyeTool, FaceId, IrisColour, Mood, Parameter, Person};
use crate::stations::StationId;

#[test]
fn the_two_views_have_the_disparity_of_the_objects_distance() {
    const PIXELS: u32 = 600;
    let mut studio = Studio::new((PIXELS, PIXELS), |options| options.views = 2);
    for distance_m in [0.12, 0.22] {
        let mut snapshot = Driver::quiet().snapshot().clone();
        snapshot.exhibit.settings.object_m = dvec3(0.0, -0.04, distance_m);
        snapshot.exhibit.settings.viewing.sight_lines = false;
        // Lopsided fields, as a headset's are.
        let views = [(-0.032, [-0.5, 0.75, 0.5, -0.7]), (0.032, [-0.4, 0.85, 0.5, -0.7])].map(|(x, angles)| View {
            position: snapshot.exhibit.placement.eyes + Vec3::X * x,
            orientation: Quat::IDENTITY,
            angles,
        });
        studio.compose(Camera::Room, &snapshot);
        let with = studio.pictures(Content::Views(&views));
        let object = snapshot.exhibit.object_in_room();
        studio.scene.draws.retain(|draw| {
            draw.material.kind() != MaterialKind::Model
                || Vec3::from(draw.room_from_mesh.translation).distance(object) > 1e-3
        });
        let without = studio.pictures(Content::Views(&views));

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

#[test]
fn near_and_far_keeps_to_its_triangles_with_every_face_at_the_most_and_least_detail() {
    let mut studio = Studio::new((16, 16), |_| {});
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Near));
    let mut snapshot = driver.snapshot().clone();
    for &person in Person::VARIANTS {
        snapshot.exhibit.settings.viewing.face = Some(FaceId::Cast(person));
        for (detail, most) in [(1.0, 200_000), (0.0, 100_000)] {
            studio.composer.detail = detail;
            studio.compose(Camera::Room, &snapshot);
            let triangles = studio.scene.triangles();
            println!("{person:?} at detail {detail}: {triangles}");
            assert!(triangles <= most, "{person:?}: {triangles}");
        }
    }
}

/// From the visitor's eyes, 60° high.
fn looking_at(point: Vec3, snapshot: &Snapshot) -> Option<View> {
    let eyes = snapshot.exhibit.placement.eyes;
    Some(View::fitting(eyes, Pose::looking(eyes, point - eyes).orientation, Vec2::splat(30f32.to_radians().tan()), 1.0))
}

/// The angle across some pixels of such a view, or up them.
fn span_deg(pixels: &[Vec2], view: Option<View>, along: Vec2) -> f32 {
    let order = |a: &&Vec2, b: &&Vec2| a.dot(along).total_cmp(&b.dot(along));
    let [low, high] = [pixels.iter().min_by(order), pixels.iter().max_by(order)].map(|end| *end.unwrap());
    let ends = [low, low + along * (1.0 + (high - low).dot(along))];
    let [one, other] = ends.map(|end| view.unwrap().ray(end / ROOM_PIXELS as f32));
    one.angle_between(other).to_degrees()
}

const ROOM_PIXELS: u32 = 720;

#[test]
fn in_a_room_each_magnified_iris_spans_6_degrees_and_nothing_covers_an_eye() {
    let mut studio = Studio::new((ROOM_PIXELS, ROOM_PIXELS), |options| options.multisampled = false);
    let mut driver = Driver::quiet();
    for distance_m in [0.08, 0.1, 0.12, 0.2, 0.5, 6.0] {
        driver.act(Command::SendObject(distance_m));
        driver.wait_in_steps(12.0, 0.1);
        let mut snapshot = driver.snapshot().clone();
        // A hand is on the object, which rings it.
        let mouse = Pointer::idle(Hand::pointing(Device::Mouse, Pose::default()));
        snapshot.exhibit.pointers[0] = Some(Pointer { target: Some(Target::Thing(Thing::Object)), ..mouse });
        snapshot.exhibit.viewer.position = snapshot.exhibit.placement.eyes;
        let view = looking_at(snapshot.exhibit.eyes_in_room() + Vec3::Y * 0.4, &snapshot);
        let mut picture = |iris, has_object| {
            snapshot.exhibit.settings.viewing.iris = Some(iris);
            snapshot.exhibit.settings.viewing.sight_lines = false;
            let mut snapshot = snapshot.clone();
            // The eyes keep their state, with the object behind the head.
            snapshot.exhibit.settings.object_m.z *= if has_object { 1.0 } else { -1.0 };
            // The ghost hand is as near to the face as it comes.
            snapshot.grab_hint_s = has_object.then_some(3.5);
            snapshot.exhibit.viewer.orientation = view.unwrap().orientation;
            studio.compose(Camera::Room, &snapshot);
            studio.picture(view)
        };
        let [blue, brown] = [IrisColour::Blue, IrisColour::Brown].map(|iris| picture(iris, false));
        let changed = blue.enumerate_pixels().filter(|&(x, y, pixel)| pixel[2].abs_diff(brown[(x, y)][2]) > 3);
        let irises: Vec<Vec2> =
            changed.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).filter(|at| at.x > 40.0).collect();
        let covered = changed_pixels(&blue, &picture(IrisColour::Blue, true));
        assert!(!covered.iter().any(|pixel| irises.contains(pixel)), "at {distance_m} m");
        for is_left in [false, true] {
            let iris: Vec<Vec2> =
                irises.iter().copied().filter(|at| at.y < 330.0 && (at.x < 360.0) == is_left).collect();
            let iris_deg = span_deg(&iris, view, Vec2::X);
            println!("{iris_deg}° at {distance_m} m");
            assert!((6.0..8.0).contains(&iris_deg), "{iris_deg}° at {distance_m} m");
        }
    }
}

#[test]
fn a_room_has_one_butterfly_whose_light_reaches_the_faces_right_eye() {
    let mut studio = Studio::new((ROOM_PIXELS, ROOM_PIXELS), |_| {});
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Near));
    let mut snapshot = Snapshot { grab_hint_s: None, ..driver.snapshot().clone() };
    let object = snapshot.exhibit.object_in_room();
    let eye = snapshot.exhibit.room_from_head().transform_point3(snapshot.exhibit.settings.eye_centre_m(Side::Right));
    let view = looking_at(eye, &snapshot);
    let [lit, unlit] = [true, false].map(|rays| {
        snapshot.exhibit.settings.viewing.rays = rays;
        studio.compose(Camera::Room, &snapshot);
        let is_aside =
            |draw: &&Draw| draw.material.kind() == MaterialKind::Model && draw.room_from_mesh.translation.x < -0.3;
        assert_eq!(studio.scene.draws.iter().filter(is_aside).count(), 0);
        studio.picture(view)
    });
    let rays = changed_pixels(&lit, &unlit);
    for share in [0.2, 0.5, 0.8] {
        let on_way = ROOM_PIXELS as f32 * view.unwrap().project(eye.lerp(object, share));
        assert!(rays.iter().any(|pixel| pixel.distance(on_way) < 25.0), "no light at {share} of the way");
    }
}

/// 16 to 24 Δ for each millimetre (Romano 1999), towards the temple in an eye that turns in.
#[test]
fn a_squint_moves_the_torchs_reflection_by_hirschbergs_ratio() {
    const PIXELS: u32 = 960;
    let mut studio = Studio::new((PIXELS, PIXELS), |_| {});
    let mut driver = Driver::quiet();
    driver.act(Command::SendObject(6.0));
    driver.act(Command::Kit(KitCommand::LightBothEyes));
    driver.act(Command::Set(Parameter::named("pupil_mm"), 7.0));
    let [straight_mm, turned_mm] = [0.0, 25.0].map(|prism_pd| {
        driver.act(Command::Set(Parameter::named("right_prism_pd"), prism_pd));
        driver.act(Command::Kit(KitCommand::Place(EyeTool::Cover, Some(Side::Left))));
        driver.wait_in_steps(4.0, 0.1);
        // The eye keeps its turn, with nothing before it.
        let mut snapshot = driver.snapshot().clone();
        snapshot.exhibit.settings.subject.prism_pd = Default::default();
        let view = studio.compose(Camera::RightEye, &snapshot);
        let picture = studio.picture(view);
        let middle = |is_wanted: fn([u8; 3]) -> bool| {
            let found = || (200..PIXELS - 100).filter(|&x| is_wanted(picture[(x, PIXELS / 2)].0));
            (found().min().unwrap() + found().max().unwrap()) as f32 / 2.0
        };
        let offset = middle(|pixel| pixel.iter().all(|&level| level > 243))
            - middle(|pixel| pixel.iter().all(|&level| level < 25));
        // A square picture from this camera is 32 mm across.
        offset * 32.0 / PIXELS as f32
    });
    let ratio = 25.0 / (straight_mm - turned_mm);
    println!("{straight_mm} mm, and {ratio} Δ a millimetre");
    assert!(straight_mm.abs() < 0.2 && (16.0..24.0).contains(&ratio), "{straight_mm}, {ratio}");
}

#[test]
fn a_laugh_moves_the_jaw_unless_motion_is_reduced() {
    let mut studio = Studio::new((200, 200), |_| {});
    let mut snapshot = Driver::quiet().snapshot().clone();
    snapshot.exhibit.settings.set_mood(Mood::Laughter);
    snapshot.exhibit.settings.viewing.settle();
    for reduced_motion in [false, true] {
        snapshot.exhibit.reduced_motion = reduced_motion;
        let [between_notes, on_a_note] = [0.0, 0.1].map(|time_s| {
            snapshot.exhibit.state.time_s = time_s;
            let view = studio.compose(Camera::Face, &snapshot);
            studio.picture(view)
        });
        let moved = changed_pixels(&between_notes, &on_a_note).len();
        assert!(if reduced_motion { moved == 0 } else { moved > 200 }, "{moved}");
    }
}

#[test]
fn in_a_room_the_cut_lens_spans_12_degrees() {
    let mut studio = Studio::new((ROOM_PIXELS, ROOM_PIXELS), |_| {});
    let snapshot = Driver::quiet().snapshot().clone();
    let view = looking_at(snapshot.exhibit.room_from_eye().transform_point3(Vec3::Z * 7.0), &snapshot);
    studio.compose(Camera::Room, &snapshot);
    let [white, black] = [Vec4::ONE, Vec4::W].map(|colour| {
        let caps = studio.scene.draws.iter_mut().filter(|draw| draw.material.kind() == MaterialKind::LensCap);
        caps.for_each(|draw| draw.colour = colour);
        studio.picture(view)
    });
    let lens_deg = span_deg(&changed_pixels(&white, &black), view, Vec2::Y);
    println!("{lens_deg}°");
    assert!((12.0..15.0).contains(&lens_deg), "{lens_deg}°");
}

#[test]
fn no_laugh_swells_a_bust_through_its_plinth() {
    let mut studio = Studio::new((200, 50), |_| {});
    let mut snapshot = Driver::quiet().snapshot().clone();
    snapshot.exhibit.settings.viewing.mood_shares[Mood::Laughter as usize] = 1.0;
    snapshot.exhibit.state.time_s = 0.1;
    assert!(snapshot.exhibit.laugh_note() > 0.9);
    // Square on to the plinth's side, from its top down to the bust's base.
    let [camera, side] =
        [0.2, 0.0].map(|z_m| snapshot.exhibit.placement.room_from_mount().transform_point3(vec3(0.0, -0.29, z_m)));
    let view = Some(View::fitting(camera, Pose::looking(camera, side - camera).orientation, Vec2::Y * 0.24, 4.0));
    for &person in Person::VARIANTS {
        snapshot.exhibit.settings.viewing.face = Some(FaceId::Cast(person));
        studio.compose(Camera::Room, &snapshot);
        let with = studio.picture(view);
        studio.scene.draws.retain(|draw| draw.material.kind() != MaterialKind::Model);
        assert_eq!(changed_pixels(&with, &studio.picture(view)).len(), 0, "{person:?}");
    }
}

#[test]
fn no_teeth_show_between_the_casts_resting_lips_so_none_are_drawn() {
    let mut studio = Studio::new((240, 240), |_| {});
    let driver = Driver::quiet();
    let view = Some(View::fitting(vec3(0.0, -0.065, 0.3), Quat::IDENTITY, Vec2::splat(0.14), 1.0));
    for (&person, quality) in Person::VARIANTS.iter().flat_map(|one| [(one, Quality::Coarse), (one, Quality::Fine)]) {
        let [(without, fewer), (with, more)] = [0.0, 1e-6].map(|opening| {
            studio.composer.paint(driver.exhibit(), &mut studio.scene, |painter| {
                let mut looks =
                    Looks { id: FaceId::Cast(person), quality, tolerance_m: 0.0, ..Looks::of_subject(painter) };
                looks.mouth.add(Unit::JawOpen, opening);
                head::face(painter, &looks, Affine3A::IDENTITY);
            });
            (studio.picture(view), studio.scene.triangles())
        });
        assert!(fewer < more && changed_pixels(&with, &without).is_empty(), "{person:?}, {quality:?}");
    }
}

#[test]
fn a_caption_keeps_clear_of_the_console_as_the_visitor_steps_back() {
    let mut studio = Studio::new((200, 200), |_| {});
    let mut snapshot = Driver::quiet().snapshot().clone();
    let console = snapshot.panels[0].clone();
    for back_m in [0.0, 0.4, 0.8] {
        let eyes = snapshot.exhibit.placement.eyes + Vec3::Z * back_m;
        snapshot.exhibit.viewer.position = eyes;
        let view = View::fitting(eyes, Quat::from_rotation_x(-0.45), Vec2::splat(0.5), 1.0);
        let [without, with] = [0, 12].map(|count| {
            snapshot.subtitle = "Watch me. ".repeat(count).trim().into();
            studio.compose(Camera::Room, &snapshot);
            studio.picture(Some(view))
        });
        let caption = changed_pixels(&with, &without);
        let is_on_console = |&pixel: &Vec2| {
            let place = console.intersect(Pose::looking(eyes, view.ray(pixel / 200.0)));
            place.is_some_and(|place| Rect::of_size(console.layout.size).contains(place))
        };
        assert!(caption.len() > 500 && !caption.iter().any(is_on_console), "{back_m} m back");
    }
}

#[test]
fn lashes_and_brows_darken_the_picture() {
    let mut studio = Studio::new((320, 320), |_| {});
    let view = studio.compose(Camera::Face, Driver::quiet().snapshot());
    let with = studio.picture(view);
    studio.scene.draws.retain(|draw| !matches!(draw.material, Material::Ribbon(_) | Material::Hair(_)));
    let without = studio.picture(view);
    let darkened = with.pixels().zip(without.pixels()).filter(|(hairy, bald)| hairy[0].saturating_add(30) < bald[0]);
    let count = darkened.count();
    assert!(count > 700, "{count}");
}

#[test]
fn the_lenses_mask_blanks_its_own_pixels_of_its_own_view_and_changes_no_others() {
    let mut studio = Studio::new((120, 120), |options| {
        options.views = 2;
        options.masked = true;
    });
    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Inside));
    let views = [studio.compose(Camera::Section, driver.snapshot()).unwrap(); 2];
    let whole = studio.pictures(Content::Views(&views));
    // The top right quarter of the second view, across the cut faces.
    let quarter = Mesh::rectangle(Vec2::ONE).transformed(Affine3A::from_translation(Vec3::ONE));
    studio.offscreen.renderer.hidden = Some(quarter.into());
    let masked = studio.pictures(Content::Views(&views));
    assert!(masked[0] == whole[0] && whole[1][(70, 50)].0 != [0; 3]);
    for (x, y, pixel) in masked[1].enumerate_pixels() {
        assert_eq!(pixel.0, if x >= 60 && y < 60 { [0; 3] } else { whole[1][(x, y)].0 }, "{x}, {y}");
    }
}

/// In a headset, a panel that is leant over fills hundreds of pixels with one letter.
#[test]
fn a_letters_edge_is_under_two_pixels_wide_at_any_size() {
    let mut studio = Studio::new((400, 400), |_| {});
    let driver = Driver::quiet();
    let surface = Affine3A::from_scale(vec3(1.0, -1.0, -1.0));
    studio.composer.paint(driver.exhibit(), &mut studio.scene, |painter| {
        painter.add_flat(surface, |canvas| canvas.text("H", Vec2::ZERO, 1.0, Align::Centre, Vec4::ONE));
    });
    for half_field in [8.0, 2.0, 0.4] {
        let picture = studio.picture(Some(View::fitting(Vec3::Z, Quat::IDENTITY, Vec2::splat(half_field), 1.0)));
        // This row crosses both stems, above the bar.
        let y = (200.0 - 0.2 * 200.0 / half_field) as u32;
        let row: Vec<u8> = (0..400).map(|x| picture[(x, y)][0]).collect();
        assert!(row.iter().any(|&level| level > 240), "{row:?}");
        assert!(row.iter().filter(|level| (40..240).contains(*level)).count() <= 4 * 2, "{row:?}");
    }
}
