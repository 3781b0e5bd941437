"""A scene's keys as text, which a file and a live scene both take, so that both give the same bits."""
from pathlib import Path
from typing import Union

from .._robotics import KELVIN_AT_0_CELSIUS
from ._poses import Pose, xyz, xyzw

Keys = dict[str, Union[str, Path]]


def numbers(*values: float) -> str:
    """Without the last digits, in which turning one frame into another leaves dust such as 1e-17."""
    return " ".join(f"{round(value, 12) + 0.0:.15g}" for value in values)


def celsius(kelvin: float) -> str:
    return numbers(kelvin - KELVIN_AT_0_CELSIUS)


def pose_keys(pose: Pose) -> Keys:
    return {"position": numbers(*xyz(pose.pos())), "quaternion": numbers(*xyzw(pose))}
