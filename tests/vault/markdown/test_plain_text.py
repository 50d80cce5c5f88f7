import pytest

from stilltrue.vault.markdown.plain_text import plain_sentence
from tests.world import note


@pytest.mark.parametrize(
    "sentence",
    [
        "Tests lie in __tests__ and src/__mocks__/a.ts, beside __init__.py.",
        'It reads "tests/**/*.py", src/**/gen/** and `**/*.rs`.',
        "Both src/*.py and lib/*.rs, or (*.md,*.txt), or test*.py and spec*.rb.",
        "Files *_test.go and variables AWS_*, GCP_* count.",
        "A day is 60*60*24 seconds, and 2**10 is less than 2**20.",
        "It calls handlers[name](event) and `a[0](b)`.",
        "It takes *args, **kwargs and `` a`**b** ``.",
    ],
)
def test_code_stays_as_it_was_written(sentence):
    assert plain_sentence(sentence) == sentence


@pytest.mark.parametrize(
    ("sentence", "words", "plain"),
    [
        ("**Note:** it is *very* _slow_, **`a/`** too.", [], "Note: it is very slow, `a/` too."),
        ("It is **_never_** so.", [], "It is never so."),
        ("**한도**는 3이다.", [], "한도는 3이다."),
        ("See [the queue](src/q.rs) and [[a/B|this]]. %%Mine%%", [], "See the queue and this."),
        ("See [the queue](src/__q__.rs).", ["src/__q__.rs"], "See the queue (src/__q__.rs)."),
        ("See [src/q.rs](../src/q.rs).", ["src/q.rs"], "See src/q.rs."),
        ("`a_b` is [here](x.md#a_b).", ["a_b"], "`a_b` is here."),
        ("See [[src/a_b.rs|this]].", ["src/a_b.rs"], "See this (src/a_b.rs)."),
        (r"An escaped \_\_name\_\_.", [], "An escaped __name__."),
        ("It sets _private_ once.", ["_private_"], "It sets _private_ once."),
    ],
)
def test_markup_goes_and_the_words_in_doubt_stay(sentence, words, plain):
    assert plain_sentence(sentence, words) == plain


def test_every_command_quotes_such_a_sentence_whole(world):
    world.code.commit({"a.py": "def find_all(): ...\nx = 1\n"}, day="2025-01-01")
    body = "In __tests__, `find_all` reads tests/**/*.py.\n"
    world.vault.commit({"a.md": note(body=body)}, day="2025-01-02")
    world.code.commit({"a.py": "x = 1\n"}, day="2025-02-01")
    assert "In __tests__, »find_all« reads tests/**/*.py." in world.run("audit", exit_code=1).stdout
    world.run("reconcile")
    assert world.vault.properties("a.md")["stale_quote"] == "In __tests__, find_all reads tests/**/*.py."
    assert "__tests__" in world.run("queue").stdout
    assert r"In \_\_tests\_\_, `find_all` reads tests/\*\*/\*.py." in world.vault.read("a.md")
