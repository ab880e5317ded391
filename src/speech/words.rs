//! A text's words and marks, and a guess at when each is spoken.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::Span;
use crate::settings::Mood;

/// A clause's end moves to a pause that is within this share of its length, and this much more (tuned).
const SNAP_SHARE: f64 = 0.3;
const SNAP_S: f64 = 0.25;
const LONGEST_CAPTION: usize = 90;
/// A caption stays for this long after its last word.
const CAPTION_HOLD_S: f64 = 1.0;
/// These end a word with no space after them.
const UNSPACED: [char; 6] = ['。', '？', '！', '，', '、', '—'];
const CLOSING: [char; 7] = ['"', '\'', '”', '’', ')', '»', '«'];

#[derive(Debug)]
pub struct Word {
    /// With its punctuation.
    pub written: String,
    /// A mark lasts to its sentence's end, or to the next mark.
    pub mark: Option<Mood>,
    pub span: Span,
}

impl Word {
    pub fn ends_with(&self, signs: &str) -> bool {
        self.written.trim_end_matches(CLOSING).ends_with(|last| signs.contains(last))
    }

    pub fn ends_sentence(&self) -> bool {
        self.ends_with(".?!…。？！؟।")
    }

    pub fn ends_clause(&self) -> bool {
        self.ends_sentence() || self.ends_with(",;:，、،—")
    }

    /// In small letters, with no punctuation but a plain apostrophe.
    pub fn plain(&self) -> String {
        self.written.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase().replace('’', "'")
    }

    /// Its length when spoken, in letters.
    fn weight(&self) -> f64 {
        1.0 + self.written.chars().map(|letter| if letter.is_numeric() { 4.0 } else { 1.0 }).sum::<f64>()
    }
}

/// Each stretch of a text, with the mark before it. Other words in brackets are no marks, and stay in the text.
fn marked(text: &str) -> Vec<(Option<Mood>, &str)> {
    let mut pieces = vec![(None, text)];
    let mut start = 0;
    for (close, _) in text.match_indices(']') {
        let Some(open) = text[..close].rfind(['[', ']']).filter(|&open| text[open..].starts_with('[')) else {
            continue;
        };
        let name = text[open + 1..close].trim().to_lowercase();
        let Ok(mood) = Mood::deserialize(StrDeserializer::<Error>::new(&name)) else { continue };
        pieces.last_mut().expect("there is a first").1 = &text[start..open];
        // The space after a mark goes with it, if there is one before.
        let is_spaced = text[start..open].chars().next_back().is_none_or(char::is_whitespace);
        let rest = if is_spaced { text[close + 1..].trim_start() } else { &text[close + 1..] };
        start = text.len() - rest.len();
        pieces.push((Some(mood), rest));
    }
    pieces
}

pub fn without_marks(text: &str) -> String {
    marked(text).into_iter().map(|(_, piece)| piece).collect()
}

/// Words take up the phrases in proportion to their lengths, and clauses end at pauses where one is near.
pub fn aligned(text: &str, phrases: &[Span]) -> Vec<Word> {
    let mut words = Vec::new();
    for (mut mark, piece) in marked(text).into_iter().filter(|_| !phrases.is_empty()) {
        for written in piece.split_whitespace().flat_map(|run| run.split_inclusive(UNSPACED)) {
            let word = Word { written: written.into(), mark, span: 0.0..0.0 };
            if word.ends_sentence() {
                mark = None;
            }
            words.push(word);
        }
    }
    // These times leave out the pauses.
    let mut total_s = 0.0;
    let mut ends_s = Vec::new();
    for phrase in phrases {
        total_s += phrase.end - phrase.start;
        ends_s.push(total_s);
    }
    let with_pauses = |spoken_s: f64| {
        let index = ends_s.partition_point(|&end_s| end_s < spoken_s).min(phrases.len() - 1);
        phrases[index].end - (ends_s[index] - spoken_s)
    };

    let mut weight_left: f64 = words.iter().map(Word::weight).sum();
    let mut spoken_s = 0.0;
    for clause in words.split_inclusive_mut(Word::ends_clause) {
        let weight: f64 = clause.iter().map(Word::weight).sum();
        let expected_s = (total_s - spoken_s) * weight / weight_left;
        let pauses_s = &ends_s[..ends_s.len() - 1];
        let next = pauses_s.partition_point(|&end_s| end_s < spoken_s + expected_s);
        let lengths_s = pauses_s[next.saturating_sub(1)..].iter().take(2).map(|end_s| end_s - spoken_s);
        let miss_s = |length_s: &f64| (length_s - expected_s).abs();
        let nearest_s = lengths_s.min_by(|a, b| miss_s(a).total_cmp(&miss_s(b)));
        let is_near = |length_s: &f64| {
            miss_s(length_s) < SNAP_SHARE * expected_s + SNAP_S && *length_s > SNAP_S / 2.0 && weight < weight_left
        };
        let length_s = nearest_s.filter(is_near).unwrap_or(expected_s);
        for word in clause {
            // The margins keep a word on its own side of a pause.
            let start_s = with_pauses(spoken_s + 1e-6);
            spoken_s += length_s * word.weight() / weight;
            word.span = start_s..with_pauses(spoken_s - 1e-6);
        }
        weight_left -= weight;
    }
    words
}

/// A sentence at a time, or as much of one as fits.
pub fn captions(words: &[Word]) -> Vec<(Span, String)> {
    let mut captions: Vec<(Span, String)> = Vec::new();
    let mut goes_on = false;
    for word in words {
        let end_s = word.span.end + CAPTION_HOLD_S;
        match captions.last_mut() {
            Some((span, text)) if goes_on && text.chars().count() < LONGEST_CAPTION => {
                span.end = end_s;
                *text = format!("{text} {}", word.written);
            }
            _ => captions.push((word.span.start..end_s, word.written.clone())),
        }
        goes_on = !word.ends_sentence();
    }
    captions
}
