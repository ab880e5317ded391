"""The brows, as a line from the root to the tip of each hair."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from figure import Figure
from head import Skin
from part import Material, Part
from people import Brows, Person
from shapes import Array, lerp, linear, smoothstep

PEAK = 0.64  # The arch's share of the way from the head to the tail.
STRAY_SHARE = 0.07
WHITE_HAIR = linear(0xE4E0DA)


def white_share(person: Person) -> float:
    """Men's brows whiten sooner, and grow sparse and wiry as they do."""
    aged = np.interp(person.age_years, [48, 80], [0, 1])
    return float(aged * lerp(0.15, 0.45, person.maleness))


def left_hairs(shape: Brows, wiriness: float, random: np.random.Generator) -> Array:
    """Each hair's root and tip, seen from in front."""
    count = round(shape.hairs * (1 - 0.8 * wiriness))
    # Hairs thin out at the head and towards the tail.
    places = np.linspace(0, 1, 100)
    density = np.interp(places, [0, 0.12, 0.55, 1], [0.25, 1, 1, 0.22])
    even = (np.arange(count) + random.random(count)) / count
    along = np.interp(even, np.cumsum(density) / density.sum(), places)
    across = lerp(random.uniform(-1, 1, count), random.triangular(-1, 0, 1, count), 0.2)
    is_stray = random.random(count) < STRAY_SHARE
    across *= np.where(is_stray, 1.75, 1.15)

    rises = shape.arch * np.array([0, 0.7, 1, 0]) - [0, 0, 0, shape.droop]
    spine = CubicSpline([0, PEAK / 2, PEAK, 1], shape.height + rises)
    start, end = shape.span
    width = shape.width * np.interp(along, [0, 0.15, 0.6, 1], [0.9, 1, 0.85, 0.3])
    x = lerp(start, end, along) + random.normal(0, 0.7, count)
    roots = np.column_stack([x, spine(along) + across * width / 2])

    # At the head they stand up. Further out, the upper and lower hairs converge.
    standing = smoothstep(0.26, -0.04, along)
    heading = np.arctan(spine(along, 1) / (end - start))
    heading += lerp(0.32, 0.0, along) - across * lerp(0.42, 0.26, along)
    heading = lerp(heading, 1.4 - 0.15 * across, standing)
    heading += random.normal(0, shape.untidiness, count)
    lengths = shape.length * random.uniform(0.7, 1.2, count) * lerp(1, 0.75, standing)
    lengths = np.clip(lengths * np.where(is_stray, 0.6, 1), 3, 8)
    is_wiry = random.random(count) < 0.35 * wiriness
    lengths *= np.where(is_wiry, 1.5, 1)
    heading += is_wiry * random.normal(0, 0.35, count)
    hairs = lengths[:, None] * np.column_stack([np.cos(heading), np.sin(heading)])
    return np.stack([roots - 0.35 * hairs, roots + 0.65 * hairs], axis=1)


def hairs_of(person: Person, random: np.random.Generator) -> Array:
    shape, wiriness = person.brows, white_share(person)
    return np.vstack(
        [left_hairs(shape, wiriness, random) * [side, 1] for side in (1, -1)]
    )


def colours_of(person: Person, count: int, random: np.random.Generator) -> Array:
    """A grey brow is a mix of white hairs and dark ones."""
    whiteness = white_share(person)
    shades = random.uniform(0.3, 1.0, (count, 1)) * (1 - 1.8 * whiteness)
    is_white = random.random((count, 1)) < whiteness
    return np.where(is_white, WHITE_HAIR, shades * linear(person.brows.colour))


def brows(figure: Figure, skin: Skin) -> Part:
    random = np.random.default_rng(0)
    ends = hairs_of(figure.person, random).reshape(-1, 2)
    front = skin.positions[skin.positions[:, 2] > -25]
    depths = front[KDTree(front[:, :2]).query(ends)[1], 2]
    colours = np.repeat(colours_of(figure.person, len(ends) // 2, random), 2, axis=0)
    return Part(
        "brows",
        Material("brows"),
        np.column_stack([ends, depths]),
        np.arange(len(ends)).reshape(-1, 2),
        colours=np.column_stack([colours, np.ones(len(ends))]),
    )
