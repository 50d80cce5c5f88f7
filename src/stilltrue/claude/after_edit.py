"""After an edit: the sentences and the notes that it bears on, each told once."""

import time
from pathlib import Path
from typing import NamedTuple

from stilltrue.actions.agent_checkout import has_pinned_history, is_listed
from stilltrue.claude.edit import ToolEdit
from stilltrue.claude.event import MOST_CHARACTERS, Event, Reply, fitting, one_line
from stilltrue.claude.memory import Memory
from stilltrue.claude.sentences import TOUCH, Quote, Sentences
from stilltrue.claude.watchlist import Watchlist
from stilltrue.claude.written import Written
from stilltrue.codebase.repos.clones import take_anchored_name
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.git.location import checkout_around
from stilltrue.paths import real_path
from stilltrue.vault.anchors import Anchor, normal_path, read_anchors
from stilltrue.vault.documents import is_note
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace

_MOST_NOTES, _MOST_QUOTES = 20, 10
_PATIENCE_SECONDS = 1.5
_OUTLOOK = (
    "Once the change reaches the default branch, a note that has not been reviewed against it goes stale. "
    "The stilltrue tool `diff`, with `worktree`, shows the change under a note."
)

_Covering = dict[str, list[tuple[Anchor, str]]]  # by note: each anchor, and the edited file that it covers


class _News(NamedTuple):
    paths: list[str]
    quotes: list[Quote]
    entries: dict[str, str]  # a line for each anchored note


def after_edit(workspace: Workspace, event: Event, written: Written) -> Reply:
    memory, deadline = Memory(event.listener), time.monotonic() + _PATIENCE_SECONDS
    files, news = [real_path(file) for file in written.files], _News([], [], {})
    notes = [file for file in files if is_note(file.name) and file.is_relative_to(workspace.root)]
    by_checkout: dict[Path, list[str]] = {}
    for file in files:
        checkout = checkout_around(file.parent)
        # An anchor may name a Markdown file of the repo around the vault, but a vault of its own has none.
        if checkout and not (file in notes and checkout.root == workspace.root):
            by_checkout.setdefault(checkout.root, []).append(
                normal_path(file.relative_to(checkout.root).as_posix())
            )
    lines = []
    if notes:
        from stilltrue.claude.after_note import after_notes

        lines = after_notes(workspace, event, notes, memory)
    for root, paths in by_checkout.items():
        listed = is_listed(workspace.repos, root)
        if repo := workspace.repos.around(root):
            _gather(workspace, ToolEdit(repo, paths, event, written.since), listed, memory, deadline, news)
    told, count = _tell(workspace, news, memory, MOST_CHARACTERS - sum(len(line) + 1 for line in lines))
    edited = some([path for paths in by_checkout.values() for path in paths] or [f.name for f in notes], 3)
    if not told and not lines:
        return Reply("", f"Nothing new to tell about {edited}." if edited else "The edit was in no repo.")
    return Reply("\n".join([*lines, *told]), f"Told of {counted(count + len(notes), 'note')} on {edited}.")


def _gather(
    workspace: Workspace, edit: ToolEdit, is_listed: bool, memory: Memory, deadline: float, news: _News
) -> None:
    vault, repo, own_name = workspace.vault, edit.repo, edit.repo.name
    watchlist = Watchlist(workspace, repo.location)
    covering = _covering(vault, repo, watchlist, edit.paths)
    if watchlist.name and watchlist.name != repo.name:
        repo.name, repo.config = watchlist.name, vault.config.repo(watchlist.name)
    is_known = (is_listed and repo.name == own_name) or bool(watchlist.name)
    if is_known or has_pinned_history(repo, map(vault.note, covering)) is not False:
        tied = {note for note, pairs in covering.items() if any(each.path == path for each, path in pairs)}
        quotes = Sentences(workspace, edit, watchlist, deadline).quotes(tied) if is_known or covering else []
        quotes = [quote for quote in quotes if not memory.has_told(quote.fact)]
        news.quotes.extend(quotes)
        for index, path in enumerate(edit.paths):
            is_late = index and time.monotonic() > deadline
            anchors = {note: [pair for pair in pairs if pair[1] == path] for note, pairs in covering.items()}
            entries = {
                note: entry
                for note, pairs in anchors.items()
                if pairs and not is_late and note not in news.entries and not memory.has_told(note)
                if (entry := _entry(edit, vault.note(note), pairs))
            }
            news.paths.extend([path] if entries or any(quote.file == path for quote in quotes) else [])
            news.entries.update(entries)
    watchlist.keep_warm()


def _covering(vault: Vault, repo: Repo, watchlist: Watchlist, paths: list[str]) -> _Covering:
    """Each live note's anchors on one of the files, or on a folder that holds it."""
    by_repo: dict[str, _Covering] = {}
    for path in paths:
        for note in map(vault.note, watchlist.anchored_near(path)):
            for anchor in read_anchors(note) if note.status not in RETIRED_STATUSES else ():
                inside = not anchor.symbol and (anchor.path == "." or path.startswith(f"{anchor.path}/"))
                if not anchor.fault and anchor.watch != "none" and (anchor.path == path or inside):
                    pairs = by_repo.setdefault(repo_key(anchor.repo), {}).setdefault(note.path, [])
                    pairs.append((anchor.watching(vault.config.watch), path))
    if by_repo:
        take_anchored_name(repo, vault.config, lambda name: repo_key(name) in by_repo)
    return by_repo.get(repo_key(repo.name), {})


def _entry(edit: ToolEdit, note: Note, anchors: list[tuple[Anchor, str]]) -> str | None:
    if all(edit.spares(anchor) for anchor, _ in anchors):
        return None
    from stilltrue.claude.anchored import effects_on

    if not (effects := effects_on(edit, note, anchors)):
        return None
    kind = one_line(f"{note.status} {note.type}", 40)
    title = "" if note.title == note.name else f', "{one_line(note.title, 120)}"'
    return f"- {one_line(note.path, 300)} ({kind}{title}): {one_line('; '.join(effects))}"


def _tell(workspace: Workspace, news: _News, memory: Memory, room: int) -> tuple[list[str], int]:
    """The lines, and how many notes they name. What does not fit waits for the next edit."""
    edited, vault = one_line(some(news.paths, 3), 300), one_line(str(workspace.root), 300)
    heading = f"The edit of {edited} changed code that notes in {vault} describe."
    room -= len(heading) + len(_OUTLOOK) + 250  # and the titles of the lists
    best: dict[tuple[str, str], Quote] = {}
    for quote in sorted(news.quotes):
        best.setdefault((quote.note, quote.sentence), quote)
    quotes = {_quoted(quote): quote for quote in best.values()}
    kept = min(room // 4, sum(len(entry) + 1 for entry in news.entries.values()))
    offered = fitting([*quotes][:_MOST_QUOTES], room - kept)
    said = [line for line in offered if memory.claim(quotes[line].fact)]
    for line in said:  # and what is doubted is not told again as touched
        memory.claim(quotes[line]._replace(rank=(TOUCH,)).fact)
    room = min(room - sum(len(line) + 1 for line in said), MOST_CHARACTERS * 3 // 4)
    notes = [*news.entries][: len(fitting([*news.entries.values()][:_MOST_NOTES], room))]
    named = [note for note in notes if memory.claim(note)]
    if not said and not named:
        return [], 0
    touched = [line for line in said if quotes[line].rank[0] == TOUCH]
    lines = [
        heading,
        *_titled("Sentences that may now be false:", [line for line in said if line not in touched]),
        *_titled("Sentences about the code that changed:", touched),
        *_more(len(quotes) - len(offered)),
        *_titled("Notes anchored to it:", [news.entries[note] for note in named]),
        *_more(len(news.entries) - len(notes)),
        _OUTLOOK if named else "A sentence that is no longer true can be corrected in its file.",
    ]
    return lines, len({*named, *(quotes[line].note for line in said)})


def _quoted(quote: Quote) -> str:
    place = f"{one_line(quote.note, 300)}:{quote.line}"
    return f'- {place}: "{one_line(quote.sentence, 400)}" ({one_line(quote.why)})'


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *lines] if lines else []


def _more(count: int) -> list[str]:
    return [f"- and {count:,} more"] if count else []
