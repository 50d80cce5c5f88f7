"""Digest code as its tokens and the shape of its tree, with layout rewritten away.

The grammar's names for nodes are left out, so that an upgrade seldom changes a digest and a function
keeps its fingerprint when its file goes from JavaScript to TypeScript.
"""

from collections.abc import Collection, Iterable, Sequence
from hashlib import blake2b
from itertools import takewhile

from tree_sitter import Node

from stilltrue.codebase.languages.rules import Language, Part, with_hidden_tokens
from stilltrue.codebase.symbols.outline import Site
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, SIGNATURE_DIGITS

_OPEN, _CLOSE, _OWN_NAME, _OWNER = b"\1", b"\2", b"\3", b"\4"
_AFTER_A_TRAILING_COMMA = frozenset({b")", b"]", b"}", b">", b"|", _CLOSE})
_RECEIVERS = (b"self", b"Self", b"cls", b"this", _OWNER)


def of_sites(sites: Sequence[Site], source: bytes, language: Language, more: Sequence[list[bytes]]) -> str:
    """The fingerprint of one definition, or of a group of them, and of `more` tokens that belong to it."""
    signature = [token for run in more for token in takewhile(b"{".__ne__, run)]
    whole = [token for run in more for token in run]
    for site in sites:
        code = _code(site, source, language, ())
        whole += code
        signature += _signature(site, source, language) if site.definition.body else code
    return _digest(signature, whole)


def of_file(
    roots: Sequence[Node], sites: Iterable[Site], source: bytes, language: Language, more: list[bytes]
) -> str:
    whole = tokens(roots, source, language) + more
    if language.indentation_matters:
        whole += _indentation([root for root in roots if root.has_error], source)
    return _digest(_signatures(sites, source, language), whole)


def _digest(signature: list[bytes], whole: list[bytes]) -> str:
    first, second = (blake2b(b"\0".join(stream)).hexdigest() for stream in (signature, whole))
    return first[:SIGNATURE_DIGITS] + second[: FINGERPRINT_DIGITS - SIGNATURE_DIGITS]


def _header(site: Site, source: bytes, language: Language) -> list[bytes]:
    return _code(site, source, language, [site.definition.body])


def _signature(site: Site, source: bytes, language: Language) -> list[bytes]:
    found = _header(site, source, language)
    if site.definition.kind != "function":
        members = site.members[:]
        for member in members:
            members += member.members if member.definition.kind != "function" else ()
        found += _signatures(members, source, language, len(site.parts))
    return found


def _signatures(sites: Iterable[Site], source: bytes, language: Language, owners: int = 0) -> list[bytes]:
    """The names and headers of all that is not local to a function, in no order that a caller could see."""
    named = []
    for site in sites:
        if site.scope.kind != "function":
            parts = [
                "" if owners and part == site.parts[owners - 1] else part for part in site.parts[owners:]
            ]
            # The order of fields is that of a generated constructor's parameters.
            order = "" if site.definition.kind == "field" else f"{parts}{site.scope.trait}"
            header = b"\0".join([f"{parts}{site.scope.trait}".encode(), *_header(site, source, language)])
            named.append((order, site.nodes[-1].start_byte, header))
    return [header for _, _, header in sorted(named)]


def _code(site: Site, source: bytes, language: Language, left_out: Iterable[Node | None]) -> list[bytes]:
    definition = site.definition
    omitted = {node.id for node in (definition.name_node, *left_out) if node}
    found = tokens([site.scope.section, *definition.context, *site.nodes], source, language, omitted)
    _mask_names(found, site, language)
    if language.indentation_matters and not left_out:
        found += _indentation([node for node in site.nodes if node.has_error], source)
    return found


def _indentation(damaged: Iterable[Node], source: bytes) -> list[bytes]:
    """Around a syntax error, the tree does not say which block a line belongs to."""
    found = []
    for node in damaged:
        lines = source[node.start_byte : node.end_byte].split(b"\n")[1:]
        code = [line for line in lines if line.strip()[:1] not in (b"", b"#")]
        found += [b"%d" % (len(line) - len(line.lstrip()) - node.start_point[1]) for line in code]
    return found


def tokens(
    parts: Sequence[Part], source: bytes, language: Language, omitted: Collection[int] = ()
) -> list[bytes]:
    """The tokens of some code, with a mark around every group of more than one."""
    rewrites, ignored = language.rewrites, language.ignored
    found: list[bytes] = [_OPEN]
    waiting = [*reversed(parts)]
    inside: Sequence[Part]
    while waiting:
        part = waiting.pop()
        if type(part) is Node:
            if omitted and part.id in omitted:
                found.append(_OWN_NAME)
                continue
            rewrite = rewrites.get(part.type)
            if rewrite or part.child_count:
                inside = children = [child for child in part.children if child.type not in ignored]
                if part.has_error and (is_misread := language.is_misread):
                    inside = children = [c for c in part.children if c.type not in ignored or is_misread(c)]
                if part.has_error and (part.is_error or any(c.is_error or c.is_missing for c in children)):
                    # A rewrite counts on the shape that the grammar promises.
                    inside = with_hidden_tokens(part, children)
                elif rewrite:
                    inside = rewrite(part, children)
                if len(inside) > 1:
                    found.append(_OPEN)
                    waiting.append(_CLOSE)
                waiting += reversed(inside)
                continue
            part = source[part.start_byte : part.end_byte]
        if isinstance(part, bytes):
            if part in _AFTER_A_TRAILING_COMMA and found[-1] == b",":
                found.pop()
            found.append(part)
        elif isinstance(part, list):
            waiting += [_CLOSE, *reversed(part), _OPEN] if len(part) > 1 else part
        elif isinstance(part, tuple):
            waiting.append(_OWN_NAME if part[0].id in omitted else part[1])
    return found


def _mask_names(found: list[bytes], site: Site, language: Language) -> None:
    """Hide where a definition mentions itself or its owner, so that a rename changes nothing.

    A namesake is not hidden: `fn len(&self) { self.items.len() }` does not call itself.
    """
    kind = site.definition.kind
    is_member = site.scope.kind == "type" or bool(site.definition.owners)
    if is_member and len(site.parts) > 1:
        for at in _places(found, site.parts[-2]):
            if _neighbours(found, at, -1)[0] not in language.accessors:
                found[at] = _OWNER
    # In a trait's method, a call by the same name is as a rule one to the type's own method.
    if kind not in ("function", "type", "macro") or site.scope.trait:
        return
    for at in _places(found, site.parts[-1]):
        before = _neighbours(found, at, -1)
        if before[0] in language.accessors:
            is_itself = (
                is_member
                and before[1] in (*_RECEIVERS, site.definition.receiver)
                and before[2] not in language.accessors
            )
        else:
            is_itself = not is_member or language.implicit_self
        if is_itself and (kind == "type" or _neighbours(found, at, 1)[0] in (b"(", b"!")):
            found[at] = _OWN_NAME


def _places(found: list[bytes], name: str) -> list[int]:
    word = name.encode()
    return [at for at, token in enumerate(found) if token == word] if word in found else []


def _neighbours(found: list[bytes], at: int, step: int) -> list[bytes]:
    """The next three tokens in one direction, padded with empty ones."""
    near: list[bytes] = []
    while len(near) < 3 and 0 <= (at := at + step) < len(found):
        if found[at] not in (_OPEN, _CLOSE):
            near.append(found[at])
    return [*near, b"", b"", b""]
