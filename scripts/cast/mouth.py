"""Teeth, gums and tongue, fitted behind a person's own lips."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

import makehuman
import mouth_teeth
from figure import Figure
from part import Material, Part, amount_of
from shapes import Array, grid_quads, length, lerp, smoothstep, triangulated, unit
from smile import (
    CORNER,
    LOWER_LIP,
    SMILING,
    UPPER_LIP,
    UPPER_LIP_EDGE,
    USUAL_HALF_WIDTH,
)

JAW_UNITS = ["jawOpen", "jawLeft", "jawRight", "jawForward"]
# The outer faces of an adult's upper teeth: aside from the middle, and forwards.
ARCH = [(0, 0), (8.4, -1.1), (15, -4), (21.3, -10.8), (26.5, -22), (30, -41), (32, -60)]
OVERBITE, OVERJET = 0.9, 2.0
# Where the upper incisors end, from the back of the parting of the lips.
BELOW_PARTING, BEHIND_PARTING = 3.3, 6.1
PALE_GUM, DEEP_GUM = np.array([0.85, 0.3, 0.29]), np.array([0.7, 0.16, 0.17])
TONGUE = np.array([0.8, 0.27, 0.29])
# Light gets to these by way of the cheeks and the lips, which redden it.
FAR_BACK, IN_CORNER = np.array([0.42, 0.33, 0.32]), np.array([0.3, 0.18, 0.17])
UNDER_LIP = np.array([0.5, 0.37, 0.32])
# Light is baked with the jaw wide open, but the lip mostly shades the lower teeth.
LOWER_FRONT, LOWER_BACK = np.array([0.8, 0.78, 0.77]), np.array([0.75, 0.58, 0.6])
JAW_LEAD = 1.13  # The lower teeth drop further than the lip, so only their tips show.
ROUGHNESS, TONGUE_ROUGHNESS = 0.25, 0.36


@dataclass(frozen=True)
class Piece:
    """In an adult's millimetres from the edge of the upper incisors."""

    points: Array
    colours: Array
    triangles: Array
    is_lower: bool


def on_arch(straight: Array, side: int, *, is_lower: bool) -> Array:
    """Bend points of `mouth_teeth` round one side of a jaw."""
    half = np.array(ARCH, float)
    places = np.append(0, np.cumsum(length(np.diff(half, axis=0))))
    curve = CubicSpline(places, half, bc_type=((1, [1, 0]), "natural"))
    along, to_root, out = straight.T
    if is_lower:
        # The lower arch lies inside the upper, so it is shorter.
        out = out - OVERJET - 0.1 * to_root - 3 * smoothstep(10, 35, along)
        along = along + 2.4 * np.tanh(along / 14)
        # Its back teeth lie low, or they would fill the corners of an open mouth.
        y = lerp(OVERBITE, -1.5, smoothstep(8, 36, along)) - to_root
    else:
        y = to_root
    tangent = unit(curve(along, 1))
    x, z = (curve(along) + out[:, None] * tangent[:, ::-1] * [-1, 1]).T
    # The biting plane rises only a little, or the upper lip would hide the side teeth.
    return np.column_stack([side * x, y + 0.9 * (1 - np.exp(z / 30)), z])


def jaws(figure: Figure, *, is_fine: bool) -> tuple[list[Piece], list[Piece]]:
    """The teeth and the gums."""
    random = np.random.default_rng(list(figure.person.name.encode()))
    teeth, gums = [], []
    own = figure.person.teeth
    is_child = figure.person.age_years < 12
    upper = mouth_teeth.CHILD_UPPER if is_child else mouth_teeth.UPPER
    for is_lower, row in [(False, upper), (True, mouth_teeth.LOWER)]:
        row = mouth_teeth.fitted(row if is_fine else row[:6], own)
        gap = [0.0 if is_lower else own.gap / 2, 0, 0]
        straight, pallor = mouth_teeth.gum(row, is_fine=is_fine)
        halves = []
        for side in (1, -1):
            order = -side if is_lower else side
            for points, colours, faces in mouth_teeth.crowns(
                row, own.unevenness, random, is_fine=is_fine
            ):
                bent = on_arch(points + gap, side, is_lower=is_lower)
                if is_lower:
                    back = smoothstep(-4, -17, bent[:, 2:])
                    colours = colours * lerp(LOWER_FRONT, LOWER_BACK, back)
                teeth.append(Piece(bent, colours, faces[:, ::order], is_lower))
            half = on_arch(straight.reshape(-1, 3), side, is_lower=is_lower)
            halves.append(half.reshape(straight.shape))
        grid = np.hstack([halves[1][:, :0:-1], halves[0]])
        pallor = np.hstack([pallor[:, :0:-1], pallor])
        faces = triangulated(grid_quads(*pallor.shape))[:, :: -1 if is_lower else 1]
        colours = lerp(DEEP_GUM, PALE_GUM, pallor.reshape(-1, 1))
        gums.append(Piece(grid.reshape(-1, 3), colours, faces, is_lower))
    return teeth, gums


def tongue(*, is_fine: bool) -> Piece:
    """Rings from the tip to the root."""
    if is_fine:
        back = np.array([0, 0.3, 1.1, 2.5, 4.5, 7, 10.5, 15, 22, 30, 42, 60])
        turns = np.radians([0, 7, 15, 25, 37, 51, 67, 85, 115, 155])
        turns = np.concatenate([turns, -turns[:0:-1]])
    else:
        back = np.array([0, 4, 20, 55])
        turns = np.radians([0, 55, 120, -120, -55])
    back = back[:, None]
    swell = np.sqrt(1 - (1 - np.minimum(back / 20, 1)) ** 2)
    x = 18.5 * swell * np.sin(turns)
    groove = np.exp(-((x / 3.0) ** 2)) * smoothstep(0, 8, back) * (np.cos(turns) > 0)
    arch = np.interp(back, [0, 10, 28, 45, 60], [-1.0, -2.0, -6.0, -12, -21])
    rise = swell * np.cos(turns)
    y = arch + 8.5 * rise - 1.1 * groove
    points = np.stack([x, y, -8.5 - back + 0 * x], axis=-1)
    # The lower teeth shade its rim.
    tone = (1 - 0.25 * groove) * lerp(0.3, 1.0, smoothstep(-0.1, 0.55, rise))
    tone *= lerp(1.0, 0.45, smoothstep(6, 36, back))
    faces = triangulated(grid_quads(*x.shape, wraps=True))
    return Piece(points.reshape(-1, 3), tone.reshape(-1, 1) * TONGUE, faces, True)


def rigid_moves(figure: Figure, name: str, points: Array) -> Array:
    """How a unit moves points that are fixed to the lower jaw."""
    guide = makehuman.base_mesh().vertices_of("helper-lower-teeth")
    start = figure.positions[guide]
    end = start + figure.units[name][guide]
    turn, _ = Rotation.align_vectors(end - end.mean(0), start - start.mean(0))
    return np.asarray(end.mean(0) + turn.apply(points - start.mean(0)) - points)


def tongue_out(points: Array) -> Array:
    """It rises over the lower teeth and droops beyond them."""
    back = points[:, 2].max() - points[:, 2]
    rise = 6.5 * smoothstep(55, 20, back) - 6 * smoothstep(16, -4, back)
    return np.column_stack([0 * back, rise, lerp(10, 29, smoothstep(65, 10, back))])


def below_smiling_lip(figure: Figure, points: Array) -> Array:
    """How far below the upper lip's edge, which is much the same in every open smile."""
    edge = figure.positions[UPPER_LIP_EDGE]
    for name, moves in figure.units.items():
        edge += amount_of(name, SMILING) * moves[UPPER_LIP_EDGE]
    return np.asarray(np.interp(abs(points[:, 0]), *edge.T[:2]) - points[:, 1])


def part_of(name: str, pieces: list[Piece], figure: Figure, colour: int) -> Part:
    counts = [len(piece.points) for piece in pieces]
    starts = np.cumsum(counts) - counts
    points = np.vstack([piece.points for piece in pieces])
    colours = np.vstack([piece.colours for piece in pieces])
    if name == "tongue":
        colours *= lerp(1.0, FAR_BACK, smoothstep(-2, -24, points[:, 2:]))
    else:
        colours *= IN_CORNER ** (1.3 * smoothstep(-2.5, -20, points[:, 2:]))
    is_lower = np.repeat([piece.is_lower for piece in pieces], counts)[:, None]

    size = lerp(1.0, figure.positions[CORNER, 0] / USUAL_HALF_WIDTH, 0.6)
    size *= np.interp(figure.person.age_years, [6, 16], [0.95, 1.0])
    parting = figure.positions[[UPPER_LIP, LOWER_LIP]].mean(axis=0)
    incisors = parting - [0, BELOW_PARTING, BEHIND_PARTING]
    positions = incisors + size * points
    # Lower teeth rise as they wear, to keep the bite.
    positions += is_lower * [0, 0.9 * figure.person.teeth.wear, 0]
    under_lip = smoothstep(3.0, -0.8, below_smiling_lip(figure, positions))[:, None]
    colours *= lerp(1.0, UNDER_LIP, under_lip * ~is_lower)
    units = {jaw: is_lower * rigid_moves(figure, jaw, positions) for jaw in JAW_UNITS}
    units["jawOpen"] *= JAW_LEAD
    if name == "tongue":
        units["tongueOut"] = size * tongue_out(points)
    return Part(
        name,
        Material(name, colour, TONGUE_ROUGHNESS if name == "tongue" else ROUGHNESS),
        positions,
        np.vstack([piece.triangles + start for piece, start in zip(pieces, starts)]),
        colours=np.column_stack([colours, np.ones(len(colours))]),
        units=units,
        is_in_mouth=True,
    )


def softened(teeth: Part) -> Part:
    """Enamel lets light through, so a row is shaded more evenly than its shape is."""
    normals = teeth.shading_normals()
    outwards = unit((teeth.positions - teeth.positions.mean(axis=0)) * [0.6, 0, 1])
    facing = smoothstep(-0.6, 0.0, np.sum(normals * outwards, axis=1, keepdims=True))
    # Tipped up, the front teeth catch the key light's glint.
    lean = 0.6 * outwards + [0, 0.3, 0]
    return replace(teeth, normals=unit(normals + facing * lean))


def moistened(tongue: Part) -> Part:
    """Tipped forwards and a little unevenly, its top catches a broken glint."""
    ripples = np.random.default_rng(0).normal(0, 0.07, tongue.positions.shape)
    return replace(
        tongue, normals=unit(tongue.shading_normals() + ripples + [0, -0.65, 0.6])
    )


def mouth(figure: Figure, *, is_fine: bool) -> list[Part]:
    teeth, gums = jaws(figure, is_fine=is_fine)
    return [
        softened(part_of("teeth", teeth, figure, figure.person.teeth.colour)),
        part_of("gums", gums, figure, 0xE8E8E8),
        moistened(part_of("tongue", [tongue(is_fine=is_fine)], figure, 0xE8E8E8)),
    ]
