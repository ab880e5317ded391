"""A right hand, modelled open and then bent closed so both share one topology.

Hand space: the wrist at the origin, fingers along -Z, palm down, thumb towards -X.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.spatial.transform import Rotation

from mesh import (
    Array,
    Grid,
    Material,
    Mesh,
    Prop,
    decimate,
    smoothstep,
    spline,
    union,
    unit,
)

# Index to little: knuckle, bone lengths, radius at the knuckle, splay in degrees.
FINGERS = [
    ((-24, 0, -86), (39, 23, 16), 10.3, 3),
    ((-3, 3, -90), (43, 26, 17), 10.3, -2),
    ((17, 1, -85), (40, 24, 16), 9.7, -7),
    ((34, -4, -76), (31, 18, 14), 8.9, -14),
]
TAPER = np.array([1.0, 0.93, 0.84, 0.76])
OPEN_FLEXION = [(20, 28, 14), (12, 24, 13), (8, 22, 12), (3, 19, 12)]
CLOSED_FLEXION = [(41, 46, 22), (27, 42, 22), (21, 38, 21), (13, 32, 20)]
OPEN_THUMB = np.array(
    [(-17, -8, -25), (-42, -36, -49), (-47, -60, -72), (-46, -73, -89)]
)
THUMB_RADII = np.array([16, 12.4, 10.8, 9.6])
# A pinching hand is cocked back, which also brings the pinch nearer the arm's line.
COCK = Rotation.from_euler("x", 22, degrees=True)


def fingers(flexion: list[tuple[int, int, int]]) -> list[Array]:
    """Each finger's joints, from knuckle to tip."""
    chains = []
    for (knuckle, lengths, _, splay), bends in zip(FINGERS, flexion, strict=True):
        angles = np.c_[-np.cumsum(bends), np.full(3, splay)]
        bones = Rotation.from_euler("xy", angles, degrees=True).apply([0, 0, -1])
        chains.append(np.cumsum([knuckle, *(bones * np.c_[list(lengths)])], axis=0))
    return chains


def reach(chain: Array, target: Array) -> Array:
    """Bend a chain until its tip is at the target (FABRIK)."""
    lengths = np.linalg.norm(np.diff(chain, axis=0), axis=1)
    joints = chain.astype(float)
    for _ in range(30):
        joints[3] = target
        for i in (2, 1):
            joints[i] = joints[i + 1] + lengths[i] * unit(joints[i] - joints[i + 1])
        for i in (1, 2, 3):
            joints[i] = joints[i - 1] + lengths[i - 1] * unit(joints[i] - joints[i - 1])
    return joints


def sculpt(grid: Grid, chains: list[Array]) -> Array:
    def limb(joints: Array) -> Array:
        # Curving through the joints keeps the hand soft rather than bony.
        return grid.cord(spline(joints, 60), reach=14)

    palm = limb(np.array([(12, -8, -20, 13), (27, -11, -52, 11), (31, -7, -72, 8)]))
    for (x, y, z), _, radius, _ in FINGERS:
        arm = COCK.inv().apply([x * 0.42, -2, 36])
        bone = [(*arm, 15), (x * 0.38, -1, 0, 14), (x * 0.7, y - 1, z / 2, 13)]
        palm = union(palm, limb(np.array([*bone, (x, y, z, radius)])), 7)
    thumb = np.c_[OPEN_THUMB, THUMB_RADII]
    web = np.array([(-12, -8, -52, 11), (*OPEN_THUMB[1], 8)])
    palm = union(union(palm, limb(web), 8), limb(thumb), 8)
    palm = gaussian_filter(palm, 2.6 / grid.step)
    # Fingers blend into the palm but not into each other, so they bend separately.
    digits = [
        limb(np.c_[c, f[2] * TAPER]) for c, f in zip(chains, FINGERS, strict=True)
    ]
    return gaussian_filter(union(palm, np.min(digits, axis=0), 5), 1.5 / grid.step)


def distance_to_chain(points: Array, chain: Array) -> Array:
    gaps = []
    for a, b in pairwise(chain):
        along = np.clip((points - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        gaps.append(np.linalg.norm(points - a - np.outer(along, b - a), axis=1))
    return np.min(gaps, axis=0)


def bend(mesh: Mesh, rest: list[Array], posed: list[Array]) -> Mesh:
    """Linear blend skinning, with weights from each joint's bisecting plane."""
    points, normals = mesh.points.copy(), mesh.smooth_normals().copy()
    gaps = np.array([distance_to_chain(mesh.points, chain) for chain in rest])
    # Sharing is broad across the palm, and strict along the free digits.
    softness = 1.2 + 5 * smoothstep(105, 70, np.linalg.norm(mesh.points, axis=1))
    shares = np.exp(-gaps / softness)
    shares /= shares.sum(axis=0)
    for before, after, share in zip(rest, posed, shares, strict=True):
        old, new = unit(np.diff(before, axis=0)), unit(np.diff(after, axis=0))
        past = [
            smoothstep(
                -w, w, (mesh.points - before[i]) @ unit(old[i] + old[max(i - 1, 0)])
            )
            for i, w in enumerate((22, 13, 10))
        ]
        weights = -np.diff(np.cumprod(past, axis=0), axis=0, append=0) * share
        for i, weight in enumerate(weights[..., None]):
            turn = Rotation.align_vectors(new[i], old[i])[0]
            points += weight * (
                turn.apply(mesh.points - before[i]) + after[i] - mesh.points
            )
            normals += weight * (
                turn.apply(mesh.smooth_normals()) - mesh.smooth_normals()
            )
    return Mesh(points, mesh.faces, unit(normals))


@cache
def poses() -> tuple[Mesh, Mesh]:
    rest, posed = fingers(OPEN_FLEXION), fingers(CLOSED_FLEXION)
    grid = Grid((-70, -92, -182), (72, 32, 64), 1.5)
    field = sculpt(grid, rest)
    mesh = decimate(grid.surface(field), 2900)
    mesh = Mesh(mesh.points, mesh.faces, unit(grid.gradient(field, mesh.points)))

    towards_thumb = unit(np.array([-0.15, -0.4, 0.9]))
    # Smoothing shrinks the tips, so their centres sit closer than their radii.
    pinch = posed[0][-1] + 7.1 * towards_thumb
    thumb = reach(OPEN_THUMB, pinch + 8.2 * towards_thumb)
    closed = bend(mesh, [*rest, OPEN_THUMB], [*posed, thumb])

    def place(m: Mesh) -> Mesh:
        return Mesh(
            COCK.apply(m.points - pinch), m.faces, COCK.apply(m.smooth_normals())
        )

    return place(mesh), place(closed)


def hand(closed: bool) -> Prop:
    return [(poses()[closed], Material("ghost", (1, 1, 1), 0.5))]
