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
