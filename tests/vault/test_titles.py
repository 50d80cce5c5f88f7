import pytest

from stilltrue.vault.titles import Vocabulary, read_title


def are_same(*texts):
    titles = [read_title(text) for text in texts]
    return len(set(map(Vocabulary(titles).key, titles))) == 1


@pytest.mark.parametrize(
    "titles",
    [
        ("Cap each drain at 100 items", "cap-every-drain-at-100-items"),
        ("Backpressure design", "Backprassure design"),
        ("Retry policy", "Policies for retries"),
        ("Backpressure design", "Backpresure design", "Backpressure desgin"),
        ("Caf\u00e9 menu", "Cafe\u0301 menu"),
        (
            "Queue",
            "Queue (2026-09-07)",
            "20260907 Queue",
            "Queue, Sep 7, 2026",
            "Queue v2 FINAL",
            "Queue (1)",
        ),
    ],
)
def test_the_same(titles):
    assert are_same(*titles)


@pytest.mark.parametrize(
    "titles",
    [
        ("Convert JSON to YAML", "Convert YAML to JSON"),
        ("Phase 1 step 2", "Phase 2 step 1"),
        ("Ticket 100041", "Ticket 100042"),
        ("Plan", "Plan A"),
        ("Sync client", "Async client"),
        ("Frame encoding", "Frame decoding"),
        ("Batching writes", "Patching writes"),
        ("Use Redis", "Do not use Redis"),
        ("C bindings", "C++ bindings"),
        ("Queue::new", "Queue"),
        ("Serve HTTP", "Serve HTTPS"),
        ("Reader design", "Render design"),
        ("Frame encoder", "Frame encoded"),
        ("Market 2026", "Marketing 2026"),
    ],
)
def test_different(titles):
    assert not are_same(*titles)
