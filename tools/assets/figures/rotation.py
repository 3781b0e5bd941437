"""Rotations, as unit quaternions."""
import math
from typing import NamedTuple

from ..vector import ORIGIN, Vec

FORWARD, LEFT, UP = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


class Rotation(NamedTuple):
    vector: Vec = ORIGIN
    scalar: float = 1

    def __call__(self, point: Vec) -> Vec:
        across = self.vector.cross(point)
        return point.plus(across, 2 * self.scalar).plus(self.vector.cross(across), 2)

    def after(self, first: "Rotation") -> "Rotation":
        return Rotation(self.vector.cross(first.vector).plus(first.vector, self.scalar).plus(self.vector, first.scalar),
                        self.scalar * first.scalar - self.vector.dot(first.vector))

    def inverse(self) -> "Rotation":
        return Rotation(ORIGIN.minus(self.vector), self.scalar)


def about(axis: Vec, radians: float) -> Rotation:
    return Rotation(ORIGIN.plus(axis.unit(), math.sin(radians / 2)), math.cos(radians / 2))


def turned(pitch: float = 0, roll: float = 0, yaw: float = 0) -> Rotation:
    """By degrees about x, y and z in turn. Pitch bows a trunk and swings a hanging limb back; roll swings it left."""
    pitch, roll, yaw = map(math.radians, (pitch, roll, yaw))
    return about(UP, yaw).after(about(LEFT, pitch)).after(about(FORWARD, roll))


def aligning(bone: Vec, hinge: Vec, new_bone: Vec, new_hinge: Vec) -> Rotation:
    """Turns one pair of perpendicular directions into another."""
    axis = bone.cross(new_bone)
    swing = about(axis, math.atan2(math.hypot(*axis), bone.dot(new_bone)))
    swung = swing(hinge)
    return about(new_bone, math.atan2(swung.cross(new_hinge).dot(new_bone.unit()), swung.dot(new_hinge))).after(swing)
