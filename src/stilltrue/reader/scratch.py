"""The folder in which a reader runs. It holds the repos of one note at a time."""

import errno
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from stilltrue.codebase.repos.repo import Repo
from stilltrue.reader.shown_code import ShownCode
from stilltrue.safe_files import make_private_folder

# Names that this disk cannot hold, or takes for those of other files.
_BAD_NAME = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ)


def folder_of(repo: Repo) -> str:
    return f"code/{repo.name}"


class ScratchFolder:
    """Each repo is written once, and then only moved in and out of the reader's sight."""

    def __init__(self, folder: Path, is_withheld: Callable[[Repo, str], bool]) -> None:
        self._folder, self._is_withheld = folder, is_withheld

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    @contextmanager
    def showing(self, repos: Sequence[Repo]) -> Iterator[Path]:
        work = self._folder / "work"
        make_private_folder(work / "code")
        for repo in repos:
            self._written(repo).rename(work / folder_of(repo))
        try:
            yield work
        finally:
            for repo in repos:
                if (work / folder_of(repo)).is_dir():
                    (work / folder_of(repo)).rename(self._folder / "waiting" / repo.name)
            shutil.rmtree(work, ignore_errors=True)

    def _written(self, repo: Repo) -> Path:
        folder = self._folder / "waiting" / repo.name
        if folder.is_dir():
            return folder
        make_private_folder(folder)
        code = repo.derived(ShownCode)
        for path, text in code.texts():
            if self._is_withheld(repo, path):
                continue
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(code.masked_text(path, text).encode())
            except OSError as error:
                if error.errno not in _BAD_NAME:
                    raise
        repo.sources.cache.save()
        return folder
