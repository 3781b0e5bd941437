"""What is let into a nose or a tail, in order, each piece with its mirror image.

Outlines are convex. Across they count in half widths, and up in heights of that end's top.
"""
from .skin import Outline, block, stroke

Fascia = list[tuple[str, Outline]]


def _band(foot: float, head: float, up: tuple[float, float]) -> Outline:
    """A piece across the middle, with these half widths."""
    return [(-foot, up[0]), (foot, up[0]), (head, up[1]), (-head, up[1])]


def _plate(height: float, half_width: float = 0.29, tall: float = 0.13) -> tuple[str, Outline]:
    return "plate", _band(half_width, half_width, (height, height + tall))


def _lid(half_width: float, sill: float, lamps: float) -> Fascia:
    """The gap round a boot lid or a tailgate, up to the lamps."""
    return [("trim", _band(half_width, half_width, (sill, sill + 0.015))),
            ("trim", stroke((half_width, sill), (half_width + 0.08, lamps), 0.016))]


SLEEK_NOSE: Fascia = [
    ("headlamp", [(0.46, 0.8), (1.1, 0.86), (1.1, 1.02), (0.52, 0.95)]),
    ("grille", _band(0.36, 0.44, (0.76, 0.93))),
    ("grille", _band(0.6, 0.48, (0.38, 0.6))),
    _plate(0.56, tall=0.15),
]
ROUND_NOSE: Fascia = [
    ("headlamp", [(0.5, 0.82), (1.1, 0.84), (1.1, 1.09), (0.62, 1.04)]),
    ("grille", _band(0.38, 0.46, (0.83, 0.92))),
    ("grille", _band(0.44, 0.58, (0.36, 0.66))),
    _plate(0.56, 0.31, 0.14),
]
BOLD_NOSE: Fascia = [
    ("headlamp", [(0.56, 0.8), (1.1, 0.83), (1.1, 0.98), (0.54, 0.95)]),
    ("grille", _band(0.42, 0.52, (0.64, 0.94))),
    ("grille", _band(0.58, 0.48, (0.41, 0.52))),
    _plate(0.5, 0.27, 0.115),
]
CAB_NOSE: Fascia = [
    ("trim", _band(1.1, 1.1, (0, 0.5))),
    ("headlamp", block((0.6, 0.93), (0.42, 0.56))),
    ("grille", _band(0.48, 0.68, (0.54, 0.86))),
    _plate(0.36, 0.22, 0.075),
]
BUS_NOSE: Fascia = [
    ("headlamp", [(0.55, 0.56), (0.95, 0.56), (0.95, 0.76), (0.62, 0.68)]),
    ("trim", _band(0.4, 0.48, (0.6, 0.7))),
    _plate(0.42, 0.21, 0.1),
]

BOOT_TAIL: Fascia = [
    ("tail_lamp", [(0.42, 0.8), (1.1, 0.77), (1.1, 0.91), (0.36, 0.9)]),
    *_lid(0.58, 0.6, 0.79),
    _plate(0.7, tall=0.11),
]
HATCH_TAIL: Fascia = [
    ("tail_lamp", [(0.5, 0.85), (1.1, 0.8), (1.1, 0.98), (0.46, 0.97)]),
    *_lid(0.64, 0.64, 0.84),
    _plate(0.48, tall=0.115),
]
TALL_TAIL: Fascia = [
    ("tail_lamp", [(0.72, 0.72), (1.1, 0.7), (1.1, 1.08), (0.78, 1.08)]),
    *_lid(0.66, 0.56, 0.73),
    _plate(0.7, tall=0.11),
]
VAN_TAIL: Fascia = [
    ("trim", _band(1.1, 1.1, (0, 0.24))),
    ("tail_lamp", block((0.83, 1.1), (0.3, 0.54))),
    ("glass", block((0.07, 0.68), (0.58, 0.8))),
    ("trim", _band(0.01, 0.01, (0.24, 0.95))),
    _plate(0.17, 0.26, 0.048),
]
BUS_TAIL: Fascia = [
    ("glass", _band(0.76, 0.72, (0.63, 0.89))),
    ("grille", _band(0.6, 0.6, (0.3, 0.5))),
    ("tail_lamp", block((0.76, 0.93), (0.27, 0.47))),
    _plate(0.22, 0.21, 0.038),
]
PICKUP_TAIL: Fascia = [
    ("trim", _band(1.1, 1.1, (0, 0.54))),
    ("tail_lamp", block((0.8, 1.1), (0.62, 0.9))),
    ("trim", _band(0.12, 0.12, (0.83, 0.87))),
    _plate(0.44, 0.28, 0.08),
]
