//! A VRM avatar lists its bones and its mouth's shapes by number, and may call them anything.

use gltf::json::Root;
use serde_json::Value;

/// The bones that a head needs, by VRM's names.
const BONES: [&str; 6] = ["leftEye", "rightEye", "leftUpperArm", "rightUpperArm", "leftLowerArm", "rightLowerArm"];
/// VRM 0's and VRM 1's name for each vowel that is used, and its usual name as a viseme.
const VOWELS: [[&str; 3]; 4] =
    [["a", "aa", "viseme_aa"], ["i", "ih", "viseme_I"], ["o", "oh", "viseme_O"], ["u", "ou", "viseme_U"]];

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// The first of a list whose `key` is `name`.
fn entry<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().into_iter().flatten().find(|entry| entry[key] == name).unwrap_or(&Value::Null)
}

fn extension<'a>(root: &'a Root, name: &str) -> &'a Value {
    root.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

pub fn name_bones(root: &mut Root) {
    for bone in BONES {
        let old = index(&entry(&extension(root, "VRM")["humanoid"]["humanBones"], "bone", bone)["node"]);
        let new = index(&extension(root, "VRMC_vrm")["humanoid"]["humanBones"][bone]["node"]);
        if let Some(node) = new.or(old).and_then(|node| root.nodes.get_mut(node)) {
            node.name = Some(bone.to_owned());
        }
    }
}

/// The viseme that one of a mesh's morph targets stands for.
pub fn viseme(root: &Root, mesh: usize, target: usize) -> Option<&'static str> {
    let mesh_of =
        |bind: &Value| index(&bind["mesh"]).or_else(|| Some(root.nodes.get(index(&bind["node"])?)?.mesh?.value()));
    let is_bound = |binds: &Value| {
        binds.as_array().into_iter().flatten().any(|bind| mesh_of(bind) == Some(mesh) && bind["index"] == target)
    };
    let groups = &extension(root, "VRM")["blendShapeMaster"]["blendShapeGroups"];
    let presets = &extension(root, "VRMC_vrm")["expressions"]["preset"];
    let found = VOWELS.into_iter().find(|&[old, new, _]| {
        is_bound(&entry(groups, "presetName", old)["binds"]) || is_bound(&presets[new]["morphTargetBinds"])
    });
    found.map(|[.., viseme]| viseme)
}
