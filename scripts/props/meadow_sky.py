"""The meadow's backdrop: sky, clouds and hills, in linear light."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

Array = NDArray[np.floating]
SIZE = 2560  # Twice the output's, so that leaves and blades can be single samples.
HAZE = np.array([0.56, 0.71, 0.86])
# Degrees: the middle of the base (right, up), and the width.
CLOUDS = [(13, 12, 21), (-5, 20, 14), (-30, 6, 15), (29, 5, 12), (-33, 22, 24)]
CLOUDS += [(36, 27, 17), (3, 41, 25), (-51, 11, 12), (49, 9, 18)]


def mix(start: ArrayLike, end: ArrayLike, share: ArrayLike) -> Array:
    weight = np.clip(share, 0, 1)[..., None]
    return np.asarray(start) * (1 - weight) + np.asarray(end) * weight


def noise(*coordinates: Array, octaves: int = 4) -> Array:
    """Fractal noise of about unit spread, whose largest features are a unit wide."""
    lattice = np.random.default_rng(1).normal(size=(64,) * len(coordinates))
    lattice = 2 ** len(coordinates) * ndimage.gaussian_filter(lattice, 1, mode="wrap")
    lattice = np.pad(lattice, (0, 1), "wrap")
    at = 3 * np.array(np.broadcast_arrays(*coordinates))
    total = np.zeros(at.shape[1:])
    for octave in range(octaves):
        cells = (at * 2.1**octave + 17 * octave) % 64
        total += 0.55**octave * ndimage.map_coordinates(lattice, cells, order=1)
    return total


def cumulus(random: Generator, width: int) -> tuple[Array, Array]:
    """Light a heap of billows as a volume: its premultiplied colour, and its cover."""
    y, x, z = np.ogrid[0.8:-0.2:120j, -1:1:240j, -0.5:0.5:80j]
    inside = np.full((120, 240, 80), -1.0)
    summit = random.uniform(-0.35, 0.35)
    for along in random.uniform(-0.7, 0.7, 70):
        bulk = np.interp(along, (-0.8, summit, 0.8), (0, 1, 0))
        radius = random.uniform(0.05, 0.1 + 0.14 * bulk)
        up, back = random.uniform((-0.03, -0.25), (1.9 * radius * bulk, 0.25))
        reach = np.sqrt((x - along) ** 2 + (y - up) ** 2 + (z - back) ** 2)
        inside = np.maximum(inside, radius - reach)
    inside = ndimage.gaussian_filter(inside, 2)
    rough = noise(6 * x + random.uniform(0, 9), 6 * y, 6 * z)
    density = np.clip((inside + 0.028 * rough + 0.025) / 0.085, 0, 1) ** 2
    density *= np.clip((y + 0.03 + 0.014 * rough + 0.1 * z) / 0.11, 0, 1) ** 2
    shade = np.zeros_like(density)
    for row in range(1, len(density)):
        above = shade[row - 1] + density[row - 1]
        shade[row] = np.roll(above, (-1, row % 2), (0, 1))
    lit = 0.6 * np.exp(-shade / 6) + 0.45 * np.exp(-shade / 24)
    lit = lit * np.clip(0.5 + 3.5 * y, 0, 1)
    seen = np.exp(-0.4 * (density.cumsum(2) - density)) * (1 - np.exp(-0.4 * density))
    colour = mix((0.42, 0.51, 0.66), (1.04, 1.01, 0.95), lit)
    paint, cover = (seen[..., None] * colour).sum(2), seen.sum(2)[..., None]
    zoom = (width / 240, width / 240, 1)
    return ndimage.zoom(paint, zoom, order=1), ndimage.zoom(cover, zoom, order=1)


def backdrop(random: Generator, right: Array, up: Array) -> Array:
    """The picture's upper half, given each sample's direction."""
    sky = mix((0.075, 0.26, 0.66), (0.27, 0.57, 0.88), np.exp(-up / 0.27))
    sky = mix(sky, (0.84, 0.89, 0.9), np.exp(-up / 0.1))
    for place in CLOUDS:
        across, base, width = np.sin(np.radians(place)) * SIZE / 2
        paint, cover = cumulus(random, int(width))
        top = int(SIZE / 2 - base - 0.4 * width)
        left = int(SIZE / 2 + across - width / 2)
        behind = sky[top : top + paint.shape[0], left : left + paint.shape[1]]
        behind += (1 - np.exp(-place[1] / 6)) * (paint - cover * behind)
    low = slice(-SIZE // 12, None)
    right, up = right[low], up[low]
    # The hills part in the middle, to leave it light.
    valley = 1 - 0.62 * np.exp(-(((right - 0.01) / 0.14) ** 2))
    ridges = [(0.06, 0.86), (0.038, 0.55), (0.018, 0.24)]
    for index, (height, haze) in enumerate(ridges):
        crest = height * valley * (1 + 0.24 * noise(right[:1] * 4 + 5.3 * index))
        woods = noise(right * 22 + up * 40, up * 110 + 7 * index)
        land = mix((0.27, 0.37, 0.09), (0.05, 0.13, 0.06), 0.45 + 0.5 * woods)
        land = mix(land, HAZE * (0.76, 0.82, 0.92), haze + 0.12 * (1 - up / crest))
        sky[low] = mix(sky[low], land, (crest - up) * SIZE / 3)
    return sky
