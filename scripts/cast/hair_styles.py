"""Each person's hairstyle, in millimetres on the standard head of hair_scalp.py."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hair_scalp import Outline
from shapes import Array, lerp, smoothstep

Point = tuple[float, float, float]
Stroke = list[Point]  # The path of a comb, roughly on the head.


class ByRegion(NamedTuple):
    front: float
    top: float
    sides: float
    nape: float

    def at(self, points: Array) -> Array:
        _, y, z = np.moveaxis(points, -1, 0)
        above = lerp(self.top, self.front, smoothstep(-70, -5, z))
        below = lerp(self.nape, self.sides, smoothstep(-25, 45, y))
        return lerp(below, above, smoothstep(40, 88, y))


FULL_COVER = ByRegion(1, 1, 1, 1)


class Fringe(NamedTuple):
    height: float  # At which its locks end, in the middle.
    droop: float  # How much lower they end at the temples.
    sweep: float  # How far they curve to the right.
    raggedness: float  # How much they differ in length.
    locks: int = 0  # Across it, if they are narrow and pointed.


@dataclass(frozen=True)
class Style:
    hairline: Outline
    lengths: ByRegion
    volume: ByRegion  # How far the outermost hair stands off the head.
    roughness: float = 0.45
    cover: ByRegion = FULL_COVER  # Of the scalp.
    softness: float = 11.0  # The width over which the hairline thins out.
    cut: Outline | None = None  # Where the ends are trimmed, if not at the hairline.
    hem: float | None = None  # The height at which long hair ends instead.
    layering: float = 4.0  # How far ends may fall short of either.
    parting: float | None = None  # Its x at the forehead.
    left: list[Stroke] = field(default_factory=list)  # Of the parting.
    right: list[Stroke] = field(default_factory=list)
    ties: list[Point] = field(default_factory=list)  # Which hair is drawn to instead.
    rise: float = 18.0  # The length in which hair stands up from its root.
    card_width: float = 9.0
    segments: int = 6
    budget: float = 1.0  # Its share of the most triangles that hair may have.
    waves: float = 0.0  # Their amplitude.
    wavelength: float = 80.0
    tousle: float = 1.0  # How far locks stray from the comb.
    clumping: float = 0.0  # From 0 to 1: how far locks stand apart.
    locks: int = 0  # Of long hair, which lie over the rest.
    streaks: float = 0.11  # How cards differ in shade, which shows most in pale hair.
    is_loose: bool = False  # Hangs over the ears.
    is_coiled: bool = False
    wisps: int = 0  # Cards of a few hairs that escape the comb.
    fringe: Fringe | None = None
    greying: float = 0.0  # The share of cards that add grey hairs at the temples.

    @property
    def has_bunches(self) -> bool:
        return len(self.ties) == 2


def mirrored(strokes: list[Stroke]) -> list[Stroke]:
    return [[(-x, y, z) for x, y, z in stroke] for stroke in strokes]


def hairline(forehead: Outline, sideburn: float, ear: float = 9) -> Outline:
    """Carries a forehead's line on down to a sideburn, round the ear, to the nape."""
    before_ear = [(65, 2), (68, sideburn), (79, sideburn - 2), (80, ear - 9), (85, ear)]
    behind_ear = [
        (98, ear),
        (108, ear - 10),
        (113, -24),
        (124, -48),
        (142, -72),
        (165, -72),
    ]
    return [*forehead, *before_ear, *behind_ear, (180, -76)]


ROUND_FOREHEAD: Outline = [(0, 66), (12, 66), (28, 61), (40, 48), (48, 31), (58, 15)]
ROUNDED = hairline(ROUND_FOREHEAD, -14)
SQUARE = hairline([(0, 70), (20, 70), (41, 70), (45, 54), (48, 35), (60, 20)], -20)
MATURE = hairline([(0, 67), (14, 68), (38, 76), (47, 60), (46, 35), (57, 18)], -24)
RECEDED = hairline([(0, 86), (16, 88), (46, 97), (58, 72), (53, 40), (61, 20)], -18)

DOWN_THE_BACK: list[Stroke] = [
    [(0, 105, -135), (0, 60, -172), (0, 0, -172), (0, -170, -160)],
    [(25, 105, -125), (52, 60, -150), (56, 0, -150), (50, -170, -145)],
]
SHORT_SIDE: list[Stroke] = [
    [(52, 75, -10), (70, 52, -40), (77, 28, -75), (70, 0, -120), (45, -60, -135)],
    [(66, 35, -22), (74, 12, -48), (73, -25, -56)],
    [(45, 98, -55), (68, 68, -90), (68, 30, -128), (35, -50, -148)],
    *DOWN_THE_BACK,
]
# From a parting on the left, over the top.
SWEPT_RIGHT: list[Stroke] = [
    [(36, 76, 2), (10, 88, 2), (-25, 90, -10), (-58, 76, -40)],
    [(0, 70, 14), (-25, 80, 0), (-52, 76, -22)],
    [(36, 102, -40), (0, 114, -52), (-40, 102, -72), (-66, 68, -98)],
    [(30, 108, -95), (0, 112, -106), (-40, 92, -125)],
]
FROM_CROWN: list[Stroke] = [
    [(5, 112, -112), (6, 116, -55), (-4, 90, 0), (-44, 44, 22)],
    [(12, 112, -112), (34, 106, -55), (30, 80, -2), (-2, 40, 28)],
    [(16, 110, -116), (55, 90, -70), (68, 52, -36), (72, -20, -42)],
    [(18, 108, -120), (62, 78, -105), (76, 30, -92), (66, -40, -112)],
    *DOWN_THE_BACK,
]
LONG_SIDE: list[Stroke] = [
    [(45, 100, -60), (76, 55, -68), (88, 0, -72), (84, -170, -66)],
    [(35, 106, -95), (70, 60, -108), (80, 0, -114), (76, -170, -110)],
    *DOWN_THE_BACK,
]
SET_BACK: list[Stroke] = [
    [(45, 66, -2), (68, 54, -35), (82, 22, -75), (72, -25, -120), (45, -60, -145)],
    [(66, 30, -24), (80, 12, -60), (78, -20, -100)],
    [(40, 98, -40), (68, 70, -80), (70, 25, -125), (40, -50, -155)],
    *DOWN_THE_BACK,
]

STYLES = {
    "young-woman": Style(
        ROUNDED,
        lengths=ByRegion(400, 400, 400, 400),
        volume=ByRegion(10, 8, 12, 14),
        roughness=0.55,
        hem=-162,
        layering=22,
        parting=22,
        left=[
            [
                (22, 72, 10),
                (46, 64, 2),
                (65, 36, -14),
                (72, -20, -22),
                (66, -90, -22),
                (70, -170, -18),
            ],
            [(22, 98, -15), (56, 78, -26), (76, 25, -32), (78, -170, -36)],
            *LONG_SIDE,
        ],
        right=[
            [
                (22, 70, 12),
                (-12, 68, 16),
                (-48, 50, 6),
                (-66, 16, -10),
                (-70, -30, -16),
            ],
            [(-70, -30, -16), (-66, -90, -22), (-70, -170, -18)],
            [
                (22, 96, -12),
                (-22, 94, -6),
                (-60, 64, -20),
                (-77, 10, -32),
                (-78, -170, -36),
            ],
            [(20, 114, -58), (-15, 114, -56), (-45, 100, -60)],
            [(14, 112, -100), (-10, 113, -98), (-35, 106, -98)],
            *mirrored(LONG_SIDE),
        ],
        rise=12,
        card_width=14,
        segments=17,
        waves=4.5,
        wavelength=120,
        tousle=1.2,
        locks=28,
        streaks=0.14,
        is_loose=True,
    ),
    "young-man": Style(
        SQUARE,
        lengths=ByRegion(3, 3, 3, 3),
        volume=ByRegion(11, 14, 4.5, 0),
        roughness=0.8,
        cover=ByRegion(1, 1, 0.95, 0.7),
        softness=11,
        is_coiled=True,
    ),
    "girl": Style(
        hairline([(0, 66), (28, 61), (40, 46), (47, 26), (56, 8)], -6, ear=7),
        lengths=ByRegion(220, 220, 220, 220),
        volume=ByRegion(8, 7, 8, 5),
        roughness=0.5,
        parting=0,
        # Higher bunches would hide the object beside the large eye.
        ties=[(72, 19, -112), (-72, 19, -112)],
        softness=6,
        fringe=Fringe(33, droop=40, sweep=11, raggedness=4, locks=19),
        rise=20,
        streaks=0.16,
        card_width=12,
        segments=9,
        tousle=0.7,
        clumping=0.3,
        budget=0.96,
    ),
    "boy": Style(
        hairline(
            [(0, 62), (14, 62), (32, 58), (42, 45), (48, 28), (57, 13)], 3, ear=13
        ),
        lengths=ByRegion(66, 72, 52, 22),
        volume=ByRegion(11, 8, 16, 5),
        roughness=0.5,
        softness=12,
        cut=hairline([(0, 50), (20, 50), (38, 47), (51, 34), (60, 22)], 14, ear=22),
        layering=14,
        left=FROM_CROWN,
        right=[
            [(-4, 112, -112), (-30, 108, -55), (-42, 78, -6), (-62, 40, -2)],
            *mirrored(FROM_CROWN[2:]),
        ],
        fringe=Fringe(27, droop=6, sweep=16, raggedness=5),
        rise=16,
        card_width=8,
        tousle=1.5,
        clumping=0.5,
        budget=0.92,
        streaks=0.16,
    ),
    "woman": Style(
        ROUNDED,
        lengths=ByRegion(220, 220, 220, 220),
        volume=ByRegion(12, 10, 8, 5),
        roughness=0.48,
        softness=10,
        ties=[(0, 96, -136)],
        wisps=14,
        waves=1.2,
        wavelength=45,
        rise=12,
        segments=12,
        tousle=1.1,
    ),
    "man": Style(
        MATURE,
        lengths=ByRegion(70, 62, 32, 18),
        volume=ByRegion(16, 12, 8, 3),
        roughness=0.42,
        softness=14,
        parting=40,
        left=SHORT_SIDE,
        right=[*SWEPT_RIGHT, *mirrored(SHORT_SIDE)],
        rise=13,
        waves=1.0,
        wavelength=60,
        tousle=1.4,
        greying=0.17,
    ),
    "old-woman": Style(
        ROUNDED,
        lengths=ByRegion(95, 90, 75, 45),
        volume=ByRegion(17, 13, 11, 6),
        roughness=0.5,
        cover=ByRegion(0.8, 0.9, 0.88, 1),
        softness=16,
        cut=[
            (0, 58),
            (40, 45),
            (58, 10),
            (72, -22),
            (105, -34),
            (130, -66),
            (180, -78),
        ],
        layering=10,
        parting=-28,
        left=[*mirrored(SWEPT_RIGHT), *SET_BACK],
        right=mirrored(SET_BACK),
        rise=13,
        card_width=9,
        segments=9,
        waves=1.8,
        wavelength=70,
        tousle=0.8,
        streaks=0.05,
        is_loose=True,
    ),
    "old-man": Style(
        RECEDED,
        lengths=ByRegion(65, 60, 36, 20),
        volume=ByRegion(13, 11, 13, 5),
        roughness=0.55,
        cover=ByRegion(0.45, 0.6, 0.9, 0.95),
        softness=17,
        parting=44,
        left=SHORT_SIDE,
        right=[
            [(25, 92, -8), (8, 112, -50), (-15, 110, -110), (-20, 70, -165)],
            [(-15, 92, -4), (-38, 102, -50), (-52, 84, -110)],
            *mirrored(SHORT_SIDE),
        ],
        waves=1.6,
        wavelength=50,
        tousle=1.9,
        card_width=7,
        segments=5,
        streaks=0.09,
    ),
}
