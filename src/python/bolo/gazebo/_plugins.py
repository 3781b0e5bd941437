"""The settings of Gazebo's thermal plugins."""
import math
from typing import Any, Optional
from xml.etree.ElementTree import Element

from .._errors import InputError
from . import _xml


def is_system(name: str, filename: str, system: str) -> bool:
    """`system` is spelt as in a file's name, such as thermal-sensor. Both Gazebo's and Ignition's names count."""
    return name.endswith(f"::systems::{system.title().replace('-', '')}") or f"-{system}-system" in filename


def find_plugin(holder: Any, system: str) -> Optional[Element]:
    plugins = (plugin for plugin in holder.plugins() if is_system(plugin.name(), plugin.filename(), system))
    return next((_xml.parse(str(plugin).encode()) for plugin in plugins), None)


def read_number(plugin: Optional[Element], tag: str, default: float) -> float:
    text = None if plugin is None else plugin.findtext(tag)
    if text is None:
        return default
    try:
        if math.isfinite(float(text)):
            return float(text)
    except ValueError:
        pass
    raise InputError(f"<{tag}>: expected a number of kelvin, not {text.strip()!r}")
