//! The meshes and the pictures of `assets/people`.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use strum::{EnumCount, VariantArray};

use super::hair_fit::fitted_hair;
use crate::anatomy::textures::decoded;
use crate::formats::avatar::{ADULTS, Build, Clothes, adult_index};
use crate::formats::fetched::late_asset;
use crate::formats::gltf::{self, Part};
use crate::formats::id_of;
use crate::scene::Scene;
use crate::scene::material::Body;
use crate::scene::mesh::Mesh;
use crate::scene::texture::Texture;
use crate::settings::Person;

/// A file has a vertex's region in steps of this share.
const REGION_STEP: f32 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// It has no head or hair of its own, since it goes with a living face.
    Near,
    Middle,
    Far,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// All below the neck.
    Body(Build, Clothes),
    Head,
    /// That of this one of the cast.
    Hair(Person),
}

/// One mesh of an adult's file, with its vertices as [`Body`] takes them.
struct Shape {
    name: String,
    medium: Mesh,
    /// What each build adds to it, which for some is nothing.
    builds: Vec<Vec<Vec3>>,
    picture: Option<Arc<Texture>>,
}

static SHAPES: LazyLock<[Vec<Shape>; ADULTS.len()]> = LazyLock::new(|| {
    let files = [
        late_asset!("people/young-woman.glb"),
        late_asset!("people/young-man.glb"),
        late_asset!("people/woman.glb"),
        late_asset!("people/man.glb"),
        late_asset!("people/old-woman.glb"),
        late_asset!("people/old-man.glb"),
    ];
    files.map(|bytes| gltf::built_in(bytes).into_iter().map(Shape::new).collect())
});

static OUTFITS: LazyLock<[Arc<Texture>; Clothes::COUNT]> = LazyLock::new(|| {
    let files = [
        late_asset!("people/trousers.webp"),
        late_asset!("people/dress.webp"),
        late_asset!("people/shirt.webp"),
        late_asset!("people/jacket.webp"),
        late_asset!("people/t-shirt.webp"),
    ];
    files.map(|bytes| decoded(bytes, true).into())
});

impl Shape {
    fn new(mut part: Part) -> Shape {
        for (index, vertex) in part.mesh.vertices.iter_mut().enumerate() {
            vertex.colour = Vec4::from(vertex.colour).with_w(REGION_STEP * part.attributes["REGION"][index].x).into();
            // A file's first nodes are its bones, in their order.
            let influences = part.influences[index].map(|(node, weight)| (part.nodes[node].source, weight));
            vertex.exposure = Body::packed(influences);
        }
        let builds =
            Build::VARIANTS.iter().map(|build| part.morphs.remove(&id_of(build)).unwrap_or_default()).collect();
        Shape { name: part.name().into(), builds, picture: part.material.albedo, medium: part.mesh }
    }

    fn find(face: Person, piece: &str, detail: Detail) -> &'static Shape {
        let name = format!("{piece}-{}", ["near", "middle", "far"][detail as usize]);
        SHAPES[adult_index(face)].iter().find(|shape| shape.name == name).expect("everyone has every piece")
    }

    fn own_picture(&self) -> Arc<Texture> {
        self.picture.clone().expect("heads and hair have pictures")
    }
}

pub type Made = (Arc<Mesh>, Arc<Texture>);

pub fn make(face: Person, piece: Piece, detail: Detail) -> Made {
    match piece {
        Piece::Body(build, clothes) => {
            let shape = Shape::find(face, &id_of(clothes), detail);
            let mut mesh = shape.medium.clone();
            for (vertex, &by) in mesh.vertices.iter_mut().zip(&shape.builds[build as usize]) {
                vertex.position += by;
            }
            (mesh.into(), OUTFITS[clothes as usize].clone())
        }
        Piece::Head => {
            let shape = Shape::find(face, "head", detail);
            (shape.medium.clone().into(), shape.own_picture())
        }
        Piece::Hair(owner) => {
            let shape = Shape::find(owner, "hair", detail);
            (fitted_hair(shape.medium.clone(), owner, face).into(), shape.own_picture())
        }
    }
}

/// The meshes that have been drawn since the last frame with no body in it. All of them would take 36 MB.
#[derive(Clone, Default)]
pub struct Wardrobe {
    made: FxHashMap<(Person, Piece, Detail), Made>,
    is_in_use: bool,
}

impl Wardrobe {
    pub fn get(&mut self, face: Person, piece: Piece, detail: Detail) -> Made {
        self.is_in_use = true;
        self.made.entry((face, piece, detail)).or_insert_with(|| make(face, piece, detail)).clone()
    }

    /// Gives them all up, if the frame has drawn none.
    pub fn end_frame(&mut self) -> impl Iterator<Item = Arc<Mesh>> {
        let was_used = std::mem::take(&mut self.is_in_use);
        self.made.extract_if(move |_, _| !was_used).map(|(_, (mesh, _))| mesh)
    }
}

pub fn preload(scene: &mut Scene) {
    let own_pictures = SHAPES.iter().flatten().filter_map(|shape| shape.picture.as_ref());
    scene.preloaded_textures.extend(own_pictures.chain(&*OUTFITS).cloned());
}
