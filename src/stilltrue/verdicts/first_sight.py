"""Date a new stamp by the commit that brought its code, so that machines at later commits write the same."""

from contextlib import suppress

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import CommitSnapshot
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.git.process import GitError
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.evidence import responsible_commits
from stilltrue.verdicts.excerpts import Excerpts
from stilltrue.verdicts.findings import Finding, stamp_of
from stilltrue.verdicts.indexed import needs_index


def at_first_sight(written: Anchor, finding: Finding, repos: Repos) -> Anchor:
    """The finding's anchor. A stamp stays at the judged commit unless an earlier one proves to be as good."""
    anchor = finding.anchor
    is_new = (anchor.pin, anchor.seen) != (written.pin, written.seen)
    if is_new and (repo := repos.get(anchor.repo)) and not needs_index(anchor):
        with suppress(TextError, AmbiguousError, GitError):
            if anchor.seen and anchor.seen != written.seen:
                return anchor._replace(seen=_seen(finding, anchor.seen, repo))
            if anchor.pin and (earlier := written.seen or written.pin) and anchor.pin != written.pin:
                return anchor._replace(pin=_pin(anchor.path, anchor.pin, earlier, repo))
    return anchor


def _seen(finding: Finding, seen: Stamp, repo: Repo) -> Stamp:
    if snapshot := _arrival(responsible_commits(finding, repo), repo):
        at, unpushed = snapshot.commit[:12], snapshot.commit in repo.unpushed
        if (
            finding.repaired == finding.anchor
            and finding.now
            and Excerpts([finding.now]).repeated_in(snapshot)
        ):
            return stamp_of(finding.anchor, finding.now, at, unpushed)
        then = compare(finding.anchor, repo, snapshot)  # what a tick will accept
        if (then.verdict, then.repaired) == (finding.verdict, finding.repaired) and then.is_described_by(
            seen
        ):
            return stamp_of(then.repaired, then.now, at, unpushed)
    return seen


def _pin(path: str, pin: Stamp, earlier: Stamp, repo: Repo) -> Stamp:
    """After a move or a revert: the commit that last changed the file."""
    base = repo.at(earlier.at)
    if base and base.commit in repo.history and repo.revision.commit.startswith(pin.at):
        snapshot = _arrival(repo.history.touching({path}, repo.history.since(base.commit)), repo)
        if snapshot and snapshot.entry(path) == repo.judged.entry(path):
            return pin._replace(at=snapshot.commit[:12], unpushed=snapshot.commit in repo.unpushed)
    return pin


def _arrival(commits: list[Commit], repo: Repo) -> CommitSnapshot | None:
    """Where the newest of them reached the branch. A side branch's commit would not show who is behind."""
    return repo.at(repo.history.arrival(commits[0].id)) if commits else None
