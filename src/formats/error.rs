//! A mistake in a text file, with its place.

use std::ops::Range;

use serde::de::DeserializeOwned;

#[derive(Debug)]
pub struct ParseError {
    line: usize,
    message: String,
}

impl ParseError {
    pub fn at(text: &str, span: Range<usize>, message: String) -> Self {
        ParseError { line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(), message }
    }

    pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
        toml::from_str(text).map_err(|error| {
            let mut located = ParseError::at(text, error.span().unwrap_or_default(), error.message().into());
            if error.span().is_some_and(|span| span.start > 0) {
                let line = text.lines().nth(located.line - 1).unwrap_or_default();
                located.message += &format!(", in `{:.80}`", line.trim().replace(char::is_control, " "));
            }
            located
        })
    }

    /// Says that a name is unknown, and offers the most similar one.
    pub fn unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        let name = name.to_lowercase();
        let similarity = |other: &&str| (strsim::jaro_winkler(&name, other) * 1000.0) as u32;
        format!("is not known here; the nearest name is `{}`", known.into_iter().max_by_key(similarity).unwrap_or(""))
    }
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}
