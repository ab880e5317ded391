//! What the headset's own views show, measured in degrees.

use glam::{DVec3, dvec3};
use image::RgbImage;

use super::monado::{Visit, in_headset};
use super::{NO_SPECTATOR, changed_pixels, open_station};
use crate::support::*;

/// From the visitor's eyes.
const MAGNIFIED_IRISES_M: [DVec3; 2] = [dvec3(-0.77, 0.84, -2.27), dvec3(0.77, 0.84, -2.27)];
const LENS_M: DVec3 = dvec3(-1.33, 0.08, -1.46);

/// The left eye's view along a direction, turned further left by `aside_deg`.
fn look(visit: &mut Visit, way: DVec3, aside_deg: f64) -> RgbImage {
    visit.head.face(way, aside_deg);
    // The compositor shows a frame some time after it is drawn.
    for _ in 0..3 {
        visit.act();
    }
    let is_open = |gaps: &[f64]| gaps.iter().rev().take(4).all(|&gap_mm| gap_mm > 7.5);
    visit.live().wait_for("open eyes", |trace| is_open(trace.column("left_lid_gap_mm")));
    let [left, _] = visit.views();
    left
}

/// The lowest and the highest x and y of the pixels near the middle that are `wanted`.
fn bounds(view: &RgbImage, reach: [i32; 2], wanted: fn([i32; 3]) -> bool) -> [[f64; 2]; 2] {
    let middle = [view.width(), view.height()].map(|size| size as i32 / 2);
    let is_near = |at: [i32; 2]| (0..2).all(|axis| (at[axis] - middle[axis]).abs() <= reach[axis]);
    let pixels = view.enumerate_pixels().map(|(x, y, pixel)| ([x as i32, y as i32], pixel.0.map(i32::from)));
    let found: Vec<[i32; 2]> = pixels.filter(|&(at, colour)| is_near(at) && wanted(colour)).map(|(at, _)| at).collect();
    [0, 1].map(|axis| {
        let places = found.iter().map(|at| at[axis]);
        [places.clone().min().unwrap_or(0), places.max().unwrap_or(0) + 1].map(f64::from)
    })
}

fn is_iris([red, _, blue]: [i32; 3]) -> bool {
    blue > red - 6 && red < 150
}

fn is_lens([red, _, blue]: [i32; 3]) -> bool {
    blue > red + 12 && blue > 170
}

#[test]
fn the_irises_span_6_degrees_at_any_distance_and_the_lens_12() {
    in_headset(
        |visit| {
            open_station(visit, 0);
            let middle = |[low, high]: [f64; 2]| low.midpoint(high);
            let width = |[low, high]: [f64; 2]| high - low;
            let [one, other] = [-3.0, 3.0].map(|aside_deg| look(visit, LENS_M, aside_deg));
            let [one, other] = [one, other]
                .map(|view| bounds(&view, [70, 50], |[red, green, blue]| green > red + 60 && green > blue + 15)[0]);
            let pixels_per_deg = (middle(other) - middle(one)) / 6.0;
            let lens_deg = width(bounds(&look(visit, LENS_M, 0.0), [5, 50], is_lens)[1]) / pixels_per_deg;
            println!("{pixels_per_deg} pixels a degree, and a lens of {lens_deg}°");
            assert!((11.5..15.0).contains(&lens_deg), "{lens_deg}°");

            // The console's buttons send the object to 10 cm, 20 cm and 6 m.
            for column in [0, 1, 2] {
                visit.right.position = dvec3(0.25, 1.3, -0.05);
                visit.click(console(3, column, 5));
                let is_still =
                    |distances: &[f64]| distances.iter().rev().take(4).all(|&at| Some(&at) == distances.last());
                visit.live().wait_for("the object", |trace| is_still(trace.column("target_distance_m")));
                for iris_m in MAGNIFIED_IRISES_M {
                    let iris_deg = width(bounds(&look(visit, iris_m, 0.0), [38, 6], is_iris)[0]) / pixels_per_deg;
                    println!("an iris of {iris_deg}°");
                    assert!((5.6..8.0).contains(&iris_deg), "{column}: {iris_deg}°");
                }
            }
            visit.end();
        },
        &[NO_SPECTATOR, &["--full-quality"]].concat(),
    );
}

#[test]
fn a_visitor_steps_inside_the_eye_and_still_has_the_object() {
    in_headset(
        |visit| {
            open_station(visit, 1);
            let start = visit.live().wait_for("the small head", |trace| trace.last("scale") < 2.0);
            assert!(start.in_room("target").distance(visit.head.position) < 0.75);
            visit.right.position = start.in_room("target");
            visit.act();
            visit.right.squeeze = 1.0;
            visit.act();
            let outwards = (start.in_room("target") - start.in_room("eyes")).normalize();
            let mut carry = |by_m: f64, responded: fn(&Trace) -> bool| {
                visit.right.position = start.in_room("target") + outwards * by_m;
                let held = visit.act();
                assert!(held.in_room("target").distance(visit.right.position) < 0.01, "it left the hand");
                visit.live().wait_for("the three responses", responded);
                look(visit, dvec3(1.0, 0.0, -1.0), 0.0)
            };
            let [near, far] = [carry(-0.1, Trace::is_near), carry(0.36, Trace::is_far)];
            assert!(changed_pixels(&near, &far) > 5000);
            visit.end();
        },
        NO_SPECTATOR,
    );
}
