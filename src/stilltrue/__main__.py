"""The `stilltrue` program, and `python -m stilltrue`."""

import gc
import os
import sys


def main() -> None:
    """The hook that follows every shell command is answered without click, which would double its time."""
    words = sys.argv[1:]
    flags, folders = words[2::2], words[3::2]
    is_installed_form = len(flags) == len(folders) and {*flags} <= {"--vault", "--repos"}
    if (
        words[:2] == ["hook", "post-tool-use"]
        and is_installed_form
        and sys.getfilesystemencoding() == "utf-8"
    ):
        gc.disable()
        from pathlib import Path

        from stilltrue.claude.hooks import answer

        pairs = [(flag, Path(folder)) for flag, folder in zip(flags, folders, strict=True)]
        repos = [folder for flag, folder in pairs if flag == "--repos"]
        answer(words[1], sys.stdin, dict(pairs).get("--vault"), repos)
        os._exit(0)  # all is flushed and closed, and to take the modules apart would add a twentieth
    else:
        from stilltrue.cli import main as commands

        commands.main()


if __name__ == "__main__":
    main()
