"""MakeHuman's right hand and forearm, posed by its skeleton, in millimetres.

The wrist is at the origin, the arm runs along +Z, the palm faces -Y and the thumb is
towards -X.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

import makehuman
from figure import is_below, joints_of
from part import used
from shapes import Array, length, lerp, smoothstep, triangulated, unit, vertex_normals
from subdivision import edges_of, incidence, subdivide, subdivide_corners

DIGITS = ["thumb", "index", "middle", "ring", "pinky"]
X, Y, Z = np.eye(3)
THUMBNAIL_FACES = np.array([-0.97, 0.14, 0.2])
# The skeleton's knuckles lie further along the fingers than true ones do.
KNUCKLE_SHIFT = np.array([0.0, 0.0, 9.0])


@dataclass(frozen=True)
class Pose:
    """Turns from MakeHuman's relaxed hand, in degrees."""

    wrist: tuple[float, float]  # Cocked back, and towards the thumb.
    # For each digit: the bend of its three joints, then its swing and its twist.
    digits: list[tuple[float, float, float, float, float]]


@dataclass(frozen=True)
class Hand:
    """A coarse cage that the bones move, and the smooth skin that follows it."""

    cage: Array
    quads: Array
    corner_uvs: Array
    joints: dict[str, Array]
    weights: dict[str, Array]  # How far the cage follows each joint.

    def smoothed(self, values: Array) -> Array:
        """The skin's values, from the cage's."""
        return np.asarray(subdivide(self.quads, len(self.cage)).matrix @ values)

    def triangles(self) -> Array:
        return triangulated(subdivide(self.quads, len(self.cage)).quads)

    def nails(self) -> Array:
        """From 0 to 1, for each of the skin's vertices."""
        mask = makehuman.mask("fingernails")
        uvs = triangulated(subdivide_corners(self.corner_uvs)).reshape(-1, 2)
        columns, rows = (uvs * (len(mask) - 1)).astype(int).T
        corners = self.triangles().ravel()
        return np.bincount(corners, mask[::-1][rows, columns]) / np.bincount(corners)

    def tip(self, digit: str, tilt: float) -> int:
        """The skin's vertex at a digit's end, `tilt` degrees round towards its pad."""
        along = unit(self.joints[f"{digit}_04"] - self.joints[f"{digit}_03"])
        outwards = turn(self.hinge(digit), tilt).apply(along)
        skin = self.smoothed(self.cage)
        is_near = length(skin - self.joints[f"{digit}_04"]) < 14
        return int(np.argmax(np.where(is_near, skin @ outwards, -np.inf)))

    def hinge(self, digit: str) -> Array:
        along = self.joints[f"{digit}_03"] - self.joints[f"{digit}_02"]
        return unit(np.cross(THUMBNAIL_FACES if digit == "thumb" else Y, along))

    def posed(self, pose: Pose) -> Array:
        """The skin. Turning by a share of each angle keeps the joints' volume."""
        turns = {}
        for digit, angles in zip(DIGITS, pose.digits, strict=True):
            first, second, third, swing, twist = angles
            hinge = self.hinge(digit)
            along = unit(self.joints[f"{digit}_02"] - self.joints[f"{digit}_01"])
            back = unit(np.cross(along, hinge))
            turns[f"{digit}_03"] = turn(hinge, third)
            turns[f"{digit}_02"] = turn(hinge, second)
            turns[f"{digit}_01"] = (
                turn(back, swing) * turn(hinge, first) * turn(along, twist)
            )
        turns["hand"] = Rotation.from_euler("xy", pose.wrist, degrees=True)
        cage = self.cage
        for name, whole in turns.items():
            shares = Rotation.from_rotvec(
                np.outer(self.weights[name], whole.as_rotvec())
            )
            cage = self.joints[name] + shares.apply(cage - self.joints[name])
        return self.smoothed(self.relaxed(cage))

    def relaxed(self, cage: Array) -> Array:
        """Evens out the cage where a pose crushes it, as it would fold over there."""
        edges = edges_of(self.quads)
        before, after = (
            length(c[edges[:, 0]] - c[edges[:, 1]]) for c in (self.cage, cage)
        )
        ends = incidence(edges, len(cage))
        counts = ends.sum(axis=0)
        crushed = smoothstep(0.95, 0.7, ends.T @ (after / before) / counts)
        for _ in range(4):
            around = ends.T @ (ends @ cage) / (2 * counts[:, None])
            cage = lerp(cage, around, crushed[:, None])
        return cage

    def normals(self, skin: Array) -> Array:
        return vertex_normals(skin, self.triangles())


def turn(axis: Array, degrees: float) -> Rotation:
    return Rotation.from_rotvec(degrees * axis, degrees=True)


@cache
def right_hand(forearm_mm: float) -> Hand:
    base = makehuman.base_mesh()
    positions = base.positions.copy()
    for sex in ("female", "male"):
        for ancestry in ("african", "asian", "caucasian"):
            positions += makehuman.target(f"{ancestry}-{sex}-young") / 6
    positions += 0.35 * makehuman.target("r-hand-fingers-diameter-incr")
    skeleton = joints_of(positions)
    wrist = skeleton["hand_r"]
    arm = unit(skeleton["lowerarm_r"] - wrist)
    back = unit(np.cross(arm, skeleton["pinky_01_r"] - skeleton["index_01_r"]))
    axes = np.column_stack([np.cross(back, arm), back, arm])
    positions = (positions - wrist) @ axes

    def following(joint: str) -> Array:
        is_moved = [is_below(bone, f"{joint}_r") for bone in skeleton]
        return np.asarray(makehuman.bone_weights()[:, is_moved].sum(axis=1))

    is_inside = (following("lowerarm") > 0.5) & (positions[:, 2] < forearm_mm)
    is_kept = (base.groups == "body") & is_inside[base.quads].any(axis=1)
    vertices, quads = used(base.quads[is_kept])
    cage = positions[vertices]
    cage[:, 2] = np.minimum(cage[:, 2], forearm_mm)

    names = ["hand", *(f"{digit}_0{joint}" for digit in DIGITS for joint in "123")]
    joints = {name: (skeleton[f"{name}_r"] - wrist) @ axes for name in names}
    for number, digit in enumerate(DIGITS, 1):
        end = base.vertices_of(f"joint-r-finger-{number}-4")
        joints[f"{digit}_04"] = positions[end].mean(axis=0)
    for finger in DIGITS[1:]:
        joints[f"{finger}_01"] += KNUCKLE_SHIFT
    weights = {name: following(name)[vertices] for name in names}
    return Hand(cage, quads, base.corner_uvs[is_kept], joints, weights)
