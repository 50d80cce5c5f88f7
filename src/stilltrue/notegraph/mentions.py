"""The sentences of notes that name a piece of code."""

from contextlib import suppress
from functools import cache

from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FILE
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.notegraph.code import CodeMap
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.mention_index import MentionIndex, targets_of
from stilltrue.prose.mention_index import MentionTarget as Mention

__all__ = ["Mention", "Mentions"]

# Files or symbols. A question that reaches more is answered sooner by reading all mentions.
_MOST_READ_ALONE = 4


class Mentions:
    """Only a repo that is asked about is read. One that this machine lacks has none."""

    def __init__(self, codes: CodeMap, progress: Progress = no_progress, records: bool = True) -> None:
        """Records are often most of a vault, so a first reading without them is far quicker."""
        self._records = records
        self._codes, self._vault, self._progress = codes, codes.index.vault, progress
        self._named = cache(codes.named)
        self._tables: dict[Code, MentionIndex | None] = {}  # by the code that each is about

    def _table(self, code: Code) -> MentionIndex | None:
        """One that has the mentions of this code."""
        for known, table in self._tables.items():
            if known == code or known.contains(code):
                return table
        repos, about, table = self._codes.repos, None, None
        with suppress(TextError, GitError):
            if repo := repos.get(code.repo):
                whole = MentionIndex(self._vault, repo, self._records)
                about = code if self._is_read_alone(repo, code) and not whole.is_current(repos) else None
                table = MentionIndex(self._vault, repo, self._records, about).refresh(repos, self._progress)
        self._tables[about or Code(code.repo, ".")] = table
        return table

    def _is_read_alone(self, repo: Repo, code: Code) -> bool:
        if len(self._tables) >= _MOST_READ_ALONE:
            return False
        if code.symbol or code.path == ".":
            return bool(code.symbol)
        entry = (repo.worktree and repo.worktree.entry(code.path)) or repo.judged.entry(code.path)
        return bool(entry and entry.kind == FILE)

    def to(self, code: Code) -> list[Mention]:
        """To it and to what it holds, each line once. Living notes come first."""
        table = self._table(code)
        return self._once(table.to(code.path, code.symbol) if table else [])

    def of(self, paths: list[str], as_audit: bool = True) -> list[Mention]:
        from stilltrue.prose.text.records import is_record

        every = map(self._codes.index.note, paths)
        notes = (note for note in every if self._records or not is_record(note, self._vault))
        return self._once(targets_of(self._vault, self._codes.repos, notes, self._progress, as_audit))

    def _once(self, mentions: list[Mention]) -> list[Mention]:
        known = (each for each in mentions if each.path in self._codes.index)
        return list({(each.path, each.line, each.file, each.symbol): each for each in known}.values())

    def code(self, mention: Mention) -> Code:
        named = self._named(mention.repo, mention.file, mention.symbol) if mention.symbol else []
        parts = (mention.symbol,) if mention.symbol else ()
        return named[0] if len(named) == 1 else Code(mention.repo, mention.file, mention.symbol, parts)
