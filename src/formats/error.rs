//! A mistake in a text file, with its place.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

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
                located.message.extend(hint(line, error.message()).map(|hint| format!("; {hint}")));
            }
            located
        })
    }

    /// For a mistake in a piece of a file that has this many lines before it.
    pub fn further_down(self, lines: usize) -> Self {
        ParseError { line: self.line + lines, ..self }
    }

    /// Says that a name is unknown, and offers the most similar one.
    pub fn unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        let name = name.to_lowercase();
        let similarity = |other: &&str| (strsim::jaro_winkler(&name, other) * 1000.0) as u32;
        format!("is not known here; the nearest name is `{}`", known.into_iter().max_by_key(similarity).unwrap_or(""))
    }
}

/// The likely cause of TOML's complaint about a line: what a word processor or a keyboard's country does to it.
fn hint(line: &str, complaint: &str) -> Option<&'static str> {
    let (_, value) = line.split_once('=')?;
    let is_text = value.trim_start().starts_with(['"', '\'']);
    let has = |pattern: fn(&[u8]) -> bool| !is_text && value.as_bytes().windows(3).any(pattern);
    if !is_text && value.contains(['“', '”', '„', '‘', '’', '«']) {
        Some("use straight quotes, \"like these\"")
    } else if !is_text && value.contains(['−', '–', '—']) {
        Some("write a minus sign as a plain hyphen, -")
    } else if has(|text| matches!(text, [b'0'..=b'9', b',', b'0'..=b'9'])) && !complaint.contains("field") {
        Some("write decimals with a point, as in 0.5, and no mark between thousands")
    } else if has(|text| matches!(text, [b' ' | b'-' | b'[' | b',', b'.', b'0'..=b'9'])) || value.starts_with('.') {
        Some("put a digit before the point, as in 0.5")
    } else if value.contains('\\') && (complaint.contains("escape") || complaint.contains("unicode")) {
        Some("put a path with backslashes in single quotes, as in 'C:\\Users'")
    } else {
        None
    }
}

/// For a field that is a list of a fixed length. TOML's own reader drops whatever is left over, so that a decimal
/// comma would silently give other numbers.
pub fn whole_list<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    toml::Value::deserialize(deserializer)?.try_into().map_err(|error| {
        serde::de::Error::custom(error.message().replace("expected fewer elements in array", "which is too many"))
    })
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_word_processors_and_other_countries_write_is_named() {
        for (line, cause) in [
            ("iris = “green”", "straight quotes"),
            ("refraction_d = −3", "plain hyphen"),
            ("refraction_d = 0,5", "with a point"),
            ("refraction_d = .5", "a digit before"),
            ("target_m = [0, -.5, 1]", "a digit before"),
            (r#"data = "C:\Users\me""#, "single quotes"),
            (r#"data = "D:\Museum""#, "single quotes"),
        ] {
            let error = ParseError::parse_toml::<toml::Table>(&format!("a = 1\n{line}\n")).unwrap_err().to_string();
            assert!(error.starts_with("line 2") && error.contains(cause), "{error}");
        }
    }
}
