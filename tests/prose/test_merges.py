"""Which commit is named for a change that a merge brought."""

import pytest

from tests.prose.story import doubts
from tests.world import note

CODE = "const MAX_RETRIES: u32 = 3;\nconst OTHER: u32 = 1;\n"
SUBJECT = "Merge pull request #227 from a/retries"


def merged(world, text, *versions, subject=SUBJECT):
    """Returns the commits of the branch, and the merge."""
    world.code.commit({"q.rs": CODE}, day="2025-01-01")
    world.vault.commit({"Note.md": text}, day="2025-01-10")
    world.run("reconcile")
    world.code.git("switch", "-qc", "side")
    commits = [
        world.code.commit({"q.rs": code}, f"Step {at}", "2025-02-01") for at, code in enumerate(versions)
    ]
    world.code.git("switch", "-q", "-")
    world.code.git(
        "merge", "-q", "--no-ff", "side", "-m", subject, "-m", "Retry for longer", day="2025-02-02"
    )
    return commits, world.code.git("rev-parse", "HEAD")


@pytest.mark.parametrize("by_merge", [True, False])
def test_the_commit_on_the_branch_is_named_and_the_merge_is_stored(world, by_merge):
    raised = CODE.replace("= 3", "= 5")
    commits, merge = merged(
        world, note(repo="code", body="`MAX_RETRIES` is 3.\n"), raised, raised.replace("= 1", "= 2")
    )
    [doubt] = doubts(world)
    assert (doubt["commit"], doubt["subject"], doubt["merge"]) == (commits[0], "Step 0", merge)
    world.run("reconcile", exit_code=None)
    assert merge[:12] in str(world.vault.properties("Note.md")["stale_report"])
    world.run("accept", "--commit", merge if by_merge else commits[0])
    assert doubts(world) == []


@pytest.mark.parametrize(
    "subject", [SUBJECT, "Merged in a/retries (pull request #227)", "Auto merge of #227 - a:retries, r=b"]
)
def test_where_no_one_commit_made_the_change_the_merge_has_its_title(world, subject):
    raised = CODE.replace("= 3", "= 5")
    _, merge = merged(
        world, note(repo="code", body="`MAX_RETRIES` is 3.\n"), raised, CODE, raised, subject=subject
    )
    [doubt] = doubts(world)
    assert (doubt["commit"], doubt["subject"], doubt["merge"]) == (merge, "Retry for longer (#227)", None)


def test_an_anchor_names_the_commit_on_the_branch(world):
    merged(world, note("q.rs::MAX_RETRIES"), CODE.replace("= 3", "= 5"))
    shown = world.run("diff", "Note").output
    assert "Step 0" in shown and "Merge pull request" not in shown
