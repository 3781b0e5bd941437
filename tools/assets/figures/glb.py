"""Writes a skinned, animated figure as binary glTF 2."""
import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..vector import ORIGIN, Vec, steps
from .mesh import Mesh, Vertex, Weights, corner_normals, material_of
from .rotation import Rotation
from .skeleton import ROOT, Loop, Skeleton

Json = dict[str, Any]
Colour = tuple[float, float, float]  # linear
Corners = list[tuple[Vertex, Vec]]  # three for each triangle, with their normals

COMPONENT_TYPES = {"B": 5121, "h": 5122, "H": 5123, "f": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
JOINTS_PER_VERTEX = 4
NO_TURN = (0, 0, 0, 32767)


class Figure(NamedTuple):
    mesh: Mesh
    colours: dict[str, Colour]
    skeleton: Skeleton
    loops: dict[str, Loop]


def _y_up(point: Vec) -> tuple[float, ...]:
    """Rounded, so that the last bits of a platform's sines do not show in the file."""
    return tuple(round(value * 2 ** 14) / 2 ** 14 for value in (point.x, point.z, -point.y))


def _quaternions(rotations: Sequence[Rotation]) -> list[tuple[int, ...]]:
    """As signed shorts, each on the side of the one before."""
    keys: list[tuple[int, ...]] = [NO_TURN]
    for (x, y, z), w in rotations:
        key = x, z, -y, w
        sign = -1 if sum(a * b for a, b in zip(key, keys[-1])) < 0 else 1
        keys.append(tuple(round(sign * value * NO_TURN[3]) for value in key))
    return keys[1:]


def _influences(weights: Weights, joints: list[str]) -> tuple[list[int], list[int]]:
    """The heaviest joints, and weights that add up to 255."""
    heaviest = sorted(weights, key=lambda joint: -round(weights[joint], 6))[:JOINTS_PER_VERTEX]
    total = sum(weights[joint] for joint in heaviest)
    shares = [round(round(255 * weights[joint] / total, 6)) for joint in heaviest]
    shares[0] += 255 - sum(shares)
    padding = [0] * (JOINTS_PER_VERTEX - len(heaviest))
    return [joints.index(joint) if share else 0 for joint, share in zip(heaviest, shares)] + padding, shares + padding


class _Buffer:
    """The binary chunk, with one view for each kind of element. Equal arrays are stored once."""

    def __init__(self) -> None:
        self.accessors: list[Json] = []
        self._views: dict[tuple[int, int], bytearray] = {}
        self._known: dict[tuple[int, str, bytes], int] = {}

    def add(self, code: str, rows: Sequence[Sequence[float]], target: int = 0, **extra: Any) -> int:
        """The index of an accessor to the rows, which are packed as that `struct` code."""
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        data = b"".join(layout.pack(*row) for row in rows)
        key = target, layout.format, data
        if key not in self._known:
            view = target, layout.size
            stored = self._views.setdefault(view, bytearray())
            self._known[key] = len(self.accessors)
            self.accessors.append({"bufferView": list(self._views).index(view), "byteOffset": len(stored),
                                   "componentType": COMPONENT_TYPES[code], "count": len(rows),
                                   "type": ELEMENT_TYPES[len(rows[0])], **extra})
            stored += data
        return self._known[key]

    def add_bounded(self, rows: Sequence[Sequence[float]], target: int = 0) -> int:
        return self.add("f", rows, target, min=list(map(min, zip(*rows))), max=list(map(max, zip(*rows))))

    def packed(self) -> tuple[list[Json], bytes]:
        views, chunk = [], b""
        for (target, stride), data in self._views.items():
            views.append({"buffer": 0, "byteOffset": len(chunk), "byteLength": len(data),
                          **({"target": target} if target else {}),
                          **({"byteStride": stride} if target == VERTEX_BUFFER else {})})
            chunk += data + bytes(-len(data) % 4)
        return views, chunk


def _primitive(buffer: _Buffer, corners: Corners, joints: list[str]) -> Json:
    index = {corner: number for number, corner in enumerate(dict.fromkeys(corners))}
    bones, weights = zip(*(_influences(vertex.weights, joints) for vertex, _ in index))
    positions = [_y_up(vertex.position) for vertex, _ in index]
    return {"attributes": {"POSITION": buffer.add_bounded(positions, VERTEX_BUFFER),
                           "NORMAL": buffer.add("f", [_y_up(normal) for _, normal in index], VERTEX_BUFFER),
                           "JOINTS_0": buffer.add("B", bones, VERTEX_BUFFER),
                           "WEIGHTS_0": buffer.add("B", weights, VERTEX_BUFFER, normalized=True)},
            "indices": buffer.add("H", [[index[corner]] for corner in corners], INDEX_BUFFER)}


def _animation(buffer: _Buffer, loop: Loop, joints: list[str]) -> Json:
    poses = loop.poses + loop.poses[:1]
    times = buffer.add_bounded([[round(time * 4096) / 4096] for time in steps(0, loop.seconds, len(loop.poses))])
    outputs = {(ROOT, "translation"): buffer.add("f", [_y_up(pose.root) for pose in poses])}
    for joint in joints:
        keys = _quaternions([pose.turns[joint] for pose in poses])
        if set(keys) != {NO_TURN}:
            outputs[joint, "rotation"] = buffer.add("h", keys, normalized=True)
    return {"samplers": [{"input": times, "output": output} for output in outputs.values()],
            "channels": [{"sampler": sampler, "target": {"node": joints.index(joint), "path": path}}
                         for sampler, (joint, path) in enumerate(outputs)]}


def _node(skeleton: Skeleton, name: str) -> Json:
    parent, position = skeleton[name]
    children = [index for index, joint in enumerate(skeleton.values()) if joint.parent == name]
    origin = _y_up(skeleton[parent].position if parent else ORIGIN)
    return {"name": name, "translation": [a - b for a, b in zip(_y_up(position), origin)],
            **({"children": children} if children else {})}


def _skin(buffer: _Buffer, skeleton: Skeleton) -> Json:
    unbind = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *_y_up(ORIGIN.minus(joint.position)), 1)
              for joint in skeleton.values()]
    return {"joints": list(range(len(skeleton))), "inverseBindMatrices": buffer.add("f", unbind)}


def write_skinned(path: Path, corners: dict[str, Corners], colours: dict[str, Colour], skeleton: Skeleton,
                  loops: dict[str, Loop]) -> None:
    """`corners` and `colours` are by material."""
    buffer, joints = _Buffer(), list(skeleton)
    document = {
        "asset": {"version": "2.0", "generator": "Bolo's tools/assets"},
        "scene": 0,
        "scenes": [{"nodes": [joints.index(ROOT), len(joints)]}],
        "nodes": [*(_node(skeleton, joint) for joint in joints), {"name": path.stem, "mesh": 0, "skin": 0}],
        "skins": [_skin(buffer, skeleton)],
        "materials": [{"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*colours[name], 1],
                                                              "metallicFactor": 0}} for name in corners],
        "meshes": [{"primitives": [{**_primitive(buffer, corners[name], joints), "material": index}
                                   for index, name in enumerate(corners)]}],
        "animations": [{"name": name, **_animation(buffer, loop, joints)} for name, loop in loops.items()]}
    views, binary = buffer.packed()
    document.update(accessors=buffer.accessors, bufferViews=views, buffers=[{"byteLength": len(binary)}])
    text = json.dumps(document, separators=(",", ":")).encode("ascii")
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_glb(path: Path, figure: Figure) -> None:
    triangles = figure.mesh.outward()
    corners: dict[str, Corners] = defaultdict(list)
    for triangle, normals in zip(triangles, corner_normals(triangles)):
        corners[material_of(triangle)] += zip(triangle, normals)
    write_skinned(path, corners, figure.colours, figure.skeleton, figure.loops)
