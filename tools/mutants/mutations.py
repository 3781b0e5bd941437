"""The ways in which an expression may be wrong. Each keeps the type, so that every mutant compiles."""
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .glsl import Node, Shader

NEGATED = "negated"

_NEUTRAL = {"+": "0", "-": "0", "*": "1", "/": "1", "&&": "true", "||": "false"}
_DROPPABLE = {"abs", "cos", "exp", "faceforward", "floor", "log2", "normalize", "radians", "sign", "sin", "sqrt"}
_OTHER_COMPONENT = dict(zip("xyzwrgba", "yxyzgrgb"))

Change = tuple[Node, str]  # and what stands in its place, or NEGATED
Signatures = Mapping[str, Sequence[str]]


class Mutant(NamedTuple):
    shader: Shader
    owner: str
    node: Node
    replacement: str
    is_integer_argument: bool

    def name(self) -> str:
        """Its line, with the change in it. That lasts until the line is edited."""
        text, start, end = self.shader.text, self.node.start, self.node.end
        before, after = text[text.rfind("\n", 0, start) + 1:start], text[end:text.index("\n", end)].split("//")[0]
        change = f"«{text[start:end]} → {self.replacement}»"
        return " ".join(f"{self.shader.name} {self.owner}: {before}{change}{after}".split())

    def steers(self) -> bool:
        """Whether it may bring to life code that a variant would have compiled away, or unfix an index."""
        return self.replacement in ("true", "false") or self.node.word.isdigit()


def _nudged(number: str) -> str:
    if number.isdigit():
        return str(abs(int(number) - 1))
    return repr(float(f"{0.9 * float(number):.6g}") or 0.1)


def _call_changes(shader: Shader, call: Node, signatures: Signatures) -> Iterator[Change]:
    texts = [shader.source(part) for part in call.parts]
    if call.word in _DROPPABLE:
        yield call, texts[0]
    elif call.word in ("min", "max"):
        yield from ((call, text) for text in texts)
    elif call.word == "clamp":
        yield from ((call, f"max({texts[0]}, {texts[1]})"), (call, f"min({texts[0]}, {texts[2]})"))
    elif call.word == "smoothstep":
        yield call, texts[2]
    elif call.word == "mix":
        yield from ((call.parts[2], "0"), (call.parts[2], "1"))
    for argument, kind in zip(call.parts, signatures.get(call.word, ())):
        if re.fullmatch(r"float|int|b?vec\d|mat\d", kind):
            yield argument, "0"


def _changes(shader: Shader, node: Node, signatures: Signatures) -> Iterator[Change]:
    if node.kind == "number":
        yield node, _nudged(node.word)
    elif node.kind in ("if", "choice"):
        yield from ((node.parts[0], "true"), (node.parts[0], "false"))
    elif node.kind == "loop":
        yield node.parts[0], "false"
    elif node.kind in ("binary", "assignment"):
        operator = node.word.rstrip("=")
        if operator in _NEUTRAL:
            yield from ((part, _NEUTRAL[operator]) for part in node.parts)
        if operator in ("+", "-"):
            yield node.parts[-1], NEGATED
    elif node.kind == "unary" and node.word == "-":
        yield node, NEGATED
    elif node.kind == "member" and re.fullmatch("[xyzw]+|[rgba]+", node.word):
        yield node, f"{shader.source(node.parts[0])}.{_OTHER_COMPONENT.get(node.word, node.word[::-1])}"
    elif node.kind == "call":
        yield from _call_changes(shader, node, signatures)
    for part in node.parts:
        yield from _changes(shader, part, signatures)


def _integer_arguments(node: Node, signatures: Signatures) -> Iterator[Node]:
    kinds = signatures.get(node.word, ()) if node.kind == "call" else ()
    yield from (argument for argument, kind in zip(node.parts, kinds) if kind == "int")
    for part in node.parts:
        yield from _integer_arguments(part, signatures)


def find_mutants(shaders: Sequence[Shader]) -> list[Mutant]:
    """In the order of the text."""
    signatures = {name: types for shader in shaders for name, types in shader.signatures.items()}
    found = (Mutant(shader, owner, node, replacement, node in _integer_arguments(expression, signatures))
             for shader in shaders for owner, expression in shader.expressions
             for node, replacement in sorted(_changes(shader, expression, signatures), key=lambda pair: pair[0].start)
             if shader.source(node) not in (replacement, replacement + ".0"))
    return list(dict.fromkeys(found))
