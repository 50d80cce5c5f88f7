from collections import Counter

import pytest

from tests.migrate.vaults import followed, messy_vault, opened


def scope(world, *args, **options):
    return world.json("migrate", "scope-names", *args, "--apply", **options)


@pytest.mark.long
def test_a_vault_of_the_real_size(world):
    before = messy_vault()
    assert sum(path.endswith(".md") for path in before) == 1051
    world.vault.commit(before)
    links = opened(world.vault.path)

    moves = {move["old"]: move["new"] for move in scope(world, "LOG", "TOPICS")["moves"]}
    assert len(moves) == 86
    assert max(Counter(path.rpartition("/")[2].lower() for path in world.vault.contents()).values()) == 1
    assert opened(world.vault.path) == followed(links, moves)
    assert not world.vault.git("status", "--porcelain")
    assert scope(world, "LOG", "TOPICS")["commit"] is None
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before


def test_more_folders_are_taken_until_the_name_is_unique(world):
    paths = ["p/api/LOG.md", "a/docs/LOG.md", "b/docs/log.md", "p/web/LOG.md", "C#/LOG.md", "q/LOG.md"]
    world.vault.commit(dict.fromkeys([*paths, "web LOG.md", "q LOG.md", "LOG.md", "Templates/LOG.md"], ""))
    result = scope(world, "LOG")
    assert {move["new"] for move in result["moves"]} == {
        "p/api/api LOG.md",
        "a/docs/a docs LOG.md",
        "b/docs/b docs log.md",
        "p/web/p web LOG.md",
        "C#/C LOG.md",
    }
    assert {item["path"] for item in result["skipped"]} == {"q/LOG.md", "LOG.md", "Templates/LOG.md"}


def test_a_pattern(world):
    world.vault.commit({"api/LOG.md": "", "s.md": "[[LOG]]"})
    scope(world, "LOG.md", "--pattern", "{name} ({project})")
    assert world.vault.contents() == {"api/LOG (api).md": b"", "s.md": b"[[LOG (api)]]"}


@pytest.mark.parametrize("pattern", ["{name}", "{project}/{name}", "{project} {name", "{project.x} {name}"])
def test_a_bad_pattern(world, pattern):
    result = world.run("migrate", "scope-names", "LOG", "--pattern", pattern, exit_code=2)
    assert "is not a pattern" in result.stderr


@pytest.mark.parametrize(("flags", "link"), [((), "[[db LOG]]"), (("--own-project",), "[[gateway LOG]]")])
def test_a_bare_link_that_leaves_its_project_is_listed_and_can_be_pointed_home(world, flags, link):
    world.vault.commit(
        {
            "p/db/LOG.md": "",
            "p/gateway/LOG.md": "",
            "p/gateway/deep/s.md": "[[db/LOG]]\n[[LOG]]",
            "p/gateway/near.md": "[[LOG]]",
            "p/none/s.md": "[[LOG]]",
        }
    )
    assert scope(world, "LOG", *flags)["misdirected"] == [
        {"path": "p/gateway/deep/s.md", "line": 2, "opens": "p/db/LOG.md", "own": "p/gateway/LOG.md"}
    ]
    assert world.vault.read("p/gateway/deep/s.md") == f"[[p/db/db LOG]]\n{link}"
    assert world.vault.read("p/gateway/near.md") == "[[gateway LOG]]"
    assert world.vault.read("p/none/s.md") == "[[db LOG]]"
