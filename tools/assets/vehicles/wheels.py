"""Wheels, with a brake disc behind the spokes."""
import math
from typing import NamedTuple

from ..shapes import circle, lathe, loft, paired
from ..vector import Vec
from .skin import Parts

_OUTWARD = Vec(0, 1, 0)


class Wheel(NamedTuple):
    radius: float
    width: float = 0.21
    rim: float = 0.68  # As a share of the radius.
    spokes: int = 5
    closed: float = 0.3  # The share of the rim that they cover.
    sides: int = 16


def axle(wheel: Wheel, x: float, track: float) -> Parts:
    """Both wheels, with their outer faces `track` apart."""
    centre, radius, rim = Vec(x, track / 2, wheel.radius), wheel.radius, wheel.radius * wheel.rim
    profile = [(-wheel.width, radius), (-0.035, radius), (0, 0.91 * radius), (-0.004, rim), (-0.05, 0.86 * rim)]
    *walls, back, hollow = lathe(centre, _OUTWARD, profile, wheel.sides)
    disc = lathe(centre, _OUTWARD, [(-0.055, 0.72 * rim), (-0.04, 0.68 * rim)], 10)
    del disc[-2]  # Its back is buried.
    hub = lathe(centre, _OUTWARD, [(-0.04, 0.34 * rim), (0.006, 0.24 * rim)], wheel.spokes)
    del hub[-2]

    def rib(point: Vec, across: Vec, half_width: float) -> list[Vec]:
        foot = point.plus(_OUTWARD, -0.025)
        return [foot.plus(across, -half_width), point, foot.plus(across, half_width)]

    spokes = []
    for tip in circle(centre.plus(_OUTWARD, -0.006), _OUTWARD, 0.98 * rim, wheel.spokes):
        across, pitch = tip.minus(centre).cross(_OUTWARD).unit(), math.pi * rim / wheel.spokes
        spokes += loft([rib(centre, across, 0.3 * pitch), rib(tip, across, wheel.closed * pitch)], capped=False)
    parts = [("tyre", walls[:-wheel.sides] + [back]), ("rim", walls[-wheel.sides:] + hub + spokes),
             ("brake", disc), ("underside", [hollow])]
    return [(material, paired(shape)) for material, shape in parts]
