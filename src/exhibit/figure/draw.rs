//! Draws avatars' bodies and faces.

use std::sync::Arc;

use glam::{Affine3A, DQuat, Mat4, Vec3, Vec4, vec4};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::anatomy::body::meshes::{Detail, Piece};
use crate::anatomy::body::{NECK_M, OwnBody, Posture, bone_transforms, capsules};
use crate::anatomy::face::UnitWeights;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::faces::Quality;
use crate::exhibit::draw::head;
use crate::exhibit::draw::looks::Looks;
use crate::formats::avatar::{Avatar, Region};
use crate::formats::gltf::Alpha;
use crate::rig::{Pair, State};
use crate::scene::colour::rgb;
use crate::scene::material::Body;
use crate::scene::mesh::Mesh;
use crate::scene::{Bounds, Draw, Material, Scene};
use crate::settings::{FaceId, IrisColour, Mood};
use crate::speech::Mouth;

/// The clothes take over from a face's skin below this plane of the head frame.
const COLLAR: Vec4 = vec4(0.0, 1.0, 0.3, 0.225);
/// A site's own person's body does so below this one, with a little to spare.
const OWN_NECK: Vec4 = vec4(0.0, 1.0, 0.5, 0.008 - NECK_M);

/// No shoe, skirt or hair stands further than this from a body's capsules.
const BEYOND_CAPSULES_M: f32 = 0.5;

/// What shows of a face from across a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// Each eye's direction in the head frame.
    pub gazes: Pair<Vec3>,
    pub lids_open: f32,
    pub pupil_mm: f32,
    /// Its feeling is the person's mood.
    pub mouth: Mouth,
}

impl Features {
    pub fn new(state: &State, mouth: Mouth) -> Features {
        Features {
            gazes: Pair::from_fn(|side| DQuat::from_array(state.eyes[side].rotation).as_quat() * Vec3::Z),
            lids_open: 1.0 - state.eyes.left.lid_closure as f32,
            pupil_mm: state.eyes.left.pupil_mm as f32,
            mouth,
        }
    }
}

/// One whole person, where they stand.
pub struct Figure<'a> {
    pub avatar: &'a Avatar,
    pub posture: &'a Posture,
    pub features: &'a Features,
    pub room_from_floor: Affine3A,
    /// Multiplies the light that falls on them.
    pub light: Vec3,
}

impl Figure<'_> {
    /// All but the head.
    pub fn draw_body(&self, painter: &mut Painter) {
        match self.own_body(painter) {
            Some(own) => self.add_own_body(&own, Detail::Near, painter.scene),
            None => self.add(self.body(), Detail::Near, &painter.scene.share(self.values()), painter),
        }
    }

    /// With a head whose eyes and mouth are painted on it.
    pub fn draw_from_afar(&self, detail: Detail, painter: &mut Painter) {
        if let Some(own) = self.own_body(painter) {
            return self.add_own_body(&own, detail, painter.scene);
        }
        let values = painter.scene.share(self.values());
        for piece in [self.body(), Piece::Head].into_iter().chain(self.avatar.hair.owner().map(Piece::Hair)) {
            self.add(piece, detail, &values, painter);
        }
    }

    /// With a living face. See [`Looks::tolerance_m`].
    pub fn draw_near(&self, state: &State, quality: Quality, tolerance_m: f32, painter: &mut Painter) {
        self.draw_body(painter);
        let trunk = self.posture.trunk();
        let looks = Looks {
            state,
            quality,
            tolerance_m,
            torso: trunk.chest_in_head(),
            cut: if self.avatar.own.is_some() { OWN_NECK } else { COLLAR },
            has_shoulders: false,
            ..looks_of(painter, self.avatar, self.features.mouth)
        };
        let first = painter.scene.draws.len();
        head::face(painter, &looks, self.room_from_floor * self.posture.floor_from_figure() * trunk.figure_from_head());
        for draw in &mut painter.scene.draws[first..] {
            draw.colour *= self.light.extend(1.0);
        }
    }

    fn body(&self) -> Piece {
        Piece::Body(self.avatar.build, self.avatar.clothes)
    }

    fn add(&self, piece: Piece, detail: Detail, values: &Arc<Body>, painter: &mut Painter) {
        let (mesh, picture) = painter.assets.wardrobe.get(self.avatar.face, piece, detail);
        let material = if piece == Piece::Head { Material::FarHead } else { Material::Body };
        painter.scene.add(self.placed(material(values.clone(), picture), &mesh, values).one_sided());
    }

    fn own_body(&self, painter: &Painter) -> Option<Arc<OwnBody>> {
        self.avatar.own.map(|index| painter.assets.own_bodies[index].clone())
    }

    fn add_own_body(&self, own: &OwnBody, detail: Detail, scene: &mut Scene) {
        let values = self.values();
        for (mesh, material) in own.pieces(detail) {
            let cutoff = match material.alpha {
                Alpha::Opaque => 0.0,
                Alpha::Mask(cutoff) => cutoff,
                Alpha::Blend => 0.5,
            };
            let values = scene.share(Body { cutoff, ..values });
            let draw = self.placed(Material::OwnBody(values.clone(), material.albedo.clone()), mesh, &values);
            scene.add(Draw { one_sided: !material.is_double_sided, ..draw });
        }
    }

    fn placed(&self, material: Material, mesh: &Arc<Mesh>, values: &Body) -> Draw {
        let joints = values.capsules.as_flattened().iter().map(|end| end.truncate());
        Draw::new(material, mesh, self.room_from_floor * self.posture.floor_from_figure())
            .coloured(self.light.extend(1.0))
            .within(Bounds::round(joints).grown(BEYOND_CAPSULES_M))
    }

    fn values(&self) -> Body {
        let Features { gazes, lids_open, pupil_mm, mouth } = *self.features;
        let rows = |bone: Affine3A| {
            let rows = Mat4::from(bone).transpose();
            [rows.x_axis, rows.y_axis, rows.z_axis]
        };
        let colour = |index: usize| {
            let region = Region::VARIANTS[index];
            rgb(self.avatar.colour(region)).with_w(self.avatar.is_bare(region).into())
        };
        let bones = bone_transforms(self.posture);
        let capsules = capsules(&self.posture.physique, &bones);
        Body {
            bones: bones.map(rows),
            capsules: std::array::from_fn(|index| {
                capsules[index].ends_m.map(|end| end.extend(capsules[index].radius_m))
            }),
            colours: std::array::from_fn(colour),
            gazes: (gazes.left.truncate(), gazes.right.truncate()).into(),
            iris: rgb(iris_from_afar(self.avatar.iris)).truncate(),
            pupil_radius_mm: pupil_mm / 2.0,
            lids_open,
            mouth_open: mouth.open,
            lips_y_mm: 1000.0 * self.posture.physique.lips_m().y,
            mouth_half_width_mm: 21.0 - 8.0 * mouth.rounded + 3.0 * mouth.spread,
            cutoff: 0.0,
            _padding: [0.0; 3],
        }
    }
}

fn iris_from_afar(iris: IrisColour) -> u32 {
    match iris {
        IrisColour::Blue => 0x4c6884,
        IrisColour::Grey => 0x5c686c,
        IrisColour::Green => 0x4c6040,
        IrisColour::Hazel => 0x5c4c28,
        IrisColour::Brown => 0x38220f,
    }
}

/// An avatar's bust, with the exhibit's eyes.
pub fn looks_of<'a>(painter: &Painter<'a>, avatar: &'a Avatar, mouth: Mouth) -> Looks<'a> {
    let of_cast = Looks::of_subject(painter).of_avatar(avatar);
    let looks = match avatar.own {
        Some(index) => Looks { id: FaceId::Own(painter.exhibit.own_heads.len() + index), avatar: None, ..of_cast },
        None => of_cast,
    };
    let (mood, share) = mouth.feeling.unwrap_or((Mood::Neutral, 0.0));
    let mut weights = UnitWeights::default();
    weights.add_mood(mood, share, looks.id);
    let mouth = weights.speaking(Some(Mouth { feeling: None, ..mouth }), looks.id);
    Looks { mouth, torso: Affine3A::IDENTITY, ..looks }
}
