"""The code that some edits changed, and what has become of it."""

from collections import Counter
from contextlib import suppress
from typing import Literal, NamedTuple

from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.roles import is_test_file
from stilltrue.codebase.tracking.location import AmbiguousError, locate
from stilltrue.errors import TextError
from stilltrue.transcripts.conversations import Conversations
from stilltrue.transcripts.records import RecordedEdit

Fate = Literal["there", "changed", "gone"]


class EditedCode(NamedTuple):
    code: Code
    fate: Fate  # since the last of the edits


def edited_code(conversations: Conversations, edits: list[RecordedEdit]) -> list[EditedCode]:
    """Return the symbols, the most edited first, and then the files in which no symbol is known.

    Documents never count, and tests only where nothing else was edited.
    """
    edits = [edit for edit in edits if not edit.path.endswith(".md")]
    counts, left, repos = Counter[Code](), dict[Code, str | None](), dict[str, Repo]()
    for edit in [edit for edit in edits if not is_test_file(edit.path)] or edits:
        if not (repo := conversations.repos.get(edit.repo)):
            continue
        repos[repo.name], changed = repo, conversations.symbols(edit)
        owners = {symbol.parts[:-1] for symbol in changed or ()}
        counts[Code(repo.name, edit.path)] += not changed
        if changed is None:  # the edit may have changed any symbol of the file again
            left = {code: digits for code, digits in left.items() if code[:2] != (repo.name, edit.path)}
        for symbol in changed or ():
            code = Code(repo.name, edit.path, symbol.name, symbol.parts)
            counts[code] += symbol.parts not in owners
            left[code] = symbol.fingerprint
    # What the edits themselves removed has not gone since.
    kept = [code for code, _ in (+counts).most_common() if left.get(code, "") is not None]
    kept = [code for code in kept if "tests" not in code.parts[:-1]] or kept  # Rust's are in the same file
    finer = {code[:2] for code in kept if code.symbol}
    kept = [code for code in kept if code.symbol] + [code for code in kept if code[:2] not in finer]
    fates = ((code, _fate(repos[code.repo], code, left.get(code))) for code in kept)
    return [EditedCode(code, fate) for code, fate in fates if fate]


def _fate(repo: Repo, code: Code, fingerprint: str | None) -> Fate | None:
    """None for what no anchor can name, such as one of several overloads."""
    with suppress(TextError, AmbiguousError):
        now = locate(repo.worktree or repo.judged, code.path, code.symbol)
        return "gone" if not now else "changed" if fingerprint not in (None, now.fingerprint) else "there"
    return None
