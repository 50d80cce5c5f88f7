"""A failure is dated by the commit that changed the symbol, though most versions are never parsed."""

import pytest

from tests.world import note

CAP = "fn cap() -> u8 {\n    1\n}\n"
TWIN = "#[cfg(test)]\nfn cap() -> u8 {\n    2\n}\n"


def filler(name, value=0):
    return "".join(
        f"\nfn {name}_{number}() -> u8 {{\n    {value * (number == 2)}\n}}\n" for number in range(5)
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ((CAP, ""), (CAP.replace("1", "2"), "")),
        (("", CAP), ("", CAP.replace("1", "2"))),
        ((CAP, ""), (f"#[inline]\n{CAP}", "")),
        (("", CAP), ("", f"#[inline]\n{CAP}")),
        ((CAP, ""), (CAP, TWIN)),
        ((CAP, TWIN), (CAP, "")),
    ],
    ids=["first", "last", "attribute on first", "attribute on last", "twin added", "twin removed"],
)
def test_the_commit_that_changed_it_is_named_and_stamped(world, old, new):
    def commit(ends, elsewhere, message):
        world.code.commit({"a.rs": f"{ends[0]}{filler('other', elsewhere)}\n{ends[1]}"}, message)
        return world.code.git("rev-parse", "HEAD")

    commit(old, 0, "Begin")
    world.vault.commit({"Cap.md": note("a.rs::cap")})
    world.run("reconcile")
    commit(old, 1, "Before it")
    changing = commit(new, 1, "The change")
    commit(new, 2, "After it")
    world.run("reconcile")
    text = world.vault.read("Cap.md")
    assert [subject for subject in ("Before it", "The change", "After it") if subject in text] == [
        "The change"
    ]
    assert world.vault.properties("Cap.md")["code_refs"][0]["seen"].endswith(changing[:12])


@pytest.mark.parametrize(
    ("header", "footer", "later"),
    [("impl Ring {", "}", CAP), ("/* impl Queue {", "} */", CAP.replace("1", "2"))],
    ids=["owner renamed", "commented out, and then edited"],
)
def test_the_commit_that_took_it_from_its_owner_is_named(world, header, footer, later):
    def commit(header, method, footer, message):
        world.code.commit({"a.rs": f"{header}{filler('one')}\n{method}{filler('other')}{footer}\n"}, message)

    commit("impl Queue {", CAP, "}", "Begin")
    world.vault.commit({"Cap.md": note("a.rs::Queue::cap")})
    world.run("reconcile")
    commit(header, CAP, footer, "The change")
    commit(header, later, f"{footer} // end", "After it")
    world.run("reconcile")
    text = world.vault.read("Cap.md")
    assert "The change" in text and "After it" not in text
