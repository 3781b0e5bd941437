"""Closed, skinned surfaces, stitched from rings of vertices."""
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..shapes import area_vector, circle
from ..vector import ORIGIN, Vec, ramp

# A triangle takes the last of its corners' materials, so the step at a hem belongs to the outer garment.
LAYERS = ("face", "skin", "hands", "shoes", "trousers", "skirt", "shirt", "jumper", "coat", "hair", "hat", "glasses",
          "bag", "fur", "nose", "eye", "hoof", "antler")
CREASE = math.cos(math.radians(75))

Weights = dict[str, float]


@dataclass(eq=False)
class Vertex:
    position: Vec
    material: str
    weights: Weights


Ring = list[Vertex]
Triangle = tuple[Vertex, Vertex, Vertex]


def shared(a: Weights, b: Weights, share: float) -> Weights:
    """With that share given to `b`."""
    return {joint: a.get(joint, 0) * (1 - share) + b.get(joint, 0) * share for joint in {**a, **b}}


def handed_on(first: str, value: float, *handovers: tuple[str, float, float]) -> Weights:
    """Weights along a chain: each (joint, start, end) takes over as the value goes from start to end."""
    weights = {first: 1.0}
    for joint, start, end in handovers:
        weights = shared(weights, {joint: 1}, ramp(start, end, value))
    return weights


def angles(sides: int) -> list[float]:
    return [math.tau * side / sides for side in range(sides)]


def oval(angle: float, front: float, back: float, width: float, squareness: float = 2) -> Vec:
    """A point of a level superellipse that reaches from -back to front in x, and `width` to each side."""
    cos, sin = math.cos(angle), math.sin(angle)
    x, y = (math.copysign(abs(value) ** (2 / squareness), value) for value in (cos, sin))
    return Vec((front - back) / 2 + (front + back) / 2 * x, width * y, 0)


def rings_along(way: Sequence[tuple[Vec, float]], sides: int) -> list[list[Vec]]:
    """Circles about (point, radius) pairs."""
    points = [point for point, _ in way]
    return [circle(point, after.minus(before), radius, sides)
            for (point, radius), before, after in zip(way, points[:1] + points, points[1:] + points[-1:])]


def material_of(triangle: Triangle) -> str:
    return max((corner.material for corner in triangle), key=LAYERS.index)


def _area(triangle: Triangle) -> Vec:
    return area_vector([corner.position for corner in triangle])


def _edges(triangle: Triangle) -> Iterator[tuple[Vertex, Vertex]]:
    return zip(triangle, triangle[1:] + triangle[:1])


def _facing(ring: Ring, other: Ring) -> Ring:
    """The other ring, from the vertex and in the direction that twist a band between them least."""
    def twist(order: Ring) -> float:
        return round(sum(math.dist(vertex.position, order[round(i * len(order) / len(ring)) % len(order)].position) ** 2
                         for i, vertex in enumerate(ring)), 9)

    return min((way[start:] + way[:start] for way in (other, other[::-1]) for start in range(len(other))), key=twist)


def _diagonal_cost(a: Vertex, b: Vertex) -> tuple[bool, float]:
    return a.material != b.material, round(math.dist(a.position, b.position), 6)


class Mesh:
    """Its parts may be wound either way while it is built, but each must end up closed."""

    def __init__(self) -> None:
        self.triangles: list[Triangle] = []

    def quad(self, a: Vertex, b: Vertex, c: Vertex, d: Vertex) -> None:
        """Split along the border between materials, or else the shorter way."""
        if _diagonal_cost(b, d) < _diagonal_cost(a, c):
            a, b, c, d = b, c, d, a
        self.triangles += [(a, b, c), (a, c, d)]

    def band(self, ring: Ring, other: Ring) -> None:
        """The rings may differ in their number of vertices."""
        if len(ring) < len(other):
            ring, other = other, ring
        other = _facing(ring, other)
        opposite = [other[round(i * len(other) / len(ring)) % len(other)] for i in range(len(ring))]
        for i in range(len(ring)):
            if opposite[i - 1] is opposite[i]:
                self.triangles.append((ring[i - 1], ring[i], opposite[i]))
            else:
                self.quad(ring[i - 1], ring[i], opposite[i], opposite[i - 1])

    def tube(self, rings: Sequence[Ring]) -> None:
        for ring, other in zip(rings, rings[1:]):
            self.band(ring, other)

    def cap(self, ring: Ring, rise: Vec = ORIGIN) -> None:
        """A fan about the ring's centre plus `rise`."""
        weights: Weights = {}
        for count, vertex in enumerate(ring, 1):
            rise = rise.plus(vertex.position, 1 / len(ring))
            weights = shared(weights, vertex.weights, 1 / count)
        self.band(ring, [Vertex(rise, min((vertex.material for vertex in ring), key=LAYERS.index), weights)])

    def solid(self, rings: Sequence[Ring]) -> None:
        self.tube(rings)
        self.cap(rings[0])
        self.cap(rings[-1])

    def rigid(self, rings: Sequence[Sequence[Vec]], material: str, joint: str) -> None:
        self.solid([[Vertex(point, material, {joint: 1}) for point in ring] for ring in rings])

    def scale(self, factor: float) -> None:
        for vertex in dict.fromkeys(corner for triangle in self.triangles for corner in triangle):
            vertex.position = ORIGIN.plus(vertex.position, factor)

    def _parts(self) -> Iterator[list[Triangle]]:
        """The connected surfaces, each wound one way throughout."""
        beside = defaultdict(list)
        for triangle in self.triangles:
            for edge in _edges(triangle):
                beside[frozenset(edge)].append(triangle)
        assert all(len(pair) == 2 for pair in beside.values()), "a surface is not closed"
        waiting = dict.fromkeys(self.triangles)
        while waiting:
            part = [waiting.popitem()[0]]
            for triangle in part:
                for edge in _edges(triangle):
                    for neighbour in beside[frozenset(edge)]:
                        if neighbour in waiting:
                            del waiting[neighbour]
                            part.append(neighbour[::-1] if edge in _edges(neighbour) else neighbour)
            yield part

    def outward(self) -> list[Triangle]:
        """The triangles, counter-clockwise from outside."""
        triangles = []
        for part in self._parts():
            volume = sum(_area(triangle).dot(triangle[0].position) for triangle in part)
            triangles += [triangle if volume > 0 else triangle[::-1] for triangle in part]
        return triangles


def corner_normals(triangles: Sequence[Triangle]) -> Iterator[list[Vec]]:
    """Three for each triangle, smooth but for creases."""
    areas = [_area(triangle) for triangle in triangles]
    around = defaultdict(list)
    for triangle, area in zip(triangles, areas):
        for corner in triangle:
            around[corner].append((area.unit(), area))

    def normal(corner: Vertex, own: Vec) -> Vec:
        smooth = [area for direction, area in around[corner] if direction.dot(own) > CREASE]
        return Vec(*map(sum, zip(*smooth))).unit()

    for triangle, area in zip(triangles, areas):
        yield [normal(corner, area.unit()) for corner in triangle]
