import pytest

from tests.obsidian.app import App


@pytest.fixture
def app(world, monkeypatch):
    return App(world.vault.path, monkeypatch)
