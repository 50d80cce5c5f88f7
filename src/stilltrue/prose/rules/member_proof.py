"""Tell whether a member has left its owner, though the code may still have both words."""

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with, may_declare
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.formats import KEYS, format_of
from stilltrue.codebase.symbols.sources import has_symbols
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located
from stilltrue.prose.binding.definitions import Definition
from stilltrue.prose.rules.name_proof import is_spelled_otherwise
from stilltrue.prose.text.spans import name_parts

_STRUCT_IN_A_MACRO = regex(r"\bstruct \0 *[=:,]")  # only a macro takes such a head
_HEAD_WITH_AN_OWNER = regex(r"\n(?:func \(|\w.*::).*")  # as in Go and C++


def may_live_on(code: WordIndex, member: Definition, files_today: list[str]) -> bool:
    """Whether a lost key is still a word of the source, or a macro may now write the member or its owner."""
    *_, owner, own = member.symbol.parts
    if format_of(member.path) == KEYS:
        return is_spelled_otherwise(code, own)
    if any(map(_STRUCT_IN_A_MACRO.search, lines_with(owner, code.extract(member.path, owner, code.tip)))):
        return True
    sources = (code.source(path, code.tip) for path in files_today if path.endswith(".rs"))
    return any(
        f"fn {own}(".encode() in each.data and all(near.word != own for near in each.symbols_near(own))
        for each in filter(None, sources)
    )


def is_still_read(code: WordIndex, key: str) -> bool:
    """Whether the source still has a key that a file of settings stopped giving, under whatever type."""
    *_, owner, own = name_parts(key)
    files = filter(language_of, sorted({*code.holders_today(owner)} & {*code.holders_today(own)}))
    return any(code.may_declare(path, own, code.tip) for path in files)


def may_have_left(code: WordIndex, name: str, then: Located) -> bool:
    """Whether the member may have left its owner, going by the indented text. This spares most parsing."""
    *_, owner, own = name_parts(name)

    def is_member(path: str, step: int) -> bool:
        heads = _HEAD_WITH_AN_OWNER.findall("\n" + code.extract(path, own, step))
        return any(owner in line for line in heads) or may_declare(own, code.extent(path, owner, step))

    if not all(map(language_of, then.paths)):
        return True
    return any(is_member(path, then.step) and not is_member(path, code.tip) for path in then.paths)


def was_inherited(code: WordIndex, own: str, step: int) -> bool:
    """Whether the step kept the number of members with that name, as when one moves to a base class."""
    files = [path for path in code.suspects(own, step - 1) if step in code.changes(path, step - 1)]

    def count(at: int) -> int:
        declaring = code.declarers(own, at, filter(has_symbols, files))
        blobs = ((path, code.blob(path, at) or "") for path in declaring)
        return sum(each.parts[-1] == own for blob in blobs for each in code.file(*blob).symbols_near(own))

    return count(step) >= count(step - 1)
