//! The faces that are in memory. Each of the cast is loaded when it is wanted, and dropped when it no longer is.

use std::sync::Arc;

use crate::anatomy::body::fitted_hair;
use crate::anatomy::face::{Face, Head, Role, Surface};
use crate::formats::avatar::ADULTS;
use crate::formats::gltf;
use crate::scene::Scene;
use crate::scene::mesh::Mesh;
use crate::settings::{FaceId, Person};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Fine,
    /// A sixth of the triangles, small textures and few hairs.
    Coarse,
}

/// One file of `assets/cast`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastFile {
    pub person: Person,
    pub quality: Quality,
}

/// How the shell gives a file's bytes.
pub type CastSource = fn(CastFile) -> &'static [u8];

impl CastFile {
    pub fn head(self, source: CastSource) -> Head {
        Head::new(gltf::built_in(source(self)), None).expect("the cast's heads are sound")
    }

    pub fn face(self, source: CastSource) -> Face {
        Face::new(self.head(source)).expect("the cast's heads bind")
    }
}

/// The hair of one of the cast, fitted to another's head.
pub type Wig = Arc<[(Surface, Arc<Mesh>)]>;

fn fitted_wig(Face { mesh, surfaces, .. }: &Face, owner: Person, wearer: Person) -> Wig {
    let fitted = |surface: &Surface| {
        let (hair, _) = mesh.extract(&mesh.triangles[surface.triangles.clone()]);
        (surface.clone(), fitted_hair(hair, owner, wearer).into())
    };
    surfaces.iter().filter(|surface| surface.role == Role::Hair).map(fitted).collect()
}

/// One that has been loaded behind the frames.
pub struct LoadedFace {
    pub file: CastFile,
    face: Face,
    /// By their wearers.
    wigs: Vec<(Person, Wig)>,
}

impl LoadedFace {
    pub fn new(file: CastFile, face: Face) -> LoadedFace {
        LoadedFace { file, face, wigs: Vec::new() }
    }

    /// Anyone in a crowd may wear an adult's coarse hair, and would otherwise have it fitted within a frame.
    pub fn with_wigs(self) -> LoadedFace {
        let CastFile { person, quality } = self.file;
        let adults = || ADULTS.iter().map(|adult| adult.face);
        if quality == Quality::Fine || !adults().any(|adult| adult == person) {
            return self;
        }
        let wig = |wearer| (wearer, fitted_wig(&self.face, person, wearer));
        LoadedFace { wigs: adults().filter(|&wearer| wearer != person).map(wig).collect(), ..self }
    }

    pub fn preload(&self, scene: &mut Scene) {
        self.face.preload(scene);
        let pieces = self.wigs.iter().flat_map(|(_, wig)| wig.iter());
        scene.preloaded_meshes.extend(pieces.map(|(_, mesh)| mesh.clone()));
    }
}

#[derive(Clone)]
pub struct Faces {
    pub source: CastSource,
    /// Whether a face is loaded as it is drawn. Otherwise another stands in until the shell has loaded it.
    pub waits: bool,
    /// A site's, which have one quality and always stay.
    own: Vec<Face>,
    /// The first is the coarse face of the opening scene, which always stays, and so does its fine one.
    cast: Vec<(CastFile, Face)>,
    /// In this frame, the most pressing first.
    wanted: Vec<CastFile>,
    /// By their owners' files, and their wearers. Each is kept for as long as that file is.
    wigs: Vec<((CastFile, Person), Wig)>,
}

impl Faces {
    pub fn new(source: CastSource, own: Vec<Face>, first: Person) -> Faces {
        let file = CastFile { person: first, quality: Quality::Coarse };
        Faces { source, waits: false, own, cast: vec![(file, file.face(source))], wanted: Vec::new(), wigs: Vec::new() }
    }

    pub fn begin_frame(&mut self) {
        self.wanted.clear();
    }

    /// Gives up the faces that the frame had no use for.
    pub fn end_frame(&mut self) -> impl Iterator<Item = Face> {
        let Faces { cast, wanted, wigs, .. } = self;
        wigs.retain(|((file, _), _)| wanted.contains(file));
        let first = cast[0].0.person;
        cast.extract_if(.., move |(file, _)| file.person != first && !wanted.contains(file)).map(|(_, face)| face)
    }

    /// Keeps a face ready, though it may not be drawn yet.
    pub fn want(&mut self, file: CastFile) {
        if !self.is_wanted(file) {
            self.wanted.push(file);
        }
    }

    pub fn is_wanted(&self, file: CastFile) -> bool {
        self.wanted.contains(&file)
    }

    /// Asks for the opening scene's fine face.
    pub fn want_first(&mut self) {
        self.want(CastFile { quality: Quality::Fine, ..self.cast[0].0 });
    }

    /// The next file to load.
    pub fn missing(&self) -> Option<CastFile> {
        let missing = self.wanted.iter().copied().filter(|&file| self.place(file).is_none());
        // A coarse face is soon there.
        missing.min_by_key(|file| file.quality == Quality::Fine)
    }

    pub fn add(&mut self, LoadedFace { file, face, wigs }: LoadedFace) {
        self.cast.push((file, face));
        self.wigs.extend(wigs.into_iter().map(|(wearer, wig)| ((file, wearer), wig)));
    }

    /// That face, or else the same person's other one, or else a stranger's.
    pub fn get(&mut self, id: FaceId, quality: Quality) -> &mut Face {
        let person = match id {
            FaceId::Own(index) => return &mut self.own[index],
            FaceId::Cast(person) => person,
        };
        let file = CastFile { person, quality };
        self.ask_for(file);
        let same_person = || self.cast.iter().position(|(other, _)| other.person == person);
        // A crowd has no time for fine ones. A single face stays as it was until the next is ready.
        let stranger = if quality == Quality::Coarse { 0 } else { self.cast.len() - 1 };
        let place = self.place(file).or_else(same_person).unwrap_or(stranger);
        self.want(self.cast[place].0);
        &mut self.cast[place].1
    }

    /// Nothing until a face of its owner's has been loaded.
    pub fn wig(&mut self, owner: CastFile, wearer: Person) -> Option<Wig> {
        self.ask_for(owner);
        let place = self.place(owner).or_else(|| self.place(CastFile { quality: Quality::Coarse, ..owner }))?;
        let key = (self.cast[place].0, wearer);
        self.want(key.0);
        if let Some((_, wig)) = self.wigs.iter().find(|(other, _)| *other == key) {
            return Some(wig.clone());
        }
        let wig = fitted_wig(&self.cast[place].1, owner.person, wearer);
        self.wigs.push((key, wig.clone()));
        Some(wig)
    }

    fn ask_for(&mut self, file: CastFile) {
        self.want(file);
        if self.waits && self.place(file).is_none() {
            self.cast.push((file, file.face(self.source)));
        }
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Face> {
        self.own.iter().chain(self.cast.iter().map(|(_, face)| face))
    }

    fn place(&self, file: CastFile) -> Option<usize> {
        self.cast.iter().position(|(other, _)| *other == file)
    }
}
