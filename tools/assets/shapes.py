"""Shapes as lists of polygons, each counter-clockwise from outside."""
import math
from collections.abc import Callable, Sequence

from .vector import ORIGIN, Vec, steps

Polygon = list[Vec]
Shape = list[Polygon]
Span = tuple[float, float]


def area_vector(polygon: Polygon) -> Vec:
    """The normal times the area."""
    total = ORIGIN
    for a, b in zip(polygon[1:], polygon[2:]):
        total = total.plus(a.minus(polygon[0]).cross(b.minus(polygon[0])), 0.5)
    return total


def loft(rings: Sequence[Polygon], capped: bool = True) -> Shape:
    """A skin over rings that have the same number of points and turn the same way."""
    walls = [[low[i - 1], low[i], high[i], high[i - 1]] for low, high in zip(rings, rings[1:]) for i in range(len(low))]
    caps = [rings[0][::-1], list(rings[-1])]
    volume = sum(area_vector(polygon).dot(polygon[0]) for polygon in walls + caps)
    return [polygon if volume > 0 else polygon[::-1] for polygon in walls + (caps if capped else [])]


def warped(shape: Shape, warp: Callable[[Vec], Vec]) -> Shape:
    return [[warp(point) for point in polygon] for polygon in shape]


def placed(shape: Shape, position: Vec, yaw: float = 0) -> Shape:
    cos, sin = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    return warped(shape, lambda p: Vec(cos * p.x - sin * p.y, sin * p.x + cos * p.y, p.z).plus(position))


def paired(shape: Shape) -> Shape:
    """With its mirror image in y = 0."""
    return shape + [polygon[::-1] for polygon in warped(shape, lambda p: Vec(p.x, -p.y, p.z))]


def rectangle(x: Span, y: Span, z: float, radius: float = 0, facets: int = 3) -> Polygon:
    """A level one, with corners of `facets` edges if it has a `radius`."""
    centres = [(x[1] - radius, y[1] - radius), (x[0] + radius, y[1] - radius),
               (x[0] + radius, y[0] + radius), (x[1] - radius, y[0] + radius)]
    turns = steps(0, 1, facets) if radius else [0]
    return [Vec(cx + radius * math.cos((corner + turn) * math.pi / 2),
                cy + radius * math.sin((corner + turn) * math.pi / 2), z)
            for corner, (cx, cy) in enumerate(centres) for turn in turns]


def box(x: Span, y: Span, z: Span) -> Shape:
    return loft([rectangle(x, y, height) for height in z])


def inset(span: Span, margin: float) -> Span:
    return span[0] + margin, span[1] - margin


def rounded_box(x: Span, y: Span, z: Span, radius: float, facets: int = 2, creases: Sequence[float] = ()) -> Shape:
    """`creases` are heights with a ring of their own, where a warp may bend it."""
    def ring(height: float, margin: float) -> Polygon:
        return rectangle(inset(x, margin), inset(y, margin), height, 1.2 * radius - margin, facets)

    bevel = [(radius * (1 - math.cos(a)), radius * (1 - math.sin(a))) for a in steps(0, math.pi / 2, facets)]
    return loft([ring(z[0] + rise, margin) for rise, margin in bevel] + [ring(height, 0) for height in creases]
                + [ring(z[1] - drop, margin) for drop, margin in reversed(bevel)])


def prism(outline: Sequence[tuple[float, float]], y: Span) -> Shape:
    """A convex outline in x and z, drawn out along y."""
    return loft([[Vec(x, side, z) for x, z in outline] for side in y])


def circle(centre: Vec, axis: Vec, radius: float, sides: int) -> Polygon:
    across = axis.cross(Vec(0, 1, 0) if abs(axis.unit().y) < 0.9 else Vec(0, 0, 1)).unit()
    up = axis.cross(across).unit()
    return [centre.plus(across, radius * math.cos(angle)).plus(up, radius * math.sin(angle))
            for angle in steps(0, math.tau, sides)[:-1]]


def lathe(start: Vec, axis: Vec, profile: Sequence[tuple[float, float]], sides: int, capped: bool = True) -> Shape:
    """`profile` holds (distance along the unit `axis`, radius)."""
    return loft([circle(start.plus(axis, distance), axis, radius, sides) for distance, radius in profile], capped)


def limb(joints: Sequence[tuple[Vec, float]], sides: int = 8) -> Shape:
    """A tube through (point, radius) pairs."""
    points = [joints[0][0]] + [point for point, _ in joints] + [joints[-1][0]]
    return loft([circle(point, after.minus(point).unit().plus(point.minus(before).unit()), radius, sides)
                 for (point, radius), before, after in zip(joints, points, points[2:])])


def tube(points: Sequence[Vec], radius: float, sides: int = 6) -> Shape:
    return limb([(point, radius) for point in points], sides)


def ellipsoid(centre: Vec, radii: Vec, sides: int = 10) -> Shape:
    profile = [(-math.cos(angle), math.sin(angle)) for angle in steps(0.25, math.pi - 0.25, sides // 2 + 1)]
    return warped(lathe(ORIGIN, Vec(0, 0, 1), profile, sides),
                  lambda p: Vec(p.x * radii.x, p.y * radii.y, p.z * radii.z).plus(centre))
