//! Draws text and shapes on a flat surface, with y down.

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec4, vec2};

use super::font::{Font, SOLID};
use crate::exhibit::panels::{Rect, Tone};
use crate::mesh::{Mesh, Vertex, rgb};
use crate::render::{Draw, Material, Scene};

/// From one line to the next, in ems.
const LINE: f32 = 1.08;
static QUARTER_CIRCLE: LazyLock<[Vec2; 6]> =
    LazyLock::new(|| std::array::from_fn(|step| Vec2::from_angle(FRAC_PI_2 * step as f32 / 5.0)));

pub const BOARD: u32 = 0x121a26;
pub const RECESS: u32 = 0x0b111a;
pub const CONTROL: u32 = 0x27354a;
pub const HOVERED: u32 = 0x3d5270;
pub const ACCENT: u32 = 0xffc45c;

pub fn ink(tone: Tone) -> Vec4 {
    rgb(match tone {
        Tone::Plain => 0xf2f5fa,
        Tone::Quiet => 0xa9b8cc,
        Tone::Vergence => 0xffb85c,
        Tone::Pupil => 0x62d6ff,
        Tone::Lens => 0xff8fb0,
    })
}

pub struct Pen<'a> {
    pub mesh: &'a mut Mesh,
    pub font: &'a Font,
}

impl Font {
    /// One draw of whatever `sketch` puts on a surface.
    pub fn sketch(
        &self,
        scene: &mut Scene,
        material: Material,
        room_from_surface: Affine3A,
        sketch: impl FnOnce(&mut Pen),
    ) -> Draw {
        let geometry = scene.pass(|mesh| sketch(&mut Pen { mesh, font: self }));
        Draw::new(material, geometry, room_from_surface).textured(&self.atlas).one_sided()
    }
}

impl Pen<'_> {
    /// A convex shape, given clockwise as it is seen.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Vec4) {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.vertices.extend(corners.into_iter().map(|corner| Vertex::new(corner.extend(0.0), SOLID, colour)));
        self.mesh.triangles.extend((first + 2..self.mesh.vertices.len() as u32).map(|index| [first, index, index - 1]));
    }

    /// A band from left to right, given by pairs of upper and lower points.
    pub fn band(&mut self, pairs: impl IntoIterator<Item = [Vec2; 2]>, colour: Vec4) {
        let first = self.mesh.vertices.len() as u32;
        for [upper, lower] in pairs {
            let vertex = |point: Vec2| Vertex::new(point.extend(0.0), SOLID, colour);
            self.mesh.vertices.extend([vertex(upper), vertex(lower)]);
        }
        for next in (first + 2..self.mesh.vertices.len() as u32).step_by(2) {
            self.mesh.add_quad([next - 2, next - 1, next + 1, next]);
        }
    }

    pub fn rounded(&mut self, rect: Rect, radius: f32, colour: Vec4) {
        let radius = radius.min(rect.size.min_element() / 2.0);
        let inner = rect.grown(-radius);
        let centres = [inner.at(1.0, 1.0), inner.at(0.0, 1.0), inner.at(0.0, 0.0), inner.at(1.0, 0.0)];
        let arc = |quarter: usize| {
            let start = radius * [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][quarter];
            QUARTER_CIRCLE.iter().map(move |turn| centres[quarter] + turn.rotate(start))
        };
        self.polygon((0..4).flat_map(arc), colour);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Vec4) {
        self.rounded(Rect { corner: centre, size: Vec2::ZERO }.grown(radius), radius, colour);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: Vec4) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        for to in points {
            // Each piece runs on a little, to fill the joints.
            let along = (to - from).normalize_or(Vec2::X) * width / 2.0;
            let (start, end, across) = (from - 0.5 * along, to + 0.5 * along, along.perp());
            self.polygon([start - across, end - across, end + across, start + across], colour);
            from = to;
        }
    }

    /// Lines centred on `at.y`; `align` is 0 for text that starts at `at.x`, and 1 for text that ends there.
    pub fn text(&mut self, text: &str, at: Vec2, size: f32, align: f32, colour: Vec4) {
        let first_baseline = 0.34 - LINE * (text.lines().count() as f32 - 1.0) / 2.0;
        for (row, line) in text.lines().enumerate() {
            let mut pen = at + size * vec2(-align * self.font.width(line), first_baseline + LINE * row as f32);
            for glyph in self.font.glyphs(line) {
                if glyph.corners[0] == glyph.corners[1] {
                    pen.x += size * glyph.advance;
                    continue;
                }
                let first = self.mesh.vertices.len() as u32;
                self.mesh.vertices.extend([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| {
                    Vertex::new(
                        (pen + size * vec2(glyph.corners[x].x, glyph.corners[y].y)).extend(0.0),
                        vec2(glyph.uvs[x].x, glyph.uvs[y].y),
                        colour,
                    )
                }));
                self.mesh.add_quad([first, first + 1, first + 2, first + 3]);
                pen.x += size * glyph.advance;
            }
        }
    }

    /// Text within a rectangle: on more lines if it needs them, and made smaller only if it must be.
    pub fn text_in(&mut self, text: &str, rect: Rect, size: f32, align: f32, colour: Vec4) {
        if !text.contains('\n') && size * self.font.width(text) <= rect.size.x {
            return self.text(text, rect.at(align, 0.5), size, align, colour);
        }
        let sizes = (0..40).map(|shrinks| size * 0.95f32.powi(shrinks));
        let layouts = sizes.map(|size| (size, self.font.wrapped(text, rect.size.x / size)));
        let fits = |(size, lines): &(f32, String)| {
            size * self.font.width(lines) <= rect.size.x
                && size * LINE * (lines.lines().count() as f32 - 0.1) <= rect.size.y
        };
        let fitting = layouts.into_iter().find(fits);
        if fitting.as_ref().is_none_or(|(fitted, _)| *fitted < size) {
            self.font.misfits.borrow_mut().push(text.into());
        }
        if let Some((fitted, lines)) = fitting {
            self.text(&lines, rect.at(align, 0.5), fitted, align, colour);
        }
    }

    /// A disc that fades to nothing at its rim.
    pub fn glow(&mut self, centre: Vec2, radius: f32, colour: Vec4) {
        let first = self.mesh.vertices.len();
        let rim = (0..=12).map(|step| centre + radius * Vec2::from_angle(step as f32 * FRAC_PI_2 / 3.0));
        self.polygon(std::iter::once(centre).chain(rim), colour.with_w(0.0));
        self.mesh.vertices[first].colour = colour.into();
    }

    /// Text on a dark pill, readable against anything.
    pub fn tag(&mut self, text: &str, centre: Vec2, size: f32, colour: Vec4) {
        let half = size * vec2(self.font.width(text) / 2.0 + 0.45, 0.2 + 0.54 * text.lines().count() as f32);
        self.rounded(Rect { corner: centre - half, size: 2.0 * half }, 0.7 * size, rgb(RECESS).with_w(0.82));
        self.text(text, centre, size, 0.5, colour);
    }
}

/// A surface at `position` that faces `viewer`, whose unit is one degree as seen from there.
pub fn facing(position: glam::Vec3, viewer: glam::Vec3) -> Affine3A {
    let pose = crate::input::Pose::looking(position, position - viewer);
    let scale = position.distance(viewer).max(0.25) * 1f32.to_radians();
    pose.affine() * Affine3A::from_scale(glam::vec3(scale, -scale, -scale))
}
