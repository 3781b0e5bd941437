"""ROS 2 bags of Bolo's frames, written through the `rosbags` package.

    with bolo.ros.Bag("drive") as bag:
        bag.write(scene.render())

`python3 -m bolo.ros SCENE -o BAG` records all of a scene's cameras.
"""
import argparse
import math
import os
import re
import sys
import warnings
from fractions import Fraction
from typing import Any, Optional, Sequence, Union

import numpy as np

from . import _command
from ._camera import Camera
from ._errors import BoloWarning, ClosedError, FileError, InputError, UnsupportedError
from ._frame import Frame
from ._robotics import KELVIN_AT_0_CELSIUS, NANOSECONDS, projection_matrix, to_counts, to_kelvin
from ._scene import Scene
from ._values import Path

__all__ = ["Bag"]

_BAG_VERSION = 8  # the oldest that rosbags writes
_MAX_SECONDS = 2**31  # a stamp's are an int32
_OPTICAL_TURN = (-0.5, 0.5, -0.5, 0.5)  # x, y, z, w: REP 103's optical axes in those of a body


class Bag:
    """A new folder with an MCAP file. Each camera gets /NAME/image_raw and /NAME/camera_info, and a place in /tf."""

    def __init__(self, path: Path, *, resolution: float = 0.01, start: Union[float, Fraction] = 0,
                 world_frame: str = "map") -> None:
        """A pixel is kelvin / `resolution`. A stamp is `start` plus the frame's time, in seconds."""
        try:
            from rosbags import rosbag2, typesys
        except ImportError as error:
            raise UnsupportedError(f"ROS 2 bags need the package rosbags, as `bolo[ros]` installs: {error}") from None
        if not 0 < resolution < math.inf:
            raise InputError(f"resolution: expected kelvin above 0, not {resolution}")
        if not 0 <= start < _MAX_SECONDS:
            raise InputError(f"start: {start} is outside the limits of 0 to {_MAX_SECONDS} seconds")
        if not world_frame or world_frame.startswith("/"):
            raise InputError(f"world_frame: tf takes no empty name, nor one with a leading slash: {world_frame!r}")
        self._resolution, self._start, self._world_frame = resolution, Fraction(start), world_frame
        self._types = typesys.get_typestore(typesys.Stores.ROS2_HUMBLE)
        self._connections: dict[str, Any] = {}
        self._cameras: dict[str, str] = {}  # Bolo's names, by those in the bag
        self._has_saturated = False
        try:
            self._writer = rosbag2.Writer(os.fspath(path), version=_BAG_VERSION,
                                          storage_plugin=rosbag2.StoragePlugin.MCAP)
            self._writer.open()
        except (rosbag2.WriterError, OSError) as error:
            raise FileError(f"cannot make the bag {os.fspath(path)}: {error}") from None
        self._is_open = True

    def write(self, frame: Frame) -> None:
        """Adds the frame's temperatures, and its camera's calibration and pose."""
        if not self._is_open:
            raise ClosedError("the bag is closed")
        camera = frame.camera
        if camera.orthographic:
            raise UnsupportedError("camera_info cannot describe an orthographic camera")
        stamp = round((self._start + Fraction(frame.time)) * NANOSECONDS)
        if not 0 <= stamp < _MAX_SECONDS * NANOSECONDS:
            raise InputError(f"a frame at {frame.time} s gets a stamp outside 0 to {_MAX_SECONDS} seconds")
        name = self._introduce(camera, stamp)
        header = self._header(stamp, _optical_frame(name))
        self._send_transforms("/tf", stamp, [(self._world_frame, name, camera.position, camera.quaternion)])
        self._send(f"/{name}/camera_info", stamp, self._camera_info(header, camera))
        self._send(f"/{name}/image_raw", stamp, self._image(header, frame))

    def close(self) -> None:
        """Writes the index, without which the bag cannot be read."""
        if self._is_open:
            self._is_open = False
            self._writer.close()

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _introduce(self, camera: Camera, stamp: int) -> str:
        name = _ros_name(camera.name)
        if name == self._world_frame or self._cameras.get(name, camera.name) != camera.name:
            raise InputError(f"the camera {camera.name!r} would be {name!r} in ROS, as another frame is; rename one")
        if name not in self._cameras:
            self._cameras[name] = camera.name
            # All of them again, since a late listener only gets the last message.
            turns = [(each, _optical_frame(each), (0.0, 0.0, 0.0), _OPTICAL_TURN) for each in self._cameras]
            self._send_transforms("/tf_static", stamp, turns, latched=True)
        return name

    def _image(self, header: Any, frame: Frame) -> Any:
        counts = to_counts(to_kelvin(frame.temperature), self._resolution, "<u2")
        if not self._has_saturated and counts.max() == np.iinfo(counts.dtype).max:
            self._has_saturated = True
            warnings.warn(f"frame {frame.number} saturates at {counts.max() * self._resolution - KELVIN_AT_0_CELSIUS:g}"
                          " °C; a coarser resolution holds more", BoloWarning, stacklevel=3)
        height, width = counts.shape
        return self._make("sensor_msgs/msg/Image", header, height, width, "mono16", 0, counts.itemsize * width,
                          counts.view(np.uint8).ravel())

    def _camera_info(self, header: Any, camera: Camera) -> Any:
        whole = self._make("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False)
        return self._make("sensor_msgs/msg/CameraInfo", header, camera.height, camera.width, camera.distortion_model,
                          camera.distortion, camera.matrix.ravel(), np.eye(3).ravel(),
                          projection_matrix(camera).ravel(), 0, 0, whole)

    def _header(self, stamp: int, frame_id: str) -> Any:
        time = self._make("builtin_interfaces/msg/Time", *divmod(stamp, NANOSECONDS))
        return self._make("std_msgs/msg/Header", time, frame_id)

    def _send_transforms(self, topic: str, stamp: int, transforms: Sequence[tuple[str, str, Any, Any]],
                         latched: bool = False) -> None:
        def stamped(parent: str, child: str, position: Any, quaternion: Any) -> Any:
            pose = self._make("geometry_msgs/msg/Transform", self._make("geometry_msgs/msg/Vector3", *position),
                              self._make("geometry_msgs/msg/Quaternion", *quaternion))
            return self._make("geometry_msgs/msg/TransformStamped", self._header(stamp, parent), child, pose)

        message = self._make("tf2_msgs/msg/TFMessage", [stamped(*transform) for transform in transforms])
        self._send(topic, stamp, message, latched)

    def _make(self, kind: str, *fields: object) -> Any:
        return self._types.types[kind](*fields)

    def _send(self, topic: str, stamp: int, message: Any, latched: bool = False) -> None:
        kind = message.__msgtype__
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._types, offered_qos_profiles=[_latched_qos()] if latched else [])
        self._writer.write(self._connections[topic], stamp, self._types.serialize_cdr(message, kind))


def _ros_name(camera: str) -> str:
    """A part of a topic's name holds letters, digits and single underscores, and does not start with a digit."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", camera).strip("_") or "camera"
    return f"camera_{name}" if name[0].isdigit() else name


def _optical_frame(name: str) -> str:
    return f"{name}_optical_frame"


def _latched_qos() -> Any:
    """What tf2's listeners ask of /tf_static."""
    from rosbags import interfaces as ros
    unset = ros.QosTime(0, 0)
    return ros.Qos(ros.QosHistory.KEEP_LAST, 1, ros.QosReliability.RELIABLE, ros.QosDurability.TRANSIENT_LOCAL, unset,
                   unset, ros.QosLiveliness.AUTOMATIC, unset, False)


def _exact(text: str) -> Fraction:
    """A float would lose the nanoseconds of a Unix time."""
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise argparse.ArgumentTypeError(f"expected a number, not {text!r}") from None


def _record(options: argparse.Namespace) -> None:
    if options.frames < 1 or options.fps <= 0:
        raise InputError("--frames and --fps must be above 0")
    with Scene(options.scene, dict(options.set), threads=options.threads) as scene:
        names = dict.fromkeys(options.camera or [scene.camera().name, *scene.cameras])
        for name in names:
            scene.camera(name)  # a wrong one must not leave an empty bag
        with Bag(options.output, resolution=options.resolution, start=options.start,
                 world_frame=options.world_frame) as bag:
            for number in range(options.frames):
                time = float(number / options.fps)
                for name in names:
                    bag.write(scene.render(camera=name, time=time, number=number, depth=False, ids=False))


def _main(arguments: Optional[Sequence[str]] = None) -> int:
    parser = argparse.ArgumentParser("python3 -m bolo.ros", description="Records a scene's cameras in a ROS 2 bag.")
    parser.add_argument("scene", metavar="SCENE")
    parser.add_argument("-o", "--output", required=True, metavar="BAG", help="a folder that does not exist yet")
    parser.add_argument("--frames", type=int, default=1, metavar="N", help="from each camera; 1 unless given")
    parser.add_argument("--fps", type=_exact, default=Fraction(30), help="30 unless given")
    parser.add_argument("--camera", action="append", metavar="NAME", help="only this one; may be repeated")
    parser.add_argument("--resolution", type=float, default=0.01, metavar="K", help="of a pixel; 0.01 unless given")
    parser.add_argument("--start", type=_exact, default=0, metavar="SECONDS", help="the first stamp; 0 unless given")
    parser.add_argument("--world-frame", default="map", metavar="NAME", help="the root of tf; map unless given")
    _command.add_scene_options(parser)
    options = parser.parse_args(arguments)
    return _command.run(lambda: _record(options))


if __name__ == "__main__":
    sys.exit(_main())
