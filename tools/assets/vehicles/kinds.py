"""The table of motor vehicles, in the sizes of common European ones."""
from dataclasses import replace

from . import fascias
from .fittings import (aerial, door_mirrors, exhaust, handles, rear_exhaust, roof_rails, roof_ribs, roof_units,
                       spoiler, tall_mirrors, taxi_sign, wipers)
from .hull import Hull
from .kind import Kind
from .lorry import cargo_box, chassis, tipper_body
from .skin import Outline, block
from .wheels import Wheel

_CAR = (door_mirrors, handles, wipers, exhaust)
_LORRY = (tall_mirrors, handles, wipers, chassis)
_BUS = (tall_mirrors, wipers, roof_units, rear_exhaust)


def _steel_wheel(radius: float, width: float) -> Wheel:
    return Wheel(radius, width, rim=0.58, spokes=8, closed=0.75, sides=20)


def _car_windows(front: float, back: float, belt: float, rake: float) -> Outline:
    """They end in a kink over the belt, and then lean forward by `rake` for each metre up."""
    return [(front, belt - 0.3), (back - 0.35, belt - 0.3), (back, belt + 0.1), (back - rake, belt + 1.1),
            (front, belt + 1.1)]


_SALOON = Kind(
    "saloon", (0.02, 0.02, 0.025),
    Hull(1.83, 0.18, (0.88, 1.04),
         bonnet=[(0, 0.71), (0.08, 0.77), (0.28, 0.84), (0.7, 0.93), (1.25, 1)],
         roof=[(2.08, 1.39), (2.35, 1.44), (2.8, 1.45), (3.2, 1.42), (3.48, 1.37)],
         boot=[(4.15, 1.11), (4.44, 1.09), (4.63, 1.07), (4.7, 1.03)]),
    Wheel(0.33, 0.225), (0.87, 3.69), fascias.SLEEK_NOSE, fascias.BOOT_TAIL,
    _car_windows(1.62, 3.8, 1, 1.5), (2.58, 3.38), (1.45, 2.58, 3.56), (*_CAR, aerial),
    sunroof=block((2.3, 2.78), (-0.38, 0.38)))

KINDS = (
    Kind("city_car", (0.55, 0.04, 0.03),
         Hull(1.64, 0.18, (0.88, 1.04),
              bonnet=[(0, 0.74), (0.08, 0.82), (0.28, 0.92), (0.68, 1.02)],
              roof=[(1.4, 1.44), (1.65, 1.49), (2.2, 1.5), (2.8, 1.47), (3.2, 1.42)],
              boot=[(3.46, 1.06), (3.53, 1), (3.56, 0.94)], tumblehome=0.3, bow=0.2),
         Wheel(0.29, 0.175, 0.64, 6, 0.55), (0.68, 3.04), fascias.ROUND_NOSE, fascias.TALL_TAIL,
         _car_windows(1.02, 2.98, 1, 0.6), (2.15,), (1.08, 2.17), (*_CAR, aerial)),
    Kind("hatchback", (0.45, 0.46, 0.48),
         Hull(1.79, 0.18, (0.87, 1.05),
              bonnet=[(0, 0.72), (0.08, 0.78), (0.28, 0.86), (0.62, 0.94), (1.02, 1)],
              roof=[(1.85, 1.4), (2.12, 1.455), (2.65, 1.47), (3.3, 1.44), (3.82, 1.39)],
              boot=[(4.15, 1.07), (4.23, 1.02), (4.27, 0.95)]),
         Wheel(0.315), (0.87, 3.5), fascias.SLEEK_NOSE, fascias.HATCH_TAIL,
         _car_windows(1.38, 3.52, 1, 0.9), (2.38,), (1.33, 2.38, 3.33), (*_CAR, aerial, spoiler)),
    _SALOON,
    Kind("estate", (0.04, 0.08, 0.22),
         Hull(1.83, 0.18, (0.88, 1.05),
              bonnet=[(0, 0.72), (0.08, 0.78), (0.28, 0.85), (0.7, 0.94), (1.2, 1)],
              roof=[(2.02, 1.4), (2.3, 1.455), (2.9, 1.48), (3.7, 1.46), (4.32, 1.41)],
              boot=[(4.66, 1.08), (4.73, 1.03), (4.77, 0.96)]),
         Wheel(0.325, 0.22, 0.68, 7), (0.9, 3.7), fascias.SLEEK_NOSE, fascias.HATCH_TAIL,
         _car_windows(1.56, 4.36, 1.02, 1), (2.55, 3.48), (1.43, 2.55, 3.55), (*_CAR, roof_rails, spoiler)),
    Kind("coupe", (0.5, 0.16, 0.02),
         Hull(1.86, 0.15, (0.84, 1),
              bonnet=[(0, 0.63), (0.08, 0.69), (0.28, 0.78), (0.75, 0.89), (1.42, 0.95)],
              roof=[(2.18, 1.28), (2.42, 1.325), (2.75, 1.33), (3.12, 1.29)],
              boot=[(3.98, 1.05), (4.22, 1.03), (4.41, 1.02), (4.48, 0.98)], tumblehome=0.5, bow=0.28),
         Wheel(0.335, 0.25, 0.74), (0.9, 3.56), fascias.SLEEK_NOSE, fascias.BOOT_TAIL,
         _car_windows(1.8, 3.52, 0.93, 2.2), (2.88,), (1.6, 2.88), _CAR),
    Kind("suv", (0.09, 0.095, 0.1),
         Hull(1.9, 0.27, (1.05, 1.24),
              bonnet=[(0, 0.92), (0.08, 0.99), (0.28, 1.06), (0.7, 1.13), (1.17, 1.17)],
              roof=[(1.88, 1.61), (2.15, 1.67), (2.75, 1.69), (3.6, 1.67), (4.2, 1.62)],
              boot=[(4.51, 1.25), (4.58, 1.19), (4.62, 1.12)], tumblehome=0.33, bow=0.21),
         Wheel(0.37, 0.24, 0.66), (0.92, 3.68), fascias.BOLD_NOSE, fascias.HATCH_TAIL,
         _car_windows(1.5, 4.12, 1.2, 0.9), (2.5, 3.42), (1.47, 2.5, 3.5), (*_CAR, roof_rails, spoiler),
         cladding=True, sunroof=block((2.17, 3.3), (-0.42, 0.42))),
    Kind("mpv", (0.36, 0.33, 0.27),
         Hull(1.84, 0.19, (0.97, 1.12),
              bonnet=[(0, 0.78), (0.08, 0.85), (0.28, 0.95), (0.78, 1.08)],
              roof=[(1.8, 1.6), (2.1, 1.67), (2.75, 1.7), (3.6, 1.68), (4.3, 1.63)],
              boot=[(4.52, 1.14), (4.57, 1.08), (4.6, 1.02)], tumblehome=0.27),
         Wheel(0.325, 0.21, 0.66, 6), (0.92, 3.72), fascias.ROUND_NOSE, fascias.TALL_TAIL,
         _car_windows(1.15, 4.2, 1.08, 0.45), (1.5, 2.47, 3.45), (1.4, 2.47, 3.5), (*_CAR, aerial)),
    replace(_SALOON, name="taxi", colour=(0.8, 0.58, 0.05), nose=fascias.ROUND_NOSE, sunroof=(),
            wheel=Wheel(0.32, 0.21, 0.62, 7), fittings=(*_CAR, taxi_sign)),
    Kind("pickup", (0.22, 0.25, 0.22),
         Hull(1.88, 0.36, (1.16, 1.32),
              bonnet=[(0, 1.03), (0.08, 1.1), (0.28, 1.17), (0.75, 1.22), (1.28, 1.25)],
              roof=[(1.92, 1.73), (2.17, 1.79), (2.8, 1.81), (3.35, 1.8), (3.52, 1.77)],
              boot=[(3.66, 1.38), (4.4, 1.38), (5.12, 1.38), (5.27, 1.38), (5.33, 1.37)],
              tumblehome=0.3, corner=0.13, bow=0.17, taper=0.02, rise=0.14),
         Wheel(0.39, 0.26, 0.58, 6), (0.94, 4.1), fascias.BOLD_NOSE, fascias.PICKUP_TAIL,
         _car_windows(1.55, 3.38, 1.25, 0.3), (2.5,), (1.5, 2.5, 3.42), _CAR, cladding=True,
         bed=block((3.76, 5.17), (-0.7, 0.7))),
    Kind("van", (0.85, 0.85, 0.85),
         Hull(2.02, 0.26, (1.2, 1.3),
              bonnet=[(0, 0.98), (0.08, 1.07), (0.28, 1.19), (0.75, 1.35)],
              roof=[(1.5, 2.02), (1.8, 2.27), (2.05, 2.39), (2.4, 2.44), (5.3, 2.44), (5.47, 2.43), (5.53, 2.4)],
              tumblehome=0.11, corner=0.13, bow=0.19, taper=0.02),
         Wheel(0.35, 0.23, 0.6, 6, 0.6), (0.98, 4.4), fascias.BOLD_NOSE, fascias.VAN_TAIL,
         [(1.1, 1.2), (2.15, 1.36), (2.15, 1.94), (1.1, 1.94)], (1.42,), (1.3, 2.27, 3.6), (*_CAR, roof_ribs),
         cladding=True),
    Kind("box_truck", (0.7, 0.72, 0.75),
         Hull(2.2, 0.42, (1.5, 1.5),
              bonnet=[(0, 1.42), (0.03, 1.56)],
              roof=[(0.27, 2.38), (0.36, 2.5), (0.6, 2.56), (1.6, 2.57), (1.76, 2.56), (1.82, 2.52)],
              tumblehome=0.08, corner=0.11, bow=0.12, taper=0.01, rise=0),
         _steel_wheel(0.42, 0.24), (1.15, 5.35), fascias.CAB_NOSE, [],
         [(0.3, 1.4), (1.36, 1.62), (1.36, 2.28), (0.3, 2.28)], (), (0.32, 1.48), (*_LORRY, cargo_box),
         overhang=5.8, cargo_grey=0.8),
    Kind("tipper", (0.7, 0.25, 0.03),
         Hull(2.48, 0.55, (1.9, 1.9),
              bonnet=[(0, 1.8), (0.03, 1.95)],
              roof=[(0.22, 2.8), (0.32, 2.94), (0.6, 3.01), (1.9, 3.02), (2.06, 3.01), (2.12, 2.97)],
              tumblehome=0.08, corner=0.11, bow=0.12, taper=0.01, rise=0),
         _steel_wheel(0.53, 0.3), (1.35, 5.1, 6.48), fascias.CAB_NOSE, [],
         [(0.3, 1.8), (1.42, 2.02), (1.42, 2.7), (0.3, 2.7)], (), (0.32, 1.55), (*_LORRY, tipper_body),
         overhang=5.6, cargo_grey=0.2),
    Kind("bus", (0.5, 0.05, 0.04),
         Hull(2.55, 0.3, (1.1, 1.1),
              bonnet=[(0, 1), (0.02, 1.12)],
              roof=[(0.2, 2.8), (0.28, 2.93), (0.55, 3), (4, 3), (8, 3), (11.75, 3), (11.93, 2.98), (12, 2.92)],
              tumblehome=0.03, corner=0.12, bow=0.16, taper=0, rise=0.12),
         _steel_wheel(0.48, 0.29), (2.7, 8.6), fascias.BUS_NOSE, fascias.BUS_TAIL,
         block((0.4, 11.3), (1.3, 2.55)), (1.15, 1.85, 3.3, 4.75, 5.6, 6.25, 6.9, 8.4, 9.9), (), _BUS,
         entrances=[block((x, x + 0.57), (0.5, 1.3)) for x in (0.54, 1.2, 5.64, 6.29)]),
    Kind("coach", (0.78, 0.8, 0.82),
         Hull(2.55, 0.34, (1.4, 1.4),
              bonnet=[(0, 1.2), (0.03, 1.36)],
              roof=[(0.45, 3.2), (0.62, 3.39), (1.1, 3.5), (4.5, 3.5), (9, 3.5), (12.9, 3.5), (13.12, 3.47),
                    (13.2, 3.38)],
              tumblehome=0.04, corner=0.14, bow=0.22, taper=0, rise=0.16),
         _steel_wheel(0.52, 0.3), (2.85, 9, 10.4), fascias.BUS_NOSE, fascias.BUS_TAIL,
         [(0.4, 2.05), (12.3, 2.1), (12.6, 3.1), (0.4, 3.1)], (1.7, 3.5, 5.3, 7.1, 8.9, 10.7), (3.8, 5.2, 6.6, 8),
         _BUS, entrances=[[(0.55, 0.9), (1.45, 0.9), (1.65, 2.2), (0.55, 2.2)]]),
)
