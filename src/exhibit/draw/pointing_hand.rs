//! A flat sign of a hand, with its forefinger up.

use glam::{Vec2, Vec4, vec2};

use crate::scene::Rect;
use crate::scene::canvas::Canvas;
use crate::scene::colour::rgb;
use crate::ui::theme::RECESS;

/// From the fingertip: the forefinger, three folded ones and the palm, each with its corners' radius.
const HAND: [(Rect, f32); 5] = [
    (Rect::new(-0.85, -0.6, 1.7, 7.0), 0.85),
    (Rect::new(0.85, 2.6, 1.6, 4.0), 0.8),
    (Rect::new(2.45, 3.0, 1.6, 4.0), 0.8),
    (Rect::new(4.05, 3.6, 1.45, 4.0), 0.72),
    (Rect::new(-0.85, 4.9, 6.35, 5.0), 2.0),
];
const THUMB: [Vec2; 2] = [vec2(-2.3, 5.3), vec2(0.3, 8.3)];

/// At a `scale` of 1 it is about 10 high.
pub fn paint(canvas: &mut Canvas, tip: Vec2, scale: f32, colour: Vec4) {
    for (edge, colour) in [(0.3, rgb(RECESS)), (-0.1, colour)] {
        for (Rect { corner, size }, radius) in HAND {
            let piece = Rect { corner: tip + scale * corner, size: scale * size };
            canvas.rounded(piece.grown(scale * edge), scale * (radius + edge), colour);
        }
        let thumb = THUMB.map(|end| tip + scale * end);
        canvas.line(thumb, scale * (1.7 + 2.0 * edge), colour);
        canvas.disc(thumb[0] + scale * vec2(-0.25, -0.3), scale * (0.85 + edge), colour);
    }
}
