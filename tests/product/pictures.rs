//! Measurements of rendered pictures.

use std::collections::HashSet;

use image::RgbImage;

use crate::support::*;

fn render(subject: &str, keys: &str, camera: &str, size: &str) -> RgbImage {
    let folder = Folder::with(scenario(0.0, subject, &[(0.0, keys)]));
    folder.succeed(&format!("render scenario.toml --time-s 0 --camera {camera} --size {size} --out picture.png"));
    image::open(folder.path("picture.png")).unwrap().into_rgb8()
}

/// The width and height of the patch of pupil-black pixels that is nearest to the middle.
fn pupil_pixels(picture: &RgbImage) -> (f64, f64) {
    let black = |&(x, y): &(u32, u32)| {
        picture.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] < 34 && pixel[2] < 40 && pixel[2] + 2 >= pixel[0])
    };
    let solid = |&(x, y): &(u32, u32)| (0..100).all(|step| black(&(x + step % 10, y + step / 10)));
    let everywhere = picture.enumerate_pixels().map(|(x, y, _)| (x, y));
    let start = everywhere
        .filter(solid)
        .min_by_key(|&(x, y)| x.abs_diff(picture.width() / 2) + y.abs_diff(picture.height() / 2))
        .unwrap();
    let mut patch = HashSet::from([start]);
    let mut frontier = vec![start];
    while let Some((x, y)) = frontier.pop() {
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if black(&next) && !patch.contains(&next) {
                patch.insert(next);
                frontier.push(next);
            }
        }
    }
    let extent = |axis: fn(&(u32, u32)) -> u32| {
        f64::from(1 + patch.iter().map(axis).max().unwrap() - patch.iter().map(axis).min().unwrap())
    };
    (extent(|at| at.0), extent(|at| at.1))
}

#[test]
fn the_drawn_pupil_is_the_traces_and_narrower_near_than_far() {
    let heights_mm = ["target_m = [0, 0, 0.12]", "target_m = [0, 0, 6]"].map(|place| {
        let keys = format!("{place}; luminance_cd_m2 = 3");
        let (_, height) = pupil_pixels(&render("", &keys, "right-eye", "800x600"));
        let drawn_mm = height * 24.0 / 600.0;
        assert_near(drawn_mm, settled("", &keys).last("right_pupil_mm"), 0.2);
        drawn_mm
    });
    assert!(heights_mm[1] - heights_mm[0] > 1.5);
}

#[test]
fn the_cornea_widens_a_pupil_that_is_seen_from_the_side() {
    let (width, height) =
        pupil_pixels(&render("", "luminance_cd_m2 = 3; camera_ry_deg = -60", "right-eye", "1000x750"));
    println!("the pupil's width over its height from 60°: {:.3}", width / height);
    assert_near(width / height, 0.59, 0.04);
}

#[test]
fn the_lens_in_the_section_is_as_thick_as_the_trace_says() {
    for (subject, place) in [("", "target_m = [0, 0, 6]"), ("", "target_m = [0, 0, 0.1]"), ("age_years = 70", "")] {
        let picture = render(subject, &format!("{place}; rays = false; peel = 4"), "section", "1600x1200");
        // The ghost outline crosses the lens, so the outermost pixels of the lens's pale blue are taken.
        let on_lens: Vec<u32> =
            (0..1600).filter(|&x| picture[(x, 600)][2] > 190 && picture[(x, 600)][0] > 120).collect();
        let drawn_mm = f64::from(on_lens[on_lens.len() - 1] + 1 - on_lens[0]) * 36.0 / 1200.0;
        let expected_mm = settled(subject, place).last("right_lens_thickness_mm");
        println!("the lens is drawn {drawn_mm:.2} mm thick, for {expected_mm:.2} mm");
        assert_near(drawn_mm, expected_mm, 0.07);
    }
}

#[test]
fn an_edge_is_blurred_by_the_pupil_times_the_defocus() {
    for (refraction_d, pupil_mm) in [(-2.0, 4.0), (-3.0, 6.0)] {
        let subject = format!("refraction_d = {refraction_d}");
        let keys = format!("cover = 'left'; auto_pupil = false; pupil_mm = {pupil_mm}; target_m = [0, 0.5, 6]");
        // Down through the top edge of the eye chart, to one side of its first letter.
        let picture = render(&subject, &keys, "retina", "300x1500");
        let light: Vec<f64> = (560..830).map(|y| (f64::from(picture[(0, y)][1]) / 255.0).powf(2.2)).collect();
        let row_of = |share: f64| {
            let threshold = light[0] + share * (light[light.len() - 1] - light[0]);
            light.iter().position(|&value| value > threshold).unwrap() as f64
        };
        // Across a disc's blur, an edge rises from 10% to 90% in 0.687 of the diameter.
        let drawn = (row_of(0.9) - row_of(0.1)) / 0.687 * 2.0 * 9f64.to_radians().tan() / 1500.0;
        let expected = pupil_mm / 1000.0 * settled(&subject, &keys).last("right_defocus_d");
        println!("the blur is {:.2} of pupil x defocus", drawn / expected);
        assert_near(drawn / expected, 1.0, 0.15);
    }
}

/// The mean square of the steps between neighbours, across and down, in the middle of the view.
fn sharpness(subject: &str, keys: &str) -> [f64; 2] {
    let picture = render(subject, &format!("cover = 'left'; luminance_cd_m2 = 3; {keys}"), "retina", "600x600");
    [(1, 0), (0, 1)].map(|(across, down)| {
        let middle = (240..360).flat_map(|x| (240..360).map(move |y| (x, y)));
        let green = |x: u32, y: u32| f64::from(picture[(x, y)][1]);
        let sum_of_squares: f64 = middle.map(|(x, y)| (green(x, y) - green(x + across, y + down)).powi(2)).sum();
        sum_of_squares / 14_400.0
    })
}

#[test]
fn the_view_shows_each_fault_and_its_cure() {
    let [clear, short, pinhole, cataract] =
        ["", "refraction_d = -3", "refraction_d = -3; pinhole = true", "right = ['cataract']"]
            .map(|subject| sharpness(subject, "")[0]);
    assert_rising(&[3.0 * short, pinhole, clear]);
    assert!(cataract < 0.2 * clear);
    // With the flat meridian across, the horizontal focus falls on the retina of an eye this short-sighted.
    let [across, down] = sharpness("astigmatism_d = 3; refraction_d = -1.5", "");
    assert!(across > 2.0 * down, "{across} and {down}");
    assert_near(sharpness("astigmatism_d = 3; glasses_cylinder_d = 3", "")[0], clear, 0.05 * clear);
}

#[test]
fn the_view_doubles_when_the_eyes_point_apart() {
    // The butterfly is the only orange thing there.
    let orange_span = |keys: &str| {
        let picture = render("", &format!("target_m = [0, 0, 0.4]; {keys}"), "retina", "600x300");
        let columns: Vec<u32> = picture
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[0].saturating_sub(pixel[2]) > 75 && pixel[0].saturating_sub(pixel[1]) > 50)
            .map(|(x, ..)| x)
            .collect();
        f64::from(columns.iter().max().unwrap() - columns.iter().min().unwrap()) * 18.0 / 300.0
    };
    assert_near(orange_span("auto_convergence = false; vergence_deg = 3") - orange_span(""), 6.0, 0.7);
}

#[test]
fn neither_eyes_view_has_holes() {
    for covered in ["left", "right"] {
        let picture = render("", &format!("cover = '{covered}'; target_m = [0, -0.024, 0.2]"), "retina", "600x300");
        let beside_object = picture.enumerate_pixels().filter(|(x, ..)| x.abs_diff(300) > 80);
        for (_, _, pixel) in beside_object {
            assert!(pixel[2] > 20, "with the {covered} eye covered");
        }
    }
}
