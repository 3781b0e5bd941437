"""Gazebo's Python modules. Before Gazebo Jetty, each had its major version in its name."""
from importlib import import_module
from importlib.util import find_spec
from typing import Any

_VERSIONS = {"sdformat": (15, 14), "gz.math": (8, 7), "gz.transport": (14, 13), "gz.msgs": (11, 10)}  # Ionic, Harmonic


def _is_installed(name: str) -> bool:
    return all(find_spec(module) for module in (name.partition(".")[0], name))


def library(name: str, module: str = "") -> Any:
    """The newest version of a library, or a module of it."""
    for version in ("", *_VERSIONS[name]):
        if _is_installed(f"{name}{version}"):
            return import_module(f"{name}{version}.{module}" if module else f"{name}{version}")
    package = name.replace(".", "-")
    raise ImportError(f"this Python lacks Gazebo's {name}: install conda-forge's {package}-python, or use the Python "
                      "that came with Gazebo's own packages")


gz_math = library("gz.math")
sdformat = library("sdformat")
