import compileall
import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import stilltrue
from tests.copies import MovableWorld
from tests.world import Folder, World, read_files

pytest_plugins = ["tests.notegraph.shop", "tests.obsidian.fixture"]

# STILLTRUE_THOROUGH=1 is the long mode of the property, fuzz, kill and race tests.
THOROUGH = bool(os.environ.get("STILLTRUE_THOROUGH"))

_INHERITED = ("GIT_", "XDG_", "STILLTRUE_", "CLAUDE_", "GITHUB_")
# With `maintenance.auto` on, each commit starts a second process only to learn that `gc.auto` is 0.
_GIT_SETTINGS = (
    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    "[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n"
)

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
    gc.set_threshold(50_000, 20, 20)
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)


def pytest_collection_finish():
    """Spare the garbage collector the thousands of tests and modules, which all live to the end."""
    gc.freeze()


@pytest.fixture(scope="session")
def enter_home(tmp_path_factory):
    """Makes a HOME with a git identity, and enters it with no setting of this machine."""
    homes = tmp_path_factory.mktemp("homes")
    # Git's own template, less the sample hooks, which take longer to copy than the rest of `git init`.
    template = Folder(tmp_path_factory.mktemp("template"))
    template.write({"description": "Unnamed\n", "info/exclude": "# What only this clone ignores.\n"})
    (template.path / "hooks").mkdir()

    def enter(monkeypatch):
        home = Path(tempfile.mkdtemp(dir=homes))  # pytest's `mktemp` lists all earlier folders each time
        for name in list(os.environ):
            if name.startswith(_INHERITED) or name.endswith("_COLOR"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        monkeypatch.chdir(home)
        (home / ".gitconfig").write_text(f"{_GIT_SETTINGS}[init]\ntemplateDir = {template.path}\n")
        return home

    return enter


@pytest.fixture(autouse=True)
def home(enter_home, monkeypatch):
    """Every test has its own HOME."""
    return enter_home(monkeypatch)


@pytest.fixture(scope="module")
def module_world(tmp_path_factory, enter_home):
    """A world that the tests of one file share, in a HOME of its own."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        enter_home(monkeypatch)
        yield World(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def new_files(tmp_path_factory, enter_home):
    """What a world holds before a test has touched it."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        enter_home(monkeypatch)
        return read_files(World(tmp_path_factory.mktemp("new")).path)


@pytest.fixture
def world(tmp_path, new_files):
    world = MovableWorld(tmp_path, tmp_path.with_name("stage"), new_files)
    yield world
    if world.path != tmp_path:
        world.path.rename(tmp_path / "stage")  # where it is kept if the test has failed
