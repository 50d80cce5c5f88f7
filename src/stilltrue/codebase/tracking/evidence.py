"""What two pieces of code must share, beyond chance, before one is taken for the other."""

import re
from collections.abc import Iterable

from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.patterns import regex

# Code with fewer different tokens than this, such as `return False` or `x * 2`, is alike by chance.
_DISTINCTIVE_TOKENS = 6
_STUB_NAMES = 3
# A short body that says so is a stub, though it takes a few names to say it.
_NOT_WRITTEN_YET = regex(
    r"(?i)not.?(?:yet.?)?(?:implemented|supported)|un(?:implemented|supported)|coming soon|under construction"
    r"""|["'`>](?:todo|stub|placeholder|wip)\b|\b501\b"""
)
_LINES_OF_A_STUB = 4
_LIST_OR_LONG_STRING = regex(r"""\[\s*["']\w{3}|["'](?:\w++[^\w"'\n]++){3}\w""")
_TOKEN = regex(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\w++|[-+*/%=!|^]++""")
DECLARING = "def|fn|func|function|class|struct|enum|interface|type|impl|trait|mod|module"
_IN_ANY_CODE = regex(
    rf"{DECLARING}|const|let|var|val|mut|static|final"
    r"|pub|crate|public|private|protected|export|default|async|await|return|raise|throw|new|pass|end"
    r"|self|this|cls|super|true|false|none|null|nil|undefined|void|ok|err|some|todo|unimplemented|panic"
    r"|\w*error|exception|int|str|string|bool|boolean|number|[uif]\d+|usize|into|to_string|console|log|print|[=!]",
    re.IGNORECASE,
)
_COMMENT = regex(r'""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*', re.DOTALL)
# Only those that start a line: in a file of any kind, `#` or `/*` later on may be text or a glob.
_COMMENT_LINES = regex(
    r'^[ \t]*+(?:""".*?(?:"""|\Z)|(?:\{\{?-? ?)?/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)'
    r"|\'\'\'.*?(?:\'\'\'|\Z)|(?:\(\*|\{[#-]|<#)\s.*?(?:\*\)|[#-]\}|#>|\Z)"
    r"|(?://|#|;;|(?:--|;|%+|'|::|@?(?i:rem)) )[^\n]*)",
    re.DOTALL | re.MULTILINE,
)
# What `cargo new --lib` writes.
_NEW_CRATE = regex(
    r"pub fn add\(left: \w+, right: \w+\) -> \w+ \{\s+left \+ right\s+\}"
    r"|fn it_works\(\) \{\s+let result = (?:add\(2, 2\)|2 \+ 2);\s+assert_eq!\(result, 4\);"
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
    """Whether a symbol's body can prove who it is, wherever it turns up."""
    body = _body(code)
    return is_distinctive([body]) and not _is_not_written_yet(body)


def is_stub(code: CodeLocation) -> bool:
    """Whether a symbol has next to no body, as `return False` or `= 3`. A list of names is more than that."""
    assert code.symbol
    body = _body(code)
    if _is_not_written_yet(body):
        return True
    if code.symbol.kind != "function" and _LIST_OR_LONG_STRING.search(body):
        return False
    return sum(token[0].isalpha() for token in telling_tokens(body)) < _STUB_NAMES


def _is_not_written_yet(body: str) -> bool:
    is_short = body.strip().count("\n") < _LINES_OF_A_STUB
    return is_short and bool(_NOT_WRITTEN_YET.search(body))


def _body(code: CodeLocation) -> str:
    """A symbol's text without its name, attributes and parameters."""
    assert code.symbol
    text = code_of(code)
    name = re.search(rf"(?<![\w$]){re.escape(code.symbol.word)}(?![\w$])", text)
    text = text[name.end() :] if name else text
    return _after_signature(text) if code.symbol.kind == "function" else text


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
    stripped = map(str.strip, _NEW_CRATE.sub("", _COMMENT_LINES.sub("", "\n".join(lines))).split("\n"))
    return [line for line in stripped if re.search(r"\w", line) and not _IMPORT.match(line)]
