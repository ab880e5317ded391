//! An avatar as one TOML file, with its photograph inside.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{ADULTS, AGES, Avatar, Build, Clothes, HEIGHTS_CM, Hair, PHOTO_PIXELS, Photo, Region, guests};
use crate::formats::error::{ParseError, whole_list};
use crate::formats::hashed::Blob;
use crate::formats::picture::Picture;
use crate::settings::{IrisColour, Mood, Person};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    face: Option<Person>,
    #[serde(default)]
    build: Build,
    height_cm: Option<f64>,
    clothes: Clothes,
    hair: Hair,
    iris: IrisColour,
    age_years: f64,
    expression: Mood,
    #[serde(default)]
    colours: BTreeMap<Region, Colour>,
    photo: Option<PhotoTable>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PhotoTable {
    #[serde(deserialize_with = "whole_list")]
    marks: [Vec2; 3],
    base64: String,
}

impl PhotoTable {
    fn into_photo(self) -> Result<Photo> {
        ensure!(
            self.marks.iter().all(|mark| mark.clamp(Vec2::ZERO, Vec2::ONE) == *mark),
            "its `marks` must be from 0 to 1"
        );
        let bytes =
            BASE64_STANDARD.decode(self.base64).context("`base64` is damaged; delete the table to do without it")?;
        let picture = Picture::no_larger_than(bytes, PHOTO_PIXELS)?;
        Ok(Photo { marks: self.marks, picture })
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Colour(u32);

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Colour, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(Colour).ok_or("give a colour as \"#rrggbb\"")
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> String {
        format!("#{:06x}", colour.0)
    }
}

impl Avatar {
    pub fn to_toml(&self) -> Result<String> {
        Ok(toml::to_string(&File {
            face: Some(self.face),
            build: self.build,
            height_cm: Some(self.height_cm.into()),
            clothes: self.clothes,
            hair: self.hair,
            iris: self.iris,
            age_years: self.age_years.into(),
            expression: self.mood,
            colours: Region::VARIANTS.iter().map(|&region| (region, Colour(self.colour(region)))).collect(),
            photo: self
                .photo
                .as_ref()
                .map(|photo| PhotoTable { marks: photo.marks, base64: BASE64_STANDARD.encode(photo.picture.bytes()) }),
        })?)
    }

    pub fn parse(text: &str) -> Result<Avatar> {
        let file: File = ParseError::parse_toml(text)?;
        ensure!(AGES.contains(&(file.age_years as u8)), "`age_years` must be from {} to {}", AGES.start(), AGES.end());
        let mut colours = Avatar::default().colours;
        for (region, Colour(colour)) in file.colours {
            colours[region as usize] = colour;
        }
        let mut avatar = Avatar {
            build: file.build,
            clothes: file.clothes,
            hair: file.hair,
            colours,
            iris: file.iris,
            age_years: file.age_years as u8,
            mood: file.expression,
            photo: file.photo.map(PhotoTable::into_photo).transpose().context("in `[photo]`")?,
            ..Avatar::default()
        };
        avatar.face = file.face.unwrap_or(avatar.likeliest_face());
        ensure!(
            ADULTS.iter().any(|adult| adult.face == avatar.face),
            "`face` must be an adult's, such as \"young-man\""
        );
        avatar.height_cm = file.height_cm.map_or(guests::adult(avatar.face).height_cm, |given| given.round() as u8);
        let (least, most) = HEIGHTS_CM.into_inner();
        ensure!(HEIGHTS_CM.contains(&avatar.height_cm), "`height_cm` must be from {least} to {most}");
        Ok(avatar)
    }
}
