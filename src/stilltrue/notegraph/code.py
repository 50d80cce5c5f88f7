"""The code that anchors mean: one node for a symbol, however each anchor spells it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.definitions import full_name
from stilltrue.codebase.scip.index import index_of
from stilltrue.codebase.symbols import prefixes, spelling
from stilltrue.codebase.symbols.notation import read
from stilltrue.codebase.symbols.sources import has_symbols
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import identity_of
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.index.notes import Anchoring, Index
from stilltrue.patterns import regex
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.pins import pinned_identity

_PLAIN_NAME = regex(r"(?:\w++(?:\.|::))*+(\w+)")


class CodeMap:
    """Reads the working tree, which is what the person sees and needs no git, then the judged branch."""

    def __init__(self, index: Index, repos: Repos) -> None:
        self.index, self.repos = index, repos
        self.anchored_paths = cache(index.anchored_paths)
        self._families, self._by_code = cache(self._families_around), cache(self._grouped)
        self._meanings: dict[Anchor, Code] = {}
        self._names: dict[str, str] = {}
        self._files: dict[tuple[str, str], list[tuple[Code, Anchoring]]] = {}

    def repo_name(self, written: str) -> str:
        key = repo_key(written)
        if key not in self._names:
            repo = self.repos.get(written)
            spellings = () if repo else (found.anchor.repo for found in self.index.anchors_into(key))
            self._names[key] = repo.name if repo else min(spellings, default=written)
        return self._names[key]

    def anchored(self, repo: str, path: str) -> list[tuple[Code, Anchoring]]:
        """The anchors on exactly this file or folder, each with the code that it means."""
        key = repo_key(repo), path
        if key not in self._files:
            found = self.index.anchors_on(repo, path)
            codes = self._unified(self.repo_name(repo), path, [each.anchor for each in found])
            self._files[key] = list(zip(codes, found, strict=True))
            self._meanings |= {each.anchor: code for code, each in self._files[key]}
        return self._files[key]

    def near(self, code: Code) -> set[Code]:
        """The anchored code that is this code, contains it or is contained by it."""
        candidates = self._families(code.repo, code.path)
        groups = (candidates.get(()), candidates.get(code.parts[:1])) if code.parts else candidates.values()
        others = (other for group in groups for other in group or ())
        return {other for other in others if other == code or other.contains(code) or code.contains(other)}

    def _families_around(self, repo: str, path: str) -> dict[tuple[str, ...], set[Code]]:
        """By outermost owner, so that a symbol is not compared with every other of its file."""
        families = defaultdict(set)
        for each in self.index.paths_around(repo, path):
            for code in self._by_code(repo, each):
                families[code.parts[:1]].add(code)
        return families

    def anchorings(self, code: Code) -> list[Anchoring]:
        return self._by_code(code.repo, code.path).get(code, [])

    def _grouped(self, repo: str, path: str) -> dict[Code, list[Anchoring]]:
        groups = defaultdict(list)
        for code, found in self.anchored(repo, path):
            groups[code].append(found)
        return groups

    def of(self, anchor: Anchor) -> Code:
        self.anchored(anchor.repo, anchor.path)
        return self._meanings[anchor]

    def named(self, repo: str, path: str, name: str) -> list[Code]:
        """What a spelling may mean in a file: by its code, else by the anchors into it."""
        repo, plain = self.repo_name(repo), _PLAIN_NAME.fullmatch(name)
        for symbols in self._outlines(repo, path, plain[1] if plain else ""):
            if matches := spelling.resolve(name, path, symbols):
                return [Code(repo, path, symbol.name, symbol.parts) for symbol in matches]
        known = sorted({code for code, _ in self.anchored(repo, path) if code.symbol})
        return _meant(_as_spelled(repo, path, name), known)

    def _outlines(self, repo: str, path: str, word: str = "") -> Iterator[Sequence[Symbol]]:
        """With a word, they may have only the symbols that are called so."""
        found = self.repos.get(repo)
        for snapshot in _snapshots(found) if found and has_symbols(path) else ():
            with suppress(TextError, GitError):
                if source := snapshot.source(path):
                    yield source.symbols_near(word)
        if found and (index := index_of(found)) and path in index.paths:
            yield [each.symbol for each in index.definitions(index.present, path)]

    def _unified(self, repo: str, path: str, anchors: list[Anchor]) -> list[Code]:
        codes = [self._in_source(repo, anchor) if anchor.symbol else Code(repo, path) for anchor in anchors]
        if None not in codes:
            return list(filter(None, codes))
        # The code is gone, or not on this machine. Pins still tell which anchors mean the same, and a short
        # spelling joins the one fuller spelling that it fits.
        known = {code for code in codes if code and code.symbol}
        pinned = {pinned_identity(anchor): code for anchor, code in zip(anchors, codes, strict=True) if code}
        spelled = [(_fullest_spelling(repo, anchor), at) for at, anchor in enumerate(anchors)]
        for code, at in sorted(spelled, key=lambda pair: (-len(pair[0].parts), -len(str(pair[0])), pair[0])):
            if codes[at] is None:
                identity = pinned_identity(anchors[at])
                taken = {other for key, other in pinned.items() if identity and key and key != identity}
                fitting = _meant(code, sorted(known - taken))
                same = (identity and pinned.get(identity)) or (fitting[0] if len(fitting) == 1 else code)
                codes[at] = pinned[identity] = same
                known.add(same)
        return list(filter(None, codes))

    def _in_source(self, repo: str, anchor: Anchor) -> Code | None:
        identity = pinned_identity(anchor)
        for symbols in self._outlines(repo, anchor.path):
            matches = spelling.resolve(anchor.symbol or "", anchor.path, symbols)
            if identity:  # the pinned symbol, even if its spelling has come to mean others
                namesakes = (symbol for symbol in symbols if symbol.parts[-1] in (anchor.symbol or ""))
                pinned = next(
                    (s for each in (matches, namesakes) for s in each if identity_of(s) == identity), None
                )
                matches = [pinned] if pinned else matches
            if len(matches) == 1:
                return Code(repo, anchor.path, matches[0].name, matches[0].parts)
        return None


def _snapshots(repo: Repo) -> Iterator[Snapshot]:
    if repo.worktree:
        yield repo.worktree
    with suppress(TextError, GitError):
        yield repo.judged


def _fullest_spelling(repo: str, anchor: Anchor) -> Code:
    spelled = (
        _as_spelled(repo, anchor.path, name)
        for name in (anchor.symbol or "", anchor.scip)
        if name is not None
    )
    return max(spelled, key=lambda code: len(code.parts))


def _as_spelled(repo: str, path: str, name: str) -> Code:
    """A symbol known only by a spelling: without its module prefix, and written as its language would."""
    try:
        written = read(name)
    except TextError:
        return Code(repo, path, name, (name,))
    names, start = written.names, written.namespaces
    if start is None:
        lengths = range(len(names) - 1, 0, -1)
        start = next((n for n in lengths if names[n - 1].islower() and prefixes.fits(names[:n], path)), 0)
    parts = names[start:]
    return Code(repo, path, full_name(path, parts, written.trait, written.borrow), parts)


def _meant(spelled: Code, known: list[Code]) -> list[Code]:
    if spelled in known:
        return [spelled]
    has_trait = (spelled.symbol or "").startswith("<")
    return [] if has_trait else [code for code in known if code.parts[-len(spelled.parts) :] == spelled.parts]
