"""The sentences of notes that name a piece of code."""

from contextlib import suppress
from functools import cache

from stilltrue.codebase.relations import Code
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.notegraph.code import CodeMap
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.mention_index import MentionIndex, targets_of
from stilltrue.prose.mention_index import MentionTarget as Mention

__all__ = ["Mention", "Mentions"]


class Mentions:
    """Only a repo that is asked about is read. One that this machine lacks has none."""

    def __init__(self, codes: CodeMap, progress: Progress = no_progress, records: bool = True) -> None:
        """Records are often most of a vault, so a first reading without them is far quicker."""
        self._records = records
        self._codes, self._vault, self._progress = codes, codes.index.vault, progress
        self.table, self._named = cache(self._table), cache(codes.named)

    def _table(self, name: str) -> MentionIndex | None:
        repos = self._codes.repos
        with suppress(TextError, GitError):
            if repo := repos.get(name):
                return MentionIndex(self._vault, repo, self._records).refresh(repos, self._progress)
        return None

    def to(self, code: Code) -> list[Mention]:
        """To it and to what it holds, each line once. Living notes come first."""
        table = self.table(code.repo)
        return self._once(table.to(code.path, code.symbol) if table else [])

    def of(self, paths: list[str]) -> list[Mention]:
        notes = map(self._codes.index.note, paths)
        return self._once(targets_of(self._vault, self._codes.repos, notes, self._progress))

    def _once(self, mentions: list[Mention]) -> list[Mention]:
        known = (each for each in mentions if each.path in self._codes.index)
        return list({(each.path, each.line, each.file, each.symbol): each for each in known}.values())

    def code(self, mention: Mention) -> Code:
        named = self._named(mention.repo, mention.file, mention.symbol) if mention.symbol else []
        parts = (mention.symbol,) if mention.symbol else ()
        return named[0] if len(named) == 1 else Code(mention.repo, mention.file, mention.symbol, parts)
