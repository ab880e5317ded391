//! The right eye's picture of the world, at its true size and blur, for a visitor who stands inside it.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, DQuat, DVec2, DVec3, FloatExt, Mat2, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::painter::Painter;
use crate::anatomy::eye::interior::Interior;
use crate::anatomy::eye::retina::DISC_SIZE_MM;
use crate::anatomy::eye::{from_optics, to_optics};
use crate::anatomy::textures;
use crate::exhibit::object::room_from_object;
use crate::exhibit::prop::OBJECT_M;
use crate::exhibit::state::Exhibit;
use crate::input::Pose;
use crate::rig::Side;
use crate::rig::optics::Optics;
use crate::scene::colour::rgb;
use crate::scene::material::{Projection, ProjectionMaterial};
use crate::scene::texture::Texture;
use crate::scene::{Draw, FewDraws, Material, Sight, View};
use crate::ui::theme::RECESS;

pub static LANDSCAPE: LazyLock<Arc<Texture>> = LazyLock::new(|| textures::meadow().into());

/// The picture's scale is taken from a ray at this tangent to the axis.
const SCALE_TANGENT: f64 = 0.15;
/// Its blur is taken from rays at this share of the pupil's radius, which have the defocus and little aberration.
const INNER_ZONE: f64 = 0.2;
const FAR_MM: f64 = 1e6;
/// From the eye's centre to where the object is seen from, which is its nodal point.
const NODE_M: f32 = 0.0058;
/// Half of the field that the eye's own view has at least, across and up, as tangents. While the gaze is held, the
/// first is widened to take in the blind spot.
const HALF_FIELD: Vec2 = Vec2::new(0.26, 0.2);
const WIDENED: f32 = 0.4;
/// Samples of each blur, with the least detail and with the most.
const TAPS: [f32; 2] = [3.0, 12.0];
/// A blur of this radius, in radians, gets them all.
const WIDE_BLUR: f32 = 0.012;

/// How the traced rays make a picture on a plane across the eye.
pub struct Plane {
    /// Millimetres of the picture for each unit of the tangent of a direction.
    scale_mm: f32,
    z_mm: f32,
    optics: Optics,
}

impl Plane {
    pub fn new(interior: &Interior, z_mm: f32) -> Plane {
        let mut plane = Plane { scale_mm: 1.0, z_mm, optics: interior.optics };
        let source = DVec3::new(0.0, -SCALE_TANGENT, -1.0) * FAR_MM;
        plane.scale_mm = (plane.landing(source, DVec2::ZERO).y / SCALE_TANGENT as f32).max(0.1);
        plane
    }

    pub fn at_retina(interior: &Interior) -> Plane {
        Plane::new(interior, -interior.depth_mm())
    }

    fn landing(&self, source: DVec3, in_stop: DVec2) -> Vec2 {
        let depth_mm = to_optics(Vec3::Z * self.z_mm).z;
        let path = self.optics.trace_through(source, in_stop);
        path.map_or(Vec2::ZERO, |path| from_optics(path.last.at_depth(depth_mm)).xy())
    }

    /// From the unit disc to the patch, in radians, over which the light of a point at this distance is spread.
    pub fn blur(&self, distance_mm: f64) -> Mat2 {
        let spread = |way: DVec2| self.landing(DVec3::NEG_Z * distance_mm, INNER_ZONE * way) / INNER_ZONE as f32;
        Mat2::from_cols(spread(DVec2::X), spread(DVec2::Y)) / self.scale_mm
    }

    /// The direction from which light comes to a point of the eye.
    fn towards_source(&self, point_mm: Vec3) -> Vec3 {
        (Vec3::Z * (self.z_mm + self.scale_mm) - point_mm).normalize()
    }

    /// For a surface that is in the eye's frame.
    pub fn material(&self, painter: &Painter) -> ProjectionMaterial {
        let exhibit = painter.exhibit;
        let object_mm = object_in_eye(exhibit);
        let blurs = [FAR_MM, 1000.0 * exhibit.settings.object_m.length().max(0.03)].map(|mm| self.blur(mm));
        let widest = blurs.iter().map(|blur| blur.x_axis.length().max(blur.y_axis.length())).fold(0.0, f32::max);
        let values = Projection {
            landscape_turn: (exhibit.settings.head_turn().as_quat() * eye_turn(exhibit)).into(),
            object_turn: (object_turn(exhibit).inverse() * eye_turn(exhibit)).into(),
            landscape_blur: blurs[0].to_cols_array(),
            object_blur: blurs[1].to_cols_array(),
            blind_spot: [0.0; 4],
            node_z: self.z_mm + self.scale_mm,
            depth_scale: 1.0,
            object_field: if exhibit.settings.object_shown { object_field(object_mm.length() / 1000.0) } else { 0.0 },
            taps: (TAPS[0].lerp(TAPS[1], painter.detail) * (widest / WIDE_BLUR).min(1.0)).ceil().max(1.0),
        };
        ProjectionMaterial { values, landscape: LANDSCAPE.clone() }
    }
}

fn eye_turn(exhibit: &Exhibit) -> Quat {
    DQuat::from_array(exhibit.state.eyes.right.rotation).as_quat()
}

/// In the head frame, the upright turn that takes +Z to the object.
fn object_turn(exhibit: &Exhibit) -> Quat {
    let towards =
        (exhibit.settings.object_m.as_vec3() - exhibit.settings.eye_centre_m(Side::Right)).normalize_or(Vec3::Z);
    Pose::looking(Vec3::ZERO, -towards).orientation
}

/// In the eye's millimetres.
pub fn object_in_eye(exhibit: &Exhibit) -> Vec3 {
    1000.0
        * (eye_turn(exhibit).inverse()
            * (exhibit.settings.object_m.as_vec3() - exhibit.settings.eye_centre_m(Side::Right)))
}

/// The tangent of half of a view that holds the whole object.
fn object_field(distance_m: f32) -> f32 {
    0.75 * OBJECT_M / (distance_m - NODE_M).max(0.02)
}

/// Asks for the rendering of the object that every projection samples.
pub fn request_object(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let room_from_head = exhibit.room_from_head();
    let turn = object_turn(exhibit);
    let view = View::fitting(
        room_from_head.transform_point3(exhibit.settings.eye_centre_m(Side::Right) + turn * Vec3::Z * NODE_M),
        room_from_head.to_scale_rotation_translation().1 * turn * Quat::from_rotation_y(PI),
        Vec2::splat(object_field(object_in_eye(exhibit).length() / 1000.0)),
        1.0,
    );
    let object = super::object::draws(painter, room_from_object(exhibit), 0.35);
    painter.scene.sight =
        Some(Sight { views: [view; 2], object_views: [view; 2], scale: 1.0, room: FewDraws::new(), object });
}

/// The direction that the optic disc cannot see, in the eye's frame, and its radius in radians.
pub fn blind_spot(interior: &Interior) -> Vec4 {
    let retina = Plane::at_retina(interior);
    retina.towards_source(interior.disc_mm()).extend(DISC_SIZE_MM.element_sum() / 4.0 / retina.scale_mm)
}

/// Whether the middle of the object's picture is on the disc.
pub fn is_in_blind_spot(exhibit: &Exhibit) -> bool {
    let spot = blind_spot(&exhibit.interior());
    object_in_eye(exhibit).normalize_or_zero().distance(spot.truncate()) < 0.5 * spot.w
}

/// What the eye sees, the right way up, on a rectangle about the origin.
pub fn draw_view(painter: &mut Painter, room_from_picture: Affine3A, size: Vec2) {
    request_object(painter);
    let interior = painter.exhibit.interior();
    let mut material = Plane::at_retina(&interior).material(painter);
    material.values.blind_spot = blind_spot(&interior).into();
    material.values.node_z = 1.0;
    let holds_gaze = painter.exhibit.settings.holds_gaze;
    let per_tangent = (size / 2.0 / if holds_gaze { HALF_FIELD.with_x(WIDENED) } else { HALF_FIELD }).min_element();
    let geometry = painter.scene.dynamic(|mesh| {
        for vertex in mesh.add_rectangle(size / 2.0 / per_tangent) {
            vertex.exposure = Vec2::X;
        }
    });
    let upright = room_from_picture * Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0) * per_tangent);
    painter.scene.add(Draw::new(Material::Projection(material), geometry, upright));
    if holds_gaze {
        painter.add_canvas(Material::Overlay, upright, |canvas| {
            for arm in [Vec2::X, Vec2::Y] {
                canvas.line([-0.022 * arm, 0.022 * arm], 0.007, rgb(RECESS));
            }
        });
    }
}
