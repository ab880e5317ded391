//! The pub as it is drawn. `PICTURES=DIR cargo test --lib people -- --ignored` takes pictures of it, to be looked at.

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use strum::VariantArray;

use super::{Studio, save};
use crate::anatomy::body::Physique;
use crate::anatomy::body::meshes::Detail;
use crate::app::tests::Driver;
use crate::app::{Action, Camera};
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::gallery;
use crate::exhibit::figure::animation::{Animation, Intent};
use crate::exhibit::figure::draw::{Features, Figure};
use crate::formats::avatar::{ADULTS, Avatar, Build, Clothes, Hair};
use crate::input::Pose;
use crate::scene::View;
use crate::stations::r#pub::{Guest, Order, PubAction};
use crate::stations::{StationAction, StationId, StationView};

const SCREEN: Vec2 = vec2(1600.0, 900.0);

fn looking(from: Vec3, at: Vec3, half_height_m: f32, studio: &Studio) -> Option<View> {
    let half_field = Vec2::Y * half_height_m / from.distance(at);
    Some(View::fitting(from, Pose::looking(from, at - from).orientation, half_field, studio.aspect))
}

fn in_pub(driver: &mut Driver, action: PubAction) {
    driver.act(StationAction::Pub(action));
    driver.wait(0.02);
}

fn selected(driver: &Driver) -> Guest {
    let StationView::Pub(view) = &driver.snapshot().station else { panic!("this is no pub") };
    view.selected().clone()
}

#[test]
fn a_pub_of_any_size_is_within_300_000_triangles() {
    let mut studio = Studio::new((16, 16), |_| {});
    let cases =
        [12, 100].into_iter().flat_map(|count| [(count, true, false), (count, false, false), (count, false, true)]);
    for (count, is_on_screen, has_details) in cases {
        let mut driver = if is_on_screen { Driver::on_screen(SCREEN, StationId::Pub) } else { Driver::quiet() };
        driver.act(Action::GoTo(StationId::Pub));
        in_pub(&mut driver, PubAction::Fill(count));
        in_pub(&mut driver, PubAction::ShowGazes);
        if has_details {
            driver.act(Action::ToggleDetails);
        }
        let mut triangles = |_| {
            in_pub(&mut driver, PubAction::Select(1));
            driver.wait_in_steps(1.0, 0.1);
            studio.compose(Camera::Exhibit, driver.snapshot());
            studio.scene.triangles()
        };
        let most = (0..6).map(&mut triangles).max().unwrap();
        println!("{count} people, screen {is_on_screen}, details {has_details}: {most} triangles");
        assert!(most < 300_000, "{most} for {count} people");
    }
}

#[test]
#[ignore = "it makes pictures to look at"]
fn screens() {
    let mut studio = Studio::new(SCREEN.as_uvec2().into(), |options| options.tiled_layers = [true, false]);
    let mut driver = Driver::on_screen(SCREEN, StationId::Pub);
    let mut take = |name: &str, driver: &mut Driver, seconds: f64| {
        driver.wait_in_steps(seconds, 0.02);
        save(name, &[studio.screen(driver.snapshot())], 1);
    };
    take("opening", &mut driver, 1.0);
    in_pub(&mut driver, PubAction::Show);
    take("glass", &mut driver, 2.2);
    in_pub(&mut driver, PubAction::NextFind);
    in_pub(&mut driver, PubAction::Show);
    in_pub(&mut driver, PubAction::ShowGazes);
    take("menu", &mut driver, 4.0);
    in_pub(&mut driver, PubAction::ShowGazes);
    in_pub(&mut driver, PubAction::SeeThrough);
    take("through-far", &mut driver, 1.5);
    take("through-near", &mut driver, 7.0);
    in_pub(&mut driver, PubAction::SeeThrough);
    in_pub(&mut driver, PubAction::Fill(100));
    take("hundred", &mut driver, 9.0);
    in_pub(&mut driver, PubAction::ShowGazes);
    driver.act(Action::ToggleDetails);
    take("hundred-gazes", &mut driver, 1.0);
    driver.act(Action::ToggleDetails);
    driver.act(Action::GoTo(StationId::Avatar));
    take("creator", &mut driver, 2.0);

    let mut driver = Driver::quiet();
    driver.act(Action::GoTo(StationId::Pub));
    driver.wait_in_steps(9.0, 0.02);
    studio.compose(Camera::Room, driver.snapshot());
    save("room", &[studio.picture(looking(vec3(0.0, 1.6, 0.0), vec3(0.0, 1.5, -1.0), 0.85, &studio))], 1);
    in_pub(&mut driver, PubAction::Fill(100));
    driver.wait_in_steps(40.0, 0.05);
    studio.compose(Camera::Room, driver.snapshot());
    save("room-hundred", &[studio.picture(looking(vec3(0.0, 1.6, 0.0), vec3(0.0, 1.5, -1.0), 0.85, &studio))], 1);
}

#[test]
#[ignore = "it makes pictures to look at"]
fn strips() {
    let mut studio = Studio::new((330, 480), |_| {});
    // The seconds before the first picture and between them, the camera in the figure's frame, and what it looks at.
    let strips = [
        ("walk", None, 1.5, 0.1, vec3(-1.7, 1.2, 0.3), 0.9),
        ("sit", Some(Order::Sit), 0.0, 0.25, vec3(1.5, 1.2, 1.9), 0.9),
        ("drink", Some(Order::Drink), 0.3, 0.55, vec3(-0.7, 1.5, 1.2), 1.35),
        ("dance", Some(Order::Music), 2.0, 0.21, vec3(-1.3, 1.4, 1.3), 0.95),
        ("talk", Some(Order::Talk), 1.0, 0.5, vec3(0.8, 1.4, 1.5), 1.2),
    ];
    for (name, order, first_s, between_s, camera_m, middle_m) in strips {
        let mut driver = Driver::on_screen(SCREEN, StationId::Pub);
        in_pub(&mut driver, PubAction::Fill(2 + usize::from(name == "talk")));
        in_pub(&mut driver, PubAction::Order(order.unwrap_or(Order::Leave)));
        let is_busy = |guest: &Guest| format!("{:?}", guest.activity) == format!("{:?}", order.unwrap());
        let has_begun = |guest: Guest| match order {
            None => true,
            Some(Order::Sit) => guest.posture.hips_m.z < 0.0,
            Some(_) => is_busy(&guest),
        };
        while !has_begun(selected(&driver)) {
            driver.wait(0.02);
        }
        driver.wait_in_steps(first_s, 0.02);
        let mut pictures = Vec::new();
        for _ in 0..12 {
            let figure = selected(&driver).posture.floor_from_figure();
            let [from, at] = [camera_m, Vec3::Y * middle_m].map(|point| figure.transform_point3(point));
            studio.compose(Camera::Pub, driver.snapshot());
            pictures.push(studio.picture(looking(from, at, 1.9 - middle_m, &studio)));
            driver.wait_in_steps(between_s, 0.01);
        }
        save(name, &pictures, 6);
    }
}

#[test]
#[ignore = "it makes pictures to look at"]
fn outfits() {
    let mut studio = Studio::new((1800, 640), |_| {});
    let driver = Driver::quiet();
    let exhibit = driver.exhibit();
    let features = Features::new(&exhibit.state, Default::default());
    let mut pictures = Vec::new();
    for (detail, heading) in [(Detail::Near, 0.2), (Detail::Near, 2.3), (Detail::Middle, 0.2), (Detail::Far, 0.2)] {
        let rng = &mut Rng::with_seed(3);
        studio.composer.paint(exhibit, &mut studio.scene, |painter| {
            gallery::draw_room(painter);
            for index in 0..8 {
                let mut avatar = Avatar::guest(ADULTS[index % 6].face, rng);
                avatar.wear(Clothes::VARIANTS[[1, 4, 0, 2, 1, 3, 4, 3][index]]);
                avatar.build = Build::VARIANTS[index % 3];
                avatar.hair = if index < 6 { ADULTS[index].hair } else { Hair::VARIANTS[14 - 2 * index] };
                let intent = Intent::standing(vec2(0.66 * (index as f32 - 3.5), -3.0), heading, avatar.mood);
                let posture = &Animation::new(Physique::of(&avatar), &intent, index as u64).posture;
                let room_from_floor = Affine3A::IDENTITY;
                let figure =
                    Figure { avatar: &avatar, posture, features: &features, room_from_floor, light: Vec3::ONE };
                match detail {
                    Detail::Near => figure.draw_near(&exhibit.state, Quality::Coarse, 0.0, painter),
                    _ => figure.draw_from_afar(detail, painter),
                }
            }
        });
        pictures.push(studio.picture(looking(vec3(0.0, 1.3, 4.0), vec3(0.0, 0.94, -3.0), 0.98, &studio)));
    }
    save("outfits-near", &pictures[..2], 1);
    save("outfits-far", &pictures[2..], 1);
}
