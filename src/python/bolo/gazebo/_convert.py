"""Writes a scene file for an SDF world or model, or a URDF."""
import math
import os
from pathlib import Path
from typing import Iterator, Union

import numpy as np

from .._errors import FileError, InputError
from .._scene import Scene
from ._keys import Keys, numbers
from ._source import Source
from ._stage import Body, Section, Stage

_VIEW_FROM = np.array([0.64, -0.64, 0.42])  # the south-east and 25° above, as for a lone model
_VIEW_ANGLE = 30  # across; the picture is less high
_VIEW_MARGIN = 1.35
_EMPTY_BOUNDS = np.array([[-5.0, -5, 0], [5, 5, 0]])


def convert(file: Path, output: Path) -> None:
    """Generated models go into a folder beside `output`."""
    if output.suffix.lower() != ".ini":
        raise InputError(f"{output}: a scene's name must end in .ini")
    source = Source(file)
    folder = output.parent.resolve()
    if not folder.is_dir():
        raise FileError(f"{output}: there is no folder {output.parent}")
    with Scene(threads=1) as scene:
        stage = Stage(scene, source, folder / f"{output.stem}_meshes")
        bodies = [stage.add(source, model) for model in source.models]
        sections = [stage.environment, *(section for body in bodies for section in body.sections)]
        if not any(body.eyes for body in bodies):
            sections.insert(1, Section("camera", _overview(bodies)))
        _hide_unseen(bodies, sections)
    output.write_text("\n".join(line for section in sections for line in _lines(section, folder)), encoding="utf-8")


def _overview(bodies: list[Body]) -> Keys:
    """A camera that has everything in view, but for the ground."""
    parts = [part for body in bodies for part in body.parts]
    shown = [part for part in parts if not part.is_ground] or parts
    corners = np.vstack([part.object.get_bounds() for part in shown] or [_EMPTY_BOUNDS])
    low, high = corners.min(axis=0), corners.max(axis=0)
    distance = _VIEW_MARGIN * math.dist(low, high) / 2 / math.sin(math.radians(_VIEW_ANGLE / 2))
    centre = (low + high) / 2
    return {"position": numbers(*(centre + distance * _VIEW_FROM).round(4)), "look_at": numbers(*centre.round(4)),
            "fov": str(_VIEW_ANGLE), "near": f"{distance / 100:.2g}", "far": f"{max(distance * 4, 50000):.2g}"}


def _hide_unseen(bodies: list[Body], sections: list[Section]) -> None:
    """A scene's cameras all see the same, so it shows what any sensor's visibility mask lets through."""
    masks = [eye.mask for body in bodies for eye in body.eyes]
    hidden = {f"object {part.name}" for body in bodies for part in body.parts
              if masks and not any(part.flags & mask for mask in masks)}
    for section in sections:
        if section.heading in hidden:
            section.keys["visible"] = "false"


def _lines(section: Section, folder: Path) -> Iterator[str]:
    yield f"[{section.heading}]"
    for key, value in section.keys.items():
        yield f"{key} = {_text(value, folder)}"
    yield ""


def _text(value: Union[str, Path], folder: Path) -> str:
    if isinstance(value, str):
        return value
    name = os.fspath(value.relative_to(folder) if value.is_relative_to(folder) else value)
    quote = "'" if '"' in name else '"'
    if quote in name or not name.isprintable():
        raise InputError(f"a scene file cannot name {name!r}; rename it")
    return f"{quote}{name}{quote}"
