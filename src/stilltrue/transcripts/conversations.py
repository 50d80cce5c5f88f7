"""What the index of the transcripts can tell: who edited what, and what was said."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import StilltrueError
from stilltrue.index.excerpts import Sought
from stilltrue.index.questions import Query, all_of, any_of
from stilltrue.progress import Progress, no_progress
from stilltrue.transcripts import store
from stilltrue.transcripts.places import CheckoutFinder
from stilltrue.transcripts.records import ANSWER, REQUEST, RecordedEdit, Turn, titles_in
from stilltrue.transcripts.symbols import Changed, changed_symbols
from stilltrue.wording import listed
from stilltrue.workspace import Workspace

_SHORT = 300  # letters


class Exchange(NamedTuple):
    request: str | None
    answer: str | None


class Conversations:
    def __init__(self, database: sqlite3.Connection, repos: Repos) -> None:
        self._database, self.repos = database, repos
        self.skipped = store.skipped(database)

    @cached_property
    def endings(self) -> dict[str, tuple[str, str]]:
        """The time and the branch of the last that is known of each conversation."""
        query = """SELECT session, max(time), branch FROM (
                   SELECT session, time, branch FROM turns UNION ALL SELECT session, time, branch FROM edits
                   ) GROUP BY session"""
        return {session: (time, branch) for session, time, branch in self._database.execute(query)}

    @cached_property
    def edits(self) -> list[RecordedEdit]:
        """Oldest first. A resumed conversation repeats its past, which is that of the first to end."""
        rows = map(
            RecordedEdit._make, self._database.execute(f"SELECT {', '.join(RecordedEdit._fields)} FROM edits")
        )
        latest_first = sorted(rows, key=lambda edit: self.endings[edit.session][0], reverse=True)
        return sorted(
            {(edit.uuid, edit.time, edit.repo, edit.path): edit for edit in latest_first}.values(),
            key=lambda edit: (edit.time, edit.call_at),
        )

    def named(self, given: str) -> str:
        """Return the id of the conversation that has this id, or one that starts so."""
        found = (
            [given] if given in self.endings else [each for each in self.endings if each.startswith(given)]
        )
        if len(found) > 1:
            raise StilltrueError(f"Several ids start with `{given}`. Give one of:{listed(sorted(found))}")
        if not found or not given:
            raise StilltrueError(
                f"No conversation `{given}` ran in the vault or its repos. "
                "`stilltrue sessions` lists those that did."
            )
        return found[0]

    def turns(self, session: str) -> list[Turn]:
        """Return the requests and answers in order, each once, though a compaction may repeat them."""
        query = f"""SELECT {", ".join(Turn._fields)} FROM turns
                    WHERE session = ? AND role IN (?, ?) ORDER BY time, id"""
        rows = self._database.execute(query, (session, REQUEST, ANSWER))
        return [*{turn.uuid: turn for turn in map(Turn._make, rows)}.values()]

    def edits_in(self, session: str) -> list[RecordedEdit]:
        """Return its edits in order, with those that it repeats of a conversation that it resumed."""
        query = (
            f"SELECT {', '.join(RecordedEdit._fields)} FROM edits WHERE session = ? ORDER BY time, call_at"
        )
        edits = map(RecordedEdit._make, self._database.execute(query, (session,)))
        return [*{(edit.uuid, edit.repo, edit.path): edit for edit in edits}.values()]

    def title(self, session: str) -> str:
        """Return the name that the person, or else Claude Code, last gave it. It is not masked yet."""
        query = "SELECT path FROM files WHERE id IN (SELECT file FROM turns WHERE session = ? AND role = ?)"
        names: dict[str, str] = {}
        for (file,) in self._database.execute(query, (session, REQUEST)):
            with suppress(OSError), Path(os.fsdecode(file)).open("rb") as lines:
                for line in lines:
                    names |= titles_in(line, session)
        return names.get("customTitle") or names.get("aiTitle", "")

    def symbols(self, edit: RecordedEdit) -> list[Changed] | None:
        """Worked out when first asked for, from the transcript itself."""
        query = """SELECT edits.id, files.path, symbols FROM edits JOIN files ON files.id = file
                   WHERE uuid = ? AND session = ? AND edits.path = ? AND call_at = ?"""
        values = (edit.uuid, edit.session, edit.path, edit.call_at)
        number, file, known = self._database.execute(query, values).fetchone()
        if known is None:
            repo = self.repos.get(edit.repo)
            known = json.dumps(repo and changed_symbols(repo, Path(os.fsdecode(file)), edit))
            self._database.execute("UPDATE edits SET symbols = ? WHERE id = ?", (known, number))
        rows = json.loads(known)
        return None if rows is None else [Changed(name, tuple(parts), *rest) for name, parts, *rest in rows]

    def exchange(self, session: str, around: str | None = None) -> Exchange:
        """The first request and the closing answer; or with a time, those of the work that went on then."""
        query = "SELECT time, role, id FROM turns WHERE session = ? AND role IN (?, ?) ORDER BY time, id"
        turns = self._database.execute(query, (session, REQUEST, ANSWER)).fetchall()
        requests = [at for at, (_, role, _) in enumerate(turns) if role == REQUEST]
        if around is not None:
            start = max((at for at in requests if turns[at][0] <= around), default=0)
            turns = turns[start : min((at for at in requests if at > start), default=None)]
        request = next((number for _, role, number in turns if role == REQUEST), None)
        answer = next((number for _, role, number in reversed(turns) if role == ANSWER), None)
        return Exchange(*(number and _short(self._text(number)) for number in (request, answer)))

    def _text(self, turn: int) -> str:
        return str(self._database.execute("SELECT text FROM turns WHERE id = ?", (turn,)).fetchone()[0])

    def mentioning(self, query: Query) -> dict[str, tuple[int, str]]:
        """The best first, each with the number and the time of the message that fits best."""
        store.index_words(self._database)
        select = """SELECT session, turns.id, time, uuid FROM words JOIN turns ON turns.id = words.rowid
                    WHERE words MATCH ? ORDER BY rank"""
        wholes = [all_of(query.terms), all_of(query.terms, prefix=True)]
        attempts = [query.phrase] if query.is_question else wholes
        attempts.append(" AND ".join(filter(None, (all_of(query.quoted), f"({any_of(query.telling)})"))))
        for expression in attempts if query.terms else ():
            if rows := self._database.execute(select, (expression,)).fetchall():
                latest_first = sorted(rows, key=lambda row: self.endings[row[0]][0], reverse=True)
                owners = {(time, uuid): session for session, _, time, uuid in latest_first}
                found: dict[str, tuple[int, str]] = {}
                for _, turn, time, uuid in rows:
                    found.setdefault(owners[time, uuid], (turn, time))
                return found
        return {}

    def snippet(self, turn: int, query: Query) -> str:
        return Sought(query.telling).snippet(self._text(turn))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHORT else line[:_SHORT].rsplit(" ", 1)[0] + "…"


@contextmanager
def open_conversations(
    workspace: Workspace, folders: Sequence[Path], progress: Progress = no_progress
) -> Iterator[Conversations]:
    for folder in folders:
        if not folder.is_dir():
            raise StilltrueError(
                f"{folder} is not a folder. Claude Code keeps its transcripts in ~/.claude/projects."
            )
    # Not the workspace's own list, which takes in whatever checkout a command is run from.
    repos = Repos(workspace.repo_folders, workspace.vault.config, workspace.cache, around=workspace.root)
    try:
        places = CheckoutFinder(workspace.root, repos.all)
        with store.open_store(workspace.root, folders, places, progress) as database:
            yield Conversations(database, repos)
    finally:
        repos.close()
