"""Walls with their windows and doors. Each lies in x = 0 and faces +x, with its middle at y = 0.

A storey is written as a letter of OPENINGS for each of its equal bays, from left to right, and a dot for a blank one.
"""
from collections.abc import Callable
from typing import NamedTuple

from ..shapes import Span, inset, prism
from ..vector import Vec, steps
from .site import Site
from .solids import about, band, block, middles, panel

_RECESS = 0.14
_FRAME = 0.07
_NARROWEST_PIER = 0.35


class Opening(NamedTuple):
    width: float  # Or what its bay allows.
    z: Span  # Above the floor.
    material: str
    panes: int = 1
    fittings: tuple[Callable[[Site, Span, Span], None], ...] = ()  # Each is given the opening's y and z.


def _sill(site: Site, y: Span, z: Span) -> None:
    site.add("sill", block((0, 0.06), y, (z[0] - 0.07, z[0]), "back left right bottom"))


def _steps(site: Site, y: Span, z: Span) -> None:
    site.add("plinth", block((0, 0.9), inset(y, -0.3), (-0.8, -0.02), "back bottom"),
             block((0.9, 1.2), inset(y, -0.3), (-0.8, -0.17), "back bottom"))


def _hood(site: Site, y: Span, z: Span) -> None:
    site.add("balcony", block((0, 1), inset(y, -0.35), about(0.12, z[1] + 0.2), "back"))


def _balcony(site: Site, y: Span, z: Span) -> None:
    x, y = (0, 1.3), inset(y, -0.4)
    site.add("balcony", block(x, y, (-0.16, 0), "back"))
    site.add("casing", block(x, y, (0.08, 1.05), "back top bottom"))


def _air_conditioner(site: Site, y: Span, z: Span) -> None:
    site.add("casing", block((0, 0.32), (y[0], y[0] + 0.8), (0.15, 0.7), "back front"))
    site.add("vent", [panel(0.32, (y[0], y[0] + 0.8), (0.15, 0.7))])


def _shop_sign(site: Site, y: Span, z: Span) -> None:
    site.add("sign", block((0, 0.15), y, (z[1] + 0.08, z[1] + 0.55), "back"))


def _awning(site: Site, y: Span, z: Span) -> None:
    outline = [(0, z[1] + 0.45), (1.4, z[1] - 0.1), (1.4, z[1] - 0.3)]
    site.add("awning", [[Vec(x0, y[1], z0), Vec(x0, y[0], z0), Vec(x1, y[0], z1), Vec(x1, y[1], z1)]
                        for (x0, z0), (x1, z1) in zip(outline, outline[1:])])


def _slats(site: Site, y: Span, z: Span) -> None:
    for height in steps(*z, round(z[1] / 0.55))[1:-1]:
        outline = [(-_RECESS, height - 0.03), (0.03 - _RECESS, height), (-_RECESS, height + 0.03)]
        site.add("roller_door", prism(outline, inset(y, _FRAME))[1:3])


OPENINGS = {
    "w": Opening(1.2, (0.9, 2.2), "window", 2, (_sill,)),
    "W": Opening(2.1, (0.8, 2.2), "window", 3, (_sill,)),
    "s": Opening(0.65, (1.35, 2.2), "window", 1, (_sill,)),
    "t": Opening(1.1, (0.7, 2.45), "window", 2, (_sill,)),  # Tall.
    "a": Opening(1.3, (0.9, 2.2), "window", 2, (_sill, _air_conditioner)),
    "r": Opening(9, (0.95, 2.7), "window", 3, (_sill,)),  # A ribbon.
    "c": Opening(3.5, (3.8, 4.9), "window", 4),  # A clerestory.
    "o": Opening(1.1, (0.25, 1.15), "window", 2),  # A dormer's.
    "F": Opening(2, (0.05, 2.2), "window", 2),  # French.
    "B": Opening(2.1, (0.05, 2.2), "window", 2, (_balcony,)),
    "S": Opening(9, (0.4, 2.6), "window", 2, (_shop_sign,)),
    "A": Opening(9, (0.4, 2.6), "window", 2, (_awning,)),
    "d": Opening(1, (0, 2.15), "door", 1, (_steps,)),
    "D": Opening(1.05, (0, 2.15), "door", 1, (_steps, _hood)),
    "E": Opening(2, (0, 2.3), "window", 2, (_steps, _hood)),  # A glazed entrance.
    "G": Opening(2.5, (0, 2.15), "roller_door", 1, (_slats,)),
    "R": Opening(4, (0, 4.3), "roller_door", 1, (_slats,)),
}


def _add_opening(site: Site, opening: Opening, y: Span, splayed: bool) -> None:
    z = opening.z
    mouth, leaf = panel(0, y, z), panel(-_RECESS, inset(y, _FRAME), inset(z, _FRAME))
    if splayed:
        site.add("frame", band(mouth, leaf))
    else:
        rebate = panel(-_RECESS, y, z)
        site.add("wall", band(mouth, rebate))
        site.add("frame", band(rebate, leaf))
    site.add(opening.material, [leaf])
    for mullion in steps(*y, opening.panes)[1:-1]:
        site.add("frame", [panel(0.04 - _RECESS, about(_FRAME, mullion), inset(z, _FRAME / 2))])
    for fit in opening.fittings:
        fit(site, y, z)


def add_storey(site: Site, width: float, height: float, bays: str, splayed: bool = False) -> None:
    """A `splayed` frame is its own reveal, which saves a third of a window's triangles."""
    holes = [(OPENINGS[letter], about(min(OPENINGS[letter].width, width / len(bays) - _NARROWEST_PIER), middle))
             for letter, middle in zip(bays, middles(width, len(bays))) if letter != "."]
    edges = [-width / 2, *(edge for _, y in holes for edge in y), width / 2]
    # Bands across the whole wall would take fewer triangles, but such long ones smear the sills' shelter along them.
    masonry = [(pier, (0.0, height)) for pier in zip(edges[::2], edges[1::2])]
    for opening, y in holes:
        masonry += [(y, (0, opening.z[0])), (y, (opening.z[1], height))]
        _add_opening(site, opening, y, splayed)
    site.add("wall", [panel(0, y, z) for y, z in masonry if z[1] > z[0]])
