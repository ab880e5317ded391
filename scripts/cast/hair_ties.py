"""Hair beyond a tie: a bunch or a bun, and the band that holds it."""

import numpy as np

from hair_cards import Mesh, cards, joined
from hair_curves import STEPS
from hair_scalp import spline
from shapes import Array, grid_quads, lerp, smoothstep, triangulated, unit

ALONG = np.linspace(0, 1, STEPS + 1)
BUN_RADIUS, BUN_HEIGHT = 47.0, 58.0


def axes_about(axis: Array) -> tuple[Array, Array]:
    """Two directions square to an axis that never points straight ahead."""
    first = unit(np.cross(axis, [0, 0, 1]))
    return first, np.cross(axis, first)


def spokes(axis: Array, angles: Array) -> Array:
    first, second = axes_about(axis)
    return np.asarray(
        np.cos(angles)[..., None] * first + np.sin(angles)[..., None] * second
    )


def layered(count: int) -> tuple[Array, Array]:
    """Layers from 0 to 1, and an angle for each that spreads them evenly."""
    index = np.arange(count)[:, None]
    return (index + 0.5) / count, index * np.pi * (3 - np.sqrt(5))


def bunch(
    tie: Array, normal: Array, random: np.random.Generator, *, is_fine: bool
) -> Mesh:
    """Springs out from the head, and falls in a soft curl."""
    count, segments, width = (95, 14, 13) if is_fine else (18, 7, 28)
    side = np.array([np.sign(tie[0]), 1, 1])
    fall = side * [
        (23, -8, -10),
        (30, -38, -6),
        (29, -68, 2),
        (24, -92, 8),
        (29, -114, 10),
    ]
    path = spline(tie + np.vstack([-2 * normal, 11 * normal, fall]), STEPS + 1)
    layers, angles = layered(count)
    ends = random.uniform(0.72, 1, (count, 1))
    along = ALONG * ends
    centres = np.stack([np.interp(along, ALONG, axis) for axis in path.T], axis=-1)
    tangents = unit(np.gradient(centres, axis=1))
    outwards = spokes(tangents, angles + 1.1 * side[0] * along)
    radii = np.interp(along, [0, 0.07, 0.2, 0.42, 0.75, 1], [8, 7, 16, 21, 16, 8])
    strays = random.normal(0, 3, (count, 1, 3)) * along[..., None] ** 1.5
    reach = radii * lerp(0.45, 1.05, layers) * (1 + 0.15 * np.sin(5 * angles) * along)
    return cards(
        centres + reach[..., None] * outwards + strays,
        outwards,
        segments=segments,
        widths=width * radii / 21,
        columns=(layers[:, 0] ** 2 * (6.9 if is_fine else 3)).astype(int),
        shades=lerp(0.75, 1, layers) * random.uniform(0.85, 1, (count, 1)),
        rolls=random.normal(0, 0.25, count),
    )


def bun(
    tie: Array, normal: Array, random: np.random.Generator, *, is_fine: bool
) -> Mesh:
    """Hair wound round a ring, from underneath up into the middle."""
    count, segments, width = (170, 16, 13) if is_fine else (34, 8, 30)
    layers, starts = layered(count)
    # The locks make ridges, which wind with the hair.
    ridges = (
        0.95 + 0.26 * np.abs(np.sin(2.5 * starts)) + random.normal(0, 0.04, (count, 1))
    )
    round_ring = lerp(-2.1, 3.0, ALONG)
    radial = spokes(normal, starts + 2.3 * ALONG)
    out, up = np.cos(round_ring)[:, None], np.sin(round_ring)[:, None]
    thickness = (lerp(0.8, 0.95, layers) * ridges)[..., None]
    reach = BUN_RADIUS * (0.45 + 0.55 * thickness * out)
    heights = BUN_HEIGHT * (0.42 + 0.5 * thickness * up)
    return cards(
        tie + reach * radial + heights * normal,
        unit(out * radial + up * normal),
        segments=segments,
        widths=width * (0.35 + 0.65 * reach[..., 0] / BUN_RADIUS),
        columns=(layers[:, 0] ** 2 * (6.9 if is_fine else 2)).astype(int),
        shades=lerp(0.45, 1, smoothstep(1, 1.2, ridges)),
        rolls=random.normal(0, 0.3, count),
    )


def band(centre: Array, normal: Array, radius: float, *, is_fine: bool) -> Mesh:
    """A ring of gathered cloth."""
    rows, columns = (9, 36) if is_fine else (5, 9)
    round_cloth, round_ring = np.meshgrid(
        np.linspace(-np.pi, np.pi, rows),
        np.linspace(0, 2 * np.pi, columns, endpoint=False),
        indexing="ij",
    )
    radial = spokes(normal, round_ring)
    out, up = np.cos(round_cloth)[..., None], np.sin(round_cloth)[..., None]
    normals = out * radial + up * normal
    folds = np.sin(9 * round_ring + np.sin(round_cloth))
    points = centre + radius * radial + (4.5 + 0.7 * folds[..., None]) * normals
    return Mesh(
        points.reshape(-1, 3),
        normals.reshape(-1, 3),
        np.zeros((folds.size, 2)),
        np.column_stack([0.85 + 0.15 * folds.ravel(), np.ones(folds.size)]),
        triangulated(grid_quads(rows, columns, wraps=True)),
    )


def tied_hair(
    ties: Array, normals: Array, random: np.random.Generator, *, is_fine: bool
) -> tuple[Mesh, Mesh]:
    """The hair and the bands: one tie holds a bun, and two hold bunches."""
    shape, radius, height = (bun, 33, 6) if len(ties) == 1 else (bunch, 10.5, 11)
    places = list(zip(ties, normals))
    hair = [shape(tie, out, random, is_fine=is_fine) for tie, out in places]
    bands = [
        band(tie + height * out, out, radius, is_fine=is_fine) for tie, out in places
    ]
    return joined(hair), joined(bands)
