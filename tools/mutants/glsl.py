"""Parses as much of GLSL as the port uses, and keeps its expressions with their places in the text."""
import re
from typing import NamedTuple

_TOKEN = re.compile(r"//.*|(\d+\.?\d*(?:e-?\d+)?|\w+|\+\+|&&|\|\||>>|<<|[-+*/<>=!]=|\S)")
_BINARY = ("||", "&&", "== !=", "< > <= >=", "<< >>", "+ -", "* /")  # from the loosest
_PRECEDENCE = {operator: level for level, operators in enumerate(_BINARY) for operator in operators.split()}


class Node(NamedTuple):
    """`kind` is number, name, group, call, index, member, unary, binary, choice, assignment, if or loop."""
    kind: str
    word: str  # the number, name or operator
    start: int
    end: int
    parts: tuple["Node", ...] = ()


class Shader:
    """`expressions` has the outermost ones, each with the name of its function or constant. `signatures` has the types
    that each function or struct takes."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.expressions: list[tuple[str, Node]] = []
        self.signatures: dict[str, list[str]] = {}
        self._tokens = [match for match in _TOKEN.finditer(text) if match[1]]
        self._next, self._owner = 0, ""
        while self._peek():
            self._global()

    def source(self, node: Node) -> str:
        return self.text[node.start:node.end]

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._next + ahead][0] if self._next + ahead < len(self._tokens) else ""

    def _take(self) -> str:
        self._next += 1
        return self._tokens[self._next - 1][0]

    def _accept(self, word: str) -> bool:
        return self._peek() == word and bool(self._take())

    def _expect(self, word: str) -> None:
        if not self._accept(word):
            line = self.text.count("\n", 0, self._tokens[self._next].start()) + 1
            raise SyntaxError(f"{self.name}:{line}: expected '{word}' before '{self._peek()}'")

    def _node(self, kind: str, word: str, start: int, *parts: Node) -> Node:
        """It ends with the latest token."""
        return Node(kind, word, start, self._tokens[self._next - 1].end(), parts)

    def _global(self) -> None:
        if self._accept("const"):
            self._owner = self._peek(1)
            self._declaration()
        elif self._peek() == "struct" or self._peek(2) == "(":
            is_struct, self._owner = self._take() == "struct", self._take()
            self._take()
            self.signatures[self._owner] = self._types_until("}" if is_struct else ")")
            self._statement()
        else:
            while (word := self._take()) != ";":
                if word == "{":
                    self._types_until("}")

    def _types_until(self, closing: str) -> list[str]:
        types, latest = [], ""
        while not self._accept(closing):
            if self._peek(1) in (",", ";", closing) and self._peek().isidentifier():
                types.append(latest)
            elif self._peek().isidentifier():
                latest = self._peek()
            self._take()
        return types

    def _keep(self, node: Node) -> None:
        self.expressions.append((self._owner, node))

    def _keep_condition(self, kind: str, closing: str) -> None:
        condition = self._expression()
        self._keep(self._node(kind, "", condition.start, condition))
        self._expect(closing)

    def _declaration(self) -> None:
        self._take()
        while True:
            self._take()
            if self._accept("="):
                self._keep(self._expression())
            if not self._accept(","):
                return self._expect(";")

    def _statement(self) -> None:
        if self._accept("{"):
            while not self._accept("}"):
                self._statement()
        elif self._accept("if"):
            self._expect("(")
            self._keep_condition("if", ")")
            self._statement()
            if self._accept("else"):
                self._statement()
        elif self._accept("for"):
            self._expect("(")
            self._declaration()
            self._keep_condition("loop", ";")
            self._take()
            self._expect("++")
            self._expect(")")
            self._statement()
        elif self._peek() != "return" and self._peek().isidentifier() and self._peek(1).isidentifier():
            self._declaration()
        elif not self._accept(";"):
            self._accept("return")
            node = self._expression()
            if self._peek() != ";":
                operator, value = self._take(), self._expression()
                node = self._node("assignment", operator, node.start, value)
            self._keep(node)
            self._expect(";")

    def _expression(self) -> Node:
        node = self._binary(0)
        if not self._accept("?"):
            return node
        first = self._expression()
        self._expect(":")
        return self._node("choice", "?", node.start, node, first, self._expression())

    def _binary(self, level: int) -> Node:
        node = self._operand()
        while _PRECEDENCE.get(self._peek(), -1) >= level:
            operator = self._take()
            node = self._node("binary", operator, node.start, node, self._binary(_PRECEDENCE[operator] + 1))
        return node

    def _list_until(self, closing: str) -> list[Node]:
        nodes: list[Node] = []
        while not self._accept(closing):
            if nodes:
                self._expect(",")
            nodes.append(self._expression())
        return nodes

    def _operand(self) -> Node:
        start = self._tokens[self._next].start()
        word = self._take()
        if word in ("-", "!"):
            return self._node("unary", word, start, self._operand())
        if word == "(":
            node = self._node("group", word, start, *self._list_until(")"))
        elif self._accept("("):
            node = self._node("call", word, start, *self._list_until(")"))
        else:
            node = self._node("number" if word[0].isdigit() else "name", word, start)
        while self._peek() in (".", "["):
            if self._take() == ".":
                node = self._node("member", self._take(), start, node)
            else:
                node = self._node("index", "[", start, node, *self._list_until("]"))
        return node
