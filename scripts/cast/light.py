"""Bakes soft shadows: how much of the sky and of the key light each vertex sees."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from head import LINING_UV
from part import Part
from raster import rasterise
from shapes import Array, length, lerp, linear, smoothstep, unit, vertex_normals
from smile import OPEN, SMILING
from subdivision import incidence

KEY = unit(np.array([-0.52, 0.44, 0.732]))  # As in src/anatomy/face/exposure.rs.
KEY_RADIUS = 0.2
SKY_SAMPLES, KEY_SAMPLES = 56, 20
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
PIXELS, CELLS = 640, 200
# Light bounces into the deepest folds, and about the mouth (set by eye).
BOUNCE, MOUTH_BOUNCE, MOUTH_GAIN = 0.22, 0.5, np.array([2.4, 1.9])
INNER_LIP_LIGHT = 0.7
LINING_LIGHT = np.array([0.42, 0.08])  # Of the sky and the key, by way of the cheeks.
HAIR_GLOW = (0.2, 0.6)  # What scatters into the depths of black hair, and of white.
CREASE_SHADE = 0.5
SHUT = {"eyeBlink": 1.0}


@dataclass(frozen=True)
class Cube:
    """What a depth map covers."""

    centre: Array
    side: float

    def shares(self, points: Array, axes: Array) -> Array:
        return np.asarray((points - self.centre) @ axes.T / self.side + 0.5)


BUST = Cube(np.array([0.0, -80.0, -70.0]), 560.0)
FACE = Cube(np.array([0.0, -50.0, 0.0]), 240.0)


@dataclass(frozen=True)
class Light:
    exposures: Array  # To the sky and to the key, with the eyes open and then shut.
    by_smile: Array | None = None  # What a smile adds to the two.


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
    cell = BUST.side / CELLS
    density = np.zeros((CELLS,) * 3, np.float32)
    for part in parts:
        corners = part.positions[part.indices]
        edges = corners[:, 1:] - corners[:, :1]
        areas = length(np.cross(edges[:, 0], edges[:, 1])) / 2
        samples = np.random.default_rng(0).dirichlet(np.ones(3), 24)
        for shares in samples:
            cells = (CELLS * BUST.shares(shares @ corners, np.eye(3))).astype(int)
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


def past_solids(cube: Cube, corners: Array, points: Array, towards: Array) -> Array:
    axes = frame(towards)
    _, _, depths = rasterise(PIXELS * cube.shares(corners, axes), PIXELS)
    x, y, depth = (PIXELS * cube.shares(points, axes)).clip(0, PIXELS - 1).T
    return smoothstep(1.6, 0.3, depths[y.astype(int), x.astype(int)] - depth)


def blurred(part: Part, values: Array, rounds: int) -> Array:
    """Across seams too."""
    _, welded = np.unique(part.positions, axis=0, return_inverse=True)
    members = incidence(welded[part.indices], welded.max() + 1)
    sums = np.zeros((welded.max() + 1, values.shape[1]))
    sums[welded] = values
    for _ in range(rounds):
        sums = members.T @ (members @ sums) / np.maximum(3 * members.sum(0), 1)[:, None]
    return np.asarray(sums[welded])


def blurring(part: Part) -> int:
    """A lip's shadow on the teeth is sharp, but cloth would show its large triangles."""
    return 1 if part.is_in_mouth else 5 if part.name.startswith("clothes") else 2


def exposures(
    parts: list[Part], lit: list[Part], pose: dict[str, float], cube: Cube
) -> list[Array]:
    """Of each part that is `lit`, in the shadows of all the `parts`."""
    solids = [part for part in parts if part.opacity == 1 and not part.is_lines]
    corners = np.vstack([part.posed(pose)[part.indices] for part in solids])
    density = hair_density([part for part in parts if 0 < part.opacity < 1])
    normals = np.vstack([posed_normals(part, pose) for part in lit])
    points = np.vstack([part.posed(pose) for part in lit])
    points += 1.2 * cube.side / PIXELS * normals
    cells = CELLS * BUST.shares(points + 1.5 * normals, np.eye(3))

    def seen(towards: Array) -> Array:
        past = past_solids(cube, corners, points, towards)
        return np.asarray(past * through_hair(density, cells, towards))

    facing = np.maximum(sky_directions() @ normals.T, 0.0)
    sky = np.sum(facing * [seen(towards) for towards in sky_directions()], axis=0)
    key = np.mean([seen(towards) for towards in key_directions()], axis=0)
    both = np.column_stack([sky / np.maximum(facing.sum(axis=0), 1e-6), key])
    ends = np.cumsum([len(part.positions) for part in lit])[:-1]
    return [
        blurred(part, values, rounds=blurring(part))
        for part, values in zip(lit, np.split(both, ends))
    ]


def posed_normals(part: Part, pose: dict[str, float]) -> Array:
    positions = part.posed(pose)
    if part.is_in_mouth:
        return part.shading_normals()
    is_moved = length(positions - part.positions)[:, None] > 0
    return np.where(
        is_moved, vertex_normals(positions, part.indices), part.shading_normals()
    )


def with_bounce(part: Part, exposures: Array) -> Array:
    """Of the sky and the key, with the eyes open and then shut."""
    lit = exposures.copy()
    lit[:, ::2] += BOUNCE * (1 - lit[:, ::2]) ** 3
    if part.opacity == 1:
        return lit
    return lerp(lerp(*HAIR_GLOW, linear(part.material.colour)[1]), 1.0, lit)


def mouth_light(opened: Array, smiling: Array) -> Light:
    wide, glad = (
        lerp(MOUTH_BOUNCE, 1.0, (MOUTH_GAIN * exposure).clip(0, 1))
        for exposure in (opened, smiling)
    )
    # Every expression but a smile takes this light, and most part the lips less.
    wide = 0.72 * wide
    return Light(np.tile(wide, 2), glad - wide)


def skin_light(
    skin: Part, resting: Array, calm: Array, opened: Array, smiling: Array
) -> Light:
    """The last three are in the face's own shadows alone."""
    # Where the lips touch they would be black, and would stay so once they had parted.
    parted = smoothstep(0.5, 2.0, length(skin.posed(OPEN) - skin.positions))[:, None]
    on_lips = INNER_LIP_LIGHT * parted * np.tile(opened, 2)
    lit = np.maximum(resting, on_lips)
    if skin.uvs is not None:
        is_lining = length(skin.uvs - LINING_UV)[:, None] < 1e-4
        lit = np.maximum(lit, is_lining * np.tile(LINING_LIGHT, 2))
    change = smiling - np.maximum(calm, on_lips[:, :2])
    # A cheek's shadow on its own fold would look like a bruise, so only lips cast one.
    at_lips = smoothstep(0.5, 0.25, np.minimum(calm, smiling)[:, :1])
    smiled = lit[:, :2] + lerp(0.15, 1.0, at_lips) * change
    if skin.smile_crease is not None:
        # On the key's side the fold faces away from it, and is dark already.
        depth = np.where(skin.positions[:, 0] * KEY[0] > 0, 0.55, 1.0) * CREASE_SHADE
        smiled *= 1 - (depth * skin.smile_crease)[:, None]
    moves = smoothstep(0.2, 1.0, length(skin.posed(SMILING) - skin.positions))[:, None]
    return Light(lit, moves * (smiled.clip(0.03, 1) - lit[:, :2]))


def bake(parts: list[Part]) -> dict[str, Light]:
    """By each part's name. The first part is the skin."""
    outside = [part for part in parts if not part.is_in_mouth and not part.is_lines]
    inside = [part for part in parts if part.is_in_mouth]
    skin, *others = outside
    face = [skin, *inside]
    resting_skin, *resting = exposures(parts, outside, {}, BUST)
    [shut_skin] = exposures(parts, [skin], SHUT, BUST)
    [calm_skin] = exposures(face, [skin], {}, FACE)
    opened_skin, *opened = exposures(face, face, OPEN, FACE)
    smiling_skin, *smiling = exposures(face, face, SMILING, FACE)

    at_rest = with_bounce(skin, np.hstack([resting_skin, shut_skin]))
    baked = {skin.name: skin_light(skin, at_rest, calm_skin, opened_skin, smiling_skin)}
    for part, exposure in zip(others, resting):
        baked[part.name] = Light(with_bounce(part, np.tile(exposure, 2)))
    for part, wide, glad in zip(inside, opened, smiling):
        baked[part.name] = mouth_light(wide, glad)
    return baked
