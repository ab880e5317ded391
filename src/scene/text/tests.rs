use super::*;

/// Which glyph each is, from left to right, by its place in the atlas.
fn glyphs(typesetter: &mut Typesetter, text: &str) -> Vec<Rect> {
    let layout = typesetter.layout(text, None);
    let mut glyphs: Vec<Glyph> = typesetter.glyphs(&layout, &layout.lines[0]).collect();
    glyphs.sort_by(|a, b| a.quad.centre().x.total_cmp(&b.quad.centre().x));
    glyphs.iter().map(|glyph| glyph.texels).collect()
}

#[test]
fn a_decomposed_accent_is_set_as_the_composed_one() {
    let typesetter = &mut Typesetter::new(&[]);
    assert_eq!(glyphs(typesetter, "Muse\u{301}e"), glyphs(typesetter, "Musée"));
}

#[test]
fn a_soft_hyphen_shows_only_where_the_line_breaks() {
    let typesetter = &mut Typesetter::new(&[]);
    assert_eq!(glyphs(typesetter, "Augen\u{ad}muskel"), glyphs(typesetter, "Augenmuskel"));
    let broken = typesetter.layout("Augen\u{ad}muskel", Some(4.0));
    let first_line: Vec<Rect> = broken.lines[0].glyphs.iter().map(|glyph| glyph.texels).collect();
    assert_eq!(broken.lines.len(), 2);
    assert_eq!(first_line, glyphs(typesetter, "Augen-"));
}

#[test]
fn the_built_in_fonts_have_micro_greek_cyrillic_vietnamese_arabic_and_hindi() {
    let mut typesetter = Typesetter::new(&[]);
    typesetter.layout("5 µm, μάτι, глаз, mắt, عين, आँख, 眼", None);
    assert_eq!(typesetter.missing, ['眼'].into());
}

#[test]
fn arabic_is_joined_and_runs_from_right_to_left() {
    let typesetter = &mut Typesetter::new(&[]);
    let joined = glyphs(typesetter, "عمل");
    for letter in ["ع", "م", "ل"] {
        assert!(!joined.contains(&glyphs(typesetter, letter)[0]), "{letter} has its isolated form");
    }
    // These two never join what follows them.
    assert_eq!(glyphs(typesetter, "رد"), [glyphs(typesetter, "د")[0], glyphs(typesetter, "ر")[0]]);
}

#[test]
fn a_hindi_vowel_goes_before_its_consonant_and_conjuncts_form() {
    let typesetter = &mut Typesetter::new(&[]);
    let consonant = typesetter.layout("क", None).lines[0].glyphs[0];
    let syllable = typesetter.layout("कि", None);
    let moved = syllable.lines[0].glyphs[1];
    assert!(moved.texels == consonant.texels && moved.quad.corner.x > consonant.quad.corner.x + 0.1);
    assert_eq!(glyphs(typesetter, "क्ष").len(), 1);
}

#[test]
fn a_number_in_any_text_is_set_as_the_engine_sets_it_and_is_shaped_once() {
    let typesetter = &mut Typesetter::new(&[]);
    let rng = &mut fastrand::Rng::with_seed(8);
    let patterns = [
        "Pupils narrow: #.# → #.# mm",
        "−#,## D, (##°) #/# T# #A ##% “#” #–# #:## ×# #st",
        "## cm\nis #.# D,\r\n\nand ### is more",
        "المسافة ## سم و#.#م",
        "दूरी ##सेमी और #",
        "\u{2068}## cm\u{2069} عين #",
    ];
    let unusual = ["#⁄# of ##", "#\u{307} #\u{fe0f}\u{20e3}", "#ि #"];
    for (pattern, width_em) in patterns.iter().chain(&unusual).flat_map(|each| [(each, None), (each, Some(5.0))]) {
        let texts_before = typesetter.cache.len();
        for _ in 0..30 {
            let text: String = pattern.chars().map(|each| if each == '#' { rng.digit(10) } else { each }).collect();
            let layout = typesetter.layout(&text, width_em);
            let buffer = typesetter.fonts.shaped(&text, width_em);
            assert_eq!(layout.lines.len(), buffer.layout_runs().count(), "{text}");
            for (line, run) in layout.lines.iter().zip(buffer.layout_runs()) {
                let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
                let Typesetter { atlas, fonts, .. } = typesetter;
                let placed = |shaped| Some(atlas.glyph(fonts, shaped)?.moved(origin_em(shaped, left)));
                let expected: Vec<Glyph> = run.glyphs.iter().filter_map(placed).collect();
                let glyphs: Vec<Glyph> = typesetter.glyphs(&layout, line).collect();
                assert_eq!(glyphs.len(), expected.len(), "{text}");
                assert!(expected.iter().all(|glyph| glyphs.contains(glyph)), "{text}");
            }
        }
        assert!(typesetter.cache.len() <= texts_before + 1 || unusual.contains(pattern), "{pattern}");
    }
}

/// From Debian's fonts-droid-fallback, which `scripts/test` installs.
#[cfg(target_os = "linux")]
fn with_chinese() -> Typesetter {
    let font = std::fs::read("/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf");
    Typesetter::new(&[Arc::new(font.expect("a Chinese font is missing; scripts/test installs it"))])
}

#[cfg(target_os = "linux")]
#[test]
fn chinese_wraps_without_spaces_and_the_atlas_grows_round_what_it_holds() {
    let typesetter = &mut with_chinese();
    let first = glyphs(typesetter, "A");
    let before = typesetter.texture();
    let layout = typesetter.layout(&('一'..).take(600).collect::<String>(), Some(20.0));
    assert_eq!(layout.lines.len(), 30);
    assert!(layout.lines.iter().all(|line| line.glyphs.len() == 20) && typesetter.missing.is_empty());

    let after = typesetter.texture();
    assert!(after.image.width() > before.image.width());
    let texels = |texture: &Texture| {
        let Rect { corner, size } = first[0];
        image::imageops::crop_imm(&texture.image, corner.x as u32, corner.y as u32, size.x as u32, size.y as u32)
            .to_image()
    };
    assert_eq!(texels(&before), texels(&after));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_atlas_starts_again_in_the_next_frame() {
    let typesetter = &mut with_chinese();
    let many: String = ('一'..).take(6000).collect();
    assert!(typesetter.layout(&many, None).lines[0].glyphs.len() > 3500);
    typesetter.begin_frame();
    assert_eq!(glyphs(typesetter, "龍龜").len(), 2);
    assert_eq!(typesetter.digit_glyphs, digit_glyphs(&mut typesetter.fonts, &mut typesetter.atlas));
}

#[test]
fn only_a_hyphen_that_starts_a_number_becomes_a_minus_sign() {
    assert_eq!(with_minus_signs("-3 D on 2026-12-26, long-sighted"), "−3 D on 2026-12-26, long-sighted");
}
