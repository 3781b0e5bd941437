"""Where a camera is and how it projects, in the terms of OpenCV and ROS."""
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._library import bolo_camera
from ._values import from_bytes


@dataclass(frozen=True, eq=False)
class Camera:
    """One of a scene's cameras at one time."""

    name: str
    """Empty for `[camera]`."""
    width: int
    height: int
    matrix: NDArray[np.float64]
    """OpenCV's 3 x 3 camera matrix. An orthographic camera's focal lengths are pixels for a metre."""
    distortion_model: str
    """One of plumb_bob, rational_polynomial and equidistant."""
    distortion: NDArray[np.float64]
    """In OpenCV's order for that model."""
    position: NDArray[np.float64]
    quaternion: NDArray[np.float64]
    """x, y, z, w: into the world, from axes with x forward, y left and z up."""
    optical_quaternion: NDArray[np.float64]
    """The same turn, from axes with x right, y down and z forward."""
    orthographic: bool


def copy_camera(camera: bolo_camera) -> Camera:
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    return Camera(from_bytes(camera.name), camera.width, camera.height, matrix, from_bytes(camera.distortion_model),
                  np.array(camera.distortion[:camera.distortion_count]), np.array(camera.pose.position[:]),
                  np.array(camera.pose.quaternion[:]), np.array(camera.optical_quaternion[:]), camera.orthographic)
