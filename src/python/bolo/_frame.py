"""What rendering and probing give: copies, which owe nothing to the scene."""
from ctypes import memmove
from dataclasses import dataclass, field
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import pointer
from ._camera import Camera, copy_camera
from ._errors import InputError
from ._labels import Labels, LateLabels, copy_labels
from ._library import bolo_fragment, bolo_frame, bolo_frame_def, bolo_histogram, bolo_pixel, library
from ._values import from_bytes

_GREY_LEVELS = 256
_CHANNELS: dict[str, tuple[int, ...]] = {"depth": (), "ids": (), "surface_temperature": (), "classes": (),
                                         "normals": (3,), "flow": (2,)}


@dataclass(frozen=True, eq=False)
class Histogram:
    """Pixels by temperature. The end bins also take what lies beyond them."""

    counts: NDArray[np.uint32] = field(repr=False)
    low: float
    bin_width: float

    @property
    def edges(self) -> NDArray[np.float64]:
        """One more than `counts`, as numpy.histogram has them."""
        return self.low + self.bin_width * np.arange(len(self.counts) + 1, dtype=np.float64)

    def __len__(self) -> int:
        return len(self.counts)

    def __array__(self, dtype: DTypeLike = None, copy: Optional[bool] = None) -> NDArray[Any]:
        """NumPy takes a histogram for its counts."""
        return np.array(self.counts, dtype) if copy else np.asarray(self.counts, dtype)


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """Images are indexed [row, column] from the top left, and own their memory."""

    number: int
    time: float
    temperature: NDArray[np.float32]
    """Degrees Celsius, as the camera reads them."""
    image: NDArray[np.uint8]
    """The picture: grey, or height x width x RGB in scientific mode."""
    histogram: Histogram
    black: float
    """The temperature at the black end of the picture's range."""
    white: float
    levels: Optional[NDArray[np.float64]]
    """The temperature shown as each of the 256 grey levels; None if they are evenly spaced."""
    camera: Camera
    class_names: tuple[str, ...]
    """What the numbers in `classes` stand for, if it has those."""
    _optional: dict[str, Any]

    @property
    def depth(self) -> NDArray[np.float32]:
        """Metres along the optical axis, or a fisheye's range. Infinity for the sky."""
        return self._asked_for("depth")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """The id of the object in each pixel, or 0."""
        return self._asked_for("ids")

    @property
    def surface_temperature(self) -> NDArray[np.float32]:
        """What a contact thermometer would read."""
        return self._asked_for("surface_temperature")

    @property
    def classes(self) -> NDArray[np.uint16]:
        """Each pixel's index into `class_names`."""
        return self._asked_for("classes")

    @property
    def normals(self) -> NDArray[np.float32]:
        """Height x width x 3: unit vectors in the world, and zeros for the sky."""
        return self._asked_for("normals")

    @property
    def flow(self) -> NDArray[np.float32]:
        """Height x width x 2: the pixels that each one's point goes to the right and down."""
        return self._asked_for("flow")

    @property
    def labels(self) -> Labels:
        """Unless `render` found them, they are found on first use, for which the scene must not have changed."""
        labels: Union[Labels, LateLabels] = self._optional["labels"]
        if isinstance(labels, LateLabels):
            labels = self._optional["labels"] = labels.find((self.camera.height, self.camera.width))
        return labels

    def hash(self) -> str:
        """Of `temperature` and `image`, as `bolo render --hash` prints it."""
        temperature = np.ascontiguousarray(self.temperature, np.float32)
        image = np.ascontiguousarray(np.atleast_3d(self.image), np.uint8)
        height, width, channels = image.shape
        if temperature.shape != (height, width):
            raise InputError("the frame's temperature and image differ in shape")
        frame = bolo_frame(width, height, channels, pointer(image), pointer(temperature))
        return f"{library.bolo_hash_frame(frame):016x}"

    def __repr__(self) -> str:
        height, width = self.temperature.shape
        return f"<bolo.Frame {self.number} at {self.time:g} s, {width} x {height}>"

    def _asked_for(self, name: str) -> NDArray[Any]:
        if name not in self._optional:
            asking = "SECONDS" if name == "flow" else "True"
            raise AttributeError(f"this frame has no {name}; ask for it with render({name}={asking})")
        array: NDArray[Any] = self._optional[name]
        return array


@dataclass(frozen=True)
class Fragment:
    """One triangle, or the sky, as a pixel sees it."""

    samples: int
    """A bit for each sample that sees it."""
    depth: float
    subject: str
    """One of sky, terrain, water, plant and object."""
    id: int
    object: Optional[str]
    material: Optional[str]
    surface: Optional[str]
    triangle: int
    back_face: bool
    masked: bool
    temperature: float
    surface_temperature: float
    terms: dict[str, float]
    """The values in the thermal model's formulas that had a part in it."""


@dataclass(frozen=True)
class Pixel:
    """Why a pixel has its temperature, which is the mean of its fragments' by their samples."""

    temperature: float
    surface_temperature: float
    fragments: tuple[Fragment, ...]


def _copy(source: Any, *shape: int) -> NDArray[Any]:
    """Never a view, not even on the way: a traceback could keep one."""
    array = np.empty(shape, source._type_)
    memmove(array.ctypes.data, source, array.nbytes)
    return array


def copy_frame(wanted: bolo_frame_def, frame: bolo_frame, histogram: bolo_histogram, late: LateLabels) -> Frame:
    size = (frame.height, frame.width)
    optional: dict[str, Any] = {name: _copy(getattr(frame, name), *size, *channels)
                                for name, channels in _CHANNELS.items() if getattr(wanted, name)}
    optional["labels"] = copy_labels(frame.labels.contents, size) if wanted.labels else late
    image = _copy(frame.image, *size) if frame.channels == 1 else _copy(frame.image, *size, frame.channels)
    return Frame(wanted.number, wanted.time, _copy(frame.temperature, *size), image,
                 Histogram(_copy(histogram.counts, histogram.bin_count), histogram.low, histogram.bin_width),
                 frame.black, frame.white, _copy(frame.levels, _GREY_LEVELS) if frame.levels else None,
                 copy_camera(frame.camera.contents), tuple(map(from_bytes, frame.class_names[:frame.class_count])),
                 optional)


def _copy_fragment(fragment: bolo_fragment) -> Fragment:
    members = {name: getattr(fragment, name) for name in Fragment.__annotations__}
    members.update({name: from_bytes(value) for name, value in members.items() if isinstance(value, bytes)})
    members["terms"] = {from_bytes(term.name): term.value for term in fragment.terms[:fragment.term_count]}
    return Fragment(**members)


def copy_pixel(pixel: bolo_pixel) -> Pixel:
    fragments = tuple(_copy_fragment(fragment.contents) for fragment in pixel.fragments[:pixel.fragment_count])
    return Pixel(pixel.temperature, pixel.surface_temperature, fragments)
