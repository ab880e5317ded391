"""Patterns that fill space, so that they run on across the picture's seams."""

import numpy as np
from numba import njit
from scipy.interpolate import CubicSpline
from scipy.ndimage import map_coordinates
from scipy.spatial.transform import Rotation

from shapes import Array

# A lattice shows less when it is askew to the face.
ASKEW = Rotation.from_rotvec([0.5, 0.7, 0.3]).as_matrix()
RANDOM = np.random.default_rng(1).random((32, 32, 32, 5), np.float32)
NOISE_DEVIATION = 0.185
NEGLIGIBLE = 0.002


@njit(cache=True, fastmath=True, inline="always")
def in_lattice(points: Array, index: int, lattice: Array, axis: int) -> float:
    place: float = lattice[3, axis] + points[index, 0] * lattice[0, axis]
    place += points[index, 1] * lattice[1, axis] + points[index, 2] * lattice[2, axis]
    return place


@njit(cache=True, fastmath=True)
def lattice_noise(points: Array, gains: Array, lattice: Array, random: Array) -> Array:
    values = np.zeros(len(points), np.float32)
    for index in range(len(points)):
        if gains[index] < NEGLIGIBLE:
            continue
        x = in_lattice(points, index, lattice, 0)
        y = in_lattice(points, index, lattice, 1)
        z = in_lattice(points, index, lattice, 2)
        i, j, k = int(x), int(y), int(z)
        u, v, w = x - i, y - j, z - k
        u, v, w = u * u * (3 - 2 * u), v * v * (3 - 2 * v), w * w * (3 - 2 * w)
        total = 0.0
        for corner in range(8):
            a, b, c = corner & 1, corner >> 1 & 1, corner >> 2
            weight = (u if a else 1 - u) * (v if b else 1 - v) * (w if c else 1 - w)
            total += weight * random[i + a & 31, j + b & 31, k + c & 31, 0]
        values[index] = gains[index] * (total - 0.5) / NOISE_DEVIATION
    return values


@njit(cache=True, fastmath=True)
def lattice_spots(
    points: Array, chances: Array, lattice: Array, random: Array
) -> Array:
    values = np.zeros(len(points), np.float32)
    for index in range(len(points)):
        if chances[index] < NEGLIGIBLE:
            continue
        x = in_lattice(points, index, lattice, 0)
        y = in_lattice(points, index, lattice, 1)
        z = in_lattice(points, index, lattice, 2)
        for corner in range(8):
            i = int(x - 0.5) + (corner & 1)
            j = int(y - 0.5) + (corner >> 1 & 1)
            k = int(z - 0.5) + (corner >> 2)
            cell = random[i & 31, j & 31, k & 31]
            if cell[4] < chances[index]:
                squared = (i + cell[0] - x) ** 2 + (j + cell[1] - y) ** 2
                squared += (k + cell[2] - z) ** 2
                inside = 1 - squared / (0.275 + 0.225 * cell[3]) ** 2
                strength = np.sqrt(1 - cell[4] / chances[index])
                values[index] += strength * min(max(2.4 * inside, 0.0), 1.0)
    return values


def lattice_of(spacing: float, seed: int) -> Array:
    """The rows of an affine map, into a space where every coordinate is positive."""
    shift = np.random.default_rng(seed).uniform(3000, 3032, 3)
    return np.vstack([ASKEW / spacing, shift])


def noise(points: Array, size: float, seed: int, gain: Array | float = 1.0) -> Array:
    """Blotches about `size` across, with a mean of 0 and a deviation of `gain`."""
    gains = np.full(len(points), gain, np.float32)
    return lattice_noise(points, gains, lattice_of(size, seed), RANDOM)


def spots(points: Array, radius: float, chances: Array, seed: int) -> Array:
    """Round spots of up to `radius` and of varied strength, which crowd at chance 1."""
    return lattice_spots(points, chances, lattice_of(2 * radius, seed), RANDOM)


@njit(cache=True, fastmath=True)
def bell(points: Array, centre: Array, radii: Array) -> Array:
    values = np.empty(len(points), np.float32)
    across, up, forwards = 1 / radii
    for index in range(len(points)):
        squared = ((abs(points[index, 0]) - centre[0]) * across) ** 2
        squared += ((points[index, 1] - centre[1]) * up) ** 2
        squared += ((points[index, 2] - centre[2]) * forwards) ** 2
        values[index] = max(1 - squared / 8.5, 0.0) ** 8
    return values


def patch(points: Array, centre: Array | list[float], *radii: float) -> Array:
    """A soft patch on the left of the face, and its mirror image."""
    return bell(points, np.array(centre, float), np.array(radii, float))


@njit(cache=True, fastmath=True)
def stamp(picture: Array, points: Array, radii: Array, strengths: Array) -> None:
    for index in range(len(points)):
        x, y, reach = points[index, 0], points[index, 1], 2.3 * radii[index]
        for row in range(max(int(y - reach), 0), min(int(y + reach) + 2, len(picture))):
            last = min(int(x + reach) + 2, picture.shape[1])
            for column in range(max(int(x - reach), 0), last):
                squared = ((column - x) ** 2 + (row - y) ** 2) / radii[index] ** 2
                picture[row, column] += strengths[index] * np.exp(-squared)


class Sketch:
    """A flat sheet to draw soft strokes on, in millimetres from its middle."""

    SIDE, PIXELS_PER_MM = 260, 7

    def __init__(self) -> None:
        self.picture = np.zeros((self.SIDE * self.PIXELS_PER_MM,) * 2, np.float32)

    def in_pixels(self, points: Array) -> Array:
        return (points + self.SIDE / 2) * self.PIXELS_PER_MM

    def stroke(self, through: Array, radius: float, strength: float) -> None:
        """A smooth curve that fades at both ends."""
        extent = np.linalg.norm(np.diff(through, axis=0), axis=1).sum()
        along = np.linspace(0, 1, int(2 * extent / radius) + 3)
        points = CubicSpline(np.linspace(0, 1, len(through)), through)(along)
        taper = np.sqrt(4 * along * (1 - along))
        radii = radius * self.PIXELS_PER_MM * (0.6 + 0.4 * taper)
        overlap = 2 * np.sqrt(np.pi)
        stamp(self.picture, self.in_pixels(points), radii, strength / overlap * taper)

    def at(self, points: Array) -> Array:
        columns, rows = self.in_pixels(points).T
        return np.asarray(map_coordinates(self.picture, [rows, columns], order=1))
