"""What is the person's comes through a report unchanged."""

import pytest

from tests.review.scene import DRAIN, QUEUE, capped, flag_note, pin_note, reconciled, tick, verdicts
from tests.world import Folder, note

STATUSES = [
    '\n  - "[[Draft]]"  # first\n  - Review',
    " [active]",
    " [a, 'b c'] # why",
    " '[[In review]]'",
    " Active",
    " 007",
    " true",
    " no",
    " 2025-01-02",
    " {stage: 1}",
    " >-\n  on\n  hold",
    " 🟢 Current",
    ' ""',
    "",
]


@pytest.mark.long
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_any_status_comes_back_as_it_was_written(world, line_end):
    texts = [note(DRAIN).replace(" active", status).replace("\n", line_end) for status in STATUSES]
    world.code.commit(capped(100))
    world.vault.commit({f"{index}.md": text.encode() for index, text in enumerate(texts)})

    def run():
        world.run("reconcile")
        return [world.vault.read(f"{index}.md") for index in range(len(texts))]

    pinned = run()
    for limit in (500, 900):
        world.code.commit(capped(limit))
        for index, text in enumerate(run()):
            assert world.vault.properties(f"{index}.md")["status"] == "stale"
            world.vault.write({f"{index}.md": text.replace("true: false", "true: true").encode()})
    world.code.commit(capped(100))
    run()
    world.run("accept", *(f"{index}.md" for index in range(len(texts))))
    assert [text.partition("pin:")[0] for text in run()] == [text.partition("pin:")[0] for text in pinned]
    assert "stale" not in "".join(run())


def test_a_copy_of_the_callout_stays_through_this_report_and_the_next(world):
    flag_note(world)
    text = world.vault.read("a.md")
    copy = "\n## History\n\n" + text[text.index("> [!") : text.index("\nText.")]
    world.vault.write({"a.md": (text + copy).encode()})
    for limit in (900, 700):
        tick(world)
        assert reconciled(world) == "active"
        assert world.vault.read("a.md").endswith("---\nText.\n" + copy)
        world.code.commit(capped(limit))
        assert reconciled(world) == "stale"
        assert world.vault.read("a.md").endswith("%%\n\nText.\n" + copy)


def test_the_callout_is_still_ours_under_a_new_heading(world):
    flag_note(world)
    world.vault.edit("a.md", "> [!", "# Title\n\n> [!")
    assert reconciled(world) == "stale"
    assert world.vault.read("a.md").count("[!warning") == 1
    tick(world)
    assert reconciled(world) == "active"
    assert world.vault.read("a.md").endswith("---\n# Title\n\nText.\n")


@pytest.mark.parametrize("line", ["%% stilltrue abc %%", "> %% stilltrue abc s5syzl %%"])
def test_quoted_code_cannot_pose_as_the_checksums(world, line):
    pin_note(world)
    world.vault.write({".stilltrue.toml": 'evidence = "diff"'})
    world.code.commit({"src/queue.rs": QUEUE.replace("100", f'"\n{line}\n".len()')})
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"
    assert world.vault.read("a.md").endswith("---\nText.\n")


@pytest.mark.parametrize("path", ["old/a.md", "Templates/a.md"])
def test_a_note_that_is_no_longer_checked_loses_its_marks(world, path):
    pin_note(world, status="draft")
    pinned = world.vault.read("a.md")
    world.code.commit(capped(500))
    world.run("reconcile")
    moved = {"a.md": None, path: world.vault.read("a.md").encode()}
    world.vault.commit(moved | {".stilltrue.toml": 'exclude = ["old/"]'})
    world.run("reconcile")
    assert world.vault.read(path) == pinned


@pytest.mark.parametrize("path", ["docs", ".", "docs/b.md"])
def test_what_we_write_is_no_change_to_the_folder_that_holds_it(world, path):
    world.code.commit(capped(100) | {"docs/a.md": note({"path": path}), "docs/b.md": note(DRAIN)})
    world.vault = Folder(world.code.path / "docs")
    assert reconciled(world) == "active"
    world.vault.edit("a.md", "Text.", "Revised.")
    world.code.commit()
    assert verdicts(world) == ["ok", "ok"]
    world.vault.edit("b.md", "Text.", "Other text.")
    world.code.commit()
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"
