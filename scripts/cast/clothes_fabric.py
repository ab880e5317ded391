"""Knits and weaves, as small pictures that tile."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from part import Material
from shapes import Array, lerp, linear, smoothstep, srgb_bytes, unit


@dataclass(frozen=True)
class Fabric:
    relief: Callable[[Array, Array], Array]  # From 0 to 1, across and down one tile.
    tile: float  # Its side, in millimetres.
    depth: float
    contrast: float  # How much darker its hollows are.
    heather: float  # How uneven its yarn is.


def stitches(across: Array, down: Array) -> Array:
    """Columns of Vs, one to each whole number."""
    aside = abs(across % 1 - 0.5) * 2
    leg = np.sin(np.pi * aside) ** 0.7
    return np.asarray(leg * (0.68 + 0.32 * np.cos(2 * np.pi * (down + 0.9 * aside))))


def jersey(u: Array, v: Array) -> Array:
    return stitches(14 * u, 18 * v)


def rib(u: Array, v: Array) -> Array:
    cord = smoothstep(-0.9, 0.5, -np.cos(2 * np.pi * 5 * u))
    return np.asarray(cord * (0.65 + 0.35 * stitches(10 * u + 0.5, 14 * v)))


def broad_rib(u: Array, v: Array) -> Array:
    cord = smoothstep(-1.0, -0.1, -np.cos(2 * np.pi * 4 * u))
    return np.asarray(0.55 * cord + 0.45 * stitches(12 * u + 0.5, 14 * v))


def cable(u: Array, v: Array) -> Array:
    """A rope of two strands, between ribs."""
    strands = []
    for turn in (2 * np.pi * v, 2 * np.pi * v + np.pi):
        aside = (u - 0.5 - 0.125 * np.sin(turn)) / 0.135
        roundness = np.sqrt(np.maximum(1 - aside**2, 0))
        yarn = 0.75 + 0.25 * stitches(1.5 * aside, 18 * v)
        strands.append(roundness * yarn * (0.8 + 0.2 * np.cos(2 * turn) * np.cos(turn)))
    ribs = smoothstep(0.31, 0.37, abs(u - 0.5)) * (0.4 + 0.3 * stitches(14 * u, 18 * v))
    ground = 0.16 + 0.06 * np.cos(2 * np.pi * 18 * v)
    return np.asarray(np.max([*strands, ribs, ground], axis=0))


def pique(u: Array, v: Array) -> Array:
    cells = np.cos(2 * np.pi * 8 * u) * np.cos(2 * np.pi * 8 * v)
    return smoothstep(-0.9, 0.5, cells)


def gingham(u: Array, v: Array) -> Array:
    warp, weft = (smoothstep(-0.3, 0.3, np.cos(2 * np.pi * 3 * t)) for t in (u, v))
    return np.asarray(0.45 * (warp + weft) + 0.1 * pique(2 * u, 2 * v))


JERSEY = Fabric(jersey, tile=26.0, depth=0.3, contrast=0.2, heather=0.035)
WOOL = Fabric(jersey, tile=48.0, depth=0.8, contrast=0.32, heather=0.07)
RIB = Fabric(rib, tile=20.0, depth=0.7, contrast=0.3, heather=0.04)
BROAD_RIB = Fabric(broad_rib, tile=34.0, depth=1.2, contrast=0.36, heather=0.05)
CABLE = Fabric(cable, tile=42.0, depth=3.4, contrast=0.55, heather=0.05)
PIQUE = Fabric(pique, tile=28.0, depth=0.4, contrast=0.28, heather=0.05)
POPLIN = Fabric(pique, tile=12.0, depth=0.08, contrast=0.08, heather=0.02)
GINGHAM = Fabric(gingham, tile=21.0, depth=0.04, contrast=0.45, heather=0.03)


def cloth(
    name: str, fabric: Fabric, colour: int, pixels: int, stripe: int | None = None
) -> Material:
    """Its picture is grey, unless it has a stripe of a second colour."""
    v, u = (np.indices((192, 192)) + 0.5) / 192
    relief = gaussian_filter(fabric.relief(u, v), 0.7, mode="wrap")
    noise = np.random.default_rng(0).normal(size=relief.shape)
    yarn = gaussian_filter(noise, (1.5, 4.0), mode="wrap")
    grey = lerp(1 - fabric.contrast, 1.0, relief / relief.max())
    grey *= 1 - fabric.heather * (1 + yarn / yarn.std())
    albedo = np.dstack([grey] * 3)
    if stripe is not None:
        band = smoothstep(0.21, 0.19, abs(v - 0.5))[..., None]
        albedo *= lerp(linear(colour), linear(stripe), band)
        colour = 0xFFFFFF

    texels = len(relief) / fabric.tile
    left, up = ((np.roll(relief, 1, a) - np.roll(relief, -1, a)) / 2 for a in (1, 0))
    slopes = fabric.depth * texels * np.dstack([left, -up])
    normals = unit(np.dstack([slopes, np.ones_like(relief)]))
    albedo_map, normal_map = (
        Image.fromarray(picture).resize((pixels, pixels), Image.Resampling.BOX)
        for picture in (
            srgb_bytes(albedo),
            np.round(127.5 + 127 * normals).astype("u1"),
        )
    )
    return Material(name, colour, 0.9, albedo_map, normal_map)
