"""Textured strips that follow curves, and square tufts of coils."""

from dataclasses import dataclass

import numpy as np

from hair_curves import distances_along, resampled
from hair_groom import dot
from hair_textures import COLUMNS, ROOTS_SHARE, TUFTS_ACROSS
from shapes import Array, grid_quads, lerp, triangulated, unit

# How far down the atlas a card goes. It repeats, and roots would show at the tips.
WHOLE_REACH = 0.97


@dataclass(frozen=True)
class Mesh:
    """On the standard head."""

    positions: Array
    normals: Array
    uvs: Array
    colours: Array  # Shade and opacity.
    triangles: Array


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    return Mesh(
        np.vstack([mesh.positions for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.uvs for mesh in meshes]),
        np.vstack([mesh.colours for mesh in meshes]),
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts)]),
    )


def strips(positions: Array, normals: Array, uvs: Array, colours: Array) -> Mesh:
    """From values by card, row and side."""
    count, rows, sides, _ = positions.shape
    one = triangulated(grid_quads(rows, sides))
    triangles = one + rows * sides * np.arange(count)[:, None, None]
    return Mesh(
        positions.reshape(-1, 3),
        np.broadcast_to(normals, positions.shape).reshape(-1, 3),
        uvs.reshape(-1, 2),
        np.broadcast_to(colours, uvs.shape).reshape(-1, 2),
        triangles.reshape(-1, 3),
    )


def cards(
    curves: Array,
    outwards: Array,
    *,
    segments: int,
    widths: Array,
    columns: Array,
    shades: Array,
    rolls: Array,
    opacities: Array | float = 1.0,
    atlas_columns: int = COLUMNS,
    reach: float = WHOLE_REACH,
) -> Mesh:
    """A card along each curve. Widths, shades and opacities are by curve and point."""
    count, points, _ = curves.shape
    # Hair bends most near its root.
    down = np.linspace(0, 1, segments + 1) ** 1.2
    places = np.broadcast_to(down * (points - 1), (count, segments + 1))

    def picked(values: Array | float) -> Array:
        return resampled(np.broadcast_to(values, (count, points))[..., None], places)

    tangents = unit(resampled(np.gradient(curves, axis=1), places))
    outwards = resampled(outwards, places)
    across = unit(np.cross(tangents, outwards))
    facing = np.cross(across, tangents)
    # Roots lie flat, or one corner would sink into the scalp.
    angles = (rolls[:, None] * np.minimum(3 * down, 1))[..., None]
    rolled = across * np.cos(angles) + facing * np.sin(angles)

    sides = np.array([-0.5, 0.5])[:, None]
    spans = (picked(widths) * rolled)[:, :, None]
    positions = resampled(curves, places)[:, :, None] + sides * spans
    normals = unit(lerp(outwards, facing, 0.75) - 0.3 * np.sin(angles) * across)
    normals = unit(normals[:, :, None] + 0.3 * sides * across[:, :, None])

    is_flipped = np.arange(count)[:, None, None] % 2
    u = (columns[:, None, None] + abs(is_flipped - np.arange(2))) / atlas_columns
    # However long the card, its strands all begin close to its root.
    from_root = picked(distances_along(curves))
    v = lerp(down[:, None], 1 - np.exp(-from_root / 9), ROOTS_SHARE)
    v *= reach / v[:, -1:]
    uvs = np.stack(np.broadcast_arrays(u, v), axis=-1)
    colours = np.stack([picked(shades), picked(opacities)], axis=-1)
    return strips(positions, normals, uvs, colours)


def tufts(
    centres: Array,
    outwards: Array,
    tilts: Array,
    sizes: Array,
    colours: Array,
) -> Mesh:
    """Tilted every way, so that the outline is as soft as the middle."""
    random = np.random.default_rng(40)
    facing = unit(outwards + tilts[:, None] * random.normal(size=centres.shape))
    across = unit(np.cross(facing, random.normal(size=centres.shape)))
    axes = np.stack([across, np.cross(facing, across)], axis=1)
    corners = np.array([[[0, 0], [1, 0]], [[0, 1], [1, 1]]])
    offsets = (corners - 0.5) @ axes[:, None] * sizes[:, None, None, None]
    cells = random.integers(TUFTS_ACROSS, size=(len(centres), 1, 1, 2))
    normals = unit(outwards + 0.25 * facing * np.sign(dot(facing, outwards)))
    return strips(
        centres[:, None, None] + offsets,
        normals[:, None, None],
        (cells + corners) / TUFTS_ACROSS,
        colours[:, None, None],
    )
