//! The objects of SGCT's JSON.

use std::cell::RefCell;

use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec3};
use serde_json::Value;

use crate::desktop::cave::import::{Imported, turn};

/// A JSON object whose keys match in any case, since SGCT's versions differ in their capitals.
/// It records the keys that are read, so that the others can be reported.
pub struct Fields<'a> {
    pub value: &'a Value,
    read_keys: RefCell<Vec<&'a str>>,
}

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Fields<'a> {
        Fields { value, read_keys: RefCell::default() }
    }

    pub fn get(&self, key: &str) -> Option<&'a Value> {
        let (found, value) = self.value.as_object()?.iter().find(|(other, _)| other.eq_ignore_ascii_case(key))?;
        self.read_keys.borrow_mut().push(found);
        Some(value)
    }

    /// Keeps a key that is not needed out of the notes.
    pub fn ignore(&self, key: &str) {
        self.get(key);
    }

    fn was_read(&self, key: &str) -> bool {
        self.read_keys.borrow().contains(&key)
    }

    pub fn part(&self, key: &str) -> Option<Fields<'a>> {
        self.get(key).map(Fields::of)
    }

    pub fn list(&self, key: &str) -> Vec<Fields<'a>> {
        self.get(key).and_then(Value::as_array).into_iter().flatten().map(Fields::of).collect()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.as_str().map_or(value.to_string(), Into::into))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| *value == true || value.as_f64() == Some(1.0))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let number = value.as_f64().with_context(|| format!("`{key}` is {:.40}, not a number", value.to_string()))?;
        Ok(Some(number))
    }

    /// A missing key gives zero.
    pub fn numbers<const N: usize>(&self, keys: [&str; N]) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = self.number(key)?.unwrap_or(0.0);
        }
        Ok(values)
    }

    pub fn vector(&self, key: &str) -> Result<Option<DVec3>> {
        let read = |part: Fields| {
            ensure!(part.value.is_object(), "it needs `x` and `y`");
            part.numbers(["x", "y", "z"]).map(DVec3::from)
        };
        self.part(key).map(read).transpose().with_context(|| format!("in `{key}`"))
    }

    pub fn orientation(&self) -> Result<DQuat> {
        let Some(part) = self.part("orientation") else { return Ok(DQuat::IDENTITY) };
        if part.get("w").is_some() {
            return Ok(DQuat::from_array(part.numbers(["x", "y", "z", "w"])?).normalize());
        }
        let [yaw, heading, pitch, roll] = part.numbers(["yaw", "heading", "pitch", "roll"])?;
        for (key, value) in part.value.as_object().into_iter().flatten() {
            if !part.was_read(key) && value.as_f64() != Some(0.0) {
                bail!("an `orientation` has `{key}`; give `yaw`, `pitch` and `roll`, or a quaternion");
            }
        }
        Ok(turn([yaw + heading, pitch, roll]))
    }

    pub fn note_unread(&self, what: &str, imported: &mut Imported) {
        let keys = self.value.as_object().into_iter().flat_map(|object| object.keys());
        for key in keys.filter(|key| !self.was_read(key)) {
            imported.note(format!("{what}'s `{key}` is not carried over"));
        }
    }
}
