"""The one way to a bolo_renderer: a thread at a time, never after it is gone, and never across a fork."""
import inspect
import os
import threading
import warnings
import weakref
from typing import Any, Callable, NoReturn, TypeVar

from ._errors import BY_STATUS, BoloWarning, ClosedError, Error, OutOfMemoryError
from ._library import bolo_warning_handler, library

T = TypeVar("T")

_READING_CALLS = "bolo_get_", "bolo_render", "bolo_probe", "bolo_save", "bolo_reset_sensor"


class Handle:
    """A renderer whose lock is held. What its calls return lasts only as long as that."""

    def __init__(self, address: int) -> None:
        self.address = address
        self.changes = 0
        """How many calls may have changed the scene."""

    def ask(self, name: str, *arguments: object) -> Any:
        return getattr(library, name)(self.address, *arguments)

    def call(self, name: str, *arguments: object) -> None:
        """Makes a call that returns a status, and raises if it fails."""
        self.changes += not name.startswith(_READING_CALLS)
        status = self.ask(name, *arguments)
        if status:
            raise BY_STATUS.get(status, Error)(_readable(self.ask("bolo_error_message")))


class Renderer:
    def __init__(self) -> None:
        address = library.bolo_create()
        if not address:
            raise OutOfMemoryError("out of memory")
        self._handle = Handle(address)
        self._destroy = weakref.finalize(self, library.bolo_destroy, address)
        self._destroy.atexit = False  # a daemon thread may still be rendering then
        self._busy = False
        self.lock = threading.RLock()
        # The handler runs no Python code, in which ctypes would swallow a KeyboardInterrupt.
        self._warnings: dict[bytes, None] = {}
        self._handler = bolo_warning_handler(self._warnings.__setitem__)
        self._handle.ask("bolo_set_warning_handler", self._handler, None)
        _forks.watch(self)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a bolo.Scene and its objects cannot be pickled or copied; make the scene in the worker")

    @property
    def closed(self) -> bool:
        return not self._destroy.alive

    def run(self, work: Callable[[Handle], T]) -> T:
        """Does `work` under the lock."""
        return self._alone(lambda: work(self._open_handle()))

    def call(self, name: str, *arguments: object) -> None:
        self.run(lambda handle: handle.call(name, *arguments))

    def close(self) -> None:
        self._alone(self._destroy)

    def _open_handle(self) -> Handle:
        if self.closed:
            raise ClosedError("the scene is closed")
        return self._handle

    def _alone(self, work: Callable[[], T]) -> T:
        _forks.give_way()
        messages: list[bytes] = []
        try:
            with self.lock:
                if self._busy:
                    raise RuntimeError("the scene is in the middle of another call on this thread")
                try:
                    self._busy = True
                    return work()
                finally:
                    self._busy = False
                    messages.extend(self._warnings)
                    self._warnings.clear()
        finally:
            for message in messages:
                warnings.warn(_readable(message), BoloWarning, stacklevel=_callers_level())


class _Forks:
    """Holds a fork back until no call is in progress.

    The child would otherwise get a half-changed scene, or a lock of ours or the library's that nobody will release.
    """

    def __init__(self) -> None:
        self._gate = threading.RLock()
        self._renderers: weakref.WeakSet[Renderer] = weakref.WeakSet()
        self._held: list[threading.RLock] = []
        os.register_at_fork(before=self._hold, after_in_parent=self._release, after_in_child=self._renew)

    def watch(self, renderer: Renderer) -> None:
        with self._gate:
            self._renderers.add(renderer)

    def give_way(self) -> None:
        """Locks are not fair, so a thread that renders in a loop could keep a fork waiting for ever."""
        with self._gate:
            pass

    def _hold(self) -> None:
        self._take(self._gate)
        for renderer in list(self._renderers):
            self._take(renderer.lock)

    def _take(self, lock: "threading.RLock") -> None:
        lock.acquire()
        self._held.append(lock)

    def _release(self) -> None:
        held, self._held = self._held, []
        for lock in reversed(held):
            lock.release()

    def _renew(self) -> None:
        self._gate, self._held = threading.RLock(), []
        for renderer in self._renderers:
            renderer.lock = threading.RLock()


_forks = _Forks()


def _readable(message: bytes) -> str:
    return message.decode(errors="backslashreplace")


def _callers_level() -> int:
    """The `stacklevel` of the nearest code outside this package, for the function that asks."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
