"""Tell by their paths a repo's tests, the data that only they use, and the files that are Obsidian's."""

from functools import lru_cache

from stilltrue.patterns import regex

_TEST_FILE = regex(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|spec|e2e|testdata|fixtures?|test[_-]\w+|[\w-]+[_-]tests?)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|testutils?\.\w+|conftest\.py)$|(?:[._-](?:tests?|spec)|Tests?)\.\w+$"
)


@lru_cache(maxsize=2**16)
def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def is_obsidian_file(path: str) -> bool:
    """A vault in the repo brings its plugins along, megabytes of other people's JavaScript."""
    return "/.obsidian/" in f"/{path}"
