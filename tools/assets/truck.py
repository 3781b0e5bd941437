"""A three-axle truck with a bonnet and a canvas top. Its origin is on the ground."""
import math

from . import truck_paint
from .model import Model
from .shapes import (Shape, box, circle, ellipsoid, lathe, loft, paired, placed, prism, rectangle, rounded_box, tube,
                     warped)
from .truck_paint import HOOP_SPACING, STACK
from .vector import ORIGIN, Vec, ramp, steps

_FORWARD, _LEFT, _UP = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)
_WHEEL_RADIUS = 0.56
_FRONT_AXLE, _REAR_AXLES = 2.95, (-1.5, -2.8)
_HUBS = [Vec(x, 1.0, _WHEEL_RADIUS - 0.015) for x in (_FRONT_AXLE, *_REAR_AXLES)]
_WAIST = 1.95  # the cab leans in above this height
_BED = (0.4 - 5 * HOOP_SPACING, 0.4)


def _tread(blocks: int = 18) -> Shape:
    """Two rows of blocks, half a block out of step."""
    shape = []
    for (inner, outer), phase in (((0.015, 0.2), 0.0), ((-0.015, -0.2), 0.5)):
        for block in range(blocks):
            angles = [(block + phase + share) * math.tau / blocks for share in (0, 0.68)]
            outline = [(inner, 0.52), (inner, _WHEEL_RADIUS), (outer, _WHEEL_RADIUS - 0.015), (outer, 0.48)]
            solid = loft([[Vec(r * math.cos(a + 0.6 * abs(y)), y, r * math.sin(a + 0.6 * abs(y))) for y, r in outline]
                          for a in angles])
            shape += solid[2:]  # without the faces toward the tyre and the other row
    return shape


def _add_wheels(truck: Model) -> None:
    walls = [(-0.16, 0.3), (-0.195, 0.42), (-0.17, 0.52), (0.17, 0.52), (0.198, 0.45), (0.19, 0.36), (0.16, 0.3)]
    rim = [(-0.15, 0.3), (0.175, 0.305), (0.17, 0.275), (0.07, 0.25), (0.11, 0.15)]
    nuts = [polygon for centre in circle(ORIGIN, _LEFT, 0.185, 6)
            for polygon in lathe(centre, _LEFT, [(0.09, 0.022), (0.14, 0.022)], 4)]
    parts = {"tread": _tread(), "tyre": lathe(ORIGIN, _LEFT, walls, 20, capped=False),
             "rim": lathe(ORIGIN, _LEFT, rim, 20),
             "hub": lathe(ORIGIN, _LEFT, [(0.1, 0.125), (0.2, 0.11), (0.23, 0.06)], 10) + nuts}
    for material, shape in parts.items():
        truck.add(material, *(paired(placed(shape, hub)) for hub in _HUBS))


def _arch(centre: float, degrees: tuple[float, float], inner: float) -> Shape:
    """A mudguard over the axle at x = `centre`, with a rolled outer edge."""
    section = [(inner, 0.7), (inner, 0.76), (1.15, 0.76), (1.22, 0.73), (1.25, 0.66), (1.2, 0.68)]
    angles = [math.radians(angle) for angle in steps(*degrees, 9)]
    return loft([[Vec(centre + r * math.cos(a), y, _WHEEL_RADIUS + r * math.sin(a)) for y, r in section]
                 for a in angles])


def _lean(p: Vec) -> Vec:
    rise = max(0, p.z - _WAIST)
    return Vec(p.x - 0.3 * rise * ramp(1.4, 2.2, p.x), p.y * (1 - 0.08 * rise), p.z)


def _add_cab(truck: Model) -> None:
    def windscreen(margin: float, x: float) -> Shape:
        pane = rectangle((0.05 - margin, 0.88 + margin), (2.06 - margin, 2.66 + margin), 0, 0.07 + margin)
        return loft([[Vec(depth, p.x, p.y) for p in pane] for depth in (2.4, x)])

    def side_window(margin: float, y: float) -> Shape:
        pane = rectangle((1.15 - margin, 2.15 + margin), (2.03 - margin, 2.64 + margin), 0, 0.07 + margin)
        return prism([(p.x, p.y) for p in pane], (1.05, y))

    shell = rounded_box((0.82, 2.45), (-1.12, 1.12), (1.05, 2.88), 0.16, 4, [_WAIST])
    truck.add_painted("body", warped(shell, _lean), truck_paint.cab, 44)
    truck.add("window", warped(paired(windscreen(0, 2.47) + side_window(0, 1.14)), _lean))
    truck.add("seal", warped(paired(windscreen(0.03, 2.46) + side_window(0.03, 1.13)), _lean))
    mirror_arm = tube([Vec(2.2, 1.1, 1.9), Vec(2.26, 1.42, 2.0), Vec(2.2, 1.42, 2.6), Vec(2.05, 1.04, 2.68)], 0.014, 4)
    truck.add("trim", paired(mirror_arm), paired(rounded_box((2.2, 2.29), (1.33, 1.54), (2.1, 2.52), 0.03)),
              paired(box((1.14, 1.32), (1.12, 1.16), (1.73, 1.77))),
              paired(box((1.15, 2.1), (0.85, 1.2), (0.66, 0.71))),
              prism([(2.15, 2.84), (2.46, 2.72), (2.46, 2.69), (2.15, 2.76)], (-0.92, 0.92)),
              *(tube([Vec(2.47, y, 2.02), Vec(2.39, y + 0.36, 2.32)], 0.012, 4) for y in (-0.7, 0.2)))
    truck.add("lamp", *(box((2.02, 2.12), (y - 0.05, y + 0.05), (2.86, 2.92)) for y in (-0.6, 0, 0.6)))


def _add_nose(truck: Model) -> None:
    def taper(p: Vec) -> Vec:
        ahead = p.x - 2.4
        return Vec(p.x, p.y * (1 - 0.12 * ahead), p.z - 0.1 * ahead * (p.z - 0.95))

    bonnet = rounded_box((2.2, 3.8), (-0.86, 0.86), (0.9, 2.0), 0.17, 4)
    truck.add_painted("body", warped(bonnet, taper), truck_paint.bonnet, 56)
    truck.add_painted("body", paired(_arch(_FRONT_AXLE, (22, 172), 0.6)), truck_paint.wing, 16)
    truck.add_painted("body", box((3.7, 3.815), (-0.5, 0.5), (1.06, 1.7)), truck_paint.radiator, 16)
    truck.add("grille", *(box((3.8, 3.85), (-0.52, 0.52), (z - 0.02, z + 0.02)) for z in steps(1.06, 1.7, 6)),
              *(box((3.78, 3.86), (y - 0.025, y + 0.025), (1.04, 1.72)) for y in (-0.52, 0, 0.52)))
    lamp = Vec(3.5, 0.96, 1.3)
    truck.add("grille", paired(lathe(lamp, _FORWARD, [(-0.2, 0.04), (-0.1, 0.12), (0.1, 0.145), (0.11, 0.12)], 12)))
    truck.add("lamp", paired(lathe(lamp, _FORWARD, [(0.1, 0.12), (0.135, 0.09), (0.15, 0.03)], 12)))
    truck.add("trim", rounded_box((3.78, 4.02), (-1.22, 1.22), (0.72, 0.97), 0.05))
    truck.add("plate", box((4.02, 4.03), (-0.26, 0.26), (0.78, 0.9)))


def _add_chassis(truck: Model) -> None:
    frame = paired(box((_BED[0] + 0.1, 3.8), (0.36, 0.46), (0.82, 1.08)))
    frame += rounded_box((2.0, 3.4), (-0.34, 0.34), (0.58, 1.0), 0.1)
    frame += tube([Vec(2.1, 0, 0.78), Vec(-1.5, 0, 0.58), Vec(-2.8, 0, 0.58)], 0.06)
    for hub in _HUBS:
        frame += tube([hub._replace(y=-0.9), hub._replace(y=0.9)], 0.08)
        frame += ellipsoid(hub._replace(y=0), Vec(0.24, 0.2, 0.22), 8)
        frame += paired(prism([(hub.x - 0.6, 0.84), (hub.x, 0.6), (hub.x + 0.6, 0.84)], (0.46, 0.56)))
    for x in steps(_BED[0] + 0.2, _BED[1] - 0.2, 5):
        frame += box((x - 0.05, x + 0.05), (-1.15, 1.15), (1.16, 1.33)) + box((x, x + 0.1), (-0.46, 0.46), (1.0, 1.16))
    truck.add_painted("body", frame, truck_paint.chassis, 8)
    tank = Vec(-0.6, 0.88, 0.8)
    truck.add("tank", paired(lathe(tank, _FORWARD, [(0, 0.22), (0.05, 0.3), (1.05, 0.3), (1.1, 0.22)], 14)))
    truck.add("trim", *(paired(lathe(tank, _FORWARD, [(x, 0.31), (x + 0.06, 0.31)], 14, False)) for x in (0.22, 0.82)),
              box((_BED[0], _BED[0] + 0.1), (-1.15, 1.15), (0.7, 0.82)))
    truck.add("mudguard", paired(_arch(_REAR_AXLES[0], (15, 90), 0.75) + _arch(_REAR_AXLES[1], (90, 175), 0.75)))
    truck.add("lamp", paired(box((_BED[0] - 0.02, _BED[0] + 0.06), (0.8, 1.12), (1.02, 1.15))))

    pipe = tube([Vec(2.1, 0.6, 0.9), Vec(0.95, 0.85, 0.9), STACK._replace(z=1.0), STACK._replace(z=1.3),
                 STACK._replace(z=3.3), STACK.plus(Vec(-0.06, 0, 3.45)), STACK.plus(Vec(-0.22, 0, 3.56))], 0.055, 8)
    silencer = lathe(STACK, _UP, [(1.32, 0.06), (1.4, 0.125), (2.8, 0.125), (2.88, 0.06)], 12)
    truck.add_painted("body", pipe + silencer, truck_paint.exhaust, 36)


def _canvas() -> Shape:
    """It sags between its hoops, but not at the hem."""
    half = [(1.22, 1.88), (1.22, 2.4), (1.21, 2.95), (1.16, 3.15), (1.03, 3.28), (0.8, 3.35), (0.3, 3.39)]
    section = half + [(-y, z) for y, z in reversed(half)]
    rings = []
    for x in steps(*_BED, 25):
        sag = 0.03 * abs(math.sin(math.pi * (x - _BED[1]) / HOOP_SPACING))
        rings.append([Vec(x, y * (1 - sag * ramp(1.9, 2.4, z)), z - sag * (z - 1.88)) for y, z in section])
    return loft(rings)


def _add_load(truck: Model) -> None:
    truck.add_painted("body", box(_BED, (-1.2, 1.2), (1.33, 1.9)), truck_paint.bed, 36)
    truck.add_painted("canvas", _canvas(), truck_paint.canvas, 22)
    truck.add("trim", paired(box(_BED, (1.18, 1.24), (1.3, 1.37))),
              *(paired(box((x - 0.04, x + 0.04), (1.18, 1.24), (1.37, 1.9))) for x in steps(*_BED, 5)))


def make_truck() -> Model:
    truck = Model("truck", "truck.mtl", atlas_width=512)
    for add in (_add_cab, _add_nose, _add_chassis, _add_load, _add_wheels):
        add(truck)
    return truck
