"""What the town is made of.

`signature = building` heats what has wall, window, frame, door, roof, chimney or vent in its name.
"""
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Substance(NamedTuple):
    template: str
    albedo: float
    keys: tuple[str, ...] = ()


def brick(albedo: float) -> Substance:
    return Substance("brick", albedo, ("interior_temperature air",))


def plaster(albedo: float) -> Substance:
    return Substance("plaster", albedo, ("interior_temperature air",))


def concrete(albedo: float) -> Substance:
    return Substance("concrete", albedo)


def tiles(albedo: float) -> Substance:
    return Substance("roof_tile", albedo)


def felt(albedo: float) -> Substance:
    """Bitumen on a board, over insulation."""
    return Substance("rubber", albedo, ("back_transfer 1", "unevenness 1.8"))


def painted_sheet(albedo: float) -> Substance:
    return Substance("paint", albedo, ("specular 0.3", "unevenness 0.9"))


def bare_sheet(emissivity: float) -> Substance:
    """Zinc, which emits more as it weathers."""
    return Substance("metal", 0.5, (f"emissivity {emissivity}", "unevenness 1.5"))


_SUBSTANCES = {
    "wall": brick(0.25),
    "window": Substance("glass", 0.1),
    "frame": Substance("plastic", 0.7, ("thickness 0.02",)),
    "door": Substance("wood", 0.15),
    "roller_door": painted_sheet(0.5),
    "roof": tiles(0.15),
    "roof_repair": felt(0.06),
    "roof_ridge": Substance("roof_tile", 0.2, ("thickness 0.04",)),
    "chimney": brick(0.2),
    "vent": Substance("steel", 0.2),
    "plinth": concrete(0.25),
    "sill": Substance("stone", 0.45, ("thickness 0.06",)),
    "balcony": concrete(0.5),
    "eaves": Substance("wood", 0.6),
    "gutter": Substance("plastic", 0.15),
    "coping": bare_sheet(0.5),
    "casing": painted_sheet(0.6),
    "awning": Substance("canvas", 0.3),
    "solar": Substance("glass", 0.03, ("absorptivity_black 0.8", "emissivity 0.85", "back_transfer 8")),
    "zinc": bare_sheet(0.4),
    "iron": Substance("steel", 0.08),
    "pole": Substance("steel", 0.3, ("thickness 0.008", "emissivity 0.85")),
    "paint": painted_sheet(0.2),
    "sign": Substance("paint", 0.5, ("back_transfer 10",)),
    "sign_back": Substance("aluminium", 0.5),
    "plastic": Substance("plastic", 0.08),
    "timber": Substance("wood", 0.2),
    "pale_timber": Substance("wood", 0.35),
    "log": Substance("wood", 0.12, ("thickness 0.12", "back_transfer 0")),
    "concrete": concrete(0.35),
    "paving": concrete(0.3),
    "stone": Substance("stone", 0.3),
    "masonry": brick(0.22),
    "glass": Substance("glass", 0.5),
    "cable": Substance("rubber", 0.05),
    "rubbish": Substance("wood", 0.15, ("unevenness 3",)),
    # These two take the object's heat source 0.
    "lamp": Substance("plastic", 0.6, ("heat_ratio 1 0 0 0",)),
    "housing": Substance("steel", 0.3, ("thickness 0.004", "heat_ratio 0.5 0 0 0")),
    "leaves": Substance("leaves", 0.15),
}


def material_library(names: Iterable[str], finishes: Mapping[str, Substance]) -> str:
    """The text of a .mtl file. `finishes` replace the usual substances."""
    lines = ["# Made by `make assets`."]
    for name in sorted(names):
        template, albedo, keys = finishes.get(name, _SUBSTANCES[name])
        lines += ["", f"newmtl {name}", f"Kd {albedo} {albedo} {albedo}", f"thermal {template}", *keys]
    return "\n".join(lines) + "\n"
