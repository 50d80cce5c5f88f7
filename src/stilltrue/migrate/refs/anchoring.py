"""Making anchors from the references of a note that were resolved."""

from collections import Counter
from contextlib import suppress

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.migrate.refs.resolving import Resolved
from stilltrue.vault.anchors import Anchor, normal_path, read_anchors
from stilltrue.vault.note import Note
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.findings import commit_stamp

_Key = tuple[str, str, str | None]


def anchor_of(resolved: Resolved, code: CodeLocation, watch: str) -> Anchor:
    anchor = Anchor(resolved.repo.name, normal_path(code.path), code.symbol and code.symbol.name, watch)
    return anchor._replace(pin=commit_stamp(anchor, code, resolved.repo))


def new_anchors(note: Note, resolved: list[Resolved], repos: Repos, watch: str) -> list[Anchor]:
    """Make an anchor for each cited symbol that the note does not watch yet, in the order of the note.

    A symbol that was cited twice is pinned at the earlier time, or the older sentence's rot would be hidden.
    """
    oldest: dict[_Key, Anchor] = {}
    for each in sorted(resolved, key=lambda each: each.reference.moment.span or (0, 0)):
        for code in each.code:
            anchor = anchor_of(each, code, watch)
            oldest.setdefault(_key(anchor), anchor)
    written = [anchor for anchor in read_anchors(note) if not anchor.fault]
    namesakes = Counter(symbol or path.rpartition("/")[2] for _, path, symbol in oldest)
    watched = {key for anchor in written for key in (_key(anchor), _key_today(anchor, repos))}
    kept = {}
    for key, anchor in oldest.items():
        # Code that has moved since may be in the note twice, under its old path and its new one.
        may_repeat = written or namesakes[key[2] or key[1].rpartition("/")[2]] > 1
        keys = {key, _key_today(anchor, repos) if may_repeat else key}
        if watched.isdisjoint(keys):
            watched |= keys
            kept[key] = anchor
    in_order = (_key(anchor_of(each, code, watch)) for each in resolved for code in each.code)
    return [kept[key] for key in dict.fromkeys(in_order) if key in kept]


def _key(anchor: Anchor) -> _Key:
    return repo_key(anchor.repo), anchor.path, anchor.symbol


def _key_today(anchor: Anchor, repos: Repos) -> _Key:
    """Identify an anchor by where its code is today, so that two spellings of it count as one."""
    with suppress(TextError, AmbiguousError, GitError):
        if repo := repos.get(anchor.repo):
            anchor = compare(anchor, repo, repo.judged).repaired
            if code := locate(repo.judged, anchor.path, anchor.symbol):
                anchor = anchor._replace(symbol=code.symbol and code.symbol.name)
    return _key(anchor)
