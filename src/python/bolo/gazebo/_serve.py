"""Stands in for Gazebo's rendered thermal sensors."""
import heapq
import itertools
import tempfile
import warnings
from pathlib import Path
from typing import Iterator, Mapping, NoReturn, Optional

from .._errors import BoloWarning, InputError
from .._robotics import NANOSECONDS
from .._scene import Scene
from ._mirror import Mirror
from ._source import Source
from ._stage import Eye, Stage
from ._timeline import Report, frames_due
from ._transport import Gazebo
from ._world_copy import write_world_copy


def serve(file: Path, overrides: Mapping[str, str], threads: int, copy: Optional[Path]) -> NoReturn:
    """Runs until it is interrupted. Gazebo may start before or after, and may be started again."""
    source = Source(file)
    if not source.world:
        raise InputError(f"{file}: <sdf> holds no <world>; serve the world that this model is spawned in")
    if copy:
        write_world_copy(source, copy)
    with tempfile.TemporaryDirectory() as meshes, Scene(threads=threads) as scene:
        gazebo = Gazebo(source.world.name())
        mirror = Mirror(gazebo, Stage(scene, source, Path(meshes)), source)
        scene.update(overrides)
        for name in scene.cameras:
            scene.render(camera=name, depth=False, ids=False)  # the first frame prepares the scene, and is slow
        with gazebo:
            print(f"following {gazebo.pose_topic}", flush=True)
            _follow(gazebo, mirror, scene)


def _follow(gazebo: Gazebo, mirror: Mirror, scene: Scene) -> NoReturn:
    before: Optional[Report] = None
    while True:
        after = gazebo.next_report()
        mirror.follow_entities(after)
        if before:
            _publish_between(before, after, gazebo, mirror, scene)
        before = after
        if gazebo.inbox.is_behind:
            warnings.warn("frames are dropped, since Bolo has fallen behind the simulation", BoloWarning)
            gazebo.inbox.skip_to_latest()
            before = None


def _publish_between(before: Report, after: Report, gazebo: Gazebo, mirror: Mirror, scene: Scene) -> None:
    """Nothing is rendered that nobody listens to."""
    def due(eye: Eye) -> Iterator[tuple[int, int, Eye]]:
        return ((stamp, number, eye) for stamp, number in frames_due(eye.output.rate, before.stamp, after.stamp))

    heard = [eye for eye in mirror.eyes if gazebo.wants_image(eye.output) or gazebo.wants_info(eye.output)]
    frames = heapq.merge(*map(due, heard), key=lambda frame: frame[0])
    for stamp, together in itertools.groupby(frames, key=lambda frame: frame[0]):
        mirror.place(before, after, stamp)
        for _, number, eye in together:
            gazebo.publish_info(eye.output, stamp, scene.camera(eye.name))
            if gazebo.wants_image(eye.output):
                mirror.mask_for(eye)
                frame = scene.render(camera=eye.name, time=stamp / NANOSECONDS, number=number, depth=False, ids=False)
                gazebo.publish_image(eye.output, stamp, frame)
        if gazebo.inbox.is_behind:
            return
