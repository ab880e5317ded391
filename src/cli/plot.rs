//! A run as a plot for a lab report: the object's distance, and the three responses to it.

use svg::node::element::{Line, Polyline, Rectangle, Text};
use svg::{Document, Node};

use crate::language::Language;
use crate::rig::State;

const WIDTH: f64 = 800.0;
const ROW: f64 = 160.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = 780.0;
pub const MOST_POINTS: usize = 4000;

type Series = fn(&State) -> [f64; 2];

/// Each with the right eye's value and the left's.
const ROWS: [(&str, &str, Series); 4] = [
    ("distance", "m", |state| [state.target_distance_m; 2]),
    ("convergence", "°", |state| [state.vergence_deg; 2]),
    ("pupil", "mm", |state| [state.eyes.right.pupil_mm, state.eyes.left.pupil_mm]),
    ("lens", "D", |state| [state.eyes.right.accommodation_d, state.eyes.left.accommodation_d]),
];

/// Round values that take in a range, and the decimals that they need.
fn ticks(low: f64, high: f64, count: f64) -> (Vec<f64>, usize) {
    let rough = (high - low).max(0.5) / count;
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0) * power;
    let first = (low / step).floor() as i64;
    let values = (first..=((high / step).ceil() as i64).max(first + 1)).map(|index| index as f64 * step);
    (values.collect(), (-step.log10().floor()).max(0.0) as usize)
}

pub fn svg(states: &[State], words: &Language) -> String {
    let height = ROW * ROWS.len() as f64 + 40.0;
    let mut page =
        Document::new().set("viewBox", (0.0, 0.0, WIDTH, height)).set("font-family", "sans-serif").set("font-size", 13);
    page.append(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"));
    let label =
        |text: String, x: f64, y: f64, anchor: &str| Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor);
    let rule = |[x1, y1, x2, y2]: [f64; 4]| {
        Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", "#d0d0d0")
    };
    let between = |value: f64, ticks: &[f64], from: f64, to: f64| {
        from + (to - from) * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
    };

    let (times, time_decimals) = ticks(0.0, states.last().map_or(0.0, |state| state.time_s), 10.0);
    let x = |time_s| between(time_s, &times, LEFT, RIGHT);
    for (row, (id, unit, series)) in ROWS.into_iter().enumerate() {
        let (top, bottom) = (ROW * row as f64 + 30.0, ROW * (row + 1) as f64 - 8.0);
        let (low, high) = states
            .iter()
            .flat_map(series)
            .fold((f64::MAX, 0f64), |(low, high), value| (low.min(value), high.max(value)));
        let (levels, decimals) = ticks(low.min(high), high, 4.0);
        let y = |value| between(value, &levels, bottom, top);
        for &level in &levels {
            page.append(rule([LEFT, y(level), RIGHT, y(level)]));
            page.append(label(words.measure(level, decimals, ""), LEFT - 8.0, y(level) + 4.0, "end"));
        }
        times.iter().for_each(|&time_s| page.append(rule([x(time_s), top, x(time_s), bottom])));
        page.append(label(format!("{} ({unit})", words.say(id)), LEFT, top - 9.0, "start").set("font-weight", "bold"));

        let eyes_differ = states.iter().map(series).any(|[right, left]| (right - left).abs() > 0.05);
        for (eye, dashes) in ["none", "6 4"].into_iter().enumerate().take(1 + usize::from(eyes_differ)) {
            let sampled = states.iter().step_by(states.len().div_ceil(MOST_POINTS).max(1));
            let points: String =
                sampled.map(|state| format!("{:.1},{:.1} ", x(state.time_s), y(series(state)[eye]))).collect();
            page.append(
                Polyline::new()
                    .set("points", points)
                    .set("fill", "none")
                    .set("stroke", "#1a4f8b")
                    .set("stroke-width", 1.8)
                    .set("stroke-dasharray", dashes),
            );
        }
        if eyes_differ {
            page.append(label(
                format!("——  {}      – – –  {}", words.say("eye-right"), words.say("eye-left")),
                RIGHT,
                top - 9.0,
                "end",
            ));
        }
    }
    times.iter().for_each(|&time_s| {
        page.append(label(words.measure(time_s, time_decimals, ""), x(time_s), height - 30.0, "middle"))
    });
    page.append(label(words.say("plot-time").into(), LEFT.midpoint(RIGHT), height - 10.0, "middle"));
    page.to_string()
}
