"""Paint the landscape outside the room-sized eye: assets/textures/meadow.webp.

The picture is an orthographic view of the forward hemisphere. Solid things are swarms
of points, in metres right, up and forward from the viewer's feet.
"""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from meadow_sky import HAZE, SIZE, Array, backdrop, mix, noise

PATH = Path(__file__).resolve().parents[2] / "assets/textures/meadow.webp"
EYE = np.array([0, 1.5, 0])
SUN = np.array([0.62, 0.72, -0.31])
SUNLIGHT, SKYLIGHT = np.array([1.25, 1.12, 0.86]), np.array([0.3, 0.38, 0.5])
TREE, COTTAGE = np.array([-4.1, 0, 19.3]), np.array([14.0, 0, 100])
Swarm = tuple[Array, Array]  # Places, and their colours.


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def light(normals: Array, sun: ArrayLike = 1, sky: ArrayLike = 1) -> Array:
    direct = np.clip(normals @ SUN, 0, 1) * sun
    return direct[..., None] * SUNLIGHT + np.asarray(sky)[..., None] * SKYLIGHT


def daylight(places: Array, leaves: Array, towards: Array, leaf: float) -> Array:
    """The share of light from a direction that gets through leaves of a given area."""
    cells, corner = 90, leaves.mean(0) - towards / towards[1] * leaves[:, 1].mean()

    def sheared(points: Array) -> Array:
        flat = points - corner - towards / towards[1] * points[:, 1:2]
        return flat / np.ptp(leaves, axis=0).max() / 2 + points * (0, 0.09, 0)

    bounds = [(-0.5, 0.5), (0, 1), (-0.5, 0.5)]
    counts = np.histogramdd(sheared(leaves), cells, bounds)[0]
    above = counts[:, ::-1].cumsum(1)[:, ::-1] - counts
    at = (sheared(places) + (0.5, 0, 0.5)).T * cells + [[-0.5], [0.3], [-0.5]]
    cell = 2 * np.ptp(leaves, axis=0).max() / cells
    return np.exp(-leaf / cell**2 * ndimage.map_coordinates(above, at, order=1))


def foliage(random: Generator, tips: Array, radius: float, count: int) -> Swarm:
    """Sprays of leaves about the tips of branches, shading one another."""
    outward = unit(random.normal(size=(len(tips), count, 3)) + (0, 0.35, 0))
    reach = random.uniform(0.6, 1.2, (len(tips), 1, 1)) * radius * (1, 0.62, 1)
    reach = reach * random.normal(0.85, 0.2, (len(tips), count, 1))
    places = (tips[:, None] + outward * reach).reshape(-1, 3)
    normals = unit(outward.reshape(-1, 3) + random.normal(0, 0.5, places.shape) + SUN)
    sun = daylight(places, places, SUN, 2.2 * radius**2 / count)
    sky = daylight(places, places, np.array([0, 1, -0.8]), 1.6 * radius**2 / count)
    green = mix(
        (0.055, 0.125, 0.022), (0.27, 0.33, 0.04), sun * random.random(len(sun))
    )
    colours = green * light(normals, 1.35 * sun, 0.35 + 0.9 * sky)
    blade = random.normal(0, radius / 36, (6, *places.shape))
    return (places + blade).reshape(-1, 3), np.tile(colours, (6, 1))


def tree(random: Generator) -> list[Swarm]:
    """An oak, whose crown comes first in the list."""
    dome = unit(random.normal(size=(340, 3)) + (0, 0.25, 0))
    dome[:, 1] *= np.where(dome[:, 1] < 0, 0.42, 1)
    boughs = 0.92 + 0.085 * noise(*dome.T * 1.4) - 0.4 * random.random(len(dome)) ** 3
    tips = dome * boughs[:, None] * (2.4, 3.2, 2.4) + (0, 3.3, 0)
    swarms = [foliage(random, TREE + tips, 0.4, 240)]
    for tip in tips[::24]:
        along = random.random((30000, 1))
        # Every limb starts as the trunk, and bends away from it.
        spread = np.clip((along - 0.3) / 0.7, 0, 1) ** 1.3
        axis = tip * np.hstack([spread, along, spread])
        axis += (0.03 + 0.12 * spread) * np.sin(along * 11 + spread * tip * 3)
        normals = unit(random.normal(size=axis.shape) * (1, 0.4, 1))
        girth = 0.27 * (1 - along) ** 1.5 + 0.012 + 0.14 * np.exp(-along * 16)
        places = TREE + axis + normals * girth
        grain = noise(places[:, 0] * 14, places[:, 1] * 2)
        bark = mix((0.07, 0.055, 0.03), (0.27, 0.21, 0.12), 0.5 + 0.3 * grain)
        sun = np.clip(1.35 - places[:, 1] / 2.2, 0.1, 1)
        swarms.append((places, bark * light(normals, sun, 0.65)))
    return swarms


def cottage(random: Generator) -> list[Swarm]:
    """Whitewashed and tiled, and turned to show a sunny front and a shaded gable."""
    turn = np.array([[0.87, 0, 0.5], [0, 1, 0], [-0.5, 0, 0.87]])
    swarms: list[Swarm] = []

    def panel(corner: ArrayLike, along: ArrayLike, up: ArrayLike, hue: Array) -> None:
        sides = np.array([along, up])
        local = corner + random.random((40000, 2)) @ sides
        x, y, z = local.T
        eaves = 1 - 0.8 * (hue is white) * ((y > 2.45) & (y < 3.1))
        colours = hue * light(unit(np.cross(*sides[::-1])) @ turn, eaves, 1.25)
        colours *= np.exp((0.2 if hue is red else 0.05) * noise(x + z, y * 2))[:, None]
        keep = (hue is not white) | (y < 5.5 - abs(z))
        swarms.append((COTTAGE + local[keep] @ turn, colours[keep]))

    white, red = np.array([0.92, 0.86, 0.76]), np.array([0.37, 0.062, 0.026])
    glass, door = np.array([0.03, 0.045, 0.06]), np.array([0.04, 0.12, 0.12])
    panel((-3.6, 0, -2.4), (7.2, 0, 0), (0, 3.1, 0), white)
    panel((-3.6, 0, 2.4), (0, 0, -4.8), (0, 5.5, 0), white)
    panel((-3.9, 2.85, -2.8), (7.8, 0, 0), (0, 2.8, 2.8), red)
    panel((-3.9, 2.85, 2.8), (7.8, 0, 0), (0, 2.8, -2.8), red * 0.4)
    panel((1.9, 5.2, -0.4), (0.8, 0, 0), (0, 1.3, 0), white * 0.7)
    panel((1.9, 5.2, 0.3), (0, 0, -0.7), (0, 1.3, 0), white * 0.7)
    panel((-0.5, 0, -2.5), (1, 0, 0), (0, 2.1, 0), door)
    for left in (-2.7, 1.6):
        panel((left, 1, -2.5), (1.1, 0, 0), (0, 1.1, 0), glass)
    for sill in (1, 3.3):
        panel((-3.7, sill, 0.45), (0, 0, -0.9), (0, 1, 0), glass)
    return swarms


def copses(random: Generator) -> list[Swarm]:
    """Far trees for scale, clear of the middle and of the plain stretch to its right."""
    places = [(9.7, 125, 4.6), (6.3, 130, 2.8), (5.4, 99, 0.9), (10.3, 95, 0.8)]
    places += [(7, 94, 0.5), (7.6, 94, 0.4), (9.6, 95, 0.45)]
    for first, last, count in ((-70, -17, 70), (23, 70, 50), (-17, -6, 12)):
        places += random.uniform((first, 190, 1), (last, 420, 4), (count, 3)).tolist()
    swarms = []
    for bearing, distance, size in places:
        angle = np.radians(bearing)
        foot = distance * np.array([np.sin(angle), 0, np.cos(angle)])
        tips = size * (0.7 * unit(random.normal(size=(30, 3))) + (0, 0.7, 0))
        swarms.append(foliage(random, foot + tips, size * 0.4, 120))
    return swarms


def turf(places: Array, crown: Array) -> tuple[Array, Array]:
    """The sunlit or shaded colour of the ground, and how much of it is footpath."""
    x, _, z = places.T
    patches = 0.2 * noise(x / 9, z / 12) + 0.15 * noise(x * 1.3, z * 1.1)
    dry = 0.3 + patches + 0.5 * (1 - np.exp(-z / 22))
    colour = mix((0.1, 0.2, 0.028), (0.37, 0.43, 0.08), dry)
    middle = 0.135 * z + 0.9 * np.sin(2.6 * np.log(z + 1) - 4.4) * np.sqrt(z / 14)
    edge = 0.22 - abs(x - middle) + 0.04 * noise(x * 3, z * 2)
    path = np.clip(edge * 9, 0, 1) * (z < COTTAGE[2])
    earth = mix(
        (0.42, 0.34, 0.17), (0.62, 0.54, 0.33), 0.5 + 0.3 * noise(x * 19, z * 9)
    )
    sun = daylight(places, crown, SUN, 0.0005)
    sun *= np.hypot((x - COTTAGE[0] + 3) / 5.5, (z - COTTAGE[2]) / 9) > 1
    return mix(colour, earth, path) * mix((0.17, 0.25, 0.42), (1, 1, 1), sun), path


def ground(right: Array, up: Array) -> Array:
    """Where these lines of sight meet the grass; outside the circle, as at its edge."""
    forward = np.sqrt(np.clip(1 - right**2 - up**2, 1e-4, 1))
    sight = np.stack([right, up, forward], -1).reshape(-1, 3)
    return (EYE - sight * EYE[1] / sight[:, 1:2]) * (1, 0, 1)


def plants(random: Generator, crown: Array) -> list[Swarm]:
    """Grass and flowers, sown evenly over the picture rather than the ground."""
    roots = ground(*random.uniform((-1, -1), (1, -0.02), (260000, 2)).T)
    colours, path = turf(roots, crown)
    roots, colours = roots[path < 0.4], colours[path < 0.4]
    tufts = noise(roots[:, 0] * 3, roots[:, 2] * 3)[:, None]
    height = random.uniform(0.04, 0.12, tufts.shape) * np.exp(0.35 * tufts)
    lean = random.normal((0.15, 0, 0), (0.45, 0, 0.45), roots.shape)
    colours *= np.exp(random.normal(0, 0.24, tufts.shape) * (1.2, 1, 1))
    swarms = [
        (roots + height * along * (lean * along + (0, 1, 0)), colours * (0.6 + along))
        for along in np.linspace(0, 0.9, 36)
    ]
    daisy, buttercup, poppy = (0.95, 0.95, 0.9), (0.95, 0.7, 0.02), (0.8, 0.04, 0.02)
    kinds = [(daisy, 0.016, 0.08), (buttercup, 0.012, 0.11), (poppy, 0.021, 0.01)]
    for index, (petal, radius, share) in enumerate(kinds):
        x, _, z = roots.T
        drift = np.clip(noise(x * 0.7 + 5 * index, z * 0.5) - 0.25, 0.015, 1)
        chosen = random.random(len(x)) < share * drift * np.interp(
            z, (1, 6, 20), (0, 1, 0)
        )
        heads = roots[chosen] + random.uniform(0.11, 0.2, (chosen.sum(), 1)) * (0, 1, 0)
        disc = unit(random.normal(size=(len(heads), 400, 3))) * (1, 0.25, 1)
        disc[..., 1] += disc[..., 2] * random.uniform(0, 0.6, (len(heads), 1))
        heart = (0.05, 0.02, 0.02) if petal is poppy else (0.9, 0.55, 0.02)
        hues = mix(heart, petal, 8 * np.hypot(disc[..., 0], disc[..., 2]) - 2.5)
        hues *= 0.88 + 0.16 * disc[..., :1]
        disc *= radius * random.uniform(0.6, 1.15, (len(heads), 1, 1))
        swarms.append(((heads[:, None] + disc).reshape(-1, 3), hues.reshape(-1, 3)))
    return swarms


def hazy(places: Array, colours: Array) -> Array:
    return mix(colours, HAZE, 0.16 * np.tanh(np.linalg.norm(places, axis=1) / 330))


def draw(picture: Array, swarms: list[Swarm]) -> None:
    depths = np.full((SIZE, SIZE), np.inf)
    for places, colours in swarms:
        depth = np.linalg.norm(places - EYE, axis=1)
        sight = (places - EYE)[:, :2] / depth[:, None]
        column, row = ((1 + sight * (1, -1)) * (SIZE / 2 - 1e-3)).astype(int).T
        np.minimum.at(depths, (row, column), depth)
        front = depth == depths[row, column]
        picture[row[front], column[front]] = hazy(places[front], colours[front])


def paint_meadow() -> None:
    sky_random, tree_random, random = np.random.default_rng(4).spawn(3)
    steps = (np.arange(SIZE) + 0.5) / SIZE * 2 - 1
    right, up = np.meshgrid(steps, -steps)
    radius = np.hypot(right, up)
    right, up = right / np.maximum(radius, 1), up / np.maximum(radius, 1)
    half = SIZE // 2
    oak = tree(tree_random)
    floor = ground(right[half:], up[half:])
    grass = hazy(floor, turf(floor, oak[0][0])[0]).reshape(half, SIZE, 3)
    picture = np.vstack([backdrop(sky_random, right[:half], up[:half]), grass])
    draw(picture, oak + cottage(random) + copses(random) + plants(random, oak[0][0]))
    # Softening what nobody looks at leaves the file's bytes for the middle.
    for start, blur in ((0.48, 2), (0.65, 4), (0.88, 12)):
        soft = ndimage.gaussian_filter(picture, (blur, blur, 0))
        picture = mix(picture, soft, (radius - start) / 0.12)
    # The corners repeat the circle's edge, so that filtering finds no seam there.
    row, column = ((SIZE - 1) / 2 * (1 + np.array([-up, right]))).astype(int)
    picture = mix(picture, picture[row, column], (radius - 1) * SIZE)
    picture = picture.reshape(half, 2, half, 2, 3).mean((1, 3))
    levels = np.round(255 * np.clip(picture, 0, 1) ** (1 / 2.2)).astype(np.uint8)
    Image.fromarray(levels).save(PATH, quality=87, method=6)
    print(f"{PATH.name}: {PATH.stat().st_size} bytes")
