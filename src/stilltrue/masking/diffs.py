"""Diffs of code with no credential in them, which still show that one has changed."""

import re
from itertools import groupby
from pathlib import PurePosixPath

from stilltrue.masking import MASK, masked
from stilltrue.masking.names import has_credential_name
from stilltrue.patterns import regex

CHANGED = "[masked, changed]"

_DATA = r"(?:\.(?:txt|ya?ml|json|toml|ini|properties|tfvars))"
# Files in which every value may be a credential, whatever its name.
_SECRET_FILE = regex(
    r"(?i)\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..*)?|.*\.(?:env|pem|key|secrets?|token)"
    r"|\.(?:envrc|dev\.vars|netrc|pgpass|htpasswd)|(?:.*[._-])?(?:secrets?|credentials?|passwords?|token|keypair)"
    rf"(?:(?:\.(?!example|sample|template|schema)\w+)?{_DATA})?"
)
_IN_A_SECRET_FOLDER = regex(rf"(?i)(?:^|/)\.?(?:secrets|credentials)/[^/.]+{_DATA}?\Z")
_SETTINGS = (".yaml", ".yml", ".ini", ".cfg", ".conf", ".cnf", ".properties")  # whose values need no quotes
_VALUE = regex(r"""(\s*(?:export )?["']?[\w.-]+["']?(?: ?=(?!=|$) ?|:(?: +|$))|\s*)(.*)""")
_NO_VALUE = regex(r"\W*|#.*|\[[\w.]+\]")


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.fullmatch(PurePosixPath(path).name) or _IN_A_SECRET_FOLDER.search(path))


def masked_diff(path: str, old: list[str], new: list[str]) -> list[str]:
    """A unified diff of two versions of a file's lines, with no header and `@@` between its hunks."""
    from difflib import SequenceMatcher

    shown_old, shown_new, lines = masked_lines(path, old), masked_lines(path, new), []
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes():
        lines.append("@@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            left, came = shown_old[old_start:old_end], shown_new[new_start:new_end]
            if tag == "equal":
                lines += [f" {_safer(*pair)}" for pair in zip(left, came, strict=True)]
            else:
                lines += [*(f"-{line}" for line in left), *(f"+{line}" for line in came)]
    return _with_changes_told(lines[1:])


def masked_hunk(path: str, lines: list[str]) -> list[str]:
    """The same for lines that have their signs already."""
    old, new = (
        iter(masked_lines(path, [line[1:] for line in lines if not line.startswith(other)])) for other in "+-"
    )
    shown = []
    for sign in (line[:1] for line in lines):
        text = next(old) if sign == "-" else next(new) if sign == "+" else _safer(next(old), next(new))
        shown.append(sign + text)
    return _with_changes_told(shown)


def masked_lines(path: str, lines: list[str]) -> list[str]:
    """A file's lines, masked also by what the file's name tells."""
    shown = masked("\n".join(line.replace("\n", " ") for line in lines)).split("\n") if lines else []
    if is_secret_file(path):
        return [_VALUE.sub(_without_value, line, count=1) for line in shown]
    if path.endswith(_SETTINGS):
        return [_VALUE.sub(_without_phrase, line, count=1) for line in shown]
    return shown


def _without_phrase(line: re.Match[str]) -> str:
    """A password of several words, which anywhere else would be prose."""
    return _without_value(line) if has_credential_name(line[1], line[2].removeprefix(MASK)) else line[0]


def _without_value(line: re.Match[str]) -> str:
    return line[0] if _NO_VALUE.fullmatch(line[2]) else line[1] + MASK


def _safer(old: str, new: str) -> str:
    """Of a line that stayed, and that may be part of a credential in one version only."""
    return max(new, old, key=lambda line: line.count(MASK))


def _with_changes_told(lines: list[str]) -> list[str]:
    """A line that now reads the same as the one that it replaced says that its hidden part changed."""
    told = []
    for _, group in groupby(lines, lambda line: line.startswith(("-", "+"))):
        run = list(group)
        left = {f"+{line[1:]}" for line in run if line.startswith("-")}
        told += [line.replace(MASK, CHANGED) if line in left else line for line in run]
    return told
