"""What each person wears, down to the plinth."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

import clothes_fabric as fabrics
import clothes_pattern as pattern
import clothes_trim as trim
from clothes_drape import HEM, drape, lifted_off, neckline_of
from clothes_fabric import Fabric, cloth
from clothes_sheet import Sheet, chained
from clothes_trim import Patch, Yoke
from figure import Figure
from head import Skin
from part import Material, Part
from shapes import Array


@dataclass(frozen=True)
class Outfit:
    colour: int
    fabric: Fabric
    collar: Literal["crew", "roll", "pointed", "round"]
    opening: Literal["none", "placket", "vee", "cardigan"] = "none"
    second: int | None = None  # The colour of the collar, and of what an opening shows.
    stripe: int | None = None
    drop: float = 0.0  # How much lower than the throat a crew neck lies.

    @property
    def is_collar_knitted(self) -> bool:
        return self.collar in ("crew", "roll")

    @property
    def is_layered(self) -> bool:
        return self.opening in ("vee", "cardigan")


OUTFITS = {
    "young-woman": Outfit(0xAC6452, fabrics.BROAD_RIB, "crew", drop=12.0),
    "young-man": Outfit(0xB8945A, fabrics.CABLE, "crew", drop=-4.0),
    "girl": Outfit(0x648F80, fabrics.WOOL, "round", "placket", second=0xF6ECD6),
    "boy": Outfit(0xD8D1C2, fabrics.JERSEY, "crew", second=0x964840, stripe=0x964840),
    "woman": Outfit(0x7E4A5A, fabrics.BROAD_RIB, "roll", drop=-7.0),
    "man": Outfit(0x66899C, fabrics.PIQUE, "pointed", "placket"),
    "old-woman": Outfit(0x907C9C, fabrics.CABLE, "crew", "cardigan", 0xE8DCC6, drop=4),
    "old-man": Outfit(0x6A7652, fabrics.WOOL, "pointed", "vee", second=0xCCD6E2),
}
BANDS_BY_COLLAR = {
    "crew": trim.CREW,
    "roll": trim.ROLL,
    "pointed": trim.STAND,
    "round": trim.STAND,
}
BUTTON = Material("clothes-buttons", 0xE6DFCE, roughness=0.35)


@dataclass(frozen=True)
class Front:
    """What an opening makes of a garment's body."""

    body: Sheet
    bands: list[Patch]
    under: list[Patch]  # What shows through it.
    buttons: Array  # Points with their normals.


def front(
    outfit: Outfit, body: Sheet, yoke: Yoke, middle: Array, *, is_fine: bool
) -> Front:
    section = np.array(trim.BAND) if is_fine else np.array(trim.COARSE_BAND)
    step = 12.0 if is_fine else 36.0
    if outfit.opening == "none":
        return Front(body, [], [], np.zeros((0, 6)))
    throat = middle[0, 1]
    buttons = at_heights(middle, throat - np.array([15.0, 49.0, 83.0]))
    placket = trim.strip(middle, section * [1.15, 0.6, 1], step)
    if outfit.opening == "placket":
        return Front(body, [placket], [], buttons)

    is_vee = outfit.opening == "vee"
    outside = pattern.outside_opening(body.positions, yoke, is_vee=is_vee)
    shown, _ = body.where(-outside - 0.01)
    x, y, z = shown.positions.T
    flat = np.column_stack([x, 0.5 * z - y])
    shades = pattern.shading(shown)
    under = [Patch(shown.positions, shown.normals, flat, shades, shown.triangles)]
    body, cut = body.where(outside)
    edge = chained(cut)
    if is_vee:
        in_view = middle[middle[:, 1] > edge[:, 1].min()]
        under.append(trim.strip(in_view, section * [1.0, 0.4, 1], step))
        buttons = buttons[:2] - [0, 0, 1.5, 0, 0, 0]
    else:
        right = edge[(edge[:, 0] < 0) & (edge[:, 1] < throat)]
        buttons = at_heights(right, HEM + np.array([22.0, 66.0, 110.0]))
    return Front(body, [trim.strip(edge, section, step)], under, buttons)


def at_heights(line: Array, heights: Array) -> Array:
    rising = line[np.argsort(line[:, 1])]
    return np.column_stack(
        [np.interp(heights, rising[:, 1], axis) for axis in rising.T]
    )


def collar(outfit: Outfit, yoke: Yoke, *, is_fine: bool) -> list[Patch]:
    section = np.array(BANDS_BY_COLLAR[outfit.collar])
    if outfit.opening == "cardigan":
        section *= [0.7, 0.6, 1]
    if not is_fine:
        section = section[[0, 2, -3, -1]] * [1, 1.7, 1]
    if outfit.is_collar_knitted:
        return [trim.ring(yoke, section, outfit.drop, 64 if is_fine else 18)]
    return [
        trim.ring(yoke, section, 0.0, 28 if is_fine else 12),
        trim.turned_collar(yoke, is_round=outfit.collar == "round", is_fine=is_fine),
    ]


def part_of(material: Material, patches: list[Patch], tile: float) -> Part:
    counts = [len(patch.positions) for patch in patches]
    starts = np.cumsum(counts) - counts
    shades = np.concatenate([patch.shades for patch in patches])
    uvs = np.vstack([patch.pattern for patch in patches]) / tile
    return Part(
        material.name,
        material,
        np.vstack([patch.positions for patch in patches]),
        np.vstack([patch.triangles + start for patch, start in zip(patches, starts)]),
        uvs=np.round(uvs * 512) / 512,  # Short fractions compress better.
        colours=np.column_stack([shades, shades, shades, np.ones(len(shades))]),
        normals=np.vstack([patch.normals for patch in patches]),
    )


def clothes(figure: Figure, skin: Skin, *, is_fine: bool) -> list[Part]:
    outfit = OUTFITS[figure.person.name]
    sheet = drape(figure, skin, has_folds=is_fine)
    sheet, _ = sheet.where(sheet.positions[:, 1] - HEM + 12)
    # A second layer takes its triangles from the first.
    single, layered = (3560, 3120) if is_fine else (420, 275)
    sheet = sheet.thinned(layered if outfit.is_layered else single)
    sheet = lifted_off(skin, sheet, clearance=1.2 if is_fine else 2.4)
    yoke = Yoke(sheet, neckline_of(figure))
    middle = pattern.down_the_chest(sheet, yoke)
    sheet, _ = sheet.where(pattern.below_collar(sheet.positions, yoke, 4, outfit.drop))
    sheet, _ = sheet.where(sheet.positions[:, 1] - HEM)

    body, _ = sheet.where(-sheet.sleeve)
    opened = front(outfit, body, yoke, middle, is_fine=is_fine)
    sleeves, armholes = pattern.sleeve_panels(sheet, figure)
    panels, shoulders = pattern.body_panels(opened.body, figure)
    seams = armholes + shoulders if is_fine else []
    main = (
        sleeves + panels + [trim.strip(line, np.array(trim.SEAM), 9) for line in seams]
    )

    pixels = 192 if is_fine else 32
    material = cloth("clothes", outfit.fabric, outfit.colour, pixels, outfit.stripe)
    parts = [part_of(material, main, outfit.fabric.tile)]
    second = outfit.second or outfit.colour
    shirt = fabrics.POPLIN if outfit.is_collar_knitted else fabrics.GINGHAM
    woven = shirt if outfit.second else outfit.fabric
    collar_fabric = fabrics.RIB if outfit.is_collar_knitted else woven
    band_fabric = fabrics.RIB if outfit.is_layered else outfit.fabric
    for name, patches, fabric, colour in [
        ("collar", collar(outfit, yoke, is_fine=is_fine), collar_fabric, second),
        ("band", opened.bands, band_fabric, outfit.colour),
        ("top", opened.under, shirt, second),
    ]:
        if patches:
            material = cloth(f"clothes-{name}", fabric, colour, pixels // 2)
            parts.append(part_of(material, patches, fabric.tile))
    if is_fine and len(opened.buttons):
        buttons = [trim.button(place) for place in opened.buttons]
        parts.append(replace(part_of(BUTTON, buttons, 1.0), uvs=None))
    return parts
