"""A clothed body as one closed surface, which steps in at each hem, so that nothing lies under the clothes."""
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..vector import Vec, mix, ramp
from .anatomy import (ARM, CHEST, FORK, HEEL, LEG, TOE_TIP, TRUNK, WRIST, Anatomy, arm_weights, leg_weights,
                      trunk_weights)
from .mesh import Mesh, Ring, Vertex, angles, oval, rings_along, shared
from .rotation import UP, turned
from .skeleton import SIDES
from .wardrobe import BARE, Garment

TRUNK_SIDES, LEG_SIDES, ARM_SIDES, HAND_SIDES = 16, 10, 8, 6
SKIRT_HEIGHTS = (0.75, 0.65)
# Cloth whose folds are at least LOOSE deep gathers at these heights, above its hems.
LOOSE, TRUNK_BUNCHES, SLEEVE_BUNCHES, LEG_BUNCHES = 0.004, (1.04, 0.96), (1.02, 0.925), (0.225, 0.135)
# Below the wrist: the drop, the reach along x and y, and how far the fingers curl in.
HAND = [(-0.008, .026, .019, 0), (.045, .041, .019, 0), (.095, .043, .016, .002), (.14, .037, .013, .014),
        (.172, .024, .009, .034)]
THUMB = [(Vec(.018, .004, -.025), .017), (Vec(.05, .016, -.07), .014), (Vec(.058, .026, -.118), .009)]
# The height at the toes and at the heel, and the reach to the front, the back and the side.
SHOE = [(.088, .08, .045, .046, .036), (.055, .05, .125, -HEEL, .043), (.036, .025, TOE_TIP - .006, .004 - HEEL, .048),
        (0, 0, TOE_TIP, -HEEL, .047)]


class Station(NamedTuple):
    """Where a ring goes."""
    height: float
    garment: Garment
    lift: float


def _stations(heights: Sequence[float], bunches: Sequence[float], top: float,
              layers: Sequence[tuple[Garment, float]]) -> Iterator[Station]:
    """Down from `top` through (garment, hem) pairs: at both ends of what shows of each, and at the heights between."""
    for garment, hem in layers:
        if hem >= top:
            continue
        wanted = sorted([*heights, *(bunches if garment.folds >= LOOSE else ())], reverse=True)
        for row, height in enumerate([top, *(height for height in wanted if hem + 0.02 < height < top - 0.02), hem]):
            lift = -garment.quilting * (row % 2) if garment.quilting else garment.folds * (height in bunches)
            yield Station(height, garment, lift)
        top = hem - 0.002


def _add_hand(mesh: Mesh, anatomy: Anatomy, side: str, cuff: Ring) -> None:
    wrist, size = anatomy.skeleton[f"hand.{side}"].position, mix(0.96, 0.9, anatomy.feminine)

    def ring(offsets: list[Vec]) -> Ring:
        points = [wrist.plus(turned(-8)(Vec(x, -SIDES[side] * inward, z)), size) for x, inward, z in offsets]
        return [Vertex(point, "hands", arm_weights(side, point.z)) for point in points]

    rings = [ring([oval(angle, length, length, width).plus(Vec(0, curl, -drop)) for angle in angles(HAND_SIDES)])
             for drop, length, width, curl in HAND]
    mesh.tube([cuff, *rings])
    mesh.cap(rings[-1], Vec(0, 0, -0.008))
    mesh.solid([ring(circle) for circle in rings_along(THUMB, 5)])


def _add_arm(mesh: Mesh, anatomy: Anatomy, side: str, armhole: Ring) -> None:
    def ring(height: float, garment: Garment, lift: float) -> Ring:
        centre = anatomy.axis([f"upper_arm.{side}", f"forearm.{side}", f"hand.{side}"], height)
        tilt = ramp(1.22, 1.39, height) ** 2  # the top rings turn toward the armhole
        centre = centre.plus(Vec(0, SIDES[side], 0), 0.012 * tilt)
        offsets = [anatomy.limb_offset(ARM, centre, angle, garment, lift * (1 - tilt)) for angle in angles(ARM_SIDES)]
        points = [centre.plus(turned(roll=SIDES[side] * 68 * tilt)(offset)) for offset in offsets]
        return [Vertex(point, garment.material, arm_weights(side, height)) for point in points]

    top, heights = anatomy.person.top, [row[0] for row in ARM]
    layers = [(top, top.cuff), (BARE, WRIST + 0.04)]
    rings = [ring(*station) for station in _stations(heights, SLEEVE_BUNCHES, heights[0], layers)]
    for vertex in armhole:
        vertex.weights = shared(vertex.weights, {f"upper_arm.{side}": 1}, 0.2)
    mesh.tube([armhole, *rings])
    _add_hand(mesh, anatomy, side, rings[-1])


def _shoe(anatomy: Anatomy, side: str) -> list[Ring]:
    middle = anatomy.skeleton[f"foot.{side}"].position._replace(z=0)

    def vertex(angle: float, toe: float, heel: float, front: float, back: float, width: float) -> Vertex:
        ahead = (1 + math.cos(angle)) / 2
        outline = oval(angle, front, back, width * mix(0.8, 1.12, ahead), 2.6)
        point = middle.plus(outline).plus(UP, mix(heel, toe, ahead))
        return Vertex(point, "shoes", leg_weights(side, point))

    return [[vertex(angle, *row) for angle in angles(LEG_SIDES)] for row in SHOE]


def _add_leg(mesh: Mesh, anatomy: Anatomy, side: str, opening: Ring, top: float) -> None:
    def ring(height: float, garment: Garment, lift: float) -> Ring:
        centre = anatomy.axis([f"thigh.{side}", f"shin.{side}", f"foot.{side}"], height)
        points = [centre.plus(anatomy.limb_offset(LEG, centre, angle, garment, lift)) for angle in angles(LEG_SIDES)]
        return [Vertex(point, garment.material, leg_weights(side, point)) for point in points]

    bottom, heights = anatomy.person.bottom, [row[0] for row in LEG]
    layers = [(bottom, bottom.hem)] * (bottom.material == "trousers") + [(BARE, heights[-1])]
    rings = [ring(*station) for station in _stations(heights, LEG_BUNCHES, top, layers)] + _shoe(anatomy, side)
    mesh.tube([opening, *rings])
    mesh.cap(rings[-1])


def _trunk_rings(anatomy: Anatomy) -> list[Ring]:
    top, bottom = anatomy.person.top, anatomy.person.bottom
    heights = [*(row[0] for row in TRUNK), *SKIRT_HEIGHTS]
    layers = [(top, top.hem), (bottom, bottom.hem if bottom.material == "skirt" else FORK)]
    rings = []
    for height, garment, lift in _stations(heights, TRUNK_BUNCHES, heights[0], layers):
        points = [anatomy.trunk_point(height, angle, garment, lift * (height < CHEST)) for angle in angles(TRUNK_SIDES)]
        rings.append([Vertex(point, garment.material, trunk_weights(point)) for point in points])
    return rings


def add_body(mesh: Mesh, anatomy: Anatomy) -> Ring:
    """Everything below the neck. Returns the ring that it leaves open there."""
    rings = _trunk_rings(anatomy)
    flanks = {"L": TRUNK_SIDES // 4, "R": 3 * TRUNK_SIDES // 4}
    holes = {(row, flank + column) for flank in flanks.values() for row in (1, 2) for column in (0, 1)}
    for row, (above, below) in enumerate(zip(rings, rings[1:])):
        for i in range(TRUNK_SIDES):
            if (row, i) not in holes:
                mesh.quad(above[i - 1], above[i], below[i], below[i - 1])

    hem, half = rings[-1], TRUNK_SIDES // 2
    level = hem[0].position.z
    forks = level > LEG[0][0]  # else the legs come out of a skirt
    middle = Vec(0, 0, FORK - 0.035 if forks else level)
    crotch = Vertex(middle, hem[0].material, trunk_weights(middle))
    for side, flank in flanks.items():
        upper, centre, lower = (ring[flank - 1:flank + 2] for ring in rings[1:4])
        _add_arm(mesh, anatomy, side, [*upper, centre[2], *lower[::-1], centre[0]])
        opening = (hem + hem[:1])[flank - half // 2:flank + half // 2 + 1] + [crotch]
        _add_leg(mesh, anatomy, side, opening, LEG[0][0] if forks else level - 0.002)
    return rings[0]
