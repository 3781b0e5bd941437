"""What goes to and from a running Gazebo."""
import os
import time
from contextlib import contextmanager
from typing import Any, Iterator

import numpy as np

from .._camera import Camera
from .._errors import Error, InputError
from .._frame import Frame
from .._robotics import NANOSECONDS, projection_matrix
from ._libraries import library
from ._sensors import Output, valid_topic
from ._timeline import Inbox, Report

_transport = library("gz.transport")
_image = library("gz.msgs", "image_pb2")
CameraInfo = library("gz.msgs", "camera_info_pb2").CameraInfo
Empty = library("gz.msgs", "empty_pb2").Empty
Poses = library("gz.msgs", "pose_v_pb2").Pose_V
SceneTree = library("gz.msgs", "scene_pb2").Scene
State = library("gz.msgs", "serialized_map_pb2").SerializedStepMap

# Kinds of component: the 64-bit FNV-1a hashes of gz_sim_components.ModelSdf and gz_sim_components.SourceFilePath.
_MODEL_SDF, _SOURCE_FILE = 2204389715118210201, 12929189376202281101
_TIMEOUT_MS = 5000
_SETTLING_SECONDS = 0.02


class NoAnswer(Error):
    """A service of Gazebo's timed out."""


class Gazebo:
    def __init__(self, world: str) -> None:
        self._node = _transport.Node()
        self._prefix = valid_topic(f"/world/{world}")
        self._publishers: dict[str, Any] = {}  # sensors may share a topic, which a node can advertise only once
        self.pose_topic = f"{self._prefix}/pose/info"
        self.inbox = Inbox()

    def __enter__(self) -> "Gazebo":
        self._listen()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_listening()

    def next_report(self) -> Report:
        return Report.of(Poses.FromString(self.inbox.take()))

    def models(self) -> Any:
        """The names and ids of the world's models, with their links and the models within them."""
        return self._ask("scene/info", Empty(), SceneTree).model

    def model_sources(self) -> dict[int, tuple[str, str]]:
        """By id, each model's SDF and the file that it came from. Either may be empty."""
        def text(entity: Any, kind: int) -> str:
            return os.fsdecode(entity.components[kind].component) if kind in entity.components else ""

        entities = self._ask("state", Empty(), State).state.entities
        return {number: (text(entity, _MODEL_SDF), text(entity, _SOURCE_FILE)) for number, entity in entities.items()
                if _MODEL_SDF in entity.components}

    def advertise(self, output: Output) -> None:
        for topic, kind in (output.image_topic, _image.Image), (output.info_topic, CameraInfo):
            publisher = self._publishers.get(topic) or self._node.advertise(topic, kind)
            if not publisher.valid():
                raise InputError(f"{topic!r} cannot name a topic")
            self._publishers[topic] = publisher

    def wants_image(self, output: Output) -> bool:
        return bool(self._publishers[output.image_topic].has_connections())

    def publish_image(self, output: Output, stamp: int, frame: Frame) -> None:
        pixels = output.pixels(frame.temperature)
        height, width = pixels.shape
        self._publish(output.image_topic, output, stamp, _image.Image(
            width=width, height=height, step=width * pixels.itemsize, data=pixels.tobytes(),
            pixel_format_type=_image.L_INT8 if pixels.itemsize == 1 else _image.L_INT16))

    def wants_info(self, output: Output) -> bool:
        return bool(self._publishers[output.info_topic].has_connections())

    def publish_info(self, output: Output, stamp: int, camera: Camera) -> None:
        self._publish(output.info_topic, output, stamp, CameraInfo(
            width=camera.width, height=camera.height, rectification_matrix=np.eye(3).ravel().tolist(),
            distortion={"model": camera.distortion_model.upper(), "k": camera.distortion.tolist()},
            intrinsics={"k": camera.matrix.ravel().tolist()},
            projection={"p": projection_matrix(camera).ravel().tolist()}))

    def _publish(self, topic: str, output: Output, stamp: int, message: Any) -> None:
        message.header.stamp.sec, message.header.stamp.nsec = divmod(stamp, NANOSECONDS)
        message.header.data.add(key="frame_id", value=[output.frame_id])
        self._publishers[topic].publish(message)

    def _ask(self, service: str, request: Any, reply_kind: Any) -> Any:
        with self._deaf():
            ok, reply = self._node.request(f"{self._prefix}/{service}", request, type(request), reply_kind, _TIMEOUT_MS)
        if not ok:
            raise NoAnswer(f"{self._prefix}/{service} did not answer")
        return reply

    @contextmanager
    def _deaf(self) -> Iterator[None]:
        """A request keeps the GIL, and its reply would wait behind a callback that needs the GIL."""
        self._stop_listening()
        try:
            yield
        finally:
            self._listen()

    def _listen(self) -> None:
        self._node.subscribe_raw(self.pose_topic, self.inbox.put, Poses.DESCRIPTOR.full_name,
                                 _transport.SubscribeOptions())

    def _stop_listening(self) -> None:
        self._node.unsubscribe(self.pose_topic)
        time.sleep(_SETTLING_SECONDS)  # for a callback that is under way
