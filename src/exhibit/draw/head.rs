//! A head and its eyes: the exhibit's own, or an avatar's.

use glam::{Affine2, Affine3A, DQuat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::assets::Assets;
use super::muscles;
use super::painter::Painter;
use crate::anatomy::eye::IRIS_PLANE_MM;
use crate::anatomy::face::hair::{self, Hair};
use crate::anatomy::face::{Face, SPACING_MM, skin_colour, wet};
use crate::formats::avatar::Photo;
use crate::lids::{MARGIN_POINTS, Margin};
use crate::rig::optics::PUPIL_MAGNIFICATION;
use crate::rig::{Condition, Conditions, Expression, Pair, Side, State};
use crate::scene::colour::rgb;
use crate::scene::material::{ExpressionLines, Eye, Glass, Ribbon, Skin, SkinMaterial, Solid};
use crate::scene::{Draw, Instance, Material, Scene};
use crate::settings::IrisColour;

/// What is left of skin that has faded away.
const GHOST_OPACITY: f32 = 0.05;
const LASH_COLOUR: u32 = 0x1a120e;
const TEARS: Material = Material::Glass(Glass { rim_opacity: 0.0, reflection: 1.2, roughness: 0.12 });

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    Fine,
    /// An eighth of the triangles, and few hairs.
    Coarse,
}

/// All that decides how a face is drawn.
pub struct Looks<'a> {
    pub state: &'a State,
    pub conditions: Pair<Conditions>,
    pub iris: IrisColour,
    pub skin: Vec4,
    pub brows: Vec4,
    pub photo: Option<&'a Photo>,
    /// The jaw's opening, the smile, and the lips' pursing.
    pub mouth: Vec3,
    /// Under 1, the skin fades.
    pub solidity: f32,
    pub clip: Vec4,
    pub quality: Quality,
}

impl<'a> Looks<'a> {
    pub fn of_subject(painter: &Painter<'a>) -> Looks<'a> {
        let settings = &painter.exhibit.settings;
        let is_painted = painter.assets.detailed.face.painted;
        Looks {
            state: &painter.exhibit.state,
            conditions: settings.subject.conditions,
            iris: settings.viewing.iris,
            skin: if is_painted { Vec4::ONE } else { skin_colour(settings.viewing.skin_tone) },
            brows: rgb(0x2a1c14),
            photo: None,
            mouth: Vec3::ZERO,
            solidity: 1.0 - settings.viewing.skin_fade as f32,
            clip: Vec4::W,
            quality: if painter.detail > 0.0 || painter.assets.has_own_face { Quality::Fine } else { Quality::Coarse },
        }
    }

    /// Only one hair in so many is drawn. Those are thicker, to the same weight.
    fn hair_thinning(&self) -> usize {
        if self.quality == Quality::Fine { 1 } else { 4 }
    }
}

/// The exhibit's own head.
pub fn draw(painter: &mut Painter) {
    let looks = Looks::of_subject(painter);
    // The face's mesh is scaled to the subject's spacing of the eyes.
    let scale = (painter.exhibit.settings.subject.pupil_distance_mm / SPACING_MM) as f32;
    let room_from_face = painter.exhibit.room_from_head() * Affine3A::from_scale(Vec3::splat(scale));
    face(painter, &looks, room_from_face);
    if looks.solidity < 1.0 {
        for side in Side::BOTH {
            muscles::draw(painter, side, room_from_face * painter.assets.detailed.face.head_from_socket(side));
        }
    }
}

pub fn face(painter: &mut Painter, looks: &Looks, room_from_face: Affine3A) {
    let Painter { assets, scene, .. } = painter;
    let face = match looks.quality {
        Quality::Fine => {
            assets.detailed.face.pose(looks.state);
            &assets.detailed.face
        }
        Quality::Coarse => {
            assets.coarse_face.pose(looks.state);
            &assets.coarse_face
        }
    };
    let posed = PosedFace { face, looks, assets, room_from_face };
    posed.skin(scene);
    if looks.photo.is_none() && !face.painted {
        posed.brows(scene);
    }
    for side in Side::BOTH {
        posed.eye(side, scene);
    }
}

struct PosedFace<'a> {
    face: &'a Face,
    looks: &'a Looks<'a>,
    assets: &'a Assets,
    room_from_face: Affine3A,
}

impl PosedFace<'_> {
    fn skin(&self, scene: &mut Scene) {
        let looks = self.looks;
        let photo_from_face = looks.photo.map_or(Affine2::IDENTITY, Photo::picture_from_face);
        let values = Skin {
            left_lines: expression_lines(looks.state.eyes.left.expression),
            right_lines: expression_lines(looks.state.eyes.right.expression),
            mouth: looks.mouth,
            has_photo: f32::from(looks.photo.is_some()),
            photo_x_axis: photo_from_face.x_axis,
            photo_y_axis: photo_from_face.y_axis,
            photo_origin: photo_from_face.translation,
        };
        let colour = looks.skin.with_w(GHOST_OPACITY + (1.0 - GHOST_OPACITY) * looks.solidity.powi(2));
        for patch in self.face.patches() {
            let albedo = looks.photo.map(|photo| &photo.picture.texture).or(patch.texture.as_ref());
            let skin = SkinMaterial { values, albedo: albedo.cloned(), pores: self.assets.detailed.pores.clone() };
            let material = if looks.solidity < 1.0 { Material::FadedSkin(skin) } else { Material::Skin(skin) };
            let moving = scene.dynamic(|mesh| patch.add_moving(&self.face.skin, mesh));
            for geometry in [moving, (&patch.still).into()] {
                let draw = Draw::new(material.clone(), geometry, self.room_from_face);
                scene.add(draw.coloured(colour).clipped(looks.clip).one_sided());
            }
        }
    }

    fn brows(&self, scene: &mut Scene) {
        let colour = self.looks.brows.with_w(self.looks.solidity);
        if self.looks.quality == Quality::Fine && !self.face.is_expressive() {
            let resting = Draw::new(Material::Ribbon(Ribbon::HAIR), &self.face.resting_brows, self.room_from_face);
            scene.add(resting.coloured(colour));
        } else {
            let strand = Draw::new(Material::Hair(Ribbon::HAIR), &self.assets.short_hair, self.room_from_face);
            let hairs = hair::brows(&self.face.brows, &self.face.skin, self.looks.hair_thinning());
            scene.add_instanced(strand.coloured(colour), hairs.map(hair_instance));
        }
    }

    fn eye(&self, side: Side, scene: &mut Scene) {
        let PosedFace { face, looks, assets, room_from_face } = *self;
        let is_fine = looks.quality == Quality::Fine;
        let margins = face.margins(side, looks.state);
        let room_from_socket = room_from_face * face.head_from_socket(side);
        scene.add(globe(assets, looks, side, room_from_face * face.head_from_globe(side, looks.state), Some(&margins)));
        if looks.solidity > 0.5 {
            scene.add(Draw::new(Solid::dielectric(0.3, 0.6), &face.caruncles[side], room_from_socket).one_sided());
        }
        if looks.solidity > 0.5 && is_fine {
            let tear_line = scene.dynamic(|mesh| wet::add_tear_line(mesh, &margins));
            scene.add(Draw::new(TEARS, tear_line, room_from_socket).coloured(rgb(0x7a4038).with_w(0.2)));
        }
        let strand = if is_fine { &assets.lash } else { &assets.short_hair };
        let lash = Draw::new(Material::Hair(Ribbon::HAIR), strand, room_from_socket);
        let lashes = hair::lashes(side, &margins, looks.hair_thinning());
        scene.add_instanced(lash.coloured(rgb(LASH_COLOUR).with_w(looks.solidity)), lashes.map(hair_instance));
    }
}

fn hair_instance(hair: Hair) -> Instance {
    Instance::new(hair.bend(), hair.colour)
}

fn expression_lines(units: Expression) -> ExpressionLines {
    ExpressionLines {
        inner_forehead: units.au1 as f32,
        outer_forehead: units.au2 as f32,
        frown: units.au4 as f32,
        crows_feet: units.au44.max(0.5 * units.au7) as f32,
    }
}

/// A whole eyeball, with the margins of any lids that shade it.
pub fn globe(
    assets: &Assets,
    looks: &Looks,
    side: Side,
    room_from_globe: Affine3A,
    lids: Option<&[Margin; 2]>,
) -> Draw {
    let eye = &looks.state.eyes[side];
    let mut values = Eye {
        rotation: DQuat::from_array(eye.rotation).as_quat().into(),
        margins: [[0.0; 8]; 2],
        corners: Vec2::X,
        lid_shade: 0.0,
        pupil_radius_mm: (eye.pupil_mm / PUPIL_MAGNIFICATION / 2.0) as f32,
        iris_plane_mm: IRIS_PLANE_MM,
        cataract: looks.conditions[side].degree(Condition::Cataract) as f32,
        pupil_irregularity: looks.conditions[side].degree(Condition::ArgyllRobertson) as f32,
    };
    if let Some(margins) = lids {
        values.corners = [0, MARGIN_POINTS - 1].map(|index| margins[0][index][0].normalize().x).into();
        values.margins = margins.each_ref().map(|margin| elevation_sines(margin, values.corners));
        values.lid_shade = looks.solidity;
    }
    let mesh = if looks.quality == Quality::Coarse && lids.is_some() { &assets.coarse_globe } else { &assets.globe };
    let material =
        Material::Eye { values, iris: assets.detailed.iris(looks.iris), sclera: assets.detailed.sclera.clone() };
    Draw::new(material, mesh, room_from_globe).one_sided()
}

/// At even steps of x from one corner to the other.
fn elevation_sines(margin: &Margin, corners: Vec2) -> [f32; 8] {
    let points = margin.map(|[inner, _]| inner.normalize());
    std::array::from_fn(|sample| {
        let x = corners[0] + (corners[1] - corners[0]) * sample as f32 / 7.0;
        let nearest = points.iter().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()));
        nearest.map_or(0.0, |point| point.yz().normalize().x)
    })
}
