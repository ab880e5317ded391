"""Draws strands, and the atlases that cards are cut from."""

import numpy as np
from numba import njit
from PIL import Image

from shapes import Array, lerp, smoothstep, srgb_bytes

MEAN_SHADE = 0.75
# The strands in each column of the atlas, from a solid lock to a stray hair or two.
COLUMN_STRANDS = [150, 110, 75, 50, 34, 21, 10, 3]
COLUMNS = len(COLUMN_STRANDS)
ROOTS_SHARE = 0.12  # Of the height, over which strands begin.
SOLID_SHARE = 0.66  # Of the height, before they begin to end.
TUFTS_ACROSS = 3


@njit(cache=True)
def draw(
    canvas: Array, strands: Array, opacities: Array, shades: Array, width: float
) -> None:
    """Lays antialiased polylines over a canvas of premultiplied shade and alpha."""
    rows, columns, _ = canvas.shape
    reach = width / 2 + 0.5
    for strand in range(len(strands)):
        for point in range(strands.shape[1] - 1):
            x0, y0 = strands[strand, point]
            x1, y1 = strands[strand, point + 1]
            dx, dy = x1 - x0, y1 - y0
            if abs(dx) > columns / 4:  # Across a seam.
                continue
            span = max(np.hypot(dx, dy), 1e-6)
            first, second = opacities[strand, point : point + 2]
            top, bottom = int(min(y0, y1) - reach), int(max(y0, y1) + reach)
            left, right = int(min(x0, x1) - reach), int(max(x0, x1) + reach)
            for row in range(max(top, 0), min(bottom + 1, rows)):
                for column in range(max(left, 0), min(right + 1, columns)):
                    x, y = column + 0.5 - x0, row + 0.5 - y0
                    along = (x * dx + y * dy) / span**2
                    cover = min(reach - abs(x * dy - y * dx) / span, 1.0)
                    if 0 <= along < 1 and cover > 0:
                        alpha = cover * (first + along * (second - first))
                        texel = canvas[row, column]
                        texel[0] += alpha * (shades[strand] - texel[0])
                        texel[1] += alpha * (1 - texel[1])


def picture_of(canvas: Array) -> Image.Image:
    light, alpha = np.moveaxis(canvas, -1, 0)
    # Clear texels take the mean, so that filtering leaves no dark fringe.
    shade = (light + 0.08 * MEAN_SHADE) / (alpha + 0.08)
    grey = srgb_bytes(shade)
    steps = np.round(alpha * 15) * 17  # Few levels compress well.
    return Image.fromarray(np.dstack([grey, grey, grey, steps.astype(np.uint8)]))


def lock(count: int, width: int, height: int, random: np.random.Generator) -> Array:
    """Strands that run down a canvas and gather into pointed wisps."""
    down = np.linspace(0, 1, 48)
    wisps = np.linspace(0.17, 0.83, 6) + random.normal(0, 0.025, 6)
    starts = lerp(0.07, 0.93, random.beta(1.3, 1.3, (count, 1)))
    wisp = abs(starts + random.normal(0, 0.04, starts.shape) - wisps).argmin(axis=1)

    def wander(rows: int) -> Array:
        turns = random.uniform(0.5, 1.8, (rows, 1))
        return np.sin(2 * np.pi * (turns * down + random.random((rows, 1))))

    x = lerp(starts, wisps[wisp, None], 0.75 * down**2)
    x += 0.025 * wander(6)[wisp] + (0.012 + 0.35 / count) * wander(count)
    roots = ROOTS_SHARE * random.random((count, 1)) ** 1.5
    tips = (
        random.uniform(0.83, 0.97, 6)[wisp, None] - 0.3 * random.random((count, 1)) ** 2
    )
    opacities = smoothstep(roots, roots + 0.035, down)
    opacities *= smoothstep(tips, tips - 0.14, down)
    # Single strands blur together from afar, so neighbours share some of their shade.
    streaks = random.uniform(-0.36, 0.3, 21)[(21 * starts[:, 0]).astype(int)]
    shades = random.uniform(-0.38, 0.38, count) + streaks
    # Those drawn first lie underneath, in shade.
    shades += MEAN_SHADE + np.linspace(-0.3, 0.1, count) * (count > 60)

    canvas = np.zeros((height, width, 2))
    strands = np.stack([x.clip(0.04, 0.96) * width, 0 * x + down * height], axis=-1)
    draw(canvas, strands, opacities, shades.clip(0.15, 1), width / 56)
    return canvas


def strand_atlas(counts: list[int], *, is_fine: bool) -> Image.Image:
    """A column for each count of strands, with the roots at the top."""
    random = np.random.default_rng(10)
    width, height = (80, 384) if is_fine else (56, 160)
    return picture_of(np.hstack([lock(n, width, height, random) for n in counts]))


def coils(centres: Array, radius: float, random: np.random.Generator) -> Array:
    """A turn or two of a spring at each centre, seen from any side."""
    count = len(centres)
    along = np.linspace(-1, 1, 18)
    angles = random.uniform(3, 7, (count, 1)) * along + random.uniform(0, 7, (count, 1))
    springs = np.cos(angles) + 1j * random.uniform(0.4, 1, (count, 1)) * np.sin(angles)
    springs += 1.5j * random.random((count, 1)) * along
    springs *= radius * random.uniform(0.6, 1.3, (count, 1))
    springs *= np.exp(1j * random.uniform(0, 7, (count, 1)))
    return np.asarray(centres[:, None] + np.stack([springs.real, springs.imag], -1))


def tuft_atlas(*, is_fine: bool) -> Image.Image:
    """Round tufts of coils. The coarse ones are for larger cards."""
    random = np.random.default_rng(11)
    size, count, radius = (96, 46, 6.0) if is_fine else (64, 130, 3.0)

    def tuft() -> Array:
        angles = random.uniform(0, 7, count)
        reach = 0.36 * size * random.random((count, 1)) ** 0.55
        centres = size / 2 + reach * np.column_stack([np.cos(angles), np.sin(angles)])
        strands = coils(centres, radius, random)
        shades = np.linspace(0.2, 1, count) + random.uniform(-0.2, 0.2, count)
        canvas = np.zeros((size, size, 2))
        draw(
            canvas, strands, np.ones(strands.shape[:2]), shades.clip(0, 1), radius / 3.6
        )
        return canvas

    rows = [[tuft() for _ in range(TUFTS_ACROSS)] for _ in range(TUFTS_ACROSS)]
    return picture_of(np.vstack([np.hstack(row) for row in rows]))
