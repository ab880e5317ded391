"""The colour of bare skin: its zones, its mottling and its marks."""

import numpy as np

import complexion_canvas as marks
from complexion_canvas import Canvas, Paint
from complexion_patterns import noise, patch, spots
from people import Person
from shapes import Array, hollowness, lerp, smoothstep


def faceness(canvas: Canvas) -> Array:
    """Falls to 0 where fine detail would seldom be seen."""
    _, y, z = canvas.points.T
    return smoothstep(-85, -45, z) * smoothstep(95, 70, y) * canvas.off_neck


def paint_zones(paint: Paint, canvas: Canvas, person: Person) -> None:
    points, depth = canvas.points, person.complexion.depth
    tip, wing = canvas.landmark(marks.NOSE_TIP), canvas.landmark(marks.NOSE_WING)
    corner, chin = canvas.landmark(marks.MOUTH_CORNER), canvas.landmark(marks.CHIN)
    cheek = canvas.landmark(marks.CHEEK)
    cheeks = patch(points, cheek + [6, -1, -4], 22, 21, 34)
    forehead = patch(points, [0, 48, 20], 48, 28, 40)

    flush = 0.42 * person.complexion.flush * cheeks + 0.26 * canvas.mask("ears")
    flush += 0.38 * patch(points, tip, 16, 14, 22)
    flush += 0.2 * patch(points, chin + [0, 3, 0], 17, 12, 20)
    flush += 0.22 * patch(points, wing + [0, -2, -2], 4.5, 7, 7)
    flush += 0.12 * patch(points, [0, 18, 25], 16, 14, 20)
    blotches = 0.07 * noise(points, 5.0, 1, flush) + 0.12 * noise(points, 1.4, 2, flush)
    paint.blood += flush + blotches + 0.2 * (1 - cheeks) - 0.06 * forehead
    paint.melanin += 0.22 * flush
    paint.veins -= 0.45 * depth * flush  # Dark skin's flush is a warm glow, not pink.

    # Dark skin varies the most in melanin: light in mid-face, and deep round the edge.
    middle = patch(points, [30, -19, 14], 17, 9, 25)
    middle += 0.8 * patch(points, [0, 32, 25], 28, 20, 25)
    middle += 0.9 * patch(points, tip + [0, 18, -8], 5, 20, 25)
    middle += 0.6 * patch(points, chin + [0, 2, 0], 14, 9, 20)
    paint.melanin -= lerp(0.13, 0.34, depth) * middle
    edge = patch(points, [58, 24, -12], 20, 36, 30)
    edge += patch(points, [0, 80, 5], 60, 22, 40)
    edge += 0.8 * patch(points, [58, corner[1], -25], 17, 26, 32)
    edge += 1.0 * patch(points, [11, -14, tip[2] - 20], 4.5, 16, 12)
    paint.melanin += lerp(0.2, 0.3, depth) * edge
    round_mouth = patch(points, corner + [-1, -3, 1], 10, 13, 18)
    round_mouth += 0.6 * patch(points, [0, corner[1] + 12, tip[2] - 12], 22, 6, 20)
    round_mouth += 0.8 * patch(points, [0, corner[1] - 18, chin[2]], 18, 5, 20)
    paint.melanin += lerp(0.09, 0.27, depth) * round_mouth
    paint.veins += 0.05 * (1 - depth) * round_mouth
    paint.blood += 0.08 * round_mouth

    # The skin of the orbit is thin, and the veins and muscle beneath show through.
    orbit = patch(points, [31, 2.5, 8], 19, 12.5, 25)
    hollow = 1.2 * patch(points, [16, 0, 10], 6, 10, 12)
    hollow += 0.7 * patch(points, [23, -10, 10], 8, 3.5, 12)
    hollow += 0.9 * patch(points, [45, 2, 3], 6, 6, 12)
    shadows = person.complexion.eye_shadows
    paint.melanin += shadows * lerp(0.24, 0.52, depth) * (orbit + 0.5 * hollow)
    paint.blood += 0.27 * orbit + 0.08 * hollow
    paint.veins += shadows * (0.11 * orbit + 0.15 * hollow)

    oily = patch(points, tip + [0, 8, 0], 17, 30, 30) + 0.85 * forehead
    oily += 0.9 * patch(points, cheek + [0, 9, 0], 22, 15, 28)
    oily += 0.6 * patch(points, chin + [0, 3, 0], 15, 11, 20)
    paint.roughness += 0.03 * orbit - 0.12 * np.minimum(oily, 1)


def paint_creases(paint: Paint, canvas: Canvas) -> None:
    """Light that bounces in a crease comes out darker and redder."""
    skin = canvas.skin
    slopes = hollowness(skin.positions, skin.triangles, skin.normals, reach=7.0)
    slopes *= smoothstep(6, 18, skin.from_margin)
    creases = smoothstep(0.0, 0.2, canvas.from_vertices(slopes))
    paint.melanin += 0.26 * creases
    paint.blood += 0.2 * creases
    paint.roughness += 0.1 * creases


def paint_mottling(paint: Paint, canvas: Canvas, person: Person) -> None:
    points, face = canvas.points, faceness(canvas)
    # The lids stretch in a blink, and any pattern would stretch with them.
    still = smoothstep(3, 12, canvas.from_margin)
    uneven = np.interp(person.age_years, [8, 25, 80], [1.05, 1.2, 1.35])
    strength = uneven * lerp(0.4, 1.0, still)
    melanin = 0.03 * noise(points, 17, 3) + 0.02 * noise(points, 5.5, 4)
    melanin += 0.022 * noise(points, 1.9, 5) + 0.03 * noise(points, 0.55, 6, face)
    paint.melanin += strength * lerp(0.85, 1.4, person.complexion.depth) * melanin
    blood = 0.03 * noise(points, 11, 7) + 0.024 * noise(points, 3.2, 8)
    paint.blood += strength * (blood + 0.026 * noise(points, 1.0, 9, face))

    temples = patch(points, [56, 25, -10], 14, 24, 24)
    wandering = noise(points * np.array([1, 0.45, 1], "f4"), 11, 10)
    veins = np.exp(-((wandering / 0.2) ** 2))
    paint.veins += 0.08 * (1 - person.complexion.depth) * temples * veins

    tip, cheek = canvas.landmark(marks.NOSE_TIP), canvas.landmark(marks.CHEEK)
    porous = patch(points, tip, 18, 24, 28) + patch(
        points, cheek + [0, 4, 0], 24, 20, 28
    )
    porous += 0.8 * patch(points, [0, 35, 25], 36, 25, 28)
    porous += 0.6 * patch(points, canvas.landmark(marks.CHIN), 18, 14, 20)
    porous *= still
    pores = spots(points, 0.36, face * (0.3 * still + 0.8 * porous), 11)
    pores *= np.interp(person.age_years, [8, 25, 50], [0.4, 0.8, 1.2])
    paint.melanin += pores * (0.08 + 0.1 * porous)
    paint.blood += 0.1 * pores
    # A relief like orange peel breaks up the shine where the skin is oily.
    paint.roughness += 0.04 * noise(points, 1.3, 12, face) + 0.12 * pores
    paint.height += (
        0.026 * uneven * noise(points, 0.75, 13, porous) - 0.03 * pores * porous
    )
    paint.height += 0.028 * uneven * noise(points, 2.6, 14, face * still)


def paint_marks(paint: Paint, canvas: Canvas, person: Person) -> None:
    """Freckles, the spots of age and moles."""
    points, complexion = canvas.points, person.complexion
    seed, face = int(person.age_years), faceness(canvas)
    still = smoothstep(5, 14, canvas.from_margin)
    cheek, bridge = canvas.landmark(marks.CHEEK), canvas.landmark(marks.BRIDGE)
    warp = np.column_stack([noise(points, 0.8, 20 + axis, face) for axis in range(3)])
    ragged = points + 0.11 * warp

    sunned = patch(points, cheek + [-2, 11, 0], 26, 16, 30)
    sunned += patch(points, bridge + [0, -14, 8], 14, 15, 25)
    sunned += 0.16 * patch(points, [0, 38, 20], 45, 24, 40) + 0.025 * face
    chances = still * complexion.freckles * sunned
    freckles = spots(ragged, 0.36, 1.3 * chances, seed + 100)
    freckles += 0.85 * spots(ragged, 0.58, 0.75 * chances, seed + 200)
    freckles += 0.5 * spots(ragged, 0.95, 0.25 * chances, seed + 250)
    freckles = lerp(0.34, 0.56, complexion.freckles) * np.minimum(freckles, 1.3)
    paint.melanin += freckles
    paint.veins -= 0.25 * freckles  # They are ginger.
    paint.melanin += 0.09 * chances
    paint.melanin += 0.35 * spots(ragged, 0.5, 0.008 * still * face, seed + 300)

    weathered = patch(points, [56, 5, -8], 20, 45, 35)
    weathered += 0.7 * patch(points, [0, 80, -10], 70, 40, 70) + 0.08 * face
    weathered += 0.5 * patch(points, cheek + [10, 6, -8], 16, 16, 25)
    chances = still * smoothstep(35, 85, person.age_years) * weathered
    lobed = ragged + 0.5 * noise(points, 2.4, 23, chances > 0)[:, None]
    stains = 0.36 * spots(lobed, 3.2, 0.26 * chances, seed + 400)
    stains += 0.34 * spots(lobed, 1.3, 0.2 * chances, seed + 500)
    paint.melanin += stains * (1 + 0.2 * warp[:, 0])

    for x, y, radius in complexion.moles:
        distances = np.hypot(ragged[:, 0] - x, ragged[:, 1] - y)
        mole = smoothstep(1.4 * radius, 0.4 * radius, distances)
        mole *= points[:, 2] > -45
        paint.melanin += 0.8 * mole
        paint.veins += 0.15 * mole
        paint.height += 0.12 * radius * mole


def beard_of(canvas: Canvas) -> Array:
    """How thickly a beard grows."""
    points = canvas.points
    x, y, z = abs(points[:, 0]), points[:, 1], points[:, 2]
    base, wing = canvas.landmark(marks.NOSE_BASE), canvas.landmark(marks.NOSE_WING)
    corner = canvas.landmark(marks.MOUTH_CORNER)
    chin = canvas.landmark(marks.UNDER_CHIN)
    top = np.interp(
        x,
        [0, wing[0], corner[0] + 4, corner[0] + 15, 60, 68],
        [base[1], base[1] + 1, corner[1] + 11, corner[1] + 10, -36, -8],
    )
    softness = np.interp(x, [wing[0], corner[0] + 15], [4, 14])
    beard = smoothstep(softness, -softness, y - top)
    beard *= smoothstep(chin[1] - 22, chin[1] - 2, y) * canvas.off_neck
    beard *= smoothstep(-14, 8, z - np.interp(y, [chin[1], -50], [-42, -54]))
    beard *= 1 - 0.75 * patch(points, [15, corner[1] - 17, chin[2] + 12], 8, 6, 30)
    beard *= 1 - 0.3 * patch(points, base + [0, -5, 0], 3, 8, 10)
    return np.asarray(beard * lerp(0.7, 1.0, smoothstep(45, 25, x)))


def paint_stubble(paint: Paint, canvas: Canvas, person: Person, bare: Array) -> None:
    """`bare` is 1 on the lips."""
    if not person.complexion.stubble:
        return
    beard = beard_of(canvas) * (1 - bare)
    amount = person.complexion.stubble
    # Cut hairs slant down the face, and their roots show blue through the skin.
    slanted = canvas.points * np.array([1, 0.55, 1], "f4")
    hairs = spots(slanted, 0.27, 1.3 * beard, 30) + spots(slanted, 0.24, beard, 31)
    greying = smoothstep(35, 85, person.age_years)
    grey_hairs = spots(slanted, 0.27, 1.2 * greying * beard, 32)
    darkness = amount * (0.3 * beard + 1.5 * (1 - greying) * hairs - 0.7 * grey_hairs)
    paint.melanin += 0.75 * darkness
    paint.blood += 0.15 * darkness
    blueness = 0.75 * darkness + 0.08 * amount * beard + 0.4 * amount * grey_hairs
    paint.veins += lerp(1.0, 0.3, person.complexion.depth) * blueness
    paint.roughness = lerp(paint.roughness, 0.65, beard * np.sqrt(amount))
