//! The key map file, and keys that repeat while they are held.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::menus::Page;
use super::panels::Action;
use super::tools::Tool;
use crate::controls::Parameter;
use crate::controls::parameter::Steps;
use crate::input::Key;
use crate::mistake::Mistake;
use crate::rig::Blink;

pub const DEFAULT: &str = include_str!("../../assets/keymap.toml");
/// The paper's rate.
pub const REPEAT_S: f64 = 0.1;
const FIRST_REPEAT_S: f64 = 0.3;

const WORDS: [(&str, Action); 27] = [
    ("mode 1", Action::Mode(0)),
    ("mode 2", Action::Mode(1)),
    ("mode 3", Action::Mode(2)),
    ("mode 4", Action::Mode(3)),
    ("next mode", Action::NextMode),
    ("nearer", Action::Nearer(1)),
    ("farther", Action::Nearer(-1)),
    ("call back", Action::Recall),
    ("send far", Action::Send(super::object::FARTHEST_M)),
    ("blink", Action::Blink(Blink::Voluntary)),
    ("wink left", Action::Blink(Blink::LeftWink)),
    ("wink right", Action::Blink(Blink::RightWink)),
    ("next control", Action::Focus(1)),
    ("previous control", Action::Focus(-1)),
    ("press", Action::PressFocused),
    ("more", Action::AdjustFocused(1)),
    ("less", Action::AdjustFocused(-1)),
    ("move torch", Action::Use(Tool::Torch)),
    ("move cover", Action::Use(Tool::Occluder)),
    ("change glasses", Action::ChangeGlasses),
    ("menu", Action::Page(Page::Stations)),
    ("lessons", Action::Page(Page::Lessons)),
    ("teacher", Action::Teacher),
    ("next language", Action::NextLanguage),
    ("larger text", Action::LargeText),
    ("reset", Action::Reset),
    ("nothing", Action::Nothing),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    keys: Vec<BTreeMap<String, Spanned<Value>>>,
}

#[derive(Clone, Debug, Default)]
pub struct Keymap {
    modes: [HashMap<String, Action>; 4],
    /// Keys that are down, and the time until each strikes again.
    held: Vec<(String, f64)>,
}

impl Keymap {
    pub fn parse(text: &str) -> Result<Keymap, Mistake> {
        let mut keymap = Keymap::default();
        for mut table in Mistake::parse_toml::<File>(text)?.keys {
            let modes = match table.remove("modes") {
                None => vec![1, 2, 3, 4],
                Some(modes) => {
                    let listed = modes
                        .get_ref()
                        .clone()
                        .try_into::<Vec<usize>>()
                        .ok()
                        .filter(|list| list.iter().all(|mode| (1..=4).contains(mode)));
                    listed.ok_or_else(|| {
                        Mistake::at(text, modes.span(), "`modes` must be a list of numbers from 1 to 4".into())
                    })?
                }
            };
            for (key, value) in table {
                let action = action(value.get_ref().as_str().unwrap_or_default())
                    .map_err(|cure| Mistake::at(text, value.span(), cure))?;
                modes.iter().for_each(|mode| _ = keymap.modes[mode - 1].insert(key.to_lowercase(), action));
            }
        }
        Ok(keymap)
    }

    pub fn action(&self, mode: usize, key: &str) -> Option<Action> {
        self.modes[mode].get(&key.to_lowercase()).copied()
    }

    /// The keys that strike in this frame: new presses, and repeats of those that step a value.
    pub fn strokes(&mut self, events: &[Key], mode: usize, seconds: f64) -> Vec<String> {
        let mut strokes = Vec::new();
        for (name, wait_s) in &mut self.held {
            *wait_s -= seconds;
            while *wait_s <= 0.0 {
                *wait_s += REPEAT_S;
                strokes.push(name.clone());
            }
        }
        // A key that came up in this frame, which may have been long, is given no repeats.
        strokes.retain(|name| events.iter().all(|key| key.name != *name));
        for key in events {
            self.held.retain(|(name, _)| *name != key.name);
            if key.down {
                strokes.push(key.name.clone());
                let first_repeat_s = match self.action(mode, &key.name) {
                    Some(Action::Set(parameter, _)) if parameter.key == "pursuit_direction_deg" => REPEAT_S,
                    Some(Action::Step(..) | Action::Nearer(_) | Action::AdjustFocused(_) | Action::Focus(_)) => {
                        FIRST_REPEAT_S
                    }
                    _ => continue,
                };
                self.held.push((key.name.clone(), first_repeat_s));
            }
        }
        strokes
    }
}

fn action(words: &str) -> Result<Action, String> {
    if let Some((_, action)) = WORDS.iter().find(|(name, _)| *name == words) {
        return Ok(*action);
    }
    let (key, how) = words.split_once(' ').unwrap_or((words, ""));
    let known: Vec<&str> = Parameter::all().map(|parameter| parameter.key).chain(WORDS.map(|(name, _)| name)).collect();
    let parameter = Parameter::find(key).ok_or_else(|| format!("`{words}` {}", Mistake::unknown(key, &known)))?;
    let value = how.strip_prefix('=').and_then(|value| value.trim().parse::<f64>().ok());
    match (how, value) {
        ("+", _) => Ok(Action::Step(parameter, 1)),
        ("-", _) => Ok(Action::Step(parameter, -1)),
        ("toggle", _) if parameter.steps == Steps::Switch => Ok(Action::Toggle(parameter)),
        ("type", _) => Ok(Action::Type(parameter)),
        (_, Some(value)) if (parameter.limits.low..=parameter.limits.high).contains(&value) => {
            Ok(Action::Set(parameter, value))
        }
        _ => Err(format!(
            "after `{key}` give `+`, `-`, `type`, `toggle` for a switch, or `=` and a number from {} to {}",
            parameter.limits.low, parameter.limits.high
        )),
    }
}
