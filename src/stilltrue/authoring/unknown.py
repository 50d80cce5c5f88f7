"""The names and paths in a note that its repos lack, as a slip or an invention leaves them."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from stilltrue.authoring.homes import home_repos
from stilltrue.codebase.history.word_index import source_words, stems_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.roles import is_code_file
from stilltrue.config import repo_key
from stilltrue.git.process import GitError
from stilltrue.paths import composed, folders_of
from stilltrue.patterns import regex
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.spans import is_compound, name_parts
from stilltrue.prose.text.tense import silencing_cue
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.workspace import Workspace

_PATIENCE_SECONDS = 2
_MOST_NAMES, _MOST_NEAR, _NEAR = 200, 3, 80
_PLAN = regex(r"(?<![a-z])(?:plans?|proposals?|prds?|rfcs?|todo|ideas?|roadmap|backlog)(?![a-z])")
_NOT_YET = regex(
    r"\b(?:will|would|could|might|planned|propos\w+|instead of|rather than|unlike|no|not yet|e\.g|such as)\b",
    re.IGNORECASE,
)
# A name with a capital in mid-sentence, as in "the Postgres setting", may be whose the code is.
_PROPER_NOUN = regex(r"(?<=[a-z,] )[A-Z][a-zA-Z]+|\b[A-Z]\w+(?=['’]s? )")  # noqa: RUF001
_PART = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")


class Unknown(NamedTuple):
    line: int
    text: str
    repo: str
    near: tuple[str, ...]

    def __str__(self) -> str:
        near = ", ".join(f"`{each}`" for each in self.near)
        return f"{self.repo} has no `{self.text}`." + (f" It has {near}." if near else "")


class _Code:
    """The working trees of some repos, Markdown aside. A search that is cut short raises GitError."""

    def __init__(self, repos: list[Repo], deadline: float) -> None:
        self.repos, self._deadline = repos, deadline
        self._trees = [repo.worktree for repo in repos if repo.worktree]

    def _search(self, patterns: Collection[str], flags: str) -> set[str]:
        found = (
            tree.search(patterns, flags, timeout=max(0.01, self._deadline - time.monotonic()))
            for tree in self._trees
        )
        return {match for matches in found for _, match in matches}

    def lacking(self, words: Iterable[str]) -> set[str]:
        """Those that stand nowhere, in any spelling. Here a test, a comment or a file's name counts too."""
        spelled = {word: [*source_words(word), *source_words(word.lower())] for word in words}
        found = self._search({each for all in spelled.values() for each in all}, "Fw")
        found.update(stem for path in self.paths for stem in stems_of(path))
        return {word for word, each in spelled.items() if found.isdisjoint(each)}

    def names_like(self, words: Iterable[str]) -> list[str]:
        """The names that share one of the two longest parts with any of the words."""
        parts = {part for word in words for part in sorted(_PART.findall(word), key=len)[-2:]}
        forms = {form for part in parts for form in (part.lower()[1:], part.upper())}
        around = {f"[A-Za-z0-9_]*{form}[A-Za-z0-9_]*" for form in forms}
        return sorted(filter(is_compound, self._search(around, "E")))

    @cached_property
    def paths(self) -> list[str]:
        files = {composed(path) for tree in self._trees for path in tree.files()}
        return sorted(files | folders_of(files))

    def has_path(self, written: str) -> bool:
        """Also one that a build or a run makes, which git ignores or the code names."""
        names = tuple(f"{repo.name}/" for repo in self.repos)
        ending = written.partition("/")[2] if written.startswith(names) else written
        return (
            any(f"/{path}".endswith((f"/{written}", f"/{ending}")) for path in self.paths)
            or any(self._is_ignored(repo, ending) for repo in self.repos)
            or bool(self._search([written], "F"))
        )

    @staticmethod
    def _is_ignored(repo: Repo, path: str) -> bool:
        with suppress(GitError):
            return bool(repo.git.ignored([path, f"{path}/"]))
        return False


def unknown_in(
    workspace: Workspace, note: Note, here: Repo | None, is_new: Callable[[str], bool] = lambda _: True
) -> list[Unknown]:
    """`here` is the checkout that the writer is in, which stands for its repo. A plan may name anything."""
    if note.problem or note.status in RETIRED_STATUSES or _PLAN.search(f"{note.type} {note.path}".lower()):
        return []
    is_code = here and here.root != workspace.root
    homes = {repo.name: repo for repo in reversed(home_repos(workspace, note, here if is_code else None))}
    homes |= {here.name: here} if here and here.name in homes else {}
    others = [repo for repo in workspace.repos.all if repo.name not in homes and repo.root != workspace.root]
    mentions = [
        each
        for each in (read_mentions([note], workspace.cache)[note.path] if homes else ())
        if each.form in ("span", "path") and is_new(each.text) and _is_claim(note, each, others)
    ][:_MOST_NAMES]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    code, elsewhere = (
        _Code([repo for repo in repos if not repo.is_bare], deadline) for repos in (homes.values(), others)
    )
    found: dict[str, Unknown] = {}
    with suppress(GitError):
        for finder in (_paths(workspace, mentions, code), _names(note, mentions, code, elsewhere)):
            for mention, text, near in finder if len(code.repos) == len(homes) else ():
                found.setdefault(text, Unknown(mention.line, text, " or ".join(sorted(homes)), near))
    return sorted(found.values())


def _is_claim(note: Note, mention: Mention, others: list[Repo]) -> bool:
    """The sentence says that the code has it now, and is about no other repo."""
    sentence = note.text[slice(*mention.sentence)]
    words = {repo_key(word) for word in re.findall(r"[\w-]+", sentence)}
    is_elsewhere = "://" in sentence or any(repo_key(repo.name) in words for repo in others)
    lead = note.text[mention.sentence[0] : mention.start]
    return not is_elsewhere and not _NOT_YET.search(lead[-60:]) and not silencing_cue(note, mention)


_Found = Iterator[tuple[Mention, str, tuple[str, ...]]]


def _paths(workspace: Workspace, mentions: list[Mention], code: _Code) -> _Found:
    """One in a folder that the repo has, or with a near one. Any other may lie anywhere."""
    for mention in mentions:
        written = composed(mention.file).removeprefix("./").rstrip("/")
        if not written or written.startswith(("/", "~", ".")) or "..." in written:
            continue
        folder, _, name = written.rpartition("/")
        is_ours = (
            bool(folder)
            and written.partition("/")[0] in code.paths
            and ("." in name or mention.file[-1] == "/")
        )
        if not (is_ours or is_code_file(name)) or code.has_path(written):
            continue
        endings = {"/".join(path.split("/")[-written.count("/") - 1 :]): path for path in code.paths}
        moved = [path for path in code.paths if path.endswith(f"/{name}")] if is_ours else []
        close = [endings[each] for each in _nearest(written, [*endings], 88)]
        near = tuple(dict.fromkeys([*(moved if len(moved) <= _MOST_NEAR else ()), *close]))[:_MOST_NEAR]
        if (is_ours or near) and not any(
            f"/{file}".endswith(f"/{written}") for file in workspace.vault.files
        ):
            yield mention, written, near


def _names(note: Note, mentions: list[Mention], code: _Code, elsewhere: _Code) -> _Found:
    """A compound name, or a member of a type of the repo's. With no near one, no other repo may have it."""
    named = [(each, name_parts(each.name)) for each in mentions if each.name]
    named = [
        (each, parts)
        for each, parts in named
        if is_compound(parts[-1]) or (len(parts) > 1 and parts[-2][0].isupper())
    ]
    lacking = code.lacking({part for _, parts in named for part in parts})
    # What belongs to a module or a type that the repo lacks is another project's.
    suspects = [(each, parts) for each, parts in named if lacking.intersection(parts) == {parts[-1]}]
    names, lone = code.names_like(parts[-1] for _, parts in suspects), []
    for mention, (*owners, word) in suspects:
        prose = re.sub("`[^`]*`", "x", note.text[slice(*mention.sentence)])
        if near := _nearest(word, names, _NEAR):
            yield mention, word, near
        elif not _PROPER_NOUN.search(prose) and not any(owner[0].islower() for owner in owners):
            lone.append((mention, word))
    lacking = elsewhere.lacking(word for _, word in lone) if lone else set()
    yield from ((mention, word, ()) for mention, word in lone if word in lacking)


def _nearest(text: str, choices: list[str], least: int) -> tuple[str, ...]:
    from rapidfuzz import fuzz, process

    found = process.extract(text, choices, scorer=fuzz.ratio, processor=str.lower, score_cutoff=least)
    return tuple(choice for choice, _, _ in found[:_MOST_NEAR])
