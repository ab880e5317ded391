//! What a person looks like.

use fastrand::Rng;
use glam::{Affine2, Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::controls::{IrisColour, Mood};
use crate::parcel::{Parcel, Picture};
use crate::rig::Subject;

pub const PHOTO_PIXELS: u32 = 768;
pub const AGES: std::ops::RangeInclusive<u8> = 18..=90;
/// What the marks stand for, seen from in front in the head frame: the eye on the picture's left, the
/// other eye, and the mouth.
const MARKED_M: [Vec2; 3] = [vec2(-0.0315, 0.0), vec2(0.0315, 0.0), vec2(0.0, -0.072)];
const CHEEKS_M: [Vec2; 4] = [vec2(-0.04, -0.035), vec2(0.04, -0.035), vec2(-0.015, 0.045), vec2(0.015, 0.045)];

pub const SKIN: [u32; 8] = [0xecd0c0, 0xe4c2b0, 0xd9b09a, 0xc99c7e, 0xb88a6c, 0x9c6e52, 0x7a523c, 0x553829];
pub const HAIR: [u32; 8] = [0x2a2422, 0x4a3226, 0x75492c, 0xa85a2c, 0xc99a58, 0xe6cf98, 0x9a9a9c, 0xe8e6e2];
pub const CLOTH: [u32; 10] =
    [0xe9e4d8, 0xe3b23c, 0xd96f32, 0xb8333c, 0xa85a9c, 0x3f6fb5, 0x2f9a94, 0x5a8a45, 0x6b5140, 0x2c3244];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Region {
    Skin,
    Hair,
    Top,
    UpperArms,
    Forearms,
    Hands,
    Lower,
    Shins,
    Shoes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clothes {
    Trousers,
    Dress,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hair {
    Short,
    Long,
    Bun,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avatar {
    pub clothes: Clothes,
    pub hair: Hair,
    /// By [`Region`], as `0xrrggbb`.
    pub colours: [u32; 9],
    pub iris: IrisColour,
    pub age_years: u8,
    pub mood: Mood,
    pub photo: Option<Photo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Photo {
    pub picture: Parcel<Picture>,
    /// From 0 to 1, from its top left.
    pub marks: [Vec2; 3],
}

impl Region {
    pub const ALL: [Region; 9] = {
        use Region::*;
        [Skin, Hair, Top, UpperArms, Forearms, Hands, Lower, Shins, Shoes]
    };
}

impl Hair {
    pub const ALL: [Hair; 4] = [Hair::Short, Hair::Long, Hair::Bun, Hair::None];
}

impl Default for Avatar {
    fn default() -> Self {
        Avatar::dressed(Clothes::Trousers, Hair::Short, [SKIN[3], HAIR[2], CLOTH[6], CLOTH[9], CLOTH[8]])
    }
}

impl Avatar {
    fn dressed(clothes: Clothes, hair: Hair, [skin, hair_colour, top, lower, shoes]: [u32; 5]) -> Avatar {
        let colours = [skin, hair_colour, top, top, top, skin, lower, lower, shoes];
        let mut avatar =
            Avatar { clothes, hair, colours, iris: IrisColour::Hazel, age_years: 25, mood: Mood::Neutral, photo: None };
        avatar.wear(clothes);
        avatar
    }

    pub fn barman() -> Avatar {
        Avatar {
            age_years: 55,
            ..Avatar::dressed(Clothes::Trousers, Hair::Short, [SKIN[2], HAIR[6], CLOTH[0], CLOTH[9], CLOTH[9]])
        }
    }

    pub fn random(rng: &mut Rng) -> Avatar {
        let (tone, clothes, top) = (
            rng.usize(..SKIN.len()),
            if rng.u8(..5) < 2 { Clothes::Dress } else { Clothes::Trousers },
            CLOTH[rng.usize(..8)],
        );
        let (hair, lower) = match clothes {
            Clothes::Dress => (Hair::ALL[rng.usize(1..3)], top),
            Clothes::Trousers => {
                ([Hair::Short, Hair::Short, Hair::Long][rng.usize(..3)], [CLOTH[5], CLOTH[8], CLOTH[9]][rng.usize(..3)])
            }
        };
        let is_dark = tone > 3;
        Avatar {
            iris: if is_dark { IrisColour::Brown } else { IrisColour::ALL[rng.usize(..5)] },
            age_years: rng.u8(19..36),
            ..Avatar::dressed(
                clothes,
                hair,
                [SKIN[tone], HAIR[rng.usize(..if is_dark { 2 } else { 6 })], top, lower, CLOTH[rng.usize(8..10)]],
            )
        }
    }

    pub fn colour(&self, region: Region) -> u32 {
        self.colours[region as usize]
    }

    /// A dress leaves the forearms and shins bare.
    pub fn is_bare(&self, region: Region) -> bool {
        matches!(region, Region::Skin | Region::Hands)
            || self.clothes == Clothes::Dress && matches!(region, Region::Forearms | Region::Shins)
    }

    pub fn palette(&self, region: Region) -> &'static [u32] {
        match region {
            Region::Hair => &HAIR,
            _ if self.is_bare(region) => &SKIN,
            _ => &CLOTH,
        }
    }

    /// Regions that matched it, as hands do a face and sleeves a top, go on matching.
    pub fn paint(&mut self, region: Region, colour: u32) {
        use Region::*;
        let old = self.colour(region);
        for other in Region::ALL {
            let follows = match region {
                Skin => self.is_bare(other),
                Top => matches!(other, UpperArms | Forearms),
                Lower => other == Shins,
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
            self.colours[region as usize] = self.colour(if self.is_bare(region) { Region::Skin } else { covered_by });
        }
    }

    pub fn subject(&self) -> Subject {
        Subject { age_years: self.age_years.into(), ..Subject::default() }
    }

    /// The marks start where a portrait usually has them.
    pub fn use_photo(&mut self, picture: Parcel<Picture>) {
        let per_m = 3.4 * vec2(1.0 / picture.aspect().max(1.0), -picture.aspect().min(1.0));
        self.photo = Some(Photo { marks: MARKED_M.map(|point| vec2(0.5, 0.43) + point * per_m), picture });
        self.match_skin_to_photo();
    }

    /// So that the photograph's edge does not show.
    pub fn match_skin_to_photo(&mut self) {
        let Some(photo) = &self.photo else { return };
        let texel = |point: Vec2| {
            let at = photo.picture_from_face().transform_point2(point).clamp(Vec2::ZERO, Vec2::ONE);
            image::imageops::sample_nearest(&photo.picture.0.image, at.x, at.y).map_or([128; 4], |pixel| pixel.0)
        };
        let mean = |channel: usize| {
            (CHEEKS_M.map(texel).iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / CHEEKS_M.len()) as u8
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
