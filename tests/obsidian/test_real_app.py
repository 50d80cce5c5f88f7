"""Against the running app. They only read.

STILLTRUE_REAL_VAULT=~/Notes pytest -m real_obsidian
"""

import os
from pathlib import Path

import pytest

from stilltrue.cache import Cache
from stilltrue.hygiene.compare import compare_backends
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.connection import connect
from stilltrue.obsidian.replies import ObsidianError
from stilltrue.paths import composed
from stilltrue.vault.vault import Vault

pytestmark = pytest.mark.real_obsidian

# Read before each test is given a HOME of its own.
ROOT = os.environ.get("STILLTRUE_REAL_VAULT")
USERS_OWN = {name: value for name, value in os.environ.items() if name == "HOME" or name.startswith("XDG_")}


@pytest.fixture
def vault(monkeypatch):
    assert ROOT, "Set STILLTRUE_REAL_VAULT to a vault that is open in Obsidian."
    for name, value in USERS_OWN.items():
        monkeypatch.setenv(name, value)
    return Vault(Path(ROOT).expanduser().resolve(), Cache())


@pytest.fixture
def client(vault):
    return connect(vault.root, "obsidian").client


def test_auto_finds_the_app(vault):
    backend = connect(vault.root)
    assert (backend.name, backend.warnings) == ("obsidian", [])


def test_the_backends_agree(vault, client):
    assert compare_backends(vault, client) == []


def test_links_and_backlinks_agree(vault, client):
    survey = VaultLinks(vault)
    for path in survey.notes[:: max(1, len(survey.notes) // 20)]:
        opened = set(map(composed, survey.sheets[path].opens))
        sources = {composed(source) for source, sheet in survey.sheets.items() if path in sheet.opens}
        assert set(client.links(composed(path))[0]) == opened
        assert set(client.backlinks(composed(path))) == sources


def test_a_missing_file_is_an_error(client):
    with pytest.raises(ObsidianError, match="not found"):
        client.links("No note has this name 7f3a.md")
