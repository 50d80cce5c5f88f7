"""Find the commands in a note's code spans and shell fences. The terms of one are its words."""

import re
from collections.abc import Iterator

from stilltrue.patterns import regex
from stilltrue.prose.text.claims import Claim, NoteParts

_SHELLS = (
    "",
    "sh",
    "bash",
    "zsh",
    "fish",
    "shell",
    "console",
    "powershell",
    "text",
    "dockerfile",
    "yaml",
    "yml",
)
_PART = r"""(?:"[^"\n]*+"|'[^'\n]*+'|\\\r?\n|(?<=\S)#|[^\n|;&#`])"""
_COMMAND = regex(rf"#.*|({_PART}++)")
# What stands before the program: a prompt, variables, and the programs that only start another.
_LEAD = regex(
    r"""[ \t>]*+(?:[$%] |RUN |(?:- )?run: )?(?:[A-Z_]+=(?:"[^"]*"|\S*) +|(?:sudo|time|npx|bunx|uvx"""
    r"|(?:uv|poetry|pipx) run|python3?(?: -m)?|node|tsx|go run|pnpm (?:exec|dlx)) +(?:-y +)?)*+"
)
_PROGRAM = regex(r"(?:[\w.~-]*/)*[a-z][\w.@-]*")
_WORD = regex(r""""[^"\n]*+"|'[^'\n]*+'|[^\s\\]+""")
_FLAG_ALONE = regex(r"(?:-\w(?:, ?|/| ?\| ?| ))?(--?[a-z][a-z\d-]+)(?:[ =][<\[A-Z{].*|, ?-\w)?")
_NAMED = regex(
    r"`(?P<name>[a-z][\w:-]+)`\** (?:[Cc]argo |npm |make |just )?"
    r"(?P<noun>feature|subcommand|target|recipe|script)\b"
)
_DEPENDENCY_FEATURES = regex(r"(?m)^(?P<package>[\w-]+) = \{[^\n\[]*\bfeatures = \[(?P<names>[^\]\n]+)\]")
_MOST_WORDS = 40
# Programs that are in most notes, and take nothing that a repo declares.
_EVERYDAY = regex(
    "cd|ls|cat|echo|export|git|gh|curl|wget|mkdir|rm|cp|mv|grep|sed|find|chmod|source|docker|kubectl|pip|brew"
    "|apt|sudo|tail|head|if|for|then|fi|do|done"
)


def flag_in(code: str) -> str:
    """The long flag that a span is about, as in `-w, --wait <seconds>`, or ""."""
    return found[1] if code.startswith("-") and (found := _FLAG_ALONE.fullmatch(code)) else ""


def is_anothers_command(code: str) -> bool:
    """Whether a span runs a well-known program, whose flags are not the repo's."""
    return bool(_EVERYDAY.fullmatch(code.partition(" ")[0])) and not re.search(r"[|&;]| -- ", code)


def program_of(code: str) -> str:
    """The program that a span runs, or ""."""
    return next((claim.terms[0] for claim in _commands(code, 0, len(code))), "")


def commands_in(note: NoteParts) -> Iterator[Claim]:
    for start, end in note.spans():
        if flag := flag_in(note.text[start:end]):
            yield Claim("command", start, end, (flag,))
        elif " " in note.text[start:end]:
            yield from _commands(note.text, start, end)
    for found in _NAMED.finditer(note.prose):
        yield Claim("command", *found.span("name"), (f"the {found['noun']}", found["name"]))
    for language, start, end in note.fenced_code():
        if language == "toml":
            for found in _DEPENDENCY_FEATURES.finditer(note.text, start, end):
                terms = ("the features of", found["package"], *re.findall(r"[\w-]+", found["names"]))
                yield Claim("command", *found.span("names"), terms)
        elif language in _SHELLS:
            yield from _commands(note.text, start, end)


def _commands(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in (each for each in _COMMAND.finditer(text, start, end) if each[1]):
        lead = _LEAD.match(text, *found.span())
        first = lead.end() if lead else found.start()
        command = text[first : found.end()].rstrip()
        words = _WORD.findall(command)[:_MOST_WORDS]
        is_command = len(words) > 1 and _PROGRAM.fullmatch(words[0]) and re.match(r"[a-z]|--?\w", words[1])
        if is_command and not _EVERYDAY.fullmatch(words[0]):
            yield Claim("command", first, first + len(command), tuple(words))
