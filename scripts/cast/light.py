"""Bakes soft shadows: how much of the sky and of the key light each vertex sees."""

from collections.abc import Callable

import numpy as np
from numba import njit

from part import Part
from raster import rasterise
from shapes import Array, length, lerp, smoothstep, unit, vertex_normals
from subdivision import incidence

KEY = unit(np.array([-0.52, 0.44, 0.732]))  # As in src/anatomy/face/exposure.rs.
KEY_RADIUS = 0.2
SKY_SAMPLES, KEY_SAMPLES = 56, 20
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# The depth maps and the grid of hair cover a cube about this point.
CENTRE, SIDE = np.array([0.0, -80.0, -70.0]), 560.0
PIXELS, CELLS = 640, 200
INNER_LIP_LIGHT = 0.7
# Light bounces into the deepest folds, and evens out within the mouth (set by eye).
BOUNCE, MOUTH_LIGHT, MOUTH_EVENNESS = 0.22, np.array([0.52, 0.46]), 0.45
PARTED_LIPS = {
    "jawOpen": 0.35,
    "mouthSmileLeft": 0.8,
    "mouthSmileRight": 0.8,
    "mouthUpperUpLeft": 0.6,
    "mouthUpperUpRight": 0.6,
}


def frame(towards: Array) -> Array:
    across = unit(np.cross(towards, [0.1, 0.9, 0.2]))
    return np.stack([across, np.cross(towards, across), towards])


def spiral(count: int) -> tuple[Array, Array]:
    """Even shares from 0 to 1, and a direction in the plane for each."""
    angles = GOLDEN_ANGLE * np.arange(count)
    shares = (np.arange(count)[:, None] + 0.5) / count
    return shares, np.column_stack([np.cos(angles), np.sin(angles)])


def sky_directions() -> Array:
    shares, around = spiral(SKY_SAMPLES)
    return np.hstack([around * np.sqrt(1 - (1 - 2 * shares) ** 2), 1 - 2 * shares])


def key_directions() -> Array:
    shares, around = spiral(KEY_SAMPLES)
    return unit(KEY + KEY_RADIUS * np.sqrt(shares) * around @ frame(KEY)[:2])


def hair_density(parts: list[Part]) -> Array:
    """The optical depth of each cell of a grid."""
    cell = SIDE / CELLS
    density = np.zeros((CELLS,) * 3, np.float32)
    for part in parts:
        corners = part.positions[part.indices]
        edges = corners[:, 1:] - corners[:, :1]
        areas = length(np.cross(edges[:, 0], edges[:, 1])) / 2
        samples = np.random.default_rng(0).dirichlet(np.ones(3), 24)
        for shares in samples:
            cells = ((shares @ corners - CENTRE) / cell + CELLS / 2).astype(int)
            depths = part.opacity * areas / len(samples) / cell**2
            np.add.at(density, tuple(cells.clip(0, CELLS - 1).T), depths)
    return density


@njit(cache=True)
def through_hair(density: Array, starts: Array, towards: Array) -> Array:
    depths = np.zeros(len(starts))
    for index in range(len(starts)):
        for step in range(1, 40):
            x = int(starts[index, 0] + step * towards[0])
            y = int(starts[index, 1] + step * towards[1])
            z = int(starts[index, 2] + step * towards[2])
            if min(x, y, z) >= 0 and max(x, y, z) < CELLS:
                depths[index] += density[x, y, z]
    return np.exp(-depths)


def past_solids(corners: Array, points: Array, towards: Array) -> Array:
    def project(points: Array) -> Array:
        return np.asarray(((points - CENTRE) @ frame(towards).T / SIDE + 0.5) * PIXELS)

    _, _, depths = rasterise(project(corners), PIXELS)
    x, y, depth = project(points).clip(0, PIXELS - 1).T
    return smoothstep(1.6, 0.3, depths[y.astype(int), x.astype(int)] - depth)


def blurred(part: Part, values: Array) -> Array:
    """Across seams too."""
    _, welded = np.unique(part.positions, axis=0, return_inverse=True)
    members = incidence(welded[part.indices], welded.max() + 1)
    sums = np.zeros((welded.max() + 1, values.shape[1]))
    sums[welded] = values
    for _ in range(2):
        sums = members.T @ (members @ sums) / np.maximum(3 * members.sum(0), 1)[:, None]
    return np.asarray(sums[welded])


def exposures(
    parts: list[Part], lit: list[Part], pose: Callable[[Part], Array]
) -> list[Array]:
    solids = [part for part in parts if part.opacity == 1 and not part.is_lines]
    corners = np.vstack([pose(part)[part.indices] for part in solids])
    density = hair_density([part for part in parts if 0 < part.opacity < 1])
    normals = np.vstack([posed_normals(part, pose(part)) for part in lit])
    points = np.vstack([pose(part) for part in lit]) + 1.2 * SIDE / PIXELS * normals
    cells = ((points + 1.5 * normals - CENTRE) / SIDE + 0.5) * CELLS

    def seen(towards: Array) -> Array:
        return np.asarray(
            past_solids(corners, points, towards)
            * through_hair(density, cells, towards)
        )

    facing = np.maximum(sky_directions() @ normals.T, 0.0)
    sky = np.sum(facing * [seen(towards) for towards in sky_directions()], axis=0)
    key = np.mean([seen(towards) for towards in key_directions()], axis=0)
    both = np.column_stack([sky / np.maximum(facing.sum(axis=0), 1e-6), key])
    ends = np.cumsum([len(part.positions) for part in lit])[:-1]
    return [blurred(part, values) for part, values in zip(lit, np.split(both, ends))]


def posed_normals(part: Part, positions: Array) -> Array:
    is_moved = length(positions - part.positions)[:, None] > 0
    return np.where(
        is_moved, vertex_normals(positions, part.indices), part.shading_normals()
    )


def with_lids_shut(part: Part) -> Array:
    return part.positions if part.shut_positions is None else part.shut_positions


def with_lips_parted(part: Part) -> Array:
    moves = (amount * part.units.get(name, 0.0) for name, amount in PARTED_LIPS.items())
    return np.asarray(part.positions + sum(moves))


def bake(parts: list[Part]) -> dict[str, Array]:
    """By each part's name: the sky and the key with the eyes open, and then shut."""
    outside = [part for part in parts if not part.is_in_mouth and not part.is_lines]
    inside = [part for part in parts if part.is_in_mouth]
    [skin] = [part for part in parts if part.shut_positions is not None]
    at_rest = exposures(parts, outside, lambda part: part.positions)
    parted_skin, *parted = exposures(parts, [skin, *inside], with_lips_parted)
    parted = [lerp(values, MOUTH_LIGHT, MOUTH_EVENNESS) for values in parted]
    [shut_skin] = exposures(parts, [skin], with_lids_shut)
    baked = {
        part.name: np.tile(values, 2)
        for part, values in zip(outside + inside, at_rest + parted)
    }
    baked[skin.name][:, 2:] = shut_skin
    # Where the lips touch they would be black, and would stay so once they had parted.
    travel = length(with_lips_parted(skin) - skin.positions)[:, None]
    on_lips = INNER_LIP_LIGHT * smoothstep(0.5, 2.0, travel) * np.tile(parted_skin, 2)
    baked[skin.name] = np.maximum(baked[skin.name], on_lips)
    for part in outside:
        sky = baked[part.name][:, ::2]
        sky += BOUNCE * (1 - sky) ** 3
    return baked
