"""The lines that smiling and the years leave on a face."""

import numpy as np
from scipy.interpolate import CubicSpline

import complexion_canvas as marks
from complexion_canvas import Canvas, Paint
from complexion_patterns import Sketch, noise
from complexion_zones import faceness
from people import Person
from shapes import Array, lerp, smoothstep
from smile import NASOLABIAL_FOLD

# Lines are drawn on an upright cylinder that fits the face.
AXIS_DEPTH, RADIUS = -55.0, 75.0
OUTER_CORNER, PUPIL = np.array([43.0, 0.5, 4.5]), np.array([31.5, 0.0, 12.0])


def unrolled(points: Array) -> Array:
    turn = np.arctan2(points[..., 0], points[..., 2] - AXIS_DEPTH)
    return np.stack([RADIUS * turn, points[..., 1]], axis=-1)


class Lines:
    """A line is a narrow groove in a wider valley, so the skin between looks plump."""

    def __init__(self, seed: int) -> None:
        self.grooves, self.valleys = Sketch(), Sketch()
        self.random = np.random.default_rng(seed)

    def draw(self, through: Array, radius: float, depth: float) -> None:
        shaky = through + self.random.normal(0, 0.28, through.shape)
        depth *= self.random.uniform(0.7, 1.15)
        self.grooves.stroke(shaky, radius, depth)
        self.valleys.stroke(shaky, 3.5 * radius, depth)

    def draw_pair(self, through: Array, radius: float, depth: float) -> None:
        for side in (1, -1):
            self.draw(through * [side, 1], radius, depth)

    def hatch(self, through: Array, spread: float, extent: float, count: int) -> None:
        """Fine creases that cross at shallow angles, about a curve and its mirror."""
        curve = CubicSpline(np.linspace(0, 1, len(through)), through)
        for place in self.random.random(count):
            x, y = curve(place, 1)
            turns = self.random.normal(0, [0.24, 0.2])
            along = np.linspace(-0.5, 0.5, 3)
            heading = np.arctan2(y, x) + turns[0] + turns[1] * along
            rays = np.column_stack([np.cos(heading), np.sin(heading)])
            offsets = extent * self.random.uniform(0.5, 1.3) * along[:, None] * rays
            crease = curve(place) + self.random.normal(0, spread, 2) + offsets
            crease[:, 0] *= self.random.choice([1, -1])
            self.grooves.stroke(crease, 0.2, self.random.uniform(0.2, 0.6))


def draw_forehead(lines: Lines, age: float) -> None:
    for height, reach, share in [
        (33, 42, 0.7),
        (41, 48, 1),
        (49.5, 44, 0.9),
        (58, 33, 0.6),
    ]:
        gap = lines.random.uniform(-18, 18)
        for start, end, step in [(-reach, gap + 9, 0.6), (gap - 9, reach, -0.6)]:
            x = np.linspace(start, end, 8)
            y = height + step + 1.8 * np.sin(abs(x) / 17) ** 2 - (x / 30) ** 2
            lines.draw(np.column_stack([x, y]), 0.45, share * age**1.7)
    for _ in range(int(60 * age**2)):
        x = lines.random.uniform(-45, 45) + np.linspace(-8, 8, 4)
        y = (
            lines.random.uniform(30, 66)
            + 1.8 * np.sin(abs(x) / 17) ** 2
            - (x / 30) ** 2
        )
        lines.draw(np.column_stack([x, y]), 0.32, 0.32)
    lines.draw_pair(np.array([[4.5, 11], [4.8, 17], [6, 25]]), 0.45, 0.6 * age**2)
    lines.draw(np.array([[-7, 4.5], [0, 5.5], [7, 4.5]]), 0.4, 0.4 * age**2)


def draw_round_eyes(lines: Lines, age: float) -> None:
    corner, pupil = unrolled(OUTER_CORNER), unrolled(PUPIL)
    along = np.linspace(0, 1, 4)
    for slope in np.linspace(0.35, -0.75, 5):
        reach = lerp(9, 20, age) * lines.random.uniform(0.75, 1.1)
        heading = slope + 0.12 - 0.35 * along
        ray = np.column_stack([np.cos(heading), np.sin(heading)])
        foot = corner + [1, 2 * slope] + (2 + reach * along[:, None]) * ray
        lines.draw_pair(foot, 0.36, 0.8 * age)
    for drop, start, end, depth in [
        (7.6, -10, 12, 0.3 + 0.5 * age),
        (9.6, -13, 8, 0.16 + 0.6 * age),
        (11.8, -4, 17, 0.8 * age),
        (15, -13, 15, 0.95 * age**2),
        (18.5, 0, 22, 0.45 * age**2),
        (23, 6, 27, 0.3 * age**2),
    ]:
        x = np.linspace(start, end, 5)
        arc = np.column_stack([x, 0.026 * (x - 1.5) ** 2 - drop])
        lines.draw_pair(pupil + arc, 0.28, depth)
    # The slack upper lid hangs in folds, which run out past the corner.
    for rise, start, end in [
        (9.2, -13, 9),
        (10.4, -4, 18),
        (12.2, -13, 6),
        (13.4, 0, 20),
    ]:
        x = np.linspace(start, end, 5)
        arc = np.column_stack([x, rise - 0.026 * x**2])
        lines.draw_pair(pupil + arc, 0.26, 0.7 * age**2)
    below = pupil + [[-15, -6], [-6, -11.5], [6, -12], [19, -8]]
    lines.hatch(below, 2.8, 7, int(30 + 230 * age**2))
    above = pupil + [[-15, 4], [-7, 9.5], [6, 10], [19, 3]]
    lines.hatch(above, 1.9, 6, int(170 * age**2))
    temple = corner + [[17, 6], [19, -6], [13, -20], [0, -27]]
    lines.hatch(temple, 4.5, 8, int(110 * age**2))


def draw_round_mouth(lines: Lines, canvas: Canvas, age: float) -> None:
    wing = unrolled(canvas.landmark(marks.NOSE_WING))
    corner = unrolled(canvas.landmark(marks.MOUTH_CORNER))
    fold = unrolled(np.array([canvas.landmark(vertex) for vertex in NASOLABIAL_FOLD]))
    # The mesh of an old face has this fold already.
    lines.draw_pair(fold, 1.2, min(0.1 + 0.6 * age, 0.3))
    lines.draw_pair(fold, 0.4, 0.35 * age)
    groove = np.array([[-7.5, 10], [-2, 8], [0.6, 2], [-1.5, -3.5]])
    lines.draw_pair(wing + groove, 0.9, 0.75)
    bracket = np.array([[0.5, 5], [2.8, 0], [1.5, -6]])
    lines.draw_pair(corner + bracket, 0.45, 0.12 + 0.35 * age)
    lines.draw_pair(corner + [9, -2] + 2.4 * bracket, 0.5, 0.6 * age**2)
    lines.draw_pair(corner + [17, 2] + 2.8 * bracket, 0.4, 0.65 * age**2)
    lines.draw_pair(corner + [26, 6] + 3.2 * bracket, 0.4, 0.45 * age**2)
    philtrum = np.array([[0, 17], [0, 12], [0, 7]]) + [0, corner[1]]
    lines.valleys.stroke(philtrum, 2.6, 0.9)
    jowl = np.array([[1, -3], [3.5, -12], [3, -23]])
    lines.draw_pair(corner + jowl, 0.6, 0.55 * age**2)
    cheek = corner + [[20, 24], [22, 6], [16, -12], [5, -26]]
    lines.hatch(cheek, 8, 11, int(340 * age**3))
    seam = canvas.landmark(marks.LIP_SEAM)[1]
    chin = np.array([[-15, -21], [-7, -17.5], [7, -17.5], [15, -21]])
    lines.draw(chin + [0, seam], 0.5, 0.6 * age**2)
    for x in np.linspace(2.5, 21, 7):
        pleat = np.array(
            [[x, 3.5], [1.05 * x, 8], [1.1 * x, lines.random.uniform(11, 16)]]
        )
        lines.draw_pair(pleat + [0, seam - 0.004 * x**2], 0.28, 0.3 * age**4)
        lines.draw_pair(pleat * [1.1, -0.8] + [0, seam - 4], 0.28, 0.22 * age**4)


def paint_neck(paint: Paint, canvas: Canvas, age: float) -> None:
    """Rings, slack skin, and the cords that run from the jaw to the collarbones."""
    points = canvas.points
    x, y, z = points.T
    chin = canvas.landmark(marks.UNDER_CHIN)
    down = chin[1] - y - 0.3 * (z - chin[2] + 25)
    neck = smoothstep(-2, 8, down) * smoothstep(85, 55, down) * smoothstep(-115, -85, z)

    phase = down / 4.2 + 0.22 * noise(points, 20, 42, neck)
    rings = np.exp(-26 * np.sin(phase) ** 2) * (1 + 0.35 * noise(points, 12, 43, neck))
    slack = noise(np.column_stack([0.13 * x, down, 0.13 * z]), 2.2, 44, neck)
    grooves = (0.1 + 0.6 * age) * rings + 0.35 * age**2 * np.exp(-7 * slack**2)

    throat = np.exp(-(((abs(x) - 10 - 0.08 * down) / 5) ** 2))
    sides = np.exp(-(((abs(x) - 52 + 0.55 * down) / 8) ** 2))
    between = smoothstep(52, 30, abs(x) + 0.4 * down) * (1 - throat) * (1 - sides)
    paint.height += neck * (age**2 * (1.7 * throat + 1.8 * sides) - 0.3 * grooves)
    paint.melanin += neck * (0.17 * age**2 * between + 0.24 * grooves)
    paint.blood += neck * (0.08 * age**2 * between + 0.14 * grooves)


def paint_lines(paint: Paint, canvas: Canvas, person: Person) -> None:
    age = float(np.interp(person.age_years, [15, 30, 47, 76], [0, 0.1, 0.52, 1]))
    age *= 1 - 0.1 * person.complexion.depth
    lines = Lines(int(person.age_years))
    draw_forehead(lines, age)
    draw_round_eyes(lines, age)
    draw_round_mouth(lines, canvas, age)

    points = canvas.points
    flat = unrolled(points)
    face = faceness(canvas)
    flat[:, 1] += 0.14 * noise(points, 2.5, 40, face)
    strength = (
        smoothstep(1.5, 3.0, canvas.from_margin)
        * canvas.off_neck
        * (1 + 0.2 * noise(points, 4, 41, face))
    )
    grooves = strength * lines.grooves.at(flat)
    valleys = strength * lines.valleys.at(flat)

    paint.height -= 0.2 * grooves + 0.55 * valleys
    paint.melanin += 0.24 * grooves + 0.08 * valleys
    paint.blood += 0.16 * grooves + 0.04 * valleys
    paint.roughness += 0.1 * grooves
    paint_neck(paint, canvas, age)
