"""The pub's shell: floor, ceiling, walls, door and rug."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from pub_canvas import Atlas
from pub_shapes import ALONG_Z, Finish, Piece, level, rectangle

CUTS = (-0.6, 0.0, 0.6)
HALVES = list(pairwise(CUTS))
# Where the repeats of the wallpaper meet, and the light that reaches there.
PAPER = [(1.09, 0.85), (1.66, 1.0), (2.23, 1.0), (2.8, 0.6)]


def floor(atlas: Atlas) -> Piece:
    p, planks = Piece(), Finish(atlas["floor"])
    for x, z in product(HALVES, HALVES):
        corners = level(x, 0, z)
        p.polygon(corners, 0.5 + corners[:, [0, 2]] / 1.2, planks)
    return p


def ceiling(atlas: Atlas) -> Piece:
    p, plaster = Piece(), Finish(atlas["plaster"])
    for x in HALVES:
        p.quad(level(x, 3, (0.09, 0.6))[::-1], plaster, (0.7, 1))
        p.quad(level(x, 3, (-0.6, -0.09))[::-1], plaster, (1, 0.7))
    beam = [(-0.09, 3), (-0.07, 2.87), (0.07, 2.87), (0.09, 3)]
    p.moulding(CUTS, beam, Finish(atlas["walnut"]), (0.6, 1, 0.6))
    return p


def rug(atlas: Atlas) -> Piece:
    p, quarter = Piece(), Finish(atlas["rug"])
    for x, z in product(pairwise((-0.9, -0.45, 0, 0.45, 0.9)), HALVES):
        corners = level(x, 0.006, z)
        p.polygon(corners, abs(corners[:, [0, 2]]) / (0.9, 0.6), quarter)
    return p


def lower_wall(p: Piece, atlas: Atlas, cuts: Sequence[float]) -> None:
    """Everything below the top repeat of paper, between cuts that stay in a bay."""
    walnut = Finish(atlas["walnut"])
    p.moulding(cuts, [(0.03, 0), (0.03, 0.14), (0, 0.17)], walnut, (0.5, 1))
    dado = [(0, 1), (0.035, 1.025), (0.035, 1.07), (0, 1.09)]
    p.moulding(cuts, dado, Finish(atlas["oak"]), (0.3, 0.7, 1))
    for x in pairwise(cuts):
        bay = np.array(x) / 0.6 + (x[0] < 0)
        panel, paper = (Finish(atlas[name]).crop(*bay) for name in ("panel", "paper"))
        p.quad(rectangle(x, (0.17, 1), 0), panel, (0.7, 0.95))
        for (y0, light0), (y1, light1) in pairwise(PAPER[:-1]):
            p.quad(rectangle(x, (y0, y1), 0), paper, (light0, light1))


def upper_wall(p: Piece, atlas: Atlas) -> None:
    (y0, light0), (y1, light1) = PAPER[-2:]
    for a, b in HALVES:
        p.quad(rectangle((a, b), (y0, y1), 0), Finish(atlas["paper"]), (light0, light1))
        cove = [(a, y1, 0), (b, y1, 0), (b, 3, 0.12), (a, 3, 0.12)]
        p.quad(cove, Finish(atlas["cornice"]))


def wall(atlas: Atlas) -> Piece:
    p = Piece()
    lower_wall(p, atlas, CUTS)
    upper_wall(p, atlas)
    return p


def wall_picture(atlas: Atlas) -> Piece:
    p, x, y = wall(atlas), (-0.42, 0.42), (1.48, 2.14)
    section = [(0, 0), (0, 0.035), (0.015, 0.05), (0.05, 0.042), (0.07, 0.02)]
    loops = [rectangle(x, y, z, inset) for inset, z in section]
    p.steps(loops[:4], Finish(atlas["walnut"]), (0.35, 1, 0.55))
    p.steps(loops[3:], Finish(atlas["brass"]), (1,))
    p.quad(loops[-1], Finish(atlas["picture"]))
    return p


def wall_window(atlas: Atlas) -> Piece:
    p, oak, velvet = wall(atlas), Finish(atlas["oak"]), Finish(atlas["velvet"])
    x, y = (-0.46, 0.46), (1.2, 2.45)
    loops = [rectangle(x, y, z, d) for d, z in ((0, 0.025), (0.05, 0.025))]
    loops.append(rectangle(x, y, 0.008, 0.07))
    p.steps(loops, oak, (0.7, 0.35))
    p.quad(loops[-1], Finish(atlas["window"], glows=True))
    p.box((-0.54, 0.54), (1.15, 1.2), (0, 0.058), oak.dim(0.8), "FTLR")
    p.box((-0.56, 0.56), (2.38, 2.52), (0, 0.058), Finish(atlas["walnut"]), "FULR")
    # Each curtain is a ridge, gathered at the waist.
    heights, v = (1.2, 1.6, 2.38), (0, 0.34, 1)
    for side in (-1, 1):
        rows = np.array(
            [
                [(0.55, h, 0), (0.5, h, 0.055), (inner, h, 0.028)]
                for h, inner in zip(heights, (0.37, 0.42, 0.22), strict=True)
            ]
        ) * (side, 1, 1)
        u = np.array([0, 0.25, 1])
        for row, column in np.ndindex(2, 2):
            i = row + np.array([0, 0, 1, 1])[::-side]
            j = column + np.array([0, 1, 1, 0])[::-side]
            p.polygon(rows[i, j], np.c_[u[j], np.take(v, i)], velvet)
    return p


def wall_darts(atlas: Atlas) -> Piece:
    p, centre = wall(atlas), 1.73
    x, y = (-0.52, 0.52), (centre - 0.32, centre + 0.32)
    loops = [rectangle(x, y, 0), rectangle(x, y, 0.025, 0.012)]
    p.steps(loops, Finish(atlas["walnut"]), (0.6,))
    p.quad(loops[-1], Finish(atlas["scoreboard"]))
    rim = [(0.25, 0.025), (0.235, 0.055)]
    p.turn(rim, 14, Finish(atlas["brass"]).dim(0.7), (0, centre, 0), ALONG_Z)
    p.disc(0.235, 14, Finish(atlas["dartboard"]), (0, centre, 0.055), ALONG_Z)
    return p


def doorway(atlas: Atlas) -> Piece:
    p, oak = Piece(), Finish(atlas["oak"]).dim(0.65)
    lower_wall(p, atlas, (-0.6, -0.54))
    lower_wall(p, atlas, (0.54, 0.6))
    upper_wall(p, atlas)
    for jamb in ((-0.54, -0.45), (0.45, 0.54)):
        p.box(jamb, (0, 2.1), (0, 0.05), oak, "FLR")
    p.box((-0.54, 0.54), (2.1, 2.23), (0, 0.05), oak, "FULR")
    p.box((-0.6, 0.6), (2.12, 2.165), (0, 0.11), Finish(atlas["brass"]), "FULRT")

    # The porch fades towards the street.
    x, z = (-0.6, 0.6), (-1.2, 0)
    p.quad(level(x, 0, z), Finish(atlas["floor"]).crop(0, 1, 1, 0), (0.7, 0.1))
    p.quad(level(x, 2.23, z)[::-1], Finish(atlas["plaster"]), (0.03, 0.15))
    plan = [(-0.6, 0, 0.4), (-0.6, -1.2, 0.1), (0.6, -1.2, 0.1), (0.6, 0, 0.4)]
    for (x0, z0, light0), (x1, z1, light1) in pairwise(plan):
        for y0, y1 in ((0, 1.05), (1.05, 2.23)):
            p.polygon(
                [(x0, y0, z0), (x1, y0, z1), (x1, y1, z1), (x0, y1, z0)],
                [(0, 0), (1, 0), (1, 1), (0, 1)],
                Finish(atlas["panel"]),
                (light0, light1, light1, light0),
            )
    return p


def door(atlas: Atlas) -> Piece:
    p, brass = Piece(), Finish(atlas["brass"])
    walnut, panel = Finish(atlas["walnut"]), Finish(atlas["panel"])
    x, upper, face = (-0.48, 0.48), (1.0, 2.12), 0.085
    p.box(x, (0, 2.12), (0.06, face), walnut, "BLRT")
    p.quad(rectangle(x, (0, 0.18), face), brass.dim(0.75))
    for half in ((-0.48, 0), (0, 0.48)):
        p.quad(rectangle(half, (0.18, 1), face), panel, (0.8, 1))
    section = [(0, face), (0.13, face), (0.155, 0.07)]
    loops = [rectangle(x, upper, z, inset) for inset, z in section]
    p.steps(loops[:2], walnut, (1,))
    p.steps(loops[1:], brass, (0.6,))
    p.quad(loops[-1], Finish(atlas["pane"]))
    grip = (0.385, 0.445), (0.9, 1.24)
    handle = [rectangle(*grip, face), rectangle(*grip, 0.1, 0.014)]
    p.steps(handle, brass, (0.55,))
    p.quad(handle[-1], brass)
    return p
