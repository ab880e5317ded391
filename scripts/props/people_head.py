"""The surveyed head's surface, and its distant likeness, in mm in the head frame."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import RectBivariateSpline
from scipy.spatial import ConvexHull

from mesh import Array, Mesh
from people_shapes import combine, leaning, on_front, painted, wrap

# The survey's axis, set 2 mm back because its model had oversized eyeballs.
AXIS_Z = -72.0
CENTRE = np.array([0.0, 0.0, -80.0])


class Skull:
    def __init__(self, survey: Path) -> None:
        table = np.genfromtxt(survey, delimiter=",")
        self.crown = table[1, 0]
        self.spline = RectBivariateSpline(
            table[:0:-1, 0], table[0, 1:], table[:0:-1, 1:], kx=1, ky=1
        )

    def radius(self, y: Array, azimuth: Array) -> Array:
        return self.spline.ev(y, np.degrees(np.abs(azimuth)))

    def reach(self, directions: Array) -> Array:
        """Distance from `CENTRE` to the skin along unit vectors."""
        reach = np.full(directions.shape[:-1], 100.0)
        for step in 32 / 2.0 ** np.arange(12):
            x, y, z = np.moveaxis(CENTRE + directions * reach[..., None], -1, 0)
            skin = self.radius(y, np.arctan2(x, z - AXIS_Z))
            inside = (np.hypot(x, z - AXIS_Z) < skin) & (y < self.crown)
            reach += np.where(inside, step, -step)
        return reach


def solid(corners: ArrayLike, grey: float) -> Mesh:
    """The convex hull of a few points."""
    points = np.asarray(corners, float)
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices.T]
    outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) > 0
    faces = np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1])
    return painted(Mesh(points, faces), grey)


def far_head(skull: Skull) -> Mesh:
    half = np.array([21, 48, 84, 118, 150])
    azimuth = np.radians(np.r_[0, half, 180, -half[::-1]])
    y = np.c_[[-135, -135, -115, -88, -48, -2, 22, 52, 82, 104, 114]] + 0.0 * azimuth
    radius = skull.radius(y, azimuth) + 1
    radius[1, [0, 1, 2, -2, -1]] = (41, 38, 39, 39, 38)
    radius[[0, -1]] = 0
    radius[4, 0] = 97  # The nose is a solid of its own.
    grid = np.stack([radius * np.sin(azimuth), y, radius * np.cos(azimuth)], axis=-1)
    grid[..., 2] += AXIS_Z
    grid[-1, :, 2] = CENTRE[2]
    grey = np.ones_like(y)
    grey[5, [1, -1]] = 0.72
    face = wrap(grid, grey)
    # The neck shades as a column, ignoring the disc that closes it.
    column = (face.points - CENTRE) * (1, 0.01, 1)
    face = leaning(face, column, 1.0 * (face.points[:, 1] < -130))

    def mark(xy: ArrayLike, lift: ArrayLike, grey: float) -> Mesh:
        mesh = solid(on_front(face, xy, lift), grey)
        return leaning(mesh, np.array([0, 0, 1.0]), 0.8)

    eye = mark([(18, -1), (45, 0), (31, 6), (32, -5)], (1, 1, 3.5, 3.5), 0.16)
    brow = mark([(11, 17), (54, 14), (32, 23), (32, 16)], (1.5, 1.5, 4, 4), 0.2)
    mouth = mark([(-25, -72), (25, -72), (0, -66), (0, -79)], (0.5, 0.5, 2, 2), 0.45)
    nose = [(0, 8, 17), (0, -38, 41), (18, -44, 17), (-18, -44, 17), (0, -49, 25)]
    ear = [(70, -4, -78), (66, -48, -80), (92, 9, -100), (89, -22, -110)]
    ear += [(68, -12, -102), (78, -46, -93)]
    left = [eye, brow, solid(ear, 0.86)]
    right = [m.mirrored() for m in left]
    right[:2] = [leaning(m, np.array([0, 0, 1.0]), 0.8) for m in right[:2]]
    tip = leaning(solid(nose, 0.96), np.array([0, 0, 1.0]), 0.45)
    return combine([face, mouth, tip, *left, *right])
