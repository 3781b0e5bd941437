"""Models that no built-in shape can stand for, as files."""
import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

Point = tuple[float, float]
Corner = tuple[float, float, float]

_AROUND, _ROWS_OF_AN_END = 48, 12


@dataclass(frozen=True)
class Mesh:
    stem: str
    suffix: str
    contents: bytes

    def write_into(self, folder: Path) -> Path:
        """It is named by its contents, so that equal shapes share a model and no other file is written over."""
        path = folder / f"{self.stem}_{hashlib.sha256(self.contents).hexdigest()[:12]}{self.suffix}"
        folder.mkdir(exist_ok=True)
        path.write_bytes(self.contents)
        return path


def capsule(length: float) -> Mesh:
    """1 across and along z, with a straight part of `length`. Its texture lies as the built-in one's."""
    tilts = [math.pi / 2 * row / _ROWS_OF_AN_END for row in range(_ROWS_OF_AN_END + 1)]
    rows = [(-tilt, -length / 2) for tilt in reversed(tilts)] + [(tilt, length / 2) for tilt in tilts]
    lines = []
    for tilt, centre in rows:
        for step in range(_AROUND + 1):
            turn = math.tau * step / _AROUND - math.pi
            x, y, z = math.cos(tilt) * math.cos(turn), math.cos(tilt) * math.sin(turn), math.sin(tilt)
            lines += [f"v {x / 2:.6f} {y / 2:.6f} {z / 2 + centre:.6f}", f"vn {x:.6f} {y:.6f} {z:.6f}",
                      f"vt {step / _AROUND:.6f} {0.5 + (z / 2 + centre) / (length + 1):.6f}"]
    for row in range(len(rows) - 1):
        for first in range(row * (_AROUND + 1) + 1, (row + 1) * (_AROUND + 1)):
            corners = first, first + 1, first + _AROUND + 2, first + _AROUND + 1
            lines.append("f " + " ".join(f"{corner}/{corner}/{corner}" for corner in corners))
    return _obj("capsule", lines)


def prism(outlines: Sequence[Sequence[Point]], height: float) -> Mesh:
    """From z = 0 up. An outline within another is a hole, whichever way each runs."""
    lines = []
    for face in _prism_faces(outlines, height):
        corners = dict.fromkeys(face)  # a trapezoid may be a triangle
        if len(corners) > 2:
            lines += [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in corners]
            lines.append("f " + " ".join(map(str, range(-len(corners), 0))))
    return _obj("polyline", lines)


def _prism_faces(outlines: Sequence[Sequence[Point]], height: float) -> Iterator[list[Corner]]:
    """Cuts the area into trapezoids at each point's y. Each is a closed solid, so the walls need no inside test."""
    edges = [(a, b) if a[1] < b[1] else (b, a) for outline in outlines
             for a, b in zip(outline, [*outline[1:], outline[0]]) if a[1] != b[1]]
    levels = sorted({y for outline in outlines for _, y in outline})
    for low, high in zip(levels, levels[1:]):
        sides = sorted(((_x_at(*edge, low), _x_at(*edge, high)) for edge in edges if edge[0][1] <= low < edge[1][1]),
                       key=sum)
        for left, right in zip(sides[::2], sides[1::2]):
            ring = [(left[0], low), (right[0], low), (right[1], high), (left[1], high)]
            yield [(x, y, height) for x, y in ring]
            yield [(x, y, 0) for x, y in reversed(ring)]
            for a, b in zip(ring, ring[1:] + ring[:1]):
                yield [(*a, 0), (*b, 0), (*b, height), (*a, height)]


def _x_at(start: Point, end: Point, y: float) -> float:
    share = (y - start[1]) / (end[1] - start[1])
    return start[0] * (1 - share) + end[0] * share


def _obj(stem: str, lines: list[str]) -> Mesh:
    return Mesh(stem, ".obj", "\n".join([*lines, ""]).encode())
