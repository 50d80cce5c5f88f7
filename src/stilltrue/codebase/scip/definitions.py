"""What a SCIP index says that a file defines, and whether that fits the file's text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.scip.wire import Occurrence
from stilltrue.codebase.symbols.notation import Spelling, read
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_KINDS = {"type": "type", "macro": "macro", "term": "value"}
_WORD = regex(r"\w+")


class IndexedSymbol(NamedTuple):
    """One symbol, or one group of overloads."""

    symbol: Symbol
    strings: tuple[str, ...]  # as the indexer wrote them


def spelling_of(string: str) -> Spelling | None:
    """None for what no anchor can name: a module, a parameter, or a string that cannot be read."""
    try:
        spelled = read(string) if string.endswith((".", "#", "!")) else None
    except TextError:
        return None
    return spelled if spelled and spelled.namespaces is not None else None


def parts_of(spelled: Spelling) -> tuple[str, ...]:
    return spelled.names[spelled.namespaces :]


def full_name(path: str, parts: Sequence[str], trait: str | None = None, borrow: str = "") -> str:
    """As the file's language would write it."""
    if trait and len(parts) > 1:
        return f"<{borrow}{'::'.join(parts[:-1])} as {trait}>::{parts[-1]}"
    return ("::" if language_of(path) in ("rust", "c") else ".").join(parts)


def definitions(
    path: str, occurrences: Iterable[Occurrence], lines: Sequence[str] = ()
) -> list[IndexedSymbol]:
    """`lines` must fit the index. They show where a definition ends when the indexer does not say."""
    groups: dict[tuple[str, str], IndexedSymbol] = {}
    defined = [
        (occurrence, spelled)
        for occurrence in occurrences
        if occurrence.is_definition and (spelled := spelling_of(occurrence.symbol))
    ]
    modules = defaultdict(set)
    for _, spelled in defined:
        modules[parts_of(spelled)].add(spelled.names[: spelled.namespaces])
    for occurrence, spelled in defined:
        # Namesakes in two modules of one file, as `check` and `tests::check`, keep what tells them apart.
        shared = len(commonprefix(list(modules[parts_of(spelled)])))  # noqa: RUF071
        parts, kind = spelled.names[shared:], _KINDS.get(spelled.kind or "", "function")
        name = full_name(path, parts, spelled.trait, spelled.borrow)
        known = groups.get((name, kind)) or IndexedSymbol(Symbol(name, parts, kind, (), spelled.trait), ())
        spans = {*known.symbol.spans, occurrence.extent or _by_indentation(occurrence.line, lines)}
        symbol = known.symbol._replace(spans=tuple(sorted(spans)))
        groups[name, kind] = IndexedSymbol(symbol, tuple(sorted({*known.strings, occurrence.symbol})))
    return list(groups.values())


def _by_indentation(first: int, lines: Sequence[str]) -> tuple[int, int]:
    """The name's line, those indented under it, and brackets at its own depth."""
    if first > len(lines):
        return first, first
    depth, last = _indentation(lines[first - 1]), first
    for number in range(first + 1, len(lines) + 1):
        line = lines[number - 1]
        if line.strip():
            is_bracket = _indentation(line) == depth and re.match(r"\s*(?:[{}()\]]|end\b)", line)
            if _indentation(line) <= depth and not is_bracket:
                break
            last = number
    return first, last


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def fits_text(occurrences: Iterable[Occurrence], lines: Sequence[str]) -> bool:
    """Whether every name stands where the index has it. An index records no commit, so this must tell."""
    length = len(lines)
    while length and not lines[length - 1].strip():
        length -= 1
    for occurrence in occurrences:
        if occurrence.start == occurrence.end:  # the file as a module, which ends where the file does
            is_file = occurrence.is_definition and occurrence.extent and occurrence.symbol.endswith("/")
            if is_file and occurrence.extent and not length <= occurrence.extent[1] <= len(lines) + 1:
                return False
        elif occurrence.line > len(lines) or not _stands_in(lines[occurrence.line - 1], occurrence):
            return False
    return True


def _stands_in(line: str, occurrence: Occurrence) -> bool:
    spelled = spelling_of(occurrence.symbol)
    name = spelled.names[-1].removeprefix("r#") if spelled else ""
    # Columns count bytes, UTF-16 units or letters, and many indexers do not say which.
    for encoding, width in (("utf-8", 1), ("utf-16-le", 2), ("utf-32-le", 4))[: 1 if line.isascii() else 3]:
        data, start, end = line.encode(encoding), occurrence.start * width, occurrence.end * width
        before, written, after = (
            part.decode(encoding, "replace") for part in (data[:start], data[start:end], data[end:])
        )
        cuts_word = any(
            _WORD.fullmatch(a[-1:]) and _WORD.match(b) for a, b in ((before, written), (written, after))
        )
        if end <= len(data) and not cuts_word and _may_name(written, name, occurrence.is_definition, after):
            return True
    return False


def _may_name(written: str, name: str, is_definition: bool, after: str) -> bool:
    """A use may go by an alias or an operator, and a macro may paste a name together or invent it."""
    if written == name or not is_definition or not _WORD.fullmatch(name):
        return True
    word = written.strip().lower()
    is_part = bool(word) and (word in name.lower() or name.lower() in word)
    return is_part or word in ("constructor", "default") or "!" in written + after[:1] or "#[" in written
