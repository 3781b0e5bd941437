"""Small things that cast telling shadows. Their posts reach below the ground, for slopes."""
from .model import Model
from .shapes import box, lathe, limb, paired, tube
from .vector import Vec

FENCE_LENGTH = 2.5


def make_pole() -> Model:
    """A power pole whose crossarm lies along y."""
    pole = Model("pole", "props.mtl")
    pole.add("timber", limb([(Vec(0, 0, -1), 0.16), (Vec(0, 0, 8.2), 0.1)], 10),
             box((0.08, 0.18), (-0.95, 0.95), (7.5, 7.64)))
    pole.add("fittings", paired(tube([Vec(0.12, 0.05, 6.85), Vec(0.12, 0.65, 7.52)], 0.022, 4)),
             *(lathe(Vec(0.13, y, 7.64), Vec(0, 0, 1), [(0, 0.02), (0.08, 0.065), (0.2, 0.035)], 6)
               for y in (-0.85, -0.4, 0.4, 0.85)))
    return pole


def make_fence() -> Model:
    """One post, and rails that run along +x to the next."""
    fence = Model("fence", "props.mtl")
    fence.add("timber", box((-0.06, 0.06), (-0.06, 0.06), (-0.5, 1.2)),
              *(box((0, FENCE_LENGTH), (-0.1, -0.06), (z, z + 0.11)) for z in (0.3, 0.63, 0.96)))
    return fence
