"""What two pieces of code must share, beyond chance, before one is taken for the other."""

import re
from collections.abc import Iterable
from contextlib import suppress

from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.follow_words import holding
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.errors import TextError
from stilltrue.patterns import regex

# Code with fewer different tokens than this, such as `return False` or `x * 2`, is alike by chance.
_DISTINCTIVE_TOKENS = 6
_TOKEN = regex(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\w++|[-+*/%=!|^]++""")
_DECLARING = "def|fn|func|function|class|struct|enum|interface|type|impl|trait|mod|module"
_IN_ANY_CODE = regex(
    rf"{_DECLARING}|const|let|var|val|mut|static|final"
    r"|pub|crate|public|private|protected|export|default|async|await|return|raise|throw|new|pass|end"
    r"|self|this|cls|super|true|false|none|null|nil|undefined|void|ok|err|some|todo|unimplemented|panic"
    r"|\w*error|exception|int|str|string|bool|boolean|number|[uif]\d+|usize|into|to_string|[=!]",
    re.IGNORECASE,
)
_COMMENT = regex(r'""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*', re.DOTALL)
# Only those that start a line: in a file of any kind, `#` or `/*` later on may be text or a glob.
_COMMENT_LINES = regex(
    r'^[ \t]*+(?:""".*?(?:"""|\Z)|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|(?://|#|-- |;;)[^\n]*)',
    re.DOTALL | re.MULTILINE,
)
_IMPORT = regex(r"(?:pub\S* )?(?:import|use|using|package)\s|from \S+ import\b|__all__|export (?:type )?\{")
_BRACKET_OR_BODY = regex(r"[()\[\]{]|=>|(?<!:):(?!:)(?=[ \t]*(?:\n|return|raise|pass))|\n")


def code_of(code: CodeLocation) -> str:
    """A symbol's text, roughly as its fingerprint sees it."""
    return _COMMENT.sub(" ", "\n".join(code.lines()))


def telling_tokens(text: str) -> set[str]:
    """The names, literals and operators of some code, less those that any code has."""
    return {token for token in {*_TOKEN.findall(text)} if not _IN_ANY_CODE.fullmatch(token)}


def is_distinctive(lines: Iterable[str]) -> bool:
    """Whether these lines say enough that nobody would write them twice by chance."""
    tokens: set[str] = set()
    for line in lines:
        tokens |= telling_tokens(line)
        if len(tokens) >= _DISTINCTIVE_TOKENS:
            return True
    return False


def has_distinctive_body(code: CodeLocation) -> bool:
    """Whether a symbol's body can prove who it is. Its name, attributes and parameters do not count."""
    assert code.symbol
    text = code_of(code)
    name = re.search(rf"(?<![\w$]){re.escape(code.symbol.word)}(?![\w$])", text)
    text = text[name.end() :] if name else text
    return is_distinctive([_after_signature(text) if code.symbol.kind == "function" else text])


def _after_signature(text: str) -> str:
    depth = 0
    for sign in _BRACKET_OR_BODY.finditer(text):
        if sign[0] in "([)]":
            depth += 1 if sign[0] in "([" else -1
        elif not depth:
            return text[sign.end() :]
    return ""


def telling_lines(lines: list[str]) -> list[str]:
    """A file's lines without its comments, such as a licence, and without imports and lone brackets."""
    stripped = map(str.strip, _COMMENT_LINES.sub("", "\n".join(lines)).split("\n"))
    return [line for line in stripped if re.search(r"\w", line) and not _IMPORT.match(line)]


def uses_were_renamed(old: CodeLocation, new: CodeLocation, part: int, paths: list[str]) -> bool:
    """Whether a line in one of these files that used the old name is now the same line with the new one.

    `part` says which name: -1 is the symbol's own, and -2 its owner's.
    """
    assert old.symbol and new.symbol
    name, own_lines = old.symbol.parts[part], {line.strip() for line in old.lines()}
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    declaration = re.compile(rf"\b(?:{_DECLARING})\s+{word.pattern}|^impl\b")
    for path in holding(old.snapshot, paths, [name], whole=True):
        had = _lines(old.snapshot, path)
        has = _lines(new.snapshot, path) or _lines(new.snapshot, new.path)
        # A name alone on its line is an entry in a list, where any other name may take its place.
        uses = (line for line in had - has - own_lines if re.search(r"[\w(]", word.sub("", line)))
        uses = (line for line in uses if word.search(line) and not declaration.search(line))
        if {new.symbol.parts[part].join(word.split(line)) for line in uses} & (has - had):
            return True
    return False


def _lines(snapshot: Snapshot, path: str) -> set[str]:
    with suppress(TextError):
        if source := snapshot.source(path):
            return set(telling_lines(source.lines(None)))
    return set()
