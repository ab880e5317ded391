//! What a technician wants to know of a calibration: its sizes, its plan, and its likely mistakes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Calibration, Stereo, Wall, fit};

const PLAN_COLUMNS: f32 = 60.0;
const PLAN_ROWS: f32 = 18.0;

pub fn report(calibration: &Calibration) -> String {
    let (eye, mut text) = (calibration.viewer.position_m.as_vec3(), String::new());
    for (index, wall) in calibration.walls.iter().enumerate() {
        let ([left, right, up, down], size) = (wall.view(eye).angles.map(f32::to_degrees), wall.size_m());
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
    for window in &calibration.windows {
        let walls: Vec<&str> = window.viewports.iter().map(|viewport| viewport.wall.as_str()).collect();
        let node =
            calibration.cluster.as_ref().map_or(String::new(), |_| format!(" on `{}`", calibration.node_of(window)));
        text += &format!(
            "Window{node}: {}x{}, {:?}, showing {}\n",
            window.size[0],
            window.size[1],
            window.stereo,
            walls.join(", ")
        );
    }
    if let Some(placement) = fit(calibration) {
        let face = placement.room_from_mount().translation * placement.room_scale;
        text += &format!(
            "The exhibit is at {:.0}% of its full size, with the face at {face:.2}.\n",
            100.0 * placement.room_scale
        );
    }
    text + "\nFrom above, with -Z at the top; @ is the viewer, and small letters are floors and ceilings:\n\n"
        + &plan(calibration)
}

fn letter(index: usize) -> char {
    char::from(b'A' + (index % 26) as u8)
}

fn is_level(wall: &Wall) -> bool {
    wall.axes().z_axis.y.abs() > 0.9
}

fn plan(calibration: &Calibration) -> String {
    let eye = calibration.viewer.position_m.as_vec3().xz();
    let corners = || calibration.walls.iter().flat_map(Wall::corners).map(Vec3::xz);
    let (low, high) = (corners().fold(eye, Vec2::min), corners().fold(eye, Vec2::max));
    // A letter is about twice as tall as it is wide.
    let per_m = (PLAN_COLUMNS / (high.x - low.x)).min(2.0 * PLAN_ROWS / (high.y - low.y)) * Vec2::new(1.0, 0.5);
    let cell = |point: Vec2| ((point - low) * per_m).round().as_usizevec2();
    let mut rows = vec![vec![' '; cell(high).x + 1]; cell(high).y + 1];
    let mut mark = |point: Vec2, letter| rows[cell(point.clamp(low, high)).y][cell(point.clamp(low, high)).x] = letter;
    for (index, wall) in calibration.walls.iter().enumerate() {
        if is_level(wall) {
            (1..4).flat_map(|x| (1..4).map(move |y| (x, y))).for_each(|(x, y)| {
                mark(wall.at(x as f32 / 4.0, y as f32 / 4.0).xz(), letter(index).to_ascii_lowercase())
            });
        } else {
            (0..=120).for_each(|step| mark(wall.at(step as f32 / 120.0, 0.5).xz(), letter(index)));
        }
    }
    mark(eye, '@');
    rows.into_iter().map(|row| format!("  {}", String::from_iter(row)).trim_end().to_owned() + "\n").collect()
}

pub fn warnings(calibration: &Calibration) -> Vec<String> {
    let (eye, mut warnings) = (calibration.viewer.position_m.as_vec3(), Vec::new());
    for wall in &calibration.walls {
        let ([lower, left], size, mut warn) =
            (wall.edges(), wall.size_m(), |words: String| warnings.push(format!("the wall `{}` {words}", wall.name)));
        if size.max_element() > 50.0 {
            warn(format!(
                "is {:.0} m across; its corners may be in millimetres or centimetres, and must be in metres",
                size.max_element()
            ));
        }
        if size.max_element() < 0.1 {
            warn(format!("is only {:.1} mm across; its corners must be in metres", 1000.0 * size.max_element()));
        }
        let angle_deg = lower.angle_between(left).to_degrees();
        if (angle_deg - 90.0).abs() > 1.0 {
            warn(format!(
                "has edges at {angle_deg:.1}°, not square; its corners may be out of order (lower left, lower right, upper left)"
            ));
        }
        if wall.distance_m(eye) <= 0.0 {
            warn("has the viewer behind it; move the viewer, or its corners are out of order (give them as seen from inside)".into());
        } else if !is_level(wall) && wall.axes().y_axis.y < 0.2 {
            warn("is on its side or upside down; unless its projector is too, its corners are out of order".into());
        }
        if calibration.lit_walls().all(|lit| lit != wall) {
            warn("is in no window".into());
        }
        for other in calibration.walls.iter().take_while(|other| *other != wall) {
            let gaps = wall.corners().into_iter().flat_map(|corner| other.corners().map(|far| far.distance(corner)));
            if let Some(gap_m) = gaps.into_iter().find(|gap_m| (0.003..0.03).contains(gap_m)) {
                warn(format!(
                    "misses a corner of `{}` by {:.0} mm; unless that is a bezel, lines will break there",
                    other.name,
                    1000.0 * gap_m
                ));
            }
        }
    }
    for (window, viewport) in
        calibration.windows.iter().flat_map(|window| window.viewports.iter().map(move |viewport| (window, viewport)))
    {
        let size = calibration.wall(&viewport.wall).size_m();
        let stretch = f64::from(window.size[0]) * viewport.area[2] / (f64::from(window.size[1]) * viewport.area[3])
            * f64::from(size.y / size.x);
        let halved = matches!(window.stereo, Stereo::SideBySide | Stereo::TopBottom);
        if !(0.8..1.25).contains(&stretch) && !halved && !window.fullscreen && viewport.warp.is_none() {
            warnings.push(format!(
                "the wall `{}` is not the shape of its viewport: pixels are {:.2} times as wide as tall",
                viewport.wall,
                1.0 / stretch
            ));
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
    if fit(calibration).is_none() {
        warnings.push("the exhibit does not fit on these walls from the viewer's position".into());
    }
    warnings
}
