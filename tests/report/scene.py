"""A small vault in which every text that can be is markup, and the data of its page."""

import json
import re

from tests.world import note

MARKUP = "</script><img src=x onerror=alert(1)><!--$title"
ODD_NOTE = 'projects/shop/<b>R&D #1? "é".md'

_QUEUE = """\
pub fn drain_all() -> &'static str {
    "before"
}

pub fn push_one() -> u32 {
    1
}
"""


def build(world):
    """Drain is stale, Push is doubted, and Prices and the odd note are unwatched."""
    world.code.commit({"src/queue.rs": _QUEUE}, day="2025-01-01")
    world.code.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/code.git")
    notes = {
        ".stilltrue.toml": "prose = false\n",  # so that Push is not marked
        "projects/feed/Drain.md": note(
            "src/queue.rs::drain_all", body="Intro.\n\nEach tick `drain_all` says before. See [[Push]].\n"
        ),
        "projects/feed/Push.md": "We call `push_one` for <i>each</i> & all.\n",
        "projects/shop/Prices.md": note(depends_on='"[[Drain]]"'),
        ODD_NOTE: note(title=json.dumps(MARKUP)),
    }
    world.vault.commit(notes, day="2025-01-02")
    world.run("reconcile")
    changed = _QUEUE.partition("\n\n")[0].replace("before", f"in the diff {MARKUP}")
    world.code.commit({"src/queue.rs": changed}, f"In the subject {MARKUP}", day="2025-02-01")
    world.run("reconcile")
    return world


def write(world, *flags):
    file = world.path / "out" / "report.html"
    world.run("report", "--output", str(file), *flags)
    return file


def data_of(file, name):
    return json.loads(re.search(rf'id="{name}-data">(.*?)</script>', file.read_text())[1])
