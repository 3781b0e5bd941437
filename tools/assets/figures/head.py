"""A neck and a head, whose surface is lifted where hair or a hat covers it."""
import math

from ..vector import ORIGIN, Vec, mix, ramp, steps
from .anatomy import NAPE, STATURE, Anatomy
from .curve import blend
from .mesh import Mesh, Ring, Vertex, Weights, angles, oval, rings_along, shared
from .rotation import UP
from .wardrobe import Headwear

COLUMNS = 16
# Rings from the collar up: the height at the front and the back, the reach to the front, the back and the side, and
# the share by which the front narrows.
ROWS = [(1.478, 1.515, .048, .064, .059, 0),
        (1.517, 1.550, .056, .059, .056, 0),
        (1.520, 1.585, .098, .063, .063, .32),
        (1.555, 1.605, .106, .075, .070, .20),
        (1.594, 1.625, .106, .087, .075, .10),
        (1.634, 1.650, .101, .093, .078, .03),
        (1.664, 1.675, .105, .093, .079, 0),
        (1.700, 1.705, .097, .084, .073, 0),
        (1.731, 1.731, .070, .060, .052, 0)]
JAW, SKULL = 2, 5
# By row and column from the nose: the nose, its bridge, an eye's socket and an ear.
FEATURES = {(4, 0): Vec(.022, 0, 0), (5, 0): Vec(.007, 0, 0), (5, 1): Vec(-.008, 0, 0), (5, 4): Vec(-.012, .013, 0),
            (4, 4): Vec(-.006, .007, 0)}
PONYTAIL = [(Vec(-.08, 0, 1.69), .018), (Vec(-.125, 0, 1.675), .026), (Vec(-.145, 0, 1.6), .03),
            (Vec(-.135, 0, 1.5), .01)]
PEAK = [(.07, .076, 1.69), (.14, .072, 1.684), (.18, .045, 1.675)]  # of a cap: x, half its width, z


def _sized(anatomy: Anatomy, point: Vec) -> Vec:
    nape = Vec(0, 0, NAPE)
    return nape.plus(point.minus(nape), anatomy.head_size)


def _point(row: int, angle: float, lift: float, hang: float = 0) -> Vec:
    chin, nape, *reach = ROWS[row]
    front, back, width, narrowing = blend(reach, ROWS[SKULL][2:], hang if row < SKULL else 0)
    ahead = math.cos(angle)
    point = oval(angle, front + lift, back + lift, width * (1 - narrowing * max(0, ahead)) + lift, 2.15)
    return point.plus(UP, mix(nape, chin, (1 + ahead) / 2))


def _weights(row: int) -> Weights:
    return {"head": 1} if row >= JAW else shared({"neck": 1}, {"head" if row else "chest": 1}, 0.4)


def _cover(anatomy: Anatomy, row: int, column: int) -> Headwear | None:
    return next((worn for worn in anatomy.person.headwear[::-1] if row >= worn.first_rows[column]), None)


def _vertex(anatomy: Anatomy, row: int, index: int) -> Vertex:
    angle, column, weights = angles(COLUMNS)[index], min(index, COLUMNS - index), _weights(row)
    cover = _cover(anatomy, row, column)
    if not cover:
        flesh = (0.01 * anatomy.fat - 0.005 * anatomy.feminine) * ramp(SKULL, 1, row)
        x, y, z = FEATURES.get((row, column), ORIGIN)
        point = _point(row, angle, flesh).plus(Vec(x, y if index == column else -y, z))
        if row == 0:
            point = point.plus(UP, anatomy.person.top.collar)
        return Vertex(_sized(anatomy, point), "face", weights)
    upward = ramp(SKULL + 1, len(ROWS), row)
    point = _point(row, angle, cover.thickness * (1 - upward), cover.hang)
    point = _sized(anatomy, point.plus(UP, upward * (cover.thickness + cover.crown)))
    if row <= JAW:
        fall = cover.length * ramp(3, 7, column) * (1 if row < JAW else 0.4)
        point = point.plus(UP, -fall)
        back = anatomy.trunk_reach(point.z, anatomy.person.top)[1] + 0.02
        point = point._replace(x=mix(point.x, min(point.x, -back), ramp(0.03, 0.1, fall)))
        weights = shared(weights, {"chest": 1}, ramp(0, 0.14, fall))
    return Vertex(point, cover.material, weights)


def _collar(anatomy: Anatomy) -> Ring:
    top = anatomy.person.top
    lift = 0.003 + 0.01 * anatomy.fat + 0.7 * top.ease
    points = [_point(0, angle, lift).plus(UP, top.collar) for angle in angles(COLUMNS)]
    return [Vertex(_sized(anatomy, point), top.material, _weights(0)) for point in points]


def _extras(anatomy: Anatomy) -> list[tuple[str, list[list[Vec]]]]:
    """The material and rings of each thing that is fixed to the head."""
    extras = []
    if any(worn.peak for worn in anatomy.person.headwear):
        extras.append(("hat", [[Vec(x, width * math.cos(a), z + 0.007 * math.sin(a) - 0.014 * math.cos(a) ** 2)
                                for a in angles(6)] for x, width, z in PEAK]))
    if any(worn.ponytail for worn in anatomy.person.headwear):
        extras.append(("hair", rings_along(PONYTAIL, 6)))
    if anatomy.person.glasses:
        def rim(angle: float) -> list[Vec]:
            half_height = mix(0.004, 0.019, ramp(1.3, 0.8, abs(angle)))
            return [_point(SKULL, angle, lift).plus(UP, 0.003 + rise)
                    for lift, rise in ((0.008, half_height), (0.008, -half_height), (0, 0))]

        extras.append(("glasses", [rim(angle) for angle in steps(-math.pi / 2, math.pi / 2, 7)]))
    return extras


def add_head(mesh: Mesh, anatomy: Anatomy, shoulders: Ring) -> None:
    rings = [[_vertex(anatomy, row, index) for index in range(COLUMNS)] for row in range(len(ROWS))]
    mesh.tube([shoulders, _collar(anatomy), *rings])
    mesh.cap(rings[-1], Vec(0, 0, anatomy.head_size * (STATURE - ROWS[-1][0])))
    for material, extra in _extras(anatomy):
        mesh.rigid([[_sized(anatomy, point) for point in ring] for ring in extra], material, "head")
