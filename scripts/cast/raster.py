"""Finds which triangle covers each pixel of a picture."""

import numpy as np
from numba import njit

from shapes import Array


@njit(cache=True)
def rasterise(corners: Array, size: int) -> tuple[Array, Array, Array]:
    """Each pixel's nearest triangle (or -1), barycentric shares and depth.

    `corners` has each triangle's points: x and y in pixels, and a z that is greater
    nearer the viewer.
    """
    covering = np.full((size, size), -1, np.int32)
    shares = np.zeros((size, size, 3), np.float32)
    depths = np.full((size, size), -1e9, np.float32)
    for triangle in range(len(corners)):
        xs, ys, zs = (
            corners[triangle, :, 0],
            corners[triangle, :, 1],
            corners[triangle, :, 2],
        )
        area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0])
        if abs(area) < 1e-9:
            continue
        for row in range(max(int(ys.min()), 0), min(int(ys.max()) + 1, size)):
            for column in range(max(int(xs.min()), 0), min(int(xs.max()) + 1, size)):
                x, y = column + 0.5 - xs[0], row + 0.5 - ys[0]
                u = (x * (ys[2] - ys[0]) - y * (xs[2] - xs[0])) / area
                v = (y * (xs[1] - xs[0]) - x * (ys[1] - ys[0])) / area
                depth = (1 - u - v) * zs[0] + u * zs[1] + v * zs[2]
                if min(u, v, 1 - u - v) >= -1e-6 and depth > depths[row, column]:
                    covering[row, column] = triangle
                    shares[row, column] = (1 - u - v, u, v)
                    depths[row, column] = depth
    return covering, shares, depths
