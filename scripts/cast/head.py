"""The skin of the head and neck, with our own lids in place of MakeHuman's."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import lids
import makehuman
import smile
from figure import GLOBE_CENTRE, SIDES, Figure
from part import Material, Part, used
from shapes import (
    Array,
    grid_quads,
    length,
    lerp,
    smoothstep,
    triangulated,
    vertex_normals,
)
from subdivision import edges_of, subdivide, subdivide_corners

# Loops of quads from the back of the eye's pouch to the rim at which our lids join.
LOOPS_TO_RIM = 21
# The skin goes this far down and aside from the neck's joint, in the base mesh.
BELOW_NECK, BESIDE_NECK = 85.0, 95.0
# The shares of the picture's height that the head takes, and then the neck.
HEAD_ROWS, NECK_ROWS = (0.004, 0.8), (0.81, 0.996)
# A spot outside the islands, which is painted as the inside of the mouth.
LINING_UV = (0.5, 0.012)


@dataclass(frozen=True)
class Skin:
    """A mesh with no seams: UVs belong to the triangles' corners."""

    positions: Array
    triangles: Array
    corner_uvs: Array
    corner_source_uvs: Array  # For `makehuman.mask`.
    units: dict[str, Array]
    smile_crease: Array
    lid_ring: Array  # See lids.py; `lids.RINGS` for the rest of the skin.
    from_margin: Array  # Along the lids, below 0 on their lining, and 25 beyond them.

    @property
    def normals(self) -> Array:
        return vertex_normals(self.positions, self.triangles)

    def part(self, material: Material) -> Part:
        """Split along the seams."""
        texels = np.round(self.corner_uvs * 65535).astype(int)
        keys = np.dstack([self.triangles, texels]).reshape(-1, 3)
        corners, indices = np.unique(keys, axis=0, return_inverse=True)
        vertices = corners[:, 0]
        return Part(
            "skin",
            material,
            self.positions[vertices],
            indices.reshape(-1, 3),
            uvs=corners[:, 1:] / 65535,
            normals=self.normals[vertices],
            units={name: moves[vertices] for name, moves in self.units.items()},
            smile_crease=self.smile_crease[vertices],
        )


def base_centre(group: str) -> Array:
    base = makehuman.base_mesh()
    return np.asarray(base.positions[base.vertices_of(group)].mean(axis=0))


@cache
def in_bust() -> Array:
    """Which of the base mesh's quads the skin is made of."""
    base = makehuman.base_mesh()
    x, y, _ = (base.positions[base.quads].mean(axis=1) - base_centre("joint-neck")).T
    is_near = (y > 0) & (abs(x) < 120) | (y > -BELOW_NECK) & (abs(x) < BESIDE_NECK)
    return np.asarray((base.groups == "body") & is_near)


def in_socket(side: str) -> Array:
    """Which of those lie within one eye's rim."""
    base = makehuman.base_mesh()
    quads = base.quads[in_bust()]
    vertices = np.unique(quads)
    pouch = base_centre(f"joint-{side}-eye") - [0, 0, 15]
    inside = vertices[[length(base.positions[vertices] - pouch).argmin()]]
    for _ in range(LOOPS_TO_RIM):
        touching = np.isin(quads, inside).any(axis=1)
        inside = np.unique(quads[touching])
    return np.asarray(touching)


def island_of_each(corner_uvs: Array) -> Array:
    _, corners = np.unique(corner_uvs.reshape(-1, 2), axis=0, return_inverse=True)
    quads = corners.reshape(-1, 4)
    links = sparse.coo_array((np.ones(quads.size), edges_of(quads).T))
    return np.asarray(connected_components(links, directed=False)[1][quads[:, 0]])


def magnified(values: Array, centre: float, width: float, gain: float) -> Array:
    """From 0 to 1, with the values near `centre` spread further apart."""
    spread = values + gain * width * np.tanh((values - centre) / width)
    return np.asarray((spread - spread.min()) / np.ptp(spread))


@cache
def layout() -> Array:
    """UVs for the quads `in_bust`, which give most of the picture to the face."""
    base = makehuman.base_mesh()
    source = base.corner_uvs[in_bust()]
    islands = island_of_each(source)
    is_head = islands == np.bincount(islands).argmax()
    u, v = source[is_head].transpose(2, 0, 1)
    across = lerp(0.004, 0.996, magnified(v, (v.min() + v.max()) / 2, 0.085, 2.2))
    down = lerp(*HEAD_ROWS, magnified(u, 0.865, 0.09, 1.2))

    # The neck takes a strip below it. The mouth's lining is not painted.
    heights = base.positions[base.quads[in_bust()], 1].min(axis=1)
    is_neck = islands == islands[heights.argmin()]
    low, high = source[is_neck].min(axis=(0, 1)), source[is_neck].max(axis=(0, 1))
    u, v = ((source - low) / (high - low)).transpose(2, 0, 1)
    uvs = np.stack([lerp(0.004, 0.996, u), lerp(*NECK_ROWS, 1 - v)], axis=-1)
    uvs[is_head] = np.stack([across, down], axis=-1)
    uvs[~is_head & ~is_neck] = LINING_UV
    return uvs


def rim_loop(quads: Array, positions: Array) -> Array:
    """The edge of a socket's quads, from the inner corner's side over the top."""
    edges = {(start, end) for start, end in edges_of(quads)}
    after = {start: end for start, end in edges if (end, start) not in edges}
    loop = [next(iter(after))]
    while len(loop) < len(after):
        loop.append(after[loop[-1]])
    x, y, _ = positions[loop].T
    # Only the base mesh's own vertices are in both levels of detail.
    is_base = np.array(loop) < len(makehuman.base_mesh().positions)
    rim = np.roll(loop, -np.argmin(abs(x) + 2 * abs(y + 2) + 99 * ~is_base))
    return (
        rim if positions[rim[4], 1] > positions[rim[-4], 1] else np.roll(rim[::-1], 1)
    )


def with_lids(skin: Skin, rim: Array, sign: int, figure: Figure, is_fine: bool) -> Skin:
    """Fill one socket."""
    local = skin.positions * [sign, 1, 1] - GLOBE_CENTRE
    outer = 2 * np.argmax(local[rim[::2], 0] - 2 * abs(local[rim[::2], 1] - 1))
    spokes = lids.spokes_to(len(rim), int(outer))
    touching = skin.triangles[
        np.isin(skin.triangles, rim[:: 1 if is_fine else 2]).any(1)
    ]
    face = local[np.setdiff1d(touching, rim)]
    rings = lids.build(figure.person.lids, spokes, local[rim], face)
    steps = length(np.diff(np.concatenate([rings, local[None, rim]]), axis=0))
    along = np.cumsum(steps, axis=0) - steps
    share = along / steps.sum(axis=0)

    kept = np.arange(lids.RINGS) if is_fine else np.array(lids.COARSE_RINGS)
    kept_spokes = np.arange(0, len(rim), 1 if is_fine else 2)
    rim = rim[kept_spokes]

    def pick(values: Array) -> Array:
        return values[kept][:, kept_spokes].reshape(-1, *values.shape[2:])

    grid = triangulated(grid_quads(len(kept) + 1, len(rim), wraps=True))[:, ::sign]
    added = len(skin.positions) + np.arange(len(kept) * len(rim))
    share = np.append(pick(share), np.ones(len(rim)))[:, None]
    of_rim = np.tile(rim, len(kept) + 1)

    def to_centre(corner_uvs: Array) -> Array:
        uvs = np.zeros((len(skin.positions), 2))
        uvs[skin.triangles] = corner_uvs
        drawn_in = lerp(uvs[rim].mean(axis=0), uvs[of_rim], lerp(0.12, 1.0, share))
        return np.concatenate([corner_uvs, drawn_in[grid]])

    pull = smoothstep(0.25, 1.0, share)
    units = {
        name: np.vstack([moves, (pull * moves[of_rim])[: len(added)]])
        for name, moves in skin.units.items()
    }
    for name, moves in lids.units(rings, figure.person.lids, spokes).items():
        units[name + SIDES[sign]] = np.vstack([0 * skin.positions, pick(moves)])
    return Skin(
        np.vstack([skin.positions, (pick(rings) + GLOBE_CENTRE) * [sign, 1, 1]]),
        np.vstack([skin.triangles, np.append(added, rim)[grid]]),
        to_centre(skin.corner_uvs),
        to_centre(skin.corner_source_uvs),
        units,
        np.append(skin.smile_crease, np.zeros(len(added))),
        np.append(skin.lid_ring, np.repeat(kept, len(rim))),
        np.append(skin.from_margin, pick(along - along[lids.MARGIN_RING])),
    )


def skin_of(figure: Figure, *, is_fine: bool) -> Skin:
    """The coarse skin's vertices are some of the fine one's, so they share a picture."""
    base = makehuman.base_mesh()
    quads = base.quads[in_bust()]
    fine = subdivide(quads, len(base.positions))
    positions = fine.matrix @ figure.positions
    sockets = {1: in_socket("l"), -1: in_socket("r")}
    is_kept = ~sockets[1] & ~sockets[-1]
    corners = [quads[is_kept], layout()[is_kept], base.corner_uvs[in_bust()][is_kept]]
    if is_fine:
        corners = [
            fine.quads[np.repeat(is_kept, 4)],
            *map(subdivide_corners, corners[1:]),
        ]
    triangles, uvs, source_uvs = map(triangulated, corners)
    # MakeHuman's units for the eyes go with its lids.
    units = {
        name: fine.matrix @ moves
        for name, moves in figure.units.items()
        if not name.startswith("eye")
    }
    beyond = np.ones(len(positions))
    skin = Skin(
        positions,
        triangles,
        uvs,
        source_uvs,
        units,
        smile.crease(positions),
        lids.RINGS * beyond,
        25 * beyond,
    )
    for sign, socket in sockets.items():
        rim = rim_loop(fine.quads[np.repeat(socket, 4)], positions)
        skin = with_lids(skin, rim, sign, figure, is_fine)

    vertices, triangles = used(skin.triangles)
    return Skin(
        skin.positions[vertices],
        triangles,
        skin.corner_uvs,
        skin.corner_source_uvs,
        {name: moves[vertices] for name, moves in skin.units.items()},
        skin.smile_crease[vertices],
        skin.lid_ring[vertices],
        skin.from_margin[vertices],
    )
