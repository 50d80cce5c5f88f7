"""Macros, whose arguments the grammar leaves as bare tokens. They are parsed again, as code."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.codebase.edges.rust.expressions import Expressions
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

MACROS = "macros"  # the package of those that a whole crate may use

_MOST_NESTED = 8
_HAS_CALL = regex(rb"[\w>!]\s*\(")
_HAS_ITEM = regex(rb"\b(?:fn|mod|use|struct|enum|impl|trait|type|static|const|macro_rules)\b")
_ONLY_QUOTE = ("quote", "quote_spanned", "parse_quote", "stringify", "cfg")
_SIGILS = regex(rb"(?<=[(,=])(\s*)[%?](?=\w)")  # of the `tracing` crate's fields
_JSON_KEY = regex(rb'([{,]\s*)"[^"\n]*" *:')


def _as_arms(tokens: Node) -> bytes:
    """Each `pattern = future, if wanted => handler` as an arm of a `match`, with its lines kept."""
    text, inside = tokens.text or b"", [token for token in tokens.children[1:-1] if not token.is_extra]
    edits: dict[Node, bytes] = {}
    start, in_handler = 0, False
    for at, token in enumerate(inside):
        if token.type == "=>" and not in_handler:
            head, in_handler = inside[start:at], True
            if any(each.type == "=" for each in head):
                edits[head[0]] = b"_ if let " + (head[0].text or b"")
                edits[token] = b".await =>"
                for comma, condition in pairwise(head):
                    if (comma.type, condition.type) == (",", "if"):
                        edits |= {comma: b".await &&", condition: b"", token: b"=>"}
            else:  # `else`, `default` or `complete`
                edits |= dict.fromkeys(head, b"") | {token: b"_ =>"}
        elif token.type == ";":  # of `biased;`
            edits |= dict.fromkeys(inside[start : at + 1], b"")
            start = at + 1
        elif (token.type == "," and (in_handler or at == start)) or (
            in_handler and word(token).startswith("{") and inside[at - 1].type == "=>"
        ):
            start, in_handler = at + 1, False
    for token in sorted(edits, key=lambda token: -token.start_byte):
        first, last = (at - tokens.start_byte for at in token.byte_range)
        text = text[:first] + edits[token] + text[last:]
    return b"{%s}" % text[1:-1]


class Macros(Expressions):
    _depth = 0
    wrapper = ""  # the type that a macro puts around that of each static in it

    @reads("macro_definition")
    def _definition(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        macro = self.named(name, UNKNOWN)
        self.bind(f"!{word(name)}", macro, twins=f.EITHER)
        if self.caller == f.NO_SYMBOL:
            self.facts.shares.append((MACROS, scope := self.new_scope(-1)))
            self.bind(f"!{word(name)}", macro, scope)

    @reads("macro_invocation")
    def _invocation(self, node: Node) -> int:
        path, tokens = node.children[0], node.children[-1]
        name = path.child_by_field_name("name") or path
        self.call(self.path(path, "!"), (), name)
        macro = word(name)
        first = self._content(macro, tokens) if macro not in _ONLY_QUOTE and self._depth < _MOST_NESTED else 0
        if macro == "vec":
            return self.standard(":Vec", first)
        return (
            self.standard(":String") if macro == "format" else first if macro in ("dbg", "r#try") else UNKNOWN
        )

    def _content(self, macro: str, tokens: Node) -> int:
        text = tokens.text or b""
        if macro == "cfg_if":
            for branch in parts(tokens):
                if word(branch).startswith("{"):
                    self._again(branch, b" %s", (branch.text or b"")[1:-1])
        elif macro.endswith("thread_local") or macro == "lazy_static":
            self.wrapper = ":LocalKey" if macro != "lazy_static" else ""
            self._again(tokens, b" %s;", text[1:-1])
            self.wrapper = ""
        elif self.returns is not self._outside_functions:
            if macro == "vec" or _HAS_CALL.search(text):
                with self.inside():
                    return self._arguments(macro, tokens, text)
        elif _HAS_ITEM.search(text) and (text.startswith(b"{") or not _HAS_CALL.search(text[:40])):
            self._again(tokens, b" %s", text[1:-1])
        elif _HAS_CALL.search(text):
            self._again(tokens, b"%s;", text)
        return UNKNOWN

    def begin(self) -> None:
        super().begin()
        self._outside_functions = self.returns

    def _arguments(self, macro: str, tokens: Node, text: bytes) -> int:
        if macro.endswith("matches"):
            comma = next((token for token in tokens.children if token.type == ","), None)
            if comma:
                at = comma.start_byte - tokens.start_byte
                arm = text[at + 1 : -1].rstrip().removesuffix(b",")
                return self._again(tokens, b"match %s => ()}", text[1:at] + b" {" + arm)
        if macro == "select":
            return self._again(tokens, b"match () %s", _as_arms(tokens))
        if macro == "json":
            text = _JSON_KEY.sub(lambda key: key[1].replace(b"{", b"Object{") + b"key:", text)
        if text.startswith(b"{") and macro != "vec":
            return self._again(tokens, b"%s", text)
        made = self._again(tokens, b"[%s];", _SIGILS.sub(rb"\1 ", text)[1:-1].replace(b"=>", b", "))
        return self.content(made) if macro != "r#try" else self.content(self.content(made))

    def _again(self, tokens: Node, frame: bytes, text: bytes) -> int:
        """Read the text in the frame, which keeps its lines. Gives the term of its first expression."""
        outer = self.lines_before, self.bytes_before
        self.lines_before += tokens.start_point[0]
        self.bytes_before += tokens.start_byte
        self._depth += 1
        statements = parts(self.parsed.parse_text(frame % text))
        terms = [
            self.read(each.children[0] if each.type == "expression_statement" else each)
            for each in statements
        ]
        self._depth -= 1
        self.lines_before, self.bytes_before = outer
        return next(iter(terms), UNKNOWN)
