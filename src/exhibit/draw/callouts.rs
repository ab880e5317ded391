//! Words that point to a place in a station's own room.

use glam::{Affine3A, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::painter::{Painter, billboard};
use crate::exhibit::readouts::Response;
use crate::exhibit::state::Exhibit;
use crate::formats::language::Phrase;
use crate::scene::colour::rgb;
use crate::scene::material::Ribbon;
use crate::scene::{Draw, Material};
use crate::ui::paint::laid_out_pill;
use crate::ui::theme::{RECESS, Tone};

/// Longer words take two lines.
pub const WIDEST_EM: f32 = 11.0;

pub type PerCallout<T> = SmallVec<[T; 16]>;
pub type Callouts = PerCallout<Callout>;

pub struct Callout {
    pub text: Phrase,
    /// In the room: what it points to, and where its words are.
    pub anchor: Vec3,
    pub place: Vec3,
    pub tone: Tone,
    /// Whether it tells of a change, and so is filled with its colour.
    pub is_lit: bool,
}

impl Callout {
    pub fn new(text: &str, [anchor, place]: [Vec3; 2]) -> Callout {
        Callout { text: text.into(), anchor, place, tone: Tone::Plain, is_lit: false }
    }

    /// While its part changes, it says how.
    pub fn telling(self, response: Response, exhibit: &Exhibit) -> Callout {
        let change = response.change(exhibit).filter(|change| change.strength > 0.5);
        let text = change.map_or(self.text, |change| exhibit.language.text(response.verb(change.is_rising)).into());
        Callout { text, tone: response.tone(), is_lit: change.is_some(), ..self }
    }

    /// Of its words and of its pill.
    pub fn colours(&self) -> [Vec4; 2] {
        if self.is_lit { [rgb(RECESS), self.tone.colour()] } else { [self.tone.colour(), rgb(RECESS)] }
    }
}

pub fn draw(painter: &mut Painter, callouts: &[Callout]) {
    let viewer = painter.viewer;
    // The words stand well clear of the surfaces round them.
    let place = |callout: &Callout| callout.place.lerp(viewer, 0.25);
    let leaders = painter.scene.dynamic(|mesh| {
        for callout in callouts {
            let half_width_m = 0.0009 * callout.anchor.distance(viewer);
            mesh.add_ribbon(&[place(callout), callout.anchor], |_| (half_width_m, callout.tone.colour()));
        }
    });
    painter.scene.add(Draw::new(Material::Ribbon(Ribbon::LINE), leaders, Affine3A::IDENTITY));
    let size_deg = 1.2 * painter.tag_deg();
    for callout in callouts {
        let layout = painter.typesetter.layout(&callout.text, Some(WIDEST_EM));
        let [ink, fill] = callout.colours();
        painter.add_flat(billboard(place(callout), viewer), |canvas| {
            laid_out_pill(canvas, &layout, Vec2::ZERO, size_deg, ink, fill);
        });
    }
}
