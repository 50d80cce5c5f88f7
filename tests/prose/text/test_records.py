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
        ("bug-fixes/Queue.md", "", True),
        ("Queue.md", "status: resolved", True),
        ("solutions/logic/Queue.md", "date: 2025-01-02", True),
        ("Solutions/Queue.md", "", False),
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
    [
        ("# Queue: Implementation Plan\r\n", True),
        ("# Queue\n\n# Implementation plan\n", False),
        ("# Bug Fix: the queue stalls\n", True),
        ("# Queue stall fix\n", True),
        ("# Queue prefix\n", False),
        ("# Fix a stalled queue\n", False),
        ("# Queue\n\n**Status**: ✅ Completed\n", True),
        ("# Queue\r\n\r\n## Summary\r\n\r\nIt drains.\r\n\r\n- **Status:** FIXED\r\n", True),
        ("# Queue\n\n**Status**: Complete\n**Last updated**: 2025-01-02\n", False),
        ("# Queue\n\n**Status**: Superseded\n**Last updated**: 2025-01-02\n", True),
        ("# Queue\n\n**Status**: Not complete\n", False),
        ("# Queue\n\n**Status**: Implemented\n**Date**: 2025-01-02\n", False),
        ("# Queue\n\n**Date**: 2025-01-02\n**Issue**: it stalls\n", True),
        ("# Queue\n\n## Draining\n\nText.\n\n## Retries\n\nStatus: done\n", False),
        ("# Queue\n\n```yaml\nstatus: done\n```\n", False),
        ("# Queue\n\n> **Archived.** See [[Bus]].\n", True),
        ("# Queue\n\n> [!warning] This page is now obsolete.\n", True),
        ("# Queue\n\n> **Historical design document**\n", True),
        ("# Queue\n\n> Historical note: it was a list.\n", False),
        ("# Queue\n\nArchived jobs stay for a day.\n", False),
    ],
)
def test_a_record_is_known_by_its_first_lines_too(tmp_path, text, expected):
    assert is_record(parse_note("Queue.md", text.encode()), Vault(tmp_path, Cache())) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Queue stall fix\n\n**Status**: Done\n", False),
        ("# Use a queue\n\n## Status\n\nAccepted. Supersedes ADR 2.\n", False),
        ("# Use a queue\n\n## Status\n\nSuperseded by ADR 9.\n", True),
        ("# Use a queue\n\n- **Status:** Deprecated\n", True),
    ],
)
def test_an_adr_lives_until_it_is_retired(tmp_path, text, expected):
    assert is_record(parse_note("adr/Queue.md", text.encode()), Vault(tmp_path, Cache())) == expected


def test_a_marked_note_that_comes_to_open_as_a_record_is_released(world):
    world.code.commit({"q.py": "def drain_all():\n    return 1\n"}, day="2025-01-01")
    text = "# Queue\n\nStatus: open\n\nWe call `drain_all()`.\n"
    world.vault.commit({"Queue.md": text, ".stilltrue.toml": "prose = true\n"}, day="2025-01-02")
    world.code.commit({"q.py": "LIMIT = 1\n"}, day="2025-02-01")
    world.run("reconcile")
    assert world.vault.properties("Queue.md")["status"] == "stale"
    world.vault.edit("Queue.md", "Status: open", "Status: done")
    world.run("reconcile")
    assert world.vault.read("Queue.md") == text.replace("open", "done")
