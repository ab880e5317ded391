//! Materials, and the values and textures that each takes.
//!
//! Each struct here has a twin of the same name in `shaders/`. `build.rs` fails the build unless their fields match.
//! [`pipeline`](super::pipeline) says which shaders draw each material, and how it is blended.

use std::sync::Arc;

use bytemuck::{NoUninit, Pod, Zeroable, bytes_of};
use glam::{Vec2, Vec3, Vec4};
use strum::{EnumDiscriminants, VariantArray};

use super::texture::Texture;

/// A texture that is left out is white.
#[derive(Clone, Debug, EnumDiscriminants)]
#[strum_discriminants(name(MaterialKind), derive(VariantArray))]
pub enum Material {
    Solid {
        values: Solid,
        albedo: Option<Arc<Texture>>,
    },
    /// A solid that is drawn in its turn among blended things, so that the glass round it does not veil it.
    Embedded(Solid),
    /// A surface as a glTF file describes it, opaque or cut out.
    Model(ModelMaterial),
    BlendedModel(ModelMaterial),
    /// Blended, with highlights across strands that run down its texture.
    HairCards(ModelMaterial),
    /// The depth of what its cut-out leaves, so that a blended surface hides its own far side.
    Depth(ModelMaterial),
    Skin(SkinMaterial),
    /// Skin that is blended by its colour's alpha.
    FadedSkin(SkinMaterial),
    /// Skin round the eyes, which is pressed into a relief.
    EyeBand(SkinMaterial),
    /// A whole globe, with its iris seen through the cornea.
    Eye {
        values: Eye,
        iris: Arc<Texture>,
        sclera: Arc<Texture>,
    },
    /// The bare iris of a cut eye.
    Iris {
        iris: Arc<Texture>,
    },
    /// The hall's two surfaces, with the picture of one bay of its wall.
    Floor(Hall, Arc<Texture>),
    Wall(Hall, Arc<Texture>),
    /// The glow behind a screen's shot.
    Backdrop,
    /// Its light is in its vertices and in a map, on which a vertex's exposure is its place.
    Baked {
        albedo: Option<Arc<Texture>>,
        light: Option<Arc<Texture>>,
    },
    /// Skinned, with a picture of its front and its back. See [`Body`] for its vertices.
    Body(Arc<Body>, Arc<Texture>),
    /// The same, with eyes and a mouth drawn on it.
    FarHead(Arc<Body>, Arc<Texture>),
    /// Skinned too, with a glTF file's own picture, which is cut out where it is clear. Its vertices' opacity is their own.
    OwnBody(Arc<Body>, Option<Arc<Texture>>),
    /// Opaque and unlit, for the backs of panels.
    Board,
    Glass(Glass),
    /// A strip that turns to face each view.
    Ribbon(Ribbon),
    /// A ribbon that each instance bends into a hair.
    Hair(Ribbon),
    /// A ribbon that nothing hides.
    Leader(Ribbon),
    /// A texture, unlit.
    Picture {
        albedo: Option<Arc<Texture>>,
    },
    /// Text and shapes from a [`Canvas`](super::canvas::Canvas).
    Flat(Flat),
    /// Text and shapes that nothing hides.
    Overlay,
    /// The scene's [`Sight`](super::Sight), blurred as the eyes would blur it.
    Vision(Vision),
    /// An opaque surface inside an eye, on which that eye's picture falls.
    Retina(ProjectionMaterial),
    /// The same, blended.
    Projection(ProjectionMaterial),
    /// A retina that shows its cells, wherever they are larger than a pixel. The texture is its landscape.
    Mosaic(Mosaic, Arc<Texture>),
    /// Wet, and lit from within an eye.
    Tissue {
        values: Tissue,
        grain: Arc<Texture>,
    },
    /// A whole lens.
    Lens(Lens),
    /// A shaft of light.
    Beam,
    /// Marks the pixels at which a clipped, closed mesh is open.
    CapMask,
    /// Fills and clears those pixels.
    Cap,
    /// The same, for the lens. The draw's colour is its cortex's.
    LensCap(LensCap),
    /// These two have a map. See [`Tile`](super::Tile).
    Tile(TileLayout, Option<Arc<Texture>>),
    CubeFace(TileLayout, Option<Arc<Texture>>),
    /// A picture that was drawn small, and fills an ordinary window.
    Stretched(TileLayout),
    /// A `Flat` that is drawn again over a stretched picture, at the window's own resolution. Only its text is, unless
    /// it is on a board.
    DeferredFlat(Flat),
    /// Marks the pixels that a headset's lenses hide.
    LensMask(LensMask),
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Solid {
    pub roughness: f32,
    pub metalness: f32,
    /// How far light wraps past the terminator, as it does in what scatters it.
    pub wrap: f32,
    /// Light of its own, as a share of its colour.
    pub glow: f32,
}

impl Solid {
    pub const fn dielectric(roughness: f32, wrap: f32) -> Solid {
        Solid { roughness, metalness: 0.0, wrap, glow: 0.0 }
    }

    pub const fn glowing(self, glow: f32) -> Solid {
        Solid { glow, ..self }
    }

    pub fn textured<'a>(self, albedo: impl Into<Option<&'a Arc<Texture>>>) -> Material {
        Material::Solid { values: self, albedo: albedo.into().cloned() }
    }
}

impl From<Solid> for Material {
    fn from(values: Solid) -> Material {
        values.textured(None)
    }
}

#[derive(Clone, Debug)]
pub struct ModelMaterial {
    pub values: Model,
    pub albedo: Option<Arc<Texture>>,
    /// A normal map's x and y, and then factors for the roughness and the metalness.
    pub surface: Option<Arc<Texture>>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Model {
    pub finish: Solid,
    /// The normal map's strength.
    pub bump: f32,
    /// Nothing is drawn where the opacity is less.
    pub cutoff: f32,
    /// 1 if what is left keeps its opacity, and 0 if it is solid.
    pub is_translucent: f32,
}

#[derive(Clone, Debug)]
pub struct SkinMaterial {
    pub values: Skin,
    /// The head's own painting, or a photograph.
    pub albedo: Option<Arc<Texture>>,
    /// As in a [`ModelMaterial`].
    pub surface: Option<Arc<Texture>>,
    pub pores: Arc<Texture>,
}

/// Its scattering is the same for every face, and is in `shaders/skin.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Skin {
    pub left_lines: ExpressionLines,
    pub right_lines: ExpressionLines,
    /// How far the left and the right lower lid are bunched, from 0 to 1.
    pub lid_rolls: Vec2,
    /// 1 if its own hair is left off, and 1 if its own clothes are.
    pub uncovered: Vec2,
    pub roughness: f32,
    /// The normal map's strength.
    pub bump: f32,
    /// From 0 to 1: how much the shader varies a colour that has no painting.
    pub mottling: f32,
}

/// How deep each group of wrinkles is on one side, from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct ExpressionLines {
    pub inner_forehead: f32,
    pub outer_forehead: f32,
    pub frown: f32,
    pub crows_feet: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Eye {
    /// The globe's rotation in the head, as a quaternion.
    pub rotation: [f32; 4],
    /// Sines of the upper and the lower margin's elevation, evenly spaced between the corners.
    pub margins: [[f32; 8]; 2],
    /// A retinoscope's light: the way that it is swept, its place and its half width in millimetres, or none.
    pub streak: [f32; 4],
    /// The way to any light that both eyes are shown, in the globe's frame, and then the share of other reflections
    /// that an examiner's light leaves.
    pub fixation_light: [f32; 4],
    /// The place and the half width of the retinoscope's glow in the pupil.
    pub reflex_mm: Vec2,
    /// The x of the opening's two corners, on the unit sphere.
    pub corners: Vec2,
    /// How much the lids shade the globe, from 0 to 1.
    pub lid_shade: f32,
    /// The true pupil's, before the cornea magnifies it.
    pub pupil_radius_mm: f32,
    pub iris_plane_mm: f32,
    /// How many turns round the iris its pattern is moved.
    pub iris_turn: f32,
    /// Multiplies its colour.
    pub iris_shade: f32,
    /// The width inside its collarette, against the usual.
    pub pupillary_zone: f32,
    /// From 0 to 1: the pale ring that age leaves in the cornea's rim.
    pub arcus: f32,
    pub cataract: f32,
    pub pupil_irregularity: f32,
    pub reflex_brightness: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Hall {
    /// The x, z and radius of the shadow under the head's stand.
    pub head_shadow: Vec3,
    /// It is dim between two bearings, in radians to the right.
    pub dimmed_from: f32,
    /// The shadow under the large eye.
    pub eye_shadow: Vec3,
    pub dimmed_to: f32,
}

/// One whole person. A vertex's opacity says which of the colours it takes, and its exposure is [`Body::packed`].
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Body {
    /// The rows of each bone's transform from its rest.
    pub bones: [[Vec4; 3]; 27],
    /// The ends and the radius of each capsule that shades it.
    pub capsules: [[Vec4; 2]; 6],
    pub colours: [Vec4; 9],
    /// The x and y of the left eye's direction in the head frame, and then of the right one's.
    pub gazes: Vec4,
    pub iris: Vec3,
    pub pupil_radius_mm: f32,
    /// These two are from 0 to 1.
    pub lids_open: f32,
    pub mouth_open: f32,
    /// In the head frame.
    pub lips_y_mm: f32,
    pub mouth_half_width_mm: f32,
    /// For a site's own person: nothing is drawn where their picture's opacity is less.
    pub cutoff: f32,
    pub _padding: [f32; 3],
}

impl Body {
    /// Four bones and their weights as two whole numbers, which floats hold exactly. The first has what weight is left.
    pub fn packed(influences: [(usize, f32); 4]) -> Vec2 {
        let bones = influences.iter().rev().fold(0, |packed, &(bone, _)| packed << 5 | bone as u32);
        let weights =
            influences[1..].iter().rev().fold(0, |packed, &(_, share)| packed << 8 | (255.0 * share).round() as u32);
        Vec2::new(bones as f32, weights as f32)
    }
}

/// The draw's colour has the opacity head on.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Glass {
    /// Added where the surface is seen edge on.
    pub rim_opacity: f32,
    pub reflection: f32,
    pub roughness: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Ribbon {
    /// How far it dims with the room's light, from 0 to 1.
    pub room_light: f32,
    /// 1 to add to what is behind it, and 0 to cover that.
    pub additive: f32,
}

impl Ribbon {
    /// A diagram's line.
    pub const LINE: Ribbon = Ribbon { room_light: 0.0, additive: 0.0 };
    pub const HAIR: Ribbon = Ribbon { room_light: 1.0, additive: 0.0 };
    pub const LIGHT: Ribbon = Ribbon { room_light: 0.0, additive: 1.0 };
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
pub struct Flat {
    /// 1 if it lies wholly on a [`Material::Board`], and so is hidden wherever that is.
    pub on_board: f32,
}

impl Flat {
    pub const FREE: Flat = Flat { on_board: 0.0 };
    pub const ON_BOARD: Flat = Flat { on_board: 1.0 };
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Vision {
    /// Left and right.
    pub eyes: [EyeFocus; 2],
    /// Across and up.
    pub field_rad: Vec2,
    /// Left and right, from 0 to 1.
    pub cataracts: Vec2,
    /// A unit vector.
    pub astigmatism_axis: Vec2,
    /// Half of what the glasses leave uncorrected.
    pub half_astigmatism_d: f32,
    /// The most samples of each blur.
    pub taps: f32,
    /// From 0 to 1: how far the room is washed out, so that the object stands clear of it.
    pub paling: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct EyeFocus {
    pub defocus_at_infinity_d: f32,
    pub defocus_at_object_d: f32,
    pub pupil_m: f32,
    /// This eye's share of the picture.
    pub share: f32,
}

#[derive(Clone, Debug)]
pub struct ProjectionMaterial {
    pub values: Projection,
    pub landscape: Arc<Texture>,
}

/// A landscape and the scene's [`Sight`](super::Sight) of the object, as an eye pictures them. Angles are radians.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Projection {
    /// Quaternions from the mesh's frame to those in which each is at +Z.
    pub landscape_turn: [f32; 4],
    pub object_turn: [f32; 4],
    /// Matrices from the unit disc to each one's blur patch.
    pub landscape_blur: [f32; 4],
    pub object_blur: [f32; 4],
    /// A direction in which the object is not seen, and its radius.
    pub blind_spot: [f32; 4],
    /// The point of the axis that light seems to come straight through.
    pub node_z: f32,
    /// How far the draw stretches the mesh along the axis.
    pub depth_scale: f32,
    /// The tangent of half of the object's view, or 0 with no object.
    pub object_field: f32,
    /// Samples of each blur.
    pub taps: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Mosaic {
    /// In millimetres: a distance from the fovea, the cones' and the rods' spacing there, and a cone's radius.
    pub knots: [[f32; 4]; 7],
    pub projection: Projection,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Tissue {
    /// How often its grain repeats, for each unit of `uv`.
    pub grain: Vec2,
    /// Light of its own, as a share of its colour.
    pub glow: f32,
    /// The strength of its highlights.
    pub wetness: f32,
}

/// It lies about the mesh's Z axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct Lens {
    pub middle_z: f32,
    pub half_thickness: f32,
    pub radius: f32,
    pub iris_z: f32,
    /// Far below zero where no pupil shines through it.
    pub pupil_radius: f32,
}

/// The lens lies about the mesh's Z axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct LensCap {
    /// Its colour and opacity.
    pub nucleus: [f32; 4],
    pub equator_z: f32,
    pub radius: f32,
    /// From the equator's plane to each pole.
    pub front: f32,
    pub back: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct TileLayout {
    /// Its view's, to the left, right, top and bottom.
    pub tangents: [f32; 4],
    /// As shares of the target.
    pub corner: Vec2,
    pub size: Vec2,
    pub map_gamma: f32,
    /// Only the even (0) or the odd (1) rows, or -1 for all.
    pub rows: i32,
    /// Only this layer, or -1 for all.
    pub layer: i32,
    pub dims_encoded: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub struct LensMask {
    /// Each view's tangents to the left, right, top and bottom.
    pub tangents: [[f32; 4]; 2],
}

/// Where one of a material's textures comes from.
pub enum TextureSource<'a> {
    White,
    Own(&'a Arc<Texture>),
    /// [`Scene::glyphs`](super::Scene::glyphs).
    Glyphs,
    /// The two pictures that the renderer draws of a [`Sight`](super::Sight).
    SightRoom,
    SightObject,
}

impl<'a> From<&'a Option<Arc<Texture>>> for TextureSource<'a> {
    fn from(texture: &'a Option<Arc<Texture>>) -> Self {
        texture.as_ref().map_or(TextureSource::White, TextureSource::Own)
    }
}

impl Material {
    pub fn kind(&self) -> MaterialKind {
        self.into()
    }

    /// What draws it over a picture that was drawn small and stretched, if it has text.
    pub fn deferred(&self) -> Option<Material> {
        match *self {
            Material::Flat(values) => Some(Material::DeferredFlat(values)),
            Material::Overlay => Some(Material::Overlay),
            _ => None,
        }
    }

    /// Whether the small picture then needs none of it.
    pub fn is_wholly_deferred(&self) -> bool {
        matches!(self, Material::Overlay | Material::Flat(Flat::ON_BOARD))
    }

    /// The material's uniform block.
    pub fn values(&self) -> &[u8] {
        use Material::*;
        match self {
            Solid { values, .. } | Embedded(values) => bytes_of(values),
            Model(model) | BlendedModel(model) | HairCards(model) | Depth(model) => bytes_of(&model.values),
            Skin(skin) | FadedSkin(skin) | EyeBand(skin) => bytes_of(&skin.values),
            Eye { values, .. } => bytes_of(values),
            Floor(values, _) | Wall(values, _) => bytes_of(values),
            Body(values, _) | FarHead(values, _) | OwnBody(values, _) => bytes_of(&**values),
            Glass(values) => bytes_of(values),
            Ribbon(values) | Hair(values) | Leader(values) => bytes_of(values),
            Flat(values) | DeferredFlat(values) => bytes_of(values),
            Vision(values) => bytes_of(values),
            Retina(material) | Projection(material) => bytes_of(&material.values),
            Mosaic(values, _) => bytes_of(values),
            Tissue { values, .. } => bytes_of(values),
            Lens(values) => bytes_of(values),
            LensCap(values) => bytes_of(values),
            Tile(values, _) | CubeFace(values, _) | Stretched(values) => bytes_of(values),
            LensMask(values) => bytes_of(values),
            Iris { .. } | Backdrop | Baked { .. } | Board | Picture { .. } | Overlay | CapMask | Cap | Beam => &[],
        }
    }

    /// Those that a renderer must upload for it.
    pub fn own_textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.textures().into_iter().filter_map(|source| match source {
            TextureSource::Own(texture) => Some(texture),
            _ => None,
        })
    }

    /// For the shaders' groups 1 to 3. The renderer itself supplies a tile's picture.
    pub fn textures(&self) -> [TextureSource<'_>; 3] {
        use Material::*;
        use TextureSource::*;
        match self {
            Solid { albedo, .. } | Picture { albedo } | OwnBody(_, albedo) => [albedo.into(), White, White],
            Baked { albedo, light } => [albedo.into(), light.into(), White],
            Body(_, picture) | FarHead(_, picture) => [Own(picture), White, White],
            Skin(skin) | FadedSkin(skin) | EyeBand(skin) => {
                [(&skin.albedo).into(), (&skin.surface).into(), Own(&skin.pores)]
            }
            Model(model) | BlendedModel(model) | HairCards(model) | Depth(model) => {
                [(&model.albedo).into(), (&model.surface).into(), White]
            }
            Eye { iris, sclera, .. } => [Own(iris), Own(sclera), White],
            Iris { iris: picture } | Floor(_, picture) | Wall(_, picture) => [Own(picture), White, White],
            Flat(_) | Overlay | DeferredFlat(_) => [Glyphs, White, White],
            Vision(_) => [SightRoom, SightObject, White],
            Retina(material) | Projection(material) => [Own(&material.landscape), SightObject, White],
            Mosaic(_, landscape) => [Own(landscape), SightObject, White],
            Tissue { grain, .. } => [White, White, Own(grain)],
            Tile(_, map) | CubeFace(_, map) => [White, map.into(), White],
            Backdrop | Board | Glass(_) | Ribbon(_) | Hair(_) | Leader(_) | Lens(_) | Beam | CapMask | Cap
            | LensCap(_) | Stretched(_) | LensMask(_) | Embedded(_) => [White, White, White],
        }
    }
}
