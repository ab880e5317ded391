//! Saccades, pursuit, torsion, reflexes and blinks, measured from the trace.

use std::collections::HashMap;

use crate::support::*;

#[test]
fn saccades_lie_on_the_main_sequence_in_every_bin() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/saccade_main_sequence.csv");
    let mut reference = csv::Reader::from_path(path).unwrap();
    let bins: Vec<HashMap<String, f64>> = reference.deserialize().map(Result::unwrap).collect();
    assert_eq!(bins.len(), 7);
    for bin in bins {
        let jump_deg = bin["amp_median_deg"] / 0.9;
        for (column, to) in
            [("left_yaw_deg", target(jump_deg, 0.0, 6.0)), ("right_pitch_deg", target(0.0, -jump_deg, 6.0))]
        {
            let trace = simulate(1.0, "", &[(0.1, &to)]);
            let saccade = &trace.bursts(column, 0.0, 10.0)[0];
            assert_near(saccade.iter().sum::<f64>().abs() / 1000.0, bin["amp_median_deg"], 0.05);
            assert_within(trace.peak_speed(column, 0.0), bin["peak_deg_s_p10"], bin["peak_deg_s_p90"]);
            assert_within(saccade.len() as f64, bin["duration_ms_p10"], bin["duration_ms_p90"]);
        }
    }
}

#[test]
fn a_saccade_comes_late_falls_short_and_is_corrected() {
    let trace = simulate(2.0, "", &[(0.0, &target(-20.0, 0.0, 100.0)), (0.5, &target(20.0, 0.0, 100.0))]);
    assert_within(trace.latency_s("left_yaw_deg", 0.5, 0.05), 0.18, 0.2);
    let sizes: Vec<f64> =
        trace.bursts("left_yaw_deg", 0.0, 10.0).iter().map(|burst| burst.iter().sum::<f64>() / 1000.0).collect();
    assert_eq!(sizes.len(), 2);
    assert_near(sizes[0], 36.0, 0.3);
    assert_near(trace.last("left_yaw_deg"), 20.0, 0.1);
    assert_near(trace.peak_speed("left_yaw_deg", 0.0), 502.0, 32.0);
}

#[test]
fn pursuit_is_smooth_with_catch_up_saccades_when_fast() {
    let saccades_per_s = [8.0, 40.0].map(|speed: f64| {
        let start = format!("{}; pursuit_speed_deg_s = {speed}", target(-25.0, 0.0, 6.0));
        let trace = simulate(1.7, "", &[(0.0, &start), (0.5, "pursuit_direction_deg = 0")]);
        assert_within(trace.latency_s("left_yaw_deg", 0.5, 0.01), 0.1, 0.15);
        let mut velocities = trace.velocities("left_yaw_deg", 1.0);
        velocities.sort_by(f64::total_cmp);
        assert_within(velocities[velocities.len() / 2] / speed, 0.9, 0.95);
        assert_near(trace.last("left_yaw_deg"), -25.3 + 1.2 * speed, 0.5 + 0.04 * speed);
        trace.bursts("left_yaw_deg", 0.5, speed + 20.0).len() as f64
    });
    assert_rising(&[0.0, saccades_per_s[0], saccades_per_s[1]]);
}

#[test]
fn both_eyes_land_on_a_target_anywhere_in_range() {
    for [x, y, z] in [[0.1, 0.05, 0.3], [-0.15, -0.2, 0.35], [2.0, -1.0, 3.0], [0.0, 0.04, 0.1f64]] {
        let trace = simulate(3.0, "", &[(0.2, &format!("target_m = {:?}", [x, y, z]))]);
        for (side, across) in [("left", x - 0.0315), ("right", x + 0.0315)] {
            assert_near(trace.last(&format!("{side}_yaw_deg")), across.atan2(z).to_degrees(), 0.35);
            assert_near(trace.last(&format!("{side}_pitch_deg")), y.atan2(across.hypot(z)).to_degrees(), 0.1);
        }
    }
}

#[test]
fn torsion_obeys_listings_law_and_its_near_form() {
    let far = simulate(2.0, "", &[(0.0, &target(-30.0, 20.0, 1e4)), (0.5, &target(30.0, -30.0, 1e4))]);
    let (least, most) = far.span("left_torsion_deg", 0.0);
    assert!(least > -0.05 && most < 0.05, "{least} to {most}");
    for (pitch_deg, side) in [(20.0, "left"), (20.0, "right"), (-20.0, "left"), (-20.0, "right")] {
        let near = settled("", &target(0.0, pitch_deg, 0.12));
        assert_near(
            near.last(&format!("{side}_torsion_deg")),
            0.25 * near.last("vergence_deg").to_radians() * pitch_deg,
            0.05,
        );
    }
}

#[test]
fn the_eyes_stay_on_target_while_the_head_turns_and_roll_against_its_tilt() {
    let trace = simulate(1.0, "", &[(0.5, "head_yaw_deg = 20; over_s = 0.2")]);
    assert_within(trace.latency_s("left_yaw_deg", 0.5, 0.01), 0.005, 0.015);
    assert_within(-trace.velocities("left_yaw_deg", 0.6)[0] / 100.0, 0.9, 1.0);
    assert_near(settled("", "head_pitch_deg = 15").last("left_pitch_deg"), -15.0, 0.1);
    let tilted = settled("", "head_tilt_deg = 30");
    assert_within(tilted.last("right_torsion_deg"), 3.0, 6.0);
    assert_within(tilted.last("left_torsion_deg"), -6.0, -3.0);
}

#[test]
fn each_eye_can_be_aimed_on_its_own_by_a_weight() {
    for weight in [0.5, 1.0] {
        let trace =
            settled("", &format!("target_m = [0, 0, 1e4]; left_target_m = [1e4, 0, 2e4]; left_weight = {weight}"));
        assert_near(trace.last("left_yaw_deg"), weight * 0.5f64.atan().to_degrees(), 0.1);
        assert_near(trace.last("right_yaw_deg"), 0.0, 0.1);
    }
}

#[test]
fn a_fixating_eye_is_never_still() {
    let trace = simulate_text("duration_s = 120\nseed = 4\n[[at]]\ntarget_m = [0, 0, 0.4]\nluminance_cd_m2 = 3");
    let blinks = trace.column("left_lid_gap_mm").windows(2).filter(|pair| pair[0] > 1.0 && pair[1] <= 1.0).count();
    assert_within(blinks as f64 / 2.0, 12.0, 22.0);
    let microsaccades = trace.bursts("left_yaw_deg", 0.0, 12.0);
    assert_within(microsaccades.len() as f64 / 120.0, 0.5, 2.0);
    assert!(microsaccades.iter().all(|burst| burst.iter().sum::<f64>().abs() < 1000.0));
    let rms = |name| {
        let values = trace.column(name);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt()
    };
    assert_within(rms("left_pupil_mm"), 0.04, 0.3);
    assert_within(rms("left_accommodation_d"), 0.09, 0.25);
    assert_eq!(trace.column("left_pupil_mm"), trace.column("right_pupil_mm"));
}

#[test]
fn idle_eyes_glance_about_and_keep_returning_to_the_visitor() {
    let trace = simulate(60.0, "", &[(0.0, "object = false; visitor_m = [0.2, 0, 1]")]);
    let yaws = trace.column("left_yaw_deg");
    let on_visitor = yaws.iter().filter(|yaw| (*yaw - 9.6).abs() < 1.0).count() as f64 / yaws.len() as f64;
    assert_within(on_visitor, 0.8, 0.99);
    let (least, most) = simulate(30.0, "", &[(0.0, "object = false")]).span("left_yaw_deg", 0.0);
    assert!(most - least > 10.0);
}

struct Blink {
    latency_s: f64,
    /// From the first movement of the right lids until they are shut.
    closing_s: f64,
    least_left_gap_mm: f64,
}

#[test]
fn each_kind_of_blink_has_its_own_latency_and_timing() {
    let timing = |event: &str| {
        let trace = simulate(1.5, "", &[(0.0, "luminance_cd_m2 = 1"), (0.5, event)]);
        let shut_s = trace.latency_s("right_lid_gap_mm", 0.5, trace.at("right_lid_gap_mm", 0.0) - 0.01);
        let (_, highest_deg) = trace.span("right_pitch_deg", 0.0);
        assert!(highest_deg < 0.01, "there is no upward roll");
        assert_near(trace.last("right_lid_gap_mm"), 9.7, 0.01);
        let start_s = trace.latency_s("right_lid_gap_mm", 0.5, 0.005);
        let (least_left_gap_mm, _) = trace.span("left_lid_gap_mm", 0.0);
        Blink { latency_s: start_s, closing_s: shut_s - start_s, least_left_gap_mm }
    };
    let [voluntary, reflex, flash, wink] =
        ["blink = 'voluntary'", "blink = 'reflex'", "luminance_cd_m2 = 1e4", "blink = 'right-wink'"].map(timing);
    assert_near(voluntary.latency_s, 0.2, 0.01);
    assert_within(reflex.latency_s, 0.03, 0.05);
    assert_within(flash.latency_s, 0.05, 0.08);
    assert_rising(&[0.06, reflex.closing_s, voluntary.closing_s, 0.09]);
    assert!(voluntary.least_left_gap_mm < 0.01 && wink.least_left_gap_mm > 9.6);
}

#[test]
fn the_lids_follow_the_gaze_down() {
    assert_near(settled("", &target(0.0, -40.0, 6.0)).last("left_lid_gap_mm"), 6.4, 0.1);
}

#[test]
fn a_preset_moves_brows_lids_and_pupils_together() {
    let [calm, surprised] = ["", "expression = 'surprise'"].map(|keys| settled("", keys));
    for column in ["left_au1", "right_au2", "left_lid_gap_mm", "left_pupil_mm"] {
        assert_rising(&[calm.last(column), surprised.last(column)]);
    }
    let one_sided = settled("", "left_au2 = 1");
    assert_eq!([one_sided.last("left_au2"), one_sided.last("right_au2")], [1.0, 0.0]);
}
