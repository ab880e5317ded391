"""A style on a scalp: where hair grows, and which way it is combed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hair_scalp import Scalp, Shell, depths_at, noise, on_axis, spline
from hair_styles import Stroke, Style
from shapes import Array, length, smoothstep, unit

PARTING_END_Z = -107.0


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.sum(first * second, axis=-1, keepdims=True))


@dataclass(frozen=True)
class Groom:
    style: Style
    scalp: Scalp

    @cached_property
    def hairline(self) -> Array:
        return self.scalp.skull.depths_within(self.style.hairline)

    @cached_property
    def cut(self) -> Array:
        if self.style.cut is None:
            return self.hairline
        return self.bed.depths_within(self.style.cut)

    @property
    def bed(self) -> Shell:
        """What the hair lies on."""
        return self.scalp.drape if self.style.is_loose else self.scalp.skull

    @cached_property
    def arrows(self) -> list[tuple[Array, Array]]:
        """The strokes' points and directions, left and right of the parting."""

        def sampled(strokes: list[Stroke]) -> tuple[Array, Array]:
            paths = [spline(np.array(stroke, float), 14) for stroke in strokes]
            points = self.bed.project(np.array(paths))
            directions = unit(np.gradient(points, axis=1))
            return points.reshape(-1, 3), directions.reshape(-1, 3)

        left, right = self.style.left, self.style.right
        if self.style.parting is None:
            return 2 * [sampled(left + right)]
        return [sampled(left), sampled(right)]

    def within_hairline(self, points: Array) -> Array:
        ragged = 1.5 * noise(points, 22, 1) + 0.8 * noise(points, 6, 2)
        return np.asarray(
            depths_at(self.hairline, points) + ragged * self.style.softness / 9
        )

    def left_of_parting(self, points: Array) -> Array:
        x = (self.style.parting or 0) * smoothstep(-175, -65, points[..., 2])
        return np.asarray(points[..., 0] - x + 0.9 * noise(points, 16, 3))

    def from_parting(self, points: Array) -> Array:
        """Which shows as far as the crown, or all the way between two ties."""
        if self.style.parting is None:
            return np.full(points.shape[:-1], 99.0)
        if self.style.ties:
            return np.abs(self.left_of_parting(points))
        beyond = np.maximum(PARTING_END_Z - points[..., 2], 0)
        return np.asarray(np.hypot(self.left_of_parting(points), beyond / 5))

    def ties_for(self, is_left: Array) -> Array:
        ties = self.bed.project(np.array(self.style.ties, float))
        return np.where(is_left[:, None], ties[0], ties[-1])

    def comb(self, points: Array, is_left: Array) -> Array:
        if self.style.ties:
            return self.ties_for(is_left) - points
        directions = np.zeros_like(points)
        for (places, arrows), is_side in zip(self.arrows, [is_left, ~is_left]):
            here = points[is_side]
            squares = dot(here, here) - 2 * here @ places.T + dot(places, places).T
            weights = 1 / (squares + 150)
            directions[is_side] = (weights * weights * weights) @ arrows
        return directions

    def trace(self, roots: Array, lengths: Array, steps: int, bed: Shell) -> Array:
        """Curves on the bed, which stop at a tie."""
        # Roots interleave along the parting, so that it is not a ruled line.
        is_left = self.left_of_parting(roots) > 2.6 * noise(roots, 0.5, 9)
        points = [bed.project(roots)]
        for _ in range(steps):
            here = points[-1]
            normals = bed.normals(here)
            wanted = self.comb(here, is_left)
            strides = lengths / steps
            if self.style.ties:
                strides = np.minimum(strides, length(wanted) / 2)
            heading = unit(wanted - normals * dot(wanted, normals))
            points.append(bed.project(here + strides[:, None] * heading))
        return np.stack(points, axis=1)

    def roots(self, count: int, margin: float, random: np.random.Generator) -> Array:
        """About `count`, spread over the scalp."""
        points = self.scalp.skull.scatter(int(1.85 * count), random)
        return np.asarray(points[self.within_hairline(points) > margin])

    def roots_on_edges(self, count: int, random: np.random.Generator) -> Array:
        """Along the parting and the front of the hairline, where roots are seen."""
        points = self.roots(30000, 0.3 * self.style.softness, random)
        is_on_line = self.within_hairline(points) < 0.9 * self.style.softness
        is_on_line &= (points[:, 2] > -60) | bool(self.style.ties)
        is_on_parting = self.from_parting(points) < 2.2
        weights = is_on_line + 4.5 * is_on_parting
        return random.choice(points, count, p=weights / weights.sum())

    def outwards(self, curves: Array) -> Array:
        """Normals of the hair's volume."""
        normals = self.bed.normals(self.bed.project(curves))
        return unit(normals + 0.3 * unit(curves - on_axis(curves)))
