//! The app's requests for files. What the desktop saves is downloaded, and what it opens is fetched or dropped.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::fetched;
use crate::app::trace;
use crate::effect::{Reply, StorageRequest};
use crate::formats::avatar::{Avatar, PHOTO_PIXELS};
use crate::formats::marks::Mark;
use crate::formats::picture::{LARGEST_PICTURE_MB, Picture};
use crate::formats::scenario::{Player, Scenario};
use crate::formats::voice::{self, Clip};
use crate::formats::{LARGEST_TEXT_MB, plot, sound, text};
use crate::stations::catalogue;

/// What the page is to do.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Errand {
    Download {
        name: String,
        text: String,
    },
    /// A row of marks.csv.
    AddMark {
        row: String,
        question: usize,
        marks: u32,
        out_of: u32,
    },
    ChooseFile,
}

#[derive(Default)]
pub struct Storage {
    pub errands: Vec<Errand>,
    replies: Vec<Reply>,
    /// Its number and its parts, while its clips are on their way.
    line: Option<(u64, Vec<(Clip, String)>)>,
    /// An avatar or a photograph, until the app has gone to where those are wanted.
    dropped: Option<Reply>,
    /// The last that was saved.
    recording: Option<String>,
    avatar: Option<Avatar>,
}

fn clip_path(clip: &Clip) -> Option<String> {
    if let Clip::BuiltIn(name) = clip { Some(format!("voice/{name}")) } else { None }
}

/// The visitor is told only that it failed, and the browser's console why.
fn logged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| web_sys::console::warn_1(&format!("{error:#}").into())).ok()
}

/// A scenario has a length, and an avatar none. A file that is not TOML gets either's error.
fn is_scenario(text: &str) -> bool {
    text.parse::<toml::Table>().is_ok_and(|table| table.contains_key("duration_s"))
}

fn replay_of(text: &str) -> Result<Reply> {
    let scenario = Scenario::parse(text, &catalogue())?;
    ensure!(scenario.sayings.is_empty(), "it has a `say`, and a page cannot open the sound files beside it");
    Ok(Reply::Recording(Box::new(Player::new(&scenario))))
}

impl Storage {
    /// `now` is the local time, as `2026-12-31 23:59:59`.
    pub fn request(&mut self, request: StorageRequest, now: &str) {
        let name = now.replace(':', "").replace(' ', "-");
        let reply = match request {
            // Nobody could collect them.
            StorageRequest::CountVisit { .. } | StorageRequest::CountFinishedLesson => None,
            StorageRequest::SaveMark(mark) => Some(logged(self.add_mark(mark, now)).unwrap_or(Reply::NotSaved)),
            StorageRequest::SaveRecording(recording, language) => {
                let table = trace::table(&recording.states).and_then(|table| Ok(String::from_utf8(table)?));
                self.recording = Some(recording.scenario.clone());
                self.download(&name, "toml", Ok(recording.scenario));
                self.download(&name, "svg", Ok(plot::svg(&recording.states, &language)));
                Some(self.download(&name, "csv", table))
            }
            StorageRequest::SaveAvatar(avatar) => {
                let reply = self.download(&name, "toml", avatar.to_toml());
                self.avatar = Some(avatar);
                Some(reply)
            }
            StorageRequest::OpenLatestRecording => {
                Some(self.recording.as_deref().and_then(|text| logged(replay_of(text))).unwrap_or(Reply::NotLoaded))
            }
            StorageRequest::OpenNextAvatar if self.avatar.is_some() => self.avatar.take().map(Reply::Avatar),
            StorageRequest::OpenNextAvatar | StorageRequest::OpenNextPhoto => {
                self.errands.push(Errand::ChooseFile);
                None
            }
            StorageRequest::OpenDropped(_) => self.dropped.take(),
            StorageRequest::OpenLine { number, parts } => {
                self.line = Some((number, parts));
                None
            }
        };
        self.replies.extend(reply);
    }

    fn download(&mut self, name: &str, ending: &str, text: Result<String>) -> Reply {
        let Some(text) = logged(text) else { return Reply::NotSaved };
        self.errands.push(Errand::Download { name: format!("{name}.{ending}"), text });
        Reply::Saved(name.into())
    }

    fn add_mark(&mut self, mark: Mark, now: &str) -> Result<Reply> {
        let Mark { question, marks, out_of, .. } = mark;
        self.errands.push(Errand::AddMark { row: String::from_utf8(mark.row(now)?)?, question, marks, out_of });
        Ok(Reply::Saved("marks".into()))
    }

    /// The paths of the clips that it waits for.
    pub fn wanted(&self) -> impl Iterator<Item = String> {
        let clips = self.line.iter().flat_map(|(_, parts)| parts).filter_map(|(clip, _)| clip_path(clip));
        clips.filter(|path| fetched::find(path).is_none())
    }

    /// `failed` are the paths that could not be fetched.
    pub fn replies(&mut self, failed: &[String]) -> Vec<Reply> {
        if self.wanted().all(|path| failed.contains(&path))
            && let Some((number, parts)) = self.line.take()
        {
            let open = |clip: &Clip| {
                let bytes = clip_path(clip).and_then(|path| fetched::find(&path));
                sound::decode(Cursor::new(bytes.context("the clip could not be fetched")?))
            };
            self.replies.push(Reply::Line { number, speech: logged(voice::join(&parts, open)) });
        }
        std::mem::take(&mut self.replies)
    }

    /// A visitor's own file. Returns whether it is one for the avatar creator.
    pub fn open(&mut self, name: &str, bytes: &[u8]) -> Result<bool> {
        let is_text = name.to_lowercase().ends_with(".toml");
        let limit_mb = if is_text { LARGEST_TEXT_MB } else { LARGEST_PICTURE_MB };
        if bytes.len() as u64 > limit_mb << 20 {
            bail!("it is over {limit_mb} MB");
        }
        let reply = if !is_text {
            Reply::Photo(Picture::from_user_file(bytes, PHOTO_PIXELS)?)
        } else if is_scenario(text(bytes)?) {
            self.replies.push(replay_of(text(bytes)?)?);
            return Ok(false);
        } else {
            Reply::Avatar(Avatar::parse(text(bytes)?)?)
        };
        self.dropped = Some(reply);
        Ok(true)
    }
}
