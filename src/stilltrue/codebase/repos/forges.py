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


def _parsed(url: str) -> re.Match[str] | None:
    return _URL.fullmatch(url) or _SSH_SHORTHAND.fullmatch(url)


def _remote(repo: Repo) -> re.Match[str] | None:
    return _parsed(repo.remotes.get("origin") or next(iter(repo.remotes.values()), ""))


def owner_of(repo: Repo) -> str:
    """The user or group before the repo's name in its remote's address, or "" if that has another form."""
    remote = _remote(repo)
    names = remote["path"].split("/") if remote else []
    return names[0] if len(names) == 2 else ""


def hosts_of(repo: Repo) -> list[str]:
    """The hosts of its remotes, as they are written: some are only aliases."""
    return sorted({each["host"].lower() for each in map(_parsed, repo.remotes.values()) if each})


def is_on_another_forge(repo: Repo, host: str) -> bool:
    """Whether the repo has remotes, and none at that site. There its owner's name may be anybody's."""

    def site(host: str) -> str:
        name = host.split(".")[-2] if "." in host else re.split("[-_]", host)[0]  # as in `github-work`
        return name.lower().removesuffix("usercontent")

    return bool(hosts := hosts_of(repo)) and site(host) not in map(site, hosts)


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
