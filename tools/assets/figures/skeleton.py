"""Joints, their poses, and loops of poses."""
import math
from collections.abc import Callable
from typing import NamedTuple

from ..vector import ORIGIN, Vec
from .rotation import Rotation, aligning, turned

ROOT = "hips"
SIDES = {"L": 1, "R": -1}  # the ending of a joint's name, and the sign of its y


class Joint(NamedTuple):
    parent: str  # empty for the root
    position: Vec  # at rest, where no joint is turned


Skeleton = dict[str, Joint]  # parents come first


def chain(parent: str, positions: dict[str, Vec]) -> Skeleton:
    """Each joint hangs from the one before."""
    return {name: Joint(above, positions[name]) for above, name in zip([parent, *positions], positions)}


class Pose:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        self.root = skeleton[ROOT].position
        self.turns = {name: Rotation() for name in skeleton}  # each against its parent

    def rest(self, joint: str) -> Vec:
        return self.skeleton[joint].position

    def span(self, *joints: str) -> float:
        """The length of the bones through these joints."""
        return sum(math.dist(self.rest(a), self.rest(b)) for a, b in zip(joints, joints[1:]))

    def attitude(self, joint: str) -> Rotation:
        """Against the world."""
        return self.attitude(self.skeleton[joint].parent).after(self.turns[joint]) if joint else Rotation()

    def position(self, joint: str) -> Vec:
        return self.root if joint == ROOT else self.carried(self.skeleton[joint].parent, self.rest(joint))

    def carried(self, joint: str, point: Vec) -> Vec:
        """Where a point of the rest pose goes if it is fixed to the joint."""
        return self.position(joint).plus(self.attitude(joint)(point.minus(self.rest(joint))))

    def turn(self, joint: str, pitch: float = 0, roll: float = 0, yaw: float = 0) -> None:
        """Adds to the joint's turn."""
        self.turns[joint] = turned(pitch, roll, yaw).after(self.turns[joint])

    def hold(self, joint: str, attitude: Rotation) -> None:
        self.turns[joint] = self.attitude(self.skeleton[joint].parent).inverse().after(attitude)

    def reach(self, end: str, target: Vec, bend: Vec) -> None:
        """Brings `end` as near to the target as its two bones allow, with the joint between them out toward `bend`.

        The limb must be a little bent at rest, which tells its hinge.
        """
        middle = self.skeleton[end].parent
        top = self.skeleton[middle].parent
        upper, lower = self.rest(middle).minus(self.rest(top)), self.rest(end).minus(self.rest(middle))
        a, b = math.hypot(*upper), math.hypot(*lower)
        way = target.minus(self.position(top))
        distance, along = min(math.hypot(*way), 0.999 * (a + b)), way.unit()
        rest_hinge, hinge = upper.cross(lower).unit(), bend.cross(along).unit()
        ahead = min(a, max(-a, (a * a - b * b + distance * distance) / (2 * distance)))
        knee = ORIGIN.plus(along, ahead).plus(along.cross(hinge), math.sqrt(a * a - ahead * ahead))
        self.hold(top, aligning(upper, rest_hinge, knee, hinge))
        self.hold(middle, aligning(lower, rest_hinge, ORIGIN.plus(along, distance).minus(knee), hinge))


class Loop(NamedTuple):
    seconds: float
    poses: list[Pose]  # at even steps; the first follows the last


def sampled(pose_at: Callable[[float], Pose], seconds: float, keys: int) -> Loop:
    return Loop(seconds, [pose_at(key / keys) for key in range(keys)])
