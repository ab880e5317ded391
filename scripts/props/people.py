"""Regenerate assets/people/body.glb: the jointed parts and hair of the pub's people."""

import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import people_body as body
import people_hair as hair
from mesh import Array, Mesh
from people_head import Skull, far_head
from people_shapes import greys

ASSETS = Path(__file__).resolve().parents[2] / "assets"
HEAD_ORIGIN = (0, 1600, 75)
# Each part's maker, and the most triangles that its near version may have.
BODY: dict[str, tuple[Callable[[bool], Mesh], int]] = {
    "shirt": (body.shirt, 500),
    "bodice": (body.bodice, 500),
    "neck": (body.neck, 120),
    "hips": (body.hips, 200),
    "skirt": (body.skirt, 300),
    "upper-arm": (body.upper_arm, 140),
    "forearm": (body.forearm, 140),
    "bare-forearm": (body.bare_forearm, 120),
    "hand": (body.hand, 260),
    "thigh": (body.thigh, 130),
    "shin": (body.shin, 130),
    "bare-shin": (body.bare_shin, 130),
    "shoe": (body.shoe, 140),
    "apron": (body.apron, 80),
}
HAIR = {"hair-short": hair.short, "hair-long": hair.bob, "hair-bun": hair.bun}


def model() -> dict[str, Mesh]:
    parts: dict[str, Mesh] = {}

    def add(name: str, mesh: Mesh, budget: int) -> None:
        if len(mesh.faces) > budget:
            raise ValueError(f"{name} has {len(mesh.faces)} triangles, over {budget}")
        parts[name] = mesh

    for name, (make, budget) in BODY.items():
        add(name, make(False), budget)
        add(f"{name}-far", make(True), budget // 3)
    skull = Skull(ASSETS / "face_survey.csv")
    for name, style in HAIR.items():
        add(name, style(skull, False).moved(HEAD_ORIGIN), 1300)
        add(f"{name}-far", style(skull, True).moved(HEAD_ORIGIN), 200)
    add("head-far", far_head(skull).moved(HEAD_ORIGIN), 260)
    return parts


def encode(parts: dict[str, Mesh]) -> bytes:
    """A glTF binary with a node and a mesh for each part, and one white material."""
    blob = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def accessor(values: Array, target: int, **fields: Any) -> int:
        data = values.tobytes()
        place = {"byteOffset": len(blob), "byteLength": len(data)}
        views.append({"buffer": 0, "target": target, **place})
        blob.extend(data + bytes(-len(data) % 4))
        accessors.append({"bufferView": len(views) - 1, "count": len(values), **fields})
        return len(accessors) - 1

    def attribute(values: Array, **fields: Any) -> int:
        kind = f"VEC{values.shape[1]}"
        return accessor(
            values.astype("<f4"), 34962, componentType=5126, type=kind, **fields
        )

    def primitive(mesh: Mesh) -> dict[str, Any]:
        points = (mesh.points / 1000).astype("<f4")
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        grey = greys(mesh)
        attributes = {
            "POSITION": attribute(points, min=low, max=high),
            "NORMAL": attribute(mesh.smooth_normals()),
            "COLOR_0": attribute(np.c_[grey, grey, grey, np.ones_like(grey)]),
        }
        corners = mesh.faces.astype("<u2").ravel()
        indices = accessor(corners, 34963, componentType=5123, type="SCALAR")
        return {"attributes": attributes, "indices": indices, "material": 0}

    meshes = [{"name": n, "primitives": [primitive(m)]} for n, m in parts.items()]
    white = {"metallicFactor": 0.0, "roughnessFactor": 0.8}
    gltf = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(parts)))}],
        "nodes": [{"name": name, "mesh": i} for i, name in enumerate(parts)],
        "meshes": meshes,
        "materials": [{"name": "white", "pbrMetallicRoughness": white}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(blob)}],
    }
    text = json.dumps(gltf, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(blob))
    header += struct.pack("<I4s", len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(blob), b"BIN") + blob


def main() -> None:
    parts = model()
    path = ASSETS / "people" / "body.glb"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode(parts))
    for name, mesh in parts.items():
        print(f"{name}: {len(mesh.faces)} triangles")
    print(f"{path.name}: {path.stat().st_size} bytes")


if __name__ == "__main__":
    main()
