import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.cache import Cache
from stilltrue.index.notes import open_index
from stilltrue.search.query import search
from stilltrue.vault.vault import Vault
from tests.world import note


def paths(world, *args):
    return [found["path"] for found in world.json("search", *args, exit_code=0)["notes"]]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("`drainQueue()`", "drain_queue"),
        ("drain_queue", "drainQueue"),
        ("the HTTPServer", "http server"),
        ("a WebSocket", "websocket"),
        ("a websocket", "WebSocket"),
        ("Queue::drain", "Queue.drain"),
        ("two URLs", "url"),
        ("draining queues", "drain queue"),
        ("Café Łódź Straße", "cafe lodz strasse"),
        ("cafe\u0301", "CAFÉ"),
        ("очередь", "ОЧЕРЕДЬ"),
        ("消息队列的上限是一百", "队列"),
        ("キューを空にする", "キュー"),
        ("대기열을 비운다", "대기열"),
        ("हिन्दी पाठ", "हिन्दी"),
        ("שָׁלוֹם", "שלום"),
        ("שלום", "שָׁלוֹם"),
        ("ٱلرَّحْمَٰنِ", "الرحمن"),
        ("كتـــاب", "كِتَاب"),
        ("see § 12", "§"),
        ("shipped ✔\ufe0f", "✔"),
        ("a => b", "=>"),
        ("built as C++17", "c++"),
        ("this AND that", 'AND "this'),
    ],
)
def test_finds(world, text, wanted):
    world.vault.write({"Hit.md": text + "\n", "Miss.md": "列队 nothing else\n"})
    found = world.json("search", wanted)
    assert (found["matched"], [(hit["path"], hit["snippet"]) for hit in found["notes"]]) == (
        "all",
        [("Hit.md", text)],
    )


def test_titles_come_first_and_retired_notes_last(world):
    world.vault.write(
        {
            "Body.md": "backoff " * 30,
            "Why the backoff doubles.md": "filler " * 300,
            "x.md": note(title="Backoff", body="filler " * 900),
            "Backoff.md": note(status="superseded", superseded_by='"[[x]]"', body="backoff"),
        }
    )
    notes = world.json("search", "backoff")["notes"]
    assert [each["path"] for each in notes] == ["x.md", "Why the backoff doubles.md", "Body.md", "Backoff.md"]
    assert (notes[-1]["status"], notes[-1]["successor"]) == ("superseded", "x.md")


def test_looser_matches_come_only_when_there_is_no_better(world):
    world.vault.write({"A.md": "cat food", "B.md": "food category"})
    assert paths(world, "cat") == ["A.md"]
    assert paths(world, '"food cat"') == ["B.md"]
    assert (paths(world, "categ"), world.json("search", "categ")["matched"]) == (["B.md"], "prefix")
    assert (paths(world, "cat zebra"), world.json("search", "cat zebra")["matched"]) == (["A.md"], "any")
    assert paths(world, "zebra") == paths(world, "?!") == []


def test_signs_tell_names_apart(world):
    texts = {
        "Plain": "Plan C: in C.",
        "Plus": "In C++, count++.",
        "Sharp": "In C#.",
        "Link": "[[Plan C#Why]]",
    }
    world.vault.write({f"{name}.md": text for name, text in texts.items()})
    assert (paths(world, "C++"), paths(world, "c#"), paths(world, "count")) == (
        ["Plus.md"],
        ["Sharp.md"],
        ["Plus.md"],
    )
    assert paths(world, "C") == ["Plain.md", "Link.md"]
    world.vault.write(
        {"§ Rules.md": "Ship it.", "Law.md": "See § 2.", "Ship.md": "Ship it.", "Z.md": "✅ ship"}
    )
    assert paths(world, "§") == ["§ Rules.md", "Law.md"]
    assert paths(world, "✅ ship")[:2] == ["Ship.md", "Z.md"]


@pytest.fixture
def handbook(world):
    world.vault.write({f"Other {number}.md": f"Subject {number}." for number in range(8)})
    world.vault.write(
        {
            "Reconnect.md": "# Reconnect\n\nA socket drops.\n\n## Waiting\n\nThe delay doubles.\n\n"
            "## Giving up\n\nWe stop after nine failed attempts.\n",
            "Minutes.md": "When do we meet? The attempts at a date failed. "
            + "Talk. " * 200
            + "Stop, after lunch.",
            "State of the queue.md": "Long.",
            "Errors.md": "It prints: failed to open the socket.",
        }
    )
    return world


def test_a_question_need_not_have_every_word(handbook):
    found = handbook.json("search", "when do we stop after failed attempts")
    assert ([hit["path"] for hit in found["notes"]], found["matched"]) == (
        ["Reconnect.md", "Errors.md", "Minutes.md"],  # minutes are a record
        "any",
    )
    assert paths(handbook, "what's the delay?") == ["Reconnect.md"]
    assert paths(handbook, 'what if a "socket drops" or attempts fail') == ["Reconnect.md"]


def test_a_title_or_a_sentence_of_the_vault_is_no_question(handbook):
    assert paths(handbook, "state of the queue") == ["State of the queue.md"]
    assert paths(handbook, "failed to open the socket") == ["Errors.md"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("why is a drain capped", "adr/Bounded work.md"),
        ("drain capped", "adr/Bounded work.md"),
        ("the plan for a capped drain", "plans/Drain.md"),
        ("capped drain FEED-12", "plans/Drain.md"),
        ("when is the rollout of the drain", "plans/Drain.md"),
        ("drain", "plans/Drain.md"),
        ("what does a query plan cost", "Query plans.md"),
        ("how was a flush previously limited", "Flush.md"),
        ("how is a flush limited", "adr/Bounded work.md"),
    ],
)
def test_what_is_in_force_comes_first_unless_the_words_ask_otherwise(world, text, first):
    world.vault.write(
        {
            "adr/Bounded work.md": "Each drain is capped, and each flush, so that heartbeats get their turn.",
            "plans/Drain.md": "FEED-12: the plan has each drain capped. The rollout is on Monday.",
            "Query plans.md": "The cost is shown.",
            "plans/Tuning.md": "Cut the query plan cost.",
            "Flush.md": note(status="superseded", body="A flush is limited by time."),
        }
    )
    best = world.json("search", text)["notes"][0]
    assert (best["path"], best["record"]) == (first, first in ("plans/Drain.md", "Flush.md"))


def test_a_retired_answer_is_not_pushed_off_the_list(world):
    world.vault.write({f"N{number}.md": f"A delay, {number}." for number in range(5)})
    world.vault.write({"Old.md": note(status="superseded", body="The delay doubles.")})
    assert paths(world, "why does a delay double", "--limit", "3") == ["N0.md", "N1.md", "Old.md"]


@pytest.mark.parametrize(
    ("text", "heading", "snippet"),
    [
        ("nine attempts", "Giving up", "We stop after nine failed attempts."),
        ("waiting", "Waiting", "The delay doubles."),
        ("reconnect", "Reconnect", "A socket drops."),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_results_name_the_heading(handbook, text, heading, snippet, saved):
    handbook.vault.write({"Reconnect.md": saved(handbook.vault.read("Reconnect.md")).encode()})
    assert handbook.run("search", text).stdout == f"Reconnect.md\tactive\t{snippet}\t{heading}\n"
    assert handbook.json("search", text)["notes"][0]["heading"] == heading


def test_filters_and_cap(world):
    world.vault.write(
        {
            "A.md": note(project="market-feed", type="decision"),
            "projects/Market Feed/B.md": note(status="stale"),
            "C.md": note(project="other", type="Decision"),
        }
    )
    assert paths(world, "--project", "market_feed") == ["A.md", "projects/Market Feed/B.md"]
    assert sorted(paths(world, "text", "--type", "decision")) == ["A.md", "C.md"]
    assert paths(world, "text", "--status", "Stale") == ["projects/Market Feed/B.md"]
    assert world.json("search", "text", "--limit", "1")["omitted"] == 2
    assert "2 more notes left out" in world.run("search", "text", "--limit", "1").stderr
    assert len(paths(world, "text", "--limit", "0")) == 3


def test_anchors_count_but_not_our_own_words_nor_templates(shop):
    shop.run("reconcile")
    shop.code.edit("src/queue.rs", "100", "200")
    shop.code.commit(message="Zanzibar")
    shop.run("reconcile")
    assert "Zanzibar" in shop.vault.read("Cap.md")
    assert paths(shop, "zanzibar") == []
    assert paths(shop, "drain") == ["Cap.md", "Old.md"]


def test_a_note_that_cannot_be_read_is_still_found(world):
    world.vault.write({"Bad.md": "---\nauthor: @sam\n---\nneedle", "Latin.md": b"needle caf\xe9"})
    assert [each["status"] for each in world.json("search", "needle")["notes"]] == ["unknown", "unknown"]


def test_any_text_is_a_query(world):
    world.vault.write({"A.md": "near and or not"})
    index = open_index(Vault(world.vault.path, Cache()))
    pieces = st.sampled_from([*"\"'*^:(){}+-\0\udc80 ", "NEAR", "AND", "OR", "NOT", "title:", "队", "\u0e31"])

    @given(st.lists(pieces | st.text(max_size=4)).map("".join))
    def holds(text):
        assert {hit.note.path for hit in search(index, text).hits} <= {"A.md"}
        assert search(index, f"near {text}").hits

    holds()


def test_a_project_holds_the_same_notes_as_in_the_queue(world):
    stale = {"status": "stale"}
    world.vault.write(
        {
            "Named.md": note(project="market-feed", **stale),
            "Second.md": note(project="[gateway, market-feed]", **stale),
            "Tagged.md": note(project="gateway", tags="[project/market-feed]", **stale),
            "Market feed/Filed.md": note(**stale),
            "Market feed/Misfiled.md": note(project="gateway", **stale),
            "Drafts/Loose.md": note(**stale),
        }
    )
    wanted = ["Market feed/Filed.md", "Named.md", "Second.md", "Tagged.md"]
    queued = world.json("queue", "--project", "Market_Feed")["notes"]
    assert (
        sorted(paths(world, "--project", "Market_Feed")) == sorted(each["path"] for each in queued) == wanted
    )
    assert paths(world, "--project", "Drafts") == ["Drafts/Loose.md"]


@pytest.mark.parametrize(
    ("flag", "known"), [("--project", "api"), ("--type", "decision"), ("--status", "active")]
)
def test_a_mistyped_filter_is_named_with_the_values_in_use(world, flag, known):
    world.vault.write({"A.md": note(project="api", type="decision")})
    assert world.json("search", flag, "nope")["warnings"] == [
        f"No note has the {flag[2:]} `nope`. In use: {known}."
    ]
    assert world.json("search", "absent", flag, known)["warnings"] == []


def test_a_hidden_comment_is_no_snippet(world):
    world.vault.write({"Drains.md": "%% What forced a choice? %%\n\nThe bell.\n"})
    assert world.json("search", "drains")["notes"][0]["snippet"] == "The bell."


def test_a_question_weighs_the_opening_and_words_that_most_notes_have(world):
    filler = "word " * 100
    world.vault.write({"A.md": f"{filler}heartbeat", "B.md": f"heartbeat {filler}"})
    assert paths(world, "what sends the heartbeat") == ["B.md", "A.md"]
    world.vault.write({"C.md": "bell other", "D.md": "bell queue", "E.md": "queue", "F.md": "queue"})
    world.vault.write({"G.md": "queue", "A.md": "queue"})
    assert paths(world, "when is the queue bell")[:2] == ["D.md", "C.md"]
