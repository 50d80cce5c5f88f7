"""A repo's SCIP index: where it is, what it holds, and which files it still describes."""

import hashlib
import marshal
import os
import posixpath
import time
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from stilltrue.cache import digest
from stilltrue.codebase.relations import ScipState
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.scip import definitions, wire
from stilltrue.codebase.scip.definitions import IndexedSymbol
from stilltrue.codebase.scip.wire import Document, Occurrence
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.errors import TextError
from stilltrue.wording import counted

MAX_INDEX_BYTES = 2**30
_SETTLING_NS = 2_100_000_000
_CHECKOUT_SECONDS = 1


class ScipIndex:
    """One that cannot be read is empty, and has a `fault`."""

    def __init__(self, repo: Repo, root: Path, name: str) -> None:
        self.repo, self.file, self.name = repo, root / name, posixpath.normpath(name)
        self._documents: dict[str, Document] = {}
        self._definitions: dict[tuple[str, SourceFile | None], list[IndexedSymbol]] = {}
        self._fitting: dict[tuple[str, str], bool] = {}

    @cached_property
    def _contents(self) -> dict[str, Any]:
        cache = self.repo.sources.cache
        try:
            stat = self.file.stat()
            if stat.st_size > MAX_INDEX_BYTES:
                return {"fault": f"it is over the limit of {MAX_INDEX_BYTES >> 30} GiB"}
            stamp = digest("scip", str(self.file), f"{stat.st_size} {stat.st_ctime_ns} {stat.st_ino}")
            is_settled = stat.st_ctime_ns < time.time_ns() - _SETTLING_NS
            if is_settled and (known := cache.get(f"scip {cache.get(stamp)}")):
                return dict(known)
            data = self.file.read_bytes()
        except OSError as error:
            return {"fault": error.strerror}
        content = hashlib.sha256(data).hexdigest()
        if is_settled:
            cache.put(stamp, content)
        return cache.remember(f"scip {content}", lambda: _packed_contents(data))

    @property
    def fault(self) -> str | None:
        cause = self._contents.get("fault")
        return (
            cause and f"the SCIP index {self.name} of {self.repo.name} cannot be read: {cause}. Index again"
        )

    @cached_property
    def paths(self) -> dict[str, str]:
        """From the repo's root, to the index's own. It may have been made in the folder where it lies."""
        own = list(self._contents.get("documents", ()))
        folders = (
            [] if self.name.startswith("/") else [folder.as_posix() for folder in Path(self.name).parents]
        )

        def found_under(folder: str) -> int:
            return sum(bool(self.present.entry(posixpath.normpath(f"{folder}/{path}"))) for path in own[:20])

        folder = max(folders, key=found_under) if len(folders) > 1 else "."
        paths = {posixpath.normpath(f"{folder}/{path}".replace("\\", "/")): path for path in own}
        return {path: own for path, own in paths.items() if not path.startswith("../")}

    @property
    def present(self) -> Snapshot:
        return self.repo.worktree or self.repo.judged

    def document(self, path: str) -> Document:
        if path not in self._documents:
            rows, implementations = (
                _unpacked(self._contents["documents"][self.paths[path]]) if path in self.paths else ([], [])
            )
            self._documents[path] = Document(path, list(map(Occurrence._make, rows)), implementations)
        return self._documents[path]

    @cached_property
    def _places(self) -> tuple[dict[str, list[str]], dict[str, list[str]], dict[str, str]]:
        defined, used = _unpacked(self._contents["places"]) if self.paths else ({}, {})
        return defined, used, {own: path for path, own in self.paths.items()}

    def defining(self, string: str) -> list[str]:
        return self._from_root(self._places[0].get(string, []))

    def using(self, string: str) -> list[str]:
        return self._from_root(self._places[1].get(string, []))

    def _from_root(self, paths: list[str]) -> list[str]:
        return [self._places[2][path] for path in paths if path in self._places[2]]

    def mentioning(self, name: str) -> list[str]:
        """The files that may define something of this name."""
        return sorted(
            {path for string in self._places[0] if name in string for path in self.defining(string)}
        )

    def definitions(self, snapshot: Snapshot, path: str) -> list[IndexedSymbol]:
        source = snapshot.source(path) if self.fits(snapshot, path) else None
        if (path, source) not in self._definitions:
            lines = source.lines(None) if source else ()
            self._definitions[path, source] = definitions.definitions(
                path, self.document(path).occurrences, lines
            )
        return self._definitions[path, source]

    def fits(self, snapshot: Snapshot, path: str) -> bool:
        """Whether the index has this file, with every name where this version of it has that name."""
        entry = snapshot.entry(path) if path in self.paths else None
        if entry and (path, entry.id) not in self._fitting:
            self._fitting[path, entry.id] = False
            with suppress(TextError):
                if source := snapshot.source(path):
                    occurrences = self.document(path).occurrences
                    self._fitting[path, entry.id] = definitions.fits_text(occurrences, source.lines(None))
        return bool(entry and self._fitting[path, entry.id])

    def describes(self, snapshot: Snapshot, path: str) -> bool:
        """It fits, and is no older either: an edit that shifts no name shows only in the dates."""
        return self.fits(snapshot, path) and not self._is_older_than(snapshot, path)

    def _is_older_than(self, snapshot: Snapshot, path: str) -> bool:
        committed, worktree = self._committed_with, self.repo.worktree
        if committed and committed.entry(path) == snapshot.entry(path):
            return False
        if worktree and worktree.entry(path) == snapshot.entry(path):
            return self._was_written_later(path)
        last = snapshot.commit and self.repo.git.ask("log", "-1", "--format=%ct", snapshot.commit, "--", path)
        return bool(committed) or not last or int(last) > self._made

    @cached_property
    def _made(self) -> float:
        # The files of one checkout are written in no telling order.
        return self.file.stat().st_mtime - (_CHECKOUT_SECONDS if self._committed_with else 0)

    def _was_written_later(self, path: str) -> bool:
        try:
            return (self.repo.root / path).stat().st_mtime > self._made
        except (OSError, ValueError):
            return False

    @cached_property
    def _committed_with(self) -> CommitSnapshot | None:
        """The code beside an index that is kept in git. That holds on every clone, unlike a file's time."""
        git = self.repo.git
        head = None if self.repo.is_bare or self.name.startswith(("/", "../")) else self.repo.at("HEAD")
        if (
            not head
            or not head.entry(self.name)
            or git.ask("diff", "--quiet", "HEAD", "--", self.name) is None
        ):
            return None
        commit = git.ask("log", "-1", "--format=%H", "--", self.name)
        return self.repo.at(commit) if commit else None

    @cached_property
    def _changed_since(self) -> list[str]:
        worktree, committed = self.repo.worktree, self._committed_with
        paths = self.paths.keys() & self.present.differences(committed) if committed else self.paths
        if worktree is None:
            return [path for path in paths if not self.fits(self.present, path)]
        # A file that is gone counts only if git knew it: indexes hold generated files too.
        gone = [path for path in paths if not (self.repo.root / path).exists()]
        known = gone and self.repo.git.ask("log", "-1", "--format=%H", "--", *gone[:200])
        return [*filter(self._was_written_later, paths), *(gone if known else ())]

    def outdated(self, examined: set[str]) -> list[str]:
        """The files that have changed since. Those not `examined` are judged by their dates alone."""
        misfits = (path for path in examined & self.paths.keys() if not self.fits(self.present, path))
        return sorted({*self._changed_since, *misfits})

    def state(self, outdated: list[str]) -> ScipState:
        state = "unreadable" if self.fault else "outdated" if outdated else "current"
        message = self.fault or (self.too_old_for(outdated) if outdated else None)
        return ScipState(self.repo.name, self.name, state, message)

    def too_old_for(self, paths: list[str]) -> str:
        others = f" and {counted(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
        return f"the SCIP index {self.name} of {self.repo.name} is older than {paths[0]}{others}. Index again"


def index_of(repo: Repo) -> ScipIndex | None:
    return repo.derived(_find)


def _find(repo: Repo) -> ScipIndex | None:
    """A linked worktree that has no index of its own takes its main checkout's. The past has none."""
    if repo.past:
        return None
    name = os.path.expanduser(repo.config.scip or "index.scip")  # noqa: PTH111
    found = (root for root in (repo.root, repo.location.main) if os.path.isfile(root / name))  # noqa: PTH113
    return next((ScipIndex(repo, root, name) for root in found), None)


def _packed_contents(data: bytes) -> dict[str, Any]:
    """Packed by file, so that a question unpacks only the files that it is about."""
    defined: dict[str, list[str]] = defaultdict(list)
    used: dict[str, list[str]] = defaultdict(list)
    documents = {}
    try:
        for path, occurrences, implementations in wire.read_documents(data):
            rows = [tuple(each) for each in occurrences if each.symbol.endswith((".", "#", "!", "/"))]
            documents[path] = _packed((rows, implementations))
            for string in {each.symbol for each in occurrences if each.is_definition}:
                defined[string].append(path)
            uses = {each.symbol for each in occurrences if not each.is_definition}
            for string in uses | {implemented for _, implemented in implementations}:
                used[string].append(path)
    except TextError as error:
        return {"fault": str(error)}
    places = dict(defined), {string: paths for string, paths in used.items() if string in defined}
    return {"documents": documents, "places": _packed(places)}


def _packed(value: Any) -> bytes:
    return zlib.compress(marshal.dumps(value), 1)


def _unpacked(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data))
