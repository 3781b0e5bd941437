"""Walls and fences, in pieces that are centred on the origin and are set end to end along x."""
import random
from collections.abc import Callable

from ..shapes import Shape, Span
from ..vector import Vec, steps
from .site import Site
from .solids import about, band, bar, block, middles, panel, post, upright

PIECE = 5
BOUNDARY = 20  # The length of a piece between two gardens.


def _posts(site: Site, count: int = 2) -> list[Site]:
    return [site.at(x=x) for x in middles(PIECE, count)]


def _rail(z: float, radius: float, y: float = 0) -> Shape:
    return bar(Vec(-PIECE / 2, y, z), Vec(PIECE / 2, y, z), radius)


def _add_strip(site: Site, material: str, x: Span, z: Span) -> None:
    """A single sheet, which faces +y."""
    site.at(yaw=90).add(material, [panel(0, (-x[1], -x[0]), z)])


def _garden_wall(site: Site) -> None:
    site.add("masonry", block(about(PIECE), about(0.24), (-0.4, 0.9), "top bottom"),
             block(about(0.4), about(0.4), (-0.4, 1.2), "top bottom"))
    site.add("concrete", block(about(PIECE), about(0.32), (0.9, 0.97), ""),
             block(about(0.48), about(0.48), (1.2, 1.28), ""))


def _board_fence(site: Site) -> None:
    source = random.Random(1)
    for x in middles(PIECE, 25):
        _add_strip(site, source.choice(("timber", "timber", "pale_timber")), about(0.18, x),
                   (0.03, source.uniform(1.56, 1.62)))
    site.add("timber", _rail(0.35, 0.04, -0.045), _rail(1.3, 0.04, -0.045))
    for foot in _posts(site):
        foot.at(y=-0.09).add("concrete", post(1.65, 0.07))


def _boundary_fence(site: Site) -> None:
    source = random.Random(2)
    for x in middles(BOUNDARY, 10):
        _add_strip(site, source.choice(("timber", "pale_timber")), about(1.9, x), (0, source.uniform(1.6, 1.7)))
        site.at(x=x - 0.95).add("log", post(1.75, 0.07))


def _driveway(site: Site) -> None:
    """Takes the place of a piece, with its gateposts at the front. A car fits on it."""
    x, y = about(5.4), about(3)
    site.add("paving", block(x, y, (-0.2, 0.03)))
    for side in about(3.5):
        site.add("masonry", block((x[1] - 0.45, x[1]), about(0.45, side), (-0.3, 1.5), "top bottom"))
        site.add("concrete", block((x[1] - 0.5, x[1] + 0.05), about(0.55, side), (1.5, 1.58), ""))


def _add_bars(site: Site, material: str, height: float, count: int) -> None:
    site.add(material, _rail(0.15, 0.025), _rail(height - 0.1, 0.025),
             *(upright(x, 0, (0.15, height - 0.1), 0.013, 3) for x in middles(PIECE, count)))
    for foot in _posts(site):
        foot.add(material, post(height, 0.045))


def _railing(site: Site) -> None:
    _add_bars(site, "iron", 1.15, 24)


def _bar_fence(site: Site) -> None:
    _add_bars(site, "pole", 2.1, 28)


def _field_fence(site: Site) -> None:
    site.add("pale_timber", _rail(0.55, 0.045, 0.08), _rail(1.05, 0.045, 0.08))
    for foot in _posts(site):
        foot.add("log", post(1.25, 0.07, 5))


def _guard_rail(site: Site) -> None:
    """Its beam faces +y."""
    profile = list(zip((0.06, 0.14, 0.07, 0.14, 0.06), steps(0.44, 0.76, 4)))
    start, end = ([Vec(x, y, z) for y, z in profile] for x in about(PIECE))
    site.add("zinc", band(start, end)[:-1])
    for foot in _posts(site):
        foot.add("pole", post(0.72, 0.06))


BARRIERS: dict[str, Callable[[Site], None]] = {
    "garden_wall": _garden_wall, "board_fence": _board_fence, "railing": _railing, "bar_fence": _bar_fence,
    "field_fence": _field_fence, "guard_rail": _guard_rail, "boundary_fence": _boundary_fence,
    "driveway": _driveway,
}
