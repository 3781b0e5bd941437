"""When frames are due, and the reports of Gazebo's that they lie between."""
import math
import queue
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Iterator

from .._robotics import NANOSECONDS

Entity = tuple[int, str]
"""An id and a name. The id alone may mean something else once Gazebo has been started again."""

_MAX_BACKLOG = 30  # reports, which come 60 times a second


@dataclass(frozen=True)
class Report:
    """One of Gazebo's messages of poses."""

    stamp: int
    """Nanoseconds of simulation time."""
    poses: dict[Entity, Any]
    """Each in its parent's frame."""

    @staticmethod
    def of(message: Any) -> "Report":
        stamp = message.header.stamp
        return Report(stamp.sec * NANOSECONDS + stamp.nsec, {(pose.id, pose.name): pose for pose in message.pose})


def frames_due(rate: float, after: int, until: int) -> Iterator[tuple[int, int]]:
    """The stamps and numbers of frames, where frame n is at n / rate. At a rate of 0, each report gets one."""
    if not rate:
        yield from [(until, until)] * (until > after)
        return
    period = NANOSECONDS / Fraction(str(rate))
    for number in range(after // period + 1, until // period + 1):
        yield math.ceil(number * period), number


class Inbox:
    """Messages on their way from gz-transport's thread to the one that renders."""

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def put(self, message: bytes, about: object) -> None:
        self._messages.put(message)

    @property
    def is_behind(self) -> bool:
        return self._messages.qsize() > _MAX_BACKLOG

    def take(self) -> bytes:
        """Waits for the next."""
        return self._messages.get()

    def skip_to_latest(self) -> None:
        while self._messages.qsize() > 1:
            self._messages.get()
