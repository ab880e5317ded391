//! Draws text and shapes on a flat surface, with y down.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};
use serde::{Deserialize, Serialize};

use super::mesh::{Mesh, Vertex, transform_vertices};
use super::text::{LINE_EM, TextLayout, Typesetter};
use super::{Draw, Material, Rect, Scene};

/// The `uv` of a shape. A glyph's is its place in the atlas, in texels, which multisampling can carry below zero.
const NO_GLYPH: Vec2 = Vec2::splat(-2000.0);
/// How far below a line's middle its baseline is.
const BASELINE_EM: f32 = 0.34;
/// Text that does not fit is made smaller by this factor, up to so many times.
const SHRINK: f32 = 0.95;
const MOST_SHRINKS: i32 = 40;

static QUARTER_CIRCLE: LazyLock<[Vec2; 6]> =
    LazyLock::new(|| std::array::from_fn(|step| Vec2::from_angle(FRAC_PI_2 * step as f32 / 5.0)));

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Align {
    /// Of a line's width.
    fn share(self) -> f32 {
        match self {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        }
    }
}

pub struct Canvas<'a> {
    mesh: &'a mut Mesh,
    pub typesetter: &'a mut Typesetter,
}

impl<'a> Canvas<'a> {
    pub fn on(mesh: &'a mut Mesh, typesetter: &'a mut Typesetter) -> Canvas<'a> {
        Canvas { mesh, typesetter }
    }

    /// What `paint` adds lies this far behind the surface.
    pub fn behind(&mut self, depth: f32, paint: impl FnOnce(&mut Canvas)) {
        let first = self.mesh.vertices.len();
        paint(self);
        transform_vertices(&mut self.mesh.vertices[first..], Affine3A::from_translation(Vec3::Z * depth));
    }

    /// One draw of whatever `paint` puts on a surface.
    pub fn draw(
        scene: &mut Scene,
        typesetter: &mut Typesetter,
        material: Material,
        room_from_surface: Affine3A,
        paint: impl FnOnce(&mut Canvas),
    ) -> Draw {
        let geometry = scene.dynamic(|mesh| paint(&mut Canvas::on(mesh, typesetter)));
        Draw::new(material, geometry, room_from_surface).one_sided()
    }

    /// A convex shape, given clockwise as it is seen.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Vec4) {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.vertices.extend(corners.into_iter().map(|corner| Vertex::new(corner.extend(0.0), NO_GLYPH, colour)));
        self.mesh.triangles.extend((first + 2..self.mesh.vertices.len() as u32).map(|index| [first, index, index - 1]));
    }

    /// A band from left to right, given by pairs of upper and lower points.
    pub fn band(&mut self, pairs: impl IntoIterator<Item = [Vec2; 2]>, colour: Vec4) {
        let first = self.mesh.vertices.len() as u32;
        for pair in pairs {
            self.mesh.vertices.extend(pair.map(|point| Vertex::new(point.extend(0.0), NO_GLYPH, colour)));
        }
        for next in (first + 2..self.mesh.vertices.len() as u32).step_by(2) {
            self.mesh.add_quad([next - 2, next - 1, next + 1, next]);
        }
    }

    pub fn rounded(&mut self, rect: Rect, radius: f32, colour: Vec4) {
        self.polygon(outline(rect, radius), colour);
    }

    /// What lies between two rounded rectangles.
    pub fn frame(&mut self, inner: Rect, inner_radius: f32, outer: Rect, outer_radius: f32, colour: Vec4) {
        let pairs = || outline(outer, outer_radius).zip(outline(inner, inner_radius)).map(<[Vec2; 2]>::from);
        self.band(pairs().chain(pairs().take(1)), colour);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Vec4) {
        self.rounded(Rect::around(centre, Vec2::splat(radius)), radius, colour);
    }

    /// A disc that fades to nothing at its rim.
    pub fn soft_disc(&mut self, centre: Vec2, radius: f32, colour: Vec4) {
        let first = self.mesh.vertices.len();
        self.polygon(std::iter::once(centre).chain(circle(centre, radius, 12)), colour.with_w(0.0));
        self.mesh.vertices[first].colour = colour.into();
    }

    /// The same, drawn out into a line. Each end has its own radius and colour.
    pub fn soft_line(&mut self, ends: [(Vec2, f32, Vec4); 2]) {
        let first = self.mesh.vertices.len();
        let along = (ends[1].0 - ends[0].0).normalize_or(Vec2::X);
        for ((centre, radius, colour), outwards) in ends.into_iter().zip([-along, along]) {
            let rim = (-2..=2).map(|step| centre + radius * Vec2::from_angle(step as f32 * TAU / 8.0).rotate(outwards));
            let middle = self.mesh.vertices.len();
            self.polygon(std::iter::once(centre).chain(rim), colour.with_w(0.0));
            self.mesh.vertices[middle].colour = colour.into();
        }
        let sides = [[0, 7, 5], [0, 6, 7], [6, 1, 11], [6, 0, 1]];
        self.mesh.triangles.extend(sides.map(|corners| corners.map(|corner| first as u32 + corner)));
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Vec4) {
        self.line(circle(centre, radius, 48), width, colour);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: Vec4) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        for to in points {
            // Each piece runs on a little, to fill the joints.
            let along = (to - from).normalize_or(Vec2::X) * width / 2.0;
            let start = from - 0.5 * along;
            let end = to + 0.5 * along;
            let across = along.perp();
            self.polygon([start - across, end - across, end + across, start + across], colour);
            from = to;
        }
    }

    pub fn dashes(&mut self, from: Vec2, to: Vec2, width: f32, colour: Vec4) {
        const SPACING_WIDTHS: f32 = 9.0;
        let count = (from.distance(to) / (SPACING_WIDTHS * width)).min(500.0);
        for dash in 0..count.ceil() as u16 {
            self.line(
                [0.0, 0.5].map(|along| from.lerp(to, ((f32::from(dash) + along) / count).min(1.0))),
                width,
                colour,
            );
        }
    }

    /// Unwrapped text whose lines are centred on `at.y`. `size` is that of its em.
    pub fn text(&mut self, text: &str, at: Vec2, size: f32, align: Align, colour: Vec4) {
        let layout = self.typesetter.layout(text, None);
        self.glyphs(&layout, at, size, align, colour);
    }

    /// The same, for text that has been laid out.
    pub fn glyphs(&mut self, layout: &TextLayout, at: Vec2, size: f32, align: Align, colour: Vec4) {
        let first_baseline = BASELINE_EM - LINE_EM * (layout.lines.len() as f32 - 1.0) / 2.0;
        for (row, line) in layout.lines.iter().enumerate() {
            let origin = at + size * vec2(-align.share() * line.width, first_baseline + LINE_EM * row as f32);
            for glyph in self.typesetter.glyphs(layout, line) {
                let first = self.mesh.vertices.len() as u32;
                let vertex = |(x, y)| {
                    let position = origin + size * glyph.quad.at(x, y);
                    Vertex::new(position.extend(0.0), glyph.texels.at(x, y), colour)
                };
                self.mesh.vertices.extend([(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(vertex));
                self.mesh.add_quad([first, first + 1, first + 2, first + 3]);
            }
        }
    }

    /// Text within a rectangle: on more lines if it needs them, and made smaller only if it must be.
    pub fn text_in(&mut self, text: &str, rect: Rect, size: f32, align: Align, colour: Vec4) {
        let at = rect.at(align.share(), 0.5);
        let unwrapped = self.typesetter.layout(text, None);
        if unwrapped.lines.len() <= 1 && size * unwrapped.width <= rect.size.x {
            return self.glyphs(&unwrapped, at, size, align, colour);
        }
        for shrinks in 0..MOST_SHRINKS {
            let size = size * SHRINK.powi(shrinks);
            let layout = self.typesetter.layout(text, Some(rect.size.x / size));
            // The last line's descent may hang out a little.
            let height = size * LINE_EM * (layout.lines.len() as f32 - 0.1);
            if size * layout.width <= rect.size.x && height <= rect.size.y {
                return self.glyphs(&layout, at, size, align, colour);
            }
            if shrinks == 0 {
                self.typesetter.overflowing.push(text.into());
            }
        }
    }
}

/// Of a rounded rectangle, clockwise.
fn outline(rect: Rect, radius: f32) -> impl Iterator<Item = Vec2> {
    let radius = radius.min(rect.size.min_element() / 2.0);
    let inner = rect.grown(-radius);
    let centres = [inner.at(1.0, 1.0), inner.at(0.0, 1.0), inner.at(0.0, 0.0), inner.at(1.0, 0.0)];
    (0..4).flat_map(move |quarter| {
        let start = radius * [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][quarter];
        QUARTER_CIRCLE.iter().map(move |turn| centres[quarter] + turn.rotate(start))
    })
}

/// The first point comes again at the end.
fn circle(centre: Vec2, radius: f32, sides: u32) -> impl Iterator<Item = Vec2> {
    (0..=sides).map(move |step| centre + radius * Vec2::from_angle(TAU * step as f32 / sides as f32))
}
