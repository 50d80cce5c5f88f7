"""One Rust file and one note about it, which most of these tests start from."""

from datetime import date, timedelta

from tests.copies import built_once
from tests.world import note

QUEUE = """\
pub struct Queue {
    items: Vec<u32>,
}

impl Queue {
    pub fn drain(&mut self) -> Vec<u32> {
        let count = self.items.len().min(100);
        self.items.drain(..count).collect()
    }

    pub fn push(&mut self, item: u32) {
        self.items.push(item);
    }
}
"""
DRAIN = "src/queue.rs::Queue::drain"
PUSH = "src/queue.rs::Queue::push"


def capped(limit):
    return {"src/queue.rs": QUEUE.replace("100", str(limit))}


def days_ago(days):
    return (date.today() - timedelta(days=days)).isoformat()


@built_once
def pin_note(world, *refs, **properties):
    world.code.commit(capped(100), "Add the queue", day=days_ago(100))
    world.vault.commit({"a.md": note(*(refs or [DRAIN]), **properties)})
    world.run("reconcile")


@built_once
def flag_note(world, *refs, **properties):
    pin_note(world, *refs, **properties)
    world.code.commit(capped(500), "Raise the cap")
    world.run("reconcile")
    assert status(world) == "stale"


def refs(world, *flags):
    return [ref for found in world.json("check", *flags)["notes"] for ref in found["refs"]]


def verdicts(world, *flags):
    return [ref["verdict"] for ref in refs(world, *flags)]


def status(world):
    return world.vault.properties("a.md")["status"]


def anchor(world, index=0):
    return world.vault.properties("a.md")["code_refs"][index]


def tick(world):
    world.vault.edit("a.md", "still_true: false", "still_true: true")


def reconciled(world):
    """Run twice, and return the note's status. The second run must change nothing."""
    world.run("reconcile")
    before = world.vault.contents()
    assert world.json("reconcile")["commit"] is None
    assert world.vault.contents() == before
    return status(world)
