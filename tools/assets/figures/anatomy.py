"""A person's measures, skeleton and clothed outline, on a body 1.75 m tall that is scaled at the end."""
import math
from collections.abc import Sequence

from ..noise import Noise
from ..vector import ORIGIN, Vec, mix, ramp
from .curve import Row, blend, look_up
from .mesh import Weights, handed_on, oval, shared
from .people import Person
from .rotation import UP
from .skeleton import ROOT, SIDES, Joint, Skeleton, chain
from .wardrobe import Garment

STATURE, NAPE, SHOULDER, CHEST, ELBOW, SEAT, WRIST, FORK, KNEE, ANKLE = (
    1.75, 1.5, 1.4, 1.26, 1.115, 0.92, 0.865, 0.84, 0.495, 0.08)
HEEL, BALL, TOE_TIP = -0.06, 0.125, 0.2  # along x

# A height, then the reach to the front, the back and the side: of a man, of a woman, and what a heavy build adds.
TRUNK = [(1.480, .042, .075, .105, .038, .068, .090, .012, .012, .012),
         (1.443, .062, .094, .163, .054, .084, .146, .015, .012, .020),
         (1.390, .095, .112, .172, .082, .098, .153, .025, .018, .024),
         (1.320, .120, .115, .166, .125, .098, .148, .035, .020, .028),
         (1.255, .122, .105, .158, .140, .090, .142, .050, .025, .035),
         (1.170, .110, .092, .150, .094, .080, .130, .085, .025, .048),
         (1.085, .102, .088, .146, .085, .078, .130, .100, .030, .055),
         (1.000, .098, .108, .158, .090, .112, .165, .085, .030, .046),
         (0.920, .092, .128, .172, .086, .138, .186, .048, .030, .038),
         (0.840, .080, .108, .174, .076, .114, .186, .025, .025, .036)]
# A height and a man's reach to the front, the back and the side. Then shares: what a heavy build adds, a woman's girth,
# and how much of a garment's ease stands off here.
LEG = [(.770, .086, .088, .083, .26, 1.04, 1),
       (.680, .078, .073, .074, .28, 1.03, 1),
       (.590, .066, .056, .060, .25, 1.02, 1),
       (.535, .061, .047, .053, .20, 1.00, 1),
       (.495, .059, .045, .051, .18, 0.99, 1),
       (.450, .048, .053, .050, .18, 0.98, 1),
       (.370, .042, .073, .056, .20, 0.98, 1),
       (.270, .034, .058, .045, .18, 0.96, 1),
       (.180, .029, .041, .033, .14, 0.94, 1),
       (.100, .032, .039, .031, .10, 0.94, 1)]
ARM = [(1.369, .056, .056, .053, .20, 0.88, .45),
       (1.316, .055, .057, .049, .26, 0.87, .60),
       (1.240, .050, .051, .044, .30, 0.87, .70),
       (1.160, .042, .044, .039, .28, 0.87, .70),
       (1.115, .039, .044, .039, .22, 0.87, .70),
       (1.065, .044, .042, .039, .22, 0.87, .65),
       (0.970, .035, .033, .030, .20, 0.87, .60),
       (0.880, .027, .027, .021, .14, 0.90, .40)]


class Anatomy:
    def __init__(self, person: Person) -> None:
        self.person = person
        height, self.feminine, self.fat, self.frailty = person.build
        self.head_size = (STATURE / height) ** 0.6 * mix(1, 0.96, self.feminine)  # a head grows less than its body
        self.size = height / (NAPE + (STATURE - NAPE) * self.head_size)  # to metres
        self._stockiness = (STATURE / height) ** 0.3  # and so does its girth
        self._noise = Noise(round(100 * height), 1)
        self.skeleton = self._joints()

    def _joints(self) -> Skeleton:
        joints = chain("", {ROOT: Vec(-0.01, 0, 0.95), "spine": Vec(-0.015, 0, 1.07), "chest": Vec(-0.02, 0, 1.24),
                            "neck": Vec(-0.015, 0, 1.48), "head": Vec(0, 0, 1.58)})
        top = self.person.top
        shoulder = self._bare_trunk(SHOULDER)[2] + 0.01 + 0.4 * top.ease
        wrist = max(self.trunk_reach(SEAT, top)[2] + 0.058, self.trunk_reach(ELBOW, top)[2] + 0.08)
        elbow = mix(shoulder, wrist, (SHOULDER - ELBOW) / (SHOULDER - WRIST))
        hip = self._bare_trunk(FORK)[2] / 2
        for side, sign in SIDES.items():
            joints |= chain("chest", {f"upper_arm.{side}": Vec(-0.012, sign * shoulder, SHOULDER),
                                      f"forearm.{side}": Vec(-0.03, sign * elbow, ELBOW),
                                      f"hand.{side}": Vec(0.02, sign * wrist, WRIST)})
            joints |= chain(ROOT, {f"{name}.{side}": Vec(x, sign * hip, z) for name, x, z in (
                ("thigh", 0, SEAT), ("shin", 0.01, KNEE), ("foot", 0, ANKLE), ("toe", BALL, 0.01))})
        if self.person.bag == "handbag":
            joints["bag"] = Joint("hand.L", joints["hand.L"].position.plus(Vec(0.015, 0, -0.12)))
        return joints

    def skeleton_in_metres(self) -> Skeleton:
        return {name: Joint(parent, ORIGIN.plus(position, self.size))
                for name, (parent, position) in self.skeleton.items()}

    def axis(self, joints: list[str], height: float) -> Vec:
        """The point at that height on the bones of a hanging limb."""
        x, y = look_up([(p.z, p.x, p.y) for p in (self.skeleton[joint].position for joint in joints)], height)
        return Vec(x, y, height)

    def _bare_trunk(self, height: float) -> list[float]:
        row = look_up(TRUNK, height)
        return [(lean + self.fat * extra) * self._stockiness
                for lean, extra in zip(blend(row[:3], row[3:6], self.feminine), row[6:])]

    def trunk_reach(self, height: float, garment: Garment) -> list[float]:
        """To the front, the back and the side."""
        reach = self._bare_trunk(height)
        if garment.drape and height < CHEST:
            taut = look_up([(level, *self._bare_trunk(level)) for level in (CHEST, SEAT)], height)
            drape = mix(garment.drape, 1, ramp(1.0, SEAT, height))
            reach = [mix(body, max(body, cloth), drape) for body, cloth in zip(reach, taut)]
        ease, flare = garment.ease * mix(1, 0.6, ramp(CHEST, SHOULDER, height)), garment.flare * max(0, SEAT - height)
        return [value + ease + flare * share for value, share in zip(reach, (0.8, 0, 1))]

    def _fold(self, point: Vec, angle: float) -> float:
        """About -1..1, in ridges that run aslant."""
        across, along = 22 * point.y + 2.2 * math.cos(angle), 2.2 * math.sin(angle)
        return 1.8 * self._noise(across + 6 * point.z, along + 11 * point.z)

    def trunk_point(self, height: float, angle: float, garment: Garment, lift: float = 0) -> Vec:
        """The angle runs from the front to the left. `lift` is a further distance off the cloth."""
        fold = garment.folds * ramp(1.46, 1.2, height) * self._fold(Vec(0, 0, height), angle)
        pleat = 0.2 * garment.flare * max(0, SEAT - height) * self._fold(ORIGIN, 3 * angle)
        front, back, width = (value + fold + pleat + lift for value in self.trunk_reach(height, garment))
        rise = ramp(1.37, 1.48, height) * (0.6 * garment.ease + lift - 0.022 * math.cos(angle))
        return oval(angle, front, back, width, mix(2.45, 2.1, ramp(1.4, 1.48, height))).plus(UP, height + rise)

    def limb_offset(self, table: Sequence[Row], centre: Vec, angle: float, garment: Garment, lift: float) -> Vec:
        """From the axis of an arm or a leg to its clothed surface."""
        *reach, fattening, womans_share, ease_share = look_up(table, centre.z)
        girth = (1 + self.fat * fattening) * mix(1, womans_share, self.feminine) * self._stockiness
        lift += 0.7 * garment.folds * self._fold(centre, angle)
        front, back, width = (max(value * girth + ease_share * garment.ease, garment.bore) + lift for value in reach)
        return oval(angle, front, back, width)


def trunk_weights(point: Vec) -> Weights:
    spine = handed_on(ROOT, point.z, ("spine", 0.97, 1.15), ("chest", 1.12, 1.32), ("neck", 1.46, 1.56))
    parting = mix(0.075, 0.12, ramp(FORK, 0.6, point.z))  # a skirt's middle hangs between the legs
    right, left = (handed_on(f"thigh.{side}", point.z, (f"shin.{side}", 0.66, 0.33)) for side in "RL")
    legs = shared(right, left, ramp(-parting, parting, point.y))
    # The groin folds higher than the seat does, which keeps its bulk when the thigh is raised.
    behind = ramp(0.05, -0.1, point.x)
    return shared(spine, legs, ramp(mix(1.02, 0.99, behind), mix(0.8, 0.72, behind), point.z))


def arm_weights(side: str, height: float) -> Weights:
    return handed_on("chest", height, (f"upper_arm.{side}", 1.52, 1.3), (f"forearm.{side}", ELBOW + 0.06, ELBOW - 0.06),
                     (f"hand.{side}", WRIST + 0.03, WRIST - 0.04))


def leg_weights(side: str, point: Vec) -> Weights:
    weights = handed_on(ROOT, point.z, (f"thigh.{side}", 1.0, 0.74), (f"shin.{side}", KNEE + 0.065, KNEE - 0.065),
                        (f"foot.{side}", ANKLE + 0.06, ANKLE - 0.03))
    return shared(weights, {f"toe.{side}": 1}, ramp(BALL - 0.02, BALL + 0.04, point.x) * ramp(0.1, 0.07, point.z))
