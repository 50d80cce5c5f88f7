"""`doctor`'s check of the reader. It starts no model."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue.config import machine_config_path, read_machine_config
from stilltrue.doctor.diagnosis import Diagnosis, explained, ok, warning
from stilltrue.errors import StilltrueError
from stilltrue.reader.process import ReaderError, run_reader
from stilltrue.reader.readers import CONFINING_FLAGS, ClaudeReader, named_reader
from stilltrue.reader.readings import Readings
from stilltrue.workspace import Workspace

_HELP_SECONDS = 30


def check_reader(workspace: Workspace) -> Iterator[Diagnosis]:
    name = read_machine_config().reader
    if not name:
        yield ok(
            f"No reader is named, so no model reads notes. `reader` in {machine_config_path()} names one."
        )
        return
    try:
        reader = named_reader()
    except StilltrueError as fault:
        yield explained("warning", str(fault))
        return
    program = reader.words[0]
    if isinstance(reader, ClaudeReader) and (lack := _lack_of(program)):
        yield warning(f"The reader {program} cannot be used: {lack}.", "Run `claude update`.")
    elif failure := Readings(workspace.root).last_failure():
        yield warning(f"The reader's last call failed: {failure}.", "Mend that, and run `stilltrue read`.")
    else:
        yield ok(f"The reader is {program}. `stilltrue read --dry-run` lists the notes that are due.")


def _lack_of(program: str) -> str:
    """Return why this Claude Code cannot be confined, or nothing."""
    try:
        with TemporaryDirectory() as folder:
            shown = run_reader([program, "--help"], "", Path(folder), _HELP_SECONDS, {}).output.decode(
                errors="replace"
            )
    except ReaderError as error:
        return str(error)
    missing = [flag for flag in CONFINING_FLAGS if flag.startswith("--") and flag not in shown]
    return f"it lacks {', '.join(missing)}, with which it is confined" if missing else ""
