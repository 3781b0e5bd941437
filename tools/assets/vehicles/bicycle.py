"""A town bicycle, facing +x, which fits the people's `cycle`: as a still model, and as one that plays along."""
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..figures.glb import Corners, write_skinned
from ..figures.mesh import Vertex
from ..figures.posture import BOTTOM_BRACKET, CRANK, CYCLE_SECONDS, LEFT_GRIP, SADDLE
from ..figures.rotation import LEFT, UP
from ..figures.skeleton import ROOT, SIDES, Joint, Pose, sampled
from ..model import Model, smooth_normals
from ..shapes import Shape, circle, lathe, loft, paired, tube
from ..vector import ORIGIN, Vec

_RADIUS = 0.34
_REAR_HUB, _FRONT_HUB = Vec(-0.54, 0, _RADIUS), Vec(0.54, 0, _RADIUS)
_SIDES = 24
_GEAR = 2  # turns of the wheels to one of the cranks

_MATERIALS = {"frame": (0.15, "paint"), "tyre": (0.03, "rubber"), "steel": (0.5, "metal"), "saddle": (0.04, "plastic")}

_SKELETON = {
    ROOT: Joint("", ORIGIN), "rear_wheel": Joint(ROOT, _REAR_HUB), "front_wheel": Joint(ROOT, _FRONT_HUB),
    "cranks": Joint(ROOT, BOTTOM_BRACKET),
    **{f"pedal.{side}": Joint("cranks", BOTTOM_BRACKET.plus(LEFT, 0.07 * sign).plus(UP, CRANK * sign))
       for side, sign in SIDES.items()}}

Part = tuple[str, str, Shape]  # with its joint and its material


def _wheel(hub: Vec) -> tuple[Shape, Shape]:
    """The tyre, and the rim with its spokes."""
    profile = [(-0.021, _RADIUS - 0.03), (0, _RADIUS), (0.021, _RADIUS - 0.03), (0, _RADIUS - 0.058)]
    hoop = lathe(hub, LEFT, profile + profile[:1], _SIDES, capped=False)
    ends = circle(hub, LEFT, _RADIUS - 0.05, 16)
    spokes = [polygon for a, b in zip(ends[:8], ends[8:])
              for polygon in loft([circle(end, b.minus(a), 0.002, 3) for end in (a, b)], capped=False)]
    return hoop[:2 * _SIDES], hoop[2 * _SIDES:] + spokes


def _saddle() -> Shape:
    return loft([[SADDLE.plus(Vec(x, y * half, z)) for y, z in ((-1, -0.045), (-0.7, 0), (0.7, 0), (1, -0.045))]
                 for x, half in ((-0.11, 0.07), (-0.04, 0.085), (0.05, 0.03), (0.15, 0.018))])


def _frame() -> Iterator[tuple[str, list[Shape]]]:
    """What does not turn, by material."""
    seat = BOTTOM_BRACKET.plus(SADDLE.minus(BOTTOM_BRACKET), 0.76)
    crown, head, stem = Vec(0.4, 0, 0.71), Vec(0.35, 0, 0.87), Vec(0.32, 0, 0.99)
    dropout = _REAR_HUB.plus(LEFT, 0.06)
    yield "frame", [tube([BOTTOM_BRACKET, seat], 0.018, 5), tube([seat, head], 0.018, 5),
                    tube([BOTTOM_BRACKET, crown.plus(head.minus(crown), 0.3)], 0.024, 5), tube([crown, head], 0.024, 5),
                    paired(tube([seat, dropout], 0.011, 3)), paired(tube([BOTTOM_BRACKET, dropout], 0.013, 3)),
                    paired(tube([crown, crown.plus(Vec(0.02, 0.05, -0.05)), _FRONT_HUB.plus(LEFT, 0.05)], 0.015, 4))]
    chain = [point.plus(Vec(0, -0.045, z)) for point, z in
             ((BOTTOM_BRACKET, 0.09), (_REAR_HUB, 0.04), (_REAR_HUB, -0.04), (BOTTOM_BRACKET, -0.09))]
    bend = Vec(0.37, 0.12, 1.02)
    yield "steel", [tube([seat, SADDLE.plus(UP, -0.03)], 0.013, 4), tube([head, stem], 0.015, 4),
                    paired(tube([stem, bend, LEFT_GRIP], 0.012, 4)), tube(chain[:2], 0.007, 3),
                    tube(chain[2:], 0.007, 3), lathe(BOTTOM_BRACKET, LEFT, [(-0.05, 0.095), (-0.04, 0.095)], 10)]
    along = LEFT_GRIP.minus(bend).unit()
    yield "saddle", [_saddle(), paired(tube([LEFT_GRIP.plus(along, -0.06), LEFT_GRIP.plus(along, 0.06)], 0.018, 4))]


def _parts() -> Iterator[Part]:
    yield from ((ROOT, material, shape) for material, shapes in _frame() for shape in shapes)
    for wheel in ("rear_wheel", "front_wheel"):
        hub = _SKELETON[wheel].position
        tyre, rim = _wheel(hub)
        yield wheel, "tyre", tyre
        yield wheel, "steel", rim
        yield wheel, "steel", lathe(hub, LEFT, [(-0.06, 0.025), (0.06, 0.025)], 5)
    for side, sign in SIDES.items():
        pedal = _SKELETON[f"pedal.{side}"].position
        yield "cranks", "steel", tube([BOTTOM_BRACKET.plus(LEFT, 0.06 * sign), pedal], 0.014, 3)
        yield f"pedal.{side}", "saddle", tube([pedal, pedal.plus(LEFT, 0.1 * sign)], 0.028, 4)


def _cycle(phase: float) -> Pose:
    pose = Pose(_SKELETON)
    for joint, turns in {"rear_wheel": _GEAR, "front_wheel": _GEAR, "cranks": 1, "pedal.L": -1, "pedal.R": -1}.items():
        pose.turn(joint, 360 * turns * phase)
    return pose


def _triangles(joint: str, material: str, shape: Shape) -> Corners:
    vertices = {point: Vertex(point, material, {joint: 1}) for polygon in shape for point in polygon}
    return [(vertices[polygon[k]], normals[k]) for polygon, normals in zip(shape, smooth_normals(shape))
            for last in range(2, len(polygon)) for k in (0, last - 1, last)]


def write_bicycle(folder: Path) -> None:
    model = Model("bicycle", "bicycle.mtl")
    corners: dict[str, Corners] = defaultdict(list)
    for joint, material, shape in _parts():
        model.add(material, shape)
        corners[material] += _triangles(joint, material, shape)
    model.write(folder)
    write_skinned(folder / "bicycle.glb", corners, {name: (grey, grey, grey) for name, (grey, _) in _MATERIALS.items()},
                  _SKELETON, {"cycle": sampled(_cycle, CYCLE_SECONDS, 12)})
    (folder / "bicycle.mtl").write_text("# Made by `make assets`.\n" + "".join(
        f"\nnewmtl {name}\nKd {grey} {grey} {grey}\nthermal {template}\n"
        for name, (grey, template) in _MATERIALS.items()), encoding="ascii")
