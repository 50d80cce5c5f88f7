import pytest

from tests.world import note

CODE = "def fetch(url, retries=3):\n    return send(url, BATCH_SIZE)\n"
BODY = "`fetch` sends `BATCH_SIZE` at once.\n\nIt is quick.\n"


def start(world, **anchor):
    world.code.commit({"q.py": CODE}, day="2025-01-01")
    text = note({"path": "q.py", "symbol": "fetch", **anchor}, body=BODY, verified="2025-01-02")
    world.vault.commit({"Note.md": text}, day="2025-01-02")


def change(world, old, new):
    world.code.edit("q.py", old, new)
    world.code.commit()
    world.run("reconcile", exit_code=None)
    return world.vault.properties("Note.md")


def test_a_change_with_no_proof_neither_flags_nor_verifies(world):
    start(world, watch="claims")
    properties = change(world, "return send", "return post")
    assert (properties["status"], str(properties["verified"])) == ("active", "2025-01-02")
    contents = world.vault.contents()
    world.run("reconcile")
    assert world.vault.contents() == contents


def test_what_is_quoted_without_backticks_is_proof_too(world):
    start(world, watch="claims")
    world.vault.edit("Note.md", "`BATCH_SIZE`", "BATCH_SIZE")
    assert change(world, "BATCH_SIZE", "1")["status"] == "stale"


def test_proof_flags_and_correcting_the_sentence_clears(world):
    start(world, watch="claims")
    assert change(world, "BATCH_SIZE", "PAGE_SIZE")["stale_reason"] == "code_changed"
    world.vault.edit("Note.md", "sends `BATCH_SIZE`", "sends `PAGE_SIZE`")
    world.vault.commit()
    world.run("reconcile")
    assert world.vault.properties("Note.md")["status"] == "active"
    assert change(world, "PAGE_SIZE", "1")["status"] == "stale"


@pytest.mark.parametrize(("anchor", "status"), [({}, "active"), ({"watch": "body"}, "stale")])
def test_the_setting_is_for_anchors_that_have_no_watch(world, anchor, status):
    world.vault.write({".stilltrue.toml": 'watch = "claims"\n'})
    start(world, **anchor)
    properties = change(world, "return send", "return post")
    assert (properties["status"], properties["code_refs"][0].get("watch")) == (status, anchor.get("watch"))


@pytest.mark.parametrize(("anchor", "settings"), [({"watch": "claims"}, ""), ({}, 'watch = "claims"\n')])
def test_impact_asks_for_proof_too(world, anchor, settings):
    world.vault.write({".stilltrue.toml": settings})
    start(world, **anchor)
    world.run("reconcile")
    world.code.edit("q.py", "return send", "return post")
    assert world.json("impact", "--repo", "code")["needs_review"] == 0
    world.code.edit("q.py", "BATCH_SIZE", "1")
    assert world.json("impact", "--repo", "code")["needs_review"] == 1
