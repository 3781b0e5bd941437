"""The truck's maps. Heat source 0 is the engine, 1 the cabin and 2 the exhaust."""
from .atlas import Paint
from .noise import Noise
from .vector import Vec, bell, glow, ramp, stripes

HOOP_SPACING = 0.92
STACK = Vec(0.62, 1.08, 0)

_mottle = Noise(11, 0.45, 3)
_folds = Noise(12, 0.22, 2)


def _grime(p: Vec) -> float:
    return _mottle(p.x + 1.7 * p.y, p.z + 0.6 * p.y)


def _stack_glow(p: Vec) -> float:
    return bell(p.x - STACK.x, 0.33) * bell(p.y - STACK.y, 0.4) * bell(p.z - 2.1, 1.1)


def _door_seam(p: Vec) -> float:
    outside = max(abs(p.x - 1.63) - 0.58, abs(p.z - 1.98) - 0.74)
    return bell(outside, 0.02)


def cab(p: Vec, side: Vec) -> Paint:
    seam = _door_seam(p) if side.y else 0
    bulkhead = 0.3 * bell(p.x - 2.45, 0.5) * bell(p.z - 1.3, 0.6)
    pressings = stripes(p.y, 0.4, 0.04) if side.z else bell(p.z - 1.86, 0.025)
    cabin = 0.3 + 0.2 * bell(p.z - 1.5, 0.4) + 0.06 * _grime(p) + 0.6 * seam - 0.15 * pressings
    return Paint((bulkhead, cabin, 0.13 * _stack_glow(p)), 0.82 - 0.3 * seam + 0.04 * _grime(p))


def bonnet(p: Vec, side: Vec) -> Paint:
    block = bell(p.x - 3.0, 0.62)
    if side.y:
        louvres = stripes(p.x, 0.11, 0.03) * ramp(0.42, 0.38, abs(p.x - 3.05)) * ramp(0.13, 0.1, abs(p.z - 1.68))
        engine = 0.13 + 0.2 * block + 0.42 * louvres + 0.2 * bell(p.z - 1.47, 0.02)
    else:
        # The frame under the skin holds the heat back.
        frame = max(bell(abs(p.y) - 0.3, 0.05), bell(p.x - 3.05, 0.05))
        engine = 0.12 + 0.24 * block * bell(p.y, 0.7) * (1 - 0.4 * frame) + 0.1 * max(0, side.x)
    return Paint((engine * (1 + 0.12 * _grime(p)), 0, 0), 0.82 + 0.04 * _grime(p))


def radiator(p: Vec, side: Vec) -> Paint:
    """Coolant comes in at the top."""
    return Paint((0.45 + 0.5 * ramp(1.05, 1.8, p.z) * bell(p.y, 0.7), 0, 0), 0.2)


def wing(p: Vec, side: Vec) -> Paint:
    return Paint((0.06 + 0.2 * ramp(1.2, 0.65, abs(p.y)) + 0.07 * bell(p.x - 2.6, 0.5) + 0.02 * _grime(p), 0, 0), 0.66)


def chassis(p: Vec, side: Vec) -> Paint:
    sump, axles = bell(p.x - 2.6, 0.9), bell(p.x + 2.1, 0.9)
    return Paint((0.1 + 0.6 * sump + 0.22 * axles * bell(p.y, 0.6), 0, 0.12 * bell(p.x - 0.9, 0.7)), 0.3)


def exhaust(p: Vec, side: Vec) -> Paint:
    shield = ramp(0.72, 0.68, abs(p.z - 2.1)) * (1 - 0.6 * stripes(p.z, 0.14, 0.03))
    return Paint((0, 0, (1 - 0.14 * p.z) * (1 - 0.62 * shield)), 0.5)


def canvas(p: Vec, side: Vec) -> Paint:
    """The load warms it from below, and most where the cloth lies on a hoop."""
    along = p.y if side.x else p.x - 0.4
    hoop = stripes(along, HOOP_SPACING, 0.05)
    fold = _folds(along + 0.25 * p.z, 0.2 * (p.y if side.z else p.z))
    cabin = 0.06 + 0.16 * ramp(3.1, 1.9, p.z) + 0.26 * hoop + 0.09 * fold
    return Paint((0, cabin, 0.16 * _stack_glow(p)), 0.6 + 0.14 * hoop + 0.08 * fold)


def bed(p: Vec, side: Vec) -> Paint:
    joint = 0 if side.z else stripes(p.z - 1.33, 0.19, 0.018)
    over_wheels = sum(glow(p._replace(y=0), Vec(x, 0, 1.2), 0.5) for x in (-1.5, -2.8))
    return Paint((0.1 * over_wheels, 0.3 + 0.4 * joint + 0.05 * _grime(p), 0.1 * _stack_glow(p)), 0.68 - 0.3 * joint)
