"""Puts a four-legged animal together."""
import math

from ..vector import Vec, mix
from .animal_motion import loops
from .glb import Figure
from .mesh import Mesh, Vertex, angles, handed_on, oval, rings_along, shared
from .rotation import FORWARD, LEFT, turned
from .skeleton import ROOT, SIDES, Joint, Skeleton, chain
from .species import FORELEG, HIND_LEG, SPINE, Leg, Species

TRUNK_SIDES, LEG_SIDES = 12, 8
EYE_RADIUS, EAR_FLATNESS = 0.011, 0.65


def _add_trunk(mesh: Mesh, species: Species) -> None:
    rings = []
    for row in species.trunk:
        top_x, top_z, under_x, under_z, width, along = row
        joint, share = divmod(along, 1)
        weights = shared({SPINE[int(joint)]: 1}, {SPINE[math.ceil(along)]: 1}, share)
        section = [oval(angle, 1, 0, width, 2.2) for angle in angles(TRUNK_SIDES)]
        material = "nose" if row is species.trunk[-1] else "fur"
        rings.append([Vertex(Vec(mix(under_x, top_x, up), y, mix(under_z, top_z, up)), material, weights)
                      for up, y, _ in section])
    mesh.solid(rings)


def _add_leg(mesh: Mesh, leg: Leg, joints: Skeleton, sole: str) -> None:
    """Its top is sunk in the trunk, and stays with it."""
    (top, (parent, position)), *lower = joints.items()
    handovers = [(name, 1.12 * z + 0.01, 0.88 * z - 0.01) for name, (_, (_, _, z)) in lower]
    rings = []
    for z, x, depth, width in leg.sections:
        weights = handed_on(parent, z, (top, 1.15 * position.z, 0.75 * position.z), *handovers)
        centre = Vec(x, position.y, z)
        rings.append([Vertex(centre.plus(oval(angle, depth, depth, width)), "fur" if z else sole, weights)
                      for angle in angles(LEG_SIDES)])
    mesh.solid(rings)


def _add_to_head(mesh: Mesh, species: Species, sign: int) -> None:
    normal = turned(yaw=species.ear_yaw)(FORWARD)
    ear = [[point.plus(normal, -EAR_FLATNESS * point.minus(centre).dot(normal)) for point in ring]
           for ring, (centre, _) in zip(rings_along(species.ear, 6), species.ear)]
    eye = rings_along([(species.eye.plus(LEFT, -EYE_RADIUS), 1.3 * EYE_RADIUS),
                       (species.eye.plus(LEFT, 0.7 * EYE_RADIUS), 0.7 * EYE_RADIUS)], 4)
    for material, rings in [("fur", ear), ("eye", eye), *(("antler", rings_along(tine, 4)) for tine in species.antler)]:
        mesh.rigid([[point._replace(y=sign * point.y) for point in ring] for ring in rings], material, "head")


def make_animal(species: Species) -> Figure:
    mesh, skeleton = Mesh(), chain("", {name: Vec(x, 0, z) for name, (x, z) in zip(SPINE, species.spine)})
    _add_trunk(mesh, species)
    skeleton["tail"] = Joint(ROOT, species.tail[0][0])
    mesh.rigid(rings_along(species.tail, 6), "fur", "tail")
    for side, sign in SIDES.items():
        _add_to_head(mesh, species, sign)
        for parent, names, leg in (("chest", FORELEG, species.foreleg), (ROOT, HIND_LEG, species.hind_leg)):
            joints = chain(parent, {f"{name}.{side}": Vec(x, sign * leg.y, z)
                                    for name, (x, z) in zip(names, leg.joints)})
            _add_leg(mesh, leg, joints, "hoof" if "hoof" in species.colours else "fur")
            skeleton |= joints
    return Figure(mesh, species.colours, skeleton, loops(species, skeleton))
