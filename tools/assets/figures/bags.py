"""Bags and their straps."""
import math
from collections.abc import Sequence

from ..vector import Vec
from .anatomy import Anatomy, trunk_weights
from .curve import Row
from .mesh import Mesh, Vertex, angles, oval, rings_along
from .rotation import UP, turned
from .skeleton import ROOT, SIDES

# Level sections: a height, and the reach along x and y.
BACKPACK = [(1.43, .04, .085), (1.38, .07, .13), (1.27, .085, .15), (1.13, .095, .155), (1.03, .085, .15),
            (1.0, .06, .12)]
SHOULDER_BAG = [(1.04, .02, .14), (0.99, .042, .155), (0.87, .048, .16), (0.81, .03, .145)]
HANDBAG = [(-0.09, .12, .015), (-0.16, .145, .045), (-0.3, .155, .052)]
HANDLE = [Vec(-.07, 0, -.1), Vec(-.025, 0, 0), Vec(.025, 0, 0), Vec(.07, 0, -.1)]
# Ways over the trunk: a height, and degrees from the front.
SHOULDER_STRAP = [(1.4, 155), (1.455, 138), (1.472, 90), (1.455, 42), (1.39, 32), (1.32, 32), (1.255, 42),
                  (1.17, 70), (1.11, 105), (1.07, 140)]
CROSS_STRAP = [(1.02, 175), (1.17, 176), (1.32, 162), (1.4, 152), (1.455, 135), (1.472, 90), (1.455, 42), (1.39, 22),
               (1.32, 8), (1.255, -8), (1.17, -30), (1.1, -58), (1.04, -88), (1.0, -112)]


def _sections(table: Sequence[Row]) -> list[list[Vec]]:
    return [[oval(angle, depth, depth, width, 3.2).plus(UP, height) for angle in angles(8)]
            for height, depth, width in table]


def _add_strap(mesh: Mesh, anatomy: Anatomy, way: Sequence[Row], sign: int, half_width: float) -> None:
    def on_cloth(lift: float) -> list[Vec]:
        return [anatomy.trunk_point(height, sign * math.radians(angle), anatomy.person.top, lift)
                for height, angle in way]

    rings, points = [], on_cloth(0.012)
    for point, under, before, after in zip(points, on_cloth(-0.01), points[:1] + points, points[1:] + points[-1:]):
        across = after.minus(before).cross(point.minus(under)).unit()
        rings.append([Vertex(corner, "bag", trunk_weights(point))
                      for corner in (point.plus(across, half_width), point.plus(across, -half_width), under)])
    mesh.solid(rings)


def _add_backpack(mesh: Mesh, anatomy: Anatomy) -> None:
    rings = []
    for (height, depth, _), section in zip(BACKPACK, _sections(BACKPACK)):
        centre = Vec(0.015 - depth - anatomy.trunk_reach(height, anatomy.person.top)[1], 0, 0)
        rings.append([Vertex(point.plus(centre), "bag", trunk_weights(point.plus(centre))) for point in section])
    mesh.solid(rings)
    for sign in SIDES.values():
        _add_strap(mesh, anatomy, SHOULDER_STRAP, sign, 0.024)


def _add_shoulder_bag(mesh: Mesh, anatomy: Anatomy) -> None:
    """Behind the right hip, clear of the arm's swing."""
    centre = anatomy.trunk_point(0.95, math.radians(-155), anatomy.person.top, 0.035)._replace(z=0)
    rings = [[centre.plus(turned(yaw=22)(point)) for point in ring] for ring in _sections(SHOULDER_BAG)]
    mesh.rigid(rings, "bag", ROOT)
    _add_strap(mesh, anatomy, CROSS_STRAP, 1, 0.017)


def _add_handbag(mesh: Mesh, anatomy: Anatomy) -> None:
    grip = anatomy.skeleton["bag"].position
    for part in (_sections(HANDBAG), rings_along([(point, 0.009) for point in HANDLE], 3)):
        mesh.rigid([[grip.plus(point) for point in ring] for ring in part], "bag", "bag")


BAGS = {"backpack": _add_backpack, "shoulder bag": _add_shoulder_bag, "handbag": _add_handbag}
