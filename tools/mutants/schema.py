"""Writes shaders that hold many mutants, of which a uniform picks one. A mutant then costs a frame and no compiling."""
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .glsl import Shader
from .mutations import NEGATED, Mutant

_FIRST_FILE = "inputs.glsl"
_TYPES = "float int uint bool vec2 vec3 vec4 ivec2 bvec4 mat2 mat3 mat3x4 mat4".split()

_UNIFORM = "layout(std140, binding = 7) uniform Mutation { int mutant; };\n"  # which try_mutants.c fills
_MUTATE = "".join(
    f"{kind} mutate(int number, {kind} right, {other} wrong) {{ return number == mutant ? {kind}(wrong) : right; }}\n"
    for kind in _TYPES for other in sorted({kind, kind if "int" in kind else "float"}))


def _with_mutants(shader: Shader, mutants: Mapping[int, Mutant]) -> str:
    insertions = []  # the place, the order there, and the text
    for number, mutant in mutants.items():
        if mutant.shader is shader:
            start, end = mutant.node.start, mutant.node.end
            opening, closing = ((f"(mutate({number}, 1, -1) * (", "))") if mutant.replacement == NEGATED
                                else (f"mutate({number}, ", f", {mutant.replacement})"))
            insertions += [(start, (-end, number), opening), (end, (-start, -number), closing)]
    text = shader.text
    for place, _, inserted in sorted(insertions, reverse=True):
        text = text[:place] + inserted + text[place:]
    return re.sub(r"^const (?=.*mutate)", "", text, flags=re.MULTILINE)


def batches(mutants: Sequence[Mutant]) -> list[dict[int, Mutant]]:
    """Those that steer make every frame slower, so they are kept apart. An integer argument may pick a sampler, which
    llvmpipe cannot do by a uniform, so each of those stands alone."""
    found: dict[str, dict[int, Mutant]] = {"plain": {}, "steering": {}}
    for number, mutant in enumerate(mutants, 1):
        batch = str(number) if mutant.is_integer_argument else "steering" if mutant.steers() else "plain"
        found.setdefault(batch, {})[number] = mutant
    return list(found.values())


def write_schema(folder: Path, shaders: Sequence[Shader], mutants: Mapping[int, Mutant]) -> None:
    """`mutants` are by their numbers, from 1. A lone one is compiled in."""
    choice = f"const int mutant = {min(mutants)};\n" if len(mutants) == 1 else _UNIFORM
    folder.mkdir()
    for shader in shaders:
        text = (choice + _MUTATE) * (shader.name == _FIRST_FILE) + _with_mutants(shader, mutants)
        (folder / shader.name).write_text(text, encoding="utf-8")
