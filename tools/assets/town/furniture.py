"""What stands on pavements and in yards, facing +x."""
import random
from collections.abc import Callable

from ..shapes import Shape, Span, lathe, prism, rectangle
from ..vector import Vec, steps
from .site import Site
from .solids import about, band, bar, block, middles, panel, post, turned, upright


def _tub(foot: tuple[Span, Span], mouth: tuple[Span, Span], z: Span) -> Shape:
    return band(rectangle(*foot, z[0]), rectangle(*mouth, z[1]))


def _bollard(site: Site) -> None:
    site.add_smooth("stone", turned([(-0.3, 0.14), (0.85, 0.12), (0.97, 0.06)]))


def _litter_bin(site: Site) -> None:
    site.add_smooth("iron", turned([(-0.3, 0.24), (0.8, 0.27)]), turned([(0.95, 0.28), (1.1, 0.14)]))
    site.add("iron", *(upright(0, y, (0.8, 0.97), 0.03) for y in about(0.48)))


def _wheeled_bin(site: Site, depth: float, width: float, height: float, material: str) -> None:
    site.add(material, _tub((about(0.75 * depth), about(0.8 * width)), (about(depth), about(width)), (0.04, height)))
    site.add("plastic", block(about(depth + 0.06), about(width + 0.04), (height, height + 0.07), ""))
    for y in about(0.9 * width):
        site.add("cable", lathe(Vec(-0.35 * depth, y, 0.11), Vec(0, 1, 0), [(-0.03, 0.11), (0.03, 0.11)], 6))


def _wheelie_bin(site: Site) -> None:
    _wheeled_bin(site, 0.68, 0.56, 1, "plastic")


def _bulk_bin(site: Site) -> None:
    _wheeled_bin(site, 1, 1.3, 1.25, "zinc")


def _skip(site: Site) -> None:
    x, y = about(3.6), about(1.75)
    site.add("iron", _tub((about(2.1), about(1.6)), (x, y), (-0.05, 1.2)))
    source = random.Random(1)
    heap = [[Vec(along, across, source.uniform(0.95, 1.35)) for across in steps(*about(1.6), 3)]
            for along in steps(*about(3.2), 5)]
    site.add("rubbish", [triangle for near, far in zip(heap, heap[1:]) for quad in band(near, far)[:-1]
                         for triangle in (quad[2::-1], [quad[0], quad[3], quad[2]])])


def _container(site: Site) -> None:
    """Twenty feet long, with its doors at the front."""
    x, y, z = about(6.06), about(2.44), (-0.05, 2.59)
    site.add("paint", block(x, y, z, "bottom left right"))
    folds = [(along, y[1] - 0.05 * (index % 2)) for index, along in enumerate(steps(*x, 24))]
    low, high = ([Vec(along, across, height) for along, across in reversed(folds)] for height in z)
    for yaw in (0, 180):
        site.at(yaw=yaw).add("paint", band(low, high)[:-1])
    site.add("zinc", *(upright(x[1] + 0.04, rod, z, 0.025, 3) for rod in middles(2, 4)))


def _cabinet(site: Site) -> None:
    site.add("concrete", block(about(0.5), about(0.95), (-0.3, 0.15)))
    site.add("housing", block(about(0.4), about(0.85), (0.15, 1.5), "top bottom"))
    site.add("paint", block(about(0.48), about(0.93), (1.5, 1.56), ""))
    site.add("lamp", block((0.2, 0.22), about(0.55), (1.15, 1.38), "back"))


def _ticket_machine(site: Site) -> None:
    site.add("iron", block(about(0.25), about(0.3), (-0.3, 0.6), "top bottom"))
    site.add("housing", prism([(-0.17, 0.6), (0.17, 0.6), (0.17, 1.55), (-0.17, 1.75)], about(0.45)))
    site.add("lamp", block((0.17, 0.19), about(0.25), (1.25, 1.45), "back"))


def _post_box(site: Site) -> None:
    site.add_smooth("iron", turned([(-0.3, 0.27), (0.25, 0.27), (0.28, 0.24), (1.35, 0.24), (1.38, 0.29), (1.55, 0.1)]))
    site.add("plastic", block((0.2, 0.27), about(0.24), (1.15, 1.21), "back"))


def _hydrant(site: Site) -> None:
    site.add_smooth("iron", turned([(-0.3, 0.1), (0.6, 0.1), (0.62, 0.14), (0.78, 0.04)]),
                    lathe(Vec(0, 0, 0.48), Vec(0, 1, 0), [(-0.19, 0.055), (0.19, 0.055)], 6))


def _advertising_column(site: Site) -> None:
    site.add_smooth("concrete", turned([(-0.3, 0.55), (2.5, 0.55)], 10)[:-1])
    site.add_smooth("paint", turned([(2.5, 0.55), (2.55, 0.7), (2.95, 0.05)], 10))


def _planter(site: Site) -> None:
    site.add("concrete", _tub((about(0.6), about(1.5)), (about(0.8), about(1.7)), (-0.3, 0.55)))
    site.add("rubbish", [rectangle(about(0.78), about(1.68), 0.48)])


def _bench(site: Site) -> None:
    """Its seat is 0.45 m high, and centred on the origin."""
    for x in middles(0.46, 3):
        site.add("timber", block(about(0.13, x), about(1.8), (0.41, 0.45), ""))
    for z in (0.58, 0.75):
        site.add("timber", block((-0.28, -0.24), about(1.8), (z, z + 0.12), ""))
    for y in about(1.5):
        site.add("iron", upright(0.19, y, (-0.2, 0.41), 0.03), upright(-0.3, y, (-0.2, 0.87), 0.03),
                 bar(Vec(-0.3, y, 0.38), Vec(0.2, y, 0.38), 0.03))


def _bus_shelter(site: Site) -> None:
    x, y = about(1.4), about(4)
    for foot in rectangle(x, y, 0):
        site.at(*foot).add("pole", post(2.3, 0.05)[:-1])
    site.add("casing", block((-0.8, 0.95), about(4.2), (2.3, 2.42), ""))
    site.add("glass", [panel(x[0], about(1.26, middle), (0.2, 2.15)) for middle in middles(3.9, 3)])
    site.add("housing", block(about(1.2), about(0.14, y[0]), (0.25, 2.1), ""))
    site.add("timber", block((-0.62, -0.25), about(2.2, 0.5), (0.4, 0.45), ""))


FURNITURE: dict[str, Callable[[Site], None]] = {
    "bollard": _bollard, "litter_bin": _litter_bin, "wheelie_bin": _wheelie_bin, "bulk_bin": _bulk_bin, "skip": _skip,
    "container": _container, "cabinet": _cabinet, "ticket_machine": _ticket_machine, "post_box": _post_box,
    "hydrant": _hydrant, "advertising_column": _advertising_column, "planter": _planter, "bench": _bench,
    "bus_shelter": _bus_shelter,
}
