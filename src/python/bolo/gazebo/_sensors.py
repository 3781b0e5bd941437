"""How a thermal sensor becomes a camera, and what its messages are to be like."""
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._robotics import to_counts, to_kelvin
from ._keys import Keys, numbers
from ._libraries import sdformat
from ._plugins import find_plugin, read_number
from ._source import Place, Source

_UNSET = "", "__default__"
_RESOLUTION_16, _RESOLUTION_8 = 0.01, 3.0  # Gazebo's, in kelvin


@dataclass(frozen=True)
class Output:
    """What Gazebo's own sensor would publish."""

    image_topic: str
    info_topic: str
    frame_id: str
    rate: float
    """In hertz of simulation time; 0 for as often as can be."""
    dtype: "np.dtype[Any]"
    resolution: float
    """Kelvin for each step of a pixel."""
    limits: tuple[float, float]
    """The lowest and the highest reading, in kelvin."""

    def pixels(self, celsius: NDArray[np.float32]) -> NDArray[Any]:
        return to_counts(np.clip(to_kelvin(celsius), *self.limits), self.resolution, self.dtype)


def is_thermal(sensor: Any) -> bool:
    return bool(sensor.type() == sdformat.Sensortype.THERMAL_CAMERA)


def valid_topic(name: str) -> str:
    """As gz-transport mends a name."""
    return "/" + re.sub(r"@|~|//|:=", "", name.replace(" ", "_")).strip("/")


def output_of(sensor: Any, place: Place, source: Source) -> Output:
    camera, plugin = sensor.camera_sensor(), find_plugin(sensor, "thermal-sensor")
    if camera is None:
        raise InputError("it needs a <camera>")
    *models, link, name = place.names
    scope = "".join(f"/model/{model}" for model in models)
    usual_topic = f"/world/{source.world_name}{scope}/link/{link}/sensor/{name}/image"
    topic = valid_topic(_first_set(sensor.topic(), usual_topic))
    info_topic = valid_topic(_first_set(camera.camera_info_topic(), topic.rpartition("/")[0] + "/camera_info"))
    # Releases of sdformat differ in which of the first two they have.
    given_frames = (getattr(camera, "optical_frame_id", str)(), getattr(sensor, "frame_id", str)(),
                    source.documents.gz_frame_id(place.file, link, name))

    has_8_bits = camera.pixel_format() == sdformat.PixelFormatType.L_INT8
    resolution = read_number(plugin, "resolution", _RESOLUTION_8 if has_8_bits else _RESOLUTION_16)
    low, high = read_number(plugin, "min_temp", 0), read_number(plugin, "max_temp", math.inf)
    if resolution <= 0 or low > high:
        raise InputError("the <plugin> needs a <resolution> above 0, and a <min_temp> that is not above <max_temp>")
    if not 0 <= sensor.update_rate() < math.inf:
        raise InputError(f"<update_rate>: expected 0 or more, not {sensor.update_rate()}")
    return Output(topic, info_topic, _first_set(*given_frames, "::".join(place.names)), sensor.update_rate(),
                  np.dtype("u1" if has_8_bits else "<u2"), resolution, (low, high))


def camera_keys(camera: Any, output: Output) -> tuple[Keys, Keys]:
    """Those of [camera NAME], but for its pose, and of [sensor NAME]."""
    keys: Keys = {"width": str(camera.image_width()), "height": str(camera.image_height()),
                  "near": numbers(camera.near_clip()), "far": numbers(camera.far_clip())}
    is_fisheye = camera.lens_type() == "equidistant"
    sensor: Keys = {"fisheye": "true"} if is_fisheye else {}
    if camera.has_lens_intrinsics():
        sensor |= {key: numbers(getattr(camera, f"lens_intrinsics_{key}")()) for key in ("fx", "fy", "cx", "cy")}
    elif is_fisheye:  # a fov past 180° could only follow `fisheye`
        sensor["fx"] = numbers(camera.image_width() / max(camera.horizontal_fov().radian(), math.ulp(1)))
    else:
        keys["fov"] = numbers(camera.horizontal_fov().degree())
    distortion = {key: getattr(camera, f"distortion_{key}")() for key in ("k1", "k2", "k3", "p1", "p2")}
    sensor.update({key: numbers(value) for key, value in distortion.items() if value})
    noise = camera.image_noise()
    if noise.type() != sdformat.NoiseType.NONE and noise.std_dev():  # a share of the whole range, as for any camera
        sensor["netd"] = numbers(noise.std_dev() * np.iinfo(output.dtype).max * output.resolution)
    return keys, sensor


def _first_set(*names: str) -> str:
    return next(name for name in names if name not in _UNSET)
