"""A closed surface that parts are cut into, so that no part lies over another."""
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..shapes import Polygon, Shape, area_vector
from ..vector import Vec

Point = tuple[float, float]
Outline = Sequence[Point]
Parts = list[tuple[str, Shape]]

_SNAP = 0.002  # A cut this near a corner goes through it, and leaves no sliver.
_SAME = 1e-6
_SWEEP = 0.4  # So that a lamp ends in a point on the wing.


class Plane(NamedTuple):
    normal: Vec
    offset: float

    def height(self, point: Vec) -> float:
        height = self.normal.dot(point) - self.offset
        return height if abs(height) > _SNAP else 0


Region = list[Plane]  # What lies under all of them.


def _edges(polygon: Polygon) -> Iterator[tuple[Vec, Vec]]:
    return zip(polygon, polygon[1:] + polygon[:1])


def _prism(corners: Polygon) -> Region:
    """A convex polygon, drawn out both ways without end."""
    axis = area_vector(corners)
    normals = [b.minus(a).cross(axis).unit() for a, b in _edges(corners)]
    return [Plane(n, n.dot(a)) for n, a in zip(normals, corners)]


def from_side(outline: Outline, beyond: float = 0) -> Region:
    """What an outline in x and z covers, where y is over `beyond`."""
    return _prism([Vec(x, 0, z) for x, z in outline]) + [Plane(Vec(0, -1, 0), -beyond)]


def from_above(outline: Outline, over: float = 0) -> Region:
    return _prism([Vec(x, y, 0) for x, y in outline]) + [Plane(Vec(0, 0, -1), -over)]


def from_end(outline: Outline, end: float, depth: float) -> Region:
    """What an outline in y and z covers from x = `end` on, to `depth` at its head and less at its foot."""
    foot, head = min(z for _, z in outline), max(z for _, z in outline)
    limit = Vec(math.copysign(head - foot, depth), 0, -_SWEEP * abs(depth)).unit()
    return _prism([Vec(0, y, z) for y, z in outline]) + [Plane(limit, limit.dot(Vec(end + depth, 0, head)))]


def flipped(point: Vec) -> Vec:
    return Vec(point.x, -point.y, point.z)


def mirrored(region: Region) -> Region:
    return [Plane(flipped(normal), offset) for normal, offset in region]


def block(across: Point, up: Point) -> Outline:
    return [(across[0], up[0]), (across[1], up[0]), (across[1], up[1]), (across[0], up[1])]


def stroke(start: Point, end: Point, width: float) -> Outline:
    scale = width / 2 / math.dist(start, end)
    du, dv = (start[1] - end[1]) * scale, (end[0] - start[0]) * scale
    return [(u + side * du, v + side * dv) for (u, v), side in ((start, 1), (end, 1), (end, -1), (start, -1))]


def _split(polygon: Polygon, plane: Plane) -> tuple[Polygon, Polygon]:
    """The pieces under and over the plane, of which one may be empty."""
    heights = [plane.height(point) for point in polygon]
    if max(heights) <= 0:
        return polygon, []
    if min(heights) >= 0:
        return [], polygon
    marked = []
    for a, b in _edges(polygon):
        here, there = plane.height(a), plane.height(b)
        marked.append((a, here))
        if here * there < 0:
            marked.append((a.plus(b.minus(a), here / (here - there)), 0))
    return [point for point, height in marked if height <= 0], [point for point, height in marked if height >= 0]


def _cut(polygon: Polygon, region: Region) -> tuple[Polygon, Shape]:
    """The piece inside the region and those outside. A polygon that it misses stays whole."""
    inside, outside = polygon, []
    for plane in region:
        inside, piece = _split(inside, plane)
        if not inside:
            return [], [polygon]
        outside += [piece] if piece else []
    return inside, outside


def _lies_between(point: Vec, a: Vec, b: Vec) -> bool:
    return math.dist(a, point) + math.dist(point, b) - math.dist(a, b) < _SAME ** 2


def _distinct(polygon: Polygon) -> Polygon:
    return [a for a, b in _edges(polygon) if a != b]


def _open_edges(shape: Shape) -> list[tuple[Vec, Vec]]:
    edges = dict.fromkeys(edge for polygon in shape for edge in _edges(polygon))
    return [(a, b) for a, b in edges if (b, a) not in edges]


class Skin:
    """`panels` holds its polygons by name: a material, or a zone that is yet to be given one."""

    def __init__(self) -> None:
        self.panels: dict[str, Shape] = defaultdict(list)

    def rename(self, name: str, *zones: str) -> None:
        for zone in zones:
            self.panels[name] += self.panels.pop(zone, [])

    def inlay(self, name: str, region: Region, into: Sequence[str]) -> None:
        """Gives `name` to what the region holds of the panels `into`."""
        for panel in into:
            pieces = [_cut(polygon, region) for polygon in self.panels[panel]]
            self.panels[panel] = [polygon for _, outside in pieces for polygon in outside]
            self.panels[name] += [inside for inside, _ in pieces if inside]

    def inlay_pair(self, name: str, region: Region, into: Sequence[str]) -> None:
        self.inlay(name, region, into)
        self.inlay(name, mirrored(region), into)

    def recess(self, name: str, region: Region, sink: Callable[[Vec], Vec]) -> None:
        """Hollows the region out, down to the plane that `sink` puts points on."""
        self.inlay("hole", region, list(self.panels))
        self.mend()
        following = dict(_open_edges(self.panels.pop("hole")))
        rim = [next(iter(following))]
        while len(rim) < len(following):
            rim.append(following[rim[-1]])
        walls = [[a, b, sink(b), sink(a)] for a, b in _edges(rim)]
        self.panels[name] += walls + [[sink(point) for point in rim]]

    def mend(self) -> None:
        """Welds corners, and gives each edge those that cuts have left on its other side, so that no crack opens."""
        open_edges = _open_edges([polygon for shape in self.panels.values() for polygon in shape])
        corners = dict.fromkeys(point for edge in open_edges for point in edge)
        moved = {point: next(other for other in corners if math.dist(point, other) < _SAME) for point in corners}
        loose = dict.fromkeys(moved.values())
        extra = {(a, b): sorted((p for p in loose if p not in (moved[a], moved[b]) and _lies_between(p, a, b)),
                                key=lambda p: math.dist(p, a)) for a, b in open_edges}
        for name, shape in self.panels.items():
            mended = [_distinct([p for a, b in _edges(polygon) for p in [moved.get(a, a), *extra.get((a, b), [])]])
                      for polygon in shape]
            self.panels[name] = [polygon for polygon in mended if len(polygon) > 2]
