import pytest

from stilltrue.git.log import listing, read_changes, read_commits
from stilltrue.git.process import Git, GitError

LINES = "".join(f"line {number}\n" for number in range(20))


def changed(folder, *which, **options):
    """Each commit's subject, with its paths and what they were called before."""
    log = read_changes(Git(folder.path), *which, **options)
    return {
        commit.subject: {change.path: [old.path for old in change.before] for change in commit.changes}
        for commit in log
    }


@pytest.fixture
def merged(world):
    """A merge that brings in `side`, drops `dropped` and edits `both` itself."""
    code = world.code
    code.commit({"both": "1"}, "root", day="2024-01-01")
    code.git("checkout", "-qb", "topic")
    code.commit({"side": "s", "dropped": "d"}, "topic", day="2024-01-02")
    code.git("checkout", "-q", "-")
    code.commit({"trunk": "t"}, "trunk", day="2024-01-03")
    code.git("merge", "--no-commit", "topic")
    code.commit({"both": "2", "dropped": None}, "merge", day="2024-01-04")
    return code


def test_a_merge_shows_its_own_changes_what_it_brought_in_or_its_difference_from_each_side(merged):
    assert changed(merged)["merge"] == {"both": ["both", "both"]}
    brought = changed(merged, merges="brought")
    assert list(brought) == ["merge", "trunk", "root"]
    assert brought["merge"] == {"both": ["both"], "side": []}
    assert changed(merged, merges="each")["merge"].keys() == {"both", "side", "trunk", "dropped"}


def test_a_users_settings_change_nothing(merged):
    merged.git("mv", "side", "moved")
    merged.commit(message="move")
    before = [changed(merged, merges=merges) for merges in ("own", "brought", "each")]
    for setting in ("log.showRoot=false", "log.diffMerges=off", "diff.renames=copies", "core.abbrev=5"):
        merged.git("config", *setting.split("="))
    assert [changed(merged, merges=merges) for merges in ("own", "brought", "each")] == before


def test_only_the_listed_commits_are_read(merged):
    ids = listing([merged.git("rev-parse", "topic")])
    assert list(changed(merged, "--no-walk", "--stdin", stdin=ids)) == ["topic"]


def test_names_and_subjects_that_look_like_gits_own_rows_stay_text(world):
    name = ":100644 100644 M\n\u00e9"
    commit = world.code.commit({name: "x"}, ":: A \u00e9", day="2024-03-01")
    [read] = read_changes(Git(world.code.path))
    assert (read.id, read.parents, read.day, read.subject) == (commit, (), "2024-03-01", ":: A \u00e9")
    assert read.changes == ((name, world.code.git("rev-parse", f"HEAD:{name}"), ()),)


def test_without_the_contents_exact_renames_are_still_told(world):
    code = world.code
    code.commit({"a": LINES, "b": "other"}, "add")
    code.commit({"a": None, "c": LINES + "more\n"}, "edited")
    code.commit({"b": None, "d": "other"}, "exact")
    assert changed(code, renames=50)["edited"] == {"c": ["a"]}
    blob = code.git("rev-parse", "HEAD~2:a")
    (code.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert changed(code, renames=50) == {
        "exact": {"d": ["b"]},
        "edited": {"a": ["a"], "c": []},
        "add": {"a": [], "b": []},
    }


def test_a_failure_gives_gits_reason(world):
    world.code.commit()
    with pytest.raises(GitError, match="bad revision 'absent'"):
        list(read_commits(Git(world.code.path), "absent"))
