"""What people do in one place: stand, phone, sit, lie and pedal. Each pose is a function of its loop's phase."""
import math

from ..vector import ORIGIN, Vec, mix
from .anatomy import BALL, CHEST, SEAT, Anatomy
from .curve import looped, wave
from .rotation import FORWARD, UP, Rotation, about, turned
from .skeleton import ROOT, SIDES, Pose

SEAT_HEIGHT = 0.45
SADDLE, BOTTOM_BRACKET, LEFT_GRIP = Vec(-0.28, 0, 0.92), Vec(-0.1, 0, 0.28), Vec(0.33, 0.27, 1.03)
CRANK, PEDAL_Y = 0.17, 0.13
CYCLE_SECONDS = 1  # for a turn of the cranks
STOOP = {"spine": 7, "chest": 11, "neck": 10, "head": -20, "upper_arm.L": -13, "upper_arm.R": -13}
GLANCES = (0, 4, 38, 42, 8, -6, -34, -28)  # degrees to the left
WEIGHT_SHIFTS = (1, 1, 0.8, -0.7, -1, -1, -0.8, 0.7)  # onto the left leg


def upright(anatomy: Anatomy) -> Pose:
    """At rest, but for the stoop of age."""
    pose, stoop = Pose(anatomy.skeleton_in_metres()), anatomy.frailty
    for joint, pitch in STOOP.items():
        pose.turn(joint, pitch * stoop)
    return pose


def carry_bag(pose: Pose) -> None:
    """Lets a handbag hang."""
    if "bag" in pose.skeleton:
        pose.hold("bag", Rotation())


def _look(pose: Pose, yaw: float, pitch: float = 0) -> None:
    pose.turn("neck", 0.5 * pitch, 0, 0.4 * yaw)
    pose.turn("head", 0.5 * pitch, 0, 0.6 * yaw)


def _plant(pose: Pose, side: str, ankle: Vec, foot: Rotation) -> None:
    pose.reach(f"foot.{side}", ankle, foot(FORWARD).plus(Vec(1, 0, 0.5)))
    pose.hold(f"foot.{side}", foot)


def _palm_down(pose: Pose, side: str, fingers: Rotation) -> None:
    """The forearm takes a part of the twist, which would wring the wrist."""
    forearm, hand = f"forearm.{side}", f"hand.{side}"
    twist = about(pose.rest(hand).minus(pose.rest(forearm)), math.radians(35 * SIDES[side]))
    pose.turns[forearm] = pose.turns[forearm].after(twist)
    pose.hold(hand, fingers.after(turned(yaw=-72 * SIDES[side])))


def _shift_weight(anatomy: Anatomy, phase: float) -> Pose:
    pose, shift = upright(anatomy), looped(WEIGHT_SHIFTS, phase)
    sway = Vec(0, 0.035 * shift, -0.004).plus(Vec(-0.03, 0, -0.012), anatomy.frailty)
    pose.root = pose.root.plus(sway, anatomy.size)
    pose.turn(ROOT, 0, 3 * shift)
    pose.turn("spine", 0, -2.5 * shift)
    pose.turn("chest", 0, -1.5 * shift)
    for side, sign in SIDES.items():
        stance = Vec(0.03 * sign, sign * mix(0.035, 0.005, anatomy.feminine), 0)
        _plant(pose, side, pose.rest(f"foot.{side}").plus(stance, anatomy.size), turned(yaw=11 * sign))
        pose.turn(f"upper_arm.{side}", 0, 2 * shift)
        pose.turn(f"forearm.{side}", -6 - 4 * sign * shift)
    return pose


def stand(anatomy: Anatomy, phase: float) -> Pose:
    pose, glance = _shift_weight(anatomy, phase), looped(GLANCES, phase)
    pose.turn("chest", yaw=0.15 * glance)
    _look(pose, glance)
    carry_bag(pose)
    return pose


def phone(anatomy: Anatomy, phase: float) -> Pose:
    pose, size = _shift_weight(anatomy, phase), anatomy.size
    if anatomy.person.texts:
        _look(pose, 3 * wave(phase), 32)
        ahead = anatomy.trunk_reach(CHEST, anatomy.person.top)[0] + 0.1
        for side in "R" if "bag" in pose.skeleton else "LR":
            sign = SIDES[side]
            pose.reach(f"hand.{side}", pose.carried("chest", ORIGIN.plus(Vec(ahead, 0.085 * sign, 1.2), size)),
                       Vec(-0.3, 0.5 * sign, -1))
            pose.hold(f"hand.{side}", turned(-118, 0, -22 * sign))
    else:
        _look(pose, 0.3 * looped(GLANCES, phase), 6)
        pose.reach("hand.R", pose.carried("head", ORIGIN.plus(Vec(0.11, -0.095 * anatomy.head_size, 1.495), size)),
                   Vec(0.15, -0.2, -1))
        pose.hold("hand.R", pose.attitude("head").after(turned(-212)))
    carry_bag(pose)
    return pose


def sit(anatomy: Anatomy, phase: float) -> Pose:
    pose, size = upright(anatomy), anatomy.size
    pose.root = Vec(-0.02 * size, 0, SEAT_HEIGHT + (0.14 + 0.025 * anatomy.fat) * size)
    for joint, pitch in ((ROOT, -16), ("spine", 13), ("chest", 8 + wave(2 * phase))):
        pose.turn(joint, pitch)
    _look(pose, 0.7 * looped(GLANCES, phase))
    for side, sign in SIDES.items():
        thigh, shin, foot = (f"{joint}.{side}" for joint in ("thigh", "shin", "foot"))
        spread = sign * mix(0.2, 0.02, anatomy.feminine)
        knee = pose.position(thigh).plus(Vec(1, spread, -0.13).unit(), pose.span(thigh, shin))
        ankle = knee.plus(Vec(0.04 + 0.1 * sign, 0, -1).unit(), pose.span(shin, foot))
        floor = pose.rest(foot).z  # a child's feet dangle
        _plant(pose, side, ankle._replace(z=ankle.z if ankle.z > floor + 0.11 else floor), turned(yaw=8 * sign))
        lap = Vec(0.115 + 0.02 * anatomy.fat + anatomy.person.top.ease, 0.035 * sign, -0.19)
        if side == "L" and "bag" in pose.skeleton:
            lap = Vec(0.12, 0.19, -0.25)
        pose.reach(f"hand.{side}", pose.carried(thigh, pose.rest(thigh).plus(lap, size)), Vec(-1, 0.6 * sign, 0))
        _palm_down(pose, side, turned(-76, 0, -14 * sign))
    carry_bag(pose)
    return pose


def lie(anatomy: Anatomy, phase: float) -> Pose:
    """Along x, and on the back unless a bag is in the way. The head is at -x, or face down at +x."""
    pose, size, top = Pose(anatomy.skeleton_in_metres()), anatomy.size, anatomy.person.top
    prone = anatomy.person.bag in ("backpack", "shoulder bag")
    way = 1 if prone else -1
    front, back, _ = anatomy.trunk_reach(SEAT, top)
    pose.root = Vec(0, 0, (front + 0.025 if prone else back - 0.012) * size)
    pose.turn(ROOT, 90 if prone else -92)
    pose.turn("chest", 0.6 * wave(phase))
    _look(pose, 70 if prone else 20, 8 * way)
    for side, sign in SIDES.items():
        bent = sign > 0
        foot, hand = f"foot.{side}", f"hand.{side}"
        hip, shoulder = pose.position(f"thigh.{side}"), pose.position(f"upper_arm.{side}")
        leg = pose.span(f"thigh.{side}", f"shin.{side}", foot) * (0.9 if bent else 0.995)
        pose.reach(foot, Vec(hip.x - way * leg, hip.y + 0.08 * sign, (0.085 if prone else 0.06) * size),
                   Vec(0, sign, -0.05) if prone else Vec(0, 0.6 * sign, 1))
        pose.turn(foot, 35 if prone else 22)
        wrist = Vec(0.24, 0.16, 0) if prone and bent else Vec(-0.51 * way, 0.16 * sign, 0)
        elbow = Vec(-0.3, sign, -0.2) if prone else Vec(0.3, 0.6 * sign, -1)
        pose.reach(hand, shoulder.plus(wrist, size)._replace(z=0.06 * size), elbow)
    if "bag" in pose.skeleton:
        pose.hold("bag", turned(0, 90, 30))
    return pose


def _ankle_on_pedal(anatomy: Anatomy, pose: Pose, side: str, phase: float) -> tuple[Vec, Rotation]:
    """The left crank points up at phase 0. The toes dip most at the back of its turn."""
    own = phase + (side == "R") / 2
    pedal = BOTTOM_BRACKET.plus(turned(360 * own)(UP), CRANK).plus(Vec(0, SIDES[side] * PEDAL_Y, 0.012))
    foot = turned(18 + 12 * wave(own - 0.7))
    return pedal.plus(foot(Vec(-BALL * anatomy.size, 0, pose.rest(f"foot.{side}").z))), foot


def cycle(anatomy: Anatomy, phase: float) -> Pose:
    """Whoever is too short for the saddle comes down in front of it."""
    pose, size = Pose(anatomy.skeleton_in_metres()), anatomy.size
    lowest = _ankle_on_pedal(anatomy, pose, "L", 0.47)[0]._replace(y=0)
    seated = SADDLE.plus(Vec(0.03, 0, 0.1), size)
    short = max(0, math.dist(seated, lowest) - pose.span("thigh.L", "shin.L", "foot.L") - 0.02 * size)
    pose.root = seated.plus(Vec(min(0.22, 2 * short), 0, -short))
    arm = pose.span("upper_arm.L", "forearm.L", "hand.L")
    wrist = LEFT_GRIP.plus(Vec(-0.08, 0, 0.045), size)
    for degree in range(60):
        if degree > 15 and math.dist(pose.position("upper_arm.L"), wrist) < 0.93 * arm:
            break
        for joint, share in ((ROOT, 0.45), ("spine", 0.45), ("chest", 0.3), ("neck", -0.4), ("head", -0.55)):
            pose.turn(joint, share)
    pose.turn("spine", 0, 1.2 * wave(phase - 0.25))
    for side, sign in SIDES.items():
        _plant(pose, side, *_ankle_on_pedal(anatomy, pose, side, phase))
        pose.reach(f"hand.{side}", wrist._replace(y=sign * wrist.y), Vec(-0.6, 0.6 * sign, -1))
        _palm_down(pose, side, turned(-62))
    carry_bag(pose)
    return pose
