"""Values between the rows of a table."""
import math
from collections.abc import Sequence

from ..vector import mix

Row = Sequence[float]


def blend(a: Row, b: Row, share: float) -> list[float]:
    return [mix(first, second, share) for first, second in zip(a, b)]


def look_up(table: Sequence[Row], height: float) -> list[float]:
    """The other columns, linear in the first, which falls. The first and last row hold beyond the table."""
    for above, below in zip(table, table[1:]):
        if height >= below[0]:
            return blend(below[1:], above[1:], min(1.0, (height - below[0]) / (above[0] - below[0])))
    return list(table[-1][1:])


def looped(values: Row, phase: float) -> float:
    """A closed Catmull-Rom spline through values at even steps of the phase, whose period is 1."""
    index, t = divmod(phase * len(values), 1)
    a, b, c, d = (values[(int(index) + offset) % len(values)] for offset in (-1, 0, 1, 2))
    return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))


def wave(phase: float) -> float:
    """A cosine whose period is 1."""
    return math.cos(math.tau * phase)
