//! Compiles each entry point in `shaders/` to SPIR-V, which the renderer embeds.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    #[cfg(feature = "exhibit")]
    compile_shaders();
}

#[cfg(feature = "exhibit")]
fn compile_shaders() {
    use naga::back::spv;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    // WGSL has no imports, so the files are joined into one module.
    let source: String = ["common", "light", "gallery", "solid", "skin", "eye", "flat", "vision", "people", "tile"]
        .map(|name| std::fs::read_to_string(format!("shaders/{name}.wgsl")).expect("a shader is missing"))
        .concat();
    let module =
        naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::MULTIVIEW | Capabilities::CLIP_DISTANCES)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));

    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for entry in &module.entry_points {
        let only = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
        let words = spv::write_vec(&module, &info, &options, Some(&only)).expect("a valid shader translates");
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        std::fs::write(folder.join(format!("{}.spv", entry.name)), bytes).expect("OUT_DIR is writable");
    }
}
