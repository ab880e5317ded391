//! What a person looks like.

mod file;
mod guests;

pub use guests::{ADULTS, adult_index};

use glam::{Affine2, Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray};

use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::rig::Subject;
use crate::settings::{IrisColour, Mood, Person};

pub const PHOTO_PIXELS: u32 = 768;
pub const AGES: std::ops::RangeInclusive<u8> = 18..=90;
pub const HEIGHTS_CM: std::ops::RangeInclusive<u8> = 150..=195;
/// The height of the usual mouth, in the head frame.
pub const MOUTH_MARK_M: f32 = -0.072;
/// What the marks stand for, seen from in front in the head frame: the eye on the picture's left, the
/// other eye, and the mouth.
const MARKED_M: [Vec2; 3] = [vec2(-0.0315, 0.0), vec2(0.0315, 0.0), vec2(0.0, MOUTH_MARK_M)];
/// Where a photograph's skin colour is sampled: the cheeks and the forehead.
const SKIN_SAMPLES_M: [Vec2; 4] = [vec2(-0.04, -0.035), vec2(0.04, -0.035), vec2(-0.015, 0.045), vec2(0.015, 0.045)];

pub const SKIN: [u32; 8] = [0xecd0c0, 0xe4c2b0, 0xd9b09a, 0xc99c7e, 0xb88a6c, 0x9c6e52, 0x7a523c, 0x553829];
pub const HAIR: [u32; 8] = [0x2a2422, 0x4a3226, 0x75492c, 0xa85a2c, 0xc99a58, 0xe6cf98, 0x9a9a9c, 0xe8e6e2];
pub const CLOTH: [u32; 10] =
    [0xe9e4d8, 0xe3b23c, 0xd96f32, 0xb8333c, 0xa85a9c, 0x3f6fb5, 0x2f9a94, 0x5a8a45, 0x6b5140, 0x2c3244];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumCount, VariantArray)]
pub enum Region {
    #[serde(rename = "skin")]
    Skin,
    #[serde(rename = "hair")]
    Hair,
    #[serde(rename = "top")]
    Top,
    #[serde(rename = "upper_arms")]
    UpperArms,
    #[serde(rename = "forearms")]
    Forearms,
    #[serde(rename = "hands")]
    Hands,
    #[serde(rename = "lower")]
    Lower,
    #[serde(rename = "shins")]
    Shins,
    #[serde(rename = "shoes")]
    Shoes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumCount, VariantArray)]
pub enum Clothes {
    #[serde(rename = "trousers")]
    Trousers,
    #[serde(rename = "dress")]
    Dress,
    #[serde(rename = "shirt")]
    Shirt,
    #[serde(rename = "jacket")]
    Jacket,
    #[serde(rename = "t-shirt")]
    TShirt,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray)]
pub enum Build {
    #[serde(rename = "slim")]
    Slim,
    #[default]
    #[serde(rename = "medium")]
    Medium,
    #[serde(rename = "broad")]
    Broad,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
pub enum Hair {
    #[serde(rename = "short")]
    Short,
    #[serde(rename = "long")]
    Long,
    #[serde(rename = "bun")]
    Bun,
    #[serde(rename = "curly")]
    Curly,
    #[serde(rename = "waved")]
    Waved,
    #[serde(rename = "receding")]
    Receding,
    #[serde(rename = "none")]
    None,
}

impl Hair {
    /// The one of the cast who has it.
    pub fn owner(self) -> Option<Person> {
        ADULTS.iter().find(|adult| adult.hair == self).map(|adult| adult.face)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avatar {
    /// One of the [`ADULTS`].
    pub face: Person,
    pub build: Build,
    pub height_cm: u8,
    pub clothes: Clothes,
    pub hair: Hair,
    /// By [`Region`], as `0xrrggbb`.
    pub colours: [u32; Region::COUNT],
    pub iris: IrisColour,
    pub age_years: u8,
    pub mood: Mood,
    pub photo: Option<Photo>,
    /// For one of a site's own people, their place in its list. They take only the skeleton of `face`.
    pub own: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Photo {
    pub picture: Hashed<Picture>,
    /// The two eyes and the mouth, from 0 to 1 from the picture's top left.
    pub marks: [Vec2; 3],
}

impl Default for Avatar {
    fn default() -> Self {
        let [skin, top, lower] = [SKIN[3], CLOTH[6], CLOTH[9]];
        Avatar {
            face: Person::Man,
            build: Build::Medium,
            height_cm: guests::adult(Person::Man).height_cm,
            clothes: Clothes::Trousers,
            hair: Hair::Short,
            colours: [skin, HAIR[2], top, top, top, skin, lower, lower, CLOTH[8]],
            iris: IrisColour::Hazel,
            age_years: 25,
            mood: Mood::Neutral,
            photo: None,
            own: None,
        }
    }
}

impl Avatar {
    pub fn colour(&self, region: Region) -> u32 {
        self.colours[region as usize]
    }

    pub fn is_bare(&self, region: Region) -> bool {
        match region {
            Region::Skin | Region::Hands => true,
            Region::Forearms => matches!(self.clothes, Clothes::Dress | Clothes::TShirt),
            Region::Shins => self.clothes == Clothes::Dress,
            _ => false,
        }
    }

    pub fn palette(&self, region: Region) -> &'static [u32] {
        match region {
            Region::Hair => &HAIR,
            _ if self.is_bare(region) => &SKIN,
            _ => &CLOTH,
        }
    }

    /// Regions that matched `region`, as hands match a face and sleeves a top, go on matching.
    pub fn paint(&mut self, region: Region, colour: u32) {
        let old = self.colour(region);
        for &other in Region::VARIANTS {
            let follows = match region {
                Region::Skin => self.is_bare(other),
                Region::Top => matches!(other, Region::UpperArms | Region::Forearms),
                Region::Lower => other == Region::Shins,
                _ => false,
            };
            if other == region || follows && self.colour(other) == old {
                self.colours[other as usize] = colour;
            }
        }
    }

    pub fn wear(&mut self, clothes: Clothes) {
        self.clothes = clothes;
        for (region, covered_by) in [(Region::Forearms, Region::UpperArms), (Region::Shins, Region::Lower)] {
            let source = if self.is_bare(region) { Region::Skin } else { covered_by };
            self.colours[region as usize] = self.colour(source);
        }
    }

    pub fn subject(&self) -> Subject {
        Subject { age_years: self.age_years.into(), ..Subject::default() }
    }

    /// The marks start where a portrait usually has them.
    pub fn use_photo(&mut self, picture: Hashed<Picture>) {
        let per_m = 3.4 * vec2(1.0 / picture.aspect().max(1.0), -picture.aspect().min(1.0));
        self.photo = Some(Photo { marks: MARKED_M.map(|point| vec2(0.5, 0.43) + point * per_m), picture });
        self.match_skin_to_photo();
    }

    /// Takes the skin's colour from the photograph, so that the photograph's edge does not show.
    pub fn match_skin_to_photo(&mut self) {
        let Some(photo) = &self.photo else { return };
        let texel = |point: Vec2| {
            let at = photo.picture_from_face().transform_point2(point).clamp(Vec2::ZERO, Vec2::ONE);
            image::imageops::sample_nearest(&photo.picture.texture.image, at.x, at.y).map_or([128; 4], |pixel| pixel.0)
        };
        let samples = SKIN_SAMPLES_M.map(texel);
        let mean = |channel: usize| {
            let sum: usize = samples.iter().map(|pixel| usize::from(pixel[channel])).sum();
            (sum / samples.len()) as u8
        };
        self.paint(Region::Skin, u32::from_be_bytes([0, mean(0), mean(1), mean(2)]));
    }
}

impl Photo {
    /// Carries each marked point of the face onto its mark.
    pub fn picture_from_face(&self) -> Affine2 {
        let from_unit = |[first, second, third]: [Vec2; 3]| {
            Affine2::from_mat2_translation(Mat2::from_cols(second - first, third - first), first)
        };
        from_unit(self.marks) * from_unit(MARKED_M).inverse()
    }
}
