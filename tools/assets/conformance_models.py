"""The models and the table of copies of the conformance set."""
import base64
import json
import math
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

from .shapes import Shape, lathe
from .vector import ORIGIN, Vec

_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_REPEAT, _CLAMP, _MIRROR = 10497, 33071, 33648


def _line(keyword: str, values: Iterable[float], separator: str = " ") -> str:
    return keyword + separator.join(f"{round(value, 3) or 0:g}" for value in values)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("\n".join(lines) + "\n", encoding="ascii")


def _write_obj(path: Path, about: str, lines: Iterable[str]) -> None:
    _write_lines(path, [f"# Made by `make assets`. {about}", *lines])


def _bent() -> list[str]:
    return [*(_line("v ", (x / 2, y / 2, 0)) for x, y in _CORNERS),
            *(_line("vn ", Vec(x, 0.4 * y, 0.3 + 0.7 * x).unit()) for x, y in _CORNERS), "f 1//1 2//2 3//3 4//4"]


def _slats() -> list[str]:
    lines = []
    for slat in range(8):
        width, left = 0.01 * 1.4 ** slat, slat / 8 - 0.5
        lines += [_line("v ", (left + width * (x > 0), y / 2, 0, *[float(x > 0)] * 3)) for x, y in _CORNERS]
        lines.append("f -4 -3 -2 -1")
    return lines


def _tree() -> list[str]:
    up = Vec(0, 0, 1)
    parts: dict[str, Shape] = {"bark": lathe(ORIGIN, up, [(0, 0.5), (4, 0.4)], 4),
                               "crown": lathe(ORIGIN, up, [(3, 1.5), (5, 3.5), (8, 3.5), (11, 1)], 6)}
    points = list(dict.fromkeys(point for shape in parts.values() for polygon in shape for point in polygon))
    lines = [_line("v ", (point.x, point.z, -point.y)) for point in points]
    for material, shape in parts.items():
        lines += [f"usemtl {material}", *(_line("f ", (points.index(p) + 1 for p in polygon)) for polygon in shape)]
    return lines


def _write_wraps(path: Path) -> None:
    """Three squares in a row, facing up, with texture coordinates from -1 to 2 and vertex colours."""
    wraps = [(_CLAMP, _MIRROR), (_MIRROR, _REPEAT), (_REPEAT, _CLAMP)]
    corners = [_CORNERS[i] for i in (0, 1, 2, 0, 2, 3)]
    tables: dict[str, Sequence[Sequence[float]]] = {
        "POSITION": [(2 * x, 0, -2 * y) for x, y in corners],
        "TEXCOORD_0": [(0.5 + 1.5 * x, 0.5 - 1.5 * y) for x, y in corners],
        "COLOR_0": [[0.625 + 0.25 * x + 0.125 * y] * 3 for x, y in corners]}
    data = b""
    accessors: list[dict[str, object]] = []
    for rows in tables.values():
        accessors.append({"bufferView": len(accessors), "componentType": 5126, "count": len(rows),
                          "type": f"VEC{len(rows[0])}", "min": list(map(min, zip(*rows))),
                          "max": list(map(max, zip(*rows)))})
        data += b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
    sizes = [4 * len(rows) * len(rows[0]) for rows in tables.values()]
    squares = range(len(wraps))
    document = {
        "asset": {"version": "2.0", "generator": "Bolo's tools/assets"},
        "scene": 0,
        "scenes": [{"nodes": list(squares)}],
        "nodes": [{"mesh": i, "translation": [5 * i - 5, 0, 0]} for i in squares],
        "meshes": [{"primitives": [{"attributes": {name: k for k, name in enumerate(tables)}, "material": i}]}
                   for i in squares],
        "materials": [{"name": f"square_{i}", "pbrMetallicRoughness": {
            "baseColorTexture": {"index": i}, "baseColorFactor": [1, 0.9, 0.5, 1]}} for i in squares],
        "textures": [{"source": 0, "sampler": i} for i in squares],
        "samplers": [{"wrapS": across, "wrapT": down} for across, down in wraps],
        "images": [{"uri": "quilt.png"}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteOffset": sum(sizes[:i]), "byteLength": size}
                        for i, size in enumerate(sizes)],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode("ascii")}]}
    _write_lines(path, [json.dumps(document)])


def _copies() -> list[str]:
    """A spiral of 300, more than a byte can count, whose first few are large. Every fourth is mirrored."""
    lines = ["x,y,z,roll,pitch,yaw,scale"]
    for i in range(300):
        turn, radius = 2.4 * i, 0.9 * math.sqrt(i) if i < 6 else 2.4 + math.sqrt(i) / 6
        scale = (1.4 - i / 8 if i < 6 else 0.3) * (-1 if i % 4 == 3 else 1)
        lines.append(_line("", (radius * math.cos(turn), radius * math.sin(turn), i % 3 / 4, 17 * i % 20, 29 * i % 30,
                                47 * i % 360, scale), ","))
    return lines


def write_conformance_models(folder: Path) -> None:
    _write_obj(folder / "bent.obj", "A unit square, facing +z, whose normals in the west lean past its plane.", _bent())
    _write_obj(folder / "slats.obj", "Eight slats in a unit square, facing +z, each from black to white.", _slats())
    _write_obj(folder / "tree.obj", "A tree of 11 m with a solid crown, y up.", _tree())
    _write_wraps(folder / "wraps.gltf")
    _write_lines(folder / "copies.csv", _copies())
