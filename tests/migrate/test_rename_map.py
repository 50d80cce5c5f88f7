import pytest

from stilltrue.errors import StilltrueError
from stilltrue.migrate.rename_map import read_map


def read(tmp_path, text):
    (tmp_path / "map").write_bytes(text.encode())
    return read_map(tmp_path / "map")


@pytest.mark.parametrize(
    "text",
    [
        "a, b.md -> c d.md\re.md->f.md\r",
        "`a, b.md` → `c d.md`\ne.md => f.md",
        'Old path\tNew path\n"a, b.md"\tc d.md\ne.md\t\tf.md\t\n',
        '\ufefffrom,to\r\n"a, b.md",c d.md\r\n,\r\ne.md, f.md,\r\n',
        "```csv\nwhy;new;old;who\nshorter;c d.md;a, b.md;me\n;f.md;e.md;\n```\n",
        "sep=;\nold;new\na, b.md;c d.md\ne.md;f.md\n",
        "---\n# mine\na, b.md: c d.md\n'e.md': \"f.md\"\n",
        '"a, b.md" "c d.md"\ne.md   f.md\n',
        '{"a, b.md": "c d.md", "e.md": "f.md"}',
        '[["a, b.md", "c d.md"], ["e.md", "f.md"]]',
        '[{"new": "c d.md", "old": "a, b.md"}, {"from": "e.md", "to": "f.md"}]',
    ],
)
def test_the_usual_formats(tmp_path, text):
    assert read(tmp_path, text) == [("a, b.md", "c d.md"), ("e.md", "f.md")]


def test_notes_named_like_titles_and_a_name_given_twice_are_kept(tmp_path):
    assert read(tmp_path, "Old -> New") == [("Old", "New")]
    assert read(tmp_path, '{"a": "b", "a": "c"}') == [("a", "b"), ("a", "c")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nc,d\ne,f,g", "map:3"),
        ("a -> b\nc, d.md", "map:2"),
        ("# nothing", "holds no rename"),
        ("a ->", "map:1"),
        ('{"a": "b",}', "not valid JSON"),
        ('{"a": "b", "c": 1}', "item 2"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, cause):
    with pytest.raises(StilltrueError, match=cause):
        read(tmp_path, text)
