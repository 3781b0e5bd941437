"""A world's file again, for a Gazebo that renders nothing."""
import os
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .._errors import InputError
from . import _resources, _xml
from ._plugins import find_plugin, is_system
from ._source import Place, Source, children, with_nested

_MARK = b"<!-- Written by bolo.gazebo: the world without Gazebo's rendered sensors. -->\n"
_TAGS_OF_FILES = "uri", "filename", "heat_signature", "diffuse", "normal"  # and those that end in _map
_RENDERED = ("CAMERA", "DEPTH_CAMERA", "RGBD_CAMERA", "WIDE_ANGLE_CAMERA", "SEGMENTATION_CAMERA", "BOUNDINGBOX_CAMERA",
             "GPU_LIDAR")


def write_world_copy(source: Source, copy: Path) -> None:
    """The <sensor> elements stay, and do nothing without the Sensors system. Only an earlier copy is written over."""
    if copy.exists() and not copy.read_bytes().startswith(_MARK):
        raise InputError(f"{copy} exists, and is not an earlier copy; choose another name")
    if copy.exists() and copy.samefile(source.place.file):
        raise InputError(f"{copy} is the world itself; choose another name")
    with source.place.blamed():
        root = _xml.parse(source.place.file.read_bytes())
    for parent in root.iter():
        parent[:] = [child for child in parent if not _is_plugin(child, "sensors")]
    for world in root.iterfind("world"):
        _add_systems(world)
    for element in root.iter():
        if element.tag in _TAGS_OF_FILES or element.tag.endswith("_map"):
            _anchor(element, source.place)
    indent(root)
    copy.write_bytes(_MARK + tostring(root, encoding="utf-8") + b"\n")
    _warn_of_losses(source)


def _is_plugin(element: Element, system: str) -> bool:
    return element.tag == "plugin" and is_system(element.get("name", ""), element.get("filename", ""), system)


def _add_systems(world: Element) -> None:
    """Poses come from the SceneBroadcaster. A world without plugins gets it, and more, by default."""
    if world.find("plugin") is not None and not any(_is_plugin(child, "scene-broadcaster") for child in world):
        SubElement(world, "plugin", filename="gz-sim-scene-broadcaster-system",
                   name="gz::sim::systems::SceneBroadcaster")


def _anchor(element: Element, place: Place) -> None:
    """So that Gazebo finds the file that Bolo found, wherever the copy is."""
    uri = (element.text or "").strip()
    path = None if _resources.is_online(uri) else place.find(uri)
    if path:
        element.text = os.fspath(path)


def _warn_of_losses(source: Source) -> None:
    for top in source.models:
        models = list(with_nested(top))
        if any(model.uri() for model in models) and any(find_plugin(model, "sensors") is not None for model in models):
            source.place.inner("model", top.name()).warn("take the Sensors <plugin> out of its own file, or Gazebo "
                                                         "renders too")
        for link in source.links(top):
            for sensor in children(link.sdf, "sensor"):
                if sensor.type().name in _RENDERED:
                    link.place.inner("sensor", sensor.name()).warn("it is rendered but not thermal, so the copy has "
                                                                   "nothing to publish it")
