import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.review.callouts.callout import callout_key, with_callout, without_callout
from stilltrue.vault.links.outgoing import note_links
from stilltrue.vault.note import parse_note
from tests.review.scene import QUEUE, capped, flag_note, pin_note, reconciled, tick

LINES = st.lists(
    st.sampled_from(["", "Text.", "# Title", "> quote", "```", "- item", "  ", "---", "> [!note] x"])
)


@given(
    LINES, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.lists(st.sampled_from(["a", "", "```", "- b"]))
)
def test_a_callout_goes_in_once_and_comes_out_without_a_trace(body, line_end, ended, lines):
    text = line_end.join(["---", "a: 1", "---", *body]) + line_end * ended
    marked = with_callout(text, lines, "k1")
    assert callout_key(marked) == "k1"
    assert with_callout(marked, lines, "k1") == marked
    assert without_callout(with_callout(marked, ["other"], "k2")) == text


def test_an_example_in_a_code_fence_is_not_ours():
    text = "---\na: 1\n---\n```\n> [!warning|stilltrue] Example\n```\n"
    assert without_callout(text) == text
    assert with_callout(text, ["a"], "k").endswith(text[len("---\na: 1\n---\n") :])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" %%\n", " %%\n> Ask about this.\n"),
        (" %%\n", " %%\nAsk about this.\n"),
        (" %%\n", " %% Ask about this.\n"),
        ("> - `", "> - Ask about this.\n> - `"),
        ("Raise the cap", "Raise the cap. Ask about this."),
        ("no longer be true", "no longer be true Ask about this."),
    ],
)
def test_what_a_person_typed_in_or_under_it_is_kept(world, old, new):
    flag_note(world)
    world.vault.edit("a.md", old, new)
    world.code.commit(capped(900))
    tick(world)
    assert reconciled(world) == "stale"
    assert world.vault.read("a.md").count("Ask about this.") == 1
    tick(world)
    assert reconciled(world) == "active"
    text = world.vault.read("a.md")
    assert text.count("Ask about this.") == 1
    assert "stilltrue" not in text
    assert text.endswith("\n\nText.\n")


def test_it_names_the_commits_that_changed_the_symbol_and_no_others(world):
    pin_note(world)
    world.code.commit({"src/queue.rs": QUEUE.replace("(item)", "(item + 1)")}, "Change push")
    world.code.commit({"src/queue.rs": QUEUE.replace("drain(&mut self", "drain(mut self")}, "Take self")
    world.code.commit({"src/queue.rs": "// Queue.\n" + world.code.read("src/queue.rs")}, "Comment")
    world.run("reconcile")
    text = world.vault.read("a.md")
    assert "`Queue::drain` in `code:src/queue.rs`: signature changed" in text
    assert [subject for subject in ("Change push", "Take self", "Comment") if subject in text] == [
        "Take self"
    ]


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("https://user:secret@github.com/acme/feed.git", "https://github.com/acme/feed/commit/"),
        ("git@github.com-work:acme/feed.git", "https://github.com/acme/feed/commit/"),
        ("ssh://git@gitlab.example.com:2222/a/b/feed", "https://gitlab.example.com/a/b/feed/-/commit/"),
        ("http://user:secret@gitea.lan:3000/acme/feed.git", "http://gitea.lan:3000/acme/feed/commit/"),
        (
            "https://GitLab.example.com:8443/git/a/feed/",
            "https://gitlab.example.com:8443/git/a/feed/-/commit/",
        ),
        ("http://forgejo:3000/acme/feed", "http://forgejo:3000/acme/feed/commit/"),
        ("git@github.com:42/feed.git", "https://github.com/42/feed/commit/"),
        ("ssh://git@altssh.gitlab.com:443/a/feed", "https://gitlab.com/a/feed/-/commit/"),
        ("github:acme/feed", None),
        ("https://user:secret@example.com/acme/feed.git", None),
    ],
)
def test_commits_link_to_a_known_forge_and_never_hold_a_credential(world, remote, link):
    world.code.git("remote", "add", "origin", remote)
    flag_note(world)
    text = world.vault.read("a.md")
    assert f"]({link}{world.code.git('rev-parse', 'HEAD')})" in text if link else "http" not in text
    assert "secret" not in text


def test_text_from_commits_and_code_stays_text(world):
    pin_note(world)
    world.vault.write({".stilltrue.toml": 'evidence = "diff"'})
    code = QUEUE.replace("100", '"\n```\n[[Code]] #tag <b>\n".len()')
    world.code.commit({"src/queue.rs": code}, "![[Embed]] [x](y.md) #tag <img> %% https://u:secret@x.test")
    assert reconciled(world) == "stale"
    text = world.vault.read("a.md")
    assert note_links(parse_note("a.md", text.encode())) == []
    assert r"\!\[\[Embed\]\] \[x\](y.md) \#tag \<img\> \%\% https\://\[masked\]\@x.test" in text
    assert "> ````diff\n" in text


def test_the_evidence_setting_applies_to_callouts_that_exist(world):
    flag_note(world)
    shown = {}
    for level in ("commits", "diff", "none"):
        world.vault.write({".stilltrue.toml": f'evidence = "{level}"'})
        world.run("reconcile")
        shown[level] = [part in world.vault.read("a.md") for part in ("Raise the cap", "min(500)")]
    assert shown == {"commits": [True, False], "diff": [True, True], "none": [False, False]}
