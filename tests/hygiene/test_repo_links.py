import pytest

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


def docs_folder(tmp_path, files, is_obsidian):
    repo = Folder(tmp_path / "repos" / "code").init()
    repo.commit(files)
    world = World(tmp_path, Folder(repo.path / "docs"), repo)
    settings = repo.path / "docs" / ".obsidian"
    settings.mkdir(exist_ok=True)
    if not is_obsidian:
        settings.rmdir()
    return world


@pytest.mark.parametrize("is_obsidian", [False, True])
def test_targets_of_the_web_count_only_outside_obsidian(tmp_path, is_obsidian):
    page = (
        "## Setup\n## Setup\n## Long title {#short}\n## Q &amp; A <sup>new</sup>\n## Styled {: .big #own }\n"
        "<a name=\"spot\"></a> <span class='x' id='other'>\n\n<h2>In HTML</h2>\n\n(myst)=\n\n"
        '`<a id="span">`\n```\n<a id="fenced">\n```\n'
    )
    web = ["setup-1", "setup_1", "short", "long-title", "q--a-new", "own", "spot", "user-content-other"]
    web += ["in-html", "myst", "top", "L3-L5"]
    broken = ["setup-2", "span", "fenced", "nowhere"]
    links = "\n".join(f"[t](b.md#{fragment})" for fragment in web + broken)
    world = docs_folder(tmp_path, {"docs/a.md": links, "docs/b.md": page}, is_obsidian)
    found = [row["link"].removeprefix("b.md#") for row in world.json("hygiene")["broken_fragments"]]
    assert found == web * is_obsidian + broken


@pytest.mark.parametrize("is_obsidian", [False, True])
def test_a_link_above_the_vault_is_not_checked_against_a_namesake(tmp_path, is_obsidian):
    links = "[t](../README.md#install)\n[t](../docs/sub/README.md#other)"
    files = {"README.md": "# Install", "docs/sub/README.md": "# Other", "docs/a.md": links}
    report = docs_folder(tmp_path, files, is_obsidian).json("hygiene")
    assert report["broken_fragments"] == []
    if not is_obsidian:
        assert [row["path"] for row in report["repo_links"]] == ["README.md"]
        assert len(report["unresolved"]) == 1


@pytest.mark.parametrize("is_obsidian", [False, True])
def test_a_link_to_a_folder_opens_it_only_outside_obsidian(tmp_path, is_obsidian):
    sound = ["../Caf%C3%A9/", "../api#setup", "../../docs/img", "/docs/img/", "./", ".."]
    links = " ".join(f"[t]({link})" for link in [*sound, "../api/#gone", "../gone/", "../IMG"]) + " [[img]]"
    files = {"Cafe\u0301/x.png": "", "img/x.png": "", "api/README.md": "# Setup", "sub/a.md": links}
    world = docs_folder(tmp_path, {f"docs/{path}": text for path, text in files.items()}, is_obsidian)
    report = world.json("hygiene")
    unresolved = {row["link"] for row in report["unresolved"]}
    assert len(unresolved) == 10 if is_obsidian else unresolved == {"../gone/", "../IMG", "img"}
    assert ("api/README.md" in report["orphans"]) == is_obsidian
    assert [row["link"] for row in report["broken_fragments"]] == ([] if is_obsidian else ["../api/#gone"])


def test_a_query_and_a_start_at_the_repos_root_are_read_as_on_a_forge(tmp_path):
    sound = ["README.md?plain=1#L1", "?plain=1", "/README.md#install", "/docs/README.md#other", "/b.md#site"]
    broken = ["/docs/README.md#install", "/b.md#gone", "late.md?plain=1"]
    links = " ".join(f"[t]({link})" for link in sound + broken)
    files = {"README.md": "# Install", "docs/README.md": "# Other", "docs/b.md": "# Site", "docs/a.md": links}
    world = docs_folder(tmp_path, files, False)
    report = world.json("hygiene")
    assert [row["link"] for row in report["broken_fragments"] + report["unresolved"]] == broken
    world.vault.write({"late.md": "Text."})
    assert world.json("hygiene")["unresolved"] == []
