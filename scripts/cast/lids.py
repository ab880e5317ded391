"""The left eye's lids, as spokes from under the margin out to a loop of the face.

Everything is in millimetres from the globe's centre.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator

from figure import GLOBE_RADIUS
from people import Lids
from shapes import Array, length, lerp, smoothstep, unit

CONTACT = GLOBE_RADIUS + 0.08
MARGIN_THICKNESS = 1.75
LOWER_PLATE = 3.0
# The margin's profile: shares of its thickness, and millimetres away from the opening.
MARGIN = [(0.0, 0.0), (0.3, -0.04), (0.65, 0.0), (0.88, 0.16), (1.0, 0.5)]
PLATE_RINGS = 5
FOLD_RINGS = 12
MARGIN_RING = 1
CREASE_RING = len(MARGIN) + PLATE_RINGS
RINGS = CREASE_RING + FOLD_RINGS
COARSE_RINGS = [0, 1, 3, 5, 8, 10, 12, 14, 18]
# For each face unit of the lids: the shares of the opening that the upper and the
# lower one cover.
UNITS = {
    "eyeBlink": (1.0, 0.0),
    "eyeSquint": (0.12, 0.33),
    "eyeWide": (-0.3, -0.04),
    "eyeLookUp": (-0.4, 0.18),
    "eyeLookDown": (0.5, -0.28),
}
FORWARD = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Spokes:
    """For each spoke: its lid, and its share of the way from the inner corner."""

    is_upper: Array
    share: Array

    def by_lid(self, upper: float, lower: float) -> Array:
        return np.where(self.is_upper, upper, lower)

    @property
    def middle(self) -> Array:
        return np.maximum(np.sin(np.pi * self.share), 0.0)


def spokes_to(count: int, outer: int) -> Spokes:
    """They run from the inner corner over the top, and number `outer` is the other."""
    index = np.arange(count)
    is_upper = index <= outer
    share = np.where(is_upper, index / outer, (count - index) / (count - outer))
    return Spokes(is_upper, share)


def outline(lids: Lids, spokes: Spokes) -> Array:
    """The margin's inner edge, seen from in front."""
    along = lerp(spokes.share, (1 - np.cos(np.pi * spokes.share)) / 2, 0.75)
    # The upper peak lies a little towards the nose and the lower towards the temple.
    peak = spokes.by_lid(1.0 - 0.12 * lids.epicanthus, 1.3)
    arch = np.maximum(np.sin(np.pi * along**peak), 0.0) ** spokes.by_lid(0.85, 0.8)
    # Both narrow to the lake that holds the caruncle, unless a fold hides that.
    lake = smoothstep(0.0, 0.08, along) * smoothstep(0.36, 0.08, along)
    arch *= 1 - spokes.by_lid(0.3 * (1 - lids.epicanthus), 0.2) * lake
    corners = np.array([lids.inner_corner, lids.outer_corner])
    points = lerp(corners[0], corners[1], along[:, None])
    points[:, 1] += spokes.by_lid(lids.upper, -lids.lower) * arch
    return points


def soft_positive(value: Array, softness: float) -> Array:
    rounded = np.maximum(value + softness, 0.0) ** 2 / (4 * softness)
    return np.where(value >= softness, value, rounded)


def plates(lids: Lids, spokes: Spokes) -> Array:
    """The rings from the lining to the crease."""
    seen = outline(lids, spokes)
    on_globe = np.sqrt(np.maximum(CONTACT**2 - length(seen) ** 2, 0.0))
    lake = smoothstep(0.0, -6.0, seen[:, 0])
    depth = on_globe + lake * soft_positive(lids.inner_depth - on_globe, 2.6)
    inner = np.column_stack([seen, depth])
    off_globe = smoothstep(0.0, 4.0, length(inner) - CONTACT)[:, None]
    forwards = 0.25 * smoothstep(-12.0, 0.0, seen[:, :1])
    outwards = unit(lerp(unit(inner), FORWARD, forwards))
    across = -0.9 * np.cos(np.pi * spokes.share)
    away = np.column_stack([across, spokes.by_lid(1, -1) * spokes.middle, 0 * across])
    away = unit(away - outwards * np.sum(away * outwards, axis=1, keepdims=True))
    middle = spokes.middle[:, None]
    thickness = MARGIN_THICKNESS * spokes.by_lid(1.05, 0.85)[:, None]
    thickness *= (0.6 + 0.4 * middle) * (1 - 0.5 * off_globe)

    # The lining runs straight in to the globe, which also floors the inner corner.
    rings = [unit(inner + 0.9 * away) * CONTACT]
    rings += [inner + outwards * thickness * out + away * back for out, back in MARGIN]

    # The plate lies on the globe, and flattens where the lid leaves it.
    start = rings[-1]
    plate = lerp(0.9, spokes.by_lid(lids.crease, LOWER_PLATE)[:, None], middle**0.8)
    for share in np.linspace(0, 1, PLATE_RINGS + 1)[1:]:
        swell = np.sin(np.pi * share)
        flat = start + away * plate * share + 0.1 * swell * outwards
        curved = unit(flat) * (length(start)[:, None] + 0.12 * swell)
        lifted = flat + FORWARD * 0.1 * plate * share
        rings.append(lerp(curved, lifted, np.maximum(off_globe, 1 - middle)))
    return np.stack(rings)


def fold_weights(lids: Lids, spokes: Spokes) -> Array:
    usual = spokes.is_upper * spokes.middle**0.7
    reach = spokes.by_lid(0.5, 0.09)
    inner_fold = lids.epicanthus * smoothstep(reach, 0.0, spokes.share)
    return np.asarray(np.maximum(usual, 0.8 * inner_fold))


def folds(lids: Lids, spokes: Spokes, crease: Array, rim: Array, face: Array) -> Array:
    """The rings between the crease and the rim, on the least bent sheet through both."""
    known = np.vstack([crease[::2], rim, face])
    sheet = RBFInterpolator(known[:, :2], known[:, 2], smoothing=0.3)
    misses = [ring[:, 2] - sheet(ring[:, :2]) for ring in (crease, rim)]
    weights = lids.fold * fold_weights(lids, spokes)
    under_eye = ~spokes.is_upper * spokes.middle
    rings = []
    for share in (np.arange(1, FOLD_RINGS) / FOLD_RINGS) ** 1.3:
        seen = lerp(crease[:, :2], rim[:, :2], share)
        out = length(seen - crease[:, :2])
        hang = weights * (1 - np.exp(-out / 0.7)) * smoothstep(1.0, 0.0, share) ** 2
        bag = lids.bag * under_eye * smoothstep(0, 2.5, out) * smoothstep(6.5, 3, out)
        depth = sheet(seen) + lerp(misses[0], misses[1], share) + 1.7 * hang + bag
        rings.append(np.column_stack([seen[:, 0], seen[:, 1] - 0.35 * hang, depth]))
    return np.stack(rings)


def soften(rings: Array, softness: Array) -> None:
    """Only a fold has a sharp crease. Elsewhere the plate runs smoothly into the face."""
    for _ in range(14):
        for ring in range(len(MARGIN), RINGS - 1):
            along = (rings[ring - 1] + rings[ring + 1]) / 2
            around = (np.roll(rings[ring], 1, 0) + np.roll(rings[ring], -1, 0)) / 2
            amount = 0.7 * softness[:, None] * smoothstep(19.0, 12.0, ring)
            rings[ring] = lerp(rings[ring], lerp(along, around, 0.25), amount)


def build(lids: Lids, spokes: Spokes, rim: Array, face: Array) -> Array:
    """The rings inside `rim`. `face` has points outside it, which set the slope there."""
    inner = plates(lids, spokes)
    rings = np.concatenate([inner, folds(lids, spokes, inner[-1], rim, face)])
    soften(rings, smoothstep(0.7, 0.15, fold_weights(lids, spokes)))
    return rings


def units(rings: Array, lids: Lids, spokes: Spokes) -> dict[str, Array]:
    """Roughly as the deformer moves them: for baking light, and for other programs."""
    elevation = np.arctan2(rings[..., 1], rings[..., 2])
    radius = length(rings[..., 1:])

    def margin_elevation(*, is_upper: bool) -> Array:
        seen = outline(lids, Spokes(np.full(len(spokes.share), is_upper), spokes.share))
        return np.arctan2(seen[:, 1], rings[MARGIN_RING, :, 2])

    opening = margin_elevation(is_upper=True) - margin_elevation(is_upper=False)
    pull = np.interp(np.arange(RINGS), [CREASE_RING - 1, 15, RINGS - 2], [1, 0.3, 0])
    moves = {}
    for name, (down, up) in UNITS.items():
        turned = elevation + pull[:, None] * spokes.by_lid(-down, up) * opening
        places = [rings[..., 0], radius * np.sin(turned), radius * np.cos(turned)]
        moves[name] = np.stack(places, axis=-1) - rings
    return moves
