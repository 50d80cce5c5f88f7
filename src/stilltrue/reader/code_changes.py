"""What has changed in a repo since a commit: the terms of each step, and the hunks that bear on a note."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from stilltrue.changes.line_diff import LineMatcher
from stilltrue.codebase.history.words import is_generated
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.roles import is_test_file
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.patterns import regex
from stilltrue.reader.shown_code import as_text, is_document, may_be_shown
from stilltrue.reader.terms import NAME, code_terms, is_compound

MOST_STEPS = 300  # the steps before these are taken as one
_NOT_DESCRIBED = regex(
    r"(?:^|/)(?:vendor|dist|third[_-]party)/|[._-](?:min|lock)\.\w+$|\.(?:lock|sum|svg|snap|map|jsonl)$"
)
_DECLARED = regex(
    r"\b(?:fn|def|class|struct|enum|trait|type|interface|const|static|func|function|mod|impl)\s+(?:\([^)]*\)\s*)?(\w+)"
    r"|^\s*(?:[\w<>\[\]*&]+\s+)*(\w+)\s*\(.*\{\s*$|^\W{0,6}([\w-]+)\W?\s*(?:[:=]\s*[\[{(]?|\])\s*$"
    r"""|^[\s"']*([\w-]+)["']?\s*(?::\s*\w+\s*)?[:=]\s*(?:["'\d]|[Tt]rue|[Ff]alse)"""  # set to a literal
)
# How much a term tells that a sentence with it needs reading.
_CAME_OR_WENT, _AROUND, _IN_CHANGED_LINE = 1.0, 0.8, 0.4
_ONE_WORD_NAME = 0.6  # a name such as `parse` is shared by chance far more often than `parse_header`
# A plain word tells much in a step of a few terms, such as one new value, and next to nothing in a large one.
_PLAIN_WORD, _SMALL_STEP = 1.2, 12


class CodeChange(NamedTuple):
    before: str
    commit: Commit


class CodeChanges:
    """The judged branch of one repo. What a step changed is worked out once on a machine."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._steps: dict[CodeChange, dict[str, dict[str, float]]] = {}
        self._since: dict[str, dict[str, float] | None] = {}

    def steps_since(self, base: str) -> list[CodeChange] | None:
        """Return the steps after that commit, newest first, or None if this clone lacks it."""
        if base == self.repo.revision.commit:
            return []
        if not self.repo.at(base):
            return None
        chain = self.repo.history.chain[: MOST_STEPS + 1]
        steps = []
        for commit, parent in pairwise(chain):
            steps.append(CodeChange(parent.id, commit))
            if parent.id == base:
                return steps
        # A clone that is behind has no news. After a rewrite of history, what differs is one step.
        if self.repo.is_ancestor(chain[0].id, base):
            return []
        return (
            [*steps, CodeChange(base, chain[-1])]
            if self.repo.is_ancestor(base, chain[-1].id)
            else [CodeChange(base, chain[0])]
        )

    def terms_since(self, base: str) -> dict[str, float] | None:
        """Return each term's greatest weight in any step after that commit."""
        if base not in self._since:
            steps, merged = self.steps_since(base), dict[str, float]()
            for step in steps or ():
                for terms in self.terms_by_file(step).values():
                    merged.update(
                        {term: weight for term, weight in terms.items() if weight > merged.get(term, 0)}
                    )
            self._since[base] = None if steps is None else merged
        return self._since[base]

    def terms_by_file(self, step: CodeChange) -> dict[str, dict[str, float]]:
        if step not in self._steps:
            key = f"step terms {step.before} {step.commit.id}"
            self._steps[step] = self.repo.sources.cache.remember(key, lambda: self._weighed(step))
        return self._steps[step]

    def _weighed(self, step: CodeChange) -> dict[str, dict[str, float]]:
        old, new = self.repo.at(step.before), self.repo.at(step.commit.id)
        paths = filter(_is_described, new.differences(old)) if old and new else ()
        files = {path: _file_terms(path, *self.versions(step, path)) for path in paths}
        size = len({term for terms in files.values() for term in terms})
        scale = min(1, _SMALL_STEP / max(size, 1))
        return {
            path: {term: weight if term[0] == NAME else weight * scale for term, weight in terms.items()}
            for path, terms in files.items()
        }

    def versions(self, step: CodeChange, path: str) -> tuple[str | None, str | None]:
        """Return a file's text before and after the step: None if it was absent, and empty if binary."""
        return self._text(step.before, path), self._text(step.commit.id, path)

    def _text(self, commit: str, path: str) -> str | None:
        snapshot = self.repo.at(commit)
        if not (entry := snapshot and snapshot.entry(path)):
            return None
        with suppress(TextError):
            found = self.repo.git.read(entry.id, 2**20)
            if found and found.kind == "blob" and not is_generated(path, found.data):
                return (as_text(found.data) or "").replace("\r\n", "\n")
        return ""


def _is_described(path: str) -> bool:
    return may_be_shown(path) and not (is_document(path) or is_test_file(path) or _NOT_DESCRIBED.search(path))


def _file_terms(path: str, before: str | None, after: str | None) -> dict[str, float]:
    old, new = ((text or "").split("\n") for text in (before, after))
    went, came, around = list[str](), list[str](), list[str]()
    matcher = LineMatcher([line.strip() for line in old], [line.strip() for line in new])
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if action != "equal" and "".join([*old[old_start:old_end], *new[new_start:new_end]]).strip():
            went += old[old_start:old_end]
            came += new[new_start:new_end]
            around += (
                _declared_around(new, new_start) if new_end > new_start else _declared_around(old, old_start)
            )
    is_new_or_gone = before is None or after is None
    if not (went or came or is_new_or_gone):
        return {}
    lost, gained = code_terms(went), code_terms(came)
    kept = code_terms(old) & code_terms(new) if before and after else set()
    place = path.split("/")[-2:]
    weights = dict.fromkeys(lost | gained | code_terms(place[-1:]), _IN_CHANGED_LINE)
    weights |= dict.fromkeys(code_terms(around), _AROUND)
    weights |= dict.fromkeys(
        code_terms(found for line in (*went, *came) for found in _declared(line)), _AROUND
    )
    weights |= dict.fromkeys((lost ^ gained) - kept | code_terms(place * is_new_or_gone), _CAME_OR_WENT)
    return {
        term: weight * (_PLAIN_WORD if term[0] != NAME else 1 if is_compound(term) else _ONE_WORD_NAME)
        for term, weight in weights.items()
    }


def _declared_around(lines: list[str], at: int) -> Iterator[str]:
    """Yield the names that the lines declare under which this one is indented."""
    depth = None
    for number in range(at, max(-1, at - 400), -1):
        line = lines[number]
        if not (text := line.lstrip()) or text[0] in ")]}":
            continue
        if depth is None or len(line) - len(text) < depth:
            depth = len(line) - len(text)
            yield from _declared(line)
            if not depth:
                return


def _declared(line: str) -> list[str]:
    found = _DECLARED.search(line[:200])
    return [name for name in found.groups() if name] if found else []
