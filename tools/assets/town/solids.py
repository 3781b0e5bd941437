"""Shapes that leave out the faces that nobody sees."""
from ..shapes import Polygon, Shape, Span, area_vector, box, circle, lathe, loft
from ..vector import Vec

UP = Vec(0, 0, 1)
FRONT = Vec(1, 0, 0)
_FACES = {"front": FRONT, "back": Vec(-1, 0, 0), "left": Vec(0, 1, 0), "right": Vec(0, -1, 0),
          "top": UP, "bottom": Vec(0, 0, -1)}


def about(width: float, middle: float = 0) -> Span:
    return middle - width / 2, middle + width / 2


def middle_of(span: Span) -> float:
    return (span[0] + span[1]) / 2


def length_of(span: Span) -> float:
    return span[1] - span[0]


def middles(length: float, count: int) -> list[float]:
    """Of `count` equal shares of a length that is centred on 0."""
    return [length * ((i + 0.5) / count - 0.5) for i in range(count)]


def block(x: Span, y: Span, z: Span, without: str = "bottom") -> Shape:
    """A box less the faces that `without` names."""
    return [face for face in box(x, y, z)
            if all(area_vector(face).unit().dot(_FACES[name]) < 0.5 for name in without.split())]


def panel(x: float, y: Span, z: Span) -> Polygon:
    """Faces +x. Its first edge is the lowest."""
    return [Vec(x, y[0], z[0]), Vec(x, y[1], z[0]), Vec(x, y[1], z[1]), Vec(x, y[0], z[1])]


def band(first: Polygon, second: Polygon) -> Shape:
    """Joins two rings, edge by edge. It faces as `first` does where `second` lies inside that."""
    return [[first[i - 1], first[i], second[i], second[i - 1]] for i in [*range(1, len(first)), 0]]


def flipped(shape: Shape) -> Shape:
    return [polygon[::-1] for polygon in shape]


def bar(start: Vec, end: Vec, radius: float, sides: int = 4) -> Shape:
    """With open ends."""
    return loft([circle(point, end.minus(start), radius, sides) for point in (start, end)], capped=False)


def upright(x: float, y: float, z: Span, radius: float, sides: int = 4) -> Shape:
    return bar(Vec(x, y, z[0]), Vec(x, y, z[1]), radius, sides)


def turned(profile: list[tuple[float, float]], sides: int = 8) -> Shape:
    """Stands on the origin, and is open below. `profile` holds (height, radius), from the foot up."""
    *walls, _, top = lathe(Vec(0, 0, 0), UP, profile, sides)
    return [*walls, top]


def post(height: float, radius: float, sides: int = 4) -> Shape:
    """Its foot is sunk, for sloping ground."""
    return turned([(-0.3, radius), (height, radius)], sides)
