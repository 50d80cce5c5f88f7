"""Whether a repo's tests have a word. Few words are asked about, so they are sought and not indexed."""

import os
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from stilltrue.cache import digest
from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.history.words import is_generated, is_test_code, without_comments, words_in
from stilltrue.errors import TextError
from stilltrue.patterns import has_bytes

_GROUPS = 64  # so that most outlast a commit


class GroupOfTests:
    """Some of today's test files. Their answers are cached until one of them changes."""

    def __init__(self, code: BranchHistory, blobs: dict[str, str]) -> None:
        self._code, self._blobs = code, blobs
        self._known: dict[str, bool] = code.repo.sources.cache.table(digest("tested", repr(blobs)))

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        contents = {}
        for path, blob in self._blobs.items():
            with suppress(TextError):
                contents[path] = self._code.file(path, blob).data
        return contents

    def has(self, word: str) -> bool:
        """Whether one has the word outside its comments."""
        if word in self._known:
            return self._known[word]
        sought = word.encode()
        found = any(
            word in words_in(without_comments(path, data))
            for path, data in self._contents.items()
            if has_bytes(data, sought) and not is_generated(path, data)
        )
        if len(self._contents) == len(self._blobs):  # what git lacks may be fetched later
            self._known[word] = found
        return found


def groups_of_tests(code: BranchHistory) -> list[GroupOfTests]:
    groups = defaultdict[int, dict[str, str]](dict)
    for path in filter(is_test_code, code.today):
        groups[zlib.crc32(os.fsencode(path)) % _GROUPS][path] = code.today[path]
    return [GroupOfTests(code, blobs) for blobs in groups.values()]
