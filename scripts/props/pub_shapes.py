"""Low-polygon textured shapes, in metres, gathered into a piece."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from mesh import Array, unit
from pub_canvas import Island

Span = tuple[float, float]
Profile = Sequence[tuple[float, float]]
# Rotations that lay the axis of a turned shape along another.
UPRIGHT = np.eye(3)
ALONG_X = np.array([(0, 1, 0), (-1, 0, 0), (0, 0, 1)])
ALONG_Z = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])


@dataclass(frozen=True)
class Finish:
    """A part of the atlas, a linear tint, and whether it shines by itself."""

    island: Island
    tint: tuple[float, float, float] = (1, 1, 1)
    glows: bool = False

    def crop(self, *limits: float) -> "Finish":
        return replace(self, island=self.island.crop(*limits))

    def dim(self, factor: float) -> "Finish":
        r, g, b = (factor * channel for channel in self.tint)
        return replace(self, tint=(r, g, b))


def rectangle(x: Span, y: Span, z: float, inset: float = 0) -> Array:
    """Corners facing +Z, anticlockwise from the bottom left."""
    left, right, bottom, top = x[0] + inset, x[1] - inset, y[0] + inset, y[1] - inset
    return np.array(
        [(left, bottom, z), (right, bottom, z), (right, top, z), (left, top, z)]
    )


def level(x: Span, y: float, z: Span, inset: float = 0) -> Array:
    """Corners facing +Y, anticlockwise from the front left."""
    return rectangle(x, (-z[1], -z[0]), y, inset) @ ALONG_Z


def ring(sides: int, arc: float = 360) -> Array:
    """`sides + 1` unit vectors about +Y, from behind, by -X, through +Z."""
    angle = np.radians(np.linspace(-arc / 2, arc / 2, sides + 1))
    return np.c_[np.sin(angle), np.zeros(sides + 1), np.cos(angle)]


class Piece:
    """Triangles whose corners are rows of position, normal, UV and colour."""

    def __init__(self) -> None:
        self.triangles: list[Array] = []

    def add(
        self,
        points: Array,
        normals: Array,
        local: ArrayLike,
        finish: Finish,
        light: ArrayLike = 1,
    ) -> None:
        """Add a convex polygon, leaving out triangles with no area."""
        rows = np.empty((len(points), 12))
        rows[:, :3], rows[:, 3:6] = points, normals
        rows[:, 6:8] = finish.island.uv(local)
        rows[:, 8:11] = np.reshape(light, (-1, 1)) * np.array(finish.tint)
        rows[:, 11] = not finish.glows
        if not finish.glows:
            # Undersides see less of the room.
            rows[:, 8:11] *= 1 + 0.25 * np.minimum(rows[:, 4:5], 0)
        for i in range(1, len(points) - 1):
            a, b, c = points[[0, i, i + 1]]
            if np.linalg.norm(np.cross(b - a, c - a)) > 1e-9:
                self.triangles.append(rows[[0, i, i + 1]])

    def polygon(
        self, corners: ArrayLike, local: ArrayLike, finish: Finish, light: ArrayLike = 1
    ) -> None:
        points = np.asarray(corners, float)
        normal = unit(np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0))
        self.add(points, normal, local, finish, light)

    def quad(self, corners: ArrayLike, finish: Finish, light: Span = (1, 1)) -> None:
        """Stretch the finish from the first corner; `light` is bottom then top."""
        local = [(0, 0), (1, 0), (1, 1), (0, 1)]
        self.polygon(corners, local, finish, np.repeat(light, 2))

    def board(self, corners: ArrayLike, finish: Finish, light: ArrayLike = 1) -> None:
        """A quad with the grain along its longer side."""
        points = np.asarray(corners, float)
        first, second = np.linalg.norm(np.diff(points[:3], axis=0), axis=1)
        w = min(1, 4 * min(first, second) / max(first, second))
        local = [(0, 0), (1, 0), (1, w), (0, w)]
        self.polygon(points, np.roll(local, int(second > first), axis=0), finish, light)

    def flat(self, corners: ArrayLike, finish: Finish, axes: tuple[int, int]) -> None:
        """A polygon with the finish stretched over its bounds on two axes."""
        seen = np.asarray(corners)[:, axes]
        self.polygon(corners, (seen - seen.min(axis=0)) / np.ptp(seen, axis=0), finish)

    def box(self, x: Span, y: Span, z: Span, finish: Finish, faces: str) -> None:
        """Some of the Front, Back, Left, Right, Top and Underside, by initial."""
        front, back = rectangle(x, y, z[1]), rectangle(x, y, z[0])
        sides = {"F": front, "B": back[::-1]}
        for i, name in enumerate("URTL"):
            j = (i + 1) % 4
            sides[name] = np.array([back[i], back[j], front[j], front[i]])
        for name in faces:
            self.board(sides[name], finish.dim(0.8 if name in "LR" else 1))

    def steps(
        self, loops: Sequence[Array], finish: Finish, lights: Sequence[float]
    ) -> None:
        """Mitred boards from each loop to the next, which is nearer or within."""
        for (a, b), light in zip(pairwise(loops), lights, strict=True):
            for i in range(len(a)):
                self.board([a[i - 1], a[i], b[i], b[i - 1]], finish, light)

    def moulding(
        self,
        cuts: Sequence[float],
        profile: Profile,
        finish: Finish,
        lights: Sequence[float],
    ) -> None:
        """Draw (z, y) pairs, listed up the front, along X."""
        for ((z0, y0), (z1, y1)), light in zip(pairwise(profile), lights, strict=True):
            for a, b in pairwise(cuts):
                corners = [(a, y0, z0), (b, y0, z0), (b, y1, z1), (a, y1, z1)]
                self.board(corners, finish, light)

    def skin(self, points: Array, normals: Array, v: Array, finish: Finish) -> None:
        """A smooth grid of rows, each running left to right and at its own `v`."""
        u = np.linspace(0, 1, points.shape[1])
        for row, column in np.ndindex(len(v) - 1, len(u) - 1):
            i, j = row + np.array([0, 0, 1, 1]), column + np.array([0, 1, 1, 0])
            self.add(points[i, j], normals[i, j], np.c_[u[j], v[i]], finish)

    def turn(
        self,
        profile: Profile,
        sides: int,
        finish: Finish,
        at: ArrayLike = (0, 0, 0),
        axis: Array = UPRIGHT,
        arc: float = 360,
        v: Sequence[float] | None = None,
    ) -> None:
        """Turn (radius, height) pairs, listed up the outside, with crisp joins."""
        around, up = ring(sides, arc), np.array([0, 1, 0])
        stops = np.linspace(0, 1, len(profile)) if v is None else np.array(v)
        for i, ((r0, y0), (r1, y1)) in enumerate(pairwise(profile)):
            points = np.array([around * r0 + up * y0, around * r1 + up * y1])
            normals = np.array([unit(around * (y1 - y0) + up * (r0 - r1))] * 2)
            self.skin(points @ axis.T + at, normals @ axis.T, stops[i : i + 2], finish)

    def disc(
        self,
        radius: float,
        sides: int,
        finish: Finish,
        at: ArrayLike,
        axis: Array = UPRIGHT,
        back: bool = False,
        arc: float = 360,
    ) -> None:
        """An end for `turn`, facing along the axis unless `back`."""
        around = ring(sides, arc)[: sides + (arc < 360)][:: -1 if back else 1]
        local = 0.5 + around[:, [0, 2]] * (0.5, -0.5)
        self.polygon(radius * around @ axis.T + np.asarray(at), local, finish)

    def indexed(self) -> tuple[Array, Array]:
        """Distinct vertices, and three indices for each triangle."""
        corners = np.vstack(self.triangles).round(6) + 0.0
        vertices, indices = np.unique(corners, axis=0, return_inverse=True)
        return vertices, indices.ravel()
