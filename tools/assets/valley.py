"""The valley's maps: heights, forest and cover. A lake lies north-east of the hamlet, which is at the origin."""
import math
import random
from collections.abc import Callable
from functools import cache
from pathlib import Path

from .noise import Noise
from .png import Pixel, write_png
from .site_plan import SitePlan
from .vector import bell, mix, ramp, steps

_SAMPLES = 513
_FIELD_SIZE = (100, 80)
# Trees that stand apart from the woods: x, y and the radius of the clump.
_COPSES = [(-9, -17, 5), (14, -17, 6), (46, -15, 7), (44, 31, 5), (-34, -16, 9), (8, 34, 7), (175, 215, 16),
           (86, 50, 10), (128, 38, 9), (150, -22, 14), (-90, 50, 16), (30, -120, 20), (-190, -70, 22)]

_hills, _spurs, _bumps = Noise(1, 420, 3), Noise(2, 210, 3), Noise(3, 38, 3)
_shore, _woods, _sward = Noise(4, 90, 2), Noise(5, 170, 4), Noise(6, 26, 3)
_bounds, _glades = Noise(7, 260), Noise(8, 45, 2)


def _river(x: float) -> float:
    """The y of its middle."""
    return 135 + 0.2 * x + 38 * math.sin(x / 75) + 14 * math.sin(x / 31 + 1)


def _to_water(x: float, y: float) -> float:
    """Roughly metres, and negative in it."""
    lake = 105 * (math.hypot((x - 170) / 190, (y - 195) / 105) - 1) + 28 * _shore(x, y)
    river = 0.8 * abs(y - _river(x)) - 9 + 220 * ramp(520, 950, abs(x))
    island = 20 - math.hypot(0.7 * (x - 175), y - 215)
    return max(island, min(lake, river))


@cache
def _upland(x: float, y: float) -> float:
    """0 on the valley's floor, and 1 on the rim that hides the terrain's edges."""
    across = y - 70 - 0.18 * x
    return max(ramp(150, 900, abs(across) + 110 * _hills(x, y)), 0.8 * ramp(480, 1000, abs(x) + 80 * _hills(y, x)))


def _above_water(x: float, y: float) -> float:
    shore, upland = _to_water(x, y), _upland(x, y)
    floor = 1.5 * max(-1, min(1, shore / 8)) + 14 * ramp(-10, 135, shore) * ramp(0, 15, shore)
    hills = upland * 185 + math.sqrt(upland) * 48 * (1 - abs(_spurs(x, y)))
    return floor + ramp(0, 130, shore) * (hills + (0.5 + 2 * upland) * _bumps(x, y))


@cache
def _field_grass(column: int, row: int) -> float:
    """Ploughland, stubble or pasture."""
    return (0.05, 0.2, 0.35, 0.55, 0.7)[int(5 * random.Random(1000 * column + row).random())]


def _field(x: float, y: float) -> tuple[float, float]:
    """The share of grass in the field at this point, and the metres to its edge."""
    width, depth = _FIELD_SIZE
    row, v = divmod(y - 0.18 * x + 40 * _bounds(x, y), depth)
    column, u = divmod(x + 0.25 * y + 45 * math.sin(x / 70 + 2 * row) + 37 * row, width)
    return _field_grass(int(column), int(row)), min(u, width - u, v, depth - v)


def _forest(plan: SitePlan, x: float, y: float) -> float:
    upland, woods = _upland(x, y), _woods(x, y)
    slopes = ramp(0.02, 0.2, _glades(x, y) * 0.25 + woods + 0.3 - 0.25 * upland - 0.9 * ramp(0.1, 0, upland))
    banks = 0.6 * bell(_to_water(x, y) - 9, 7) * ramp(-0.2, 0.3, _shore(y, x)) * ramp(130, 200, math.hypot(x, y))
    hedges = 0.8 * ramp(4, 2, _field(x, y)[1]) * ramp(-0.1, 0.3, _shore(x, y)) * ramp(110, 160, math.hypot(x, y))
    copses = max(ramp(1.2 * radius, 0.8 * radius, math.hypot(x - cx, y - cy)) for cx, cy, radius in _COPSES)
    slopes *= ramp(130, 190, math.hypot(x - 60, y))
    return max(slopes, banks, hedges, copses) * ramp(10, 14, plan.to_house(x, y))


def _grass(plan: SitePlan, x: float, y: float) -> float:
    """Seldom 1, since it is the dirt between the blades that shows sun and shadow."""
    sward = _sward(x, y)
    meadow = 0.45 + 0.14 * sward
    crop, edge = _field(x, y)
    grass = mix(meadow, crop + 0.04 * sward, ramp(1, 4, edge) * ramp(0.16, 0.1, _upland(x, y))
                * ramp(12, 22, _to_water(x, y)) * ramp(45, 60, math.hypot(x - 20, y)))
    return grass * ramp(1, 6 + 2 * sward, plan.to_road(x, y)) * ramp(7, 15, plan.to_house(x, y))


def write_valley(plan: SitePlan, folder: Path) -> None:
    def write(name: str, pixel: Callable[[float, float], Pixel], bits: int = 8) -> None:
        places = steps(-plan.size / 2, plan.size / 2, _SAMPLES - 1)
        write_png(folder / name, [[pixel(x, y) for x in places] for y in reversed(places)], bits)

    def coarse(share: float) -> float:
        """Few levels make a small file."""
        return round(share * 17) / 17

    write("heights.png", lambda x, y: [(plan.water_level + _above_water(x, y)) / plan.top], 16)
    write("forest.png", lambda x, y: [coarse(_forest(plan, x, y))])
    write("cover.png", lambda x, y: (0, coarse(_grass(plan, x, y)), 0))
