"""Tell a repo's tests, and the data that only they use, by their paths."""

from functools import lru_cache

from stilltrue.patterns import regex

_TEST_FILE = regex(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|spec|e2e|testdata|fixtures?|test[_-]\w+|[\w-]+[_-]tests?)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|testutils?\.\w+|conftest\.py)$|(?:[._-](?:tests?|spec)|Tests?)\.\w+$"
)


@lru_cache(maxsize=2**16)
def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path))
