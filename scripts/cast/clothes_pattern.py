"""Cuts draped cloth into a garment's pieces."""

import numpy as np

import clothes_trim as trim
from clothes_drape import HEM, Neckline, neckline_of
from clothes_sheet import Sheet, chained, flattened
from clothes_trim import Patch, Yoke
from figure import Figure
from shapes import Array, hollowness, length, lerp, smoothstep


def shading(sheet: Sheet) -> Array:
    """Light is baked too coarsely to find the folds."""
    slopes = hollowness(sheet.positions, sheet.triangles, sheet.normals, reach=26.0)
    in_folds = lerp(1.0, 0.48, smoothstep(-0.1, 0.13, slopes))
    # Darker below the shoulders, as in a portrait, cloth leaves the eye to the face.
    return in_folds * lerp(0.68, 1.0, smoothstep(-0.3, 0.75, sheet.normals[:, 1]))


def panel(sheet: Sheet, guess: Array) -> Patch:
    """`guess` is roughly its pattern: across as the real part, and up."""
    flat = flattened(sheet.positions, sheet.triangles, guess)
    pattern = np.column_stack([flat.real, -flat.imag])
    return Patch(
        sheet.positions, sheet.normals, pattern, shading(sheet), sheet.triangles
    )


def sleeve_panels(sheet: Sheet, figure: Figure) -> tuple[list[Patch], list[Array]]:
    """The sleeves, and the lines of their seams."""
    patches, seams = [], []
    for side, bone in [(1, "upperarm_l"), (-1, "upperarm_r")]:
        on_side = np.where(side * sheet.positions[:, 0] > 0, sheet.sleeve, -1.0)
        sleeve, cut = sheet.where(on_side)
        seams.append(chained(cut))
        # The tube is slit under the arm, so that it can lie flat.
        x, _, z = (sleeve.positions - figure.joints[bone]).T
        is_front = z[sleeve.triangles].mean(axis=1, keepdims=True) > 0
        is_under = (side * x < 0) & (sleeve.positions[:, 1] < figure.joints[bone][1])
        keys = 2 * sleeve.triangles + (is_front & is_under[sleeve.triangles])
        keys, triangles = np.unique(keys, return_inverse=True)
        kept = keys // 2
        slit = Sheet(
            sleeve.positions[kept], sleeve.normals[kept], sleeve.sleeve[kept], triangles
        )
        turn = np.arctan2(z[kept], side * x[kept] + 25 * ~is_under[kept])
        turn = np.where(is_under[kept], abs(turn) * (2 * (keys % 2) - 1), turn)
        patches.append(panel(slit, -side * 45 * turn + 1j * slit.positions[:, 1]))
    return patches, seams


def body_panels(body: Sheet, figure: Figure) -> tuple[list[Patch], list[Array]]:
    """The front and the back, and the lines of the shoulders' seams."""
    neck, shoulder = neckline_of(figure).centre, figure.joints["upperarm_l"]
    x, _, z = body.positions.T
    ahead = z - lerp(neck[2] - 8, shoulder[2], smoothstep(40, shoulder[0], abs(x)))
    patches = []
    for face in (1, -1):
        half, cut = body.where(face * ahead)
        x, y, _ = half.positions.T
        patches.append(panel(half, face * x + 1j * y))
    on_top = cut[cut[:, 0, 1] > shoulder[1]]
    return patches, [chained(on_top[side * on_top[:, 0, 0] > 0]) for side in (1, -1)]


def neckward(points: Array, neckline: Neckline) -> Array:
    """A measure that grows over the shoulders and on up the neck."""
    heights = neckline.height(points)
    axis = neckline.centre + heights[:, None] * neckline.up
    return np.asarray(heights - 0.6 * length(points - axis))


def below_collar(points: Array, yoke: Yoke, depth: float, drop: float = 0.0) -> Array:
    """Positive further than `depth` from the neckline."""
    turns = yoke.neckline.turn(points)
    edge = yoke.at(turns, -trim.dip(turns, drop) - depth, 0.0)
    return np.asarray(neckward(edge, yoke.neckline) - neckward(points, yoke.neckline))


def outside_opening(points: Array, yoke: Yoke, *, is_vee: bool) -> Array:
    """Roughly the distance from the edge of a V-neck or of an open cardigan."""
    x, y, z = (points - yoke.neckline.centre).T / yoke.neckline.size
    if is_vee:
        front = 0.8 * abs(x) - 0.6 * (y + 122) + 12 * smoothstep(-75, 0, y)
    else:
        front = abs(x) - lerp(26, 80, smoothstep(-190, 0, y))
    front += 160 * smoothstep(10, -70, z)
    return np.minimum(front, below_collar(points, yoke, 20.0))


def down_the_chest(sheet: Sheet, yoke: Yoke) -> Array:
    """Points on the middle line from the collar to the hem, with their normals."""
    [[_, top, _]] = yoke.at(np.zeros(1), -7.0, 0.0)
    heights = np.linspace(top, HEM, 24)
    starts = yoke.neckline.centre * [0, 0, 1] + np.outer(heights, [0, 1, 0])
    return np.hstack(sheet.struck(starts, np.array([0.0, 0.0, 1.0])))
