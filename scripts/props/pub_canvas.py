"""Painting with masks, and packing the paintings into one texture atlas."""

import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from mesh import Array

SIZE = 1024
PAD = 8
# Cells start on multiples of this, so no JPEG block or early mipmap spans two.
CELL = 16
OVERSAMPLE = 3


def rgb(code: str) -> Array:
    return np.array(list(bytes.fromhex(code))) / 255


class Canvas:
    """An sRGB picture filling a cell. `x` runs right and `y` up, from 0 to 1."""

    def __init__(self, width: int, height: int, ground: str, tiles: bool = False):
        self.cell, self.tiles = (height, width), tiles
        rows, columns = ((n - 2 * PAD) * OVERSAMPLE for n in self.cell)
        self.x, self.y = np.meshgrid(
            (np.arange(columns) + 0.5) / columns, 1 - (np.arange(rows) + 0.5) / rows
        )
        self.aspect = columns / rows
        self.pixels = np.tile(rgb(ground), (rows, columns, 1))

    def fill(self, cover: Array, colour: str) -> None:
        self.pixels += np.clip(cover * 1.0, 0, 1)[..., None] * (
            rgb(colour) - self.pixels
        )

    def shade(self, factor: ArrayLike) -> None:
        self.pixels *= np.asarray(factor)[..., None]

    def gradient(self, along: Array, *colours: str) -> None:
        stops = np.linspace(0, 1, len(colours))
        channels = np.array([rgb(c) for c in colours]).T
        self.pixels = np.dstack([np.interp(along, stops, c) for c in channels])

    def box(self, left: float, right: float, bottom: float, top: float) -> Array:
        return (left <= self.x) & (self.x < right) & (bottom <= self.y) & (self.y < top)

    def polar(self, x: float = 0.5, y: float = 0.5) -> tuple[Array, Array]:
        """Distance from a point, in canvas heights, and angle about it."""
        across, up = (self.x - x) * self.aspect, self.y - y
        return np.hypot(across, up), np.arctan2(up, across)

    def disc(self, x: float, y: float, radius: float) -> Array:
        return self.polar(x, y)[0] < radius

    def inset(self) -> Array:
        """Distance from the nearest edge, in canvas heights."""
        across = (0.5 - abs(self.x - 0.5)) * self.aspect
        return np.minimum(across, 0.5 - abs(self.y - 0.5))

    def noise(self, seed: int, across: float, up: float) -> Array:
        """Seamless noise of unit variance, blurred by so many texels each way."""
        white = np.random.default_rng(seed).normal(size=self.x.shape)
        field = gaussian_filter(
            white, (up * OVERSAMPLE, across * OVERSAMPLE), mode="wrap"
        )
        return (field - field.mean()) / field.std()

    def text(self, words: str, x: float, y: float, size: float) -> Array:
        rows, columns = self.x.shape
        sheet = Image.new("L", (columns, rows))
        ImageDraw.Draw(sheet).text(
            (x * columns, (1 - y) * rows),
            words,
            fill=255,
            font=ImageFont.load_default(size * rows),
            anchor="mm",
            stroke_width=round(size * rows / 32),
        )
        return np.asarray(sheet) / 255

    def padded(self) -> Array:
        rows, columns = (n - 2 * PAD for n in self.cell)
        blocks = self.pixels.reshape(rows, OVERSAMPLE, columns, OVERSAMPLE, 3)
        return np.pad(
            blocks.mean(axis=(1, 3)),
            ((PAD, PAD), (PAD, PAD), (0, 0)),
            mode="wrap" if self.tiles else "edge",
        )


@dataclass(frozen=True)
class Island:
    """A rectangle of the atlas: the UV of its bottom left, and its extent."""

    corner: Array
    extent: Array

    def uv(self, local: ArrayLike) -> Array:
        return self.corner + self.extent * np.asarray(local)

    def crop(
        self, left: float, right: float, bottom: float = 0, top: float = 1
    ) -> "Island":
        """A part of the island, mirrored if its limits are given backwards."""
        return Island(
            self.uv((left, bottom)), self.extent * (right - left, top - bottom)
        )


Atlas = dict[str, Island]


def pack(canvases: dict[str, Canvas]) -> tuple[Atlas, bytes]:
    """Place each canvas in the first gap that holds it, and encode a JPEG."""
    sheet = np.tile(rgb("5a3820"), (SIZE, SIZE, 1))
    taken = np.zeros((SIZE, SIZE), bool)
    atlas = {}
    for name, canvas in sorted(canvases.items(), key=lambda item: -item[1].cell[0]):
        height, width = canvas.cell
        gaps = (
            (top, left)
            for top in range(0, SIZE - height + 1, CELL)
            for left in range(0, SIZE - width + 1, CELL)
            if not taken[top : top + height : CELL, left : left + width : CELL].any()
        )
        if (gap := next(gaps, None)) is None:
            raise ValueError(f"no room in the atlas for {name}")
        top, left = gap
        taken[top : top + height, left : left + width] = True
        sheet[top : top + height, left : left + width] = canvas.padded()
        atlas[name] = Island(
            np.array([left + PAD, top + height - PAD]) / SIZE,
            np.array([width - 2 * PAD, 2 * PAD - height]) / SIZE,
        )
    jpeg = io.BytesIO()
    image = Image.fromarray(np.rint(np.clip(sheet, 0, 1) * 255).astype(np.uint8))
    image.save(jpeg, "JPEG", quality=95, subsampling=0, optimize=True)
    return atlas, jpeg.getvalue()
