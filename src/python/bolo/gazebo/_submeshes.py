"""Copies of model files with only the part that a <submesh> names. They point to the original's textures."""
import json
import os
import struct
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, tostring

from .._errors import InputError, UnsupportedError
from . import _xml
from ._meshes import Mesh

_GLB_HEADER = struct.Struct("<4sIII4s")  # magic, version, length; and the length and type of the first chunk


def extract(file: Path, name: str) -> Mesh:
    suffix = file.suffix.lower()
    if suffix not in _CUTTERS:
        raise UnsupportedError(f"<submesh>: {file} is none of {', '.join(_CUTTERS)}")
    try:
        contents, names = _CUTTERS[suffix](file, name)
    except (ValueError, LookupError, TypeError, AttributeError, struct.error) as error:
        raise InputError(f"<submesh>: cannot read {file}: {error}") from None
    if name not in names:
        raise InputError(f"<submesh>: {file} has no part {name!r}, but {', '.join(map(repr, dict.fromkeys(names)))}")
    return Mesh("submesh", suffix, contents)


def _beside(file: Path, name: str) -> str:
    """Gazebo also looks among the model's textures."""
    places = file.parent / name, file.parent.parent / "materials/textures" / Path(name).name
    return next((str(place) for place in places if os.path.exists(place)), name)


def _cut_obj(file: Path, name: str) -> tuple[bytes, list[str]]:
    """A part is an object or a group."""
    kept, names = [], [""]
    for line in file.read_bytes().replace(b"\\\r\n", b" ").replace(b"\\\n", b" ").splitlines():
        word, rest = (os.fsdecode(part).strip() for part in [*line.split(None, 1), b"", b""][:2])
        if word in ("o", "g"):
            names.append(rest)
        if word == "mtllib":
            line = b"mtllib " + os.fsencode(_beside(file, rest))
        if word != "f" or names[-1] == name:
            kept.append(line)
    return b"\n".join([*kept, b""]), names[1:]


def _cut_collada(file: Path, name: str) -> tuple[bytes, list[str]]:
    """A part is a node's geometry, and has the name of the nearest node that has one."""
    root, names = _xml.parse(file.read_bytes()), []

    def cut(element: Element, inherited: str) -> None:
        own = element.get("name", inherited) if element.tag == "node" else inherited
        for child in list(element):
            if child.tag in ("instance_geometry", "instance_controller"):
                names.append(own)
                if own != name:
                    element.remove(child)
            else:
                cut(child, own)

    cut(root, "")
    for image in root.iterfind(".//image/init_from"):
        image.text = _beside(file, unquote((image.text or "").strip()))
    return tostring(root, encoding="utf-8"), names


def _cut_json(file: Path, text: bytes, name: str) -> tuple[bytes, list[str]]:
    """A part of a glTF file is a node's mesh."""
    document, names = json.loads(text), []
    for node in document.get("nodes", []):
        if "mesh" in node:
            names.append(node.get("name", ""))
            if names[-1] != name:
                for key in "mesh", "skin", "weights":
                    node.pop(key, None)
    for item in document.get("buffers", []) + document.get("images", []):
        if not item.get("uri", "data:").startswith("data:"):
            item["uri"] = quote(_beside(file, unquote(item["uri"])))
    return json.dumps(document).encode(), names


def _cut_gltf(file: Path, name: str) -> tuple[bytes, list[str]]:
    return _cut_json(file, file.read_bytes(), name)


def _cut_glb(file: Path, name: str) -> tuple[bytes, list[str]]:
    data = file.read_bytes()
    magic, version, _, length, kind = _GLB_HEADER.unpack_from(data)
    end = _GLB_HEADER.size + length
    text, names = _cut_json(file, data[_GLB_HEADER.size:end], name)
    text += b" " * (-len(text) % 4)
    return _GLB_HEADER.pack(magic, version, len(data) - length + len(text), len(text), kind) + text + data[end:], names


_CUTTERS = {".obj": _cut_obj, ".dae": _cut_collada, ".gltf": _cut_gltf, ".glb": _cut_glb}
