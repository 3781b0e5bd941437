"""Who is in the cast."""
from typing import NamedTuple

from . import wardrobe as w
from .glb import Colour

BLACK, CHARCOAL, GREY, WHITE = (0.02, 0.02, 0.02), (0.06, 0.06, 0.07), (0.25, 0.25, 0.26), (0.8, 0.8, 0.78)
NAVY, DENIM, SKY, OLIVE = (0.02, 0.03, 0.1), (0.07, 0.12, 0.25), (0.4, 0.55, 0.75), (0.1, 0.13, 0.05)
RED, YELLOW, KHAKI, BROWN = (0.5, 0.04, 0.04), (0.75, 0.55, 0.06), (0.42, 0.34, 0.2), (0.1, 0.05, 0.025)
PALE, TAN, DARK, BLOND = (0.62, 0.42, 0.33), (0.4, 0.23, 0.14), (0.13, 0.07, 0.04), (0.45, 0.32, 0.14)


class Build(NamedTuple):
    height: float
    feminine: float  # 0 is a man's shape and 1 a woman's. A child's lies between
    fat: float  # -0.25 is slim and 1 heavy
    frailty: float = 0  # 1 stoops and takes short steps


class Palette(NamedTuple):
    skin: Colour
    hair: Colour
    top: Colour
    bottom: Colour
    shoes: Colour
    extras: Colour = CHARCOAL  # hat and bag


class Person(NamedTuple):
    build: Build
    top: w.Garment
    bottom: w.Garment
    headwear: tuple[w.Headwear, ...]  # the outermost last
    palette: Palette
    bag: str = ""  # backpack, shoulder bag or handbag
    glasses: bool = False
    texts: bool = False  # holds a phone before the chest, not at the ear

    def colours(self) -> dict[str, Colour]:
        skin, hair, top, bottom, shoes, extras = self.palette
        return {"face": skin, "hands": skin, "skin": skin, "hair": hair, "shoes": shoes, "hat": extras, "bag": extras,
                "glasses": BLACK, self.bottom.material: bottom, self.top.material: top}


PEOPLE = {
    "summer_1": Person(Build(1.80, 0, 0), w.T_SHIRT, w.SHORTS, (w.SHORT_HAIR,),
                       Palette(TAN, BLACK, WHITE, KHAKI, GREY)),
    "summer_2": Person(Build(1.66, 1, 0), w.DRESS, w.BARE, (w.LONG_HAIR,),
                       Palette(PALE, BROWN, YELLOW, YELLOW, BROWN, KHAKI), "handbag", texts=True),
    "summer_3": Person(Build(1.75, 0, 0.95), w.SHIRT, w.TROUSERS, (w.FRINGE_OF_HAIR,),
                       Palette(PALE, GREY, SKY, CHARCOAL, BLACK), glasses=True),
    "summer_4": Person(Build(1.70, 1, -0.2), w.TIGHT_TOP, w.LEGGINGS, (w.PONYTAIL,),
                       Palette(DARK, BLACK, RED, BLACK, WHITE)),
    "summer_5": Person(Build(1.36, 0.3, -0.2), w.T_SHIRT, w.SHORTS, (w.SHORT_HAIR, w.CAP),
                       Palette(PALE, BLOND, OLIVE, NAVY, WHITE, RED), texts=True),
    "mild_1": Person(Build(1.92, 0, -0.1), w.JUMPER, w.JEANS, (w.SHORT_HAIR,),
                     Palette(DARK, BLACK, GREY, DENIM, WHITE), "backpack", texts=True),
    "mild_2": Person(Build(1.63, 1, 0.15), w.SHORT_JACKET, w.JEANS, (w.LONG_HAIR,),
                     Palette(PALE, BLOND, BLACK, DENIM, BROWN, BROWN), "shoulder bag"),
    "mild_3": Person(Build(1.77, 0, 0.3), w.JACKET, w.TROUSERS, (w.SHORT_HAIR, w.CAP),
                     Palette(TAN, BROWN, NAVY, GREY, BLACK, KHAKI)),
    "mild_4": Person(Build(1.57, 1, 0.7, 0.8), w.JUMPER, w.SKIRT, (w.BOB,),
                     Palette(PALE, WHITE, SKY, BROWN, BLACK, BLACK), "handbag", glasses=True),
    "mild_5": Person(Build(1.72, 0, 0), w.JUMPER, w.TROUSERS, (),
                     Palette(TAN, BLACK, RED, KHAKI, BROWN), "shoulder bag", texts=True),
    "winter_1": Person(Build(1.83, 0, 0.15), w.PADDED_JACKET, w.JEANS, (w.SHORT_HAIR, w.WOOLLY_HAT),
                       Palette(PALE, BROWN, BLACK, DENIM, BROWN, GREY)),
    "winter_2": Person(Build(1.69, 1, 0.1), w.LONG_COAT, w.LEGGINGS, (w.BOB,),
                       Palette(TAN, BLACK, KHAKI, BLACK, BLACK), texts=True),
    "winter_3": Person(Build(1.76, 0, 0.1), w.PARKA, w.TROUSERS, (w.HOOD,),
                       Palette(DARK, BLACK, OLIVE, CHARCOAL, BLACK, NAVY), "backpack"),
    "winter_4": Person(Build(1.70, 0, 0.35, 1), w.LONG_COAT, w.TROUSERS, (w.FRINGE_OF_HAIR, w.CAP),
                       Palette(PALE, WHITE, CHARCOAL, GREY, BLACK, BROWN), glasses=True),
    "winter_5": Person(Build(1.15, 0.4, 0), w.PADDED_JACKET, w.JEANS, (w.BOB, w.WOOLLY_HAT),
                       Palette(PALE, BROWN, RED, NAVY, YELLOW, WHITE), texts=True),
    "winter_6": Person(Build(1.62, 1, 0.75), w.PARKA, w.JEANS, (w.LONG_HAIR, w.WOOLLY_HAT),
                       Palette(TAN, BROWN, WHITE, BLACK, BROWN, RED)),
}
