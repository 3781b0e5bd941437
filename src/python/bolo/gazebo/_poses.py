"""Between gz-math's poses and Bolo's numbers."""
from typing import Any

from ._libraries import gz_math

Pose = Any
"""A gz.math.Pose3d. `parent * child` is the child's pose in the frame that the parent's is in."""


def xyz(vector: Any) -> tuple[float, float, float]:
    return vector.x(), vector.y(), vector.z()


def xyzw(pose: Pose) -> tuple[float, float, float, float]:
    turn = pose.rot()
    return turn.x(), turn.y(), turn.z(), turn.w()


def shift(x: float, y: float, z: float) -> Pose:
    return gz_math.Pose3d(x, y, z, 0, 0, 0)


def from_message(message: Any) -> Pose:
    place, turn = message.position, message.orientation
    return gz_math.Pose3d(place.x, place.y, place.z, turn.w, turn.x, turn.y, turn.z)


def blend(start: Pose, end: Pose, share: float) -> Pose:
    """Along a straight line, and turning the short way round."""
    return gz_math.Pose3d(start.pos() + (end.pos() - start.pos()) * share,
                          gz_math.Quaterniond.slerp(share, start.rot(), end.rot(), True))
