"""A first look at a file and at those that it includes, for what sdformat cannot do or does not survive."""
import os
import re
from pathlib import Path
from typing import Iterator, Optional
from xml.etree.ElementTree import Element, tostring

from .._errors import InputError
from . import _resources, _xml

_SOME_MASS = b'<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'


class Documents:
    def __init__(self, file: Path, text: Optional[str]) -> None:
        self.includes: dict[str, Path] = {}
        """The file or the folder of each <include>'s URI that can be found."""
        self._roots: dict[Path, Element] = {}
        self._visit(file, text, ())
        self._first = self._roots[file]

    def weighted_urdf(self) -> Optional[str]:
        """If it is a URDF with links of no mass, which sdformat would drop with all that they carry."""
        root = self._first
        links = root.findall("link") if root.tag == "robot" else []
        massless = [link for link in links if link.get("name") != "world" and not _has_mass(link)]
        for link in massless:
            link[:] = [*(child for child in link if child.tag != "inertial"), _xml.parse(_SOME_MASS)]
        return tostring(root, encoding="unicode") if massless else None

    def gz_frame_id(self, file: Path, link: str, sensor: str) -> str:
        """An element of Gazebo's own, which sdformat does not show to Python. A URDF's links may have been merged."""
        found = [(parent.get("name", parent.get("reference")) != link, child.findtext("gz_frame_id", "").strip())
                 for parent in self._roots.get(file, self._first).iter()
                 for child in parent.iterfind("sensor") if child.get("name") == sensor]
        return min(found, default=(False, ""))[1]

    def _visit(self, file: Path, text: Optional[str], outer: tuple[Path, ...]) -> None:
        if file in outer:
            raise InputError(f"{outer[-1]}: <include>: {file} would include itself")
        if file in self._roots:
            return
        root = self._roots[file] = _parse(file, text)
        for element in root.iter():
            if element.tag.startswith("xacro:"):
                raise InputError(f"{file}: <{element.tag}>: run xacro on the file first")
            if "\N{REPLACEMENT CHARACTER}" in f"{element.attrib}{element.text}":
                raise InputError(f"{file}: <{element.tag}>: this is not UTF-8; save the file in that encoding")
        for uri in _included_uris(root):
            if path := _resources.find(uri, file.absolute().parent):
                self.includes.setdefault(uri, path)
                self._visit(model_file(path), None, (*outer, file))


def model_file(path: Path) -> Path:
    """A file itself, or the one of a model's folder that has the latest version of SDF."""
    if not os.path.isdir(path):
        return path
    entries = _parse(path / "model.config", None).findall("sdf")
    latest = max(entries, key=lambda entry: [*map(int, re.findall(r"\d+", entry.get("version", "")))], default=None)
    return path / ("model.sdf" if latest is None else (latest.text or "").strip())


def _parse(file: Path, text: Optional[str]) -> Element:
    """Empty if it cannot be read, of which sdformat gives a better account."""
    try:
        return _xml.parse(file.read_bytes() if text is None else text.encode())
    except (OSError, InputError):
        return Element("")


def _included_uris(element: Element) -> Iterator[str]:
    """Not those in a <plugin>, which are that plugin's affair."""
    for child in element:
        if child.tag == "include":
            yield child.findtext("uri", "").strip()
        elif child.tag in ("world", "model", "gazebo"):
            yield from _included_uris(child)


def _has_mass(link: Element) -> bool:
    mass = link.find("inertial/mass")
    return mass is not None and bool(mass.get("value", "").strip("0. "))
