from tests.cli.pull_requests.change import change_code, write_notes


def test_the_limit_counts_notes_and_leaves_the_verdict_whole(world):
    write_notes(world, {f"Flush {number}.md": "Call `flush_now` last.\n" for number in range(5)})
    change_code(world)
    whole, cut = world.json("audit"), world.json("audit", "--limit", "2", exit_code=1)
    assert (len(whole["notes"]), whole["omitted"]) == (5, 0)
    assert cut == whole | {"notes": whole["notes"][:2], "omitted": 3}

    def shown(*flags):
        return world.run("audit", *flags, exit_code=1).stdout.count("gone:")

    assert [shown(), shown("--limit", "4"), shown("--limit", "0")] == [3, 4, 5]
    told = world.run("audit", "--limit", "4", exit_code=1).stderr
    assert "1 more note left out" in told
    assert "5 firm doubts in 5 notes" in told


def test_a_living_note_is_kept_before_a_record(world):
    write_notes(world, dict.fromkeys(("Archive/Flush.md", "Zed.md"), "Call `flush_now` last.\n"))
    change_code(world)
    assert [each["path"] for each in world.json("audit", "--all", "--limit", "1")["notes"]] == ["Zed.md"]
