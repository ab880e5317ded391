//! Reads a scenario, and names the place of any mistake.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::{Change, Changes, Event, LONGEST_S, Point, Scenario};
use crate::controls::parameter::{SUBJECT, Steps};
use crate::controls::{Parameter, Settings};
use crate::mistake::Mistake;
use crate::rig::limits::{self, Limits};
use crate::rig::{Condition, Conditions, Side};

pub type Table = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    duration_s: Spanned<f64>,
    #[serde(default)]
    seed: u64,
    spontaneous: Option<bool>,
    #[serde(default)]
    subject: Table,
    #[serde(default)]
    at: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Eye {
    Left,
    Right,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Partial {
    name: Condition,
    degree: f64,
}

const TIME_S: Limits = Limits::new(0.0, LONGEST_S);
const SUBJECT_WORDS: [&str; 3] = ["left", "right", "iris"];
const EVENT_WORDS: [&str; 11] = [
    "time_s",
    "over_s",
    "target_m",
    "visitor_m",
    "left_target_m",
    "right_target_m",
    "torch",
    "cover",
    "blink",
    "expression",
    "station",
];

impl Scenario {
    pub fn parse(text: &str) -> Result<Scenario, Mistake> {
        let file: File = Mistake::parse_toml(text)?;
        let duration_s = within(*file.duration_s.get_ref(), TIME_S)
            .map_err(|cure| Mistake::at(text, file.duration_s.span(), format!("`duration_s` {cure}")))?;
        let mut settings = Settings::default();
        settings.asked.spontaneous = file.spontaneous.unwrap_or(true);

        let subject_keys: Vec<&str> = SUBJECT.iter().map(|parameter| parameter.key).chain(SUBJECT_WORDS).collect();
        let event_keys: Vec<&str> = event_keys().collect();
        let mut events = events_of(text, &file.subject, &subject_keys)?;
        for (index, table) in file.at.iter().enumerate() {
            // A forgotten time would silently rewrite the start.
            if let Some(value) = table.values().next().filter(|_| index > 0 && !table.contains_key("time_s")) {
                return Err(Mistake::at(
                    text,
                    value.span(),
                    "this `[[at]]` needs a `time_s`; only the first may go without".into(),
                ));
            }
            events.extend(events_of(text, table, &event_keys)?);
        }
        events.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        Ok(Scenario { duration_s, seed: file.seed, settings, events })
    }
}

impl Changes {
    /// `table` is from `text`.
    pub fn parse(text: &str, table: &Table) -> Result<Changes, Mistake> {
        let known: Vec<&str> = event_keys().filter(|key| !["time_s", "over_s"].contains(key)).collect();
        Ok(Changes(events_of(text, table, &known)?.into_iter().map(|event| event.change).collect()))
    }
}

fn event_keys() -> impl Iterator<Item = &'static str> {
    Parameter::all().map(|parameter| parameter.key).chain(SUBJECT_WORDS).chain(EVENT_WORDS)
}

fn events_of(text: &str, table: &Table, known: &[&str]) -> Result<Vec<Event>, Mistake> {
    let (mut time_s, mut over_s, mut changes) = (0.0, 0.0, Vec::new());
    for (key, value) in table {
        let mistake = |cure: String| Mistake::at(text, value.span(), format!("`{key}` {cure}"));
        match key.as_str() {
            _ if !known.contains(&key.as_str()) => return Err(mistake(Mistake::unknown(key, known))),
            "time_s" => time_s = number(value.get_ref(), TIME_S).map_err(mistake)?,
            "over_s" => over_s = number(value.get_ref(), TIME_S).map_err(mistake)?,
            _ => changes.push(change(key, value.get_ref()).map_err(mistake)?),
        }
    }
    // Presets come before the values that refine them, and the head turns before the target is
    // placed in its frame. Directions move the target on from there.
    changes.sort_by_key(|change| match change {
        Change::Mood(_) | Change::Station(_) => 0,
        Change::Point(..) => 2,
        Change::Number(parameter, _) if parameter.steps == Steps::Direction => 3,
        _ => 1,
    });
    Ok(changes.into_iter().map(|change| Event { time_s, over_s, change }).collect())
}

fn change(key: &str, value: &Value) -> Result<Change, String> {
    let eye = || {
        typed(value).map(|eye| match eye {
            Eye::Left => Some(Side::Left),
            Eye::Right => Some(Side::Right),
            Eye::None => None,
        })
    };
    Ok(match key {
        "target_m" => Change::Point(Point::Target, point(value)?),
        "visitor_m" => Change::Point(Point::Visitor, point(value)?),
        "left_target_m" => Change::Point(Point::OwnTarget(Side::Left), point(value)?),
        "right_target_m" => Change::Point(Point::OwnTarget(Side::Right), point(value)?),
        "torch" => Change::Torch(eye()?),
        "cover" => Change::Cover(eye()?),
        "blink" => Change::Blink(typed(value)?),
        "left" => Change::Conditions(Side::Left, conditions(value)?),
        "right" => Change::Conditions(Side::Right, conditions(value)?),
        "expression" => Change::Mood(typed(value)?),
        "station" => Change::Station(typed(value)?),
        "iris" => Change::Iris(typed(value)?),
        _ => match Parameter::named(key) {
            switch if switch.steps == Steps::Switch => Change::Number(switch, f64::from(typed::<bool>(value)?)),
            parameter => Change::Number(parameter, number(value, parameter.limits)?),
        },
    })
}

fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    value.clone().try_into().map_err(|error| format!("cannot be {value}: {}", error.message()))
}

fn number(value: &Value, limits: Limits) -> Result<f64, String> {
    within(typed(value)?, limits)
}

fn within(number: f64, Limits { low, high }: Limits) -> Result<f64, String> {
    match (low..=high).contains(&number) {
        true => Ok(number),
        false => Err(format!("is {number:?}; give a number from {low} to {high}")),
    }
}

fn point(value: &Value) -> Result<DVec3, String> {
    match typed::<Vec<f64>>(value)?[..] {
        [x, y, z] if !DVec3::new(x, y, z).is_nan() => {
            Ok([x, y, z].map(|metres| limits::POSITION_M.hold(metres)).into())
        }
        _ => Err(format!("is {value}; give three numbers in metres, such as [0.0, 0.0, 0.25]")),
    }
}

fn conditions(value: &Value) -> Result<Conditions, String> {
    let mut conditions = Conditions::default();
    for entry in typed::<Vec<Value>>(value)? {
        let Partial { name, degree } =
            if entry.is_table() { typed(&entry)? } else { Partial { name: typed(&entry)?, degree: 1.0 } };
        conditions.set(name, within(degree, limits::SHARE).map_err(|cure| format!("has a degree that {cure}"))?);
    }
    Ok(conditions)
}
