"""Which files may call a function. Test cases are often half a repo, and few of them name any one."""

from contextlib import suppress
from posixpath import basename, splitext

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.extraction import INTERFACE, facts_of
from stilltrue.codebase.edges.facts import Facts
from stilltrue.codebase.edges.interfaces import operands
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.roles import has_test_cases
from stilltrue.errors import TextError

_WITH_IMPORTS = ("python", "javascript")  # elsewhere one test sees another's names without naming its file
_HOLDERS = (f.EITHER, f.ALL, f.FIRST, f.NAMED)


def possible_callers(snapshot: Snapshot, blobs: dict[str, str], code: Code) -> set[str] | None:
    """The files that name it, with the test cases that those import. None if others may reach it too."""
    family, name = language_of(code.path), code.parts[-1]
    is_called_unnamed = name in ("constructor", "default") or name.startswith("__")
    if family not in _WITH_IMPORTS or is_called_unnamed or not (name.isidentifier() and name.isascii()):
        return None
    paths = [path for path in blobs if language_of(path) == family]
    naming = {path: blobs[path] for path in paths if name.encode() in _text(snapshot, path)}
    for _, facts in facts_of(snapshot, naming, INTERFACE):
        if not isinstance(facts, str) and not _is_only_called(facts, name):
            return None
    cases = {path: splitext(basename(path))[0].encode() for path in paths if has_test_cases(path)}
    for path in (found := [*naming]):
        text = _text(snapshot, path) if path in cases else b""
        found += [other for other, stem in cases.items() if stem in text and other not in found]
    return set(found)


def _text(snapshot: Snapshot, path: str) -> bytes:
    with suppress(TextError):
        if source := snapshot.source(path):
            return source.data.replace(b"\0", b"")  # as UTF-16 has them
    return b""


def _is_only_called(interface: Facts, name: str) -> bool:
    """Whether the file gives others nothing of this name but a function, and that by no other name."""
    terms, own = interface.terms, set[int]()
    for at, term in enumerate(terms):
        if term[0] == f.NAMED and interface.symbols[term[1]][1][-1] == name:
            if terms[term[2]][0] != f.FUNCTION:
                return False
            own.add(at)
        elif term[0] in (f.NAME, f.MEMBER) and term[2] == name:
            own.add(at)
    uses = {
        at: term[2] if term[0] == f.CALL else operands(interface, term)
        for at, term in enumerate(terms)
        if term[0] != f.NAME
    }
    while users := {at for at, used in uses.items() if at not in own and not own.isdisjoint(used)}:
        if any(terms[at][0] not in _HOLDERS for at in users):
            return False
        own |= users
    return all(key == name for _, names, _ in interface.scopes for key in names if names[key] in own)
