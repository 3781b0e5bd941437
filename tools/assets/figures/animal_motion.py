"""How four-legged animals move: each foot follows a track, and its leg reaches for it."""
import math
from functools import partial
from typing import NamedTuple

from ..vector import ORIGIN, Vec, ramp
from .curve import looped, wave
from .rotation import UP, turned
from .skeleton import ROOT, SIDES, Loop, Pose, Skeleton, sampled
from .species import FORELEG, HIND_LEG, Species

LEGS = [(names, side) for names in (FORELEG, HIND_LEG) for side in SIDES]
GLANCES = (0, 2, 45, 50, 5, -3, -40, -35)  # degrees to the left


class Gait(NamedTuple):
    """Lengths are in heights at the withers, and angles in degrees."""
    speed: float  # m/s
    stride: float
    duty: float  # the share of it for which a foot is down
    footfalls: tuple[float, float, float, float]  # the phases, in the order of LEGS
    lift: float  # of a foot
    fold: float  # of a foreleg's wrist
    crouch: float
    bound: float  # 1 rocks the trunk and arches the back, as in a gallop
    neck: float  # how far it is lowered


WALK = Gait(1.0, 1.0, 0.62, (0.25, 0.75, 0, 0.5), lift=0.07, fold=60, crouch=0.035, bound=0, neck=20)
RUN = Gait(5.0, 2.9, 0.24, (0.55, 0.43, 0, 0.11), lift=0.22, fold=95, crouch=0.07, bound=1, neck=26)


def _place(pose: Pose, names: tuple[str, ...], side: str, shift: Vec, pitch: float = 0, curl: float = 0) -> None:
    """Shifts a foot from rest, and pitches the bone above it by `pitch` and the foot itself by `curl`."""
    _, _, wrist, foot = (f"{name}.{side}" for name in names)
    target = pose.rest(foot).plus(shift).plus(turned(pitch)(pose.rest(wrist).minus(pose.rest(foot))))
    pose.reach(wrist, target, Vec(-1, 0, -0.3) if names is FORELEG else Vec(1, 0.25 * SIDES[side], 0))
    pose.hold(wrist, turned(pitch))
    pose.hold(foot, turned(curl))


def _stride(species: Species, skeleton: Skeleton, gait: Gait, phase: float) -> Pose:
    pose, size = Pose(skeleton), species.withers
    bob = 0.006 * wave(2 * phase - 0.6) + 0.045 * gait.bound * wave(phase - 0.75)
    rock, arch = 5 * gait.bound * wave(phase - 0.68), 9 * gait.bound * wave(phase - 0.9)
    pose.root = pose.root.plus(UP, (bob - gait.crouch) * size)
    for joint, pitch in ((ROOT, rock - arch), ("spine", arch), ("chest", 0.6 * arch),
                         ("neck", gait.neck - rock + 2 * wave(2 * phase)), ("head", -0.6 * (gait.neck + arch))):
        pose.turn(joint, pitch)
    pose.turn("tail", 25 * gait.bound + arch, 0, 0.4 * species.wag * wave(phase))
    sweep = gait.stride * gait.duty
    for (names, side), footfall in zip(LEGS, gait.footfalls):
        own = (phase - footfall) % 1
        swing = max(0, (own - gait.duty) / (1 - gait.duty))
        raised = math.sin(math.pi * swing)
        # A foot goes on back for a moment after it leaves the ground, and comes back to meet it.
        overshoot = 0.06 * gait.stride * math.sin(math.tau * swing)
        ahead = sweep * (0.5 - min(1, own / gait.duty) + ramp(0, 1, swing)) - overshoot
        fold = gait.fold * (1 if names is FORELEG else -0.15) * math.sin(math.pi * swing ** 0.75) ** 2
        pitch = fold - math.degrees(math.atan2(ahead, 0.75))
        _place(pose, names, side, ORIGIN.plus(Vec(ahead, 0, gait.lift * raised), size), pitch, raised * (pitch + 35))
    return pose


def _look_about(species: Species, pose: Pose, phase: float) -> None:
    for joint in ("neck", "upper_neck", "head"):
        pose.turn(joint, yaw=looped(GLANCES, phase) / 3)
    pose.turn("tail", yaw=species.wag * wave(8 * phase))


def _stand(species: Species, skeleton: Skeleton, phase: float) -> Pose:
    pose = Pose(skeleton)
    pose.root = pose.root.plus(Vec(0.01 * wave(phase), 0, -0.006), species.withers)
    _look_about(species, pose, phase)
    for names, side in LEGS:
        ahead = SIDES[side] * (0.03 if names is FORELEG else -0.07)
        _place(pose, names, side, Vec(ahead * species.withers, 0, 0), -60 * ahead)
    return pose


def _lie(species: Species, skeleton: Skeleton, phase: float) -> Pose:
    """On the belly, with the forelegs out and the head up."""
    pose, size = Pose(skeleton), species.withers
    pose.root = pose.root.plus(UP, -0.6 * size)
    for joint, pitch in ((ROOT, -13), ("spine", 5), ("chest", 4), ("tail", 8)):
        pose.turn(joint, pitch)
    _look_about(species, pose, phase)
    for names, side in LEGS:
        shift = Vec(0.4, 0, 0) if names is FORELEG else Vec(0.3, 0.12 * SIDES[side], 0)
        _place(pose, names, side, ORIGIN.plus(shift, size), -86)
    return pose


def _graze(species: Species, skeleton: Skeleton, phase: float) -> Pose:
    pose = Pose(skeleton)
    pose.root = pose.root.plus(UP, -0.005)
    nibble = 3 * wave(8 * phase)
    for joint, pitch in (("spine", 4), ("chest", 7), ("neck", 76), ("upper_neck", 38), ("head", nibble - 84)):
        pose.turn(joint, pitch)
    pose.turn("neck", yaw=9 * wave(phase))
    pose.turn("tail", yaw=species.wag * wave(4 * phase))
    for names, side in LEGS:
        ahead = SIDES[side] * (0.16 if names is FORELEG else -0.07)
        _place(pose, names, side, Vec(ahead * species.withers, 0, 0), -70 * ahead)
    return pose


def loops(species: Species, skeleton: Skeleton) -> dict[str, Loop]:
    strides = {name: sampled(partial(_stride, species, skeleton, gait), gait.stride * species.withers / gait.speed, 32)
               for name, gait in (("walk", WALK), ("run", RUN))}
    postures = {"stand": _stand, "lie": _lie, "graze": _graze}
    return strides | {name: sampled(partial(postures[name], species, skeleton), 8, 32)
                      for name in ("stand", species.rests)}
