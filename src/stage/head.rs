//! The head and its eyes.

use glam::{Affine3A, DQuat, Vec3, Vec3Swizzles, Vec4, vec4};

use super::Stage;
use crate::anatomy::eye::textures::iris_colours;
use crate::anatomy::face::{SPACING_MM, hair, skin_colour, wet};
use crate::exhibit::Snapshot;
use crate::lids::{CORNEA_APEX_MM, MARGIN_POINTS, Margin};
use crate::mesh::rgb;
use crate::render::{Draw, Material, Scene};
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Condition, Side};

/// Navarro's iris lies 3.6 mm behind the apex.
pub const IRIS_PLANE_MM: f32 = CORNEA_APEX_MM - 3.6;
const GHOST_OPACITY: f32 = 0.05;

impl Snapshot {
    /// From the face's own mesh, which is scaled to the subject's spacing of the eyes.
    pub fn room_from_face(&self) -> Affine3A {
        self.room_from_head()
            * Affine3A::from_scale(Vec3::splat((self.settings.subject.pupil_distance_mm / SPACING_MM) as f32))
    }
}

impl Stage {
    pub(super) fn head(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        self.face.pose(&snapshot.state);
        let (face, room_from_face, viewing) = (&self.face, snapshot.room_from_face(), &snapshot.settings.viewing);
        let solidity = 1.0 - viewing.skin_fade as f32;
        let material = if solidity < 1.0 { Material::FadedSkin } else { Material::Skin };
        let tone = if face.painted { Vec4::ONE } else { skin_colour(viewing.skin_tone) }
            .with_w(GHOST_OPACITY + (1.0 - GHOST_OPACITY) * solidity.powi(2));
        let lines = Side::BOTH.map(|side| {
            let units = snapshot.state.eyes[side].expression;
            glam::dvec4(units.au1, units.au2, units.au4, units.au44.max(0.5 * units.au7)).as_vec4()
        });
        for patch in &face.patches {
            for geometry in [scene.pass(|mesh| face.add_moving(patch, mesh)), (&patch.still).into()] {
                let skin = Draw::new(material, geometry, room_from_face).coloured(tone).with(&lines).one_sided();
                scene.add(Draw { textures: [patch.texture.clone(), Some(self.pores.clone())], ..skin });
            }
        }

        let hair = |geometry, placed, colour| {
            Draw::new(Material::Ribbon, geometry, placed).coloured(rgb(colour).with_w(solidity)).with(&[Vec4::X])
        };
        let brows = scene.pass(|mesh| hair::add_brows(mesh, &face.brows, &face.skin));
        scene.add(hair(brows, room_from_face, 0x2a1c14));
        for side in Side::BOTH {
            let (margins, room_from_socket) =
                (face.margins(side, &snapshot.state), room_from_face * face.head_from_socket(side));
            scene.add(self.globe(
                snapshot,
                side,
                room_from_face * face.head_from_globe(side, &snapshot.state),
                Some((&margins, solidity)),
            ));
            if solidity > 0.5 {
                scene.add(
                    Draw::new(Material::Solid, &face.caruncles[side], room_from_socket)
                        .with(&[vec4(0.3, 0.0, 0.6, 0.0)])
                        .one_sided(),
                );
                let tears = scene.pass(|mesh| wet::add_tear_line(mesh, &margins));
                scene.add(
                    Draw::new(Material::Glass, tears, room_from_socket)
                        .coloured(rgb(0x7a4038).with_w(0.2))
                        .with(&[vec4(0.0, 1.2, 0.12, 0.0)]),
                );
            }
            if solidity < 1.0 {
                self.muscles(snapshot, side, room_from_socket, scene);
            }
            let lashes = scene.pass(|mesh| hair::add_lashes(mesh, side, &margins));
            scene.add(hair(lashes, room_from_socket, 0x1a120e));
        }
    }

    /// A whole eyeball, with the margins of any lids and how much they shade it.
    pub(super) fn globe(
        &self,
        snapshot: &Snapshot,
        side: Side,
        room_from_globe: Affine3A,
        lids: Option<(&[Margin; 2], f32)>,
    ) -> Draw {
        let (eye, conditions) = (&snapshot.state.eyes[side], &snapshot.settings.subject.conditions[side]);
        let [stroma, pigment] = iris_colours(snapshot.settings.viewing.iris);
        let [cloud, unevenness] =
            [Condition::Cataract, Condition::ArgyllRobertson].map(|condition| conditions.degree(condition) as f32);
        let mut values = [Vec4::X; 9];
        values[..4].copy_from_slice(&[
            vec4((eye.pupil_mm / PUPIL_MAGNIFICATION / 2.0) as f32, IRIS_PLANE_MM, cloud, unevenness),
            stroma,
            pigment,
            Vec4::from(DQuat::from_array(eye.rotation).as_quat()),
        ]);
        if let Some((margins, shade)) = lids {
            let corners = [0, MARGIN_POINTS - 1].map(|index| margins[0][index][0].normalize().x);
            values[4] = vec4(corners[0], corners[1], shade, 0.0);
            for (lid, sample) in (0..2).flat_map(|lid| (0..8).map(move |sample| (lid, sample))) {
                let x = corners[0] + (corners[1] - corners[0]) * sample as f32 / 7.0;
                let nearest = margins[lid]
                    .iter()
                    .map(|[inner, _]| inner.normalize())
                    .min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
                values[5 + 2 * lid + sample / 4][sample % 4] = nearest.map_or(0.0, |point| point.yz().normalize().x);
            }
        }
        Draw::new(Material::Eye, &self.globe, room_from_globe)
            .with(&values)
            .textured(&self.iris)
            .textured(&self.sclera)
            .one_sided()
    }
}
