"""Git's own merge of three texts."""

import tempfile
from pathlib import Path

from stilltrue.git.process import Git, GitError


def merge_texts(base: str, ours: str, theirs: str) -> str | None:
    """None where they conflict."""
    if ours == theirs or base in (ours, theirs):
        return theirs if base == ours else ours
    with tempfile.TemporaryDirectory() as folder:
        texts = {"ours": ours, "base": base, "theirs": theirs}
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.encode())
        try:
            return Git(Path(folder)).run("merge-file", "--stdout", *texts).decode()
        except GitError:
            return None
