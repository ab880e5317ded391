"""Regenerate assets/people/body.glb: the jointed parts and hair of the pub's people."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import people_body as body
import people_hair as hair
from glb import Glb
from mesh import Mesh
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
    skull = Skull(Path(__file__).with_name("face_survey.csv"))
    for name, style in HAIR.items():
        add(name, style(skull, False).moved(HEAD_ORIGIN), 1300)
        add(f"{name}-far", style(skull, True).moved(HEAD_ORIGIN), 200)
    add("head-far", far_head(skull).moved(HEAD_ORIGIN), 260)
    return parts


def encode(parts: dict[str, Mesh]) -> bytes:
    """A glTF binary with a node and a mesh for each part, and one white material."""
    glb = Glb(len(parts))
    for name, mesh in parts.items():
        grey = greys(mesh)
        colours = np.c_[grey, grey, grey, np.ones_like(grey)]
        attributes = {
            "POSITION": glb.attribute(mesh.points / 1000),
            "NORMAL": glb.attribute(mesh.smooth_normals(), bounds=False),
            "COLOR_0": glb.attribute(colours, bounds=False),
        }
        indices = glb.indices(mesh.faces)
        primitive = {"attributes": attributes, "indices": indices, "material": 0}
        index = glb.add("meshes", name=name, primitives=[primitive])
        glb.add("nodes", name=name, mesh=index)
    white = {"metallicFactor": 0.0, "roughnessFactor": 0.8}
    glb.add("materials", name="white", pbrMetallicRoughness=white)
    return glb.encode()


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
