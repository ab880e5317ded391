//! The guides' clips, which are in the program, and users' own sound files.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::files;
use crate::formats::site::Site;
use crate::formats::sound::{self, SOUND_ENDINGS};
use crate::formats::voice::{self, Clip};
use crate::mixer::PUB_SOUNDS;
use crate::speech::{Sound, Speech};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/voice");

fn built_in(name: &str) -> Result<Cursor<&'static [u8]>> {
    Ok(Cursor::new(BUILT_IN.get_file(name).with_context(|| format!("there is no clip {name}"))?.contents()))
}

pub fn pub_sounds() -> [Arc<Sound>; 2] {
    static SOUNDS: LazyLock<[Arc<Sound>; 2]> = LazyLock::new(|| {
        PUB_SOUNDS.map(|name| built_in(name).and_then(sound::decode).expect("the pub's sounds are sound").into())
    });
    SOUNDS.clone()
}

pub fn open_line(parts: &[(Clip, String)]) -> Result<Arc<Speech>> {
    let open = |clip: &Clip| match clip {
        Clip::BuiltIn(name) => sound::decode(built_in(name)?),
        Clip::Own(path) => files::read_sound(path),
    };
    voice::join(parts, open)
}

/// Gives a site the recordings in `FOLDER/TAG`, each named by the id of the text that it speaks.
pub fn add_recordings(folder: &Path, site: &mut Site) -> Result<()> {
    let mut own = HashMap::new();
    for language in &site.languages {
        let texts = site.spoken_texts(language);
        for (name, path) in files::listed(&files::subfolder(folder, &language.tag), SOUND_ENDINGS) {
            files::check_is_no_output(&path)?;
            let spoken = texts.iter().find(|(id, _)| id.eq_ignore_ascii_case(&name));
            own.extend(spoken.map(|(_, text)| ((language.tag.clone(), text.clone()), path)));
        }
    }
    Arc::make_mut(&mut site.voices).own = own;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::voice::{Guide, unseen_lines};

    #[test]
    fn every_text_has_a_clip_of_its_present_words_and_they_are_under_6_mb() {
        let site = crate::desktop::site::built_in();
        let unseen = unseen_lines().map(|(id, text)| (id, text.to_owned()));
        let mut texts: Vec<_> = site.spoken_texts(&site.languages[0]).into_iter().chain(unseen).collect();
        texts.dedup();
        let mut stale = Vec::new();
        let mut wanted: Vec<_> = texts.iter().flat_map(|text| Guide::BOTH.map(|guide| (guide, text))).collect();
        wanted.retain(|&(guide, (id, _))| site.voices.has_clip(guide, id));
        for &(guide, (id, text)) in &wanted {
            let Clip::BuiltIn(name) = guide.clip(id) else { unreachable!() };
            if built_in(&name).ok().and_then(sound::title).as_ref() != Some(text) {
                stale.push(name);
            }
        }
        assert!(stale.is_empty(), "run scripts/voice/make.py for {stale:?}");
        let clips: Vec<_> = BUILT_IN.dirs().flat_map(Dir::files).collect();
        assert_eq!(clips.len(), wanted.len());
        let bytes: usize = clips.into_iter().chain(BUILT_IN.files()).map(|file| file.contents().len()).sum();
        assert!(bytes < 6_000_000, "{bytes}");
    }
}
