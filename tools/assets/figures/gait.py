"""Walking and running on the spot, from the angles of the joints."""
from itertools import accumulate
from typing import NamedTuple

from ..vector import Vec, mix
from .anatomy import BALL, HEEL, TOE_TIP, Anatomy
from .curve import Row, looped, wave
from .posture import carry_bag, upright
from .rotation import turned
from .skeleton import ROOT, SIDES, Loop, Pose

KEYS = 24
GRAVITY = 9.81


class Gait(NamedTuple):
    """The curves are degrees at each tenth of a stride from the heel's strike, rounded from those of gait studies."""
    speed: float  # m/s. Each person's stride takes as long as this needs
    support: range  # the keys over which the left foot alone carries the body on. Between the feet's, it flies
    thigh: Row  # forward of the vertical
    knee: Row
    ankle: Row  # toes up
    toes: Row
    lean: float
    twist: float  # of the pelvis, and against it of the chest
    arm: tuple[float, float]  # the mean and the swing, forward
    elbow: tuple[float, float]


WALK = Gait(1.3, range(1, 13),
            thigh=(23, 20, 11, 1, -9, -16, -10, 9, 22, 25), knee=(2, 15, 16, 9, 5, 11, 37, 62, 53, 17),
            ankle=(1, -4, 4, 8, 11, 8, -13, -7, 3, 3), toes=(0, 0, 0, 0, 3, 19, 42, 12, 0, 0),
            lean=2, twist=5, arm=(-4, 14), elbow=(9, 11))
RUN = Gait(3.0, range(0, 8),
           thigh=(27, 23, 6, -13, -21, -11, 8, 28, 40, 36), knee=(17, 38, 38, 22, 20, 52, 86, 92, 65, 27),
           ankle=(2, 15, 21, 4, -20, -20, -8, 0, 4, 3), toes=(0, 0, 10, 30, 35, 8, 0, 0, 0, 0),
           lean=8, twist=7, arm=(-14, 26), elbow=(84, 14))


def _angles(anatomy: Anatomy, gait: Gait, phase: float) -> Pose:
    pose, vigour = upright(anatomy), mix(1, 0.72, anatomy.frailty)
    twist, drop = gait.twist * vigour * wave(phase), mix(2.5, 4, anatomy.feminine) * wave(phase - 0.15)
    pose.turn(ROOT, gait.lean, drop, -twist)
    pose.turn("spine", 0, -drop, twist)
    pose.turn("chest", 0, -0.2 * drop, twist)
    pose.turn("head", 3 - gait.lean, 0, -twist)
    for side, sign in SIDES.items():
        own = phase + (sign < 0) / 2
        thigh, knee, ankle, toes = (looped(curve, own) for curve in (gait.thigh, gait.knee, gait.ankle, gait.toes))
        sag = 8 * anatomy.frailty
        pose.hold(f"thigh.{side}", turned(-thigh * vigour - sag, -1.2 * sign))
        pose.turn(f"shin.{side}", knee * mix(vigour, 1, 0.3) + 1.5 * sag)
        pose.turn(f"foot.{side}", -ankle * vigour - 0.5 * sag, 1.2 * sign, 6 * sign)
        pose.turn(f"toe.{side}", -toes * vigour)
        free = 0.35 if side == "L" and "bag" in pose.skeleton else 1
        swing = -wave(own - 0.02) * vigour * free
        bend = gait.elbow[0] * free + gait.elbow[1] * swing
        pose.turn(f"upper_arm.{side}", -gait.arm[0] * free - gait.arm[1] * swing, 0.08 * sign * bend)
        pose.turn(f"forearm.{side}", -bend, 0, -0.25 * sign * bend * (1 + swing) / 2)
    carry_bag(pose)
    return pose


def _sole(anatomy: Anatomy, pose: Pose, side: str) -> list[Vec]:
    y = pose.rest(f"foot.{side}").y
    return [pose.carried(f"{joint}.{side}", Vec(x * anatomy.size, y, 0))
            for joint, x in (("foot", HEEL), ("foot", BALL), ("toe", TOE_TIP))]


def stride(anatomy: Anatomy, gait: Gait) -> Loop:
    """The pelvis rises and surges so that the foot on the ground stays there, and moves back at the gait's speed."""
    poses, half = [_angles(anatomy, gait, key / KEYS) for key in range(KEYS)], KEYS // 2
    soles = [_sole(anatomy, pose, "L") for pose in poses]
    lifts = [-min(point.z for point in soles[key] + soles[key - half]) for key in range(KEYS)]
    advances = {}
    for key in gait.support:
        before, after = min(zip(soles[key], soles[key + 1]), key=lambda ends: round(ends[0].z + ends[1].z, 6))
        advances[key % half] = before.x - after.x
    mean = sum(advances.values()) / len(advances)
    seconds = KEYS * mean / gait.speed
    surges = [0.0, *accumulate(advances.get(key, mean) - mean for key in range(half - 1))]

    takeoff, landing = gait.support.stop, gait.support.start + half
    for key in range(takeoff + 1, landing):
        arc = GRAVITY / 2 * (key - takeoff) * (landing - key) * (seconds / KEYS) ** 2
        lifts[key] = max(lifts[key], mix(lifts[takeoff], lifts[landing], (key - takeoff) / (landing - takeoff)) + arc)
    for key, pose in enumerate(poses):
        pose.root = pose.root.plus(Vec(surges[key % half] - sum(surges) / half, 0, lifts[key % half]))
    return Loop(seconds, poses)
