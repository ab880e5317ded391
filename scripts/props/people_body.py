"""The people's clothes and left limbs, in mm, in place on a figure standing at rest.

Tables list rings from the bottom up: y, half-width, front z, back z, grey.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mesh import Array, Mesh, smoothstep, tube, unit
from people_shapes import (
    combine,
    greys,
    leaning,
    on_front,
    painted,
    patch,
    sections,
    sheet,
    tidy,
    turn,
    wrap,
)

ARM_X, LEG_X = 185, 90
Rows = Sequence[tuple[float, float, float, float, float]]

# fmt: off
SHIRT = [
    (950, 0, 0, 0, 0.6), (975, 126, 80, -80, 0.6), (1022, 143, 98, -93, 0.66),
    (1052, 153, 110, -100, 0.94), (1160, 153, 113, -102, 0.92), (1270, 167, 122, -120, 1),
    (1350, 182, 106, -123, 1), (1405, 198, 75, -108, 1), (1436, 174, 52, -95, 1),
    (1470, 68, 34, -84, 0.72), (1470, 0, -20, -20, 0.5),
]
BODICE = [
    (965, 0, 0, 0, 0.5), (990, 112, 72, -72, 0.5), (1018, 133, 93, -89, 0.42),
    (1056, 127, 90, -83, 0.46), (1056, 127, 90, -83, 0.8), (1140, 135, 98, -88, 0.92),
    (1215, 146, 108, -100, 0.8), (1262, 156, 136, -108, 1), (1305, 166, 128, -112, 1),
    (1360, 176, 92, -112, 1), (1405, 194, 68, -101, 1), (1434, 172, 48, -90, 1),
    (1466, 66, 34, -83, 0.8), (1466, 0, -20, -20, 0.5),
]
NECK = [
    (1405, 50, 58, -70, 0.9), (1440, 56, 48, -82, 1), (1465, 57, 44, -83, 0.94),
    (1486, 47, 32, -72, 1), (1515, 38, 26, -56, 0.9), (1530, 0, -12, -12, 0.9),
]
HIPS = [
    (812, 0, -5, -5, 0.7), (830, 140, 62, -80, 0.92), (925, 171, 101, -120, 0.96),
    (988, 155, 105, -104, 0.9), (988, 155, 105, -104, 0.3), (1022, 151, 105, -100, 0.36),
    (1022, 151, 105, -100, 0.7), (1036, 0, 0, 0, 0.5),
]
SKIRT = [
    (560, 0, 0, 0, 0.2), (452, 226, 246, -266, 0.3), (452, 226, 246, -266, 0.94),
    (680, 205, 186, -200, 1), (880, 183, 124, -141, 1), (965, 162, 106, -116, 1),
    (1030, 126, 87, -83, 0.72), (1050, 0, 0, 0, 0.6),
]
UPPER_ARM = [
    (1057, 0, -10, -10, 0.9), (1067, 26, 17, -37, 0.92), (1096, 42, 33, -53, 0.94),
    (1160, 44, 37, -56, 0.96), (1290, 49, 44, -64, 1), (1362, 51, 46, -66, 1),
    (1402, 42, 40, -60, 1), (1425, 24, 20, -40, 1), (1433, 0, -10, -10, 1),
]
FOREARM = [
    (868, 0, -10, -10, 0.25), (858, 26, 22, -42, 0.6), (890, 28, 23, -43, 0.7),
    (890, 28, 23, -43, 0.82), (908, 34, 28, -48, 0.96), (1030, 42, 34, -54, 1),
    (1100, 40, 31, -51, 0.94), (1122, 33, 24, -44, 0.9), (1136, 17, 8, -28, 0.9),
    (1140, 0, -10, -10, 0.9),
]
BARE_FOREARM = [
    (826, 0, -10, -10, 1), (846, 19, 17, -37, 1), (895, 21, 17, -37, 1),
    (975, 30, 25, -45, 1), (1045, 36, 29, -50, 1), (1102, 35, 26, -46, 0.86),
    (1126, 24, 14, -34, 0.8), (1135, 0, -10, -10, 0.8),
]
THIGH = [
    (440, 0, 0, 0, 0.92), (455, 38, 40, -38, 0.94), (496, 59, 62, -60, 0.96),
    (640, 69, 75, -72, 1), (810, 83, 89, -96, 0.96), (915, 81, 86, -94, 0.96),
    (970, 46, 56, -58, 0.9), (990, 0, 0, 0, 0.9),
]
SHIN = [
    (95, 0, 0, 0, 0.2), (66, 49, 68, -62, 0.66), (98, 48, 61, -59, 0.72),
    (98, 48, 61, -59, 0.9), (230, 49, 51, -58, 0.96), (380, 57, 57, -68, 1),
    (500, 57, 59, -58, 0.96), (542, 39, 41, -40, 0.92), (557, 0, 0, 0, 0.92),
]
BARE_SHIN = [
    (45, 0, 0, 0, 0.9), (68, 27, 38, -38, 0.94), (135, 26, 28, -32, 1),
    (250, 38, 36, -50, 1), (360, 50, 44, -66, 0.96), (455, 45, 46, -48, 0.8),
    (525, 50, 54, -48, 0.62), (590, 0, 0, 0, 0.5),
]
SHOE = [
    (0, 0, 50, 50, 0.25), (0, 43, 182, -61, 0.3), (14, 44, 184, -62, 0.34),
    (14, 44, 184, -62, 0.8), (38, 40, 173, -62, 1), (58, 36, 104, -58, 1),
    (80, 33, 48, -47, 0.8), (86, 0, 0, 0, 0.4),
]
APRON = [
    (590, 188, 150, -30, 0.94), (800, 186, 130, -70, 1), (915, 181, 116, -112, 1),
    (986, 162, 113, -110, 0.88), (986, 162, 113, -110, 0.66), (1025, 154, 111, -104, 0.76),
]
PALM = [
    (744, 0, -10, -10, 0.9), (762, 13, 33, -51, 1), (812, 18, 31, -48, 1),
    (852, 17, 14, -34, 1), (874, 0, -10, -10, 1),
]
# x, y, z, radius from the root to the tip. The digits wrap round a held can.
FINGER = [(195, 772, 0, 10.4), (187, 733, 0, 10.4), (170, 717, 0, 9.2), (155, 713, 0, 7.6)]
THUMB = [(187, 834, -2, 14), (172, 815, 27, 14), (155, 808, 43, 11), (142, 800, 49, 8.6)]
# fmt: on


def level(mesh: Mesh, slope: float) -> Mesh:
    """Level the normals that tilt less than `slope`, so shading runs across a joint."""
    normals = mesh.smooth_normals()
    return leaning(mesh, normals * (1, 0.1, 1), 1.0 * (np.abs(normals[:, 1]) < slope))


def limb(rows: Rows, x: float, far: bool, kept: Sequence[int]) -> Mesh:
    """A closed limb. From afar it has only the rings `kept`, between its poles."""
    table = np.array(rows)[[0, *kept, -1]] if far else np.array(rows)
    angles = turn(5 if far else 10)
    grid = sections(table, angles)
    if far:
        middle = grid.mean(axis=1, keepdims=True)
        grid = middle + (grid - middle) * 1.08
    # The side towards the body or the other leg is in shadow.
    mesh = wrap(grid, table[:, 4:] * (1 - 0.14 * smoothstep(0, -1, np.sin(angles))))
    return level(mesh, 0.62).moved((x, 0, 0))


def upper_arm(far: bool) -> Mesh:
    mesh = limb(UPPER_ARM, ARM_X, far, (2, 5, 6, 7))
    # The top of the sleeve shades as part of the shoulder, not as a ball beside it.
    top = smoothstep(1340, 1420, mesh.points[:, 1])
    normals = mesh.smooth_normals()
    outward = np.c_[np.maximum(normals[:, 0], 0.15), normals[:, 1:]]
    return leaning(replace(mesh, grey=greys(mesh) * (1 - top) + top), outward, top)


def forearm(far: bool) -> Mesh:
    return limb(FOREARM, ARM_X, far, (1, 5, 7))


def bare_forearm(far: bool) -> Mesh:
    return limb(BARE_FOREARM, ARM_X, far, (1, 4, 5))


def thigh(far: bool) -> Mesh:
    return limb(THIGH, LEG_X, far, (2, 4, 5))


def shin(far: bool) -> Mesh:
    return limb(SHIN, LEG_X, far, (1, 5, 6))


def bare_shin(far: bool) -> Mesh:
    return limb(BARE_SHIN, LEG_X, far, (1, 2, 4, 6))


def torso(table: Array, sides: int, dip: float) -> Mesh:
    """A trunk whose neckline is `dip` lower at the front than at the back."""
    angles = turn(sides)
    grid = sections(table, angles, 1.2)
    grid[-2:] = sections(table[-2:], angles)
    grid[-2, :, 1] -= dip * smoothstep(-0.1, 1, np.cos(angles))
    grid[-2, :, 2] += 0.4 * dip * smoothstep(0.3, 1, np.cos(angles))
    grid[-3, :, 1] -= 0.6 * dip * smoothstep(0.5, 1, np.cos(angles))
    grid[-3, :, 2] += 0.3 * dip * smoothstep(0.5, 1, np.cos(angles))
    grid[-1, :, 1] -= dip
    y = grid[..., 1]
    flank = smoothstep(0.75, 1, np.abs(np.sin(angles))) * smoothstep(1400, 1300, y)
    gathers = smoothstep(1200, 1050, y) * (np.arange(sides) % 2) * (sides > 8)
    return wrap(grid, table[:, 4:] * (1 - 0.25 * flank) * (1 - 0.12 * gathers))


def button(mesh: Mesh, y: float) -> Mesh:
    angles = turn(6)
    rim = np.c_[6 * np.cos(angles), y + 6 * np.sin(angles)]
    fan = np.array([(0, i, i + 1) for i in range(1, 5)])
    return painted(Mesh(on_front(mesh, rim, 4), fan), 0.3)


def collar(rows: Sequence[Sequence[tuple[float, ...]]], grey: Array) -> Mesh:
    """Mirror rows of points that run from the left of the throat to the nape."""
    left = np.array(rows, float)
    return sheet(np.concatenate([left, left[:, -2::-1] * (-1, 1, 1)], axis=1), grey)


def shirt(far: bool) -> Mesh:
    table = np.array(SHIRT)
    if far:
        return torso(table[[0, 1, 3, 5, 7, 8, 9, 10]], 10, 6)
    trunk = torso(table, 18, 26)
    # fmt: off
    edge = [(36, 1404, 80), (68, 1436, 54), (86, 1453, 14), (91, 1458, -28), (77, 1457, -70), (43, 1454, -94), (0, 1453, -99)]
    fold = [(4, 1443, 57), (42, 1464, 42), (63, 1477, 10), (70, 1486, -26), (61, 1491, -62), (34, 1493, -84), (0, 1493, -90)]
    # fmt: on
    inside = [(x * 0.72, y - 16, (z + 15) * 0.72 - 15) for x, y, z in fold]
    under = [(x * 0.9, y - 14, (z + 15) * 0.84 - 15) for x, y, z in edge]
    band = collar([under, edge, edge, fold, inside], np.c_[[0.3, 0.4, 0.74, 1, 0.4]])
    pocket = np.c_[[0.74, 0.84, 0.86, 0.64, 0.7]]
    heights = [1024, *table[3:8, 0], 1424]
    return combine(
        [
            trunk,
            band,
            patch(trunk, (-13, 0, 13), heights, (0.7, 0.86, 0.7)),
            patch(trunk, (52, 68, 94, 116), (1240, 1270, 1298, 1298, 1316), pocket),
            *(button(trunk, y) for y in range(1080, 1400, 76)),
        ]
    )


def bodice(far: bool) -> Mesh:
    table = np.array(BODICE)
    if far:
        return torso(table[[0, 1, 4, 7, 10, 11, 12, 13]], 10, 14)
    trunk = torso(table, 18, 40)
    # fmt: off
    edge = [(22, 1388, 83), (70, 1410, 66), (98, 1448, 16), (101, 1456, -28), (82, 1452, -72), (45, 1448, -94), (0, 1447, -96)]
    fold = [(0, 1422, 64), (40, 1442, 52), (62, 1464, 12), (69, 1473, -26), (60, 1476, -61), (34, 1477, -82), (0, 1477, -88)]
    # fmt: on
    inside = [(x * 0.72, y - 8, (z + 15) * 0.72 - 15) for x, y, z in fold]
    under = [(x * 0.9, y - 16, (z + 15) * 0.86 - 15) for x, y, z in edge]
    band = collar([under, edge, fold, inside], np.c_[[0.3, 0.5, 0.66, 0.35]])
    return combine([trunk, band, *(button(trunk, y) for y in range(1100, 1380, 62))])


def neck(far: bool) -> Mesh:
    table = np.array(NECK)[[1, 2, 5]] if far else np.array(NECK)
    grid = sections(table, turn(10 if far else 12))
    # The throat is narrower than the nape.
    grid[..., 0] *= 1 - 0.16 * smoothstep(-30, 30, grid[..., 2]) * (grid[..., 1] > 1450)
    # It shades as the flaring foot of the head's own neck does.
    mesh = level(wrap(grid, table[:, 4:]), 0.9)
    return leaning(mesh, np.array([0, 1, 0]), 0.08)


def hips(far: bool) -> Mesh:
    table = np.array(HIPS)[[0, 2, 3, 4, 5, 7]] if far else np.array(HIPS)
    seat = wrap(sections(table, turn(8 if far else 20), 1.2), table[:, 4:])
    seat = level(seat, 0.92)
    if far:
        return seat
    buckle = patch(seat, (-18, 0, 18), (990, 1020), 1)
    fly = patch(seat, (1, 6), (865, 925, 986), 0.55)
    loops = [patch(seat, (x - 5, x + 5), (984, 1021), 0.9) for x in (-70, 70)]
    return combine([seat, buckle, fly, *loops])


def skirt(far: bool) -> Mesh:
    table = np.array(SKIRT)[[0, 1, 2, 4, 6, 7]] if far else np.array(SKIRT)
    angles = turn(12 if far else 30)
    grid = sections(table, angles, 1.15)
    fold = np.arange(len(angles)) % 2 * (0.85 + 0.15 * np.cos(7 * angles))
    depth = smoothstep(1060, 640, table[:, :1]) * (fold - 0.6) * (table[:, 1:2] > 0)
    grid[..., ::2] *= 1 - (0.04 if far else 0.13) * depth[..., None]
    grey = table[:, 4:] * (1 - 0.3 * fold * smoothstep(1120, 800, table[:, :1]))
    return wrap(grid, grey)


def apron(far: bool) -> Mesh:
    table = np.array(APRON)[[0, 2, 5]] if far else np.array(APRON)
    angles = np.radians((-90, -45, 0, 45, 90) if far else np.linspace(-90, 90, 9))
    grid = sections(table, angles, 1.7 if far else 1.3)
    hang = smoothstep(915, 590, table[:, :1])
    fold = np.arange(len(angles)) % 2 * hang
    grid[..., 2] += 12 * fold
    cloth = sheet(grid, table[:, 4:] * (1 - 0.2 * (hang - fold)))
    lining = sheet(grid[:2, ::-2], 0.5)
    if far:
        return combine([cloth, lining])
    pocket = patch(cloth, (-80, 0, 80), (802, 900), np.c_[[0.8, 0.64]])
    return combine([cloth, lining, pocket.moved((0, 0, 2))])


def shoe(far: bool) -> Mesh:
    table = np.array(SHOE)[[0, 1, 4, 6, 7]] if far else np.array(SHOE)
    angles = turn(6) + np.pi / 6 if far else turn(14)
    grid = sections(table, angles, 1.6 if far else 1.25)
    y, z = grid[..., 1], grid[..., 2]
    grid[..., 0] *= np.interp(z, (-60, 20, 110, 190), (0.88, 0.9, 1.08, 0.95))
    laces = (np.cos(angles) > 0.99) * (y > 50)
    return wrap(grid, table[:, 4:] * (1 - 0.5 * laces)).moved((LEG_X, 0, 0))


def digit(path: Array, across: tuple[float, float, float], sides: int) -> Mesh:
    """A finger with a rounded tip, open where it is buried in the palm."""
    mesh = tube(path, across, sides)
    points = mesh.points.copy()
    points[-1] += 0.7 * path[-1, 3] * unit(path[-1, :3] - path[-2, :3])
    root = len(points) - 2
    faces = mesh.faces[(mesh.faces != root).all(axis=1)]
    points[root] = points[0]
    return tidy(Mesh(points, faces))


def hand(far: bool) -> Mesh:
    table = np.array(PALM)
    if far:
        path = np.array([(185, 862, -10, 18, 26), (197, 775, -10, 16, 46)])
        path = np.vstack([path, (186, 731, -10, 11, 44), (158, 714, -8, 8, 34)])
        thumb = digit(np.array(THUMB, float)[[0, 1, 3]], (0, 0, 1), 3)
        return combine([tube(path, (0, 0, 1), 6), thumb])
    grid = sections(table, turn(12), 1.3)
    grid[..., 0] += np.interp(
        grid[..., 1], (744, 762, 812, 852), (192, 196, 190, ARM_X)
    )
    parts = [level(wrap(grid, table[:, 4:]), 0.7)]
    # z, length and fanning, from the index to the little finger.
    for z, size, fan in ((20, 0.96, 4), (0, 1.03, 1), (-20, 0.98, -1), (-39, 0.86, -3)):
        path = np.array(FINGER, float)
        path[:, 2] = z + fan * np.linspace(0, 1, len(path))
        path[:, 3] *= size**0.7
        # A shorter finger reaches less far round the can, rather than into it.
        steps = np.arange(len(path))
        for axis in (0, 1):
            path[:, axis] = np.interp(steps * size, steps, path[:, axis])
        path[1:, 1] -= 40 * (size - 0.92)
        parts.append(digit(path, (0, 0, 1), 5))
    parts.append(digit(np.array(THUMB, float), (0, 1, 1), 5))
    mesh = combine(parts)
    # The knuckles shade as the back of the hand does, hiding where the fingers join it.
    x, y, _ = mesh.points.T
    knuckles = smoothstep(16, 8, np.abs(y - 758)) * smoothstep(190, 196, x)
    mesh = leaning(mesh, np.array([1, -0.1, 0]), 0.6 * knuckles)
    between = np.abs(mesh.smooth_normals()[:, 2]) * (mesh.points[:, 1] < 750)
    return replace(mesh, grey=1 - 0.22 * between)
