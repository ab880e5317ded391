//! What is to be drawn, and from where: meshes, typed materials, text and views. It knows no graphics API.

mod bounds;
pub mod canvas;
pub mod colour;
mod draw;
mod kept;
pub mod material;
pub mod mesh;
pub mod pipeline;
pub mod posed;
mod rect;
pub mod resident;
mod shapes;
pub mod text;
pub mod texture;
mod tile;
pub mod uniforms;
mod view;

pub use bounds::Bounds;
pub use draw::{Draw, Geometry, Instance};
pub use kept::KeptMeshes;
pub use material::{Material, MaterialKind};
pub use rect::Rect;
pub use tile::Tile;
pub use view::{FAR_M, NEAR_M, View, Viewport};

use std::sync::Arc;

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use material::Body;
use mesh::Mesh;
use posed::PosedRuns;
use texture::Texture;
use uniforms::PassUniforms;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub lighting: Lighting,
    /// Blended draws are laid over each other in this order.
    pub draws: Vec<Draw>,
    /// For a flat screen: its shots, and last the overlay that lies over them all. Any later draws are a room's.
    pub viewports: Vec<Viewport>,
    /// Triangles that last for this frame only.
    pub dynamic_mesh: Mesh,
    pub posed: PosedRuns,
    pub instances: Vec<Instance>,
    /// The atlas that all text is drawn from.
    pub glyphs: Option<Arc<Texture>>,
    pub sight: Option<Sight>,
    /// Not drawn, but uploaded now so that no frame is late when they are.
    pub preloaded_meshes: Vec<Arc<Mesh>>,
    pub preloaded_textures: Vec<Arc<Texture>>,
    /// How many of their bytes need have been copied so far, counting the meshes' first. With none, all.
    pub preload_limit: Option<usize>,
    /// Used again in every frame. This frame has taken the first `bodies_taken`.
    bodies: Vec<Arc<Body>>,
    bodies_taken: usize,
}

/// Those of one small thing.
pub type FewDraws = SmallVec<[Draw; 5]>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Lighting {
    /// Towards the key light.
    pub key: Vec3,
    /// Towards the fill light.
    pub fill: Vec3,
    pub brightness: f32,
    /// From 0, a gallery's lamps, to 1, a pub's.
    pub warmth: f32,
    pub torch_position: Vec3,
    pub torch_direction: Vec3,
    /// Zero with the torch off.
    pub torch_radius_m: f32,
}

/// The room as the subject's eyes would see it if they were in focus, for [`Material::Vision`] and
/// [`Material::Projection`].
#[derive(Clone, Debug)]
pub struct Sight {
    pub views: [View; 2],
    /// The same, turned about the object to see it from one side, as the brain makes one thing of its two pictures.
    pub object_views: [View; 2],
    /// Room metres for each metre at life size.
    pub scale: f32,
    /// The room and the object are drawn apart, so that each can be blurred by its own distance. A projection needs
    /// no room.
    pub room: FewDraws,
    pub object: FewDraws,
}

impl Sight {
    /// For the room, if it has any, and then the object: the layer's index, its draws, and each eye's uniforms.
    pub fn passes(
        &self,
        height: u32,
        lighting: &Lighting,
    ) -> impl Iterator<Item = (usize, &[Draw], [PassUniforms; 2])> {
        // An eye adapts, so its view does not follow the light dial.
        let lighting = Lighting { brightness: 1.6, ..*lighting };
        let layers = [(0, &self.room, self.views, self.scale), (1, &self.object, self.object_views, 0.0)];
        let wanted = layers.into_iter().filter(|&(layer, draws, ..)| layer > 0 || !draws.is_empty());
        wanted.map(move |(layer, draws, views, life_scale)| {
            let uniforms = views.map(|view| {
                let mut uniforms = PassUniforms::new(&[view], height, &lighting);
                uniforms.life_scale = life_scale;
                uniforms
            });
            (layer, &draws[..], uniforms)
        })
    }
}

/// How a scene fills one target.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// A view for each of the target's layers.
    Views(&'a [View]),
    /// The scene's own viewports, on one layer.
    Viewports,
    Tiles(&'a [Tile]),
}

impl Content<'_> {
    /// One view, or with none the scene's own viewports.
    pub fn of(view: &Option<View>) -> Content<'_> {
        if view.is_some() { Content::Views(view.as_slice()) } else { Content::Viewports }
    }
}

impl Scene {
    /// Empties the scene and keeps its memory.
    pub fn clear(&mut self) {
        self.draws.clear();
        self.viewports.clear();
        self.dynamic_mesh.vertices.clear();
        self.dynamic_mesh.triangles.clear();
        self.posed.clear();
        self.instances.clear();
        self.sight = None;
        self.bodies_taken = 0;
        self.preloaded_meshes.clear();
        self.preloaded_textures.clear();
        self.preload_limit = None;
    }

    pub fn preloaded_bytes(&self) -> usize {
        let meshes = self.preloaded_meshes.iter().map(|mesh| mesh.bytes());
        meshes.chain(self.preloaded_textures.iter().map(|texture| texture.bytes())).sum()
    }

    /// The preloaded meshes that are within the limit. Each is small enough to go whole.
    pub fn meshes_due(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        self.preloaded_meshes.iter().scan(self.preload_limit.unwrap_or(usize::MAX), |bytes_left, mesh| {
            *bytes_left = bytes_left.checked_sub(mesh.bytes())?;
            Some(mesh)
        })
    }

    /// The preloaded textures that the limit reaches, each with how many of its bytes are within it.
    pub fn textures_due(&self) -> impl Iterator<Item = (&Arc<Texture>, usize)> {
        let of_meshes = self.preloaded_meshes.iter().map(|mesh| mesh.bytes()).sum();
        let limit = self.preload_limit.unwrap_or(usize::MAX).saturating_sub(of_meshes);
        self.preloaded_textures.iter().scan(limit, |bytes_left, texture| {
            let bytes = texture.bytes().min(*bytes_left);
            *bytes_left -= bytes;
            (bytes > 0).then_some((texture, bytes))
        })
    }

    /// The triangles that `build` adds, as geometry for this frame.
    pub fn dynamic(&mut self, build: impl FnOnce(&mut Mesh)) -> Geometry {
        let first = self.dynamic_mesh.triangles.len() as u32;
        build(&mut self.dynamic_mesh);
        Geometry::Dynamic(first..self.dynamic_mesh.triangles.len() as u32)
    }

    /// See [`Mesh::add_rectangle`].
    pub fn rectangle(&mut self, half_size: Vec2) -> Geometry {
        self.dynamic(|mesh| _ = mesh.add_rectangle(half_size))
    }

    /// A body's values, for its draws to share, in memory that an earlier frame has finished with.
    pub fn share(&mut self, body: Body) -> Arc<Body> {
        match self.bodies.get_mut(self.bodies_taken) {
            Some(spare) => *Arc::make_mut(spare) = body,
            None => self.bodies.push(body.into()),
        }
        self.bodies_taken += 1;
        self.bodies[self.bodies_taken - 1].clone()
    }

    /// The vertices that some geometry's triangles index, and those triangles.
    #[cfg(any(test, feature = "web"))]
    pub fn mesh_of<'a>(&'a self, geometry: &'a Geometry) -> (&'a [mesh::Vertex], &'a [[u32; 3]]) {
        let Mesh { vertices, triangles } = &self.dynamic_mesh;
        match geometry {
            Geometry::Static(mesh) => (&mesh.vertices, &mesh.triangles),
            Geometry::Dynamic(range) => (vertices, &triangles[range.start as usize..range.end as usize]),
            Geometry::Posed { triangles, first_vertex } => {
                (self.posed.starting_at(*first_vertex), &triangles.triangles)
            }
        }
    }

    pub fn add(&mut self, draw: Draw) {
        if draw.triangles() > 0 {
            self.draws.push(draw);
        }
    }

    pub fn add_instanced(&mut self, draw: Draw, instances: impl Iterator<Item = Instance>) {
        let first = self.instances.len() as u32;
        self.instances.extend(instances);
        self.add(Draw { instances: first..self.instances.len() as u32, ..draw });
    }

    /// The draws of the subject's own view.
    pub fn sight_draws(&self) -> impl Iterator<Item = &Draw> {
        self.sight.iter().flat_map(|sight| sight.room.iter().chain(&sight.object))
    }

    /// The triangles in one view and in the subject's own two.
    pub fn triangles(&self) -> u64 {
        let in_view: usize = self.draws.iter().map(Draw::triangles).sum();
        let in_sight: usize = self.sight_draws().map(Draw::triangles).sum();
        (in_view + 2 * in_sight) as u64
    }
}
