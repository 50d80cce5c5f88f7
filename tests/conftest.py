import compileall
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import stilltrue
from tests.world import World

pytest_plugins = ["tests.notegraph.shop", "tests.obsidian.fixture"]

# STILLTRUE_THOROUGH=1 is the long mode of the property, fuzz, kill and race tests.
THOROUGH = bool(os.environ.get("STILLTRUE_THOROUGH"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=3000 if THOROUGH else 100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Compile the source once. Where bytecode is switched off, each process that a test starts would."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has its own HOME with a git identity, and inherits no setting of this machine."""
    return _enter_home(tmp_path_factory.mktemp("home"), monkeypatch)


@pytest.fixture(scope="module")
def module_world(tmp_path_factory):
    """A world that the tests of one file share, in a HOME of its own."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        _enter_home(tmp_path_factory.mktemp("home"), monkeypatch)
        yield World(tmp_path_factory.mktemp("world"))


def _enter_home(home, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "STILLTRUE_", "CLAUDE_", "GITHUB_")) or name.endswith("_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(home)
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    return home


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)
