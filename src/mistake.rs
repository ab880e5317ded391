//! A mistake in a text file, with its place.

use std::ops::Range;

use serde::de::DeserializeOwned;

#[derive(Debug)]
pub struct Mistake {
    line: usize,
    message: String,
}

impl Mistake {
    pub fn at(text: &str, span: Range<usize>, message: String) -> Self {
        Mistake { line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(), message }
    }

    pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
        toml::from_str(text).map_err(|error| {
            let mut mistake = Mistake::at(text, error.span().unwrap_or_default(), error.message().into());
            if error.span().is_some_and(|span| span.start > 0) {
                let line = text.lines().nth(mistake.line - 1).unwrap_or_default();
                mistake.message += &format!(", in `{:.80}`", line.trim().replace(char::is_control, " "));
            }
            mistake
        })
    }

    /// Says that a name is unknown, and offers the most similar one.
    pub fn unknown(name: &str, known: &[&str]) -> String {
        let name = name.to_lowercase();
        let likeness = |other: &&&str| (strsim::jaro_winkler(&name, other) * 1000.0) as u32;
        format!("is not known here; the nearest name is `{}`", known.iter().max_by_key(likeness).unwrap_or(&""))
    }
}

impl std::fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Mistake {}
