"""Places cards over the scalp, in order from the innermost to the outermost."""

import numpy as np

from hair_cards import WHOLE_REACH, Mesh, cards, tufts
from hair_curves import distances_along, grown, tuck
from hair_groom import Groom
from hair_scalp import noise
from hair_styles import Fringe
from hair_textures import COLUMNS, SOLID_SHARE
from hair_ties import into_bands
from shapes import Array, lerp, smoothstep

GREY_STRANDS = [7, 5, 4]  # In each column of their own atlas.
FRINGE_LOCKS = 12


def thinning(groom: Groom, curves: Array) -> Array:
    """Opacity, which lets the cap's finer hairs make the hairline."""
    depths = groom.within_hairline(curves)
    opacities = lerp(0.15, 1, smoothstep(0, 1.1 * groom.style.softness, depths))
    if groom.style.is_loose or groom.style.cut:
        return np.maximum(opacities, smoothstep(5, 35, distances_along(curves)))
    return opacities


def strays(groom: Groom, curves: Array, random: np.random.Generator) -> Array:
    """Drifts away from the comb, and out of the hair."""
    along = distances_along(curves)[..., None]
    phases = random.uniform(0, 7, (len(curves), 1, 3))
    drifts = 3.5 * np.sin(along / 22 + phases)
    lifts = random.uniform(0, 4, (len(curves), 1, 1)) * groom.outwards(curves)
    return np.asarray(smoothstep(0, 70, along) * (drifts + lifts))


def beside_fringe(groom: Groom, roots: Array, random: np.random.Generator) -> Array:
    """Moves roots from under a fringe, which their cards would cut, to the temples."""
    is_under = (roots[:, 2] > -32) & (abs(roots[:, 0]) < 48)
    spare = groom.roots(8000, groom.style.softness, random)
    spare = spare[(spare[:, 2] > -55) & (abs(spare[:, 0]) > 48)]
    return np.where(is_under[:, None], random.choice(spare, len(roots)), roots)


def combed(groom: Groom, triangles: int, *, is_fine: bool) -> Mesh:
    random = np.random.default_rng(30)
    style = groom.style
    segments = style.segments if is_fine else style.segments // 3 + 1
    is_under_locks = is_fine and style.locks > 0
    if is_under_locks:
        segments -= segments // 3
    count = triangles // (2 * segments)
    margin = (0.8 if is_fine else 1.0) * style.softness
    body = groom.roots(int(0.7 * count), margin, random)
    edges = groom.roots_on_edges(count - len(body), random)
    roots = np.vstack([body, edges])
    if is_fine and style.fringe and style.fringe.locks:
        roots = beside_fringe(groom, roots, random)
    layers = random.uniform(0.15 if is_fine else 0.45, 1, count)
    # What grows at the parting lies over the rest.
    on_top = smoothstep(8, 3, groom.from_parting(roots))
    layers = lerp(layers, lerp(0.7, 1.05, layers), on_top)
    if is_under_locks:
        layers = lerp(0.3, 0.62, layers)
    order = np.argsort(layers)
    roots, layers = roots[order], layers[order]

    # Hair is thinner outside, at the hairline, and where the scalp shows.
    at_hairline = smoothstep(1.3 * style.softness, 0, groom.within_hairline(roots))
    thinness = 3.2 * layers**2 + 4 * at_hairline + random.uniform(0, 1.5, count)
    thinness += 7 * (1 - style.cover.at(roots))
    columns = np.minimum(thinness * (1 if is_fine else 0.4), COLUMNS - 2).astype(int)
    is_stray = (is_fine and not is_under_locks) & (np.arange(count) > 0.9 * count)
    columns[is_stray] = COLUMNS - 1
    layers[is_stray] *= random.uniform(0.95, 1.25, is_stray.sum())

    # Coarse hair has no locks, and fills their place.
    swell = 1.15 if style.locks and not is_fine else 1
    curves = grown(groom, roots, swell * layers, random)
    # Coarse cards are too long and wide to follow a cheek.
    if is_fine and style.hem is not None:
        curves -= tuck(groom, curves, layers)[..., None] * groom.outwards(curves)
    along = distances_along(curves)
    curves += is_stray[:, None, None] * strays(groom, curves, random)
    widths = style.card_width * random.uniform(0.75, 1.25, (count, 1))
    widths = widths * (1 if is_fine else 2.5) * lerp(0.6, 1, smoothstep(0, 30, along))
    widths *= lerp(1, 0.7, at_hairline)[:, None]
    if style.has_bunches:
        curves, gathering = into_bands(groom, curves)
        widths *= lerp(1, 0.6, gathering)
    streaks = 0.88 + 0.14 * noise(roots, 22, 7) + random.normal(0, style.streaks, count)
    shades = (streaks * lerp(0.72, 1.08, layers))[:, None]
    if is_under_locks:
        shades *= 0.8
        # These few must hide the ears, but keep off the cheeks.
        widths *= lerp(1.15, 1.85, smoothstep(-30, -50, curves[..., 2]))
    roll = (0.3 if is_fine else 0.1) * min(style.tousle, 1)
    return cards(
        curves,
        groom.outwards(curves),
        segments=segments,
        widths=widths,
        columns=columns,
        shades=shades * lerp(0.68, 1, smoothstep(0, 50, along)),
        rolls=random.normal(0, roll, count) * layers,
        opacities=thinning(groom, curves) * lerp(1, 0.6, is_stray[:, None]),
        reach=SOLID_SHARE if style.has_bunches else WHOLE_REACH,
    )


def grey_hairs(groom: Groom, triangles: int, *, is_fine: bool) -> Mesh:
    """Mostly at the temples."""
    random = np.random.default_rng(31)
    segments = 4 if is_fine else 2
    count = triangles // (2 * segments)
    roots = groom.roots(8000, 3, random)
    _, y, z = roots.T
    weights = smoothstep(92, 35, y) * lerp(0.15, 1, smoothstep(-140, -45, z))
    roots = random.choice(roots, count, replace=False, p=weights / weights.sum())
    curves = grown(groom, roots, random.uniform(0.75, 1.05, count), random)
    return cards(
        curves,
        groom.outwards(curves),
        segments=segments,
        widths=np.array(9.0 if is_fine else 15.0),
        columns=random.integers(len(GREY_STRANDS), size=count),
        shades=random.uniform(0.6, 1, (count, 1)),
        rolls=random.normal(0, 0.2, count),
        opacities=(0.5 if is_fine else 0.8) * thinning(groom, curves),
        atlas_columns=len(GREY_STRANDS),
    )


def wisps(groom: Groom) -> Mesh:
    """Short hairs that fall from the hairline, before the ears and at the nape."""
    random = np.random.default_rng(34)
    count, skull = groom.style.wisps, groom.scalp.skull
    roots = groom.roots(20000, 2, random)
    _, y, z = roots.T
    is_at_temple = (y > 10) & (y < 50) & (z > -50)
    weights = (groom.within_hairline(roots) < 8) * (is_at_temple + 0.25 * (y < -50))
    roots = random.choice(roots, count, p=weights / weights.sum())
    along = np.linspace(0, 1, 16)[:, None]
    reach = random.uniform(25, 60, (count, 1, 1))
    curls = random.uniform(-0.1, 0.25, (count, 1, 1)) * np.sin(4.5 * along)
    falls = along * ([0, -1, -0.42] + curls * [0, 0, 1])
    flat = skull.project(roots[:, None] + reach * falls)
    outwards = skull.normals(flat)
    heights = 0.8 + random.uniform(2, 9, (count, 1, 1)) * np.sin(2 * along)
    return cards(
        flat + heights * outwards,
        outwards,
        segments=7,
        widths=np.array(7.0),
        columns=COLUMNS - 1 - (random.random(count) < 0.3),
        shades=np.array(1.0),
        rolls=random.normal(0, 0.7, count),
    )


def fringe(groom: Groom, cut: Fringe, *, is_fine: bool) -> Mesh:
    """Locks that fan out from the top of the head, with the forehead between them."""
    random = np.random.default_rng(35)
    count, segments, width = (170, 9, 7.5) if is_fine else (24, 4, 19.0)
    middles = np.linspace(-1, 1, FRINGE_LOCKS) + random.normal(0, 0.035, FRINGE_LOCKS)
    by_lock = random.normal(size=(3, FRINGE_LOCKS)).clip(-1.5, 1.5)
    aside = random.permutation(np.linspace(-1.04, 1.04, count))[:, None, None]
    lock = abs(aside[..., None] - middles).argmin(axis=-1)
    shortfalls, swells, curls = by_lock[:, lock]
    layers = np.linspace(0, 1, count)[:, None, None]
    # The outermost few keep to no lock.
    is_stray = is_fine & (layers > 0.8)
    curls = np.where(is_stray, random.normal(0, 1.8, aside.shape), curls)
    gathered = lerp(aside, middles[lock], np.where(is_stray, 0.0, 0.72))
    # What lies underneath is shorter, which thins the edge.
    ends = cut.height + cut.raggedness * shortfalls - cut.droop * aside**4
    ends += 26 * random.random(aside.shape) * (1 - layers) ** 1.5

    along = np.linspace(0, 1, 24)[:, None]
    fan = lerp(aside, gathered, smoothstep(0.2, 1, along))
    backs = -48 + 30 * random.random(aside.shape)
    starts = np.dstack(np.broadcast_arrays(26 * fan + cut.sweep / 2, 108, backs))
    sweep = (cut.sweep * (1 - aside**2) + 3 * curls) * along**3
    tips = np.dstack(np.broadcast_arrays(66 * fan - sweep, ends, 28 - 42 * fan**2))
    flat = groom.scalp.skull.project(lerp(starts, tips, along))
    outwards = groom.scalp.skull.normals(flat)
    arch = np.interp(along, [0, 0.15, 0.5, 0.8, 1], [0.35, 0.7, 1, 0.62, 0.2])
    depth = groom.style.volume.front + lerp(-2, 3, layers) + 1.8 * swells + 2 * is_stray
    columns = np.where(is_stray, 6 + (curls > 0), 2.2 + 4.4 * layers).ravel()
    streaks = random.uniform(0.75, 1, (count, 1)) + 0.08 * swells[:, 0]
    return cards(
        flat + arch * depth * (1 - 0.3 * aside**2) * outwards,
        outwards,
        segments=segments,
        widths=width * lerp(1, 0.7, smoothstep(0.5, 1, along.T)),
        columns=(columns * (1 if is_fine else 0.5)).astype(int),
        shades=lerp(0.55, 1, layers[:, 0]) * streaks * lerp(0.75, 1, along.T),
        rolls=random.normal(0, 0.3, count),
        opacities=lerp(1, 0.7, smoothstep(0.7, 1, along.T)),
    )


def coiled(groom: Groom, triangles: int, *, is_fine: bool) -> Mesh:
    random = np.random.default_rng(32)
    count = min(triangles // 2, 4600)
    roots = groom.roots(40000, 4 if is_fine else 7, random)
    depths = groom.style.volume.at(roots)
    depths *= lerp(0.15, 1, smoothstep(2, 22, groom.within_hairline(roots)))
    weights = smoothstep(1.0, 6, depths)
    chosen = random.choice(len(roots), count, replace=False, p=weights / weights.sum())
    roots, depths = roots[chosen], depths[chosen]
    layers = np.linspace(0.1, 1, count) ** 0.6
    clumps = noise(roots, 11, 8)
    outwards = groom.scalp.skull.normals(roots)
    heights = 0.6 + depths * layers * (1 + 0.13 * clumps)
    sizes = lerp(6, 11.5, smoothstep(2, 10, depths)) * (1 if is_fine else 2.2)
    shades = lerp(0.6, 0.92, layers) + 0.1 * clumps
    centres = roots + heights[:, None] * outwards
    opacities = lerp(0.15, 1, smoothstep(1.5, 7, depths))
    tilts = 0.55 * smoothstep(0, 10, depths) * (1 if is_fine else 0.5)
    return tufts(centres, outwards, tilts, sizes, np.column_stack([shades, opacities]))
