//! Everything that the exhibit says, through Fluent.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Write};
use std::sync::Mutex;

use anyhow::{Context, Result};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use rustc_hash::FxHashMap;
use serde::Serialize;
use smallstr::SmallString;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::formats::error::ParseError;
use crate::formats::hashed::{Contents, Hashed};
use crate::formats::text;

pub const ENGLISH: &str = include_str!("../../assets/languages/en.ftl");
pub const BUILT_IN: [(&str, &str); 3] = [
    ("en", ENGLISH),
    ("es", include_str!("../../assets/languages/es.ftl")),
    ("de", include_str!("../../assets/languages/de.ftl")),
];

/// Readings give new messages all day, so those that have been formatted are forgotten when there are this many.
const MOST_FORMATTED: usize = 1024;

/// A short text that lives on the stack, so that a frame can make one without allocating.
pub type Phrase = SmallString<[u8; 112]>;

pub fn phrase(words: impl Display) -> Phrase {
    let mut phrase = Phrase::new();
    write!(phrase, "{words}").expect("a string takes any text");
    phrase
}

pub struct Language {
    pub tag: String,
    bundle: FluentBundle<FluentResource>,
    /// Messages that need no values, formatted once.
    plain: FxHashMap<String, String>,
    /// Other messages, by their ids and values.
    formatted: Mutex<FxHashMap<String, String>>,
    /// The messages that it gives itself, with the variables of each.
    translated: BTreeMap<String, BTreeSet<String>>,
}

/// Its tag and then its sources, later over earlier, with a NUL between each.
impl Contents for Language {
    fn open(bytes: &[u8]) -> Result<Language> {
        let mut pieces = text(bytes)?.split('\0');
        let tag = pieces.next().unwrap_or_default();
        let locale: LanguageIdentifier = tag
            .parse()
            .ok()
            .with_context(|| format!("`{tag}` is no language tag; name the file as in fr.ftl or pt-BR.ftl"))?;
        let is_right_to_left = locale.character_direction() == CharacterDirection::RTL;
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // Isolation keeps a value such as "25 cm" in its own order inside right-to-left text.
        bundle.set_use_isolating(is_right_to_left);
        let mut ids = Vec::new();
        for source in std::iter::once(ENGLISH).chain(pieces.clone()) {
            bundle.add_resource_overriding(resource(source)?);
            ids.extend(message_ids(source));
        }
        let translated = pieces.flat_map(variables_by_message).collect();
        let mut language =
            Language { tag: tag.into(), bundle, plain: FxHashMap::default(), formatted: Mutex::default(), translated };
        language.plain = ids.into_iter().map(|id| (id.into(), language.format_afresh(id, &[]))).collect();
        Ok(language)
    }
}

fn resource(source: &str) -> Result<FluentResource, ParseError> {
    FluentResource::try_new(source.into())
        .map_err(|(_, errors)| ParseError::at(source, errors[0].pos.clone(), errors[0].to_string()))
}

/// A message's name is the only thing in Fluent that starts a line with a letter.
pub fn message_ids(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
        .filter_map(|line| Some(line.split_once('=')?.0.trim()))
}

/// Each message's id, and the names of the variables that it uses.
pub fn variables_by_message(source: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut messages = BTreeMap::<String, BTreeSet<String>>::new();
    let mut current = None;
    for line in source.lines().filter(|line| !line.starts_with('#')) {
        if !line.starts_with([' ', '}']) && !line.is_empty() {
            current = message_ids(line).next();
        }
        let Some(id) = current else { continue };
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        let uses = line.split('{').skip(1).filter_map(|placeable| placeable.split('}').next()?.split_once('$'));
        let names = uses.filter_map(|(_, rest)| rest.split(|letter| !is_in_name(letter)).next());
        messages.entry(id.into()).or_default().extend(names.map(String::from));
    }
    messages
}

pub fn message_id(kind: &str, id: impl Serialize) -> Phrase {
    let id = phrase(fmt::from_fn(|formatter| id.serialize(formatter)));
    kind.chars().chain(['-']).chain(id.chars().map(|letter| if letter == '_' { '-' } else { letter })).collect()
}

impl Language {
    /// Later sources override earlier ones, and English fills any gaps.
    pub fn from_sources(tag: &str, sources: &[&str]) -> Result<Hashed<Language>> {
        Hashed::new([&[tag], sources].concat().join("\0").into_bytes())
    }

    pub fn is_english(&self) -> bool {
        self.tag.split(['-', '_']).next().is_some_and(|language| language.eq_ignore_ascii_case("en"))
    }

    pub fn translates(&self, id: &str) -> bool {
        self.translated.contains_key(id)
    }

    pub fn own_messages(&self) -> &BTreeMap<String, BTreeSet<String>> {
        &self.translated
    }

    pub fn find(&self, id: &str) -> Option<&str> {
        self.plain.get(id).map(String::as_str)
    }

    /// For ids in this program's own source, which English always has.
    pub fn text(&self, id: &str) -> &str {
        debug_assert!(self.plain.contains_key(id), "there is no message `{id}`");
        self.find(id).unwrap_or("?")
    }

    /// The message `KIND-ID`, for an id or an enum's variant.
    pub fn name(&self, kind: &str, id: impl Serialize) -> &str {
        self.text(&message_id(kind, id))
    }

    /// The messages `KIND-ID` and `KIND-ID-about`.
    pub fn name_and_about(&self, kind: &str, id: impl Serialize) -> (&str, &str) {
        let id = message_id(kind, id);
        (self.text(&id), self.text(&phrase(format_args!("{id}-about"))))
    }

    /// Every message that takes no values.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.plain.values().map(String::as_str)
    }

    pub fn format(&self, id: &str, values: &[(&str, &dyn Display)]) -> Phrase {
        let key = phrase(fmt::from_fn(|key| {
            key.write_str(id)?;
            values.iter().try_for_each(|(_, value)| write!(key, "\0{value}"))
        }));
        let mut formatted = self.formatted.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if !formatted.contains_key(&*key) {
            if formatted.len() >= MOST_FORMATTED {
                formatted.clear();
            }
            formatted.insert(key.to_string(), self.format_afresh(id, values));
        }
        formatted[&*key].as_str().into()
    }

    /// Whole numbers go in as numbers, so that a translation can choose its plural.
    fn format_afresh(&self, id: &str, values: &[(&str, &dyn Display)]) -> String {
        let value = |text: String| text.parse::<u32>().map_or(FluentValue::from(text), FluentValue::from);
        let arguments: FluentArgs = values.iter().map(|(name, shown)| (*name, value(shown.to_string()))).collect();
        let pattern = self.bundle.get_message(id).and_then(|message| message.value());
        pattern.map_or(String::new(), |pattern| {
            self.bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into()
        })
    }

    /// A number with its unit.
    pub fn measure(&self, value: f64, decimals: usize, unit: &str) -> Phrase {
        let decimals = if value.is_finite() { decimals } else { 0 };
        let steps = 10f64.powi(decimals as i32);
        let space = if unit.starts_with(char::is_alphabetic) { " " } else { "" };
        // Adding zero turns a negative zero into a plain one.
        let rounded = (value * steps).round() / steps + 0.0;
        // The formatter is slower when it is asked for a number of decimals, so they are padded here.
        let number = phrase(rounded);
        let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
        let mark = if decimals > 0 { self.text("decimal-mark") } else { "" };
        phrase(format_args!("{whole}{mark}{fraction:0<decimals$}{space}{unit}"))
    }

    /// Of a lens, as a prescription gives it.
    pub fn signed_power(&self, dioptres: f64) -> Phrase {
        phrase(format_args!("{}{}", if dioptres > 0.0 { "+" } else { "" }, self.measure(dioptres, 2, "D")))
    }

    /// For a mark on a ruler.
    pub fn round_distance(&self, metres: f64) -> Phrase {
        if metres.fract() == 0.0 { self.measure(metres, 0, "m") } else { self.distance(metres) }
    }

    pub fn distance(&self, metres: f64) -> Phrase {
        match metres {
            ..0.995 => self.measure(metres * 100.0, 0, "cm"),
            ..50.0 => self.measure(metres, 1, "m"),
            _ => self.text("infinity").into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measure_has_its_decimals_in_the_languages_own_way_and_no_negative_zero() {
        let german = Language::from_sources("de", &[BUILT_IN[2].1]).unwrap();
        assert_eq!(german.measure(-0.04, 1, "D"), "0,0 D");
        assert_eq!(german.measure(34.5, 0, "°"), "35°");
        assert_eq!(german.measure(f64::INFINITY, 1, "m"), "inf m");
        let rng = &mut fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let value = (rng.f64() - 0.5) * 10f64.powi(rng.i32(-3..8));
            let decimals = rng.usize(..5);
            let exact = format!("{value:.decimals$}").replace('.', ",");
            let is_zero = !exact.contains(|digit| ('1'..='9').contains(&digit));
            assert_eq!(german.measure(value, decimals, ""), if is_zero { exact.replace('-', "") } else { exact });
        }
    }

    /// The later would silently take the earlier one's place.
    #[test]
    fn no_built_in_message_is_given_twice() {
        for (tag, source) in BUILT_IN {
            let mut ids = std::collections::HashSet::new();
            for (id, _) in source.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split_once(" ="))
            {
                assert!(ids.insert(id), "{tag} has `{id}` twice");
            }
        }
    }
}
