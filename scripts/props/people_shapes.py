"""Low-polygon modelling helpers for the people. Every mesh carries a grey per vertex."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mesh import Array, Mesh, join, loft, unit


def greys(mesh: Mesh) -> Array:
    return np.ones(len(mesh.points)) if mesh.grey is None else mesh.grey


def painted(mesh: Mesh, grey: ArrayLike) -> Mesh:
    return replace(mesh, grey=greys(mesh) * np.asarray(grey))


def combine(meshes: Sequence[Mesh]) -> Mesh:
    return replace(join(meshes), grey=np.concatenate([greys(m) for m in meshes]))


def tidy(mesh: Mesh) -> Mesh:
    """Drop collapsed triangles and repeated vertices, and smooth across colour edges.

    A ring of no size thus becomes a pole, and a repeated ring a crisp change of grey.
    """
    places, place = np.unique(mesh.points.round(4) + 0.0, axis=0, return_inverse=True)
    corners = place[mesh.faces]
    faces = mesh.faces[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]
    normals = Mesh(places, place[faces]).smooth_normals()
    keys = np.c_[place, greys(mesh)][faces.ravel()]
    kept, index = np.unique(keys, axis=0, return_inverse=True)
    at = kept[:, 0].astype(int)
    return Mesh(places[at], index.reshape(-1, 3), normals[at], grey=kept[:, 1])


def wrap(grid: Array, grey: ArrayLike) -> Mesh:
    """Skin closed rings that climb and turn from +Z towards +X."""
    shade = np.broadcast_to(np.asarray(grey, float), grid.shape[:2])
    return tidy(painted(loft(grid, (False, False)), shade.ravel()))


def sheet(grid: Array, grey: ArrayLike) -> Mesh:
    """Skin open rows. From outside, they run rightwards and are listed upwards."""
    i = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    a, b, c, d = i[:-1, :-1], i[:-1, 1:], i[1:, 1:], i[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    shade = np.broadcast_to(np.asarray(grey, float), i.shape)
    return tidy(Mesh(grid.reshape(-1, 3), faces, grey=shade.ravel()))


def turn(sides: int) -> Array:
    return np.linspace(0, 2 * np.pi, sides, endpoint=False)


def sections(rows: ArrayLike, angles: Array, squareness: float = 1.0) -> Array:
    """Level rings from rows that start (y, half-width, front z, back z)."""
    y, width, front, back = np.asarray(rows, float).T[:4, :, None]
    across, ahead = (
        np.sign(f) * np.abs(f.round(12)) ** (1 / squareness)
        for f in (np.sin(angles), np.cos(angles))
    )
    z = (front + back) / 2 + (front - back) / 2 * ahead
    return np.stack([width * across, y + 0 * z, z], axis=-1)


def on_front(mesh: Mesh, xy: ArrayLike, lift: ArrayLike) -> Array:
    """Points `lift` ahead of a mesh's foremost surface at each (x, y)."""
    flat = np.asarray(xy, float)
    a, b, c = mesh.points[mesh.faces.T]
    edges = np.stack([b - a, c - a], axis=-1)
    facing = np.linalg.det(edges[:, :2]) > 1e-6
    a, edges = a[facing], edges[facing]
    uv = np.linalg.solve(edges[:, :2], (flat[..., None, :] - a[:, :2])[..., None])
    uv = uv[..., 0]
    hit = (uv.min(axis=-1) > -1e-6) & (uv.sum(axis=-1) < 1 + 1e-6)
    z = np.where(hit, a[:, 2] + (edges[:, 2] * uv).sum(axis=-1), -np.inf).max(axis=-1)
    return np.concatenate([flat, (z + np.asarray(lift))[..., None]], axis=-1)


def patch(mesh: Mesh, xs: ArrayLike, ys: ArrayLike, grey: ArrayLike) -> Mesh:
    """A rectangle of cloth sewn on a mesh's front."""
    xy = np.stack(np.meshgrid(np.asarray(xs), np.asarray(ys)), axis=-1)
    return sheet(on_front(mesh, xy, 2), grey)


def leaning(mesh: Mesh, towards: Array, share: ArrayLike) -> Mesh:
    """Bend the normals part of the way towards other directions."""
    weight = np.asarray(share)[..., None]
    normals = mesh.smooth_normals() * (1 - weight) + unit(towards) * weight
    return replace(mesh, normals=unit(normals))
