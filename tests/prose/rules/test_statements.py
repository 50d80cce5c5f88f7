import pytest

from stilltrue.cache import Cache
from stilltrue.prose.rules.statements import Tone, stated
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.vault.note import parse_note

LONG = "how long a worker waits for the reply of a peer, before it gives that peer up and asks the next one"


def statements(text):
    note = parse_note("a.md", text.encode())
    mentions = read_mentions([note], Cache())["a.md"]
    own = next(each for each in mentions if each.name == "wait_secs")
    return stated(note.text, own, mentions)


def tone(text):
    said = statements(text)
    return said[30].tone if 30 in said else None


def table(header, row):
    return (
        f"Settings:\n\n| Name | {header} |\n|---|---|---|\n| `other_one` | 1 | 2 |\n| `wait_secs` | {row} |\n"
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "It waits `wait_secs` (30) seconds.",
        "When `wait_secs` (30s) is over, it stops.",
        "It waits 30 s (`wait_secs`).",
        "`wait_secs` is **30**.",
        "> `wait_secs` is\n> currently `30`.",
        "The `wait_secs` setting is set to 30 seconds.",
        "A `wait_secs` of 30 bounds it.",
        "`wait_secs` = 30",
        "- `wait_secs`: 30 seconds (for each peer)",
        "`wait_secs` (`src/q.rs:12`) is 30.",
        "`wait_secs` in `src/q.rs` is 30.",
        "`wait_secs` defaults to 30.",
        "`wait_secs` is 30 by default.",
        "By default `wait_secs = 30`.",
        f"- `wait_secs`: {LONG} (default: `30`)",
        f"- `wait_secs`: {LONG}. Default: 30.",
        "`wait_secs`(기본 30)",
        "`wait_secs` bounds it, and defaults to 30.",
        "`wait_secs` bounds it. It defaults to 30.",
        "`wait_secs` bounds it; the wait defaults to 30.",
        "`wait_secs` bounds it (if unset defaults to 30).",
        table("Old default | New default", "10 | 30"),
        table("Meaning | Default", f"{LONG} | `30`"),
        table("Default | Recommended", "30 | 60"),
        table("Type | Value", "`u64` | 30s"),
    ],
)
def test_plain_statements(text, line_end):
    assert tone(text.replace("\n", line_end)) == Tone.PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "It runs at `wait_secs = 30`.",
        "When its age reaches `wait_secs` = 30, it stops.",
        "The limits: `wait_secs` 30, and no others.",
        "`wait_secs`: 30 turns the wait off",
        table("Seconds | Meaning", "30 | the wait"),
    ],
)
def test_what_is_a_claim_only_of_a_constant(text):
    assert tone(text) == Tone.ASSIGNED


@pytest.mark.parametrize(
    "text",
    [
        "Set `wait_secs` to 30.",
        "Set `wait_secs = 30`.",
        "Raise the `wait_secs` = 30 as needed.",
        "For example, `wait_secs` is 30.",
        "We recommend a `wait_secs` of 30.",
        "`wait_secs` (recommended: 30)",
        "`wait_secs` applies to 30 peers.",
        "`wait_secs` and `idle_secs` (default: 30)",
        "`wait_secs`: 30 → more",
        table("Default | Recommended", "10 | 30"),
        table("Staging | Production", "10 | 30"),
        table("Example | Meaning", "30 | the wait"),
        table("Line | Meaning", "30 | the wait"),
    ],
)
def test_examples_orders_and_other_numbers_state_nothing(text):
    assert not tone(text)


@pytest.mark.parametrize(
    "text",
    [
        "If `wait_secs` is 30, it stops after half a minute.",
        "Say `wait_secs` is 30.",
        "A `wait_secs` of 30 means half a minute.",
        "`wait_secs = 30` means half a minute.",
        "`wait_secs` is 30 or more.",
        "`wait_secs` is 30 in tests.",
        "In CI, `wait_secs` is 30.",
        "In v1.2 `wait_secs` defaulted to 30.",
        "At the time of the outage `wait_secs` = 30.",
        "`wait_secs` (30 call sites) bounds it.",
        "`wait_secs` is 30 times the number of peers.",
        "See section 30 (`wait_secs`).",
        "Fixed in #30 (`wait_secs`).",
        "`wait_secs` bounds it. Workers default to 30.",
        "`wait_secs` bounds it (the number of peers defaults to 30).",
        "`wait_secs` bounds it, and there are currently 30 peers.",
        table("Uses | Meaning", "30 | the wait"),
        table("Staging | Meaning", "30 | the wait"),
        table("Old default | New default", "30 | longer"),
    ],
)
def test_what_is_supposed_counted_or_true_of_something_else_states_nothing(text):
    assert not tone(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("marked", "value", "unit", "scale"),
    [
        ("Of 30 peers: `wait_secs` is **«30»**.", 30, "", 1),
        ("> `wait_secs` in `src/q.rs`\n> is\n> «2» Hours.", 7200, "Hours", 3600),
        ("It waits\n«1,500»ms (`wait_secs`).", 1.5, "ms", 0.001),
        ("`wait_secs` (it was 30 once) bounds «30» peers.", 30, "", 1),
        ("`wait_secs` bounds\n  the wait (default: `«5m»`).", "5m", "", 1),
        ('`wait_secs` is "«long»".', "long", "", 1),
        ('`wait_secs` is "«»".', "", "", 1),
        ("`wait_secs: u32 = «32»`", 32, "", 1),
        ("`wait_secs = «5 * 60»`", 300, "", 1),
        ("`wait_secs = Duration::from_millis(«500»)`", 0.5, "", 0.001),
        ('`wait_secs = "«wait»"`', "wait", "", 1),
        ('`wait_secs = "«»"`', "", "", 1),
        (table("Recommended | Default", "30 | `«30»s`"), 30, "s", 1),
    ],
)
def test_a_value_has_its_place_and_its_unit(marked, value, unit, scale, line_end):
    marked = marked.replace("\n", line_end)
    said = statements(marked.replace("«", "").replace("»", ""))
    assert said[value].spelled == (value, marked.index("«"), marked.index("»") - 1, unit, scale, False)


def test_a_value_that_is_no_claim_names_the_cue_that_says_so():
    assert statements("We recommend a `wait_secs` of 30.")[30].cue.name == "hedge"
    assert statements("`wait_secs` is 30.")[30].cue is None


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("2 ms", {0.002}),
        ("2 seconds", {2000}),
        ("2 min", {120, 120_000}),
        ("2 hours", {7200, 7_200_000}),
        ("2h", {7200, 7_200_000}),
        ("2 days", {172_800, 172_800_000}),
        ("2%", {0.02}),
        ("2k", {2000, 2048}),
        ("2 kB", {2000, 2048}),
        ("2 MB", {2_000_000, 2_097_152}),
        ("2 GB", {2_000_000_000, 2_147_483_648}),
        ("2 KiB", {2048}),
        ("2 MiB", {2_097_152}),
        ("2 GiB", {2_147_483_648}),
    ],
)
def test_a_number_with_a_unit_means_what_code_may_hold_for_it(words, meant):
    assert set(statements(f"`wait_secs` is {words}.")) == {2, words, *meant}


def test_a_duration_in_code_counts_in_seconds_too():
    assert set(statements("`wait_secs = timedelta(hours=2)`")) == {2, 7200}
