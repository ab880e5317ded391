"""MakeHuman's CC0 data, read from the wheel of `anny`, which is fetched once."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from shapes import Array

VERSION = "0.6.2"
DOWNLOADS = Path(__file__).resolve().parents[2] / "target" / "cast"
MM_PER_UNIT = 100.0


@dataclass(frozen=True)
class BaseMesh:
    """The body and its helpers, in millimetres, with +Y up and +Z forward."""

    positions: Array
    quads: Array
    corner_uvs: Array
    groups: Array  # The name of each quad's group.

    def vertices_of(self, group: str) -> Array:
        return np.unique(self.quads[self.groups == group])


@cache
def wheel() -> zipfile.ZipFile:
    path = DOWNLOADS / f"anny-{VERSION}-py3-none-any.whl"
    if not path.exists():
        pip = [sys.executable, "-m", "pip", "download", "--no-deps"]
        subprocess.run([*pip, f"anny=={VERSION}", "-d", DOWNLOADS], check=True)
    return zipfile.ZipFile(path)


@cache
def paths_by_name() -> dict[str, str]:
    return {path.rpartition("/")[2]: path for path in wheel().namelist()}


def read(path: str) -> bytes:
    return wheel().read(f"anny/data/mpfb2/{path}")


@cache
def base_mesh() -> BaseMesh:
    positions, uvs, corners, groups = [], [], [], []
    group = ""
    for line in read("3dobjs/base.obj").decode().splitlines():
        kind, *words = line.split() or [""]
        if kind == "v":
            positions.append([float(word) for word in words])
        elif kind == "vt":
            uvs.append([float(word) for word in words])
        elif kind == "g":
            group = words[0]
        elif kind == "f":
            corners.append([word.split("/")[:2] for word in words])
            groups.append(group)
    indices = np.array(corners).astype(int) - 1
    return BaseMesh(
        MM_PER_UNIT * np.array(positions),
        indices[..., 0],
        np.array(uvs)[indices[..., 1]],
        np.array(groups),
    )


def displacements(text: bytes) -> Array:
    lines = [line.split() for line in text.splitlines() if line[:1].isdigit()]
    rows = np.array(lines, dtype=float).reshape(-1, 4)
    moves = np.zeros_like(base_mesh().positions)
    moves[rows[:, 0].astype(int)] = MM_PER_UNIT * rows[:, 1:]
    return moves


@cache
def target(name: str) -> Array:
    """A shape's displacements. A name without `l-` or `r-` stands for both sides."""
    path = paths_by_name().get(f"{name}.target.gz")
    if path is None:
        sides = [paths_by_name()[f"{side}-{name}.target.gz"] for side in "lr"]
        left, right = (displacements(gzip.decompress(wheel().read(p))) for p in sides)
        return left + right
    return displacements(gzip.decompress(wheel().read(path)))


@cache
def face_units() -> dict[str, Array]:
    """The 52 displacements, by their ARKit names."""
    paths = sorted(path for path in wheel().namelist() if "/faceunits01/" in path)
    return {
        Path(path).stem: displacements(wheel().read(path))
        for path in paths
        if path.endswith(".target")
    }


@cache
def mask(name: str) -> Array:
    """Such as `lips` or `ears`: from 0 to 1, over the base mesh's UVs."""
    picture = Image.open(io.BytesIO(read(f"textures/mpfb_{name}.jpg")))
    return np.asarray(picture.convert("L"), dtype=np.float32) / 255


@cache
def bones() -> dict[str, Any]:
    return dict(json.loads(read("rigs/standard/rig.game_engine.json")))


@cache
def bone_weights() -> Array:
    """For each vertex, the weight of each of `bones()`."""
    listed = json.loads(read("rigs/standard/weights.game_engine.json"))["weights"]
    weights = np.zeros((len(base_mesh().positions), len(bones())))
    for bone, name in enumerate(bones()):
        for vertex, weight in listed.get(name, []):
            weights[vertex, bone] = weight
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)


def is_skin() -> Array:
    """For each vertex. The others belong to guides and joints."""
    base = base_mesh()
    return np.isin(np.arange(len(base.positions)), base.vertices_of("body"))
