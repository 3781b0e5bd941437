"""Puts a motor vehicle together. Its materials have only colours: `signature = vehicle` knows them by name."""
from ..model import Model
from ..shapes import placed
from ..vector import Vec
from .body import body
from .kind import Kind
from .skin import Parts
from .wheels import axle

_GREYS = {"glass": 0.04, "tyre": 0.03, "rim": 0.55, "brake": 0.2, "headlamp": 0.7, "tail_lamp": 0.1, "grille": 0.03,
          "plate": 0.75, "trim": 0.04, "chrome": 0.6, "underside": 0.03, "exhaust": 0.15, "cooler": 0.7}


def _wheels(kind: Kind) -> Parts:
    """Those under a chassis are twins."""
    twin = kind.wheel._replace(width=2 * kind.wheel.width)
    return [part for x in kind.axles
            for part in axle(twin if x > kind.hull.length else kind.wheel, x, kind.hull.width - 0.04)]


def _library(kind: Kind, materials: list[str]) -> str:
    colours = {name: (grey,) * 3 for name, grey in _GREYS.items()}
    colours |= {"paint": kind.colour, "cargo": (kind.cargo_grey,) * 3}
    entries = ["newmtl {}\nKd {:g} {:g} {:g}\n".format(name, *colours[name]) for name in materials]
    return "\n".join(["# Made by `make assets`. `signature = vehicle` gives these substance and heat.\n", *entries])


def make_vehicle(kind: Kind) -> tuple[Model, str]:
    """The model, and the text of its .mtl file."""
    model = Model(kind.name, f"{kind.name}.mtl")
    parts = body(kind) + _wheels(kind) + [part for fitting in kind.fittings for part in fitting(kind)]
    for material, shape in parts:
        model.add(material, placed(shape, Vec(kind.length / 2, 0, 0), yaw=180))
    return model, _library(kind, sorted({material for material, _ in parts}))
