"""Tables on a narrow terminal."""

import pytest
from rich.cells import cell_len

from stilltrue.cli.output import print_table

PATH = "projects/market-feed/decisions/nvidia-onnx-transcription.md"


@pytest.fixture(autouse=True)
def terminal(monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "unknown", "COLUMNS": "80", "LINES": "24"}.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("command", ["queue", "search capped", "history nvidia-onnx-transcription"])
def test_a_path_stays_whole_at_80_columns(world, command):
    world.vault.commit(
        {PATH: "---\nstatus: stale\n---\n# Limits\n\nThe drain is capped, so that no turn is long.\n"}
    )
    assert PATH in world.run(*command.split()).stdout


@pytest.mark.parametrize(("width", "has_columns"), [(40, False), (65, False), (70, True), (200, True)])
def test_every_word_is_shown_whole_within_the_width(width, has_columns, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    rows = [
        (
            "notes/日本語 の note.md",
            "stale",
            "It calls src/run/flows/url/slides-output.ts once for each slide.",
        ),
        ("b.md", "", "Short."),
    ]
    print_table(("Note", "Status", "Text"), rows)
    shown = capsys.readouterr().out
    assert ("Status" in shown) == has_columns
    assert rows[0][0] in shown and {*" ".join(rows[0] + rows[1]).split()} <= {*shown.split()}
    assert max(map(cell_len, shown.splitlines())) <= width
