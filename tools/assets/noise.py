"""Smooth seeded noise."""
import math
import random


class Noise:
    """Octaves of value noise, mostly within -1..1. The coarsest has features `size` across."""

    PERIOD = 64

    def __init__(self, seed: int, size: float, octaves: int = 1) -> None:
        source = random.Random(seed)
        self._lattice = [[2 * source.random() - 1 for _ in range(self.PERIOD)] for _ in range(self.PERIOD)]
        self._size = size
        self._octaves = octaves

    def __call__(self, x: float, y: float) -> float:
        x, y = x / self._size, y / self._size
        total, weight = 0.0, 1.0
        for _ in range(self._octaves):
            # Each octave is turned, which hides the lattice.
            x, y = 0.8 * x - 0.6 * y + 7.3, 0.6 * x + 0.8 * y + 3.1
            total += weight * self._octave(x, y)
            x, y, weight = 2 * x, 2 * y, 0.5 * weight
        return total

    def _octave(self, x: float, y: float) -> float:
        column, row = math.floor(x), math.floor(y)
        u, v = x - column, y - row
        u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
        column, row = column % self.PERIOD, row % self.PERIOD
        south, north = self._lattice[row - 1], self._lattice[row]
        return ((south[column - 1] * (1 - u) + south[column] * u) * (1 - v)
                + (north[column - 1] * (1 - u) + north[column] * u) * v)
