"""Brows and cheeks that move further than MakeHuman's, and leave the scalp still.

Moves are in millimetres on the left of the face, and are set by eye.
"""

import numpy as np

import makehuman
from shapes import Array, smoothstep


def sliding(points: Array, outwards: Array, up: Array, forwards: Array) -> Array:
    """The forehead slopes back, so skin that rises on it also recedes."""
    slope = 0.45 * smoothstep(20.0, 60.0, points[:, 1])
    return np.column_stack([outwards, up, forwards - slope * up])


def moves_of(points: Array) -> dict[str, Array]:
    x, y, z = points.T
    in_front = smoothstep(-22.0, -2.0, z)
    raised = in_front * smoothstep(-2.0, 16.0, y) * smoothstep(72.0, 20.0, y)
    lowered = in_front * smoothstep(-4.0, 19.0, y) * smoothstep(58.0, 20.0, y)
    inner = np.interp(x, [0, 13, 28, 44], [7.5, 8.5, 3.8, 0.0]) * raised
    outer = np.interp(x, [0, 13, 38, 52, 70], [0.5, 1.0, 6.5, 6.0, 0.0]) * raised
    down = np.interp(x, [0, 14, 32, 55, 68], [4.2, 5.4, 3.2, 0.2, 0.0]) * lowered
    together = np.interp(x, [0, 14, 32, 62], [0.0, 4.2, 3.0, 0.0]) * lowered
    # The flesh that a frown gathers stands out on each side of a furrow.
    swell = 1.8 * np.exp(-(((x - 14) / 9) ** 2)) * lowered
    cheek = in_front * smoothstep(-4.0, -22.0, y) * smoothstep(-58.0, -24.0, y)
    cheek *= smoothstep(12.0, 32.0, x) * smoothstep(72.0, 46.0, x)
    return {
        "browInnerUp": sliding(
            points, -0.06 * np.minimum(x, 14) * raised, inner, 0 * x
        ),
        "browOuterUp": sliding(points, 0 * x, outer, 0 * x),
        "browDown": sliding(points, -together, -down, swell),
        "cheekSquint": np.outer(cheek, [0.5, 3.2, 2.4]),
    }


def improved(positions: Array, units: dict[str, Array]) -> dict[str, Array]:
    points = np.column_stack([abs(positions[:, 0]), positions[:, 1:]])
    left = smoothstep(-12.0, 12.0, positions[:, :1])
    better = dict(units)
    for name, moves in moves_of(points).items():
        moves *= makehuman.is_skin()[:, None]
        moves[:, 0] *= np.sign(positions[:, 0])
        if name in units:
            better[name] = moves
        else:
            better[f"{name}Left"] = left * moves
            better[f"{name}Right"] = (1 - left) * moves
    return better
