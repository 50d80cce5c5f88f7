from stilltrue.vault.vault import HYGIENE_NOTE
from tests.world import Folder, World


def test_links_into_the_repo_are_apart_from_broken_ones(tmp_path):
    repo = Folder(tmp_path / "repos" / "code").init()
    sound = ["../src/q.rs#L3", "../src/q.rs:3", "../src/", "/src/q.rs", "src/q.rs", "../NEWS.md", ".ci/run"]
    repo.commit(
        {
            "src/q.rs": "",
            "NEWS.md": "",
            "docs/.ci/run": "",
            "docs/a.md": "\n".join(f"[t]({link})" for link in [*sound, "../src/gone.rs"]) + " [[../NEWS]]",
            "docs/deep/b.md": "[t](../NEWS.md)",
        }
    )
    world = World(tmp_path, Folder(repo.path / "docs"), repo)
    report = world.json("hygiene")
    assert {row["line"]: row["path"] for row in report["repo_links"]} == {
        **dict.fromkeys([1, 2, 4, 5], "src/q.rs"),
        3: "src",
        6: "NEWS.md",
        8: "NEWS.md",
        7: "docs/.ci/run",
    }
    assert sum(row["count"] for row in report["unresolved"]) == 10
    shown = world.run("hygiene").stdout
    assert "Unresolved links (2)\n  - ../NEWS in deep/b.md\n  - ../src/gone.rs in a.md\n" in shown
    assert "Links into the repo, outside the vault (8)" in shown
    world.run("reconcile")
    assert "| Unresolved links | 2 |" in world.vault.read(HYGIENE_NOTE)
