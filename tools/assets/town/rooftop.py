"""What stands on flat roofs. Much of it has the size and outline of a car or a person, seen from above."""
from collections.abc import Callable

from ..shapes import rectangle
from ..vector import Vec
from .site import Site
from .solids import about, band, bar, block, middles, panel, turned

PLOT = 3.8  # Each thing fits a square of this side.


def _fan(site: Site, radius: float) -> None:
    site.add("vent", turned([(0, radius), (0.1, radius)]))


def _air_conditioners(site: Site) -> None:
    for y in middles(3.3, 3):
        site.add("casing", block(about(0.8), about(0.8, y), (0, 0.9)))
        _fan(site.at(y=y, z=0.9), 0.32)


def _chiller(site: Site) -> None:
    site.add("casing", block(about(3.7), about(1.7), (0, 1.4)))
    for x in middles(2.4, 2):
        _fan(site.at(x=x + 0.5, z=1.4), 0.5)


def _air_handler(site: Site) -> None:
    site.add("zinc", block(about(1.5), (-1.8, 0.6), (0, 1.3)), block(about(0.7), (0.6, 1.8), (0, 0.7), "bottom right"))
    site.add("vent", block((0.75, 1.05), (-1.5, -0.5), (0.5, 1.1), "back"))


def _cowls(site: Site) -> None:
    site.at(x=-0.9, y=0.5).add("vent", turned([(0, 0.16), (0.6, 0.16), (0.6, 0.32), (0.8, 0.12)], 6))
    site.at(x=1, y=-0.8).add("vent", turned([(0, 0.08), (0.9, 0.08)], 5))


def _flue(site: Site) -> None:
    site.add("chimney", block(about(0.7), about(1.6), (0, 1.3), "top bottom"))
    site.add("concrete", block(about(0.9), about(1.8), (1.3, 1.4), ""))


def _skylight(site: Site) -> None:
    kerb, crest = rectangle(about(3), about(1.5), 0.3), rectangle(about(2.2), about(0.6), 0.6)
    site.add("frame", block(about(3), about(1.5), (0, 0.3), "top bottom"))
    site.add("window", band(kerb, crest), [crest])


def _stair_head(site: Site) -> None:
    site.add("wall", block(about(3.4), about(2.6), (0, 2.4), "top bottom"))
    site.add("roof", block(about(3.7), about(2.9), (2.4, 2.55), ""))
    site.add("door", block((1.7, 1.75), about(0.9), (0, 2.05), "back bottom"))


def _solar_panels(site: Site) -> None:
    for x in middles(3.8, 2):
        face = [point._replace(x=x + 0.6 - 2 * (point.z - 0.2)) for point in panel(0, about(3.5), (0.2, 0.8))]
        site.add("solar", [face])
        for corner in face[2:]:
            site.add("zinc", bar(corner._replace(z=0), corner, 0.03, 3))


def _water_tank(site: Site) -> None:
    site.add_smooth("plastic", turned([(0, 0.75), (1.5, 0.75), (1.75, 0.25)], 10))
    site.add("zinc", bar(Vec(0.7, 0, 0.2), Vec(1.8, 0, 0.1), 0.05))


EQUIPMENT: dict[str, Callable[[Site], None]] = {
    "a": _air_conditioners, "C": _chiller, "H": _air_handler, "v": _cowls, "c": _flue, "s": _skylight,
    "S": _stair_head, "p": _solar_panels, "t": _water_tank,
}
