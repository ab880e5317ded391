"""Hair beyond a tie: a bunch or a bun, and the band that holds it."""

import numpy as np

from hair_cards import Mesh, cards, joined
from hair_curves import STEPS
from hair_groom import Groom
from hair_scalp import spline
from hair_textures import COLUMNS
from shapes import Array, grid_quads, length, lerp, smoothstep, triangulated, unit

ALONG = np.linspace(0, 1, STEPS + 1)
BUN_RADIUS, BUN_HEIGHT = 47.0, 58.0
BUNCH_LOCKS = 7
# By the share of its length.
BUNCH_RADII = {0: 14, 0.05: 10, 0.1: 9, 0.17: 15, 0.4: 21, 0.75: 18, 1: 9}
BUNCH_BAND = 15.0  # From the scalp: far enough to show from in front.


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


def into_bands(groom: Groom, curves: Array) -> tuple[Array, Array]:
    """Curves lifted off the scalp to end in the bands, and how far they have gathered."""
    ties = groom.ties_for(curves[:, -1, 0] > 0)[:, None]
    normals = groom.bed.normals(ties)
    gathering = (1 - length(groom.bed.project(curves) - ties) / 50).clip(0, 1) ** 2
    lifts = (BUNCH_BAND + 2 - groom.bed.heights(curves)) * gathering
    return curves + lifts[..., None] * normals, gathering


def bunch(
    tie: Array, normal: Array, random: np.random.Generator, *, is_fine: bool
) -> Mesh:
    """Drawn from the scalp through the band, it springs out and falls in locks."""
    count, segments, width = (76, 15, 12) if is_fine else (18, 7, 26)
    side = np.array([np.sign(tie[0]), 1, 1])
    fall = side * [
        (35, 2, -15),
        (40, -34, -11),
        (35, -66, -3),
        (27, -96, 6),
        (33, -126, 10),
    ]
    stalk = np.outer([-1, BUNCH_BAND + 4], normal)
    path = spline(tie + np.vstack([stalk, fall]), STEPS + 1)
    layers, angles = layered(count)
    lock = np.round(angles / (2 * np.pi) * BUNCH_LOCKS).astype(int)
    by_lock = random.normal(size=(5, BUNCH_LOCKS))
    reaches, swells, *drifts = by_lock[:, lock % BUNCH_LOCKS]
    ends = 0.92 + 0.05 * reaches - 0.14 * random.random(lock.shape)
    along = ALONG * ends.clip(0, 1)
    centres = np.stack([np.interp(along, ALONG, axis) for axis in path.T], axis=-1)
    tangents = unit(np.gradient(centres, axis=1))
    gathering = 0.8 * smoothstep(0.15, 0.7, along)
    angles = lerp(angles, 2 * np.pi * lock / BUNCH_LOCKS, gathering)
    outwards = spokes(tangents, angles + 1.6 * side[0] * along)
    radii = np.interp(along, list(BUNCH_RADII), list(BUNCH_RADII.values()))
    reach = radii * lerp(0.5, 1.05, layers) * (1 + 0.2 * swells * along)

    is_stray = is_fine & (layers > 0.86)
    strays = 3.5 * np.stack(drifts, axis=-1)
    strays += random.normal(size=strays.shape) * np.where(is_stray, 7, 1.2)[..., None]
    strays = strays * smoothstep(0.15, 1, along)[..., None]
    columns = np.where(is_stray, COLUMNS - 1, layers**2 * (7.5 if is_fine else 3))
    streaks = random.uniform(0.85, 1, (count, 1)) + 0.07 * swells
    return cards(
        centres + reach[..., None] * outwards + strays,
        outwards,
        segments=segments,
        widths=width * np.maximum(radii, 13) / 19,
        columns=columns.ravel().astype(int),
        shades=lerp(0.7, 1, layers) * streaks,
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
    shape, radius, height = (bun, 33, 6) if len(ties) == 1 else (bunch, 12, BUNCH_BAND)
    places = list(zip(ties, normals))
    hair = [shape(tie, out, random, is_fine=is_fine) for tie, out in places]
    bands = [
        band(tie + height * out, out, radius, is_fine=is_fine) for tie, out in places
    ]
    return joined(hair), joined(bands)
