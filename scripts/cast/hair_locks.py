"""Hair that falls in separate locks: over long hair, and as a fringe."""

import numpy as np
from scipy import ndimage
from scipy.cluster.vq import kmeans2

from hair_cards import Mesh, cards
from hair_curves import CLEARANCE, STEPS, distances_along, fullness, trimmed, tuck
from hair_groom import Groom, dot
from hair_layers import thinning
from hair_styles import Fringe
from hair_textures import COLUMNS, SOLID_SHARE
from shapes import Array, lerp, smoothstep, unit

SEGMENTS = 20
ALONG = np.linspace(0, 1, STEPS + 1)


def relaxed(curves: Array) -> Array:
    """Without the corners of the drape, but still rising from the root."""
    padded = np.pad(curves, [(0, 0), (12, 12), (0, 0)], "reflect", reflect_type="odd")
    smooth = ndimage.gaussian_filter1d(padded, 3.5, axis=1)[:, 12:-12]
    return lerp(curves, smooth, smoothstep(0.1, 0.35, ALONG)[:, None])


def long_locks(groom: Groom, triangles: int) -> Mesh:
    """They spring from the parting, and each swells, waves and ends as one."""
    random = np.random.default_rng(36)
    style, bed = groom.style, groom.bed
    count = triangles // (2 * SEGMENTS)
    roots = groom.roots(40000, 6, random)
    is_in_front = (groom.within_hairline(roots) < 13) & (roots[:, 1] > 45)
    weights = smoothstep(7, 1, groom.from_parting(roots)) + 0.14 * is_in_front
    weights *= lerp(0.7, 1, smoothstep(-110, -60, roots[:, 2]))
    roots = random.choice(roots, count, replace=False, p=weights / weights.sum())
    traced = groom.trace(roots, style.lengths.at(roots), STEPS, bed)
    paths = trimmed(groom, traced, np.zeros((count, 1)))
    guides, lock = kmeans2(paths.reshape(count, -1), style.locks, minit="++", seed=1)
    shortfalls, swells, lags, tones = random.random((4, style.locks, 1))[:, lock]

    guides = guides.reshape(-1, STEPS + 1, 3)[lock]
    across = unit(np.cross(np.gradient(guides, axis=1), bed.normals(guides)))
    # From -1 to 1 across the lock, which is highest in the middle.
    aside = dot(paths - guides, across)[:, 8:32].mean(axis=1)
    aside = np.tanh(aside / 6 + random.normal(0, 0.4, aside.shape))
    gathered = guides + (aside * lerp(7.5, 1.5, ALONG**2))[..., None] * across
    flat = lerp(paths, gathered, 0.95 * smoothstep(0, 0.3, ALONG)[:, None])
    x, y, _ = np.moveaxis(flat, -1, 0)
    angles = 2 * np.pi * (y / style.wavelength + 0.4 * lags + 0.45)
    waves = 2.6 * style.waves * smoothstep(70, -70, y)
    flat = bed.project(flat + (waves * np.sin(angles))[..., None] * across)

    is_stray = random.random((count, 1)) < 0.12
    layers = 0.85 + 0.45 * swells - 0.2 * aside**2 + 0.25 * is_stray
    heights = style.volume.at(flat) * lerp(0.45, 1, fullness(groom, flat)) * layers
    heights += smoothstep(0, -80, y) * (3 * swells + 6 * (1 + np.cos(angles)))
    # The drape is straight from the crown to the ear, and this rounds it.
    heights += 4.5 * smoothstep(25, 65, abs(x)) * smoothstep(-45, 45, y)
    rise = 1 - np.exp(-distances_along(flat) / style.rise)
    curves = flat + (CLEARANCE + heights * rise)[..., None] * bed.normals(flat)
    curves -= (
        0.4 * tuck(groom, curves, np.zeros(count))[..., None] * groom.outwards(curves)
    )
    curves += is_stray[..., None] * random.normal(0, 4, (count, 1, 3)) * ALONG[:, None]
    shortfalls = 75 * swells * shortfalls + 14 * random.random((count, 1))
    curves = relaxed(trimmed(groom, curves, shortfalls))

    along = distances_along(curves)
    widths = 10 * lerp(0.6, 1, smoothstep(0, 30, along)) * lerp(1, 0.6, ALONG**4)
    shades = lerp(0.62, 1.1, tones) * (1 - 0.3 * aside**2)
    shades = shades * lerp(0.55, 1, smoothstep(0, 60, along)) * lerp(1, 1.3, ALONG)
    columns = np.where(is_stray[:, 0], COLUMNS - 2, random.integers(1, 4, count))
    outwards = unit(groom.outwards(curves) + 0.5 * aside[..., None] * across)
    order = np.argsort(layers[:, 0])
    return cards(
        curves[order],
        outwards[order],
        segments=SEGMENTS,
        widths=widths[order],
        columns=columns[order],
        shades=shades[order],
        rolls=random.normal(0, 0.08, count),
        opacities=thinning(groom, curves)[order],
    )


def fringe_locks(groom: Groom, cut: Fringe, *, is_fine: bool) -> Mesh:
    """Narrow locks in tiers. They taper to points: faded tips look grey over skin."""
    random = np.random.default_rng(37)
    skull = groom.scalp.skull
    tiers, each, segments, width = (3, 3, 9, 5.8) if is_fine else (2, 1, 4, 12.0)
    # A coarse card is too wide to pass for one point, so its strands part instead.
    taper, reach = (0.05, SOLID_SHARE) if is_fine else (0.7, 0.88)
    count = tiers * cut.locks * each
    lock = np.arange(count)[:, None] // each
    layers = (lock // cut.locks + 1) / tiers
    shifts, shortfalls, swells, curls, tones = random.uniform(
        -1, 1, (5, tiers * cut.locks)
    )[:, lock]
    middles = 2 * (lock % cut.locks + 0.5 + 0.5 * shifts) / cut.locks - 1
    aside = middles + random.uniform(-1.3, 1.3, lock.shape) / cut.locks
    fan = lerp(aside, middles, 0.75 * smoothstep(0.3, 1, ALONG))
    ends = cut.height + cut.raggedness * shortfalls - cut.droop * middles**6
    ends += 9 * random.random(lock.shape) ** 2 + 9 * (1 - layers)

    backs = lerp(-22, -46, layers) + random.uniform(-10, 10, lock.shape)
    starts = np.dstack(np.broadcast_arrays(lerp(30, 12, layers) * fan, 108, backs))
    sweep = (cut.sweep * (1 - aside**2) + 6 * curls) * ALONG**3
    tips = np.broadcast_arrays(72 * np.sin(1.35 * fan) - sweep, ends, 28 - 56 * fan**2)
    flat = skull.project(lerp(starts, np.dstack(tips), ALONG[:, None]))
    outwards = skull.normals(flat)
    arch = np.sin(np.pi * lerp(0.04, 0.93, ALONG)) ** 0.7
    depths = (lerp(4, 10, layers) + 2.2 * swells) * (1 - 0.4 * aside**2)
    shades = lerp(0.6, 0.88, layers) + 0.1 * (tones + swells)
    return cards(
        flat + (CLEARANCE + arch * depths)[..., None] * outwards,
        outwards,
        segments=segments,
        widths=width * lerp(1, taper, smoothstep(0.5, 1.05, ALONG)),
        columns=random.integers(1, 4, count) * is_fine,
        shades=lerp(0.85 * shades, 0.4 + 0.6 * shades, ALONG**2),
        rolls=random.normal(0, 0.25, count),
        reach=reach,
    )
