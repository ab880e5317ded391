//! The names round the large eye, and the plaque under it. Places are centimetres from the eye's
//! centre, on an upright surface that faces the visitor, with y down.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::Stage;
use super::font::Font;
use super::guides::focus_range_m;
use super::pen::{ACCENT, Pen, RECESS, ink};
use crate::exhibit::panels::{Rect, Tone};
use crate::exhibit::{EXAGGERATION, Snapshot};
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};

pub const TEXT_CM: f32 = 5.4;
/// Longer names take two lines.
const LABEL_EMS: f32 = 6.0;
const GAP_CM: f32 = 4.0;
const ROW_CM: f32 = 49.0;
const PLAQUE: Rect = Rect::new(-61.0, 57.0, 128.0, 26.0);

pub struct Label {
    pub text: String,
    /// In the room.
    pub anchor: Vec3,
}

/// The middle of each label: half go in a row above and half below, each as near to its anchor as
/// its neighbours allow.
pub fn arrange(font: &Font, labels: &[(&str, Vec2)], size_cm: f32) -> Vec<Vec2> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by(|&a, &b| labels[a].1.y.total_cmp(&labels[b].1.y));
    let mut middles = vec![Vec2::ZERO; labels.len()];
    let (above, below) = order.split_at_mut(labels.len().div_ceil(2));
    for (row, y) in [(above, -ROW_CM), (below, ROW_CM)] {
        row.sort_by(|&a, &b| labels[a].1.x.total_cmp(&labels[b].1.x));
        let mut edge = f32::MIN;
        for &index in row.iter() {
            let half = (size_cm * font.width(labels[index].0) + GAP_CM) / 2.0;
            middles[index] = vec2(labels[index].1.x.max(-ROW_CM + 22.0).max(edge + half), y);
            edge = middles[index].x + half;
        }
        let drift = row.iter().map(|&index| middles[index].x - labels[index].1.x.max(-ROW_CM + 22.0)).sum::<f32>()
            / row.len() as f32;
        row.iter().for_each(|&index| middles[index].x -= drift);
    }
    middles
}

impl Stage {
    pub(super) fn labels(&self, snapshot: &Snapshot, labels: &[Label], scene: &mut Scene) {
        let surface = snapshot.placement.room_from_eye_stand() * Affine3A::from_scale(vec3(0.01, -0.01, -0.01));
        let labels = if snapshot.settings.viewing.labels { labels } else { &[] };
        let size_cm = TEXT_CM * snapshot.text_scale();
        let texts = Vec::from_iter(labels.iter().map(|label| self.font.wrapped(&label.text, LABEL_EMS)));
        let anchors: Vec<(&str, Vec2)> = labels
            .iter()
            .zip(&texts)
            .map(|(label, text)| (&**text, surface.inverse().transform_point3(label.anchor).truncate()))
            .collect();
        let middles = arrange(&self.font, &anchors, size_cm);
        let pointed = snapshot.pointers.iter().flatten().find_map(|pointer| pointer.part);

        let leaders = scene.pass(|mesh| {
            for ((label, middle), text) in labels.iter().zip(&middles).zip(&texts) {
                let start = surface.transform_point3(
                    (*middle - Vec2::Y * middle.y.signum() * (0.2 + 0.55 * text.lines().count() as f32) * size_cm)
                        .extend(0.0),
                );
                mesh.add_ribbon(&[start, label.anchor], |_| (0.0009, ink(Tone::Plain).with_w(0.75)));
            }
        });
        scene.add(Draw::new(Material::Leader, leaders, Affine3A::IDENTITY));
        let names = self.font.sketch(scene, Material::Flat, surface, |pen| {
            texts
                .iter()
                .zip(&middles)
                .for_each(|(text, middle)| pen.text(text, *middle, size_cm, 0.5, ink(Tone::Plain)))
        });
        scene.add(names);

        // It grows from its upper outer corner.
        let surface = surface
            * Affine3A::from_translation((PLAQUE.corner * (1.0 - snapshot.text_scale())).extend(0.0))
            * Affine3A::from_scale(Vec3::splat(snapshot.text_scale()));
        self.board(scene, surface, PLAQUE);
        let words = self.font.sketch(scene, Material::Flat, surface, |pen| {
            let line = |top_cm, height_cm| {
                Rect::new(PLAQUE.corner.x + 3.0, PLAQUE.corner.y + top_cm, PLAQUE.size.x - 6.0, height_cm)
            };
            let lines = [line(2.5, 8.0), line(12.0, 12.5)];
            match pointed.map(|(part, _)| snapshot.words.name_and_about("part", part)) {
                Some((name, about)) => {
                    pen.text_in(name, lines[0], 1.2 * TEXT_CM, 0.5, rgb(ACCENT));
                    pen.text_in(about, lines[1], TEXT_CM, 0.5, ink(Tone::Plain));
                }
                None => plaque(pen, lines, snapshot),
            }
        });
        scene.add(words.on_board());
    }
}

fn plaque(pen: &mut Pen, [top, bottom]: [Rect; 2], snapshot: &Snapshot) {
    let (viewing, words) = (&snapshot.settings.viewing, &snapshot.words);
    if viewing.shows_orbit() {
        pen.text_in(words.say("muscles-glow"), top, TEXT_CM, 0.5, ink(Tone::Plain));
        pen.text_in(words.say("muscles-hint"), bottom, TEXT_CM, 0.5, ink(Tone::Quiet));
        return;
    }
    let (cornea_d, whole_d) = snapshot.interior().optics.powers_d();
    let share = (cornea_d / whole_d) as f32;
    let (lens, cornea) = (
        words.fill("lens-power", &[("power", &(whole_d - cornea_d).round())]),
        words.fill("cornea-power", &[("power", &cornea_d.round()), ("share", &(100.0 * share).round())]),
    );
    // The bar's two parts are to scale, as far as their words allow.
    let join = (1.0 - share).clamp(0.3, 0.36);
    for (part, colour, text) in [
        (top.columns(0.0, join - 0.005), ink(Tone::Lens), lens),
        (top.columns(join + 0.005, 1.0), rgb(0xa5dcf2), cornea),
    ] {
        pen.rounded(part, 1.5, colour);
        pen.text_in(&text, part, TEXT_CM, 0.5, rgb(RECESS));
    }
    let (note, colour) = match viewing.focus_range.then(|| focus_range_m(&snapshot.settings.subject)) {
        _ if viewing.exaggerate => (words.fill("exaggerated", &[("times", &EXAGGERATION)]), rgb(ACCENT)),
        Some(Some([near, far])) => (
            words.fill("focus-range", &[("near", &words.distance(near)), ("far", &words.distance(far))]),
            ink(Tone::Plain),
        ),
        Some(None) => (words.say("no-focus").into(), ink(Tone::Plain)),
        None => (words.say("relaxed-lens").into(), ink(Tone::Quiet)),
    };
    pen.text_in(&note, bottom, TEXT_CM, 0.5, colour);
}
