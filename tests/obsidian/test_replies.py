import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.obsidian import replies
from stilltrue.obsidian.replies import ObsidianError

JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["1", "²", "a.md, b.md", "", "-1"]) | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["link", "count", "sources"]), inner),
    max_leaves=8,
)
PIECES = st.sampled_from(
    [b"Error: ", b"\n", b"\r", b"\xef\xbb\xbf", b"\xff", b"[", b"1.2.3", b"{reply}", b" "]
)
OUTPUT = st.lists(PIECES | st.binary(max_size=5)).map(b"".join) | JSON.map(lambda v: json.dumps(v).encode())


@given(st.integers(-1, 1), OUTPUT, OUTPUT)
def test_any_output_is_an_answer_or_an_obsidian_error(status, stdout, stderr):
    with suppress(ObsidianError):
        reply = replies.read_reply(status, stdout, stderr, lambda path: False)
        assert status == 0
        assert reply.strip()
        with suppress(ObsidianError):
            assert len(replies.read_version(reply).app) == 3
        assert all(row.occurrences >= 0 for row in replies.read_unresolved(reply, lambda path: False))


@given(st.lists(st.text("ab ,/é", max_size=8).map("n{}.md".format), min_size=1, max_size=5))
def test_joined_sources_come_apart_again(paths):
    reply = json.dumps([{"link": "G", "count": "9", "sources": ", ".join(paths)}])
    assert replies.read_unresolved(reply, paths.__contains__)[0].sources == tuple(paths)


def test_deep_json_is_refused():
    with pytest.raises(ObsidianError):
        replies.read_rows("base:query", "[" * 100_000, ())


@pytest.mark.parametrize(
    ("text", "is_current"),
    [("1.13.7 (installer 1.12.7)", True), ("1.13.7 (installer 1.9.14)", False), ("1.12.4", False)],
)
def test_version(text, is_current):
    version = replies.read_version(text)
    assert (str(version), version.is_current) == (text, is_current)
