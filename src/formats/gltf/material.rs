//! Reads materials and their textures.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec4};
use gltf::material::AlphaMode;
use image::{Rgba, RgbaImage, imageops};
use serde::Deserialize;
use serde_json::Value;

use super::resources::{self, Load};
use crate::scene::texture::Texture;

/// The total of a file's textures, once they have been reduced.
const MOST_MEGAPIXELS: usize = 512;
const LARGEST_TEXTURE: u32 = 4096;
/// What is left of glass that lets all light through, so that it can still be seen.
const CLEAR_OPACITY: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub enum Alpha {
    Opaque,
    /// Nothing is drawn under this opacity.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "web", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    pub name: String,
    /// It has already been multiplied into the vertices' colours.
    pub colour: Vec4,
    #[cfg_attr(feature = "web", serde(skip))]
    pub albedo: Option<Arc<Texture>>,
    /// The normal map's x and y, and then factors for the roughness and the metalness.
    #[cfg_attr(feature = "web", serde(skip))]
    pub surface: Option<Arc<Texture>>,
    /// The normal map's strength, which is 0 if there is none.
    pub bump: f32,
    pub roughness: f32,
    pub has_roughness_map: bool,
    pub metalness: f32,
    pub alpha: Alpha,
    pub is_double_sided: bool,
}

impl Material {
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.albedo.iter().chain(&self.surface)
    }

    /// Parts for which this is equal can be drawn as one.
    pub fn key(&self) -> impl Eq + std::hash::Hash + use<> {
        let textures = [&self.albedo, &self.surface].map(|texture| texture.as_ref().map(Arc::as_ptr));
        let cutoff = match self.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Mask(cutoff) => cutoff,
            Alpha::Blend => -1.0,
        };
        (textures, [self.bump, self.roughness, self.metalness, cutoff].map(f32::to_bits))
    }
}

/// Which of a mesh's UVs a material reads, and how it moves them. All its textures follow its first.
pub struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct TextureUse {
    index: usize,
    tex_coord: u32,
    extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct TextureTransform {
    offset: Vec2,
    rotation: f32,
    scale: Option<Vec2>,
    tex_coord: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<Vec4>,
    diffuse_texture: Option<TextureUse>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<TextureUse>,
}

impl TextureUse {
    fn new(texture: gltf::Texture, tex_coord: u32, extensions: Option<&serde_json::Map<String, Value>>) -> TextureUse {
        TextureUse { index: texture.index(), tex_coord, extensions: extensions.cloned().into() }
    }

    fn mapping(&self) -> UvMapping {
        let moved = TextureTransform::deserialize(&self.extensions["KHR_texture_transform"]).unwrap_or_default();
        let scale = moved.scale.unwrap_or(Vec2::ONE);
        UvMapping {
            set: moved.tex_coord.unwrap_or(self.tex_coord),
            // V runs down, so the turn is the other way.
            transform: Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextureKey {
    Albedo(usize),
    /// The images of the normals, and of the roughness and metalness.
    Surface([Option<usize>; 2]),
}

pub struct Materials<'a> {
    document: &'a gltf::Document,
    buffers: &'a [Vec<u8>],
    load: Load<'a>,
    textures: HashMap<TextureKey, Arc<Texture>>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a gltf::Document, buffers: &'a [Vec<u8>], load: Load<'a>) -> Self {
        Materials { document, buffers, load, textures: HashMap::new() }
    }

    pub fn read(&mut self, source: &gltf::Material) -> Result<(Material, UvMapping)> {
        let pbr = source.pbr_metallic_roughness();
        let used = |info: gltf::texture::Info| TextureUse::new(info.texture(), info.tex_coord(), info.extensions());
        let mut albedo = pbr.base_color_texture().map(used);
        let mut finish = pbr.metallic_roughness_texture().map(used);
        let normals =
            source.normal_texture().map(|map| TextureUse::new(map.texture(), map.tex_coord(), map.extensions()));
        let mut material = Material {
            name: source.name().unwrap_or_default().to_owned(),
            colour: pbr.base_color_factor().into(),
            albedo: None,
            surface: None,
            bump: source.normal_texture().map_or(0.0, |map| map.scale()),
            roughness: pbr.roughness_factor(),
            has_roughness_map: false,
            metalness: pbr.metallic_factor(),
            alpha: match source.alpha_mode() {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff().unwrap_or(0.5)),
                AlphaMode::Blend => Alpha::Blend,
            },
            is_double_sided: source.double_sided(),
        };
        if let Some(value) = source.extension_value("KHR_materials_pbrSpecularGlossiness") {
            let glossy = SpecularGlossiness::deserialize(value)?;
            material.colour = glossy.diffuse_factor.unwrap_or(Vec4::ONE);
            material.metalness = 0.0;
            // The glossiness's own texture is not read, so it is taken to be half.
            let share = if glossy.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
            material.roughness = 1.0 - share * glossy.glossiness_factor.unwrap_or(1.0);
            albedo = glossy.diffuse_texture;
            finish = None;
        }
        if source.extension_value("KHR_materials_unlit").is_some() {
            material.metalness = 0.0;
        }
        let transmission = source.extension_value("KHR_materials_transmission");
        if let Some(clarity) =
            transmission.and_then(|value| value["transmissionFactor"].as_f64()).filter(|&share| share > 0.0)
        {
            material.colour.w *= (1.0 - clarity as f32).max(CLEAR_OPACITY);
            material.alpha = Alpha::Blend;
        }

        if let Some(image) = self.image_of(&albedo)? {
            material.albedo = Some(self.texture(TextureKey::Albedo(image))?);
        }
        if normals.is_some() || finish.is_some() {
            let images = [self.image_of(&normals)?, self.image_of(&finish)?];
            // A model is still of use without these, and sites rely on that.
            material.surface = self.texture(TextureKey::Surface(images)).ok();
            material.has_roughness_map = finish.is_some() && material.surface.is_some();
            if material.surface.is_none() {
                material.bump = 0.0;
            }
        }
        Ok((material, albedo.or(normals).or(finish).unwrap_or_default().mapping()))
    }

    fn image_of(&self, used: &Option<TextureUse>) -> Result<Option<usize>> {
        let Some(used) = used else { return Ok(None) };
        let texture =
            self.document.textures().nth(used.index).context("a material names a texture that is not there")?;
        Ok(Some(texture.source().index()))
    }

    fn texture(&mut self, key: TextureKey) -> Result<Arc<Texture>> {
        if let Some(texture) = self.textures.get(&key) {
            return Ok(texture.clone());
        }
        let texture = Arc::new(match key {
            TextureKey::Albedo(image) => Texture::new(self.image(image)?, true),
            TextureKey::Surface(images) => {
                let [normals, finish] = images.map(|image| image.map(|image| self.image(image)).transpose());
                Texture::new(packed(normals?, finish?), false)
            }
        });
        self.textures.insert(key, texture.clone());
        let pixels: usize = self.textures.values().map(|texture| texture.image.len() / 4).sum();
        ensure!(
            pixels <= MOST_MEGAPIXELS << 20,
            "its textures have more than the limit of {MOST_MEGAPIXELS} megapixels"
        );
        Ok(texture)
    }

    fn image(&self, index: usize) -> Result<RgbaImage> {
        let source = self.document.images().nth(index).expect("the file has been validated");
        let mut image =
            resources::read_image(&source, self.buffers, self.load).context("its texture cannot be read")?;
        if image.width().max(image.height()) > LARGEST_TEXTURE {
            image = image.thumbnail(LARGEST_TEXTURE, LARGEST_TEXTURE);
        }
        Ok(image.into_rgba8())
    }
}

/// As [`Material::surface`] has them, at the size of the larger.
fn packed(normals: Option<RgbaImage>, finish: Option<RgbaImage>) -> RgbaImage {
    let [normals, finish] = [normals, finish].map(|image| image.unwrap_or(RgbaImage::from_pixel(1, 1, Rgba([255; 4]))));
    let (width, height) = normals.dimensions().max(finish.dimensions());
    RgbaImage::from_fn(width, height, |x, y| {
        let u = (x as f32 + 0.5) / width as f32;
        let v = (y as f32 + 0.5) / height as f32;
        let texel = |image: &RgbaImage| imageops::sample_nearest(image, u, v).expect("the point is inside").0;
        let [normal_x, normal_y, ..] = texel(&normals);
        let [_, roughness, metalness, _] = texel(&finish);
        Rgba([normal_x, normal_y, roughness, metalness])
    })
}
