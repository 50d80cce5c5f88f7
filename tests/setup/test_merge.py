import pytest

from tests.world import Folder, World


def attribute(world, path):
    return world.vault.git("check-attr", "merge", "--", path).rpartition(" ")[2]


def advice(world):
    return [each for each in world.json("doctor")["checks"] if each["check"] == "merge"]


@pytest.mark.parametrize("attributes", [{}, {".git/info/attributes": "*.png binary\n"}])
def test_it_comes_and_goes_without_a_trace(world, attributes):
    world.vault.write(attributes)
    git_dir = Folder(world.vault.path / ".git")
    before = git_dir.contents()
    assert "merge=stilltrue" in world.run("install", "merge", "--dry-run").stdout
    assert git_dir.contents() == before
    world.run("install", "merge")
    assert attribute(world, "deep/a.md") == "stilltrue"
    assert world.vault.git("status", "--porcelain") == ""
    assert "already" in world.run("install", "merge").stdout
    world.run("uninstall", "merge")
    assert git_dir.contents() == before
    assert "no merge driver" in world.run("uninstall", "merge").stdout


def test_it_takes_only_the_vaults_folder_whatever_its_name(world):
    inner = World(world.path, Folder(world.code.path / 'my [d] "ö" notes'), world.code)
    inner.run("install", "merge")
    assert [attribute(inner, path) for path in ("a.md", "../a.md")] == ["stilltrue", "unspecified"]


def test_another_driver_is_not_overruled(world):
    world.vault.write({".gitattributes": "*.md merge=union\n"})
    assert "union" in world.run("install", "merge", exit_code=2).stderr


def test_init_installs_it_once(world):
    assert "Would install the merge driver" in world.run("init", "--dry-run").stdout
    assert attribute(world, "a.md") == "unspecified"
    assert "Installed the merge driver" in world.run("init").stdout
    assert attribute(world, "a.md") == "stilltrue" and not advice(world)[0]["remedy"]
    assert "merge driver" not in world.run("init").output


def test_init_goes_on_beside_another_driver(world):
    world.vault.write({".gitattributes": "*.md merge=union\n"})
    assert "merge driver is not installed" in world.run("init").stderr
    assert attribute(world, "a.md") == "union"


def test_doctor_suggests_it_where_there_is_a_remote(world):
    assert advice(world) == []
    world.vault.git("remote", "add", "origin", str(world.path / "remote"))
    assert "install merge" in advice(world)[0]["remedy"]
    world.run("install", "merge")
    assert not advice(world)[0]["remedy"]
    world.vault.git("config", "merge.stilltrue.driver", "/gone/stilltrue merge-driver")
    assert "is gone" in str(advice(world))
