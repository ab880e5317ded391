//! The cast's adults as avatars, and a crowd that is made from them.

use fastrand::Rng;
use strum::VariantArray;

use super::{Avatar, Build, CLOTH, Clothes, HAIR, Hair, Region, SKIN};
use crate::random::Choose;
use crate::scene::colour::rgb;
use crate::settings::{FaceId, IrisColour, Person};

/// How one of the cast looks. `scripts/cast/people.py` has the same ages and colours.
pub struct Adult {
    pub face: Person,
    pub hair: Hair,
    pub height_cm: u8,
    age_years: u8,
    skin: u32,
    hair_colour: u32,
    is_woman: bool,
}

const fn row(face: Person, hair: Hair, height_cm: u8, age_years: u8, [skin, hair_colour]: [u32; 2]) -> Adult {
    let is_woman = matches!(face, Person::YoungWoman | Person::Woman | Person::OldWoman);
    Adult { face, hair, height_cm, age_years, skin, hair_colour, is_woman }
}

pub const ADULTS: [Adult; 6] = [
    row(Person::YoungWoman, Hair::Long, 166, 24, [0xc6967a, 0x5a3822]),
    row(Person::YoungMan, Hair::Curly, 178, 26, [0x6e4834, 0x1c1512]),
    row(Person::Woman, Hair::Bun, 165, 47, [0x80503a, 0x201814]),
    row(Person::Man, Hair::Short, 176, 50, [0xa47658, 0x2c2624]),
    row(Person::OldWoman, Hair::Waved, 158, 76, [0xc09478, 0xccc3b8]),
    row(Person::OldMan, Hair::Receding, 172, 80, [0xc89882, 0xeee5d8]),
];

/// Quieter than the creator's swatches, as a crowd's clothes are.
const TOPS: [u32; 14] = [
    0xd8d2c4, 0xc79a3e, 0xb4603a, 0x8e2f38, 0x7a4a72, 0x3d5f94, 0x35807c, 0x587040, 0x8aa2bc, 0x303a54, 0x77787c,
    0xc98a86, 0x2b2b30, 0xa83a30,
];
const JACKETS: [u32; 6] = [0x2c3450, 0x5c4a3a, 0x54565c, 0x4a5238, 0x5e2a30, 0x9a8464];
const TROUSERS: [u32; 6] = [0x2a2e3c, 0x3a3a3e, 0x8a7a5e, 0x4e4034, 0x3c4c68, 0x202024];
const JEANS: [u32; 3] = [0x3a5070, 0x283850, 0x58708c];
const NATURAL_HAIRS: [u32; 7] = [0x221c1a, 0x3a2a20, 0x4c3626, 0x5e4832, 0x2e2420, 0xa8885a, 0x7c4628];
const SHOES: [u32; 4] = [0x241e1c, 0x4a2e1e, 0x6e4a2c, 0x1c1c22];

/// A face's place among the [`ADULTS`].
pub fn adult_index(face: Person) -> usize {
    ADULTS.iter().position(|adult| adult.face == face).expect("an avatar is an adult")
}

pub(super) fn adult(face: Person) -> &'static Adult {
    &ADULTS[adult_index(face)]
}

impl Avatar {
    /// Takes all of an adult's looks but their clothes. A photograph keeps its skin.
    pub fn take_after(&mut self, face: Person) {
        let &Adult { hair, height_cm, age_years, skin, hair_colour, .. } = adult(face);
        *self = Avatar { face, hair, height_cm, age_years, iris: FaceId::Cast(face).traits().iris, ..self.clone() };
        self.paint(Region::Hair, hair_colour);
        self.paint(Region::Skin, skin);
        self.match_skin_to_photo();
    }

    /// For a file that names none: the adult whose hair and age are nearest to its own.
    pub(super) fn likeliest_face(&self) -> Person {
        let is_old = self.age_years >= 62;
        let is_dark = rgb(self.colour(Region::Skin)).y < rgb(SKIN[4]).y;
        match (self.hair, self.clothes) {
            (Hair::Long, _) if !is_old => Person::YoungWoman,
            (Hair::Long | Hair::Bun, _) | (_, Clothes::Dress) if is_old => Person::OldWoman,
            (Hair::Bun, _) | (_, Clothes::Dress) => Person::Woman,
            _ if is_old => Person::OldMan,
            _ if is_dark => Person::YoungMan,
            _ => Person::Man,
        }
    }

    pub fn barman() -> Avatar {
        let mut barman = Avatar { build: Build::Broad, clothes: Clothes::Shirt, ..Avatar::default() };
        barman.take_after(Person::Man);
        barman.age_years = 55;
        barman.paint(Region::Hair, HAIR[6]);
        barman.paint(Region::Top, CLOTH[0]);
        barman
    }

    pub fn random(rng: &mut Rng) -> Avatar {
        // Most guests are young.
        let index = rng.pick(&[0, 0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 5]);
        Avatar::guest(ADULTS[index].face, rng)
    }

    /// Someone who takes after this adult, with a height, a build, hair and clothes of their own.
    pub fn guest(face: Person, rng: &mut Rng) -> Avatar {
        use {Clothes::*, Hair::*, Person::*};
        let mut guest = Avatar::default();
        guest.take_after(face);
        guest.height_cm = guest.height_cm.saturating_add_signed(rng.i8(-5..=6) + rng.i8(-3..=4));
        guest.build = rng.pick(&[Build::Slim, Build::Medium, Build::Medium, Build::Broad]);
        let (ages, hairs, hair_colours, skins): (_, &[Hair], &[u32], &[u32]) = match face {
            YoungWoman => (19..36, &[Long, Long, Bun, Waved], &NATURAL_HAIRS, &SKIN[1..5]),
            YoungMan => (19..38, &[Curly, Curly, Curly, None], &HAIR[..1], &SKIN[5..]),
            Woman => (32..56, &[Bun, Bun, Long, Curly], &NATURAL_HAIRS[..2], &SKIN[4..7]),
            Man => (30..58, &[Short, Short, Curly, Receding], &NATURAL_HAIRS[..5], &SKIN[2..6]),
            OldWoman => (64..84, &[Waved, Waved, Bun], &HAIR[6..], &SKIN[2..5]),
            _ => (64..84, &[Receding, Receding, Short], &HAIR[6..], &SKIN[1..4]),
        };
        guest.age_years = rng.u8(ages);
        guest.hair = rng.pick(hairs);
        guest.paint(Region::Hair, rng.pick(hair_colours));
        guest.paint(Region::Skin, rng.pick(skins));
        if SKIN[..4].contains(&guest.colour(Region::Skin)) && face != OldWoman {
            guest.iris = rng.pick(IrisColour::VARIANTS);
        }

        let casual = if guest.age_years < 50 { TShirt } else { Trousers };
        let smart = if adult(face).is_woman { Dress } else { Jacket };
        let clothes = rng.pick(&[Trousers, Shirt, casual, casual, smart, smart]);
        let top = rng.pick(if clothes == Jacket { &JACKETS[..] } else { &TOPS });
        let lower = rng.pick(if clothes == TShirt { &JEANS[..] } else { &TROUSERS });
        guest.paint(Region::Top, top);
        guest.paint(Region::Lower, if clothes == Dress { top } else { lower });
        guest.paint(Region::Shoes, rng.pick(&SHOES));
        guest.wear(clothes);
        guest
    }
}
