"""The crowns of one side of one jaw.

They are modelled on a straightened arch: along it from the middle, from the biting
plane towards the roots, and out towards the lips, in an adult's millimetres.
"""

from dataclasses import dataclass, replace

import numpy as np

from people import Teeth
from shapes import Array, grid_quads, lerp, smoothstep, triangulated


@dataclass(frozen=True)
class Tooth:
    """Sizes are close to those of Wheeler's Dental Anatomy."""

    width: float
    height: float
    thickness: float
    edge: float  # The share of that thickness which is left at the biting end.
    point: float  # How far the corners fall short of the tip.
    short: float  # How far the tip falls short of the biting plane.
    shade: float  # From 0 for the whitest to 1.


UPPER = [
    Tooth(8.6, 10.2, 6.6, 0.22, 0.55, 0.0, 0.0),
    Tooth(6.6, 8.6, 5.8, 0.24, 0.6, 0.45, 0.25),
    Tooth(7.6, 9.8, 7.6, 0.3, 0.95, 0.15, 0.7),
    Tooth(6.9, 8.2, 8.8, 0.75, 0.9, 0.2, 0.45),
    Tooth(6.6, 7.4, 8.8, 0.8, 0.9, 0.3, 0.55),
    Tooth(10.0, 7.0, 10.8, 0.85, 0.9, 0.7, 0.75),
    Tooth(9.0, 6.5, 10.6, 0.85, 0.9, 0.9, 1.0),
]
# New middle incisors, the next half grown, and then milk teeth.
CHILD_UPPER = [
    Tooth(8.6, 10.0, 6.4, 0.22, 0.8, -0.2, 0.1),
    Tooth(6.2, 7.8, 5.4, 0.24, 0.7, 0.7, 0.1),
    Tooth(6.8, 7.6, 6.6, 0.3, 0.9, 0.4, 0.1),
    Tooth(7.2, 6.8, 8.4, 0.75, 0.9, 0.6, 0.3),
    Tooth(8.6, 6.4, 9.6, 0.8, 1.0, 1.4, 0.45),
    Tooth(10.0, 6.5, 10.8, 0.85, 0.9, 1.2, 0.75),
]
LOWER = [
    Tooth(5.3, 8.6, 5.6, 0.26, 0.25, 0.0, 0.15),
    Tooth(5.8, 8.8, 5.9, 0.26, 0.35, 0.0, 0.2),
    Tooth(6.8, 9.8, 7.2, 0.32, 0.9, -0.2, 0.5),
    Tooth(7.0, 8.0, 7.6, 0.7, 1.4, 0.0, 0.5),
    Tooth(7.0, 7.6, 8.2, 0.8, 1.2, 0.2, 0.6),
    Tooth(11.0, 7.0, 10.2, 0.88, 0.8, 0.3, 0.75),
    Tooth(10.4, 6.6, 10.0, 0.88, 0.8, 0.3, 1.0),
]
FRONT_TEETH = 5
MOLAR_THICKNESS = 9.0
ENAMEL, DENTINE = np.array([1.0, 0.96, 0.86]), np.array([0.98, 0.85, 0.66])
TRANSLUCENT, GAP = np.array([0.93, 0.92, 0.88]), np.array([0.94, 0.85, 0.76])
# The outline from above, in halves of the width and thickness, with most points in view.
OUTLINE = [(-1, 0.66), (-0.82, 0.85), (-0.45, 0.97), (0, 1), (0.45, 0.95), (0.82, 0.81)]
OUTLINE += [(1, 0.6), (0.65, -0.9), (-0.65, -0.9)]
BACK_OUTLINE = [(-1, 0.3), (-0.55, 0.95), (0, 0.92), (0.55, 0.95), (1, 0.3)]
BACK_OUTLINE += [(0.7, -0.85), (0, -0.9), (-0.7, -0.85)]
COARSE_OUTLINE = [(-1.0, 0.8), (0, 1), (1, 0.78), (0, -1)]
# Shares of the height at which the rings lie. The last is inside the gum.
RINGS, BACK_RINGS = [0, 0.06, 0.24, 0.5, 0.78, 1.12], [0, 0.06, 0.24, 0.55, 1.12]
COARSE_RINGS = [0, 1.1]


def fitted(row: list[Tooth], own: Teeth) -> list[Tooth]:
    """Wear takes most from the tips that stand out."""
    return [
        replace(
            tooth,
            width=own.width * tooth.width,
            height=tooth.height - 0.5 * own.wear,
            point=tooth.point * (1 - 0.45 * own.wear),
            short=tooth.short + own.wear * (0.9 - 0.6 * tooth.short),
        )
        for tooth in row
    ]


def middles(teeth: list[Tooth]) -> Array:
    widths = np.array([tooth.width for tooth in teeth])
    return np.asarray(np.cumsum(widths) - widths / 2)


def face_of(share: Array) -> Array:
    """How far out a crown's face is, by the share of its height."""
    return np.asarray(-3.0 * (share - 0.55) ** 2)


def crown(
    tooth: Tooth, outline: list[tuple[float, float]], rings: list[float]
) -> tuple[Array, Array, Array]:
    """Its points about its own middle, their colours, and its triangles."""
    across, out = np.array(outline).T
    share = np.array(rings, float)[:, None]
    is_detailed = len(rings) > len(COARSE_RINGS)
    taper = np.interp(share, [0, 0.06, 0.24, 0.5, 1.12], [0.9, 1.0, 1.05, 1.06, 0.94])
    taper = taper if is_detailed else np.full_like(share, 1.04)
    thickness = tooth.thickness * lerp(tooth.edge, 1.0, smoothstep(-0.1, 0.8, share))
    # The far corner of an edge is the rounder.
    corner = abs(across) ** lerp(3.5, 1.4, min(tooth.point / 1.6, 1)) * (1 + across / 4)
    points = np.stack(
        [
            across * taper * tooth.width / 2,
            tooth.short + lerp(tooth.point * corner, tooth.height, share),
            face_of(share)
            + (out - 1) * thickness / 2
            - 0.15 * across**2 * (share < 0.3),
        ],
        axis=-1,
    )
    if tooth.thickness > MOLAR_THICKNESS:
        # A molar has two cusps on each side.
        points[:2, :, 1] += 1.0 * (across == 0)
    warmth = 0.4 * tooth.shade + 0.4 * smoothstep(0.35, 1.1, share) + 0 * across
    colours = lerp(ENAMEL, DENTINE, warmth[..., None])
    thin = smoothstep(0.2, 0.0, share) * (tooth.edge < 0.3)
    colours = lerp(colours, TRANSLUCENT, 0.5 * thin[..., None])
    colours *= lerp(1.0, GAP, smoothstep(0.8, 1.0, abs(across))[:, None])

    count = len(outline)
    triangles = triangulated(grid_quads(len(rings), count, wraps=True))
    if not is_detailed:
        cap = np.array([[0, 2, 1], [0, 3, 2]])
        return (
            points.reshape(-1, 3),
            colours.reshape(-1, 3),
            np.vstack([triangles, cap]),
        )
    # A back tooth has a hollow between its cusps.
    is_grinder = tooth.edge > 0.5
    centre = points[0].mean(axis=0) + [0, 0.7 if is_grinder else -0.2, 0]
    centre_colour = colours[0, count // 3] * (0.7 if is_grinder else 1.0)
    around = np.arange(count)
    cap = np.column_stack([np.roll(around, -1), around, [len(rings) * count] * count])
    return (
        np.vstack([points.reshape(-1, 3), centre]),
        np.vstack([colours.reshape(-1, 3), centre_colour]),
        np.vstack([triangles, cap]),
    )


def crowns(
    teeth: list[Tooth], unevenness: float, random: np.random.Generator, *, is_fine: bool
) -> list[tuple[Array, Array, Array]]:
    """Each in its place, and a little askew."""
    placed = []
    for index, (tooth, middle) in enumerate(zip(teeth, middles(teeth))):
        if not is_fine:
            outline, rings = COARSE_OUTLINE, COARSE_RINGS
        elif index < FRONT_TEETH:
            outline, rings = OUTLINE, RINGS
        else:
            outline, rings = BACK_OUTLINE, BACK_RINGS
        points, colours, triangles = crown(tooth, outline, rings)
        twist, tilt, rise, lean, sunk = unevenness * random.uniform(-1, 1, 5)
        along, to_root, _ = points.T
        points[:, 2] += 0.06 * twist * along - 0.12 * abs(sunk)
        points[:, 1] += 0.035 * tilt * along + 0.2 * rise
        # Roots lean away from the middle.
        points[:, 0] += middle + (0.03 * min(index, 2) + 0.012 * lean) * (to_root - 4)
        stain = lerp(1.0, DENTINE, 0.13 * unevenness * random.random())
        placed.append((points, colours * stain, triangles))
    return placed


def gum(teeth: list[Tooth], *, is_fine: bool) -> tuple[Array, Array]:
    """A grid of points, in rows from the tongue's side to the lip's, and its pallor."""
    places = middles(teeth)
    columns = []
    for index, (tooth, middle) in enumerate(zip(teeth, places)):
        steps = [-1, -0.6, 0.05, 0.65] if index < FRONT_TEETH else [-1, 0]
        columns += [(middle + step * tooth.width / 2, abs(step)) for step in steps]
    columns.append((places[-1] + teeth[-1].width / 2 + 1, 1))
    along, aside = np.array(columns).T
    if not is_fine:
        along, aside = np.linspace(0, along[-1], 6), np.full(6, 0.7)
    neck = np.interp(along, places, [tooth.height + tooth.short for tooth in teeth])
    inner = -np.interp(along, places, [tooth.thickness for tooth in teeth])
    margin = neck * (0.97 - 0.36 * aside**2.4)
    level = np.ones_like(along)
    rows = [
        (neck + 7, inner - 5),
        (0.75 * neck, inner + 0.3),
        (margin - 0.25, -0.75 - 0.55 * aside**2),
        (margin + 0.8, 0.3 - 0.6 * aside**2),
        (neck + 2.5, 0.7 - 0.4 * aside),
        (19 * level, -1.2 * level),
    ]
    pallor = np.array([0.2, 0.6, 0.7, 1.0, 0.8, 0.0])
    points = np.stack([np.column_stack([along, *row]) for row in rows])
    kept = slice(None) if is_fine else [1, 3, 5]
    return points[kept], np.outer(pallor, level)[kept]
