//! Where the muscles' labels point.

use glam::{Vec2, Vec3, Vec4};

use super::{ARC_POINTS, Course, PerPoint, Section};
use crate::lids::SCLERA_RADIUS_MM;

/// The six, and the levator.
pub type PerMuscle<T> = smallvec::SmallVec<[T; 7]>;

/// For each muscle, a point near its belly that nothing hides from `viewer`, if it has one.
pub fn label_points(muscles: &[Course], nerve: &Course, viewer: Vec3) -> PerMuscle<Option<Vec3>> {
    // Each is taken as three rows of spheres, side by side.
    const ACROSS: [f32; 3] = [0.0, -0.6, 0.6];
    let spheres = |course: &Course| -> PerPoint<[(Vec3, f32); 3]> {
        let sections = course.sections(Vec4::ONE);
        let row = |(index, section): (usize, &Section)| {
            let neighbours = &sections[index.saturating_sub(1)..sections.len().min(index + 2)];
            let gap_mm = neighbours.iter().map(|other| other.centre.distance(section.centre)).fold(2.0, f32::max);
            let radius_mm = section.half_size_mm.y.max(0.45 * section.half_size_mm.x).hypot(0.55 * gap_mm);
            ACROSS.map(|across| (section.point(Vec2::X * across), radius_mm))
        };
        sections.iter().enumerate().map(row).collect()
    };
    let all: PerMuscle<_> = muscles.iter().map(spheres).collect();
    let label_point = |(own, course): (usize, &Course)| {
        let is_seen = |point: &Vec3| {
            let line = (viewer - point).normalize();
            let hides = |&(centre, radius_mm): &(Vec3, f32)| {
                let depth_mm = (centre - point).dot(line);
                depth_mm > -0.5 * radius_mm
                    && centre.distance_squared(*point) - depth_mm * depth_mm < radius_mm * radius_mm
            };
            let mut others =
                all.iter().enumerate().filter(|&(index, _)| index != own).flat_map(|(_, rows)| rows.as_flattened());
            let is_behind_globe = point.dot(line) < 0.0 && hides(&(Vec3::ZERO, SCLERA_RADIUS_MM + 1.0));
            !is_behind_globe && !nerve.points.iter().any(|&at| hides(&(at, 2.6))) && !others.any(hides)
        };
        let belly = if course.tendon > 0.4 { course.points.len() - 9 } else { ARC_POINTS + 2 };
        let mut order: PerPoint<usize> = (1..course.points.len() - 2).collect();
        order.sort_unstable_by_key(|&index| (index.abs_diff(belly), index));
        (0..ACROSS.len()).find_map(|across| order.iter().map(|&index| all[own][index][across].0).find(is_seen))
    };
    muscles.iter().enumerate().map(label_point).collect()
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::query::{Ray, RayCast};
    use rapier3d::parry::shape::TriMesh;
    use strum::VariantArray;

    use super::super::tests::looking_at;
    use super::*;
    use crate::anatomy::eye::socket;
    use crate::rig::Side;
    use crate::rig::muscle::Muscle;
    use crate::scene::mesh::Mesh;

    #[test]
    fn a_leader_ends_on_its_own_muscle_from_every_side() {
        let eye = looking_at(0.0, 0.0).right;
        let six = Muscle::VARIANTS.iter().map(|&muscle| Course::of(muscle, Side::Right, &eye));
        let courses: Vec<Course> = six.chain([Course::levator(Side::Right, 42.0)]).collect();
        let nerve = Course::optic_nerve(&eye);
        let solid =
            |mesh: Mesh| TriMesh::new(mesh.vertices.iter().map(|vertex| vertex.position).collect(), mesh.triangles);
        let meshes = courses.iter().map(|course| Mesh::built(|mesh| course.add_strap(Vec4::ONE, mesh)));
        let fixed = [crate::anatomy::eye::globe(), Mesh::built(|mesh| nerve.add_tube(mesh)), socket::tendinous_ring()];
        let mut solids: Vec<TriMesh> = meshes.chain(fixed).map(|mesh| solid(mesh).unwrap()).collect();
        let rng = &mut fastrand::Rng::with_seed(3);
        let mut count = 0;
        let mut wrong = Vec::new();
        for _ in 0..200 {
            let viewer = 100.0 * (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize();
            solids.truncate(courses.len() + 3);
            solids.push(solid(socket::bone(viewer)).unwrap());
            for (index, point) in label_points(&courses, &nerve, viewer).into_iter().enumerate() {
                let Some(point) = point else { continue };
                let ray = Ray::new(viewer, point - viewer);
                let reach = |solid: usize| solids[solid].cast_local_ray(&ray, 2.0, true).unwrap_or(f32::MAX);
                let first = (0..solids.len()).min_by(|&one, &other| reach(one).total_cmp(&reach(other)));
                wrong.extend((first != Some(index)).then_some((index, first, viewer, point)));
                count += 1;
            }
        }
        assert!(count > 800 && wrong.is_empty(), "of {count}: {wrong:?}");
    }
}
