"""What the commits of merged branches did to a file. The steps show only where each branch ended."""

from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.git.log import Commit, listing, read_changes
from stilltrue.git.process import GitError


class MergedEdit(NamedTuple):
    """What one commit did to one file."""

    commit: Commit
    step: int  # that brought it
    before: list[str | None]  # the blob in each parent that had another
    after: str | None


def merged_edits(code: WordIndex, path: str, since: int) -> list[MergedEdit]:
    """The edits of the merges from that step on, and of the commits that they brought. Newest first."""

    def read() -> list[MergedEdit]:
        steps, edits = code.merged(oldest), []
        which, names = ("--no-walk", "--stdin"), listing(steps)
        try:
            commits = [*read_changes(code.repo.git, *which, paths=[path], merges="each", stdin=names)]
        except GitError as error:
            raise code.lack_of(path) from error
        for commit in commits:
            if own := [each for each in commit.changes if each.path == path]:
                before = [each.before[0].blob if each.before else None for each in own]
                edits.append(MergedEdit(commit, steps[commit.id], before, own[0].blob))
        return sorted(edits, key=lambda each: (each.step, each.commit.time, each.commit.id), reverse=True)

    if not code.has_merged(since):
        return []
    code.files_read.add(path)
    oldest = min(since, code.oldest_read)  # one reading serves the notes of every age
    return [each for each in code.remember(("merged edits", path, oldest), read) if each.step >= since]


def merged_paths(code: WordIndex, since: int) -> set[str]:
    """The files that the merged commits changed, also those that ended as they began."""
    names = listing(code.merged(since))
    commits = read_changes(code.repo.git, "--no-walk", "--stdin", stdin=names) if names else ()
    return {each.path for commit in commits for each in commit.changes}
