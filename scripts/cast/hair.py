"""A person's hair: a painted cap, and over it layers of cards from the inside out."""

import numpy as np
from PIL import Image

from figure import Figure
from hair_cap import cap_mesh, cap_picture
from hair_cards import Mesh, joined
from hair_groom import Groom
from hair_layers import GREY_STRANDS, coiled, combed, fringe, grey_hairs, wisps
from hair_locks import fringe_locks, long_locks
from hair_scalp import Scalp, scalp_of
from hair_styles import STYLES
from hair_textures import COLUMN_STRANDS, strand_atlas, tuft_atlas
from hair_ties import tied_hair
from head import Skin
from part import Material, Part
from shapes import unit

FINE_TRIANGLES, COARSE_TRIANGLES = 18000, 2150
LOCKS_SHARE = 0.66  # Of the cards, in a style that has long locks.
# Deep in the hair, light has passed through more of it, and is warmer.
DEEPENING = np.array([1.0, 1.12, 1.24, 1.0])
GREY, TIE = 0xA9A5A0, 0x3F8088


def part_of(mesh: Mesh, scalp: Scalp, material: Material, opacity: float) -> Part:
    levels = np.round(32 * mesh.colours.clip(0, 1)) / 32  # Few compress well.
    return Part(
        material.name,
        material,
        mesh.positions * scalp.scale + scalp.offset,
        mesh.triangles,
        uvs=mesh.uvs,
        colours=levels[:, [0, 0, 0, 1]] ** DEEPENING,
        normals=unit(mesh.normals / scalp.scale),
        opacity=opacity,
    )


def hair(figure: Figure, skin: Skin, *, is_fine: bool) -> list[Part]:
    style = STYLES[figure.person.name]
    colour = figure.person.hair
    scalp = scalp_of(skin)
    groom = Groom(style, scalp)

    def layer(
        name: str, mesh: Mesh, picture: Image.Image, colour: int, opacity: float
    ) -> Part:
        is_cap = opacity == 0
        # Sharp highlights would show up large triangles.
        least_roughness = 0.8 if is_cap else 0.0 if is_fine else 0.55
        material = Material(
            name,
            colour,
            max(style.roughness, least_roughness),
            picture,
            is_blended=True,
            is_double_sided=not is_cap,
        )
        return part_of(mesh, scalp, material, opacity)

    cap = cap_mesh(groom, is_fine=is_fine)
    parts = [layer("hair-cap", cap, cap_picture(groom, is_fine=is_fine), colour, 0)]
    most = FINE_TRIANGLES if is_fine else COARSE_TRIANGLES
    spare = int(style.budget * most) - len(cap.triangles)
    if style.is_coiled:
        mesh = coiled(groom, spare, is_fine=is_fine)
        return [*parts, layer("hair", mesh, tuft_atlas(is_fine=is_fine), colour, 0.2)]

    loose = []
    if style.ties:
        ties = scalp.skull.project(np.array(style.ties, float))
        random = np.random.default_rng(33)
        ends, bands = tied_hair(
            ties, scalp.skull.normals(ties), random, is_fine=is_fine
        )
        parts.insert(0, part_of(bands, scalp, Material("tie", TIE), 1))
        spare -= len(bands.triangles)
        loose.append(ends)
    if is_fine and style.wisps:
        loose.append(wisps(groom))
    if style.fringe:
        shape = fringe_locks if style.fringe.locks else fringe
        loose.append(shape(groom, style.fringe, is_fine=is_fine))
    if is_fine and style.locks:
        loose.append(long_locks(groom, int(LOCKS_SHARE * spare)))
    spare -= sum(len(mesh.triangles) for mesh in loose)

    grey_triangles = int(style.greying * spare)
    mesh = joined([combed(groom, spare - grey_triangles, is_fine=is_fine), *loose])
    atlas = strand_atlas(COLUMN_STRANDS, is_fine=is_fine)
    parts.append(layer("hair", mesh, atlas, colour, 0.2 if is_fine else 0.35))
    if grey_triangles:
        mesh = grey_hairs(groom, grey_triangles, is_fine=is_fine)
        atlas = strand_atlas(GREY_STRANDS, is_fine=is_fine)
        parts.append(layer("hair-grey", mesh, atlas, GREY, 0.02))
    return parts
