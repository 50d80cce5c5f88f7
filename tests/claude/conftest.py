import pytest

from stilltrue.authoring import unknown
from stilltrue.claude import after_edit, watchlist, written
from stilltrue.vault import storage


@pytest.fixture(autouse=True)
def warmers(monkeypatch):
    """The warmers that a hook asks for. None starts, so a test says when the cache is warm."""
    asked = []
    monkeypatch.setattr(watchlist, "start_detached", lambda *words: asked.append(words))
    monkeypatch.setattr(storage, "SETTLING_NS", 0)  # as if the notes had been written a while ago
    return asked


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine must not change an answer."""
    monkeypatch.setattr(after_edit, "_PATIENCE_SECONDS", 60)
    monkeypatch.setattr(unknown, "_PATIENCE_SECONDS", 60)
    monkeypatch.setattr(written, "_GIT_SECONDS", 60)
