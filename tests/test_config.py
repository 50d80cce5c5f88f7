import pytest

from stilltrue.config import find_vault, machine_config_path, read_machine_config, read_vault_config
from stilltrue.errors import StilltrueError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_as_editors_save_them(tmp_path, encoding):
    text = (
        'Reverify-Days = "30"\r\nevidence = "Diff"\r\nexclude = "café"\r\n[repos.My-Repo]\r\nrev = "dev"\r\n'
    )
    (tmp_path / ".stilltrue.toml").write_bytes(text.encode(encoding))
    config = read_vault_config(tmp_path)
    assert (config.reverify_days, config.evidence, config.exclude) == (30, "diff", ("café",))
    assert (config.repo("my_repo").rev, config.warnings) == ("dev", ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("evidence = diff", "line 1"),
        ('evidence = "all"', "one of"),
        ("reverify_days = -1", "whole number"),
        ("repos = 1", "table"),
        pytest.param("x = " + "[" * 5000 + "]" * 5000, "too deeply", id="lists"),
        pytest.param("x = " + "{a = " * 5000 + "1" + "}" * 5000, "too deeply", id="tables"),
        pytest.param("reverify_days" + ".a" * 900 + " = 1", "whole number", id="keys"),
        pytest.param("x = " + "9" * 5000, "too long", id="digits"),
        pytest.param("evidence = 0x" + "f" * 5000, "too long", id="hex"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_remedy(world, text, cause):
    world.vault.write({".stilltrue.toml": text})
    error = world.run("check", exit_code=2).stderr
    assert ".stilltrue.toml" in error
    assert cause in error


def test_an_unknown_setting_is_only_a_warning(world):
    world.vault.write({".stilltrue.toml": "[repos.a]\nbranch = 1"})
    assert "unknown setting `repos.a.branch`" in world.run("check").stderr


def test_where_the_vault_comes_from(tmp_path, home, monkeypatch):
    for name in ("given", "named", "around/.obsidian", "around/deep", "default"):
        (home / name).mkdir(parents=True)
    with pytest.raises(StilltrueError, match="--vault"):
        find_vault()
    machine_config_path().parent.mkdir(parents=True)
    machine_config_path().write_text('vault = "~/default"\nrepos = "$HOME/src"')
    assert (find_vault().name, read_machine_config().repos) == ("default", (home / "src",))
    monkeypatch.chdir(home / "around" / "deep")
    assert find_vault().name == "around"
    monkeypatch.setenv("STILLTRUE_VAULT", str(home / "named"))
    assert (find_vault().name, find_vault(home / "given").name) == ("named", "given")
