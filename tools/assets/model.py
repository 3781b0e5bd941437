"""Gathers shapes into a model, and writes it as a Wavefront OBJ file with its maps."""
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .atlas import Chart, Painter, facing, pack, paint_atlas, unwrap
from .png import write_png
from .shapes import Shape, area_vector
from .vector import ORIGIN, Vec

_CREASE = math.cos(math.radians(50))


def smooth_normals(shape: Shape) -> list[list[Vec]]:
    """For each corner, the mean by area of the polygons that meet there without a crease."""
    areas = [area_vector(polygon) for polygon in shape]
    meeting = defaultdict(list)
    for polygon, area in zip(shape, areas):
        for point in polygon:
            meeting[point].append(area)

    def normal(point: Vec, own: Vec) -> Vec:
        total = ORIGIN
        for area in meeting[point]:
            if area.unit().dot(own) > _CREASE:
                total = total.plus(area)
        return total.unit()

    return [[normal(point, area.unit()) for point in polygon] for polygon, area in zip(shape, areas)]


def _y_up(vector: Vec) -> Vec:
    return Vec(vector.x, vector.z, -vector.y)


class _Table:
    """One of an OBJ file's numbered lists, without repeats."""

    def __init__(self, keyword: str, decimals: int) -> None:
        self._keyword, self._decimals = keyword, decimals
        self.lines: dict[str, int] = {}

    def number(self, values: Iterable[float]) -> int:
        line = " ".join([self._keyword] + [f"{round(value, self._decimals) or 0:g}" for value in values])
        return self.lines.setdefault(line, len(self.lines) + 1)


class Model:
    """Its materials are those of `library`, a .mtl file that stands beside it."""

    def __init__(self, name: str, library: str, atlas_width: int = 256) -> None:
        self.name, self._library, self._width = name, library, atlas_width
        self._parts: dict[str, list[tuple[Shape, list[Chart]]]] = defaultdict(list)
        self._charts: list[Chart] = []
        self._height = 0

    def add(self, material: str, *shapes: Shape) -> None:
        self._parts[material] += [(shape, []) for shape in shapes]

    def add_painted(self, material: str, shape: Shape, painter: Painter, texels_per_metre: float) -> None:
        charts = unwrap(shape, painter, texels_per_metre)
        self._parts[material].append((shape, charts))
        self._charts += charts
        self._height = pack(self._charts, self._width)

    def write_maps(self, thermal: Path, albedo: Path | None = None) -> None:
        rows = paint_atlas(self._charts, self._width, self._height)
        write_png(thermal, [[paint.heat for paint in row] for row in rows])
        if albedo:
            write_png(albedo, [[[paint.shade] for paint in row] for row in rows])

    def write(self, folder: Path) -> None:
        positions, uvs, normals = _Table("v", 3), _Table("vt", 4), _Table("vn", 2)

        def corner(point: Vec, normal: Vec, chart: Chart | None) -> str:
            column, row = chart.texel(point) if chart else (0, 0)
            uv = uvs.number((column / self._width, 1 - row / self._height)) if chart else ""
            return f"{positions.number(_y_up(point))}/{uv}/{normals.number(_y_up(normal))}"

        faces = []
        for material, parts in self._parts.items():
            faces.append(f"usemtl {material}")
            for shape, charts in parts:
                for polygon, smooth in zip(shape, smooth_normals(shape)):
                    chart = facing(charts, polygon) if charts else None
                    faces.append("f " + " ".join(corner(*pair, chart) for pair in zip(polygon, smooth)))
        lines = ["# Made by `make assets`. Metres, y up, facing +x.", f"mtllib {self._library}",
                 *positions.lines, *uvs.lines, *normals.lines, *faces]
        (folder / f"{self.name}.obj").write_text("\n".join(lines) + "\n", encoding="ascii")
