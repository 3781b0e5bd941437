"""Points in metres, with x forward or east and z up, and the few curves that shapes and maps are drawn with."""
import math
from typing import NamedTuple


class Vec(NamedTuple):
    x: float
    y: float
    z: float

    def plus(self, other: "Vec", factor: float = 1) -> "Vec":
        return Vec(self.x + other.x * factor, self.y + other.y * factor, self.z + other.z * factor)

    def minus(self, other: "Vec") -> "Vec":
        return self.plus(other, -1)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def unit(self) -> "Vec":
        return ORIGIN.plus(self, 1 / (math.hypot(*self) or 1))


ORIGIN = Vec(0, 0, 0)


def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


def ramp(start: float, end: float, value: float) -> float:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the smaller."""
    share = min(1.0, max(0.0, (value - start) / (end - start)))
    return share * share * (3 - 2 * share)


def bell(offset: float, width: float) -> float:
    """1 without an offset, and 1/e at `width`."""
    return math.exp(-(offset / width) ** 2)


def glow(point: Vec, centre: Vec, width: float) -> float:
    return bell(math.dist(point, centre), width)


def stripes(value: float, period: float, width: float) -> float:
    """A bell at every multiple of `period`."""
    return bell(math.remainder(value, period), width)


def steps(first: float, last: float, count: int) -> list[float]:
    """`count` even steps, so one more value."""
    return [mix(first, last, i / count) for i in range(count + 1)]
