"""The scene, with its cameras and its clock."""
import math
from ctypes import POINTER, c_char_p, c_double, c_uint32
from fractions import Fraction
from typing import Any, Iterable, Literal, Mapping, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._camera import Camera, copy_camera
from ._errors import InputError, LimitError
from ._frame import Frame, Pixel, copy_frame, copy_pixel
from ._labels import LateLabels
from ._library import (LIMIT_OBJECTS, OUTPUTS, bolo_camera, bolo_frame, bolo_frame_def, bolo_histogram, bolo_image_def,
                       bolo_model_def, bolo_object_def, bolo_pixel)
from ._objects import NamedObjects, Objects
from ._renderer import Handle, Renderer
from ._values import Path, Value, from_bytes, to_bytes, to_integer, to_optional_bytes, to_text

Output = Literal["image", "temperature", "depth", "ids", "histogram", "surface_temperature", "classes", "normals",
                 "flow", "labels"]


class Scene:
    """A scene and its cameras. Threads may share one, and then take turns."""

    # A key that is set as an attribute must not be ignored.
    __slots__ = "_renderer", "_time", "_is_drawn", "frame_number", "__weakref__"

    def __init__(self, path: Optional[Path] = None, overrides: Optional[Mapping[str, Value]] = None, *,
                 threads: int = 0, isa: Optional[str] = None, defaults: Optional[Path] = None) -> None:
        """Loads a scene file, or a model or GeoTIFF as a scene. Without a `path` the scene is empty.

        `overrides` are keys that count as if the file said so. `threads` (0 for all cores) and `isa` change no pixel.
        `defaults` is a folder with a thermal.cfg, thermal_mats.cfg or sensors.cfg.
        """
        self._renderer = Renderer()
        self._time = Fraction()
        self._is_drawn = False
        self.frame_number = 0
        """That of the next frame, which seeds its noise."""
        self._renderer.call("bolo_set_threads", to_integer("threads", threads))
        self._renderer.call("bolo_set_isa", to_optional_bytes(isa))
        if defaults is not None:
            self._renderer.call("bolo_load_defaults", to_bytes(defaults))
        if path is None:
            self.update(overrides or {})
        else:
            lines = [key + b"=" + value for key, value in _encode_keys(overrides or {})]
            self._renderer.call("bolo_load_scene", to_bytes(path), _strings(lines), len(lines))

    def close(self) -> None:
        """Frees the scene now, and not when it is collected. Its frames stay valid."""
        self._renderer.close()

    @property
    def closed(self) -> bool:
        return self._renderer.closed

    def __enter__(self) -> "Scene":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # ---- Keys

    def set(self, key: str, value: Value) -> None:
        """Sets any key of a scene file: `camera.fov`, `material window*.thermal`, `object truck.heat_spot.0`."""
        self.update({key: value})

    def update(self, keys: Mapping[str, Value]) -> None:
        """Sets several keys in order, up to the first that is refused."""
        encoded = _encode_keys(keys)

        def work(handle: Handle) -> None:
            for key, value in encoded:
                handle.call("bolo_set", key, value)

        self._renderer.run(work)

    # ---- Cameras

    @property
    def cameras(self) -> list[str]:
        """The names of the `[camera NAME]` sections."""
        def work(handle: Handle) -> list[str]:
            names: Any = (c_char_p * handle.ask("bolo_list_cameras", None, 0))()
            handle.ask("bolo_list_cameras", names, len(names))
            return [from_bytes(name) for name in names]

        return self._renderer.run(work)

    def camera(self, name: Optional[str] = None, time: Optional[float] = None) -> Camera:
        """The pose and intrinsics that a frame would have, at the scene's time or the one given."""
        def work(handle: Handle) -> Camera:
            camera = bolo_camera()
            handle.call("bolo_get_camera", to_optional_bytes(name), self.time if time is None else time, camera)
            return copy_camera(camera)

        return self._renderer.run(work)

    def move_camera(self, position: Value = None, *, look_at: Value = None, rotation: Value = None,
                    quaternion: Value = None, camera: str = "") -> None:
        """Sets the keys that are given, of `[camera]` or a named one. `look_at` is a point or an object's name."""
        if sum(aim is not None for aim in (look_at, rotation, quaternion)) > 1:
            raise TypeError("give only one of look_at, rotation and quaternion")
        keys = {"position": position, "look_at": look_at, "rotation": rotation, "quaternion": quaternion}
        section = f"camera {camera}" if camera else "camera"
        self.update({f"{section}.{key}": value for key, value in keys.items() if value is not None})

    # ---- Models, images and objects

    def add_model(self, name: str, positions: ArrayLike, triangles: Optional[ArrayLike] = None, *,
                  normals: Optional[ArrayLike] = None, uvs: Optional[ArrayLike] = None, uvs_from_bottom: bool = False,
                  materials: Sequence[str] = (), triangle_materials: Optional[ArrayLike] = None) -> None:
        """Lets `name` stand wherever a model's file name can.

        `positions` and `normals` are n x 3 with z up, and `uvs` n x 2 from the image's top left. `triangles` is m x 3
        indices, counter-clockwise from the front; without it every three vertices make one. `triangle_materials` gives
        each triangle an index into the names in `materials`. Without those the one material is named as the model.
        """
        if isinstance(materials, str):
            raise TypeError("materials: expected a sequence of names, not one str")
        vertices = _arrays.floats("positions", positions, None, 3)
        if triangles is None and len(vertices) % 3:
            raise InputError(f"positions: without triangles there must be 3 for each, not {len(vertices)} in all")
        corners = None if triangles is None else _arrays.indices("triangles", triangles, None, 3)
        count = len(vertices) // 3 if corners is None else len(corners)
        # Held here for the call, since a struct does not keep its pointers' arrays alive.
        arrays: dict[str, Optional[NDArray[Any]]] = {"positions": vertices, "indices": corners}
        if normals is not None:
            arrays["normals"] = _arrays.floats("normals", normals, len(vertices), 3)
        if uvs is not None:
            arrays["uvs"] = _arrays.floats("uvs", uvs, len(vertices), 2)
        if triangle_materials is not None:
            arrays["triangle_materials"] = _arrays.indices("triangle_materials", triangle_materials, count)
        names = _strings(map(to_bytes, materials))
        model = bolo_model_def(vertex_count=len(vertices), triangle_count=count,
                               material_count=len(names), material_names=names, uvs_from_bottom=uvs_from_bottom,
                               **{member: _arrays.pointer(array) for member, array in arrays.items()})
        self._renderer.call("bolo_add_model", to_bytes(name), model)

    def add_image(self, name: str, pixels: ArrayLike) -> None:
        """Lets `name` stand wherever an image's file name can.

        `pixels` is height x width from the top left, alone or with 1 to 4 channels: grey, grey and alpha, RGB, RGBA.
        White is 1 for floats and bools, 65535 for uint16, and 255 for other integers.
        """
        array = _arrays.pixels(pixels)
        height, width, channels = (to_integer("pixels", size) for size in array.shape)
        image = bolo_image_def(width, height, channels, 8 * array.itemsize, array.ctypes.data)
        self._renderer.call("bolo_add_image", to_bytes(name), image)

    def add(self, model: Path, name: Optional[str] = None, *, position: Optional[ArrayLike] = None,
            rotation: Optional[ArrayLike] = None, quaternion: Optional[ArrayLike] = None,
            class_name: Optional[str] = None, count: Optional[int] = None) -> Objects:
        """Adds a model file, one from `add_model`, or a built-in shape such as "box".

        The pose is as for `Objects.set_pose`. There is a copy for each of its rows, or else `count`, or else one.
        """
        pose = {"position": position, "rotation": rotation, "quaternion": quaternion}
        given = [_arrays.numbers(key, part) for key, part in pose.items() if part is not None]
        if count is None:
            count = next((len(part) for part in given if part.ndim == 2 and len(part) != 1), 1)
        if count > LIMIT_OBJECTS:  # before their poses fill the memory
            raise LimitError(f"count: {count} is past the limit of {LIMIT_OBJECTS} objects")
        count = to_integer("count", count, 0)
        poses = _arrays.poses(count, position, rotation, quaternion) if given else None
        objects = bolo_object_def(to_bytes(model), to_optional_bytes(name),
                                  to_optional_bytes(class_name), count, poses)
        first = c_uint32()
        self._renderer.run(lambda handle: handle.call("bolo_add_objects", objects, first) if count else None)
        return Objects(self._renderer, np.arange(first.value, first.value + count, dtype=np.uint32), name)

    @property
    def objects(self) -> NamedObjects:
        """A mapping by name, which follows the scene."""
        return NamedObjects(self._renderer)

    def select(self, ids: ArrayLike) -> Objects:
        """The objects with one id or a row of them, such as those seen in a frame."""
        return Objects(self._renderer, _arrays.indices("ids", np.atleast_1d(ids), None))

    def ground_height(self, x: float, y: float) -> float:
        """That of the terrain or the water over it, and 0 without terrain."""
        height = c_double()
        self._renderer.call("bolo_get_ground_height", float(x), float(y), height)
        return height.value

    # ---- Time and frames

    @property
    def time(self) -> float:
        """That of the next frame, in seconds after `environment.time`. Paths and animations follow it too."""
        return float(self._time)

    @time.setter
    def time(self, seconds: float) -> None:
        self._time = _fraction(seconds)

    def step(self, seconds: float) -> None:
        """Goes on to the next frame. Steps of 1 / 30 add up exactly to the times of `bolo render --fps 30`."""
        step = _fraction(seconds)

        def work(handle: Handle) -> None:
            self._time += step
            if self._time.denominator > 2**64:  # or uneven steps would make it grow for ever
                self._time = Fraction(float(self._time))
            self.frame_number += 1

        self._renderer.run(work)

    def draw(self, index: int, seed: int = 0) -> None:
        """Becomes the scene of that draw in `bolo dataset --seed`, at its time 0 and frame number 0.

        Every draw starts from the scene as it was before the first.
        """
        numbers = to_integer("index", index, 0, 2**64 - 1), to_integer("seed", seed, 0, 2**64 - 1)

        def work(handle: Handle) -> None:
            handle.call("bolo_draw", *numbers)
            self._time, self.frame_number, self._is_drawn = Fraction(), 0, True

        self._renderer.run(work)

    def render(self, *, time: Optional[float] = None, number: Optional[int] = None, camera: Optional[str] = None,
               depth: bool = True, ids: bool = True, surface_temperature: bool = False, classes: bool = False,
               normals: bool = False, flow: float = 0, labels: Optional[bool] = None) -> Frame:
        """Renders at the scene's time and frame number, or at those given. It does not step them.

        `flow` is the seconds to the frame that it leads to. `labels` finds those at once, as is usual after a `draw`.
        """
        if isinstance(flow, bool) and flow:
            raise TypeError("flow: give the seconds to the next frame, such as 1 / 30")

        def work(handle: Handle) -> Frame:
            wanted = self._frame_def(time, number, camera)
            wanted.depth, wanted.ids, wanted.surface_temperature = depth, ids, surface_temperature
            wanted.classes, wanted.normals, wanted.flow = classes, normals, flow
            wanted.labels = self._is_drawn if labels is None else labels
            frame, histogram = POINTER(bolo_frame)(), POINTER(bolo_histogram)()
            handle.call("bolo_render", wanted, frame)
            handle.call("bolo_get_temperature_histogram", histogram)
            return copy_frame(wanted, frame.contents, histogram.contents,
                              LateLabels(self._renderer, handle.changes, wanted))

        return self._renderer.run(work)

    def reset_sensor(self) -> None:
        """Makes the detector's lag and the gain's damping forget earlier frames. Call it at a cut."""
        self._renderer.call("bolo_reset_sensor")

    def save(self, path: Path, output: Output = "image") -> None:
        """Writes one output of the latest frame as `bolo render` would, in the format that the extension names.

        A file that the scene has read is refused. A .png of temperatures has steps of 0.01 K, or coarser ones with a
        warning where this frame is hotter than 382.2 °C.
        """
        if output not in OUTPUTS:
            raise InputError(f"output: {output!r} is not one of {', '.join(OUTPUTS)}")
        self._renderer.call("bolo_save", OUTPUTS.index(output), to_bytes(path))

    def probe(self, x: int, y: int, *, time: Optional[float] = None, camera: Optional[str] = None) -> Pixel:
        """Why the pixel in column x and row y has its temperature. The frame need not have been rendered."""
        def work(handle: Handle) -> Pixel:
            pixel = POINTER(bolo_pixel)()
            wanted = self._frame_def(time, None, camera)
            handle.call("bolo_probe", wanted, to_integer("x", x), to_integer("y", y), pixel)
            return copy_pixel(pixel.contents)

        return self._renderer.run(work)

    def _frame_def(self, time: Optional[float], number: Optional[int], camera: Optional[str]) -> bolo_frame_def:
        number = to_integer("number", self.frame_number if number is None else number, 0, 2**64 - 1)
        return bolo_frame_def(number=number, time=self.time if time is None else time, camera=to_optional_bytes(camera))


def _encode_keys(keys: Mapping[str, Value]) -> list[tuple[bytes, bytes]]:
    if not isinstance(keys, Mapping):
        raise TypeError(f"expected a mapping such as {{'camera.fov': 30}}, not {keys!r:.80}")
    return [(to_bytes(key), to_text(key, value)) for key, value in keys.items()]


def _strings(strings: Iterable[bytes]) -> Any:
    items = list(strings)
    return (c_char_p * len(items))(*items)


def _fraction(seconds: float) -> Fraction:
    """The ratio that a float such as 1 / 30 stands for, so that sums of them do not drift."""
    if not math.isfinite(seconds):
        raise InputError(f"the time must be finite, not {seconds}")
    exact = Fraction(float(seconds))
    simple = exact.limit_denominator(100_000)
    return simple if float(simple) == float(exact) else exact
