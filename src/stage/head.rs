//! A head and its eyes: the exhibit's own, or an avatar's.

use glam::{Affine3A, DQuat, Vec3, Vec3Swizzles, Vec4, vec4};

use super::Stage;
use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{SPACING_MM, skin_colour, wet};
use crate::controls::IrisColour;
use crate::exhibit::Snapshot;
use crate::lids::{CORNEA_APEX_MM, MARGIN_POINTS, Margin};
use crate::mesh::rgb;
use crate::render::{Draw, Material, Placed, Scene};
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Condition, Conditions, Pair, Side, State};
use crate::tavern::avatar::Photo;

/// Navarro's iris lies 3.6 mm behind the apex.
pub const IRIS_PLANE_MM: f32 = CORNEA_APEX_MM - 3.6;
const GHOST_OPACITY: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    Fine,
    /// An eighth of the triangles, and few hairs.
    Coarse,
}

pub struct Looks<'a> {
    pub state: &'a State,
    pub conditions: Pair<Conditions>,
    pub iris: IrisColour,
    pub skin: Vec4,
    pub brows: Vec4,
    pub photo: Option<&'a Photo>,
    /// As in a [`Posture`](crate::tavern::posture::Posture).
    pub mouth: Vec3,
    /// Under 1, the skin fades.
    pub solidity: f32,
    pub clip: Vec4,
    pub quality: Quality,
}

impl Snapshot {
    /// From the face's own mesh, which is scaled to the subject's spacing of the eyes.
    pub fn room_from_face(&self) -> Affine3A {
        self.room_from_head()
            * Affine3A::from_scale(Vec3::splat((self.settings.subject.pupil_distance_mm / SPACING_MM) as f32))
    }
}

impl Stage {
    pub(super) fn subjects_looks<'a>(&self, snapshot: &'a Snapshot) -> Looks<'a> {
        let viewing = &snapshot.settings.viewing;
        Looks {
            state: &snapshot.state,
            conditions: snapshot.settings.subject.conditions,
            iris: viewing.iris,
            skin: if self.fine.face.painted { Vec4::ONE } else { skin_colour(viewing.skin_tone) },
            brows: rgb(0x2a1c14),
            photo: None,
            mouth: Vec3::ZERO,
            solidity: 1.0 - viewing.skin_fade as f32,
            clip: Vec4::W,
            quality: if self.detail > 0.0 || !self.is_built_in { Quality::Fine } else { Quality::Coarse },
        }
    }

    pub(super) fn head(&mut self, snapshot: &Snapshot, scene: &mut Scene) {
        let (looks, room_from_face) = (self.subjects_looks(snapshot), snapshot.room_from_face());
        self.face(&looks, room_from_face, scene);
        for side in Side::BOTH.into_iter().filter(|_| looks.solidity < 1.0) {
            self.muscles(snapshot, side, room_from_face * self.fine.face.head_from_socket(side), scene);
        }
    }

    pub(super) fn face(&mut self, looks: &Looks, room_from_face: Affine3A, scene: &mut Scene) {
        let (is_fine, solidity) = (looks.quality == Quality::Fine, looks.solidity);
        if is_fine { &mut self.fine.face } else { &mut self.coarse_face }.pose(looks.state);
        let face = if is_fine { &self.fine.face } else { &self.coarse_face };
        let material = if solidity < 1.0 { Material::FadedSkin } else { Material::Skin };
        let tone = looks.skin.with_w(GHOST_OPACITY + (1.0 - GHOST_OPACITY) * solidity.powi(2));
        let [left, right] = Side::BOTH.map(|side| {
            let units = looks.state.eyes[side].expression;
            glam::dvec4(units.au1, units.au2, units.au4, units.au44.max(0.5 * units.au7)).as_vec4()
        });
        let mapping = looks.photo.map_or(glam::Affine2::IDENTITY, Photo::picture_from_face);
        let values = [
            left,
            right,
            looks.mouth.extend(f32::from(looks.photo.is_some())),
            mapping.matrix2.to_cols_array().into(),
            mapping.translation.extend(0.0).extend(0.0),
        ];
        for patch in face.patches() {
            let texture = looks.photo.map(|photo| &photo.picture.0).or(patch.texture.as_ref());
            for geometry in [scene.pass(|mesh| patch.add_moving(&face.skin, mesh)), (&patch.still).into()] {
                let skin = Draw::new(material, geometry, room_from_face)
                    .coloured(tone)
                    .with(&values)
                    .clipped(looks.clip)
                    .one_sided();
                scene.add(Draw { textures: [texture.cloned(), Some(self.fine.pores.clone())], ..skin });
            }
        }

        // Fewer hairs are drawn thicker, to the same weight.
        let thinning = if is_fine { 1 } else { 4 };
        let hairy = |material, mesh, placed, colour: Vec4| {
            Draw::new(material, mesh, placed).coloured(colour.with_w(solidity)).with(&[Vec4::X])
        };
        let bent = |hair: Hair| Placed::new(hair.bend(), hair.colour);
        let [long, short] = &self.strands;
        let needs_brows = looks.photo.is_none() && !face.painted;
        if needs_brows && is_fine && !face.is_expressive() {
            scene.add(hairy(Material::Ribbon, &face.resting_brows, room_from_face, looks.brows));
        } else if needs_brows {
            scene.add_copies(
                hairy(Material::Hair, short, room_from_face, looks.brows),
                hair::brows(&face.brows, &face.skin, thinning).map(bent),
            );
        }
        for side in Side::BOTH {
            let (margins, room_from_socket) =
                (face.margins(side, looks.state), room_from_face * face.head_from_socket(side));
            scene.add(self.globe(
                looks,
                side,
                room_from_face * face.head_from_globe(side, looks.state),
                Some(&margins),
            ));
            if solidity > 0.5 {
                scene.add(
                    Draw::new(Material::Solid, &face.caruncles[side], room_from_socket)
                        .with(&[vec4(0.3, 0.0, 0.6, 0.0)])
                        .one_sided(),
                );
            }
            if solidity > 0.5 && is_fine {
                let tears = scene.pass(|mesh| wet::add_tear_line(mesh, &margins));
                scene.add(
                    Draw::new(Material::Glass, tears, room_from_socket)
                        .coloured(rgb(0x7a4038).with_w(0.2))
                        .with(&[vec4(0.0, 1.2, 0.12, 0.0)]),
                );
            }
            let lashes = hairy(Material::Hair, if is_fine { long } else { short }, room_from_socket, rgb(0x1a120e));
            scene.add_copies(lashes, hair::lashes(side, &margins, thinning).map(bent));
        }
    }

    /// A whole eyeball, with the margins of any lids that shade it.
    pub(super) fn globe(
        &self,
        looks: &Looks,
        side: Side,
        room_from_globe: Affine3A,
        lids: Option<&[Margin; 2]>,
    ) -> Draw {
        let eye = &looks.state.eyes[side];
        let [cloud, unevenness] = [Condition::Cataract, Condition::ArgyllRobertson]
            .map(|condition| looks.conditions[side].degree(condition) as f32);
        let mut values = [Vec4::X; 7];
        values[..2].copy_from_slice(&[
            vec4((eye.pupil_mm / PUPIL_MAGNIFICATION / 2.0) as f32, IRIS_PLANE_MM, cloud, unevenness),
            Vec4::from(DQuat::from_array(eye.rotation).as_quat()),
        ]);
        if let Some(margins) = lids {
            let corners = [0, MARGIN_POINTS - 1].map(|index| margins[0][index][0].normalize().x);
            values[2] = vec4(corners[0], corners[1], looks.solidity, 0.0);
            for (lid, margin) in margins.iter().enumerate() {
                let points = margin.map(|[inner, _]| inner.normalize());
                for sample in 0..8 {
                    let x = corners[0] + (corners[1] - corners[0]) * sample as f32 / 7.0;
                    let nearest = points.iter().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
                    values[3 + 2 * lid + sample / 4][sample % 4] =
                        nearest.map_or(0.0, |point| point.yz().normalize().x);
                }
            }
        }
        let mesh = &self.globes[usize::from(looks.quality == Quality::Coarse && lids.is_some())];
        Draw::new(Material::Eye, mesh, room_from_globe)
            .with(&values)
            .textured(&self.fine.irises[looks.iris as usize])
            .textured(&self.fine.sclera)
            .one_sided()
    }
}
