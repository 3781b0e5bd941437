"""Puts a person together."""
from functools import partial

from . import posture
from .anatomy import Anatomy
from .bags import BAGS
from .body import add_body
from .gait import RUN, WALK, stride
from .glb import Figure
from .head import add_head
from .mesh import Mesh
from .people import Person
from .skeleton import sampled

# Each with its loop's seconds and keys.
POSTURES = [(posture.stand, 10, 24), (posture.phone, 10, 16), (posture.sit, 10, 16), (posture.lie, 4, 4),
            (posture.cycle, posture.CYCLE_SECONDS, 20)]


def make_person(person: Person) -> Figure:
    anatomy, mesh = Anatomy(person), Mesh()
    add_head(mesh, anatomy, add_body(mesh, anatomy))
    if person.bag:
        BAGS[person.bag](mesh, anatomy)
    mesh.scale(anatomy.size)
    loops = {"walk": stride(anatomy, WALK), "run": stride(anatomy, RUN),
             **{pose.__name__: sampled(partial(pose, anatomy), seconds, keys) for pose, seconds, keys in POSTURES}}
    return Figure(mesh, person.colours(), anatomy.skeleton_in_metres(), loops)
