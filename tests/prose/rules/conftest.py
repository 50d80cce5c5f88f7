import pytest

from stilltrue.prose import engine


@pytest.fixture
def rules_own_word(monkeypatch):
    """A doubt is as firm as its rule's proof, also if its kind or form has not earned that in a sample."""
    monkeypatch.setattr(engine, "NOT_FIRM", frozenset())
