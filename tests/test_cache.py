import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import stilltrue
from stilltrue.cache import Cache, cache_folder, revision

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


def test_a_full_cache_serves_the_run_that_filled_it_and_then_starts_afresh(monkeypatch):
    monkeypatch.setattr("stilltrue.cache._MAX_BYTES", 1)
    cache = Cache()
    cache.put("key", 1)
    cache.close()
    assert cache.get("key") == 1
    cache.close()
    assert Cache().get("key") is None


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


@pytest.fixture
def installed(tmp_path):
    """A copy of the package beside a grammar and a library, and whether a new process finds a result."""
    site = tmp_path / "site"
    shutil.copytree(Path(stilltrue.__file__).parent, site / "stilltrue")
    (site / "tree_sitter_go").mkdir()
    (site / "tree_sitter_go/_binding.so").write_text("1")
    (site / "library-1.dist-info").mkdir()
    script = (
        "import sys; from stilltrue.cache import Cache; cache = Cache(); print(cache.get('a'));"
        "cache.put('a', 'known'); cache.close(); assert not any('tree_sitter' in m for m in sys.modules)"
    )

    def is_known():
        return b"known" in subprocess.check_output([sys.executable, "-c", script], cwd=site)

    assert (is_known(), is_known()) == (False, True)
    return site, is_known


@pytest.mark.parametrize("name", ["stilltrue/codebase/languages/go.py", "tree_sitter_go/_binding.so"])
def test_no_result_outlives_an_edit_even_of_the_same_size_and_date(installed, name):
    site, is_known = installed
    before = (site / name).stat()
    (site / name).write_bytes((site / name).read_bytes()[:-1] + b" ")
    os.utime(site / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not is_known()


@pytest.mark.parametrize(
    ("old", "new"),
    [("stilltrue/api.py", "stilltrue/cli/api.py"), ("library-1.dist-info", "library-2.dist-info")],
)
def test_no_result_outlives_a_move_or_an_upgrade(installed, old, new):
    site, is_known = installed
    (site / old).rename(site / new)
    assert not is_known()


@pytest.mark.long
def test_the_revision_covers_every_source_file(tmp_path, monkeypatch):
    package = shutil.copytree(Path(stilltrue.__file__).parent, tmp_path / "stilltrue")
    monkeypatch.setattr("stilltrue.cache.__file__", str(package / "cache.py"))
    files, seen = list(package.rglob("*.py")), {revision.__wrapped__()}
    for file in files:
        file.write_text("changed")
        seen.add(revision.__wrapped__())
    assert len(seen) == len(files) + 1
