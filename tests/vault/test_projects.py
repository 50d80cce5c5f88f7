import pytest

from tests.world import note


def stale(**properties):
    return note(status="stale", stale_reason="symbol_missing", body="See `a.py:1`.\n", **properties)


NOTES = {
    "web/Home.md": stale(project="web"),
    "web/api/Client.md": stale(),
    "api/Home.md": stale(tags="[project/api]"),
    "Both.md": stale(project="[web, api]"),
    "old/Road Maps/Plan.md": stale(),
    "Loose.md": stale(repo="tools"),
}


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("API", {"api/Home.md", "Both.md"}),
        ("web", {"web/Home.md", "web/api/Client.md", "Both.md"}),
        ("road-maps", {"old/Road Maps/Plan.md"}),
        ("old/Road Maps/", {"old/Road Maps/Plan.md"}),
        ("tools", {"Loose.md"}),
    ],
)
def test_every_command_takes_the_same_notes(world, name, members):
    world.code.commit({"b.py": "x = 1\n"})
    world.vault.commit(NOTES)

    def paths(*command, key="notes"):
        return {row["path"] for row in world.json(*command, "--project", name)[key]}

    assert paths("queue") == paths("search") == paths("migrate", "refs", key="skipped") == members
    world.run("accept", "--project", name)
    assert {row["path"] for row in world.json("queue")["notes"]} == NOTES.keys() - members
