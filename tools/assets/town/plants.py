"""Hedges, shrubs and street trees. A spray of leaves is one triangle."""
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..noise import Noise
from ..shapes import Polygon, Shape, ellipsoid, limb, loft, warped
from ..vector import ORIGIN, Vec, mix, steps
from .barriers import BOUNDARY, PIECE
from .site import Site
from .solids import UP, about

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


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


def _shrub(radius: float, height: float, taper: float, site: Site) -> None:
    """`taper` is the share of its radius that it loses toward the top."""
    noise = Noise(2, radius, 2)

    def grow(point: Vec) -> Vec:
        swell = (1 + 0.3 * noise(point.x + point.z, point.y - point.z)) * (1 - taper * point.z / height)
        return Vec(swell * point.x, swell * point.y, point.z)

    core = ellipsoid(Vec(0, 0, 0.42 * height), Vec(0.85 * radius, 0.85 * radius, 0.55 * height), 8)
    _add_thicket(site, warped(core, grow), 280, 0.16 + 0.18 * radius)


@dataclass(frozen=True)
class _Tree:
    height: float
    crown_radius: float
    clear_stem: float
    stem_radius: float
    boughs: int
    sprays: int
    spray_length: float

    TWIGS = 5  # On each bough.

    def __call__(self, site: Site) -> None:
        source = random.Random(site.model.name)
        top = Vec(0.04 * self.crown_radius, 0, mix(self.clear_stem, self.height, 0.6))
        fork = Vec(0, 0, self.clear_stem)
        site.add_smooth("trunk", limb([(Vec(0, 0, -0.3), 1.4 * self.stem_radius), (Vec(0.02, 0, 0.5), self.stem_radius),
                                       (fork, 0.85 * self.stem_radius), (top, 0.2 * self.stem_radius)])[:-2])
        for index in range(self.boughs):
            share = (index + 0.5) / self.boughs
            self._add_bough(site, source, _between(fork, top, share * share), self._tip(source, index, share))

    def _tip(self, source: random.Random, index: int, share: float) -> Vec:
        """The tips wind up around the crown."""
        sine, angle, reach = mix(-0.65, 1, share), index * _GOLDEN_ANGLE, source.uniform(0.65, 0.92)
        radius = reach * self.crown_radius * math.sqrt(1 - sine * sine)
        return Vec(radius * math.cos(angle), radius * math.sin(angle),
                   mix(self.clear_stem, self.height, 0.5 + 0.5 * reach * sine))

    def _add_bough(self, site: Site, source: random.Random, root: Vec, tip: Vec) -> None:
        elbow = _between(root, tip, 0.5).plus(_direction(source), 0.08 * self.crown_radius)
        radius = 0.33 * self.stem_radius
        site.add_smooth("trunk", limb([(root, radius), (elbow, 0.6 * radius), (tip, 0.15 * radius)], 4)[:-2])
        for _ in range(self.TWIGS):
            start = _between(elbow, tip, source.random())
            end = start.plus(_direction(source).plus(UP, 0.2), 0.33 * self.crown_radius)
            site.add("trunk", [[start.plus(UP, 0.3 * radius), start.plus(UP, -0.3 * radius), end]])
            for _ in range(self.sprays // (self.boughs * self.TWIGS)):
                scatter = ORIGIN.plus(_direction(source), 0.19 * self.crown_radius * math.sqrt(source.random()))
                middle = _between(start, end, source.uniform(0.5, 1)).plus(scatter)
                site.add("leaves", [_spray(source, middle, self.spray_length)])


PLANTS: dict[str, Callable[[Site], None]] = {
    "hedge": partial(_hedge, PIECE, 1.2, 260), "hedge_tall": partial(_hedge, PIECE, 1.9, 260),
    "boundary_hedge": partial(_hedge, BOUNDARY, 1.8, 420),
    "shrub": partial(_shrub, 1, 1.4, 0.1), "shrub_column": partial(_shrub, 0.5, 2, 0.5),
    "tree_young": _Tree(6, 1.7, 2.3, 0.08, boughs=10, sprays=1000, spray_length=0.33),
    "tree_mature": _Tree(12, 4.4, 3.2, 0.27, boughs=16, sprays=2080, spray_length=0.62),
}
