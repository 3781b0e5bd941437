"""Roofs. Each is built about the middle of its walls' top, whose depth lies along x and width along y."""
import math
import random
from dataclasses import dataclass

from ..shapes import Polygon, Shape, Span, inset, placed, rectangle
from ..vector import ORIGIN, Vec, steps
from .facades import add_storey
from .rooftop import EQUIPMENT, PLOT
from .site import Site
from .solids import UP, about, band, bar, block, flipped, middles, turned

_THICKNESS = 0.16


def _raised(polygon: Polygon, height: float) -> Polygon:
    return [point.plus(UP, height) for point in polygon]


def _with_opposite(shape: Shape) -> Shape:
    return shape + placed(shape, ORIGIN, 180)


@dataclass(frozen=True)
class Pitched:
    """Its ridge runs along y, or along x if it is `crosswise`.

    `front` and `back` have a letter for each equal bay of that slope: a (d)ormer, (s)kylight, solar (p)anels,
    (c)himney, (v)ent pipe, a strip of (g)lazing, or a dot.
    """
    pitch: float
    front: str = ""
    back: str = ""
    hipped: bool = False
    crosswise: bool = False
    ribbed: bool = False
    overhang: float = 0.45

    @property
    def _gradient(self) -> float:
        return math.tan(math.radians(self.pitch))

    def build(self, site: Site, depth: float, width: float) -> None:
        if self.crosswise:
            site, depth, width = site.at(yaw=90), width, depth
        self._add_shell(site, depth, width)
        for side, bays in ((site, self.front), (site.at(yaw=180), self.back)):
            slope = side.at(x=depth / 2, z=_THICKNESS)
            for letter, y in zip(bays, middles(width, len(bays))):
                self._add_feature(slope.at(y=y), letter, depth / 2, width / len(bays))
            if self.ribbed:
                self._add_ribbed_sheet(slope, depth / 2, width)

    def _add_shell(self, site: Site, depth: float, width: float) -> None:
        x, y = depth / 2 + self.overhang, width / 2 + self.overhang
        eaves, ridge = -self.overhang * self._gradient, depth / 2 * self._gradient
        right, left = Vec(x, -y, eaves), Vec(x, y, eaves)
        reach = y - x if self.hipped else y
        near, far = Vec(0, reach, ridge), Vec(0, -reach, ridge)
        slopes = [[right, left, near, far]]
        if self.hipped:
            slopes.append([left, Vec(-x, y, eaves), near])
        else:
            gable = [Vec(depth / 2, width / 2, 0), Vec(-depth / 2, width / 2, 0), Vec(0, width / 2, ridge)]
            site.add("wall", _with_opposite([gable]))
        rim = [point for half in _with_opposite([[right, left] + ([] if self.hipped else [near])]) for point in half]
        if not self.ribbed:
            site.add("roof", [_raised(slope, _THICKNESS) for slope in _with_opposite(slopes)])
        site.add("eaves", flipped(_with_opposite(slopes)), band(rim, _raised(rim, _THICKNESS)))
        ridges = [[near, far], *(_with_opposite([[left, near], [right, far]]) if self.hipped else [])]
        for start, end in (_raised(line, _THICKNESS) for line in ridges):
            site.add("roof_ridge", bar(start, end, 0.1, 3))
        for start, end in _with_opposite([[point._replace(x=x + 0.06) for point in (right, left)]]):
            site.add("gutter", bar(start, end, 0.08))

    def _on_slope(self, run: float, y: float, lift: float = 0) -> Vec:
        """`run` counts level from the wall toward the ridge."""
        return Vec(-run, y, run * self._gradient + lift)

    def _add_plate(self, site: Site, top: str, edge: str, run: Span, y: Span) -> None:
        face = [self._on_slope(-corner.x, corner.y, 0.1) for corner in rectangle((-run[1], -run[0]), y, 0)]
        site.add(top, [face])
        site.add(edge, band(_raised(face, -0.1), face))

    def _add_ribbed_sheet(self, site: Site, run: float, width: float) -> None:
        edges = steps(*inset(about(width), -self.overhang - 0.08), round(width / 0.9))
        profile = [(y + aside, lift) for y in edges for aside, lift in ((-0.08, 0), (0, 0.07), (0.08, 0))][2:-2]
        eaves, ridge = ([self._on_slope(end, y, lift) for y, lift in profile] for end in (-self.overhang, run))
        site.add("roof", band(eaves, ridge)[:-1])

    def _add_dormer(self, site: Site) -> None:
        width, height, roof = 1.6, 1.35, Pitched(35, crosswise=True, overhang=0.15)
        add_storey(site, width, height, "o")
        cheeks = [[Vec(0, y, 0), self._on_slope(height / self._gradient, y), Vec(0, y, height)] for y in about(width)]
        site.add("wall", flipped(cheeks[:1]), cheeks[1:])
        depth = (height + width / 2 * roof._gradient) / self._gradient
        roof.build(site.at(x=-depth / 2, z=height), depth, width)

    def _add_feature(self, site: Site, letter: str, run: float, bay: float) -> None:
        def up_slope(share: float) -> Site:
            return site.at(*self._on_slope(share * run, 0))

        if letter == "d":
            self._add_dormer(up_slope(0.15))
        elif letter == "s":
            self._add_plate(site, "window", "frame", about(1, run / 2), about(0.8))
        elif letter == "g":
            self._add_plate(site, "window", "frame", about(0.55 * run, run / 2), about(1.1))
        elif letter == "p":
            for start in steps(0.15 * run, 0.85 * run, 2)[:-1]:
                self._add_plate(site, "solar", "zinc", (start, start + 0.35 * run - 0.05), about(bay - 0.06))
        elif letter == "v":
            up_slope(0.7).add("vent", turned([(-0.2, 0.09), (0.5, 0.09)], 5))
        elif letter == "c":
            stack, top = up_slope(0.8), 0.2 * run * self._gradient + 0.7
            stack.add("chimney", block(about(0.8), about(0.55), (-0.4 * self._gradient, top), "top bottom"),
                      block(about(0.92), about(0.67), (top, top + 0.1), ""))
            for x in about(0.4):
                stack.at(x=x, z=top + 0.1).add("chimney", turned([(0, 0.11), (0.35, 0.09)], 5))


@dataclass(frozen=True)
class Flat:
    """`equipment` has a letter of EQUIPMENT for each thing on it. They get plots at random."""
    equipment: str = ""
    parapet: float = 0.5

    def build(self, site: Site, depth: float, width: float) -> None:
        x, y = inset(about(depth), 0.3), inset(about(width), 0.3)
        outer, inner = rectangle(about(depth), about(width), self.parapet), rectangle(x, y, self.parapet)
        site.add("wall", band(_raised(outer, -self.parapet), outer))
        site.add("coping", band(outer, inner))
        site.add("balcony", band(inner, _raised(inner, -self.parapet)))
        xs, ys = (steps(*span, max(1, int((span[1] - span[0]) / PLOT))) for span in (x, y))
        plots = [(along, across) for along in zip(xs, xs[1:]) for across in zip(ys, ys[1:])]
        source = random.Random(f"{site.model.name} {depth} {width}")
        plots.sort(key=lambda _: source.random())
        for along, across in plots:
            site.add("roof_repair" if source.random() < 0.12 else "roof", [rectangle(along, across, 0)])
        for index, letter in enumerate(self.equipment):
            place = (source.uniform(*inset(span, PLOT / 2)) for span in plots[index])
            EQUIPMENT[letter](site.at(*place))
