//! Everything that the exhibit says, through Fluent.

use std::collections::{HashMap, HashSet};
use std::fmt::{Debug, Display};

use anyhow::{Context, Result};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::mistake::Mistake;
use crate::parcel::{Contents, Parcel};

pub const ENGLISH: &str = include_str!("../assets/languages/en.ftl");
pub const BUILT_IN: [(&str, &str); 3] = [
    ("en", ENGLISH),
    ("es", include_str!("../assets/languages/es.ftl")),
    ("de", include_str!("../assets/languages/de.ftl")),
];

pub struct Language {
    pub tag: String,
    bundle: FluentBundle<FluentResource>,
    /// Messages that need no values, formatted once.
    plain: HashMap<String, String>,
    translated: HashSet<String>,
}

/// Its tag and then its sources, later over earlier, with a NUL between each.
impl Contents for Language {
    fn open(bytes: &[u8]) -> Result<Language> {
        let mut pieces = crate::files::text(bytes)?.split('\0');
        let tag = pieces.next().unwrap_or_default();
        let locale = tag
            .parse()
            .ok()
            .with_context(|| format!("`{tag}` is no language tag; name the file as in fr.ftl or pt-BR.ftl"))?;
        let (mut bundle, mut ids) = (FluentBundle::new_concurrent(vec![locale]), Vec::new());
        // The marks that isolate a value are for right-to-left text, which is not set here.
        bundle.set_use_isolating(false);
        for source in std::iter::once(ENGLISH).chain(pieces) {
            bundle.add_resource_overriding(resource(source)?);
            ids.extend(message_ids(source));
        }
        let translated = ids[message_ids(ENGLISH).count()..].iter().map(|&id| id.into()).collect();
        let mut language = Language { tag: tag.into(), bundle, plain: HashMap::new(), translated };
        language.plain = ids.into_iter().map(|id| (id.into(), language.fill(id, &[]))).collect();
        Ok(language)
    }
}

fn resource(source: &str) -> Result<FluentResource, Mistake> {
    FluentResource::try_new(source.into())
        .map_err(|(_, errors)| Mistake::at(source, errors[0].pos.clone(), errors[0].to_string()))
}

/// A message's name is the only thing in Fluent that starts a line with a letter.
pub fn message_ids(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
        .filter_map(|line| Some(line.split_once('=')?.0.trim()))
}

/// `ThirdNervePalsy` as `third-nerve-palsy`.
pub fn kebab(variant: impl Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        name.extend(
            (letter.is_uppercase() && !name.is_empty()).then_some('-').into_iter().chain(letter.to_lowercase()),
        );
    }
    name
}

impl Language {
    pub fn pack(tag: &str, sources: &[&str]) -> Result<Parcel<Language>> {
        Parcel::new([&[tag], sources].concat().join("\0").into_bytes())
    }

    pub fn translates(&self, id: &str) -> bool {
        self.translated.contains(id)
    }

    pub fn find(&self, id: &str) -> Option<&str> {
        self.plain.get(id).map(String::as_str)
    }

    /// For ids in this program's own source, which English always has.
    pub fn say(&self, id: &str) -> &str {
        debug_assert!(self.plain.contains_key(id), "there is no message `{id}`");
        self.find(id).unwrap_or("?")
    }

    /// Of an enum's variant.
    pub fn name(&self, kind: &str, variant: impl Debug) -> &str {
        self.say(&format!("{kind}-{}", kebab(variant)))
    }

    pub fn name_and_about(&self, kind: &str, variant: impl Debug) -> (&str, &str) {
        (self.name(kind, &variant), self.say(&format!("{kind}-{}-about", kebab(&variant))))
    }

    /// Whole numbers go in as numbers, so that a translation can choose its plural.
    pub fn fill(&self, id: &str, values: &[(&str, &dyn Display)]) -> String {
        let value = |text: String| text.parse::<u32>().map_or(FluentValue::from(text), FluentValue::from);
        let arguments: FluentArgs = values.iter().map(|(name, shown)| (*name, value(shown.to_string()))).collect();
        let pattern = self.bundle.get_message(id).and_then(|message| message.value());
        pattern.map_or(String::new(), |pattern| {
            self.bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into()
        })
    }

    /// A number with its unit.
    pub fn measure(&self, value: f64, decimals: usize, unit: &str) -> String {
        let steps = 10f64.powi(decimals as i32);
        let space = if unit.starts_with(char::is_alphabetic) { " " } else { "" };
        // Adding zero turns a negative zero into a plain one.
        format!("{:.decimals$}", (value * steps).round() / steps + 0.0).replace('.', self.say("decimal-mark"))
            + space
            + unit
    }

    pub fn distance(&self, metres: f64) -> String {
        match metres {
            ..0.995 => self.measure(metres * 100.0, 0, "cm"),
            ..50.0 => self.measure(metres, 1, "m"),
            _ => self.say("infinity").into(),
        }
    }
}
