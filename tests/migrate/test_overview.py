"""How a plan is shown."""

from tests.world import note


def test_a_long_plan_gives_totals_by_reason_and_the_rest_on_request(world):
    notes = {f"projects/api/{n}.md": note(tags="[api]") for n in range(30)}
    notes |= {f"Odd {n}.md": note(tags=f"[status/odd{n}]") for n in range(3)}
    world.vault.commit(notes | {"Torn.md": note(tags="[status/draft, status/archived]")})
    brief, whole = (world.run("migrate", "tags", *flags).stdout for flags in ([], ["--all"]))
    for shown in (brief, whole):
        assert shown.startswith("Plan: 30 files to edit.\n")
        assert (
            "4 skipped:\n"
            "      3  … is no known status (first: Odd 0.md:1)\n"
            "      1  its tags give it several statuses. Keep one (Torn.md:1)\n"
        ) in shown
    assert len(brief.splitlines()) < 40 and "Add --all" in brief
    assert (whole.count("+++ b/"), whole.count("Skipped "), "Add --all" in whole) == (30, 4, False)
    plan = world.json("migrate", "tags")
    assert (len(plan["changes"]), len(plan["skipped"])) == (30, 4)


def test_a_short_plan_is_shown_whole(world):
    world.vault.commit({f"projects/api/{n}.md": note(tags="[api]") for n in range(5)})
    assert world.run("migrate", "tags").stdout == world.run("migrate", "tags", "--all").stdout


def test_renames_that_are_done_stand_under_one_sentence(world, tmp_path):
    world.vault.commit({"A.md": "One.\n", "C.md": "Two.\n", "Home.md": "[[A]] [[C]]\n"})
    world.run("migrate", "rename", "A", "B", "--apply")
    (tmp_path / "map.txt").write_text("A -> B\nC -> D\n")
    shown = world.run("migrate", "rename", "--map", str(tmp_path / "map.txt")).stdout
    assert "is there already:\n  A -> B\n" in shown and "rename C.md -> D.md" in shown
