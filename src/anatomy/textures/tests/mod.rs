//! `OCULARIUM_REFRESH=1 scripts/test --lib stored_textures` stores the textures afresh.

mod fundus;
mod noise;
mod painting;
mod vessel_map;

#[test]
fn the_stored_textures_are_what_their_seeds_paint() {
    for (name, painted, stored) in [
        ("iris", painting::iris_tissue(), super::iris_tissue()),
        ("sclera", painting::sclera(), super::sclera()),
        ("fundus", fundus::paint(), super::fundus()),
        ("pores", painting::pores(), super::pores()),
    ] {
        if std::env::var_os("OCULARIUM_REFRESH").is_some() {
            painted.image.save(format!("{}/assets/textures/{name}.webp", env!("CARGO_MANIFEST_DIR"))).unwrap();
            continue;
        }
        assert_eq!((painted.image.dimensions(), painted.srgb), (stored.image.dimensions(), stored.srgb), "{name}");
        // Another processor may round a few values the other way.
        let differing = painted.image.iter().zip(stored.image.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(differing < painted.image.len() / 1000, "{name}: {differing}");
    }
}

#[test]
fn the_stored_textures_vessels_are_those_of_the_fundus() {
    let stored = crate::anatomy::eye::retina::vessels();
    for ((name, grown), stored) in ["veins", "arteries"].into_iter().zip(fundus::vessel_files()).zip(stored) {
        if std::env::var_os("OCULARIUM_REFRESH").is_some() {
            std::fs::write(format!("{}/assets/textures/{name}.bin", env!("CARGO_MANIFEST_DIR")), grown).unwrap();
            continue;
        }
        let numbers = grown.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 1000.0);
        let same = numbers.zip(stored.iter().flat_map(glam::Vec3::to_array)).filter(|(a, b)| (a - b).abs() < 0.003);
        assert_eq!((same.count(), stored.len() * 3), (grown.len() / 2, grown.len() / 2), "{name}");
    }
}
