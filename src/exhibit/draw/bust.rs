//! A face's surfaces: skin, hair, mouth and clothes.

use glam::{Affine3A, Vec4, vec2, vec4};
use smallvec::{SmallVec, smallvec};

use super::assets::Textures;
use super::faces::Wig;
use super::looks::Looks;
use super::model;
use crate::anatomy::face::{Patch, PosedFace, Role, Surface, Unit};
use crate::formats::avatar::{Hair, Region};
use crate::formats::gltf;
use crate::rig::{Expression, Side};
use crate::scene::material::{ExpressionLines, Glass, Skin, SkinMaterial};
use crate::scene::{Draw, Geometry, Material, Scene};
use crate::settings::FaceId;

/// What is left of skin that has faded away.
const GHOST_OPACITY: f32 = 0.05;
const GLASS: Material = Material::Glass(Glass { rim_opacity: 0.3, reflection: 0.06, roughness: 0.2 });
const GLASS_COLOUR: Vec4 = vec4(0.3, 0.55, 0.85, 0.012);
/// For skin with no roughness map, whose own figure is seldom meant.
const SKIN_ROUGHNESS: f32 = 0.5;
/// Light reaches the teeth by way of the lips and the cheeks, which redden it.
const MOUTH_LIGHT: Vec4 = vec4(1.12, 1.0, 0.95, 1.0);
/// Less of it does while no smile draws the lips back.
const BEHIND_LIPS: Vec4 = vec4(0.8, 0.64, 0.57, 1.0);

pub struct Bust<'a> {
    pub posed: PosedFace<'a>,
    pub looks: &'a Looks<'a>,
    pub textures: &'a Textures,
    pub room_from_face: Affine3A,
}

impl Bust<'_> {
    /// All but the hair, which goes over the eyes and the brows.
    pub fn draw_body(&self, scene: &mut Scene) {
        for (surface, patch) in self.posed.patches().filter(|(surface, _)| surface.role != Role::Hair) {
            self.surface(surface, patch, scene);
        }
        if let Some(photo) = self.looks.photo() {
            let geometry =
                scene.dynamic(|mesh| self.posed.face.photo_patch.add(self.posed, photo.picture_from_face(), mesh));
            let material = SkinMaterial { albedo: Some(photo.picture.texture.clone()), ..self.plain_skin() };
            scene.add(self.placed(Material::FadedSkin(material), geometry).one_sided());
        }
    }

    /// Only the skin round the eyes.
    pub fn draw_eye_band(&self, scene: &mut Scene) {
        for (surface, patch) in self.posed.patches().filter(|(surface, _)| surface.role == Role::Skin) {
            for geometry in self.posed.geometries(&patch.eye_band, scene).into_iter().flatten() {
                let skin = Draw::new(Material::EyeBand(self.skin(&surface.material)), geometry, self.room_from_face);
                scene.add(skin.coloured(self.colour(surface)));
            }
        }
    }

    /// Any `wig` takes the place of its own.
    pub fn draw_hair(&self, wig: Option<Wig>, scene: &mut Scene) {
        if self.looks.avatar.is_some_and(|avatar| avatar.hair == Hair::None) {
            return;
        }
        if let Some(wig) = wig {
            return wig.iter().for_each(|(surface, mesh)| self.add_passes(surface, &[Some(mesh.into())], scene));
        }
        for (surface, patch) in self.posed.patches().filter(|(surface, _)| surface.role == Role::Hair) {
            self.surface(surface, patch, scene);
        }
    }

    fn placed(&self, material: Material, geometry: Geometry) -> Draw {
        Draw { torso: self.looks.torso, ..Draw::new(material, geometry, self.room_from_face) }.clipped(self.looks.cut)
    }

    fn surface(&self, surface: &Surface, patch: &Patch, scene: &mut Scene) {
        self.add_passes(surface, &self.posed.geometries(&patch.whole, scene), scene);
    }

    fn add_passes(&self, surface: &Surface, geometries: &[Option<Geometry>], scene: &mut Scene) {
        for material in self.materials(surface) {
            for geometry in geometries.iter().flatten() {
                let mut draw = self.placed(material.clone(), geometry.clone()).coloured(self.colour(surface));
                draw.one_sided = surface.role == Role::Skin || !surface.material.is_double_sided;
                // Long hair falls past the collar at which a head alone is cut.
                if surface.role == Role::Hair && !self.looks.has_shoulders {
                    draw.clip = Vec4::W;
                }
                scene.add(draw);
            }
        }
    }

    /// One for each pass.
    fn materials(&self, Surface { role, material: source, .. }: &Surface) -> SmallVec<[Material; 2]> {
        let solidity = self.looks.solidity;
        let material = model::material(source, 0.4, 0.0);
        match role {
            Role::Skin if self.looks.is_glass => smallvec![GLASS],
            _ if self.looks.is_glass => SmallVec::new(),
            Role::Skin => {
                let skin = self.skin(source);
                smallvec![if solidity < 1.0 { Material::FadedSkin(skin) } else { Material::Skin(skin) }]
            }
            // Solid clothes under a faded head would look empty.
            Role::Clothes if solidity < 1.0 => smallvec![Material::FadedSkin(self.skin(source))],
            Role::Clothes if self.looks.has_shoulders => model::passes(material).collect(),
            Role::Clothes => SmallVec::new(),
            // Whatever is not skin fades away altogether, to leave the eyes and their muscles clear.
            Role::Mouth if solidity < 1.0 || self.has_shut_lips() => SmallVec::new(),
            _ if solidity < 0.3 => SmallVec::new(),
            Role::Hair if solidity < 1.0 => smallvec![Material::HairCards(material)],
            _ if solidity < 1.0 => smallvec![Material::BlendedModel(material)],
            Role::Hair => smallvec![model::depth_pass(&material), Material::HairCards(material)],
            _ => model::passes(material).collect(),
        }
    }

    /// The cast's lips meet at rest. A file's may not.
    fn has_shut_lips(&self) -> bool {
        matches!(self.looks.id, FaceId::Cast(_)) && !self.posed.is_expressive()
    }

    fn skin(&self, source: &gltf::Material) -> SkinMaterial {
        let mut skin =
            SkinMaterial { albedo: source.albedo.clone(), surface: source.surface.clone(), ..self.plain_skin() };
        skin.values.bump = source.bump;
        if source.has_roughness_map {
            skin.values.roughness = source.roughness;
        }
        skin
    }

    fn plain_skin(&self) -> SkinMaterial {
        let eyes = &self.looks.state.eyes;
        let has_other_hair = self.looks.avatar.is_some_and(|avatar| avatar.hair.owner() != Some(avatar.face));
        let values = Skin {
            left_lines: expression_lines(eyes.left.expression, self.looks.id.traits().age),
            right_lines: expression_lines(eyes.right.expression, self.looks.id.traits().age),
            lid_rolls: vec2(lid_roll(eyes.left.expression), lid_roll(eyes.right.expression)),
            uncovered: vec2(has_other_hair.into(), (!self.looks.has_shoulders).into()),
            roughness: SKIN_ROUGHNESS,
            bump: 0.0,
            mottling: if self.posed.face.is_painted { 0.25 } else { 1.0 },
        };
        SkinMaterial { values, albedo: None, surface: None, pores: self.textures.pores.clone() }
    }

    fn colour(&self, surface: &Surface) -> Vec4 {
        let looks = self.looks;
        if looks.is_glass {
            return GLASS_COLOUR;
        }
        let tint = match surface.role {
            Role::Skin => looks.skin_tint(self.posed.face),
            Role::Hair => looks.avatar_tint(Region::Hair, surface.material.colour).unwrap_or(Vec4::ONE),
            Role::Clothes => looks.avatar_tint(Region::Top, surface.material.colour).unwrap_or(Vec4::ONE),
            Role::Mouth => BEHIND_LIPS.lerp(MOUTH_LIGHT, looks.mouth.on_side(Unit::MouthSmile, Side::Left)),
            _ => Vec4::ONE,
        };
        let opacity = match surface.role {
            Role::Skin | Role::Clothes => GHOST_OPACITY + (1.0 - GHOST_OPACITY) * looks.solidity.powi(2),
            _ => looks.solidity.powi(3),
        };
        tint.with_w(opacity)
    }
}

fn lid_roll(units: Expression) -> f32 {
    (0.5 * units.au7 + 1.2 * units.au44).min(1.0) as f32
}

fn expression_lines(units: Expression, age: f32) -> ExpressionLines {
    let creasing = (0.15 + 1.5 * age).min(1.0);
    ExpressionLines {
        inner_forehead: creasing * units.au1 as f32,
        outer_forehead: creasing * units.au2 as f32,
        // Even a child's frown shows.
        frown: (0.6 + 0.8 * creasing) * units.au4.sqrt() as f32,
        crows_feet: 1.6 * creasing * units.au44.max(0.5 * units.au7) as f32,
    }
}
