import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.setup.json_text import read_json, with_value, without_value

texts = st.text('a"\\,:{}[] é\n', max_size=4)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(texts, values, min_size=1, max_size=3),
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_a_value_is_added_in_the_style_of_the_file_and_leaves_no_trace(document, indent, line_end, bom):
    def written(value):
        return bom + (json.dumps(value, indent=indent) + "\n").replace("\n", line_end)

    path, expected = ("hooks", "Stop", 0), document | {"hooks": {"Stop": [{"x": [1]}]}}
    added = with_value(written(document), path, {"x": [1]})
    assert read_json(added) == expected
    assert indent == 0 or added == written(expected)
    assert without_value(added, path) == written(document)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (("a",), '{ "b":[1.50,  2], "c" : 1e3 }'),
        (("b", 0), '{ "a":"\\u00e9" , "b":[2], "c" : 1e3 }'),
        (("b", 1), '{ "a":"\\u00e9" , "b":[1.50], "c" : 1e3 }'),
        (("c",), '{ "a":"\\u00e9" , "b":[1.50,  2] }'),
    ],
)
def test_removal_keeps_the_spelling_of_the_rest(path, expected):
    assert without_value('{ "a":"\\u00e9" , "b":[1.50,  2], "c" : 1e3 }', path) == expected


@pytest.mark.parametrize("empty", ["{}", "{ }", "null"])
def test_an_empty_container_is_filled(empty):
    text = with_value(f'{{\n    "a": {empty}\n}}', ("a", "b"), 1)
    assert text == '{\n    "a": {\n        "b": 1\n    }\n}'


def test_the_last_of_a_repeated_key_is_the_one_changed():
    assert with_value('{"a": 1, "a": 2}', ("a",), 3) == '{"a": 1, "a": 3}'
