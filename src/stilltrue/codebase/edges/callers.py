"""Which files may call a function. Test cases are often half a repo, and few of them name any one."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, partial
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


def possible_callers(snapshot: Snapshot, blobs: dict[str, str], codes: Collection[Code]) -> set[str] | None:
    """The test cases that name any of these, with those that they import. None if others may reach one."""
    codes = [code for code in codes if code.path in blobs]
    if not all(language_of(code.path) in _WITH_IMPORTS for code in codes):
        return None
    text, families = cache(partial(_text, snapshot)), {language_of(code.path) for code in codes}
    paths = [path for path in blobs if language_of(path) in families]
    stems = {path: splitext(basename(path))[0].encode() for path in paths if has_test_cases(path)}

    @cache
    def about_tests(path: str) -> bytes:
        return b"\n".join([line for line in text(path).splitlines() if b"test" in line or b"spec" in line])

    def may_import(user: str, used: str) -> bool:
        lines, end = about_tests(user), rb"\b" if used.endswith(".py") else rb"""[\w.]*["']"""
        return stems[used] in lines and bool(re.search(re.escape(stems[used]) + end, lines))

    def joined(start: set[str], is_joined: Callable[[str, str], bool]) -> set[str]:
        for path in (found := [*start]):
            found += [other for other in stems if is_joined(path, other) and other not in found]
        return set(found)

    callers = joined(
        stems.keys() & {code.path for code in codes},
        lambda path, user: stems[path] in text(user) and may_import(user, path),
    )
    for name in {code.parts[-1] if code.parts else "" for code in codes if code.path not in stems}:
        is_called_unnamed = name in ("constructor", "default") or name.startswith("__")
        if is_called_unnamed or not (name.isidentifier() and name.isascii()):
            return None
        naming = {path: blobs[path] for path in paths if name.encode() in text(path)}
        for _, facts in facts_of(snapshot, naming, INTERFACE):
            if not isinstance(facts, str) and not _is_only_called(facts, name):
                return None
        callers |= stems.keys() & naming
    return joined(callers, may_import)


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
        if term[0] not in (f.UNKNOWN, f.NAME)
    }
    while users := {at for at, used in uses.items() if at not in own and not own.isdisjoint(used)}:
        if any(terms[at][0] not in _HOLDERS for at in users):
            return False
        own |= users
    return all(key == name for _, names, _ in interface.scopes for key in names if names[key] in own)
