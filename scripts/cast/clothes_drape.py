"""How cloth hangs on a figure's shoulders, before it is cut into a garment."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

import makehuman
from clothes_sheet import Sheet
from figure import Figure, is_below
from head import Skin
from part import used
from shapes import Array, length, lerp, smoothstep, triangulated, unit, vertex_normals
from subdivision import edges_of, scaled, subdivide

HEM = -330.0
# The base mesh's vertices at the pit of the throat, the nape and the side of the neck.
THROAT, NAPE, SIDE = 1522, 857, 7478
OVER_SKIN, EASE = 2.8, 6.0


@dataclass(frozen=True)
class Neckline:
    """A close collar lies in a sloping plane, but rises over the shoulders."""

    centre: Array
    forward: Array
    up: Array
    rise: float
    size: float  # Against an adult's neck.

    def height(self, points: Array) -> Array:
        return np.asarray((points - self.centre) @ self.up)

    def turn(self, points: Array) -> Array:
        """From the front, towards the left."""
        return np.arctan2(points[..., 0], (points - self.centre) @ self.forward)


def neckline_of(figure: Figure) -> Neckline:
    throat, nape, side = figure.positions[[THROAT, NAPE, SIDE]]
    forward = unit(throat - nape)
    up = np.cross(forward, [1, 0, 0])
    size = float(length(throat - nape)) / 100
    return Neckline((throat + nape) / 2, forward, up, (side - throat) @ up, size)


def averaging(quads: Array) -> sparse.csr_array:
    """Takes each vertex to the mean of its neighbours, but leaves those of the edge."""
    links = sparse.csr_array((np.ones(quads.size), edges_of(quads).T))
    is_edge = abs(links - links.T).sum(axis=1) > 0
    means = scaled(~is_edge / links.sum(axis=1), links)
    return sparse.csr_array(means + sparse.diags_array(is_edge.astype(float)))


def stretched_over(positions: Array, quads: Array, loose: Array) -> Array:
    """Cloth rounds off what stands out, and bridges the hollows."""
    mean, triangles = averaging(quads), triangulated(quads)
    for _ in range(12):
        positions = lerp(positions, mean @ positions, 0.6 * loose[:, None])
    for _ in range(40):
        normals = vertex_normals(positions, triangles)
        pull = mean @ positions - positions
        inwards = np.minimum(np.sum(pull * normals, axis=1, keepdims=True), 0.0)
        positions = positions + 0.6 * loose[:, None] * (pull - 0.9 * inwards * normals)
    return positions


def over_skin(skin: Skin, points: Array) -> tuple[Array, Array]:
    """Each point's height, and the way out, which is nothing beyond the skin's edge."""
    _, nearest = KDTree(skin.positions).query(points, distance_upper_bound=25.0)
    is_near = nearest < len(skin.positions)
    nearest = nearest * is_near
    offsets, normals = points - skin.positions[nearest], skin.normals[nearest]
    heights = np.sum(offsets * normals, axis=1)
    aside = length(offsets - heights[:, None] * normals)
    return heights, normals * (is_near * smoothstep(20, 8, aside))[:, None]


def clear_of(skin: Skin, positions: Array, quads: Array, snug: Array) -> Array:
    """Outside the skin everywhere, and lying on it where `snug` is 1."""
    mean = averaging(quads)
    for _ in range(4):
        heights, outwards = over_skin(skin, positions)
        lift = (OVER_SKIN - heights) * np.where(heights < OVER_SKIN, 1.0, snug)
        moves = lift[:, None] * outwards
        for _ in range(8):
            moves = lerp(moves, mean @ moves, 0.7)
        positions = positions + moves
    return positions


def lifted_off(skin: Skin, sheet: Sheet, clearance: float) -> Sheet:
    """Raises any triangle that cuts a corner through the skin."""
    shares = np.random.default_rng(0).dirichlet(np.full(3, 0.7), 24)
    samples = (shares @ sheet.positions[sheet.triangles]).reshape(-1, 3)
    heights, outwards = over_skin(skin, samples)
    needs = ((clearance - heights) * length(outwards)).reshape(-1, len(shares))
    lifts = np.zeros(len(sheet.positions))
    np.maximum.at(lifts, sheet.triangles, needs.max(axis=1, keepdims=True))
    return replace(sheet, positions=sheet.positions + lifts[:, None] * sheet.normals)


def folds(figure: Figure, points: Array, normals: Array) -> Array:
    """Heights of ridges that fan out from the armpits and hang from the shoulders."""
    random = np.random.default_rng(list(figure.person.name.encode()))
    shoulder = figure.joints["upperarm_l"]
    # Each runs between two places, given from the shoulder in shares of its reach.
    strokes = [
        ((-0.12, -0.55), (-0.2, 0.3), 0.05, 3.2),
        ((-0.16, -0.68), (-0.42, 0.36), 0.06, 3.0),
        ((-0.3, -1.1), (-0.62, 0.25), 0.07, 2.8),
        ((-0.1, -0.42), (0.2, 0.1), 0.042, 3.4),
        ((-0.08, -0.55), (0.36, -0.2), 0.045, 3.8),
        ((-0.05, -0.8), (0.4, -0.5), 0.05, 3.2),
        ((-0.72, -1.3), (-0.78, -0.05), 0.07, 2.0),
        ((-0.05, -1.2), (0.3, -0.75), 0.05, 3.0),
    ]
    heights = np.zeros(len(points))
    for side, face in [(1, 1), (-1, 1), (1, -1), (-1, -1)]:
        seen = (points[:, :2] * [side, 1] - shoulder[:2]) / shoulder[0]
        in_view = smoothstep(-0.25, 0.35, face * normals[:, 2])
        for start, end, width, height in strokes:
            first, last = random.normal([start, end], 0.045)
            course = last - first
            along = (seen - first) @ course / (course @ course)
            arch = np.sin(np.pi * along.clip(0, 1))
            aside = (seen - first) @ unit(course[::-1] * [1, -1])
            aside = (aside + random.normal(0, 0.025) * arch) / width
            ridge = (1 - 0.9 * aside**2) * np.exp(-0.7 * aside**2)
            heights += random.uniform(1.4, 2.5) * height * in_view * arch**1.5 * ridge
    return heights


def drape(figure: Figure, skin: Skin, *, has_folds: bool) -> Sheet:
    """From high on the neck to below the hem."""
    base = makehuman.base_mesh()
    quads = base.quads[base.groups == "helper-tights"]
    vertices, quads = used(quads[figure.positions[quads, 1].max(axis=1) > HEM - 70])
    in_arm = [
        is_below(bone, "upperarm_l") or is_below(bone, "upperarm_r")
        for bone in makehuman.bones()
    ]
    sleeve = makehuman.bone_weights()[vertices][:, in_arm].sum(axis=1) - 0.44
    once = subdivide(quads, len(vertices))
    positions = once.matrix @ figure.positions[vertices]
    sleeve = once.matrix @ sleeve
    mean = averaging(once.quads)
    for _ in range(12):
        sleeve = lerp(sleeve, mean @ sleeve, 0.6)

    neckline = neckline_of(figure)
    loose = smoothstep(50.0, 125.0, length(positions - neckline.centre) / neckline.size)
    loose *= smoothstep(20.0, 0.0, neckline.height(positions))
    positions = stretched_over(positions, once.quads, loose)
    normals = vertex_normals(positions, triangulated(once.quads))
    hanging = 1 - normals[:, 1].clip(0, 1) - 0.6 * abs(normals[:, 0])
    positions += (EASE * loose * hanging)[:, None] * normals
    positions = clear_of(skin, positions, once.quads, (1 - loose) ** 2)

    twice = subdivide(once.quads, len(positions))
    positions, triangles = twice.matrix @ positions, triangulated(twice.quads)
    normals = vertex_normals(positions, triangles)
    if has_folds:
        heights = (twice.matrix @ loose) * folds(figure, positions, normals)
        positions += heights[:, None] * normals
        normals = vertex_normals(positions, triangles)
    return Sheet(positions, normals, twice.matrix @ sleeve, triangles)
