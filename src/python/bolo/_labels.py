"""What a detector is to learn from a frame."""
import weakref
from ctypes import POINTER
from dataclasses import dataclass, field
from typing import Any, Optional, Sequence

from ._errors import InputError
from ._library import bolo_frame_def, bolo_label, bolo_labels
from ._renderer import Handle, Renderer
from ._values import from_bytes


@dataclass(frozen=True)
class Label:
    """A copy of an object with a class, as far as it shows. The values are those of a dataset's record."""

    instance_id: int
    """As in the frame's `ids`."""
    object: Optional[str]
    class_name: str
    class_index: int
    """As YOLO counts them."""
    bbox: tuple[int, ...]
    """Left, top, width and height of its pixels."""
    area: int
    distance: float
    occluded_share: float
    truncated: bool
    box_3d: dict[str, list[float]] = field(repr=False)
    """Its `centre` in the world and its `size`, with the object's `quaternion` and `position`."""
    segmentation: dict[str, Any] = field(repr=False)
    """Its pixels as COCO's compressed run lengths, for pycocotools."""


class Labels(tuple[Label, ...]):
    """By rising id."""

    class_names: Sequence[str] = ()
    """All that the scene labels, by `class_index`."""


def _copy_label(label: bolo_label, size: tuple[int, int]) -> Label:
    box_3d = {"centre": label.centre[:], "size": label.size[:], "quaternion": label.pose.quaternion[:],
              "position": label.pose.position[:]}
    return Label(label.id, None if label.object is None else from_bytes(label.object), from_bytes(label.class_name),
                 label.class_index, tuple(label.box), label.area, label.distance, label.occluded_share,
                 label.truncated, box_3d, {"size": list(size), "counts": label.mask.decode()})


def copy_labels(labels: bolo_labels, size: tuple[int, int]) -> Labels:
    copy = Labels(_copy_label(label, size) for label in labels.items[:labels.count])
    copy.class_names = tuple(map(from_bytes, labels.class_names[:labels.class_count]))
    return copy


class LateLabels:
    """Those of a frame that did not ask for them, which can be had until its scene changes."""

    def __init__(self, renderer: Optional[Renderer] = None, changes: int = 0,
                 wanted: Optional[bolo_frame_def] = None) -> None:
        self._renderer = renderer and weakref.ref(renderer)
        self._changes, self._wanted = changes, wanted

    def __reduce__(self) -> tuple[Any, ...]:
        return LateLabels, ()

    def find(self, size: tuple[int, int]) -> Labels:
        def work(handle: Handle) -> Optional[Labels]:
            if handle.changes != self._changes:
                return None
            labels = POINTER(bolo_labels)()
            handle.call("bolo_get_labels", self._wanted, labels)
            return copy_labels(labels.contents, size)

        renderer = self._renderer and self._renderer()
        labels = renderer.run(work) if renderer and not renderer.closed else None
        if labels is None:
            raise InputError("this frame's scene has changed or gone; ask for its labels with render(labels=True)")
        return labels
