"""Houses with the ridge along y and the door facing +x. Heat source 0 is the rooms, and 1 the flue."""
from dataclasses import dataclass

from .atlas import Paint
from .model import Model
from .noise import Noise
from .shapes import Shape, box, placed, prism
from .vector import Vec, bell, mix, ramp, steps, stripes

_PLINTH, _STOREY, _OVERHANG = 0.4, 2.7, 0.55
_SILL, _LINTEL = 0.9, 2.15  # above the floor
_FOOTING = -2.0  # deep enough for a slope

_patches = Noise(21, 1.6, 3)


@dataclass(frozen=True)
class Opening:
    """A window or a door, by the point of the floor under its middle and the way that it faces."""
    foot: Vec
    yaw: float
    is_door: bool = False

    def box(self, depth: float, y: tuple[float, float], z: tuple[float, float]) -> Shape:
        return placed(box((-0.05, depth), y, z), self.foot, self.yaw)


@dataclass(frozen=True)
class House:
    name: str
    half_depth: float
    half_length: float
    storeys: int
    pitch: float  # the roof's rise for each metre

    @property
    def eaves(self) -> float:
        return _PLINTH + self.storeys * _STOREY

    @property
    def chimney(self) -> Vec:
        return Vec(0.9, 0.45 * self.half_length, self.roof_height(0) + 0.8)

    def roof_height(self, x: float) -> float:
        return self.eaves + self.pitch * (self.half_depth - abs(x))

    def openings(self) -> list[Opening]:
        def bays(half: float) -> list[float]:
            return steps(1.7 - half, half - 1.7, max(1, round((2 * half - 3.4) / 2.7)))

        found = [Opening(Vec(0, side * self.half_length, self.eaves - 0.3), 90 * side) for side in (1, -1)]
        for storey in range(self.storeys):
            floor = _PLINTH + storey * _STOREY
            for side in (1, -1):
                found += [Opening(Vec(side * self.half_depth, y, floor), 90 - 90 * side, (storey, side, i) == (0, 1, 1))
                          for i, y in enumerate(bays(self.half_length))]
                found += [Opening(Vec(x, side * self.half_length, floor), 90 * side) for x in bays(self.half_depth)]
        return found


HOUSES = [House("cottage", 3.6, 4.8, 1, 0.95), House("farmhouse", 4.4, 6.0, 2, 0.7),
          House("longhouse", 3.8, 7.5, 1, 0.8)]


class _Leaks:
    """Paints what a survey of an old house finds: radiators, lintels, floor slabs, rafters and the flue."""

    def __init__(self, house: House) -> None:
        self._house, self._openings = house, house.openings()

    def wall(self, p: Vec, side: Vec) -> Paint:
        if side.z:
            return Paint([0.2])
        heat = 0.17 + 0.035 * _patches(p.x + p.y, p.z) - 0.07 * ramp(0, 1, p.z - self._house.eaves)
        heat += 0.12 * stripes(p.z - _PLINTH, _STOREY, 0.16) * ramp(0.6, 0.3, p.z - self._house.eaves)
        for opening in self._openings:
            offset = p.minus(opening.foot)
            heat += bell(abs(offset.x) + abs(offset.y), 0.65) * (0.22 * bell(offset.z - 0.5, 0.35)
                                                                 + 0.16 * bell(offset.z - _LINTEL - 0.15, 0.3))
        return Paint([heat])

    def roof(self, p: Vec, side: Vec) -> Paint:
        house = self._house
        over_rooms = ramp(0.2, -0.4, max(abs(p.x) - house.half_depth, abs(p.y) - house.half_length))
        loft = 0.14 + 0.07 * bell(p.x, 1.2) + 0.035 * _patches(p.x, p.y) - 0.035 * stripes(p.y, 0.9, 0.15)
        return Paint([over_rooms * loft + 0.25 * bell(p.x - house.chimney.x, 1) * bell(p.y - house.chimney.y, 1)])


def _roof(house: House) -> Shape:
    """Courses of tiles, each of which laps the one below."""
    edges = steps(0, house.half_depth + _OVERHANG, 10)
    length = (-house.half_length - _OVERHANG, house.half_length + _OVERHANG)
    shape = []
    for side in (1, -1):
        for top, foot in zip(edges, edges[1:]):
            high, low = house.roof_height(top), house.roof_height(foot)
            course = [(top, high), (foot, low), (foot, low + 0.22), (top, high + 0.16)]
            shape += prism([(side * x, z) for x, z in course], length)
    return shape


def _add_opening(model: Model, opening: Opening) -> None:
    if opening.is_door:
        model.add("frame", opening.box(0.02, (-0.6, 0.6), (0, _LINTEL + 0.05)))
        model.add("door", opening.box(0.04, (-0.51, 0.51), (0.05, _LINTEL - 0.04)))
        model.add("window", opening.box(0.05, (-0.28, 0.28), (1.35, 1.9)))
        model.add("stone", opening.box(0.9, (-0.9, 0.9), (_FOOTING, -0.02)))
        model.add("timber", opening.box(0.9, (-0.95, 0.95), (_LINTEL + 0.15, _LINTEL + 0.25)))
        return
    transom = mix(_SILL, _LINTEL, 0.66)
    model.add("frame", opening.box(0.02, (-0.56, 0.56), (_SILL, _LINTEL)))
    model.add("window", opening.box(0.03, (-0.48, 0.48), (_SILL + 0.08, _LINTEL - 0.08)))
    model.add("timber", opening.box(0.06, (-0.035, 0.035), (_SILL, _LINTEL)),
              opening.box(0.06, (-0.5, 0.5), (transom - 0.03, transom + 0.03)),
              opening.box(0.14, (-0.66, 0.66), (_SILL - 0.08, _SILL)))


def make_house(house: House) -> Model:
    model, leaks = Model(house.name, f"{house.name}.mtl"), _Leaks(house)
    depth, length, eaves = house.half_depth, house.half_length, house.eaves
    gable = [(-depth, _PLINTH), (depth, _PLINTH), (depth, eaves), (0, house.roof_height(0)), (-depth, eaves)]
    model.add_painted("wall", prism(gable, (-length, length)), leaks.wall, 7)
    model.add_painted("roof", _roof(house), leaks.roof, 5)
    model.add("stone", box((-depth - 0.06, depth + 0.06), (-length - 0.06, length + 0.06), (_FOOTING, _PLINTH)))
    model.add("chimney", placed(box((-0.32, 0.32), (-0.4, 0.4), (-2.4, 0)), house.chimney),
              placed(box((-0.4, 0.4), (-0.48, 0.48), (-0.2, -0.08)), house.chimney))
    model.add("flue", placed(box((-0.14, 0.14), (-0.14, 0.14), (0, 0.35)), house.chimney))
    for opening in house.openings():
        _add_opening(model, opening)
    return model


def house_materials(house: House) -> str:
    """The text of its .mtl file."""
    mapped = f"map_thermal {house.name}_thermal.png"
    table = [("wall", "plaster", 0.6, mapped), ("roof", "roof_tile", 0.35, mapped),
             ("window", "glass", 0.85, "heat_ratio 0.62 0 0 0"), ("frame", "wood", 0.7, "heat_ratio 0.8 0 0 0"),
             ("timber", "wood", 0.8, "heat_ratio 0.15 0 0 0"), ("door", "wood", 0.4, "heat_ratio 0.4 0 0 0"),
             ("stone", "stone", 0.4, "heat_ratio 0.3 0 0 0"), ("chimney", "brick", 0.3, "heat_ratio 0 0.25 0 0"),
             ("flue", "brick", 0.1, "heat_ratio 0 1 0 0")]
    return "# Made by `make assets`. Heat sources: 0 the rooms, 1 the flue.\n" + "".join(
        f"\nnewmtl {name}\nKd {albedo} {albedo} {albedo}\nthermal {template}\n{heat}\n"
        for name, template, albedo, heat in table)
