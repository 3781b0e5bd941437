"""Clipped hedges. A spray of leaves is one triangle."""
import math
import random
from collections.abc import Callable
from functools import partial

from ..noise import Noise
from ..shapes import Polygon, Shape, loft
from ..vector import Vec, steps
from .barriers import BOUNDARY, PIECE
from .site import Site
from .solids import about


def _direction(source: random.Random) -> Vec:
    z, angle = source.uniform(-1, 1), source.uniform(0, math.tau)
    return Vec(math.sqrt(1 - z * z) * math.cos(angle), math.sqrt(1 - z * z) * math.sin(angle), z)


def _between(a: Vec, b: Vec, share: float) -> Vec:
    return a.plus(b.minus(a), share)


def _spray(source: random.Random, middle: Vec, length: float) -> Polygon:
    along = _direction(source)
    across = along.cross(_direction(source)).unit()
    length *= source.uniform(0.6, 1.3)
    base = middle.plus(along, -0.4 * length)
    return [base.plus(across, 0.27 * length), middle.plus(along, 0.6 * length), base.plus(across, -0.27 * length)]


def _add_thicket(site: Site, core: Shape, sprays: int, length: float) -> None:
    """A solid heart, whose outline the sprays fray."""
    source = random.Random(site.model.name)
    site.add_smooth("leaves", core)
    for index in range(sprays):
        a, b, c, d = core[index % len(core)][:4]
        share = source.random()
        middle = _between(_between(a, b, share), _between(d, c, share), source.random())
        site.add("leaves", [_spray(source, middle, length)])


def _hedge(length: float, height: float, sprays: int, site: Site) -> None:
    noise = Noise(1, 0.9, 2)
    flank = [(0.33, -0.2), (0.43, 0.55 * height), (0.3, height)]
    profile = flank + [(-y, z) for y, z in reversed(flank)]
    rings = [[Vec(x, y * (1 + 0.25 * noise(x, 3 * z + 9 * y)), z * (1 + 0.06 * noise(x + 20, 2 * y)))
              for y, z in profile] for x in steps(*about(length), round(3 * math.sqrt(length)))]
    core = [face for face in loft(rings) if any(point.z > 0 for point in face)]
    _add_thicket(site, core, sprays, 1.9 * math.sqrt(length / sprays))


PLANTS: dict[str, Callable[[Site], None]] = {
    "hedge": partial(_hedge, PIECE, 1.2, 260), "hedge_tall": partial(_hedge, PIECE, 1.9, 260),
    "boundary_hedge": partial(_hedge, BOUNDARY, 1.8, 420),
}
