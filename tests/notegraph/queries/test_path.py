from tests.world import note


def way(world, start, end):
    return [node["id"] for node in world.json("path", start, end, exit_code=0)["nodes"]]


def test_from_a_decision_to_its_function(shop):
    shop.vault.write(
        {"Why.md": note(type="decision"), "How.md": note("src/queue.rs::lonely", implements="Why")}
    )
    assert shop.run("path", "Why", "lonely").stdout.splitlines() == [
        "Why.md [active]",
        "  <-implements- How.md [active]",
        "  -anchors-> code:src/queue.rs::lonely",
    ]


def test_to_a_function_that_no_note_anchors(shop):
    assert way(shop, "Folder", "other") == ["Folder.md", "code:src", "code:src/other.rs::other"]


def test_typed_relations_beat_a_detour_through_an_index_note(shop):
    shop.vault.write({"Home.md": note(type="index", body="[[Pager]] [[Runtime]] [[Alone]]")})
    assert way(shop, "Pager", "Runtime") == ["Pager.md", "Runbook.md", "Cap.md", "Runtime.md"]
    assert way(shop, "Pager", "Alone") == ["Pager.md", "Home.md", "Alone.md"]


def test_no_way_and_no_distance(shop):
    assert shop.json("path", "Cap", "Alone", exit_code=0)["found"] is False
    assert "Nothing leads" in shop.run("path", "Alone", "Cap").stdout
    assert way(shop, "Cap", "Cap") == ["Cap.md"]


def test_cap(shop):
    found = shop.json("path", "Pager", "drain", "--limit", "1")
    assert (found["found"], len(found["edges"]), found["omitted"]) == (True, 1, 2)
