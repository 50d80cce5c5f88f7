"""The generated part of the hygiene note, and how to replace it without losing what a person typed."""

import base64
import hashlib
import re
from collections import Counter

from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.vault import HYGIENE_MARK, HYGIENE_NOTE, Vault

# The end marker holds a short hash of each generated line. Any other line in between is a person's.
_END = regex(r"^<!-- stilltrue:end ([A-Za-z0-9+/]*+) -->[ \t]*+$", re.MULTILINE)
_HASH_LENGTH = 5


def own_note(vault: Vault) -> str:
    """Ours, wherever the user has moved it. Else whatever has its place, in any letter case."""
    name = folded(HYGIENE_NOTE)
    namesakes = [path for path in vault.note_paths if folded(path[-len(name) - 1 :]) in (name, f"/{name}")]
    namesakes.sort(key=lambda path: path.count("/"))
    ours = (path for path in namesakes if has_region(vault.note(path).text))
    return next(ours, None) or next((path for path in namesakes if "/" not in path), HYGIENE_NOTE)


def has_region(text: str) -> bool:
    start = text.find(HYGIENE_MARK)
    return start >= 0 and _END.search(text.replace("\r\n", "\n"), start) is not None


def region(lines: list[str]) -> str:
    hashes = "".join(_hash(line) for line in lines if line)
    return "\n".join([HYGIENE_MARK, "", *lines, "", f"<!-- stilltrue:end {hashes} -->"])


def replace_region(text: str, lines: list[str]) -> str:
    """`text` has a region. Lines that a person put or changed inside it move to the end of the note."""
    line_end = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    before, _, rest = text.partition(HYGIENE_MARK)
    rest = rest.replace("\r\n", "\n")
    end = _END.search(rest)
    assert end, "the caller checks has_region"
    if end[1] == "".join(_hash(line) for line in lines if line):
        return text
    # The text around the region keeps its own line ends.
    after = text[text.index("-->", text.index(end[0].rstrip(), len(before))) + len("-->") :]
    if typed := _typed_lines(rest[: end.start()], end[1]):
        after += ("" if after.endswith("\n") else line_end) + f"\n{typed}\n".replace("\n", line_end)
    return before + region(lines).replace("\n", line_end) + after


def merge_regions(base: str, ours: str, theirs: str) -> str | None:
    """The people's text merged, or None, around the report of one side. The next run brings it up to date."""
    from stilltrue.git.merge_file import merge_texts

    bare = (replace_region(text, []) if has_region(text) else text for text in (base, ours, theirs))
    merged = merge_texts(*bare)
    lines = _generated_lines(theirs if _generated_lines(ours) == _generated_lines(base) else ours)
    return replace_region(merged, lines) if merged and has_region(merged) else None


def _generated_lines(text: str) -> list[str]:
    inside = text.partition(HYGIENE_MARK)[2].replace("\r\n", "\n")
    if not (end := _END.search(inside)):
        return []
    ours = _hashes(end[1])
    return [line for line in inside[: end.start()].strip("\n").split("\n") if not line or _hash(line) in ours]


def _hashes(hashes: str) -> Counter[str]:
    return Counter(hashes[at : at + _HASH_LENGTH] for at in range(0, len(hashes), _HASH_LENGTH))


def _typed_lines(inside: str, hashes: str) -> str:
    ours = _hashes(hashes)
    kept: list[str] = []
    for line in inside.split("\n"):
        if ours[key := _hash(line)] > 0:
            ours[key] -= 1
        elif line.strip() or (kept and kept[-1].strip()):
            kept.append(line)
    return "\n".join(kept).rstrip("\n")


def _hash(line: str) -> str:
    """Formatters change indentation and trailing space, which makes no line a person's."""
    return base64.b64encode(hashlib.sha256(line.strip().encode()).digest()).decode()[:_HASH_LENGTH]
