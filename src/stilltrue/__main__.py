"""The `stilltrue` program, and `python -m stilltrue`."""

import atexit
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
        os._exit(0)  # all is flushed and closed
    else:
        status: object = None
        # First, so that it runs after every other handler.
        atexit.register(lambda: _leave(status) if isinstance(status, int) else None)
        from stilltrue.cli import main as commands

        try:
            commands.main()
        except SystemExit as end:
            status = end.code
            raise


def _leave(status: int) -> None:
    """End without taking the modules and their caches apart, which would add up to a twentieth."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
