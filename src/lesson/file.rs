//! Reads a lesson, and names the line of any mistake.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Control, Gauge, Goal, Lesson, Step, Task, Text};
use crate::controls::{Column, Parameter};
use crate::mistake::Mistake;
use crate::rig::Side;
use crate::scenario::{Changes, Table};

const MOST_STEPS: usize = 100;
const LONGEST_TEXT: usize = 1000;
const CONTROLS: [(&str, Control); 5] = [
    ("distance", Control::Distance),
    ("gaze", Control::Gaze),
    ("glasses", Control::Glasses),
    ("torch", Control::Torch),
    ("cover", Control::Cover),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Spanned<String>,
    step: Vec<Spanned<StepTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTable {
    #[serde(default)]
    set: Table,
    ask: Value,
    explain: Value,
    #[serde(default)]
    choices: Vec<String>,
    answer: Option<Spanned<f64>>,
    #[serde(default)]
    until: BTreeMap<Spanned<String>, Bounds>,
    #[serde(default)]
    controls: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bounds {
    above: Option<f64>,
    below: Option<f64>,
    is: Option<String>,
}

impl Lesson {
    /// With only the letters that a message's id may have.
    pub fn plain_name(name: &str) -> String {
        name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    }

    /// Its messages' ids begin with `prefix` and its name.
    pub fn parse(prefix: &str, name: &str, text: &str) -> Result<Lesson, Mistake> {
        let file: File = Mistake::parse_toml(text)?;
        let id = format!("{prefix}-{}", Lesson::plain_name(name));
        if !(1..=MOST_STEPS).contains(&file.step.len()) || file.title.get_ref().chars().count() > LONGEST_TEXT {
            return Err(Mistake::at(
                text,
                file.title.span(),
                format!("a lesson has a short title, and from 1 to {MOST_STEPS} steps"),
            ));
        }
        let steps = (1..).zip(&file.step).map(|(number, table)| step(text, &format!("{id}-{number}"), table));
        Ok(Lesson {
            name: name.into(),
            steps: steps.collect::<Result<_, _>>()?,
            title: Text { id, written: file.title.into_inner() },
        })
    }
}

fn step(text: &str, id: &str, spanned: &Spanned<StepTable>) -> Result<Step, Mistake> {
    let (table, in_step) =
        (spanned.get_ref(), |words: &str| Mistake::at(text, spanned.span(), format!("this step {words}")));
    let levels = |key: &str, value: &Value| {
        let [young, older] = ["young", "older"].map(|level| {
            let written = value
                .get(level)
                .filter(|_| value.as_table().is_some_and(|both| both.len() == 2))
                .unwrap_or(value)
                .as_str()?;
            (written.chars().count() <= LONGEST_TEXT)
                .then(|| Text { id: format!("{id}-{key}-{level}"), written: written.trim().into() })
        });
        let cure = format!(
            "needs one text in `{key}`, or one in each of `{key}.young` and `{key}.older`, of at most {LONGEST_TEXT} letters"
        );
        young.zip(older).map(<[Text; 2]>::from).ok_or_else(|| in_step(&cure))
    };
    let task = match (table.choices.len(), &table.answer, table.until.len()) {
        (count @ 2..=4, Some(answer), 0) => Task::Predict {
            answer: (0..count).find(|&index| index as f64 + 1.0 == *answer.get_ref()).ok_or_else(|| {
                Mistake::at(text, answer.span(), format!("`answer` must be the number of a choice, from 1 to {count}"))
            })?,
            choices: (1..)
                .zip(&table.choices)
                .map(|(number, written)| Text { id: format!("{id}-choice-{number}"), written: written.clone() })
                .collect(),
        },
        (0, None, 1..) => {
            let goal = |(name, bounds): (&Spanned<String>, _)| {
                goal(name.get_ref(), bounds).map_err(|cure| Mistake::at(text, name.span(), format!("`{name}` {cure}")))
            };
            Task::Act(table.until.iter().map(goal).collect::<Result<_, _>>()?)
        }
        _ => return Err(in_step("needs either 2 to 4 `choices` and an `answer`, or an `until`")),
    };
    let control = |name: &Spanned<String>| {
        let all: Vec<(&str, Control)> = CONTROLS
            .into_iter()
            .chain(Parameter::all().map(|parameter| (parameter.key, Control::Setting(parameter))))
            .collect();
        let unknown = || {
            format!("`{name}` {}", Mistake::unknown(name.get_ref(), &Vec::from_iter(all.iter().map(|(name, _)| *name))))
        };
        all.iter()
            .find(|(other, _)| other == name.get_ref())
            .map(|(_, control)| *control)
            .ok_or_else(|| Mistake::at(text, name.span(), unknown()))
    };
    let controls: Vec<Control> = table.controls.iter().map(control).collect::<Result<_, _>>()?;
    if controls.len() > if controls.contains(&Control::Glasses) { 1 } else { 3 } {
        return Err(in_step("has room for three `controls`, or for the glasses alone"));
    }
    if !controls.is_empty() && matches!(task, Task::Predict { .. }) {
        return Err(in_step("shows its `choices`, so it has no room for `controls`"));
    }
    Ok(Step {
        set: Changes::parse(text, &table.set)?,
        ask: levels("ask", &table.ask)?,
        explain: levels("explain", &table.explain)?,
        task,
        controls,
    })
}

fn goal(name: &str, bounds: &Bounds) -> Result<Goal, String> {
    if let "torch" | "cover" = name {
        let side = match bounds.is.as_deref() {
            Some("left") => Some(Side::Left),
            Some("right") => Some(Side::Right),
            Some("none") => None,
            _ => return Err("needs `is`, with \"left\", \"right\" or \"none\"".into()),
        };
        return Ok(if name == "torch" { Goal::Torch(side) } else { Goal::Cover(side) });
    }
    let gauges: Vec<(String, Gauge)> = Column::all()
        .map(|column| (column.name(), Gauge::Column(column)))
        .chain(Parameter::all().map(|parameter| (parameter.key.into(), Gauge::Setting(parameter))))
        .chain([("target_yaw_deg".into(), Gauge::TargetYaw), ("target_pitch_deg".into(), Gauge::TargetPitch)])
        .collect();
    let unknown = || Mistake::unknown(name, &Vec::from_iter(gauges.iter().map(|(name, _)| name.as_str())));
    let (_, gauge) = gauges.iter().find(|(other, _)| other == name).ok_or_else(unknown)?;
    let (low, high) = (bounds.above.unwrap_or(f64::NEG_INFINITY), bounds.below.unwrap_or(f64::INFINITY));
    match bounds.is.is_none() && low < high && (low.is_finite() || high.is_finite()) {
        true => Ok(Goal::Between(*gauge, low, high)),
        false => Err("needs a number in `above`, in `below`, or in both with room between".into()),
    }
}
