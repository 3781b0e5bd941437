"""The bare body of a car, van, cab or bus, lofted over its outline from the side."""
import math
from dataclasses import dataclass
from typing import NamedTuple

from ..shapes import Polygon, Span
from ..vector import Vec, mix, ramp
from .skin import Outline, Point, Skin, flipped

# From the floor to the belt: (share of the height, tuck of the sides, tuck of the ends), the tucks in corner radii.
_FLANK = ((0, 0.35, 0.6), (0.2, 0.08, 0.08), (0.52, 0, 0), (0.82, 0.08, 0.22), (1, 0.32, 0.42))
_COLUMNS = (0.64, 0.22, -0.22, -0.64)  # Where the top and the ends have points, as shares of their half width.
_CROWN = 0.05
_SHOULDER = 0.04  # The height of the strip that is wing, pillar and roof's edge in turn,
_PILLAR = 0.08  # and its width, which doubles beside a rear window.
_SCUTTLE = 0.06  # The black strip under the wipers.


class Section(NamedTuple):
    """Half of one, from the floor up. The cabin's side lies between the belt and the cant rail."""
    floor: Vec
    sill: Vec
    widest: Vec
    waist: Vec
    belt: Vec
    cant: Vec
    edge: Vec


@dataclass(frozen=True)
class Hull:
    """`bonnet`, `roof` and `boot` are (x, z) along the middle, with glass between them."""
    width: float
    floor: float
    belt: Span  # Its height at the nose and at the tail, where bonnet and boot leave room.
    bonnet: Outline
    roof: Outline
    boot: Outline = ()
    tumblehome: float = 0.38  # How far the cabin's sides lean in for each metre up.
    corner: float = 0.17  # The radius of the corners in plan.
    bow: float = 0.27  # How far the middle of the nose and the windscreen stand ahead of the sides.
    taper: float = 0.05  # What each side loses towards the ends.
    rise: float = 0.1  # What the floor gains under the tail.

    @property
    def length(self) -> float:
        return (self.boot or self.roof)[-1][0]

    def outline(self) -> list[tuple[Point, str]]:
        """Each point along the middle, with what the top is made of from there to the next."""
        def pane(start: Point, end: Point) -> list[tuple[Point, str]]:
            bulge = 0.04 * min(end[0] - start[0], abs(end[1] - start[1]))
            return [(start, "glass"), ((mix(start[0], end[0], 0.5), mix(start[1], end[1], 0.5) + bulge), "glass")]

        def metal(points: Outline) -> list[tuple[Point, str]]:
            return [(point, "top") for point in points]

        before, cowl = self.bonnet[-2:]
        share = max(0, 1 - _SCUTTLE / math.dist(before, cowl))
        scuttle = (mix(before[0], cowl[0], share), mix(before[1], cowl[1], share))
        front = metal(self.bonnet[:-1]) + [(scuttle, "trim")] + pane(cowl, self.roof[0]) + metal(self.roof[:-1])
        return front + (pane(self.roof[-1], self.boot[0]) + metal(self.boot) if self.boot else metal(self.roof[-1:]))

    def height(self, x: float) -> float:
        points = [point for point, _ in self.outline()]
        (x0, z0), (x1, z1) = next(pair for pair in zip(points, points[1:]) if x <= pair[1][0])
        return mix(z0, z1, (x - x0) / (x1 - x0))

    def _half_width(self, x: float) -> float:
        into_corner = max(0, 1 - min(x, self.length - x) / (2 * self.corner))
        rounding = self.corner * math.pow(into_corner, 2.5)
        return self.width / 2 - rounding - self.taper * (2 * x / self.length - 1) ** 2

    def _bent(self, x: float, y: float, z: float, tuck: float) -> Vec:
        """Bows a point of the flat section at x, and tucks it in if that is near an end."""
        bow = self.bow * mix(1, -0.55, ramp(0.2 * self.length, self.length, x)) * (2 * y / self.width) ** 2
        ends = ramp(4 * self.corner, 0, x) - ramp(4 * self.corner, 0, self.length - x)
        return Vec(x + bow + tuck * self.corner * ends, y, z)

    def _flat_section(self, x: float) -> list[tuple[float, float, float]]:
        """(y, z, tuck) of each point of a `Section`."""
        half, edge = self._half_width(x), self.height(x) - _CROWN
        floor = self.floor + self.rise * (ramp(1, 0, self.length - x) + 0.3 * ramp(0.7, 0, x))
        cant = edge - _SHOULDER
        belt = min(mix(*self.belt, x / self.length), cant - 0.025)
        flank = [(half - side * self.corner, mix(floor, belt, share), end) for share, side, end in _FLANK]
        rail, tuck = flank[-1][0] - 0.01 - self.tumblehome * (cant - belt), _FLANK[-1][2]
        pillar = _PILLAR * (1 + ramp(0.5 * self.length, self.roof[-1][0], x) if self.boot else 1)
        return flank + [(rail, cant, tuck + 0.06), (rail - pillar, edge, tuck + 0.16)]

    def section(self, x: float) -> Section:
        return Section(*(self._bent(x, *point) for point in self._flat_section(x)))

    def top(self, x: float, share: float) -> Vec:
        """The point of the bonnet, glass or roof at this share of the way from the middle to its edge."""
        y, z, tuck = self._flat_section(x)[-1]
        return self._bent(x, y * share, z + _CROWN * (1 - share ** 2), tuck)

    def _ring(self, x: float) -> Polygon:
        side = list(self.section(x))
        return side + [self.top(x, share) for share in _COLUMNS] + [flipped(point) for point in reversed(side)]

    def _end(self, x: float) -> list[tuple[str, Polygon]]:
        """The nose's or the tail's polygons, facing forward, with the piece of floor that its bow adds."""
        rows = [[self._bent(x, y * share, z, tuck) for share in (1, *_COLUMNS, -1)]
                for y, z, tuck in self._flat_section(x)[:-1]] + [[self.top(x, share) for share in (1, *_COLUMNS, -1)]]
        return [("underside", rows[0][::-1])] + [
            ("end" if row else "skirt", [low[i], low[i + 1], high[i + 1], high[i]])
            for row, (low, high) in enumerate(zip(rows, rows[1:])) for i in range(len(low) - 1)]

    def skin(self) -> Skin:
        """Beside `glass`, `trim` and `underside` it has the zones skirt, flank, cabin, pillar, top and end."""
        skin = Skin()
        outline = self.outline()
        rings = [self._ring(x) for (x, _), _ in outline]
        side = ["skirt", "flank", "flank", "flank", "cabin", "pillar"]
        for (_, top), front, back in zip(outline, rings, rings[1:]):
            for i, zone in enumerate(["underside"] + side + [top] * (len(_COLUMNS) + 1) + side[::-1]):
                skin.panels[zone].append([front[i - 1], front[i], back[i], back[i - 1]])
        for zone, polygon in self._end(0) + [(zone, polygon[::-1]) for zone, polygon in self._end(self.length)]:
            skin.panels[zone].append(polygon)
        return skin
