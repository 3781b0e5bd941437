"""Builds a live scene from SDF, element by element, so that whatever Bolo refuses is blamed on its element."""
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from .._errors import LimitError
from .._objects import Objects
from .._scene import Scene
from . import _materials, _sensors
from ._keys import Keys, celsius, numbers, pose_keys
from ._meshes import Mesh
from ._plugins import find_plugin
from ._poses import Pose, shift, xyz
from ._shapes import Shape, shape_of
from ._source import Link, Place, Source, children, pose_of
from ._terrain import terrain_keys

ALL_FLAGS = 2**32 - 1
_STANDARD_AIR = 288.15  # SDF's default, in kelvin
_NIGHT_ELEVATION = "-30"
_MAX_CAMERA_NAME = 90  # leaves room for a number


@dataclass(frozen=True)
class Section:
    heading: str
    keys: Keys


@dataclass(frozen=True)
class Part:
    """A visual."""

    name: str
    object: Objects
    link: tuple[str, ...]
    pose: Pose
    """In the link's frame."""
    flags: int
    is_ground: bool


@dataclass(frozen=True)
class Eye:
    """A thermal sensor."""

    name: str
    place: Place
    link: tuple[str, ...]
    pose: Pose
    mask: int
    output: _sensors.Output


@dataclass
class Body:
    """What one of the world's models has put into the scene."""

    parts: list[Part] = field(default_factory=list)
    eyes: list[Eye] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


class _Names:
    """Materials' keys and cameras stay in a scene for good, so a name is used again only with the same keys."""

    def __init__(self) -> None:
        self._keys: dict[str, object] = {}
        self._taken: set[str] = set()

    def take(self, wish: str, keys: object) -> str:
        for name in itertools.chain([wish], (f"{wish}_{number}" for number in itertools.count(2))):
            folded = name.lower()  # as material patterns are
            if folded not in self._taken and self._keys.setdefault(folded, keys) == keys:
                break
        self._taken.add(folded)
        return name

    def give_back(self, name: str) -> None:
        self._taken.remove(name.lower())


class Stage:
    def __init__(self, scene: Scene, source: Source, mesh_folder: Path) -> None:
        """Sets the air and the sun. Models that have to be generated go into `mesh_folder`."""
        self.scene = scene
        self._mesh_folder = mesh_folder
        air = source.world and source.world.atmosphere()
        self._ambient = air.temperature().kelvin() if air else _STANDARD_AIR
        self._object_names, self._camera_names = _Names(), _Names()
        self._terrain: Optional[Place] = None
        # Without extinction, a temperature reads the same from any distance.
        keys: Keys = {"model": "physical", "air_temperature": celsius(self._ambient),
                      "air_temperature_daytime_coef": "0", "extinction": "0"}
        with Place(source.place.file, "world", (source.world_name,)).blamed():
            self.environment = self.apply("environment", {**keys, **(_weather(source) if source.world else {})})

    def apply(self, heading: str, keys: Keys) -> Section:
        self.scene.update(_full_keys(heading, keys))
        return Section(heading, keys)

    def add(self, source: Source, model: Any) -> Body:
        """After a failure, nothing is left of the model but its terrain."""
        body = Body()
        try:
            for link in source.links(model):
                self._add_link(body, link, source)
        except Exception:
            self.remove(body)
            raise
        if find_plugin(model, "thermal") is not None:
            source.place.inner("model", model.name()).warn("a thermal <plugin> only counts in a <visual>, as in Gazebo")
        return body

    def remove(self, body: Body) -> None:
        for part in body.parts:
            part.object.remove()
            self._object_names.give_back(part.name)
        for eye in body.eyes:
            self._camera_names.give_back(eye.name)

    def _add_link(self, body: Body, link: Link, source: Source) -> None:
        for visual in children(link.sdf, "visual"):
            place = link.place.inner("visual", visual.name())
            with place.blamed():
                if visual.geometry().heightmap_shape():
                    self._add_terrain(body, visual, place)
                elif shape := shape_of(visual, place, source):
                    self._add_part(body, link, visual, place, shape)
        for sensor in filter(_sensors.is_thermal, children(link.sdf, "sensor")):
            place = link.place.inner("sensor", sensor.name())
            with place.blamed():
                self._add_eye(body, link, sensor, place, source)

    def _add_part(self, body: Body, link: Link, visual: Any, place: Place, shape: Shape) -> None:
        heat, sources = _materials.heat_keys(visual, place, self._ambient)
        if visual.transparency() >= 1 and not heat:
            return
        model = shape.model.write_into(self._mesh_folder) if isinstance(shape.model, Mesh) else shape.model
        is_ground = link.is_static and (model == "plane" or place.names[0] == "ground_plane")
        plain: Keys = {"thermal": "concrete"} if is_ground else {}
        material = heat or plain | _materials.colour_keys(visual.material(), place)
        material |= _materials.side_keys(visual.material(), model)
        if any(isinstance(value, Path) for value in material.values()):
            shape = shape.turned_for_textures()
        keys: Keys = {"up": "z"} if isinstance(model, Path) else {}  # Gazebo turns no file, whatever it declares
        keys["scale"] = numbers(*shape.scale)
        keys |= sources
        if not link.is_static:
            keys["stood"] = "0"

        name = self._object_names.take(re.sub(r"[^\w:.-]", "_", "::".join(place.names)), material)
        added = self.scene.add(model, name)
        try:
            self.apply(f"object {name}", keys)
            pose = pose_of(visual) * shape.pose
            if shape.is_centred:
                pose *= shift(*-added.get_bounds().mean(axis=0))
            keys.update(self.apply(f"object {name}", pose_keys(link.pose * pose)).keys)
            body.sections.append(Section(f"object {name}", {"model": model, **keys}))
            if material:
                body.sections.append(self.apply(f"material {name}/*", material))
        except Exception:
            added.remove()
            raise
        body.parts.append(Part(name, added, link.place.names, pose, visual.visibility_flags(), is_ground))

    def _add_terrain(self, body: Body, visual: Any, place: Place) -> None:
        heightmap = visual.geometry().heightmap_shape()
        file = place.require("heightmap", heightmap.uri(), heightmap.file_path())
        if file is None:
            return
        if self._terrain and self._terrain.names != place.names:
            raise LimitError(f"a scene has one <heightmap>, which is that of {'::'.join(self._terrain.names)}")
        body.sections.append(self.apply("terrain", terrain_keys(heightmap, file)))
        self._terrain = place
        if keys := _materials.ground_keys(_materials.heat_keys(visual, place, self._ambient)[0], place):
            body.sections.append(self.apply("material terrain/dirt", keys))

    def _add_eye(self, body: Body, link: Link, sensor: Any, place: Place, source: Source) -> None:
        output = _sensors.output_of(sensor, place, source)
        camera = sensor.camera_sensor()
        keys, lens = _sensors.camera_keys(camera, output)
        _check_together(keys, lens)
        wish = re.sub(r"[^A-Za-z0-9_-]", "_", sensor.name())[:_MAX_CAMERA_NAME]
        name = self._camera_names.take("camera" if wish.lower() in ("", "none") else wish, (keys, lens))
        pose = pose_of(sensor)  # Gazebo ignores a <pose> in the <camera>
        body.eyes.append(Eye(name, place, link.place.names, pose, camera.visibility_mask(), output))
        body.sections.append(self.apply(f"camera {name}", {**pose_keys(link.pose * pose), **keys}))
        if lens:
            body.sections.append(self.apply(f"sensor {name}", lens))


def _check_together(camera: Keys, sensor: Keys) -> None:
    """Some keys only clash in a frame, which is quick in an empty scene."""
    with Scene(threads=1) as empty:
        empty.update({**_full_keys("camera", camera), **_full_keys("sensor", sensor)})
        empty.probe(0, 0)


def _full_keys(heading: str, keys: Keys) -> Keys:
    return {f"{heading}.{key}": value for key, value in keys.items()}


def _weather(source: Source) -> Keys:
    """The first directional light is the sun, and without one it is night."""
    world = source.world
    suns = [light for light in children(world, "light") if light.type().name == "DIRECTIONAL" and light.light_on()]
    keys: Keys = {"sun_elevation": _NIGHT_ELEVATION}
    if suns:
        keys = {"sun_direction": numbers(*xyz(-pose_of(suns[0]).rot().rotate_vector(suns[0].direction())))}
    if wind := world.wind_linear_velocity().length():
        keys["wind_speed"] = numbers(wind)
    for index in range(world.actor_count()):
        source.place.inner("actor", str(index + 1)).warn("actors are left out")
    return keys
