"""Cuts a kind's windows, doors, lamps and wheel arches into its hull."""
import math

from ..vector import Vec, steps
from .kind import Kind
from .skin import Outline, Parts, Skin, block, from_above, from_end, from_side, mirrored, stroke

_GAP = 0.016  # Wider than a real one, which looks so for the warmth of its hollow.
_SKY = 5  # Over any roof.
_BED_DEPTH = 0.42


def _glaze(skin: Skin, kind: Kind) -> None:
    skin.inlay_pair("side glass", from_side(kind.windows), ["cabin"])
    for x in kind.pillars:
        foot = (x, kind.hull.belt[0] - 0.1)
        head = (x + 0.5 * kind.hull.tumblehome * (_SKY - foot[1]), _SKY)
        skin.inlay_pair("trim", from_side(stroke(foot, head, 0.09)), ["side glass"])
    for outline in kind.entrances:
        skin.inlay("glass", from_side(outline), ["flank", "cabin"])
    if kind.sunroof:
        skin.inlay("glass", from_above(kind.sunroof), ["top"])
    skin.rename("glass", "side glass")


def _cut_gaps(skin: Skin, kind: Kind) -> None:
    lintel = max(z for _, z in kind.windows) + 0.08
    for x in kind.shut_lines:
        skin.inlay_pair("trim", from_side(stroke((x, 0), (x, lintel), _GAP)), ["flank", "cabin"])
    cowl = kind.hull.bonnet[-1][0]
    if cowl > 0.5:
        front, back = kind.hull.top(0.15, 0.7), kind.hull.top(cowl - 0.02, 0.92)
        skin.inlay_pair("trim", from_above(stroke(front[:2], back[:2], _GAP)), ["top"])


def _fit_fascias(skin: Skin, kind: Kind) -> None:
    hull = kind.hull
    wrap = 2.2 * hull.corner + hull.bow
    for fascia, end, depth in ((kind.nose, 0, wrap), (kind.tail, hull.length, -0.7 * wrap)):
        for material, outline in fascia:
            region = from_end([(y * hull.width / 2, z * hull.height(end)) for y, z in outline], end, depth)
            skin.inlay_pair(material, region, [name for name in ("paint", "trim", "grille") if name != material])


def _arch(x: float, centre: float, radius: float) -> Outline:
    curve = [(x + radius * math.cos(a), centre + radius * math.sin(a)) for a in steps(0.1, math.pi - 0.1, 7)]
    return [(curve[0][0], 0), *curve, (curve[-1][0], 0)]


def _open_arches(skin: Skin, kind: Kind) -> None:
    wheel = kind.wheel
    inner = kind.hull.width / 2 - wheel.width - 0.1
    for x in (x for x in kind.axles if x < kind.hull.length):
        well = from_side(_arch(x, wheel.radius, 1.18 * wheel.radius), inner)
        skin.recess("underside", well, lambda p: Vec(p.x, inner, p.z))
        skin.recess("underside", mirrored(well), lambda p: Vec(p.x, -inner, p.z))
        if kind.cladding:
            skin.inlay_pair("trim", from_side(_arch(x, wheel.radius, 1.36 * wheel.radius)), ["paint"])


def body(kind: Kind) -> Parts:
    skin = kind.hull.skin()
    _glaze(skin, kind)
    _cut_gaps(skin, kind)
    skin.inlay_pair("trim", from_side(block((kind.axles[-1], kind.length + 1), (0, _SKY))), ["skirt"])
    skin.rename("trim" if kind.cladding else "paint", "skirt")
    skin.rename("paint", "flank", "cabin", "pillar", "top", "end")
    _fit_fascias(skin, kind)
    _open_arches(skin, kind)
    if kind.bed:
        floor = kind.hull.height(kind.hull.length) - _BED_DEPTH
        skin.recess("cargo", from_above(kind.bed, floor + 0.2), lambda p: Vec(p.x, p.y, floor))
    skin.mend()
    return [(material, shape) for material, shape in skin.panels.items() if shape]
