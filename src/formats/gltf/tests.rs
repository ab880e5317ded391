//! The reader, on small files that follow the specification's own words.

use base64::Engine;
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use super::{Alpha, Part, parse};
use crate::formats::damage::damaged;

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// Adds an accessor with a buffer of its own, and returns its number.
fn add<T: bytemuck::Pod>(file: &mut Value, kind: &str, component: u32, values: &[T]) -> usize {
    let bytes: &[u8] = bytemuck::cast_slice(values);
    let mut push = |list: &str, item: Value| {
        let list = file[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let buffer = push("buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
    let view = push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
    let bounds = [0, 0, 0];
    let accessor = json!({"bufferView": view, "componentType": component, "type": kind, "count": values.len(), "min": bounds, "max": bounds});
    push("accessors", accessor)
}

fn triangle() -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{}],
        "buffers": [], "bufferViews": [], "accessors": [],
    });
    add(&mut file, "VEC3", 5126, &[Vec3::ZERO, Vec3::X, Vec3::Y]);
    add(&mut file, "VEC2", 5126, &[Vec2::ZERO, Vec2::X, Vec2::Y]);
    file
}

fn with_picture(mut file: Value) -> Value {
    file["images"] = json!([{"uri": "SKIN.PNG"}]);
    file["textures"] = json!([{"source": 0}]);
    file
}

fn read_with(file: &Value, picture: [u8; 4], format: ImageFormat) -> anyhow::Result<Part> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, Rgba(picture)).write_to(&mut bytes, format)?;
    Ok(parse(file.to_string().as_bytes(), &|_| Ok(bytes.get_ref().clone()))?.remove(0))
}

fn read(file: &Value) -> Part {
    read_with(file, [10, 128, 0, 255], ImageFormat::Png).unwrap()
}

fn positions(part: &Part) -> Vec<Vec3> {
    part.mesh.vertices.iter().map(|vertex| vertex.position).collect()
}

#[test]
fn only_the_joints_place_a_skinned_mesh() {
    let mut file = triangle();
    let joints = add(&mut file, "VEC4", 5121, &[[0u8, 1, 0, 0]; 3]);
    let weights = add(&mut file, "VEC4", 5126, &[Vec4::X, Vec4::Y, (Vec4::X + Vec4::Y) / 2.0]);
    let binds = add(&mut file, "MAT4", 5126, &[glam::Mat4::IDENTITY, glam::Mat4::from_translation(Vec3::NEG_Z)]);
    file["meshes"][0]["primitives"][0]["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    file["nodes"] =
        json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 0, 3]}]);
    file["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(positions(&read(&file)), [Vec3::ZERO, vec3(1.0, 0.0, 2.0), vec3(0.0, 1.0, 1.0)]);
}

#[test]
fn a_nodes_morph_weights_shape_its_mesh_or_else_the_meshs_own_do() {
    let mut file = triangle();
    let indices = add(&mut file, "SCALAR", 5123, &[2u16]);
    let values = add(&mut file, "VEC3", 5126, &[Vec3::Z]);
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5123}, "values": {"bufferView": values}});
    file["accessors"][values] = json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse});
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": values}]);
    file["meshes"][0]["weights"] = json!([1.0]);
    assert_eq!(positions(&read(&file)), [Vec3::ZERO, Vec3::X, vec3(0.0, 1.0, 1.0)]);
    file["nodes"][0]["weights"] = json!([0.5]);
    assert_eq!(positions(&read(&file))[2], vec3(0.0, 1.0, 0.5));
}

#[test]
fn quantised_positions_are_read_whole_or_normalised() {
    let mut file = triangle();
    let shorts = add(&mut file, "VEC3", 5122, &[[0i16, 0, 0, 7], [32767, 0, 0, 7], [0, -32768, 0, 7]]);
    file["bufferViews"][shorts]["byteStride"] = 8.into();
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = shorts.into();
    file["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_eq!(positions(&read(&file))[1], Vec3::X * 32767.0);
    file["accessors"][shorts]["normalized"] = true.into();
    assert_eq!(positions(&read(&file)), [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);
}

#[test]
fn a_texture_is_scaled_then_turned_then_offset_whether_or_not_that_is_required() {
    for required in [json!([]), json!(["KHR_texture_transform"])] {
        let mut file = with_picture(triangle());
        let transform = json!({"offset": [0.25, 1.0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2.0]});
        let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
        file["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": texture}});
        file["extensionsRequired"] = required;
        let expected = [vec2(0.25, 1.0), vec2(0.25, 0.5), vec2(2.25, 1.0)];
        assert!(read(&file).mesh.vertices.iter().zip(expected).all(|(vertex, uv)| vertex.uv.abs_diff_eq(uv, 1e-6)));
    }
}

#[test]
fn materials_keep_their_alpha_maps_and_colours() {
    let mut file = with_picture(triangle());
    let finish = json!({"metallicRoughnessTexture": {"index": 0}});
    file["materials"][0] =
        json!({"alphaMode": "MASK", "normalTexture": {"index": 0, "scale": 0.5}, "pbrMetallicRoughness": finish});
    let material = read(&file).material;
    assert_eq!((material.alpha, material.bump), (Alpha::Mask(0.5), 0.5));
    assert_eq!(material.surface.unwrap().image[(1, 1)].0, [10, 128, 128, 0]);

    let glossy = json!({"diffuseFactor": [1, 0, 0, 0.5], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.25});
    file["materials"][0] = json!({"alphaMode": "BLEND", "extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}});
    let Part { material, mesh, .. } = read(&file);
    assert!(material.albedo.is_some() && material.metalness == 0.0 && material.roughness == 0.75);
    assert_eq!(mesh.vertices[0].colour, [1.0, 0.0, 0.0, 0.5]);
}

#[test]
fn a_model_opens_without_its_normal_map() {
    let mut file = with_picture(triangle());
    file["materials"][0] = json!({"normalTexture": {"index": 0}});
    let material = parse(file.to_string().as_bytes(), &|_| anyhow::bail!("not there")).unwrap().remove(0).material;
    assert!(material.surface.is_none() && material.bump == 0.0);
}

#[test]
fn positions_that_are_not_there_are_refused() {
    let mut file = triangle();
    file["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = json!(9);
    let error = read_with(&file, [0; 4], ImageFormat::Png).err().unwrap();
    assert!(error.to_string().contains("accessor that is not there"), "{error}");
}

#[test]
fn a_texture_may_be_webp_alone() {
    let mut file = with_picture(triangle());
    file["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file["extensionsRequired"] = json!(["EXT_texture_webp"]);
    file["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let part = read_with(&file, [1, 2, 3, 4], ImageFormat::WebP).unwrap();
    assert_eq!(part.material.albedo.unwrap().image[(0, 0)].0, [1, 2, 3, 4]);
}

#[test]
fn both_versions_of_vrm_name_their_eyes_and_vowels() {
    let old = json!({"VRM": {
        "humanoid": {"humanBones": [{"bone": "leftEye", "node": 0}]},
        "blendShapeMaster": {"blendShapeGroups": [{"presetName": "a", "binds": [{"mesh": 0, "index": 0}]}]},
    }});
    let new = json!({"VRMC_vrm": {
        "humanoid": {"humanBones": {"leftEye": {"node": 0}}},
        "expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": 0, "index": 0}]}}},
    }});
    for extensions in [old, new] {
        let mut file = triangle();
        file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
        file["extensions"] = extensions;
        let part = read(&file);
        assert!(part.name() == "leftEye" && part.morphs.contains_key("viseme_aa"));
    }
}

#[test]
fn targets_may_be_named_on_the_primitive() {
    let mut file = triangle();
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    file["meshes"][0]["primitives"][0]["extras"] = json!({"targetNames": ["Fcl_MTH_Fun"]});
    assert!(read(&file).morphs.contains_key("Fcl_MTH_Fun"));
}

#[test]
fn a_damaged_compressed_file_never_panics() {
    let mut rng = Rng::with_seed(5);
    for name in ["head-draco", "head-meshopt"] {
        let bytes = std::fs::read(format!("{}/tests/inputs/models/{name}.glb", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let refused = (0..150).filter(|_| parse(&damaged(&bytes, &mut rng), &|_| Ok(Vec::new())).is_err());
        assert!(refused.count() > 10, "{name}");
    }
}
