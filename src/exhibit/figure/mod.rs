//! Whole people, as the avatar creator and the pub show them.

pub mod body;
pub mod draw;
pub mod posture;

use super::state::Exhibit;
use crate::formats::avatar::Avatar;

/// Makes an avatar the exhibit's subject, so that the large eye and the readings are theirs.
pub fn take_as_subject(avatar: &Avatar, exhibit: &mut Exhibit) {
    let settings = &mut exhibit.settings;
    settings.subject = avatar.subject();
    settings.viewing.iris = Some(avatar.iris);
    settings.object_shown = false;
    settings.set_mood(avatar.mood);
}
