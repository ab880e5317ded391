"""What is painted over the skin: the lips, nostrils, lids' margins and brows.

Each function changes `albedo`, which is in linear light.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter

import complexion_canvas as marks
import lids
from brows import hairs_of, white_share
from complexion_canvas import Canvas, Paint
from complexion_patterns import Sketch, noise, patch
from figure import GLOBE_CENTRE
from people import Person
from shapes import Array, lerp, linear, smoothstep, unit

# Rows of the base mesh's vertices, from the midline to the left corner.
UPPER_BORDER = [455, 7214, 7210, 7215, 7169, 11956, 7170, 7173, 7174, 7162]
SEAM = [474, 7229, 7228, 7226, 7225, 7162]
LOWER_BORDER = [492, 7241, 7235, 7166, 7200, 7162]
MOUTH_LINING, WET_LIP = linear(0x6A2428), linear(0xB05A5C)
LID_LINING, PALEST_ROOTS = linear(0xC87870), linear(0x3C241C)


def cover(values: Array, coat: Array | float, share: Array) -> None:
    covered = np.flatnonzero(share > 0.002)
    coats = np.broadcast_to(coat, values.shape)[covered]
    shares = share[covered].reshape(-1, *[1] * (values.ndim - 1))
    values[covered] = lerp(values[covered], coats, shares)


class Lips:
    """The texels near the mouth, measured from the lips' seam and border."""

    def __init__(self, canvas: Canvas) -> None:
        corner = canvas.landmark(marks.MOUTH_CORNER)
        is_near = abs(canvas.points - corner * [0, 1, 1]) < [corner[0] + 8, 22, 32]
        self.texels = np.flatnonzero(is_near.all(axis=1))
        self.points = canvas.points[self.texels]
        x, y, z = self.points.T

        def row(vertices: list[int]) -> Array:
            through = canvas.across(vertices)
            within = x.clip(through[0, 0], through[-1, 0])
            return np.asarray(PchipInterpolator(through[:, 0], through)(within))

        seam = row(SEAM)
        self.aside = abs(x) / corner[0]
        self.above_seam = y - seam[:, 1]
        self.behind_seam = seam[:, 2] - z
        upper, lower = row(UPPER_BORDER)[:, 1], row(LOWER_BORDER)[:, 1] + 0.7
        self.inside = np.minimum(upper - y, y - lower) + 0.06 * noise(
            self.points, 1, 50
        )
        self.inside += np.interp(self.aside, [0.55, 0.85, 1.0, 1.15], [0, 0.9, 0.3, -2])
        edges = np.where(self.above_seam > 0, upper, lower)
        heights = np.maximum(abs(edges - seam[:, 1]), 0.5)
        self.to_border = abs(self.above_seam) / heights
        softness = np.where(self.above_seam > 0, 0.8, 1.5) + 1.0 * self.aside
        self.vermilion = smoothstep(-softness, softness, self.inside)

    def surroundings(self, count: int) -> Array:
        """The lips and a narrow rim, for each of the canvas's texels."""
        share = np.zeros(count, np.float32)
        share[self.texels] = smoothstep(-1.6, 0.6, self.inside)
        return share


def lip_creases(lips: Lips, is_upper: Array) -> Array:
    """A few deep ones and many fine ones, which fan out from the parting."""
    x, y, _ = lips.points.T
    across = x * (1 - 0.022 * abs(lips.above_seam)) + 0.1 * noise(lips.points, 1.6, 55)
    fanned = np.column_stack([across, 0.11 * y, 9 * is_upper])
    deep = np.exp(-9 * noise(fanned, 2.1, 51) ** 2)
    fine = np.exp(-3 * noise(fanned, 0.75, 52) ** 2)
    creases = 0.8 * deep * smoothstep(1.0, 0.4, lips.to_border) + 0.5 * fine
    return np.asarray(creases * smoothstep(1.25, 0.75, lips.to_border))


def paint_lips(albedo: Array, paint: Paint, lips: Lips, person: Person) -> None:
    depth = person.complexion.depth
    is_upper = smoothstep(-0.5, 0.5, lips.above_seam)
    skin = albedo[lips.texels]
    skin *= 1 + 0.04 * np.exp(-(((lips.inside + 1.1) / 0.7) ** 2))[:, None]

    # Melanin gathers at the border and on the upper lip, and leaves the middle pink.
    rim = np.maximum(smoothstep(0.25, 1.0, lips.to_border), lips.aside**2)
    rim = lerp(rim, 1.0, 0.7 * is_upper)
    pink = linear(person.complexion.lips)
    brown = lerp(pink, linear(person.skin), lerp(0.25, 0.5, depth))
    brown *= lerp(0.68, 0.36, depth)
    colour = lerp(pink, brown, (lerp(0.75, 1.0, depth) * rim)[:, None])

    # Blood shows the most towards the parting.
    parting = smoothstep(0.6, 0.0, lips.to_border)
    colour *= np.exp(-parting[:, None] * [0.22, 0.5, 0.42])

    creases = lip_creases(lips, is_upper)
    colour *= np.exp(-(creases - 0.3)[:, None] * [0.24, 0.4, 0.38])
    colour *= np.exp(-noise(lips.points, 2.2, 53)[:, None] * [0.04, 0.08, 0.06])
    # The pads between the creases are moist, and pale where the lip is fullest.
    fullest = np.exp(-(((lips.to_border - 0.5) / 0.22) ** 2) - (lips.aside / 0.45) ** 2)
    beads = noise(lips.points * np.array([1, 0.6, 0.6], "f4"), 0.6, 54)
    moist = (
        fullest * lerp(1.0, 0.35, is_upper) * smoothstep(-0.6, 1.4, beads - 2 * creases)
    )
    colour += lerp(0.13, 0.07, depth) * moist[:, None]
    cover(skin, colour, lips.vermilion)

    seam = np.exp(-((lips.above_seam / 0.8) ** 2)) * smoothstep(1.04, 0.88, lips.aside)
    corners = np.exp(
        -((lips.above_seam / 3.2) ** 2) - ((lips.aside - 0.95) / 0.14) ** 2
    )
    skin *= np.exp(-(0.75 * seam + 0.5 * corners)[:, None] * [0.8, 1.15, 1.1])
    within = smoothstep(1.05, 0.9, lips.aside) * smoothstep(12, 9, abs(lips.above_seam))
    within *= smoothstep(0.0, 0.1, lips.vermilion + smoothstep(6, 8, lips.behind_seam))
    cover(skin, WET_LIP * 0.45, within * smoothstep(1.0, 4.0, lips.behind_seam))
    cover(skin, MOUTH_LINING, within * smoothstep(3.0, 7.0, lips.behind_seam))
    albedo[lips.texels] = skin

    paint.height[lips.texels] -= (0.14 * creases - 0.025 * beads) * lips.vermilion
    gloss = 0.27 + 0.02 * is_upper + 0.12 * creases + 0.3 * corners
    roughness = lerp(paint.roughness[lips.texels], gloss, lips.vermilion)
    paint.roughness[lips.texels] = roughness


def paint_nostrils(albedo: Array, paint: Paint, canvas: Canvas) -> None:
    centre = canvas.landmark(marks.NOSTRIL) + [-0.3, 0, 2.5]
    inside = smoothstep(0.08, 0.65, patch(canvas.points, centre, 5.0, 4.2, 7.5))
    # Only the inner walls face the middle of the nostril.
    near = np.flatnonzero(inside)
    points = canvas.points[near]
    middles = np.where(points[:, :1] > 0, centre, centre * [-1, 1, 1]) - [0, 1.5, 0]
    facing = np.sum(canvas.normals[near] * unit(middles - points), axis=1)
    inside[near] *= smoothstep(-0.3, 0.4, facing)
    cover(albedo, albedo * np.array([0.15, 0.06, 0.055], "f4"), inside)
    cover(paint.roughness, 0.9, inside)


def paint_lids(albedo: Array, paint: Paint, canvas: Canvas, person: Person) -> None:
    texels = np.flatnonzero(canvas.ring < lids.RINGS - 1)
    points, ring, skin = canvas.points[texels], canvas.ring[texels], albedo[texels]
    inner, outer = np.array([person.lids.inner_corner, person.lids.outer_corner])
    along = (abs(points[:, 0]) - GLOBE_CENTRE[0] - inner[0]) / (outer[0] - inner[0])
    is_upper = smoothstep(-0.8, 0.8, points[:, 1] - lerp(inner[1], outer[1], along))

    crease = np.exp(-(((ring - lids.CREASE_RING + 0.3) / 1.5) ** 2))
    crease *= (
        is_upper * smoothstep(0.0, 0.25, along) * (1 - 0.6 * person.lids.epicanthus)
    )
    plate = smoothstep(lids.CREASE_RING + 1, 5, ring)
    skin *= np.exp(
        -crease[:, None] * [0.34, 0.5, 0.5] - plate[:, None] * [0.12, 0.19, 0.1]
    )

    depth = person.complexion.depth
    margin = lerp(linear(0xC08680), 0.8 * linear(person.skin), 0.3 + 0.6 * depth)
    cover(skin, margin, smoothstep(4.6, 3.2, ring))
    cover(skin, LID_LINING * lerp(0.8, 0.35, depth), smoothstep(1.4, 0.6, ring))

    upper_roots = smoothstep(2.2, 3.6, ring) * smoothstep(7.4, 5.4, ring)
    lower_roots = smoothstep(3.4, 4.4, ring) * smoothstep(7.0, 5.0, ring)
    lower_roots *= (0.3 + 0.4 * along) * (1 + 0.3 * noise(points, 0.5, 60))
    roots = lerp(lower_roots, 0.94 * upper_roots, is_upper) * smoothstep(
        0.1, 0.3, along
    )
    cover(skin, np.minimum(0.3 * linear(person.brows.colour), PALEST_ROOTS), roots)
    albedo[texels] = skin
    paint.roughness[texels] += 0.3 * roots
    cover(paint.roughness, 0.25, smoothstep(4.2, 3.0, canvas.ring))


def paint_brows(albedo: Array, paint: Paint, canvas: Canvas, person: Person) -> None:
    """The down between the drawn hairs, and the shade of their roots."""
    sketch = Sketch()
    for hair in hairs_of(person, np.random.default_rng(1))[::2]:
        sketch.stroke(hair, 0.13, 1.0)
    shade = gaussian_filter(sketch.picture, 1.1 * Sketch.PIXELS_PER_MM)
    sketch.picture = 0.25 * sketch.picture + 0.6 * shade
    density = sketch.at(canvas.points[:, :2]) * (canvas.points[:, 2] > -25)
    share = (1 - np.exp(-density)) * (1 - 0.6 * white_share(person))
    roots = np.minimum(0.8 * linear(person.brows.colour), 0.4 * linear(person.skin))
    cover(albedo, roots, share)
    cover(paint.roughness, 0.75, share)
