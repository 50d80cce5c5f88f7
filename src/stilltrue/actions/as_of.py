"""Turn a workspace back to a date or a revision. Nothing is checked out."""

from datetime import date, datetime

from stilltrue.actions.agent_checkout import is_listed
from stilltrue.codebase.repos.history import commit_then
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.location import Location
from stilltrue.git.log import read_commits
from stilltrue.git.past import Past
from stilltrue.git.process import Git
from stilltrue.patterns import regex
from stilltrue.vault.dates import read_date
from stilltrue.wording import listed
from stilltrue.workspace import Workspace

_DATE = regex(r"\d{4}-\d\d-\d\d")
_DATE_AND_TIME = regex(_DATE.pattern + r"[T ]\d")


def go_back(workspace: Workspace, when: str) -> None:
    """From now on the workspace reads the vault and every repo as they were at `when`."""
    present = workspace.standpoint.checkout
    head = present and present.head()
    if not present or not head:
        raise StilltrueError(f"{workspace.root} has no git history, so its past is unknown. Commit it first.")
    past = _read_moment(workspace, present, when.strip())
    commit = commit_then(present.git, present.location, head, past)
    if commit is None and present.location.shallow():
        raise StilltrueError("The vault is a shallow clone that starts later. Run `git fetch --unshallow`.")
    if commit is None or present.git.read(f"{commit}:{present.prefix}") is None:
        days = [each.day for each in present.log(merges="brought")]
        start = f"Its history starts on {days[-1]}" if days else "It has never been committed"
        raise StilltrueError(f"git has nothing of the vault as of {when}. {start}.")
    workspace.turn_back(past, commit)


def _read_moment(workspace: Workspace, vault: Checkout, when: str) -> Past:
    try:
        if _DATE_AND_TIME.match(when):
            moment = datetime.fromisoformat(when)
            return Past(moment.date(), int(moment.timestamp()))
        if _DATE.fullmatch(when):
            return Past(date.fromisoformat(when))
        # A commit's id or a tag may look like a date of the looser kinds.
        return _named_commit(workspace, vault, when) or Past(read_date(when))
    except ValueError as error:
        raise StilltrueError(
            f"`{when}` is neither a date nor a revision of the vault or its repos. "
            "Give YYYY-MM-DD, YYYY-MM-DDTHH:MM, a commit, a tag, or REPO:REV."
        ) from error


def _named_commit(workspace: Workspace, vault: Checkout, when: str) -> Past | None:
    """As git would read it here, else in the vault, else in the one repo that has it."""
    repos, here = workspace.repos, workspace.vault.here
    name, _, revision = when.partition(":")
    if revision and (named := repos.get(name)):
        return _commit_in(named.location, revision)
    around = repos.around(here) if is_listed(repos, here) else None
    for location in (*([around.location] if around else []), vault.location):
        if past := _commit_in(location, when):
            return past
    found = {repo.name: past for repo in repos.all if (past := _commit_in(repo.location, when))}
    if len({past.commit for past in found.values()}) > 1:
        choices = listed(f"{name}:{when}" for name in sorted(found))
        raise StilltrueError(f"Several repos have `{when}`. Give one of:{choices}")
    return next(iter(found.values()), None)


def _commit_in(location: Location, revision: str) -> Past | None:
    git, question = Git(location.root), ("rev-parse", "--verify", "--quiet", "--end-of-options")
    found = revision.isprintable() and git.ask(*question, f"{revision}^{{commit}}")
    if not found or found.startswith("^"):
        return None
    [commit] = read_commits(git, "--no-walk", found)
    return Past(date.fromisoformat(commit.day), commit.time, location.shared.resolve(), commit.id)
