"""Grows the curves that cards follow: trimmed, gathered into locks, waved and lifted."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from hair_groom import Groom, dot
from hair_scalp import depths_at, noise
from hair_styles import Style
from shapes import Array, length, lerp, smoothstep, unit

STEPS = 48
LOCKS = 208
CLEARANCE = 0.7  # Above the skin, and so above the cap.


def distances_along(curves: Array) -> Array:
    steps = length(np.diff(curves, axis=1, prepend=curves[:, :1]))
    return np.cumsum(steps, axis=1)


def resampled(curves: Array, places: Array) -> Array:
    """Each curve's values at fractional indices."""
    before = np.minimum(places.astype(int), curves.shape[1] - 2)
    rows = np.arange(len(curves))[:, None]
    shares = (places - before)[..., None]
    return lerp(curves[rows, before], curves[rows, before + 1], shares)


def softened(curves: Array) -> Array:
    smooth = ndimage.gaussian_filter1d(curves, 1.2, axis=1, mode="nearest")
    smooth[:, [0, -1]] = curves[:, [0, -1]]
    return np.asarray(smooth)


def trimmed(groom: Groom, curves: Array, shortfalls: Array) -> Array:
    """Ended at a tie, or that far short of the hem or the cut."""
    along = distances_along(curves)
    if groom.style.ties:
        room = along[:, -1:] - along - 5
    elif groom.style.hem is not None:
        room = curves[..., 1] - groom.style.hem - shortfalls
    else:
        room = depths_at(groom.cut, curves) - shortfalls * smoothstep(0, 45, along)
    room[:, :2] = np.maximum(room[:, :2], 0.01)
    room[:, -1] = np.minimum(room[:, -1], -1e-6)
    first = np.argmax(room < 0, axis=1)[:, None]
    before, after = (np.take_along_axis(room, first - i, 1) for i in (1, 0))
    ends = first - 1 + before / (before - after)
    return resampled(curves, ends * np.linspace(0, 1, STEPS + 1))


def waves(style: Style, curves: Array, phases: Array) -> tuple[Array, Array]:
    """Offsets sideways and outwards, in bands across the hair."""
    x, y, z = np.moveaxis(curves, -1, 0)
    amplitudes = style.waves * smoothstep(0, 30, distances_along(curves))
    if style.hem is None:
        bands = 0.55 * y + 0.65 * z - 0.5 * abs(x)
    else:
        bands = y
        amplitudes *= smoothstep(70, -40, y)
    drift = 0.22 * noise(curves * [1, 0.25, 1], 70, 6)
    angles = 2 * np.pi * (bands / style.wavelength + drift + phases)
    return amplitudes * np.sin(angles), 0.6 * amplitudes * (0.7 + np.cos(angles + 0.8))


def fullness(groom: Groom, curves: Array) -> Array:
    """The share of the style's volume that is left at each point."""
    style = groom.style
    _, y, z = np.moveaxis(curves, -1, 0)
    if style.ties:
        return np.ones_like(y)
    if style.hem is not None:
        beside_face = smoothstep(-50, -12, z) * smoothstep(70, 10, y)
        at_hem = smoothstep(style.hem + 70, style.hem, y)
        return lerp(1, 0.1, beside_face) * lerp(1, 0.5, at_hem)
    # Ends lie down where they are trimmed, but hair swept off the forehead stands.
    at_cut = smoothstep(22, 0, depths_at(groom.cut, curves))
    if style.cut is None:
        at_cut *= smoothstep(75, 45, y[:, :1])
    return lerp(1, 0.4, at_cut)


def tuck(groom: Groom, curves: Array, layers: Array) -> Array:
    """How far long hair falls in to the cheek. A gap would show the ear as a notch."""
    _, y, z = np.moveaxis(curves, -1, 0)
    # Further forward it would cut into the cheek's outline.
    clearances = lerp(0.5, 7.0, smoothstep(-36, -16, z))
    gaps = (groom.scalp.skull.heights(curves) - clearances).clip(0, 12)
    before_ear = smoothstep(-66, -50, z) * smoothstep(40, 5, y)
    return np.asarray(gaps * before_ear * smoothstep(1.2, 0.5, layers)[:, None])


def grown(
    groom: Groom, roots: Array, layers: Array, random: np.random.Generator
) -> Array:
    """A curve from each root. Layers run from 0 at the scalp to 1 outermost."""
    style = groom.style
    # Neighbours make a lock, which strays, swells and gathers as one.
    by_lock = np.random.default_rng(4)
    locks = groom.roots(LOCKS, 0, by_lock)
    _, lock = KDTree(locks).query(roots)
    stray, swell, lag = by_lock.normal(size=(3, len(locks), 1)).clip(-1.4, 1.4)[:, lock]

    lengths = style.lengths.at(roots) * random.uniform(0.8, 1.15, len(roots))
    shortfalls = style.layering * (random.random(lag.shape) ** 0.8 + 0.25 * lag)
    flat = trimmed(groom, groom.trace(roots, lengths, STEPS, groom.bed), shortfalls)
    along = distances_along(flat)
    normals = groom.bed.normals(flat)
    across = unit(np.cross(np.gradient(flat, axis=1), normals))

    freedom = smoothstep(0, 55, along)
    if style.ties:
        freedom *= smoothstep(0, 50, along[:, -1:] - along)
    from_lock = dot(roots - locks[lock], across[:, 0])
    sideways, ripples = waves(style, flat, 0.08 * lag)
    gathering = lerp(0.7 * freedom, 0.85 * np.sqrt(freedom), style.clumping)
    sideways += 2 * style.tousle * stray * freedom - gathering * from_lock
    heights = style.volume.at(flat) * fullness(groom, flat) * layers[:, None]
    heights *= 1 + (0.13 * style.tousle + 0.15 * style.clumping) * swell * freedom
    heights = CLEARANCE + (heights + ripples) * (1 - np.exp(-along / style.rise))

    curves = groom.bed.project(flat + sideways[..., None] * across)
    curves += heights[..., None] * normals
    # Loose hair hangs clear of the skull, but must start on it.
    curves += (roots - flat[:, 0])[:, None] * np.exp(-along / 14)[..., None]
    return softened(curves)
