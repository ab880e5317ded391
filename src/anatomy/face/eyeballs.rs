//! Finds a model's own eyeballs, which ours replace.

use anyhow::{Result, ensure};
use glam::{DMat4, DVec4, Vec3};

use super::flat_eyes;
use super::roles::{is_called, names_of};
use crate::formats::gltf::{Node, Part};
use crate::rig::Pair;

const EYE_WORDS: [&str; 5] = ["eye", "iris", "sclera", "cornea", "pupil"];
/// Things round an eye that are not the eyeball.
const NOT_EYEBALLS: [&str; 7] = ["lash", "brow", "lid", "socket", "shadow", "occlusion", "tear"];
/// These count only after "eye", so that Caroline may have eyes.
const NOT_AFTER_EYE: [&str; 7] = ["glass", "wear", "line", "blend", "wet", "target", "blink"];
/// An eye is flat if it is nowhere further from a plane through its rim than this share of its radius.
const FLAT_DEPTH: f32 = 0.33;

/// In the file's own frame and units, and in either order.
pub struct Eyeballs {
    /// For flat eyes, see [`flat_eyes::globe`].
    pub spheres: [Sphere; 2],
    /// The points of both, if they are flat.
    pub discs: Option<Vec<Vec3>>,
}

#[derive(Clone, Copy)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

fn is_eyeball(name: &str) -> bool {
    let name = name.to_lowercase();
    let after_eye = name.split_once("eye").map_or("", |(_, rest)| rest);
    is_called(&name, &EYE_WORDS) && !is_called(&name, &NOT_EYEBALLS) && !is_called(after_eye, &NOT_AFTER_EYE)
}

fn has_side(name: &str) -> bool {
    let rest = name.to_lowercase().replace("eyeball", " ").replace("eye", " ");
    let mut words = rest.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| word == "l" || word == "r" || word.contains("left") || word.contains("right"))
}

/// Takes the eyeballs' triangles out of `parts`. An eyeball is known by its mesh, its material, or a node or bone that
/// carries it. `eye_names` replace the usual names.
pub fn take(parts: &mut [Part], eye_names: Option<&Pair<String>>) -> Result<Eyeballs> {
    let mut points = match eye_names {
        Some(names) => take_named(parts, |name| name == names.left || name == names.right),
        None => take_named(parts, |name| is_eyeball(name) && has_side(name)),
    };
    // A name with no side comes second, since a skin may be called Head_NoEyes.
    if points.is_empty() && eye_names.is_none() {
        points = take_named(parts, is_eyeball);
    }
    let found: Vec<&str> = parts.iter().map(Part::name).take(12).collect();
    ensure!(
        !points.is_empty(),
        "no eyes were found among its meshes ({}); name their nodes, bones or materials LeftEye and RightEye, or give --eye-nodes LEFT,RIGHT",
        found.join(", ")
    );
    let halves = halves(&points);
    Ok(match halves.each_ref().map(|half| fit_disc(half)) {
        [Some(one), Some(other)] => {
            Eyeballs { spheres: [flat_eyes::globe(one, other), flat_eyes::globe(other, one)], discs: Some(points) }
        }
        _ => Eyeballs { spheres: halves.map(|half| fit_outer_sphere(&half)), discs: None },
    })
}

/// Returns the points of the triangles that it took.
fn take_named(parts: &mut [Part], is_named: impl Fn(&str) -> bool + Copy) -> Vec<Vec3> {
    let nodes = parts[0].nodes.clone();
    let mut carriers = Node::at_or_below(&nodes, |index| is_named(&nodes[index].name));
    // A whole model may hang from a node with a name such as "Green-eyed girl".
    if parts.iter().all(|part| part.weight_on(&carriers, 0) > 0.5) {
        carriers = nodes.iter().map(|node| is_named(&node.name)).collect();
    }
    let mut points = Vec::new();
    for part in parts.iter_mut() {
        let is_whole = names_of(part).into_iter().any(is_named);
        let is_in_eye = |&vertex: &u32| is_whole || part.weight_on(&carriers, vertex as usize) > 0.9;
        let (eyes, others): (Vec<[u32; 3]>, _) =
            part.mesh.triangles.iter().partition(|corners| corners.iter().all(is_in_eye));
        points.extend(part.mesh.extract(&eyes).0.vertices.iter().map(|vertex| vertex.position));
        part.mesh.triangles = others;
    }
    points
}

/// The points that are nearer to each of the two that are furthest apart.
fn halves(points: &[Vec3]) -> [Vec<Vec3>; 2] {
    let [one, other] = furthest_apart(points).expect("there are points");
    points.iter().partition(|point| point.distance(one) < point.distance(other)).into()
}

fn furthest(points: &[Vec3], distance: impl Fn(Vec3) -> f32) -> Option<Vec3> {
    points.iter().copied().max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

fn furthest_apart(points: &[Vec3]) -> Option<[Vec3; 2]> {
    let one = furthest(points, |point| point.distance(points[0]))?;
    Some([one, furthest(points, |point| point.distance(one))?])
}

/// The sphere round some points, if they are flat.
fn fit_disc(points: &[Vec3]) -> Option<Sphere> {
    let [one, other] = furthest_apart(points)?;
    let across = |point: Vec3| (point - one).cross(other - one);
    let normal = across(furthest(points, |point| across(point).length())?).try_normalize()?;
    let radius = one.distance(other) / 2.0;
    let is_flat = points.iter().all(|point| normal.dot(point - one).abs() < FLAT_DEPTH * radius);
    let low = points.iter().copied().fold(one, Vec3::min);
    let high = points.iter().copied().fold(one, Vec3::max);
    is_flat.then_some(Sphere { centre: low.midpoint(high), radius })
}

/// An iris and a lens lie inside the ball, so the fit is made again without them.
fn fit_outer_sphere(points: &[Vec3]) -> Sphere {
    let mut sphere = fit_sphere(points);
    for _ in 0..3 {
        let outer = points.iter().filter(|point| point.distance(sphere.centre) > 0.95 * sphere.radius);
        sphere = fit_sphere(&outer.copied().collect::<Vec<_>>());
    }
    sphere
}

/// The least-squares sphere, which suits half an eyeball too.
fn fit_sphere(points: &[Vec3]) -> Sphere {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let mut normal = DMat4::ZERO;
    let mut right = DVec4::ZERO;
    for point in points {
        let point = (point - middle).as_dvec3();
        let row = (2.0 * point).extend(1.0);
        normal += DMat4::from_cols(row * row.x, row * row.y, row * row.z, row);
        right += row * point.length_squared();
    }
    let fit = (normal.inverse() * right).as_vec4();
    Sphere { centre: middle + fit.truncate(), radius: (fit.w + fit.truncate().length_squared()).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eyes_are_known_by_their_usual_names() {
        for name in
            ["LeftEye", "eye.L", "Eyeball_R", "mixamorig:LeftEye", "CC_Base_Eye", "Std_Cornea_L", "sclera_R", "Eyes"]
        {
            assert!(is_eyeball(name), "{name}");
        }
        for name in ["Head", "LeftEyelash", "eyebrow.L", "LeftArm", "eye_sockets", "Std_Eye_Occlusion_R", "Eyeglasses"]
        {
            assert!(!is_eyeball(name), "{name}");
        }
    }
}
