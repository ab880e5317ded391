"""The surfaces that hair lies on, and outlines drawn on them.

Hair is groomed on the person's head stretched to a standard size, so that a style fits
anyone. Places are found from a vertical axis that ends within the skull: by a bearing
from the front, and by a descent from the top of the head.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

import makehuman
from head import Skin
from raster import rasterise
from shapes import Array, length, lerp, smoothstep, unit

HALF_WIDTH, TOP, FRONT, BACK = 76.0, 116.0, 28.0, -174.0
AXIS_TOP = np.array([0.0, 20.0, -73.0])
RADIUS = 90.0  # Descents are measured over a capsule of this size.
EQUATOR = RADIUS * np.pi / 2
LOWEST = 330  # The greatest descent, and the rows of a shell.
BEARINGS = 360

# Degrees of bearing and heights, down the left of the head from front to back.
Outline = list[tuple[float, float]]


def on_axis(points: Array) -> Array:
    heights = np.minimum(points[..., 1:2], AXIS_TOP[1])
    return np.asarray(AXIS_TOP * [1, 0, 1] + heights * [0, 1, 0])


def place_of(points: Array) -> tuple[Array, Array]:
    """Bearings and descents."""
    x, y, z = np.moveaxis(points - AXIS_TOP, -1, 0)
    over_dome = RADIUS * np.arctan2(np.hypot(x, z), y)
    return np.arctan2(x, z), np.where(y > 0, over_dome, EQUATOR - y)


def plan_of(points: Array) -> Array:
    """A flat map with the top of the head in the middle, and no seam."""
    bearings, descents = place_of(points)
    return np.stack([descents * np.sin(bearings), descents * np.cos(bearings)], -1)


def spline(knots: Array, count: int) -> Array:
    """Evenly spaced points along a polyline with its corners cut."""
    for _ in range(3):
        cuts = np.stack([lerp(knots[:-1], knots[1:], t) for t in (0.25, 0.75)], 1)
        knots = np.vstack([knots[:1], *cuts, knots[-1:]])
    along = np.append(0, np.cumsum(length(np.diff(knots, axis=0))))
    even = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(even, along, axis) for axis in knots.T])


def noise(points: Array, wavelength: float, seed: int) -> Array:
    """Smooth, and mostly between -1 and 1."""
    random = np.random.default_rng(seed)
    waves = random.normal(size=(3, 10)) * 3.6 / wavelength
    return np.asarray(np.sin(points @ waves + random.uniform(0, 7, 10)).sum(-1) / 3.5)


@dataclass(frozen=True)
class Shell:
    """A surface round the axis."""

    radii: Array  # By descent and bearing.

    def at(self, bearings: Array, descents: Array) -> Array:
        rows = np.clip(descents, 0, LOWEST - 1)
        columns = bearings / (2 * np.pi) * BEARINGS
        radii = ndimage.map_coordinates(
            self.radii, [rows, columns], order=1, mode="grid-wrap"
        )
        tilts = np.minimum(descents, EQUATOR) / RADIUS
        reach = radii * np.sin(tilts)
        y = radii * np.cos(tilts) - np.maximum(descents - EQUATOR, 0)
        offsets = [reach * np.sin(bearings), y, reach * np.cos(bearings)]
        return np.asarray(AXIS_TOP + np.stack(offsets, axis=-1))

    def project(self, points: Array) -> Array:
        return self.at(*place_of(points))

    def heights(self, points: Array) -> Array:
        axis = on_axis(points)
        return np.asarray(length(points - axis) - length(self.project(points) - axis))

    def normals(self, points: Array) -> Array:
        steps = 3 * np.eye(3)
        rises = [self.heights(points + s) - self.heights(points - s) for s in steps]
        return unit(np.stack(rises, axis=-1))

    def scatter(self, count: int, random: np.random.Generator) -> Array:
        """Points spread evenly, down to below the nape."""
        index = np.arange(count)
        drops = 205 * (index + 0.5) / count
        over_dome = RADIUS * np.arccos(np.maximum(1 - drops / RADIUS, 0))
        descents = over_dome + np.maximum(drops - RADIUS, 0)
        points = self.at(index * np.pi * (3 - np.sqrt(5)), descents)
        return self.project(points + random.normal(0, 90 / count**0.5, (count, 3)))

    def line(self, outline: Outline) -> Array:
        """Close points along both sides of an outline."""
        degrees, heights = spline(np.array(outline, float), 500).T
        descents = np.broadcast_to(np.arange(LOWEST, dtype=float), (500, LOWEST))
        meridians = self.at(np.radians(degrees)[:, None] + 0 * descents, descents)
        found = [
            np.interp(-y, -m[:, 1], descents[0]) for y, m in zip(heights, meridians)
        ]
        left = self.at(np.radians(degrees), np.array(found))
        return np.vstack([left, left[-2:0:-1] * [-1, 1, 1]])

    def depths_within(self, outline: Outline) -> Array:
        """How far each cell of `radii` lies above an outline, or below 0 outside."""
        line = self.line(outline)
        inwards = np.cross(self.normals(line), np.gradient(line, axis=0))
        cells = self.at(*grid())[::2, ::2]
        distances, nearest = KDTree(line, 64).query(cells)
        signs = np.sign(np.sum((cells - line[nearest]) * inwards[nearest], axis=-1))
        return np.asarray(signs * distances)


def grid() -> tuple[Array, Array]:
    """The bearing and descent of each of a shell's radii."""
    descents, columns = np.indices((LOWEST, BEARINGS), float)
    return 2 * np.pi * columns / BEARINGS, descents


def depths_at(depths: Array, points: Array) -> Array:
    """Looks up the result of `Shell.depths_within`."""
    bearings, descents = place_of(points)
    rows = np.minimum(descents / 2, len(depths) - 1)
    columns = bearings / (2 * np.pi) * depths.shape[1]
    found = ndimage.map_coordinates(depths, [rows, columns], order=1, mode="grid-wrap")
    return np.asarray(found)


def blurred(radii: Array, cells: float) -> Array:
    return np.asarray(ndimage.gaussian_filter(radii, cells, mode=["nearest", "wrap"]))


def shell_over(corners: Array) -> Shell:
    """The outermost of some triangles, with any holes bridged."""
    corners = corners[place_of(corners)[1].max(axis=1) < LOWEST + 20]
    radii = length(corners - on_axis(corners))
    flat = np.dstack([plan_of(corners) + LOWEST + 0.5, radii])
    _, _, plan = rasterise(flat, 2 * LOWEST)
    # The lining of the mouth, near the axis, shows through holes.
    is_hole = ndimage.binary_dilation(plan < 25, iterations=2)
    _, nearest = ndimage.distance_transform_edt(is_hole, return_indices=True)
    plan = plan[*nearest]
    for _ in range(12):
        plan = np.where(is_hole, ndimage.uniform_filter(plan, 7), plan)
    bearings, descents = grid()
    places = LOWEST + descents * np.array([np.cos(bearings), np.sin(bearings)])
    return Shell(ndimage.map_coordinates(plan, places, float, order=1, mode="nearest"))


def draped(body: Shell, taper: float) -> Shell:
    """Where loose hair hangs: clear of the ears, and drawing in by `taper` a row."""
    radii = ndimage.maximum_filter(body.radii, (1, 21), mode=["nearest", "wrap"])
    bearings, descents = grid()
    # Hair falls past the jaw, and does not follow it forwards.
    radii = np.minimum(radii, RADIUS + 8 - 10 * np.cos(bearings))
    for row in range(int(EQUATOR), LOWEST):
        radii[row] = np.maximum(radii[row], radii[row - 1] - taper)
    for row in range(int(EQUATOR) + 30, int(EQUATOR) - 45, -1):
        radii[row] = np.maximum(radii[row], radii[row + 1] - taper)
    share = smoothstep(EQUATOR - 70, EQUATOR + 10, descents)
    radii = lerp(body.radii, blurred(radii, 9), share)
    over_forehead = smoothstep(EQUATOR + 5, EQUATOR - 15, descents)
    return Shell(lerp(radii, np.maximum(radii, body.radii), over_forehead))


@dataclass(frozen=True)
class Scalp:
    skull: Shell  # With no ears.
    drape: Shell
    scale: Array  # From the standard size to the head frame.
    offset: Array


def scalp_of(skin: Skin) -> Scalp:
    cranium = skin.positions[skin.positions[:, 1] > 25]
    (_, _, back), (half_width, top, front) = cranium.min(axis=0), cranium.max(axis=0)
    scale = np.array([half_width, top, front - back]) / [HALF_WIDTH, TOP, FRONT - BACK]
    offset = np.array([0, 0, front - scale[2] * FRONT])
    corners = ((skin.positions - offset) / scale)[skin.triangles]

    ears = makehuman.mask("ears")
    u, v = np.moveaxis(skin.corner_source_uvs * (len(ears) - 1), -1, 0).astype(int)
    is_ear = ears[-1 - v, u].max(axis=1) > 0.3
    skull = shell_over(corners[~is_ear])
    return Scalp(skull, draped(shell_over(corners), 0.14), scale, offset)
