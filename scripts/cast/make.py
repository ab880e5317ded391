"""Regenerate assets/cast: everyone, or only those named."""

import argparse
from pathlib import Path

import gltf
import light
from brows import brows
from clothes import clothes
from complexion import skin_material
from eyeballs import eyeball
from figure import SIDES, Figure, figure_of
from hair import hair
from head import Skin, skin_of
from mouth import mouth
from part import Part
from people import CAST

ASSETS = Path(__file__).resolve().parents[2] / "assets" / "cast"


def parts_of(figure: Figure, fine_skin: Skin, *, is_fine: bool) -> list[Part]:
    skin = fine_skin if is_fine else skin_of(figure, is_fine=False)
    return [
        skin.part(skin_material(figure, fine_skin, is_fine=is_fine)),
        *map(eyeball, SIDES),
        brows(figure, fine_skin),
        *mouth(figure, is_fine=is_fine),
        *clothes(figure, fine_skin, is_fine=is_fine),
        *hair(figure, fine_skin, is_fine=is_fine),
    ]


def main() -> None:
    people = {person.name: person for person in CAST}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(people))
    parser.add_argument("--out", type=Path, default=ASSETS)
    arguments = parser.parse_args()
    # Before Python 3.12, `choices` would refuse an empty list.
    if unknown := sorted(set(arguments.names) - set(people)):
        parser.error(f"not in the cast: {', '.join(unknown)}")
    arguments.out.mkdir(exist_ok=True)
    for name in arguments.names or people:
        figure = figure_of(people[name])
        fine_skin = skin_of(figure, is_fine=True)
        for ending, is_fine in [("", True), ("-coarse", False)]:
            parts = parts_of(figure, fine_skin, is_fine=is_fine)
            path = arguments.out / f"{name}{ending}.glb"
            size = path.write_bytes(gltf.encode(figure, parts, light.bake(parts)))
            count = sum(len(part.indices) for part in parts if not part.is_lines)
            print(f"{path.name}: {count} triangles, {size} bytes")


if __name__ == "__main__":
    main()
