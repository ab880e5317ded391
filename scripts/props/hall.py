"""Bake one of the rotunda's twenty bays: assets/textures/hall.webp.

Across is azimuth and down is elevation, from a visitor's eyes at the centre. Places
are rows of metres right, up and forward. The building is a distance field, written in
`x` (from the middle of the nearest bay), `y` (up) and `d` (depth beyond the wall).
"""

from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy import ndimage

Array = NDArray[np.floating]

PATH = Path(__file__).resolve().parents[2] / "assets/textures/hall.webp"
WIDTH, HEIGHT = 384, 2048
RADIUS, BAY, EYES = 26.5, np.pi / 10, 1.6
PIER = RADIUS * BAY / 2
LANDING, BALCONY, SPRING = 0.64, 9.7, 18.0
# The dome's height is a Mercator latitude, in which its coffers are all one shape.
COFFER, COLLARETTE, OCULUS = 0.15, 1.2, 2.05
WARM, AMBER, COOL = (1, 0.68, 0.36), (1, 0.58, 0.25), (0.75, 0.95, 1)
# Each material's colour and its own glow, in the order of `solids`.
MATERIALS = {
    "limestone": ((0.66, 0.62, 0.55), (0, 0, 0)),
    "carving": ((0.76, 0.72, 0.65), (0, 0, 0)),
    "bronze": ((0.16, 0.09, 0.045), (0, 0, 0)),
    "gallery": ((0.5, 0.36, 0.24), (0, 0, 0)),
    "lamp": ((0, 0, 0), (1.7, 1.15, 0.55)),
    "lit glass": ((0.1, 0.1, 0.1), (0.3, 0.17, 0.06)),
    "sky": ((0, 0, 0), (0, 0, 0)),
    "dome": ((0.05, 0.21, 0.3), (0, 0, 0)),
    "gold": ((1, 0.56, 0.17), (0, 0, 0)),
}
# Place (x, y, d), colour and power. Each is mirrored about the bay and about the pier.
LIGHTS = [
    ((3.1, 1.9, -2.0), WARM, 2.1),
    ((3.9, 4.6, -2.6), WARM, 0.65),
    ((1.5, 3.4, 1.0), AMBER, 1.1),
    ((0.0, 4.6, 4.8), AMBER, 0.7),
    ((1.6, 3.0, 10.5), WARM, 2.1),
    ((3.1, 11.5, -0.7), WARM, 1.7),
]


def union(*shapes: Array) -> Array:
    return reduce(np.minimum, shapes)


def common(*shapes: Array) -> Array:
    return reduce(np.maximum, shapes)


def length(*sides: Array) -> Array:
    return np.sqrt(sum(side * side for side in sides))


def within(at: Array, low: float, high: float) -> Array:
    return abs(at - (low + high) / 2) - (high - low) / 2


def repeat(at: Array, period: float) -> Array:
    """The distance to the nearest multiple of a period."""
    return abs(at - period * np.rint(at / period))


def arch(x: Array, y: Array, spring: float) -> Array:
    return length(x, np.maximum(y - spring, 0))


def courses(y: Array, out: Array, *layers: tuple[float, float, float]) -> Array:
    """A moulding, from the bottom, top and projection of each of its layers."""
    return union(*(common(within(y, a, b), out - reach) for a, b, reach in layers))


def column(vector: ArrayLike) -> Array:
    return np.asarray(vector, np.float32)[:, None]


def fold(places: Array) -> tuple[Array, Array, Array]:
    right, y, forward = places
    radius = length(right, forward)
    return repeat(np.arctan2(right, forward), BAY) * radius, y, radius - RADIUS


def lower_storey(x: Array, y: Array, d: Array) -> tuple[Array, ...]:
    opening, side = arch(x, y, 4.9) - 2.1, PIER - x
    door, screen = arch(x, y, 2.9) - 0.95, arch(x, y, 5) - 1.8
    wall = common(within(d, 0, 2.6), -opening, y - BALCONY)
    steps = union(*(common(y - 0.16 * (n + 1), 0.4 * n - 0.3 - d) for n in range(4)))
    shaft = length(side - 0.62, d + 0.3)
    flutes = 0.012 * np.cos(18 * np.arctan2(side - 0.62, d + 0.3))
    bell = 0.37 + 0.45 * np.clip(y - 7.4, 0, 0.7) ** 2
    block = common(side - 1.15, -0.8 - d)
    cornice = union(block + 0.05, abs(d - 1) - 1.25)
    dentils = common(within(y, 9.1, 9.32), cornice - 0.3, repeat(x, 0.347) - 0.09)
    post = repeat(x - 1.364, 2.728)
    baluster = length(repeat(x, 0.303), d + 0.45) - 0.065 - 0.03 * np.sin(8 * y - 2)
    carving = union(
        steps,
        common(shaft - 0.47 + 0.013 * y + flutes, y - 8),
        common(0.8 * (shaft - bell), within(y, 7.4, 8.1)),
        courses(y, shaft, (1.5, 1.64, 0.57), (1.64, 1.78, 0.51), (7.3, 7.4, 0.44)),
        courses(y, block, (0, 0.25, 0.13), (0, 1.4, 0.04), (1.36, 1.5, 0.13)),
        courses(y, cornice, (8.1, 8.5, 0.06), (8.5, 8.6, 0.14), (8.6, 9.3, 0.03)),
        courses(y, cornice, (9.32, 9.5, 0.42), (9.5, BALCONY, 0.55)),
        dentils,
        common(within(opening, -0.02, 0.42), within(d, -0.1, 0.3)),
        common(within(opening, 0.32, 0.46), within(d, -0.18, 0), 4.9 - y),
        common(within(y, 4.62, 4.9), -0.1 - opening, within(d, -0.2, 2.7)),
        common(x - 0.2 - 0.15 * (y - 7), within(y, 6.92, 7.8), within(d, -0.32, 0)),
        common(baluster, within(y, BALCONY, 10.8)),
        common(within(y, 10.7, 10.86), abs(d + 0.45) - 0.16),
        common(post - 0.2, within(y, 9.7, 11.1), abs(d + 0.45) - 0.2),
        common(length(x - 1.95, d - 6.8) - 0.24, y - 5),
        common(within(y, 4.75, 5), 1.6 - x, within(d, 6.4, 7.6)),
        common(within(screen, -0.02, 0.3), within(d, 6.7, 7.6), 5 - y),
        common(within(door, -0.02, 0.25), within(d, 12.8, 13.2)),
        length(length(x, y - 5.5) - 0.6, d - 13) - 0.1,
    )
    gallery = union(
        common(within(d, 13, 13.6), -door),
        common(within(d, 7, 7.5), -screen),
        common(8.4 - y, 2.5 - d),
        courses(y, 13 - d, (4.3, 4.5, 0.15)),
    )
    glazing = union(repeat(x, 0.47) - 0.03, repeat(y - 2.9, 0.5) - 0.025, y - 1.4)
    rail = y - np.clip(1.1 + 0.4 * d, 1, 1.65)
    bronze = union(
        common(length(x - 1.3, rail) - 0.035, within(d, -0.3, 2)),
        common(length(x - 1.3, repeat(d + 0.25, 1.1)) - 0.028, rail, within(d, -1, 2)),
        common(side - 0.95, within(y, 0.4, 0.5), within(d, -1.45, -0.95)),
        common(side - 0.95, within(y, 0.6, 0.95), within(d, -1.02, -0.9)),
        common(abs(side - 0.8) - 0.04, y - 0.45, within(d, -1.4, -0.95)),
        common(length(x, d - 3) - 0.02, within(y, 6.3, 8.5)),
        common(within(d, 13.3, 13.4), glazing),
    )
    lamp = union(length(post, y - 11.3, d + 0.45), length(x, y - 6.2, d - 3)) - 0.16
    glass = common(13.5 - d, y - 8)
    return wall, carving, union(bronze, y), common(gallery, y - 9.6), lamp, glass


def upper_storey(x: Array, y: Array, d: Array) -> tuple[Array, ...]:
    window = common(arch(repeat(x - 1.25, 2.5), y, 15.3) - 0.85, x - 2.1)
    wall = common(within(d, 0.8, 1.6), -window, within(y, 9.6, 19))
    pilaster = common(abs(PIER - x - 0.62) - 0.36, 0.5 - d, d - 1)
    ring = abs(d - 1) - 0.4
    carving = union(
        courses(y, pilaster, (9.7, 16.7, 0), (16.2, 16.3, 0.06), (16.5, 16.8, 0.12)),
        common(within(window, -0.02, 0.2), within(d, 0.68, 1), 9.7 - y),
        courses(y, ring, (16.8, 17.5, 0.12), (17.5, 17.7, 0.6), (17.7, 17.9, 0.75)),
        common(within(y, 17.2, 17.5), ring - 0.5, repeat(x, 0.69) - 0.13),
    )
    bars = union(abs(x - 1.25), repeat(y - 15.3, 0.95)) - 0.03
    return wall, carving, common(bars, within(d, 1.3, 1.4), within(y, 9.7, 17))


def dome(x: Array, y: Array, d: Array) -> tuple[Array, Array]:
    radius = d + RADIUS + 1e-3
    up = np.arcsinh((y - SPRING) / radius)
    out, turn = length(radius, y - SPRING) - RADIUS - 0.3, x / radius
    rib, hoop = repeat(turn + BAY / 2, BAY / 2), repeat(up, COFFER)
    inset, size = union(rib, hoop, COLLARETTE - up) * RADIUS, radius / RADIUS
    sunk = sum((inset - edge).clip(0, 0.12) for edge in (0.4, 0.8, 1.2)) * size
    rim = (up - OCULUS) * radius
    shell = common(0.5 * (2 * sunk - out), rim, SPRING - 0.3 - y)
    # Within the collarette the ribs fan out and cross, as an iris's fibres do.
    sway = BAY / 4 * (1 - np.cos((up - COLLARETTE) / (OCULUS - COLLARETTE) * np.pi))
    fibre = union(*(repeat(turn + way * sway, BAY / 2) for way in (-1, 0, 1)))
    boss = length(length(BAY / 4 - rib, COFFER / 2 - hoop) * radius, out - 0.7 * size)
    gold = union(
        length((BAY / 2 - turn) * radius, out) - 0.05 - 0.11 * size,
        length(np.where(up > COLLARETTE, fibre, rib) * radius, out) - 0.045,
        length((up - COLLARETTE) * radius, out) - 0.1,
        length(rim + 0.7, out) - 0.07,
        common(boss - 0.17 * size, up - COLLARETTE),
    )
    return shell, union(common(gold, rim, SPRING - y), length(rim, out) - 0.22)


def solids(places: Array) -> list[Array]:
    """The distance to each material. Parts far above or below are left unworked."""
    x, y, d = fold(places)
    far = np.full_like(x, 0.9)
    low = lower_storey(x, y, d) if y.min() < 12.5 else (far,) * 6
    high = upper_storey(x, y, d) if y.min() < 20 and y.max() > 8.5 else (far,) * 3
    vault = dome(x, y, d) if y.max() > 16.5 else (far,) * 2
    sky = union(common(1.5 - d, 9.7 - y), 46 - y)
    return [*map(union, low[:3], high), *low[3:], sky, *vault]


def distance(places: Array) -> Array:
    return union(*solids(places))


def march(rays: Array) -> Array:
    places = column((0, EYES, 0)) + 24 * rays
    going = np.arange(rays.shape[1])
    for _ in range(160):
        gap = distance(places[:, going])
        places[:, going] += 0.9 * gap * rays[:, going]
        if not len(going := going[gap > 0.002]):
            break
    return places


def lamplight(places: Array, normals: Array, source: Array) -> Array:
    """What arrives from a source, by inverse square and with a soft shadow."""
    reach = length(*(source - places))
    towards = (source - places) / reach
    clear = np.ones_like(reach)
    for share in np.linspace(0.08, 0.93, 28, dtype=np.float32) ** 2:
        gap = distance(places + 0.03 * normals + towards * reach * share)
        clear = np.minimum(clear, 0.5 + 9 * gap / (reach * share).clip(0, 4))
    facing = (normals * towards).sum(0).clip(0)
    return clear.clip(0) ** 2 * facing / (reach**2 + 2)


def illuminate(places: Array, normals: Array) -> Array:
    _, y, d = fold(places)
    outward = places * column((1, 0, 1)) / (d + RADIUS + 1e-3)
    gaps = [distance(places + normals * step) / step for step in (0.08, 0.2, 0.45, 0.9)]
    open_air = np.clip(gaps, 0, 1).mean(0)
    # Bounce: warm from the lit stone below, and blue from the dome.
    below = 0.5 - 0.5 * normals[1]
    light = column(WARM) * 0.06 * below + column((0.022, 0.038, 0.06)) * (1 - below)
    light *= open_air**2
    if y.min() < SPRING:
        for (x, height, depth), colour, power in LIGHTS:
            for across in (x, -x, 2 * PIER - x):
                turn, radius = across / (RADIUS + depth), RADIUS + depth
                source = column((radius * np.sin(turn), height, radius * np.cos(turn)))
                light += column(colour) * power * lamplight(places, normals, source)
    # Ring lights above the cornice and about the oculus wash the dome.
    for radius, height, power in ((21, 18.5, 8), (9, 22, 15), (6.5, 38.5, 3.6)):
        towards = outward * radius + column((0, height, 0)) - places
        reach = length(*towards)
        wash = (normals * towards).sum(0).clip(0) / reach**2.5 * power
        light += column(COOL) * wash * open_air * (y - SPRING + 0.1).clip(0, 1)
    return light


def shade(rays: Array) -> Array:
    places = march(rays)
    corners = map(column, ((1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1)))
    normals = np.sum([k * distance(places + 0.006 * k) for k in corners], axis=0)
    normals /= length(*normals) + 1e-9
    material = np.argmin(solids(places), axis=0)
    name = np.array(list(MATERIALS))[material]
    colour, glow = np.array(list(MATERIALS.values()))[material].transpose(1, 2, 0)
    x, y, d = fold(places)
    course = np.rint(y / 0.58)
    along = x + 0.65 * (course % 2)
    joint = union(repeat(y + 0.29, 0.58), repeat(along + 0.65, 1.3)) < 0.014
    tones = np.random.default_rng(2).uniform(0.84, 1.05, (99, 9))
    tone = tones[course.astype(int), np.rint(along / 1.3).astype(int)]
    colour *= np.where(name == "limestone", tone * (1 - 0.4 * joint), 1)
    # Each step into a coffer is painted a deeper blue.
    sunk = (length(d + RADIUS, y - SPRING) - RADIUS - 0.3) * RADIUS / (d + RADIUS + 1)
    colour *= np.where(name == "dome", np.exp(-sunk * column((1.6, 1.5, 0.9))), 1)
    dusk = np.exp((11 - y) / 3.2).clip(0, 1)
    sky = column((0.002, 0.004, 0.016)) + column((0.02, 0.08, 0.26)) * dusk
    return colour * illuminate(places, normals) + np.where(name == "sky", sky, glow)


def render(samples: float) -> Array:
    """Linear light, at so many samples along each side of a pixel."""
    columns, rows = int(WIDTH * samples / 2), int(HEIGHT * samples)
    azimuth = np.tile((np.arange(columns) + 0.5) / columns * BAY / 2, rows)
    elevation = np.radians(90 - (np.arange(rows) + 0.5) / rows * 94).repeat(columns)
    level = np.cos(elevation)
    sight = [level * np.sin(azimuth), np.sin(elevation), level * np.cos(azimuth)]
    rays = np.array(sight, np.float32)
    # Strips fit in the processor's cache, and each meets only part of the building.
    strips = np.array_split(rays, rays.shape[1] // 12000, axis=1)
    half = np.hstack([shade(strip) for strip in strips]).T.reshape(rows, columns, 3)
    return np.hstack([half[:, ::-1], half])


def develop(light: Array) -> Image.Image:
    spread = len(light) / HEIGHT * 9
    out, turn = np.indices(light.shape[:2]) / np.reshape(light.shape[:2], (2, 1, 1))
    out *= 94 / 8.6  # As a share of the oculus's radius.
    # Stars are few and faint, since each is seen twenty times round the zenith.
    for area, at, glow in np.random.default_rng(5).uniform(0.04, 0.96, (9, 3)):
        gap = length(out - area**0.5, repeat(turn - at, 1) * BAY * out)
        light[gap < 0.006] += 0.02 + 0.3 * glow**3
    halo = ndimage.gaussian_filter(light * (light[..., :1] > 1), (spread, spread, 0))
    levels = 255 * (1 - np.exp(-light - 0.35 * halo)) ** (1 / 2.2)
    picture = Image.fromarray(levels.round().astype(np.uint8))
    return picture.resize((WIDTH, HEIGHT), Image.Resampling.HAMMING)


def paint_hall() -> None:
    develop(render(2)).save(PATH, quality=92, method=6)
    print(f"{PATH.name}: {PATH.stat().st_size} bytes")
