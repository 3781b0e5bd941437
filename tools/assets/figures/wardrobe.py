"""What people wear. Lengths are metres on a body 1.75 m tall."""
from typing import NamedTuple


class Garment(NamedTuple):
    material: str
    hem: float = 0  # the height at which it ends on the trunk or the legs
    ease: float = 0  # how far it stands off the body
    folds: float = 0  # their depth
    drape: float = 0  # 0 follows the waist, and 1 hangs straight from the chest to the seat
    flare: float = 0  # how fast it widens below the seat
    bore: float = 0  # the least radius of a sleeve or a trouser leg
    cuff: float = 0.88  # the height at which a sleeve ends
    collar: float = 0  # how far it rises on the neck
    quilting: float = 0  # the depth of its seams


BARE = Garment("skin")

T_SHIRT = Garment("shirt", 0.91, 0.011, 0.005, drape=0.75, bore=0.054, cuff=1.21)
TIGHT_TOP = Garment("shirt", 0.98, 0.005, 0.002, drape=0.2, cuff=1.27)
SHIRT = Garment("shirt", 1.0, 0.009, 0.006, drape=0.7, bore=0.04, cuff=1.04, collar=0.018)
DRESS = Garment("shirt", 0.54, 0.005, 0.004, drape=0.1, flare=0.13, cuff=1.27)
JUMPER = Garment("jumper", 0.92, 0.015, 0.006, drape=0.75, bore=0.039, collar=0.008)
JACKET = Garment("coat", 0.85, 0.019, 0.007, drape=0.85, flare=0.05, bore=0.046, collar=0.022)
SHORT_JACKET = Garment("coat", 0.97, 0.018, 0.006, drape=0.6, bore=0.042, collar=0.022)
PADDED_JACKET = Garment("coat", 0.86, 0.034, 0.004, drape=0.95, bore=0.05, collar=0.032, quilting=0.013)
PARKA = Garment("coat", 0.73, 0.028, 0.008, drape=0.9, flare=0.05, bore=0.052, collar=0.03)
LONG_COAT = Garment("coat", 0.53, 0.02, 0.006, drape=0.6, flare=0.08, bore=0.049, collar=0.028)

TROUSERS = Garment("trousers", 0.085, 0.008, 0.006, bore=0.06)
JEANS = Garment("trousers", 0.095, 0.005, 0.004, bore=0.048)
LEGGINGS = Garment("trousers", 0.1, 0.002)
SHORTS = Garment("trousers", 0.57, 0.008, 0.005, bore=0.079)
SKIRT = Garment("skirt", 0.52, 0.006, 0.004, drape=0.1, flare=0.05)


class Headwear(NamedTuple):
    """Hair, a hat or a hood."""
    material: str
    first_rows: tuple[int, ...]  # the lowest ring of the head that it lifts, for each column from the nose to the nape
    thickness: float
    hang: float = 0  # 0 follows the neck, and 1 hangs straight from the skull
    length: float = 0  # how far it falls down the back
    crown: float = 0  # how far its top stands above that
    peak: bool = False
    ponytail: bool = False


SHORT_HAIR = Headwear("hair", (8, 8, 8, 7, 7, 5, 4, 3, 3), 0.011)
FRINGE_OF_HAIR = Headwear("hair", (10, 10, 10, 10, 10, 6, 5, 4, 4), 0.005)
PONYTAIL = SHORT_HAIR._replace(thickness=0.009, ponytail=True)
BOB = Headwear("hair", (8, 8, 7, 6, 2, 2, 2, 2, 2), 0.018, hang=0.8, length=0.03)
LONG_HAIR = Headwear("hair", (8, 8, 7, 6, 2, 1, 1, 1, 1), 0.016, hang=1, length=0.17)
CAP = Headwear("hat", (7, 7, 7, 7, 7, 7, 7, 7, 7), 0.012, peak=True)
WOOLLY_HAT = Headwear("hat", (7, 7, 7, 6, 6, 6, 5, 5, 5), 0.017, crown=0.025)
HOOD = Headwear("coat", (7, 7, 7, 0, 0, 0, 0, 0, 0), 0.03, hang=0.7, length=0.028, crown=0.005)
