"""For a doubt about a name, the few lines in which its commit took that name out or changed it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.sources import has_symbols
from stilltrue.git.process import GitError
from stilltrue.masking.diffs import masked_hunk
from stilltrue.patterns import regex
from stilltrue.prose.doubt import GONE, RENAMED, SIGNATURE, VALUE, Doubt

_LINES = 6
_ABOUT_A_NAME = (GONE, RENAMED, SIGNATURE, VALUE)
# Whatever the user's settings say, and with no program of theirs.
_DIFF = ("diff-tree", "-r", "-p", "-U2", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix")
_NAME = regex(r"`[^`(=]*?([\w-]+) ?[`(=]")
_DEFINING = r"(?:fn|def|func|function|class|struct|enum|trait|interface|type|const|static|let|var)\s+"
# `import { type Props }` looks like a definition, and so does a line of a longer list.
_IMPORT = regex(r"-\s*(?:import\b|from \S+ import |(?:pub )?use |export .*\bfrom\b|type \w+,\s*$)")
_COMMENT = regex(r"-\s*(?://|#|/?\*|--\s)")


def by_change(doubts: Iterable[Doubt]) -> list[list[list[Doubt]]]:
    """One change often makes several sentences false. For each change, the doubts of each such sentence."""
    sentences, changes = defaultdict(list), defaultdict(list)
    for doubt in doubts:
        sentences[doubt.place].append(doubt)
    for found in sentences.values():
        changes[frozenset((each.repo, each.commit, each.now) for each in found)].append(found)
    return list(changes.values())


def doubt_diffs(doubts: Iterable[Doubt], repos: Repos) -> dict[Doubt, list[str]]:
    """Each starts with `@@` and the file. Git is asked once for each commit."""
    by_commit: dict[tuple[str, str], dict[Doubt, str]] = defaultdict(dict)
    diffs: dict[Doubt, list[str]] = {}
    for doubt in doubts:
        if doubt.evidence:
            diffs[doubt] = [f"@@ {doubt.file}", f" {doubt.evidence}"]
        elif doubt.commit and doubt.kind in _ABOUT_A_NAME and (name := _NAME.search(doubt.now)):
            by_commit[doubt.repo, doubt.commit][doubt] = name[1]
    for (repo_name, commit), names in by_commit.items():
        repo = repos.get(repo_name)
        hunks = list(_hunks(repo, commit, set(names.values()))) if repo else []
        excerpts = {name: _excerpt(hunks, name) for name in set(names.values())}
        diffs |= {doubt: excerpts[name] for doubt, name in names.items()}
    return diffs


def _hunks(repo: Repo, commit: str, names: set[str]) -> Iterator[tuple[str, list[str]]]:
    try:
        patch = repo.git.text(*_DIFF, "-G" + "|".join(sorted(names)), f"{commit}^", commit)
    except GitError:
        return
    for file in patch.split("\ndiff --git "):
        header, *hunks = re.split(r"\n@@.*", file)
        path = header.rpartition("\n--- ")[2].partition("\n")[0].rstrip("\t")
        if has_symbols(path):
            yield from ((path, hunk.replace("\r", "").split("\n")[1:]) for hunk in hunks)


def _excerpt(hunks: list[tuple[str, list[str]]], name: str) -> list[str]:
    """Where it was defined, or else where it was set, or else used. Imports and tests come last."""
    word, defined, assigned = (
        re.compile(pattern.format(name)) for pattern in (r"\b{}\b", _DEFINING + r"{}\b", r"\b{}\W? ?[:=]")
    )
    places = (
        (
            "test" in path.lower(),
            bool(_IMPORT.match(line)),
            not defined.search(line),
            not assigned.search(line),
            number,
            at,
        )
        for number, (path, lines) in enumerate(hunks)
        for at, line in enumerate(lines)
        if line.startswith("-") and name in line and word.search(line) and not _COMMENT.match(line)
    )
    if (best := min(places, default=None)) is None:
        return []
    (path, lines), at = hunks[best[-2]], best[-1]
    lines = masked_hunk(path, lines)
    # After a blank line that stayed, other code begins.
    shown = [*takewhile(str.strip, lines[at : at + _LINES])]
    # Git lists all that left before all that came, so its new form may be far below.
    successors = (index for index in range(at, len(lines)) if lines[index][:1] == "+")
    new = next((index for index in successors if word.search(lines[index])), at)
    if new >= at + len(shown):
        half = _LINES // 2
        shown = [*shown[:half], "@@", *takewhile(str.strip, lines[new : new + half])]
    return [f"@@ {path}", *shown]
