"""A model's finding as it is stored, and the two files that hold findings.

The vault's file has one finding a line, so git's union merge keeps both machines' lines. It holds no code:
the line that proves a finding is named by its place and a digest. Anyone may have edited the file.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.masking import masked
from stilltrue.paths import state_folder
from stilltrue.patterns import regex
from stilltrue.vault.markdown.quoting import on_one_line
from stilltrue.vault.vault import Vault

READ = "read"  # the kind of doubt
FINDINGS_FILE = ".stilltrue/findings.jsonl"
PRIVATE, WITHDRAWN = "private", "withdrawn"

_COMMIT = regex(r"[0-9a-f]{40,64}")


class ModelFinding(NamedTuple):
    note: str = ""
    quote: str = ""
    place: str = ""  # a digest of the quote's line and its heading, when it was read
    is_unique: bool = False  # the quote stood once in the note
    # Digests of the paths of other notes that had the same line, and are no move of this one.
    also_in: str = ""
    sure: bool = False
    why: str = ""
    replacement: str = ""
    repo: str = ""
    read_at: str = ""  # the commit of the code that was read
    path: str = ""  # with `line`, where the evidence was at that commit
    line: int = 0
    absent: str = ""  # instead of a path: the word that the code lacks
    proof: str = ""  # a digest of the evidence's line, or of the absent word
    commit: str = ""  # that brought the evidence, or took the word out
    day: str = ""
    subject: str = ""
    time: int = 0  # of the reading
    local: str = ""  # in this machine's file: PRIVATE if it stays out of the vault, or WITHDRAWN
    key: str = ""  # given once, so that it survives a move of the note, and differs in a copy of the note


def proof_of(line: str) -> str:
    """Digest a line of code, whatever its spacing. It is masked first, or a password could be guessed."""
    return digest(" ".join(masked(line).split()), digits=8)


def parse_findings(data: bytes | None) -> list[ModelFinding]:
    """Read a file of findings. A line that is none, such as a conflict marker, is passed over."""
    return list({each.key: each for each in _rows((data or b"").decode("utf-8-sig", "replace"))}.values())


def _rows(text: str) -> Iterator[ModelFinding]:
    for line in text.split("\n"):
        with suppress(ValueError, RecursionError, AttributeError):
            row, fields = json.loads(line), dict[str, Any]()
            for name, default in ModelFinding._field_defaults.items():
                if type(value := row.get(name)) is type(default):
                    is_text = isinstance(value, str) and name not in ("note", "quote", "path", "replacement")
                    fields[name] = on_one_line(value) if is_text else value
            found = ModelFinding(**fields)
            has_commits = _COMMIT.fullmatch(found.read_at) and _COMMIT.fullmatch(found.commit)
            if found.key and found.quote.strip() and has_commits:
                yield found


def findings_text(findings: Iterable[ModelFinding]) -> bytes:
    rows = ({name: value for name, value in each._asdict().items() if value} for each in sorted(findings))
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def reader_folder(root: Path) -> Path:
    """Return the folder in which this machine keeps what it has read of that vault."""
    return state_folder() / "reader" / digest(str(root), digits=16)


def shared_findings(vault: Vault) -> list[ModelFinding]:
    return parse_findings(vault.read(FINDINGS_FILE))


def local_findings(root: Path) -> list[ModelFinding]:
    """Return all that this machine's reader has found, whether the vault has it or not."""
    try:
        return parse_findings((reader_folder(root) / "findings.jsonl").read_bytes())
    except OSError:
        return []
