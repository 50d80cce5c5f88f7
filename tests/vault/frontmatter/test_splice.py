import copy
import re
from functools import reduce
from operator import getitem

import pytest

from stilltrue.errors import TextError
from stilltrue.vault.frontmatter.block import find_block, read_properties
from stilltrue.vault.frontmatter.positions import read_spans
from stilltrue.vault.frontmatter.splice import REMOVE, splice
from tests.conftest import THOROUGH
from tests.vault.frontmatter.samples import VALUES, Generator, key_paths

SEEDS = range(30_000 if THOROUGH else 700)


def properties(text):
    return read_properties(text, find_block(text))


@pytest.mark.parametrize(
    "neighbour",
    [
        "date: 2025-01-02\n",
        "batch: 2025_0304\n",
        "at: 12:30\n",
        "amends:\n",
        'owner: "[[Team]]"\n',
        "up: [[Hub]]\n",
        "parts: # a, b\n  - [bolt, 2]\n",
        "created: {{date}}\n",
        "when: 2026-13-45\n",
        "content: x\n",
        "text: |+\n  kept\n\n",
        "one: &a [1]\ntwo: *a\n",
        "list:\n- a\n# after\n\n",
    ],
)
def test_a_neighbour_keeps_its_bytes(neighbour):
    for layout in ("---\n@status: active\n#---\nText", "---\nstatus: active\n@#---\nText"):
        before = layout.replace("#", "").replace("@", neighbour)
        after = layout.replace("active", "stale").replace("#", "new: 1\n").replace("@", neighbour)
        assert splice(before, {("status",): "stale", ("new",): 1}) == after
        assert splice(after, {("status",): "active", ("new",): REMOVE}) == before


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        ("a:\nb: 1\n", {("a",): "x"}, "a: x\nb: 1\n"),
        ("a: # why\nb: 1\n", {("a",): "x"}, "a: x # why\nb: 1\n"),
        ("a: 'x'\nb: \"y\"\n", {("a",): "it's", ("b",): "z"}, "a: 'it''s'\nb: \"z\"\n"),
        ("a: x # why\n", {("a",): REMOVE}, "# why\n"),
        ("a: x\n", {("a",): None}, "a:\n"),
        ("a: 1\n", {("a",): True}, "a: true\n"),
        ("a: [1]\n", {("a",): [True]}, "a: [true]\n"),
        ("tags: [2025, a]\n", {("tags", 1): "b"}, "tags: [2025, b]\n"),
        ("tags: [a, b, c]\n", {("tags", 1): REMOVE, ("tags", 3): "d"}, "tags: [a, c, d]\n"),
        ("tags: [ a, b ]\n", {("tags", 1): REMOVE}, "tags: [ a ]\n"),
        ("tags:\n  -\n  - a\n", {("tags", 1): "b"}, "tags:\n  -\n  - b\n"),
        ("tags:\n- a\n# end\nb: 1\n", {("tags", 1): "c"}, "tags:\n- a\n- c\n# end\nb: 1\n"),
        ("tags:\n  - a\n", {("tags", 0): REMOVE}, "tags: []\n"),
        ("tags: a, b\n", {("tags",): "a, c"}, "tags: a, c\n"),
        ("tags: # mine\n  - a\n", {("tags",): ["b"]}, "tags: # mine\n  - b\n"),
        ("a: [x]\n", {("a",): ["w", "z"]}, "a: [w, z]\n"),
        (
            "r:\n  - p: a\n    s: b\n",
            {("r", 0, "pin"): "v1:1@2"},
            "r:\n  - p: a\n    s: b\n    pin: v1:1@2\n",
        ),
        ("r:\n  - pin: x\n    p: a\n", {("r", 0, "pin"): REMOVE}, "r:\n  - p: a\n"),
        ("r: [{p: a}]\n", {("r", 0, "pin"): "v1:1@2"}, 'r: [{p: a, pin: "v1:1@2"}]\n'),
        ("r:\n", {("r",): [{"p": "a", "s": "b"}]}, "r:\n  - p: a\n    s: b\n"),
        ("a: 1\n", {("b", "c"): 2}, "a: 1\nb:\n  c: 2\n"),
        ("a:\n", {("a", 0): "x", ("a", 1): "z"}, "a:\n  - x\n  - z\n"),
        ("# only a comment\n", {("a",): "no"}, '# only a comment\na: "no"\n'),
    ],
)
def test_edits(before, edits, after):
    assert splice(f"---\n{before}---\n", edits) == f"---\n{after}---\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\ufeff---\nb: 2\n---\nText", "\ufeff---\nb: 2\na: 1\n---\nText"),
        ("---\r\nb: 2\r\n---\r\nText\n", "---\r\nb: 2\r\na: 1\r\n---\r\nText\n"),
        ("---\nb: 2\n---", "---\nb: 2\na: 1\n---"),
        ("---\n---\n\n\nText", "---\na: 1\n---\n\n\nText"),
        ("\ufeffText\r\n", "\ufeff---\r\na: 1\r\n---\r\nText\r\n"),
        ("", "---\na: 1\n---\n"),
        ("----\nText", "---\na: 1\n---\n----\nText"),
    ],
)
def test_the_frame_of_the_note_is_kept(before, after):
    assert splice(before, {("a",): 1}) == after


@pytest.mark.parametrize(
    ("text", "path", "line"),
    [
        ("---\na: 1\nauthor: @sam\n---\n", ("a",), 3),
        ("---\na: 1\nb: 2\na: 3\n---\n", ("a",), 4),
        ("---\na: 1\n---\n---\nb: 2\n---\n", ("a",), 4),
        ("\n---\na: 1\n---\n", ("a",), 2),
        ("---\na: 1\nText\n", ("a",), 1),
        ("---\n- a\n---\n", ("a",), 2),
        ("---\na: &x [1]\nb: *x\n---\n", ("a", 0), 2),
        ("---\na: &x [1]\nb: *x\n---\n", ("b", 0), 3),
        ("---\nb: 1\na: text\n---\n", ("a", "key"), 3),
        ("---\na: text\n---\n", ("a", 0), 2),
        ("---\na: [1]\n---\n", ("a", "key"), 2),
    ],
)
def test_what_cannot_be_edited_safely_is_refused_with_its_line(text, path, line):
    with pytest.raises(TextError) as caught:
        splice(text, {path: "new"})
    assert caught.value.line == line


def test_a_lone_carriage_return_does_not_hide_the_next_key():
    assert properties(splice("---\na: 1\rb: 2\n---\n", {("a",): REMOVE})) == {"b": 2}


def random_edit(generator, before):
    """One edit, and the properties that it should give, worked out without the splicer."""
    pick = generator.random.choice
    path = pick([(), *key_paths(before)])
    expected, value = copy.deepcopy(before), pick(VALUES)
    there = reduce(getitem, path, expected)
    if not path or (isinstance(there, dict) and pick([True, False])):
        there["added"] = value
        return (*path, "added"), value, expected
    if isinstance(there, list) and pick([True, False]):
        there.append(value)
        return (*path, len(there) - 1), value, expected
    owner = reduce(getitem, path[:-1], expected)
    if pick([True, False]):
        del owner[path[-1]]
        return path, REMOVE, expected
    owner[path[-1]] = value
    return path, value, expected


def entry_lines(text, path):
    """The lines of the innermost entry on `path` that has lines of its own."""
    span = read_spans(text, find_block(text))
    entry = None
    for step in path:
        if span.style == "flow":
            break
        if step not in span.entries:
            return range(0)
        entry, span = span.entries[step], span.entries[step].value
    return range(text.count("\n", 0, entry.start), text.count("\n", 0, entry.end) + 1)


def test_any_edit_changes_no_other_byte_and_a_second_run_changes_nothing():
    for seed in SEEDS:
        generator = Generator(seed)
        text = generator.note()
        path, value, expected = random_edit(generator, properties(text))
        result = splice(text, {path: value})

        assert repr(properties(result)) == repr(expected), seed
        lines, own = text.splitlines(keepends=True), entry_lines(text, path)
        emptied = value is REMOVE and len(path) > 1 and not reduce(getitem, path[:-1], expected)
        if value is REMOVE and len(path) > 1 and (emptied or lines[own[0]].lstrip().startswith("- ")):
            own = entry_lines(text, path[:-1])
        remaining = iter(result.splitlines(keepends=True))
        assert all(line in remaining for number, line in enumerate(lines) if number not in own), seed
        assert result.count("\n") == result.count("\r\n") or "\r" not in text, seed
        if not isinstance(reduce(lambda v, k: dict(entries(v)).get(k), path, properties(text)), dict | list):
            assert re.findall(r"# remark.*", result) == re.findall(r"# remark.*", text), seed
        if value is not REMOVE or isinstance(path[-1], str):
            assert splice(result, {path: value}) == result, seed


def entries(value):
    return value.items() if isinstance(value, dict) else enumerate(value)


@pytest.mark.long
def test_several_edits_at_once_mean_the_same_as_one_by_one():
    for seed in SEEDS[: len(SEEDS) // 2]:
        generator = Generator(seed)
        text = generator.note()
        edits = {}
        for _ in range(5):
            path, value, _ = random_edit(generator, properties(text))
            if not any(path[: len(other)] == other[: len(path)] for other in edits):
                edits[path] = value
        one_by_one = text
        for path in sorted(edits, key=lambda path: [(isinstance(k, str), k) for k in path], reverse=True):
            one_by_one = splice(one_by_one, {path: edits[path]})
        assert properties(splice(text, edits)) == properties(one_by_one), seed


@pytest.mark.long
def test_damaged_frontmatter_is_edited_rightly_or_refused():
    edited = 0
    for seed in range(len(SEEDS) * 3):
        generator = Generator(seed)
        text = generator.damage(generator.note())
        try:
            path, value, expected = random_edit(generator, properties(text))
            result = splice(text, {path: value})
        except TextError:
            continue
        edited += 1
        assert properties(result) == expected, seed
        assert result[find_block(result).body_start :] == text[find_block(text).body_start :], seed
    assert edited > len(SEEDS) // 2


def test_records_added_to_a_templates_empty_list_get_lines_of_their_own():
    text = "---\ncode_refs: [] # mine\ntags: []\n---\n"
    edits = {("code_refs", 0): {"repo": "r", "path": "p"}, ("tags", 0): "a"}
    assert splice(text, edits) == "---\ncode_refs: # mine\n  - repo: r\n    path: p\ntags: [a]\n---\n"
