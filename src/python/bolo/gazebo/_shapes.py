"""How a visual's geometry becomes a model, a scale and a pose."""
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional, Union

from .._errors import InputError
from . import _meshes, _submeshes
from ._libraries import gz_math
from ._poses import Pose, xyz
from ._source import Place, Source

# Roll, pitch and yaw that bring the seam and the top row of a texture to where Gazebo's shapes have them.
_TEXTURE_TURNS = {"sphere": (0, 90, 90), "cylinder": (180, 0, -90), "capsule": (0, 0, -90)}


@dataclass(frozen=True)
class Shape:
    model: Union[str, Path, _meshes.Mesh]
    """Built in, the user's file, or one that is yet to be written."""
    scale: tuple[float, float, float] = (1, 1, 1)
    pose: Pose = field(default_factory=gz_math.Pose3d)
    """In the visual's frame."""
    is_centred: bool = False
    """Whether the middle of its bounds is to be moved to the origin."""

    def turned_for_textures(self) -> "Shape":
        """It fills the same space."""
        kind = self.model.stem if isinstance(self.model, _meshes.Mesh) else str(self.model)
        if kind not in _TEXTURE_TURNS:
            return self
        pose = gz_math.Pose3d(0, 0, 0, *map(math.radians, _TEXTURE_TURNS[kind]))
        return Shape(self.model, xyz(pose.rot().rotate_vector_reverse(gz_math.Vector3d(*self.scale)).abs()), pose)


def shape_of(visual: Any, place: Place, source: Source) -> Optional[Shape]:
    """None if there is nothing to draw."""
    geometry = visual.geometry()
    kind = geometry.type().name.lower()
    if kind == "mesh":
        return _mesh(geometry.mesh_shape(), place)
    if kind in _PRIMITIVES:
        return _PRIMITIVES[kind](getattr(geometry, f"{kind}_shape")())  # sdformat has made their sizes positive
    return None if kind == "empty" else _polylines(source.visual_xml(place))


def _upright(model: str, radius: float, length: float) -> Shape:
    return Shape(model, (2 * radius, 2 * radius, length))


def _capsule(capsule: Any) -> Shape:
    """SDF's length is that of the straight part. Stretching the built-in one would stretch its ends too."""
    radius, length = capsule.radius(), capsule.length()
    is_built_in = math.isclose(length, 2 * radius)
    return Shape("capsule" if is_built_in else _meshes.capsule(length / (2 * radius)), (2 * radius,) * 3)


def _plane(plane: Any) -> Shape:
    turn = gz_math.Quaterniond()
    turn.set_from_2_axes(gz_math.Vector3d(0, 0, 1), plane.normal())
    return Shape("plane", (plane.size().x(), plane.size().y(), 1), gz_math.Pose3d(gz_math.Vector3d(), turn))


_PRIMITIVES = {
    "box": lambda box: Shape("box", xyz(box.size())),
    "sphere": lambda sphere: Shape("sphere", (2 * sphere.radius(),) * 3),
    "ellipsoid": lambda ellipsoid: Shape("sphere", xyz(ellipsoid.radii() * 2)),
    "cylinder": lambda cylinder: _upright("cylinder", cylinder.radius(), cylinder.length()),
    "cone": lambda cone: _upright("cone", cone.radius(), cone.length()),
    "capsule": _capsule,
    "plane": _plane,
}


def _mesh(mesh: Any, place: Place) -> Optional[Shape]:
    file = place.require("mesh", mesh.uri(), mesh.file_path())
    if file is None or not all(xyz(mesh.scale())):
        return None
    if not mesh.submesh():
        return Shape(file, xyz(mesh.scale()))
    return Shape(_submeshes.extract(file, mesh.submesh()), xyz(mesh.scale()), is_centred=mesh.center_submesh())


def _polylines(visual: Any) -> Shape:
    polylines = visual.findall("geometry/polyline")
    outlines = [[(x, y) for x, y in (map(float, point.text.split()) for point in polyline.findall("point"))]
                for polyline in polylines]
    height = float(polylines[0].findtext("height"))
    if min(map(len, outlines)) < 3 or height <= 0:
        raise InputError("a <polyline> needs three points or more, and a <height> above 0")
    return Shape(_meshes.prism(outlines, height))
