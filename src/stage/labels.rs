//! The names round the large eye, and the plaque under it. Places are centimetres from the eye's
//! centre, on an upright surface that faces the visitor, with y down.

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::Stage;
use super::font::Font;
use super::guides::{distance_text, focus_range_m};
use super::pen::{ACCENT, Pen, RECESS, ink};
use crate::exhibit::panels::{Rect, Tone};
use crate::exhibit::{EXAGGERATION, Snapshot};
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};

pub const TEXT_CM: f32 = 4.9;
const GAP_CM: f32 = 5.0;
const ROW_CM: f32 = 49.0;
const PLAQUE: Rect = Rect::new(-58.0, 56.0, 120.0, 24.0);

pub struct Label {
    pub text: String,
    /// In the room.
    pub anchor: Vec3,
}

/// The middle of each label: half go in a row above and half below, each as near to its anchor as
/// its neighbours allow.
pub fn arrange(font: &Font, labels: &[(&str, Vec2)]) -> Vec<Vec2> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by(|&a, &b| labels[a].1.y.total_cmp(&labels[b].1.y));
    let mut middles = vec![Vec2::ZERO; labels.len()];
    let (above, below) = order.split_at_mut(labels.len().div_ceil(2));
    for (row, y) in [(above, -ROW_CM), (below, ROW_CM)] {
        row.sort_by(|&a, &b| labels[a].1.x.total_cmp(&labels[b].1.x));
        let mut edge = f32::MIN;
        for &index in row.iter() {
            let half = (TEXT_CM * font.width(labels[index].0) + GAP_CM) / 2.0;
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
        let anchors: Vec<(&str, Vec2)> = labels
            .iter()
            .map(|label| (&*label.text, surface.inverse().transform_point3(label.anchor).truncate()))
            .collect();
        let middles = arrange(&self.font, &anchors);
        let pointed = snapshot.pointers.iter().flatten().find_map(|pointer| pointer.part);

        let leaders = scene.pass(|mesh| {
            for (label, middle) in labels.iter().zip(&middles) {
                let start =
                    surface.transform_point3((*middle - Vec2::Y * middle.y.signum() * 0.75 * TEXT_CM).extend(0.0));
                mesh.add_ribbon(&[start, label.anchor], |_| (0.0009, ink(Tone::Plain).with_w(0.75)));
            }
        });
        scene.add(Draw::new(Material::Leader, leaders, Affine3A::IDENTITY));
        self.board(scene, surface, PLAQUE);
        let words = self.font.sketch(scene, Material::Flat, surface, |pen| {
            labels
                .iter()
                .zip(&middles)
                .for_each(|(label, middle)| pen.text(&label.text, *middle, TEXT_CM, 0.5, ink(Tone::Plain)));
            let lines = [0.0, 1.0].map(|line| {
                Rect::new(PLAQUE.corner.x + 4.0, PLAQUE.corner.y + 3.0 + 10.0 * line, PLAQUE.size.x - 8.0, 8.0)
            });
            match pointed {
                Some((part, _)) => {
                    pen.text_in(part.words().0, lines[0], 1.2 * TEXT_CM, 0.5, rgb(ACCENT));
                    pen.text_in(part.words().1, lines[1], TEXT_CM, 0.5, ink(Tone::Plain));
                }
                None => plaque(pen, lines, snapshot),
            }
        });
        scene.add(words);
    }
}

fn plaque(pen: &mut Pen, [top, bottom]: [Rect; 2], snapshot: &Snapshot) {
    let viewing = &snapshot.settings.viewing;
    if viewing.shows_orbit() {
        pen.text_in("The right eye's muscles glow as they pull", top, TEXT_CM, 0.5, ink(Tone::Plain));
        pen.text_in("Move the object, or take hold of the head and turn it", bottom, TEXT_CM, 0.5, ink(Tone::Quiet));
        return;
    }
    let (cornea_d, whole_d) = snapshot.interior().optics.powers_d();
    let share = (cornea_d / whole_d) as f32;
    for (part, colour, text) in [
        (top.columns(0.0, 0.995 - share), ink(Tone::Lens), format!("Lens {:.0} D", whole_d - cornea_d)),
        (
            top.columns(1.005 - share, 1.0),
            rgb(0xa5dcf2),
            format!("Cornea {cornea_d:.0} D: {:.0}% of the power", 100.0 * share),
        ),
    ] {
        pen.rounded(part, 1.5, colour);
        pen.text_in(&text, part, TEXT_CM, 0.5, rgb(RECESS));
    }
    let (note, colour) = match focus_range_m(&snapshot.settings.subject) {
        _ if viewing.exaggerate => (format!("The lens's change is exaggerated {EXAGGERATION} times"), rgb(ACCENT)),
        Some([near, far]) if viewing.focus_range => {
            (format!("It can focus from {} to {}", distance_text(near), distance_text(far)), ink(Tone::Plain))
        }
        None if viewing.focus_range => ("It cannot focus at any distance".into(), ink(Tone::Plain)),
        _ => ("The dashed outline is the relaxed lens".into(), ink(Tone::Quiet)),
    };
    pen.text_in(&note, bottom, TEXT_CM, 0.5, colour);
}
