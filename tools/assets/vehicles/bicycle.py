"""A town bicycle, facing +x. A rider's animation counts on its wheels, bottom bracket, saddle and grips."""
from ..model import Model
from ..shapes import Shape, circle, lathe, loft, paired, tube
from ..vector import Vec

_RADIUS = 0.34
_REAR_HUB, _FRONT_HUB = Vec(-0.54, 0, _RADIUS), Vec(0.54, 0, _RADIUS)
_BRACKET, _SADDLE, _GRIP = Vec(-0.1, 0, 0.28), Vec(-0.28, 0, 0.92), Vec(0.33, 0.27, 1.03)
_ACROSS = Vec(0, 1, 0)
_SIDES = 24

BICYCLE_MATERIALS = "# Made by `make assets`.\n" + "".join(
    f"\nnewmtl {name}\nKd {grey} {grey} {grey}\nthermal {template}\n" for name, grey, template in
    (("frame", 0.15, "paint"), ("tyre", 0.03, "rubber"), ("steel", 0.5, "metal"), ("saddle", 0.04, "plastic")))


def _wheel(hub: Vec) -> tuple[Shape, Shape]:
    """The tyre, and the rim with its spokes."""
    profile = [(-0.021, _RADIUS - 0.03), (0, _RADIUS), (0.021, _RADIUS - 0.03), (0, _RADIUS - 0.058)]
    hoop = lathe(hub, _ACROSS, profile + profile[:1], _SIDES, capped=False)
    ends = circle(hub, _ACROSS, _RADIUS - 0.05, 16)
    spokes = [polygon for a, b in zip(ends[:8], ends[8:])
              for polygon in loft([circle(end, b.minus(a), 0.002, 3) for end in (a, b)], capped=False)]
    return hoop[:2 * _SIDES], hoop[2 * _SIDES:] + spokes


def _saddle() -> Shape:
    return loft([[_SADDLE.plus(Vec(x, y * half, z)) for y, z in ((-1, -0.045), (-0.7, 0), (0.7, 0), (1, -0.045))]
                 for x, half in ((-0.11, 0.07), (-0.04, 0.085), (0.05, 0.03), (0.15, 0.018))])


def make_bicycle() -> Model:
    model = Model("bicycle", "bicycle.mtl")
    seat = _BRACKET.plus(_SADDLE.minus(_BRACKET), 0.76)
    crown, head, stem = Vec(0.4, 0, 0.71), Vec(0.35, 0, 0.87), Vec(0.32, 0, 0.99)
    dropout = _REAR_HUB.plus(_ACROSS, 0.06)
    model.add("frame", tube([_BRACKET, seat], 0.018, 5), tube([seat, head], 0.018, 5),
              tube([_BRACKET, crown.plus(head.minus(crown), 0.3)], 0.024, 5), tube([crown, head], 0.024, 5),
              paired(tube([seat, dropout], 0.011, 3)), paired(tube([_BRACKET, dropout], 0.013, 3)),
              paired(tube([crown, crown.plus(Vec(0.02, 0.05, -0.05)), _FRONT_HUB.plus(_ACROSS, 0.05)], 0.015, 4)))
    for hub in (_REAR_HUB, _FRONT_HUB):
        tyre, rim = _wheel(hub)
        model.add("tyre", tyre)
        model.add("steel", rim, lathe(hub, _ACROSS, [(-0.06, 0.025), (0.06, 0.025)], 5))
    chain = [point.plus(Vec(0, -0.045, z)) for point, z in
             ((_BRACKET, 0.09), (_REAR_HUB, 0.04), (_REAR_HUB, -0.04), (_BRACKET, -0.09))]
    bend = Vec(0.37, 0.12, 1.02)
    model.add("steel", tube([seat, _SADDLE.plus(Vec(0, 0, -0.03))], 0.013, 4), tube([head, stem], 0.015, 4),
              paired(tube([stem, bend, _GRIP], 0.012, 4)), tube(chain[:2], 0.007, 3), tube(chain[2:], 0.007, 3),
              lathe(_BRACKET, _ACROSS, [(-0.05, 0.095), (-0.04, 0.095)], 10))
    along = _GRIP.minus(bend).unit()
    model.add("saddle", _saddle(), paired(tube([_GRIP.plus(along, -0.06), _GRIP.plus(along, 0.06)], 0.018, 4)))
    for side in (-1, 1):
        axle = _BRACKET.plus(_ACROSS, 0.06 * side)
        pedal = axle.plus(Vec(0.17 * side, 0.01 * side, 0))
        model.add("steel", tube([axle, pedal], 0.014, 3))
        model.add("saddle", tube([pedal, pedal.plus(_ACROSS, 0.1 * side)], 0.028, 4))
    return model
