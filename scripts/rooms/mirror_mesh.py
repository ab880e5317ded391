"""Make calibration/mirror-dome.data, a Bourke mesh, by tracing a projector's rays.

Lengths are metres from the dome's centre: x right, y up and z towards its back.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

PATH = Path(__file__).resolve().parents[2] / "calibration" / "mirror-dome.data"
DOME_RADIUS = 2.5
MIRROR_RADIUS = 0.3
MIRROR_CENTRE = np.array([0.0, 0.0, 2.4])
# It faces the mirror, with its picture's lower edge on its axis.
PROJECTOR = np.array([0.0, 0.0, 1.4])
THROW_RATIO = 1.9
ASPECT = 16 / 9
COLUMNS, ROWS = 64, 36


def along_rays(starts: Array, ways: Array, centre: Array, radius: float) -> Array:
    """How far each goes to a sphere, the nearer way and the further. NaN is a miss."""
    middle = np.sum((centre - starts) * ways, axis=-1)
    squared = middle**2 - np.sum((centre - starts) ** 2, axis=-1) + radius**2
    half_chord = np.sqrt(np.where(squared < 0, np.nan, squared))
    return np.stack([middle - half_chord, middle + half_chord])[..., None]


def main() -> None:
    x, y = np.meshgrid(np.linspace(-ASPECT, ASPECT, COLUMNS), np.linspace(-1, 1, ROWS))
    # It faces the back, so the right of its picture is the audience's left.
    ways = np.dstack([-x, y + 1, np.full_like(x, 2 * ASPECT * THROW_RATIO)])
    ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
    to_mirror, _ = along_rays(PROJECTOR, ways, MIRROR_CENTRE, MIRROR_RADIUS)
    on_mirror = PROJECTOR + to_mirror * ways
    normals = (on_mirror - MIRROR_CENTRE) / MIRROR_RADIUS
    onwards = ways - 2 * np.sum(ways * normals, axis=-1, keepdims=True) * normals
    _, to_dome = along_rays(on_mirror, onwards, np.zeros(3), DOME_RADIUS)
    right, up, back = np.moveaxis(on_mirror + to_dome * onwards, -1, 0) / DOME_RADIUS

    from_middle = np.arccos(up) / np.pi / np.hypot(right, back)
    u, v = 0.5 + right * from_middle, 0.5 + back * from_middle
    # The dome is brighter near the mirror, so that part is dimmed to match the rest.
    brightness = np.clip(to_dome[..., 0] / DOME_RADIUS, 0, 1) ** 0.9
    nodes = np.dstack([x, y, u, v, brightness]).reshape(-1, 5)
    nodes[np.isnan(nodes[:, 2]), 2:] = [0, 0, -1]
    np.savetxt(PATH, nodes, "%.4f", header=f"2\n{COLUMNS} {ROWS}", comments="")


if __name__ == "__main__":
    main()
