"""A left ear, sculpted as a distance field over the surveyed head.

Ear space, in mm from the canal: u back, v up the ear's axis, w out from the skin.
"""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import RBFInterpolator, RectBivariateSpline
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree
from skimage.measure import points_in_poly

from mesh import (
    Array,
    Grid,
    Material,
    Mesh,
    Prop,
    decimate,
    intersection,
    smoothstep,
    spline,
    union,
    unit,
)

CANAL_Y, CANAL_Z = -24.0, -80.0
TILT = np.radians(15)
BREADTH = 1.08

# fmt: off
OUTLINE = [
    (-6, 10), (-6, 22), (-1.5, 29.5), (6, 32), (14, 30), (20.5, 24), (23.5, 15), (23, 5),
    (20.8, -4), (17.6, -12), (14.2, -20), (8.5, -25.5), (2, -25), (-2, -19.5), (-4, -11),
    (-7, 0),
]
CONCHA = [
    (-3.5, 2), (-3.5, 9), (0, 13.4), (6, 13.6), (11, 11), (13.4, 5.5), (12.4, -0.5),
    (8.6, -4.2), (4, -5.8), (1.4, -9.6), (-1.4, -9.6), (-3, -5),
]
ROOT = [(-6, 0), (-5, 12), (-1.5, 18), (3, 16), (5, 0), (3, -14), (0, -16), (-3.5, -10)]
# u, v, w of the cartilage plate's mid-surface: the floor of the scapha and fossa.
PLATE = [
    (-6, 15, 1), (-5, 23, 3.6), (1, 21, 5), (0, 29, 7.4), (7, 30, 9.6), (15, 27, 11.4),
    (20, 18, 12), (21, 7, 11.6), (18, -3, 10.4), (14, -12, 8.4), (8, -23, 7),
    (5, -15, 6.2), (-2, -19, 2.8), (-5, -10, 1.2), (-8, 2, 0.4), (10, 15, 9.4),
    (12, 2, 9.4), (6, -8, 6.8),
]
# Ridges: u, v, w, radius.
HELIX = [
    (10, 5.2, 0.6, 1.2), (4.5, 6.2, 2.2, 1.6), (-1.2, 8.8, 4, 1.9), (-5, 14.5, 5.8, 2.1),
    (-5.2, 22, 8.4, 2.2), (-1.2, 28.6, 11.6, 2.3), (6, 31.2, 14, 2.3),
    (13.8, 29.2, 15.4, 2.3), (20, 23.2, 15.9, 2.2), (23, 14.5, 15.7, 2.1),
    (22.7, 5, 14.6, 1.9), (20, -4, 12.8, 1.9), (16.3, -11.4, 10, 2.2), (11.6, -18, 7.4, 2.6),
]
ANTIHELIX = [
    (7, -7.6, 8.6, 2.2), (12, -4.4, 10.4, 2), (14.6, 1.5, 12, 2.3), (15, 8, 12.6, 2.7),
    (13.8, 15, 11.6, 3.1), (11.6, 21.5, 10.1, 3.2), (7.5, 27, 8.8, 2.3),
]
INFERIOR_CRUS = [
    (15, 8, 12.4, 2.3), (11.2, 13.6, 11, 2.1), (5, 15.8, 8.2, 1.8), (-3, 16, 3.6, 1.5),
]
TRAGUS = [
    (-5.6, 4.4, 1.8, 1.8), (-4, 1, 3.9, 2.3), (-3.2, -2, 4.7, 2.6), (-4.8, -6.6, 2.2, 2),
]
ANTITRAGUS = [(2.6, -11, 6, 1.8), (5.4, -7, 9, 2.4), (10, -5.8, 9.6, 1.9)]
LOBE = [(9.6, -16.5, 7.2, 3), (7, -21, 6.6, 3.4), (2.6, -20, 5, 3.3), (1, -16, 4.2, 3)]
# fmt: on


def region(grid: Grid, knots: ArrayLike) -> Array:
    """Signed distance to a closed curve in the u, v plane."""
    curve = spline(knots, 600, closed=True)
    uv = np.stack(np.broadcast_arrays(*grid.axes[:2]), axis=-1).reshape(-1, 2)
    sign = np.where(points_in_poly(uv, curve), -1, 1)
    return (sign * KDTree(curve).query(uv)[0]).reshape(*grid.shape[:2], 1)


def sculpt(grid: Grid) -> Array:
    u, v, w = grid.axes
    outline, concha = region(grid, OUTLINE), region(grid, CONCHA)
    knots = np.array(PLATE)
    uv = np.stack(np.broadcast_arrays(u, v), axis=-1)
    height = RBFInterpolator(knots[:, :2], knots[:, 2])(uv.reshape(-1, 2))
    above = w - height.reshape(outline.shape)

    def ridge(path: ArrayLike) -> Array:
        return grid.cord(spline(path, 140))

    thickness = 1.3 + 1.2 * smoothstep(-6, -16, v)
    ear = intersection(np.abs(above) - thickness, outline, 2.5)
    # Behind the plate, the concha's shell and the front edge root the ear in the head.
    root = union(concha - 1.6 - 0.12 * w, region(grid, ROOT), 3)
    ear = union(ear, intersection(root, above, 2), 3.5)
    ear = union(ear, ridge(LOBE), 3)
    ear = union(ear, union(ridge(ANTIHELIX), ridge(INFERIOR_CRUS), 0.8), 2.2)
    # The rim's outer wall: the helix rolls over it and overhangs the scapha.
    wall = spline(HELIX[3:], 140)
    wall[:, :2] += 0.7 * unit(wall[:, :2] - (8, 10))
    wall[:, 2:] -= (2.4, 0.7)
    ear = union(ear, grid.cord(wall), 1.5)

    # The skin dips steadily under the head's, so the two meet at a grazing angle.
    footprint = np.minimum(root, outline + 2)
    skin = w - 0.45 + 0.009 * np.maximum(footprint, 0) ** 2
    ear = union(ear, skin, 3 + 3 * smoothstep(2, -6, u) * smoothstep(22, 8, v))
    # The bowl stops short of the head's surface, which would otherwise show through.
    floor = 0.7 + 1.9 * smoothstep(2, 15, np.hypot(u + 1, v + 1))
    bowl = intersection(concha, floor - w, 2 + 4 * smoothstep(-2, 8, u))
    ear = intersection(ear, -bowl, 1.8)
    ear = union(ear, ridge(HELIX), 0.9 + 1.3 * smoothstep(12, -8, v))
    ear = union(ear, ridge(ANTITRAGUS), 2.2)
    ear = union(ear, ridge(TRAGUS), 1.2 + 3 * smoothstep(-3, -7, u))
    # Flesh is softer than cartilage: blur the lobe and the cheek more than the folds.
    crisp, soft = (gaussian_filter(ear, mm / grid.step) for mm in (0.5, 1.4))
    flesh = np.maximum(
        smoothstep(-9, -15, v), smoothstep(-4, -9, u) * smoothstep(12, 6, v)
    )
    return crisp + (soft - crisp) * flesh


def openness(grid: Grid, field: Array, points: Array, normals: Array) -> Array:
    """Cosine-weighted share of the sky that each point sees."""
    i = np.arange(160) + 0.5
    z, turn = 1 - 2 * i / len(i), i * np.pi * (3 - np.sqrt(5))
    rays = np.c_[np.sqrt(1 - z * z)[:, None] * np.c_[np.cos(turn), np.sin(turn)], z]
    weight = np.maximum(normals @ rays.T, 0)
    start = (points + 0.4 * normals)[:, None]
    clear = np.ones_like(weight)
    for reach in np.geomspace(0.8, 16, 12):
        gap = grid.sample(field, start + reach * rays)
        clear = np.minimum(clear, smoothstep(-0.3, 0.3, gap))
    return (clear * weight).sum(axis=1) / weight.sum(axis=1)


def on_head(points: Array, survey: Path) -> Array:
    """Carry ear space to the head frame, where w = 0 is the skin."""
    table = np.genfromtxt(survey, delimiter=",")
    radius = RectBivariateSpline(table[:0:-1, 0], table[0, 1:], table[:0:-1, 1:])
    u, v, w = (points * (BREADTH, 1, 1)).T
    y = CANAL_Y + v * np.cos(TILT) - u * np.sin(TILT)
    z = CANAL_Z - u * np.cos(TILT) - v * np.sin(TILT)
    x = np.full_like(y, 72)
    for _ in range(12):
        r = radius.ev(y, np.degrees(np.arctan2(x, z + 70)))
        x = np.sqrt(r * r - (z + 70) ** 2)
    return np.c_[x + w, y, z]


def ear(survey: Path, triangles: int) -> Prop:
    grid = Grid((-24, -40, -4), (36, 42, 23), 0.4)
    field = sculpt(grid)
    dense = grid.surface(field)
    kept = dense.faces[dense.points[dense.faces, 2].max(axis=1) > -0.8]
    used, faces = np.unique(kept, return_inverse=True)
    mesh = decimate(Mesh(dense.points[used], faces.reshape(-1, 3)), triangles)
    points = mesh.points
    normals = unit(grid.gradient(field, points))

    u, v, w = points.T
    grey = openness(grid, field, points, normals)
    # The canal cannot be bored into the head, so darkness stands in for its depth.
    grey *= 1 - 0.9 * smoothstep(5, 1.8, np.hypot(u - 0.2, (v + 1) / 1.3)) * smoothstep(
        3.6, 2, w
    )
    # At the seam the ear must shade exactly as the unoccluded head does.
    outside = smoothstep(0, 2, grid.sample(region(grid, CONCHA), points))
    seam = (smoothstep(1.6, 0.1, w) * outside)[:, None]
    grey += (1 - grey) * seam[:, 0]
    normals = unit(normals + ((0, 0, 1) - normals) * seam)

    placed = on_head(points, survey)
    jacobian = np.stack(
        [on_head(points + d, survey) - placed for d in np.eye(3) / 10], 1
    )
    normals = unit(np.linalg.solve(jacobian, normals[..., None])[..., 0])
    skin = Material("skin", (0.72, 0.48, 0.38), 0.55)
    return [(Mesh(placed, mesh.faces, normals, grey=grey), skin)]
