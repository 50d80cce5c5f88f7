"""The verdict on an anchor whose symbol only a SCIP index can see.

Without an index that describes the file, the verdict is unknown. So a machine that lacks one, or has an
old one, sets no mark and clears none.
"""

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.index import ScipIndex, index_of
from stilltrue.codebase.scip.sighting import locate_indexed
from stilltrue.codebase.symbols.notation import read
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import INDEXED, CodeLocation, identity_of
from stilltrue.errors import TextError
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.findings import (
    CODE_CHANGED,
    MOVED,
    OK,
    SYMBOL_MISSING,
    Finding,
    is_same_code,
    is_stamp_of,
)


def needs_index(anchor: Anchor) -> bool:
    """Whether its stamp was made with an index, which the stamp's identity tells on any machine."""
    stamp = anchor.pin or anchor.pending
    if not stamp or not anchor.symbol:
        return False
    try:
        name = read(anchor.symbol).names[-1].removesuffix("!")
    except TextError:
        return False
    return stamp.identity == identity_of(Symbol(name, (name,), INDEXED, ()))


def usable_index(anchor: Anchor, repo: Repo) -> ScipIndex:
    index = index_of(repo)
    if index is None:
        raise TextError(
            f"only a SCIP index can see `{anchor.symbol}`, and {repo.name} has none on this machine. "
            f"Index it as {repo.config.scip or 'index.scip'}, or leave `symbol` out to watch the whole file"
        )
    if index.fault:
        raise TextError(index.fault)
    return index


def require_described(index: ScipIndex, snapshot: Snapshot, path: str) -> None:
    if index.describes(snapshot, path):
        return
    subject = f"the SCIP index {index.name} of {index.repo.name}"
    if path not in index.paths:
        raise TextError(f"{subject} lacks {path}. Index again")
    if snapshot is not index.present and index.describes(index.present, path):
        raise TextError(f"{subject} has the working tree's {path}, which is not the judged one. Index that")
    raise TextError(index.too_old_for([path]))


def compare_indexed(anchor: Anchor, baseline: Stamp, repo: Repo, head: Snapshot) -> Finding:
    """As `compare`. Raises TextError if it cannot be known."""
    base, entry = repo.at(baseline.at) if anchor.pin else None, head.entry(anchor.path)
    index = usable_index(anchor, repo)
    if entry or anchor.path in index.paths:
        require_described(index, head, anchor.path)
    now = locate_indexed(index, head, anchor.path, anchor.symbol or "", anchor.scip)
    if now is None:
        return _sought(anchor, baseline, index, head)
    if is_same_code(anchor, baseline, now):
        return Finding(anchor, OK, now=now)
    # Another indexer may have drawn the definition's edges elsewhere, and that must flag nothing.
    before = now.again(base) if base else None
    return Finding(anchor, OK if before and is_same_code(anchor, before, now) else CODE_CHANGED, before, now)


def _sought(anchor: Anchor, baseline: Stamp, index: ScipIndex, head: Snapshot) -> Finding:
    """A symbol that has left its file. The index must know each changed file that may have it now."""
    base = index.repo.at(baseline.at) if anchor.pin else None
    if base and head.entry(anchor.path) == base.entry(anchor.path):
        raise TextError(f"the SCIP index {index.name} lacks `{anchor.symbol}`, though its file is as it was")
    names = read(anchor.symbol or "").names
    candidates: list[CodeLocation] = []
    for path in head.differences(base) if base else ():
        source = path != anchor.path and _suffix(path) == _suffix(anchor.path) and head.source(path)
        if source and names[-1].encode() in source.data:
            require_described(index, head, path)
            if found := locate_indexed(index, head, path, names[-1], anchor.scip):
                candidates.append(found)
    same = [code for code in candidates if is_stamp_of(baseline, code) and _is_new(code, base)]
    if len(same) == 1 and same[0].symbol:
        separator = "::" if "::" in (anchor.symbol or "") else "."
        symbol = separator.join(same[0].symbol.parts[-len(names) :])
        return Finding(anchor, MOVED, now=same[0], new_path=same[0].path, new_symbol=symbol)
    return Finding(
        anchor, SYMBOL_MISSING, suggestions=tuple(f"{code.path}::{names[-1]}" for code in candidates[:3])
    )


def _suffix(path: str) -> str:
    return path.rpartition(".")[2]


def _is_new(code: CodeLocation, base: Snapshot | None) -> bool:
    earlier = base and code.again(base)
    return not earlier or earlier.fingerprint != code.fingerprint
