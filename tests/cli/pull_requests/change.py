"""A repo with notes, and a change that makes some of their sentences false."""

from tests.world import Folder, note

CODE = """\
const MAX_RETRIES: u32 = 3;

pub fn drain_all(limit: usize) -> usize {
    limit.min(100)
}

pub fn flush_now() {}
"""
CHANGED = CODE.replace("= 3", "= 10").replace("100", "200").replace("pub fn flush_now() {}\n", "")
NOTES = {
    "Retry é.md": "It retries `MAX_RETRIES` (3) times.\n",
    "Flush.md": "Call `flush_now` last.\n",
    "Cap.md": note("src/queue.rs::drain_all"),
    "Runbook.md": "- depends_on [[Cap]]\n",
}


def write_notes(world, notes=NOTES):
    """The vault is the repo's `docs`."""
    world.vault = Folder(world.code.path / "docs")
    world.code.commit({"src/queue.rs": CODE}, day="2025-01-01")
    world.vault.commit(notes, day="2025-01-05")


def change_code(world):
    world.code.commit({"src/queue.rs": CHANGED}, "Retry {more}", day="2025-03-01")
