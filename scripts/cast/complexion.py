"""The skin's material, painted in melanin and blood from each texel's place."""

from dataclasses import replace

import numpy as np
from PIL import Image

import complexion_canvas as marks
from complexion_canvas import Canvas, Paint
from complexion_features import (
    MOUTH_LINING,
    Lips,
    paint_brows,
    paint_lids,
    paint_lips,
    paint_nostrils,
)
from complexion_lines import paint_lines
from complexion_patterns import patch
from complexion_zones import (
    paint_creases,
    paint_marks,
    paint_mottling,
    paint_stubble,
    paint_zones,
)
from figure import Figure
from head import LINING_UV, Skin
from part import Material
from people import Person
from shapes import Array, linear, srgb_bytes

ALBEDO_SIZE, NORMALS_SIZE, ROUGHNESS_SIZE, COARSE_SIZE = 2048, 1536, 768, 704
USUAL_ROUGHNESS = 0.52
# How much red, green and blue light each pigment absorbs.
MELANIN = np.array([0.78, 1.04, 1.25], "f4")
BLOOD = np.array([0.08, 0.74, 0.58], "f4")
VEINS = np.array([0.62, 0.25, -0.12], "f4")
LINING_REACH = 0.007

painted: dict[str, Material] = {}


def albedo_of(paint: Paint, canvas: Canvas, person: Person) -> Array:
    """Its mean over the cheeks and the forehead is the person's colour."""
    pigments = np.column_stack([paint.melanin, paint.blood, paint.veins])
    albedo = np.exp(-pigments @ np.stack([MELANIN, BLOOD, VEINS]))
    weights = patch(canvas.points, canvas.landmark(marks.CHEEK), 20, 15, 25)
    weights += patch(canvas.points, [0, 45, 20], 40, 18, 30)
    mean = np.average(albedo, axis=0, weights=weights)
    return np.asarray(albedo * linear(person.skin) / mean, np.float32)


def with_lining(picture: Array, value: Array | float) -> Array:
    reach = np.array([[-LINING_REACH], [LINING_REACH]])
    (left, top), (right, bottom) = (len(picture) * (LINING_UV + reach)).astype(int)
    picture[top:bottom, left:right] = value
    return picture


def image_of(shares: Array, size: int) -> Image.Image:
    image = Image.fromarray(np.round(255 * shares.clip(0, 1)).astype(np.uint8))
    return image.resize((size, size), Image.Resampling.HAMMING).convert("RGB")


def fine_material(person: Person, skin: Skin) -> Material:
    canvas = Canvas(skin, ALBEDO_SIZE)
    count = len(canvas.points)
    paint = Paint(*np.zeros((5, count), np.float32))
    paint.roughness += USUAL_ROUGHNESS
    lips = Lips(canvas)
    paint_zones(paint, canvas, person)
    paint_creases(paint, canvas)
    paint_mottling(paint, canvas, person)
    paint_marks(paint, canvas, person)
    paint_lines(paint, canvas, person)
    paint_stubble(paint, canvas, person, lips.surroundings(count))

    albedo = albedo_of(paint, canvas, person)
    paint_lips(albedo, paint, lips, person)
    paint_nostrils(albedo, paint, canvas)
    paint_lids(albedo, paint, canvas, person)
    paint_brows(albedo, paint, canvas, person)

    colours = with_lining(canvas.picture(albedo), MOUTH_LINING)
    return Material(
        "skin",
        roughness=1.0,
        albedo=Image.fromarray(srgb_bytes(colours)),
        normals=image_of(0.5 + 0.5 * canvas.normal_map(paint.height), NORMALS_SIZE),
        roughnesses=image_of(canvas.picture(paint.roughness), ROUGHNESS_SIZE),
    )


def skin_material(figure: Figure, skin: Skin, *, is_fine: bool) -> Material:
    """`skin` is the fine one at either level."""
    person = figure.person
    if person.name not in painted:
        painted[person.name] = fine_material(person, skin)
    fine = painted[person.name]
    if is_fine or fine.albedo is None:
        return fine
    albedo = fine.albedo.resize((COARSE_SIZE, COARSE_SIZE), Image.Resampling.HAMMING)
    return replace(fine, roughness=0.5, albedo=albedo, normals=None, roughnesses=None)
