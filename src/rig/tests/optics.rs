use glam::{DVec2, DVec3};

use super::{assert_near, number, reference};
use crate::rig::optics::{DISPERSION, NORMAL_LENGTH_MM, Optics, Ray, Surface};
use crate::rig::{Side, Subject};

fn navarro(row: &std::collections::HashMap<String, String>) -> Optics {
    let mut vertex_mm = 0.0;
    let names =
        [("cornea_front", "cornea"), ("cornea_back", "aqueous"), ("lens_front", "lens"), ("lens_back", "vitreous")];
    let surfaces = names.map(|(surface, medium)| {
        let [radius, q, index, thickness] =
            [format!("r_{surface}_mm"), format!("q_{surface}"), format!("n_{medium}"), format!("{medium}_mm")]
                .map(|column| number(row, &column));
        vertex_mm += thickness;
        Surface::conic(vertex_mm - thickness, radius, q, index)
    });
    Optics {
        surfaces,
        retina: Surface::conic(NORMAL_LENGTH_MM, -12.0, 0.0, 1.336),
        glasses: None,
        pupil_radius_mm: 2.0,
        pinhole: false,
    }
}

/// The vergence at the cornea whose exact near-axis ray lands on the fovea, in one meridian.
fn vergence_in_focus_d(eye: &Optics, meridian: DVec2) -> f64 {
    let landing = |vergence_d: f64| {
        let direction = (meridian * -vergence_d / 1e5).extend(1.0).normalize();
        let ray = Ray { origin: (meridian * 0.01).extend(0.0) - 20.0 * direction, direction };
        eye.trace(ray).unwrap().points.last().unwrap().truncate().dot(meridian)
    };
    landing(0.0) / (landing(0.0) - landing(1.0))
}

fn live(subject: Subject, accommodation_d: f64) -> Optics {
    Optics::live(&subject, Side::Right, accommodation_d, accommodation_d, 4.0)
}

#[test]
fn traced_rays_agree_with_navarros_eye_at_every_accommodation() {
    for row in reference("navarro") {
        let eye = navarro(&row);
        assert_near(vergence_in_focus_d(&eye, DVec2::Y), number(&row, "object_vergence_at_cornea_D"), 0.001);
        assert_near(eye.powers_d().1, number(&row, "power_D"), 0.001);
        let parallel = eye.trace(Ray { origin: DVec3::new(0.0, 0.01, -5.0), direction: DVec3::Z }).unwrap();
        assert_near(0.01 / parallel.points[3].y, number(&row, "entrance_pupil_magnification"), 0.001);
    }
}

#[test]
fn blue_focuses_before_red_by_the_published_amounts() {
    let eye = navarro(&reference("navarro")[0]);
    for (colour, expected_d) in DISPERSION.into_iter().zip([-1.01, -0.23, 0.19]) {
        assert_near(vergence_in_focus_d(&eye.in_colour(colour), DVec2::Y), expected_d, 0.01);
    }
}

#[test]
fn the_live_lens_adds_its_true_accommodation_at_any_age_and_exaggeration() {
    for age_years in [8.0, 20.0, 45.0, 80.0] {
        let subject = Subject { age_years, ..Subject::default() };
        for accommodation_d in [0.0, subject.amplitude_d()] {
            for shape_d in [accommodation_d, 3.0 * accommodation_d] {
                let eye = Optics::live(&subject, Side::Left, accommodation_d, shape_d, 4.0);
                assert_near(vergence_in_focus_d(&eye, DVec2::Y), -accommodation_d, 0.005);
            }
        }
        // The solved index stays that of a real lens: near Navarro's 1.42.
        let index = live(subject, 0.0).surfaces[2].index_after;
        assert_near(index, 1.42, 0.025);
        // The index also falls with age, as in Dubbelman & van der Heijde 2001 (recalled).
        assert_near(index, 1.441 - 0.00039 * age_years, 0.016);
    }
}

#[test]
fn rays_through_the_pupils_rim_meet_at_the_same_depth_whether_or_not_the_lens_is_exaggerated() {
    for age_years in [8.0, 20.0, 45.0] {
        let subject = Subject { age_years, ..Subject::default() };
        for (share, pupil_mm) in [(0.3, 2.0), (0.7, 3.0), (1.0, 2.5), (1.0, 4.0)] {
            let accommodation_d = share * subject.amplitude_d();
            // The cutaway's rays come from 7° off the axis.
            let source = DVec3::new(0.0, 0.123, -1.0) * 1000.0 / accommodation_d;
            let [true_mm, exaggerated_mm] = [1.0, 3.0].map(|gain| {
                let eye = Optics::live(&subject, Side::Right, accommodation_d, gain * accommodation_d, pupil_mm);
                let [upper, lower] = [0.92, -0.92].map(|up| eye.trace_through(source, DVec2::Y * up).unwrap());
                upper.closest_approach(&lower).z - eye.retina.vertex_mm
            });
            assert_near(exaggerated_mm, true_mm, 0.05);
        }
    }
}

#[test]
fn a_short_sighted_eye_is_long_with_its_far_point_at_a_third_of_a_metre() {
    let eye = live(Subject { refraction_d: -3.0, ..Subject::default() }, 0.0);
    assert_near(-100.0 / vergence_in_focus_d(&eye, DVec2::Y), 33.3, 0.1);
    assert_near(eye.retina.vertex_mm - NORMAL_LENGTH_MM, 1.15, 0.05);
    let long_sighted = live(Subject { refraction_d: 3.0, ..Subject::default() }, 0.0);
    assert_near(long_sighted.retina.vertex_mm - NORMAL_LENGTH_MM, -1.05, 0.05);
}

#[test]
fn astigmatism_gives_two_foci_that_only_a_cylinder_joins() {
    let mut subject = Subject { astigmatism_d: 2.0, ..Subject::default() };
    let foci = |subject| [DVec2::X, DVec2::Y].map(|meridian| vergence_in_focus_d(&live(subject, 0.0), meridian));
    assert_near(foci(subject)[0], 1.0, 0.01);
    assert_near(foci(subject)[1], -1.0, 0.01);
    for glasses_d in [-1.0, 1.0] {
        let [flat, steep] = foci(Subject { glasses_d, ..subject });
        assert_near(flat - steep, 2.0, 0.1);
    }
    subject.glasses_cylinder_d = 2.0;
    assert!(foci(subject).iter().all(|vergence_d| vergence_d.abs() < 0.01));
}

#[test]
fn rays_through_glasses_focus_where_the_rig_says() {
    for (refraction_d, glasses_d, distance_m) in
        [(-3.0, -3.0, 6.0), (-3.0, -3.0, 0.25), (4.0, 4.0, 0.5), (0.0, 2.5, 0.3)]
    {
        let subject = Subject { refraction_d, glasses_d, ..Subject::default() };
        let eye = live(subject, subject.demand_d(Side::Right, 1.0 / distance_m));
        let [upper, lower] =
            [0.02, -0.02].map(|y| eye.trace_through(DVec3::NEG_Z * 1000.0 * distance_m, DVec2::Y * y).unwrap());
        assert_near(upper.closest_approach(&lower).z, eye.retina.vertex_mm, 0.005);
    }
}

#[test]
fn the_image_is_inverted_and_the_iris_stops_wide_rays() {
    let eye = live(Subject::default(), 0.0);
    let from_above = eye.trace_through(DVec3::new(0.0, 1000.0, -6000.0), DVec2::Y).unwrap();
    assert_near(from_above.points[3].y, eye.pupil_radius_mm, 1e-4);
    assert_near(from_above.points[5].y, -2.75, 0.1);
    assert!(eye.trace(Ray { origin: DVec3::new(0.0, 2.2, -5.0), direction: DVec3::Z }).is_none());
}
