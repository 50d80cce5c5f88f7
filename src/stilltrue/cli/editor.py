"""Open a file in the user's editor at a line, and wait until it is closed."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from stilltrue.errors import StilltrueError

# The arguments that each family of editors takes. Those with a window must be told to wait.
_FAMILIES = {
    "+{line} {file}": "vi vim nvim nano pico emacs emacsclient micro kak joe mg sensible-editor",
    "-f +{line} {file}": "gvim mvim",
    "--wait +{line} {file}": "gedit bbedit",
    "--wait --goto {file}:{line}": "code code-insiders codium cursor windsurf",
    "{file}:{line}": "hx helix",
    "--wait {file}:{line}": "zed zeditor subl",
    "--wait --line {line} {file}": "idea pycharm rustrover clion goland webstorm mate",
    "--block --line {line} {file}": "kate",
}
_ARGUMENTS = {name: form.split() for form, names in _FAMILIES.items() for name in names.split()}


def edit_at(file: Path, line: int) -> None:
    """An editor that we do not know gets only the file, as it might take a line for another file."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or next(filter(shutil.which, ("sensible-editor", "nano", "vim")), "vi")
    try:
        command = [editor] if shutil.which(editor) else shlex.split(editor) or [editor]
        # Its name may stand behind `env`, or behind a link such as Debian's `editor`.
        programs = [*command, os.path.realpath(shutil.which(command[0]) or command[0])]
        names = (Path(program).stem.lower() for program in programs)
        form = next((_ARGUMENTS[name] for name in names if name in _ARGUMENTS), ["{file}"])
        arguments = [word.format(file=file, line=line) for word in form if word not in command]
        code = subprocess.run([*map(os.path.expanduser, command), *arguments], check=False).returncode
    except (OSError, ValueError) as error:
        raise StilltrueError(
            f"The editor `{editor}` did not start: {error}. Set VISUAL or EDITOR."
        ) from error
    if code:
        raise StilltrueError(f"The editor `{editor}` ended with status {code}.")
