"""Texture coordinates and maps. A painted part is unwrapped as the six sides of the box around it."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .png import Pixel
from .shapes import Polygon, Shape, area_vector
from .vector import Vec, mix


class Paint(NamedTuple):
    heat: Pixel  # the ratios of heat source 0, or of 0 to 2
    shade: float = 1  # the albedo, in sRGB


# Takes a point on the box around a part, and the direction that this side of the box faces.
Painter = Callable[[Vec, Vec], Paint]

_SIDES = [Vec(1, 0, 0), Vec(-1, 0, 0), Vec(0, 1, 0), Vec(0, -1, 0), Vec(0, 0, 1), Vec(0, 0, -1)]
_BLOCK = 4  # texels; no BC1 block lies in two charts
_GUTTER = 3  # texels around a chart, for the filter


@dataclass
class Chart:
    """One side of a box, and its place in the atlas."""
    painter: Painter
    side: Vec
    low: Vec
    high: Vec
    axes: list[int]  # those of the model that run right and down
    size: list[int]
    corner: tuple[int, int] = (0, 0)

    def texel(self, point: Vec) -> list[float]:
        return [corner + mix(_GUTTER, size - _GUTTER, (point[a] - self.low[a]) / (self.high[a] - self.low[a]))
                for a, size, corner in zip(self.axes, self.size, self.corner)]

    def paint(self, column: int, row: int) -> Paint:
        point = list(self.high if sum(self.side) > 0 else self.low)
        for a, size, texel in zip(self.axes, self.size, (column, row)):
            point[a] = mix(self.low[a], self.high[a], (texel + 0.5 - _GUTTER) / (size - 2 * _GUTTER))
        return self.painter(Vec(*point), self.side)


def unwrap(shape: Shape, painter: Painter, texels_per_metre: float) -> list[Chart]:
    points = [point for polygon in shape for point in polygon]
    low, high = (Vec(*(pick(point[a] for point in points) for a in range(3))) for pick in (min, max))
    charts = []
    for side in _SIDES:
        axes = [a for a in range(3) if not side[a]]
        size = [_BLOCK * (2 + round((high[a] - low[a]) * texels_per_metre / _BLOCK)) for a in axes]
        charts.append(Chart(painter, side, low, high, axes, size))
    return charts


def facing(charts: Sequence[Chart], polygon: Polygon) -> Chart:
    normal = area_vector(polygon).unit()
    return max(charts, key=lambda chart: round(chart.side.dot(normal), 3))


def pack(charts: Sequence[Chart], width: int) -> int:
    """Sets the charts on shelves, tallest first, and returns the height that they take."""
    left = top = bottom = 0
    for chart in sorted(charts, key=lambda chart: -chart.size[1]):
        if left + chart.size[0] > width:
            left, top = 0, bottom
        chart.corner = (left, top)
        left, bottom = left + chart.size[0], max(bottom, top + chart.size[1])
    return bottom


def paint_atlas(charts: Sequence[Chart], width: int, height: int) -> list[list[Paint]]:
    rows = [[charts[0].paint(0, 0)] * width for _ in range(height)]
    for chart in charts:
        (left, top), (columns, count) = chart.corner, chart.size
        for row in range(count):
            rows[top + row][left:left + columns] = [chart.paint(column, row) for column in range(columns)]
    return rows
