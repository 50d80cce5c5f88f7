import pytest

from stilltrue.cache import Cache
from stilltrue.prose.text.records import is_record
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault


@pytest.mark.parametrize(
    ("path", "properties", "expected"),
    [
        ("Job queue.md", "", False),
        ("Log rotation.md", "", False),
        ("projects/audit/Storage.md", "", False),
        ("adr/2025-01-02 Use SQLite.md", "", False),
        ("ADR-012 Use SQLite.md", "", False),
        ("Error 404.md", "", False),
        ("audit/Storage.md", "project: audit", False),
        ("SHA-256 digests.md", "", False),
        ("2025-01-02 Queue.md", "", True),
        ("Queue.md", "type: report", True),
        ("Backup/Queue.md", "", True),
        ("Backup.md", "", False),
        ("Queue.md", "type: source", True),
        ("task-8-queue.md", "", True),
        ("Task queue.md", "", False),
        ("Queue.md", "status: done", True),
        ("03 Plans/Queue.md", "", True),
        ("projects/feed/Reviews/Queue.md", "", True),
        ("Berichte/Warteschlange.md", "", True),
        ("회의록/큐.md", "", True),
        ("FEED-123 queue.md", "", True),
        ("QUEUE_MIGRATION_PLAN.md", "", True),
        ("Handover.md", "", True),
        ("plans/2025-01-02 Queue.md", "type: architecture", False),
        ("plans/Queue.md", "record: false", False),
        ("Queue.md", "type: decision\nrecord: true", True),
        ("Scratch/Queue.md", "type: reference", True),
        ("Scratch/Queue.md", "record: false", False),
        ("Queue.md", "status: superseded\nrecord: false", True),
    ],
)
def test_what_is_a_record(tmp_path, path, properties, expected):
    (tmp_path / ".stilltrue.toml").write_text('records = ["Scratch/"]\n')
    note = parse_note(path, f"---\n{properties}\n---\nText.\n".encode())
    assert is_record(note, Vault(tmp_path, Cache())) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("# Queue: Implementation Plan\r\n", True), ("# Queue\n\n# Implementation plan\n", False)],
)
def test_a_plan_is_known_by_its_title_too(tmp_path, text, expected):
    assert is_record(parse_note("Queue.md", text.encode()), Vault(tmp_path, Cache())) == expected
