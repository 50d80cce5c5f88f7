"""The commit to name for a change. "Merge pull request #227" tells nothing, so a merge is looked into."""

from collections.abc import Callable
from contextlib import suppress

from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.repos.repo import Repo
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.git.process import GitError
from stilltrue.patterns import regex

_MOST_BROUGHT, _MOST_COMPARED = 500, 20
# The subjects of GitHub, of bors, of Bitbucket, and of git and GitLab.
_UNTITLED = regex(
    r"(?:Merge pull request|(?:Auto|Rollup) merge of|Merged in \S+ \(pull request) (#\d+)"
    r"|Merge (?:remote-tracking )?branch\b"
)
_NO_TITLE = regex(r"[#*]|Conflicts:|See merge request|[\w-]+-by:")


def real_cause(repo: Repo, merge: Commit, path: str, word: str) -> Commit:
    """Find the one commit of the merged branch that changed the word in that file, or title the merge."""
    with suppress(GitError, TextError):
        brought = repo.history.brought_by(merge.id)
        touching = repo.history.touching({path}, brought) if len(brought) <= _MOST_BROUGHT else []
        if found := len(touching) <= _MOST_COMPARED and _only_maker(repo, merge, touching, path, word):
            return found
    return _titled(repo, merge)


def _only_maker(repo: Repo, merge: Commit, commits: list[Commit], path: str, word: str) -> Commit | None:
    """Take the sharpest sign of the change that the merge shows, and find the commit that shows it too."""

    def exists(commit: str) -> bool:
        return bool((snapshot := repo.at(commit)) and snapshot.entry(path))

    def lines(commit: str) -> list[str]:
        source = (snapshot := repo.at(commit)) and snapshot.source(path)
        return lines_with(word, source.data.decode(errors="replace")) if source and word else []

    signs: list[Callable[[str], object]] = [exists, lambda commit: bool(lines(commit)), lines]
    for sign in signs if commits else ():
        if (outcome := sign(merge.id)) != sign(merge.parents[0]):
            commits = [
                each for each in commits if each.parents and sign(each.id) == outcome != sign(each.parents[0])
            ]
            break
    return commits[0] if len(commits) == 1 else None


def _titled(repo: Repo, merge: Commit) -> Commit:
    """The merge with the first line of its body as its subject, which is where a forge puts the title."""
    if not (made := _UNTITLED.match(merge.unmasked_subject)):
        return merge
    body = repo.git.ask("rev-list", "-1", "--encoding=UTF-8", "--format=%b", merge.id, "--") or ""
    title = next(filter(None, map(str.strip, body.split("\n")[1:])), "")
    if not title or _NO_TITLE.match(title):
        return merge
    return merge._replace(unmasked_subject=f"{title} ({made[1]})" if made[1] else title)
