"""Whether this clone knows as much as the machine that wrote a stamp. If not, it must not judge."""

from collections.abc import Callable
from datetime import date, datetime

from stilltrue.codebase.repos.repo import Repo
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.sealing import is_sealed

_MOST_COMMITS_SEARCHED = 500


class BehindError(Exception):
    """This clone lacks what a verdict needs. The message names the remedy."""


def why_behind(repo: Repo, stamp: Stamp, path: str, stamped_by: Callable[[Stamp], float]) -> str | None:
    """The cause and remedy, or None. `stamped_by` gives a time by which the stamp had been written."""
    judged, snapshot = repo.revision, repo.at(stamp.at)
    if snapshot:
        if snapshot.commit == judged.commit or snapshot.commit in repo.history:
            return None
        if repo.is_ancestor(judged.commit, snapshot.commit):
            return (
                f"{repo.name} is behind: {judged.name} lacks commits that notes were checked against. Pull it"
            )
        # One that had been pushed is only left over here from before a force-push.
        if stamp.unpushed and snapshot.commit in repo.unpushed:
            return f"the default branch of {repo.name} has diverged from {judged.name}. Pull and push it"
        return None
    if repo.is_shallow:
        return shallow_history(repo)
    if not repo.remotes:
        return None  # nowhere to get it from: it is gone for good
    if repo.fetched_at < stamped_by(stamp):
        return f"{repo.name} lacks commits that notes were checked against. Run `git fetch` there"
    if stamp.unpushed and not _changed_after(repo, path, stamped_by(stamp)):
        return f"another machine has commits of {repo.name} that it has not pushed. Push them, then fetch"
    return None


def absent_repo(name: str) -> str:
    return f"the repo {name} is not on this machine. Clone it, or name its folder with --repos"


def shallow_history(repo: Repo) -> str:
    return f"{repo.name} is a shallow clone without the baseline. Run `git fetch --unshallow` there"


def require_caught_up(repo: Repo, stamp: Stamp, path: str, stamped_by: Callable[[Stamp], float]) -> None:
    if reason := why_behind(repo, stamp, path, stamped_by):
        raise BehindError(reason)


def require_key(repo: Repo, pending: Stamp) -> None:
    """A shallow clone lacks the first commit, so it cannot tell whether sealed code has arrived."""
    if is_sealed(pending.fingerprint) and repo.is_shallow:
        raise BehindError(shallow_history(repo))


def require_heard_since(repo: Repo, written: float | None, day: date | None) -> None:
    """A first pin from code older than the note would have every other machine flag it."""
    if written is None or not repo.remotes:
        return
    if day:
        written = min(written, datetime.combine(day, datetime.max.time()).timestamp())
    if repo.fetched_at < written and repo.history.newest(1)[0].time < written:
        raise BehindError(
            f"{repo.name} was last fetched before some notes were written. Run `git fetch` there"
        )


def _changed_after(repo: Repo, path: str, time: float) -> bool:
    later = [commit for commit in repo.history.newest(_MOST_COMMITS_SEARCHED) if commit.time > time]
    return bool(repo.history.touching({path}, later))
