import pytest

from stilltrue.codebase.literals.numbers import NewNumber
from tests.prose.story import doubts, tell


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("See `src/client.py`. It gives up after three retries.", ["three"]),
        ("See `src/client.py`. It went from three retries to 30.", []),
        ("See `src/client.py`. We have three regions.", []),
        ("See `src/client.py`. Layer three handles the retries.", []),
    ],
)
def test_a_number_in_plain_words_over_a_history_and_over_a_diff(world, text, found):
    tell(world, {"src/client.py": "MAX_RETRIES = 3\n"}, text, {"src/client.py": "MAX_RETRIES = 30\n"})
    mentions = world.json("impact", "HEAD~1", "HEAD", "--repo", "code")["mentions"]
    for each in (doubts(world), [each["doubt"] for each in mentions if each["doubt"]]):
        assert [(doubt["text"], doubt["firm"]) for doubt in each] == [(text, False) for text in found]


@pytest.mark.parametrize(
    ("name", "old", "sentence", "is_found"),
    [
        ("maxAutomaticRetries", "3", "It does three retries", True),
        ("maxAutomaticRetries", "3", "We retry up to 3 times", True),
        ("REQUEST_TIMEOUT_MS", "4000", "a 4-second timeout", True),
        ("REQUEST_TIMEOUT_MS", "4000", "the timeout is 4,000 ms", True),
        ("max_workers", "8", "Eight workers", True),
        ("max_retries", "3", "retries since 3.2", False),
        ("max_retries", "3", "thirty retries, or 13", False),
        ("max_retries", "3", "three regions. Retries are rare", False),
        ("max_retries", "1", "one retry", False),
    ],
)
def test_a_number_in_other_words(name, old, sentence, is_found):
    assert any(NewNumber(name, old, "99").claims_in(sentence, is_tied=False)) == is_found


def test_a_number_that_may_be_a_credential_is_neither_shown_nor_offered_as_a_fix(world):
    text = "See `src/door.py`. The door's passcode is 4711."
    tell(world, {"src/door.py": "DOOR_PASSCODE = 4711\n"}, text, {"src/door.py": "DOOR_PASSCODE = 9052\n"})
    assert doubts(world) == []
