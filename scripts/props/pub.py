"""Regenerate assets/pub/pub.glb: the pub's modular pieces and their one texture."""

import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pub_furniture as furniture
import pub_room as room
from mesh import Array
from pub_atlas import paintings
from pub_canvas import Atlas, pack
from pub_shapes import Piece

PATH = Path(__file__).resolve().parents[2] / "assets" / "pub" / "pub.glb"
# Each piece's maker, and the most triangles it may have.
PIECES: dict[str, tuple[Callable[[Atlas], Piece], int]] = {
    "floor": (room.floor, 8),
    "ceiling": (room.ceiling, 24),
    "wall": (room.wall, 40),
    "wall-picture": (room.wall_picture, 90),
    "wall-window": (room.wall_window, 90),
    "wall-darts": (room.wall_darts, 90),
    "doorway": (room.doorway, 90),
    "door": (room.door, 60),
    "bar": (furniture.bar, 120),
    "taps": (furniture.taps, 200),
    "cupboard": (furniture.cupboard, 450),
    "table": (furniture.table, 220),
    "television": (furniture.television, 60),
    "jukebox": (furniture.jukebox, 400),
    "lamp": (furniture.lamp, 120),
    "sconce": (furniture.sconce, 80),
    "rug": (room.rug, 16),
    "can": (furniture.can, 100),
}
COLUMNS = {
    "POSITION": slice(0, 3),
    "NORMAL": slice(3, 6),
    "TEXCOORD_0": slice(6, 8),
    "COLOR_0": slice(8, 12),
}
LINEAR, TRILINEAR, CLAMP = 9729, 9987, 33071


def encode(pieces: dict[str, Piece], jpeg: bytes) -> bytes:
    """A binary glTF with a node and a mesh for each piece, sharing a material."""
    blob = bytearray()
    pbr = {
        "baseColorTexture": {"index": 0},
        "metallicFactor": 0,
        "roughnessFactor": 0.7,
    }
    gltf: dict[str, Any] = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(pieces)))}],
        "materials": [{"name": "pub", "pbrMetallicRoughness": pbr}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [
            {
                "magFilter": LINEAR,
                "minFilter": TRILINEAR,
                "wrapS": CLAMP,
                "wrapT": CLAMP,
            }
        ],
    }

    def add(kind: str, **item: Any) -> int:
        gltf.setdefault(kind, []).append(item)
        return len(gltf[kind]) - 1

    def view(data: bytes, **extra: int) -> int:
        start = len(blob)
        blob.extend(data + bytes(-len(data) % 4))
        return add(
            "bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **extra
        )

    def attribute(values: Array) -> int:
        floats = values.astype("<f4")
        return add(
            "accessors",
            bufferView=view(floats.tobytes(), target=34962),
            componentType=5126,
            count=len(floats),
            type=f"VEC{floats.shape[1]}",
            min=floats.min(axis=0).tolist(),
            max=floats.max(axis=0).tolist(),
        )

    for name, piece in pieces.items():
        vertices, indices = piece.indexed()
        primitive = {
            "attributes": {k: attribute(vertices[:, c]) for k, c in COLUMNS.items()},
            "indices": add(
                "accessors",
                bufferView=view(indices.astype("<u2").tobytes(), target=34963),
                componentType=5123,
                count=len(indices),
                type="SCALAR",
            ),
            "material": 0,
        }
        add("nodes", name=name, mesh=add("meshes", name=name, primitives=[primitive]))

    add("images", bufferView=view(jpeg), mimeType="image/jpeg")
    add("buffers", byteLength=len(blob))
    text = json.dumps(gltf, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(blob))
    header += struct.pack("<I4s", len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(blob), b"BIN") + blob


def main() -> None:
    atlas, jpeg = pack(paintings())
    pieces = {name: make(atlas) for name, (make, _) in PIECES.items()}
    counts = {name: len(piece.triangles) for name, piece in pieces.items()}
    for name, count in counts.items():
        print(f"{name}: {count} of {PIECES[name][1]} triangles")
    if over := [name for name, count in counts.items() if count > PIECES[name][1]]:
        raise SystemExit(f"Too many triangles: {', '.join(over)}.")
    PATH.parent.mkdir(exist_ok=True)
    print(f"{PATH.name}: {PATH.write_bytes(encode(pieces, jpeg))} bytes")


if __name__ == "__main__":
    main()
