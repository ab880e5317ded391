"""A monarch-like butterfly, with fine detail to reward focusing on it."""

import io
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy.ndimage import distance_transform_edt, gaussian_filter

from mesh import (
    Array,
    Material,
    Mesh,
    Prop,
    join,
    lathe,
    loft,
    smoothstep,
    spline,
    tube,
)

SPAN = 60.0
DIHEDRAL = np.radians(20)
TILE = 512
CANVAS = 2 * TILE
BLACK = (20, 14, 14)
WHITE = (255, 250, 236)
# The body's skin is painted in the spare strip beneath the fore wing.
BODY_ROWS = 96
BODY_TAIL, BODY_LENGTH = -13.5, 22.0

# Paths are flat lists of x, y in mm on the wing at +X, laid flat.
# fmt: off
FORE_OUTLINE = [
    0.6, 3.6, 4, 7.4, 10, 12.2, 17, 15.9, 24, 18.1, 28.8, 18.4, 31.3, 17.1, 31.6, 14.6,
    29.4, 11.2, 26.6, 7.4, 24.9, 3.2, 23.3, 0.1, 20.8, -0.9, 14, -0.5, 7, 0.3, 1.6, 1.1,
    0.5, 2,
]
FORE_VEINS = [
    [1, 3.2, 6, 7.6, 11, 11.1, 15.4, 13.2],
    [1, 2.6, 7, 4.6, 12, 6.9, 16, 9.1],
    [15.4, 13.2, 15.4, 11.1, 16, 9.1],
    [1, 2, 8, 1.4, 16, 1, 24, 0.9],
    [8, 5, 12, 4.5, 18, 4, 25.5, 3.6],
    [12.4, 7.1, 16, 7, 21, 6.7, 27, 6.4],
    [16, 9.1, 21, 9.6, 28, 9.3],
    [15.4, 11.2, 22, 12.3, 30, 12.1],
    [15.4, 13.2, 23, 14.6, 31, 14.6],
]
HIND_OUTLINE = [
    0.6, 1.8, 5, 2.2, 12, 1.9, 18.4, 0.6, 21.8, -2.4, 22.6, -6.6, 21, -11.2, 17.6, -15.2,
    13, -17.9, 8.4, -18.2, 4.8, -15.8, 2.6, -11, 1.3, -5, 0.5, -0.5,
]
HIND_VEINS = [
    [1, 0.8, 6, -1.2, 10, -3.3, 12.6, -5.6],
    [1, 0.2, 4.4, -3.8, 7.6, -7, 10.4, -8.6],
    [12.6, -5.6, 11.3, -6.9, 10.4, -8.6],
    [6, -1.2, 13, -1.2, 21.5, -1.9],
    [10, -3.3, 16, -3.9, 23, -5.6],
    [12.6, -5.6, 17, -7.1, 22, -9.6],
    [10.4, -8.6, 14.6, -10.6, 19.4, -13.5],
    [9, -7.9, 12, -12, 15.6, -16.9],
    [6.6, -6.1, 8.8, -11.6, 11.2, -18.4],
    [1, -0.2, 4.4, -7.4, 7, -17.8],
    [0.8, -0.6, 2.6, -7.6, 4.4, -15.4],
]
# x, y, length, width, angle
APEX_AMBER = [
    (24.6, 15.3, 1.7, 0.55, 10), (24.9, 13.55, 1.6, 0.62, 2), (23.7, 11.2, 1.5, 0.7, -3),
]
APEX_WHITE = [
    (17.6, 14.7, 0.95, 0.36, 25), (18.3, 13.3, 0.95, 0.5, 16), (19.4, 11.7, 0.8, 0.5, 8),
    (21.2, 16.2, 0.8, 0.3, 18), (21.3, 14.9, 0.6, 0.36, 14), (24.2, 17, 0.8, 0.26, 10),
    (14.4, 13.75, 0.6, 0.22, 28), (11.8, 12.4, 0.45, 0.17, 30),
    (3.2, 5.9, 0.34, 0.17, 45),
]
# fmt: on


@dataclass(frozen=True)
class Wing:
    """A wing, and the square of side `size` at `corner` (top left) that maps it."""

    knots: list[float]
    veins: list[list[float]]
    corner: tuple[float, float]
    size: float
    margin: tuple[float, float]
    tile: int

    def outline(self, count: int) -> Array:
        return spline(np.reshape(self.knots, (-1, 2)), count, closed=True)

    def to_tile(self, points: Array) -> Array:
        return (points - self.corner) * (1, -1) / self.size

    def along_margin(self, count: int, inset: float) -> Array:
        """Evenly spaced x, y and inward angle, `inset` within the outer margin."""
        edge = self.outline(1000)[slice(*(int(m * 1000) for m in self.margin))]
        dx, dy = np.gradient(edge, axis=0).T
        angle = np.unwrap(np.arctan2(-dx, dy))
        row = edge + inset * np.c_[np.cos(angle), np.sin(angle)]
        arc = np.r_[0, np.cumsum(np.hypot(*np.diff(row, axis=0).T))]
        # Spots come in pairs, one pair between neighbouring veins.
        places = np.arange(count) + 0.5 + 0.09 * (-1) ** np.arange(count)
        columns = (*row.T, np.degrees(angle))
        return np.c_[*(np.interp(places / count * arc[-1], arc, c) for c in columns)]


FORE = Wing(FORE_OUTLINE, FORE_VEINS, (-0.4, 19.4), 33.0, (0.335, 0.675), 0)
HIND = Wing(HIND_OUTLINE, HIND_VEINS, (-0.9, 4.0), 24.5, (0.27, 0.77), 1)


class Canvas:
    """Paints a wing in its own millimetres."""

    def __init__(self, wing: Wing) -> None:
        self.wing, self.pixel = wing, wing.size / CANVAS
        steps = (np.arange(CANVAS) + 0.5) * self.pixel
        self.x, self.y = np.meshgrid(wing.corner[0] + steps, wing.corner[1] - steps)
        self.rgb = np.full((CANVAS, CANVAS, 3), BLACK, np.float32)

    def distance(self, paths: list[Array]) -> Array:
        image = Image.new("1", (CANVAS, CANVAS), 1)
        for path in paths:
            pixels = self.wing.to_tile(path) * CANVAS
            ImageDraw.Draw(image).line(pixels.ravel().tolist(), fill=0)
        return distance_transform_edt(np.array(image)) * self.pixel

    def paint(self, colour: tuple[int, int, int], cover: Array) -> None:
        where = cover > 0
        self.rgb[where] += (np.array(colour) - self.rgb[where]) * cover[where, None]

    def spots(self, rows: ArrayLike) -> Array:
        """Coverage of ellipses given as x, y, length, width, angle."""
        image = Image.new("F", (CANVAS, CANVAS))
        turn = np.linspace(0, 2 * np.pi, 32)
        for x, y, length, width, angle in np.asarray(rows):
            egg = length * np.cos(turn) + 1j * width * np.sin(turn) * (
                1 - 0.15 * np.cos(turn)
            )
            egg *= np.exp(1j * np.radians(angle))
            pixels = self.wing.to_tile(np.c_[x + egg.real, y + egg.imag]) * CANVAS
            ImageDraw.Draw(image).polygon(pixels.ravel().tolist(), fill=1)
        return gaussian_filter(np.array(image), 0.8)


def paint_wing(wing: Wing) -> Image.Image:
    rng = np.random.default_rng(wing.tile)
    canvas = Canvas(wing)
    x, y = canvas.x, canvas.y
    outline = wing.outline(400)
    to_edge = canvas.distance([np.vstack([outline, outline[:1]])])
    to_margin = canvas.distance([wing.along_margin(100, 0)[:, :2]])
    to_vein = canvas.distance([spline(np.reshape(v, (-1, 2)), 40) for v in wing.veins])
    reach = np.hypot(x, y - 1.5)
    scales = gaussian_filter(rng.normal(size=x.shape), (0.9, 1.8))
    scales /= scales.std()

    border = 3.1 if wing is FORE else 4.1
    clear = (to_vein > 0.2) & (to_margin > border) & (to_edge > 0.55) & (reach > 2.6)
    if wing is FORE:
        clear &= (y < 13.2 - 0.52 * (x - 13.5)) | (y < 9.4)
        clear &= (to_edge > 1.2) & (y > 1)
    # Blurring and thresholding rounds the cells, as ink would in the corners.
    open_share = gaussian_filter(clear.astype(float), 0.36 / canvas.pixel)
    gap = smoothstep(0.17, 0.25, to_vein + 0.012 * scales)
    cells = smoothstep(0.58, 0.68, open_share + 0.015 * scales) * gap
    canvas.paint((46, 26, 16), smoothstep(9, 1, reach))
    canvas.paint((238, 100, 8), cells)
    glow = smoothstep(0.2, 1.3, to_vein) * smoothstep(3, 17, reach)
    canvas.paint((255, 166, 30), cells * glow * (0.8 if wing is FORE else 0.95))
    canvas.paint((150, 50, 8), cells * smoothstep(9, 2, reach) * 0.75)
    rays = gaussian_filter(rng.normal(size=900), 1.2)
    bearing = np.arctan2(y - 1.5, x + 1)
    streaks = np.interp(bearing, np.linspace(-2, 2, 900), rays)
    canvas.paint((196, 72, 6), cells * np.clip(0.2 * streaks, 0, 1))
    canvas.paint((62, 42, 32), smoothstep(0.08, 0.02, to_vein) * (to_edge > 0.3))

    def row(count: int, inset: float, length: float, width: float) -> Array:
        places = wing.along_margin(count, inset)
        sizes = np.outer(rng.uniform(0.82, 1.15, count), (length, width))
        return canvas.spots(np.c_[places[:, :2], sizes, places[:, 2]])

    if wing is FORE:
        canvas.paint((255, 176, 52), canvas.spots(APEX_AMBER))
        canvas.paint(WHITE, canvas.spots(APEX_WHITE))
        canvas.paint((255, 238, 200), row(14, 2.05, 0.44, 0.32))
    else:
        blue = row(10, 3.2, 0.55, 0.74) * smoothstep(-3, -5, y)
        canvas.paint((28, 92, 226), blue)
        canvas.paint(
            (130, 208, 255), blue * smoothstep(2.9, 4.2, to_margin + scales / 6)
        )
        canvas.paint(WHITE, row(20, 1.9, 0.36, 0.29))
    canvas.paint(WHITE, row(22 if wing is FORE else 26, 0.9, 0.24, 0.29))
    canvas.paint((236, 228, 212), row(11 if wing is FORE else 13, 0, 0.22, 0.5))
    rgb = canvas.rgb * (1 + 0.035 * scales[..., None])
    # Flat colour outside the wing costs nothing in the PNG.
    inside = Image.new("1", (CANVAS, CANVAS))
    polygon = (wing.to_tile(outline) * CANVAS).ravel().tolist()
    ImageDraw.Draw(inside).polygon(polygon, fill=1)
    rgb[~np.array(inside) & (to_edge > 0.2)] = BLACK
    return Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).reduce(CANVAS // TILE)


def paint_body() -> Image.Image:
    """Columns run from tail to head, rows from the spine round to the belly."""
    y, around = np.meshgrid(
        BODY_TAIL + np.linspace(0, BODY_LENGTH, TILE), np.linspace(0, 4.5, BODY_ROWS)
    )
    fur = gaussian_filter(np.random.default_rng(2).normal(size=y.shape), (0.6, 4))
    rings = smoothstep(0.75, 1, np.cos(y * 4.6)) * (y < -2)
    rgb = (1 + 1.6 * fur + 1.1 * rings)[..., None] * (40, 28, 23)
    dots = [(7.2, 0.7), (5.7, 0.8), (4.6, 1.2), (3.6, 0.0), (2.6, 1.3), (1.0, 1.1)]
    dots += [(4, 3.0), (2.4, 3.5), (0.8, 3.0), (5.6, 3.3)]
    dots += [(-2.1 - 1.366 * i, 2.1) for i in range(8)]
    for along, side in dots:
        cover = smoothstep(0.27, 0.17, np.hypot(y - along, around - side))
        rgb += (WHITE - rgb) * cover[..., None]
    return Image.fromarray(rgb.clip(0, 255).astype(np.uint8))


def texture() -> bytes:
    atlas = Image.new("RGB", (2 * TILE, TILE))
    for wing in (FORE, HIND):
        atlas.paste(paint_wing(wing), (wing.tile * TILE, 0))
    atlas.paste(paint_body(), (0, TILE - BODY_ROWS - 16))
    out = io.BytesIO()
    # Dropping the two lowest bits is invisible and keeps the file small.
    atlas.point(lambda level: level & ~3).save(out, "PNG", optimize=True)
    return out.getvalue()


def wing_mesh(wing: Wing) -> Mesh:
    outline = wing.outline(84)
    centre = outline.mean(axis=0)
    rings = np.array([centre + (outline - centre) * s for s in (0.42, 0.76, 1.0)])
    flat = loft(np.pad(rings, ((0, 0), (0, 0), (0, 1))), caps=(True, False))
    x, y, _ = flat.points.T
    camber = 1.0 * np.sin(np.pi * x / 32) - 0.004 * (y - 2) ** 2
    # The hind wing tucks under the fore wing, far enough not to fight in depth.
    lift = camber - wing.tile * (0.25 + 0.02 * x)
    cos, sin = np.cos(DIHEDRAL), np.sin(DIHEDRAL)
    points = np.c_[x * cos - lift * sin, y, x * sin + lift * cos]
    uv = (wing.to_tile(np.c_[x, y]) + (wing.tile, 0)) / (2, 1)
    return Mesh(points, flat.faces, uv=uv)


def body() -> Mesh:
    abdomen = [(0.2, -13), (0.7, -12.3), (1.05, -10), (1.2, -6.5), (1.05, -3.2)]
    thorax = [(0.9, -1.6), (1.45, -0.2), (1.75, 2), (1.55, 4.2), (0.95, 5.6)]
    head = [(1.15, 6.4), (1.1, 7.3), (0.6, 8), (0.2, 8.3)]
    trunk = lathe(abdomen + thorax + head, 14)
    trunk = trunk.transformed([(0, 1, 0), (0, 0, 1), (1, 0, 0)])
    x, y, z = trunk.points.T
    around = np.abs(np.arctan2(x, z)) / np.pi
    rows = TILE - 16 - BODY_ROWS + 1 + around * (BODY_ROWS - 2)
    uv = np.c_[(y - BODY_TAIL) / BODY_LENGTH / 2, rows / TILE]
    return replace(trunk, uv=uv)


def appendages() -> Mesh:
    """One eye, antenna and two legs (monarchs stand on four), plain black."""
    stalk = spline(
        [(0.4, 7.6, 0.5), (1.5, 11.5, 1.7), (3.3, 15.6, 2.4), (5.4, 18.4, 2.4)], 12
    )
    radii = [0.17, *[0.14] * 7, 0.17, 0.32, 0.42, 0.16]
    arc = np.linspace(0.5, np.pi - 0.5, 4)
    eye = lathe(0.72 * np.c_[np.sin(arc), -np.cos(arc)], 8).moved((0.9, 7, 0.2))
    parts = [tube(np.c_[stalk, radii], (0, 0, 1), 5), eye]
    for y, way in ((2.8, 1), (0.8, -1)):
        leg = [(0.6, y, -1.2, 0.24), (2.6, y + way, -2.2, 0.18)]
        leg += [(2.4, y + 1.6 * way, -4.2, 0.13), (2.9, y + 3 * way, -5.2, 0.08)]
        parts.append(tube(np.array(leg), (0, 1, 0), 4))
    mesh = join(parts)
    return replace(mesh, uv=np.tile((0.45, 0.72), (len(mesh.points), 1)))


def butterfly() -> Prop:
    half = join([wing_mesh(FORE), wing_mesh(HIND), appendages()])
    whole = join([half, half.mirrored(), body()])
    whole = whole.transformed(np.eye(3) * SPAN / np.ptp(whole.points[:, 0]))
    look = Material("butterfly", (1, 1, 1), 0.75, png=texture(), double_sided=True)
    return [(whole, look)]
