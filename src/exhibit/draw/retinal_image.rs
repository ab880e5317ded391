//! The object's picture at the back of the cut eye.

use std::sync::Arc;

use glam::{Affine3A, DVec2, FloatExt, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::painter::Painter;
use super::rays::Source;
use crate::anatomy::eye::from_optics;
use crate::anatomy::eye::interior::Interior;
use crate::exhibit::prop::{OBJECT_M, Piece, Prop};
use crate::maths::smoothstep;
use crate::rig::optics::RETINA_RADIUS_MM;
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::texture::Texture;
use crate::scene::{Draw, Material, Scene};

/// Its size in texels, and on the object.
const SPRITE_TEXELS: usize = 48;
const SPRITE_M: f32 = 1.1 * OBJECT_M;
/// The copies of it that make a blur, with the least detail and with the most.
const COPIES: [f32; 2] = [10.0, 24.0];
/// Between these radii of the blur patch, as shares of the picture's width, the sharp picture gives way to them.
const BLURRED_SHARE: [f32; 2] = [0.016, 0.035];
/// The picture is drawn larger than life, and its blur keeps pace with that up to this many times.
const GREATEST_BLUR_GAIN: f32 = 3.0;
/// In a cut eye half of the picture has no wall to lie on, and would seem to stick out behind. So it stands off the
/// retina by this share of its width.
const LIFT: f32 = 0.13;
const SURROUND: u32 = 0xdcecf4;

/// The object, in the two forms that are laid on the retina. Both are bowls, which scaling alone fits to any eye.
#[derive(Clone)]
pub struct RetinalImage {
    /// One for each of the object's pieces: coarse, and fine.
    sharp: [Vec<Arc<Mesh>>; 2],
    /// A small flat picture, since a blur takes too many copies for the whole model.
    sprite: Arc<Texture>,
    sprite_mesh: Mesh,
    /// The light from round it, without which it is orange on orange.
    surround: Arc<Mesh>,
}

impl RetinalImage {
    pub fn new(levels @ [_, object]: [&Prop; 2]) -> RetinalImage {
        let sheet = Mesh::grid(5, 5, |column, row| {
            let uv = vec2(column as f32, row as f32) / 4.0;
            Vertex::new(((uv - 0.5) * SPRITE_M).extend(0.0), uv, Vec4::ONE)
        });
        let disc = Mesh::grid(4, 25, |ring, spoke| {
            let (share, opacity) = [(0.0, 0.8), (0.45, 0.8), (0.62, 0.6), (0.85, 0.0)][ring];
            let place = Vec2::from_angle(spoke as f32 / 24.0 * std::f32::consts::TAU) * share * OBJECT_M;
            Vertex::new(place.extend(0.0), Vec2::ZERO, rgb(SURROUND).with_w(opacity))
        });
        let in_bowl = |piece: &Piece| pressed_into_bowl((*piece.mesh).clone()).into();
        RetinalImage {
            surround: pressed_into_bowl(disc).into(),
            sharp: levels.map(|level| level.pieces.iter().map(in_bowl).collect()),
            sprite: sprite(object).into(),
            sprite_mesh: pressed_into_bowl(sheet),
        }
    }

    pub fn preload(&self, scene: &mut Scene) {
        scene.preloaded_meshes.extend(self.sharp.iter().flatten().chain([&self.surround]).cloned());
        scene.preloaded_textures.push(self.sprite.clone());
    }
}

fn pressed_into_bowl(mut mesh: Mesh) -> Mesh {
    for vertex in &mut mesh.vertices {
        vertex.position.z = vertex.position.truncate().length_squared();
    }
    mesh
}

/// The mean colour of points that are strewn evenly over the object, as it is seen along Z.
fn sprite(object: &Prop) -> Texture {
    const POINTS: f32 = 40_000.0;
    let triangles = || {
        object.pieces.iter().flat_map(|piece| {
            let corners = |triangle: &[u32; 3]| triangle.map(|index| piece.mesh.vertices[index as usize]);
            piece.mesh.triangles.iter().map(move |triangle| (piece, corners(triangle)))
        })
    };
    let area = |[a, b, c]: [Vertex; 3]| (b.position - a.position).cross(c.position - a.position).z.abs();
    let whole_area: f32 = triangles().map(|(_, corners)| area(corners)).sum();
    let texel = |uv: Vec2| {
        let place = (uv * SPRITE_TEXELS as f32).as_usizevec2().min(glam::USizeVec2::splat(SPRITE_TEXELS - 1));
        place.y * SPRITE_TEXELS + place.x
    };
    let rng = &mut fastrand::Rng::with_seed(0);
    let mut sums = vec![Vec4::ZERO; SPRITE_TEXELS * SPRITE_TEXELS];
    for (piece, corners @ [a, b, c]) in triangles() {
        for _ in 0..(POINTS * area(corners) / whole_area + rng.f32()) as usize {
            let (along, across) = (rng.f32().sqrt(), rng.f32());
            let position = a.position.lerp(b.position.lerp(c.position, across), along);
            let uv = a.uv.lerp(b.uv.lerp(c.uv, across), along);
            let albedo = piece.material.albedo.as_ref().map_or(Vec4::ONE, |albedo| albedo.at(uv));
            sums[texel(0.5 + position.truncate() / SPRITE_M)] += (albedo * Vec4::from(a.colour)).with_w(1.0);
        }
    }
    Texture::bake(SPRITE_TEXELS as u32, SPRITE_TEXELS as u32, true, |uv| sums[texel(uv)] / sums[texel(uv)].w.max(1.0))
}

/// Upside down, and smeared over the blur patch that the traced rays make.
pub fn draw(painter: &mut Painter, interior: &Interior, source: Source, is_cut: bool) {
    let exhibit = painter.exhibit;
    let object = &painter.assets.object;
    let image = &painter.assets.retinal_image;
    let landing = |up: f64, in_stop: DVec2| {
        let path = interior.optics.trace_through(source.point(exhibit, up), in_stop)?;
        path.points.last().copied().map(from_optics)
    };
    let Some(top) = landing(1.0, DVec2::ZERO) else { return };
    let scale = 2.0 * top.y / object.height;
    let width_mm = OBJECT_M * scale.abs();
    let depth_mm = interior.depth_mm();
    let bowl_mm = scale * scale * depth_mm / (2.0 * RETINA_RADIUS_MM.powi(2) as f32);
    let lift_mm = 0.12 + f32::from(is_cut) * LIFT * width_mm;
    let on_retina =
        Affine3A::from_translation(Vec3::Z * (lift_mm - depth_mm)) * Affine3A::from_scale(vec3(scale, scale, bowl_mm));
    // Edge on, it would look like a second lens.
    if source == Source::Unseen {
        let surround =
            Draw::new(Material::Picture { albedo: None }, &image.surround, exhibit.room_from_eye() * on_retina);
        painter.scene.add(surround.coloured(Vec4::ONE.with_w(if is_cut { 0.5 } else { 0.85 })));
    }

    let gain = (source.point(exhibit, 1.0).y as f32 / (500.0 * object.height)).clamp(1.0, GREATEST_BLUR_GAIN);
    let in_patch = |in_stop: DVec2| Some(landing(0.0, in_stop)? * vec3(gain, gain, 1.0));
    let patch_mm = in_patch(DVec2::Y * 0.99).map_or(0.0, |rim| rim.truncate().length());
    let blur = smoothstep(BLURRED_SHARE[0], BLURRED_SHARE[1], patch_mm / width_mm);
    if blur > 0.0 {
        let copies = COPIES[0].lerp(COPIES[1], painter.detail).round();
        let smear = painter.scene.dynamic(|mesh| {
            for copy in 0..copies as u8 {
                // From the rim inwards, since the last ones laid count for most.
                let in_stop = Vec2::from_angle(2.4 * f32::from(copy)) * (1.0 - (f32::from(copy) + 0.5) / copies).sqrt();
                let Some(landed) = in_patch(in_stop.as_dvec2()) else { continue };
                let turn = Affine3A::from_quat(Quat::from_rotation_arc(Vec3::NEG_Z, landed.normalize()));
                let first = mesh.vertices.len();
                mesh.append(&image.sprite_mesh);
                for vertex in &mut mesh.vertices[first..] {
                    vertex.position = (turn * on_retina).transform_point3(vertex.position);
                }
            }
        });
        let material = Material::Picture { albedo: Some(image.sprite.clone()) };
        let opacity = 1.0 - 0.12f32.powf(copies.recip());
        painter
            .scene
            .add(Draw::new(material, smear, exhibit.room_from_eye()).coloured(Vec4::splat(1.2).with_w(opacity)));
    }
    let sharp = &image.sharp[usize::from(painter.is_fine())];
    for (piece, mesh) in object.pieces.iter().zip(sharp).filter(|_| blur < 1.0) {
        let material = Material::Picture { albedo: piece.material.albedo.clone() };
        let colour = Vec4::splat(1.2).with_w(0.9 * (1.0 - blur));
        painter.scene.add(Draw::new(material, mesh, exhibit.room_from_eye() * on_retina).coloured(colour));
    }
}
