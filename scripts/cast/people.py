"""Who is in the cast. `src/settings/cast.rs` has each one's skin tone and iris."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

FACES = tomllib.loads(Path(__file__).with_name("faces.toml").read_text())


@dataclass(frozen=True)
class Lids:
    """The left eye's lids, in millimetres from the globe's centre.

    The usual opening is about 27 wide, with the outer corner 2 the higher (Price 2009;
    Rhee 2012) and the inner one off the globe (van den Bosch 1999).
    """

    upper: float = 4.7
    lower: float = 5.1
    inner_corner: tuple[float, float] = (-13.8, -1.4)
    outer_corner: tuple[float, float] = (11.5, 0.6)
    crease: float = 4.0  # Above the margin, with the eye open.
    fold: float = 1.0  # How heavily the skin hangs over the crease.
    epicanthus: float = 0.0  # From 0 to 1: how far that fold covers the inner corner.
    bag: float = 0.2  # How far the skin under the lower lid swells.
    inner_depth: float = 7.4  # Of that corner, which a full face would leave in a pit.


@dataclass(frozen=True)
class Brows:
    """The left brow, in millimetres from between the globes, seen from in front."""

    colour: int = 0x302420
    hairs: int = 600
    height: float = 16.5  # Of the middle of its head.
    width: float = 7.0
    arch: float = 3.0
    droop: float = 0.5  # How far the tail ends below the head.
    span: tuple[float, float] = (12.0, 54.0)
    length: float = 5.5  # Of a hair.
    untidiness: float = 0.12  # Radians.


@dataclass(frozen=True)
class Complexion:
    lips: int = 0xB86C68
    depth: float = 0.0  # From 0 for fair skin to 1 for dark, which varies differently.
    flush: float = 1.0
    eye_shadows: float = 1.0
    freckles: float = 0.0
    stubble: float = 0.0
    moles: tuple[tuple[float, float, float], ...] = ()  # Their x, y and radius.


@dataclass(frozen=True)
class Teeth:
    colour: int = 0xFFFDF6
    width: float = 1.0
    gap: float = 0.0  # Millimetres between the upper middle incisors.
    unevenness: float = 1.0
    wear: float = 0.0  # From 0 to 1, which shortens and levels them.


@dataclass(frozen=True)
class Person:
    name: str
    age_years: float
    maleness: float
    ancestry: dict[str, float]  # Shares of MakeHuman's three shapes.
    skin: int  # The mean colour of the face.
    hair: int
    weight: float = 0.5
    features: dict[str, float] = field(default_factory=dict)  # MakeHuman's targets.
    lids: Lids = Lids()
    brows: Brows = Brows()
    complexion: Complexion = Complexion()
    teeth: Teeth = Teeth()
    globes_forward: float = 0.0  # Millimetres, for eyes that would lie too deep.
    resting_smile: float = 0.3
    grin: float = 1.0  # How far a smile lifts the mouth's corners.
    lopsidedness: float = 0.0  # How much more the left of the mouth moves.


CAST = [
    Person(
        "young-woman",
        age_years=24,
        maleness=0.0,
        ancestry={"caucasian": 0.7, "asian": 0.2, "african": 0.1},
        skin=0xC6967A,
        hair=0x5A3822,
        features=FACES["young-woman"],
        lids=Lids(4.3, 4.7, outer_corner=(11.6, 1.0), crease=3.8),
        brows=Brows(0x42291A, 620, 17.3, 6.2, 3.2),
        complexion=Complexion(
            0xB45E5C, 0.1, 1.15, freckles=0.3, moles=((-37, -47, 0.7),)
        ),
        teeth=Teeth(width=0.95, unevenness=0.8),
        globes_forward=1.2,
        resting_smile=0.36,
        grin=0.92,
        lopsidedness=0.06,
    ),
    Person(
        "young-man",
        age_years=26,
        maleness=1.0,
        ancestry={"african": 0.7, "caucasian": 0.15, "asian": 0.15},
        skin=0x6E4834,
        hair=0x1C1512,
        features=FACES["young-man"],
        lids=Lids(3.9, 4.5, (-14.2, -1.2), (11.6, 0.4), 3.2, bag=0.45),
        brows=Brows(0x100C0A, 720, 17.0, 7.6, 3.0, length=4.8, untidiness=0.2),
        complexion=Complexion(
            0x80423C, 1.0, 1.1, stubble=0.7, moles=((-43, -21, 0.6),)
        ),
        teeth=Teeth(0xFAF6EC, wear=0.15),
        resting_smile=0.4,
        globes_forward=0.2,
        grin=0.88,
        lopsidedness=-0.1,
    ),
    Person(
        "girl",
        age_years=8,
        maleness=0.0,
        ancestry={"caucasian": 0.8, "asian": 0.15, "african": 0.05},
        skin=0xD4A58C,
        hair=0x7C4226,
        features=FACES["girl"],
        lids=Lids(4.8, 4.9, (-13.2, -1.5), (11.3, 0.3), 3.2, bag=0.3, inner_depth=8.5),
        brows=Brows(0x8C4420, 480, 16.5, 5.8, 2.4, 1.5, (12.5, 53), 4.6),
        complexion=Complexion(0xC8706E, flush=1.25, eye_shadows=0.35, freckles=0.9),
        teeth=Teeth(0xFFFEFA, 0.95, gap=0.7, unevenness=1.5),
        globes_forward=1.3,
        resting_smile=0.42,
        grin=0.76,
        lopsidedness=0.08,
    ),
    Person(
        "boy",
        age_years=10,
        maleness=1.0,
        ancestry={"asian": 0.8, "caucasian": 0.15, "african": 0.05},
        skin=0xC89B7E,
        hair=0x2C221C,
        weight=0.55,
        features=FACES["boy"],
        lids=Lids(4.2, 4.9, (-13.0, -1.9), (11.6, 1.5), 0.9, 1.0, 1.0, inner_depth=8.2),
        globes_forward=-0.6,
        brows=Brows(0x141010, 540, 17.5, 6.2, 2.6, 0.5, (13, 54), 4.8),
        complexion=Complexion(0xB86660, 0.25, 1.45, 0.7, 0.15, moles=((41, -38, 0.6),)),
        teeth=Teeth(width=0.98, gap=0.4, unevenness=1.7),
        resting_smile=0.42,
        grin=0.76,
        lopsidedness=-0.06,
    ),
    Person(
        "woman",
        age_years=47,
        maleness=0.0,
        ancestry={"african": 0.7, "caucasian": 0.2, "asian": 0.1},
        skin=0x80503A,
        hair=0x201814,
        weight=0.6,
        features=FACES["woman"],
        lids=Lids(4.0, 4.5, (-13.6, -1.8), (11.6, 1.4), 4.2, bag=0.5),
        brows=Brows(0x1E1612, 520, 17.5, 5.6, 4.4, length=4.8),
        complexion=Complexion(
            0x884442, 0.9, 1.15, freckles=0.12, moles=((44, -17, 0.7),)
        ),
        teeth=Teeth(0xFAF4E8, 0.95, gap=0.5, wear=0.3),
        globes_forward=1.2,
        grin=0.9,
        resting_smile=0.4,
        lopsidedness=0.05,
    ),
    Person(
        "man",
        age_years=50,
        maleness=1.0,
        ancestry={"caucasian": 0.6, "asian": 0.2, "african": 0.2},
        skin=0xA47658,
        hair=0x2C2624,
        weight=0.55,
        features=FACES["man"],
        lids=Lids(4.0, 4.5, (-14.0, -1.0), (11.5, -0.1), 2.4, 1.4, bag=0.8),
        brows=Brows(0x1E1816, 750, 17.6, 8.2, 2.2, 3.0, (11, 57), 6.2, 0.15),
        complexion=Complexion(0x985048, 0.55, 0.7, 1.15, stubble=1.0),
        teeth=Teeth(0xFCF5E4, 0.96, unevenness=1.4, wear=0.6),
        resting_smile=0.4,
        globes_forward=0.8,
        grin=0.85,
        lopsidedness=0.04,
    ),
    Person(
        "old-woman",
        age_years=76,
        maleness=0.0,
        ancestry={"asian": 0.85, "caucasian": 0.1, "african": 0.05},
        skin=0xC09478,
        hair=0xCCC3B8,
        weight=0.55,
        features=FACES["old-woman"],
        lids=Lids(3.9, 4.5, (-12.8, -1.5), (11.2, 0.2), 1.3, 1.3, 0.85, 1.4),
        globes_forward=-0.6,
        brows=Brows(0x544A44, 360, 18.5, 5.8, 3.2, 2.0, (13, 54), 5.0, 0.17),
        complexion=Complexion(0xB46A62, 0.25, 0.9, 0.8, 0.12, moles=((-45, -24, 1.0),)),
        teeth=Teeth(0xFDF5E4, 0.93, unevenness=1.7, wear=0.8),
        resting_smile=0.42,
        grin=0.8,
        lopsidedness=-0.06,
    ),
    Person(
        "old-man",
        age_years=80,
        maleness=1.0,
        ancestry={"caucasian": 0.8, "asian": 0.15, "african": 0.05},
        skin=0xC89882,
        hair=0xEEE5D8,
        weight=0.6,
        features=FACES["old-man"],
        lids=Lids(4.1, 4.7, (-13.8, -1.0), (11.3, -0.8), 1.7, 1.9, 0.0, 1.6),
        brows=Brows(0x9C948C, 640, 18.0, 7.8, 1.8, 4.5, (11, 56), 7.2, 0.26),
        complexion=Complexion(0xB4706C, flush=1.1, freckles=0.1, stubble=0.3),
        teeth=Teeth(0xFEF5E0, 0.92, unevenness=1.9, wear=1.0),
        resting_smile=0.4,
        globes_forward=0.8,
        grin=0.85,
        lopsidedness=0.08,
    ),
]
