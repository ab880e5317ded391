"""Dresses a whole figure, in each of its builds and at each level of detail."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, map_coordinates
from scipy.spatial import KDTree

import clothes
import clothes_fabric
import makehuman
from body_outfits import (
    ANKLE,
    BELT,
    CROTCH,
    HIP,
    KNEE,
    PLAIN,
    SHIRT_WHITE,
    WAIST,
    Outfit,
)
from body_skeleton import base_joints, following, from_neck, merged, weights_on
from body_surface import FOREARMS, HANDS, LOWER, SHINS, SHOES, TOP, Surface, joined
from clothes_drape import averaging, clear_of, neckline_of, stretched_over
from clothes_pattern import below_collar
from clothes_sheet import Sheet
from clothes_trim import Patch, Yoke
from figure import Figure
from head import Skin
from part import used
from shapes import (
    Array,
    grid_quads,
    length,
    lerp,
    smoothstep,
    triangulated,
    unit,
    vertex_normals,
)
from subdivision import subdivide

# Triangles at each level of detail, from near to far.
TOPS, TROUSERS = (2300, 760, 250), (1150, 420, 150)
HAND_PAIRS, BARE_ARMS, BARE_LEGS = (2600, 300, 64), (300, 120, 44), (300, 110, 44)
# Columns of a skirt and of a shoe.
SKIRT_COLUMNS, SHOE_COLUMNS = (48, 22, 10), (18, 10, 5)
# A thinned surface cuts corners, so it is swollen to keep its bulk.
SWELLING = (0.0, 1.5, 4.0)
SKIRT_HEM = KNEE - 125
SLICE_MM = 10.0
COLLAR_LIFT_MM = 3.5
TURNS = np.linspace(0, 2 * np.pi, 72, endpoint=False)
WAYS = np.column_stack([np.sin(TURNS), np.cos(TURNS)])


@cache
def arm_reach() -> Array:
    """For the base mesh's vertices: see `Surface.reach`."""
    left = makehuman.base_mesh().positions.copy()
    left[:, 0] = abs(left[:, 0])
    shoulder, elbow, wrist = (
        base_joints()[f"{bone}_l"] for bone in ("upperarm", "lowerarm", "hand")
    )
    upper, fore = (
        (left - start) @ (end - start) / length(end - start) ** 2
        for start, end in [(shoulder, elbow), (elbow, wrist)]
    )
    reach = lerp(upper, 1 + fore, smoothstep(0.8, 1.2, upper + fore)).clip(0)
    return np.asarray(
        reach * smoothstep(0.1, 0.6, following("upperarm_l", "upperarm_r"))
    )


class Hull:
    """The convex outline of some points at each height, as cloth would hang on it."""

    def __init__(self, points: Array, taper: Array | float, least: float = 0.0) -> None:
        """The points are about an upright axis. `taper` may be given for each slice."""
        self.top = points[:, 1].max()
        slices = ((self.top - points[:, 1]) / SLICE_MM).astype(int)
        supports = np.full((slices.max() + 1, len(WAYS)), least)
        np.maximum.at(supports, slices, points[:, ::2] @ WAYS.T)
        for row in range(1, len(supports)):
            supports[row] = np.maximum(
                supports[row], supports[row - 1] - taper * SLICE_MM
            )
        supports = gaussian_filter1d(supports, 1.5, axis=0, mode="nearest")
        cosines = np.maximum(WAYS @ WAYS.T, 1e-6)
        self.radii = (supports[:, None] / cosines).min(axis=2)

    def radius(self, heights: Array, turns: Array) -> Array:
        rows = ((self.top - heights) / SLICE_MM - 0.5).clip(0, len(self.radii) - 1)
        at = np.broadcast_arrays(rows, turns / TURNS[1])
        return np.asarray(map_coordinates(self.radii, at, order=1, mode="grid-wrap"))

    def moves(self, points: Array) -> Array:
        """What takes points out to it."""
        level = points * [1, 0, 1]
        radii = self.radius(points[:, 1], np.arctan2(points[:, 0], points[:, 2]))
        return np.asarray(unit(level) * (radii - length(level)).clip(0)[:, None])


def along_line(heights: Array, line: list[Array]) -> Array:
    """The x and z of a line that falls through some points."""
    x, y, z = np.array(line[::-1]).T
    return np.column_stack(
        [np.interp(heights, y, x), 0 * heights, np.interp(heights, y, z)]
    )


@dataclass(frozen=True)
class Tailor:
    figure: Figure
    skin: Skin
    builds: Array

    def from_base(self, quads: Array) -> Surface:
        """Some of the base mesh, subdivided."""
        vertices, quads = used(quads)
        fine = subdivide(quads, len(vertices))

        def spread(values: Array) -> Array:
            flat = fine.matrix @ values[vertices].reshape(len(vertices), -1)
            return np.asarray(flat.reshape(-1, *values.shape[1:]))

        return Surface.of(
            triangulated(fine.quads),
            spread(self.builds),
            places=spread(makehuman.base_mesh().positions[:, :2]),
            weights=spread(merged(makehuman.bone_weights())),
            # The sleeves' colour begins at the shoulders' seams.
            regions=TOP + spread(following("upperarm_l", "upperarm_r")),
            reach=spread(arm_reach()),
        )

    @cached_property
    def body(self) -> Surface:
        base = makehuman.base_mesh()
        is_below_neck = base.positions[base.quads, 1].max(axis=1) < 560
        return self.from_base(base.quads[(base.groups == "body") & is_below_neck])

    @cached_property
    def quads(self) -> Array:
        """Those of `suit`."""
        triangles = self.tights.triangles
        return np.column_stack([triangles[::2], triangles[1::2, 2]])

    @cached_property
    def tights(self) -> Surface:
        base = makehuman.base_mesh()
        return self.from_base(base.quads[base.groups == "helper-tights"])

    @cached_property
    def looseness(self) -> Array:
        """0 where a collar holds the cloth."""
        neckline, points = neckline_of(self.figure), self.tights.positions
        loose = smoothstep(
            50.0, 125.0, length(points - neckline.centre) / neckline.size
        )
        return np.asarray(loose * smoothstep(20.0, 0.0, neckline.height(points)))

    @cached_property
    def suit(self) -> Surface:
        """Cloth stretched over the whole figure, which garments are cut from."""
        tights, loose = self.tights, self.looseness
        shapes = []
        for shape in tights.shapes.transpose(1, 0, 2):
            shape = stretched_over(shape, self.quads, loose)
            shapes.append(clear_of(self.skin, shape, self.quads, (1 - loose) ** 2))
        # The collar goes with the chest, as the skin of a living face's neck does.
        free = smoothstep(0.15, 0.8, from_neck(self.figure, tights.positions))[:, None]
        weights = lerp(weights_on(chest=1.0), self.smoothed(tights.weights, 8), free)
        return self.reshaped(replace(tights, weights=weights), shapes)

    def smoothed(self, values: Array, rounds: int) -> Array:
        mean = averaging(self.quads)
        for _ in range(rounds):
            values = lerp(values, mean @ values, 0.7)
        return values

    def reshaped(self, suit: Surface, shapes: list[Array]) -> Surface:
        normals = vertex_normals(shapes[0], suit.triangles)
        return replace(suit, shapes=np.stack(shapes, axis=1), normals=normals)

    @cached_property
    def yoke(self) -> Yoke:
        suit = self.suit
        sheet = Sheet(suit.positions, suit.normals, suit.reach, suit.triangles)
        sheet, _ = sheet.where(suit.places[:, 1] - 380)
        return Yoke(sheet, neckline_of(self.figure))

    def height_of(self, base_height: float) -> float:
        """On this figure, from the base mesh's."""
        suit = self.suit
        is_level = (abs(suit.places[:, 1] - base_height) < 12) & (suit.reach < 0.01)
        return float(suit.positions[is_level, 1].mean())

    @cached_property
    def spine_axis(self) -> Array:
        return np.asarray([0, 0, self.figure.joints["pelvis"][2] + 10])

    def top_suit(self, outfit: Outfit) -> Surface:
        suit = self.suit
        heights, off_arms = suit.places[:, 1], smoothstep(0.3, 0.0, suit.regions - TOP)
        is_trunk = (off_arms > 0.9) & (heights > outfit.hem - 40) & (heights < 470)
        hangs = off_arms * smoothstep(470, 390, heights) * (heights > outfit.hem - 40)
        ease = (
            outfit.ease * self.looseness * lerp(1, 0.15, smoothstep(400, 500, heights))
        )
        ease += 2.5 * smoothstep(0.0, 0.15, self.looseness)
        ease += 0.4 * outfit.ease * smoothstep(0.35, 0.9, suit.reach)
        # Sleeves keep their width until a cuff draws them in.
        ease += 5 * smoothstep(1.2, 1.7, suit.reach)
        if outfit.collar == "crew" or outfit.is_tucked:
            ease *= lerp(1, 0.3, smoothstep(1.72, 1.84, suit.reach))
        if outfit.is_tucked or outfit.has_skirt:
            gathered = smoothstep(outfit.hem + 12, outfit.hem + 65, heights)
            hangs *= gathered
            ease = lerp(-3.0, ease, gathered)
        else:
            ease += 5 * off_arms * smoothstep(outfit.hem + 90, outfit.hem, heights)
        taper = outfit.taper + 0.2 * (1 - self.figure.person.maleness)
        shapes = []
        for shape in suit.shapes.transpose(1, 0, 2):
            centred = shape - self.spine_axis
            moves = Hull(centred[is_trunk], taper).moves(centred)
            moves = self.smoothed(hangs[:, None] * moves, 3)
            normals = vertex_normals(shape + moves, suit.triangles)
            shapes.append(shape + moves + ease[:, None] * normals)
        return self.reshaped(suit, shapes)

    def top(self, outfit: Outfit) -> Surface:
        top = self.top_suit(outfit)
        top = replace(top, regions=top.regions + (top.reach - 0.5).clip(0, 1))
        top = top.where(outfit.sleeve - top.reach)
        top = top.where(top.places[:, 1] - outfit.hem)
        below = below_collar(top.positions, self.yoke, 4, outfit.drop)
        return top.where(np.where(top.places[:, 1] > 450, below, 99.0))

    def trousers(self, outfit: Outfit) -> Surface:
        suit, joints = self.suit, self.figure.joints
        heights, sides = suit.places[:, 1], np.sign(suit.places[:, :1] + 1e-9)
        mirror = np.hstack([sides, np.ones((len(sides), 2))])
        is_leg = (heights < CROTCH - 25) & (heights > ANKLE + 40)
        hangs = smoothstep(CROTCH, CROTCH - 110, heights)[:, None]
        waist = BELT + 14 if outfit.is_tucked else outfit.hem + 30
        ease = 4 + 3 * hangs[:, 0]
        if not outfit.is_tucked:
            ease -= 12 * smoothstep(outfit.hem + 2, waist, heights)
        shapes = []
        for shape in suit.shapes.transpose(1, 0, 2):
            line = [joints[f"{bone}_l"] for bone in ("thigh", "calf", "foot")]
            centred = mirror * shape - along_line(shape[:, 1], line)
            moves = Hull(centred[is_leg], 0.05, least=42.0).moves(centred)
            moved = shape + self.smoothed(mirror * hangs * moves, 3)
            shapes.append(moved + ease[:, None] * vertex_normals(moved, suit.triangles))
        regions = LOWER + smoothstep(KNEE + 200, KNEE - 200, heights)
        # A hem hangs from the shin, and does not turn with the foot.
        shins = weights_on(left_shin=sides[:, 0] > 0, right_shin=sides[:, 0] < 0)
        low = smoothstep(ANKLE + 160, ANKLE + 100, heights)[:, None]
        weights = lerp(suit.weights, shins, low)
        legs = self.reshaped(replace(suit, regions=regions, weights=weights), shapes)
        legs = legs.where(waist - heights - 999 * suit.reach)
        return legs.where(legs.places[:, 1] - ANKLE - 8)

    def skirt(self, columns: int) -> Surface:
        waist, hip, knee, hem = map(self.height_of, (WAIST + 6, HIP, KNEE, SKIRT_HEM))
        suit = self.suit
        is_under = (suit.reach < 0.01) & (suit.positions[:, 1] < waist + 10)
        is_under &= suit.positions[:, 1] > knee - 60
        down = np.linspace(1, 0, 4 + columns // 5)[:, None] ** 1.1
        turns = np.linspace(0, 2 * np.pi, columns, endpoint=False)
        heights = np.broadcast_to(lerp(waist, hem, down), (len(down), columns))
        pleats = np.sin(11 * turns + 1.5 * np.sin(3 * turns) + down) * (columns > 20)
        flare = 5 + down * (24 + 30 * np.sin(turns) ** 2) + 9 * down * pleats
        shapes = []
        for shape in suit.shapes.transpose(1, 0, 2):
            hull = Hull(shape[is_under] - self.spine_axis, 0.09)
            radii = hull.radius(heights, turns) + flare
            grid = np.dstack([radii * np.sin(turns), heights, radii * np.cos(turns)])
            shapes.append(grid.reshape(-1, 3) + self.spine_axis)
        x, y, z = (shapes[0] - self.spine_axis).T
        # Its print is wrapped round it, and so does not stretch at the sides.
        around = ((150 + 40 * down) * np.arcsin(np.sin(turns))).ravel()
        on_thighs = smoothstep(hip + 50, hip - 130, y)
        # Its front falls over the knees of someone who sits.
        on_shins = smoothstep(knee + 45, knee - 55, y) * lerp(
            0.6, 0.95, smoothstep(-40, 40, z)
        )
        on_left = smoothstep(-190, 190, x)
        return Surface.of(
            triangulated(grid_quads(len(down), columns, wraps=True)),
            np.stack(shapes, axis=1),
            places=np.column_stack(
                [around, np.interp(y, [hem, waist], [SKIRT_HEM, WAIST + 6])]
            ),
            weights=weights_on(
                hips=1 - on_thighs,
                left_thigh=(on_thighs - on_shins) * on_left,
                right_thigh=(on_thighs - on_shins) * (1 - on_left),
                left_shin=on_shins * on_left,
                right_shin=on_shins * (1 - on_left),
            ),
            regions=LOWER,
            shades=(1 - 0.22 * down**0.5 * (0.5 - 0.5 * pleats)).ravel(),
        )

    def shoe(self, side: int, columns: int, sole_shade: float) -> Surface:
        body = self.body
        floor = body.positions[:, 1].min()
        is_foot = (body.positions[:, 1] < floor + 95) & (side * body.places[:, 0] > 0)
        foot = body.positions[is_foot]
        turns = np.linspace(0, 2 * np.pi, columns, endpoint=False)
        ways = np.column_stack([np.sin(turns), 0 * turns, 0.55 * np.cos(turns)])
        # A height, the height of the foot that it goes round, its margin and its shade.
        rings = [(0, 0, 5, 0.6), (16, 0, 7, 1), (17, 0, 3, 0.6), (28, 16, 3, 1)]
        rings += [(41, 34, 4, 1), (55, 52, 5, 0.95), (72, 70, 7, 0.85)]
        chosen = {18: range(7), 10: (0, 1, 2, 4, 6), 5: (0, 3, 6)}[columns]
        grid, shades = [], []
        for height, above, margin, shade in (rings[ring] for ring in chosen):
            within = foot[foot[:, 1] > floor + above]
            supports = within @ unit(ways).T
            nearness = np.exp((supports - supports.max(axis=0)) / 4)
            outline = nearness.T @ within / nearness.sum(axis=0)[:, None]
            outline += (margin + 1) * unit(ways)
            grid.append(outline * [1, 0, 1] + [0, floor + height, 0])
            shades.append(np.full(columns, shade))
        points = np.vstack(grid)
        is_sole = points[:, 1] < floor + 16.5 - 99 * (columns < 10)
        name = "left" if side > 0 else "right"
        ball = self.figure.joints["ball_l"][2]
        on_toes = smoothstep(ball - 15, ball + 20, points[:, 2])
        return Surface.of(
            triangulated(grid_quads(len(grid), columns, wraps=True)),
            np.repeat(points[:, None], self.builds.shape[1], axis=1),
            places=np.where(is_sole[:, None], SHIRT_WHITE, PLAIN),
            weights=weights_on(
                **{f"{name}_foot": 1 - on_toes, f"{name}_toes": on_toes}
            ),
            regions=SHOES,
            shades=np.concatenate(shades) * np.where(is_sole, sole_shade, 1),
        ).closed()

    def collar(self, outfit: Outfit, *, is_fine: bool) -> list[Surface]:
        style = clothes.Outfit(0, clothes_fabric.RIB, outfit.collar, drop=outfit.drop)

        def lifted(patch: Patch) -> Array:
            """The garment stands off the cloth that its collar was laid on."""
            is_outside = smoothstep(0.5, 0.8, patch.shades)[:, None]
            return np.asarray(
                patch.positions + COLLAR_LIFT_MM * is_outside * patch.normals
            )

        return [
            Surface.of(
                patch.triangles,
                np.repeat(lifted(patch)[:, None], self.builds.shape[1], axis=1),
                normals=patch.normals,
                places=SHIRT_WHITE if outfit.is_over_shirt else PLAIN,
                weights=weights_on(chest=1.0),
                regions=TOP,
                shades=patch.shades,
            )
            for patch in clothes.collar(style, self.yoke, is_fine=is_fine)
        ]

    def bare(self, field: Array, regions: Array | float) -> Surface:
        body = self.body
        count = len(body.shapes)
        places = np.broadcast_to(PLAIN, (count, 2))
        regions = np.broadcast_to(regions, count)
        return replace(body, places=places, regions=regions).where(field)

    def arms(self, outfit: Outfit) -> Surface:
        reach = self.body.reach
        has_long_sleeves = outfit.sleeve > 1
        regions = HANDS if has_long_sleeves else FOREARMS + (reach - 1.5).clip(0, 1)
        arms = self.bare(reach - outfit.sleeve + 0.12, regions)
        # Under a sleeve, an arm moves as that does.
        _, nearest = KDTree(self.suit.positions).query(arms.positions)
        under = smoothstep(0.25, 0.05, arms.reach - outfit.sleeve) * (
            not has_long_sleeves
        )
        arms = replace(
            arms, weights=lerp(arms.weights, self.suit.weights[nearest], under[:, None])
        )
        return arms.swollen(-7 * smoothstep(0.0, -0.12, arms.reach - outfit.sleeve))

    def dressed(self, outfit: Outfit) -> list[Surface]:
        """One for each level of detail."""
        top, arms = self.top(outfit), self.arms(outfit)
        if outfit.has_skirt:
            heights = self.body.places[:, 1]
            shown = np.minimum(KNEE - 85 - heights, heights - ANKLE + 6)
            legs, leg_counts = self.bare(shown, SHINS), BARE_LEGS
        else:
            legs, leg_counts = self.trousers(outfit), TROUSERS
        levels = []
        for level, swelling in enumerate(SWELLING):
            arm_count = HAND_PAIRS[level] + BARE_ARMS[level] * (outfit.sleeve < 1)
            pieces = [
                top.thinned(TOPS[level]).swollen(1.5 * swelling).closed(),
                legs.thinned(leg_counts[level]).swollen(swelling),
                arms.thinned(arm_count).swollen(0.5 * swelling),
                *(
                    self.shoe(side, SHOE_COLUMNS[level], outfit.sole_shade)
                    for side in (1, -1)
                ),
            ]
            if outfit.has_skirt:
                pieces.append(self.skirt(SKIRT_COLUMNS[level]).closed())
            elif level == 0:
                pieces[1] = pieces[1].closed()
            if level < 2:
                pieces += self.collar(outfit, is_fine=level == 0)
            levels.append(joined(pieces))
        return levels


def shaded(levels: list[Surface], sky: Array) -> list[Surface]:
    """`sky` is how much of it each vertex of the first level sees."""
    first = levels[0]
    tree = KDTree(np.hstack([first.positions, 20 * unit(first.normals)]))
    lit = []
    for level in levels:
        _, nearest = tree.query(np.hstack([level.positions, 20 * unit(level.normals)]))
        lit.append(replace(level, shades=level.shades * lerp(0.42, 1.0, sky[nearest])))
    return lit
