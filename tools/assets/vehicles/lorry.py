"""What a lorry has behind its cab."""
import math

from ..shapes import Shape, box, loft, paired, prism, rectangle, rounded_box, tube
from ..vector import Vec, steps
from .kind import Kind
from .skin import Parts

_RAIL = 0.42  # From the middle to the outside of the frame.


def _deck(kind: Kind) -> float:
    """The height of the load's underside."""
    return 2 * kind.wheel.radius + 0.2


def _mudguard(kind: Kind, x: float) -> Shape:
    radius, half = kind.wheel.radius, kind.hull.width / 2 - 0.02
    return loft([[Vec(x + reach * math.cos(angle), y, radius + reach * math.sin(angle))
                  for reach, y in ((radius + 0.07, _RAIL), (radius + 0.07, half), (radius + 0.11, half),
                                   (radius + 0.11, _RAIL))] for angle in steps(-0.1, math.pi - 0.2, 6)])


def chassis(kind: Kind) -> Parts:
    cab, end, deck, half = kind.hull.length, kind.length, _deck(kind), kind.hull.width / 2
    hub, driven = kind.wheel.radius, kind.axles[1:]
    low = 0.8 * hub
    parts = [
        ("underside", box((cab - 0.3, end - 0.15), (-_RAIL, _RAIL), (hub + 0.1, deck + 0.02))),
        ("underside", box((cab - 0.2, cab + 0.7), (-0.3, 0.3), (low, hub + 0.15))),
        ("chrome", rounded_box((cab + 0.35, cab + 1.45), (_RAIL - 0.02, half - 0.06), (low, deck - 0.17), 0.1)),
        ("exhaust", rounded_box((cab + 0.25, cab + 0.95), (0.1 - half, 0.02 - _RAIL), (low, deck - 0.2), 0.06, 1)),
        ("exhaust", tube([Vec(cab + 0.9, -0.7, low + 0.1), Vec(cab + 1.3, -0.7, low + 0.05),
                          Vec(cab + 1.45, 0.1 - half, low)], 0.05)),
        ("trim", box((end - 0.2, end - 0.1), (0.1 - half, half - 0.1), (low, low + 0.11))),
        ("underside", paired(box((end - 0.28, end - 0.18), (0.3, 0.4), (low + 0.03, hub + 0.15)))),
        ("trim", box((end - 0.18, end - 0.12), (0.06 - half, half - 0.06), (deck - 0.3, deck - 0.08))),
        ("tail_lamp", paired(box((end - 0.14, end - 0.08), (half - 0.52, half - 0.1), (deck - 0.26, deck - 0.12)))),
        ("plate", box((end - 0.14, end - 0.1), (-0.26, 0.26), (deck - 0.25, deck - 0.14))),
    ]
    for x in driven:
        parts += [("underside", tube([Vec(x, y, hub) for y in (-0.7, 0.7)], 0.13)),
                  ("trim", paired(_mudguard(kind, x)))]
    guard = (cab + 1.55, driven[0] - hub - 0.2)
    if guard[1] - guard[0] > 0.5:
        parts += [("chrome", paired(box(guard, (half - 0.08, half - 0.04), (z, z + 0.09)))) for z in (low, low + 0.3)]
        parts += [("underside", paired(box((x, x + 0.05), (half - 0.12, half - 0.06), (low + 0.02, deck + 0.02))))
                  for x in (guard[0] + 0.1, guard[1] - 0.15)]
    return parts


def cargo_box(kind: Kind) -> Parts:
    """With a metal frame, doors at the back, and a deflector on the cab."""
    front, back, deck, half = kind.hull.length + 0.12, kind.length - 0.03, _deck(kind), kind.hull.width / 2 + 0.08
    top, cab = deck + 2.35, kind.hull.height(kind.hull.length - 0.3)
    edges = [box((front - 0.015, back + 0.015), (half - 0.06, half + 0.015), (z - 0.015, z + 0.095))
             for z in (deck, top - 0.08)]
    posts = [box((x - 0.025, x + 0.105), (half - 0.08, half + 0.025), (deck - 0.025, top + 0.025))
             for x in (front, back - 0.08)]
    bars = [tube([Vec(back + 0.02, y, z) for z in (deck + 0.03, top - 0.05)], 0.02, 4) for y in (0.2, 0.75)]
    deflector = loft([rectangle((start, kind.hull.length - 0.1), (-width, width), z, 0.15, 2) for start, width, z in
                      ((0.55, 0.88, cab - 0.1), (0.85, 0.92, cab + 0.4), (1.35, 0.96, top - 0.15))])
    return [("cargo", box((front, back), (-half, half), (deck, top))), ("paint", deflector),
            ("trim", box((back - 0.02, back + 0.012), (-0.015, 0.015), (deck + 0.02, top - 0.02))),
            *(("chrome", paired(shape)) for shape in edges + posts + bars)]


def tipper_body(kind: Kind) -> Parts:
    """An open tub with ribs, and a shield over the cab."""
    front, back, deck, half = kind.hull.length + 0.35, kind.length, _deck(kind), kind.hull.width / 2
    top = deck + 1.35
    tub = loft([rectangle((front + margin, back - margin), (margin - half, half - margin), z) for margin, z in
                ((0.2, deck), (0.08, deck + 0.2), (0.08, top - 0.14), (0, top - 0.12), (0, top), (0.13, top),
                 (0.14, deck + 0.3), (0.3, deck + 0.12))])
    ribs = [box((x - 0.06, x + 0.06), (half - 0.1, half - 0.012), (deck + 0.16, top - 0.1))
            for x in steps(front + 0.3, back - 0.2, 6)]
    roof = kind.hull.height(kind.hull.length) + 0.2
    wall = prism([(front + 0.02, top - 0.05), (front + 0.11, top - 0.05), (front + 0.11, roof), (front + 0.02, roof)],
                 (0.12 - half, half - 0.12))
    shield = box((front - 0.9, front + 0.13), (0.1 - half, half - 0.1), (roof - 0.03, roof + 0.05))
    ram = tube([Vec(front - 0.1, 0, deck - 0.1), Vec(front - 0.06, 0, top)], 0.09)
    return [("cargo", tub), ("cargo", wall), ("cargo", shield), ("chrome", ram), *(("cargo", paired(r)) for r in ribs)]
