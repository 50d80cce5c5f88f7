import random

import pytest

from stilltrue.cache import Cache, cache_folder

VALUES = {f"key {number}": {"text": "x" * 50, "number": number} for number in range(300)}


def recomputed():
    """The keys that the cache did not know. Every answer must be right either way."""
    cache, missed = Cache(), []
    for key, value in VALUES.items():
        assert cache.remember(key, lambda key=key, value=value: missed.append(key) or value) == value
    cache.close()
    return missed


def test_values_outlive_the_process():
    assert (len(recomputed()), recomputed()) == (len(VALUES), [])


@pytest.mark.parametrize("seed", range(20))
def test_damage_changes_no_answer_and_heals(seed):
    recomputed()
    file, chance = cache_folder() / "results.sqlite", random.Random(seed)
    data = bytearray(file.read_bytes())
    for _ in range(chance.choice([1, 30, 3000])):
        data[chance.randrange(len(data) if seed % 3 else 4096)] = chance.randrange(256)
    file.write_bytes(data[: None if seed % 5 else len(data) // 2])
    recomputed()
    recomputed()
    assert recomputed() == []


def test_it_works_without_a_folder():
    cache_folder().parent.mkdir(parents=True, exist_ok=True)
    cache_folder().write_text("a file in the way")
    assert recomputed() == recomputed() == list(VALUES)
