"""People, 1.78 m tall and facing +x. Heat source 0 is the skin."""
import math
from typing import NamedTuple

from .atlas import Paint
from .model import Model
from .noise import Noise
from .shapes import Shape, ellipsoid, limb, loft, warped
from .vector import Vec, bell, ramp, steps


class Swing(NamedTuple):
    """The joints of one side, in degrees forward of hanging straight down."""
    thigh: float
    shin: float
    upper_arm: float
    forearm: float


POSES = {"standing": (Swing(4, 0, -4, 14), Swing(-3, -6, 2, 30)),
         "walking": (Swing(23, 12, -22, -6), Swing(-13, -32, 12, 40))}

_creases = Noise(31, 0.11, 2)


def _reach(start: Vec, degrees: float, length: float, outward: float = 0) -> Vec:
    angle = math.radians(degrees)
    return start.plus(Vec(length * math.sin(angle), outward, -length * math.cos(angle)))


def _clothes(p: Vec, side: Vec) -> Paint:
    """Warmest where they lie close: on the shoulders and the thighs. The jacket's hem hangs free."""
    jacket = 0.42 + 0.2 * bell(p.z - 1.47, 0.13) + 0.12 * abs(side.x) * bell(p.y, 0.03) * ramp(0.9, 1.2, p.z)
    trousers = 0.5 + 0.2 * bell(p.z - 0.65, 0.25)
    share = ramp(0.84, 0.87, p.z)
    return Paint([share * jacket + (1 - share) * trousers + 0.06 * _creases(0.6 * (p.x + p.y), p.z + 0.5 * p.y)])


def _torso() -> Shape:
    sections = [(0.85, 0.125, 0.19), (1.0, 0.125, 0.18), (1.12, 0.115, 0.165), (1.32, 0.135, 0.185), (1.44, 0.105, 0.2),
                (1.5, 0.075, 0.12), (1.54, 0.062, 0.066)]
    return loft([[Vec(depth * math.cos(angle), width * math.sin(angle), z) for angle in steps(0, math.tau, 12)[:-1]]
                 for z, depth, width in sections])


def _head() -> Shape:
    skull = warped(ellipsoid(Vec(0.012, 0, 1.66), Vec(0.095, 0.077, 0.115), 12),
                   lambda p: p._replace(x=p.x + 0.25 * max(0, 1.64 - p.z)))
    return skull + limb([(Vec(-0.005, 0, 1.5), 0.054), (Vec(0.005, 0, 1.61), 0.05)])


def make_person(pose: str) -> Model:
    person, clothes = Model(pose, "person.mtl", atlas_width=128), _torso()
    for side, swing in zip((1, -1), POSES[pose]):
        hip = Vec(0, 0.088 * side, 0.92)
        knee = _reach(hip, swing.thigh, 0.44, 0.01 * side)
        ankle = _reach(knee, swing.shin, 0.42)
        clothes += limb([(hip, 0.095), (_reach(hip, swing.thigh, 0.2), 0.088), (knee, 0.064),
                         (_reach(knee, swing.shin, 0.14), 0.064), (ankle, 0.046)])
        toe = _reach(ankle, 74 + min(swing.shin * 0.8, 15), 0.2)
        person.add("shoes", limb([(ankle.plus(Vec(-0.06, 0, -0.02)), 0.04), (ankle.plus(Vec(0.02, 0, -0.02)), 0.052),
                                  (toe, 0.032)]))
        shoulder = Vec(0, 0.195 * side, 1.4)
        elbow = _reach(shoulder, swing.upper_arm, 0.29, 0.045 * side)
        wrist = _reach(elbow, swing.forearm, 0.25)
        clothes += limb([(Vec(0, 0.1 * side, 1.45), 0.05), (shoulder, 0.066), (elbow, 0.054), (wrist, 0.04)])
        person.add("hands", limb([(wrist, 0.027), (_reach(wrist, swing.forearm, 0.08), 0.04),
                                  (_reach(wrist, swing.forearm + 8, 0.17), 0.018)], 6))
    person.add_painted(f"clothes_{pose}", clothes, _clothes, 28)
    person.add("face", _head())
    person.add("hands", ellipsoid(Vec(0.106, 0, 1.65), Vec(0.018, 0.015, 0.027), 6))  # the nose is as cool as they are
    person.add("hair", ellipsoid(Vec(-0.008, 0, 1.695), Vec(0.1, 0.084, 0.09), 12))
    return person
