"""Credentials planted in the code, and notes that git ignores, reach no output."""

import json
import re

import pytest

from tests.claude.claude_code import context, edit, warm
from tests.mcp.test_server import serving
from tests.prose.story import doubts, tell
from tests.world import Folder, note

SETTINGS = """\
\"\"\"Connects with `mysql -pPlanted{0}doc`.\"\"\"

DB_PASSWORD = "Planted{0}constant"
MAX_TOKENS = 409{1}


def connect(url="redis://:Planted{0}default@cache", password="Planted{0}parameter"{2}):
    return url, password


def start():
    return connect("postgres://app:Planted{0}call@db")
"""
NOTES = {
    ".stilltrue.toml": 'evidence = "diff"\n',
    "Anchored.md": note("settings.py::DB_PASSWORD", "settings.py::start", "settings.py", "app.yaml::db"),
    "Prose.md": note(
        repo="code",
        body='`DB_PASSWORD` is "changeme". `MAX_TOKENS` is 4096.\n\n'
        "Call `connect(url, password)` of `settings.py` first.\n",
    ),
    "Own.md": note("settings.py::start", body="Before `start`, run `curl -u me:OwnWord9 localhost`.\n"),
}


def test_a_list_of_credentials_is_only_said_to_have_changed(world):
    code = 'API_KEYS = ["alpha", "bravo", "{}"]\nSTATES = ["open", "shut", "{}"]\n'
    text = "`API_KEYS` has `alpha`, `bravo` and `delta`.\n\n`STATES` has `open`, `shut` and `ajar`.\n"
    before, after = ({"keys.py": code.format(*each)} for each in (("delta", "ajar"), ("planted", "stuck")))
    tell(world, before, note(repo="code", body=text), after)
    keys, states = doubts(world)
    assert keys["firm"]
    assert "planted" not in json.dumps(keys)
    assert "stuck" in states["now"]


@pytest.mark.long
def test_no_credential_gets_out(world):
    old = SETTINGS.format("Old", 6, "").replace("PlantedOldconstant", "changeme")
    world.code.commit({"settings.py": old, "app.yaml": "db:\n  password: PlantedOld\n"}, day="2025-01-01")
    world.vault.commit(NOTES, day="2025-01-10")
    world.run("reconcile")
    new = {"settings.py": SETTINGS.format("New", 7, ", *, pool"), "app.yaml": "db:\n  password: PlantedNew\n"}
    world.code.commit(new, "Use DB_PASSWORD=PlantedSubject", day="2025-03-01")

    out = {}
    commands = ["check", "audit --touched", "status", "diff Anchored", "diff Prose", "history Anchored"]
    commands += [
        "impact HEAD~1..HEAD --repo code",
        "code callers connect --repo code",
        "code tour --repo code",
    ]
    world.run("reconcile")
    for command in [*commands, "queue"]:
        for form in ([], ["--json"]):
            result = world.run(*command.split(), *form, exit_code=None)
            assert result.exit_code in (0, 1), result.output
            out[" ".join([command, *form])] = result.output
    for command in ("check", "audit", "impact HEAD~1..HEAD --repo code"):
        out[f"{command} --github"] = world.run(*command.split(), "--github", exit_code=None).output
    world.run("report", "-o", str(world.path / "report.html"))
    out["report"] = (world.path / "report.html").read_text()
    out["notes and their commits"] = world.vault.git("log", "-p")
    with serving(world.path, world.code.path) as agent:
        for tool, arguments in [
            ("diff", {"note": "Anchored"}),
            ("diff", {"note": "Prose"}),
            ("audit", {}),
            ("queue", {}),
            ("code_symbol", {"question": "callers", "name": "connect"}),
        ]:
            out[f"{tool} {arguments}"] = json.dumps(agent.ask(tool, **arguments))
    warm(world)
    out["briefing"] = context(world, "session-start")
    out["edit"] = edit(world, "PlantedNewconstant", "PlantedEdit", "settings.py")

    assert all(out.values())
    assert {(way, word) for way, text in out.items() for word in re.findall(r"Planted\w*", text)} == set()
    assert [way for way in ("report", "check --github", "audit --github") if "OwnWord9" in out[way]] == []
    for way in ("diff Anchored", "report", "notes and their commits"):
        assert "DB_PASSWORD = [masked, changed]" in out[way]
        assert "MAX_TOKENS = 4097" in out[way]


def test_no_value_of_a_file_of_secrets_is_told_or_offered_as_a_fix(world):
    def secrets(word):
        return {"secrets.yaml": f"admin_login: {word}\n", "conf/secrets.toml": f'stripe_live = "{word}"\n'}

    world.code.commit(secrets("changeme"), day="2025-01-01")
    text = '`admin_login` is `changeme`.\n\n`stripe_live` in `conf/secrets.toml` is "changeme".\n'
    world.vault.commit({"a.md": note(repo="code", body=text)}, day="2025-01-10")
    world.code.commit(secrets("planted"), day="2025-03-01")
    commands = ["audit --json", "impact HEAD~1..HEAD --repo code", "migrate prose --likely"]
    out = [world.run(*command.split(), exit_code=None).output for command in commands]
    assert [each.count("may be a credential") for each in out] == [2, 2, 0]
    assert "planted" not in "".join(out)


def test_a_value_that_moved_into_a_file_of_secrets_is_not_told(world):
    world.code.commit({"config.yaml": "admin_login: changeme\nport: 1\n"}, day="2025-01-01")
    text = "In `config.yaml`, `admin_login` is `changeme`.\n"
    world.vault.commit({"a.md": note(repo="code", body=text)}, day="2025-01-10")
    moved = {"config.yaml": "port: 1\n", "secrets.yaml": "admin_login: planted\n"}
    world.code.commit(moved, day="2025-03-01")
    out = world.run("audit", "--json", exit_code=None).output
    assert "planted" not in out and "may be a credential" in out


def test_the_marks_hold_nothing_to_test_a_guess_against(world):
    source = 'DB_PASSWORD = "{0}"\n\n\ndef connect(host{1}, password="{0}"):\n    return host\n'
    world.code.commit({"s.py": source.format("changeme", "")}, day="2025-01-01")
    text = '`DB_PASSWORD` is "changeme".\n\nCall `connect(host, password)` first.\n'
    keys = []
    for name, password in (("a.md", "hunter2"), ("b.md", "letmein")):
        world.vault.commit({name: text}, day="2025-01-10")
        world.code.commit({"s.py": source.format(password, ", port")}, day="2025-03-01")
        world.run("reconcile")
        keys.append(re.findall(r"\w{8}\.\w{4}", world.vault.properties(name)["stale_report"]))
    assert len(keys[0]) == 2 and keys[0] == keys[1]


@pytest.mark.parametrize("folder", ["Acme", "shared/Acme"])
def test_a_note_that_git_ignores_is_not_in_the_report(world, folder):
    world.code.commit(
        {"q.py": "def drain_all():\n    pass\n\n\ndef acme_only():\n    pass\n"}, day="2025-01-01"
    )
    shared = Folder(world.vault.path / "shared").init()
    shared.commit({".gitignore": "Acme/\n", "Team.md": "Text.\n"})
    public = note("q.py::drain_all", body="See [[Leaving]].\n")
    world.vault.commit({".gitignore": "/Acme/\n", "Queue.md": public}, day="2025-01-10")
    private = note("q.py::acme_only", status="stale", project="Acme", body="Acme calls `drain_all`.\n")
    world.vault.write({f"{folder}/Leaving.md": private})
    assert "Leaving" in world.run("search", "Acme").output

    result = world.run("report", "-o", str(world.path / "report.html"))
    page = (world.path / "report.html").read_text().lower()
    assert "2 notes, 0 stale" in result.output
    assert "leaves out 1 note" in result.output
    assert [word for word in ("queue.md", "team.md", "acme", "leaving.md") if word in page] == [
        "queue.md",
        "team.md",
    ]
    assert "Leaving" in world.run("search", "Acme").output
