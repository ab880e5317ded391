"""Shared modelling helpers. Models are in mm, files in metres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

from glb import Glb

Array = NDArray[Any]


@dataclass(frozen=True)
class Mesh:
    """Indexed triangles, counter-clockwise from outside."""

    points: Array
    faces: Array
    normals: Array | None = None
    uv: Array | None = None
    grey: Array | None = None

    def moved(self, offset: ArrayLike) -> "Mesh":
        return replace(self, points=self.points + np.asarray(offset))

    def transformed(self, matrix: ArrayLike) -> "Mesh":
        """Apply a linear map, keeping the outside outside if it mirrors."""
        m = np.asarray(matrix, float)
        faces = self.faces if np.linalg.det(m) > 0 else self.faces[:, ::-1]
        return replace(self, points=self.points @ m.T, faces=faces, normals=None)

    def mirrored(self) -> "Mesh":
        return self.transformed(np.diag([-1, 1, 1]))

    def smooth_normals(self) -> Array:
        if self.normals is not None:
            return self.normals
        a, b, c = self.points[self.faces.T]
        total = np.zeros_like(self.points)
        np.add.at(total, self.faces, np.cross(b - a, c - a)[:, None])
        return unit(total)


@dataclass(frozen=True)
class Material:
    name: str
    colour: tuple[float, float, float]
    roughness: float
    metallic: float = 0.0
    png: bytes | None = None
    double_sided: bool = False


Prop = list[tuple[Mesh, Material]]


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def smoothstep(start: float, end: float, x: Array) -> Array:
    t = np.clip((x - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def spline(knots: ArrayLike, count: int, closed: bool = False) -> Array:
    """Sample a centripetal cubic, which spends more samples where knots crowd."""
    k = np.asarray(knots, float)
    if closed:
        k = np.vstack([k, k[:1]])
    t = np.r_[0, np.cumsum(np.linalg.norm(np.diff(k, axis=0), axis=1) ** 0.5)]
    curve = CubicSpline(t, k, bc_type="periodic" if closed else "natural")
    return curve(np.linspace(0, t[-1], count, endpoint=not closed))


def join(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(m.points) for m in meshes])
    uvs = [m.uv for m in meshes if m.uv is not None]
    return Mesh(
        np.vstack([m.points for m in meshes]),
        np.vstack([m.faces + starts[i] for i, m in enumerate(meshes)]),
        np.vstack([m.smooth_normals() for m in meshes]),
        np.vstack(uvs) if len(uvs) == len(meshes) else None,
    )


def loft(rings: Array, caps: tuple[bool, bool] = (True, True)) -> Mesh:
    """Skin rings that run counter-clockwise about the direction of travel."""
    count, sides, _ = rings.shape
    index = np.arange(count * sides).reshape(count, sides)
    after = np.roll(index, -1, axis=1)
    points = [rings.reshape(-1, 3)]
    corners = [(index[:-1], after[:-1], after[1:]), (index[:-1], after[1:], index[1:])]
    for end, edge in ((0, (after[0], index[0])), (-1, (index[-1], after[-1]))):
        if caps[end]:
            corners.append((*edge, np.full(sides, sum(map(len, points)))))
            points.append(rings[end].mean(axis=0, keepdims=True))
    faces = [np.stack(c, axis=-1).reshape(-1, 3) for c in corners]
    return Mesh(np.vstack(points), np.vstack(faces))


def circle(sides: int) -> Array:
    """A unit circle in the XY plane."""
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.c_[np.cos(angle), np.sin(angle), np.zeros(sides)]


def lathe(profile: ArrayLike, sides: int) -> Mesh:
    """Turn (radius, z) pairs, listed from the -Z end, about the Z axis."""
    pairs = np.asarray(profile, float)
    return loft(np.array([circle(sides) * r + (0, 0, z) for r, z in pairs]))


def tube(path: Array, across: ArrayLike, sides: int) -> Mesh:
    """Sweep rows of (x, y, z, radius[, radius along `across`])."""
    tangent = unit(np.gradient(path[:, :3], axis=0))
    first = unit(np.cross(np.asarray(across), tangent))
    second = np.cross(tangent, first)
    axes = np.stack([first * path[:, 3:4], second * path[:, -1:]], axis=1)
    return loft(path[:, None, :3] + circle(sides)[:, :2] @ axes)


def union(a: Array, b: Array, blend: float | Array) -> Array:
    """Smooth minimum of two distance fields."""
    overlap = np.maximum(blend - np.abs(a - b), 0)
    return np.minimum(a, b) - overlap * overlap / (4 * blend)


def write_glb(path: Path, prop: Prop) -> None:
    """Write one node with one mesh, and a primitive for each material."""
    primitives: list[dict[str, Any]] = []
    glb = Glb(1)
    glb.add("nodes", name=path.stem, mesh=0)
    glb.add("meshes", primitives=primitives)
    for mesh, material in prop:
        attributes = {
            "POSITION": glb.attribute(mesh.points / 1000),
            "NORMAL": glb.attribute(mesh.smooth_normals()),
        }
        if mesh.uv is not None:
            attributes["TEXCOORD_0"] = glb.attribute(mesh.uv)
        if mesh.grey is not None:
            attributes["COLOR_0"] = glb.attribute(np.outer(mesh.grey, np.ones(3)))
        pbr: dict[str, Any] = {
            "baseColorFactor": [*material.colour, 1.0],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.png is not None:
            image = glb.add(
                "images", bufferView=glb.view(material.png), mimeType="image/png"
            )
            pbr["baseColorTexture"] = {"index": glb.add("textures", source=image)}
        indices = glb.indices(mesh.faces)
        look = glb.add(
            "materials",
            name=material.name,
            pbrMetallicRoughness=pbr,
            doubleSided=material.double_sided,
        )
        primitives.append(
            {"attributes": attributes, "indices": indices, "material": look}
        )

    path.write_bytes(glb.encode())
