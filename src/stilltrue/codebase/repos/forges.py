"""What a repo's remote tells: its owner, and on the known forges the web page of a commit."""

import re

from stilltrue.codebase.repos.repo import Repo
from stilltrue.patterns import regex

_USER, _HOST, _PATH = r"(?:[^/]*@)?", r"(?P<host>[\w.-]+)", r"/?(?P<path>[\w./%~-]+?)(?:\.git)?/?"
_URL = regex(rf"(?P<scheme>[A-Za-z+]+)://{_USER}{_HOST}(?P<port>:\d+)?/{_PATH}")
_SSH_SHORTHAND = regex(rf"(?P<scheme>){_USER}{_HOST}(?P<port>):(?!//){_PATH}")
_ROUTES = {
    "github": "commit",
    "gitlab": "-/commit",
    "bitbucket": "commits",
    "codeberg": "commit",
    "gitea": "commit",
    "forgejo": "commit",
}


def _remote(repo: Repo) -> re.Match[str] | None:
    url = repo.remotes.get("origin") or next(iter(repo.remotes.values()), "")
    return _URL.fullmatch(url) or _SSH_SHORTHAND.fullmatch(url)


def owner_of(repo: Repo) -> str:
    """The user or group before the repo's name in its remote's address, or "" if that has another form."""
    remote = _remote(repo)
    names = remote["path"].split("/") if remote else []
    return names[0] if len(names) == 2 else ""


def commit_url(repo: Repo, commit: str) -> str | None:
    """Built without the remote's user, so that it cannot carry a credential."""
    remote = _remote(repo)
    if remote is None:
        return None
    scheme, host = remote["scheme"].lower(), remote["host"].lower()
    route = next((route for name, route in _ROUTES.items() if name in host.split(".")), None)
    if scheme in ("http", "https"):
        site = f"{scheme}://{host}{remote['port'] or ''}"
    elif "." in host:
        # SSH's port says nothing of the site's, and `github.com-work` is the usual form of an alias.
        site = "https://" + re.sub(r"^(?:alt)?ssh\.|(?:(?<=\.com)|(?<=\.org))-[\w-]+$", "", host)
    else:
        return None
    return route and f"{site}/{remote['path']}/{route}/{commit}"
