"""A warmer smile than MakeHuman's, and lips that part as widely as the teeth.

Moves are in millimetres on the left of a face whose mouth has the usual width.
"""

import numpy as np
from scipy.interpolate import CubicSpline, RBFInterpolator
from scipy.spatial import KDTree

import makehuman
from people import Person
from shapes import Array, length, lerp, smoothstep

# Vertices of the base mesh, on the middle line or the left.
UPPER_LIP, LOWER_LIP, CORNER, UNDER_NOSE, CHIN = 523, 520, 7189, 343, 5162
UPPER_LIP_EDGE = [520, 7262, 7179, CORNER]  # The lowest of it, once the lips part.
NASOLABIAL_FOLD = [11673, 11750, 11934, 11866, 11759, 11758, 11757, 11777]
USUAL_HALF_WIDTH = 24.5
# Outwards, up and forwards, in a broad smile with the lips together.
SMILE = {
    CORNER: (6.0, 7.4, -5.8),
    7435: (5.8, 7.0, -4.6),  # Beside the corner.
    7225: (3.6, 2.5, -3.7),  # The parting, half way out.
    UPPER_LIP: (0.0, 1.0, -2.4),
    455: (0.0, 1.0, -2.6),  # The upper lip's edge.
    11943: (3.7, 2.7, -3.5),
    492: (0.0, 1.4, -2.8),  # The lower lip's edge.
    7130: (3.7, 2.6, -3.9),
    724: (0.0, 0.9, -0.9),  # Under the lower lip.
    7599: (3.2, 3.0, -2.6),
    CHIN: (0.0, 0.0, 0.2),
    11778: (0.9, 1.2, -0.4),  # The jaw.
    UNDER_NOSE: (0.0, 0.2, -0.8),
    297: (0.0, 0.0, 0.0),  # The nose's tip, wing and side.
    7099: (1.7, 1.4, -0.9),
    11675: (0.1, 0.8, 0.2),
    11866: (4.6, 5.0, -2.2),  # The fold.
    11762: (2.0, 5.4, 2.8),  # The cheek.
    11894: (4.2, 5.6, -0.4),
    11748: (0.9, 2.2, 1.2),
    11765: (1.4, 2.0, 0.0),
    11786: (3.0, 3.4, -1.4),
}
CHEEK_SWELL = np.array([1.7, 0.6, 2.7])
CORNER_TUCK = np.array([-0.7, -1.0, -0.9])  # Or a smile would end in upturned points.
UPPER_LIP_LIFT = np.array([0.0, 6.5, 0.6])
LOWER_LIP_DROP = np.array([0.0, -6.0, 0.3])
# These two are close to joy and surprise in src/anatomy/face/units.rs.
SMILING = {
    "mouthSmile": 1.0,
    "mouthUpperUp": 0.55,
    "jawOpen": 0.145,
    "cheekSquint": 1.0,
}
OPEN = {"jawOpen": 0.42, "mouthUpperUp": 0.2}


def pulled(points: Array) -> Array:
    """The smoothest field through `SMILE`, fading out before the eyes and ears."""
    marks = points[list(SMILE)]
    moves = np.array(list(SMILE.values()))
    is_paired = marks[:, 0] > 0.1
    field = RBFInterpolator(
        np.vstack([marks, marks[is_paired] * [-1, 1, 1]])[:, :2],
        np.vstack([moves, moves[is_paired] * [-1, 1, 1]]),
    )
    _, y, z = points.T
    _, chin_y, _ = points[CHIN]
    _, _, corner_z = points[CORNER]
    reach = smoothstep(-7.0, -24.0, y) * smoothstep(chin_y - 22, chin_y, y)
    reach *= smoothstep(corner_z - 70, corner_z - 20, z)
    return np.asarray(reach[:, None] * field(points[:, :2]))


def from_fold(points: Array, fold: Array) -> Array:
    """Distances from the line through the places of `NASOLABIAL_FOLD`."""
    path = CubicSpline(np.linspace(0, 1, len(fold)), fold)(np.linspace(0, 1, 120))
    return np.asarray(KDTree(path).query(points)[0])


def crease(positions: Array) -> Array:
    """From 0 to 1: the line that a smile draws. The base mesh's vertices come first."""
    fold = positions[NASOLABIAL_FOLD]
    points = np.column_stack([abs(positions[:, 0]), positions[:, 1:]])
    depth = smoothstep(fold[-1, 1] - 2, fold[3, 1] + 4, points[:, 1])
    return np.asarray(depth * np.exp(-((from_fold(points, fold) / 2.3) ** 2)))


def cheek_swell(points: Array) -> Array:
    """From 0 to 1: the flesh gathers outside the fold from the nose to the mouth."""
    fold = points[NASOLABIAL_FOLD]
    distances = from_fold(points, fold)
    x, y, _ = points.T
    is_outside = x > np.interp(-y, -fold[:, 1], fold[:, 0])
    across = (1 - np.exp(-distances / 4.2)) * smoothstep(42.0, 8.0, distances)
    below_eye = smoothstep(-10.0, -36.0, y)
    off_nose = smoothstep(fold[0, 0] - 1, fold[0, 0] + 7, x)
    above_jaw = smoothstep(fold[-1, 1] - 12, fold[3, 1] + 4, y)
    return np.asarray(is_outside * across * below_eye * off_nose * above_jaw)


def lip_shares(points: Array, jaw_open: Array) -> tuple[Array, Array]:
    """How far each vertex goes with the upper lip, and with the lower."""
    x, y, z = points.T
    corner = points[CORNER]
    across = x / corner[0]
    drop = length(jaw_open) / length(jaw_open[CORNER])
    # The lips touch, so only the way they open tells one from the other.
    upper, lower = smoothstep(1.0, 0.72, drop), smoothstep(1.0, 1.35, drop)
    near = smoothstep(corner[2] - 30, corner[2] - 8, z)
    parting = np.interp(across, [0, 1], [points[UPPER_LIP, 1], corner[1]])
    nose = points[UNDER_NOSE, 1] - points[UPPER_LIP, 1]
    chin = points[CHIN, 1] - points[UPPER_LIP, 1]
    upper *= smoothstep(nose * lerp(1.3, 1.9, across.clip(0, 1)), 1.0, y - parting)
    upper *= smoothstep(1.3, -0.1, across)
    lower *= smoothstep(1.1 * chin, -2.0, y - parting) * smoothstep(1.55, 0.35, across)
    return upper * near, lower * near


def rounding(points: Array, upper: Array, lower: Array) -> Array:
    """What makes an oval of the diamond that MakeHuman's jaw opens."""
    from_corner = length(points - points[CORNER])
    across = points[:, 0] / points[CORNER, 0]
    bulge = smoothstep(-0.05, 0.7, across) * smoothstep(1.3, 0.55, across)
    # Stretched round the sides, the lower lip thins, or its outline would be square.
    parting = lerp(points[UPPER_LIP, 1], points[CORNER, 1], np.minimum(across, 1))
    sag = bulge * smoothstep(12.0, 2.0, parting - points[:, 1])
    moves = np.zeros_like(points)
    # The lips narrow as a whole, and their corners come down towards the middle.
    moves[:, 0] = -10.0 * np.minimum(across, 1) * smoothstep(46.0, 6.0, from_corner)
    moves[:, 1] = upper * (2.6 + 4.0 * bulge) - lower * (2.5 + 6.8 * sag)
    moves[:, 1] -= 4.0 * smoothstep(19.0, 0.0, from_corner)
    return moves


def blunting(points: Array, jaw_open: Array) -> Array:
    """Parted lips meet in a curve that sinks into the cheek, and not in a point."""
    offsets = points - points[CORNER]
    inwards, from_corner = -offsets[:, 0], length(offsets * [1, 1, 0.6])
    side = np.tanh(4 * (1 - length(jaw_open) / length(jaw_open[CORNER])))
    apart = smoothstep(-2.5, 3.0, inwards) * smoothstep(17.0, 3.0, from_corner)
    tip = smoothstep(4.5, 0.0, inwards) * smoothstep(10.0, 2.0, from_corner)
    sunk = smoothstep(11.0, 0.0, from_corner)
    lift = apart * side * np.where(side > 0, 2.0, 2.7)
    return np.column_stack([-1.8 * tip, lift, -2.0 * sunk])


def close_corners(positions: Array, jaw_open: Array) -> None:
    """The lips leave a slit there, which shows the teeth from one side."""
    left = np.column_stack([abs(positions[:, 0]), positions[:, 1:]])
    near = smoothstep(7.5, 2.5, length((left - left[CORNER]) * [0.6, 1.5, 1]))
    drop = length(jaw_open) / length(jaw_open[CORNER])
    positions[:, 1] += 0.85 * makehuman.is_skin() * near * np.tanh(8 * (drop - 1))


def improved(
    person: Person, positions: Array, units: dict[str, Array]
) -> dict[str, Array]:
    size = positions[CORNER, 0] / USUAL_HALF_WIDTH
    points = np.column_stack([abs(positions[:, 0]), positions[:, 1:]])
    upper, lower = lip_shares(points, units["jawOpen"])
    # An older cheek already stands out over the fold.
    swell = np.interp(person.age_years, [25, 50, 75], [1.0, 0.55, 0.3])
    # A small mouth widens the most.
    widening = np.interp(person.age_years, [10, 25, 50], [1.1, 0.95, 0.8])
    both_sides = {
        "mouthSmile": pulled(points) * [widening, person.grin, person.grin]
        + np.outer(swell * cheek_swell(points), CHEEK_SWELL)
        + np.outer(smoothstep(9.0, 0.0, length(points - points[CORNER])), CORNER_TUCK),
        "mouthUpperUp": np.outer(upper, UPPER_LIP_LIFT)
        + blunting(points, units["jawOpen"]),
        "mouthLowerDown": np.outer(lower, LOWER_LIP_DROP),
    }
    is_skin = makehuman.is_skin()
    left = smoothstep(-14.0, 14.0, positions[:, 0])
    sides = [("Left", left * (1 + person.lopsidedness)), ("Right", 1 - left)]
    better = dict(units)
    for name, moves in both_sides.items():
        moves[:, 0] *= np.sign(positions[:, 0])
        for side, share in sides:
            better[name + side] = (size * is_skin * share)[:, None] * moves
    oval = rounding(points, upper, lower) + 0.6 * blunting(points, units["jawOpen"])
    oval[:, 0] *= np.sign(positions[:, 0])
    # MakeHuman's jaw drops as far in a child's small face as in an adult's.
    reach = np.interp(person.age_years, [8, 16], [0.82, 1.0])
    better["jawOpen"] = reach * units["jawOpen"] + (size * is_skin)[:, None] * oval
    # Everyone rests in a slight smile, which a frown has first to undo.
    for side in ("Left", "Right"):
        frown, smile = units[f"mouthFrown{side}"], better[f"mouthSmile{side}"]
        better[f"mouthFrown{side}"] = 0.75 * frown - 0.55 * smile
    return better
