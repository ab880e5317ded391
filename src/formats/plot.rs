//! A run as a plot for a lab report: the object's distance and the light, and the three responses to them.

use svg::node::element::{Line, Polyline, Rectangle, Text};
use svg::{Document, Node};

use crate::formats::language::Language;
use crate::rig::State;

const WIDTH: f64 = 800.0;
const ROW_HEIGHT: f64 = 160.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = 780.0;
pub const MOST_POINTS: usize = 4000;

/// One quantity, plotted against time.
struct Row {
    /// The id of the title's text.
    id: &'static str,
    unit: &'static str,
    /// The right eye's value and the left's.
    series: fn(&State) -> [f64; 2],
}

const ROWS: [Row; 5] = [
    Row { id: "distance", unit: "m", series: |state| [state.target_distance_m; 2] },
    Row {
        id: "setting-luminance-cd-m2",
        unit: "cd/m²",
        series: |state| [state.light_cd_m2.right, state.light_cd_m2.left],
    },
    Row { id: "convergence", unit: "°", series: |state| [state.vergence_deg; 2] },
    Row { id: "pupil", unit: "mm", series: |state| [state.eyes.right.pupil_mm, state.eyes.left.pupil_mm] },
    Row { id: "lens", unit: "D", series: |state| [state.eyes.right.accommodation_d, state.eyes.left.accommodation_d] },
];

/// Round values that span a range, and the decimals that they need.
fn ticks(low: f64, high: f64, count: f64) -> (Vec<f64>, usize) {
    let rough = (high - low).max(0.5) / count;
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0) * power;
    let first = (low / step).floor() as i64;
    let last = ((high / step).ceil() as i64).max(first + 1);
    let values = (first..=last).map(|index| index as f64 * step).collect();
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    (values, decimals)
}

pub fn svg(states: &[State], language: &Language) -> String {
    let height = ROW_HEIGHT * ROWS.len() as f64 + 40.0;
    let mut page =
        Document::new().set("viewBox", (0.0, 0.0, WIDTH, height)).set("font-family", "sans-serif").set("font-size", 13);
    page.append(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"));
    let label =
        |text: &str, x: f64, y: f64, anchor: &str| Text::new(text).set("x", x).set("y", y).set("text-anchor", anchor);
    let grid_line = |[x1, y1, x2, y2]: [f64; 4]| {
        Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", "#d0d0d0")
    };
    let to_page = |value: f64, ticks: &[f64], from: f64, to: f64| {
        from + (to - from) * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
    };

    let (times, time_decimals) = ticks(0.0, states.last().map_or(0.0, |state| state.time_s), 10.0);
    let x = |time_s| to_page(time_s, &times, LEFT, RIGHT);
    for (row, Row { id, unit, series }) in ROWS.into_iter().enumerate() {
        let top = ROW_HEIGHT * row as f64 + 30.0;
        let bottom = ROW_HEIGHT * (row + 1) as f64 - 8.0;
        let low = states.iter().flat_map(series).fold(f64::MAX, f64::min);
        let high = states.iter().flat_map(series).fold(0.0, f64::max);
        let (levels, decimals) = ticks(low.min(high), high, 4.0);
        let y = |value| to_page(value, &levels, bottom, top);
        for &level in &levels {
            page.append(grid_line([LEFT, y(level), RIGHT, y(level)]));
            page.append(label(&language.measure(level, decimals, ""), LEFT - 8.0, y(level) + 4.0, "end"));
        }
        for &time_s in &times {
            page.append(grid_line([x(time_s), top, x(time_s), bottom]));
        }
        page.append(
            label(&format!("{} ({unit})", language.text(id)), LEFT, top - 9.0, "start").set("font-weight", "bold"),
        );

        let eyes_differ = states.iter().map(series).any(|[right, left]| (right - left).abs() > 0.05);
        // The right eye's line is solid. The left's is dashed, and drawn only if it differs.
        let dash_patterns: &[&str] = if eyes_differ { &["none", "6 4"] } else { &["none"] };
        for (eye, &dashes) in dash_patterns.iter().enumerate() {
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
            let legend = format!("——  {}      – – –  {}", language.text("eye-right"), language.text("eye-left"));
            page.append(label(&legend, RIGHT, top - 9.0, "end"));
        }
    }
    for &time_s in &times {
        page.append(label(&language.measure(time_s, time_decimals, ""), x(time_s), height - 30.0, "middle"));
    }
    page.append(label(language.text("plot-time"), LEFT.midpoint(RIGHT), height - 10.0, "middle"));
    page.to_string()
}
