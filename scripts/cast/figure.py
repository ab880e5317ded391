"""A person's whole figure and skeleton, in millimetres in the head frame.

That frame has +X to the person's left, +Y up and +Z forward, and the globes' centres
at (±31.5, 0, 0).
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

import brow_units
import makehuman
import smile
from people import Person
from shapes import Array, length, smoothstep, unit

GLOBE_CENTRE = np.array([31.5, 0.0, 0.0])
GLOBE_RADIUS = 12.0
SIDES = {1: "Left", -1: "Right"}  # By the sign of x.
# From the centre of MakeHuman's oversized eyeball to that of a true one in its place.
GLOBE_SHIFT = np.array([0.0, -0.8, 3.2])
AGES_YEARS = {"baby": 1, "child": 11, "young": 25, "old": 90}
WEIGHTS = {"minweight": 0.0, "averageweight": 0.5, "maxweight": 1.0}
HANGING_ARM = unit(np.array([0.2, -1.0, 0.0]))


@dataclass(frozen=True)
class Figure:
    """Its vertices are those of `makehuman.base_mesh()`."""

    person: Person
    positions: Array
    units: dict[str, Array]
    joints: dict[str, Array]  # Where each bone starts.

    def group(self, name: str) -> Array:
        return self.positions[makehuman.base_mesh().vertices_of(name)]


def shares(value: float, steps: dict[str, float] | dict[str, int]) -> dict[str, float]:
    """The weights of the two steps that a value lies between."""
    places = list(steps.values())
    weights = [np.interp(value, places, row) for row in np.eye(len(steps))]
    return {name: float(weight) for name, weight in zip(steps, weights) if weight}


def shaped(person: Person) -> Array:
    amounts = dict(person.features)
    for sex, by_sex in shares(person.maleness, {"female": 0, "male": 1}).items():
        for age, by_age in shares(person.age_years, AGES_YEARS).items():
            for ancestry, share in person.ancestry.items():
                amounts[f"{ancestry}-{sex}-{age}"] = by_sex * by_age * share
            for weight, share in shares(person.weight, WEIGHTS).items():
                name = f"universal-{sex}-{age}-averagemuscle-{weight}"
                amounts[name] = by_sex * by_age * share
    positions = makehuman.base_mesh().positions.copy()
    for name, amount in amounts.items():
        positions += amount * makehuman.target(name)
    return positions


def joints_of(positions: Array) -> dict[str, Array]:
    joints = {}
    for name, bone in makehuman.bones().items():
        head = bone["head"]
        if head["strategy"] == "CUBE":
            vertices = makehuman.base_mesh().vertices_of(head["cube_name"])
        else:
            vertices = np.array(head.get("vertex_indices") or [head["vertex_index"]])
        joints[name] = positions[vertices].mean(axis=0)
    return joints


def is_below(bone: str, ancestor: str) -> bool:
    parent = makehuman.bones()[bone]["parent"]
    return bone == ancestor or (bool(parent) and is_below(parent, ancestor))


def lower_arms(positions: Array, joints: dict[str, Array]) -> None:
    for side, sign in [("l", 1), ("r", -1)]:
        shoulder = joints[f"upperarm_{side}"]
        arm = joints[f"lowerarm_{side}"] - shoulder
        turn, _ = Rotation.align_vectors(HANGING_ARM * [sign, 1, 1], unit(arm))
        in_arm = [is_below(bone, f"upperarm_{side}") for bone in joints]
        weights = makehuman.bone_weights()[:, in_arm].sum(axis=1, keepdims=True)
        positions += weights * (shoulder + turn.apply(positions - shoulder) - positions)
        for bone in np.array(list(joints))[in_arm]:
            joints[bone] = shoulder + turn.apply(joints[bone] - shoulder)


def round_earlobes(positions: Array) -> None:
    """MakeHuman's end in a flat edge, seen from in front."""
    pull = length(makehuman.target("ear-lobe-incr"))
    left = np.column_stack([abs(positions[:, 0]), positions[:, 1:]])
    lobe = left[pull > 0.5 * pull.max()]
    inner, bottom, _ = lobe.min(axis=0)
    near = smoothstep(30, 16, length(left - lobe.mean(axis=0)))
    low = smoothstep(bottom + 20, bottom, left[:, 1]) ** 2
    corner = near * low * np.maximum(left[:, 0] - inner + 1, 0)
    positions[:, 0] -= 0.38 * corner * np.sign(positions[:, 0])
    positions[:, 1] += 0.45 * corner


def figure_of(person: Person) -> Figure:
    positions = shaped(person)
    eyeball = positions[makehuman.base_mesh().vertices_of("helper-l-eye")].mean(axis=0)
    scale = GLOBE_CENTRE[0] / eyeball[0]
    positions = scale * (positions - eyeball * [0, 1, 1]) - GLOBE_SHIFT
    positions[:, 2] -= person.globes_forward
    round_earlobes(positions)
    units = {name: scale * moves for name, moves in makehuman.face_units().items()}
    plain_jaw = units["jawOpen"]
    units = brow_units.improved(positions, smile.improved(person, positions, units))
    for side in ("Left", "Right"):
        positions += person.resting_smile * units[f"mouthSmile{side}"]
    smile.close_corners(positions, plain_jaw)
    joints = joints_of(positions)
    lower_arms(positions, joints)
    return Figure(person, positions, units, joints)
