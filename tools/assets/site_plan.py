"""What the demo's scene file says of the valley, so that the maps fit its roads and houses."""
import configparser
import math
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float]


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", " ").split()]


def walk(line: list[Point], spacing: float) -> Iterator[tuple[Point, float]]:
    """Points along a polyline, `spacing` metres apart, with its heading there in radians."""
    along = 0.0
    for (x0, y0), (x1, y1) in zip(line, line[1:]):
        length, heading = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
        while along < length:
            yield (x0 + along * math.cos(heading), y0 + along * math.sin(heading)), heading
            along += spacing
        along -= length


class Vicinity:
    """Tells the distance to the nearest of many points, up to `reach`."""

    def __init__(self, points: list[Point], reach: float) -> None:
        self._reach = reach
        self._cells: dict[Point, list[Point]] = {}
        for x, y in points:
            for cell in ((x // reach + i, y // reach + j) for i in (-1, 0, 1) for j in (-1, 0, 1)):
                self._cells.setdefault(cell, []).append((x, y))

    def __call__(self, x: float, y: float) -> float:
        near = self._cells.get((x // self._reach, y // self._reach), [])
        return min([self._reach] + [math.dist(point, (x, y)) for point in near])


class SitePlan:
    def __init__(self, scene_file: Path) -> None:
        scene = configparser.ConfigParser(inline_comment_prefixes=";")
        scene.read_string(scene_file.read_text(encoding="utf-8"))
        terrain = scene["terrain"]
        self.size = _numbers(terrain["size"])[0]
        self.top = _numbers(terrain["height_range"])[1]
        self.water_level = float(terrain["water_level"])
        self.roads: dict[str, list[Point]] = {}
        houses: list[Point] = []
        for title, keys in scene.items():
            if title.startswith("road "):
                numbers = _numbers(keys["points"])
                self.roads[title.removeprefix("road ")] = list(zip(numbers[::2], numbers[1::2]))
            elif keys.get("class") == "house":
                x, y, _ = _numbers(keys["position"])
                houses.append((x, y))
        self.to_road = Vicinity([point for road in self.roads.values() for point, _ in walk(road, 3)], 20)
        self.to_house = Vicinity(houses, 30)
