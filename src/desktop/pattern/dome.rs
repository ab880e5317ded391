//! The patterns on a curved screen. Places are degrees to the right of its front, and up from its base.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2};

use super::{EYE_MARKS, GREYS, LINES, Pattern};
use crate::desktop::cave::{Dome, Fit};
use crate::exhibit::draw::Painter;
use crate::scene::canvas::Align;
use crate::scene::colour::rgb;
use crate::scene::mesh::{Mesh, Vertex};
use crate::scene::{Draw, Material};
use crate::ui::paint::tag;
use crate::ui::theme::ACCENT;

const RADIUS_M: f32 = 7.0;
const QUARTERS: [&str; 4] = ["front", "right", "back", "left"];

fn facing(place_deg: Vec2) -> Quat {
    Quat::from_rotation_y(-place_deg.x.to_radians()) * Quat::from_rotation_x(place_deg.y.to_radians())
}

/// A surface there whose unit is a degree.
fn surface(place_deg: Vec2) -> Affine3A {
    Affine3A::from_quat(facing(place_deg))
        * Affine3A::from_translation(Vec3::NEG_Z)
        * Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0) * 1f32.to_radians())
}

pub fn draw(pattern: Pattern, dome: &Dome, fit: &Fit, painter: &mut Painter) {
    let sphere = |turn: Quat| {
        fit.room_from_exhibit().inverse()
            * Affine3A::from_scale_rotation_translation(Vec3::splat(RADIUS_M), turn, fit.seat_m)
    };
    let own = sphere(dome.room_from_dome());
    // The middle of a panorama's picture, or half way up a fisheye's front.
    let in_front =
        dome.room_from_dome().inverse() * dome.direction(Vec2::Y * if dome.is_fisheye() { 0.55 } else { 0.0 });
    let middle_deg = in_front.y.asin().to_degrees();
    match pattern {
        Pattern::Grid => {
            painter.add_lines(own, grid);
            // Gravity's horizon, which is level in the room however the dome is tilted.
            painter
                .add_lines(sphere(Quat::IDENTITY), |mesh| add_line(mesh, |step| vec2(2.0 * step, 0.0), 0.25, ACCENT));
            let mut label = |text: &str, place_deg: Vec2, size_deg: f32| {
                painter.add_canvas(Material::Overlay, own * surface(place_deg), |canvas| {
                    tag(canvas, text, Vec2::ZERO, size_deg, rgb(ACCENT));
                });
            };
            for (quarter, name) in (0..).zip(QUARTERS) {
                let azimuth_deg = 90.0 * quarter as f32;
                label(name, vec2(azimuth_deg, 15.0), 5.0);
                for elevation in [-60, -30, 30, 60] {
                    label(&format!("{elevation}°"), vec2(azimuth_deg + 15.0, elevation as f32), 3.0);
                }
            }
            label(&dome.name, vec2(0.0, 45.0), 5.0);
        }
        Pattern::Eyes => {
            painter
                .add_lines(own, |mesh| add_line(mesh, |step| vec2(0.0, middle_deg - 15.0 + step / 6.0), 0.3, LINES[1]));
            for (side, letter, way) in EYE_MARKS {
                let draw = painter.canvas(Material::Overlay, own * surface(vec2(22.0 * way, middle_deg)), |canvas| {
                    canvas.text(letter, Vec2::ZERO, 25.0, Align::Centre, Vec4::ONE)
                });
                painter.scene.add(Draw { eye: Some(side), ..draw });
            }
        }
        Pattern::Ramp => {
            let geometry = painter.scene.dynamic(|mesh| {
                // The steps come twice, in front and behind. An even grey over them shows up a blend.
                for step in 0..2 * GREYS {
                    let [from, to] = [step, step + 1].map(|edge| 180.0 * edge as f32 / GREYS as f32 - 90.0);
                    add_patch(mesh, [vec2(from, middle_deg - 20.0), vec2(to, middle_deg)], 0x111111 * (step % GREYS));
                    add_patch(mesh, [vec2(from, middle_deg), vec2(to, 90.0)], 0x808080);
                }
            });
            painter.scene.add(Draw::new(Material::Board, geometry, own));
        }
    }
}

fn grid(mesh: &mut Mesh) {
    let look = |degrees: i16| if degrees % 30 == 0 { (0.15, LINES[1]) } else { (0.07, LINES[0]) };
    for elevation in (-80..=80).step_by(10) {
        let (half_width_deg, colour) = look(elevation);
        add_line(mesh, |step| vec2(2.0 * step, elevation.into()), half_width_deg, colour);
    }
    for azimuth in (0..360).step_by(10) {
        let (half_width_deg, colour) = look(azimuth);
        // All of them would make a blot at the top.
        let reach = if azimuth % 90 == 0 { 1.0 } else { 80.0 / 90.0 };
        add_line(mesh, |step| vec2(azimuth.into(), reach * (step - 90.0)), half_width_deg, colour);
    }
}

/// `place_deg` is given each step from 0 to 180.
fn add_line(mesh: &mut Mesh, place_deg: impl Fn(f32) -> Vec2, half_width_deg: f32, colour: u32) {
    let points: Vec<Vec3> = (0..=180u8).map(|step| facing(place_deg(step.into())) * Vec3::NEG_Z).collect();
    mesh.add_ribbon(&points, |_| (half_width_deg.to_radians(), rgb(colour)));
}

fn add_patch(mesh: &mut Mesh, [low_deg, high_deg]: [Vec2; 2], colour: u32) {
    mesh.append(&Mesh::grid(7, 13, |column, row| {
        let place_deg = low_deg + (high_deg - low_deg) * vec2(column as f32 / 6.0, row as f32 / 12.0);
        Vertex::new(facing(place_deg) * Vec3::NEG_Z, Vec2::ZERO, rgb(colour))
    }));
}
