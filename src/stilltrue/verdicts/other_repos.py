"""Point an anchor at the other repo to which its code has moved."""

from bisect import bisect_left
from contextlib import suppress

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import CommitSnapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.tracking.follow import follow
from stilltrue.codebase.tracking.follow_repos import Loss, find_move
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.errors import TextError
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.findings import SYMBOL_MISSING, Finding, commit_stamp, is_same_code


def repointed(finding: Finding, repo: Repo, repos: Repos) -> tuple[Anchor, Repo, CodeLocation] | None:
    """The anchor in its code's new repo, with that repo and the code at the old pin. None if there is none.

    Code that arrived as it was pinned is pinned there. Other code keeps the old pin, and so fails.
    """
    anchor = finding.anchor
    if anchor.missing and finding.now is None:
        finding = compare(anchor._replace(missing=None), repo, repo.judged)
    before = finding.before
    if finding.verdict != SYMBOL_MISSING or not before or before.is_indexed or not anchor.pin:
        return None
    loss = _loss(before, repo)
    move = loss and find_move(loss, (each for each in repos.all if each is repos.get(each.name)))
    there = move and move.repo.at(move.commit.id)
    if not (loss and move and there and (code := sight(there, move.path, loss.symbol))):
        return None
    name, source = anchor.symbol, there.source(code.path)
    if name and before.symbol and code.symbol and source:
        name = spelling.respell(
            name, before.path, before.symbol, code.path, code.symbol, source.outline.symbols
        )
    new = anchor._replace(repo=move.repo.name, path=code.path, symbol=name)
    new = new._replace(scip=None, seen=None, pending=None, missing=None)
    if code.identity == before.identity and is_same_code(anchor, before, code):
        return new._replace(pin=commit_stamp(new, code, move.repo)), move.repo, before
    old_pin = anchor.pin._replace(check=new.check, identity=code.identity, unpushed=False)
    return new._replace(pin=old_pin, seen=commit_stamp(new, code, move.repo)), move.repo, before


def _loss(code: CodeLocation, repo: Repo) -> Loss | None:
    """Find the commit of the judged branch that took the code out, after any moves within the repo."""
    newer = {commit.id for commit in repo.history.since(code.snapshot.commit or "")}
    chain = [commit for commit in reversed(repo.history.chain) if commit.id in newer and commit.parents]
    while chain:
        index = bisect_left(chain, True, key=lambda commit: not _again(code, repo.at(commit.id)))
        if index == len(chain):
            return None  # only the working tree lacks it
        before, after = repo.at(chain[index].parents[0]), repo.at(chain[index].id)
        if not (before and after and (last := _again(code, before))):
            return None
        if (now := follow(last, after).now) is None:
            word = last.symbol.word if last.symbol else ""
            return Loss(repo, before, after, chain[index].time, last.path, word, last.symbol)
        code, chain = now, chain[index + 1 :]
    return None


def _again(code: CodeLocation, snapshot: CommitSnapshot | None) -> CodeLocation | None:
    with suppress(TextError):
        return code.again(snapshot) if snapshot else None
    return None
