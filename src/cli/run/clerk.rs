//! A thread that runs the exhibit's errands, so that no frame waits for a disk and no disk's failure
//! stops the exhibit.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use anyhow::Result;

use crate::cli::{plot, trace};
use crate::exhibit::{Errand, Exhibit, Reply};
use crate::files;
use crate::parcel::{LARGEST_PICTURE_MB, Picture};
use crate::scenario::{Player, Scenario};
use crate::site::tally::Tally;
use crate::tavern::avatar::{Avatar, PHOTO_PIXELS};

pub struct Clerk {
    errands: Sender<Errand>,
    replies: Receiver<Reply>,
    thread: JoinHandle<()>,
}

struct Desk {
    data: PathBuf,
    /// Only a kiosk counts.
    tally: Option<Tally>,
    /// How many times each folder has been leafed through.
    photos_opened: usize,
    avatars_opened: usize,
}

impl Clerk {
    pub fn start(data: &Path, counts: bool) -> Clerk {
        let ((errands, to_do), (done, replies)) = (channel(), channel());
        let mut desk =
            Desk { data: data.into(), tally: counts.then(|| Tally::new(data)), photos_opened: 0, avatars_opened: 0 };
        let thread = std::thread::spawn(move || {
            let mut counts_failed = false;
            for errand in to_do {
                let failure = match errand {
                    Errand::Count(_) => None,
                    Errand::SaveRecording(..) | Errand::SaveAvatar(_) => Some("not-saved"),
                    _ => Some("not-loaded"),
                };
                let outcome = desk.run(errand);
                // A full disk is logged once, not after every visit.
                let is_news = failure.is_some() || !std::mem::replace(&mut counts_failed, outcome.is_err());
                let reply = outcome.unwrap_or_else(|error| {
                    is_news.then(|| tracing::warn!("{error:#}"));
                    failure.map(Reply::Failed)
                });
                reply.into_iter().for_each(|reply| _ = done.send(reply));
            }
        });
        Clerk { errands, replies, thread }
    }

    pub fn serve(&self, exhibit: &mut Exhibit) {
        exhibit.take_errands().for_each(|errand| _ = self.errands.send(errand));
        self.replies.try_iter().for_each(|reply| exhibit.hear(reply));
    }

    /// Waits until everything is saved.
    pub fn finish(self) {
        drop(self.errands);
        _ = self.thread.join();
    }
}

impl Desk {
    fn run(&mut self, errand: Errand) -> Result<Option<Reply>> {
        let [recordings, avatars, photos] = ["recordings", "avatars", "photos"].map(|name| self.data.join(name));
        Ok(Some(match errand {
            Errand::Count(counts) => {
                self.tally
                    .iter_mut()
                    .try_for_each(|tally| tally.add(&jiff::ZonedDateTime::now().date().to_string(), counts))?;
                return Ok(None);
            }
            Errand::SaveRecording(recording, words) => {
                let path = new_name(&recordings);
                files::save(&path, recording.scenario)?;
                files::save(&path.with_extension("csv"), trace::table(&recording.states)?)?;
                files::save(&path.with_extension("svg"), plot::svg(&recording.states, &words))?;
                saved(&path)
            }
            Errand::SaveAvatar(avatar) => {
                let path = new_name(&avatars);
                files::save(&path, avatar.to_toml()?)?;
                saved(&path)
            }
            Errand::Replay => match files::listed(&recordings, &["toml"])
                .into_iter()
                .max_by_key(|(_, path)| path.metadata().and_then(|file| file.modified()).ok())
            {
                Some((_, path)) => Reply::Replay(Box::new(Player::new(&files::read(&path, Scenario::parse)?))),
                None => Reply::Failed("not-loaded"),
            },
            Errand::Open(path) => open(&path)?,
            Errand::NextPhoto => match next_in(&photos, &["png", "jpg", "jpeg"], &mut self.photos_opened) {
                Some(path) => open(&path)?,
                None => anyhow::bail!("there is no PNG or JPEG picture in {}", photos.display()),
            },
            Errand::OpenAvatar => match next_in(&avatars, &["toml"], &mut self.avatars_opened) {
                Some(path) => open(&path)?,
                None => Reply::Failed("none-saved"),
            },
        }))
    }
}

fn open(path: &Path) -> Result<Reply> {
    match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        true => files::read(path, Avatar::parse).map(Reply::Avatar),
        false => {
            files::read_bytes(path, LARGEST_PICTURE_MB, |bytes| Picture::shrunk(&bytes, PHOTO_PIXELS)).map(Reply::Photo)
        }
    }
}

/// By the time, and never one that is taken.
fn new_name(folder: &Path) -> PathBuf {
    let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S").to_string();
    let names = (1..)
        .map(|number| folder.join(if number == 1 { format!("{now}.toml") } else { format!("{now}-{number}.toml") }));
    names.into_iter().find(|path| !path.exists()).expect("the names have no end")
}

fn saved(path: &Path) -> Reply {
    tracing::info!("saved {}", path.display());
    Reply::Saved(path.file_stem().unwrap_or_default().to_string_lossy().into())
}

/// From the last by name backwards, and round again.
fn next_in(folder: &Path, endings: &[&str], opened: &mut usize) -> Option<PathBuf> {
    let listed = files::listed(folder, endings);
    *opened += 1;
    listed.iter().rev().cycle().nth((*opened - 1) % listed.len().max(1)).map(|(_, path)| path.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_is_of_the_newest_recording_whatever_its_name() {
        let folder = tempfile::tempdir().unwrap();
        for (name, seconds) in [("a", 1), ("b", 3), ("c", 2)] {
            let path = folder.path().join(format!("recordings/{name}.toml"));
            files::save(&path, format!("duration_s = {seconds}")).unwrap();
            let saved = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000 + 60 * seconds);
            std::fs::File::options().write(true).open(path).unwrap().set_modified(saved).unwrap();
        }
        let mut desk = Desk { data: folder.path().into(), tally: None, photos_opened: 0, avatars_opened: 0 };
        assert!(matches!(desk.run(Errand::Replay), Ok(Some(Reply::Replay(player))) if player.duration_s == 3.0));
    }
}
