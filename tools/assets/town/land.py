"""The maps of cover and forest. Their places are those of data/town.ini, whose rows keep clear of the trees."""
import math
import random
from functools import cache
from pathlib import Path

from ..noise import Noise
from ..png import write_png
from ..shapes import Span
from ..vector import ramp
from .solids import length_of, middle_of, middles

_SIZE = 1400
_TEXELS = 400
_TOWN = (-325, 325), (-305, 295)
_PARK = (42, 240), (55, 212)
_SCHOOL = (140, 280), (45, 205)
_FIELD = 70, 150
# Behind the houses and between the blocks.
_GROVES = [((-245, -40), (127, 138)), ((-245, -40), (205, 217)), ((-245, -155), (30, 58)), ((-245, -40), (-58, -30)),
           ((-245, -40), (-135, -112)), ((-220, -40), (-226, -212)), ((45, 125), (-228, -222)), ((105, 245), (28, 44))]

_WEAR = Noise(1, 25, 3)
_WOODS = Noise(2, 190, 2)
_CLUMPS = Noise(3, 28, 2)


def _outside(area: tuple[Span, Span], x: float, y: float) -> float:
    """In metres, and negative within."""
    return max(abs(value - middle_of(span)) - length_of(span) / 2 for value, span in zip((x, y), area))


def _in_fields(x: float, y: float) -> tuple[float, float]:
    """Counted in fields, which lie askew to the town."""
    return (0.97 * x + 0.26 * y) / _FIELD[0], (0.97 * y - 0.26 * x) / _FIELD[1]


@cache
def _crop(column: int, row: int) -> float:
    """How green that field is."""
    return random.Random(f"{column} {row}").choice((0, 0.15, 0.6, 1, 1))


def _cover(x: float, y: float) -> list[float]:
    grass = 1 - 0.6 * ramp(0.45, 1, _WEAR(x, y))
    if _outside(_TOWN, x, y) > 0:
        grass *= _crop(*(math.floor(count) for count in _in_fields(x, y)))
    return [0, grass, 0]


def _forest(x: float, y: float) -> list[float]:
    beyond = _outside(_TOWN, x, y)
    if beyond > 0:
        on_headland = any(share % 1 * side < 7 for share, side in zip(_in_fields(x, y), _FIELD))
        belt = beyond < 12 or (on_headland and _CLUMPS(x, y) > -0.1)
        return [ramp(0.2, 0.3, _WOODS(x, y) + 0.9 * ramp(220, 380, beyond)) + 0.6 * belt]
    if _outside(_PARK, x, y) < 0 < _outside(_SCHOOL, x, y):
        return [0.05 + 0.5 * ramp(-0.1, 0.4, _CLUMPS(x, y))]
    return [0.55 * any(_outside(grove, x, y) < 0 for grove in _GROVES)]


def write_land(folder: Path) -> None:
    places = middles(_SIZE, _TEXELS)
    for name, paint in (("cover", _cover), ("forest", _forest)):
        write_png(folder / f"{name}.png", [[paint(x, -y) for x in places] for y in places])
