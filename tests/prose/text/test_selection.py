import random

import pytest

from stilltrue.cache import Cache
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.prose.text.selection import mentions_around
from stilltrue.vault.note import parse_note

BLOCKS = [
    "We call `drain_all`. Then src/queue.rs:10 runs,\nand `:12` too.",
    "A pipe `one\n| two` and `after_pipe`.",
    "A span `over\ntwo_lines` and **src/bold.py**.",
    "- `first_item`\n- `second_item`\n\n  goes on in `a/b.py`\n* [link](../c.py)",
    "| Name | File |\n|---|---|\n| `in_row` | an open ` tick |\n| `next_row` | `d.py` |",
    "```py\nsend_one(queue)\n\n- `not_an_item`\n```",
    "```sh\npython tools/run.py\n```",
    "> Quoted `in_quote`\n>\n> ```\n> quoted_code()\n> ```",
    "    indented `no_span`",
    "https://example.org/page",
    "<!-- `hidden_one`\n\n`hidden_two` -->",
    "## About `plain_name`",
]
ENTANGLING = [
    "## In lib.rs",
    "%% `commented_out`\n\n`also_out` %%",
    "See [`old_name`][tag].\n\n[tag]: https://github.com/o/r/blob/v1/a.py",
    "!!! note\n\n    It has `in_admonition`.",
]


@pytest.mark.parametrize("seed", range(24))
def test_a_part_is_read_as_in_the_whole_note(seed):
    chance, cache = random.Random(seed), Cache()
    blocks = BLOCKS + ENTANGLING[seed % 8 :][:1]
    text = chance.choice(["", "\ufeff", "---\ntitle: A\n---\n"])
    text += "\n\n".join(chance.sample(blocks, len(blocks))) + "\n"
    note = parse_note("A.md", text.replace("\n", chance.choice(["\n", "\r\n"])).encode())
    whole = read_mentions([note], cache)["A.md"]
    for mention in whole:
        wanted = [mention, chance.choice(whole)]
        found = mentions_around(note, [each.start for each in wanted], cache)
        passages = {each.passage for each in wanted}
        assert {each for each in whole if each.passage in passages} <= {*found} <= {*whole}


def test_the_other_items_and_rows_are_not_read():
    text = "\n\n".join(["# Title", *BLOCKS])
    found = mentions_around(parse_note("A.md", text.encode()), map(text.index, ["first_", "in_row"]), Cache())
    assert [each.text for each in found] == ["first_item", "in_row"]
