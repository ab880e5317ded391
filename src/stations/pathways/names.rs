//! The names round the glass head.

use glam::{Vec3, vec2, vec3};

use super::Pathways;
use super::paths::{Path, Pathway, along_cortex_mm};
use super::shapes::{CAROTID_MM, Curve, LUNG_MM, in_head};
use super::stage::{STAGE_M, room_from_stage};
use crate::exhibit::Exhibit;
use crate::exhibit::draw::callouts::{Callout, Callouts, PerCallout};
use crate::formats::language::Phrase;
use crate::rig::{Pair, Side};
use crate::ui::theme::Tone;

const MARKED_DEG: f64 = 10.0;
const FIELD_DEG: f64 = 90.0;
/// In the head frame, on the left.
const INITIAL_MM: Vec3 = vec3(54.0, -4.0, 14.0);

struct Name {
    text: Phrase,
    /// On the stage.
    places: Pair<Vec3>,
    /// The one that it must point to, if either.
    side: Option<Side>,
    is_cut: bool,
    tone: Tone,
}

impl Name {
    /// For a column that is to the left (-1) or the right (1).
    fn anchor(&self, across: f32) -> Vec3 {
        let is_left_nearer = (self.places.left.x - self.places.right.x) * across > 0.0;
        self.places[self.side.unwrap_or(if is_left_nearer { Side::Left } else { Side::Right })]
    }
}

/// The left and the right. A name that must point to one side goes there, and the rest make the two even.
fn columns(mut names: PerCallout<Name>) -> [PerCallout<Name>; 2] {
    let middle =
        names.iter().map(|name| name.anchor(-1.0).x.midpoint(name.anchor(1.0).x)).sum::<f32>() / names.len() as f32;
    names.sort_by(|a, b| b.places.right.y.total_cmp(&a.places.right.y));
    names.sort_by_key(|name| name.side.is_none());
    let mut columns = [PerCallout::new(), PerCallout::new()];
    for name in names {
        let is_on_right = name.side.map_or(columns[1].len() < columns[0].len(), |side| name.places[side].x > middle);
        columns[usize::from(is_on_right)].push(name);
    }
    columns
}

impl Pathways {
    /// In a column on each side, in the order of their heights. The name of a cut path is lit, and points to the cut.
    pub fn name_parts(&self, exhibit: &Exhibit) -> Callouts {
        let room_from_stage = room_from_stage(exhibit);
        // They keep clear of the fields, and of the eyes.
        let [top, bottom] = match self.pathway {
            Pathway::Light | Pathway::Near => [0.4, -0.12],
            Pathway::Sympathetic => [0.4, -0.3],
            Pathway::Gaze | Pathway::Sight => [0.16, -0.27],
        };
        let mut callouts: Callouts = self.initials(exhibit).collect();
        for (mut column, across) in columns(self.names(exhibit)).into_iter().zip([-1.0, 1.0]) {
            column.sort_by(|a, b| b.anchor(across).y.total_cmp(&a.anchor(across).y));
            for (index, name) in column.iter().enumerate() {
                let down = (index as f32 + 0.5) / column.len() as f32;
                let place = vec2(0.38 * across, top + (bottom - top) * down) * STAGE_M;
                let ends =
                    [name.anchor(across), place.extend(0.0)].map(|point| room_from_stage.transform_point3(point));
                let tone = if name.is_cut { Tone::Lens } else { name.tone };
                callouts.push(Callout { is_lit: name.is_cut, tone, ..Callout::new(&name.text, ends) });
            }
        }
        callouts
    }

    /// Beside each eye. The fields have names of their own, and from the side one eye hides the other.
    fn initials(&self, exhibit: &Exhibit) -> impl Iterator<Item = Callout> {
        let is_wanted = !matches!(self.pathway, Pathway::Sight | Pathway::Sympathetic);
        Side::BOTH.into_iter().filter(move |_| is_wanted).map(move |side| {
            let place = self.room_from_model(exhibit).transform_point3(INITIAL_MM * vec3(side.sign() as f32, 1.0, 1.0));
            Callout { tone: Tone::Quiet, ..Callout::new(exhibit.language.name("initial", side.id()), [place; 2]) }
        })
    }

    fn names(&self, exhibit: &Exhibit) -> PerCallout<Name> {
        let language = &exhibit.language;
        let stage_from_model = room_from_stage(exhibit).inverse() * self.room_from_model(exhibit);
        let is_working = |path, side| self.is_working(path, side, exhibit);
        let name = |text: &str, place_mm: &dyn Fn(Side) -> Vec3| Name {
            text: text.into(),
            places: Pair::from_fn(|side| stage_from_model.transform_point3(place_mm(side))),
            // From the side, the right is the nearer.
            side: (self.pathway == Pathway::Sympathetic).then_some(Side::Right),
            is_cut: false,
            tone: Tone::Plain,
        };
        let on_path = |text: &str, path: Path, place: &dyn Fn(&Curve) -> Vec3| {
            let name = name(text, &|side| place(Curve::of(path, side)));
            let is_alone = |&side: &Side| is_working(path, side) && !is_working(path, side.other());
            let working = Side::BOTH.into_iter().find(is_alone).filter(|_| self.pathway == Pathway::Gaze);
            Name { side: working.or(name.side), tone: path.tone().unwrap_or(Tone::Plain), ..name }
        };
        let mut names = PerCallout::new();
        for path in self.shown(exhibit).filter(|path| path.is_named()) {
            let cut = self.cut_side(path, exhibit);
            let place = |curve: &Curve| {
                if cut.is_some() { curve.middle() } else { curve.at(path.named_at() * curve.length_mm) }
            };
            let name = on_path(language.name("path", path), path, &place);
            names.push(Name { side: cut.or(name.side), is_cut: cut.is_some(), ..name });
        }
        for &(message, path) in self.pathway.nuclei() {
            names.push(on_path(language.text(message), path, &|curve| curve.points[0]));
        }
        if self.pathway == Pathway::Sympathetic {
            for (message, [x, y, z, _]) in [("organ-lung", LUNG_MM[3]), ("organ-carotid", CAROTID_MM[1])] {
                names.push(name(language.text(message), &|side| in_head(vec3(x, y, z), side)));
            }
        }
        if self.pathway == Pathway::Sight {
            // The cortex is folded, and so is shorter than it measures.
            let share = 1.0 - (along_cortex_mm(MARKED_DEG) / along_cortex_mm(FIELD_DEG)) as f32;
            let text = language.format("cortex-mark", &[("angle", &language.measure(MARKED_DEG, 0, "°"))]);
            names.push(on_path(&text, Path::VisualCortex, &|cortex| cortex.at(share * cortex.length_mm)));
        }
        names
    }
}
