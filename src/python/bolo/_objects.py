"""A scene's objects: by name, and as sets of ids to pose, heat, hide or remove."""
from ctypes import c_char_p, c_double
from typing import Any, Iterator, Mapping, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._errors import InputError
from ._renderer import Handle, Renderer
from ._values import Value, from_bytes, to_bytes, to_integer, to_text


class Objects:
    """One object or many. Index it as an array to get some of them.

    Where a method takes an array, it takes one item for each object or a single one for all.
    """

    __slots__ = "_renderer", "_ids", "_name", "__weakref__"  # so that `truck.position = ...` fails and is not ignored

    def __init__(self, renderer: Renderer, ids: NDArray[np.uint32], name: Optional[str] = None) -> None:
        self._renderer = renderer
        self._ids = ids
        self._ids.flags.writeable = False
        self._name = name

    @property
    def name(self) -> Optional[str]:
        return self._name

    @property
    def ids(self) -> NDArray[np.uint32]:
        """As a frame's `ids` has them."""
        return self._ids.view()

    @property
    def id(self) -> int:
        """That of a single object."""
        if len(self) != 1:
            raise InputError(f"this needs a single object, not {len(self)}; pick one by its index")
        return int(self._ids[0])

    def set_pose(self, position: ArrayLike, *, rotation: Optional[ArrayLike] = None,
                 quaternion: Optional[ArrayLike] = None) -> None:
        """Replaces the whole pose: x, y, z, and roll, pitch, yaw or else x, y, z, w. With neither it is unturned."""
        self._call_on_all("bolo_move_objects", _arrays.poses(len(self), position, rotation, quaternion))

    def set_matrix(self, matrix: ArrayLike) -> None:
        """Replaces the pose with a 4 x 4 affine matrix, whose numbers are read as the scene's `matrices` keys say."""
        matrices = _arrays.for_each("matrix", matrix, len(self), 4, 4)
        self._call_on_all("bolo_set_object_matrices", _arrays.pointer(matrices))

    def get_bounds(self) -> NDArray[np.float64]:
        """The low and the high corner of a box along the world's axes, around a single object at time 0."""
        bounds = np.empty((2, 3))
        self._renderer.call("bolo_get_object_bounds", self.id, *map(_arrays.pointer, bounds))
        return bounds

    def show(self, visible: ArrayLike = True) -> None:
        """Shows those for which `visible` is true, and hides the others."""
        shown = _arrays.for_each("visible", visible, len(self)) != 0

        def work(handle: Handle) -> None:
            # All of them first, so that a bad id changes nothing.
            for ids, on in (self._ids, False), (self._ids[shown], True):
                handle.call("bolo_show_objects", _arrays.pointer(ids), len(ids), on)

        self._renderer.run(work)

    def hide(self) -> None:
        """A hidden object keeps its id."""
        self.show(False)

    def remove(self) -> None:
        """Their ids are never used again."""
        self._call_on_all("bolo_remove_objects")

    def set(self, key: str, value: Value) -> None:
        """Sets a key of [object NAME], such as `scale`. These must be all the copies of a named object."""
        name = self._name
        path = f"object {name}.{key}"
        text = to_text(path, value)

        def work(handle: Handle) -> None:
            if name is None:
                raise InputError(f"{key}: only an object with a name has keys")
            copies = _list_copies(handle, name)
            if not len(copies):
                raise InputError(f"{path}: the object has been removed")
            if not np.isin(copies, self._ids).all():
                raise InputError(f"{path}: a key reaches every copy, so set it on scene.objects[{name!r}]")
            handle.call("bolo_set", to_bytes(path), text)

        self._renderer.run(work)

    def set_internal_temperature(self, source: int, celsius: ArrayLike) -> None:
        """`source` is 0 to 3. A source has a temperature or a heat flow: the later call replaces the earlier."""
        self._call_on_each("bolo_set_internal_temperature", "celsius", celsius, to_integer("source", source))

    def set_heat_flow(self, source: int, watts_per_m2: ArrayLike) -> None:
        self._call_on_each("bolo_set_heat_flow", "watts_per_m2", watts_per_m2, to_integer("source", source))

    def get_internal_temperature(self, source: int) -> float:
        """That of a single object's source: the air's, if it was never set."""
        celsius = c_double()
        self._renderer.call("bolo_get_internal_temperature", self.id, to_integer("source", source), celsius)
        return celsius.value

    def enable_external_heating(self, on: ArrayLike = True) -> None:
        """Whether the sun warms them."""
        self._call_on_each("bolo_enable_external_heating", "on", on)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Union[int, slice, ArrayLike]) -> "Objects":
        chosen: Any = index
        return Objects(self._renderer, self._ids[chosen].flatten(), self._name)

    def __iter__(self) -> Iterator["Objects"]:
        return (self[i] for i in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Objects) and other._renderer is self._renderer and np.array_equal(other.ids, self.ids)

    def __hash__(self) -> int:
        return hash(self._ids.tobytes())

    def __repr__(self) -> str:
        name = "" if self._name is None else f" {self._name!r}"
        return f"<bolo.Objects{name}, ids {np.array2string(self._ids, threshold=8)}>"

    def _call_on_all(self, call: str, *arguments: object) -> None:
        self._renderer.call(call, _arrays.pointer(self._ids), len(self), *arguments)

    def _call_on_each(self, call: str, name: str, given: ArrayLike, *arguments: object) -> None:
        values = _arrays.for_each(name, given, len(self)).tolist()

        def work(handle: Handle) -> None:
            for object_id, value in zip(self._ids.tolist(), values):
                handle.call(call, object_id, *arguments, value)

        self._renderer.run(work)


class NamedObjects(Mapping[str, Objects]):
    """The objects that have a name, in order of creation. Each comes with all its copies."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer

    def __getitem__(self, name: str) -> Objects:
        if isinstance(name, str):
            ids = self._renderer.run(lambda handle: _list_copies(handle, name))
            if len(ids):
                return Objects(self._renderer, ids, name)
        raise KeyError(name)

    def __delitem__(self, name: str) -> None:
        self[name].remove()

    def __iter__(self) -> Iterator[str]:
        return iter(self._renderer.run(_list_names))

    def __len__(self) -> int:
        return len(self._renderer.run(_list_names))

    def __repr__(self) -> str:
        return f"<bolo.NamedObjects {'of a closed scene' if self._renderer.closed else list(self)}>"


def _list_names(handle: Handle) -> list[str]:
    names = (c_char_p * handle.ask("bolo_list_objects", None, 0))()
    handle.ask("bolo_list_objects", names, len(names))
    return [from_bytes(name) for name in names]


def _list_copies(handle: Handle, name: str) -> NDArray[np.uint32]:
    ids = np.empty(handle.ask("bolo_list_copies", to_bytes(name), None, 0), np.uint32)
    handle.ask("bolo_list_copies", to_bytes(name), _arrays.pointer(ids), len(ids))
    return ids
