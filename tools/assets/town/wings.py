"""The parts that a building is put together from, each over a rectangle of its plan."""
from collections.abc import Mapping
from dataclasses import dataclass

from ..shapes import Span, inset, rectangle
from ..vector import Vec
from .facades import add_storey
from .materials import Substance
from .roofs import Flat, Pitched
from .site import Site
from .solids import about, band, block, length_of, middle_of, middles, upright

_FOOTING = -0.5


@dataclass(frozen=True)
class Wing:
    """Each wall lists its storeys from the ground up, apart by spaces, and the last repeats. None is a hidden wall."""
    x: Span
    y: Span
    storeys: int
    roof: Pitched | Flat
    front: str | None
    back: str | None
    left: str | None = "."
    right: str | None = "."
    storey_height: float = 2.8
    ground_floor_height: float | None = None
    plinth: float = 0.35
    ledges: bool = False  # One over each storey.

    def build(self, site: Site) -> None:
        depth, width = length_of(self.x), length_of(self.y)
        heights = [self.ground_floor_height or self.storey_height] + [self.storey_height] * (self.storeys - 1)
        foot = [rectangle(inset(about(depth), margin), inset(about(width), margin), z)
                for margin, z in ((-0.04, _FOOTING), (-0.04, self.plinth - 0.03), (0, self.plinth))]
        site.add("plinth", band(foot[0], foot[1]), band(foot[1], foot[2]))
        for quarter, wall in enumerate((self.front, self.left, self.back, self.right)):
            across, along = (width, depth) if quarter % 2 else (depth, width)
            if wall:
                facade = site.at(yaw=90 * quarter).at(x=across / 2, z=self.plinth)
                self._add_wall(facade, along, heights, wall.split())
                facade.add("gutter", upright(0.07, along / 2 - 0.12, (_FOOTING, sum(heights)), 0.055))
        self.roof.build(site.at(z=self.plinth + sum(heights)), depth, width)

    def _add_wall(self, site: Site, width: float, heights: list[float], storeys: list[str]) -> None:
        for index, height in enumerate(heights):
            add_storey(site, width, height, storeys[min(index, len(storeys) - 1)], splayed=self.storeys > 2)
            site = site.at(z=height)
            if self.ledges:
                site.add("sill", block((0, 0.12), about(width), (-0.2, 0), "back left right"))


@dataclass(frozen=True)
class Canopy:
    """A porch, a carport or a forecourt's roof."""
    x: Span
    y: Span
    height: float
    pumps: int = 0

    def build(self, site: Site) -> None:
        x, y = about(length_of(self.x)), about(length_of(self.y))
        site.add("casing", block(x, y, (self.height, 1.03 * self.height + 0.1 + 0.2 * self.pumps), ""))
        islands = [Vec(0, middle, 0) for middle in middles(length_of(self.y), self.pumps)]
        for foot in islands or rectangle(inset(x, 0.15), inset(y, 0.15), 0):
            side = 0.35 if islands else 0.12
            site.at(*foot).add("pole", block(about(side), about(side), (_FOOTING, self.height), "top bottom"))
        for island in (site.at(*foot) for foot in islands):
            island.add("plinth", block(about(4), about(1.1), (_FOOTING, 0.15)))
            for pump in about(2.2):
                island.add("paint", block(about(0.9, pump), about(0.5), (0.15, 1.9)))


class Building:
    """Its origin is under the middle of its parts."""

    def __init__(self, wall: Substance, roof: Substance, *parts: Wing | Canopy) -> None:
        self.finishes: Mapping[str, Substance] = {"wall": wall, "roof": roof}
        self._parts = parts

    def build(self, site: Site) -> None:
        xs, ys = [x for part in self._parts for x in part.x], [y for part in self._parts for y in part.y]
        site = site.at(-middle_of((min(xs), max(xs))), -middle_of((min(ys), max(ys))))
        for part in self._parts:
            part.build(site.at(middle_of(part.x), middle_of(part.y)))
