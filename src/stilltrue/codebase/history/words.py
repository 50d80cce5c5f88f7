"""The words of a file's code, without its comments and tests. No grammar is needed, so it is quick."""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.roles import is_code_file, is_test_file
from stilltrue.patterns import find_bytes, finder, regex

_LARGEST_CODE, _LARGEST_SETTINGS, _LONGEST_LINES = 2**21, 2**16, 500
_BLOCK = 256
_BUNDLES, _LINE_OF_A_BUNDLE = (".js", ".cjs", ".mjs"), 100_000

_NO_CODE = regex(
    r"(?:^|/)(?:benches|mockups?|node_modules|vendor|third[_-]party|dist|\.?venv|site-packages|\.obsidian)/"
    r"|^docs?/|[._-](?:min|lock)\.\w+$"
)
_TEMPLATE = regex(r"\.(?:hbs|j2|jinja2?|tmpl|tpl|template|erb|ejs|tera|liquid|mustache|in|prisma|wit|bat|m)$")
_SERVED = regex(r"(?:^|/)(?:src|static|public|views|templates)/")
_SETTINGS = (".json", ".yml", ".yaml", ".xml", ".html")
_BY_NAME = regex(
    r"(?:^|/)(?:Makefile|Dockerfile|[Jj]ustfile|Gemfile|Rakefile|\.env[.\w]*)$|\.(?:properties|mk|bzl|fish|service)$"
)
_HASH_COMMENTS = regex(r"\.(?:sh|bash|zsh|ps1|toml|ya?ml|ini|cfg|conf|tf|pl|exs?|jl|nix|cmake)$")

_DOUBLE, _SINGLE = rb'"(?:[^"\\\n]++|\\.)*+"', rb"'(?:[^'\\\n]++|\\.)*+'"
_STARRED = rb"/\*[^*]*+\*++(?:[^/*][^*]*+\*++)*+/"
_SLASHES = rb"//[^\n]*+|" + _STARRED
_TRIPLE = rb'""".*?"""' + rb"|'''.*?'''"
# The signs with which the other two start; what is kept, such as a string with a comment's sign in it; and
# what is left out.
_SYNTAX = {
    "rust": (rb"\"'/#", rb'(?<=r)#+".*?"#+|"(?:[^"\\]++|\\.)*+"|\'\\?"\'', _SLASHES),
    "python": (
        rb"\"'#=(,",
        rb"(?:[=(,][ \t]*+[rfb]*+|(?<=return )|(?<=return [rfb]))(?:%b)|(?!\"\"\"|''')(?:%b|%b)"
        % (_TRIPLE, _DOUBLE, _SINGLE),
        _TRIPLE + rb"|#[^\n]*+",
    ),
    "hash": (rb"\"'#\n", _DOUBLE + b"|" + _SINGLE, rb"(?<![^\s;])#[^\n]*+|\n=begin.*?\n=end"),
    "sql": (rb"'/-", _SINGLE, rb"--[^\n]*+|" + _STARRED),
    "slashes": (rb"\"'`/\\", _DOUBLE + b"|" + _SINGLE + rb"|`(?:[^`\\]++|\\.)*+`|\\.", _SLASHES),
}
_RUST_TESTS = regex(
    rb"#\[cfg\((?:all\()?test\b[^\n]*\]\s*(?:#[^\n]*\n\s*)*(?:pub\S* )?mod \w+ \{"
    rb"(?:[^\n]*\}\n|(?:[^\n]*+\n(?!\}))*+[^\n]*+\n\})"
)
_LAST_TESTS = b"\n#[cfg(test)]\nmod tests {\n"
_SEPARATORS = bytes(
    byte if chr(byte).isalnum() or byte in b"_-" or byte > 127 else ord(" ") for byte in range(256)
)

_COMMENT_SIGNS = (b"//", b"* ", b"# ")
_WORD = regex(r"\w")
_KEYWORD = (
    r"(?:fn|def|class|struct|enum|trait|type|interface|const|static|let|var|func|function\*?|mod|module"
    r"|macro_rules!|define|union|record|namespace|typedef.*"
    r"|impl(?:\b.* for|<.*>)?|TABLE|EXISTS|export|attr_\w+)"
)
_STATEMENT = (
    "return|await|new|else|throw|yield|raise|use|import|from|if|for|while|with|assert|match|case|except|elif"
)
_DECLARATION = regex(
    r"\s*(?:[@*]|self\.|this\.|\}\s*)?\0[?!]?\s*(?::(?!:)|=(?!=)|,\s*$|$|\{|;)"  # a field or a key
    rf"|\s*+(?!(?:{_STATEMENT})\b)"
    r"(?:[\w<>\[\],.?*&:()]++\s++)++[*&]*+(?:\w++::)*+\0[?!]?\s*[:=;(\[]"  # after its type or its modifiers
    r"|\s*\0\s*(?:<.*>)?\((?:.*[{,]|)\s*$|\0\(|\s+\0\s+[\w*\[]"  # a method, or a field in Go
    rf"|(?:[^\w\0]*+\w++)*?\W*+(?:{_KEYWORD}\s+(?:mut\s+|self\.|:|\([^)]*\)\s*)?\0"
    r"|(?:struct|enum|interface|class|fn|def|func|function)\b.*[{(,;]\s*(?:\w+\s+)*[*&]*\0)"  # on one line
)
_OWN_MEMBER = regex(r"(?:self|this)\.\0")
_QUOTED = regex(r"""["'](?:[\w.-]*[.-])?\0["'=]|(?:\$\{?|env\.)\0|^\s*\0\)|long\b.*\0""")


@lru_cache(maxsize=2**14)
def is_code(path: str) -> bool:
    """Whether the file is source or settings. Tests, data, documents and other people's code are not."""
    is_source = language_of(path) or is_code_file(path) or _BY_NAME.search(path) or _TEMPLATE.search(path)
    is_loose_page = path.endswith(".html") and not _SERVED.search(path)
    return bool(is_source) and not (is_loose_page or is_test_file(path) or _NO_CODE.search(path))


@lru_cache(maxsize=2**14)
def is_test_code(path: str) -> bool:
    """Whether the file is a test, or a helper or a list of cases for tests. Recorded output is none."""
    return bool(language_of(path) or path.endswith((".sh", ".toml", ".yaml", ".yml"))) and is_test_file(path)


def is_generated(path: str, data: bytes) -> bool:
    largest = _LARGEST_SETTINGS if path.endswith(_SETTINGS) else _LARGEST_CODE
    # A bundle's strings may have enough lines to bring its average down.
    is_long_script = path.endswith(_BUNDLES) and len(data) > _LINE_OF_A_BUNDLE
    if is_long_script and max(map(len, data.split(b"\n"))) > _LINE_OF_A_BUNDLE:
        return True
    ends = (len(data) // 8, len(data))  # the first lines are mostly enough
    return len(data) > largest or all(
        len(data) > _LONGEST_LINES * (data.count(b"\n", 0, end) + 10) for end in ends
    )


@lru_cache(maxsize=2**14)
def syntax_of(path: str) -> str:
    language = language_of(path)
    if language in _SYNTAX:
        return str(language)
    if language == "ruby" or _HASH_COMMENTS.search(path) or _BY_NAME.search(path):
        return "hash"
    return "sql" if path.endswith(".sql") else "slashes"


@lru_cache
def _lexer(syntax: str) -> re.Pattern[bytes]:
    signs, kept, left_out = _SYNTAX[syntax]
    return re.compile(rb"((?:[^%b]++|%b|(?!%b).)*+)(?:%b)?" % (signs, kept, left_out, left_out), re.DOTALL)


def without_comments(path: str, data: bytes) -> bytes:
    syntax = syntax_of(path)
    # Half of a Rust file is often its tests, which need no lexing if they plainly end it.
    tests = data.rfind(_LAST_TESTS) if syntax == "rust" else -1
    if tests > 0 and data.find(b"\n}", tests) >= len(data) - len(b"\n}\n"):
        data = data[: tests + 1] + data.rpartition(b"}")[2]
    code = b" ".join(_lexer(syntax).findall(data))
    return _RUST_TESTS.sub(b"", code) if syntax == "rust" and b"#[cfg(" in code else code


def words_in(code: bytes) -> set[str]:
    """Split code into words. `--dry-run` gives itself, `dry-run`, `dry` and `run`."""
    words = set(code.translate(_SEPARATORS).decode(errors="replace").split())
    for joined in [word for word in words if "-" in word] if b"-" in code else ():
        words.update(joined.split("-"), [joined.strip("-")])
    return words


def words_only_in(path: str, data: bytes, other: bytes) -> str:
    """The words of the lines that one version of a file has and the other lacks, with spaces between."""
    words = () if is_generated(path, data) else words_in(b" ".join(lines_only_in(data, other)))
    return " ".join([word for word in words if len(word) > 2])


def lines_only_in(data: bytes, other: bytes) -> set[bytes]:
    """The lines that `other` lacks, and some of which it has fewer. Shared blocks are skipped unsplit."""
    ours: set[bytes] = set()
    theirs: set[bytes] = set()
    here = there = 0
    while True:
        for size in (32 * _BLOCK, 4 * _BLOCK, _BLOCK):
            while here < len(data) and data[here : here + size] == other[there : there + size]:
                here, there = here + size, there + size
        gap, again = _BLOCK, -1
        while again < 0 and here + (gap := gap * 2) + _BLOCK <= len(data):
            again = find_bytes(other, data[here + gap : here + gap + _BLOCK], there)
        ours.update(_lines_across(data, here, here + gap if again >= 0 else len(data)))
        theirs.update(_lines_across(other, there, again if again >= 0 else len(other)))
        if again < 0:
            return ours - theirs
        here, there = here + gap, again


def _lines_across(data: bytes, start: int, end: int) -> list[bytes]:
    return data[data.rfind(b"\n", 0, start) + 1 : data.find(b"\n", end) + 1 or None].split(b"\n")


def lines_with(word: str, code: str) -> list[str]:
    """The lines that hold the word, each with `\\0` in its place."""
    return [line for _, line in places_of(word, code)]


def places_of(word: str, code: str) -> Iterator[tuple[int, str]]:
    """The same, each after the word's offset."""
    position, find = 0, finder(word, code)
    while (start := find(code, word, position)) >= 0:
        position = start + len(word)
        if not _WORD.search(code[max(0, start - 1) : start] + code[position : position + 1]):
            end = code.find("\n", position, position + 300)
            before = code[max(0, start - 200) : start].rpartition("\n")[2]
            yield start, f"{before}\0{code[position : end if end >= 0 else position + 300]}"


def is_quoted(word: str, code: str) -> bool:
    """Whether the code quotes the word, as it does a flag, a variable of the environment or a key."""
    return any(map(_QUOTED.search, lines_with(word, code)))


def may_declare(word: str, code: str) -> bool:
    """Whether a line looks like the word's declaration. It errs towards yes, and only spares the parser."""
    lines = (line for _, line in places_of(word, code) if ".\0" not in line or _OWN_MEMBER.search(line))
    return any(map(_DECLARATION.match, lines))


def lines_holding(word: str, data: bytes) -> Iterator[tuple[int, int]]:
    """The offsets of each line that holds the word, and not only as part of a longer one."""
    needle, end = word.encode(), 0
    while (found := find_bytes(data, needle, end)) >= 0:
        end = found + (len(needle) or 1)
        if not data[found - 1 : found].isalnum() and not data[end : end + 1].isalnum():
            end = data.find(b"\n", found) + 1 or len(data)
            yield data.rfind(b"\n", 0, found) + 1, end


def extents(word: str, data: bytes) -> Iterator[bytes]:
    """Each line that may declare the word, with the deeper lines below it."""
    for start, end in lines_holding(word, data):
        if _declares(word, line := data[start:end]):
            after = _outdented(len(line) - len(line.lstrip())).search(data, end - 1)
            yield data[start : after.start() if after else len(data)]


def declared_in(lines: Iterable[bytes], among: Set[str] | None = None) -> set[str]:
    """The words that these lines may declare: any, or only those among some."""
    found = set[str]()
    for line in lines if among is None or among else ():
        if not line.lstrip().startswith(_COMMENT_SIGNS):
            words = words_in(line) - found - {""}
            found.update(
                word for word in (words if among is None else words & among) if _declares(word, line)
            )
    return found


@lru_cache(maxsize=2**14)  # a file's versions share most of their lines
def _declares(word: str, line: bytes) -> bool:
    return not line.lstrip().startswith(_COMMENT_SIGNS) and may_declare(word, line.decode(errors="replace"))


@lru_cache
def _outdented(depth: int) -> re.Pattern[bytes]:
    return re.compile(rb"\n[ \t]{0,%d}(?!where\b|public:|private:|protected:)[^\s)\]{}>|#]" % depth)
