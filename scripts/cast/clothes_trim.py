"""Collars, bands, seams and buttons, laid on a sheet of cloth."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import gaussian_filter1d

from clothes_drape import HEM, Neckline
from clothes_sheet import Sheet, distances_along, resampled
from shapes import (
    Array,
    grid_quads,
    lerp,
    smoothstep,
    triangulated,
    unit,
    vertex_normals,
)

# Sections: millimetres along the cloth and off it, and a shade.
SEAM = [(-4.5, -0.8, 0.9), (-1.2, 1.7, 1), (0.4, 1.3, 0.75), (3, -0.8, 0.9)]
CREW = [(-17, -1, 0.5), (-16, 2.8, 0.9), (-13, 3.8, 1), (-1, 3.4, 1), (1.8, 2, 1)]
CREW += [(2.6, 0, 0.85), (0, -9, 0.4)]
ROLL = [(-8, -1, 0.4), (-10, 4, 0.7), (-7, 7, 1), (3, 7.5, 1), (11, 6, 0.92)]
ROLL += [(20, 6.5, 1), (25, 5, 1), (27, 1.5, 0.9), (24, -9, 0.4)]
STAND = [(-11, -1, 0.7), (-9, 1, 0.9), (-2, 1.5, 1), (0, 0, 0.9), (-3, -7, 0.4)]
BAND = [(-11, -4, 0.4), (-10.5, 1.8, 0.9), (-8, 3, 1), (8, 2.8, 1), (10, 1.6, 0.9)]
BAND += [(10.8, -1, 0.55)]
COARSE_BAND = [(-11, -2, 0.5), (-9, 6, 1), (11, 5, 1)]
BUTTON = [
    (5.5, 0, 0.5),
    (5.5, 4, 0.9),
    (4.3, 4.6, 1),
    (3.3, 3.8, 0.85),
    (1.6, 3.8, 0.95),
    (0, 4, 0.3),
]


@dataclass(frozen=True)
class Patch:
    positions: Array
    normals: Array
    pattern: Array  # Millimetres across and down the fabric.
    shades: Array
    triangles: Array


def patch_of(grid: Array, shades: Array) -> Patch:
    """The fabric's ribs run along the grid's columns."""
    rows, columns, _ = grid.shape
    across = distances_along(grid[rows // 2])
    pattern = np.dstack(np.broadcast_arrays(across, -distances_along(grid)))
    triangles = triangulated(grid_quads(rows, columns))
    positions = grid.reshape(-1, 3)
    _, welded = np.unique(positions.round(2), axis=0, return_inverse=True)
    joined = np.zeros((welded.max() + 1, 3))
    joined[welded] = positions
    normals = vertex_normals(joined, welded[triangles])[welded]
    shades = np.broadcast_to(shades, (rows, columns)).ravel()
    return Patch(positions, normals, pattern.reshape(-1, 2), shades, triangles)


def rounded(half: Array) -> Array:
    """A collar is too stiff to follow the throat's tendons, so it rides over them."""
    whole = np.vstack([half[:-1], half[:0:-1] * [-1, 1, 1, -1, 1, 1]])
    smooth = gaussian_filter1d(whole, 2.0, axis=0, mode="wrap")
    normals = unit(smooth[..., 3:])
    sunk = np.sum((whole - smooth)[..., :3] * normals, axis=-1, keepdims=True)
    smooth[..., :3] += normals * gaussian_filter1d(sunk.clip(0), 2, axis=0, mode="wrap")
    behind = smoothstep(0.35, 0.6, np.linspace(0, 1, len(half)))[:, None, None]
    return lerp(smooth[: len(half)], half, behind)


class Yoke:
    """Places on the cloth, by their turn from the front and distance up the neck."""

    def __init__(self, sheet: Sheet, neckline: Neckline) -> None:
        self.neckline = neckline
        turns = np.linspace(0.001, np.pi - 0.001, 25)
        level = np.outer(np.sin(turns), [1, 0, 0])
        level += np.outer(np.cos(turns), neckline.forward)
        # The rays climb the neck, and then fan down over the shoulders.
        heights = (
            np.array([0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 9, 15, 22]) * self.neckline.size
        )
        dips = np.array([0.7, 0.56, 0.44, 0.33, 0.24, 0.16, 0.1, 0.05, 0, 0, 0, 0, 0])
        rises = neckline.rise * np.sin(turns)[:, None] ** 2
        starts = neckline.centre + (heights + rises)[..., None] * neckline.up
        reach = np.interp(turns, [0, np.pi / 2, np.pi], [0.4, 0.5, 1.1])[:, None, None]
        towards = level[:, None] - reach * dips[:, None] * neckline.up
        points, normals = sheet.struck(starts, towards)
        places = np.arange(-70.0, 42.0, 4.0)
        table = []
        for line, normal in zip(points, normals):
            along = distances_along(line)
            along -= along[np.argmin(heights + dips)]
            meridian = RegularGridInterpolator(
                [along], np.hstack([line, normal]), bounds_error=False, fill_value=None
            )
            rows = meridian(places)
            rows[:, 3:] = meridian(places.clip(along[0], along[-1]))[:, 3:]
            table.append(rows)
        self.table = RegularGridInterpolator(
            [turns, places],
            rounded(np.array(table)),
            bounds_error=False,
            fill_value=None,
        )

    def at(self, turn: Array, up: Array | float, off: Array | float) -> Array:
        turn, up, off = np.broadcast_arrays(turn, up, off)
        rows = self.table(np.stack([abs(turn), up * self.neckline.size], axis=-1))
        points = rows[..., :3] + off[..., None] * unit(rows[..., 3:])
        points[..., 0] *= np.sign(turn)
        return np.asarray(points)


def dip(turns: Array, drop: float) -> Array:
    return np.asarray(drop * (0.6 + 0.4 * np.cos(turns)))


def ring(yoke: Yoke, section: Array, drop: float, count: int) -> Patch:
    """A band round the neck, `drop` lower in front than a close one."""
    turns = np.linspace(-np.pi, np.pi, count + 1)
    up, off, shades = section.T[..., None]
    ripple = np.sin(3 * turns + up / 7) * np.sin(turns) + 0.6 * np.sin(
        7 * turns - up / 9
    )
    grid = yoke.at(turns, up - dip(turns, drop), off + 0.14 * off.clip(0) * ripple)
    return patch_of(grid, shades * (0.8 + 0.09 * ripple))


def turned_collar(yoke: Yoke, *, is_round: bool, is_fine: bool) -> Patch:
    """The leaf that falls from a collar's fold, from the left tip round to the right."""
    share = np.linspace(0, 1, 28) ** 2 if is_fine else np.linspace(0, 1, 9) ** 1.4
    fold_turn = lerp(0.03, np.pi, share)
    if is_round:
        fold_up = lerp(0.0, 6.0, smoothstep(0.0, 0.4, share))
        edge_turn = lerp(0.13, np.pi, share)
        lobe = np.sqrt(1 - (1 - np.minimum(share / 0.15, 1)) ** 2)
        edge_up = -lerp(16.0, 42.0, lobe) + 12 * smoothstep(0.15, 0.5, share)
    else:
        fold_up = lerp(-4.0, 15.0, 1 - np.exp(-share / 0.16))
        edge_turn = np.interp(share, [0, 0.5, 1], [0.5, 1.62, np.pi])
        edge_up = np.interp(share, [0, 0.2, 0.45, 1], [-38, -22, -12, -13])
    fold = yoke.at(fold_turn, fold_up, 6.0)
    edge = yoke.at(edge_turn, edge_up, 7.0)

    def leaf(down: float, lift: float) -> Array:
        turn, up = lerp(fold_turn, edge_turn, down), lerp(fold_up, edge_up, down)
        lying = yoke.at(turn, up, 4.5)
        outwards = yoke.at(turn, up, 5.5) - lying
        bridge = np.sum((lerp(fold, edge, down) - lying) * outwards, axis=1).clip(0)
        # The ends turn under, which gives them their thickness.
        return np.asarray(
            lying
            + np.where(share == 0, min(lift, -3.5), bridge + lift)[:, None] * outwards
        )

    rows = [
        (leaf(0.9, -8.0), 0.45),
        (leaf(0.99, -1.6), 0.7),
        (leaf(1.0, 0.0), 0.95),
        (leaf(0.95, 0.9), 1.0),
        (leaf(0.87, 0.9), 0.9),
        (leaf(0.8, 1.5), 1.0),
        (leaf(0.45, 2.4), 1.0),
        (leaf(0.1, 1.4), 1.0),
        (yoke.at(fold_turn, fold_up + 1.5, 4.2), 1.0),
        (yoke.at(fold_turn, fold_up + 0.5, 1.5), 0.85),
        (yoke.at(fold_turn, fold_up - 6, -9.0), 0.45),
    ]
    rows = rows if is_fine else [rows[index] for index in (0, 3, 7, 10)]
    left = np.stack([points for points, _ in rows])
    if is_fine:
        # The leaf is stiff, and hides the bumps under it.
        left[:, 5:-1] = lerp(left[:, 5:-1], (left[:, 4:-2] + left[:, 6:]) / 2, 0.5)
    grid = np.hstack([left, left[:, -2::-1] * [-1, 1, 1]])
    x, y, _ = grid.transpose(2, 0, 1)
    creases = 0.84 + 0.1 * np.sin(x / 9 + 2 * np.sin(y / 23))
    return patch_of(grid, creases * [[shade] for _, shade in rows])


def strip(line: Array, section: Array, step: float) -> Patch:
    """Along a line of points with their normals."""
    count = max(int(distances_along(line[:, :3])[-1] / step), 2) + 1
    even = resampled(line, 4 * count)
    even[2:-2] = gaussian_filter1d(even, 1.5, axis=0, mode="nearest")[2:-2]
    points, normals = np.hsplit(resampled(even, count), 2)
    aside = unit(np.cross(normals, np.gradient(points, axis=0)))
    across, off, shades = section.T[..., None]
    grid = points + across[..., None] * aside + off[..., None] * unit(normals)
    grid[..., 1] = np.where(points[:, 1] < HEM + 0.1, HEM, grid[..., 1].clip(HEM))
    return patch_of(grid, 0.78 * shades)


def button(place: Array) -> Patch:
    """A disc with a raised rim and a dark knot of thread."""
    centre, normal = place[:3], unit(place[3:])
    out, off, shades = np.array(BUTTON).T[..., None]
    across = unit(np.cross([0, 1, 0], normal))
    turns = np.linspace(0, 2 * np.pi, 13)[:, None]
    circle = np.cos(turns) * across + np.sin(turns) * np.cross(normal, across)
    grid = centre + out[..., None] * circle + off[..., None] * normal
    return patch_of(grid, shades)
