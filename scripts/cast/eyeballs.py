"""Plain balls, which the program replaces with its own."""

import numpy as np
from scipy.spatial.transform import Rotation

from figure import GLOBE_CENTRE, GLOBE_RADIUS, SIDES
from part import Material, Part
from shapes import grid_quads, triangulated

# The left eye's turns about X and Y, in degrees.
TURNS = {
    "eyeLookUp": (-25, 0),
    "eyeLookDown": (30, 0),
    "eyeLookIn": (0, -30),
    "eyeLookOut": (0, 30),
}


def eyeball(sign: int) -> Part:
    up, around = np.meshgrid(
        np.linspace(-1.5, 1.5, 9),
        np.linspace(0, 2 * np.pi, 12, endpoint=False),
        indexing="ij",
    )
    ball = np.stack(
        [np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)], -1
    )
    points = GLOBE_RADIUS * ball.reshape(-1, 3)
    units = {}
    for name, (x, y) in TURNS.items():
        turn = Rotation.from_rotvec([x, sign * y, 0], degrees=True)
        units[name + SIDES[sign]] = turn.apply(points) - points
    return Part(
        f"{SIDES[sign]}Eye",
        Material("eye"),
        points + sign * GLOBE_CENTRE,
        triangulated(grid_quads(*up.shape, wraps=True)),
        units=units,
    )
