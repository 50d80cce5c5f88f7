"""Tell by their paths a repo's tests, the data that only they use, and the files that are Obsidian's."""

from functools import lru_cache

from stilltrue.codebase.languages import GRAMMARS
from stilltrue.patterns import regex

# A list, because `example.com:8080` and `self.limit:10` have the same shape as a reference.
_WITHOUT_GRAMMAR = (
    "cs kt kts swift scala php lua pl ex exs erl hs ml zig dart jl nix clj vue svelte astro sol mm cu "
    "sh bash zsh ps1 sql proto graphql tf css scss html toml yaml yml json ini cfg conf xml gradle cmake"
)
CODE_SUFFIXES = " ".join([*GRAMMARS, _WITHOUT_GRAMMAR]).split()
SETTINGS_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".html", ".xml", ".ini", ".conf", ".cfg")
_TEST_FILE = regex(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|e2e|testdata|fixtures?|test[_-]\w+|[\w-]+[_-]tests?)/"
    r"|(?:^|/)spec/(?!.*\.(?:rs|go)$)"  # in Rust and Go that is a specification
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|testutils?\.\w+|conftest\.py)$|(?:[._-](?:tests?|spec)|Tests?)\.\w+$"
)
_TEST_CASES = regex(r"(?:^|/)test_[^/]*\.py$|\.i?(?:test|spec)\.[cm]?[jt]sx?$|_(?:test\.go|spec\.rb)$")


@lru_cache(maxsize=2**16)
def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def has_test_cases(path: str) -> bool:
    """Whether a test runner finds the file by its name. Unlike a helper, no other code uses it."""
    return bool(_TEST_CASES.search(path))


def is_obsidian_file(path: str) -> bool:
    """A vault in the repo brings its plugins along, megabytes of other people's JavaScript."""
    return "/.obsidian/" in f"/{path}"


def is_code_file(name: str) -> bool:
    """Whether the name ends as a file of source or settings does."""
    return "." in name and name.rpartition(".")[2] in CODE_SUFFIXES


def is_source_file(name: str) -> bool:
    """Whether the name ends as a program does, and not as a document or a file of settings."""
    return is_code_file(name) and not name.endswith(SETTINGS_SUFFIXES)
