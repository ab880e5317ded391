//! What a technician wants to know of a calibration: its sizes, its plan, and its likely mistakes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::legibility::Legibility;
use super::{Calibration, Fit, Stereo, Viewport, Wall, Window};
use crate::formats::id_of;

const PLAN_COLUMNS: f32 = 60.0;
const PLAN_ROWS: f32 = 18.0;

pub fn report(calibration: &Calibration, found: Option<Fit>, legibility: &Legibility) -> String {
    let eye = calibration.viewer.position_m.as_vec3();
    let mut text = String::new();
    for (index, wall) in calibration.walls.iter().enumerate() {
        let [left, right, up, down] = wall.view(eye).angles.map(f32::to_degrees);
        let size = wall.size_m();
        text += &format!(
            "{} {}: {:.3} x {:.3} m, {:.2} m away; field of view {:.1}° x {:.1}° (left {left:.1}, right {right:.1}, up {up:.1}, down {down:.1})\n",
            letter(index),
            wall.name,
            size.x,
            size.y,
            wall.distance_m(eye),
            right - left,
            up - down
        );
    }
    for dome in &calibration.domes {
        let kind = id_of(dome.projection);
        text += &format!("{}: {kind}, {}° across, tilted by {}°\n", dome.name, dome.field_deg(), dome.tilt_deg);
    }
    for window in &calibration.windows {
        let mut walls: Vec<&str> = window.viewports.iter().map(Viewport::screen_name).collect();
        walls.extend(window.operator.then_some("the presenter's controls"));
        let node = if calibration.cluster.is_some() {
            format!(" on `{}`", calibration.node_of(window))
        } else {
            String::new()
        };
        text += &format!(
            "Window{node}: {}x{}, {:?}, showing {}\n",
            window.size[0],
            window.size[1],
            window.stereo,
            walls.join(", ")
        );
    }
    if let Some(fit) = found {
        text += &stand(calibration, &fit);
    }
    if let Some([pixels, degrees]) = legibility.smallest {
        text += &format!("Its smallest words are {pixels:.0} pixels and {degrees:.1}° high.\n");
    }
    if calibration.walls.is_empty() {
        return text;
    }
    text += "\nFrom above, with -Z at the top; @ is the viewer, and small letters are floors and ceilings:\n\n";
    text + &plan(calibration)
}

/// How the exhibit stands.
fn stand(calibration: &Calibration, fit: &Fit) -> String {
    let placement = fit.placement;
    let face = placement.room_from_mount().translation.into();
    let towards_face = fit.aim.in_room(face - fit.viewpoint().head.position).normalize();
    let mut text = match placement.seating {
        Some(_) => format!(
            "The show is for a seated audience, with the face {:.0}° above level.\n",
            towards_face.y.asin().to_degrees()
        ),
        None => format!(
            "The exhibit is at {:.0}% of its full size, with the face at {:.2}.\n",
            100.0 * placement.room_scale,
            fit.room_from_exhibit().transform_point3(face)
        ),
    };
    let tilt_deg = (fit.aim.rotation() * Vec3::Y).angle_between(Vec3::Y).to_degrees();
    if fit.seat_m != calibration.viewer.position_m.as_vec3() {
        text += &format!("It is drawn square on to the screen, from {:.2}.\n", fit.seat_m);
    } else if tilt_deg > 0.5 && !fit.aim.raises_horizon {
        text += &format!("It is tilted by {tilt_deg:.0}°, to face the viewer.\n");
    }
    text
}

fn letter(index: usize) -> char {
    char::from(b'A' + (index % 26) as u8)
}

fn plan(calibration: &Calibration) -> String {
    let eye = calibration.viewer.position_m.as_vec3().xz();
    let corners = || calibration.walls.iter().flat_map(Wall::corners).map(Vec3::xz);
    let low = corners().fold(eye, Vec2::min);
    let high = corners().fold(eye, Vec2::max);
    // A letter is about twice as tall as it is wide.
    let per_m = (PLAN_COLUMNS / (high.x - low.x)).min(2.0 * PLAN_ROWS / (high.y - low.y)) * Vec2::new(1.0, 0.5);
    let cell = |point: Vec2| ((point - low) * per_m).round().as_usizevec2();
    let mut rows = vec![vec![' '; cell(high).x + 1]; cell(high).y + 1];
    let mut mark = |point: Vec2, symbol: char| {
        let place = cell(point.clamp(low, high));
        rows[place.y][place.x] = symbol;
    };
    for (index, wall) in calibration.walls.iter().enumerate() {
        if wall.is_level() {
            for x in 1..4 {
                for y in 1..4 {
                    mark(wall.at(x as f32 / 4.0, y as f32 / 4.0).xz(), letter(index).to_ascii_lowercase());
                }
            }
        } else {
            for step in 0..=120 {
                mark(wall.at(step as f32 / 120.0, 0.5).xz(), letter(index));
            }
        }
    }
    mark(eye, '@');
    let mut text = String::new();
    for row in rows {
        let line: String = row.into_iter().collect();
        text += format!("  {line}").trim_end();
        text.push('\n');
    }
    text
}

pub fn warnings(calibration: &Calibration, found: Option<Fit>) -> Vec<String> {
    let eye = calibration.viewer.position_m.as_vec3();
    let mut warnings = Vec::new();
    for wall in &calibration.walls {
        warnings.extend(wall_warnings(calibration, wall));
    }
    for window in &calibration.windows {
        for viewport in window.viewports.iter().filter(|viewport| viewport.dome.is_none()) {
            if let Some(warning) = shape_warning(calibration, window, viewport) {
                warnings.push(warning);
            }
        }
    }
    let separation_m = calibration.viewer.eye_separation_m;
    if separation_m != 0.0 && !(0.04..0.08).contains(&separation_m) {
        warnings.push(format!(
            "an eye separation of {separation_m} m is unlikely; it is about 0.063, in metres and not millimetres"
        ));
    }
    if eye.length() > 50.0 {
        warnings.push(
            "the viewer is over 50 m from the origin; its position may be in millimetres, and must be in metres".into(),
        );
    }
    for dome in calibration.domes.iter().filter(|dome| calibration.lit_domes().all(|lit| lit != *dome)) {
        warnings.push(format!("the dome `{}` is in no window", dome.name));
    }
    if calibration.is_seated() && calibration.tracker.is_some() {
        warnings
            .push("a seated audience's show uses no tracker; to use it, set `seated = false` under `[viewer]`".into());
    }
    if found.is_none() {
        warnings.push("the exhibit does not fit on these screens from the viewer's position".into());
    }
    warnings
}

fn wall_warnings(calibration: &Calibration, wall: &Wall) -> Vec<String> {
    let eye = calibration.viewer.position_m.as_vec3();
    let mut warnings = Vec::new();
    let mut warn = |message: String| warnings.push(format!("the wall `{}` {message}", wall.name));
    let longest_m = wall.size_m().max_element();
    if longest_m > 50.0 {
        warn(format!(
            "is {longest_m:.0} m across; its corners may be in millimetres or centimetres, and must be in metres"
        ));
    }
    if longest_m < 0.1 {
        warn(format!("is only {:.1} mm across; its corners must be in metres", 1000.0 * longest_m));
    }
    let [lower, left] = wall.edges();
    let angle_deg = lower.angle_between(left).to_degrees();
    if (angle_deg - 90.0).abs() > 1.0 {
        warn(format!(
            "has edges at {angle_deg:.1}°, not square; its corners may be out of order (lower left, lower right, upper left)"
        ));
    }
    if wall.distance_m(eye) <= 0.0 {
        warn("has the viewer behind it; move the viewer, or its corners are out of order (give them as seen from inside)".into());
    } else if !wall.is_level() && wall.axes().y_axis.y < 0.2 && !calibration.is_seated() {
        warn("is on its side or upside down; unless its projector is too, its corners are out of order".into());
    }
    if calibration.lit_walls().all(|lit| lit != wall) {
        warn("is in no window".into());
    }
    // Only earlier walls, so that each pair is reported once.
    for other in calibration.walls.iter().take_while(|other| *other != wall) {
        let mut gaps = wall.corners().into_iter().flat_map(|corner| other.corners().map(|far| far.distance(corner)));
        if let Some(gap_m) = gaps.find(|gap_m| (0.003..0.03).contains(gap_m)) {
            warn(format!(
                "misses a corner of `{}` by {:.0} mm; unless that is a bezel, lines will break there",
                other.name,
                1000.0 * gap_m
            ));
        }
    }
    warnings
}

/// Warns of a viewport whose pixels would be far from square on its wall.
fn shape_warning(calibration: &Calibration, window: &Window, viewport: &Viewport) -> Option<String> {
    let size = calibration.wall(&viewport.wall).size_m();
    let width_px = f64::from(window.size[0]) * viewport.area[2];
    let height_px = f64::from(window.size[1]) * viewport.area[3];
    let stretch = width_px / height_px * f64::from(size.y / size.x);
    let halved = matches!(window.stereo, Stereo::SideBySide | Stereo::TopBottom);
    if (0.8..1.25).contains(&stretch) || halved || window.fullscreen || viewport.warp.is_some() {
        return None;
    }
    Some(format!(
        "the wall `{}` is not the shape of its viewport: pixels are {:.2} times as wide as tall",
        viewport.wall,
        1.0 / stretch
    ))
}
