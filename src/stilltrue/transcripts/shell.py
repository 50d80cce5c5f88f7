"""The files that a shell command plainly writes. What a script does inside cannot be seen."""

import os
import re
from collections.abc import Iterator

from stilltrue.patterns import regex

_MAY_WRITE = regex(r"(?<![\d&=-])>(?!&|\s*/dev/)|\b(?:sed|perl|tee)\s")
_HEREDOC = regex(r"""(<<-?\s*\\?["']?(\w+)["']?[^\n]*)\n.*?(?:^\s*\2$|\Z)""", re.DOTALL | re.MULTILINE)
# Not `shlex`: it is twenty times slower, and cannot tell `>` from `">"`.
_QUOTED = r"""'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\."""
_TOKEN = regex(
    rf"""#[^\n]*+|(?P<to>\d?>>?&?)|(?P<end>[;&|()\n])|(?P<word>(?:[^\s;&|()<>'"\\]++|{_QUOTED})++)""",
    re.DOTALL,
)
_IN_PLACE = regex(r"-[0a-z]{0,3}i|-[Ez]i|--in-place")
_TAKES_SCRIPT = regex(r"-[0A-Za-z]{0,3}[ef]|--expression|--file")


def written_files(command: str, folder: str) -> Iterator[str]:
    if not _MAY_WRITE.search(command):
        return
    for words, targets in _commands(_HEREDOC.sub(r"\1", command).replace("\\\n", " ")):
        if words[:1] == ["cd"]:
            folder = os.path.join(folder, os.path.expanduser(words[-1]))  # noqa: PTH111, PTH118
        for name in (*targets, *_edited(words)):
            if not re.search(r"[$`*{]", name):
                yield os.path.join(folder, os.path.expanduser(name))  # noqa: PTH111, PTH118


def _commands(script: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words of each, and the files that its output goes to."""
    words, targets, redirection = list[str](), list[str](), ""
    for token in _TOKEN.finditer(script + "\n"):
        if token["end"]:
            yield words, targets
            words, targets = [], []
        elif token["word"]:
            word = re.sub(_QUOTED, lambda part: part[0][1:-1] or part[0][1:].strip("'\""), token["word"])
            if not redirection:
                words.append(word)
            elif not redirection.endswith("&"):
                targets.append(word)
        redirection = token["to"] or ""


def _edited(words: list[str]) -> list[str]:
    operands = [word for word in words[1:] if word and not word.startswith("-")]
    if words[:1] == ["tee"]:
        return operands
    if words[:1] in (["sed"], ["perl"]) and any(map(_IN_PLACE.match, words)):
        scripts = [words[at + 1] for at, word in enumerate(words[:-1]) if _TAKES_SCRIPT.fullmatch(word)]
        return [word for word in operands if word not in (scripts or operands[:1])]
    return []
