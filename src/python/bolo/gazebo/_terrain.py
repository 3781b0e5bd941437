"""How a height map becomes Bolo's terrain."""
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from ._keys import Keys, numbers
from ._poses import xyz

_UNSET_SIZE = (1, 1, 1)
_GDAL_NODATA = 42113  # a TIFF tag
_HOLES_BELOW = -9998.5  # Gazebo takes -9999 and less for holes


def terrain_keys(heightmap: Any, file: Path) -> Keys:
    """As Gazebo draws it: at its own <pos> whatever the poses around it, and stretched to be <size> high."""
    size, (x, y, z) = xyz(heightmap.size()), xyz(heightmap.position())
    keys: Keys = {"heightmap": file, "water_level": "-1000000"}
    is_elevation = file.suffix.lower() in (".tif", ".tiff")
    if is_elevation and size == _UNSET_SIZE:
        return {**keys, "offset": numbers(x, y, z)}
    low, high, white = _read_range(file, is_elevation)
    scale = size[2] / (high - low) if high > low else 1
    if is_elevation:
        keys["height_scale"] = numbers(scale)
        z += low * (1 - scale)  # its lowest point keeps its height
    else:
        keys["height_range"] = numbers(0, scale * white)
    return {**keys, "size": numbers(*size[:2]), "offset": numbers(x, y, z)}


def _read_range(file: Path, is_elevation: bool) -> tuple[float, float, int]:
    """The stored values that Gazebo takes for the lowest and the highest, and an image's white."""
    try:
        from PIL import Image
    except ImportError:
        raise ImportError("height maps need the package Pillow, as `bolo[gazebo]` installs") from None
    try:
        with Image.open(file) as image:
            is_deep = image.mode[0] in "IF"
            values = np.asarray(image if is_deep else image.convert("L"), np.float32)
            hole = np.float32(image.tag_v2.get(_GDAL_NODATA, "nan") if hasattr(image, "tag_v2") else "nan")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"<heightmap>: {file} is neither an image nor a GeoTIFF that can be read: {error}") from None
    values = values[(values > _HOLES_BELOW) & (values != hole)]
    if not values.size:
        raise InputError(f"<heightmap>: {file} holds only holes")
    return float(values.min()) if is_elevation else 0, float(values.max()), 65535 if is_deep else 255
