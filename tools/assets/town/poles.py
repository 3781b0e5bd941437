"""Lamps, signs and other things on poles. Arms and faces point to +x."""
from collections.abc import Callable
from functools import partial

from ..shapes import Polygon, circle, tube
from ..vector import Vec, steps
from .site import Site
from .solids import FRONT, about, bar, block, flipped, panel, post, turned

_SPAN = 30
_SAG = 0.7
_HANGERS = [Vec(0.15, y, 8.6) for y in (-0.9, -0.35, 0.9)]


def _street_lamp(site: Site) -> None:
    site.add("pole", turned([(-0.3, 0.11), (1.2, 0.11), (1.3, 0.08), (7.4, 0.05)], 6),
             tube([Vec(0, 0, 7.4), Vec(0.2, 0, 7.9), Vec(0.7, 0, 8.15), Vec(1.6, 0, 8.25)], 0.045, 4))
    site.add("housing", block((1.5, 2.3), about(0.32), (8.2, 8.34)))
    site.add("lamp", block((1.5, 2.3), about(0.32), (8.12, 8.2), "top"))


def _park_lamp(site: Site) -> None:
    site.add("iron", turned([(-0.3, 0.1), (0.9, 0.09), (1, 0.05), (3.5, 0.04)], 6))
    site.add("lamp", turned([(3.5, 0.08), (3.95, 0.22)], 6)[:-1])
    site.add("housing", turned([(3.95, 0.22), (3.95, 0.3), (4.15, 0.04)], 6))


def _utility_pole(site: Site) -> None:
    site.add_smooth("log", turned([(-0.5, 0.15), (9, 0.1)]))
    site.add("timber", block((0.1, 0.2), about(2), (8.3, 8.42), ""))
    for hanger in _HANGERS:
        site.at(*hanger).add("glass", turned([(-0.18, 0.05), (0, 0.04)], 4))


def _wires(site: Site) -> None:
    """From a utility pole at the origin to the next, _SPAN along +x."""
    for start in [*_HANGERS, Vec(0, 0.13, 6.6)]:
        wire = [start.plus(Vec(_SPAN * share, 0, -4 * _SAG * share * (1 - share))) for share in steps(0, 1, 6)]
        site.add("cable", tube(wire, 0.014, 3)[:-2])


def _signal_head(site: Site) -> None:
    site.add("housing", block((0, 0.22), about(0.32), about(0.95), ""))
    for z in (-0.3, 0, 0.3):
        site.add("lamp" if z > 0 else "plastic", [circle(Vec(0.24, 0, z), FRONT, 0.11, 6)])
        site.add("plastic", block((0.22, 0.4), about(0.25), (z, z + 0.13), "front back bottom"))


def _traffic_light(site: Site) -> None:
    """Its arm reaches over the lane of the traffic that it faces, from the kerb on that traffic's right."""
    site.add("pole", post(5.9, 0.09, 6), bar(Vec(0, 0, 5.5), Vec(0, -4, 5.8), 0.06))
    site.add("paint", block((0.08, 0.2), about(0.14), (1, 1.25), "back"))
    _signal_head(site.at(0.09, 0, 2.8))
    _signal_head(site.at(0.06, -3.8, 5.7))


def _add_plate(site: Site, face: Polygon) -> None:
    site.add("sign", [face])
    site.add("sign_back", flipped([[point.plus(FRONT, -0.02) for point in face]]))


def _sign(corners: int, radius: float, site: Site) -> None:
    site.add("pole", post(2.7, 0.04, 5))
    face = circle(Vec(0.07, 0, 0), FRONT, radius, corners)
    _add_plate(site, [point._replace(z=2.45 - point.z) for point in reversed(face)])


def _direction_sign(site: Site) -> None:
    for y in about(1.3):
        site.at(y=y).add("pole", post(3.2, 0.05, 5))
    for z in ((1.9, 2.3), (2.35, 2.75), (2.8, 3.2)):
        _add_plate(site, panel(0.08, about(1.9), z))


def _billboard(site: Site) -> None:
    for y in about(3.6):
        site.add("iron", block(about(0.2), about(0.2, y), (-0.3, 2.4), "top bottom"))
    site.add("paint", block(about(0.3), about(6), (2.4, 5.4), "front"))
    site.add("sign", [panel(0.15, about(6), (2.4, 5.4))])


def _basketball_hoop(site: Site) -> None:
    site.add("iron", tube([Vec(0, 0, -0.3), Vec(0, 0, 2.7), Vec(0.3, 0, 3.2), Vec(1.2, 0, 3.3)], 0.07, 5))
    site.add("sign", block((1.2, 1.24), about(1.8), (2.9, 3.95), ""))
    rim = circle(Vec(1.55, 0, 3.05), Vec(0, 0, 1), 0.23, 8)
    site.add("iron", *(bar(rim[i - 1], rim[i], 0.015, 3) for i in range(len(rim))))


def _football_goal(site: Site) -> None:
    """For five a side."""
    right, left = ([Vec(0, y, -0.3), Vec(0, y, 2), Vec(-0.8, y, 2), Vec(-1.5, y, 0)] for y in about(5))
    site.add("casing", bar(right[1], left[1], 0.055, 6),
             *(bar(side[0], side[1], 0.055, 6) for side in (right, left)))
    site.add("pole", tube(right[1:], 0.025, 3), tube(left[1:], 0.025, 3),
             *(bar(a, b, 0.025, 3) for a, b in zip(right[2:], left[2:])))


def _parasol(site: Site) -> None:
    """Over a table."""
    site.add("pole", post(2.2, 0.025))
    site.add("awning", turned([(2, 1.4), (2.12, 1.4), (2.65, 0.03)]))
    site.add("pale_timber", turned([(0.7, 0.5), (0.74, 0.5)]))


POLES: dict[str, Callable[[Site], None]] = {
    "street_lamp": _street_lamp, "park_lamp": _park_lamp, "utility_pole": _utility_pole, "wires": _wires,
    "traffic_light": _traffic_light, "sign_round": partial(_sign, 12, 0.33), "sign_triangle": partial(_sign, 3, 0.48),
    "sign_direction": _direction_sign, "billboard": _billboard, "basketball_hoop": _basketball_hoop,
    "football_goal": _football_goal, "parasol": _parasol,
}
