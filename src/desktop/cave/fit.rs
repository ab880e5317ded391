//! Finds the place, size and tilt at which the whole exhibit lands on screens that exist, and faces its viewer.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::{Calibration, Dome, Wall, Window};
use crate::exhibit::placement::{
    OUTLINE_M, Placement, SEATED_OUTLINE_M, Seating, USUAL_EYE_HEIGHT_M, VIEWING_M, Viewpoint,
};
use crate::input::Pose;

const SHRINK: f32 = 0.96;
const SHRINKS: i32 = 80;
/// Shifts of the exhibit's middle that are tried, as tangents, nearest first.
const SHIFTS: [f32; 12] = [0.0, 0.03, 0.06, 0.09, 0.12, 0.16, 0.2, 0.25, 0.3, 0.37, 0.45, 0.55];
/// From further below, the console is seen edge on, and then the viewer is under the floor.
const HIGHEST_SHIFT: f32 = 0.25;
const LOWEST_VIEWER_M: f32 = 1.0;
/// The exhibit leaves its usual stand only to be this many times as large.
const WORTH_TILTING: f32 = 1.4;
/// An audience sees it from further back, so that less of it is far to one side.
const SEATED_SIZE: f32 = 0.8;
/// Shows put their subject about this far above a dome's front edge (recalled).
const ABOVE_EDGE_DEG: f32 = 35.0;
/// For stereo, the radius that a dome is taken to have.
const DOME_M: f32 = 7.0;
const MOST_AIMS: usize = 12;

/// How the exhibit stands in a room.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub placement: Placement,
    /// Its apparent size, as a share of that in a headset.
    pub size: f32,
    /// Where it is drawn from, unless a head is tracked. It is tilted about this point.
    pub seat_m: Vec3,
    pub aim: Aim,
}

/// Where the exhibit's straight ahead is in the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub turn: Quat,
    /// How far it is then raised, in radians.
    pub pitch: f32,
    /// Whether a floor and its horizon are raised all round, so that they stay level. Only domes can do that.
    pub raises_horizon: bool,
}

/// The screens that some window shows, from one point.
struct Screens<'a> {
    eye: Vec3,
    walls: Vec<&'a Wall>,
    domes: Vec<&'a Dome>,
}

impl Aim {
    fn of(turn: Quat) -> Aim {
        Aim { turn, pitch: 0.0, raises_horizon: false }
    }

    pub fn rotation(&self) -> Quat {
        self.turn * Quat::from_rotation_x(self.pitch)
    }

    pub fn in_room(&self, direction: Vec3) -> Vec3 {
        if self.raises_horizon { self.turn * raised(direction, self.pitch) } else { self.rotation() * direction }
    }

    pub fn in_exhibit(&self, direction: Vec3) -> Vec3 {
        match self.raises_horizon {
            true => raised(self.turn.inverse() * direction, -self.pitch),
            false => self.rotation().inverse() * direction,
        }
    }
}

/// Draws all directions towards the zenith, until the horizon is at this elevation. It is the aberration of light,
/// which keeps small shapes true and level circles level.
fn raised(direction: Vec3, elevation: f32) -> Vec3 {
    let direction = direction.normalize();
    let (sine, cosine) = elevation.sin_cos();
    (direction * vec3(cosine, 1.0, cosine) + Vec3::Y * sine).normalize()
}

impl Fit {
    /// The largest that fits, up to the size that a headset shows.
    pub fn find(calibration: &Calibration) -> Option<Fit> {
        let screens = Screens::seen_from(calibration.viewer.position_m.as_vec3(), calibration);
        let is_seated = calibration.is_seated();
        let pitched = screens.headings().filter_map(|turn| screens.pitched(turn, is_seated));
        let usual = match is_seated {
            true => screens.largest(pitched.clone().collect(), is_seated),
            false => screens.largest(screens.headings().map(Aim::of).collect(), is_seated),
        };
        // A tracker or stereo needs the true viewpoint.
        let is_flat_picture = calibration.tracker.is_none() && calibration.room_windows().all(Window::is_mono);
        let tilted = || match screens.square_on().filter(|_| is_flat_picture) {
            Some(Pose { position, orientation }) => {
                Screens::seen_from(position, calibration).largest(vec![Aim::of(orientation)], is_seated)
            }
            None => screens.largest(pitched.chain(screens.facing_walls()).collect(), is_seated),
        };
        match usual {
            Some(usual) => Some(tilted().filter(|tilted| tilted.size > WORTH_TILTING * usual.size).unwrap_or(usual)),
            None => tilted(),
        }
    }

    /// At full size before the viewer, for a room where none is found.
    pub fn ahead(calibration: &Calibration) -> Fit {
        let screens = Screens::seen_from(calibration.viewer.position_m.as_vec3(), calibration);
        screens.fit(Aim::of(Quat::IDENTITY), 1.0, Vec2::ZERO, calibration.is_seated())
    }

    pub fn of(calibration: &Calibration) -> Fit {
        Fit::find(calibration).unwrap_or_else(|| Fit::ahead(calibration))
    }

    /// The exhibit's metres may be smaller than the room's.
    pub fn room_from_exhibit(&self) -> Affine3A {
        let turn = self.aim.rotation();
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.placement.room_scale),
            turn,
            self.seat_m - turn * self.seat_m,
        )
    }

    pub fn in_exhibit(&self, Pose { position, orientation }: Pose) -> Pose {
        Pose {
            position: self.room_from_exhibit().inverse().transform_point3(position),
            orientation: self.aim.rotation().inverse() * orientation,
        }
    }

    /// The head of someone who is not tracked, in the room.
    pub fn resting_head(&self) -> Pose {
        Pose { position: self.seat_m, orientation: self.aim.rotation() * Quat::from_rotation_y(self.placement.yaw) }
    }

    /// That head's, in a place with a floor.
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { head: self.in_exhibit(self.resting_head()), has_horizon: true }
    }
}

impl<'a> Screens<'a> {
    fn seen_from(eye: Vec3, calibration: &'a Calibration) -> Screens<'a> {
        let walls = calibration.lit_walls().filter(|wall| wall.distance_m(eye) > 0.0).collect();
        Screens { eye, walls, domes: calibration.lit_domes().collect() }
    }

    fn show(&self, direction: Vec3) -> bool {
        self.walls.iter().any(|wall| wall.place(self.eye, direction).is_some())
            || self.domes.iter().any(|dome| dome.place(direction).is_some())
    }

    /// Square on to a wall, to the middle of all the walls, or to a dome's front. Those nearest the room's front come
    /// first.
    fn headings(&self) -> impl Iterator<Item = Quat> + Clone {
        let mut normals: Vec<Vec3> = self.walls.iter().map(|wall| wall.axes().z_axis).collect();
        normals.push(normals.iter().sum());
        normals.extend(self.domes.is_empty().then_some(Vec3::Z));
        let upright = normals.into_iter().filter(|normal| normal.with_y(0.0).length() > 0.3);
        let of_walls = upright.map(|normal| normal.x.atan2(normal.z).to_degrees().round() as i32);
        let mut headings: Vec<i32> =
            of_walls.chain(self.domes.iter().map(|dome| -dome.turn_deg.round() as i32)).collect();
        headings.sort_by_key(|degrees| (degrees.abs(), *degrees));
        headings.dedup();
        headings.into_iter().take(MOST_AIMS).map(|degrees| Quat::from_rotation_y((degrees as f32).to_radians()))
    }

    /// As near to level as leaves room under it and over it, at this heading.
    fn pitched(&self, turn: Quat, is_seated: bool) -> Option<Aim> {
        let is_shown = |degrees: &f32| self.show(turn * Quat::from_rotation_x(degrees.to_radians()) * Vec3::NEG_Z);
        let mut shown = (-90..=90).map(|degrees| degrees as f32 + 0.01).filter(is_shown);
        let low_deg = shown.next()?;
        let high_deg = shown.next_back()?;
        let middle_deg = low_deg.midpoint(high_deg);
        let pitch_deg = 0f32.clamp(middle_deg.min(low_deg + ABOVE_EDGE_DEG), middle_deg.max(high_deg - ABOVE_EDGE_DEG));
        Some(Aim { turn, pitch: pitch_deg.to_radians(), raises_horizon: is_seated && self.walls.is_empty() })
    }

    fn middle(&self) -> Vec3 {
        self.walls.iter().map(|wall| wall.at(0.5, 0.5)).sum::<Vec3>() / self.walls.len() as f32
    }

    /// Towards the middle of all the walls, and of each.
    fn facing_walls(&self) -> impl Iterator<Item = Aim> {
        let middles = self.walls.first().map(|wall| (self.middle(), wall)).into_iter();
        let middles = middles.chain(self.walls.iter().map(|wall| (wall.at(0.5, 0.5), wall)));
        middles.take(MOST_AIMS).map(|(middle, wall)| Aim::of(facing(middle - self.eye, wall)))
    }

    /// Where the walls are all in one plane: a head that is as far from their middle as the viewer, and square on to it.
    /// Nobody sees a raised flat picture as askew, so it is drawn from there, as a cinema's is.
    fn square_on(&self) -> Option<Pose> {
        let first = self.walls.first().filter(|_| self.domes.is_empty())?;
        let corners = || self.walls.iter().flat_map(|wall| wall.corners());
        let is_flat = corners().all(|corner| first.distance_m(corner).abs() < 0.02 * first.size_m().x);
        let normal = first.axes().z_axis;
        let position = self.middle() + normal * self.middle().distance(self.eye);
        is_flat.then(|| Pose { position, orientation: facing(-normal, first) })
    }

    fn largest(&self, aims: Vec<Aim>, is_seated: bool) -> Option<Fit> {
        let (outline, whole_size) =
            if is_seated { (&SEATED_OUTLINE_M[..], SEATED_SIZE) } else { (&OUTLINE_M[..], 1.0) };
        let shifts = shifts_nearest_first();
        for size in (0..SHRINKS).map(|shrinks| whole_size * SHRINK.powi(shrinks)) {
            for &aim in &aims {
                for &shift in shifts.iter().filter(|shift| shift.y * VIEWING_M / size < LOWEST_VIEWER_M) {
                    // The exhibit looks the same from the viewpoint at any distance, so try it with its middle 1 m away.
                    let towards = |point: Vec3| shift.extend(-1.0) + (point + Vec3::Z * VIEWING_M) * size / VIEWING_M;
                    if outline.iter().all(|&point| self.show(aim.in_room(towards(point)))) {
                        return Some(self.fit(aim, size, shift, is_seated));
                    }
                }
            }
        }
        None
    }

    fn fit(&self, mut aim: Aim, size: f32, shift: Vec2, is_seated: bool) -> Fit {
        // Stereo is most comfortable at the screen itself, so the exhibit stands there. For a visitor it is never
        // enlarged.
        let furthest_m = if is_seated { DOME_M } else { VIEWING_M / size };
        let depths_m = self.walls.iter().filter_map(|wall| wall.depth(self.eye, aim.rotation() * shift.extend(-1.0)));
        let scale = if size == 1.0 { 1.0 } else { size * depths_m.fold(furthest_m, f32::min) / VIEWING_M };

        // An upright exhibit keeps the room's own axes, and any floor.
        let is_upright = (aim.rotation() * Vec3::Y).y > 0.99999 && !is_seated;
        let back = aim.rotation() * Vec3::Z;
        let yaw = if is_upright { back.x.atan2(back.z) } else { 0.0 };
        if is_upright {
            aim = Aim::of(Quat::IDENTITY);
        }
        let viewer = self.eye / scale;
        let eyes = viewer + Quat::from_rotation_y(yaw) * (shift.extend(-1.0) / size + Vec3::Z) * VIEWING_M;
        let on_real_floor = is_upright && (1.0..2.2).contains(&eyes.y);
        let placement = Placement {
            eyes,
            yaw,
            eye_height_m: if on_real_floor { eyes.y } else { USUAL_EYE_HEIGHT_M },
            room_scale: scale,
            walls_deg: Some((1.3 * size).atan().to_degrees()),
            seating: is_seated.then_some(Seating { viewer, pitch: aim.pitch, raises_horizon: aim.raises_horizon }),
            ..Placement::default()
        };
        Fit { placement, size, seat_m: self.eye, aim }
    }
}

/// Upright, or on a floor or a ceiling the same way up as its picture.
fn facing(direction: Vec3, wall: &Wall) -> Quat {
    let up = if wall.is_level() { wall.axes().y_axis } else { Vec3::Y };
    let back = -direction.normalize_or(Vec3::NEG_Z);
    let right = up.cross(back).normalize_or(Vec3::X);
    Quat::from_mat3(&glam::Mat3::from_cols(right, back.cross(right), back))
}

fn shifts_nearest_first() -> Vec<Vec2> {
    // Zero would otherwise come twice.
    let both_ways = || SHIFTS.into_iter().flat_map(|shift| [shift, -shift]).skip(1);
    let mut shifts = Vec::new();
    for x in both_ways() {
        for y in both_ways().filter(|&y| y <= HIGHEST_SHIFT) {
            shifts.push(Vec2::new(x, y));
        }
    }
    shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    shifts
}
