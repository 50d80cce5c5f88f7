"""The symbols that an edit changed, from the file before and after it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS, Symbol
from stilltrue.errors import TextError
from stilltrue.git.log import read_changes
from stilltrue.git.process import GitError
from stilltrue.transcripts.records import RecordedEdit, outcome, parsed

_MOST_VERSIONS = 4  # on either side of the edit

Step = tuple[str, str, bool]  # the old text, the new, and whether all of it is replaced


class Changed(NamedTuple):
    name: str
    parts: tuple[str, ...]
    watch: str  # the least that an anchor must watch to see it
    fingerprint: str | None  # after the edit, or None if that removed it


def changed_symbols(repo: Repo, transcript: Path, edit: RecordedEdit) -> list[Changed] | None:
    """Owners too. None where the transcript does not tell, as of a shell command."""
    if not language_of(edit.path):
        return None
    with suppress(OSError, TextError, GitError, AttributeError, LookupError, TypeError, ValueError):
        with transcript.open("rb") as lines:
            lines.seek(edit.call_at)
            blocks = parsed(lines.readline())["message"]["content"]
            lines.seek(edit.result_at)
            result = outcome(parsed(lines.readline()))
        given = next(block["input"] for block in blocks if block.get("id") == edit.uuid)
        if texts := _before_and_after(repo, edit, given, result):
            return _differences(repo, edit.path, *texts)
    return None


def _before_and_after(
    repo: Repo, edit: RecordedEdit, given: dict[str, Any], result: dict[str, Any]
) -> tuple[str, str] | None:
    original = result.get("originalFile") or result.get("originalFileContents")
    patch = [_step(hunk["lines"]) for hunk in result.get("structuredPatch") or ()]
    if "content" in given:
        after = _plain(given["content"])
        if result.get("type") == "create":
            return "", after
        before = _replaced(after, _reversed(patch)) or original or next(_versions(repo, edit), "")
        return _plain(before), after
    asked = [
        (_plain(step["old_string"]), _plain(step["new_string"]), bool(step.get("replace_all")))
        for step in given.get("edits") or [given]
    ]
    # Claude Code cuts a long original short, and then the edit may not be found in it.
    for text in _versions(repo, edit, original):
        for steps in (patch, asked):
            # What only adds leaves its old text there, so the new one is looked for first.
            if text is not original and (undone := _replaced(text, _reversed(steps))):
                return undone, _plain(text)
            if (done := _replaced(text, steps)) is not None:
                return _plain(text), done
    return None


def _step(lines: list[str]) -> Step:
    old, new = ("\n".join(line[1:] for line in lines if line[:1] in signs) for signs in (" -", " +"))
    return _plain(old), _plain(new), False


def _reversed(steps: list[Step]) -> list[Step]:
    return [(new, old, everywhere) for old, new, everywhere in reversed(steps)]


def _replaced(text: str, steps: list[Step]) -> str | None:
    """None unless each step has just one place to go."""
    text = _plain(text)
    for old, new, everywhere in steps:
        if not old or old not in text or (text.count(old) > 1 and not everywhere):
            return None
        text = text.replace(old, new)
    return text if steps else None


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r", "")


def _versions(repo: Repo, edit: RecordedEdit, original: str | None = None) -> Iterator[str]:
    """The likeliest first: the transcript's, those committed before and after the edit, and today's."""
    if original:
        yield original
    for side, nearest in ((f"--until={edit.time}", 1), (f"--since={edit.time}", -1)):
        commits = list(read_changes(repo.git, "--all", side, paths=[edit.path]))[::nearest]
        for blob in [change.blob for commit in commits for change in commit.changes][:_MOST_VERSIONS]:
            if found := blob and repo.git.read(blob):
                yield found.data.decode(errors="replace")
    if source := repo.worktree and repo.worktree.source(edit.path):
        yield source.data.decode(errors="replace")


def _differences(repo: Repo, path: str, *texts: str) -> list[Changed]:
    """By their fingerprints, so that comments and formatting change nothing."""
    contents = [text.encode(errors="replace") for text in texts]
    old, new = (repo.sources.file(repo.git.blob_id(data), path, data.__bytes__) for data in contents)
    old_lines, new_lines = old.lines(None), new.lines(None)

    def seen_by(before: Symbol | None, after: Symbol | None) -> str | None:
        if not before or not after:
            return "exists"
        if _text(old_lines, before) == _text(new_lines, after):
            return None
        was, now = old.fingerprint(before), new.fingerprint(after)
        return None if was == now else "body" if was.startswith(now[:SIGNATURE_DIGITS]) else "signature"

    return [
        Changed(
            symbol.name, symbol.parts, watch, new.fingerprint(symbol) if identity in new.by_identity else None
        )
        for identity, symbol in (old.by_identity | new.by_identity).items()
        if (watch := seen_by(old.by_identity.get(identity), new.by_identity.get(identity)))
    ]


def _text(lines: list[str], symbol: Symbol) -> list[list[str]]:
    return [lines[first - 1 : last] for first, last in symbol.spans]
