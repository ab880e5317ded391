"""A shell just over the scalp, painted with the roots of the hair."""

import numpy as np
from PIL import Image
from scipy import ndimage

from hair_cards import Mesh
from hair_groom import Groom
from hair_scalp import Shell, place_of
from hair_textures import MEAN_SHADE, coils, draw, picture_of
from shapes import Array, grid_quads, lerp, smoothstep, triangulated

FRONT_GAIN = 0.5  # The front of the head has this much more of the picture.
SIZE = (1536, 640)


def lowest(bearings: Array) -> Array:
    """The descent at the bottom of the picture."""
    return np.asarray(140 + 118 * np.sin(abs(bearings) / 2))


def uvs_of(points: Array) -> Array:
    bearings, descents = place_of(points)
    turn = bearings / np.pi
    across = turn * (1 + FRONT_GAIN - FRONT_GAIN * abs(turn))
    return np.stack([0.5 + across / 2, descents / lowest(bearings)], axis=-1)


def points_at(skull: Shell, u: Array, v: Array) -> Array:
    gain = 1 + FRONT_GAIN
    turn = (gain - np.sqrt(gain**2 - 4 * FRONT_GAIN * abs(2 * u - 1))) / 2 / FRONT_GAIN
    bearings = np.pi * turn * np.sign(u - 0.5)
    return skull.at(bearings, v * lowest(bearings))


def undercoat(groom: Groom) -> Array:
    """The shade of dense hair, which stops short of the hairline."""
    width, height = SIZE
    v, u = np.indices((height // 2, width // 2)) + 0.5
    points = points_at(groom.scalp.skull, 2 * u / width, 2 * v / height)
    softness = groom.style.softness
    alpha = smoothstep(0.3 * softness, 1.8 * softness, groom.within_hairline(points))
    alpha *= groom.style.cover.at(points) ** 2
    alpha *= lerp(0.9, 1, smoothstep(0.1, 1.4, groom.from_parting(points)))
    alpha = ndimage.zoom(alpha, 2, order=1)
    return np.dstack([0.75 * MEAN_SHADE * alpha, alpha])


def cap_picture(groom: Groom, *, is_fine: bool) -> Image.Image:
    random = np.random.default_rng(20)
    style, skull = groom.style, groom.scalp.skull
    roots = groom.roots(60000, -4, random)
    depths = groom.within_hairline(roots)
    density = smoothstep(-4, style.softness, depths) ** 1.3 * style.cover.at(roots)
    # Detail under the cards would only swell the file.
    is_hidden = smoothstep(12, 24, depths) * (groom.from_parting(roots) > 3)
    if style.is_coiled:
        is_hidden *= smoothstep(3, 5, style.volume.at(roots))
    density *= lerp(1, 0.04, is_hidden)
    is_kept = random.permutation(np.flatnonzero(random.random(len(roots)) < density))
    roots, depths = roots[is_kept], depths[is_kept]
    maturity = smoothstep(-2, style.softness, depths)

    if style.is_coiled:
        normals = skull.normals(roots)
        across = np.cross(normals, [0.05, 0.99, 0.1])
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        axes = np.stack([across, np.cross(normals, across)], axis=1)
        flat = coils(np.zeros((len(roots), 2)), 0.55, random)[:, 5:13]
        strands = roots[:, None] + flat @ axes
        opacities = np.full(strands.shape[:2], 0.6)
    else:
        lengths = lerp(5, 13, maturity) * random.uniform(0.6, 1.3, len(roots))
        strands = groom.trace(roots, lengths, 4, skull)
        stray = random.normal(0, 0.09, (len(roots), 1, 3)) * lengths[:, None, None]
        strands += stray * np.linspace(0, 1, 5)[:, None] ** 1.5
        opacities = lerp(0.5, 0.8, maturity)[:, None] * [0.6, 1, 0.9, 0.6, 0]

    canvas = undercoat(groom)
    shades = MEAN_SHADE + random.uniform(-0.4, 0.25, len(roots))
    draw(canvas, uvs_of(strands) * SIZE, opacities, shades, 0.85)
    if not is_fine:
        canvas = canvas.reshape(SIZE[1] // 4, 4, SIZE[0] // 3, 3, 2).mean(axis=(1, 3))
    return picture_of(canvas)


def cap_mesh(groom: Groom, *, is_fine: bool) -> Mesh:
    skull = groom.scalp.skull
    rows, columns = (24, 65) if is_fine else (11, 27)
    v, u = np.meshgrid(
        np.linspace(1, 0, rows), np.linspace(0, 1, columns), indexing="ij"
    )
    uvs = np.stack([u, v], axis=-1).reshape(-1, 2)
    points = points_at(skull, *uvs.T)
    normals = skull.normals(points)
    quads = grid_quads(rows, columns)
    quads = quads[groom.within_hairline(points)[quads].max(axis=1) > -10]
    triangles = triangulated(quads)

    # Each corner stands far enough out for its flat triangles to clear the skin.
    corners = points[triangles]
    middles = (corners + np.roll(corners, 1, axis=1)) / 2
    sags = np.maximum(-skull.heights(middles).min(axis=1), 0)
    lifts = np.zeros(len(points))
    np.maximum.at(lifts, triangles, sags[:, None])
    lifts[-columns:] = lifts[-columns:].max()
    lifts[::columns] = lifts[columns - 1 :: columns]
    points += ((0.4 if is_fine else 0.9) + 1.2 * lifts[:, None]) * normals
    # The picture repeats, so its top and bottom would bleed into each other.
    uvs[:, 1] = uvs[:, 1].clip(0.02, 0.98)
    return Mesh(points, normals, uvs, np.ones_like(uvs), triangles)
