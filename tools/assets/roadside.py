"""Rows of poles and fences along the main road, as files of instances."""
import math
from pathlib import Path

from .props import FENCE_LENGTH
from .site_plan import Point, SitePlan, walk


def _write_row(path: Path, road: list[Point], spacing: float, left: float, extent: tuple[float, float]) -> None:
    """`left` is metres from the road's middle, and `extent` the range of x that the row covers."""
    rows = [f"{x - left * math.sin(heading):.2f},{y + left * math.cos(heading):.2f},{math.degrees(heading):.1f}\n"
            for (x, y), heading in walk(road, spacing) if extent[0] <= x <= extent[1]]
    path.write_text("x,y,yaw\n" + "".join(rows), encoding="ascii")


def write_roadside(plan: SitePlan, folder: Path) -> None:
    _write_row(folder / "poles.csv", plan.roads["main"], 34, -4.8, (0, 420))
    _write_row(folder / "fence.csv", plan.roads["main"], FENCE_LENGTH, 6.5, (-70, 24))
