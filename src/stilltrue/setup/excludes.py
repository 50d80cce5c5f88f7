"""Keep the files that we put into a checkout out of its commits, through this clone's `info/exclude`."""

from collections.abc import Sequence
from pathlib import Path

from stilltrue.git.checkout import Checkout
from stilltrue.git.location import repository_at
from stilltrue.git.process import Git
from stilltrue.setup.installation import FileEdit, read_exactly

_MARK = "# Added by `stilltrue install claude`\n"


def exclude_edits(
    project: Path | None, edits: Sequence[FileEdit], adds: bool = True
) -> tuple[list[FileEdit], list[str]]:
    """With warnings. A line of ours stays as long as its file, which may also hold the user's settings."""
    location = project and repository_at(project)
    if not location:
        return [], []
    git, file, warnings = Git(location.root), location.shared / "info/exclude", []
    checkout = Checkout.around(location.root)
    old = read_exactly(file)
    text = old or ""
    for edit in edits:
        path = edit.path.relative_to(location.root).as_posix()
        is_ignored = checkout and checkout.ignored([path])
        if edit.new is None:
            text = text.replace(f"{_MARK}/{path}\n", "")
        elif adds and git.ask("ls-files", "--", path):
            warnings.append(f"git tracks {edit.path}, which is for you alone. Run `git rm --cached` on it.")
        elif adds and _MARK + f"/{path}\n" not in text and not is_ignored:
            text += ("\n" if text and not text.endswith("\n") else "") + f"{_MARK}/{path}\n"
    return ([] if text == (old or "") else [FileEdit(file, old, text)]), warnings
