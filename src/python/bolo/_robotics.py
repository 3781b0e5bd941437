"""What images and calibrations hold in both ROS and Gazebo."""
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._camera import Camera

KELVIN_AT_0_CELSIUS = 273.15
NANOSECONDS = 10**9


def to_kelvin(celsius: NDArray[np.float32]) -> NDArray[np.float64]:
    return celsius.astype(np.float64) + KELVIN_AT_0_CELSIUS


def to_counts(kelvin: NDArray[np.float64], resolution: float, dtype: DTypeLike) -> NDArray[Any]:
    """Steps of `resolution` kelvin, rounded to nearest, which saturate at the ends of `dtype`."""
    counts: NDArray[Any] = np.clip(kelvin / resolution + 0.5, 0, np.iinfo(np.dtype(dtype)).max).astype(dtype)
    return counts


def projection_matrix(camera: Camera) -> NDArray[np.float64]:
    """The 3 x 4 matrix P of a camera that is not part of a rectified pair."""
    return np.hstack([camera.matrix, np.zeros((3, 1))])
