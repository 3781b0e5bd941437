"""Bolo: a thermal camera that needs no GPU.

    scene = bolo.Scene("valley.ini")
    scene.set("environment.air_temperature", -5)
    scene.objects["truck"].set_internal_temperature(0, 90)
    frame = scene.render()

Units are degrees Celsius, metres, seconds and degrees of angle. The world is right-handed: x east, y north, z up.
"""
from ._camera import Camera
from ._errors import (BoloWarning, ClosedError, Error, FileError, InputError, LimitError, OutOfMemoryError,
                      UnsupportedError)
from ._frame import Fragment, Frame, Histogram, Pixel
from ._labels import Label, Labels
from ._library import VERSION
from ._objects import NamedObjects, Objects
from ._scene import Output, Scene
from ._values import Value

__version__ = VERSION
__all__ = ["BoloWarning", "Camera", "ClosedError", "Error", "FileError", "Fragment", "Frame", "Histogram",
           "InputError", "Label", "Labels", "LimitError", "NamedObjects", "Objects", "OutOfMemoryError", "Output",
           "Pixel", "Scene", "UnsupportedError", "Value"]

# So that tracebacks and pickles use the public names.
for _public in list(globals().values()):
    if isinstance(_public, type):
        _public.__module__ = __name__
