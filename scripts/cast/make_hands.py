"""Regenerate the hands in assets/props."""

from pathlib import Path

import meshoptimizer
import numpy as np

import gltf
import light
from hand import DIGITS, Hand, Pose, X, Y, Z, right_hand
from part import Material, used
from shapes import (
    Array,
    grid_quads,
    hollowness,
    length,
    lerp,
    linear,
    smoothstep,
    triangulated,
    vertex_normals,
)

ASSETS = Path(__file__).resolve().parents[2] / "assets" / "props"
TRIANGLES = 5600
GHOST_FOREARM_MM = 60
PAD_DEGREES = 45  # Round from a digit's tip to where it pinches.

FANNED = [(-4, 22, 12, 0, 0), (-26, 14, 8, 1, 0), (-48, 4, 4, 2, 0)]
CURLED = [(67, 85, 38, 2, 0), (70, 83, 38, 10, 0), (70, 78, 42, 18, 0)]
OPEN = Pose((28, 0), [(16, 4, 20, 37, -29), (16, 32, 22, 0, 0), *FANNED])
CLOSED = Pose((28, 0), [(18, 14, 39, 23, -30), (32, 46, 31, 0, 0), *FANNED])
POINTING = Pose((4, -5), [(34, 23, 42, 36, -18), (-10, -5, -10, -6, 0), *CURLED])

SKIN, PALM, FLUSH, NAIL = map(linear, [0xC6967A, 0xD9AA90, 0xC47A68, 0xE2ACA2])
# The share of each colour that still reaches the deepest crease.
BOUNCE = np.array([0.34, 0.2, 0.17])
CUFF = linear(0x1F3260)
# From the hem to the closed end: how far up the arm, and how much wider than it.
CUFF_RINGS = [
    (108, 0.8),
    (101, 1.02),
    (99, 1.1),
    (101, 1.17),
    (106, 1.19),
    (130, 1.27),
    (153, 1.35),
    (158, 1.32),
    (160, 1.2),
    (160, 1.1),
    (160, 0.0),
]
CUFF_SIDES = 20
BARE_FOREARM_MM = 112


def simplified(skin: Array, triangles: Array) -> Array:
    """Fewer triangles, between some of the same vertices."""
    flat = triangles.ravel().astype("u4")
    fewer = np.zeros_like(flat)
    count = meshoptimizer.simplify(
        fewer, flat, skin.astype("f4"), target_index_count=3 * TRIANGLES
    )
    return fewer[:count].reshape(-1, 3)


def write(
    name: str,
    material: Material,
    positions: Array,
    normals: Array,
    colours: Array,
    triangles: Array,
) -> None:
    meshoptimizer.encode_vertex_version(0)  # All that the extension allows.
    vertices, indices = used(triangles)
    metres = (positions[vertices] / 1000).astype("f4")
    writer = gltf.Writer()
    primitive = {
        "attributes": {
            "POSITION": writer.attribute(
                metres, min=metres.min(0).tolist(), max=metres.max(0).tolist()
            ),
            "NORMAL": writer.shares(normals[vertices], "i2"),
            "COLOR_0": writer.shares(colours[vertices], "u2"),
        },
        "indices": writer.indices(indices),
        "material": writer.material(material),
    }
    mesh = writer.add("meshes", name=name, primitives=[primitive])
    path = ASSETS / f"{name}.glb"
    size = path.write_bytes(writer.finish([writer.add("nodes", name=name, mesh=mesh)]))
    print(f"{path.name}: {len(indices)} triangles, {size} bytes")


def write_ghosts() -> None:
    hand = right_hand(GHOST_FOREARM_MM)
    opened, closed = hand.posed(OPEN), hand.posed(CLOSED)
    pinch = closed[[hand.tip(digit, PAD_DEGREES) for digit in DIGITS[:2]]].mean(axis=0)
    triangles = simplified(closed, hand.triangles())
    colours = np.ones((len(closed), 4))
    colours[:, 3] = smoothstep(GHOST_FOREARM_MM - 1, 0, closed[:, 2])
    material = Material("ghost", 0xFFFFFF, 0.5, is_blended=True)
    for name, skin in [("hand-open", opened), ("hand-closed", closed)]:
        write(name, material, skin - pinch, hand.normals(skin), colours, triangles)


def complexion(hand: Hand) -> Array:
    skin = hand.smoothed(hand.cage)
    normals = hand.normals(skin)
    is_palm = smoothstep(0.1, -0.6, normals[:, 1]) * smoothstep(25, -15, skin[:, 2])
    flush = np.zeros(len(skin))
    for digit in DIGITS:
        for joint in "123":
            near = smoothstep(18, 7, length(skin - hand.joints[f"{digit}_0{joint}"]))
            flush = np.maximum(flush, 0.4 * near * (1 - is_palm))
        near = smoothstep(24, 4, length(skin - hand.joints[f"{digit}_04"]))
        flush = np.maximum(flush, 0.5 * near)
    colours = lerp(lerp(SKIN, PALM, is_palm[:, None]), FLUSH, flush[:, None])
    creases = smoothstep(-0.09, 0.02, hollowness(skin, hand.triangles(), normals, 4))
    colours *= lerp(
        1, BOUNCE, 0.3 * (creases * smoothstep(-95, -110, skin[:, 2]))[:, None]
    )
    return lerp(colours, NAIL, smoothstep(0, 0.6, hand.nails())[:, None])


def cuff(skin: Array) -> tuple[Array, Array]:
    arm = skin[skin[:, 2] > BARE_FOREARM_MM - 12, :2]
    centre, radii = (arm.max(axis=0) + arm.min(axis=0)) / 2, np.ptp(arm, axis=0) / 2
    angles = np.linspace(0, 2 * np.pi, CUFF_SIDES, endpoint=False)
    oval = radii * np.column_stack([np.cos(angles), np.sin(angles)])
    rings = [
        np.column_stack([centre + scale * oval, np.full(CUFF_SIDES, z)])
        for z, scale in CUFF_RINGS
    ]
    quads = grid_quads(len(rings), CUFF_SIDES, wraps=True)
    return np.vstack(rings), triangulated(quads)


def openness(positions: Array, normals: Array, triangles: Array) -> Array:
    """The share of an even sky's light that reaches each vertex."""
    cube = light.Cube(positions.mean(axis=0), 2 * np.ptp(positions, axis=0).max())
    directions = light.sky_directions()
    directions = np.vstack([directions, -directions])
    facing = np.maximum(directions @ normals.T, 0)
    corners, outside = positions[triangles], positions + 0.8 * normals
    seen = [light.past_solids(cube, corners, outside, way) for way in directions]
    return np.asarray(np.sum(facing * seen, axis=0) / facing.sum(axis=0))


def write_pointing() -> None:
    hand = right_hand(BARE_FOREARM_MM)
    skin = hand.posed(POINTING)
    sleeve, sleeve_triangles = cuff(skin)
    positions = np.vstack([skin, sleeve])
    normals = np.vstack([hand.normals(skin), vertex_normals(sleeve, sleeve_triangles)])
    triangles = np.vstack(
        [simplified(skin, hand.triangles()), len(skin) + sleeve_triangles]
    )
    colours = np.vstack([complexion(hand), np.tile(CUFF, (len(sleeve), 1))])
    colours *= lerp(BOUNCE, 1, openness(positions, normals, triangles)[:, None])
    kept = positions[np.unique(triangles)]
    positions -= kept[np.argmin(kept[:, 2])]
    upright = np.column_stack([-X, -Z, -Y])
    write(
        "hand-pointing",
        Material("skin", 0xFFFFFF, 0.55),
        positions @ upright,
        normals @ upright,
        np.column_stack([colours, np.ones(len(colours))]),
        triangles,
    )


if __name__ == "__main__":
    write_ghosts()
    write_pointing()
