import pytest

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

pub fn lonely() {}
"""


@pytest.fixture
def shop(world):
    """A small vault about one Rust file."""
    world.code.commit({"src/queue.rs": QUEUE, "src/other.rs": "pub fn other() {}\n", "README.md": "Hi\n"})
    world.vault.write(
        {
            "Cap.md": note(
                "src/queue.rs::crate::queue::Queue::drain",
                type="decision",
                supersedes='"[[Middle]]"',
                body="See [[Runtime]] and [[Type]].\n\n## Relations\n- depends_on [[Runtime]]\n",
            ),
            "Middle.md": note(status="superseded"),
            "Old.md": note("src/queue.rs::drain()", status="superseded", superseded_by='"[[Middle]]"'),
            "Runtime.md": note(status="stale", body="## Related\n- [[Far]]\n"),
            "Far.md": note(parent='"[[Type]]"'),
            "Type.md": note("src/queue.rs::Queue"),
            "File.md": note("src/queue.rs"),
            "Folder.md": note("src"),
            "Push.md": note({"path": "src/queue.rs", "symbol": "Queue.push", "watch": "signature"}),
            "Runbook.md": note(body="- depends_on [[Cap]]\n"),
            "Pager.md": note(body="- depends_on [[Runbook]]\n"),
            "Alone.md": "Nothing.\n",
            "Vault hygiene.md": "[[Cap]] [[Alone]]\n",
            "Templates/Decision.md": note("src/queue.rs::drain", body="[[Cap]]\n"),
        }
    )
    return world
