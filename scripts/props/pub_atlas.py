"""The pub's paintings: timber, paper, glass, pictures and labels."""

import numpy as np

from mesh import Array, smoothstep
from pub_canvas import Canvas

WALNUT, OAK = "6e4830", "94704e"
GREEN, CLARET, NAVY = "35554a", "7e2c33", "243654"
GOLD, CREAM, INK = "dcae58", "f0e0bc", "241a16"
# Glass, label and emblem.
BOTTLES = [
    ("2c5634", CREAM, CLARET),
    ("a8621c", INK, GOLD),
    ("c08a38", CREAM, NAVY),
    ("581c22", GOLD, INK),
    ("9aaaa0", NAVY, CREAM),
    ("b8782c", CLARET, CREAM),
    ("4a2c18", CREAM, GREEN),
]


def grain(c: Canvas, seed: int, upright: bool = False) -> Array:
    """Fibres and growth rings, as a factor near 1."""
    way = -1 if upright else 1
    fibres = c.noise(seed, *(14, 0.5)[::way])
    rings = np.sin(5 * c.noise(seed + 1, *(36, 5)[::way]))
    return 1 + 0.045 * fibres + 0.05 * rings


def eye(c: Canvas, x: float, y: float, size: float, white: str, iris: str) -> None:
    """The house emblem."""
    across = (c.x - x) * c.aspect / size
    c.fill(abs(c.y - y) < 0.55 * size * (1 - across**2), white)
    c.fill(c.disc(x, y, 0.44 * size), iris)
    c.fill(c.disc(x, y, 0.18 * size), white)


def floor() -> Canvas:
    c = Canvas(384, 384, OAK, tiles=True)
    row = (c.y * 8).astype(int)
    joints = np.array([0.1, 0.62, 0.33, 0.85, 0.2, 0.7, 0.45, 0.95])
    along, across = (c.x - joints[row]) % 1, c.y * 8 % 1
    figure = grain(c, 1)
    columns = (along * c.x.shape[1]).astype(int)
    c.shade(np.take_along_axis(figure, columns, axis=1))
    c.shade(np.array([1, 0.91, 1.04, 0.95, 1.02, 0.89, 0.98, 0.94])[row])
    c.shade(0.95 + 0.1 * along)
    gap = np.minimum(np.minimum(along, 1 - along), np.minimum(across, 1 - across) / 8)
    c.shade(0.93 + 0.07 * smoothstep(0, 0.015, gap))
    c.fill(0.75 * smoothstep(0.0036, 0.001, gap), "48280f")
    ends = abs(np.minimum(along, 1 - along) - 0.02)
    c.fill(0.5 * (np.hypot(ends, (abs(across - 0.5) - 0.24) / 8) < 0.004), INK)
    return c


def timber(width: int, height: int, colour: str) -> Canvas:
    c = Canvas(width, height, colour, tiles=True)
    c.shade(grain(c, 3))
    return c


def panel() -> Canvas:
    """A raised and fielded panel, lit from above."""
    c = Canvas(176, 240, WALNUT)
    inset = c.inset()
    level = np.isclose(inset, 0.5 - abs(c.y - 0.5))
    rails = (abs(c.y - 0.5) > 0.41) & (abs(c.x - 0.5) < 0.375)
    c.shade(np.where(rails, grain(c, 5), grain(c, 7, upright=True)))
    facing = np.where(level, np.sign(c.y - 0.5), 0.35 * np.sign(0.5 - c.x))
    c.shade(np.where((inset > 0.09) & (inset < 0.11), 0.85 - 0.3 * facing, 1))
    c.shade(np.where((inset > 0.11) & (inset < 0.16), 0.92 + 0.2 * facing, 1))
    c.shade(np.where(inset > 0.16, 1.07, 1))
    c.shade(1 - 0.4 * np.exp(-(((inset - 0.112) / 0.006) ** 2)))
    c.shade(1 + 0.16 * np.exp(-(((inset - 0.16) / 0.004) ** 2)))
    return c


def paper() -> Canvas:
    """An ogee trellis with a quatrefoil in each opening."""
    c = Canvas(256, 256, GREEN, tiles=True)
    wave = 0.25 + 0.22 * np.cos(2 * np.pi * (c.y * 2 % 1 - 0.5))
    side = abs(c.x * 2 % 1 - 0.5)
    c.fill(side > wave, "304d43")
    c.fill(0.8 * smoothstep(0.026, 0.012, abs(side - wave)), "4a6a58")
    for shift in (0, 0.5):
        u, v = (c.x * 2 + shift) % 1 - 0.5, (c.y * 2 + shift) % 1 - 0.5
        radius, angle = np.hypot(u, v), np.arctan2(v, u)
        ink = "486654" if shift else "6a7a58"
        c.fill((radius > 0.04) & (radius < 0.06 + 0.065 * abs(np.cos(2 * angle))), ink)
        c.fill(radius < 0.025, ink if shift else "948658")
        c.fill(abs(u) * 1.6 + abs(abs(v) - 0.21) < 0.045, ink)
    c.shade(1 + 0.012 * c.noise(9, 0.6, 2))
    return c


def cornice() -> Canvas:
    c = timber(176, 64, WALNUT)
    light = [0.6, 1.15, 0.7, 0.95, 0.55, 0.8, 1.2, 0.9]
    c.shade(np.interp(c.y, [0, 0.1, 0.18, 0.4, 0.48, 0.7, 0.88, 1], light))
    c.fill(0.6 * ((abs(c.y - 0.32) < 0.1) & (abs(c.x * 10 % 1 - 0.5) < 0.18)), INK)
    return c


def plaster() -> Canvas:
    c = Canvas(64, 64, "dcc49c", tiles=True)
    c.shade(1 + 0.008 * c.noise(11, 1.5, 1.5))
    return c


def brass() -> Canvas:
    """Painted reflections, since the one material is not metallic."""
    c = Canvas(64, 32, GOLD)
    c.gradient(abs(c.x - 0.5) * 2, "f8dc8c", "cc983c", "94641f", "e4b858", "a87828")
    return c


def rug() -> Canvas:
    """A quarter of the rug, with its centre at the bottom left."""
    c = Canvas(320, 224, CLARET)
    x, y = c.x * 0.9, c.y * 0.6
    lattice = abs(x / 0.1 % 1 - 0.5) + abs(y / 0.1 % 1 - 0.5)
    c.fill(abs(lattice - 0.5) < 0.06, "701f2b")
    c.fill(lattice < 0.13, "c0784a")
    lozenge = x / 0.52 + y / 0.36 + 0.02 * np.cos(12 * np.arctan2(y, x))
    for size, colour in ((1, GOLD), (0.95, NAVY), (0.7, CREAM), (0.66, GREEN)):
        c.fill(lozenge < size, colour)
    c.fill((abs(lozenge - 0.82) < 0.03), "b8603c")
    radius, petals = np.hypot(x, y), np.cos(8 * np.arctan2(y, x))
    c.fill(radius < 0.115 + 0.025 * petals, GOLD)
    c.fill(radius < 0.07 + 0.015 * petals, CLARET)
    c.fill(radius < 0.028, CREAM)
    edge = np.minimum(0.87 - x, 0.6 - y)
    corner = (0.87 - x) + (0.6 - y)
    c.fill(corner < 0.55, GOLD)
    c.fill(corner < 0.535, GREEN)
    c.fill(np.hypot(x - 0.645, y - 0.375) < 0.025, GOLD)
    for width, colour in ((0.17, GOLD), (0.155, NAVY), (0.045, GOLD), (0.03, CLARET)):
        c.fill(edge < width, colour)
    along = np.where(0.87 - x < 0.6 - y, y / 0.1, x / 0.11)
    diamonds = abs((along + 0.5) % 1 - 0.5) + abs(edge - 0.1) / 0.1
    c.fill(diamonds < 0.38, "b8603c")
    c.fill(diamonds < 0.17, CREAM)
    c.fill(edge < 0, "8c6840")
    c.fill((edge < 0) & (y * 50 % 1 < 0.6), CREAM)
    c.fill(0.3 + 0.08 * c.noise(14, 14, 14), "5c3c30")  # It is worn.
    c.shade(0.9 + 0.05 * c.noise(13, 0.6, 0.4))
    return c


def picture() -> Canvas:
    """A lighthouse and a sail at sunset."""
    c = Canvas(256, 192, CREAM)
    x, y = c.x, c.y
    c.gradient((y - 0.36) / 0.64, "f8cc78", "eca064", "b87870", "54688c")
    c.fill(0.5 * smoothstep(0.7, 1.3, c.noise(15, 18, 2.5)) * (y > 0.55), "f8d0a0")
    c.fill(c.disc(0.36, 0.41, 0.11), "fff0c0")
    c.fill(y < 0.36, "38687c")
    ripples = c.noise(16, 6, 0.6)
    c.fill(0.3 * (y < 0.36) * (ripples > 0.5), NAVY)
    c.fill((y < 0.36) * (ripples > abs(x - 0.36) * 18 - 0.7) * y * 2.6, "fcd88c")
    tower = (abs(x - 0.78) < 0.066 - 0.055 * y) & (y > 0.35) & (y < 0.74)
    c.fill(tower, CREAM)
    c.fill(tower & (y * 7 % 1 < 0.5), "b03c38")
    c.fill(0.25 * (tower & (x > 0.785)), NAVY)
    c.fill(0.45 * (abs(y - 0.78) < 0.14 * (0.78 - x)) * (x - 0.2) * 2, "fff0c0")
    c.fill(c.box(0.762, 0.798, 0.75, 0.81), "fff0a0")
    c.fill(c.box(0.745, 0.815, 0.735, 0.752), INK)
    c.fill((y > 0.81) & (y < 0.86 - 1.7 * abs(x - 0.78)), INK)
    cliff = 0.43 * smoothstep(0.48, 0.72, x) + 0.012 * np.sin(x * 40)
    c.fill(y < cliff, "4c6844")
    c.fill(y < cliff - 0.06 + 0.015 * np.sin(x * 27), "3c3c3c")
    c.fill(y < 0.16 * smoothstep(0.35, 0.8, x) + 0.015 * np.sin(x * 33), "28302c")
    c.fill((y > 0.265) & (y < 0.5 - np.where(x < 0.17, -3, 4.5) * (x - 0.17)), CREAM)
    c.fill((abs(y - 0.235) < 0.02) & (abs(x - 0.16) < y - 0.17), INK)
    c.shade(0.7 + 0.3 * smoothstep(0, 0.05, c.inset()))
    return c


def window() -> Canvas:
    c = Canvas(192, 256, NAVY)
    c.gradient(c.y, "4868a0", "284480", "16244c")
    c.fill(0.8 * smoothstep(3, 3.6, c.noise(17, 0.7, 0.7)), CREAM)
    c.fill(0.3 * smoothstep(0.25, 0, c.polar(0.65, 0.6)[0]), "a8c0f0")
    c.fill(c.disc(0.65, 0.6, 0.06) & ~c.disc(0.615, 0.615, 0.052), "f4f0d4")
    roofs = 0.3 - 0.2 * abs((c.x * 2.6 + 0.3) % 1 - 0.5) - 0.08 * c.x
    c.fill((c.y < roofs) | c.box(0.36, 0.4, 0, 0.31), "141c38")
    for x, y in ((0.2, 0.08), (0.39, 0.12), (0.7, 0.06)):
        c.fill(c.box(x, x + 0.04, y, y + 0.045), "f0b858")
    a, b = c.x * 6 + c.y * 6, c.x * 6 - c.y * 6
    c.shade(1 + 0.1 * np.sin(np.floor(a) * 12.9 + np.floor(b) * 78.2))
    c.fill(0.85 * (np.maximum(abs(a % 1 - 0.5), abs(b % 1 - 0.5)) > 0.455), "10141c")
    c.fill((abs(c.x - 0.5) < 0.022) | (abs(c.y - 0.75) < 0.014), "3c2414")
    return c


def dartboard() -> Canvas:
    c = Canvas(224, 224, INK)
    radius, angle = c.polar()
    odd = np.floor(angle / (np.pi / 10) + 0.5) % 2 == 0
    c.fill((radius < 0.37) & odd, CREAM)
    rings = (abs(radius - 0.358) < 0.014) | (abs(radius - 0.22) < 0.014)
    c.fill(rings & odd | (radius < 0.04), "2c8c50")
    c.fill(rings & ~odd | (radius < 0.018), "cc3434")
    order = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5]
    for i, score in enumerate(order):
        x, y = 0.5 + 0.428 * np.array([np.sin(i * np.pi / 10), np.cos(i * np.pi / 10)])
        c.fill(c.text(str(score), x, y, 0.062), CREAM)
    return c


def scoreboard() -> Canvas:
    """The dartboard's open cabinet: baize between two slates."""
    c = Canvas(224, 144, WALNUT)
    c.shade(grain(c, 19, upright=True))
    c.fill(c.box(0.235, 0.765, 0.04, 0.96), "6c2028")
    c.shade(1 - 0.5 * smoothstep(0.48, 0.36, c.polar(0.5, 0.47)[0]))
    for x, scores in ((0.11, "301 241 196 136"), (0.89, "301 275 175 94")):
        c.fill(c.box(x - 0.09, x + 0.09, 0.04, 0.96), "28302e")
        c.fill(0.7 * c.box(x - 0.07, x + 0.07, 0.755, 0.765), CREAM)
        for i, score in enumerate(scores.split()):
            c.fill(0.8 * c.text(score, x, 0.85 - 0.18 * i, 0.11), CREAM)
    return c


def pane() -> Canvas:
    c = Canvas(176, 208, CREAM)
    radius, angle = c.polar()
    c.gradient(radius * 1.6, "d8cca8", "8c9c90")
    c.shade(1 + 0.02 * c.noise(21, 0.5, 0.5))
    rays = (abs(radius - 0.28) < 0.05) & (np.cos(angle * 20) > 0.6)
    c.fill(rays | (abs(c.inset() - 0.05) < 0.006), "f4ecd4")
    eye(c, 0.5, 0.5, 0.2, "f8f0dc", "6c8c80")
    return c


def bottle(glass: str, label: str, emblem: str) -> Canvas:
    """The body is the bottom 0.6, the shoulder the next 0.15, then the neck."""
    c = Canvas(64, 112, glass)
    c.shade(0.65 + 0.45 * np.sin(np.pi * c.x) * smoothstep(-0.2, 0.4, c.y))
    c.fill(0.55 * np.exp(-(((c.x - 0.38) / 0.035) ** 2)) * (c.y > 0.04), "ffffff")
    c.fill(c.box(0.14, 0.86, 0.13, 0.48), label)
    c.fill(c.box(0.14, 0.86, 0.445, 0.46) | c.box(0.3, 0.7, 0.17, 0.195), emblem)
    eye(c, 0.5, 0.32, 0.11, emblem, label)
    c.fill(c.y > 0.9, label)
    return c


def shelf() -> Canvas:
    """The back row of bottles, against an amber mirror."""
    c = Canvas(336, 128, INK)
    c.gradient(c.y, "d89c50", "a06830", "4c2c18")
    random = np.random.default_rng(23)
    for i in range(12):
        glass, label, emblem = BOTTLES[i * 3 % len(BOTTLES)]
        height, width = random.uniform((0.55, 0.027), (0.8, 0.034))
        x, y = (c.x - (i + 0.5) / 12) / width, c.y / height
        body = (abs(x) < 1 - 0.66 * smoothstep(0.55, 0.76, y)) & (y < 1)
        c.fill(body, glass)
        c.fill(0.4 * (body & (abs(x + 0.5) < 0.12)), "ffffff")
        c.fill(body & ((abs(y - 0.3) < 0.14) | (y > 0.9)), label)
        c.fill(np.hypot(x / 5.5, y - 0.3) < 0.07, emblem)
        c.shade(np.where(body, 0.8 - 0.3 * x**2, 1))
    return c


def badge(ground: str, ink: str) -> Canvas:
    """A round tap badge or coaster."""
    c = Canvas(80, 80, ink)
    c.fill(c.disc(0.5, 0.5, 0.39), ground)
    eye(c, 0.5, 0.5, 0.3, ink, ground)
    return c


def tray() -> Canvas:
    c = Canvas(112, 48, "b8a478")
    c.fill((c.inset() > 0.15) & (abs(c.x * 16 % 1 - 0.5) < 0.25), INK)
    return c


def tabletop() -> Canvas:
    c = timber(192, 192, "865a38")
    radius = c.polar()[0]
    c.fill(0.5 * (radius > 0.42), "60361c")
    c.fill(abs(radius - 0.42) < 0.006, GOLD)
    return c


def records() -> Canvas:
    """The jukebox's lit half-round window."""
    c = Canvas(176, 96, INK)
    radius, angle = c.polar(0.5, 0)
    c.gradient(radius, "fff0b8", "fcc060", "dc6c38")
    c.fill(0.25 * (np.cos(angle * 18) > 0), "c04030")
    record, turn = c.polar(0.5, 0.3)
    c.fill(record < 0.42, INK)
    c.fill(0.3 * (record < 0.4) * np.sin(turn + 0.7) ** 8, CREAM)
    c.fill(record < 0.14, "d84038")
    c.fill(record < 0.025, CREAM)
    return c


def grille() -> Canvas:
    """The jukebox's title cards, keys and loudspeaker."""
    c = Canvas(144, 256, WALNUT)
    c.shade(grain(c, 25, upright=True))
    c.fill(c.box(0.06, 0.94, 0.76, 0.98), INK)
    for left in (0.13, 0.385, 0.64):
        for bottom in (0.78, 0.83, 0.88, 0.93):
            c.fill(c.box(left, left + 0.23, bottom, bottom + 0.038), CREAM)
            c.fill(
                c.box(left + 0.03, left + 0.2, bottom + 0.015, bottom + 0.023), CLARET
            )
    cloth = np.hypot((c.x - 0.5) * c.aspect, np.maximum(c.y - 0.4, 0))
    c.fill(cloth < 0.215, GOLD)
    c.fill(cloth < 0.2, "4c1820")
    a, b = c.x * 6 + c.y * 8, c.x * 6 - c.y * 8
    bars = np.minimum(abs(a % 1 - 0.5), abs(b % 1 - 0.5)) < 0.07
    c.fill((cloth < 0.2) & bars, "b88c44")
    c.fill(c.disc(0.5, 0.38, 0.09), GOLD)
    c.fill(c.disc(0.5, 0.38, 0.076), CLARET)
    eye(c, 0.5, 0.38, 0.062, CREAM, "288c90")
    return c


def keys() -> Canvas:
    c = Canvas(160, 48, GOLD)
    key = c.box(0.08, 0.92, 0.2, 0.8)
    c.fill(key, INK)
    c.fill(key & (abs(c.x * 12 % 1 - 0.5) < 0.38), CREAM)
    c.fill(key & (abs(abs(c.x - 0.5) - 1 / 24) < 0.032), "d84038")
    return c


def neon(*colours: str) -> Canvas:
    """A lit tube along `x`, whose colours run from each end to the middle."""
    c = Canvas(144, 48, INK)
    c.gradient(1 - abs(2 * c.x - 1), *colours)
    core = np.sin(np.pi * c.y)
    c.shade(0.65 + 0.35 * core)
    c.fill(0.45 * core**10, "fff8e0")
    return c


def shade() -> Canvas:
    """Leaded amber glass, unrolled; the skirt is the bottom 0.25."""
    c = Canvas(256, 80, INK)
    c.gradient(c.y, "f4a040", "ffd480", "ffbc58", "dc8430")
    across = abs(c.x * 10 % 1 - 0.5)
    jewel = across / 0.32 + abs(c.y - 0.135) / 0.1
    c.fill(c.y < 0.25, "d8682c")
    c.fill(jewel < 1, "ffe098")
    lead = (across > 0.47) | (abs(c.y - 0.25) < 0.018) | (c.y < 0.03)
    c.fill(0.8 * lead, "603010")
    return c


def linen() -> Canvas:
    c = Canvas(48, 64, INK)
    c.gradient(c.y, "f4a448", "ffdc94", "ffcc78", "e89440")
    c.fill(abs(c.y - 0.5) > 0.44, "a85024")
    return c


def velvet() -> Canvas:
    c = Canvas(80, 96, "98303a")
    c.shade(0.82 + 0.18 * np.cos(c.x * 8 * np.pi) + 0.03 * c.noise(27, 1, 20))
    c.fill(abs(c.y - 0.04) < 0.012, GOLD)
    return c


def paintings() -> dict[str, Canvas]:
    plain = [floor, panel, paper, cornice, plaster, brass, rug, picture, window]
    plain += [dartboard, scoreboard, pane, shelf, tray, tabletop, records, grille]
    plain += [keys, shade, linen, velvet]
    return {
        **{paint.__name__: paint() for paint in plain},
        **{f"bottle{i}": bottle(*colours) for i, colours in enumerate(BOTTLES)},
        "badge0": badge(CLARET, CREAM),
        "badge1": badge(GREEN, GOLD),
        "badge2": badge(NAVY, CREAM),
        "walnut": timber(256, 64, WALNUT),
        "oak": timber(256, 112, "865a38"),
        "warm": neon("e03848", "f86830", "ffa830", "ffd050"),
        "cool": neon("3878e0", "28b8c0", "60dc98"),
        "white": Canvas(32, 32, "ffffff"),
    }
