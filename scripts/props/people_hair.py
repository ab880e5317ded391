"""Three hairstyles, in mm in the head frame: a dark cap overlaid with tapering locks.

A place on the head is (azimuth, elevation) in degrees about the skull's centre, with
azimuth 0 ahead and 90 at the left ear.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mesh import Array, Mesh, smoothstep, spline, union, unit
from people_head import CENTRE, Skull
from people_shapes import combine, leaning, sheet, turn, wrap

Places = Sequence[tuple[float, float]]

# fmt: off
# The left half of each hairline, from the brow to the nape.
SHORT_LINE = [
    (0, 37), (20, 38), (42, 37), (54, 24), (66, 10), (73, -13), (83, -14), (87, 6),
    (102, 11), (116, 1), (124, -22), (136, -40), (158, -45), (180, -46),
]
BUN_LINE = [
    (0, 42), (16, 40), (34, 34), (50, 23), (64, 10), (78, -6), (87, 6), (102, 11),
    (116, 1), (125, -21), (140, -37), (160, -41), (180, -41),
]
BOB_LINE = [
    (0, 39), (18, 38), (36, 32), (49, 19), (56, 0), (60, -22), (60, -47), (80, -49),
    (100, -49), (120, -48), (140, -47), (160, -46), (180, -46),
]
# fmt: on


def direction(places: ArrayLike) -> Array:
    azimuth, elevation = np.moveaxis(np.radians(np.asarray(places, float)), -1, 0)
    level = np.cos(elevation)
    parts = [level * np.sin(azimuth), np.sin(elevation), level * np.cos(azimuth)]
    return np.stack(parts, axis=-1)


def flipped(places: Places) -> Places:
    return [(-azimuth, elevation) for azimuth, elevation in places]


class Style:
    """The mass of a hairstyle, which `volume` gives as a reach from the skin's."""

    def __init__(
        self, skull: Skull, line: Places, volume: Callable[[Array, Array], Array]
    ) -> None:
        self.skull, self.volume = skull, volume
        self.line = direction([*line, *flipped(line[-2:0:-1])])
        share = np.linspace(0, 1, 8)[:, None, None]
        edge = self.line * share + np.roll(self.line, 1, axis=0) * (1 - share)
        self.edge = unit(edge.reshape(-1, 3))
        self.random = np.random.default_rng(3)

    def surface(self, rays: Array, lift: ArrayLike = 0.0) -> Array:
        skin = self.skull.reach(rays)
        depth = self.volume(rays, skin) - skin
        # Hair thins towards the hairline, except where it hangs clear of the head.
        inset = np.degrees(np.arccos(np.minimum((rays @ self.edge.T).max(axis=-1), 1)))
        full = np.maximum(smoothstep(-1, 11, inset), smoothstep(12, 22, depth))
        depth = 2.2 + (depth - 2.2) * full
        return CENTRE + rays * (skin + depth + np.asarray(lift))[..., None]

    def skin(self, rays: Array, lift: ArrayLike) -> Array:
        return CENTRE + rays * (self.skull.reach(rays) + np.asarray(lift))[..., None]

    def clear(self, grid: Array) -> None:
        """Swell rings in place until no facet between them cuts into the scalp."""
        for _ in range(12):
            after = np.roll(grid, -1, axis=1)
            corners = np.stack([grid[:-1], after[:-1], grid[1:], after[1:]])
            spots = (corners[:, None] + corners) / 2 - CENTRE
            gaps = np.linalg.norm(spots, axis=-1) - self.skull.reach(unit(spots))
            lack = np.maximum(1.5 - gaps.min(axis=(0, 1)), 0)
            lack = np.pad(np.maximum(lack, np.roll(lack, 1, axis=1)), ((1, 1), (0, 0)))
            push = np.maximum(lack[:-1], lack[1:])
            push[-1] = push[-1].max()
            grid += 0.5 * push[..., None] * unit(grid - CENTRE)

    def cap(self, columns: Array, rows: Sequence[float], far: bool) -> Mesh:
        """Rings that climb from just under the skin at the hairline to the crown."""
        line = self.line[columns]
        top = direction((180, 84))
        arc = np.arccos(line @ top)[:, None]
        away = unit(line - np.cos(arc) * top)
        angle = arc * np.array([1, *rows, 0])[:, None, None]
        rays = top * np.cos(angle) + away * np.sin(angle)
        grid = self.surface(rays, 4.0 if far else 0.0)
        grid[0] = self.skin(rays[0], -1)
        self.clear(grid[1:])
        streaks = np.arange(len(line)) % 2 * (angle[..., 0] > 0)
        mesh = wrap(grid, (0.76 if far else 0.48) - (0.2 if far else 0.08) * streaks)
        return leaning(mesh, mesh.points - CENTRE, 0.5)

    def lock(self, rays: Array, cut: "Cut") -> Mesh:
        """A ridge of hair along unit vectors, whose edges sink into the cap."""
        if cut.tucked:
            beyond = self.random.uniform(0.015, 0.04) * unit(rays[-1] - rays[-2])
            rays = np.vstack([rays, unit(rays[-1] + beyond)])
        along = np.linspace(0, 1, len(rays))
        knots = (0, 0.22, 0.55, 0.82, 1)
        width = cut.width * np.interp(along, knots, (cut.root, 0.9, 1, 0.8, cut.tip))
        height = cut.height * self.random.uniform(0.75, 1.25)
        lift = height * np.interp(along, knots, (cut.rise, 0.95, 1, 0.85, cut.flick))
        side = unit(np.cross(np.gradient(rays, axis=0), rays))
        across = np.array([-1, self.random.uniform(-0.35, 0.35), 1])
        spread = (width / 200)[:, None, None] * across[:, None]
        fan = unit(rays[:, None] + side[:, None] * spread)
        edge = np.maximum(lift * 0.1, lift * (width == 0))
        lifts = np.c_[edge, lift, edge] + cut.layer
        if cut.tucked:
            lifts[-1] = -9
        grid = self.surface(fan, lifts)
        if cut.rooted:
            grid[0] = self.skin(fan[0], -0.5)
        tone = self.random.uniform(0.74, 1)
        sheen = np.interp(along, knots, (0.62, 0.96, 1, 0.92, 0.82))
        mesh = sheet(grid, tone * np.outer(sheen, (0.52, 1, 0.64)))
        # Normals rounder than the three-point section make a lock look full.
        spine = unit(np.cross(side, np.gradient(grid[:, 1], axis=0)))
        normals = unit(spine[:, None] + 0.6 * side[:, None] * np.c_[[-1, 0, 1]])
        gaps = np.linalg.norm(mesh.points[:, None] - grid.reshape(-1, 3), axis=-1)
        normals[width == 0] = spine[width == 0, None]
        return replace(mesh, normals=normals.reshape(-1, 3)[gaps.argmin(axis=1)])

    def comb(self, guides: Sequence[Places], count: int, cut: "Cut") -> list[Mesh]:
        """Spread locks evenly from the first guide, through the others, to the last."""
        curves = np.array([spline(direction(g), cut.steps + 1) for g in guides])
        locks = []
        places = np.linspace(0, len(guides) - 1, count)
        places[1:-1] += self.random.uniform(-0.2, 0.2, count - 2) * places[1]
        for place in places:
            weights = np.maximum(1 - np.abs(np.arange(len(guides)) - place), 0)
            locks.append(self.lock(unit(np.tensordot(weights, curves, 1)), cut))
        return locks


@dataclass(frozen=True)
class Cut:
    """A lock's size in mm, and how it ends.

    `root` and `tip` are shares of the width, and `rise` and `flick` of the height.
    `layer` lifts it over other locks. A rooted lock starts in the skin, and a tucked
    one turns under at its tip.
    """

    width: float
    height: float
    steps: int
    root: float = 0.5
    tip: float = 0.0
    rise: float = 0.1
    flick: float = 0.3
    layer: float = 0.6
    rooted: bool = False
    tucked: bool = False


def short(skull: Skull, far: bool) -> Mesh:
    """Parted on the left, with a quiff swept over to the right."""

    def volume(rays: Array, skin: Array) -> Array:
        x, y, z = np.moveaxis(rays, -1, 0)
        quiff = smoothstep(0.1, 0.7, z) * smoothstep(0.5, 0.7, y)
        sweep = smoothstep(0.5, 0.2, x)
        return skin + 3.5 + 5 * smoothstep(0, 0.7, y) + 3.5 * quiff * sweep

    style = Style(skull, SHORT_LINE, volume)
    if far:
        columns = np.array([0, 2, 4, 5, 6, 7, 8, 9, 11, 12, 13])
        return style.cap(
            np.r_[columns, -columns[-2:0:-1]], (0.93, 0.72, 0.48, 0.24), far
        )
    parts = [style.cap(np.arange(len(style.line)), (0.95, 0.8, 0.62, 0.43, 0.22), far)]
    # fmt: off
    parts += style.comb([
        [(42, 42), (16, 47), (-16, 43), (-42, 35), (-62, 24)],
        [(48, 49), (14, 58), (-30, 55), (-60, 41), (-78, 27)],
        [(82, 61), (40, 80), (-68, 70), (-88, 50), (-100, 32)],
        [(148, 60), (175, 72), (-135, 66), (-126, 48), (-128, 28)],
    ], 9, Cut(32, 10, 8, root=0.6, rise=0.3, flick=0.5))
    parts += style.comb([
        [(38, 42), (22, 47), (0, 51), (-30, 52), (-56, 44)],
        [(22, 41.5), (4, 44), (-16, 45), (-38, 41), (-56, 32)],
        [(2, 40.5), (-14, 40), (-30, 37), (-44, 32), (-57, 21)],
    ], 5, Cut(22, 11, 7, root=0.8, flick=0.4, layer=1.5, rooted=True))
    parts += style.comb([
        [(50, 56), (20, 66), (-30, 66), (-66, 54)],
        [(130, 64), (140, 80), (-130, 78), (-112, 58)],
    ], 2, Cut(17, 8, 7, root=0.2, rise=-0.4, flick=0.7, layer=3))
    parts += style.comb([
        [(40, 42), (58, 33), (74, 22), (92, 13)],
        [(50, 51), (76, 44), (94, 32), (110, 16)],
        [(96, 62), (110, 48), (120, 32), (128, 10)],
        [(150, 62), (156, 48), (158, 30), (160, 8)],
        [(165, 64), (-166, 50), (-156, 32), (-152, 8)],
    ], 11, Cut(32, 7, 6, root=0.6, rise=0.3))
    parts += style.comb([
        [(-50, 38), (-68, 28), (-82, 19), (-98, 13)],
        [(-84, 46), (-102, 36), (-116, 24), (-126, 6)],
        [(-130, 52), (-134, 38), (-138, 22), (-142, 2)],
    ], 5, Cut(30, 6, 5))
    parts += style.comb([
        [(118, 28), (128, 4), (133, -20), (140, -41)],
        [(180, 30), (178, 4), (181, -22), (180, -47)],
        [(-118, 28), (-128, 4), (-133, -20), (-140, -41)],
    ], 10, Cut(30, 5, 5, tip=0.25, flick=0))
    temple = [(60, 32), (70, 18), (76, 2), (78, -17)]
    # fmt: on
    parts += style.comb([temple, flipped(temple)], 2, Cut(22, 3, 4))
    return combine(parts)


def bob(skull: Skull, far: bool) -> Mesh:
    """Parted on the right, falling over the ears to the jaw and turning under."""

    def volume(rays: Array, skin: Array) -> Array:
        x, y, z = np.moveaxis(rays, -1, 0)
        level = np.hypot(x / 100, z / np.where(z > 0, 98, 108))
        curtain = (level**3 + np.abs(y / np.where(y > 0, 92, 128)) ** 3) ** (-1 / 3)
        return -union(-(skin + 6 + 3 * smoothstep(0.9, 0.4, z)), -curtain, 10)

    style = Style(skull, BOB_LINE, volume)
    if far:
        columns = np.array([0, 2, 3, 5, 6, 7, 9, 11])
        rows = (0.97, 0.8, 0.6, 0.4, 0.2)
        return style.cap(np.r_[columns, 12, -columns[:0:-1]], rows, far)
    rows_near = (0.985, 0.85, 0.7, 0.54, 0.37, 0.19)
    parts = [style.cap(np.arange(len(style.line)), rows_near, far)]
    cut = Cut(42, 8, 9, root=0.55, tip=0.45, rise=0.25, flick=0.45, tucked=True)
    # fmt: off
    parts += style.comb([
        [(-20, 42), (8, 45), (40, 31), (58, 6), (63, -22), (62, -45)],
        [(-26, 58), (22, 62), (62, 42), (78, 12), (82, -20), (80, -47)],
        [(-75, 77), (70, 80), (100, 50), (108, 16), (110, -20), (108, -47)],
        [(-156, 66), (160, 66), (148, 42), (145, 12), (144, -20), (142, -45)],
        [(-160, 64), (-174, 52), (180, 32), (178, 6), (178, -22), (178, -44)],
    ], 11, replace(cut, width=44))
    parts += style.comb([
        [(-19, 42), (-36, 37), (-51, 22), (-60, 0), (-63, -24), (-62, -45)],
        [(-26, 59), (-54, 52), (-72, 32), (-81, 6), (-84, -22), (-82, -47)],
        [(-75, 78), (-98, 62), (-110, 38), (-115, 10), (-117, -20), (-115, -46)],
        [(-156, 67), (-156, 52), (-160, 32), (-164, 6), (-166, -22), (-167, -44)],
    ], 10, replace(cut, steps=8, width=40))
    parts += style.comb([
        [(-22, 42), (-2, 39), (22, 30), (44, 19), (58, 2)],
        [(-22, 48), (4, 48), (34, 37), (56, 18), (68, -10)],
    ], 2, Cut(26, 9, 7, layer=1.5, rooted=True))
    loose = Cut(17, 7, 7, root=0.3, rise=-0.5, flick=0.1, layer=3.5)
    parts += style.comb([
        [(0, 60), (46, 48), (68, 22), (73, -10), (64, -40)],
        [(110, 70), (122, 44), (124, 14), (120, -16), (110, -42)],
    ], 2, loose)
    parts += style.comb([
        [(-34, 52), (-58, 36), (-69, 12), (-72, -14), (-64, -40)],
        [(-130, 64), (-138, 40), (-138, 12), (-134, -16), (-126, -40)],
    ], 2, loose)
    # fmt: on
    return combine(parts)


def knot(style: Style, place: tuple[float, float], far: bool) -> Mesh:
    """A bun, as a ball of twisted coils."""
    sides = 7 if far else 18
    profile = np.array([(-8, 32), (8, 44), (23, 46), (37, 37), (46, 19), (43, 0)])
    height, radius = (profile[[0, 2, 4, 5]] if far else profile).T[..., None]
    groove = np.arange(sides) % 2 * (not far) * (radius > 0)
    angle = turn(sides) + (0 if far else 0.028) * height
    radius = radius * (1.04 - 0.13 * groove)
    grid = np.stack(
        [radius * np.sin(angle), height + 0 * angle, radius * np.cos(angle)], -1
    )
    grey = np.interp(height, (-6, 14, 37, 46), (0.45, 0.95, 1, 0.8)) * (
        1 - 0.45 * groove
    )
    axis = direction(place)
    frame = np.stack([(1, 0, 0), axis, np.cross((1, 0, 0), axis)], axis=1)
    return wrap(grid @ frame.T + style.surface(axis[None], -4), grey)


def bun(skull: Skull, far: bool) -> Mesh:
    """Parted in the middle, and drawn back over the ears to a high bun."""

    def volume(rays: Array, skin: Array) -> Array:
        return skin + 4 + 4 * smoothstep(0.1, 0.6, rays[..., 1])

    style = Style(skull, BUN_LINE, volume)
    parts = [knot(style, (180, 36), far)]
    if far:
        columns = np.array([0, 2, 4, 5, 7, 8, 10, 12])
        columns = np.r_[columns, -columns[-2:0:-1]]
        return combine([*parts, style.cap(columns, (0.93, 0.72, 0.48, 0.24), far)])
    parts += [style.cap(np.arange(len(style.line)), (0.95, 0.8, 0.62, 0.43, 0.22), far)]
    # fmt: off
    swept: list[Places] = [
        [(0, 46), (28, 41), (56, 25), (90, 18), (128, 20), (166, 30)],
        [(0, 55), (34, 52), (66, 40), (100, 35), (134, 34), (168, 36)],
        [(0, 68), (44, 67), (82, 58), (116, 52), (146, 46), (172, 40)],
        [(0, 80), (60, 83), (130, 76), (158, 66), (170, 54), (177, 42)],
    ]
    lifted: list[Places] = [
        [(114, 2), (132, 10), (150, 20), (168, 30)],
        [(130, -29), (144, -12), (158, 8), (172, 26)],
        [(170, -43), (172, -20), (175, 4), (178, 26)],
    ]
    wisp: Places = [(16, 43), (44, 30), (65, 12), (76, -6), (76, -26)]
    # fmt: on
    for sweep, nape in (
        (swept, lifted),
        ([*map(flipped, swept)], [*map(flipped, lifted)]),
    ):
        parts += style.comb(sweep, 7, Cut(30, 7, 9, root=0.65, tip=0.3, rise=0.3))
        parts += style.comb(nape, 5, Cut(30, 5, 6, root=0.8, tip=0.3, rooted=True))
    parts += style.comb([wisp, flipped(wisp)], 2, Cut(13, 4, 8, flick=-0.3, layer=1.5))
    return combine(parts)
