"""What sets one kind of motor vehicle apart from another."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .fascias import Fascia
from .hull import Hull
from .skin import Outline, Parts
from .wheels import Wheel

Colour = tuple[float, float, float]
Fitting = Callable[["Kind"], Parts]


@dataclass(frozen=True)
class Kind:
    """Places along it are metres behind the nose."""
    name: str
    colour: Colour
    hull: Hull
    wheel: Wheel
    axles: Sequence[float]
    nose: Fascia
    tail: Fascia
    windows: Outline  # All of a side's, as one convex outline, which the cabin's own edges trim.
    pillars: Sequence[float]
    shut_lines: Sequence[float]  # The edges of its doors.
    fittings: Sequence[Fitting]
    cladding: bool = False  # Black plastic along the sills and round the arches.
    sunroof: Outline = ()
    bed: Outline = ()  # From above.
    entrances: Sequence[Outline] = ()  # Glazed doors, on the right only.
    overhang: float = 0  # How far a chassis runs on behind the hull.
    cargo_grey: float = 0.05  # The albedo of its bed, box or tub.

    @property
    def length(self) -> float:
        return self.hull.length + self.overhang
