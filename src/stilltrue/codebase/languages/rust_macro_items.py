"""The items that a call of a Rust macro declares."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from tree_sitter import Node

from stilltrue.codebase.languages.rules import FoundSymbol, Scope, name_text, text
from stilltrue.codebase.languages.rust_macros import COMMENTS, code_in, opens_with

_KINDS = {b"fn": "function", b"static": "value", b"const": "value", b"mod": "module"}
_KINDS |= dict.fromkeys((b"struct", b"enum", b"union", b"trait", b"type"), "type")
_BEFORE_NAME = (b"ref", b"mut")
_AFTER_CONST = ([b"fn"], [b"unsafe"], [b"async"], [b"extern"])  # in the header of a function
# In a function, other macros quote items rather than define them.
_WRAPPERS = (b"cfg_if", b"cfg_select", b"thread_local", b"lazy_static")


def invocation(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """A macro called where an item belongs often wraps items."""
    is_item = scope.kind != "function" or text(node.children[0]).endswith(_WRAPPERS)
    if is_item and node.children[-1].type == "token_tree":
        yield scope._replace(node=node.children[-1], unparsed=True)
        statement = node.parent if node.parent and node.parent.type == "expression_statement" else node
        yield from _twin(node, statement)
        yield from _written_twins(node, statement)


def _twin(call: Node, statement: Node) -> Iterable[FoundSymbol]:
    """`#[cfg(a)] counter!(POOL, 4)` declares `POOL` if an item beside it does so under another `cfg`."""
    if not statement.parent or not (conditions := _conditions(statement)):
        return
    tokens = code_in(call.children[-1])[1:40]
    name = next((token for token in tokens if token.type == "identifier"), None)
    if name is None or any(text(token) in (*_KINDS, b"impl") for token in tokens):
        return
    twins = _conditional_items(statement.parent).get(text(name), [])
    if twins and all(other != list(map(text, conditions)) for _, other in twins):
        yield FoundSymbol(name_text(name), twins[0][0], name, nodes=[*conditions, call])


def _written_twins(call: Node, statement: Node) -> Iterable[FoundSymbol]:
    """The items in the file's `macro_rules!` that have a twin with a `cfg` beside the call, and the call."""
    around = statement.parent
    twins = _conditional_items(around) if around else {}
    while twins and around:
        for item in _written_items(around).get(text(call.children[0]), ()):
            if any(kind == item.kind for kind, _ in twins.get(item.name.encode(), ())):
                yield item._replace(members=None)
                yield FoundSymbol(item.name, item.kind, None, nodes=[*_conditions(statement), call])
        around = around.parent


@lru_cache(maxsize=8)
def _written_items(container: Node) -> dict[bytes, list[FoundSymbol]]:
    """By the name of each macro that is defined there, the items that its rules spell out."""
    found: dict[bytes, list[FoundSymbol]] = {}
    for macro in (each for each in container.children if each.type == "macro_definition"):
        bodies = [*filter(None, (rule.child_by_field_name("right") for rule in macro.named_children))]
        own = found.setdefault(text(macro.children[1]), [])
        for body in bodies:
            for each in items(body, Scope(body)):
                if isinstance(each, Scope):  # as in `lazy_static!` or `cfg_if!`, but not in an impl
                    bodies += [] if each.owners else [each.node]
                else:
                    own.append(each)
    return found


def _conditions(item: Node) -> list[Node]:
    """The `#[cfg(…)]` attributes before an item."""
    found = []
    before = item.prev_sibling
    while before and (before.type == "attribute_item" or before.type in COMMENTS):
        if b"".join(text(before).split()).startswith(b"#[cfg("):
            found.append(before)
        before = before.prev_sibling
    return found[::-1]


@lru_cache(maxsize=1)
def _conditional_items(container: Node) -> dict[bytes, list[tuple[str, list[bytes]]]]:
    """By name, the kind and the conditions of each item that has a `cfg`."""
    found: dict[bytes, list[tuple[str, list[bytes]]]] = {}
    for item in container.children:
        kind = _KINDS.get(item.type.removesuffix("_item").replace("function", "fn").encode())
        name = item.child_by_field_name("name")
        if kind and name and (conditions := _conditions(item)):
            found.setdefault(text(name), []).append((kind, list(map(text, conditions))))
    return found


def items(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """Items in a macro's own syntax: `static ref A: T = b;`, `struct F: u8 {…}`, `if #[cfg(a)] {…}`."""
    for item in _split(code_in(node)[1:-1]):
        words, last = list(map(_word, item[:40])), item[-1]
        braced, at = opens_with(last, "{"), _keyword_at(words)
        if at is None:
            is_branch = braced and (words[0] in (b"if", b"else") or b"=>" in map(text, item[-2:-1]))
            inner = item[-2:] if last.type != ";" else item[-3:-1]
            is_call = len(inner) == 2 and inner[0].type == "!" and inner[1].type == "token_tree"
            if is_branch or is_call:
                yield scope._replace(node=inner[-1], unparsed=True)
        elif words[at] == b"impl":
            yield from _impl(item[at + 1 :], scope) if braced else ()
        else:
            yield from _definition(item, at)


def _definition(item: list[Node], at: int) -> Iterable[FoundSymbol]:
    kind = _KINDS[text(item[at])]
    name = next((token for token in item[at + 1 : at + 4] if text(token) not in _BEFORE_NAME), None)
    if name and name.type == "identifier":
        body = item[-1] if kind != "value" and opens_with(item[-1], "{") else None
        signature_omits, members = (body, None) if kind == "function" else (None, body)
        yield FoundSymbol(name_text(name), kind, name, signature_omits, members, nodes=item)


def _word(token: Node) -> bytes:
    return b"" if token.child_count else text(token)


def _keyword_at(words: list[bytes]) -> int | None:
    """Where the keyword of an item stands. That in `'static` or `*const` is none."""
    for at, word in enumerate(words):
        if (word in _KINDS or word == b"impl") and words[at - 1 : at] not in ([b"'"], [b"*"]):
            is_modifier = word == b"const" and words[at + 1 : at + 2] in _AFTER_CONST and b"fn" in words[at:]
            return words.index(b"fn", at) if is_modifier else at
    return None


def _split(tokens: list[Node]) -> Iterator[list[Node]]:
    """Each item's tokens. The last needs no semicolon, and a comma may part two values."""
    item: list[Node] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        item.append(token)
        starts_item = following and _word(following) in (b"pub", b"#", *_KINDS)
        if token.type == "," and starts_item and _is_value(item):
            yield item[:-1]
            item = []
        elif token.type == ";" or (opens_with(token, "{") and not _is_value(item)):
            yield item
            item = []
    if item:
        yield item[:-1] if item[-1].type == "," and len(item) > 1 else item


def _is_value(item: list[Node]) -> bool:
    words = list(map(_word, item[:40]))
    at = _keyword_at(words)
    return at is not None and _KINDS.get(words[at]) == "value"


def _impl(tokens: list[Node], scope: Scope) -> Iterable[Scope]:
    """An impl beside, or with, syntax that the grammar lacks. Its names are those outside `<>`."""
    names, depth = [""], 0
    for token in takewhile(lambda token: text(token) != b"where", tokens[:-1]):
        depth += {"<": 1, "<<": 2, ">": -1, ">>": -2}.get(token.type, 0)
        if not depth and text(token) == b"for":
            names.append("")
        elif not depth and token.type in ("identifier", "primitive_type"):
            names[-1] = name_text(token)
    if all(names):
        owners, trait = (*scope.owners, names[-1]), names[0] if len(names) > 1 else None
        label = trait and f"<{'::'.join(owners)} as {trait}>"
        yield Scope(tokens[-1], owners, "type", trait, label, unparsed=True)
